"""Taylor models: polynomials with balls for coefficients, in variables that run from −1 to 1 across a cell.

At each point of the cell, a formula equals its model for some choice of coefficients from the balls. Terms past the
order go into the radius of the constant term. A polynomial in several variables is packed into one in z: each variable
is a power of z, chosen so that monomials are distinct up to twice the order, and are sorted by their degree.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from flint import arb, arb_poly, arb_series, ctx

from verify.arithmetic.ranges import Ranges, constant
from verify.enclosures.balls import Unsettled, ball, finite
from verify.enclosures.ranges import EVERYTHING, MINUS_INFINITY, NIL, UNIT, around, hull
from verify.enclosures.series import series_length
from verify.formula.domain import is_whole
from verify.formula.evaluator import ENCLOSED
from verify.formula.parser import parse
from verify.formula.tree import Node, walk
from verify.functions import FUNCTIONS
from verify.kernel.boxes.cells import Cell, parabola
from verify.kernel.boxes.forms import Form

MAX_LENGTH = 4096  # of a packed polynomial
MAX_POWER = 1000  # a whole power below this is multiplied out

_ANALYTIC = {op: enclosures.series for op, enclosures in ENCLOSED.items() if enclosures.series}


@dataclass(frozen=True)
class _Packing:
    order: int
    variables: tuple[int, ...]  # the exponent of z for each
    monomials: dict[int, tuple[int, ...]]  # by their exponents, the powers of those from degree 1 up to the order
    length: int  # past their exponents
    beyond: tuple[int, ...]  # the exponents of the others, up to twice the order


@lru_cache(maxsize=64)
def _packing(count: int, order: int) -> _Packing:
    base = 2 * order + 1
    variables = tuple(base ** (count - 1) + (base ** (index - 1) if index else 0) for index in range(count))
    monomials = (powers for powers in product(range(base), repeat=count) if 0 < sum(powers) < base)
    packed = {sum(n * e for n, e in zip(powers, variables, strict=True)): powers for powers in monomials}
    length = (order + 1) * base ** (count - 1)
    kept = {exponent: powers for exponent, powers in packed.items() if exponent < length}
    return _Packing(order, variables, kept, length, tuple(e for e in packed if e >= length))


def taylor_bound(form: Form, cell: Cell, order: int) -> arb:
    """A lower bound on the form in the cell, from its model of this order; −∞ if it has none."""
    words = cell.moving(form)
    fits = words and order > 1 and (2 * order + 1) ** len(words) <= MAX_LENGTH
    if not (fits and all(map(_has_model, form)) and cell.is_continuous(form)):
        return MINUS_INFINITY
    packing = _packing(len(words), order)
    try:
        models = _Models(cell, words, packing)
        model = sum((models.of(atom) * arb(c) for atom, c in form.items()), arb_poly())
    except Unsettled:
        return MINUS_INFINITY
    bound, rest = model[0], dict(packing.monomials)
    for exponent in packing.variables:
        del rest[exponent], rest[2 * exponent]
        bound += parabola(abs(model[exponent]).upper(), 2 * model[2 * exponent].lower(), UNIT)
    return bound + sum(_least(model[exponent], powers) for exponent, powers in rest.items())


def _least(coefficient: arb, powers: tuple[int, ...]) -> arb:
    return -abs(coefficient).upper() if any(n % 2 for n in powers) else coefficient.lower().min(NIL)


@lru_cache(maxsize=4096)
def _has_model(atom: Node) -> bool:
    return all(part.op in ("name", "+", "*", "/", "^") or part.op in _ANALYTIC for part in walk(atom) if part.names)


def _is_short(power: Node) -> bool:
    return is_whole(power) and power.label < MAX_POWER


def _factors(formula: Node, sign: int) -> list[tuple[Node, int]]:
    """The factors of a product or a quotient, each with its power, which is `sign` or its opposite."""
    if formula.op not in ("*", "/") or not formula.names:
        return [(formula, sign)]
    return _factors(formula.args[0], sign) + _factors(formula.args[1], sign if formula.op == "*" else -sign)


class _Models:
    """The models of formulas in normal form. Raises Unsettled where a function may not be analytic."""

    def __init__(self, cell: Cell, words: list[str], packing: _Packing) -> None:
        self.cell, self.packing = cell, packing
        self.exponents = dict(zip(words, packing.variables, strict=True))
        self.known: dict[Node, arb_poly] = {}

    def of(self, formula: Node) -> arb_poly:
        if formula not in self.known:
            self.known[formula] = self._from_parts(formula)
        return self.known[formula]

    def _from_parts(self, formula: Node) -> arb_poly:
        if not formula.names:
            return arb_poly([ball(constant(formula, ctx.prec)[0])])
        match formula.op, formula.args:
            case "name", _:
                model = arb_poly([self.cell.spot.point[formula.label]])
                if formula.label in self.exponents:
                    model[self.exponents[formula.label]] = finite(self.cell.radii[formula.label])
                return model
            case "+", (x, y):
                return self.of(x) + self.of(y)
            case "^", (x, y) if _is_short(y):
                return self._power(self.of(x), int(y.label.p))
            case "*" | "/" | "^", _:
                return self._product(formula)
        return self._applied(formula.op, self.of(formula.args[0]), formula.args[0])

    def _product(self, formula: Node) -> arb_poly:
        """The model of a product. Exponential factors are joined in their logarithm, where their growth cancels."""
        model, logarithm = arb_poly([1]), arb_poly()
        for factor, sign in _factors(formula, 1):
            if (found := self._logarithm(factor)) is not None:
                logarithm += sign * found
            else:
                model = self._times(model, self.of(factor) if sign > 0 else self._reciprocal(factor))
        return self._times(model, self._applied("exp", logarithm, None)) if logarithm.length() else model

    def _logarithm(self, formula: Node) -> arb_poly | None:
        match formula.op if formula.names else None, formula.args:
            case "exp", (x,):
                return self.of(x)
            case "Gamma", (x,) if self.cell.ranges.value(x)[0] > NIL:
                return self._applied("log_Gamma", self.of(x), x)
            case "^", (x, y) if not _is_short(y):
                return self._times(self.of(y), self._applied("log", self.of(x), x))
        return None

    def _times(self, x: arb_poly, y: arb_poly) -> arb_poly:
        full = x * y
        self.cell.work += 1 + full.length() // 16
        if full.length() <= self.packing.length:
            return full
        size = sum((abs(full[exponent]) for exponent in self.packing.beyond), NIL)
        return full.truncate(self.packing.length) + arb(0, finite(size).upper())

    def _power(self, x: arb_poly, n: int) -> arb_poly:
        if n < 2:
            return x if n else arb_poly([1])
        half = self._power(x, n // 2)
        return self._times(self._times(half, half), x) if n % 2 else self._times(half, half)

    def _reciprocal(self, formula: Node) -> arb_poly:
        """1/(c + h) = Σ (−h)ᵏ/cᵏ⁺¹, with c + h for one factor c of the last term."""
        middle, anywhere = self._spread(x := self.of(formula), formula)
        coefficients = [(-1 / middle) ** k / middle for k in range(self.packing.order)]
        return self._composed([*coefficients, -coefficients[-1] / anywhere], x - middle)

    def _applied(self, op: str, x: arb_poly, argument: Node | None) -> arb_poly:
        """The model of a function of x, by Taylor's theorem with Lagrange's remainder."""
        (middle, anywhere), order = self._spread(x, argument), self.packing.order
        if not Ranges({"x": around(anywhere)}).truth(parse(FUNCTIONS[op].smooth)):
            raise Unsettled
        with series_length(order + 1):
            near, far = (_ANALYTIC[op](arb_series([at, 1])) for at in (middle, anywhere))
        return self._composed([*(near[k] for k in range(order)), far[order]], x - middle)

    def _spread(self, x: arb_poly, formula: Node | None) -> tuple[arb, arb]:
        """A central value, and a ball that holds it and all values of x. That is the model of `formula`, if any."""
        middle, size = finite(x[0]).mid(), sum((abs(x[exponent]) for exponent in self.packing.monomials), NIL)
        low, high = around(x[0] + arb(0, finite(size).upper()))
        least, most = hull(self.cell.ranges.value(formula), (middle, middle)) if formula else EVERYTHING
        return middle, max(low, least).union(min(high, most))

    def _composed(self, coefficients: list[arb], x: arb_poly) -> arb_poly:
        self.cell.work += 4 * len(coefficients)
        model = arb_poly()
        for coefficient in reversed(coefficients):
            model = self._times(model, x) + finite(coefficient)
        return model
