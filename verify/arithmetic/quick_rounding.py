"""The common case of correct rounding, for many balls at once: four more digits show that a ball is clear of any tie.

A ball times a power of ten has one floor, whose text gives the digits and both bounds. The ball's nearest double only
proposes the sign and the exponent; the length of that text confirms them.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from math import floor, log10
from typing import TypeVar

from flint import arb, fmpq
from msgspec import Struct

from verify.arithmetic.rounding import Enclosure, bits_for, round_integer
from verify.enclosures.balls import Value, ball, precision
from verify.formula.decimals import Rounded

T = TypeVar("T")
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
    positive, negative, length = _layouts(False, digits), _layouts(True, digits), digits + 4
    last_2, last_4, pair_before_4 = slice(-2, None), slice(-4, None), slice(-6, -4)  # made once, and not for each value
    but_2, but_4, but_6 = slice(-2), slice(-4), slice(-6)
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
        text = "" if whole is None else whole.str()
        more = text[last_4]
        down = "0000" < more < "4999"  # neither bound may be a tie, or a carry away from the digits
        if len(text) != length or text[0] == "-" or not (down or "5000" < more < "9999"):
            found.append(None)
            continue
        point, after = layout.point, layout.after
        near = f"{layout.before}{text[:point]}.{text[point:]}" if point else layout.before + text
        if down and point != digits:
            printed = near[but_4] + after
        elif digits > 1 and (last := _NEXT.get(near[pair_before_4])):
            printed = f"{near[but_6]}{last}{after}"
        else:  # a long carry, or the point, is in the way
            printed = round_integer(layout.negative, whole, layout.exponent - digits - 3, digits).text()
        last = _NEXT.get(more[last_2])
        near, far = near + after, f"{near[but_2]}{last}{after}" if last else f"{near[but_4]}{int(more) + 1:04}{after}"
        found.append(make(printed, Enclosure(far, near) if layout.negative else Enclosure(near, far)))
    return found


@lru_cache(maxsize=16)
def _layouts(negative: bool, digits: int) -> Callable[[int], _Layout]:
    """From an exponent to its layout. A cache is quickest with one integer for its key."""
    return lru_cache(maxsize=1024)(partial(_layout, negative, digits))


def _layout(negative: bool, digits: int, exponent: int) -> _Layout:
    with precision(bits_for(digits) + 100):
        factor = (-1 if negative else 1) * arb(10) ** (digits + 3 - exponent)
    before, _, rest = Rounded(negative, "1" * digits, exponent).text().partition("1")
    mantissa, e, power = rest.partition("e")
    point = 0 if "." in before else 1 + len(mantissa.partition(".")[0])
    return _Layout(negative, exponent, factor, before, point, e + power)
