import pytest

from verify.claims.scope import Scope
from verify.coq.calculus.slopes import JUMPS_AT_ITS_END, continuity_proof, slope_proof
from verify.formula.derivative import continuous, slope, smooth
from verify.formula.tree import name, node
from verify.functions import FUNCTIONS

pytestmark = pytest.mark.coq

SCOPE, T = Scope.of(["t", "a", "b"], {}), name("t")
ARGUMENTS = ("t*a", "t + b", "t^2", "exp(t)")
CALLS = [f"{f.name}({', '.join(ARGUMENTS[: len(f.parameters)])})" for f in FUNCTIONS.values() if f.coq]
OPERATIONS = [
    *("a", "-t", "-exp(t) - exp(t)", "1*t + t*0 + -1*t", "t/a", "a/t", "1/t", "t/(1 + t)", "F(a, t, b)"),
    *("t^0", "t^1", "t^2", "(-t)^5", "t^-1", "t^-2", "t^0.5", "t^(1/3)", "t^(1 + 1)", "t^(1 - 1)", "t^(4 - 1)"),
    *("t^a", "t^(a + 0)", "a^t", "1^t", "2^(-t)", "t^t", "(1 + 1/t)^(t + 1)", "where(t^2, t > 1)"),
    "log(t) if t > 1 else t^2",
    "sqrt(t) if a > 0 else 1/t",
    "log(t) if t > 0 and log(t) < 1 and a != t else 0",
    "t if t <= 0 or 1/t >= a else -t",
    "t if not implies(t == a, iff(t > 1, t > b)) else 1",
]
FORMULAS = [SCOPE.quantity(source) for source in (*CALLS, *OPERATIONS)]


def slope_case(f, claimed):
    return node("has_slope", f, T, claimed), lambda known: slope_proof(known, f, "t"), [smooth(f, "t")]


def test_the_slope_of_each_operation_is_its_derivative(accepts_all):
    accepts_all([slope_case(f, slope(f, "t")) for f in FORMULAS])


def test_each_operation_is_continuous_where_the_kernel_says(accepts_all):
    def case(f):
        condition = smooth(f, "t") if f.op in JUMPS_AT_ITS_END else continuous(f, "t")
        return node("is_continuous", f, T), lambda k: continuity_proof(k, f, "t"), [condition]

    accepts_all(list(map(case, FORMULAS)))


def test_a_wrong_slope_is_refused(refusals):
    assert refusals([slope_case(SCOPE.quantity("cos(t)"), SCOPE.quantity("sin(t)"))]).keys() == {0}
