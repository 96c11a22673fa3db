"""Verdicts on probabilistic and asymptotic claims."""

import pytest

import verify
from verify.certificate.model import Verdict
from verify.claims.problem import problem
from verify.paper import bundled_library
from verify.render.wording import trust_lines

HALVED = {"A_n": "(1 + 32*K^2 + (8*V + 16/3)*t_n)/n"}

# In one dimension of w, so that the grids are quick.
ONE_SIDED = """
[[claim]]
id = "one-sided"
setting = "isotropic"
assume = ["baseline", "a2 == 0", "beta == 0"]
show = "R - R_n <= L_mean_deviation + sqrt(t/(2*n))"
define = {{ t = "{level}" }}
chance.failure = "{failure}"
chance.cite = [{{ name = "L", functions = "ball-losses", theorems = ["mcdiarmid"], given = {{ t = "t" }} }}]
"""


def audited(id, overrides=None):
    return verify.audit(only=id, points=100, set=overrides).results[0]


def test_a_cited_claim_is_conditional_and_says_on_what():
    result = audited("eq-18")
    assert result.verdict is Verdict.CONDITIONAL
    assert "Lemma 1.2" in result.rests_on["mcdiarmid"]
    assert result.admissible
    assert (result.grids.adversarial.held, result.simulation.failures) == (2000, 0)
    assert "little power" in list(trust_lines(result))[1]


def test_32_for_64_refutes_the_peeling_algebra():
    assert audited("lemma-3.peeling", HALVED).verdict is Verdict.REFUTED


def test_a_bound_that_does_not_follow_is_undecided_and_never_refuted():
    result = audited("eq-18", {"U_n_sphere": "1/(100*sqrt(n))"})
    assert (result.verdict, result.counterexample, result.rests_on) == (Verdict.UNDECIDED, None, {})
    assert result.undecided_at
    assert result.simulation.significant


@pytest.mark.parametrize(
    ("level", "failure"),
    [("1", "1/3"), ("1 + R_n", "1")],
)
def test_true_algebra_is_not_enough(tmp_path, level, failure):
    path = tmp_path / "claims.toml"
    path.write_text(ONE_SIDED.format(level=level, failure=failure))
    assert verify.audit(path, points=100).results[0].verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("limit(at(U_n, k=n^2, tau=1/n, eta=1/n^2), n) == 0", "tested"),
        # The corner that the paper does not cover: here tau^2*k = n, and the bound tends to 2 or grows.
        ("limit(at(U_n, k=n^2, tau=1/sqrt(n), eta=1/n^2), n) == 2", "tested"),
        ("limit(at(U_n, k=n^2, tau=1, eta=1/n^2), n) == 0", "undecided"),
        ("limit(J_n/log2(n), n) == 1", "proved"),
        ("limit(limit((B*n + 1)/(N*n), n), N) == 0", "tested"),
        ("limit(ceil(log2(n)) - log2(n), n) == 0", "undecided"),
    ],
)
def test_limits(claim_file, source, verdict):
    path = claim_file(f'setting = "isotropic"\nassume = ["baseline", "r == 1"]\nshow = "{source}"')
    assert verify.audit(path).results[0].verdict == verdict


@pytest.mark.parametrize("id", ["growing-dimension", "rate-order"])
def test_grids_alone_are_not_rigorous_for_an_asymptotic_claim(id):
    assert not problem(bundled_library().claim(id).statement).rigorous


@pytest.mark.parametrize("id", ["growing-dimension", "rate-order"])
def test_the_papers_asymptotic_claims_are_proved(id):
    assert audited(id).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("id", "overrides", "verdict"),
    [
        ("growing-dimension", {"U_n": "1/2 + sqrt(T/n)"}, "undecided"),
        ("rate-order", {"t_n": "log(2*n/eta)"}, "refuted"),
    ],
)
def test_a_wrong_rate_is_noticed(id, overrides, verdict):
    assert audited(id, overrides).verdict == verdict
