"""Sums, integrals and roots get the digits of their known values, and no digits where they have none."""

import itertools
import pickle

import mpmath
import pytest
from flint import arb, fmpq
from formulas import quantities, rationals, textbook
from hypothesis import given, settings

import verify
from verify.arithmetic.binders import pieces
from verify.arithmetic.binders.budget import METER
from verify.arithmetic.binders.envelopes import EnvelopeArithmetic
from verify.arithmetic.binders.tails import TailEnvelopes
from verify.claims.scope import Scope
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.formula.closures import DUMMY
from verify.formula.evaluator import Balls, compiled
from verify.formula.text import text
from verify.formula.tree import name, node, number, substitute


def quantile(p):
    return mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1)


def value(formula, **values):
    return verify.evaluate(formula, digits=30, setting="none", set=values)


@pytest.mark.parametrize(
    ("formula", "known"),
    [
        ("sum(k^3, k, 1, 100)", "5050^2"),
        ("sum(sum(j*k, j, 1, k), k, 1, 3)", "25"),
        ("1 + sum(log(k), k, 0, -1)", "1"),
        ("sum(2^-k, k, sqrt(4), 300)", "1/2 - 2^-300"),
        ("expect(exp(3*Z), Z)", "exp(9/2)"),
        ("expect(abs(Z - 1), Z)", "2*phi(1) + 2*Phi(1) - 1"),
        ("expect(ramp(2, 0.3 + 1.5*Z), Z)", "F(2, 0.3, 2.25)"),
        ("expect(ramp(1, 30 + Z), Z)", "F(1, 30, 1)"),
        ("expect(1 if Z > 30 else 0, Z)", "Phi(-30)"),
        ("expect(sum(Z^k, k, 0, 4), Z)", "5"),
        ("integral(max(0, phi(t - 1) - e*phi(t)), t, -inf, inf)", "Phi(-1/2) - e*Phi(-3/2)"),
        ("integral(1/(1 + t^2), t, inf, -inf)", "-pi"),
        ("integral(1/t, t, 3, 1)", "-log(3)"),
        ("integral(t^-1.5, t, 4, inf)", "1"),
        ("integral(1/sqrt(t), t, 0, 1)", "2"),
        ("integral(log(t), t, 0, 1)", "-1"),
        ("integral(sqrt(0.09 - t^2), t, -0.3, 0.3)", "0.045*pi"),
        ("integral(t/(exp(t) - 1), t, 0, inf)", "pi^2/6"),
        ("integral(exp(-sqrt(t)), t, 0, inf)", "2"),
        ("integral(1 - Phi(t), t, 0, inf)", "phi(0)"),
        ("integral(beta_cdf(t, 2, 2), t, 0.25, 0.5)", "0.080078125"),
        ("integral(beta_cdf(t, 1.5, 2.5), t, -1, 2)", "1.625"),
        ("integral(1 - chi2_cdf(t, 3), t, 0, inf)", "3"),
        ("integral(1 - chi2_cdf(t, 29), t, 0, inf)", "29"),
        ("integral(1 - chi2_cdf(t, 400), t, 0, inf)", "400"),
        ("integral(beta_cdf(t, 200.5, 99.5), t, 0, 1)", "99.5/300"),
        ("integral(1 - erf(t), t, 0, inf)", "1/sqrt(pi)"),
        ("integral(1 - tanh(t), t, 0, inf)", "log(2)"),
        ("integral(1 + tanh(t), t, -inf, 0)", "log(2)"),
        ("expect(log(abs(Z)), Z)", "(digamma(1) - log(2))/2"),
        ("integral(1/sqrt(abs(3*t - 1)), t, 2/3, -1)", "-2"),
        ("integral(Phi_inv(t), t, 1/4, 2/3)", "phi(Phi_inv(1/4)) - phi(Phi_inv(2/3))"),
        ("integral(abs(sin(t)), t, 0, 10)", "7 + cos(10)"),
        ("expect(cos(Z), Z)", "exp(-1/2)"),
        ("integral(floor(t), t, 0, 10.5)", "50"),
        ("integral(log(t) if t > 1 else 0, t, -5, e)", "1"),
        ("integral(phi(1000*(t - 1e6)), t, -inf, inf)", "0.001"),
        ("integral(phi(t) + phi(1e9*(t + 12345.678)), t, -inf, inf)", "1 + 1e-9"),
        ("root(x^3 - 2, x, -5, 5)", "2^(1/3)"),
        ("root(x^2 - 0.09, x, 0.3, 1)", "0.3"),
        ("root(log(x) - 1, x, 0, 10)", "e"),
        ("root(abs(x - 1) - x/2, x, 1, 9)", "2"),
        ("root(sum(x^k, k, 1, 2) - 1, x, 0, 1)", "(sqrt(5) - 1)/2"),
    ],
)
def test_known_values(formula, known):
    assert value(formula) == value(known)


