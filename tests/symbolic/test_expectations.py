"""A user's Gaussian expectation: its derived derivatives, and their comparison with quadrature."""

import pytest
from msgspec import structs

import verify
from verify.claims.claim import Statement
from verify.claims.scope import Scope
from verify.errors import InputError
from verify.falsifier.hard_points import against_quadrature
from verify.formula.text import text
from verify.kernel.algebra.signs import Signs
from verify.symbolic.agreement import unconfirmed
from verify.symbolic.expectations import derivatives, expectation, in_closed_form, under_the_integral

MEAN = "expect(loss(nu + sqrt(v)*Z), Z)"
SMOOTHSTEP = "1 if t <= 0 else 0 if t >= gamma else 1 - 3*(t/gamma)^2 + 2*(t/gamma)^3"


def scope(loss):
    return Scope.of(["gamma", "nu", "v"], {"loss(t)": loss})


@pytest.mark.parametrize("word", ["nu", "v"])
@pytest.mark.parametrize(
    ("loss", "closed"),
    [("ramp(gamma, t)", True), (SMOOTHSTEP, True), ("abs(t - gamma)^3", True), ("1/(1 + exp(t))", False)],
)
def test_derivatives_have_the_digits_of_a_difference_quotient(loss, closed, word):
    def value(formula):
        values = {"loss(t)": loss, "gamma": "1.5", "nu": "0.4", "v": "0.7"}
        return verify.evaluate(f"({formula}) + 0*gamma*loss(0)", digits=15, setting="none", set=values)

    of = expectation(scope(loss).quantity(MEAN))
    quotient = value(f"(at({MEAN}, {word}={word} + 1e-12) - at({MEAN}, {word}={word} - 1e-12))/2e-12")
    form = in_closed_form(of, word, Signs().given(scope(loss).condition("gamma > 0")))
    assert value(text(under_the_integral(of, word))) == quotient
    assert value(text(form)) == quotient if closed else form is None


def test_kinks_in_an_unknown_order_have_no_closed_form():
    assert in_closed_form(expectation(scope("max(0, t) + abs(t - gamma)").quantity(MEAN)), "v", Signs()) is None


@pytest.mark.parametrize("formula", ["expect(nu*(nu + v*Z), Z)", "expect(Z + abs(nu + v*Z), Z)", "nu"])
def test_only_a_loss_of_the_margin_is_an_expectation(formula):
    assert expectation(scope("t").quantity(formula)) is None


def test_quadrature_finds_a_wrong_derivative_and_recheck_a_hidden_one():
    show = "diff(L, v) == Phi((1 - nu)/sqrt(v)) and diff(L, nu) == -2*Phi((1 - nu)/sqrt(v))"
    claim = Statement(variables=("nu", "v"), define={"loss(t)": "max(0, 1 - t)^2", "L": MEAN}, show=show)
    record = against_quadrature(claim, "L", seed="0", digits=20)
    assert {(c.derivative, c.disagree) for c in record.comparisons} == {
        ("", ()),
        ("v", ()),
        ("nu", ("-2*Phi((1 - nu)/sqrt(v))",)),
    }
    assert not unconfirmed(claim, record)
    hidden = tuple(structs.replace(c, disagree=()) for c in record.comparisons)
    assert unconfirmed(claim, structs.replace(record, comparisons=hidden))


def test_the_densitys_derivatives_are_carried_and_checked(monkeypatch):
    claim = Statement(variables=("nu", "v"), define={"loss(t)": "t^2", "L": MEAN}, show="L == nu^2 + v")
    record = against_quadrature(claim, "L", seed="0", digits=10)
    assert record.derived.keys() == {"nu", "v"}
    monkeypatch.setattr("verify.symbolic.proposals.proposal", None)
    assert not unconfirmed(claim, record)
    with pytest.raises(InputError, match="is not confirmed"):
        unconfirmed(claim, structs.replace(record, derived=dict.fromkeys(record.derived, record.derived["v"])))


def test_an_equation_is_not_compared_outside_its_hypotheses():
    claim = Statement(
        variables=("nu", "v", "a"),
        define={"loss(t)": "max(0, t)", "L": MEAN},
        assume=("v > 0", "a > 0", "nu >= a"),
        show="diff(L, nu) == Phi(abs(nu)/sqrt(v))",
    )
    comparisons = against_quadrature(claim, "L", seed="0", digits=10).comparisons
    assert comparisons and not any(c.disagree for c in comparisons)


def test_explain_shows_the_derivatives():
    claim = Statement(variables=("nu", "v"), define={"loss(t)": "max(0, 1 - t)^2", "L": MEAN}, show="L > 0")
    assert "diff(L, v) = Phi((1 - nu)/sqrt(v)), where v > 0" in derivatives(claim)
