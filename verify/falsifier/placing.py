"""Exact points from coordinates: each variable is a short decimal between the bounds that the earlier ones set."""

from collections.abc import Sequence
from functools import lru_cache
from math import copysign, floor, log10
from typing import NamedTuple

from flint import arb, fmpq
from msgspec import Struct

from verify.arithmetic.binders.budget import METER, SEARCH_BUDGET
from verify.enclosures.balls import ONE, ZERO, Undefined, Unsettled, Value, ball, precision, sign
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate
from verify.formula.evaluator import Balls, Point
from verify.formula.tree import Node

MAX_DEPTH = 160  # decades
TEN = fmpq(10)
HUGE = arb((1, 4000))  # an irrational bound above this is dropped, and one below its reciprocal is 0
HUGE_IF_FIXED = arb((1, 100_000))  # such a bound was typed, as in n > exp(5000), and is no accident of one point


class End(Struct, frozen=True, order=True, gc=False):
    """One end of the room that a variable has."""

    value: fmpq
    closed: bool


Room = tuple[End | None, End | None]  # the lower end and the upper one


class Placement(NamedTuple):
    """A point, with the coordinates that it came from."""

    coordinates: Sequence[Coordinate]
    balls: Balls  # at the point, with the values that its bounds needed


def placement(
    axes: Sequence[Axis],
    coordinates: Sequence[Coordinate],
    earlier: Placement | None = None,
    given: Point | None = None,
) -> Placement | None:
    """The point with these coordinates, or None if some variable has no room.

    Where a coordinate and all that its bounds depend on are as in an `earlier` placement, its work is used again,
    unless that was done at a lower precision. The first variables may be `given` instead.
    """
    bits = 128 * (2 + int(sum([abs(c.u) for c in coordinates if not c.exact]) / 32))  # 4 bits a decade, and a margin
    bits += max((axis.extra_bits for axis in axes), default=0)
    earlier = earlier if earlier and earlier.balls.bits >= bits else None
    point = dict(earlier.balls.point) if earlier else dict(given or {})
    moved = dict[str, tuple[Axis, Coordinate]]()
    for axis, new, old in zip(axes, coordinates, earlier.coordinates if earlier else coordinates, strict=True):
        if axis.name not in point or new is not old or not axis.needs.isdisjoint(moved):
            moved[axis.name] = axis, new if abs(new.u) <= axis.reach else _within(axis.reach, new)
    with precision(bits), METER.allowing(SEARCH_BUDGET):
        balls = Balls(point)
        if earlier:
            unmoved = frozenset(moved).isdisjoint
            balls.values = {part: value for part, value in earlier.balls.values.items() if unmoved(part.names)}
            balls.differences = dict(earlier.balls.differences)  # each is replaced when its comparison is decided anew
        for axis, coordinate in moved.values():
            if is_empty(room := _ends_at(axis, balls)):
                return None
            mark = None if coordinate.landmark is None else _value(axis.landmarks[coordinate.landmark], balls)
            point[axis.name] = value_at(axis, coordinate, room, mark)
    return Placement(coordinates, balls)


def is_empty(room: Room) -> bool:
    """Whether no value lies between the ends."""
    low, high = room
    return low is not None and high is not None and low.value >= high.value and not (low == high and low.closed)


def value_at(axis: Axis, at: Coordinate, room: Room, landmark: Value | None) -> fmpq:
    """The variable's value at a coordinate, between ends that have room."""
    low, high = room
    if landmark is not None or not (low or high):
        low, high = _narrowed(axis, at, low, high, landmark)
    return _between(low, high, at, axis.integer)


def _value(formula: Node, balls: Balls) -> Value | None:
    try:
        return balls.value(formula)
    except (Undefined, Unsettled):
        return None


def _ends_at(axis: Axis, balls: Balls) -> Room:
    return ends(axis, [_value(formula, balls) for bound in axis.bounds for formula in (bound.value, bound.side)])


def _within(reach: float, at: Coordinate) -> Coordinate:
    return at._replace(u=copysign(reach - abs(at.u) % reach, at.u))


def place(axes: Sequence[Axis], coordinates: Sequence[Coordinate], given: Point | None = None) -> Point | None:
    """The point with these coordinates, or None if some variable has no room."""
    found = placement(axes, coordinates, given=given)
    return found.balls.point if found else None


