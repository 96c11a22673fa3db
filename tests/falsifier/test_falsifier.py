import json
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
