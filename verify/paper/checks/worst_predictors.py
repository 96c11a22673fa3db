"""The search for the worst predictor in each sample: projected gradient ascent, on many samples at once.

Every predictor that the search passes is kept, because which of them is worst is for the claim's own formulas to say.
The search is local, and may miss the worst. Arrays run over samples, then predictors, then coordinates or draws.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from verify.paper.samples import Array, Model, draw, norms

STEPS = np.geomspace(0.6, 0.02, 14)  # lengths, as shares of B
SHRINKS = np.append(1, np.geomspace(0.7, 0.002, 12))  # of the way from w* to where an ascent ends
CACHED = 60_000  # losses that fit in the processor's cache

_erf = np.frompyfunc(math.erf, 1, 1)  # SciPy's takes longer to load than this takes to run


@dataclass(frozen=True)
class Population:
    """The model with standard deviation σ along u, and `across` in the rest of the principal space."""

    model: Model
    across: float
    gamma: float
    B: float
    eps: float

    @cached_property
    def best(self) -> Array:
        """w* = B(u, 0), as u is a bottom eigenvector."""
        return self.B * self.model.direction

    @cached_property
    def _variances(self) -> Array:
        return np.repeat([self.across**2, self.model.tau**2], [self.model.r, self.model.k])

    def samples(self, count: int, n: int, rng: np.random.Generator) -> Array:
        """`count` samples of n points. Each point is a column: Y_i X_i, and then a 1."""
        r, columns = self.model.r, np.ones((count, len(self.best) + 1, n))
        columns[:, :-1] = draw(self.model, count * n, rng).reshape(count, n, -1).mT
        if stretch := self.across / self.model.sigma - 1:
            columns[:, :r] += stretch * (columns[:, :r] - columns[:, :r].mean(axis=1, keepdims=True))
        return columns

    def scalars(self, w: Array) -> dict[str, Array]:
        """The predictors in the variables of both settings."""
        a, a1 = w[..., : self.model.r], w @ self.model.direction
        a2, beta = norms(a - a.mean(axis=-1, keepdims=True)), norms(w[..., self.model.r :])
        y = (self.model.sigma * a1) ** 2 + (self.across * a2) ** 2
        return {"a1": a1, "a2": a2, "beta": beta, "q": np.hypot(a1, a2), "x": self.model.m * a1, "y": y}

    def affine(self, w: Array) -> Array:
        """Rows whose product with a column of a sample is 1 − margin/γ: the loss, before it is clipped."""
        return np.concatenate([w, -self.gamma - self.eps * norms(w)[..., None]], axis=-1) / -self.gamma

    def losses(self, w: Array, samples: Array) -> Array:
        """The ramp loss of each predictor at each point."""
        losses = self.affine(w) @ samples
        return losses.clip(0, 1, out=losses)

    def mean_losses(self, w: Array, samples: Array, signs: Array | None = None) -> Array:
        """mean(sign_i·loss_i) for the predictors of each sample. By default all signs are 1, which gives R_n."""
        (count, _, n), rows, totals = samples.shape, self.affine(w), np.zeros(w.shape[:-1])
        weights, width = samples[:, -1] if signs is None else signs[:, 0], CACHED // w.shape[1]
        for i, start in product(range(count), range(0, n, width)):
            losses = rows[i] @ samples[i, :, start : start + width]
            totals[i] += losses.clip(0, 1, out=losses) @ weights[i, start : start + width]
        return np.divide(totals, n, out=totals)

    def gradient(self, w: Array) -> Array:
        """The gradient of the risk R, by eqs. 5 and 6. It only steers the search."""
        model, u = self.model, self.model.direction
        spread = w * self._variances + (w @ u)[..., None] * ((model.sigma**2 - self.across**2) * u)
        pull = model.m * u - w * (self.eps / norms(w))[..., None]
        nu, scale = np.vecdot(w, pull), np.sqrt(2 * np.vecdot(w, spread))
        kinks = np.array([-nu, self.gamma - nu]) / scale
        density, mass = np.exp(-kinks * kinks), _erf(kinks).astype(np.float64)
        by_spread = (density[1] - density[0]) / (scale * (math.sqrt(math.pi) * self.gamma))
        gradient: Array = by_spread[..., None] * spread + ((mass[0] - mass[1]) / (2 * self.gamma))[..., None] * pull
        return gradient


@dataclass(frozen=True)
class Ascents:
    """Each maximises gain·mean(sign_i·loss_i) + price·R(w). The first half start near w*, and the rest at random."""

    gains: Array
    prices: Array


def candidates(
    population: Population,
    samples: Array,
    ascents: Ascents,
    rng: np.random.Generator,
    *,
    sphere: bool,
    signs: Array | None = None,
) -> Array:
    """The predictors that the ascents pass in each sample, and then some on the way back to w*.

    `signs` has a row for each sample; by default all are 1. Without `sphere`, a predictor may be anywhere in the ball.
    """
    B, best, count = population.B, population.best, len(ascents.prices)
    columns = samples.astype(np.float32)  # good enough to steer by, and twice as fast
    signed = (columns if signs is None else columns * signs.astype(np.float32)).mT
    gains = ascents.gains[:, None] / (-population.gamma * samples.shape[-1])

    def feasible(w: Array) -> Array:
        return w * (B / (norms(w) if sphere else np.maximum(norms(w), B)))[..., None]

    scatter = np.where(np.arange(count) < count // 2, 0.01, 3)[:, None] * B / np.sqrt(len(best))
    w, passed = feasible(best + scatter * rng.standard_normal((len(samples), count, len(best)))), []
    for step in STEPS:
        passed.append(w)
        unclipped, length = population.affine(w).astype(np.float32) @ columns, norms(w)[..., None]
        on_slope = np.equal(unclipped, unclipped.clip(0, 1), out=unclipped) @ signed
        unit = w / length
        rise = gains * (on_slope[..., :-1] - population.eps * on_slope[..., -1:] * unit)
        rise += ascents.prices[:, None] * population.gradient(w)
        outward = np.vecdot(rise, unit)[..., None]
        rise -= unit * (outward if sphere else outward * ((outward > 0) & (length > 0.999 * B)))
        size = norms(rise)[..., None]
        w = feasible(w + np.where(size > 0, rise * (step * B / size), 0))
    return np.hstack([*passed, *feasible(best + SHRINKS[:, None, None, None] * (w - best))])
