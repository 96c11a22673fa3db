"""What `sharp` finds about an inequality, as plain data, and the check of all in it that single points can show."""

from collections.abc import Iterator, Mapping

from flint import arb, fmpq
from msgspec import Struct, structs

from verify.arithmetic.pointwise import Truth, decide, refine, starting_bits
from verify.arithmetic.rounding import Enclosure, bits_for
from verify.claims.claim import Statement
from verify.claims.evidence import Outcome, Sample, judge, point_of
from verify.claims.problem import Problem, problem
from verify.enclosures.balls import Undefined, Value, ball, divide, sign
from verify.formula.constants import folded
from verify.formula.evaluator import Balls, Point
from verify.formula.parser import parse, rational
from verify.formula.text import text
from verify.formula.tree import ZERO, node, number
from verify.kernel.record import Proof

MAX_DIGITS = 100
HUGE = fmpq(10) ** 1000  # a ratio beyond it, or below its reciprocal, is passed over


class Ceiling(Struct, frozen=True, forbid_unknown_fields=True):
    """At this admissible point, right > 0 and left ≤ at_most·right. So no larger factor holds."""

    at_most: str
    point: dict[str, str]


class ProvedFactor(Struct, frozen=True, forbid_unknown_fields=True):
    """A constant t, with a proof of left ≥ t·right that holds its own lemmas and exact certificates."""

    value: str
    proof: Proof

    @property
    def rational(self) -> fmpq | None:
        """Only this may serve as a known factor: a decimal below t does not, where right < 0."""
        found = folded(parse(self.value))
        return found.label if found.op == "number" else None


class Dropped(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What becomes of a claim without one hypothesis."""

    hypothesis: str
    counterexample: Sample | None = None
    proved: bool = False  # the claim's proof still goes through
    needed_by: str = ""  # otherwise the first step of it that fails


class Survey(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The claim over all parameters."""

    setting: str = ""
    statement: Statement
    compared: Statement  # the same as left >= right, with the sides that the factor compares
    tightest: Ceiling | None = None
    dropped: tuple[Dropped, ...] = ()


class Sharpness(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What goes with a result's factor. The result's statement is the chosen model, and shows left >= right."""

    digits: int
    reached: bool  # whether the factor's ends are within a relative 10^−digits, and the claim is decided
    budget: int
    boxes: int
    constant: str = ""  # the factor multiplies this constant alone
    ceiling: Ceiling | None = None  # gives the upper end
    hardest: dict[str, str] = {}  # if the digits were not reached, roughly where the search went deepest
    survey: Survey | None = None
    proved: ProvedFactor | None = None  # gives the lower end, where no tree does
    # For the box checker:
    lower_tree: str = ""  # shows left ≥ lower·right
    claim_tree: str = ""  # shows the claim itself, given that


def is_admissible(task: Problem, point: Point) -> bool:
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


def scaled_by(statement: Statement, t: str) -> Statement:
    """From left >= right, the statement left >= t*right."""
    left, right = parse(statement.show).args
    return structs.replace(statement, show=text(node(">=", left, right if t == "1" else parse(t) * right)))


def exceeding(statement: Statement, t: fmpq) -> Statement:
    """From left >= right, the statement that left > t·right wherever right > 0. A Ceiling refutes it."""
    left, right = parse(statement.show).args
    show = node("implies", node(">", right, ZERO), node(">", left, number(t) * right))
    return structs.replace(statement, show=text(show))


def without(statement: Statement, hypothesis: str) -> Statement:
    ranges, assume = (tuple(h for h in part if h != hypothesis) for part in (statement.ranges, statement.assume))
    return structs.replace(statement, ranges=ranges, assume=assume)


def unconfirmed(statement: Statement, factor: Enclosure | None, sharpness: Sharpness) -> Iterator[str]:
    """What is wrong with the points in a result of `sharp`."""
    ceiling = sharpness.ceiling
    if ceiling and not _is_ceiling(statement, ceiling):
        yield f"its point does not show that the factor is at most {ceiling.at_most}"
    if factor:
        lower, upper = rational(factor.lower), rational(factor.upper)
        if not ceiling or not lower <= rational(ceiling.at_most) <= upper:
            yield "no point is given for the factor's upper end"
        if sharpness.reached and not is_narrow(lower, upper, sharpness.digits):
            yield f"the factor's ends do not agree to {sharpness.digits} digits"
    if survey := sharpness.survey:
        if survey.tightest and not _is_ceiling(survey.compared, survey.tightest):
            yield f"its tightest model does not show a ratio of at most {survey.tightest.at_most}"
        for dropped in survey.dropped:
            found = dropped.counterexample
            if found and not _refutes(without(survey.statement, dropped.hypothesis), found.point):
                yield f"its counterexample without {dropped.hypothesis} is not one"


def is_narrow(lower: fmpq, upper: fmpq, digits: int) -> bool:
    return bool((upper - lower) * fmpq(10) ** digits <= min(abs(lower), abs(upper)))


def _is_ceiling(statement: Statement, ceiling: Ceiling) -> bool:
    return parse(statement.show).op == ">=" and _refutes(exceeding(statement, rational(ceiling.at_most)), ceiling.point)


def _refutes(statement: Statement, point: Mapping[str, str]) -> bool:
    task = problem(statement)
    return task.rigorous and set(point) == set(task.variables) and judge(task, point_of(point)) is Outcome.FAILED
