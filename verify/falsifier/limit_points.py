"""The parts of a claim that have a limit, tried at a few points. SymPy's limits are slow, and only estimates."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.crosschecks import Limits
from verify.claims.evidence import Outcome, judge, point_text
from verify.claims.problem import Problem
from verify.errors import UndecidedError
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.falsifier.coordinates import Coordinate, ordinary
from verify.falsifier.hunt import admissible_points
from verify.falsifier.placing import place
from verify.formula.evaluator import Point, compiled, decompiled
from verify.formula.tree import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Node,
    conjunction,
    conjuncts,
    fold,
    node,
    number,
    substitute,
    walk,
)
from verify.symbolic.limits import estimate

WORK = 600  # operations inside limits, over all points
FEWEST, MOST = 6, 39  # points


def against_limits(task: Problem, seed: str) -> Limits:
    """It stops at the first point at which the estimates do not bear the claim out."""
    assert task.limits
    hypotheses, conclusion = decompiled(task.limits).args
    limits = [part for part in walk(hypotheses, conclusion) if part.op == "limit"]
    held, size = 0, 1 + sum(1 for limit in limits for _ in walk(limit))
    for point in _points(task, limits, max(FEWEST, min(MOST, WORK // size)), Random(f"{seed} limits")):
        try:
            if _holds(hypotheses, point):
                for part in conjuncts(conclusion):
                    if not _holds(part, point):
                        raise UndecidedError(
                            "it fails with SymPy's value of the limit, but that value is only an estimate"
                        )
                held += 1
        except UndecidedError as error:
            return Limits(held, str(error), point_text(point))
    return Limits(held, "" if held else "no point was found at which SymPy's limits meet the hypotheses")


def _points(task: Problem, limits: Sequence[Node], count: int, rng: Random) -> list[Point]:
    """Ordinary ones, adversarial ones, and those at which a constant inside a limit is 0 or 1, in equal shares."""
    free = frozenset(task.variables)
    inside = [a for part in walk(*limits) if not part.names <= free for a in part.args if a.names and a.names <= free]
    exceptional = conjunction(*(node("!=", c, value) for c in inside if not c.is_condition for value in (ZERO, ONE)))
    region, share = replace(task, show=TRUE, parts=()), count // 3
    order, found = axes(replace(region, show=exceptional)), list[Point]()
    for hostile in (False, True):
        visits = exact_grid(region, order, 10 * count if hostile else share, rng, 50, hostile=hostile)[1]
        found += [visit.point for visit in visits[:share]]
    marks = [(axis, mark) for axis in order for mark in range(len(axis.landmarks))]
    for marked, mark in rng.sample(marks, min(share, len(marks))):
        point = place(order, [Coordinate(-1, True, mark) if axis is marked else ordinary(rng) for axis in order])
        found += [point] if point and judge(region, point) is Outcome.HELD else []
    return found or admissible_points(region, order, rng, count)


def _holds(condition: Node, point: Point) -> bool:
    """With an estimate for each limit. One that has none matters only if the condition reaches it."""
    reasons = []

    def estimated(part: Node, args: list[Node]) -> Node:
        try:
            return estimate(part) if part.op == "limit" else part.with_args(*args)
        except UndecidedError as error:
            reasons.append(str(error))
            return node("where", ZERO, FALSE)

    constant = substitute(condition, {word: number(value) for word, value in point.items()})
    truth = decide(compiled(fold(constant, estimated, into=lambda part: part.op != "limit")), {})
    if truth in (Truth.UNDEFINED, Truth.UNKNOWN):
        raise UndecidedError(reasons[0] if reasons else "with SymPy's limits put in, it has no value or stays open")
    return truth is not Truth.FALSE
