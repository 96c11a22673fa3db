"""Decimals: a value with its significant digits, the text of one in its parts, and the exact value of such text."""

import re
from typing import NamedTuple

from flint import fmpq, fmpz

from verify.errors import InputError, excerpt

MAX_EXPONENT = 100_000
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(\.?)(\d*)(?:[eE]([+-]?\d+))?", re.ASCII)
_SHORT_DECIMAL = re.compile(r"(-?\d{1,40})(?:\.|\Z)(\d{0,40})", re.ASCII)


class Rounded(NamedTuple):
    """±d.ddd × 10^exponent. The exponent may be far too large for a float or a Decimal. Zero has the digits '0'."""

    negative: bool
    digits: str
    exponent: int

    def text(self, plain_below: int = 0) -> str:
        """The decimal. It has no power of ten if −6 ≤ exponent < max(plain_below, the number of digits).

        >>> Rounded(True, "150", -2).text(), Rounded(False, "15", 3).text(), Rounded(False, "15", 3).text(7)
        ('-0.0150', '1.5e3', '1500')
        """
        negative, digits, exponent = self
        if -6 <= exponent < 0:
            body = "0." + "0" * (-exponent - 1) + digits
        elif 0 <= exponent < max(plain_below, len(digits)):
            body = f"{digits[: exponent + 1].ljust(exponent + 1, '0')}.{digits[exponent + 1 :]}".rstrip(".")
        else:
            body = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"
        return "-" + body if negative else body

    def __str__(self) -> str:
        return self.text()


def scaled(mantissa: fmpz, power: int) -> Rounded:
    """mantissa × 10^power, with every digit of the mantissa."""
    digits = str(abs(mantissa))
    return Rounded(mantissa < 0, digits, power + len(digits) - 1 if mantissa else 0)


class Numeral(NamedTuple):
    """A decimal as it was written, such as '-1.50e+07'. Any part may be empty. `numeral` reads one."""

    sign: str
    whole: str
    point: str
    places: str
    power: str  # with its own sign

    @property
    def mantissa(self) -> str:
        """The text without its power of ten."""
        return self.sign + self.whole + self.point + self.places


def numeral(text: str) -> Numeral:
    """The parts of a decimal. Raises InputError for any other text."""
    if not (found := _DECIMAL.fullmatch(text.strip())):
        raise InputError(f"{excerpt(text)} is not a number; write one like 0.15, 1e-30 or 3/20")
    return Numeral(*found.groups(""))


def rational(text: str) -> fmpq:
    """The exact value of a decimal or a fraction, such as '0.15', '-1e-30' or '3/20'."""
    if short := _SHORT_DECIMAL.fullmatch(text):  # a table reads many of these
        return fmpq(int(short[1] + short[2]), 10 ** len(short[2]))
    top, slash, bottom = text.partition("/")
    if slash and "/" not in bottom and (denominator := rational(bottom)):
        return rational(top) / denominator
    sign, whole, _, places, power = numeral(text)
    exponent = fmpz(power.lstrip("+")) if power else 0
    if abs(exponent) > MAX_EXPONENT:
        raise InputError(f"the exponent of {excerpt(text)} is past the limit of ±{MAX_EXPONENT:,}")
    digits, shift = fmpz(whole + places), int(exponent) - len(places)
    value = fmpq(digits * fmpz(10) ** shift) if shift >= 0 else fmpq(digits, fmpz(10) ** -shift)
    return -value if sign == "-" else value


def exact_float(value: float) -> fmpq:
    """The rational that a float is."""
    return fmpq(*value.as_integer_ratio())
