"""The formula language: its tree, parser and printers, where a formula has a value, and its derivative.

A formula is *expanded* once claims/scope.py has written out its definitions and carried out its binders. It then has
only variables, numbers, operators, built-in functions, closures (see closures.py) and limits.
"""
