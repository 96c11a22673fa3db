"""A claim's formulas, enclosed by Arb, against mpmath's quadrature at single points.

subjects.py chooses the formulas, and each is compared with the integral by relative distance. The audit makes such
comparisons, and `recheck` confirms them.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from flint import arb
from msgspec import structs

from verify.arithmetic.adaptive_quadrature import exactly
from verify.arithmetic.recorded_numbers import ends, hull
from verify.arithmetic.rounding import bits_for, correctly_rounded, enclose
from verify.claims.claim import Statement
from verify.claims.crosschecks import Comparison, Quadrature
from verify.claims.evidence import point_of, point_text
from verify.enclosures.balls import Undefined, precision
from verify.errors import InputError, UndecidedError
from verify.formula.evaluator import Point
from verify.formula.tree import Node
from verify.symbolic.subjects import MAX_DIGITS, Subject, subjects

EXTRA_DIGITS = 10  # recorded beyond those that must agree


def compare(subject: Subject, family: str, point: Point, digits: int) -> Comparison | None:
    """The subject's formulas against quadrature at one point.

    None if the value is too large or too small to represent, or if quadrature does not settle.
    """
    if not (estimate := subject.estimate(point, digits)):
        return None
    values, undefined = _values(subject.formulas, point, digits + EXTRA_DIGITS)
    if not values:
        return None
    with precision(bits_for(digits + 2 * EXTRA_DIGITS)):
        value, error = exactly(estimate.value), exactly(estimate.error)
        quadrature = ends(enclose(value, digits + EXTRA_DIGITS))[0]
        enclosure = enclose(reduce(arb.union, values.values()), digits + EXTRA_DIGITS)
        stated, tolerance = hull(quadrature), arb(10) ** -digits
        far = [key for key, x in values.items() if not _distance(stated, x) <= tolerance]
        return Comparison(
            family,
            point_text(point),
            quadrature,
            _upper(error / abs(value) + arb(10) ** (2 - digits - EXTRA_DIGITS)) if estimate.value else "0",
            enclosure,
            _upper(_distance(stated, hull(enclosure))),
            disagree=(*far, *undefined),
            unsettled=tuple(key for key in subject.formulas if key not in values and key not in undefined),
            derivative=subject.derivative,
        )


def summary(compared: Sequence[Subject], call: str, digits: int, comparisons: Iterable[Comparison]) -> Quadrature:
    """The certificate's record of these comparisons."""
    found = tuple(comparisons)
    with precision(64):
        distance = max((c.distance for c in found), key=lambda bound: hull(bound).mid(), default="0")
    formulas = tuple(key for one in compared for key in one.formulas)
    derived = {key: formula for one in compared for key, formula in one.derived.items()}
    return Quadrature(call, formulas, digits, distance, found, bool(compared[0].expectation), derived)


def unconfirmed(statement: Statement, record: Quadrature) -> str:
    """What is wrong with a record from a certificate, or "" if nothing is. The quadrature is repeated too."""
    if not 1 <= record.digits <= MAX_DIGITS:
        return f"quadrature goes to at most {MAX_DIGITS:,} digits"
    compared = subjects(statement, record.call, record.derived)
    fresh = summary(compared, record.call, record.digits, record.comparisons)
    if record != (fresh if record.derived else structs.replace(fresh, derived={})):  # format 1 carries none
        return "the formulas compared with quadrature, or their largest distance, are not those stated"
    for stated in record.comparisons:
        own = [one for one in compared if stated.derivative == one.derivative]
        if fault := _fault(own[0], stated, record.digits) if own else "there is no such derivative":
            return f"{fault}, in the comparison with quadrature at {stated.point}"
    return ""


def _fault(subject: Subject, stated: Comparison, digits: int) -> str:
    point = point_of(stated.point)
    if point.keys() != {*subject.parameters.values()} or subject.admitted(point) != point:
        return "the hypotheses do not hold"
    fresh = compare(subject, stated.family, point, digits)
    if not fresh or fresh.disagree != stated.disagree or not {*fresh.unsettled} <= {*stated.unsettled}:
        return "other formulas disagree, or are unsettled"
    with precision(bits_for(digits + 2 * EXTRA_DIGITS)):
        (lower, upper), (low, high) = ends(stated.enclosure), ends(fresh.enclosure)
        if not (_ordered(lower, low) and _ordered(high, upper)):
            return "the enclosure does not hold the value"
        if not _ordered(_upper(_distance(hull(stated.quadrature), hull(stated.enclosure))), stated.distance):
            return "the distance is understated"
        if not _distance(hull(stated.quadrature), hull(fresh.quadrature)) <= 2 * hull(fresh.error):
            return "the quadrature gives another value"
        if not hull(fresh.error) <= 2 * hull(stated.error):
            return "the quadrature's error is understated"
        if not (stated.disagree or _ordered(stated.distance, f"2e-{digits}")):  # a bound is rounded up
            return "the distance does not show the digits"
    return ""


def _values(formulas: Mapping[str, Node], point: Point, digits: int) -> tuple[dict[str, arb], list[str]]:
    """Balls for the formulas that Arb can give to these digits, and the formulas that have no value.

    A ball is made from the correctly rounded digits, so it is the same whatever precision was needed.
    """
    found, undefined = {}, []
    for key, formula in formulas.items():
        try:
            found[key] = str(correctly_rounded(formula, point, digits)[0])
        except Undefined:
            undefined.append(key)
        except (UndecidedError, InputError):
            continue
    with precision(bits_for(digits + EXTRA_DIGITS)):
        half_unit = arb(1, (5 * arb(10) ** -digits).upper())
        balls = {decimal: hull(decimal) * half_unit for decimal in {*found.values()}}
    return {key: balls[decimal] for key, decimal in found.items()}, undefined


def _ordered(low: str, high: str) -> bool:
    return low == high or bool(hull(low) <= hull(high))


def _distance(quadrature: arb, x: arb) -> arb:
    """Its upper end bounds |x − quadrature|/max(|x|, |quadrature|), which is never above 2."""
    if quadrature.is_zero():
        return arb(0 if x.is_zero() else 1)
    return (abs(x - quadrature) / abs(quadrature)).upper().min(arb(2))


def _upper(x: arb) -> str:
    return ends(enclose(x, 2))[1]
