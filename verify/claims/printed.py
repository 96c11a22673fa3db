"""Printed numbers: which values round to given digits, as a test of a number and as a condition on a formula."""

import re
from dataclasses import dataclass

from flint import fmpq
from msgspec import Struct

from verify.formula.parser import numeral, parse, rational

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


class PrintedDigits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    digits: str  # a decimal or a fraction, with no thousands commas
    exact: bool = False  # the value equals the digits; otherwise it rounds to them


def printed_digits(typed: str, *, exact: bool) -> PrintedDigits:
    """The digits as a source prints them. A fraction is exact. Only an exact number may have thousands commas."""
    digits = typed.strip().replace("−", "-")
    if exact and _THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", "")
    rational(digits)
    return PrintedDigits(digits, exact or "/" in digits)


@dataclass(frozen=True)
class RoundingRange:
    """The values that round to a decimal, with ties to even. The limits are distances from it."""

    centre: fmpq
    inward: str  # towards zero
    outward: str
    inward_tie: bool  # whether the value at that limit rounds to it
    outward_tie: bool

    @property
    def ends(self) -> tuple[fmpq, fmpq]:
        below, above = (self.outward, self.inward) if self.centre < 0 else (self.inward, self.outward)
        return self.centre - rational(below), self.centre + rational(above)

    def __contains__(self, value: fmpq) -> bool:
        lower, upper = self.ends
        tie = self.inward_tie if abs(value) < abs(self.centre) else self.outward_tie
        return bool(lower < value < upper or (tie and value in (lower, upper)))


def rounding_range(digits: str) -> RoundingRange:
    """A plain decimal is rounded at its last place. With an exponent, it is rounded to its significant digits."""
    _, whole, _, places, power = numeral(digits)
    last_place = int(power or 0) - len(places)
    half, even = f"5e{last_place - 1}", (whole + places)[-1] in "02468"
    if power and whole == "1" and not places.strip("0"):  # just below 1.0e-5 comes 9.9e-6, not 0.9e-5
        return RoundingRange(rational(digits), f"5e{last_place - 2}", half, inward_tie=True, outward_tie=even)
    return RoundingRange(rational(digits), half, half, inward_tie=even, outward_tie=even)


def rounds_to(value: str, printed: str, *, exact: bool) -> str:
    """The condition that a formula rounds to the printed digits, or equals them."""
    parse(value)
    number = printed_digits(printed, exact=exact)
    digits = number.digits
    if number.exact:
        return f"({value}) == {digits}"
    limits = rounding_range(digits)
    inward, outward = ("<=" if tie else "<" for tie in (limits.inward_tie, limits.outward_tie))
    if limits.inward == limits.outward:
        return f"abs(({value}) - {digits}) {outward} {limits.outward}"
    beyond = f"-({value}) - {digits[1:]}" if limits.centre < 0 else f"({value}) - {digits}"
    return f"-{limits.inward} {inward} {beyond} {outward} {limits.outward}"
