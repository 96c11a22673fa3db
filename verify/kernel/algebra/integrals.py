"""Integrals in closed form, of sums of polynomials that are each times at most one exp, Φ or φ of a linear argument.

An antiderivative is used only once the normal form shows that its derivative is the integrand.
"""

from functools import lru_cache, reduce
from itertools import zip_longest
from operator import add

from verify.formula.constants import folded
from verify.formula.derivative import slope
from verify.formula.domain import defined, is_whole, restricted, written_out
from verify.formula.tree import ONE, ZERO, Node, conjunction, name, node, number, substitute
from verify.kernel.algebra.normal_form import identical, simplified
from verify.kernel.algebra.signs import Signs

Coefficients = list[Node]  # of a polynomial in the variable, from the constant term up
Terms = dict[Node, Coefficients]  # Σ kernel·polynomial, where a kernel is ONE or a call of exp, Φ or φ

MAX_DEGREE, MAX_WEIGHT_DEGREE, MAX_KERNELS = 100, 8, 100
MAX_UNSIMPLIFIED = 200  # the size from which a coefficient is put into normal form


class NoClosedFormError(Exception):
    """The integrand is not of a kind that has a closed form here, or its degree is too high."""


@lru_cache(maxsize=256)
def integral(formula: Node, variable: str, start: Node, end: Node) -> Node:
    """The integral of an expanded formula between two finite ends. Raises NoClosedFormError."""
    if (primitive := antiderivative(formula, variable)) is None:
        raise NoClosedFormError
    difference = substitute(primitive, {variable: end}) - substitute(primitive, {variable: start})
    return restricted(difference, conjunction(defined(formula), defined(start), defined(end)))


@lru_cache(maxsize=256)
def antiderivative(formula: Node, variable: str) -> Node | None:
    """An antiderivative of an expanded formula, which is smooth on the whole line; None if none is found."""
    if variable in defined(formula).names:
        return None
    try:
        terms = _terms(written_out(formula, lambda function: function.integrable), variable)
        primitive = reduce(add, (_antiderivative(kernel, weight, variable) for kernel, weight in terms.items()))
    except NoClosedFormError:
        return None
    return primitive if identical(slope(primitive, variable), formula, Signs().given(defined(formula))) else None


def _terms(formula: Node, variable: str) -> Terms:
    if variable not in formula.names:
        return {ONE: [formula]}
    match formula.op, formula.args:
        case "name", _:
            return {ONE: [ZERO, ONE]}
        case "where", (x, _):
            return _terms(x, variable)
        case "neg", (x,):
            return _terms(number(-1) * x, variable)
        case "+" | "-", (x, y):
            return _sum(_terms(x, variable), _terms(y if formula.op == "+" else -y, variable))
        case "*", (x, y):
            return _product(_terms(x, variable), _terms(y, variable))
        case "/", (x, y) if variable not in y.names:
            return _terms(ONE / y * x, variable)
        case "^", (x, y) if is_whole(y) and y.label <= MAX_DEGREE:
            return reduce(_product, [_terms(x, variable)] * int(y.label.p), {ONE: [ONE]})
        case "exp" | "Phi" | "phi", _:
            return {formula: [ONE]}
    raise NoClosedFormError


def _sum(left: Terms, right: Terms) -> Terms:
    pairs = {k: zip_longest(left.get(k, ()), right.get(k, ()), fillvalue=ZERO) for k in left | right}
    return {kernel: [_plus(a, b) for a, b in pair] for kernel, pair in pairs.items()}


def _product(left: Terms, right: Terms) -> Terms:
    total: Terms = {}
    for first, p in left.items():
        for second, q in right.items():
            if len(p) + len(q) - 2 > MAX_DEGREE or len(total) > MAX_KERNELS:
                raise NoClosedFormError
            for power, a in enumerate(p):
                total = _sum(total, {_kernel_product(first, second): [ZERO] * power + [_times(a, b) for b in q]})
    return total


def _kernel_product(first: Node, second: Node) -> Node:
    if ONE in (first, second):
        return _times(first, second)
    if first.op == second.op == "exp":
        return node("exp", first.args[0] + second.args[0])
    raise NoClosedFormError


def _antiderivative(kernel: Node, weight: Coefficients, variable: str) -> Node:
    t, plain = name(variable), [ZERO, *(_times(number(1) / number(k), c) for k, c in enumerate(weight, 1))]
    if kernel is ONE:
        return _polynomial(plain, t)
    argument = _terms(kernel.args[0], variable)
    b, a, *higher = [*argument.pop(ONE, []), ZERO, ZERO]
    if argument or any(simplified(c) is not ZERO for c in higher) or len(weight) - 1 > MAX_WEIGHT_DEGREE:
        raise NoClosedFormError
    z = kernel.args[0]
    if kernel.op == "exp":  # Q·exp(z), with Q′ + aQ = weight
        q = [ZERO]
        for k in reversed(range(len(weight))):
            q.insert(0, (weight[k] - _times(number(k + 1), q[0])) / a)
        found = _polynomial(q, t) * kernel
    elif kernel.op == "phi":
        found = _against_density(weight, a, b, z, t)
    else:  # by parts
        found = _polynomial(plain, t) * kernel - a * _against_density(plain, a, b, z, t)
    if Signs().given(defined(a)).settle(sloped := node("!=", a, ZERO)):
        return found
    return node("if", sloped, found, _polynomial(plain, t) * kernel)


def _against_density(weight: Coefficients, a: Node, b: Node, z: Node, t: Node) -> Node:
    """∫ weight·φ(z) dt for z = at + b. It is Q·φ(z) + c·Φ(z), with Q′ − azQ + ac = weight."""
    q = [ZERO, ZERO]
    for k in reversed(range(len(weight))):
        rest = _plus(weight[k], _plus(_times(a * b, q[0]), _times(number(-k - 1), q[1])))
        q.insert(0, -rest / (a * a) if k else rest / a)
    return _plus(_times(_polynomial(q[1:], t), node("phi", z)), q[0] * node("Phi", z))


def _polynomial(coefficients: Coefficients, t: Node) -> Node:
    return reduce(_plus, (_times(c, t ** number(k) if k > 1 else t if k else ONE) for k, c in enumerate(coefficients)))


def _plus(x: Node, y: Node) -> Node:
    return y if x is ZERO else x if y is ZERO else _shortened(x + y)


def _times(x: Node, y: Node) -> Node:
    """x·y. Dropping a factor beside 0 is safe, as the integral is restricted to where the integrand is defined."""
    if ZERO in (x, y):
        return ZERO
    return y if x is ONE else x if y is ONE else _shortened(x * y)


def _shortened(formula: Node) -> Node:
    """An equal formula that is no longer. Without this, recurrences would double its size at each step."""
    return (
        min(formula, simplified(formula), key=lambda f: f.size) if formula.size > MAX_UNSIMPLIFIED else folded(formula)
    )
