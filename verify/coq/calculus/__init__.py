"""The rules of calculus, and induction, as terms."""
