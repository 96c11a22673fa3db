"""Enclosures of sums, integrals and roots that have no closed form. `values.py` is the way in."""
