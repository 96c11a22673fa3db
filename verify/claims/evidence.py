"""What is known of a claim at single points, as plain data. The search finds them; `recheck` confirms them."""

from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum

from flint import fmpq
from msgspec import Struct

from verify.arithmetic.pointwise import CLOSURE_BITS, Truth, decide, decision, refine, starting_bits
from verify.arithmetic.rounding import Real, bits_for, enclose
from verify.claims.problem import Part, Problem
from verify.enclosures.balls import Undefined, Unsettled, Value, ball, sign
from verify.formula.decimals import rational
from verify.formula.evaluator import Balls, Point, Unmet
from verify.formula.text import exact_text, text
from verify.formula.tree import Node, is_costly


class Outcome(StrEnum):
    """What a statement does at one point. TIED means that nothing settles it, and its sides agree to many digits."""

    INADMISSIBLE = "inadmissible"  # or not shown to be admissible
    HELD = "held"
    TIED = "tied"
    UNDECIDED = "undecided"
    FAILED = "failed"
    UNDEFINED = "undefined"


OUTCOMES = {
    Truth.TRUE: Outcome.HELD,
    Truth.TIED: Outcome.TIED,
    Truth.UNKNOWN: Outcome.UNDECIDED,
    Truth.FALSE: Outcome.FAILED,
    Truth.UNDEFINED: Outcome.UNDEFINED,
}


class Sample(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An exact point, with both sides of one comparison of the conclusion."""

    point: dict[str, str]
    comparison: str = ""
    left: Real | None = None
    right: Real | None = None


class Grid(Struct, frozen=True, forbid_unknown_fields=True):
    """The counts of a grid of points, which stops at its first failure.

    admissible = held + tied + undecided + failed + undefined.
    """

    seed: int
    admissible: int = 0
    held: int = 0
    tied: int = 0
    undecided: int = 0
    failed: int = 0
    undefined: int = 0
    tightest: Sample | None = None


def judge(problem: Problem, point: Point, *, digits: int = 50, start: int | None = None) -> Outcome:
    """What the statement does at a point that gives every free variable. FAILED and UNDEFINED are rigorous."""
    return assess(problem, point, digits=digits, start=start)[0]


def assess(
    problem: Problem, at: Point | Balls, *, digits: int = 50, start: int | None = None, substitute: bool = True
) -> tuple[Outcome, Balls]:
    """The outcome that `judge` gives, together with the evaluation that decided it.

    At an inadmissible point, the evaluation's `gave_up` says that no hypothesis was shown to fail either.
    """
    point = at.point if isinstance(at, Balls) else at
    if any(point[word].q != 1 for word in problem.integers):
        return Outcome.INADMISSIBLE, Balls(point)
    truth, balls = decision(problem.implication, at, digits=digits, start=start, substitute=substitute)
    met = balls.values.get(problem.admissible)
    if met is None or truth in (Truth.TIED, Truth.UNKNOWN):  # the hypotheses must hold outright
        alone = decide(problem.admissible, point, digits=digits, start=start, substitute=substitute)
        if not (met := alone is Truth.TRUE or alone is Truth.UNDEFINED):
            balls.gave_up = alone is not Truth.FALSE
    return OUTCOMES[truth] if met else Outcome.INADMISSIBLE, balls


def point_text(point: Point) -> dict[str, str]:
    """The point with its values as exact text, as a certificate has it."""
    return {word: exact_text(value) for word, value in point.items()}


def point_words(texts: Mapping[str, str]) -> str:
    """A point for a message, as in "x = 1, y = 2/3"."""
    return ", ".join(f"{word} = {value}" for word, value in texts.items())


def point_of(texts: Mapping[str, str]) -> dict[str, fmpq]:
    """The inverse of `point_text`."""
    return {word: rational(value) for word, value in texts.items()}


def failing_part(problem: Problem, point: Point) -> Part | None:
    """The first comparison that matters at the point and is false there; failing that, the first that matters."""
    matter = [part for part in problem.parts if decide(part.guard, point) is Truth.TRUE]
    false = (part for part in matter if decide(part.comparison, point) is Truth.FALSE)
    return next(false, matter[0] if matter else None)


def sample_bits(formula: Node, point: Point) -> tuple[int, int]:
    """The first and the last precision at which the sides of a comparison are enclosed."""
    return (CLOSURE_BITS // 3, CLOSURE_BITS) if is_costly(formula) else (starting_bits(point) + bits_for(20), 8192)


def sample(point: Point, part: Part | None) -> Sample:
    """The point with both sides of `part` enclosed, to enough digits to show which is larger, if 1,000 digits do."""
    if part is None:
        return Sample(point_text(point))
    best: list[Real] = []

    def attempt(balls: Balls) -> bool | None:
        left, right = map(balls.value, part.comparison.args)
        difference = balls.difference(*part.comparison.args)
        digits = 20 + _shared_digits(left, difference)
        best[:] = [enclose(left, digits), enclose(right, digits)]
        sharp = all(type(x) is fmpq or ball(x).rel_accuracy_bits() > 3.4 * digits for x in (left, right))
        return True if sharp and sign(difference) is not None else None

    with suppress(Undefined, Unsettled):
        start, cap = sample_bits(part.comparison, point)
        refine(point, attempt, start=start, cap=cap)
    return Sample(point_text(point), text(part.typed), *best)


def _shared_digits(side: Value, difference: Value) -> int:
    if not sign(side) or not sign(difference):
        return 0
    shared = abs(ball(side) / ball(difference)).log() / 2.302585
    return int(float(shared)) + 1 if shared > 0 and shared < 1000 else 0


def why_undefined(problem: Problem, point: Point) -> str:
    """In words, which formula has no value at the point."""
    try:
        refine(point, lambda balls: balls.truth(problem.implication), start=starting_bits(point))
    except Undefined as error:
        return error.reason(problem.dummy) if isinstance(error, Unmet) else str(error)
    return "a formula has no value"
