"""Taylor forms: the polynomial at the middle of a cell, and Lagrange's remainder over all of it.

A series in several variables is packed into one in z. Each variable is a power of z, chosen so that the monomials up to
the order get distinct exponents, and all higher ones get greater exponents than those.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from flint import arb, arb_series, ctx

from verify.arithmetic.ranges import constant
from verify.enclosures.balls import Unsettled, ball
from verify.enclosures.ranges import MINUS_INFINITY, NIL
from verify.enclosures.series import Series, exp, log, reciprocal, series_length
from verify.formula.domain import instance, is_whole
from verify.formula.evaluator import ENCLOSED
from verify.formula.tree import Node, walk
from verify.functions import FUNCTIONS
from verify.kernel.boxes.cells import Cell, parabola
from verify.kernel.boxes.forms import Form

MAX_LENGTH = 1024  # of a packed series
MAX_POWER = 1000


def has_series(form: Form) -> bool:
    """Whether each operation that a variable moves has a Taylor series."""
    return all(_parts(atom) is not None for atom in form)


def taylor_bound(form: Form, cell: Cell, order: int) -> arb:
    """A lower bound. The remainder has degree `order`."""
    words = cell.moving(form)
    fits = words and order > 2 and (order + 1) ** len(words) <= MAX_LENGTH
    if not (
        fits and all(cell.radii[word].is_finite() for word in words) and has_series(form) and cell.is_continuous(form)
    ):
        return MINUS_INFINITY
    middle = {word: arb(x) for word, x in cell.spot.point.items()}
    try:
        terms = _coefficients(form, cell, middle, order - 1)
        bound = terms.pop((0,) * len(words))
        for word in words:
            slope, bend = (terms.pop(tuple(n * (other == word) for other in words)) for n in (1, 2))
            bound += parabola(abs(slope).upper(), 2 * bend.lower(), arb(1))
        bound += sum(_least(*term) for term in terms.items())
        if not bound >= NIL:
            return MINUS_INFINITY
        anywhere = middle | {word: middle[word] + arb(0, cell.radii[word]) for word in words}
        remainder = _coefficients(form, cell, anywhere, order)
    except Unsettled:
        return MINUS_INFINITY
    return bound + sum(_least(powers, c) for powers, c in remainder.items() if sum(powers) == order)


def _least(powers: tuple[int, ...], coefficient: arb) -> arb:
    """A lower bound on a term, where each variable is between −1 and 1."""
    return -abs(coefficient).upper() if any(n % 2 for n in powers) else coefficient.lower().min(NIL)


def _coefficients(form: Form, cell: Cell, at: Mapping[str, arb], order: int) -> dict[tuple[int, ...], arb]:
    """The Taylor coefficients at any point of the balls, by their powers. The unit of a variable is its radius."""
    words = cell.moving(form)
    exponents, monomials, length = _packing(len(words), order)
    with series_length(length):
        values = {word: arb_series([x]) for word, x in at.items()}
        for word, exponent in zip(words, exponents, strict=True):
            values[word][exponent] = cell.radii[word]
        series: dict[Node, arb_series] = {}
        for atom in form:
            for part in _parts(atom) or ():
                if part not in series:
                    args = [series[a] for a in part.args] if part.names else []
                    series[part] = values[part.label] if part.op == "name" else _applied(part, args, cell, order)
        total = sum((series[atom] * arb(c) for atom, c in form.items()), arb_series([]))
    cell.sums += len(series) * (2 + length // 8) + len(monomials)
    found = {powers: total[exponent] for powers, exponent in monomials.items()}
    if not all(c.is_finite() for c in found.values()):
        raise Unsettled
    return found


@lru_cache(maxsize=64)
def _packing(count: int, order: int) -> tuple[list[int], dict[tuple[int, ...], int], int]:
    """The exponent of z for each variable and for each monomial, and the length of the series."""
    base = order + 1
    exponents = [base ** (count - 1) + (base ** (index - 1) if index else 0) for index in range(count)]
    monomials = (powers for powers in product(range(base), repeat=count) if sum(powers) <= order)
    return exponents, {p: sum(n * e for n, e in zip(p, exponents, strict=True)) for p in monomials}, base**count


@lru_cache(maxsize=4096)
def _parts(atom: Node) -> tuple[Node, ...] | None:
    """What must be expanded, arguments first. None if one of them has no series."""
    parts = tuple(walk(atom, into=lambda part: bool(part.names)))
    ops = {part.op for part in parts if part.names} - {"name", "+", "*", "/", "^"}
    return parts if all(op in ENCLOSED and ENCLOSED[op].series for op in ops) else None


def _applied(part: Node, args: list[arb_series], cell: Cell, order: int) -> arb_series:
    if not part.names:
        return arb_series([ball(constant(part, ctx.prec)[0])])
    match part.op, args:
        case "+", [x, y]:
            return x + y
        case "*", [x, y]:
            return x * y
        case "/", [x, y]:
            return x * _composed(reciprocal, y, order, smooth=not y[0].contains(0))
        case "^", [x, _] if is_whole(part.args[1]) and part.args[1].label < MAX_POWER:
            return _power(x, int(part.args[1].label.p))
        case "^", [x, y]:
            logarithm = _composed(log, x, order, smooth=x[0] > NIL)
            return _composed(exp, y * logarithm, order, smooth=True)
    smooth = cell.ranges.truth(_smoothness(part)) is True
    return _composed(ENCLOSED[part.op].series, args[0], order, smooth=smooth)


@lru_cache(maxsize=4096)
def _smoothness(call: Node) -> Node:
    return instance(FUNCTIONS[call.op].smooth, call)


def _power(x: arb_series, n: int) -> arb_series:
    if n < 2:
        return x if n else arb_series([1])
    half = _power(x, n // 2)
    return half * half * x if n % 2 else half * half


def _composed(function: Series | None, x: arb_series, order: int, *, smooth: bool) -> arb_series:
    """f(a + h) = Σ cₖ·hᵏ, where h has no constant term, so that its powers past the order do not count."""
    if not (function and smooth and x[0].is_finite()):
        raise Unsettled
    with series_length(order + 1):
        coefficients = function(arb_series([x[0], 1])).coeffs()
    if not all(c.is_finite() for c in coefficients):
        raise Unsettled
    rest = x.coeffs()[1:]
    return arb_series(coefficients)(arb_series([0, *rest])) if rest else arb_series(coefficients[:1])
