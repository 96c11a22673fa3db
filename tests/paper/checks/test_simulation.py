"""The simulations pass the paper's bounds, and catch bounds that are far too small."""

import numpy as np
import pytest
from msgspec import structs
from scipy.special import bdtrc, betaincinv

from verify.claims.probability.chance import Simulation
from verify.errors import InputError
from verify.paper import bundled_library
from verify.paper.checks.scenarios import Scenario, scenarios, simulated_claim
from verify.paper.checks.simulation import RunOutcome, simulate, summary
from verify.paper.checks.worst_predictors import Ascents, Population, candidates
from verify.paper.samples import Model, margins, ramp

TOO_SMALL = {
    "global-concentration": {"U_n": "1/(100*sqrt(n))"},
    "erm-excess": {"U_n": "1e-4"},
    "eq-18": {"U_n_sphere": "1/(100*sqrt(n))"},
    "lemma-2.complexity": {"K": "1/1000"},
    "lemma-2.second-moment": {"V": "1/1000"},
    "eq-22": {"K": "1e-6", "V": "1e-6", "n": "1000", "t": "3"},
    "lemma-3": {"A_n": "1/(100*n)"},
    "theorem-5.1": {"A_n": "1/(1000*n)"},
    "corollary-2": {"A_n_tilde": "1/(100*n)"},
    "extension.sharp-localised-bound": {"A_n": "1/(1000*n)"},
}


def run(id, overrides=None, seed="0"):
    claim = bundled_library(overrides).claim(id)
    return simulate(claim.statement, claim.check.simulation, seed=seed)


def test_these_are_the_simulated_claims():
    assert {id for id, claim in bundled_library().claims.items() if claim.check.simulation} == TOO_SMALL.keys()


@pytest.mark.parametrize("id", TOO_SMALL)
def test_the_papers_bound_passes(id):
    found = run(id)
    assert (found.scenarios, found.failures, found.significant) == (10, 0, False)
    assert found.predictors > found.samples > 50
    assert 0 < float(found.ratio) < 1


@pytest.mark.parametrize("id", TOO_SMALL)
def test_a_bound_far_too_small_is_caught(id):
    found = run(id, TOO_SMALL[id])
    assert found.significant
    assert float(found.ratio) > 1


def test_the_seed_decides():
    small = {"n": "8"}
    assert run("eq-18", small) == run("eq-18", small) != run("eq-18", small, seed="1")


def test_theorem_5_1_is_simulated_where_the_entrance_check_passes():
    claim = bundled_library({"gamma": "1"}).claim("theorem-5.1")
    simulated = simulated_claim(claim.statement, claim.check.simulation)
    with np.errstate(all="ignore"):
        found = list(scenarios(simulated, 3, np.random.default_rng(0)))
        room = [scenario.intervals({}).value(simulated.formula("Delta - entrance")).mid for scenario in found]
    assert len(found) == 6
    assert min(room) > 0
    assert {scenario.model["gamma"] for scenario in found} == {1}


@pytest.mark.parametrize("overrides", [{"n": "10^9"}, {"q": "1/2"}, {"gamma": "-1"}])
def test_what_cannot_be_simulated_counts_for_nothing(overrides):
    found = run("eq-18", overrides)
    assert (found.samples, found.predictors, found.significant, found.ratio) == (0, 0, False, None)


def test_a_variable_without_a_value_is_named():
    claim = bundled_library().claim("eq-22")
    with pytest.raises(InputError, match="excess needs a value"):
        simulate(claim.statement, Simulation(observe="event"), seed="0")
    with pytest.raises(InputError, match="can depend on R_n"):
        simulate(claim.statement, Simulation(observe="event", choose={"excess": "1", "t": "R_n"}), seed="0")
    with pytest.raises(InputError, match="no variable 'exces'"):
        simulate(claim.statement, structs.replace(claim.check.simulation, choose={"exces": "1"}), seed="0")


@pytest.mark.parametrize(
    ("failures", "rate_bound", "significant"),
    [(0, "0.0296", False), (5, "0.103", False), (20, "0.278", True), (100, "1", True)],
)
def test_the_binomial_bound_is_exact(failures, rate_bound, significant):
    """With no failure it is 1 − 0.05^(1/100) = 0.02951."""
    found = summary("event", [RunOutcome(Scenario({}, {}, 0.05), 100, 1, failures, 0.05, 0.5)])
    assert (found.rate_bound, found.significant) == (rate_bound, significant)


def test_the_ascent_beats_many_random_predictors():
    rng = np.random.default_rng(0)
    population = Population(Model(2, 20, 2.0, 1.0, 0.5), 2.0, 1.0, 1.5, 0.25)
    samples, signs = population.samples(4, 100, rng), rng.choice([-1.0, 1.0], (4, 1, 100))
    w = candidates(population, samples, Ascents(np.ones(4), np.zeros(4)), rng, sphere=True, signs=signs)
    means = population.mean_losses(w, samples, signs)
    losses = [ramp(margins(own, sample[:-1].T, 0.25), 1.0) for own, sample in zip(w, samples, strict=True)]
    assert means == pytest.approx((signs * losses).mean(axis=-1))
    found = means.max(axis=-1)
    w = rng.standard_normal((5000, 22))
    w *= 1.5 / np.linalg.norm(w, axis=1, keepdims=True)
    assert (found > (signs * population.losses(w, samples)).mean(axis=-1).max(axis=-1)).all()


def test_the_samples_have_the_scalars_that_the_claims_are_given():
    rng = np.random.default_rng(0)
    population, w = Population(Model(3, 2, 2.0, 0.5, 0.3), 1.5, 1.0, 2.0, 0.25), rng.standard_normal(5)
    scores, scalars = w @ population.samples(1, 200_000, rng)[0, :-1], population.scalars(w)
    assert scores.mean() == pytest.approx(scalars["x"], abs=0.02)
    assert scores.var() == pytest.approx(scalars["y"] + (0.3 * scalars["beta"]) ** 2, rel=0.02)


@pytest.mark.parametrize(
    ("failures", "samples", "allowed"), [(1, 6, 0.0), (3, 24, 1e-6), (130, 240, 0.5), (239, 240, 0.1)]
)
def test_the_binomial_figures_are_scipys(failures, samples, allowed):
    found = summary("event", [RunOutcome(Scenario({}, {}, allowed), samples, 1, failures, allowed, 0.5)])
    assert float(found.p_value) == pytest.approx(min(1, 2 * bdtrc(failures - 1, samples, allowed)), rel=0.01, abs=0)
    assert 1 <= float(found.rate_bound) / betaincinv(failures + 1, samples - failures, 0.95) < 1.01
