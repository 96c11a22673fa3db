"""The Gaussian mean of a piecewise polynomial, in Φ and φ at its kinks."""

from collections.abc import Callable
from functools import cmp_to_key, reduce
from itertools import pairwise, product
from math import prod
from operator import add

from verify.arithmetic.binders.pieces import AS_CASES
from verify.formula.constants import folded
from verify.formula.derivative import slope
from verify.formula.domain import defined, instance, written_out
from verify.formula.tree import (
    COMPARISONS,
    ONE,
    TWO,
    ZERO,
    Node,
    fold,
    name,
    node,
    number,
    rewrite,
    substitute,
    truth,
    walk,
)
from verify.functions import FUNCTIONS
from verify.functions.record import Function
from verify.kernel.algebra.integrals import NoClosedFormError
from verify.kernel.algebra.normal_form import identical, simplified
from verify.kernel.algebra.signs import Signs

MAX_BRANCHES, MAX_DEGREE = 64, 12


def gaussian_mean(formula: Node, weight: Node, z: str, signs: Signs) -> Node:
    """The mean of formula·weight for a standard normal z, wherever it is defined and the signs hold.

    `weight` has no kinks. Raises NoClosedFormError unless the pieces are polynomials, with kinks in a known order.
    """
    cases = rewrite(written_out(formula, _is_defined_by_cases), _as_cases)

    def sign(gap: Node) -> int:
        if len(found := signs.of(simplified(gap))) != 1:
            raise NoClosedFormError
        return min(found)

    def order(a: Node, b: Node) -> int:
        return sign(a - b)

    found = sorted(_kinks(cases, z, sign), key=cmp_to_key(order))
    kinks = found[:1] + [b for a, b in pairwise(found) if order(a, b)]
    inside = [kinks[0] - ONE, *((a + b) / TWO for a, b in pairwise(kinks)), kinks[-1] + ONE] if kinks else [ZERO]
    pieces = [_weights(_branch(cases, {z: place}, sign) * weight, z) for place in inside]
    terms = [simplified(pieces[-1][1])]
    for kink, ((q, c), (next_q, next_c)) in zip(kinks, pairwise(pieces), strict=True):
        for function, jump in (("phi", substitute(q - next_q, {z: kink})), ("Phi", c - next_c)):
            if (factor := simplified(jump)) is not ZERO:
                terms.append(node(function, kink) if factor is ONE else factor * node(function, kink))
    return reduce(add, [term for term in terms if term is not ZERO] or [ZERO])


def _is_defined_by_cases(function: Function) -> bool:
    return function.piecewise and function.definition == function.closed_form


def _as_cases(part: Node) -> Node:
    return instance(AS_CASES[part.op], part) if part.op in AS_CASES else part.args[0] if part.op == "where" else part


def _kinks(cases: Node, z: str, sign: Callable[[Node], int]) -> list[Node]:
    """The zeros of every comparison, on every branch. Each must be linear."""

    def branches(part: Node, args: list[list[Node]]) -> list[Node]:
        if part.is_condition:
            return []
        if part.op == "if":
            return [*dict.fromkeys(args[1] + args[2])]
        if prod(map(len, args)) > MAX_BRANCHES:
            raise NoClosedFormError
        return [part.with_args(*choice) for choice in product(*args)]

    gaps = [gap for p in walk(cases) if p.op in COMPARISONS for gap in fold(p.args[0] - p.args[1], branches)]
    lines = [(simplified(slope(gap, z)), gap) for gap in gaps]
    if any(z in rate.names or any(p.op in ("floor", "ceil") for p in walk(gap)) for rate, gap in lines):
        raise NoClosedFormError
    return [*dict.fromkeys(simplified(-substitute(gap, {z: ZERO}) / rate) for rate, gap in lines if sign(rate))]


def _branch(cases: Node, place: dict[str, Node], sign: Callable[[Node], int]) -> Node:
    def holds(comparison: Node) -> bool:
        return sign(substitute(comparison.args[0] - comparison.args[1], place)) in COMPARISONS[comparison.op]

    return rewrite(cases, lambda part: part.args[2 - truth(part.args[0], holds)] if part.op == "if" else part)


def _weights(polynomial: Node, z: str) -> tuple[Node, Node]:
    """q and c, where qφ + cΦ is an antiderivative of polynomial·φ."""
    x, q, rest, weights = name(z), ZERO, polynomial, list[Node]()
    while (rest := simplified(rest)) is not ZERO:  # Taylor's coefficients at 0
        if (
            len(weights) > MAX_DEGREE
            or z in defined(rest).names
            or any(p.op in FUNCTIONS and z in p.names for p in walk(rest))
        ):
            raise NoClosedFormError
        weights.append(substitute(rest, {z: ZERO}))
        rest = slope(rest, z) / number(len(weights))
    for k in range(len(weights) - 1, 0, -1):  # ∫ zᵏφ = −zᵏ⁻¹φ + (k − 1) ∫ zᵏ⁻²φ
        q -= weights[k] * x ** number(k - 1)
        if k > 1:
            weights[k - 2] = simplified(weights[k - 2] + number(k - 1) * weights[k])
    c = weights[0] if weights else ZERO
    if not identical(slope(q * node("phi", x) + c * node("Phi", x), z), polynomial * node("phi", x), Signs()):
        raise NoClosedFormError
    return folded(q), c
