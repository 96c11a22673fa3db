"""The common case of correct rounding, for many balls at once: four more digits show that a ball is clear of any tie.

A ball times a power of ten has one floor, whose text gives the digits and the offset: the integer k for which
|value| − |digits| lies between k and k + 1 ten-thousandths of a unit in the last place. The ball's nearest double only
proposes the sign and the exponent; that text confirms them.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from math import floor, log10
from typing import TypeVar

from flint import arb, fmpq, fmpz
from msgspec import Struct

from verify.arithmetic.rounding import Enclosure, bits_for
from verify.enclosures.balls import Value, ball, precision
from verify.errors import InputError, excerpt
from verify.formula.decimals import Rounded, numeral, scaled

T = TypeVar("T")


class _Layout(Struct, frozen=True):
    """What the values of one sign and exponent share."""

    factor: arb  # makes them positive, with four more digits before the point than are wanted
    before: str  # the text before the digits, such as -0.00
    point: int  # how many digits precede a point that stands among them; otherwise 0
    after: str  # the power of ten, such as e-7


def clearly_rounded(values: Iterable[Value], digits: int, make: Callable[..., T]) -> list[T | None]:
    """`make(text, offset=k)` for each value. None for a rational, or a ball that is too wide or too near a tie.

    Also None for one that is rounded up to a power of ten.
    """
    found: list[T | None] = []
    positive, negative = _layouts(False, digits), _layouts(True, digits)
    half, length, least = fmpz(5000), digits + 4, "1".ljust(digits, "0") + "5000"
    for value in values:
        if type(value) is not arb:
            value = arb.nan() if type(value) is fmpq else ball(value)
        if 1e-300 < (size := float(value)) < 1e300:
            layout = positive(floor(log10(size)))
        elif -1e300 < size < -1e-300:
            layout = negative(floor(log10(-size)))
        elif abs(logarithm := float(abs(value).log_base(10))) < 1e12:
            layout = (negative if value < 0 else positive)(floor(logarithm))
        else:
            found.append(None)
            continue
        whole = (value * layout.factor).floor().unique_fmpz()  # so whole ≤ value × factor < whole + 1
        text = "" if whole is None else (whole + half).str()
        if len(text) != length or text < least or not -5000 < (offset := int(text[-4:]) - 5000) < 4999:
            found.append(None)
        elif point := layout.point:
            found.append(make(f"{layout.before}{text[:point]}.{text[point:-4]}{layout.after}", offset=offset))
        else:
            found.append(make(f"{layout.before}{text[:-4]}{layout.after}", offset=offset))
    return found


def bounds_of(text: str, offset: int) -> Enclosure:
    """The bounds that rounded digits and their offset stand for.

    >>> bounds_of("-3.142", -4074)
    Enclosure(lower='-3.1415927', upper='-3.1415926')
    """
    if len((parts := numeral(text)).power) > 20:  # `clearly_rounded` gives none so long
        raise InputError(f"the exponent of {excerpt(text)} is too long for a cell with an offset")
    near = fmpz(parts.whole + parts.places) * 10_000 + offset
    ends = (-near - 1, -near) if parts.sign == "-" else (near, near + 1)
    return Enclosure(*(scaled(end, int(parts.power or 0) - len(parts.places) - 4).text() for end in ends))


@lru_cache(maxsize=16)
def _layouts(negative: bool, digits: int) -> Callable[[int], _Layout]:
    """From an exponent to its layout. A cache is quickest with one integer for its key."""
    return lru_cache(maxsize=1024)(partial(_layout, negative, digits))


def _layout(negative: bool, digits: int, exponent: int) -> _Layout:
    with precision(bits_for(digits) + 100):
        factor = (-1 if negative else 1) * arb(10) ** (digits + 3 - exponent)
    before, one, rest = Rounded(negative, "1" * digits, exponent).text().partition("1")
    mantissa, e, power = (one + rest).partition("e")
    return _Layout(factor, before, max(0, mantissa.find(".")), e + power)
