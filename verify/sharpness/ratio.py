"""The ratio left/right at one exact point, which caps a factor, and how near two ends of a factor are."""

from flint import arb, fmpq

from verify.arithmetic.pointwise import Truth, decide, refine, starting_bits
from verify.arithmetic.rounding import bits_for
from verify.claims.problem import Problem
from verify.enclosures.balls import Undefined, Value, ball, divide, sign
from verify.formula.evaluator import Balls, Point

HUGE = fmpq(10) ** 1000  # a ratio beyond it, or below its reciprocal, is passed over


def is_admissible(task: Problem, point: Point) -> bool:
    """Whether a point certainly meets the hypotheses, and is whole where it must be."""
    whole = all(point[word].q == 1 for word in task.integers)
    return whole and decide(task.admissible, point, substitute=False) is Truth.TRUE


def ratio_at(task: Problem, point: Point, digits: int) -> arb | None:
    """left/right to this many digits, if right is certainly positive."""

    def attempt(balls: Balls) -> list[Value] | None:
        balls.settle = None
        left, right = map(balls.value, task.parts[0].comparison.args)
        if sign(right) != 1:
            return None if sign(right) is None else []
        ratio = ball(divide(left, right))
        return [ratio] if ratio.rel_accuracy_bits() > bits_for(digits) else None

    start = starting_bits(point) + bits_for(digits)
    try:
        found = refine(point, attempt, start=start, cap=4 * start)
    except Undefined:
        return None
    return found[0] if found and (found[0].is_zero() or 1 / HUGE < abs(found[0]) < HUGE) else None


def is_narrow(lower: fmpq, upper: fmpq, digits: int) -> bool:
    """Whether the ends are within a relative 10^−digits of each other."""
    return bool((upper - lower) * fmpq(10) ** digits <= min(abs(lower), abs(upper)))
