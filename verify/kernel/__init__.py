"""All that `proved` trusts. Nothing here searches.

A proof is checked in three stages:

1. rules.py turns a statement and its script into obligations. algebra/signs.py settles the plain ones on the way.
2. solvers.py gives each obligation to its checker: an identity to algebra/normal_form.py, and a box to boxes/check.py.
   Any other is stated in polynomials by problems.py, and goes to exact.py with its certificate, or else to z3 or cvc5.
3. replay.py does this for a proof and every lemma under it. cite.py adds what a `conditional` result takes on trust,
   and side_conditions.py states what a probabilistic claim's citations need.

facts.py and the records in verify/functions/ hold the facts that are assumed. inferences.py is the record from which a
proof is exported to Coq.
"""
