from random import Random

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.arithmetic import quick_rounding
from verify.arithmetic.recorded_numbers import read
from verify.arithmetic.rounding import rounded
from verify.enclosures.balls import precision
from verify.errors import InputError
from verify.formula.decimals import rational


def with_bounds(text, offset):
    return text, quick_rounding.bounds_of(text, offset)


def clearly_rounded(value, digits):
    return quick_rounding.clearly_rounded([value], digits, with_bounds)[0]


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(
    head=st.text("0459", min_size=1, max_size=14).filter(lambda digits: digits.strip("0")),
    power=st.integers(-30, 30) | st.integers(-400, 400),
    sign=st.sampled_from([1, -1]),
    digits=st.integers(1, 6),
    width=st.integers(0, 20),
)
def test_the_quick_case_agrees_with_exact_rounding_at_both_ends(head, power, sign, digits, width):
    middle = sign * rational(f"{head}e{power}")
    ends = middle * (1 - fmpq(1, 10**width)), middle * (1 + fmpq(1, 10**width))
    with precision(200):
        found = clearly_rounded(arb(ends[0]).union(arb(ends[1])), digits)
    if found:
        spelt, bounds = found
        lower, upper = rational(bounds.lower), rational(bounds.upper)
        assert lower <= min(ends) <= max(ends) <= upper
        assert {str(rounded(end, digits)) for end in (lower, upper)} == {spelt}


def test_the_quick_case_takes_an_ordinary_ball_and_leaves_a_tie():
    with precision(200):
        assert clearly_rounded(-arb.pi(), 5)[0] == "-3.1416"
        assert clearly_rounded(arb(fmpq(19996, 10**4)) + arb.pi() / 10**7, 4)[0] == "2.000"
        assert clearly_rounded(arb(fmpq(99996, 10**5)) + arb.pi() / 10**7, 4) is None
        assert clearly_rounded(1 - arb.pi() / 10**21, 20) is None  # its double is 1, which has another exponent
        assert clearly_rounded(arb(fmpq(15, 100)), 1) is None
        assert clearly_rounded(arb(0, 1), 1) is None
        assert clearly_rounded(arb(1, 3), 1) is clearly_rounded(arb.nan(), 5) is clearly_rounded(fmpq(1, 3), 5) is None


@pytest.mark.parametrize("digits", [1, 3, 4, 5, 8, 50])
def test_a_column_of_every_size_and_sign_is_spelt_as_the_general_way_spells_it(digits):
    rng = Random(digits)
    powers = [*range(-12, 56), *range(-312, -296), *range(296, 312), -5000, 5000, 10**9] * 4
    with precision(300):
        values = [rng.choice([1, -1]) * arb(rng.uniform(1, 100)).sqrt() * arb(10) ** power for power in powers]
        found = quick_rounding.clearly_rounded(values, digits, with_bounds)
        assert found.count(None) <= (len(found) // 8 if digits == 1 else 2)  # 9.6 rounds to a power of ten
        for value, (spelt, bounds) in ((value, parts) for value, parts in zip(values, found, strict=True) if parts):
            assert spelt == str(rounded(value, digits))
            assert read(bounds.lower) < value < read(bounds.upper)


@pytest.mark.parametrize("digits", [1, 2, 3, 6])
@pytest.mark.parametrize("power", [-9, -2, 0, 1, 2, 5, 6])
def test_a_carry_goes_as_far_as_it_must(digits, power):
    for head in ("899999", "199999", "129999", "100000"):
        for more in ("0000", "0099", "0999", "4899", "4998", "5001", "5999", "9899", "9999"):
            exact = rational(f"0.{head[:digits]}{more}5e{power + 1}")
            with precision(200):
                spelt, bounds = clearly_rounded(arb(exact) + arb(0, 1e-40), digits)
            assert spelt == str(rounded(exact, digits))
            assert rational(bounds.lower) + rational(bounds.upper) == 2 * exact


@pytest.mark.parametrize("text", ["", "1/2", "1e" + "9" * 5000], ids=["empty", "fraction", "exponent"])
def test_an_offset_beside_unreadable_digits_is_bad_input(text):
    with pytest.raises(InputError):
        quick_rounding.bounds_of(text, 3)
