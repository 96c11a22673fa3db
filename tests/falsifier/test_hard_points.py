import pytest

from verify.errors import InputError
from verify.falsifier.hard_points import against_quadrature
from verify.paper import bundled_library
from verify.symbolic.agreement import unconfirmed
from verify.symbolic.subjects import CLOSED_FORM


def run(id, *, seed="0", digits=50, **overrides):
    claim = bundled_library(overrides).claim(id)
    return against_quadrature(claim.statement, claim.check.quadrature, seed=seed, digits=digits)


@pytest.mark.parametrize("id", ["eq-4", "lemma-1.dnu", "lemma-1.dv", "eq-15"])
def test_the_paper_agrees_with_quadrature(id):
    found = run(id)
    assert len(found.comparisons) == 180
    assert len({comparison.family for comparison in found.comparisons}) == 11
    assert len(found.formulas) >= 3
    assert CLOSED_FORM in found.formulas
    assert not any(comparison.disagree or comparison.unsettled for comparison in found.comparisons)
    assert float(found.distance) < 1e-52
    assert unconfirmed(bundled_library().claim(id).statement.pruned(), found) == ""


def test_more_digits_take_fewer_points_and_depend_on_the_seed_alone():
    found = run("lemma-1.dv", digits=200)
    assert len(found.comparisons) == 45
    assert float(found.distance) < 1e-202
    assert found == run("lemma-1.dv", digits=200) != run("lemma-1.dv", digits=200, seed="1")


def test_an_error_that_shows_only_at_hard_points_is_caught():
    found = run("lemma-1.dv", eq_6="dF_dv(gamma, nu, v) + 1e-1000")
    families = {comparison.family for comparison in found.comparisons if comparison.disagree}
    assert {"right tail", "left tail", "at gamma/2"} <= families
    assert "random" not in families


def test_a_fixed_point_is_compared_once():
    found = run("eq-4", gamma="1", nu="3", v="0.01")
    assert [comparison.point for comparison in found.comparisons] == [{"gamma": "1", "nu": "3", "v": "0.01"}]


def test_an_unknown_argument_is_refused():
    with pytest.raises(InputError, match="unknown name 'mu'"):
        against_quadrature(bundled_library().claim("eq-4").statement, "F(gamma, mu, v)", seed="0", digits=50)
