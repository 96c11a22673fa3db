"""Conditions on fixed numbers and on ranges, by exact rationals and the Interval library."""
