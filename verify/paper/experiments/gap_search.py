"""Branch and bound on the empirical ramp risk. The search is not trusted: `replay.py` checks the tree it returns.

It takes the polytope whose bound is lowest, and finds multipliers for it by ascent on the dual of its convex
relaxation. These raise the bound and narrow every interval. When that stalls, it cuts one interval in two. The budget
counts bounds, not time. The bound loses its grip when the noise energy (r − 1)σ² + kτ² is large or the signal is weak,
so a fit whose gap stays open may well be optimal. The tests compare the bound with enumeration in two dimensions, and
with exact arithmetic.
"""

import heapq
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from verify.paper.experiments.dual_ascent import ascend
from verify.paper.experiments.replay import (
    Polytope,
    ScaledSample,
    Tree,
    TreeNode,
    scaled_sample,
    split,
    tighten,
    whole_ball,
)
from verify.paper.samples import Array

TOLERANCE = 1e-9  # The search closes a polytope this far below the best risk; the tree claims twice as far.
BUDGET = 1500  # dual bounds for one tree,
SHORT_BUDGET, WIDE_GAP = 250, 0.01  # but only this many while the gap is wider than this
PROGRESS = 0.05  # Branch when a bound removes less than this share of the gap.
GAIN = 1e-3  # Stop the ascent when a sweep removes less than this share of the gap.
SMOOTHING = 0.05  # the share of the gap that smoothing the dual may cost
DOMINANT = 0.06  # A point that has this share of the relaxation's slack is worth a cut of its own.


@dataclass
class _Branch:
    polytope: Polytope
    multipliers: Array  # the warm start
    used: list[NDArray[np.float32]] = field(default_factory=list)
    cut: tuple[int, float] | None = None
    children: tuple["_Branch", ...] = ()


def search(sample: Array, eps: float, gamma: float, B: float, start: Array, budget: int = BUDGET) -> tuple[Array, Tree]:
    """The best predictor found from `start`, and a tree that bounds the least risk, after at most `budget` bounds."""
    problem = scaled_sample(sample, eps, gamma, B, start / np.linalg.norm(start))
    best = problem.rows[-1]
    risk = _risk(problem, best)
    root = _Branch(whole_ball(problem), np.zeros(len(problem.rows)))
    queue = [(0.0, 0, root)]
    for step in range(1, budget + 1):
        if not queue or queue[0][0] >= risk - TOLERANCE:
            break
        if step > SHORT_BUDGET and risk - queue[0][0] > WIDE_GAP:
            break
        before, _, branch = heapq.heappop(queue)
        w = _bound(problem, branch, risk - TOLERANCE)
        if w.any() and (found := _risk(problem, unit := w / np.linalg.norm(w))) < risk:
            best, risk = unit, found
        after, target = branch.polytope.bound, risk - TOLERANCE
        if after >= target:
            continue
        if after - before < PROGRESS * (target - before):
            branch.cut = _choose_cut(problem, branch.polytope, w)
            parts = split(problem, branch.polytope, *branch.cut)
            branch.children = tuple(_Branch(part, branch.multipliers.copy()) for part in parts)
        for side, waiting in enumerate(branch.children or (branch,)):
            heapq.heappush(queue, (waiting.polytope.bound, 2 * step + side, waiting))
    return B * best, Tree(max(risk - 2 * TOLERANCE, 0.0), problem.rows[-1], _preorder(root))


def _risk(problem: ScaledSample, w: Array) -> float:
    return float(problem.losses(problem.rows @ w)[:-1].mean())


def _envelope(problem: ScaledSample, polytope: Polytope) -> tuple[Array, Array]:
    """The kink and the slope of the greatest convex function below each loss on its interval."""
    kink = np.clip(problem.H, polytope.lower, polytope.upper)
    drop = problem.losses(polytope.lower) - problem.losses(kink)
    return kink, np.minimum(drop / np.maximum(kink - polytope.lower, 1e-300), 1 / problem.width)


def _bound(problem: ScaledSample, branch: _Branch, target: float) -> Array:
    """Tighten the branch's polytope once, and return the point of the ball that minimises its convex relaxation."""
    polytope = branch.polytope
    kink, slope = _envelope(problem, polytope)
    gap = len(kink) * (target - polytope.bound)
    limits = polytope.lower, kink, polytope.upper
    w: Array = ascend(problem.rows, problem.squares, limits, slope, branch.multipliers, GAIN * gap, SMOOTHING * gap)
    branch.used.append(branch.multipliers.astype(np.float32))
    branch.polytope = tighten(problem, polytope, branch.used[-1].astype(np.float64), target)
    return w


def _choose_cut(problem: ScaledSample, polytope: Polytope, w: Array) -> tuple[int, float]:
    """Cut at ε the point whose relaxation is the loosest at w, or halve the angle to the axis if that promises more."""
    near, far = np.arccos(np.clip([polytope.upper[-1], polytope.lower[-1]], -1, 1))
    kink, slope = _envelope(problem, polytope)
    s = np.clip(problem.rows @ w, polytope.lower, polytope.upper)
    slack = problem.losses(s) - problem.losses(kink) - slope * np.maximum(kink - s, 0)
    row = int(np.argmax(slack))
    if slack[row] * far < slack.sum() * min(far - near, DOMINANT * far) or slack[row] <= 1e-13:
        return len(s) - 1, float(np.cos((near + far) / 2))
    return row, problem.H - problem.width


def _preorder(root: _Branch) -> tuple[TreeNode, ...]:
    nodes, waiting = [], [root]
    while waiting:
        branch = waiting.pop()
        nodes.append(TreeNode(np.array(branch.used, np.float32), branch.cut))
        waiting += reversed(branch.children)
    return tuple(nodes)
