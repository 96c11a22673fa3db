"""The laws of sin and cos. An angle is split into its terms, and each term into multiples of its unit."""

from flint import fmpq

from verify.coq.equalities import Equal
from verify.coq.identities.quotients import Quotients, Ratio
from verify.coq.terms import apply
from verify.formula.domain import filled, requirement
from verify.formula.parser import parse
from verify.formula.tree import ONE, ZERO, Node, node, number
from verify.kernel.algebra.circle import MAX_MULTIPLE
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.algebra.writer import INVERSE_POINTS

PI = node("pi")
# The cosine and the sine of π/n, as Coq's cos_PI2 and the like state them.
_FRACTIONS = {2: ("0", "1"), 3: ("1/2", "sqrt(3)/2"), 4: ("1/sqrt(2)", "1/sqrt(2)"), 6: ("sqrt(3)/2", "1/2")}


def circular(ring: Quotients, call: Node) -> Equal | Ratio:
    """One step of rewriting a sine or cosine, or its atom if the angle is a unit."""
    [angle], (top, bottom) = call.args, ring.quotient(call.args[0])
    if not bottom.is_one():  # the terms are divided by it
        _, _, _, proof = ring.lowest(ring.of(angle))
        ring.case.learn(
            node("!=", below := ring.ring.formula(bottom), ZERO),
            apply("ratio_bottom", angle, ring.ring.formula(top), below, proof),
        )
    exponents, factor = next(iter(top.terms()))
    monomial = ring.ring.quotient(ring.ring.context.from_dict({exponents: 1}), bottom)
    term = ring.ring.quotient_formula(monomial)
    if len(top) > 1:
        return _of_sum(ring, call, number(factor) * term)
    if factor < 0:
        value = node(call.op, opposite := number(-factor) * term)
        proof = apply(f"{call.op}_opposite", angle, opposite, ring.equation(angle, -opposite))
        return Equal(-value if call.op == "sin" else value, proof)
    if term is PI and (12 * factor).q == 1:
        return _of_twelfths(ring, call, factor)
    n, unit = ring.case.multiple(term, factor, ONE.label if term.op in INVERSE_POINTS else factor)
    if n > MAX_MULTIPLE:
        raise TooLargeError
    if n > 1:
        return _of_sum(ring, call, number(n // 2 * unit) * term)
    if angle is not (plain := term if unit == 1 else number(unit) * term):
        return _at(ring, call, plain)
    if angle.op in INVERSE_POINTS:
        value = filled(INVERSE_POINTS[str(angle.op)][call.op == "sin"], angle.args[0])
        domain = [ring.case.proof(requirement(angle))] if angle.op == "asin" else []
        return Equal(value, apply(f"{call.op}_of_{angle.op}", *angle.args, *domain))
    ring.atom(sine := node("sin", angle))
    ring.atom(node("cos", angle), (2, ONE - sine ** number(2), apply("cos_squared", angle)))
    return ring.written[call]


def _at(ring: Quotients, call: Node, angle: Node) -> Equal:
    proof = apply("@f_equal R R", str(call.op), *call.args, angle, ring.equation(call.args[0], angle))
    return Equal(call.with_args(angle), proof)


def _of_sum(ring: Quotients, call: Node, first: Node) -> Equal:
    rest = ring.ring.quotient_formula(ring.quotient(call.args[0] - first))
    a, b, c, d = (node(op, angle) for angle in (first, rest) for op in ("cos", "sin"))
    proof = apply(f"{call.op}_of_sum", *call.args, first, rest, ring.equation(call.args[0], first + rest))
    return Equal(b * c + a * d if call.op == "sin" else a * c - b * d, proof)


def _of_twelfths(ring: Quotients, call: Node, factor: fmpq) -> Equal:
    if factor.p != 1 or factor.q not in _FRACTIONS:
        half_turns = fmpq(factor.floor(), 2) if factor >= 1 else fmpq(1, 2) if 2 * factor > 1 else fmpq(1, 4)
        return _of_sum(ring, call, number(half_turns) * PI)
    if call.args[0] is not (angle := PI / number(factor.q)):
        return _at(ring, call, angle)
    return Equal(parse(_FRACTIONS[int(factor.q)][call.op == "sin"]), f"{call.op}_PI{factor.q}")


def exact_angle(ring: Quotients, call: Node) -> Equal | None:
    """An inverse sine or tangent of a constant, if it is a multiple of π/12."""
    [x], is_sine = call.args, call.op == "asin"
    for n in () if x.names else range(-6, 7) if is_sine else range(-5, 6):
        angle, op = number(fmpq(n, 12)) * PI, "<=" if is_sine else "<"
        if proof := ring.same(x if is_sine else x * node("cos", angle), node("sin", angle)):
            inside = node("and", node(op, -PI / number(2), angle), node(op, angle, PI / number(2)))
            return Equal(angle, apply(f"{call.op}_is", x, angle, proof, ring.case.proof(inside)))
    return None
