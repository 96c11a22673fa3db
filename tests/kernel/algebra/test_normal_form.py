from random import Random

import pytest
from flint import fmpq
from formulas import points, quantities
from hypothesis import given, settings

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.scope import Scope
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import ZERO
from verify.kernel.algebra import laws, normal_form, ring, writer
from verify.kernel.algebra.normal_form import at_point, identical, simplified, vanishes_with
from verify.kernel.algebra.signs import Signs

SCOPE = Scope.of(["x", "y", "b", "gamma", "nu", "v"], {})


def is_identity(equation, given="True"):
    return identical(*SCOPE.condition(equation).args, Signs().given(SCOPE.condition(given)))


@pytest.mark.parametrize(
    "equation",
    [
        "sqrt(2)*sqrt(3) == sqrt(6)",
        "sqrt(12) == 2*sqrt(3)",
        "sqrt(3 + 2*sqrt(2))*x == (1 + sqrt(2))*x",
        "(2 + sqrt(5))^(1/3) - (sqrt(5) - 2)^(1/3) == 1",
        "abs(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))*x == 0",
        "floor(1/(sqrt(2) - 1) - sqrt(2)) == 1",
        "ceil(log(2^186)/log(2)) + floor(pi) + floor(2.9) == 191",
        "abs(y - sqrt(1/2)) == abs(y - sqrt(2)/2)",
        "2^1e-200*2^1e-200 == 4^1e-200",
        "exp(0.12345)*exp(0.54321) == exp(0.66666)",
        "exp(x) == exp(x/2)^2",
        "exp(1/(x + 1))*exp(x/(x + 1)) == exp(1)",
        "log(exp(x)) + exp(0) == x + 1",
        "exp(log(x*y)) == x*y",
        "exp(x)*exp(x/97)*exp(x/89) == exp(x + x/97 + x/89)",
        "exp(5000*x) == exp(x)^5000",
        "x^0.333*x^(1/7) == x^(0.333 + 1/7)",
        "log((1 + x)^200) == 200*log(abs(1 + x))",
        "log2(8*x) == 3 + log2(x)",
        "2^log2(x) == x",
        "sqrt(x^2) == abs(x)",
        "sqrt((sqrt(x) + 1)^2) == sqrt(x) + 1",
        "sqrt(x^2*y)^2 == x^2*y",
        "sqrt(x/y)^2 == x/y",
        "x^(1/2)*x^(1/3) == x^(5/6)",
        "abs(x - 1) == sqrt(x - 1)^2",
        "abs(x*y) == abs(x)*abs(y)",
        "abs(x - x) == 0",
        "(-1)^(x + 1) == -(-1)^x",
        "(-1)^(2*x) == (-1)^x*(-1)^x",
        "(-1)^20001 == -1",
        "(x - x - 1)^2000001 == -1",
        "(y^x)^-1 == y^-x",
        "(x^(1/3))^y == x^(y/3)",
        "min(x, y) + max(x, y) == x + y",
        "min(x, y) == (x if x < y else y)",
        "(1 if iff(x > 0, y > 0) else 0) == (1 if implies(x > 0, y > 0) and (x > 0 or not y > 0) and True else 0)",
        "Phi(x) + Phi(-x) + Phi(0) == 3/2",
        "sqrt(Phi(x^2)^2) == Phi(x^2)",
        "floor(x + y) == floor(y + x)",
        "(x + y + b + nu + 1)^500 == (1 + nu + b + y + x)^500",
        "diff(F(1, F(1, x, v), v), x) == dF_dnu(1, F(1, x, v), v)*dF_dnu(1, x, v)",
        " + ".join(f"Phi(x + {k})" for k in range(30)) + " == 30 - " + " - ".join(f"Phi(-x - {k})" for k in range(30)),
    ],
)
def test_identities(equation):
    assert is_identity(equation)


