"""The values of --vary: a list, in which FROM:TO:STEP and FROM:TO:*FACTOR are exact ranges with both ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

from flint import fmpq, fmpz

from verify.errors import InputError, excerpt, located
from verify.formula.constants import folded
from verify.formula.decimals import Rounded, scaled
from verify.formula.parser import parse, split_at_commas
from verify.formula.text import exact_text

MAX_BITS = 200_000_000  # in all the values of one range
_FORMS = "write FROM:TO:STEP, as in 0.1:1:0.1, or FROM:TO:*FACTOR, as in 128:8192:*4"


@dataclass(frozen=True)
class Range:
    """Its length is known before any value is made."""

    start: fmpq
    step: fmpq
    count: int
    geometric: bool
    fractions: bool  # whether it was typed in fractions, and so prints in them

    def __iter__(self) -> Iterator[str]:
        value = self.start
        for _ in range(self.count):
            yield str(value) if self.fractions else _decimal(value)
            value = value * self.step if self.geometric else value + self.step


def split_values(values: str) -> list[str]:
    """The parts of a list, split at the commas outside brackets."""
    parts = split_at_commas(values)
    if padded := [part for part in parts[1:] if re.fullmatch(r"0\d+", part)]:
        raise InputError(f"in {excerpt(values)}, ',{padded[0]}' looks like part of a number; write 0.05 or 1000")
    return parts


def read_range(source: str, most: int) -> Range:
    """A range of at most `most` values. Without a step, the step is 1.

    >>> list(read_range("0.3:0:-0.1", 10)), list(read_range("2^9:8:/8", 10)), list(read_range("0:1:1/3", 10))
    (['0.3', '0.2', '0.1', '0'], ['512', '64', '8'], ['0', '1/3', '2/3', '1'])
    """
    with located(f"the range {excerpt(source)}"):
        parts = [part.strip() for part in source.split(":")]
        if len(parts) > 3 or not all(parts):
            raise InputError(_FORMS)
        first, last, by = (*parts, "1")[:3]
        geometric = by[0] in "*×/"
        start, end, step = map(_rational, (first, last, by[geometric:]))
        if by[0] == "/" and step:
            step = 1 / step
        count = (_factors if geometric else _steps)(start, end, step) + 1
        if count > most:
            raise InputError(f"it has more values than the limit of {most:,} rows; take a larger step")
        if count * max(x.height_bits() for x in (start, end, step)) > MAX_BITS:
            raise InputError("its values have too many digits in all; take a larger step")
    return Range(start, step, count, geometric, "/" in first or (not geometric and "/" in by))


def _rational(source: str) -> fmpq:
    value = folded(parse(source))
    if value.op != "number":
        raise InputError(f"{excerpt(source)} is not a rational number; vary a rational t, and use t in the formula")
    return value.label


def _steps(start: fmpq, end: fmpq, step: fmpq) -> int:
    if not step:
        raise InputError(f"the step is 0; {_FORMS}")
    steps = (end - start) / step
    if steps < 0:
        raise InputError(f"it is empty, as the step leads away from the end; use the step {_short(-step)}")
    if steps.q != 1:
        if steps < 1:
            raise InputError(f"the first step passes the end; {_FORMS}")
        before = start + steps.floor() * step
        raise InputError(f"the steps miss the end; end at {_short(before)} or {_short(before + step)}")
    return int(steps.p)


def _factors(start: fmpq, end: fmpq, factor: fmpq) -> int:
    if factor <= 0 or factor == 1:
        raise InputError("the factor must be positive, and not 1")
    if start * end <= 0:
        raise InputError("with a factor, the ends must have the same sign, and neither may be 0")
    ratio = end / start
    if ratio != 1 and (ratio > 1) != (factor > 1):
        raise InputError(f"it is empty, as the factor leads away from the end; use *{_short(1 / factor)}")
    count = round(log(int(max(ratio.p, ratio.q))) / log(int(max(factor.p, factor.q))))  # both are in lowest terms
    if factor**count == ratio:
        return count
    estimate = _log(ratio) / _log(factor) if _log(factor) else MAX_BITS
    if (estimate + 1) * factor.height_bits() > 200:
        raise InputError("the factors miss the end, which must be the start times a whole power of the factor")
    before = start * factor ** int(estimate)
    raise InputError(f"the factors miss the end; end at {_short(before)} or {_short(before * factor)}")


def _log(value: fmpq) -> float:
    return log(int(value.p)) - log(int(value.q))


def _short(value: fmpq) -> str:
    return excerpt(exact_text(value)).strip("'")


def _decimal(value: fmpq) -> str:
    """As a decimal, if it has one. Integers are written out up to 10^15."""
    places = value.q.bit_length()
    mantissa = value * fmpz(10) ** places
    if mantissa.q != 1 or not value:
        return str(value)
    negative, digits, exponent = scaled(mantissa.p, -places)
    return Rounded(negative, digits.rstrip("0"), exponent).text(plain_below=15)
