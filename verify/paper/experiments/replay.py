"""Rigorous bounds on the empirical ramp risk: at one predictor, and from below on the whole ball by replaying a tree.

By Proposition 1 the least risk is attained at B·w with ‖w‖ = 1, where point i loses clip((H − s_i)/width, 0, 1) with
s_i = A_i·w, width = γ/B and H = ε + width. A *polytope* has an interval for each s_i, and one for w's coordinate along
a chosen axis. It stands for those w of the unit ball that meet the intervals and whose risk is below the tree's target.

Nothing in a tree is trusted: any multipliers and any cuts give a true bound, and bad ones a weak bound.
The statements concern the sample, ε, γ and B as stored in float64. `_error` covers every rounding, in any order of
summation, with or without fused multiply-add.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nextafter, sqrt
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from verify.errors import InputError
from verify.paper.samples import Array

Size = TypeVar("Size", float, Array)

LARGEST = 1e30  # Larger entries are refused, so that nothing below can overflow.


@dataclass(frozen=True)
class TreeNode:
    """Tighten the polytope with each row of `multipliers` in turn; then stop, or cut one interval in two."""

    multipliers: NDArray[np.float32]
    cut: tuple[int, float] | None = None  # which interval, and where


@dataclass(frozen=True)
class Tree:
    """An attempt to show that no predictor's risk is below `target`. Nodes are in preorder, lower side first."""

    target: float
    axis: Array
    nodes: tuple[TreeNode, ...]


@dataclass(frozen=True)
class ScaledSample:
    """A sample with the axis as one more row, which carries no loss."""

    rows: Array
    squares: Array  # ‖row‖², as computed
    norms: Array  # at least ‖row‖
    H: float  # rounded down, and `width` rounded up: neither can raise a loss
    width: float

    def losses(self, s: Array) -> Array:
        """The loss of each row at s. Along the last axis, s has one entry for each row."""
        losses = np.minimum(np.maximum((self.H - s) / self.width, 0), 1)
        losses[..., -1] = 0
        return losses


@dataclass(frozen=True)
class Polytope:
    """lower ≤ rows·w ≤ upper, and a lower bound on the risk there."""

    lower: Array
    upper: Array
    bound: float


def scaled_sample(sample: Array, eps: float, gamma: float, B: float, axis: Array) -> ScaledSample:
    """The problem on the unit ball."""
    _require(axis.shape == sample.shape[1:], "a vector's length is not the sample's dimension")
    rows = np.vstack([sample, axis])
    _require(bool((np.abs(rows) <= LARGEST).all()), "the sample or a vector has an entry that is too large")
    _require(0 <= eps <= LARGEST and 1 / LARGEST <= gamma / B <= LARGEST, "eps or gamma/B is out of range")
    squares = np.vecdot(rows, rows)
    width = Fraction(gamma) / Fraction(B)
    H = Fraction(eps) + width
    norms = np.sqrt(squares + _error(squares, len(axis)))
    return ScaledSample(rows, squares, norms, nextafter(float(H), -inf), nextafter(float(width), inf))


def risk_bounds(sample: Array, eps: float, gamma: float, B: float, w: Array) -> tuple[float, float]:
    """An enclosure of R_n(B·w/‖w‖)."""
    problem = scaled_sample(sample, eps, gamma, B, w)
    _require(problem.squares[-1] >= 1 / LARGEST, "a predictor is zero")
    risk = problem.losses(problem.rows @ w / np.sqrt(problem.squares[-1])).sum() / len(sample)
    # The loss is 1/width-Lipschitz in s_i and in H.
    error = _error((problem.norms[:-1].mean() + problem.H) / problem.width, len(w)) + _error(1.0, len(sample))
    return max(0.0, float(risk - error)), min(1.0, float(risk + error))


def least_risk_bound(sample: Array, eps: float, gamma: float, B: float, tree: Tree) -> float:
    """A lower bound on R_n over the ball of radius B: the target if every leaf reaches it, else the weakest leaf's."""
    problem = scaled_sample(sample, eps, gamma, B, tree.axis)
    _require(0 <= tree.target <= 1, "the target is not a risk")
    least, waiting = tree.target, [whole_ball(problem)]
    for node in tree.nodes:
        _require(bool(waiting), "there are nodes after the last leaf")
        polytope = waiting.pop()
        for multipliers in node.multipliers:
            polytope = tighten(problem, polytope, multipliers.astype(np.float64), tree.target)
        if node.cut is None:
            least = min(least, polytope.bound)
        else:
            waiting += reversed(split(problem, polytope, *node.cut))
    _require(not waiting, "a branch has no leaf")
    return least


