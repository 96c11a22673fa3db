"""The laws of absolute values, roots, log and exp.

They act on the sizes |f| of irreducible factors, for which they hold whatever the signs are. A sign that is known
only turns |f| into ±f. What is learnt late, such as that √x is the square of a root yet to come, sets `stale`, and
the formula is then worth writing again.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import lcm

from flint import fmpq, fmpz, fmpz_mat

from verify.formula.tree import node, number
from verify.kernel.algebra.ring import (
    MAX_FACTORED_TERMS,
    Factors,
    Polynomial,
    Quotient,
    Ring,
    TooLargeError,
    rational,
)
from verify.kernel.algebra.signs import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Sign,
    power_sign,
    product_sign,
)

MAX_ORDER = 50_000  # of a root, and of a coefficient in a relation among exponents
MAX_CHANCE_WEIGHT = 1000  # among numbers, where a larger relation is a coincidence, and only raises the degrees

Sizes = list[tuple[Polynomial, fmpq]]  # Π |factor|^exponent


class Laws(Ring):
    """A ring that makes its own atoms for roots, logarithms and exponentials, and relates them."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.stale = False
        self.integers: list[fmpz] = []  # coprime, and none a perfect power. They take the place of primes
        self.orders: dict[str, int] = {}  # every root of a factor is a power of the one with this order
        self.made: dict[tuple[str, int | str], Quotient] = {}  # the atoms |f|^(1/order) and log |f|
        self.roots: dict[str, tuple[Polynomial, fmpq]] = {}  # of the first kind, f and 1/order
        self.logarithms: list[tuple[Quotient, Polynomial]] = []  # (a, f) with exp(a) = |f|
        self.exponents: dict[str, Quotient] = {}  # a, for each atom exp(a)
        self.parities: list[tuple[Quotient, Quotient]] = [(self.one, self.constant(-1))]  # integers n, with (−1)^n

    def learn(self, x: Quotient, sign: Sign) -> None:
        """Note what the sign of x says of its factors."""
        if sign == ANY or x.top.is_zero():
            return
        scale, factors = self.factors(x)
        for factor, n in factors:
            if n < 0 or 0 not in sign:
                self._know(factor, NONZERO)
        signed, unsigned = self._by_sign(factors)
        if unsigned and 0 not in (rest := self.sign_of_factors(scale, signed)):
            self._know(self._joint(unsigned), product_sign(sign, rest))

    def _by_sign(self, factors: Factors) -> tuple[Factors, Factors]:
        """The powers that have one known sign, and the others."""
        signed = [(factor, n) for factor, n in factors if len(power_sign(self.sign(factor), n)) == 1]
        return signed, [power for power in factors if power not in signed]

    def _know(self, polynomial: Polynomial, sign: Sign) -> None:
        key = str(polynomial)
        self.known[key] = self.known.get(key, ANY) & sign
        self.stale |= (key, 1) in self.made and not sign >= NONZERO
        if key in self.roots and (0 not in sign or sign == {0}):
            self._know(self.roots[key][0], sign if 0 in sign else NONZERO)

    def _joint(self, factors: Factors) -> Polynomial:
        """A polynomial with the sign of their product."""
        return self.product(factor for factor, n in factors for _ in range(2 - n % 2))

    def _sizes(self, x: Quotient) -> Sizes:
        """|x|, unless x is the zero polynomial. Factors stay together if only their product has a known sign."""
        scale, factors = self.factors(x)
        signed, unsigned = self._by_sign(factors)
        either_sign = any(n % 2 and self.sign(factor) >= NONZERO for factor, n in unsigned)
        if either_sign and not self.sign(joint := self._joint(unsigned)) >= NONZERO:
            factors = [*signed, *((factor, n - 2 + n % 2) for factor, n in unsigned), (joint, 1)]
        sizes = [(self.constant(base).top, fmpq(n)) for base, n in self._integer_factors(abs(scale))]
        for factor, n in factors:
            base, exponent = self.roots.get(str(factor), (factor, fmpq(1)))
            sizes += [(base, n * exponent)] if n else []
        return sizes

    def _integer_factors(self, value: fmpq) -> list[tuple[fmpz, int]]:
        """A positive rational as powers of `integers`, which are refined by gcds until it is one."""
        pending = [value.p, value.q]
        while pending:
            if (new := pending.pop()) == 1:
                continue
            old = next((base for base in self.integers if base.gcd(new) > 1), None)
            if old is None:
                self.integers.append(_least_root(new))
            elif (rest := _divided_out(new, old)[0]) != new:
                pending.append(rest)
            else:
                self.integers.remove(old)
                self.stale = True
                pending += [new // old.gcd(new), old // old.gcd(new), old.gcd(new)]
        counts = ((base, _divided_out(value.p, base)[1] - _divided_out(value.q, base)[1]) for base in self.integers)
        return [(base, n) for base, n in counts if n]

    def size_power(self, x: Quotient, exponent: fmpq) -> Quotient:
        """|x|^exponent, for an x that is not 0 if the exponent is negative. The exponent is not 0."""
        if x.top.is_zero():
            return x
        return reduce(self.multiply, (self._root(base, n * exponent) for base, n in self._sizes(x)), self.one)

    def _root(self, base: Polynomial, exponent: fmpq) -> Quotient:
        """|base|^exponent."""
        key = str(base)
        if exponent.q == 1:
            return self.power(self._size(base) if exponent.p % 2 else self.whole(base), int(exponent.p))
        if (order := lcm(self.orders.get(key, 1), int(exponent.q))) > MAX_ORDER:
            raise TooLargeError
        if (key, order) not in self.made:
            self.stale |= key in self.orders
            size = self._size(base).top
            term = self.formula(size) ** number(fmpq(1, order)) if order > 2 else node("sqrt", self.formula(size))
            self.made[key, order] = root = self.atom(term, power_sign(self.sign(base), 2), order, size)
            self.orders[key], self.roots[str(root.top)] = order, (base, fmpq(1, order))
        return self.power(self.made[key, order], int((exponent * order).p))

    def _size(self, base: Polynomial) -> Quotient:
        key, sign = str(base), self.sign(base)
        if sign <= NONNEGATIVE or sign <= NONPOSITIVE:
            return self.whole(base if sign <= NONNEGATIVE else -base)
        if (key, 1) not in self.made:
            size = self.atom(node("abs", self.formula(base)), power_sign(sign, 2), 2, self.times(base, base))
            self.made[key, 1], self.roots[str(size.top)] = size, (base, fmpq(1))
        return self.made[key, 1]

    def log_size(self, x: Quotient) -> Quotient:
        """log |x|, for an x that is not 0."""
        self.divide(self.one, x)  # refuses the zero polynomial
        sizes = self._sizes(x)
        return self._weighted((n for _, n in sizes), (self._logarithm(base) for base, _ in sizes))

    def _logarithm(self, base: Polynomial) -> Quotient:
        if (key := str(base)) in self.exponents:
            return self.exponents[key]
        if (key, "log") not in self.made:
            self.made[key, "log"] = self.atom(node("log", node("abs", self.formula(base))), ANY)
            self.logarithms.append((self.made[key, "log"], base))
        return self.made[key, "log"]

    def exp(self, x: Quotient) -> Quotient:
        """exp(x): a product of roots if x is a rational combination of known logarithms, and else a new atom."""
        if self.vanishes(x.top):
            return self.one
        if weights := self.combination(x, [logarithm for logarithm, _ in self.logarithms]):
            roots = (self._root(base, n) for (_, base), n in zip(self.logarithms, weights, strict=True) if n)
            return reduce(self.multiply, roots, self.one)
        atom = self.atom(node("exp", self.quotient_formula(x)), POSITIVE)
        self.note_exp(atom, x)
        return atom

    def note_exp(self, atom: Quotient, x: Quotient) -> None:
        """Note that an atom is exp(x)."""
        self.logarithms.append((x, atom.top))
        self.exponents[str(atom.top)] = x

    def parity(self, n: Quotient) -> Quotient:
        """(−1)^n, for an integer n."""
        if (known := rational(n)) is not None:
            return self.constant(-1 if known.p % 2 else 1)
        weights = self.combination(n, [integer for integer, _ in self.parities])
        if weights and all(weight.q == 1 for weight in weights):
            odd = (sign for (_, sign), weight in zip(self.parities, weights, strict=True) if weight.p % 2)
            return reduce(self.multiply, odd, self.one)
        if weights:  # as for n after 2n: start again from n
            self.parities, self.stale = self.parities[:1], True
        self.parities.append((n, self.atom(number(-1) ** self.quotient_formula(n), NONZERO, 2, self.one.top)))
        return self.parities[-1][1]

    def combination(self, target: Quotient, basis: Sequence[Quotient]) -> list[fmpq] | None:
        """Small rational weights with target = Σ weight·basis. LLL proposes them, and they are checked."""
        bottom = target.bottom
        for x in basis:
            if len(bottom := bottom * (x.bottom / x.bottom.gcd(bottom))) > MAX_FACTORED_TERMS:
                return None
        tables = [self.times(x.top, self.reduced(bottom / x.bottom)).to_dict() for x in (target, *basis)]
        monomials = list(dict.fromkeys(monomial for table in tables for monomial in table))
        scale = reduce(fmpz.lcm, (c.q for table in tables for c in table.values()), fmpz(1)) << 40
        rows = [
            [int(i == j) for j in range(len(tables))] + [(table.get(m, fmpq()) * scale).p for m in monomials]
            for i, table in enumerate(tables)
        ]
        most = MAX_ORDER if self.quotient_formula(target).names else MAX_CHANCE_WEIGHT
        short = (row for row in fmpz_mat(rows).lll().tolist() if row[0] and max(map(abs, row)) <= most)
        proposed = ([fmpq(-n, row[0]) for n in row[1 : len(tables)]] for row in short)
        return next((weights for weights in proposed if self.equal(target, self._weighted(weights, basis))), None)

    def _weighted(self, weights: Iterable[fmpq], terms: Iterable[Quotient]) -> Quotient:
        return reduce(self.add, map(self.multiply, map(self.constant, weights), terms), self.zero)


def _divided_out(n: fmpz, base: fmpz) -> tuple[fmpz, int]:
    """(rest, count) with n = rest·base^count, and the count as large as can be."""
    if n % base:
        return n, 0
    rest, count = _divided_out(n // base, base * base)
    return (rest, 2 * count + 1) if rest % base else (rest // base, 2 * count + 2)


def _least_root(n: fmpz) -> fmpz:
    """The least integer of which n is a power."""
    order = 2
    while n.is_perfect_power():
        while (root := n.root(order)) ** order != n:
            order += 1
        n = root
    return n
