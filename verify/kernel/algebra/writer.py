"""From formulas to quotients of polynomials: which law, or which atom, stands for each operation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from math import factorial

from flint import fmpq

from verify.enclosures import balls
from verify.enclosures.balls import precision
from verify.formula.domain import defined, instance, is_whole
from verify.formula.tree import COMPARISONS, ZERO, Node, node, truth
from verify.functions import FUNCTIONS
from verify.kernel.algebra.circle import Circle
from verify.kernel.algebra.laws import MAX_ORDER, Laws
from verify.kernel.algebra.ring import MAX_DEGREE, NO_VALUE, Quotient, TooLargeError, constant_value, negative, rational
from verify.kernel.algebra.signs import ANY, NONNEGATIVE, POSITIVE, Sign, Signs

MAX_PASSES = 6
MAX_FACT_SIZE = 300  # of a known comparison from which signs are learnt
MAX_SHIFT = 100  # between two arguments of Γ that are related
INVERSE_POINTS = {"asin": ("sqrt(1 - x^2)", "x"), "atan": ("1/sqrt(1 + x^2)", "x/sqrt(1 + x^2)")}  # cosine and sine


class OpenCaseError(Exception):
    """The value depends on a comparison that the signs do not decide. It is the one argument."""


def needs_deep(part: Node) -> bool:
    """Whether a deep `Writer` may treat the outermost operation otherwise than a shallow one."""
    if part.op in FUNCTIONS:
        return bool(FUNCTIONS[part.op].definition)
    return part.op == "^" and not is_whole(part.args[1])


class Writer:
    """Writes formulas as quotients. It visits only parts that are evaluated, so each part is within its domain."""

    def __init__(self, ring: Laws, signs: Signs, deep: bool) -> None:
        self.ring, self.signs = ring, signs
        self.deep = deep  # whether to write out defined functions, and to take cases on the sign of a power's base
        self.written: dict[Node, Quotient] = {}
        # For each function, the arguments at which it has been met, with its value there.
        self.calls: dict[object, list[tuple[list[Quotient], Quotient]]] = defaultdict(list)
        self.circle = Circle(ring)

    def passes(self, formulas: Sequence[Node]) -> Iterator[list[Quotient]]:
        """Yield the quotients of the formulas, and again for as long as the ring learns more by writing them."""
        names = frozenset().union(*(formula.names for formula in formulas))
        for fact in self.signs.true:
            small = fact.op in COMPARISONS and fact.names <= names and fact.size <= MAX_FACT_SIZE
            if small and self.signs.settle(defined(fact)):  # a fact may hold only by the 0 outside a domain
                with suppress(OpenCaseError, TooLargeError):
                    self.ring.learn(self.of(fact.args[0] - fact.args[1]), frozenset(COMPARISONS[fact.op]))
        for _ in range(MAX_PASSES):
            self.ring.stale = False
            self.written.clear()
            yield [self.of(formula) for formula in formulas]
            if not self.ring.stale:
                return

    def of(self, formula: Node) -> Quotient:
        """The quotient of a formula. Raises OpenCaseError if it depends on a comparison that is not decided."""
        if formula not in self.written:
            self.written[formula] = self._write(formula)
        return self.written[formula]

    def _write(self, formula: Node) -> Quotient:
        ring, op, args = self.ring, formula.op, formula.args
        match op:
            case "number":
                return ring.constant(formula.label)
            case "name" if self.signs.of(formula) <= {0}:
                return ring.zero
            case "name" | "pi" | "limit":
                return self._call(formula, [], formula, self.signs.of(formula))
            case "where":
                return self.of(args[0])
            case "if":
                return self.of(args[1] if truth(args[0], self._holds) else args[2])
            case "neg":
                return negative(self.of(args[0]))
            case "+" | "-" | "*" | "/":
                arithmetic = {"+": ring.add, "-": ring.subtract, "*": ring.multiply, "/": ring.divide}
                return arithmetic[op](*map(self.of, args))
        with suppress(TooLargeError):
            if (found := self._by_law(formula)) is not None:
                if len(found.top) > 1 and op in FUNCTIONS:  # its terms may hide its sign, as those of 1 − Φ(−z) do
                    ring.learn(found, self.signs.of(formula))
                return found
        return self._applied(op, [self.of(a) for a in args], self.signs.of(formula))

    def _by_law(self, formula: Node) -> Quotient | None:
        """The quotient of a power or a call, if a law or a closed form gives one."""
        ring, args = self.ring, formula.args
        match formula.op:
            case "^":
                return self._power(*args)
            case "abs":
                return ring.size_power(self._signed(args[0], ANY), fmpq(1))
            case "log":
                x, n = self._under_power(args[0], POSITIVE)
                return ring.multiply(ring.constant(n), ring.log_size(x))
            case "exp":
                return ring.exp(self.of(args[0]))
            case "Phi":
                return self._normal_cdf(self.of(args[0]))
            case "floor":
                return self._floor(self.of(args[0]))
            case "cos" | "sin":
                return self.circle.at(self.of(args[0]), self.of(node("pi")))[formula.op == "sin"]
            case "asin" | "atan":
                return self._angle(formula)
            case "Phi_inv":
                return self._normal_quantile(self.of(args[0]))
            case "lambertw":
                return self._lambertw(self.of(args[0]))
            case "Gamma":
                return self._gamma(self.of(args[0]))
            case "digamma" | "polygamma":
                return self._polygamma(formula)
        if formula.op in FUNCTIONS and FUNCTIONS[formula.op].closed_form and (self.deep or not needs_deep(formula)):
            return self.of(instance(FUNCTIONS[formula.op].closed_form, formula))
        return None

    def _signed(self, formula: Node, domain: Sign) -> Quotient:
        """Write an argument, and note its sign."""
        self.ring.learn(found := self.of(formula), self.signs.of(formula) & domain)
        return found

    def _under_power(self, formula: Node, domain: Sign) -> tuple[Quotient, fmpq]:
        """An argument as (x, n) with the size |x|^n. Multiplying out would hide a power."""
        if formula.op == "^" and is_whole(formula.args[1]) and formula.args[1] is not ZERO:
            return self._signed(formula.args[0], domain if formula.args[1].label.p % 2 else ANY), formula.args[1].label
        return self._signed(formula, domain), fmpq(1)

    def _power(self, base: Node, exponent: Node) -> Quotient | None:
        ring, y = self.ring, self.of(exponent)
        if (n := rational(y)) is not None and abs(n.p) <= MAX_DEGREE and n.q <= MAX_ORDER:
            if n.q == 1:
                return ring.power(self.of(base), int(n.p))
            x, inner = self._under_power(base, NONNEGATIVE if n > 0 else POSITIVE)
            return ring.size_power(x, n * inner)
        x = self._signed(base, ANY)
        if not self.deep and not self.signs.of(base) & ring.quotient_sign(x) <= POSITIVE:
            return None
        if self._holds(node("==", base, ZERO)):
            return ring.one if self._holds(node("==", exponent, ZERO)) else ring.zero
        size = ring.exp(ring.multiply(y, ring.log_size(x)))
        return size if self._holds(node(">", base, ZERO)) else ring.multiply(size, ring.parity(y))

    def _normal_cdf(self, z: Quotient) -> Quotient:
        """Of Φ(z) and Φ(−z) only one is an atom: that in the lower tail, if the sign is known."""
        ring = self.ring
        if ring.vanishes(z.top):
            return ring.constant(fmpq(1, 2))
        if not self._found("Phi", [z]) and (self._found("Phi", [negative(z)]) or ring.quotient_sign(z) <= NONNEGATIVE):
            return ring.subtract(ring.one, self._applied("Phi", [negative(z)], POSITIVE))
        return self._applied("Phi", [z], POSITIVE)

    def _normal_quantile(self, p: Quotient) -> Quotient:
        """±z, if Φ(±z) = p has been met. Otherwise a new z, of which that is noted."""
        ring = self.ring
        for [z], value in [([ring.zero], ring.constant(fmpq(1, 2))), *self.calls["Phi"]]:
            if ring.equal(value, p):
                return z
            if ring.equal(ring.add(value, p), ring.one):
                return negative(z)
        z = self._applied("Phi_inv", [p], ANY)
        self.calls["Phi"].append(([z], p))
        return z

    def _angle(self, formula: Node) -> Quotient:
        """An inverse sine or tangent: a multiple of π/12, or an atom whose cosine and sine are known."""
        ring, x = self.ring, self.of(formula.args[0])
        cosine, sine = (self.of(instance(side, formula)) for side in INVERSE_POINTS[formula.op])
        for n in () if formula.names else range(-6, 7):
            if ring.equal(sine, self.circle.twelfths(n)[1]):
                return ring.multiply(ring.constant(fmpq(n, 12)), self.of(node("pi")))
        if opposite := self._found(formula.op, [negative(x)]):
            return negative(opposite)
        self.circle.know(angle := self._applied(formula.op, [x], self.signs.of(formula)), (cosine, sine))
        return angle

    def _lambertw(self, x: Quotient) -> Quotient:
        """W = x/e^W, and e^W is the atom."""
        ring = self.ring
        if (power := self._found("exp of lambertw", [x])) is None:
            term = node("exp", node("lambertw", ring.quotient_formula(x)))
            ring.note_exp(power := self._call("exp of lambertw", [x], term, POSITIVE), ring.divide(x, power))
        return ring.divide(x, power)

    def _gamma(self, x: Quotient) -> Quotient | None:
        """By Γ(x + 1) = x·Γ(x), from a value that is known or has been met. No factor is 0, as neither is at a pole."""
        ring, met = self.ring, self.calls["Gamma"]
        if (constant := rational(x)) is not None and constant.q == 2:
            met = [([ring.constant(fmpq(1, 2))], self.of(node("sqrt", node("pi")))), *met]
        for [start], value in [([ring.one], ring.one), *met]:
            if shift := self._shift(start, x):
                rises, places = shift
                return (ring.multiply if rises else ring.divide)(value, reduce(ring.multiply, places, ring.one))
        return None

    def _polygamma(self, formula: Node) -> Quotient | None:
        """By ψ⁽ⁿ⁾(x + 1) = ψ⁽ⁿ⁾(x) + (−1)ⁿ·n!/xⁿ⁺¹, from a value that has been met."""
        ring, [*order, x] = self.ring, map(self.of, formula.args)
        if (n := rational(order[0]) if order else fmpq(0)) is None or n.q > 1 or not 0 <= n <= MAX_SHIFT:
            return None
        weight = (-1) ** int(n.p) * factorial(int(n.p))
        for [*other_order, start], value in self.calls[formula.op]:
            if all(map(ring.equal, other_order, order)) and (shift := self._shift(start, x)):
                rises, places = shift
                steps = (ring.multiply(ring.constant(weight), ring.power(z, -int(n.p) - 1)) for z in places)
                return reduce(ring.add if rises else ring.subtract, steps, value)
        return None

    def _shift(self, start: Quotient, x: Quotient) -> tuple[bool, list[Quotient]] | None:
        """If x − start is a small integer n: whether n > 0, and |n| places, 1 apart, from the lesser of the two up."""
        ring = self.ring
        if (n := rational(ring.subtract(x, start))) is None or n.q != 1 or abs(n) > MAX_SHIFT:
            return None
        return n > 0, [ring.add(start if n > 0 else x, ring.constant(j)) for j in range(abs(int(n.p)))]

    def _floor(self, x: Quotient) -> Quotient | None:
        """Of a constant, by its sign against the nearest integer."""
        ring, constant = self.ring, self.ring.quotient_formula(x)
        with precision(4096), suppress(*NO_VALUE):
            value = None if constant.names else balls.ball(constant_value(constant))
            if value is not None and value.rad() < 0.25 and abs(value) < 1e300:
                nearest = (value.mid() + 0.5).floor().unique_fmpz()
                sign = ring.quotient_sign(ring.subtract(x, ring.constant(nearest)))
                return ring.constant(nearest - (-1 in sign)) if sign <= NONNEGATIVE or sign == {-1} else None
        return None

    def _applied(self, op: str, args: list[Quotient], sign: Sign) -> Quotient:
        return self._call(op, args, node(op, *map(self.ring.quotient_formula, args)), sign)

    def _call(self, function: object, args: list[Quotient], term: Node, sign: Sign) -> Quotient:
        """The atom for a function at these arguments."""
        if (atom := self._found(function, args)) is None:
            self.calls[function].append((args, atom := self.ring.atom(term, sign)))
        return atom

    def _found(self, function: object, args: list[Quotient]) -> Quotient | None:
        """The value of a function at these arguments, if it has been met."""
        return next((atom for others, atom in self.calls[function] if all(map(self.ring.equal, args, others))), None)

    def _holds(self, comparison: Node) -> bool:
        gap, wanted = comparison.args[0] - comparison.args[1], COMPARISONS[comparison.op]
        sign = self.signs.of(gap) & self.ring.quotient_sign(self.of(gap))
        if sign.isdisjoint(wanted) or sign.issubset(wanted):
            return sign.issubset(wanted)
        raise OpenCaseError(comparison)
