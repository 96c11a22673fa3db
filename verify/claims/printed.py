"""Printed numbers: which values round to given digits, as a test of a number and as a condition on a formula."""

import re
import sys
from dataclasses import dataclass
from typing import Literal

from flint import fmpq
from msgspec import Struct, structs

from verify.claims.typed_numbers import quoted, typed_number
from verify.errors import InputError
from verify.formula.decimals import numeral, rational
from verify.formula.parser import parse
from verify.formula.text import text

Rounding = Literal["nearest", "up", "down"]  # up is towards +∞, so that the digits are an upper bound

MAX_GROWTH = 30  # digits that a wrong number may gain when it is put right


class PrintedDigits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A printed number, and how it claims to be related to the true value."""

    digits: str  # a plain decimal or fraction
    exact: bool = False  # the value equals the digits; otherwise it rounds to them
    round: Rounding = "nearest"

    def __post_init__(self) -> None:  # msgspec omits a default only if it is that very object, and workers send copies
        structs.force_setattr(self, "round", sys.intern(self.round))


class Source(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where a manuscript has a number, and how it is typed there."""

    file: str
    line: int
    typed: str
    options: tuple[tuple[str, str], ...] = ()  # each NAME=FORMULA in its brackets, by name

    @property
    def place(self) -> str:
        """FILE:LINE."""
        return f"{self.file}:{self.line}"


def number_id(formula: str, digits: PrintedDigits, source: Source) -> str:
    """The id of a manuscript's number, from what it means, and not from its place or its digits."""
    parts = [f"{key}={text(parse(body))}" for key, body in source.options]
    parts += [f"round={digits.round}"] * (digits.round != "nearest")
    return re.sub(r"(?<!\w) | (?!\w)", "", text(parse(formula)) + "@" * bool(parts) + ",".join(parts))


def number_title(formula: str, digits: PrintedDigits, source: Source) -> str:
    """The title of a manuscript's number: its digits, and in brackets its formula and options."""
    at = ", ".join(f"{key} = {body}" for key, body in source.options)
    rounded = f", rounded {digits.round}" * (digits.round != "nearest")
    return f"{digits.digits} ({formula}{at and ' at '}{at}{rounded})"


def printed_digits(typed: str, *, exact: bool, round: Rounding = "nearest") -> PrintedDigits:
    """The digits as a source prints them. A fraction is exact. Only an exact number may be typed like 1,760."""
    number = typed_number(typed)
    if number.has_lone_comma and not exact:
        thousands, decimal = (number.part("whole").replace(",", mark) for mark in ("{,}", "."))
        raise InputError(f"{quoted(typed)} is not a number with just one reading; write {thousands} or {decimal}")
    rational(number.digits)
    exact = exact or number.is_fraction
    if exact and round != "nearest":
        raise InputError(f"{quoted(typed)} is exact, and is not rounded {round}; type a decimal, or leave out round")
    return PrintedDigits(number.digits, exact, round)


@dataclass(frozen=True)
class RoundingRange:
    """The values that round to a decimal. The limits are distances from it."""

    centre: fmpq
    inward: str  # towards zero
    outward: str
    inward_tie: bool  # whether the value at that limit rounds to it
    outward_tie: bool

    @property
    def ends(self) -> tuple[fmpq, fmpq]:
        """The lower and the upper limit."""
        below, above = (self.outward, self.inward) if self.centre < 0 else (self.inward, self.outward)
        return self.centre - rational(below), self.centre + rational(above)

    def __contains__(self, value: fmpq) -> bool:
        lower, upper = self.ends
        tie = self.inward_tie if abs(value) < abs(self.centre) else self.outward_tie
        return bool(value == self.centre or lower < value < upper or (tie and value in (lower, upper)))


def rounding_range(digits: str, round: Rounding = "nearest") -> RoundingRange:
    """The values that round to these digits. To nearest, a tie goes to the even digit.

    A plain decimal is rounded at its last place. With an exponent, it is rounded to its significant digits.
    """
    _, whole, _, places, power = numeral(digits)
    centre, last_place = rational(digits), int(power or 0) - len(places)
    starts_decade = bool(power and whole == "1" and not places.strip("0"))  # below 1.0e-5 comes 9.9e-6, not 0.9e-5
    inner_place = last_place - starts_decade
    if round == "nearest":
        even = (whole + places)[-1] in "02468"
        return RoundingRange(centre, f"5e{inner_place - 1}", f"5e{last_place - 1}", even or starts_decade, even)
    if (round == "up") == (centre >= 0):
        return RoundingRange(centre, f"1e{inner_place}", "0", inward_tie=False, outward_tie=False)
    return RoundingRange(centre, "0", f"1e{last_place}", inward_tie=False, outward_tie=False)


def rounds_to(value: str, printed: str, *, exact: bool, round: Rounding = "nearest") -> str:
    """The condition that a formula rounds to the printed digits, or equals them."""
    parse(value)
    number = printed_digits(printed, exact=exact, round=round)
    digits = number.digits
    if number.exact:
        return f"({value}) == {digits}"
    limits = rounding_range(digits, round)
    if round != "nearest":
        unit = limits.outward if limits.inward == "0" else limits.inward
        if round == "up":
            return f"{digits} - {unit} < ({value}) <= {digits}"
        return f"{digits} <= ({value}) < {digits} + {unit}"
    inward, outward = ("<=" if tie else "<" for tie in (limits.inward_tie, limits.outward_tie))
    if limits.inward == limits.outward:
        return f"abs(({value}) - {digits}) {outward} {limits.outward}"
    beyond = f"-({value}) - {digits[1:]}" if limits.centre < 0 else f"({value}) - {digits}"
    return f"-{limits.inward} {inward} {beyond} {outward} {limits.outward}"
