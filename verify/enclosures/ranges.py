"""The range of a formula over a box, which may be wide or unbounded. Arb's own balls suit neither.

A range contains every value that the formula takes in the box. Points where it has none are ignored.
"""

from collections.abc import Callable

from flint import arb

from verify.enclosures import gaussian
from verify.enclosures.balls import Undefined, Unsettled, Value, ball

Range = tuple[arb, arb]  # exact ends; the first is never +∞ and the second never −∞

INFINITY, MINUS_INFINITY, NIL, UNIT = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
EVERYTHING = MINUS_INFINITY, INFINITY


def outward(low: arb, high: arb) -> Range:
    """The range from the lower end of one ball to the upper end of another. A NaN gives no bound."""
    return low.lower() if low.is_finite() else MINUS_INFINITY, high.upper() if high.is_finite() else INFINITY


def around(value: Value) -> Range:
    """The range that holds a value's ball."""
    return outward(x := ball(value), x)


def add(x: Range, y: Range) -> Range:
    """The range of x + y."""
    return outward(x[0] + y[0], x[1] + y[1])


def neg(x: Range) -> Range:
    """The range of −x."""
    return -x[1], -x[0]


def subtract(x: Range, y: Range) -> Range:
    """The range of x − y."""
    return add(x, neg(y))


def multiply(x: Range, y: Range) -> Range:
    """The range of x·y. The signs of the ends tell which products are extreme."""
    (a, b), (c, d) = x, y
    if a >= NIL:
        return outward((a if c >= NIL else b) * c, (a if d <= NIL else b) * d)
    if b <= NIL:
        return outward((b if d <= NIL else a) * d, (b if c >= NIL else a) * c)
    if c >= NIL or d <= NIL:
        return multiply(y, x)
    return hull(outward(a * d, a * c), outward(b * c, b * d))


def hull(x: Range, y: Range) -> Range:
    """The least range that holds both."""
    return min(x[0], y[0]), max(x[1], y[1])


def reciprocal(x: Range) -> Range:
    """The range of 1/x, which is everything if x takes both signs."""
    return outward(1 / x[1], 1 / x[0]) if x[0] >= NIL or x[1] <= NIL else EVERYTHING


def divide(x: Range, y: Range) -> Range:
    """The range of x/y."""
    return multiply(x, reciprocal(y))


def minimum(x: Range, y: Range) -> Range:
    """The range of min(x, y)."""
    return min(x[0], y[0]), min(x[1], y[1])


def maximum(x: Range, y: Range) -> Range:
    """The range of max(x, y)."""
    return max(x[0], y[0]), max(x[1], y[1])


def absolute(x: Range) -> Range:
    """The range of |x|."""
    return x if x[0] >= NIL else neg(x) if x[1] <= NIL else (NIL, max(-x[0], x[1]))


def at(function: Callable[..., Value], *arguments: arb) -> arb:
    """The function at exact arguments; NaN, which `outward` reads as no bound, if that fails."""
    try:
        return ball(function(*arguments)) if all(x.is_finite() for x in arguments) else arb.nan()
    except (Undefined, Unsettled):
        return arb.nan()


def rising(
    function: Callable[[arb], Value], least: arb = MINUS_INFINITY, most: arb = INFINITY
) -> Callable[[Range], Range]:
    """The range of an increasing function, which takes its values between `least` and `most`."""

    def over(x: Range) -> Range:
        low, high = outward(at(function, x[0]), at(function, x[1]))
        return max(low, least), min(high, most)

    return over


exp, log, sqrt = rising(arb.exp, NIL), rising(arb.log), rising(arb.sqrt, NIL)
floor, ceil, Phi = rising(arb.floor), rising(arb.ceil), rising(gaussian.Phi, NIL, UNIT)


def power(x: Range, y: Range) -> Range:
    """The range of x^y. Where x may be negative, only a fixed small positive integer y tells the sign."""
    if y[0] == y[1] and y[0].is_integer() and NIL < y[0] < 1000:
        n = int(y[0].unique_fmpz())
        low, high = x if n % 2 else absolute(x)
        return outward(low**n, high**n)
    size = exp(multiply(y, log(absolute(x))))
    return size if x[0] >= NIL else (-size[1], size[1])


def phi(z: Range) -> Range:
    """The range of the normal density, which falls with |z|."""
    near, far = absolute(z)
    low, high = outward(at(gaussian.phi, far), at(gaussian.phi, near))
    return max(low, NIL), high
