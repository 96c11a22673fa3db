"""The untrusted search for proofs. The kernel replays whatever it finds.

`prover.py` is the way in. For a claim with no script it tries `instances.py` (algebra, and proved claims) and
`automatic.py` (calculus, in `analysis/`). `boxes/` finds trees of boxes, and `exact/` certificates for single steps.
"""
