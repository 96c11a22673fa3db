"""Formulas at many points at once, in NumPy intervals. Call this under `np.errstate(all="ignore")`."""

from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from verify.arithmetic.pointwise import is_identity
from verify.enclosures import intervals, special_intervals
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.enclosures.intervals import EXACT, UP, Interval, choose, constant, radius_sum
from verify.formula.evaluator import ENCLOSED, RING, WINDOWS, Balls, Evaluator
from verify.formula.tree import COMPARISONS, Closure, Node


def _operation(name: str | None) -> Any:
    """The function that a record names. If it names none, every point is left open."""
    if name is None:
        return lambda *_: Interval(np.float64(np.nan), np.nan)
    if ":" in name:
        return resolve_name(name)
    return getattr(intervals if hasattr(intervals, name) else special_intervals, name)


class Intervals(Evaluator):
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
        args = formula.args
        if formula.op == "number":
            return _literal(formula)
        if isinstance(formula.op, Closure):
            return _closure(formula)
        if formula.op == "where":
            value: Interval = self.value(args[0])
            return value.only(self.truth(args[1])[0])
        yes, no = self.truth(args[0])
        return choose(yes, self.value(args[1]), self.value(args[2])).only(yes | no)

    def truth(self, condition: Node) -> tuple[Any, Any]:
        """Where it certainly holds, and where it certainly fails. In both places it is defined."""
        if condition not in self.values:
            self.values[condition] = (self._compare if condition.op in COMPARISONS else self._connect)(condition)
        found: tuple[Any, Any] = self.values[condition]
        return found

    def _connect(self, condition: Node) -> tuple[Any, Any]:
        op, parts = condition.op, [self.truth(a) for a in condition.args]
        if not parts:
            return np.bool_(op == "True"), np.bool_(op == "False")
        if op == "not":
            return parts[0][::-1]
        if op == "iff":
            (a, not_a), (b, not_b) = parts
            return (a & b) | (not_a & not_b), (a & not_b) | (not_a & b)
        if op != "and":  # P or Q is not (not P and not Q)
            parts = [part if op == "implies" and not index else part[::-1] for index, part in enumerate(parts)]
        yes, no = parts[0]
        for holds, fails in parts[1:]:
            yes, no = yes & holds, no | (yes & fails)
        return (yes, no) if op == "and" else (no, yes)

    def _compare(self, comparison: Node) -> tuple[Any, Any]:
        x, y = map(self.value, comparison.args)
        if x.rad is y.rad is EXACT:
            above, below = x.mid > y.mid, x.mid < y.mid
            equal = (x.mid == y.mid) & np.isfinite(y.mid)
        else:
            above, below, equal = self._order(comparison, x, y)
        cases = {-1: below, 0: equal, 1: above}
        signs = COMPARISONS[comparison.op]
        holds, fails = [cases[s] for s in signs], [cases[s] for s in cases if s not in signs]
        return holds[0] | holds[-1], fails[0] | fails[-1]

    def _order(self, comparison: Node, x: Interval, y: Interval) -> tuple[Any, Any, Any]:
        """Where x is certainly above y, below it, and equal to it."""
        gap, spread = x.mid - y.mid, radius_sum(x.rad, y.rad) * UP
        above, below = gap > spread, gap < -spread
        equal = ~(above | below)
        if equal.any():
            equal = (gap == 0) & (spread == 0)
            still_open = (abs(gap) <= spread) & ~equal
            if 2 * np.count_nonzero(still_open) > gap.size and self._identical(comparison):
                equal |= still_open & np.isfinite(spread)
        return above, below, equal

    def _identical(self, comparison: Node) -> bool:
        positive = (word for word in comparison.names if np.all(self.point[word].mid > self.point[word].rad))
        return is_identity(comparison, frozenset(positive))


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
