"""Conditions on fixed numbers: Coq accepts the true ones, and a false one gets no proof."""

import pytest

from verify.claims.scope import Scope
from verify.coq.context import Context
from verify.coq.numbers import enclosures
from verify.coq.numbers.decider import about_numbers
from verify.coq.syntax import NotExportedError
from verify.formula.tree import node

SCOPE = Scope.of(["a", "b"], {})

TRUE = [
    "1/3 + 1/6 == 0.5 and 2^10 != 1000 and not (-1/3 > 0)",
    "1/(-1.1) == -10/11 and 3/(-2) < -1/(1/3 - 1) and pi/(-2) < -1.5 and (-2)^-3 == -1/8",
    "1 > 2 or implies(pi > 4, 1 == 0)",
    "sqrt(9/4) == 1.5 and 8^(2/3) == 4 and 2^-3 == 0.125 and 0^0.5 == 0 and log2(1/8) == -3 and log10(100) == 2",
    "exp(0) == 1 and log(1) == 0 and sin(0) == 0 and cos(0) == 1 and atan(0) == 0 and Phi(0) == 1/2",
    "sqrt(2)^2 == 2 and exp(1)*exp(2) == exp(3)",
    "floor(100*pi) == 314 and ceil(-exp(1)) == -2 and floor(-3) == -3",
    "abs(3 - pi) < 0.15 and min(pi, 3) == 3 and max(pi, 3) > 3.14 and (1 if exp(1) > 3 else 2) == 2",
    "1.41421356237309504880168872420969807856 < sqrt(2) < 1.41421356237309504880168872420969807857",
    "0 < exp(-2000) < 1e-800 and exp(2000) > 1e800",
    "1.6 < pi^(1/2)*tanh(2) < 1.71 and 0.54 < atanh(0.5) < 0.55 and 1.55 < tan(1) < 1.56",
    "0.52 < asin(0.5) < 0.53 and asin(-1) < -1.57",
    "0.8413447 < Phi(1) < 0.8413448 and 0.9213 < Phi(sqrt(2)) < 0.9214",
    "6.22e-16 < Phi(-8) < 6.23e-16 and Phi(20) > 0.999999 and Phi(-100) < 1e-100",
    "0.8427 < erf(1) < 0.8428 and 0.00467 < erfc(2) < 0.00468 and 0.2419 < phi(1) < 0.242",
    "F(2, 0.5, 0) == 0.75 and 0.6 < F(2, 0.5, 3) < 0.7",
]


def case(source, *equations):
    goal = SCOPE.condition(source)
    return goal, lambda known: about_numbers(known, goal), list(map(SCOPE.condition, equations))


@pytest.mark.coq
def test_true_conditions_are_accepted(accepts_all):
    accepts_all([*map(case, TRUE), case("1.09 < log(a) < 1.1 and a > b", "a == b + 1", "b == 2")])


@pytest.mark.parametrize("source", TRUE, ids=lambda source: source[:30])
def test_a_false_condition_gets_no_proof(source):
    assert about_numbers(Context(), SCOPE.condition(source))
    with pytest.raises(NotExportedError, match="cannot show"):
        about_numbers(Context(), node("not", SCOPE.condition(source)))


@pytest.mark.coq
def test_coq_refuses_a_wrong_enclosure(refusals, monkeypatch):
    monkeypatch.setitem(enclosures._OPERATIONS, "exp", enclosures._OPERATIONS["cos"])
    assert refusals([case("exp(1) < 1"), case("exp(1) > 0.5")]).keys() == {0}


def test_a_function_that_the_library_lacks_is_named():
    with pytest.raises(NotExportedError, match="has no Gamma"):
        about_numbers(Context(), SCOPE.condition("Gamma(1/2) > 1"))
