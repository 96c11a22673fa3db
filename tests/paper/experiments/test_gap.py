"""The search, the fast solver and the replay, against exhaustive enumeration and exact arithmetic."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx

from verify.errors import InputError
from verify.paper.experiments.gap_search import search
from verify.paper.experiments.replay import (
    Tree,
    TreeNode,
    least_risk_bound,
    risk_bounds,
    scaled_sample,
    split,
    tighten,
    whole_ball,
)
from verify.paper.experiments.solver import minimise
from verify.paper.samples import Model, draw, margins, ramp, ramp_risk

BASELINE = Model(r=1, k=32, m=2.0, sigma=1.0, tau=0.15)


def least_risk_on_circle(sample, eps, gamma, B):
    """Between two kinks the risk is linear in w, so its minimum is at a kink or along the sum of the sloping rows."""
    lengths, angles = np.hypot(*sample.T), np.arctan2(sample[:, 1], sample[:, 0])
    kinks = [0.0]
    for level in (eps, eps + gamma / B):
        meets = lengths > level
        kinks += [*(angles[meets] + np.arccos(level / lengths[meets]))]
        kinks += [*(angles[meets] - np.arccos(level / lengths[meets]))]
    kinks = np.sort(np.mod(kinks, 2 * np.pi))
    middles = (kinks + np.append(kinks[1:], 2 * np.pi)) / 2
    margin = margins(B * np.c_[np.cos(middles), np.sin(middles)], sample, eps)
    sums = ((margin > 0) & (margin < gamma)) @ sample
    candidates = np.append(kinks, np.arctan2(sums[:, 1], sums[:, 0]))
    return ramp(margins(B * np.c_[np.cos(candidates), np.sin(candidates)], sample, eps), gamma).mean(axis=1).min()


def small_problem(seed):
    rng = np.random.default_rng(seed)
    model = Model(1, 1, m=rng.uniform(0, 2), sigma=rng.uniform(0.3, 2), tau=rng.uniform(0, 1.5))
    sample = draw(model, int(rng.integers(1, 40)), rng)
    return (sample, rng.choice([0, 0.25, 0.6]), rng.uniform(0.2, 2), rng.uniform(0.5, 3)), rng


@pytest.fixture(scope="module")
def solved():
    problem = draw(BASELINE, 128, np.random.default_rng(0)), 0.25, 1.0, 1.0
    return problem, *search(*problem, minimise(*problem))


def test_bound_never_exceeds_the_enumerated_minimum_and_usually_meets_it():
    closed = 0
    for seed in range(120):
        problem, rng = small_problem(seed)
        _, tree = search(*problem, rng.standard_normal(2), budget=200)
        least, bound = least_risk_on_circle(*problem), least_risk_bound(*problem, tree)
        assert bound <= least + 1e-15
        closed += least - bound <= 1e-8
        assert least_risk_bound(*problem, replace(tree, target=min(1.0, least + 1e-9))) <= least + 1e-15
    assert closed >= 100


def test_arbitrary_trees_give_true_bounds():
    for seed in range(100):
        problem, rng = small_problem(seed)
        rows = len(problem[0]) + 1

        def node(cut=None, rng=rng, rows=rows):
            return TreeNode(rng.uniform(-0.2, 1, (2, rows)).astype(np.float32), cut)

        cuts = [(int(rng.integers(rows)), rng.normal()) for _ in range(2)]
        tree = Tree(rng.uniform(), rng.standard_normal(2), (node(cuts[0]), node(cuts[1]), node(), node(), node()))
        assert least_risk_bound(*problem, tree) <= least_risk_on_circle(*problem) + 1e-15


def test_a_gap_closes_and_a_false_target_is_refused(solved):
    problem, best, tree = solved
    _, upper = risk_bounds(*problem, best)
    assert least_risk_bound(*problem, tree) == tree.target > upper - 1e-8
    assert least_risk_bound(*problem, replace(tree, target=upper + 1e-9)) <= upper


def test_a_tree_does_not_serve_another_sample(solved):
    (_, *parameters), _, tree = solved
    easier = draw(replace(BASELINE, m=3.0), 128, np.random.default_rng(1))
    assert least_risk_bound(easier, *parameters, tree) <= ramp_risk(BASELINE.direction, easier, 0.25, 1.0) < tree.target


def test_malformed_trees_are_refused(solved):
    problem, _, tree = solved
    none = np.zeros((0, 129), np.float32)
    for nodes in [
        (),
        tree.nodes[:-1],
        (*tree.nodes, TreeNode(none)),
        (TreeNode(np.full((1, 129), np.nan, np.float32)),),
        (TreeNode(np.zeros((1, 5), np.float32)),),
        (TreeNode(none, (-1, 0.0)), TreeNode(none), TreeNode(none)),
        (TreeNode(none, (0, np.nan)), TreeNode(none), TreeNode(none)),
    ]:
        with pytest.raises(InputError):
            least_risk_bound(*problem, replace(tree, nodes=nodes))
    for wrong in [{"target": np.nan}, {"axis": np.ones(2)}, {"axis": np.full(33, np.inf)}]:
        with pytest.raises(InputError):
            least_risk_bound(*problem, replace(tree, **wrong))


def test_rounding_never_lifts_a_tight_bound_above_the_exact_risk():
    """In one dimension, with every point on the slope, λ = 1 is optimal and the bound is the risk at w = 1."""
    for seed in range(100):
        sample = np.random.default_rng(seed).uniform(0.3, 0.6, (50, 1))
        problem = scaled_sample(sample, 0.1, 1.0, 1.0, np.ones(1))
        _, polytope = split(problem, whole_ball(problem), 50, 0.9)
        bound = tighten(problem, polytope, np.append(np.ones(50), 0), 1.0).bound
        exact = 1 + Fraction(0.1) - sum(map(Fraction, sample[:, 0])) / 50
        assert 0 <= exact - Fraction(bound) < 1e-12


@pytest.mark.parametrize("at", [0.0, 0.7, 1 - 1e-6, 1 - 1e-13])
def test_narrowed_intervals_enclose_the_exact_range_over_a_cap(at):
    sample = np.random.default_rng(4).standard_normal((40, 3))
    problem = scaled_sample(sample, 0.25, 1.0, 1.0, np.array([1.0, 0.0, 0.0]))
    _, cap = split(problem, whole_ball(problem), 40, at)
    with ctx.workprec(200):
        for (x, y, z), upper in zip(sample, cap.upper, strict=False):
            across = (arb(y) ** 2 + arb(z) ** 2).sqrt()
            norm = (arb(x) ** 2 + across**2).sqrt()
            exact = norm if x / norm > at else x * arb(at) + across * (1 - arb(at) ** 2).sqrt()
            assert 0 < upper - exact < 1e-6


def test_risk_bounds_enclose_the_exact_risk():
    sample = draw(Model(1, 1, 1.0, 1.0, 0.5), 300, np.random.default_rng(5))
    eps, gamma, B = 0.1, 0.7, 1.3
    margin = [Fraction(B) * (Fraction(x) * 3 / 5 + Fraction(y) * 4 / 5 - Fraction(eps)) for x, y in sample]
    exact = sum(min(1, max(0, 1 - t / Fraction(gamma))) for t in margin) / 300
    lower, upper = risk_bounds(sample, eps, gamma, B, np.array([3.0, 4.0]))
    assert lower < exact < upper < lower + 1e-12


def test_fast_solver_usually_finds_the_enumerated_minimum():
    problems = [small_problem(seed)[0] for seed in range(100)]
    gaps = np.array([ramp_risk(minimise(*p), *p[:3]) - least_risk_on_circle(*p) for p in problems])
    assert gaps.min() > -1e-14
    assert (gaps < 1e-9).sum() >= 90


def test_replay_does_not_import_the_search():
    code = "import sys, verify.paper.experiments.replay; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"verify.paper.experiments.gap_search", "verify.paper.experiments.dual_ascent"} & set(loaded)
