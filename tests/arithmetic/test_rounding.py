import json
from decimal import Context, Decimal

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify.arithmetic.recorded_numbers import ends, read
from verify.arithmetic.rounding import enclose, rounded
from verify.enclosures.balls import ball, precision

fractions = st.builds(fmpq, st.integers(), st.integers(1) | st.sampled_from([2, 8, 1000, 10**40]))


def digits_and_exponent(text):
    mantissa, _, power = text.partition("e")
    sign, digits, exponent = Decimal(mantissa).as_tuple()
    return (sign, digits, exponent + int(power or 0)) if any(digits) else 0


def test_the_reference_points_to_the_fiftieth_digit(data):
    points = json.loads((data / "points.json").read_text())
    assert len(points) == 160
    for point in points:
        for function in ("F", "dF_dnu", "dF_dv"):
            ours = verify.evaluate("{}({gamma}, {nu}, {v})".format(function, **point))
            assert digits_and_exponent(ours) == digits_and_exponent(point[f"{function}_50"]), (function, point)


@given(fractions, st.integers(1, 30))
def test_rationals_round_as_decimal_does(value, digits):
    expected = Context(prec=digits).divide(int(value.p), int(value.q))
    assert Decimal(str(rounded(value, digits))) == expected
    with precision(400):
        from_ball = rounded(ball(value), digits)
    assert from_ball is None or Decimal(str(from_ball)) == expected


@given(fractions, st.integers(1, 30), st.integers(-(10**30), 10**30))
def test_enclosures_round_outward(value, digits, power):
    with precision(200):
        x = ball(value).sin() * arb(2) ** power
        lower, upper = ends(enclose(x, digits))
    with precision(600):
        assert ball(read(lower)) <= x <= ball(read(upper))


def test_a_ball_across_a_tie_gives_no_digits():
    assert rounded(arb("0.1249", "0.0002"), 2) is None


@pytest.mark.parametrize(
    ("formula", "digits", "expected"),
    [
        ("0.65625", 4, "0.6562"),
        ("0.65635", 4, "0.6564"),
        ("9.5", 1, "1e1"),
        ("0." + "1" * 50 + "5 + 1e-80", 50, "0." + "1" * 49 + "2"),
        ("0.15", 30, "0.15" + "0" * 28),
        ("sqrt(2)*sqrt(8)/32", 2, "0.12"),
        ("sqrt(2)*sqrt(3) - sqrt(6)", 5, "0"),
        ("phi(1e10/sqrt(3)) - phi(-1e10/sqrt(3))", 5, "0"),
        ("0.125 + Phi(-1e30)", 2, "0.13"),
        ("0.135 - Phi(-1e30)", 2, "0.13"),
        ("F(1, 3, 0.01)", 6, "1.37001e-91"),
        ("F(1, 0.3, 1e-12)", 6, "0.700000"),
        ("Phi(10) - Phi(9)", 5, "1.1285e-19"),
        ("Phi(21) - Phi(20)", 5, "2.7536e-89"),
        ("Phi(-10)", 5, "7.6199e-24"),
        ("Phi(-40)", 5, "3.6559e-350"),
        ("Phi(-10^6)", 3, "9.44e-217147240959"),
        ("integral(exp(-0.8*x)*x, x, 0, 1)", 6, "0.298762"),
        ("sqrt(2*pi/1.6)*integral(phi(sqrt(1.6)*x)*sqrt(1.6), x, -3, -0.2)", 6, "0.792798"),
        ("9^9^9", 4, "4.281e369693099"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_values_on_which_libraries_are_silently_wrong(formula, digits, expected):
    assert verify.evaluate(formula, digits=digits) == expected


def test_ten_thousand_digits():
    assert verify.evaluate("1/3 + Phi(1) + Phi(-1)", digits=10_000) == "1." + "3" * 9999
    assert verify.evaluate("A_n", digits=10_000).startswith(verify.evaluate("A_n")[:-2])


def test_digits_that_no_precision_settles_are_not_printed():
    with pytest.raises(verify.UndecidedError):
        verify.evaluate("log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2))")


@pytest.mark.parametrize(
    "formula", ["tan(pi/2)", "0*tan(-7*pi/2)", "1/sin(pi)", "cos(pi/2)^-2", "Gamma(sin(pi) - 3)", "log(sin(2*pi))"]
)
def test_a_pole_that_no_ball_settles_has_no_value(formula):
    with pytest.raises(verify.InputError, match="has no value here"):
        verify.evaluate(formula)


def test_a_point_next_to_a_pole_has_a_value():
    assert verify.evaluate("tan(pi/2 + 1e-2000)", digits=3) == "-1.00e2000"
    assert verify.evaluate("1 if cos(pi/2) == 0 else tan(pi/2)", digits=3) == "1.00"
