"""Rigorous arithmetic at one point. Every result contains the true value.

A value stays an exact rational for as long as it can, and then becomes an Arb ball at the current precision.
An operation raises `Undefined` if it certainly has no value, and `Unsettled` if the precision is too low to tell.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flint import arb, ctx, fmpq, fmpz
from msgspec import Struct

MAX_EXACT_BITS = 1 << 19  # a longer rational becomes a ball
Value = Any  # fmpq, arb or Split
ZERO, HALF, ONE, TWO = fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2)
_NIL = arb(0)  # a ball compares faster with a ball


class Undefined(Exception):
    """The formula has no value here. The message says why."""


class OutsideHypotheses(Undefined):
    """A constant of the paper, at parameters for which the paper does not define it."""


class Unsettled(Exception):
    """The balls are too wide."""


class OutOfRange(Unsettled):
    """The exponent of a value would have more than 1,000 digits."""


class TooCostly(Unsettled):
    """Its value would take more than a fixed amount of work, at any precision."""


class Split(Struct, frozen=True, eq=False, gc=False):
    """exact + rest, kept apart because the rest may be too small for any precision, as in 1 − Q(10³⁰).

    Its sign then decides a tie between the exact parts.
    """

    exact: fmpq
    rest: arb

    def __neg__(self) -> "Split":
        return Split(-self.exact, -self.rest)

    def __add__(self, other: Value) -> "Split":
        if type(other) is Split:
            return Split(self.exact + other.exact, self.rest + other.rest)
        return Split(self.exact + other, self.rest) if type(other) is fmpq else Split(self.exact, self.rest + other)

    def __sub__(self, other: Value) -> "Split":
        return self.__add__(-other)

    def __rsub__(self, other: Value) -> "Split":
        return (-self).__add__(other)

    def __mul__(self, other: Value) -> "Split":
        if type(other) is fmpq:
            return Split(self.exact * other, self.rest * other)
        if type(other) is Split:
            return Split(self.exact * other.exact, self.rest * ball(other) + other.rest * self.exact)
        return Split(ZERO, ball(self) * other)

    __radd__, __rmul__ = __add__, __mul__


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is process-wide, so every computation sets its own."""
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def ball(x: Value) -> arb:
    """The value as one Arb ball."""
    return x if type(x) is arb else x.rest + x.exact if type(x) is Split else arb(x)


def finite(x: Value) -> Value:
    """The value itself. A ball that is not finite is no value: it may stand for a pole, or for nothing at all."""
    if type(x) is not fmpq and not (x.rest if type(x) is Split else x).is_finite():
        raise Unsettled
    return x


def sign(x: Value) -> int | None:
    """−1, 0 or 1, or None if the ball does not tell. For balls, a false `x > 0` does not mean x ≤ 0."""
    if type(x) is fmpq:
        return 1 if x.p > 0 else -1 if x else 0
    x = x if type(x) is arb else ball(x)
    return 1 if x > _NIL else -1 if x < _NIL else 0 if x.is_zero() else None


def known_sign(x: Value) -> int:
    """−1, 0 or 1. Raises Unsettled if the ball does not tell."""
    if (found := sign(x)) is None:
        raise Unsettled
    return found


def is_negligible(x: arb) -> bool:
    """Whether it is certainly too small to change 1 at the current precision."""
    return bool(abs(x) < 1e-9 and abs(x) < arb(2) ** -ctx.prec)


def divide(x: Value, y: Value) -> Value:
    """x/y."""
    if not (y if type(y) is fmpq else known_sign(y)):
        raise Undefined("division by zero")
    if type(y) is Split:
        if not y.exact:
            return ball(x) / y.rest
        return x * Split(1 / y.exact, -y.rest / (ball(y) * y.exact))
    return x * (1 / y) if type(x) is Split else x / y


def power(x: Value, y: Value) -> Value:
    """x^y. A negative x needs a whole y, and 0^0 is 1."""
    if type(y) is fmpq and y == TWO and (type(x) is arb or (type(x) is fmpq and x.height_bits() < MAX_EXACT_BITS)):
        return x * x  # by far the most common
    if type(y) is not fmpq and sign(y) == 0:
        y = ZERO
    if type(y) is fmpq and y.q == 1:
        return _whole_power(x, y.p) if y >= ZERO else divide(ONE, _whole_power(x, -y.p))
    base = known_sign(x)
    if base == 0 and known_sign(y) > 0:
        return ZERO
    if base <= 0:
        if base < 0 and type(y) is not fmpq and ball(y).contains_integer():
            raise Unsettled
        raise Undefined("a fractional power of a negative number" if base else "division by zero")
    if type(x) is fmpq and type(y) is fmpq and y.q < 100:
        root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
        if root ** int(y.q) == x:
            return power(root, fmpq(y.p))
    return exp(y * log(x))


