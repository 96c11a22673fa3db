"""The search for the worst predictor in each sample: projected gradient ascent, on many samples at once.

Arrays run over samples, then predictors, then coordinates or draws. Every predictor that the search passes is kept,
because which of them is worst is for the claim's own formulas to say.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from verify.paper.samples import Array, Model, draw, ramp

STEPS = np.geomspace(0.6, 0.02, 14)  # lengths, as shares of B
SHRINKS = np.geomspace(0.7, 0.002, 12)  # of the way from w* to where an ascent ends


@dataclass(frozen=True)
class PrincipalModel:
    """The model with standard deviation σ along u, and `across` in the rest of the principal space."""

    model: Model
    across: float
    gamma: float
    B: float
    eps: float

    @property
    def best(self) -> Array:
        return self.B * self.model.direction

    def parts(self, w: Array) -> tuple[Array, Array, Array]:
        """The components along u, across it, and in the tail."""
        along = (w @ self.model.direction)[..., None] * self.model.direction
        tail = w * (self.model.direction == 0)
        return along, w - along - tail, tail

    def samples(self, count: int, n: int, rng: np.random.Generator) -> Array:
        rows = draw(self.model, count * n, rng).reshape(count, n, -1)
        stretch = self.across / self.model.sigma - 1
        return rows + stretch * self.parts(rows)[1] if stretch else rows

    def scalars(self, w: Array) -> dict[str, Array]:
        """The predictor in the variables of both settings."""
        a1, (a2, beta) = w @ self.model.direction, map(_norm, self.parts(w)[1:])
        y = (self.model.sigma * a1) ** 2 + (self.across * a2) ** 2
        return {"a1": a1, "a2": a2, "beta": beta, "q": np.hypot(a1, a2), "x": self.model.m * a1, "y": y}

    def losses(self, w: Array, samples: Array) -> Array:
        return ramp(w @ samples.mT - self.eps * _norm(w)[..., None], self.gamma)

    def gradient(self, w: Array) -> Array:
        """Of the risk R, by eqs. 5 and 6. It only steers the search."""
        model, (along, across, tail) = self.model, self.parts(w)
        spread = model.sigma**2 * along + self.across**2 * across + model.tau**2 * tail
        pull = model.m * model.direction - self.eps * w / _norm(w)[..., None]
        nu, deviation = np.vecdot(w, pull)[..., None], np.sqrt(np.vecdot(w, spread))[..., None]
        start, end = -nu / deviation, (self.gamma - nu) / deviation
        density = (np.exp(-(end**2) / 2) - np.exp(-(start**2) / 2)) / np.sqrt(2 * np.pi)
        found: Array = (density * spread / deviation - (ndtr(end) - ndtr(start)) * pull) / self.gamma
        return found


def candidates(
    population: PrincipalModel, samples: Array, weights: Array, prices: Array, sphere: bool, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Predictors, each with its losses, on the way to maximising mean(weights·loss) + price·R(w).

    Each price has an ascent of its own, the first half from near w* and the rest from random points.
    """
    B, best = population.B, population.best

    def feasible(w: Array) -> Array:
        length = _norm(w)[..., None]
        found: Array = B * w / (length if sphere else np.maximum(length, B))
        return found

    scatter = np.where(np.arange(len(prices)) < len(prices) // 2, 0.01, 3)[:, None] * B / np.sqrt(len(best))
    w = feasible(best + scatter * rng.standard_normal((len(samples), len(prices), len(best))))
    for step in STEPS:
        losses = population.losses(w, samples)
        yield w, losses
        slopes = weights * ((losses > 0) & (losses < 1)) / (-population.gamma * samples.shape[1])
        unit = w / _norm(w)[..., None]
        rise = slopes @ samples - population.eps * slopes.sum(axis=-1, keepdims=True) * unit
        rise += prices[:, None] * population.gradient(w)
        outward = np.vecdot(rise, unit)[..., None]
        rise -= outward * unit * (sphere | ((outward > 0) & (_norm(w)[..., None] > 0.999 * B)))
        w = feasible(w + step * B * np.nan_to_num(rise / _norm(rise)[..., None]))
    for share in (1, *SHRINKS):
        nearer = feasible(best + share * (w - best))
        yield nearer, population.losses(nearer, samples)


def _norm(w: Array) -> Array:
    found: Array = np.sqrt(np.vecdot(w, w))
    return found
