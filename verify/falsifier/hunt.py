"""The search for a counterexample beyond the grids. It works from the claim's formulas alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from verify.arithmetic.rounding import simple_fraction
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.falsifier.adversarial import GRID_WORK, exact_grid
from verify.falsifier.bounds import Axis, axes
from verify.falsifier.bulk import ORDINARY, Spread, batch, logarithmic
from verify.falsifier.coordinates import Coordinate, ordinary
from verify.falsifier.descent import Position, descend, position, start_at
from verify.falsifier.placing import place
from verify.falsifier.tally import Visit, visit
from verify.formula.domain import defined
from verify.formula.evaluator import Point, decompiled
from verify.formula.tree import TRUE, node, walk

SCAN_WORK = 3000  # operations on whole chunks
MAX_PARTS = 8
SHORT, LONG = 170, 900  # budgets of a descent


def _uniform(width: float) -> Spread:
    return lambda t: width * t


_SPREADS = [ORDINARY, *map(logarithmic, (30, 1e3, 1e7)), *map(_uniform, (10, 100, 1e3, 1e4))]


def falsify(problem: Problem, order: Sequence[Axis], visits: Sequence[Visit], rng: Random) -> Point | None:
    """A counterexample, if one is found. `visits` come from a grid.

    Each inequality of the conclusion gets a search of its own, or a tight one would hide the rest.
    """
    for part in [part for part in problem.parts if part.comparison.op != "=="][
        : 2 if problem.costly else MAX_PARTS
    ] or problem.parts[:1]:
        focused = replace(problem, parts=(part,))
        seen = visits if len(problem.parts) == 1 else [visit(focused, v.point, substitute=False) for v in visits[::5]]
        for found in _attempts(focused, order, seen, rng):
            if found and found.outcome is Outcome.FAILED:
                return found.point
    return None


def _attempts(problem: Problem, order: Sequence[Axis], visits: Sequence[Visit], rng: Random) -> Iterator[Visit | None]:
    """Where each stage of the search ends, the cheapest first."""
    starts = []
    for point, suspect in _scan(problem, order, np.random.default_rng(rng.getrandbits(64))):
        if suspect:
            yield visit(problem, point)
        else:
            starts.append(point)
    if problem.is_identity:
        return

    # The very tightest points often sit where the claim is tight but true, so start from looser ones too.
    ranked = sorted((v for v in visits if v.outcome is Outcome.HELD and v.gap < np.inf), key=lambda v: v.gap)
    starts += [ranked[int(share * len(ranked))].point for share in (0, 0.01, 0.03, 0.1, 0.3) if ranked]
    reached: list[Position] = []
    for point in starts:
        reached.append(descend(problem, order, start_at(problem, order, point), rng, SHORT))
        yield reached[-1].visit
    reached.sort(key=lambda p: p.score)
    for promising in [*reached[:1], *reached[len(reached) // 2 :][:1]]:
        reached.append(descend(problem, order, promising, rng, LONG))
        yield reached[-1].visit
    for point in _simple_and_far_points(order, reached):
        yield visit(problem, point, substitute=False)


def _simple_and_far_points(order: Sequence[Axis], reached: Sequence[Position]) -> Iterator[Point]:
    """Where no descent arrives: a simple fraction at which the sides tie, and values far beyond its range."""
    for point in (end.visit.point for end in reached if end.visit):
        for limit in (10, 100, 10_000):
            yield {word: simple_fraction(x, limit) for word, x in point.items()}
    for index, depth in product(range(len(order)), (300, -300, 1000, -1000, 10_000)):
        coordinates = [Coordinate(depth if i == index else 0) for i in range(len(order))]
        if len(order) <= 3 and (far := place(order, coordinates)):
            yield far


def _scan(problem: Problem, order: Sequence[Axis], rng: np.random.Generator) -> Iterator[tuple[Point, bool]]:
    """Dense sampling at every scale, for narrow windows: points that seem to fail, and each scale's tightest."""
    rounds = max(2, SCAN_WORK // (20 + sum(1 for _ in walk(problem.admissible, problem.show))) // len(order))
    for spread in () if problem.costly else _SPREADS:
        least, tightest = np.inf, None
        for _ in range(rounds):
            found = batch(problem, order, rng, spread)
            if found.failed.any():
                yield found.point(int(found.failed.argmax())), True
            if found.gaps.size and found.gaps.min() < least:
                least, tightest = found.gaps.min(), found.point(int(found.gaps.argmin()))
        if tightest:
            yield tightest, False


def admissible_points(problem: Problem, order: Sequence[Axis], rng: Random, count: int) -> list[Point]:
    """Points of a region too thin for the grids, by descent on the hypotheses that fail."""
    relaxed, found = replace(problem, show=TRUE, parts=()), list[Point]()
    count = min(count, 3) if relaxed.costly else count
    for attempt in range(count + 8):
        if len(found) == count or attempt > 8 + 4 * len(found):
            break
        reached = descend(relaxed, order, position(relaxed, order, [ordinary(rng) for _ in order]), rng, 400)
        if reached.visit and reached.visit.outcome is Outcome.HELD:
            found.append(reached.visit.point)
    return found


def undefined_hypothesis(problem: Problem, rng: Random) -> Point | None:
    """A point at which a hypothesis has no value although those before it hold. Solving for bounds hides these."""
    for index, hypothesis in enumerate(problem.hypotheses):
        if defined(decompiled(hypothesis)) is not TRUE:
            prefix = replace(
                problem, hypotheses=problem.hypotheses[:index], show=node("or", hypothesis, TRUE), parts=()
            )
            tally, _ = exact_grid(prefix, axes(prefix), 100, rng, 50, hostile=True, work=GRID_WORK / 20)
            if point := tally.first.get(Outcome.UNDEFINED):
                return point
    return None