def _whole_power(x: Value, n: fmpz) -> Value:
    if type(x) is not arb and n <= 64 and n * (x if type(x) is fmpq else x.exact).height_bits() > 2 * MAX_EXACT_BITS:
        x = ball(x)  # or powers of powers would fill the memory
    if n == 2:
        return x * x
    if type(x) is fmpq and n * max(1, x.height_bits()) <= MAX_EXACT_BITS // 8:
        return x ** int(n)
    if n <= 64:  # by multiplication, since Arb's own power is NaN on a ball around zero
        return ONE if n == 0 else x * _whole_power(x, n - 1)
    size = exp(fmpq(n) * log(absolute(x))) if known_sign(x) else ZERO
    return -size if n % 2 and known_sign(x) < 0 else size


def sqrt(x: Value) -> Value:
    """√x, exact if x is the square of a rational."""
    if known_sign(x) < 0:
        raise Undefined("the square root of a negative number")
    if type(x) is fmpq and x.p.is_square() and x.q.is_square():
        return x.sqrt()
    if type(x) is Split and x.exact > ZERO and type(root := sqrt(x.exact)) is fmpq:
        return Split(root, x.rest / (ball(x).sqrt() + root))
    return ball(x).sqrt()


def exp(x: Value) -> Value:
    """e^x. A tiny result is kept as a Split, so that a sum does not absorb it."""
    if type(x) is fmpq and not x:
        return ONE
    if type(x) is Split and not x.exact and abs(x.rest) < 1:
        return Split(ONE, x.rest.expm1())
    x = ball(x)
    if x > 1e300 and x > arb(10) ** 1000:
        raise OutOfRange
    return Split(ZERO, x.exp()) if x < -20 else x.exp()


def log(x: Value) -> Value:
    """The natural logarithm."""
    if known_sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if type(x) is Split and x.exact == ONE:
        return Split(ZERO, x.rest.log1p())
    return ZERO if type(x) is fmpq and x == ONE else ball(x).log()


def log2(x: Value) -> Value:
    """The logarithm to base 2, exact at a power of 2."""
    if type(x) is fmpq and x > ZERO and (product := x.p * x.q) & (product - 1) == 0:
        return fmpq(x.p.bit_length() - x.q.bit_length())
    if type(x) is Split and x.exact > ZERO and type(whole := log2(x.exact)) is fmpq:  # so that floor and ceil can tell
        return log(x * (1 / x.exact)) * (1 / arb.const_log2()) + whole
    return log(x) * (1 / arb.const_log2())


def absolute(x: Value) -> Value:
    """|x|."""
    found = sign(x)
    return abs(ball(x)) if found is None else -x if found < 0 else x


def maximum(x: Value, y: Value) -> Value:
    """The larger argument itself, if the balls show which that is; otherwise a ball around both choices."""
    found = sign(x - y)
    return ball(x).max(ball(y)) if found is None else y if found < 0 else x


def minimum(x: Value, y: Value) -> Value:
    """The smaller argument, as for `maximum`."""
    found = sign(x - y)
    return ball(x).min(ball(y)) if found is None else x if found < 0 else y


def floor(x: Value) -> Value:
    """⌊x⌋: an exact integer if the ball decides it, and otherwise a ball around the candidates."""
    if type(x) is fmpq:
        return fmpq(x.floor())
    rounded = ball(x).floor()
    if not abs(rounded) < arb(2) ** MAX_EXACT_BITS or not rounded.rad() < 1:
        return rounded
    candidate = fmpq(rounded.upper().floor().unique_fmpz())
    for n in (candidate, candidate - 1):
        if sign(x - n) in (0, 1) and sign(x - n - ONE) == -1:
            return n
    return rounded


def ceil(x: Value) -> Value:
    """⌈x⌉, as for `floor`."""
    return -floor(-x)