@pytest.mark.parametrize(
    ("formula", "integrand", "stops"),
    [
        ("integral(chi2_cdf(t, 3), t, -1, 2)", lambda t: mpmath.gammainc(1.5, 0, t / 2, regularized=True), [0, 2]),
        ("integral(chi2_cdf(3, t), t, 1, 9)", lambda t: mpmath.gammainc(t / 2, 0, 1.5, regularized=True), [1, 9]),
        ("integral(sin(t)/t, t, -1, 2)", mpmath.sinc, [-1, 2]),
        ("expect(sqrt(abs(Z - 1)), Z)", lambda t: mpmath.sqrt(abs(t - 1)) * mpmath.npdf(t), [-20, -5, 1, 5, 20]),
        (
            "integral(exp(Phi_inv(t)), t, 0.25, 0.75)",
            lambda t: mpmath.exp(quantile(t)),
            [0.25, 0.75],
        ),
        ("integral(1 - erf(t)^2, t, 0, inf)", lambda t: 1 - mpmath.erf(t) ** 2, [0, 3, 12]),
    ],
)
def test_integrals_agree_with_mpmath(formula, integrand, stops):
    with mpmath.workdps(45):
        assert value(formula) == mpmath.nstr(mpmath.quad(integrand, stops), 30, strip_zeros=False)


@pytest.mark.parametrize(
    ("formula", "known"),
    [
        ("expect(max(0, z + Z), Z)", "Phi(z)"),
        ("expect(ramp(1, 2 + sqrt(z)*Z), Z)", "dF_dv(1, 2, z)"),
        ("integral(exp(t^2), t, -z, z^2)", "2*z*exp(z^4) + exp(z^2)"),
        ("sum(z^k, k, 1, 3)", "1 + 2*z + 3*z^2"),
        ("sum((z - 0.7)^k, k, 0, 3)", "1 + 0*z"),
        ("integral(abs(t - z), t, 0, z)", "z"),
        ("integral(t^z, t, 0, 1)", "-1/(z + 1)^2"),
        ("integral(t^z, t, 1, 2)", "2^(z + 1)*log(2)/(z + 1) - (2^(z + 1) - 1)/(z + 1)^2"),
        ("root(x^3 - z, x, 0, 5)", "z^(-2/3)/3"),
    ],
)
def test_derivatives(formula, known):
    assert value(f"diff({formula}, z)", z="0.7") == value(known, z="0.7")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("sum(k, k, 1, 2.5)", "must be integers"),
        ("sum(1/k, k, -3, 3)", "division by zero"),
        ("sum(factorial(j), j, -3, 2)", "it needs j > -1$"),
        ("integral(factorial(u), u, -3, 2)", "it needs u > -1$"),
        ("sum(sum(factorial(j - 3*k*pi), j, 1, 2), k, 1, 2)", "it needs t - 9.42478 > -1, where"),
        ("integral(1/t, t, -1, 2)", "diverges"),
        ("expect(1/abs(Z - 1), Z)", "diverges"),
        ("integral(Phi_inv(t), t, 0.5, 2)", "between 0 and 1"),
        ("integral(sqrt(t), t, -1e-100, 1)", "negative"),
        ("integral(exp(-1/max(t - 1e-60, 0)), t, 0, 1)", "division by zero"),
        ("sum(sum(factorial(j), j, -3, k), k, 1, 2)", "it needs t > -1, where t stands for a bound variable$"),
        ("integral(1/t, t, 1, inf)", "diverges"),
        ("integral(1/t, t, 0, 1)", "diverges"),
        ("integral(t, t, -inf, inf)", "diverges"),
        ("expect(exp(Z^2), Z)", "diverges"),
        ("integral(sqrt(t), t, -1, 4)", "negative"),
        ("integral(1 if log(t) > 5 else 0, t, -1, 1)", "logarithm"),
        ("root(x^2 - 2, x, -2, 2)", "more than one"),
        ("root((x - 1)*(x - 1 - 1e-15), x, 0, 2)", "more than one"),
        ("root(x^2 + 1e-15, x, -2, 2)", "no zero"),
        ("integral(limit(t/s, s), t, -1, 4)", "only an estimate"),
        ("sum(k, k, 1, inf)", "end of an integral"),
        ("diff(expect(1 if Z > z else 0, Z), z)", "may jump"),
        ("diff(sum(k, k, 1, z), z)", "no value"),
        ("diff(expect(abs(z*Z), Z), z)", "no value"),
        ("diff(integral(z^3*exp(-z^2*t), t, 0, inf), z)", "no value"),  # under the integral it would be 0, and not 1
    ],
)
def test_no_value(formula, reason):
    with pytest.raises(verify.InputError, match=reason):
        value(formula, **({"z": 0} if "z" in formula else {}))


