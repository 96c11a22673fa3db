"""Quotients of FLINT's polynomials in atoms, with the relations that roots obey.

Fix a point at which the formula in hand is defined. Each atom stands for a real number there, every relation is true,
and no quotient's bottom is 0. So a quotient whose top reduces to 0 is 0.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from math import comb, prod
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_mpoly_ctx, fmpz

from verify.enclosures import balls
from verify.enclosures.balls import Undefined, Unsettled, Value, precision
from verify.errors import InputError
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import ONE, ZERO, Node, node, number
from verify.kernel.algebra.signs import ANY, Sign, power_sign, product_sign, sum_sign

Polynomial = Any  # an fmpq_mpoly
Factors = list[tuple[Polynomial, int]]

MAX_WORK = 2_000_000  # products of two terms, in all
MAX_TERMS, MAX_DEGREE, MAX_BITS = 20_000, 200_000, 200_000  # of one polynomial
MAX_FACTORED_TERMS, MAX_FACTORED_DEGREE = 300, 120
PRECISIONS = (128, 2048, 32_768)  # at which the sign of a constant is sought
NO_VALUE = Undefined, Unsettled, InputError


class TooLargeError(Exception):
    """The formula multiplies out to more than is affordable."""


class OutOfAtomsError(Exception):
    """The ring has no variable left."""


class NowhereDefinedError(Exception):
    """The formula divides by what is always 0."""


class Quotient(NamedTuple):
    """top/bottom, as two polynomials."""

    top: Polynomial
    bottom: Polynomial


@dataclass(frozen=True, eq=False)
class Atom:
    """A variable of the ring, with what it stands for."""

    variable: Polynomial
    term: Node  # a formula with its value
    sign: Sign
    order: int = 0  # a root has variable^order = radicand,
    radicand: Polynomial = None  # which has integer coefficients and only earlier atoms


class Ring:
    """Arithmetic on quotients in up to `size` atoms. It counts its work, and raises TooLargeError past the limits."""

    def __init__(self, size: int) -> None:
        self.context = fmpq_mpoly_ctx.get(("a", size), "lex")
        self.atoms: list[Atom] = []
        self.known: dict[str, Sign] = {}  # of polynomials, by their text
        self.work = 0
        self.zero, self.one = self.constant(0), self.constant(1)

    def constant(self, value: int | fmpz | fmpq) -> Quotient:
        """A rational as a quotient."""
        return Quotient(self.context.constant(value), self.context.constant(1))

    def whole(self, polynomial: Polynomial) -> Quotient:
        """A polynomial as a quotient."""
        return Quotient(polynomial, self.one.bottom)

    def atom(self, term: Node, sign: Sign, order: int = 0, radicand: Polynomial = None) -> Quotient:
        """A new atom. It outranks all before it, so that division by its relation lowers its degree."""
        if len(self.atoms) == self.context.nvars():
            raise OutOfAtomsError
        variable = self.context.gen(self.context.nvars() - 1 - len(self.atoms))
        self.atoms.append(Atom(variable, term, sign, order, radicand))
        return self.whole(variable)

    def powers(self, exponents: Sequence[fmpz]) -> list[tuple[Atom, int]]:
        """The atoms of a monomial, or of a list of degrees, each with its power."""
        return [(atom, int(n)) for atom, n in zip(self.atoms, reversed(exponents), strict=False) if n > 0]

    # Arithmetic.

    def product(self, factors: Iterable[Polynomial]) -> Polynomial:
        """The product of polynomials, reduced."""
        return reduce(self.times, factors, self.one.top)

    def times(self, x: Polynomial, y: Polynomial) -> Polynomial:
        """The product of two reduced polynomials, reduced."""
        self.work += len(x) * len(y)
        if self.work > MAX_WORK or x.total_degree() + y.total_degree() > MAX_DEGREE:
            raise TooLargeError
        return x * y if x.is_constant() or y.is_constant() else self.reduced(x * y)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """The same value, with no root raised to its order."""
        for atom in reversed(self.atoms):
            if len(polynomial) > MAX_TERMS:
                raise TooLargeError
            if atom.order:
                polynomial %= atom.variable**atom.order - atom.radicand
        return polynomial

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        """top/bottom in lowest terms. Raises NowhereDefinedError if the bottom is the zero polynomial."""
        if bottom.is_zero():
            raise NowhereDefinedError
        for atom, n in () if bottom.is_constant() else self.powers(bottom.term_content().degrees()):
            if atom.order and not atom.term.names:  # 1/√2 becomes √2/2
                top, bottom = (self.times(side, atom.variable ** (atom.order - n)) for side in (top, bottom))
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Quotient(top / common, bottom / common)

    def add(self, x: Quotient, y: Quotient) -> Quotient:
        """x + y."""
        common = x.bottom.gcd(y.bottom)
        left, right = y.bottom / common, x.bottom / common
        return self.quotient(self.times(x.top, left) + self.times(y.top, right), self.times(x.bottom, left))

    def subtract(self, x: Quotient, y: Quotient) -> Quotient:
        """x − y."""
        return self.add(x, negative(y))

    def multiply(self, x: Quotient, y: Quotient) -> Quotient:
        """x·y."""
        return self.quotient(self.times(x.top, y.top), self.times(x.bottom, y.bottom))

    def divide(self, x: Quotient, y: Quotient) -> Quotient:
        """x/y, for a y that is not 0."""
        return self.multiply(x, Quotient(y.bottom, y.top))

    def power(self, x: Quotient, n: int) -> Quotient:
        """x^n, for an x that is not 0 if n is negative."""
        if n <= 0:
            return self.divide(self.one, self.power(x, -n)) if n else self.one
        if n * max(c.height_bits() for c in (*x.top.coeffs(), *x.bottom.coeffs())) > MAX_BITS and n > 1:
            raise TooLargeError
        for side in x:  # before any work is spent
            if min(comb(n + len(side) - 1, n), prod(n * d + 1 for _, d in self.powers(side.degrees()))) > MAX_TERMS:
                raise TooLargeError
        half = self.power(x, n // 2)
        square = self.multiply(half, half)
        return self.multiply(square, x) if n % 2 else square

    def factors(self, x: Quotient) -> tuple[fmpq, Factors]:
        """x = c·Π factor^n, where each factor has integer coefficients and n is negative for those of the bottom."""
        if any(len(p) > MAX_FACTORED_TERMS or p.total_degree() > MAX_FACTORED_DEGREE for p in x if len(p) > 1):
            raise TooLargeError
        (above, top), (below, bottom) = x.top.factor(), x.bottom.factor()
        return above / below, [*top, *((factor, -n) for factor, n in bottom)]

    # Zeros and signs.

    def equal(self, x: Quotient, y: Quotient) -> bool:
        """True only if they are certainly equal."""
        return self.vanishes(self.times(x.top, y.bottom) - self.times(y.top, x.bottom))

    def vanishes(self, polynomial: Polynomial) -> bool:
        """True only if it is certainly 0: as a polynomial in the other atoms, whose coefficients are algebraic."""
        numbers = {atom for atom, _ in self.powers(polynomial.degrees()) if self._conjugates(atom.variable)}
        if not numbers:
            return bool(polynomial.is_zero())
        coefficients: dict[tuple[tuple[Atom, int], ...], Polynomial] = {}
        for exponents, factor in polynomial.terms():
            powers = self.powers(exponents)
            rest = tuple(power for power in powers if power[0] not in numbers)
            term = prod((atom.variable**n for atom, n in powers if atom in numbers), start=self.one.top * factor)
            coefficients[rest] = coefficients.get(rest, 0) + term
        return all(map(self._is_algebraic_zero, coefficients.values()))

    def _is_algebraic_zero(self, polynomial: Polynomial) -> bool:
        """True only if a polynomial in roots of integers is 0, by Liouville's bound.

        An algebraic integer that is not 0 has a norm of at least 1. So if it has a degree of at most D and no conjugate
        above U ≥ 1, its size is at least U^−D.
        """
        integer = polynomial * reduce(fmpz.lcm, (c.q for c in polynomial.coeffs()))
        with precision(64):
            size, roots = self._conjugates(integer) or (arb.nan(), set())
            bits = (size + 1).log() / arb.const_log2() * prod(atom.order for atom in roots)
        for start in (128, 2 * int(bits.upper().ceil().unique_fmpz()) + 128) if bits < MAX_BITS else ():
            with precision(start), suppress(*NO_VALUE):
                value = abs(balls.ball(constant_value(self.formula(integer))))
                if value > 0 or value < arb(2) ** -bits.upper():
                    return not value > 0
        return False

    def _conjugates(self, polynomial: Polynomial) -> tuple[arb, set[Atom]] | None:
        """If it is built from roots of integers alone, a bound on all its conjugates, and those roots."""
        sizes, roots = {}, set[Atom]()
        for atom, _ in self.powers(polynomial.degrees()):
            if not atom.order or atom.term.names or (inner := self._conjugates(atom.radicand)) is None:
                return None
            sizes[atom], roots = (inner[0] + 1).root(atom.order), {atom, *roots, *inner[1]}
        terms = (prod((sizes[a] ** n for a, n in self.powers(m)), start=arb(abs(c))) for m, c in polynomial.terms())
        return sum(terms, arb(0)), roots

    def sign(self, polynomial: Polynomial) -> Sign:
        """The signs that a polynomial may have: by what is known of it, by its terms, or in ball arithmetic."""
        key, found = str(polynomial), frozenset({0})
        for exponents, factor in polynomial.terms():
            signs = (power_sign(self._atom_sign(atom), n) for atom, n in self.powers(exponents))
            found = sum_sign(found, reduce(product_sign, signs, frozenset({1 if factor > 0 else -1})))
        found &= self.known.get(key, ANY)
        if len(found) > 1 and not any(atom.term.names for atom, _ in self.powers(polynomial.degrees())):
            self.known[key] = found = found & self._constant_sign(polynomial)
        return found

    def quotient_sign(self, x: Quotient) -> Sign:
        """The signs that a quotient may have: by its top and bottom, or by their factors."""
        found = product_sign(self.sign(x.top), self.sign(x.bottom) - {0})
        if len(found) > 1:
            with suppress(TooLargeError):
                scale, factors = self.factors(x)
                found &= self.sign_of_factors(scale, factors)
        return found

    def sign_of_factors(self, scale: fmpq, factors: Factors) -> Sign:
        """The signs that scale·Π factor^n may have."""
        signs = (power_sign(self.sign(factor), n) for factor, n in factors)
        return reduce(product_sign, signs, frozenset({1 if scale > 0 else -1}))

    def _atom_sign(self, atom: Atom) -> Sign:
        return atom.sign & self.known.get(str(atom.variable), ANY)

    def _constant_sign(self, polynomial: Polynomial) -> Sign:
        for bits in PRECISIONS:
            with precision(bits), suppress(*NO_VALUE):
                if (found := balls.sign(constant_value(self.formula(polynomial)))) is not None:
                    return frozenset({found})
            if bits == PRECISIONS[0] and self.vanishes(polynomial):
                return frozenset({0})
        return ANY

    # Back to formulas.

    def formula(self, polynomial: Polynomial) -> Node:
        """A formula with the value of the polynomial."""
        sides: dict[bool, list[Node]] = {True: [], False: []}
        for exponents, factor in polynomial.terms():
            powers = [atom.term if n == 1 else atom.term ** number(n) for atom, n in self.powers(exponents)]
            sides[factor > 0].append(
                _balanced("*", powers if abs(factor) == 1 else [number(abs(factor)), *powers], ONE)
            )
        plus, minus = _balanced("+", sides[True], ZERO), _balanced("+", sides[False], ZERO)
        return plus if minus is ZERO else -minus if plus is ZERO else plus - minus

    def quotient_formula(self, x: Quotient) -> Node:
        """A formula with the value of the quotient."""
        return self.formula(x.top) if x.bottom.is_one() else self.formula(x.top) / self.formula(x.bottom)


def constant_value(formula: Node) -> Value:
    """The value of a formula without names, at the current precision. Raises one of NO_VALUE if it finds none."""
    value: Value = Balls({}).value(compiled(formula))
    return value


def negative(x: Quotient) -> Quotient:
    """−x."""
    return Quotient(-x.top, x.bottom)


def rational(x: Quotient) -> fmpq | None:
    """The value of a quotient that has no atom; None for any other."""
    return x.top.leading_coefficient() if x.top.is_constant() and x.bottom.is_one() else None


def _balanced(op: str, parts: Sequence[Node], empty: Node) -> Node:
    """The sum or product of the parts as a balanced tree, which stays shallow."""
    if len(parts) < 2:
        return parts[0] if parts else empty
    return node(op, _balanced(op, parts[: len(parts) // 2], empty), _balanced(op, parts[len(parts) // 2 :], empty))
