"""Identities, by rewriting both sides as quotients of polynomials in atoms. Each rewriting has a proof."""
