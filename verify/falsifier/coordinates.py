"""Coordinates, and random ones. A coordinate says where a variable lies between its bounds, on a logarithmic scale."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import product
from math import inf
from random import Random
from typing import NamedTuple

from verify.falsifier.bounds import Axis

_DEPTHS = [(1, 3), (3, 12), (12, 65), (65, 130)]  # in decades
_DEPTH_CUTS = [0.48, 0.83, 0.98]  # the chance of each range of depths, added up


class Coordinate(NamedTuple):
    """Between two ends, the distances to them are as 10^u to 1. With one end, the distance to it is 10^±u."""

    u: float = 0.0
    exact: bool = False  # on the end that u points to, if that is allowed
    landmark: int | None = None  # takes the place of one end,
    above: bool = True  # the lower one
    digits: int = 3  # of the distance to the nearer end
    snap: int | None = None  # an integer moves up to this far from a power of two


class Recipe(NamedTuple):
    """How to draw the coordinates of a point."""

    fixed: Sequence[Coordinate | None]  # for each variable; None where it is to be drawn
    share: float = 0.0  # the chance that a drawn coordinate is extreme
    cornered: bool = False  # every variable that has two bounds goes to one, or to a landmark
    grounded: bool = False  # most variables that have one closed bound lie on it

    def coordinate(self, index: int, axis: Axis, rng: Random) -> Coordinate:
        """A coordinate for the variable with this index."""
        if fixed := self.fixed[index]:
            return fixed
        if self.cornered and axis.is_bounded:
            return extreme(axis, rng, exactly=0.7)
        if self.grounded and axis.closed_end and rng.random() < 0.7:
            return Coordinate(3.0 * axis.closed_end, exact=True)
        if not self.share and axis.integer and axis.reach < inf:  # or a few values would be all
            return Coordinate(rng.uniform(0, axis.reach), above=rng.random() < 0.5)
        return extreme(axis, rng) if rng.random() < self.share else ordinary(rng)


def ordinary(rng: Random) -> Coordinate:
    """A coordinate well away from both bounds."""
    random = rng.random
    return Coordinate(1.4 * random() - 0.7, False, None, random() < 0.5, 1 + int(3 * random()))


def extreme(axis: Axis, rng: Random, exactly: float = 0.3) -> Coordinate:
    """A coordinate near a bound or a landmark, or far out. With the chance `exactly`, it is on it."""
    random = rng.random
    least, most = _DEPTHS[bisect(_DEPTH_CUTS, random())]
    depth, above = least + (most - least) * random(), random() < 0.5
    exact, digits = random() < exactly, 1 + (random() < 0.5)
    if axis.landmarks and random() < 0.4:
        return Coordinate(-depth if above else depth, exact, int(len(axis.landmarks) * random()), above, digits)
    if axis.integer and random() < 0.4:
        return Coordinate(depth, snap=rng.choice((-1, 0, 1)))
    return Coordinate(depth if random() < 0.5 else -depth, exact, None, above, digits)


def recipe(base: Sequence[Coordinate | None], rng: Random, *, hostile: bool) -> Recipe:
    """A recipe that keeps the coordinates of `base`. A hostile one makes a random share of the others extreme."""
    if not hostile:
        return Recipe(base)
    count = max(len(base), 1)
    share = rng.choice((0.15, 0.35, 0.6)) * min(1, 12 / count) + 0.5 / count
    return Recipe(base, share, cornered=(kind := rng.random()) < 0.25, grounded=0.23 < kind < 0.27)


def vertices(axes: Sequence[Axis], rng: Random) -> Iterator[Recipe]:
    """The last four variables that have two bounds, in every combination of on a bound and on their first landmark.

    Each comes once exactly, and once with one of them just off its place.
    """
    bounded = [index for index, axis in enumerate(axes) if axis.is_bounded][-4:]
    for choice in product((-1, 0, 1), repeat=len(bounded)) if bounded else ():
        for loose in (None, rng.choice(bounded)):
            fixed: list[Coordinate | None] = [None] * len(axes)
            for index, end in zip(bounded, choice, strict=True):
                if end or axes[index].landmarks:
                    fixed[index] = Coordinate((end or -1) * 30, index != loose, None if end else 0)
            yield Recipe(fixed)
