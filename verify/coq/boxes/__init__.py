"""Steps on a box: the kernel's own tree, with the Interval library at its leaves."""
