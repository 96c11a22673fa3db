"""A value, written in the style in which an author typed a number."""

from flint import fmpq, fmpz

from verify.claims.printed import MAX_GROWTH, Rounding
from verify.claims.typed_numbers import typed_number
from verify.errors import InputError
from verify.formula.decimals import Numeral

TEN = fmpq(10)


def restyled(typed: str, value: fmpq, rounding: Rounding = "nearest") -> str:
    """A value with as many decimal places as `typed`, or after d.dd × 10^n with as many significant digits.

    >>> [restyled(typed, fmpq(9996, 10**6)) for typed in ("0.0863", "9.99e-3", "4.0%", "1/2", "0.5")]
    ['0.0100', '1.00e-2', '1.0%', '2499/250000', '0.01']
    """
    number = typed_number(typed)
    if number.is_fraction:
        return number.with_fraction(value)
    old, value = number.numeral, value * (100 if number.is_percentage else 1)
    places, significant = len(old.places), len((old.whole + old.places).lstrip("0"))
    if old.power and value and len(old.whole) == 1 and old.whole != "0":
        return number.with_numeral(_scientific(value, places, rounding))
    power = int(old.power or 0)
    units = _rounded(value / TEN ** (power - places), rounding)
    if old.power and value and significant and (not units or abs(units) == 10**places):  # 1.0e3 has a narrower range
        return number.with_numeral(_scientific(value, significant - 1, rounding))
    if value and significant and not units:  # no digit would be left
        places = significant - 1 - int(_scientific(value, significant - 1, rounding).power)
        units = _rounded(value * TEN**places, rounding)
    if max(len(str(units)), places) > len(old.whole + old.places) + MAX_GROWTH:
        raise InputError(f"it would take over {MAX_GROWTH} more digits; type it as in 1.0\\times10^{{-9}}")
    return number.with_numeral(_numeral(units, places, old.power))


def _scientific(value: fmpq, places: int, rounding: Rounding) -> Numeral:
    power = len(str(abs(value.p))) - len(str(value.q))
    power -= abs(value) < TEN**power
    units = _rounded(value / TEN ** (power - places), rounding)
    if abs(units) == 10 ** (places + 1):
        units, power = units // 10, power + 1
    return _numeral(units, places, str(power))


def _rounded(value: fmpq, rounding: Rounding) -> fmpz:
    return value.ceil() if rounding == "up" else value.floor() if rounding == "down" else fmpz(value.round())


def _numeral(units: fmpz, places: int, power: str) -> Numeral:
    digits = str(abs(units)).zfill(places + 1)
    cut = len(digits) - places
    return Numeral("-" * (units < 0), digits[:cut], "." * (places > 0), digits[cut:], power)
