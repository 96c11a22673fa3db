"""The untrusted search for counterexamples. Start with `survey.py`.

The hypotheses are solved for each variable in turn (`bounds`), and points are put between the bounds: at random in
doubles (`bulk`), or exactly and near the edges (`coordinates`, `placing`, `growth`, `adversarial`). Beyond these grids
come dense scans and descents (`hunt`, `descent`), irrational points, and the shrinking of what is found.

A point is decided by the first tier that can: NumPy intervals, columns of balls, balls at a rising precision, and the
normal form for ties. The first two only count points at which the claim holds. Every point that is reported has been
decided by itself, as `recheck` will decide it.
"""