def whole_ball(problem: ScaledSample) -> Polytope:
    """The polytope that holds every w."""
    return Polytope(-problem.norms, problem.norms, 0.0)


def tighten(problem: ScaledSample, polytope: Polytope, multipliers: Array, target: float) -> Polytope:
    """Use weak duality: with v = Σ λ_i A_i and C = Σ min (loss(s) + λ_i s), the summed loss is at least C − v·w.

    That bounds the risk, and confines a w that beats the target to the cap v·w ≥ C − n·target.
    """
    _require(multipliers.shape == polytope.lower.shape, "the multipliers do not match the sample")
    _require(bool((np.abs(multipliers) <= LARGEST).all()), "a multiplier is too large")
    if polytope.bound >= target:
        return polytope
    n = len(multipliers) - 1
    # The loss is concave up to H and linear after it, so each minimum is at H or at an end.
    s = np.stack([polytope.lower, np.clip(problem.H, polytope.lower, polytope.upper), polytope.upper])
    v = multipliers @ problem.rows
    C = (problem.losses(s) + multipliers * s).min(axis=0).sum()
    C -= _error(n + 2 * np.abs(multipliers) @ problem.norms, n + len(v))  # also covers v, ‖v‖ and the next lines
    length = sqrt(v @ v + _error(0.0, 0))
    polytope = Polytope(polytope.lower, polytope.upper, max(polytope.bound, float((C - length) / n)))
    return polytope if polytope.bound >= target else _narrow(problem, polytope, v, C - n * target, 2 * length)


def split(problem: ScaledSample, polytope: Polytope, row: int, at: float) -> tuple[Polytope, Polytope]:
    """The parts of the polytope where rows[row]·w ≤ at, and ≥ at."""
    _require(0 <= row < len(polytope.lower) and abs(at) <= LARGEST, "a cut is out of range")
    upper, lower = polytope.upper.copy(), polytope.lower.copy()
    upper[row], lower[row] = min(upper[row], at), max(lower[row], at)
    below, above = (
        _narrow(problem, part, problem.rows[row], part.lower[row], part.upper[row])
        for part in (Polytope(polytope.lower, upper, polytope.bound), Polytope(lower, polytope.upper, polytope.bound))
    )
    return below, above


def _narrow(problem: ScaledSample, polytope: Polytope, c: Array, low: float, high: float) -> Polytope:
    """Intersect each interval with the range of its row over the slab low ≤ c·w ≤ high of the unit ball."""
    along = problem.rows @ c
    lower = np.maximum(polytope.lower, -_support(problem, -along, c, low, high))
    upper = np.minimum(polytope.upper, _support(problem, along, c, low, high))
    return Polytope(lower, upper, inf if (lower > upper).any() else polytope.bound)


def _support(problem: ScaledSample, along: Array, c: Array, low: float, high: float) -> Array:
    """For each row A with A·c = `along`, an upper bound on A·w over the slab: ‖A + μc‖ − min(μ·low, μ·high)."""
    square = float(c @ c)
    length = sqrt(square + _error(0.0, 0))
    mu = _slab_multipliers(problem, along / length, low / length, high / length) / length
    mu = np.clip(mu, -LARGEST, LARGEST)
    size = problem.norms + np.abs(mu) * length
    shifted = problem.squares + mu * (2 * along + mu * square) + _error(size * size, len(c))
    wall = np.minimum(mu * low, mu * high)
    bound: Array = np.sqrt(shifted) - wall + _error(size + np.abs(wall), 0)
    return bound


def _slab_multipliers(problem: ScaledSample, along: Array, low: float, high: float) -> Array:
    """The μ that turns A + μc into the slab, for a unit c. Any μ is valid, so rounding does not matter here."""
    across = np.sqrt(np.maximum(problem.squares - along * along, 0))
    cosines = np.clip([low, high], -1 + 1e-15, 1 - 1e-15)
    first, last = cosines / np.sqrt(1 - cosines * cosines)
    turned: Array = np.minimum(np.maximum(along, first * across), last * across)
    return turned - along


def _error(size: Size, terms: int) -> Size:
    """A bound on the rounding error in a sum of `terms` products, and in eight further operations.

    `size` is the same expression with every term made positive. The classical bound is (terms + 8)·2⁻⁵³·size to first
    order; four times that also covers higher orders and the rounding of `size`. The constant covers underflow.
    """
    return (terms + 8) * 2.0**-51 * size + 1e-200


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(f"the gap cannot be replayed: {fault}")
