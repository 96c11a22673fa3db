"""What rounds to printed digits, against the standard library's decimal rounding."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

import pytest

import verify
from verify.arithmetic.pointwise import Truth, decide
from verify.claims.printed import PrintedDigits, printed_digits, rounding_range, rounds_to
from verify.formula.decimals import rational
from verify.formula.evaluator import compiled
from verify.formula.parser import parse

PLAIN = ["0", "0.00", "1", "2", "10", "100", "0.10", "1.00", "0.999", "12.5", "5.", ".5"]
SCIENTIFIC = ["1e-5", "1.0e-5", "1.00e3", "1.e0", "1.0E+2", "9e-6", "9.9e-6", "1.1e-5", "2e7", "2.23e-16"]


def by_decimal(value, digits, mode=ROUND_HALF_EVEN):
    printed = Decimal(digits)
    if "e" in digits.lower():
        return Context(prec=len(printed.as_tuple().digits), rounding=mode).plus(value) == printed
    return value.quantize(printed, mode) == printed


@pytest.mark.parametrize("sign", ["", "-", "+"])
@pytest.mark.parametrize("size", PLAIN + SCIENTIFIC)
def test_the_range_and_the_condition_agree_with_decimal_at_every_tie(sign, size):
    digits = sign + size
    unit = Decimal(1).scaleb(Decimal(digits).as_tuple().exponent)
    for distance in ("0", "0.0499", "0.05", "0.0501", "0.4999", "0.5", "0.5001", "1"):
        for value in (Decimal(digits) + side * Decimal(distance) * unit for side in (-1, 1)):
            expected = by_decimal(value, digits)
            condition = compiled(parse(rounds_to(str(value), digits, exact=False)))
            assert (rational(str(value)) in rounding_range(digits)) is expected, value
            assert decide(condition, {}) is (Truth.TRUE if expected else Truth.FALSE), value


@pytest.mark.parametrize(
    ("typed", "exact", "read"),
    [
        (" 0.50 ", False, PrintedDigits("0.50")),
        ("0.50", True, PrintedDigits("0.50", exact=True)),
        ("-1/2", False, PrintedDigits("-1/2", exact=True)),
        ("1,760", True, PrintedDigits("1760", exact=True)),
        ("-1,000,000", True, PrintedDigits("-1000000", exact=True)),
    ],
)
def test_digits_are_read_once(typed, exact, read):
    assert printed_digits(typed, exact=exact) == read


@pytest.mark.parametrize(("typed", "exact"), [("1,760", False), ("0,760", True), ("1,76", True), ("1/0", True)])
def test_digits_that_could_mean_two_things_or_nothing_are_refused(typed, exact):
    with pytest.raises(verify.InputError, match="is not a number"):
        printed_digits(typed, exact=exact)


@pytest.mark.parametrize(("round", "mode"), [("up", ROUND_CEILING), ("down", ROUND_FLOOR)])
@pytest.mark.parametrize("sign", ["", "-"])
def test_rounding_up_and_down_agree_with_decimal_at_every_end(sign, round, mode):
    for digits in (sign + size for size in PLAIN + SCIENTIFIC):
        unit = Decimal(1).scaleb(Decimal(digits).as_tuple().exponent)
        for distance in ("0", "0.001", "0.099", "0.1", "0.101", "0.999", "1", "1.001"):
            for value in (Decimal(digits) + side * Decimal(distance) * unit for side in (-1, 1)):
                expected = by_decimal(value, digits, mode)
                condition = compiled(parse(rounds_to(str(value), digits, exact=False, round=round)))
                assert (rational(str(value)) in rounding_range(digits, round)) is expected, (value, digits)
                assert decide(condition, {}) is (Truth.TRUE if expected else Truth.FALSE), (value, digits)
