"""All zeros of a formula in the dummy, by bisection and the interval Newton method."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.arithmetic.binders.budget import METER, RANGE_COST
from verify.arithmetic.ranges import Ranges, for_ranges
from verify.arithmetic.rounding import simple_fraction
from verify.enclosures import ranges
from verify.enclosures.balls import TooCostly, Undefined, Unsettled, Value, ball, known_sign, sign
from verify.enclosures.ranges import NIL, Range, around
from verify.errors import InputError
from verify.formula.closures import DUMMY
from verify.formula.derivative import slope
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import Node, walk

MAX_BOXES = 3000
MAX_CANDIDATES = 50  # intervals that `root` looks at
OFF_CENTRE = arb(497) / 1024  # where a box is cut, so that round numbers stay inside boxes


class ZeroInterval(NamedTuple):
    """An interval that may hold zeros."""

    low: arb
    high: arb
    single: bool  # it certainly holds exactly one


@lru_cache(maxsize=1024)
def _prepared(formula: Node) -> tuple[Node, Node | None, int]:
    """For ranges: the formula, its slope if there is a formula for that, and what both cost."""
    try:
        rate = for_ranges(slope(formula, DUMMY))
    except InputError:
        rate = None
    return for_ranges(formula), rate, RANGE_COST * sum(1 for _ in walk(formula, rate or formula))


class Curve:
    """A formula as a function of the dummy. Whatever is said of it holds for all values within the point's balls."""

    def __init__(self, formula: Node, point: Mapping[str, Value]) -> None:
        self.point, self.compiled = point, compiled(formula)
        self.formula, self.rate, self.cost = _prepared(formula)
        self.fixed = {word: around(value) for word, value in point.items()}

    def at(self, t: Value) -> Value:
        """The value at t."""
        return Balls({**self.point, DUMMY: t}).value(self.compiled)

    def box(self, low: arb, high: arb) -> Ranges:
        """The ranges of formulas while the dummy lies between two exact points. This is charged to the meter."""
        METER.spend(self.cost)
        return Ranges({**self.fixed, DUMMY: (low, high)})

    def slopes(self, box: Ranges) -> Range:
        """The range of the slopes of its chords on a box."""
        return box.value(self.rate) if self.rate and box.is_continuous(self.formula) else ranges.EVERYTHING

    def extent(self, low: arb, high: arb) -> Range:
        """Its range between two exact points, which is unbounded unless it is continuous there."""
        box = self.box(low, high)
        return box.value(self.formula) if box.is_continuous(self.formula) else ranges.EVERYTHING

    def around(self, t: arb) -> Range:
        """A range around the value at t, which is unbounded if no value is found."""
        try:
            return around(self.at(t))
        except TooCostly:
            raise
        except (Undefined, Unsettled):
            return ranges.EVERYTHING


def zeros(curve: Curve, low: arb, high: arb, *, and_gaps: bool = False) -> Iterator[ZeroInterval]:
    """Intervals that hold all zeros between exact ends, from left to right.

    With `and_gaps`, they also hold every point where the formula may jump or have no value.
    """
    pending, narrow = [(low, high)], (high - low) * arb((1, 8 - ctx.prec))
    for _ in range(MAX_BOXES):
        if not pending:
            return
        low, high = pending.pop()
        box, cut = curve.box(low, high), (low + (high - low) * OFF_CENTRE).mid()
        if _sign(box.value(curve.formula)) and (not and_gaps or box.is_continuous(curve.formula)):
            continue
        if direction := _sign(slopes := curve.slopes(box)):
            yield from _of_monotone(curve, low, high, direction)
        elif _sign(ranges.add(curve.around(cut), ranges.multiply(slopes, ranges.outward(low - cut, high - cut)))):
            continue
        elif high - low < narrow or not low < cut < high or _is_blurred(curve.around(cut), box.value(curve.formula)):
            yield ZeroInterval(low, high, single=False)
        else:
            pending += [(cut, high), (low, cut)]
    raise TooCostly(f"its zeros or kinks cannot be told apart in {MAX_BOXES:,} steps")


def _sign(x: Range) -> int:
    return 1 if x[0] > NIL else -1 if x[1] < NIL else 0


def _is_blurred(at_point: Range, on_box: Range) -> bool:
    """Whether the point's own balls make up most of the range, so that cutting the box would not help."""
    return (
        not _sign(at_point)
        and (on_box[1] - on_box[0]).is_finite()
        and bool(on_box[1] - on_box[0] <= 4 * (at_point[1] - at_point[0]))
    )


def _of_monotone(curve: Curve, low: arb, high: arb, direction: int) -> Iterator[ZeroInterval]:
    """The zero of a strictly monotone curve, if it may have one, narrowed by the interval Newton method."""
    first, last = _sign(curve.around(low)), _sign(curve.around(high))
    if first == direction or last == -direction:
        return
    for _ in range(2 * ctx.prec):
        middle, width = ((low + high) / 2).mid(), high - low
        step = ranges.divide(curve.around(middle), curve.slopes(curve.box(low, high)))
        least, most = ranges.subtract((middle, middle), step)
        low, high = max(low, least), min(high, most)
        if low > high:
            return
        if not high - low < 0.75 * width:
            break
    yield ZeroInterval(low, high, single=bool(first and last))


def root(formula: Node, point: Mapping[str, Value], start: Value, end: Value) -> Value:
    """Enclose the only zero from `start` to `end`. Raises Undefined if there is certainly none, or more than one."""
    if known_sign(end - start) < 0:
        raise Undefined("the interval of a root must run upwards")
    curve, found = Curve(formula, point), list[Value]()
    for low, high, single in islice(zeros(curve, ball(start).lower(), ball(end).upper()), MAX_CANDIDATES):
        if high < ball(start) or low > ball(end):
            continue
        exact = [t for t in (start, end, _simplest(low, high)) if _is_zero_at(curve, t, low, high)]
        inside = [t for t in exact if sign(t - start) in (0, 1) and sign(end - t) in (0, 1)]
        if inside and (single or _sign(curve.slopes(curve.box(low, high)))):
            found.append(inside[0])
        else:
            found.append(low.union(high) if single and ball(start) <= low and high <= ball(end) else None)
        certain = [zero for zero in found if zero is not None]
        if certain and sign(certain[-1] - certain[0]):
            raise Undefined("the formula of a root has more than one zero in its interval")
    if not found:
        raise Undefined("the formula of a root has no zero in its interval")
    if len(found) > 1 or found[0] is None:
        raise Unsettled
    return found[0]


def _simplest(low: arb, high: arb) -> Value:
    """A short fraction near the interval."""
    if not 1e-100 < abs(low) < 1e100 or low < 0 < high:
        return fmpq(0)
    return simple_fraction(low.fmpq(), 10**6)


def _is_zero_at(curve: Curve, t: Value, low: arb, high: arb) -> bool:
    """Whether t is a rational in the interval at which the curve is exactly 0."""
    if type(t) is fmpq and all(end.is_zero() or 1e-300 < abs(end) < 1e300 for end in (low, high)):
        with suppress(Undefined, Unsettled):
            return bool(low.fmpq() <= t <= high.fmpq()) and sign(curve.at(t)) == 0
    return False
