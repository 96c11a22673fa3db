"""The untrusted search for exact certificates.

z3 says which constraints matter (cores.py). Products of them and squares are proposed (columns.py, squares.py), a
linear program in floating point picks some, and FLINT solves for their weights (weights.py). Where no sum is found,
search.py takes cases. The kernel's checker judges the outcome. A true step is missed if its margin is too small for
floating point.
"""
