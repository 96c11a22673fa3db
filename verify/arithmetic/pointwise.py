"""Values and truth at one exact point, by raising the precision until the balls decide."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from random import Random
from typing import TypeVar

from flint import arb, ctx, fmpq

from verify.enclosures.balls import ZERO, TooCostly, Undefined, Unsettled, Value, ball, precision, sign
from verify.errors import InputError
from verify.formula.domain import defined
from verify.formula.evaluator import Balls, Point, compiled, decompiled
from verify.formula.tree import Node, conjuncts, is_costly
from verify.kernel.algebra.normal_form import at_point, identical_if_positive

T = TypeVar("T")

MAX_BITS = 16_384
CLOSURE_START, CLOSURE_BITS = 70, 630  # the first and the last precision for a sum, an integral or a root
TIE_DIGITS = 1000


class Truth(Enum):
    """What is known of a condition at a point. It refuses to be a boolean."""

    TRUE = "true"
    FALSE = "false"
    TIED = "tied"  # true, if sides that agree to very many digits are equal
    UNKNOWN = "unknown"
    UNDEFINED = "undefined"

    def __bool__(self) -> bool:
        raise TypeError("a Truth has more than two values; compare it with `is`")


def starting_bits(point: Point) -> int:
    """Enough for most comparisons at a point whose coordinates are this long."""
    return min(96 + 2 * max((x.height_bits() for x in point.values()), default=0), MAX_BITS // 4)


def _precisions(start: int, cap: int = MAX_BITS) -> Iterator[int]:
    """The precisions to try in turn, in bits: from `start`, tripling, to `cap`."""
    while start < cap:
        yield start
        start *= 3
    yield cap


def refine(point: Point, attempt: Callable[[Balls], T | None], *, start: int, cap: int = MAX_BITS) -> T | None:
    """The first answer that `attempt` gives as the precision rises. `Undefined` passes through."""
    for bits in _precisions(start, max(start, cap)):
        with precision(bits):
            try:
                if (found := attempt(Balls(point, _exact_sign if bits >= 4 * start else None))) is not None:
                    return found
            except TooCostly:
                break
            except Unsettled:
                continue
    return None


def _zero_if_identical(balls: Balls, comparison: Node) -> int | None:
    """0 if the two sides are equal for all values of the variables that are positive here."""
    return 0 if is_identity(comparison, frozenset(key for key in comparison.names if balls.point[key] > ZERO)) else None


@lru_cache(maxsize=4096)
def is_identity(comparison: Node, positive: frozenset[str]) -> bool:
    """Whether the sides of a compiled comparison have one normal form, given that these names are positive."""
    return (is_costly(comparison) or not _differs_somewhere(comparison)) and identical_if_positive(
        *decompiled(comparison).args, positive
    )


@lru_cache(maxsize=4096)
def _differs_somewhere(comparison: Node) -> bool:
    """At one of a few positive points. That is much quicker to see than that two normal forms differ."""
    rng, tries = Random(0), 4
    for _ in range(100):
        point = {word: fmpq(rng.randrange(1, 200), rng.choice((31, 97, 401))) for word in sorted(comparison.names)}
        with precision(128), suppress(Undefined, Unsettled):
            if (differs := bool(sign(Balls(point).difference(*comparison.args)))) or not (tries := tries - 1):
                return differs
    return False


def _if_suspect(balls: Balls, comparison: Node) -> int | None:
    """Try the normal form only on equations, and on sides that agree to over 100 digits, most of those computed."""
    left, right = map(balls.value, comparison.args)
    suspect = comparison.op in ("==", "!=") or (ctx.prec > 400 and agree(left, right, ctx.prec * 27 // 100))
    return _zero_if_identical(balls, comparison) if suspect else None


def _exact_sign(balls: Balls, comparison: Node) -> int | None:
    """The sign of left − right, after all that cancels at this point is gone."""
    left, right = comparison.args
    return 0 if _zero_if_identical(balls, comparison) == 0 else sign(without_cancellation(left - right, balls.point))


def without_cancellation(formula: Node, point: Point) -> Value:
    """The value of a compiled formula, through its normal form at a point at which it is defined."""
    try:
        return Balls({}).value(compiled(at_point(decompiled(formula), point)))
    except InputError:  # its numbers have grown past the limit
        raise Unsettled from None


def unmet_need(balls: Balls, formula: Node) -> Node | None:
    """A condition that a compiled formula needs for a value, and that certainly fails here.

    A ball around a pole, as in tan(pi/2), never settles. But `balls.settle` may decide the comparisons of the domain.
    """
    with suppress(Undefined, Unsettled, InputError):
        needs = () if is_costly(formula) else conjuncts(defined(decompiled(formula)))
        return next((need for need in needs if balls.truth(compiled(need)) is False), None)
    return None


def agree(x: Value, y: Value, digits: int) -> bool:
    """Whether the relative difference is certainly at most 10^−digits."""
    return bool(abs(ball(x - y)) <= abs(ball(x)) * arb(10) ** -digits)


def decide(
    condition: Node, point: Point, *, digits: int = 50, start: int | None = None, substitute: bool = True
) -> Truth:
    """The truth of a compiled condition. TRUE, FALSE and UNDEFINED are rigorous.

    `start` is the first precision tried. Without `substitute`, the normal form is tried only on identities.
    """
    return decision(condition, point, digits=digits, start=start, substitute=substitute)[0]


def decision(
    condition: Node, point: Point | Balls, *, digits: int = 50, start: int | None = None, substitute: bool = True
) -> tuple[Truth, Balls]:
    """`decide`, together with the evaluation that decided. It can go on from an evaluation already begun."""

    def zero_if_tied(balls: Balls, comparison: Node) -> int | None:
        if _zero_if_identical(balls, comparison) == 0:
            return 0
        wanted = digits if costly or (comparison.op == "==" and ctx.prec == cap) else max(digits, TIE_DIGITS)
        left, right = map(balls.value, comparison.args)
        if costly and 0 in (sign(left), sign(right)):  # an integral is enclosed relative to its integrand
            left, right = left + 1, right + 1
        return 0 if agree(left, right, wanted) else None

    costly, begun = is_costly(condition), point if isinstance(point, Balls) else None
    point = point.point if isinstance(point, Balls) else point
    if begun and not costly:
        with precision(begun.bits), suppress(Undefined, Unsettled):
            begun.settle = _if_suspect
            if (found := begun.truth(condition)) is not None:
                return Truth.TRUE if found else Truth.FALSE, begun
    start = start or (CLOSURE_START if costly else starting_bits(point))
    cap = max(max(CLOSURE_BITS, 4 * digits) if costly else max(MAX_BITS, 8 * digits), start)
    for bits in _precisions(start, cap):
        # At a high precision, a comparison that is still open is probably a tie, and worth the normal form.
        deep = bits > 3.4 * TIE_DIGITS or (costly and (bits == cap or (bool(point) and bits > 3.4 * digits + 24)))
        settle = _exact_sign if deep and substitute else _zero_if_identical if deep else _if_suspect
        substitute &= not deep
        with precision(bits):
            balls = Balls(point, settle)
            try:
                if (found := balls.truth(condition)) is not None:
                    return Truth.TRUE if found else Truth.FALSE, balls
                balls.settle = zero_if_tied
                if deep and (found := balls.truth(condition)):
                    return Truth.TIED, balls
                balls.gave_up = costly and bool(point) and found is None  # its balls are too wide even for a tie
            except TooCostly:
                balls.gave_up = True
                break
            except Unsettled:
                balls.gave_up = costly and bool(point)
                if balls.settle is _exact_sign and unmet_need(balls, condition):
                    return Truth.UNDEFINED, balls
            except Undefined:
                return Truth.UNDEFINED if balls.settle is settle else Truth.UNKNOWN, balls
    return Truth.UNKNOWN, balls
