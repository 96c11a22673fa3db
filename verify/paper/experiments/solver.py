"""A fast local minimiser of the empirical ramp risk. It is ours, not the paper's, and proves nothing.

On the sphere a point with s_i ≤ ε loses one, whatever happens nearby. With those points set aside, the rest form a
convex hinge problem. Solve it, update the points set aside, and repeat: that ends at a local minimum. Its neighbours
are found by moving one of the points nearest s = ε to the other side.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.paper.experiments.dual_ascent import ascend
from verify.paper.samples import Array, ramp

FLIPS = 10  # points that are tried on the other side
VISITS = 6  # local minima, lowest first, whose neighbours are tried
ROUNDS = 50  # updates of the points set aside
WEAK = 0.5  # From this risk on, the signed mean shows no clear direction and more starts pay.
ROUGH, FINE = 1e-7, 1e-20  # the `gain` of `ascend` for comparing minima, and for the answer
SMOOTHING = 1e-6


@dataclass(frozen=True)
class _Point:
    w: Array  # a unit vector
    s: Array  # sample @ w
    kept: NDArray[np.bool_]  # s > ε
    risk: float
    multipliers: Array


@dataclass(frozen=True)
class _Hinges:
    sample: Array
    eps: float
    width: float
    squares: Array
    limits: tuple[Array, Array, Array]  # lower, kink and upper of `ascend`

    def at(self, v: Array, multipliers: Array) -> _Point:
        w = v / np.sqrt(v @ v) if v.any() else np.eye(1, len(v))[0]
        s = self.sample @ w
        return _Point(w, s, s > self.eps, float(ramp(s - self.eps, self.width).sum()) / len(s), multipliers)

    def solve(self, kept: NDArray[np.bool_], warm: Array, gain: float) -> _Point:
        """Minimise the hinge loss of the kept points, starting from the multipliers `warm`."""
        slope = kept / self.width
        multipliers = np.minimum(warm, slope)
        return self.at(ascend(self.sample, self.squares, self.limits, slope, multipliers, gain, SMOOTHING), multipliers)

    def settle(self, point: _Point, gain: float) -> _Point:
        """Solve until the points set aside stop changing."""
        for _ in range(ROUNDS):
            point, before = self.solve(point.kept, point.multipliers, gain), point
            if (point.kept == before.kept).all():
                break
        return point


def minimise(sample: Array, eps: float, gamma: float, B: float) -> Array:
    """A predictor of norm B with a low empirical ramp risk. It is usually the least; `gap_search.py` gives a bound."""
    n, width = len(sample), gamma / B
    limits = np.full(n, -np.inf), np.full(n, eps + width), np.full(n, np.inf)
    hinges = _Hinges(sample, eps, width, np.vecdot(sample, sample), limits)
    best = _descend(hinges, sample.sum(axis=0))
    if best.risk >= WEAK:
        widest = np.eye(1, sample.shape[1], int(np.argmax(sample.var(axis=0))))[0]
        best = min(best, _descend(hinges, widest), _descend(hinges, -widest), key=_risk)
    return B * best.w


def _descend(hinges: _Hinges, start: Array) -> _Point:
    on_slope = hinges.sample @ start < (hinges.eps + hinges.width) * np.sqrt(start @ start)
    first = hinges.settle(hinges.at(start, on_slope / hinges.width), ROUGH)
    minima, waiting = {first.kept.tobytes(): first}, [first]
    for _ in range(VISITS):
        if not waiting:
            break
        waiting.sort(key=_risk, reverse=True)
        for point in _neighbours(hinges, waiting.pop()):
            if minima.setdefault(point.kept.tobytes(), point) is point:
                waiting.append(point)
    return hinges.settle(min(minima.values(), key=_risk), FINE)


def _neighbours(hinges: _Hinges, point: _Point) -> Iterator[_Point]:
    for i in np.argsort(np.abs(point.s - hinges.eps))[:FLIPS]:
        kept = point.kept.copy()
        kept[i] = not kept[i]
        trial = hinges.solve(kept, point.multipliers, ROUGH)
        if trial.kept[i] == kept[i]:
            yield hinges.settle(trial, ROUGH)


def _risk(point: _Point) -> float:
    return point.risk