@pytest.mark.parametrize(
    "formula",
    [
        "sum(k, k, 1, 10^130)",
        "integral(tanh(t) - 1/2, t, 0, inf)",
        "integral(1/(t^2 - 2), t, -1, 2)",
        "integral(sqrt(t^3 - 2e-300), t, 0, 1)",
        "integral(exp(-1/max(t - pi*1e-60, 0)), t, 0, 1)",
        "root(1/x, x, -1, 2)",
        "root(floor(x) - 1/2, x, 0, 2)",
    ],
)
def test_no_digits_without_a_proof_of_a_value(formula):
    with pytest.raises(verify.UndecidedError), METER.allowing(200_000):
        value(formula)


@pytest.mark.parametrize("around", ["%s", "sum(k*%s, k, 1, 2)", "root(u - %s, u, -1, 1)"])
@pytest.mark.parametrize("body", ["z*exp(-z^2*t)*z^2", "z*phi(z^2*t)*z^2", "z*exp(-z*t)*(2*z)"])
def test_leibniz_needs_all_that_moves_to_move_together(around, body):
    """Each has a partial derivative of 0 in every captured part at z = 0, and none has the derivative 0."""
    with pytest.raises(verify.RampcertError), METER.allowing(100_000):
        value(f"diff(z + {around % f'integral({body}, t, 0, inf)'}, z)", z=0)


@settings(max_examples=300)
@given(quantities, rationals)
def test_an_envelope_holds_the_formula(formula, y):
    formula = substitute(formula, {"x": name(DUMMY)})
    for end, side in ((None, 1), (None, -1), (y, 1), (fmpq(0), -1)):
        with precision(200):
            try:
                low, high = TailEnvelopes({"y": y}, end, side, EnvelopeArithmetic(arb(5))).of(formula)
            except Unsettled:
                continue
            for u in map(fmpq, (5, 6, 40, 3000)):
                try:  # an envelope also says that there is a value
                    found = Balls({"y": y, DUMMY: side * u if end is None else end + side / u}).value(compiled(formula))
                except Unsettled:
                    continue
                least, most = (term.c * EnvelopeArithmetic(arb(u)).at_start(term.shape) for term in (low, high))
                assert not (ball(found) < least or ball(found) > most)


@settings(max_examples=60)
@given(quantities, rationals)
def test_an_integral_agrees_with_a_fine_sum(formula, y):
    call = Scope.of("y", {}).expand(node("integral", formula, name("x"), number(1), number(2)))
    with precision(64), METER.allowing(50_000):
        try:
            found = ball(Balls({"y": y}).value(compiled(call)))
        except (Undefined, Unsettled):
            return
    samples = [float(textbook(formula, {"x": 1 + fmpq(2 * k + 1, 202), "y": y})) for k in range(101)]
    variation = sum(abs(b - a) for a, b in itertools.pairwise(samples))
    if mpmath.isfinite(variation):
        assert found.overlaps(arb(sum(samples) / 101, variation / 20 + 1e-9 * (1 + abs(samples[0]))))


def test_a_closure_is_the_same_whatever_its_dummy_is_called():
    scope = Scope.of(["k", "x"], {"f(y)": "sum(y/k, k, 1, 3)"})
    call = scope.quantity("f(k)")
    assert call is scope.quantity("sum(k/j, j, 1, 3)") is scope.quantity(text(call)) is pickle.loads(pickle.dumps(call))
    assert call.op == scope.quantity("sum(2*x/j, j, 1, 3)").op != scope.quantity("sum(j/k, j, 1, 3)").op


@pytest.mark.parametrize(
    ("formula", "known"),
    [
        ("integral(t/(exp(t) - 1), t, 0, inf)", "pi^2/6"),
        ("integral(log(1 - t)/t, t, 0, 1)", "-pi^2/6"),
        ("integral(1/sqrt((t - 1/3)*(1 - t)), t, 1/3, 1)", "pi"),
    ],
)
def test_a_singular_end_gets_a_hundred_digits(formula, known):
    found, expected = verify.evaluate([formula, known], digits=100, setting="none")
    assert found == expected


def test_phi_inv_is_integrated_to_the_end_of_its_domain():
    known = mpmath.nstr(mpmath.npdf(quantile(0.95)), 6)
    assert verify.evaluate("integral(Phi_inv(t), t, 0.95, 1)", digits=6, setting="none") == known


def test_a_verdict_names_the_dummy_as_the_claim_does(claim_file):
    claim = claim_file('real = ["x"]\nshow = "sum(factorial(j), j, -3, 2) > x"')
    assert verify.audit(claim, points=10).results[0].reason == "it needs j > -1"


def test_an_interrupt_passes_through_arb(monkeypatch):
    calls = iter(range(50))

    def interrupted(z):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return z.exp()

    monkeypatch.setitem(pieces._ANALYTIC, "exp", interrupted)
    with pytest.raises(KeyboardInterrupt):
        value("integral(exp(t^3), t, 0, 1.234)")
