"""The random grid: points in doubles, decided in bulk by intervals. What those leave open goes on to Arb."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verify.arithmetic.ball_columns import BallColumns
from verify.arithmetic.intervals import Intervals
from verify.arithmetic.many_points import Mask, Rows
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.enclosures.balls import precision
from verify.enclosures.intervals import Interval
from verify.enclosures.taylor import Floats
from verify.falsifier.bounds import Axis
from verify.falsifier.gaps import least_gaps_in_doubles
from verify.falsifier.tally import Tally, visit
from verify.formula.decimals import exact_float
from verify.formula.evaluator import Point

CHUNK = 16_384
MAX_COPIES = 8  # points that share their first variables
BITS, MAX_OPEN = 192, 2000  # the points that intervals leave open go on to Arb together, when there are this many
ATTEMPTS = 100  # for each point that is wanted
_NO_LOW, _NO_HIGH = -np.inf, np.inf

Spread = Callable[[Floats], Floats]  # from uniform numbers in [0, 1) to distances from a bound


def logarithmic(factor: float) -> Spread:
    """Between 1/factor and factor."""
    return lambda t: np.exp((t - 0.5) * (2 * np.log(factor)), dtype=np.float32).astype(np.float64)


ORDINARY, WHOLE = logarithmic(3), logarithmic(100)  # of a real variable and of an integer, on a bound's scale


@dataclass(frozen=True)
class Batch:
    """Points that certainly meet the hypotheses, and what intervals say of the conclusion there."""

    columns: Mapping[str, Floats]
    rows: Rows  # of the columns, one for each point
    held: Mask
    failed: Mask
    gaps: Floats  # see gaps.py

    def point(self, index: int) -> Point:
        """One of the points, in rationals."""
        row = self.rows[index]
        return {word: exact_float(values[row]) for word, values in self.columns.items()}


def batch(
    problem: Problem,
    axes: Sequence[Axis],
    rng: np.random.Generator,
    spread: Spread = ORDINARY,
    size: int = CHUNK,
    most: int = CHUNK,
) -> Batch:
    """The admissible ones among `size` random points, up to `most` of them."""
    np.empty(4_000_000)  # once it has freed a block this large, glibc stops returning a chunk's memory to the system
    with np.errstate(all="ignore"):
        intervals = _grown(problem, axes, rng, spread, size)
        rows = np.flatnonzero(np.broadcast_to(intervals.truth(problem.admissible)[0], intervals.size))[:most]
        if len(rows) < 0.3 * intervals.size:  # few enough to be worth copying out
            intervals, rows = intervals.taken(rows), np.arange(len(rows))
        found = (*intervals.truth(problem.show), least_gaps_in_doubles(problem, intervals))
    chosen = slice(None) if len(rows) == intervals.size else rows
    held, failed, gaps = (np.broadcast_to(values, intervals.size)[chosen] for values in found)
    gaps = gaps if held.all() else np.where(held, gaps, np.inf)
    return Batch({word: x.mid for word, x in intervals.point.items()}, rows, held, failed, gaps)


def _grown(problem: Problem, axes: Sequence[Axis], rng: np.random.Generator, spread: Spread, size: int) -> Intervals:
    """Up to `size` random points, drawn one variable after another. Some may miss a hypothesis.

    Where a hypothesis rejects many draws of the first variables, they are dropped, and each of the rest is continued in
    several ways.
    """
    intervals, copies = Intervals({}, size), 1
    for drawn, axis in enumerate(axes, 1):
        intervals.point[axis.name] = Interval(_draw(axis, intervals, rng.random(intervals.size), spread))
        met = np.ones(intervals.size, bool)
        for hypothesis in problem.hypotheses:
            if axis.name in hypothesis.names and hypothesis.names <= intervals.point.keys():
                met &= intervals.truth(hypothesis)[0]
        if (left := int(np.count_nonzero(met))) < 0.7 * intervals.size:
            intervals = intervals.taken(np.flatnonzero(met))
            more = min(size // max(left, 1), MAX_COPIES // copies)
            if more > 1 and not all(later.integer for later in axes[drawn:]):  # or the copies could stay alike
                intervals, copies = intervals.taken(np.arange(left).repeat(more)), copies * more
    return intervals


def _draw(axis: Axis, intervals: Intervals, t: Floats, spread: Spread) -> Any:
    low: Any = _NO_LOW
    high: Any = _NO_HIGH
    for bound in axis.bounds:
        side, value = intervals.value(bound.side).mid, intervals.value(bound.value).mid
        if side.ndim:
            low, high = np.fmax(low, np.where(side > 0, value, low)), np.fmin(high, np.where(side < 0, value, high))
        elif side > 0:
            low = np.fmax(low, value) if low is not _NO_LOW else value
        elif side < 0:
            high = np.fmin(high, value) if high is not _NO_HIGH else value
    if axis.integer:
        low, high = np.ceil(low), np.floor(high) + 1
        spread = (lambda t: 100 * WHOLE(t) - 1) if spread is ORDINARY else spread
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    cases: list[tuple[Any, Callable[[], Any]]] = [
        (has_low & has_high, lambda: low + t * (high - low)),
        (has_low & ~has_high, lambda: low + abs(low).clip(1, np.inf) * spread(t)),
        (~has_low & has_high, lambda: high - abs(high).clip(1, np.inf) * spread(t)),
        (~has_low & ~has_high, lambda: np.copysign(spread(abs(2 * t - 1)) - spread(0 * t[:1]), t - 0.5)),
    ]
    value = t
    for where, formula in cases:
        if where.all():
            value = formula()
            break
        if where.any():
            value = np.where(where, formula(), value)
    return np.clip(np.floor(value) if axis.integer else value, -1e300, 1e300)


def random_grid(problem: Problem, axes: Sequence[Axis], count: int, rng: np.random.Generator, digits: int) -> Tally:
    """`count` admissible points of ordinary size; fewer if under one draw in a hundred is certainly admissible."""
    tally, tightest, least, drawn, still_open = Tally(), None, np.inf, 0, list[Point]()
    conclusion = replace(problem, hypotheses=())  # intervals have decided the hypotheses
    patience = 8 * min(CHUNK, 2 * count + 64)  # draws, before the first admissible point

    def settle() -> None:
        if still_open and not tally.stopped:
            with precision(BITS):
                tally.visit_all(conclusion, BallColumns.at(still_open), np.True_, digits)
        still_open.clear()

    while (met := tally.admissible + len(still_open)) < count and not tally.stopped:
        if drawn >= patience + (ATTEMPTS * count if met else 0):
            break
        size = min(CHUNK, (count - met) * (drawn + 1) // (met + 1) + 64)
        found, drawn = batch(problem, axes, rng, size=size, most=count - met), drawn + size
        held, gaps = found.held, found.gaps
        tally.counts[Outcome.HELD] += int(np.count_nonzero(held))
        if held.any() and (tightest is None or gaps.min() < least):
            least, tightest = gaps.min(), found.point(int(gaps.argmin() if gaps.min() < np.inf else held.argmax()))
        if found.failed.any():
            tally.visit(conclusion, found.point(int(found.failed.argmax())), digits)
        else:
            still_open += map(found.point, np.flatnonzero(~held).tolist())
        if len(still_open) >= MAX_OPEN:
            settle()
    settle()
    if tightest is not None:
        tally.note(visit(problem, tightest, digits=digits))
    return tally
