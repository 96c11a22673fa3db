import pickle
from contextlib import suppress

import pytest
from flint import fmpq
from formulas import conditions, quantities
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import InputError
from verify.formula.constants import folded
from verify.formula.decimals import rational
from verify.formula.parser import parse
from verify.formula.text import exact_text, text


@given(quantities | conditions)
def test_text_parses_back_to_the_same_formula(formula):
    assert folded(parse(text(formula))) is folded(formula)


@given(st.builds(fmpq, st.integers(), st.integers(1) | st.integers(0, 80).map(lambda k: 10**k)))
def test_exact_text_is_exact(value):
    assert rational(exact_text(value)) == value


@settings(max_examples=500)
@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from([*"x1.e,()[]+-*/^<=:'", "if ", "not ", "F", "at", "lambda "])).map("".join)
)
def test_any_text_is_a_formula_or_an_input_error(source):
    with suppress(InputError):
        assert parse(text(parse(source))) is parse(source)


@pytest.mark.parametrize(
    ("source", "meaning"),
    [
        ("a*b^2+1", "(a*(b**2))+1"),
        ("-x^2", "-(x**2)"),
        ("2^3^2", "2**(3**2)"),
        ("0 < x <= 1", "0 < x and x <= 1"),
        ("min(a, b, c)", "min(min(a, b), c)"),
        ("a +\n\tb", "a + b"),
    ],
)
def test_precedence(source, meaning):
    assert parse(source) is parse(meaning)


def test_literals_never_pass_through_doubles():
    assert parse("0.15").label == fmpq(3, 20)
    assert parse("1e-400").label == fmpq(1, 10**400)
    assert parse("0." + "3" * 5000).label == fmpq(10**5000 // 3, 10**5000)


def test_nothing_is_simplified():
    assert text(parse("x/x + sqrt(x)^2 - 0")) == "x/x + sqrt(x)^2 - 0"


def test_a_formula_survives_pickling_as_the_same_object():
    assert pickle.loads(pickle.dumps(parse("F(1, x, 0.5)"))) is parse("F(1, x, 0.5)")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("__import__('os').system('true')", "not part of the formula language"),
        ("x.real", "not part of the formula language"),
        ("[x for x in y]", "not part of the formula language"),
        ("√x", "write sqrt"),
        ("x > 0 # and x < 1", "not allowed"),
        ("0,15", "decimals take a point"),
        ("2x", "products with"),
        ("|x| < 1", r"abs\(x\)"),
        ("1" * 5000, "4,300 digits"),
        ("0x10", "not a number"),
        ("exp(1, 2)", r"exp\(x\)"),
        ("1e999999999999", "limit"),
        ("(" * 10_000 + "1" + ")" * 10_000, "nested"),
        ("-" * 10_000 + "1", "nested"),
        ("1" + "+1" * 100_000, "limit"),
        ("", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        parse(source)