@pytest.mark.parametrize(
    ("equation", "given"),
    [
        ("b^y == exp(y*log(abs(b)))", "b > 0"),
        ("(b^x)^y == b^(x*y)", "b > 0"),
        ("sqrt(x^2) == x", "x >= 0"),
        ("sqrt(x^2) == -x", "x <= 0"),
        ("sqrt((x - y)^2) == x - y", "x > y"),
        ("abs(2*y - 2*x) == 2*(x - y)", "x > y"),
        ("abs(x*y) == x*y", "x*y > 0"),
        ("sqrt(x^2*y) == x*sqrt(abs(y))", "x > 0"),
        ("0^x == 0", "x > 0"),
        ("x + y == y", "x == 0"),
        ("F(gamma, nu, v) == ramp(gamma, nu)", "v == 0"),
        ("F(gamma, gamma/2, v)*ramp(gamma, x) == 0", "x > gamma and x > 0 and gamma > 0 and v > 0"),
    ],
)
def test_a_law_needs_its_signs(equation, given):
    assert is_identity(equation, given)
    assert not is_identity(equation)


@pytest.mark.parametrize(
    "equation",
    [
        "sqrt(x^2*y) + abs(y) == sqrt(x^2*y) + y",  # at x = 0, y may be negative
        "(sqrt(x)*0 if x > 0 else 0) + abs(x) == x",
        "(x/x if x != 0 else 0) == 1",
        "x^y*0 + abs(x) == x",
        "(-1)^(2*x) == 1",
        "floor(x) == x",
        "floor(exp(1e30)) == 0",
        "floor(log(exp(1e-20000) - 2e-20000)) == 0",
        "sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2) + 1e-5000",
        "dF_dv(gamma, nu, v) == (phi((gamma - nu)/sqrt(v)) - phi(nu/sqrt(v)))/(gamma*sqrt(v))",
        "9^9^9 == x",
        "3^9000^1*x == (3^9000)^9000",
        "x^(1/4001)*x^(1/3) == x^(1/3999)*x^(1/2)",
        "x^150000*x^150000 == 0",
        "abs((x + y + b + nu + 1)^9 - 3) == 0",
    ],
)
def test_what_is_false_is_not_accepted(equation):
    assert not is_identity(equation)


@pytest.mark.parametrize(
    ("module", "limit", "equation"),
    [
        (ring, "MAX_WORK", "(x + y)^2 == x^2 + 2*x*y + y^2"),
        (ring, "MAX_TERMS", "(x + y)^2 == x^2 + 2*x*y + y^2"),
        (ring, "MAX_FACTORED_TERMS", "(1 if x^2 + 2*x*y + y^2 >= 0 else 0) == 1"),
        (ring, "MAX_BITS", "sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)"),
        (laws, "MAX_FACTORED_TERMS", "exp(x)*exp(y) == exp(x + y)"),
        (writer, "MAX_PASSES", "sqrt(x)*x^(1/3) == x^(5/6)"),
        (normal_form, "MAX_CASES", "abs(x) == (x if x > 0 else -x)"),
    ],
)
def test_past_a_limit_an_identity_stays_open(monkeypatch, module, limit, equation):
    assert is_identity(equation)
    monkeypatch.setattr(module, limit, 0)
    assert not is_identity(equation)


def test_what_cannot_be_written_comes_back_as_it_is(monkeypatch):
    for source in ("(x + 0) if x > 0 else 1", "1/(x - x)"):
        assert simplified(formula := SCOPE.quantity(source)) is formula
    monkeypatch.setattr(normal_form, "RING_SIZES", (1,))
    assert simplified(formula := SCOPE.quantity("x + y - y")) is formula


@pytest.mark.parametrize(
    ("formula", "zero", "expected"),
    [
        ("(x^2 - 2)*exp(x)/(x + 5)", "x^2 - 2", True),
        ("x - sqrt(2)", "x^2 - 2", False),
        ("x^2 - 3", "x^2 - 2", False),
        ("x", "y - y", False),
    ],
)
def test_multiples(formula, zero, expected):
    assert vanishes_with(SCOPE.quantity(formula), (SCOPE.quantity(zero),)) is expected


@settings(max_examples=400)
@given(quantities, points)
def test_a_normal_form_has_the_value_of_its_formula(formula, point):
    with precision(400):
        try:
            value = ball(Balls(point).value(compiled(formula)))
        except (Undefined, Unsettled):
            return
        for form in (simplified(formula), at_point(formula, point)):
            try:
                assert value.overlaps(ball(Balls(point).value(compiled(form))))
            except Unsettled:
                continue


