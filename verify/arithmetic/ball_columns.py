"""Exact rationals and Arb balls at many points at once: each operation of `Balls` runs down a column of values."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Any, Self

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from verify.arithmetic.intervals import Intervals
from verify.arithmetic.many_points import ManyPoints, Mask, Rows
from verify.arithmetic.pointwise import CLOSURE_BITS
from verify.enclosures.balls import ZERO, Undefined, Unsettled, Value, precision, sign
from verify.enclosures.intervals import TINY, ULP, Interval
from verify.enclosures.taylor import Floats
from verify.formula.evaluator import ENCLOSED, Balls, Point, same_operations
from verify.formula.tree import Node, is_costly, walk

MANY, LONG = 50, 2000  # points; operations
_ALGEBRAIC = frozenset({"abs", "ceil", "floor", "max", "min", "sqrt"})


@dataclass(slots=True, eq=False)
class Column:
    """A value for each point. Where `known` is false it is None, and stands for "too wide, or not defined"."""

    values: NDArray[Any]
    known: Mask

    def take(self, rows: Rows) -> "Column":
        """The column at these rows."""
        return Column(self.values.take(rows), self.known.take(rows))

    def only(self, where: Mask) -> "Column":
        """The column with the other points left open."""
        return self if np.all(where) else Column(np.where(where, self.values, None), self.known & where)  # type: ignore[call-overload]


def column(values: Iterable[Any]) -> Column:
    """A column in which every value is known."""
    array = np.fromiter(values, object)
    return Column(array, np.ones(len(array), bool))


def rows_of(columns: Iterable[Column]) -> Iterator[tuple[Any, ...]]:
    """The values of the columns, point by point."""
    return zip(*(one.values.tolist() for one in columns), strict=True)


def down(operation: Callable[..., Any], *columns: Column) -> Column:
    """The operation at each point. It is open where an argument is, and where it is undefined or unsettled."""
    known = reduce(operator.and_, (one.known for one in columns)).copy()
    rows, found = np.flatnonzero(known), list[Any]()
    everywhere = len(rows) == len(known)
    pending = map(operation, *((one.values if everywhere else one.values[rows]).tolist() for one in columns))
    while len(found) < len(rows):
        try:
            for value in pending:
                found.append(value)
        except (Undefined, Unsettled):
            known[rows[len(found)]] = False
            found.append(None)
    values = np.fromiter(found, object, len(found))
    if not everywhere:
        values, computed = np.empty(len(known), object), values
        values[rows] = computed
    return Column(values, known)


@lru_cache(maxsize=1024)
def _transcendental(formula: Node) -> list[Node]:
    return [part for part in walk(formula) if part.names and part.op in ENCLOSED and part.op not in _ALGEBRAIC]


class BallColumns(ManyPoints):
    """Evaluation at `size` points, at the current precision; `point` maps each name to a Column of rationals.

    It leaves every sum, integral and root open, unless it is a constant.
    """

    operations = {op: partial(down, f) for op, f in Balls.operations.items() if op != "pi"}  # noqa: RUF012

    def __init__(self, point: Mapping[str, Column], size: int) -> None:
        super().__init__(point, size)
        self.differences: dict[tuple[Node, Node], tuple[Column, Floats]] = {}
        self._doubles: dict[str, Interval] = {}

    @classmethod
    def at(cls, points: Sequence[Point]) -> Self:
        """The evaluation at these points, of which there is at least one."""
        return cls({word: column(point[word] for point in points) for word in points[0]}, len(points))

    def points(self) -> Iterator[Point]:
        """Each point by itself."""
        return (dict(zip(self.point, row, strict=True)) for row in rows_of(self.point.values()))

    def in_doubles(self, names: Iterable[str]) -> Intervals:
        """The same points, with these variables enclosed in intervals of doubles."""
        return Intervals({word: self._enclosed(word) for word in names}, self.size)

    def _enclosed(self, word: str) -> Interval:
        one, rows = self.fewest(frozenset([word]))
        if word not in one._doubles:
            values = one.point[word].values
            with precision(64):  # Arb's midpoint is within 2⁻⁶³ of the value, and it is rounded to the nearest double
                mid = np.fromiter(map(float, map(arb, values.tolist())), float, one.size)
            one._doubles[word] = Interval(mid, (abs(mid) * 2 * ULP + TINY) * values.astype(bool))
        return one._doubles[word].take(rows)

    def is_slow(self, condition: Node) -> bool:
        """Whether doubles are worth a try: the condition is long, or needs new values of transcendental functions."""
        slow = condition.size > LONG or not all(map(self.has, _transcendental(condition)))
        return slow and self.size >= MANY

    def screened_truth(self, condition: Node) -> tuple[Mask, Mask]:
        """`truth`. Where that is slow, doubles decide what they can first."""
        if not self.is_slow(condition):
            return self.truth(condition)
        with np.errstate(all="ignore"):
            holds, fails = (np.full(self.size, x) for x in self.in_doubles(condition.names).truth(condition))
        if len(rest := np.flatnonzero(~(holds | fails))):
            holds[rest], fails[rest] = self.taken(rest).truth(condition)
        return holds, fails

    def special(self, formula: Node) -> Column:
        """The value of a constant, a difference, a `where` or an `if`."""
        if formula.op == "-":
            return self.difference(*formula.args)[0]
        if formula.op in ("where", "if"):
            found: Column = super().special(formula)
            return found
        with suppress(Undefined, Unsettled), precision(CLOSURE_BITS // 3 if is_costly(formula) else ctx.prec):
            if not formula.names:
                return column([Balls({}).value(formula)]).take(np.zeros(self.size, int))
        return Column(np.empty(self.size, object), np.zeros(self.size, bool))

    def difference(self, left: Node, right: Node) -> tuple[Column, Floats]:
        """left − right, and its signs, with NaN for one that is not certain."""
        if (left, right) not in self.differences:
            found = self.value(left) if right.op == "number" and not right.label else None
            found = found or down(operator.sub, self.value(left), self.value(right))
            signs = np.array(down(sign, found).values.tolist(), float)
            ties = [
                row for row in np.flatnonzero(found.known & np.isnan(signs)).tolist() if self._same(left, right, row)
            ]
            if ties:
                found = Column(found.values.copy(), found.known)
                found.values[ties], signs[ties] = ZERO, 0
            self.differences[left, right] = found, signs
        return self.differences[left, right]

    def _same(self, left: Node, right: Node, row: int) -> bool:
        def value(formula: Node) -> Value | None:
            return None if formula.is_condition else self.value(formula).values[row]

        return same_operations(left, right, value)

    def choose(self, where: Mask, x: Column, y: Column) -> Column:
        """x in these places, and y in the others."""
        return Column(np.where(where, x.values, y.values), np.where(where, x.known, y.known))

    def order(self, comparison: Node) -> tuple[Mask, Mask, Mask, Mask]:
        """Where the left side is certainly below the right, equal to it and above it; and where the two overlap."""
        difference, signs = self.difference(*comparison.args)
        return signs < 0, signs == 0, signs > 0, difference.known & np.isnan(signs)

    def is_positive(self, word: str) -> bool:
        """Whether the variable is positive at every point."""
        return all(sign(x) == 1 for x in self.point[word].values)
