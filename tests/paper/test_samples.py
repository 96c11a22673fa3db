import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import approx_fprime

from verify.paper.functions.quadrature import integrate
from verify.paper.samples import Model, draw, margins, normal_ramp_risk, ramp_risk, ramp_risk_and_gradient

MODEL = Model(r=4, k=3, m=2.0, sigma=0.5, tau=0.2)


def test_sample_has_the_moments_of_the_model():
    sample = draw(MODEL, 40_000, np.random.default_rng(1))
    assert sample.mean(axis=0) == pytest.approx([1, 1, 1, 1, 0, 0, 0], abs=0.01)
    assert sample.std(axis=0) == pytest.approx([0.5] * 4 + [0.2] * 3, rel=0.02)


def test_risk_of_a_sample_worked_by_hand():
    sample = np.array([[2.0, 0.0], [0.0, 0.25], [-1.0, 0.0]])  # margins 5, 0 and −4 at ‖w‖ = 5
    assert ramp_risk(np.array([3.0, 4.0]), sample, eps=0.2, gamma=10) == pytest.approx((0.5 + 1 + 1) / 3)


def test_margins_of_many_predictors_at_once():
    rng = np.random.default_rng(2)
    sample, predictors = draw(MODEL, 5, rng), rng.standard_normal((3, 7))
    assert margins(predictors, sample, 0.3) == pytest.approx(np.array([margins(w, sample, 0.3) for w in predictors]))


def test_gradient_matches_finite_differences():
    sample, w = draw(MODEL, 200, np.random.default_rng(3)), np.linspace(0.05, 0.4, 7)
    risk, gradient = ramp_risk_and_gradient(w, sample, 0.25, 1.5)
    assert risk == ramp_risk(w, sample, 0.25, 1.5)
    assert gradient == pytest.approx(approx_fprime(w, ramp_risk, 1e-8, sample, 0.25, 1.5), abs=1e-6)


def test_the_risk_of_a_normal_margin_matches_the_precise_quadrature():
    nu, v = np.array([0.3, -40, 40, 1.49, 2, 0.6]), np.array([1, 1e3, 1e-3, 1e-4, 1e8, 0])
    exact = [[fmpq(*x.as_integer_ratio()) for x in (1.5, *law)] for law in zip(nu[:-1], v[:-1], strict=True)]
    risks = [float(integrate("F", *arguments).value) for arguments in exact]
    assert normal_ramp_risk(nu, v, 1.5) == pytest.approx([*risks, 0.6], abs=1e-14)
