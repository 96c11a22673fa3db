"""Where to look at a counterexample: the variable, and the stretch of it, in which the failure can be seen.

All this is estimated from samples. Only the counterexample itself is certified.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import NamedTuple

from flint import arb, fmpq

from verify.arithmetic.binders.budget import BOX_BUDGET, METER
from verify.arithmetic.pointwise import refine
from verify.claims.evidence import sample_bits
from verify.claims.problem import Part, Problem
from verify.enclosures.balls import Undefined, Unsettled, ball
from verify.formula.evaluator import Balls, Point
from verify.formula.tree import Node

POINTS, COSTLY_POINTS = 120, 24
MAX_VARIABLES = 6  # that are tried
WIDEST = 64  # the most doublings of a step away from the counterexample


class State(Enum):
    """What a claim does at one point. The values are the words of the legend."""

    OUTSIDE = "the hypotheses are not met"
    FAILS = "the claim fails"
    HOLDS = "the claim holds"
    UNKNOWN = "not decided"


@dataclass(frozen=True)
class Reading:
    """The claim at one value of the variable: its state, and both sides where they could be evaluated."""

    place: fmpq
    state: State
    left: arb | None = None
    right: arb | None = None
    difference: arb | None = None


@dataclass(frozen=True)
class Window:
    """Readings along one variable, around a counterexample."""

    variable: str
    readings: list[Reading]  # from left to right
    at: Reading  # the counterexample, which is among them


class _Stretch(NamedTuple):
    variable: str
    low: fmpq
    high: fmpq
    turns: bool  # the claim holds on some side of the failures
    has_run: bool  # it fails at more than the one point


def window(task: Problem, part: Part, point: Point) -> Window | None:
    """Sample the claim along a variable of the comparison; None if that has no variable.

    A variable along which the claim goes from failing to holding is preferred.
    """
    variables = sorted(
        (word for word in task.variables if word in part.comparison.names), key=task.integers.__contains__
    )
    stretches = []
    for word in variables[: 2 if task.costly else MAX_VARIABLES]:
        stretches.append(_stretch(task, point, word))
        if stretches[-1].turns and stretches[-1].has_run:  # none is better
            break
    if not stretches:
        return None
    word, low, high, *_ = max(stretches, key=lambda stretch: (stretch.turns, stretch.has_run))
    count = COSTLY_POINTS if task.costly else POINTS
    places = {low + (high - low) * index / count for index in range(count + 1)}
    if word in task.integers:
        places = {fmpq(place.floor()) for place in places}
    at = _reading(part, point, word, State.FAILS)
    others = [{**point, word: place} for place in places - {point[word]}]
    readings = [_reading(part, other, word, _state(task, other)) for other in others]
    return Window(word, sorted([at, *readings], key=lambda reading: reading.place), at)


def _stretch(task: Problem, point: Point, word: str) -> _Stretch:
    """The stretch of one variable that has the run of failures around the point, with a margin."""
    centre, whole = point[word], word in task.integers
    size = 0 if whole or not centre else centre.p.bit_length() - centre.q.bit_length()
    finest = 0 if whole else size - (40 if task.costly else 400) - 2 * centre.height_bits()

    def run(side: int) -> tuple[fmpq | None, State]:
        """How far the failures reach, which is None if they have no end, and what comes after them."""
        state = cache(lambda power: _state(task, {**point, word: centre + side * fmpq(2) ** power}))
        power = _end_of_run(lambda k: state(k) is State.FAILS, size, finest)
        if power is None:
            return None, State.FAILS
        return (fmpq(2) ** power, state(power)) if whole or power > finest else (fmpq(0), state(size - 4))

    runs = run(-1), run(1)
    width = max((reach for reach, _ in runs if reach), default=fmpq(2) ** size)
    width = max(width, fmpq(8)) if whole else width
    before, after = (
        width if reach is None else reach + width / (8 if beyond is State.OUTSIDE else 2) for reach, beyond in runs
    )
    turns, has_run = any(beyond is State.HOLDS for _, beyond in runs), any(reach != 0 for reach, _ in runs)
    return _Stretch(word, centre - before, centre + after, turns, has_run)


def _end_of_run(fails: Callable[[int], bool], start: int, finest: int) -> int | None:
    """A k such that the claim fails a step of 2^(k−1) away and not one of 2^k; `finest` at least, or None if far."""
    inner, outer, stride = start, start, 1
    while fails(outer):
        if stride > WIDEST:
            return None
        inner, outer, stride = outer, start + stride, 2 * stride
    while not fails(inner):
        if inner <= finest:
            return finest
        inner, outer, stride = max(finest, start - stride), inner, 2 * stride
    while outer - inner > 1:
        middle = (inner + outer) // 2
        inner, outer = (middle, outer) if fails(middle) else (inner, middle)
    return outer


def _state(task: Problem, point: Point) -> State:
    if _truth(task.admissible, point) is not True:
        return State.OUTSIDE
    return {True: State.HOLDS, False: State.FAILS, None: State.UNKNOWN}[_truth(task.show, point)]


def _truth(condition: Node, point: Point) -> bool | None:
    start, cap = sample_bits(condition, point)
    with suppress(Undefined), METER.allowing(BOX_BUDGET):
        return refine(point, lambda balls: balls.truth(condition), start=start, cap=cap)
    return None


def _reading(part: Part, point: Point, word: str, state: State) -> Reading:
    """Both sides, precisely enough to show their difference. A difference that no precision resolves counts as 0."""
    found = [Reading(point[word], state)]

    def attempt(balls: Balls) -> bool | None:
        left, right = (ball(balls.value(side)).mid() for side in part.comparison.args)
        difference = ball(balls.difference(*part.comparison.args))
        sharp = difference.is_zero() or difference.rel_accuracy_bits() > 16
        found.append(Reading(point[word], state, left, right if sharp else left, difference.mid() if sharp else arb(0)))
        return sharp or None

    start, cap = sample_bits(part.comparison, point)
    with suppress(Undefined, Unsettled), METER.allowing(BOX_BUDGET):
        refine(point, attempt, start=start, cap=cap)
    return found[-1]
