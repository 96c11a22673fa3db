"""Samples from the isotropic model (eqs. 1 and 12) and the empirical ramp risk, in floating point.

Every loss depends on a point only through A_i = Y_i X_i, so a sample is the n × (r + k) matrix of these rows.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

TINY = 1e-14  # A vector this short has no direction.
REACH = 9.0  # standard deviations; the normal law has 1e-19 beyond


@dataclass(frozen=True)
class Model:
    """X = (Y m u + σ ξ, τ G) with ξ ~ N(0, I_r), G ~ N(0, I_k) and u = (1, …, 1)/√r."""

    r: int
    k: int
    m: float
    sigma: float
    tau: float

    @cached_property
    def direction(self) -> Array:
        """The unit vector (u, 0); the population minimiser w* is B times it."""
        return np.concatenate([np.ones(self.r) / np.sqrt(self.r), np.zeros(self.k)])


def draw(model: Model, n: int, rng: np.random.Generator) -> Array:
    """The rows Y_i X_i of n draws. The paper's digits depend on the order: labels, then ξ, then G."""
    labels = rng.choice([-1, 1], size=n)[:, None]
    principal = labels * model.m * model.direction[: model.r] + model.sigma * rng.standard_normal((n, model.r))
    sample = np.empty((n, model.r + model.k))
    np.multiply(labels, principal, out=sample[:, : model.r])
    np.multiply(labels * model.tau, rng.standard_normal((n, model.k)), out=sample[:, model.r :])
    return sample


def norms(w: Array) -> Array:
    """The Euclidean norms along the last axis."""
    lengths: Array = np.sqrt(np.vecdot(w, w))
    return lengths


def margins(w: Array, sample: Array, eps: float) -> Array:
    """The attacked margins A_i·w − ε‖w‖ (eq. 2). For a matrix w, one row of margins for each of its rows."""
    result: Array = (sample @ w.T - eps * norms(w)).T
    return result


def ramp(margin: Array, gamma: float) -> Array:
    """The ramp loss of each margin."""
    losses = margin / -gamma  # in place from here, as the arrays may be large
    losses += 1
    return losses.clip(0, 1, out=losses)


def normal_ramp_risk(nu: Array, v: Array, gamma: float) -> Array:
    """The mean ramp loss of each margin N(ν, v), by Gauss's rule split at the kinks. It uses no closed form."""
    deviation, (nodes, weights) = np.sqrt(v), _gauss_legendre()
    kinks = (np.array([[0], [gamma]]) - nu) / np.where(v > 0, deviation, 1)
    evenly = np.outer(np.linspace(-REACH, REACH, 5), np.ones(len(nu)))
    edges = np.sort(np.vstack([evenly, kinks.clip(-REACH, REACH)]), axis=0)
    halves = np.diff(edges, axis=0) / 2
    z = edges[:-1] + halves * (1 + nodes[:, None, None])
    integrand = ramp(nu + deviation * z, gamma) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    return np.where(v > 0, np.einsum("n,npm,pm->m", weights, integrand, halves), ramp(nu, gamma))


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(20)


def ramp_risk(w: Array, sample: Array, eps: float, gamma: float) -> float:
    """The empirical risk R_n(w)."""
    return float(ramp(margins(w, sample, eps), gamma).mean())


def ramp_risk_and_gradient(w: Array, sample: Array, eps: float, gamma: float) -> tuple[float, Array]:
    """R_n(w) and its gradient, to which points on a kink contribute nothing."""
    margin = margins(w, sample, eps)
    slopes = ((margin > 0) & (margin < gamma)) / -gamma
    return float(ramp(margin, gamma).mean()), chain_rule(slopes, w, sample, eps)


def chain_rule(slopes: Array, w: Array, sample: Array, eps: float) -> Array:
    """The gradient in w of a mean loss, from the loss's slope at each margin."""
    gradient = slopes @ sample
    norm = np.sqrt(w @ w)
    if norm > TINY:
        gradient -= slopes.sum() * eps / norm * w
    return gradient / len(sample)
