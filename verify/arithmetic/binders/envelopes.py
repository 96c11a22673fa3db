"""Interval arithmetic whose ends are terms c·exp(a·u² + b·u)·u^k, valid for all u from some start on.

An operation raises `Unsettled` where it finds no such bounds, or cannot show that its value exists.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from verify.enclosures import ranges
from verify.enclosures.balls import ONE, TWO, ZERO, Undefined, Unsettled, Value, ball, finite
from verify.enclosures.ranges import NIL, UNIT, Range


class Shape(NamedTuple):
    """The function exp(a·u² + b·u)·u^k. Shapes compare as these functions do for large u."""

    a: fmpq = ZERO
    b: fmpq = ZERO
    k: fmpq = ZERO

    def times(self, other: "Shape", power: int = 1) -> "Shape":
        """The product with a power of another shape."""
        return Shape(self.a + power * other.a, self.b + power * other.b, self.k + power * other.k)


FLAT, LINEAR, SQUARE = Shape(), Shape(k=ONE), Shape(k=TWO)


@dataclass(frozen=True, slots=True)
class Term:
    """A constant times a shape. An envelope is a lower term and an upper one."""

    c: arb  # exact, as the end of an envelope
    shape: Shape = FLAT

    def __neg__(self) -> "Term":
        return Term(-self.c, self.shape)


Envelope = tuple[Term, Term]
NOTHING = Term(NIL)


def constant(value: Value, shape: Shape = FLAT) -> Envelope:
    """The envelope of a value times a shape."""
    x = finite(ball(value))
    return Term(x.lower(), shape), Term(x.upper(), shape)


def neg(x: Envelope) -> Envelope:
    """The envelope of −x."""
    return -x[1], -x[0]


def _exponent(x: arb, direction: int = 1) -> fmpq:
    """A rational above the ball, or below it."""
    end = finite(x).upper() if direction > 0 else finite(x).lower()
    if not (end.is_zero() or 1e-300 < abs(end) < 1e300):
        raise Unsettled
    return end.fmpq()


@dataclass(frozen=True)
class EnvelopeArithmetic:
    """The operations, for u ≥ start. The start is exact, and at least 4."""

    start: arb

    def at_start(self, shape: Shape) -> arb:
        """The value of a shape at the start."""
        u = self.start
        return UNIT if shape == FLAT else ((u * shape.a + shape.b) * u + u.log() * shape.k).exp()

    def rate(self, shape: Shape) -> arb:
        """If a ≤ 0, an upper bound on the slope of the shape's logarithm."""
        return 2 * self.start * shape.a + shape.b + max(shape.k, ZERO) / self.start

    def falls(self, shape: Shape) -> bool:
        """Whether the shape certainly never rises after the start."""
        return bool(shape.a <= 0 and self.rate(shape) <= 0)

    def ratio(self, shape: Shape, greater: Shape) -> arb:
        """The most that shape/greater can be."""
        if not self.falls(quotient := shape.times(greater, -1)):
            raise Unsettled
        return self.at_start(quotient)

    def extent(self, x: Envelope) -> Range:
        """The range of all values within an envelope."""
        return -self._most(-x[0]), self._most(x[1])

    def _most(self, term: Term) -> arb:
        if term.c.is_zero() or self.falls(term.shape if term.c > 0 else FLAT.times(term.shape, -1)):
            return finite(term.c * self.at_start(term.shape)).upper()
        return ranges.INFINITY if term.c > 0 else NIL

    def _total(self, *terms: Term) -> Term:
        """An upper bound on their sum."""
        present = [term for term in terms if not term.c.is_zero()]
        shape = max((term.shape for term in present), default=FLAT)
        weights = (t.c * self.ratio(t.shape, shape) for t in present if t.shape == shape or t.c > 0)
        return Term(finite(sum(weights, NIL)).upper(), shape)

    def _greatest(self, terms: Sequence[Term]) -> Term:
        """An upper bound on all of them."""
        if positive := [term for term in terms if term.c > 0]:
            shape = max(term.shape for term in positive)
            return Term(max(finite(t.c * self.ratio(t.shape, shape)).upper() for t in positive), shape)
        if any(term.c.is_zero() for term in terms):
            return NOTHING
        shape = min(term.shape for term in terms)
        return Term(max(finite(t.c / self.ratio(shape, t.shape)).upper() for t in terms), shape)

    def hull(self, *parts: Envelope) -> Envelope:
        """An envelope that holds all of these."""
        return -self._greatest([-x[0] for x in parts]), self._greatest([x[1] for x in parts])

    def add(self, x: Envelope, y: Envelope) -> Envelope:
        """The envelope of x + y."""
        return -self._total(-x[0], -y[0]), self._total(x[1], y[1])

    def multiply(self, x: Envelope, y: Envelope) -> Envelope:
        """The envelope of x·y."""
        return self.hull(*(constant(p.c * q.c, p.shape.times(q.shape)) for p in x for q in y))

    def reciprocal(self, x: Envelope) -> Envelope:
        """The envelope of 1/x, if x has one strict sign."""
        if not (x[0].c > 0 or x[1].c < 0):
            raise Unsettled
        low, high = (constant(1 / term.c, FLAT.times(term.shape, -1)) for term in reversed(x))
        return low[0], high[1]

    def maximum(self, x: Envelope, y: Envelope) -> Envelope:
        """The envelope of max(x, y)."""
        positive = [term for term in (x[0], y[0]) if term.c > 0]
        low = max(positive, key=lambda term: term.shape) if positive else max(x[0], y[0], key=lambda term: term.c)
        return low, self._greatest([x[1], y[1]])

    def absolute(self, x: Envelope) -> Envelope:
        """The envelope of |x|."""
        return x if x[0].c >= 0 else neg(x) if x[1].c <= 0 else (NOTHING, self._greatest([-x[0], x[1]]))

    def power(self, x: Envelope, y: Value) -> Envelope:
        """The envelope of x^y, for an exponent that does not depend on u."""
        if type(y) is fmpq and y.q == 1 and y < 0:
            return self.reciprocal(self.power(x, -y))
        if type(y) is fmpq and y.q == 1 and x[0].c < 0:
            even = self.power(self.absolute(x), y - y.p % 2)
            return self.multiply(even, x) if y.p % 2 else even
        if type(y) is fmpq and not y:
            return constant(ONE)
        if not (x[0].c > 0 or (x[0].c.is_zero() and ball(y) > 0)):
            raise Unsettled
        ends = [self._raised(term, y) for term in x]
        return (ends[0][0], ends[1][1]) if ball(y) > 0 else self.hull(*ends)

    def _raised(self, term: Term, y: Value) -> Envelope:
        if term.c.is_zero():
            return NOTHING, NOTHING
        low, high = constant((term.c.log() * ball(y)).exp())
        below, above = (
            Shape(*(e * y if type(y) is fmpq else _exponent(ball(y) * e, side) for e in term.shape)) for side in (-1, 1)
        )
        return Term(low.c, below), Term(high.c, above)

    def exp(self, x: Envelope) -> Envelope:
        """The envelope of exp(x)."""
        try:
            low = self.reciprocal((above := self._exp_above(-x[0]), above))[0]
        except Unsettled:
            low = NOTHING
        return low, self._exp_above(x[1])

    def _exp_above(self, term: Term) -> Term:
        """An upper bound on exp(term), from one on the term: a multiple of u², of u or of log u, or a constant."""
        value, shape, negative = term.c * self.at_start(term.shape), term.shape, term.c < 0
        if not negative and (most := self._most(term)).is_finite():
            return constant(most.exp())[1]
        for power in (SQUARE, LINEAR) if negative else (LINEAR, SQUARE):
            if self.falls(power.times(shape, -1) if negative else shape.times(power, -1)):
                weight = _exponent(value / self.at_start(power))
                return Term(UNIT, Shape(a=weight) if power == SQUARE else Shape(b=weight))
        if negative and not (shape.a or shape.b) and shape.k > 0:  # its tangent, as a function of log u
            decay = Shape(k=_exponent(value * shape.k))
            return constant(value.exp() / self.at_start(decay), decay)[1]
        return constant(self._most(term).exp())[1]

    def log(self, x: Envelope) -> Envelope:
        """The envelope of log(x), if x is positive."""
        if not x[0].c > 0:
            raise Unsettled
        least = self.start.log()
        slow = Shape(k=_exponent(1 / least))  # log u ≤ L·(u/start)^(1/L), for L = log(start)
        log_u = constant(least)[0], constant(least / self.at_start(slow), slow)[1]

        def of(term: Term) -> Envelope:
            a, b, k = term.shape
            parts = [constant(a, SQUARE), constant(b, LINEAR), self.multiply(constant(k), log_u)]
            return reduce(self.add, parts, constant(term.c.log()))

        return of(x[0])[0], of(x[1])[1]

    def integral(self, x: Envelope) -> arb:
        """Enclose the integral from the start to infinity. Raises Undefined if it certainly diverges."""
        if any(term.c > 0 and term.shape >= Shape(k=-ONE) for term in (x[0], -x[1])):
            raise Undefined("an integral diverges")
        return self._integral(x[0]).union(self._integral(x[1]))

    def _integral(self, term: Term) -> arb:
        shape, value = term.shape, term.c * self.at_start(term.shape)
        if term.c.is_zero():
            return NIL
        if not (shape.a or shape.b) and shape.k < -1:
            return value * self.start / (-1 - shape.k)
        if not (shape.a <= 0 and self.rate(shape) < 0):
            raise Unsettled
        return NIL.union(value / -self.rate(shape))
