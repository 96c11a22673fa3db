"""Short exact points that cap a factor: for one model, and over all parameters."""

from flint import fmpq

from verify.arithmetic.rounding import bits_for
from verify.claims.claim import Statement
from verify.claims.evidence import Outcome, point_text
from verify.claims.problem import problem
from verify.enclosures.balls import precision
from verify.falsifier.survey import shortened, survey
from verify.formula.evaluator import Point
from verify.formula.text import exact_text
from verify.sharpness.instance import ratio_exceeds
from verify.sharpness.model import Ceiling
from verify.sharpness.ratio import is_admissible, ratio_at
from verify.sharpness.search.bound import decimal_below

NEARLY_ONE = 1 + fmpq(1, 10**6)  # the search over all parameters stops at this ratio


def ceiling(statement: Statement, point: Point, digits: int) -> Ceiling | None:
    """From an admissible point, a shorter one whose ratio is as low to `digits` digits, and below 1 if its own is."""
    task = problem(statement)
    with precision(bits_for(digits + 5)):
        if (ratio := ratio_at(task, point, digits + 2)) is None:
            return None
        level = -decimal_below(-ratio - abs(ratio) / 10**digits, digits + 2)
        short = shortened(problem(ratio_exceeds(statement, level)), point, Outcome.FAILED)
        shorter = ratio_at(task, short, digits + 2)
        if shorter is not None and (shorter < 1 or not ratio < 1):
            point, ratio = short, shorter
        return Ceiling(exact_text(-decimal_below(-ratio, digits + 1)), point_text(point))


def tightest(statement: Statement, seed: str) -> Ceiling | None:
    """The least ratio that the falsifier reaches in a statement left >= right."""
    task, found = problem(statement), survey(problem(ratio_exceeds(statement, NEARLY_ONE)), seed)
    points = [*found.beyond.values(), *found.adversarial.first.values()]
    points += [found.adversarial.tightest.point] if found.adversarial.tightest else []
    rated = [(r.mid(), p) for p in points if is_admissible(task, p) and (r := ratio_at(task, p, 10)) is not None]
    if not rated:
        return None
    ratio, point = min(rated, key=lambda pair: pair[0])
    return ceiling(statement, point, 7 if 0.999 < ratio < 1.001 else 3)
