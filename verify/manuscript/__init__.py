"""The marked numbers of a LaTeX manuscript: finding them, their claims, and their right digits."""
