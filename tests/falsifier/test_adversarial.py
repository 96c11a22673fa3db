from random import Random

import pytest

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.evidence import Outcome, judge
from verify.claims.problem import problem
from verify.enclosures.balls import ball, precision
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.falsifier.coordinates import ordinary
from verify.falsifier.placing import placement
from verify.falsifier.survey import DIVERSITY
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import substitute
from verify.paper import bundled_library

CORNERS = {
    "theorem-3.1.deletion": [
        "beta == 0",
        "0 < beta < 1e-60*B",
        "tau == 0 and y == lam_minus*q^2",
        "0 < nu - gamma/2 < 1e-20*gamma",
        "B*d - gamma/2 < 1e-20*gamma",
        "tau == tau_max and tau > 1000*sqrt(lam_plus)",
        "lam_plus > 1e10*lam_minus",
        "d > 39*sqrt(lam_minus)",
        "eps < 1e-30",
    ],
    "eq-16": ["a1 == B", "a2 == 0 and beta == 0 and 0 < B - a1 < 1e-10*B", "Delta - E < 1e-20*Delta"],
    "lemma-1.threshold": ["nu == gamma/2", "nu == 0", "nu == gamma", "v == 0", "v > 1e30", "gamma < 1e-30"],
    "max-mean-margin": ["m == 0", "0 < m < eps", "m == eps", "q == 0 and beta == 0"],
    "witness-equivalence": ["B*d == gamma/2"],
    "corollary-2.global-growth": ["a1 == -B", "s == 0", "Delta < E < 1.1*Delta"],
    "proposition-1": ["s == 0", "s == B", "0 < s < 1e-30", "clean == eps"],
}


@pytest.mark.parametrize("id", CORNERS)
def test_the_grid_reaches_the_corners_of_the_claim(id):
    statement = bundled_library().claim(id).statement
    task = problem(statement)
    _, visits = exact_grid(task, axes(task), 2000, Random(f"0 {id} adversarial"), 50, hostile=True, diversity=DIVERSITY)
    assert len({str(visit.point) for visit in visits}) == 2000
    for corner in CORNERS[id]:
        condition = compiled(substitute(statement.scope().condition(corner), task.determined))
        assert any(decide(condition, visit.point, substitute=False) is Truth.TRUE for visit in visits), corner


@pytest.mark.parametrize("claim", ["theorem-3.1.deletion", "eq-16", "corollary-2.global-growth"])
def test_work_that_is_used_again_is_valid_at_the_new_point(claim):
    order, rng = axes(problem(bundled_library().claims[claim].statement)), Random(0)
    last, checked = None, 0
    for _ in range(300):
        coordinates = [old if rng.random() < 0.8 else ordinary(rng) for old in last.coordinates] if last else None
        if found := placement(order, coordinates or [ordinary(rng) for _ in order], last):
            last, afresh = found, Balls(found.balls.point)
            with precision(300):
                for part, value in found.balls.values.items():
                    if not part.is_condition and part.op != "window":
                        assert ball(value).overlaps(ball(afresh.value(part)))
                        checked += 1
    assert checked > 1000


@pytest.mark.parametrize("id", ["eq-16", "theorem-3.1", "lemma-3.peeling"])
def test_each_point_that_columns_count_holds_by_itself(id):
    task = problem(bundled_library().claim(id).statement)
    tally, visits = exact_grid(task, axes(task), 300, Random(1), 50, hostile=True, diversity=DIVERSITY)
    assert tally.admissible == len(visits) == 300
    assert {judge(task, visit.point) for visit in visits} == {Outcome.HELD}
