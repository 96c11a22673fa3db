"""Everything that the search does for one claim, from one seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.falsifier.adversarial import GRID_WORK, exact_grid
from verify.falsifier.bounds import Axis, axes
from verify.falsifier.bulk import batch, random_grid
from verify.falsifier.hunt import admissible_points, falsify, undefined_hypothesis
from verify.falsifier.shrinking import shrink
from verify.falsifier.tally import Tally
from verify.formula.evaluator import Point
from verify.formula.tree import TRUE

BLOCK = 100_000  # points of a random grid in one task
DIVERSITY = 0.25  # of an adversarial grid; drawing more of its points whole refutes hardly any more of the false claims
MAX_RATIONAL = 5000  # points of a random grid that has to be drawn in rationals


@dataclass(frozen=True)
class Survey:
    """What the adversarial grid and the falsifier found for one claim."""

    adversarial: Tally
    beyond: dict[Outcome, Point]  # what the falsifier met
    visited: list[Point]  # some of the grid's points


def grid_sizes(problem: Problem, points: int | None) -> tuple[int, int]:
    """The numbers of random and adversarial points. A statement about fixed numbers needs one admissible point."""
    if not problem.show.names or not problem.variables:
        return 1, 1
    random, adversarial = (1000, 200) if problem.is_identity else (BLOCK, 2000)
    if problem.costly:
        random, adversarial = (40, 40) if problem.is_identity else (300, 200)
    elif problem.beyond_doubles:
        random = min(random, MAX_RATIONAL)
    return points or random, adversarial


def survey(problem: Problem, seed: str, *, digits: int = 50, hunt: bool = True) -> Survey:
    """The adversarial grid, and with `hunt` the falsifier."""
    order, rng, count = axes(problem), Random(f"{seed} adversarial"), grid_sizes(problem, None)[1]
    known = admissible_points(problem, order, rng, min(count, 40)) if order and _is_thin(problem, order, rng) else []
    tally, visits = exact_grid(problem, order, count, rng, digits, hostile=True, known=known, diversity=DIVERSITY)
    beyond: dict[Outcome, Point] = {}
    if hunt and order and not tally.counts[Outcome.FAILED]:
        if problem.rigorous and problem.show.names and (point := falsify(problem, order, visits, rng)):
            beyond[Outcome.FAILED] = point
        elif point := undefined_hypothesis(problem, rng):
            beyond[Outcome.UNDEFINED] = point
    return Survey(tally, beyond, [visit.point for visit in visits])


def _is_thin(problem: Problem, order: Sequence[Axis], rng: Random) -> bool:
    """Whether a first batch of random points all miss the hypotheses."""
    region = replace(problem, show=TRUE, parts=())
    return not batch(region, order, np.random.default_rng(rng.getrandbits(64)), size=2048).held.size


def quick_counterexample(problem: Problem, seed: str) -> Point | None:
    """A counterexample among a few adversarial points. Most false claims have one there."""
    count, rng = min(200, grid_sizes(problem, None)[1] // 10 + 1), Random(f"{seed} glance")
    tally, _ = exact_grid(problem, axes(problem), count, rng, 50, hostile=True, work=GRID_WORK / 5)
    return tally.first.get(Outcome.FAILED)


def random_block(problem: Problem, seed: str, block: int, count: int, *, digits: int = 50) -> Tally:
    """One block of the random grid. Where doubles cannot meet the hypotheses, as with an equation, rationals do."""
    order, rng, tally = axes(problem), Random(f"{seed} random {block}"), Tally()
    if order and not problem.costly:
        tally = random_grid(problem, order, count, np.random.default_rng(rng.getrandbits(128)), digits)
    if tally.admissible or block:
        return tally
    known = admissible_points(problem, order, rng, min(count, 40)) if order else []
    work = GRID_WORK * max(1, count / grid_sizes(problem, None)[0])
    return exact_grid(problem, order, min(count, MAX_RATIONAL), rng, digits, hostile=False, known=known, work=work)[0]


def shortened(problem: Problem, point: Point, outcome: Outcome) -> Point:
    """A point with shorter numbers and the same outcome."""
    return shrink(problem, axes(problem), point, outcome)


def counterexample(problem: Problem, seed: str = "0") -> Point | None:
    """A short certified counterexample, if the adversarial grid or the falsifier finds one."""
    found = survey(problem, seed)
    point = (found.adversarial.first | found.beyond).get(Outcome.FAILED)
    return None if point is None else shortened(problem, point, Outcome.FAILED)