TINY = [  # each is positive, and cancels through the digits of its t
    "sqrt(1 + {t}) - 1",
    "log(1 + {t}) - {t}/2",
    "exp({t}) - 1 - {t}",
    "(1 + {t})^(1/3) - 1",
    "Phi({t}) - 1/2",
    "phi(0) - phi({t})",
    "sqrt(2 + {t})*sqrt(3) - sqrt(6)",
    "sqrt(3 + 2*sqrt(2) + {t}) - 1 - sqrt(2)",
    "-log(exp({t}) - 2*{t})",
    "log2(8 + {t}) - 3",
]
POSITIVE = ["c", "c*exp(x)", "x*(1 + x/(x*c))", "c/(1 + x^2)", "log(1 + c)", "x*c + c^2", "sqrt(c)*x", "exp(c*x) - 1"]
FALSE = [  # for every u > 0
    "abs(u) == -u",
    "u == 0",
    "sqrt(u^2) == -u",
    "max(u, 0) == 0",
    "min(u, 0) == u",
    "(1 if u > 0 else 0) == 0",
    "floor(-u) == 0",
    "ceil(u) == 0",
    "exp(u) == 1",
    "Phi(u) == Phi(-u)",
    "log(x + u) == log(x)",
    "F(1, 0, u) == 1",
    "ramp(1, u) == 1",
    "0^u == 1",
]


def test_no_false_identity_is_accepted_around_a_long_cancellation():
    rng, signed = Random(0), 0
    for _ in range(150):
        tiny = rng.choice(TINY).format(t=f"{rng.randint(1, 9)}e-{round(50 * 100 ** rng.random())}")
        scope = Scope.of(["x"], {"c": tiny, "u": rng.choice(POSITIVE)})
        signs = Signs().given(scope.condition(rng.choice(["x > 0", "x > 0 and c > 0"])))
        assert not identical(*scope.condition(equation := rng.choice(FALSE)).args, signs), (scope, equation)
        signed += identical(*scope.condition("abs(c) == c").args, Signs())
    assert signed > 140  # and not for want of seeing the signs


def test_tails_are_all_that_is_left_at_a_point():
    gap = SCOPE.quantity("F(1, sqrt(2)/4, v) - (1 - sqrt(2)/4)")
    left = at_point(gap, {"v": fmpq(1, 10**20)})
    assert left is not ZERO
    assert decide(compiled(SCOPE.condition("F(1, sqrt(2)/4, 1e-20) < 1 - sqrt(2)/4")), {}) is Truth.TRUE


def test_nothing_is_learnt_from_a_fact_that_holds_only_outside_its_domain():
    assert not is_identity("abs(x) == -x", "(-x)^(-1/2) + x != 0")
    assert not is_identity("x == 0", "1/(x - x) == 0")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("digamma(x + 1)", "digamma(x) + 1/x"),
        ("digamma(x - 2)", "digamma(x) - 1/(x - 1) - 1/(x - 2)"),
        ("digamma(-1/2)", "digamma(1/2) + 2"),
        ("polygamma(1, x + 1)", "polygamma(1, x) - 1/x^2"),
        ("polygamma(2, x)", "polygamma(2, x + 2) - 2/x^3 - 2/(x + 1)^3"),
        ("polygamma(y, x) + digamma(x/2) + digamma(x)", "digamma(x) + digamma(x/2) + polygamma(y, x)"),
    ],
)
def test_the_recurrence_of_the_polygamma_functions(left, right):
    assert is_identity(f"{left} == {right}")
    assert is_identity(f"{right} == {left}")
    assert (
        decide(compiled(SCOPE.condition(f"abs({left} - ({right})) < 1e-20")), {"x": fmpq(2, 7), "y": fmpq(3)})
        is Truth.TRUE
    )


@pytest.mark.parametrize(
    "equation",
    [
        "digamma(x + 1) == digamma(x) + 1/(x + 1)",
        "digamma(x + 1/2) == digamma(x)",
        "polygamma(1, x + 1) == polygamma(1, x) + 1/x^2",
        "polygamma(2, x + 1) == polygamma(2, x) + 1/x^3",
        "polygamma(1, x + 1) == polygamma(2, x) - 1/x^2",
        "polygamma(1, x) == digamma(x)",
        "polygamma(y, x + 1) == polygamma(y, x) - 1/x^2",
    ],
)
def test_the_recurrence_relates_only_whole_steps_at_one_order(equation):
    assert not is_identity(equation)
