"""Decimals: `Rounded` is a value with its significant digits, and `Numeral` is the text of one, in its parts."""

from typing import NamedTuple

from flint import fmpz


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
    """A decimal as it was written, such as '-1.50e+07'. Any part may be empty. `parser.numeral` reads one."""

    sign: str
    whole: str
    point: str
    places: str
    power: str  # with its own sign

    @property
    def mantissa(self) -> str:
        """The text without its power of ten."""
        return self.sign + self.whole + self.point + self.places
