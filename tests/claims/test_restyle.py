from random import Random

import pytest
from flint import fmpq

from verify.claims.printed import printed_digits, rounding_range
from verify.claims.restyle import restyled
from verify.formula.decimals import rational

CASES = [
    ("0.0863", "0.17255", "0.1726"),
    ("0.50", "0.125", "0.12"),
    ("9.99", "9.996", "10.00"),
    ("0.0863", "1.2345e-7", "0.000000123"),
    ("0.00", "1e-7", "0.00"),
    ("-0.5", "0", "0.0"),
    ("+.50", "0.25", "+.25"),
    ("$+$0.50", "-0.25", "$-$0.25"),
    ("−1.5", "-2.5", "−2.5"),
    ("$ 1.5 $", "-2.5", "$ -2.5 $"),
    (r"9.99\times10^{-3}", "0.009996", r"1.00\times10^{-2}"),
    (r"1.00 \cdot 10^{−2}", "0.00999", r"9.99 \cdot 10^{−3}"),
    (r"2\times10^5", "3e12", r"3\times10^{12}"),
    ("10^{-3}", "1e-4", "10^{-4}"),
    ("-10^{-3}", "2e-4", r"2\times10^{-4}"),
    ("10^3", "-2e4", r"-2\times10^4"),
    ("1.1×10⁻²", "2.2e-13", "2.2×10⁻¹³"),
    (r"\num{1.0E+02}", "5500", r"\num{5.5E+03}"),
    ("12.3e3", "456789", "456.8e3"),
    ("12.3e3", "960", "9.60e2"),
    (r"4.0\,\%", "0.1234", r"12.3\,\%"),
    (r"\SI{4.0}{\percent}", "0.05", r"\SI{5.0}{\percent}"),
    ("1{,}760", "1234567", "1{,}234{,}567"),
    ("1{,}760", "999", "999"),
    ("1,234,567", "1760", "1{,}760"),
    (r"1\,000.123\,45", "20000.5", r"20\,000.500\,00"),
    (r"\frac12", "-3/20", r"-\frac{3}{20}"),
    (r"\tfrac{-1}{2}", "2/3", r"\tfrac{2}{3}"),
    (r"1.5$\times$10$^{3}$", "0.025", r"2.5$\times$10$^{-2}$"),
    (r"1.5\times{10}^{3}", "0.025", r"2.5\times{10}^{-2}"),
    (r"{\bf\phantom{-}1.5\phantom{0}}", "2.5", r"{\bf\phantom{-}2.5\phantom{0}}"),
    (r"\num{4}\,\si{\percent}", "0.05", r"\num{5}\,\si{\percent}"),
    (r"\qty{4}{\%}", "0.05", r"\qty{5}{\%}"),
    ("1 / 2", "3/4", "3 / 4"),
]


@pytest.mark.parametrize(("typed", "value", "new"), CASES)
def test_style_and_precision_are_kept(typed, value, new):
    assert restyled(typed, rational(value)) == new


@pytest.mark.parametrize(
    ("typed", "value", "down", "up"),
    [("1.0", "-1.25", "-1.3", "-1.2"), ("1.0", "1.5", "1.5", "1.5"), ("1.0e0", "-9.99", "-1.0e1", "-9.9e0")],
)
def test_up_is_towards_infinity(typed, value, down, up):
    assert [restyled(typed, rational(value), way) for way in ("down", "up")] == [down, up]


@pytest.mark.parametrize("rounding", ["nearest", "up", "down"])
def test_what_is_written_reads_back_as_right_and_is_then_left_alone(rounding):
    rng = Random(rounding)
    for typed in [text for old, _, new in CASES for text in (old, new)] * 30:
        mantissa = rng.choice([0, 1, 5, 95, 995, 9995, 99999, 100001, 125, rng.randrange(10**9)])
        value = rng.choice([-1, 1]) * mantissa * fmpq(10) ** rng.randrange(-12, 4)
        new = restyled(typed, value, rounding)
        read = printed_digits(new, exact=False)
        assert value == rational(read.digits) if read.exact else value in rounding_range(read.digits, rounding)
        assert printed_digits(restyled(new, rational(read.digits), rounding), exact=False).digits == read.digits
