import json
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from verify.claims.evidence import Outcome, judge, point_of, point_text
from verify.claims.problem import problem
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.falsifier.survey import counterexample, random_block, shortened
from verify.jobs.inputs import load

DATA = Path(__file__).parent.parent / "data"
FALSE = load([DATA / "false-claims.toml", DATA / "own-false-claims.toml"]).select([])
TRUE = load([DATA / "true-claims.toml", DATA / "own-true-claims.toml"]).select([])


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: claim.id)
def test_a_false_claim_gets_a_short_certified_counterexample(claim):
    task = problem(claim.statement)
    point = point_text(counterexample(task))
    assert judge(task, point_of(point), start=4000) is Outcome.FAILED
    assert sum(map(len, point.values())) < 400


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim.id)
def test_every_point_of_a_true_claim_is_decided(claim):
    task = problem(claim.statement)
    adversarial, _ = exact_grid(task, axes(task), 400, Random(0), 50, hostile=True)
    for tally in (adversarial, random_block(task, "0", 0, 400)):
        assert tally.counts[Outcome.HELD] == tally.admissible == 400


def test_the_known_counterexamples_are_confirmed():
    known = json.loads((DATA / "counterexamples.json").read_text())
    for claim in load([DATA / "false-claims.toml"]).select([]):
        assert judge(problem(claim.statement), point_of(known[claim.id]["point"])) is Outcome.FAILED


def test_a_failure_past_a_thousand_digits_is_found(claim_file):
    claim = load([claim_file('real = "x"\nassume = "x > 1"\nshow = "log(log(x)) < 8"')]).claim("c")
    assert counterexample(problem(claim.statement))["x"] > 10**1294


def test_an_integer_is_shrunk_with_its_parity(claim_file):
    claim = load([claim_file('integer = "k"\nassume = "k >= 1"\nshow = "(-1.7)^k >= 1 - 2.7*k"')]).claim("c")
    assert shortened(problem(claim.statement), point_of({"k": "2097153"}), Outcome.FAILED) == {"k": 5}


@pytest.mark.parametrize(
    "show",
    [
        "x + 1/x >= 2 and max(0, 1 - (x - 7777.5)^2) == 0",
        "x*x == x^2 and max(0, 1 - (x - 7777.5)^2) == 0",
    ],
)
def test_a_conjunct_with_no_descent_of_its_own_is_scanned(claim_file, show):
    claim = load([claim_file(f'real = "x"\nassume = "x > 0"\nshow = "{show}"')]).claim("c")
    assert 7776 < counterexample(problem(claim.statement))["x"] < 7779


def is_refuted(claim_file, assume, show, real=("x", "y", "z"), integer=()):
    lists = {"real": real, "integer": integer, "assume": assume, "show": show}
    text = "\n".join(f"{key} = {json.dumps(value)}" for key, value in lists.items())
    task = problem(load([claim_file(text)]).claim("c").statement)
    return (point := counterexample(task)) is not None and judge(task, point) is Outcome.FAILED


MANY = [f"x{i}" for i in range(60)]


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        ([f"0 <= {x} <= 1" for x in MANY], f"{' + '.join(MANY)} < 60"),
        ([f"0 < {x} < 1" for x in MANY], f"{'*'.join(MANY[::2])} < (1 - 1e-12)*(1 + {' + '.join(MANY[1::2])})"),
        (["x0 > 0", *(f"{x} < {y}" for x, y in pairwise(MANY))], "x59 - x0 > 1e-9"),
    ],
    ids=["sum", "both ends", "chain"],
)
def test_a_failure_with_many_variables_at_their_ends_is_found(claim_file, assume, show):
    assert is_refuted(claim_file, assume, show, MANY)


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        ("0 < x < 1", "sum(x^k, k, 0, 20) < 20.999"),
        ("x > 0", "integral(1/(1 + t), t, 0, x) < 10"),
        ("x > 0", "root(t^3 + t - x, t, 0, x + 1) < 100"),
        ("x != 0", "sum(x/k, k, 1, 5) > -1e6"),
        ("x != 0", "sum(x^2/k, k, 1, 5) > 1e-12"),
    ],
)
def test_a_costly_claim_is_tried_beyond_the_reach_of_its_grids(claim_file, assume, show):
    assert is_refuted(claim_file, assume, show, "x")


def test_a_sum_is_tried_with_more_terms_than_its_grids_have(claim_file):
    assert is_refuted(claim_file, "n >= 1", "sum(1/k, k, 1, n) < 9", (), "n")


@pytest.mark.parametrize(
    "show",
    [
        "implies(abs(x - y) < 1e-15 and x > 1e9, x == y)",
        "abs(x - 7) > 1e-6 or abs(y - 5*x) > 1e-6 or abs(z - x*y) > 1e-6 or x == y",
    ],
)
def test_a_failure_under_a_thin_guard_is_found(claim_file, show):
    assert is_refuted(claim_file, ["x > 0", "y > 0", "z > 0"], show)
