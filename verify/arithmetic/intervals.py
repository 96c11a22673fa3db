"""Formulas at many points at once, in NumPy intervals. Call this under `np.errstate(all="ignore")`."""

from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from verify.arithmetic.many_points import ManyPoints, Mask
from verify.enclosures import intervals, special_intervals
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.enclosures.intervals import EXACT, UP, Interval, choose, constant, radius_sum
from verify.formula.evaluator import ENCLOSED, RING, WINDOWS, Balls
from verify.formula.tree import Closure, Node


def _operation(name: str | None) -> Any:
    """The function that a record names. If it names none, every point is left open."""
    if name is None:
        return lambda *_: Interval(np.float64(np.nan), np.nan)
    if ":" in name:
        return resolve_name(name)
    return getattr(intervals if hasattr(intervals, name) else special_intervals, name)


class Intervals(ManyPoints):
    """Evaluation at many points; `point` maps each name to an Interval of arrays."""

    operations = {  # noqa: RUF012
        **RING,
        "-": Interval.__sub__,
        "/": Interval.__truediv__,
        "^": intervals.power,
        "pi": lambda: intervals.PI,
        **{op: _operation(window.intervals) for op, window in WINDOWS.items()},
        **{op: _operation(enclosures.intervals) for op, enclosures in ENCLOSED.items()},
    }

    def special(self, formula: Node) -> Interval:
        """The value of a number, a closure, a `where` or an `if`."""
        if formula.op == "number":
            return _literal(formula)
        return _closure(formula) if isinstance(formula.op, Closure) else super().special(formula)

    def choose(self, where: Mask, x: Interval, y: Interval) -> Interval:
        """x in these places, and y in the others."""
        return choose(where, x, y)

    def order(self, comparison: Node) -> tuple[Mask, Mask, Mask, Mask]:
        """Where the left side is certainly below the right, equal to it and above it; and where the two overlap."""
        x, y = map(self.value, comparison.args)
        if x.rad is y.rad is EXACT:
            return x.mid < y.mid, (x.mid == y.mid) & np.isfinite(y.mid), x.mid > y.mid, np.False_
        gap, spread = x.mid - y.mid, radius_sum(x.rad, y.rad) * UP
        below, above = gap < -spread, gap > spread
        if np.all(below | above):
            return below, np.False_, above, np.False_
        equal = (gap == 0) & (spread == 0)
        return below, equal, above, (abs(gap) <= spread) & np.isfinite(spread) & ~equal

    def is_positive(self, word: str) -> bool:
        """Whether the variable is certainly positive at every point."""
        return bool(np.all(self.point[word].mid > self.point[word].rad))


@lru_cache(maxsize=4096)
def _literal(number: Node) -> Interval:
    return constant(number.label)


@lru_cache(maxsize=4096)
def _closure(call: Node) -> Interval:
    """Open, unless it is a constant."""
    with precision(80), suppress(Undefined, Unsettled):
        if not call.names and 1e-250 < abs(value := ball(Balls({}).value(call))) < 1e250:
            mid = float(value)
            return Interval(np.float64(mid), float((value - mid).abs_upper()) * UP + intervals.TINY)
    return Interval(np.float64(np.nan), np.nan)
