"""Exact algebra on formulas: signs, the normal form, and integrals. It knows nothing of claims.

The normal form is built in layers: ring.py has the quotients of polynomials, laws.py and circle.py the laws of
functions, writer.py turns a formula into a quotient, and normal_form.py asks the questions.
"""
