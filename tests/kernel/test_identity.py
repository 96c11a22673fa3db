"""The rule `identity` works, and refuses when any one of its side conditions is missing."""

import pytest


def test_the_difference_must_vanish(failure):
    assert not failure("True", [], '{ identity = "Phi(x) + Phi(-x) == 1" }')
    assert failure("True", [], '{ identity = "Phi(x) + Phi(-x) == 1 + 1e-60" }')


def test_both_sides_must_be_defined(failure):
    assert "to be defined" in failure("True", [], '{ identity = "x/x == 1" }')
    assert "to be defined" in failure("True", [], '{ identity = "x == exp(log(x))" }')


def test_a_sign_must_be_known(failure):
    assert not failure("True", ["x > 0"], '{ identity = "sqrt(x^2) == x" }')
    assert failure("True", [], '{ identity = "sqrt(x^2) == x" }')


def test_the_laws_of_powers_hold_under_the_signs_in_force(failure):
    step = '{ identity = "x^y == exp(y*log(abs(x)))" }'
    assert not failure("True", ["x > 0"], step)
    assert failure("True", ["x < 0", "floor(y) == y"], step).startswith("step 1 needed")


@pytest.mark.parametrize(
    "g",
    [
        "(log(1 + 1e-200) - 0.5e-200)/exp(x)",
        "(log(1 + 1e-9) - 1e-10)*exp(x)",
        "log(exp(x)*(sqrt(1 + 1e-40) - 1e-41)) - x - 1e-50",
    ],
)
def test_a_logarithm_near_one_keeps_its_sign(failure, g):
    """Each g is positive. With the root, no trial at positive points can show that the identity is false."""
    assert failure("True", ["x < 0"], f'{{ identity = "abs({g})*sqrt(-x) == -({g})*sqrt(-x)" }}')


def test_it_is_an_equation(failure):
    assert "one equation" in failure("x < x", [], '{ identity = "x < x" }')