def locate(axes: Sequence[Axis], point: Point) -> list[Coordinate]:
    """Coordinates of a point, near enough to start a descent from."""
    balls, found = Balls(point), []
    with precision(160 + 2 * max((x.height_bits() for x in point.values()), default=0)):
        for axis in axes:
            x = point[axis.name]
            low, high = _narrowed(axis, Coordinate(above=x >= 0), *_ends_at(axis, balls), None)
            below = x - low.value if low else _scale(high)
            over = high.value - x if high else _scale(low)
            if below <= 0 or over <= 0:
                found.append(Coordinate(-3.0 if below <= 0 else 3.0, exact=True, above=x >= 0))
            else:
                u = max(-MAX_DEPTH, min(MAX_DEPTH, _log10(below / over)))
                found.append(Coordinate(u, above=x >= 0, digits=9))
    return found


def _log10(x: fmpq) -> float:
    return log10(int(x.p)) - log10(int(x.q))


def _inner_end(value: Value, inward: int, huge: arb = HUGE) -> End | None:
    """A rational just inside an irrational bound."""
    value = ball(value)
    if not (size := value.abs_upper()) < huge:
        return None
    return End((value.lower() if inward < 0 else value.upper()).fmpq() if size * huge > 1 else ZERO, False)


@lru_cache(maxsize=4096)
def _power_of_ten(exponent: int) -> fmpq:
    return TEN**exponent


def ends(axis: Axis, values: Sequence[Value | None]) -> Room:
    """The tightest lower and upper bound, from the value and the side of each bound in turn. None is no value."""
    low = high = None
    for bound, value, side in zip(axis.bounds, values[::2], values[1::2], strict=True):
        if value is None or side is None or not (side := sign(side)):
            continue
        huge = HUGE if bound.value.names else HUGE_IF_FIXED
        if not (end := End(value, not bound.strict) if type(value) is fmpq else _inner_end(value, side, huge)):
            continue
        if axis.integer:
            nearest = fmpq(end.value.ceil() if side > 0 else end.value.floor())
            end = End(nearest + side if nearest == end.value and bound.strict else nearest, True)
        if side > 0 and (low is None or (end.value, low.closed) > (low.value, end.closed)):
            low = end
        elif side < 0 and (high is None or end < high):
            high = end
    return low, high


def _narrowed(axis: Axis, at: Coordinate, low: End | None, high: End | None, landmark: Value | None) -> Room:
    """Let the coordinate's landmark replace an end. A variable with no bound at all starts from 0."""
    mark = None if landmark is None else End(landmark, True) if type(landmark) is fmpq else _inner_end(landmark, 0)
    if mark is None or (low and mark.value <= low.value) or (high and mark.value >= high.value):
        if low or high:
            return low, high
        mark = End(ZERO, True)
    if axis.integer:
        mark = End(fmpq(mark.value.round()), True)
    return (mark, high) if at.above else (low, mark)


def _scale(end: End | None) -> fmpq:
    return max(ONE, abs(end.value)) if end else ONE


def _between(low: End | None, high: End | None, at: Coordinate, integer: bool) -> fmpq:
    near = low if at.u < 0 else high
    if near and near.closed and at.exact:
        return near.value
    if low and high:
        if low.value >= high.value:
            return low.value
        start, direction = (low, 1) if at.u < 0 else (high, -1)
        size = _log10(high.value - low.value) - abs(at.u) - log10(1 + 10 ** -abs(at.u))
    else:
        start, direction = (low, 1) if low else (high or End(ZERO, True), -1)
        size = (_log10(_scale(start)) if start.value else 0) + direction * at.u
    # A short decimal at about that distance.
    place = floor(size) - at.digits + 1
    unit = _power_of_ten(max(place, 0) if integer else place)
    steps = round(10 ** (size - place)) if not integer or place >= 0 else round(10**size)
    origin = start.value and ((start.value / unit).ceil() if direction > 0 else (start.value / unit).floor())
    value = unit * (origin + direction * steps)
    return fmpq(2 ** value.p.bit_length() + at.snap) if integer and at.snap is not None and value > 2 else value
