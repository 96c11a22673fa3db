"""The laws of sin and cos. An angle is split into its terms, and each term is a multiple of a unit with two atoms."""

from functools import reduce

from flint import fmpq

from verify.formula.tree import node
from verify.kernel.algebra.laws import Laws
from verify.kernel.algebra.ring import Quotient, negative
from verify.kernel.algebra.signs import ANY

Point = tuple[Quotient, Quotient]  # the cosine and the sine of an angle

MAX_MULTIPLE = 24  # of a unit; a larger multiple is a unit of its own


class Circle:
    """The cosines and sines of the angles in one ring."""

    def __init__(self, ring: Laws) -> None:
        self.ring = ring
        self.factors: dict[str, set[fmpq]] = {}  # the sizes of the coefficients with which a monomial has occurred
        self.points: dict[str, Point] = {}  # of the units

    def at(self, angle: Quotient, pi: Quotient) -> Point:
        """The cosine and sine of an angle, by the addition formulas. `pi` is the ring's atom for π."""
        ring, found = self.ring, (self.ring.one, self.ring.zero)
        for exponents, factor in angle.top.terms():
            monomial = ring.quotient(ring.context.from_dict({exponents: 1}), angle.bottom)
            exact = ring.equal(monomial, pi) and (12 * factor).q == 1
            point = self.twelfths(int((12 * factor).p % 24)) if exact else self._term(monomial, factor)
            found = self._sum(found, point)
        return found

    def know(self, angle: Quotient, point: Point) -> None:
        """Note the cosine and sine of an atom such as asin(x)."""
        self.factors.setdefault(str(angle), set()).add(fmpq(1))
        self.points[str(angle)] = point

    def twelfths(self, n: int) -> Point:
        """The cosine and sine of nπ/12."""
        ring = self.ring
        if n % 6 == 0:
            return self._multiple((ring.zero, ring.one), n // 6)
        large, small = (ring.size_power(ring.constant(fmpq(top, 8)), fmpq(1, 2)) for top in (3, 1))
        return self._multiple((ring.add(large, small), ring.subtract(large, small)), n)

    def _term(self, monomial: Quotient, factor: fmpq) -> Point:
        ring, seen = self.ring, self.factors.setdefault(str(monomial), set())
        ring.stale |= bool(seen) and abs(factor) not in seen
        seen.add(abs(factor))
        unit = reduce(fmpq.gcd, seen)
        if max(seen) > MAX_MULTIPLE * unit:
            unit = abs(factor)
        angle = ring.multiply(ring.constant(unit), monomial)
        if str(angle) not in self.points:
            sine = ring.atom(node("sin", ring.quotient_formula(angle)), ANY)
            cosine = ring.atom(node("cos", ring.quotient_formula(angle)), ANY, 2, 1 - sine.top**2)
            self.points[str(angle)] = cosine, sine
        return self._multiple(self.points[str(angle)], int((factor / unit).p))

    def _multiple(self, point: Point, n: int) -> Point:
        step = point if n > 0 else (point[0], negative(point[1]))
        return reduce(self._sum, [step] * abs(n), (self.ring.one, self.ring.zero))

    def _sum(self, first: Point, second: Point) -> Point:
        ring, (a, b), (c, d) = self.ring, first, second
        cosine = ring.subtract(ring.multiply(a, c), ring.multiply(b, d))
        return cosine, ring.add(ring.multiply(a, d), ring.multiply(b, c))
