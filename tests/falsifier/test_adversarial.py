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
from verify.jobs.inputs import load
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


def outcomes(claim_file, text, count=2000, diversity=DIVERSITY):
    task = problem(load([claim_file(text)]).claim("c").statement)
    return exact_grid(task, axes(task), count, Random(0), 50, hostile=True, diversity=diversity)[0].counts


@pytest.mark.parametrize("diversity", [DIVERSITY, 1])
@pytest.mark.parametrize(
    ("left", "others"),
    [
        ("x + sin(x) + exp(x)", "y > 0"),
        ("x + sin(x) + exp(x)", "x < y < x + 1e-3"),  # y has to follow x to the edge
        ("y*exp(y) + sin(y)", "x < y < 2*x"),  # and x has to follow y
        ("sum(x^k, k, 1, 3)", "y > 0"),
    ],
)
def test_the_grid_reaches_the_edge_of_a_hypothesis_that_it_cannot_solve(claim_file, left, others, diversity):
    text = f'real = ["x", "y"]\nassume = ["x > 0", "{others}", "{left} < 3"]\nshow = "{left} < 3 - 1e-30"'
    assert outcomes(claim_file, text, 200, diversity)[Outcome.FAILED]


def test_several_variables_lie_on_their_only_bound_at_once(claim_file):
    assume = '["a >= 0", "b >= 0", "c >= 0", "d <= 0", "x > 0", "y > 0"]'
    text = f'real = ["a", "b", "c", "d", "x", "y"]\nassume = {assume}\nshow = "x*y/(a + b + c - d) > 0"'
    assert outcomes(claim_file, text)[Outcome.UNDEFINED]


@pytest.mark.parametrize(
    "assume", ['"0 < x < 1e-200", "1 < y < exp(x)"', '"x > 1e200", "sqrt(x^2 + 1) < y < sqrt(x^2 + 2)"']
)
def test_a_long_number_in_a_bound_raises_the_precision(claim_file, assume):
    assert outcomes(claim_file, f'real = ["x", "y"]\nassume = [{assume}]\nshow = "y > x"', 200) == {Outcome.HELD: 200}


def test_points_with_one_hash_are_distinct(claim_file):
    assert outcomes(claim_file, 'integer = "n"\nassume = "-2 <= n <= -1"\nshow = "n < 0"') == {Outcome.HELD: 2}
