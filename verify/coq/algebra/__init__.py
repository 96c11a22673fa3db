"""Algebraic steps, from their exact certificates."""
