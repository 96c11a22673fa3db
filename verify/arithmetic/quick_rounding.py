"""The common case of correct rounding, for many balls at once: four more digits show that a ball is clear of any tie.

A ball times a power of ten has one floor, whose text gives the digits and both bounds. The ball's nearest double only
proposes the sign and the exponent; the length of that text confirms them.
"""

from bisect import bisect
from collections.abc import Callable, Iterable
from functools import lru_cache
from math import floor
from typing import TypeVar

from flint import arb, fmpq
from msgspec import Struct

from verify.arithmetic.rounding import Enclosure, bits_for, round_integer
from verify.enclosures.balls import Value, ball, precision
from verify.formula.decimals import Rounded

T = TypeVar("T")
_EXPONENTS = range(-300, 301)
_DECADES = sorted(sign * 10.0**exponent for sign in (-1, 1) for exponent in _EXPONENTS)
_NEXT = {f"{pair:02}": f"{pair + 1:02}" for pair in range(99)}  # a longer table would not stay in the processor's cache


class _Layout(Struct, frozen=True):
    """What the values of one sign and exponent share."""

    negative: bool
    exponent: int
    factor: arb  # makes them positive, with four more digits before the point than are wanted
    before: str  # the text before the digits, such as -0.00
    point: int  # how many digits precede the point; 0 if it is in `before`
    after: str  # the power of ten, such as e-7


def clearly_rounded(values: Iterable[Value], digits: int, make: Callable[[str, Enclosure], T]) -> list[T | None]:
    """`make` of the digits and the bounds of each value. None for a rational, or a ball too wide or too near a tie."""
    found: list[T | None] = []
    layouts: dict[int, _Layout] = {}  # by decade
    length = digits + 4
    for value in values:
        if type(value) is not arb:
            value = arb.nan() if type(value) is fmpq else ball(value)
        decade = bisect(_DECADES, float(value))
        if not (layout := layouts.get(decade)):
            if not (layout := _layout_of(value, decade, digits)):
                found.append(None)
                continue
            if decade % len(_EXPONENTS):  # or else it is beyond the doubles
                layouts[decade] = layout
        whole = (value * layout.factor).floor().unique_fmpz()  # so whole ≤ value × factor < whole + 1
        text = "" if whole is None else whole.str()
        more = text[-4:]
        down = "0000" < more < "4999"  # neither bound may be a tie, or a carry away from the digits
        if len(text) != length or text < "1" or not (down or "5000" < more < "9999"):
            found.append(None)
            continue
        point, after = layout.point, layout.after
        near = f"{layout.before}{text[:point]}.{text[point:]}" if point else layout.before + text
        if down and point != digits:
            printed = near[:-4] + after
        elif digits > 1 and (last := _NEXT.get(near[-6:-4])):
            printed = f"{near[:-6]}{last}{after}"
        else:  # a long carry, or the point, is in the way
            printed = round_integer(layout.negative, whole, layout.exponent - digits - 3, digits).text()
        last = _NEXT.get(more[2:])
        near, far = near + after, f"{near[:-2]}{last}{after}" if last else f"{near[:-4]}{int(more) + 1:04}{after}"
        found.append(make(printed, Enclosure(far, near) if layout.negative else Enclosure(near, far)))
    return found


def _layout_of(value: arb, decade: int, digits: int) -> _Layout | None:
    """The layout that a ball seems to need. None if it has no likely exponent, or one of more than 12 digits."""
    if decade % len(_EXPONENTS):
        place = decade - len(_EXPONENTS)
        return _layout(place < 0, _EXPONENTS[abs(place) - 1], digits)
    logarithm = float(abs(value).log_base(10))
    return _layout(value < 0, floor(logarithm), digits) if abs(logarithm) < 1e12 else None


@lru_cache(maxsize=1024)
def _layout(negative: bool, exponent: int, digits: int) -> _Layout:
    with precision(bits_for(digits) + 100):
        factor = (-1 if negative else 1) * arb(10) ** (digits + 3 - exponent)
    before, _, rest = Rounded(negative, "1" * digits, exponent).text().partition("1")
    mantissa, e, power = rest.partition("e")
    point = 0 if "." in before else 1 + len(mantissa.partition(".")[0])
    return _Layout(negative, exponent, factor, before, point, e + power)
