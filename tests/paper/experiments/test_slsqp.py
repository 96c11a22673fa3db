import numpy as np
import pytest
from scipy.optimize import approx_fprime

from verify.paper.experiments.slsqp import fit_logistic, fit_ramp, logistic_risk_and_gradient, normalise
from verify.paper.samples import Model, draw, ramp_risk

SAMPLE = draw(Model(r=2, k=3, m=1.5, sigma=1.0, tau=0.3), 60, np.random.default_rng(0))


def test_logistic_gradient_matches_finite_differences():
    w = np.linspace(-0.3, 0.5, 5)
    estimate = approx_fprime(w, lambda w: logistic_risk_and_gradient(w, SAMPLE, 0.25)[0], 1e-8)
    assert logistic_risk_and_gradient(w, SAMPLE, 0.25)[1] == pytest.approx(estimate, abs=1e-6)


def test_normalising_keeps_a_tiny_direction_and_replaces_only_zero():
    assert normalise(np.array([-3e-200, 4e-200]), 2.0) == pytest.approx([-1.2, 1.6])
    assert normalise(np.zeros(3), 2.0).tolist() == [2, 0, 0]


def test_the_best_of_twelve_starts_is_kept():
    fit = fit_ramp(SAMPLE, 0.25, 0.8, 1.5, seed=1)
    assert len(fit.objectives) == 12
    assert np.linalg.norm(fit.weights) == pytest.approx(1.5)
    assert ramp_risk(fit.raw, SAMPLE, 0.25, 0.8) == min(fit.objectives) < max(fit.objectives)


def test_normalising_can_raise_the_logistic_loss():
    noise = draw(Model(r=1, k=3, m=0.0, sigma=1.0, tau=0.3), 200, np.random.default_rng(0))
    assert fit_logistic(noise, 0.25, 1.0, seed=1).normalisation_rise > 0.05
