"""Reading and comparing the numbers that a certificate records: exact text, or the decimal bounds of `enclose`."""

import re

from flint import arb, ctx, fmpz

from verify.arithmetic.rounding import Real
from verify.enclosures.balls import Value, ball, precision, sign
from verify.errors import InputError, excerpt
from verify.formula.decimals import rational


def read(text: str) -> Value:
    """A number from a certificate: exact, or a ball at the current precision if its exponent is too large to expand."""
    if huge := re.fullmatch(r"(.+)e([+-]?\d{5,4000})", text, re.ASCII):
        with precision(ctx.prec + 4 * len(huge[2])):  # the power loses as many digits as its exponent has
            value = rational(huge[1]) * arb(10) ** fmpz(huge[2].lstrip("+"))
        if not value.is_finite():
            raise InputError(f"{excerpt(text)} is too large or too small to represent")
        return value
    return rational(text)


def midpoint(text: str) -> arb:
    """A decimal or a fraction as a ball of radius 0, to more digits than it has. For drawing: it is no bound."""
    with precision(max(ctx.prec, 4 * len(text) + 64)):
        return ball(read(text) if "/" in text else arb(text)).mid()


def ends(real: Real) -> tuple[str, str]:
    """The lower and the upper bound, which are the same text for an exact number."""
    return (real, real) if isinstance(real, str) else (real.lower, real.upper)


def bounds_text(real: Real) -> str:
    """An exact number as it is, and any other as [lower, upper]."""
    return real if isinstance(real, str) else f"[{real.lower}, {real.upper}]"


def hull(real: Real) -> arb:
    """A ball around a certificate's number, at the current precision."""
    lower, upper = (ball(read(end)) for end in ends(real))
    return lower.union(upper)


def contains(bounds: Real, value: Value) -> bool | None:
    """Whether a certificate's number holds a value; None if the current precision does not tell."""
    lower, upper = map(read, ends(bounds))
    if -1 in (sign(value - lower), sign(upper - value)):
        return False
    # Subtraction widens a ball, and one such as floor(x) at a jump is as wide at any precision. So take its ends.
    least, most = (value.lower(), value.upper()) if isinstance(value, arb) else (value, value)
    return None if {sign(least - lower), sign(upper - most)} - {0, 1} else True


def apart(first: Real, second: Real) -> bool:
    """Whether two numbers from certificates certainly differ."""
    if first == second:
        return False
    texts = (*ends(first), *ends(second))
    with precision(4 * max(map(len, texts)) + 64):
        lower, upper, other_lower, other_upper = map(read, texts)
        return 1 in (sign(other_lower - upper), sign(lower - other_upper))
