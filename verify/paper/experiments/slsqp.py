"""The paper's optimiser: SLSQP from twelve starts, with the conventions on which its digits depend.

The paper does not state them: there is the one constraint ‖w‖² ≤ B² and no box bounds, each random start draws its
direction and then a radius uniform on [B/4, B], and the logistic loss is taken at the training attack.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from verify.paper.samples import TINY, Array, chain_rule, margins, ramp_risk_and_gradient

Objective = Callable[[Array], tuple[float, Array]]

STARTS = 12


@dataclass(frozen=True)
class BestStart:
    """The best of the starts, and how each of them ended."""

    raw: Array  # in the ball
    weights: Array  # `raw` moved to the sphere
    succeeded: bool  # SLSQP's own status for the winner
    objectives: tuple[float, ...]  # at the end of each start; the signed mean's comes first
    normalisation_rise: float  # objective at `weights` minus objective at `raw`


def logistic_risk_and_gradient(w: Array, sample: Array, eps: float) -> tuple[float, Array]:
    """The mean of log(1 + exp(−M)) over the attacked margins M, and its gradient."""
    margin = margins(w, sample, eps)
    return float(np.logaddexp(0, -margin).mean()), chain_rule(-expit(-margin), w, sample, eps)


def fit_ramp(sample: Array, eps: float, gamma: float, B: float, seed: int) -> BestStart:
    """Minimise the ramp loss under attack ε on the ball of radius B."""
    return _optimise(partial(ramp_risk_and_gradient, sample=sample, eps=eps, gamma=gamma), sample, B, seed)


def fit_logistic(sample: Array, eps: float, B: float, seed: int) -> BestStart:
    """Minimise the logistic loss under attack ε on the ball of radius B."""
    return _optimise(partial(logistic_risk_and_gradient, sample=sample, eps=eps), sample, B, seed)


def normalise(w: Array, B: float) -> Array:
    """S_B(w) of Proposition 1, with S_B(0) = B e₁. Dividing by the largest entry first avoids underflow."""
    scaled: Array = w / np.abs(w).max() if w.any() else np.eye(1, len(w))[0]
    return B * scaled / float(np.linalg.norm(scaled))


def _optimise(objective: Objective, sample: Array, B: float, seed: int) -> BestStart:
    ball = {"type": "ineq", "fun": lambda w: B**2 - w @ w, "jac": lambda w: -2 * w}
    options = {"ftol": 1e-10, "maxiter": 1000}
    runs = [
        minimize(objective, start, jac=True, method="SLSQP", constraints=ball, options=options)
        for start in _starts(sample, B, np.random.default_rng(seed))
    ]
    ends = [run.x * (B / max(B, float(np.linalg.norm(run.x)))) for run in runs]
    objectives = tuple(objective(end)[0] for end in ends)
    best = int(np.argmin(objectives))
    weights = normalise(ends[best], B)
    rise = objective(weights)[0] - objectives[best]
    return BestStart(ends[best], weights, bool(runs[best].success), objectives, rise)


def _starts(sample: Array, B: float, rng: np.random.Generator) -> list[Array]:
    """The signed mean on the sphere, then random points; each draws its direction and then its radius."""
    mean = sample.mean(axis=0)
    length = np.linalg.norm(mean)
    starts = [B * mean / length] if length > TINY else []
    while len(starts) < STARTS:
        direction = rng.standard_normal(len(mean))
        starts.append(direction / np.linalg.norm(direction) * rng.uniform(B / 4, B))
    return starts
