"""How far a comparison is from flipping: log |log(left/right)|, an estimate that only ranks points.

It is infinite at a tie, which no search can improve.
"""

from functools import lru_cache, reduce
from math import inf
from operator import add
from typing import Any

import numpy as np

from verify.arithmetic.ball_columns import BallColumns, down
from verify.arithmetic.intervals import Intervals
from verify.claims.problem import Problem
from verify.enclosures.balls import Undefined, Unsettled, Value, ball, precision, sign
from verify.enclosures.taylor import Floats
from verify.formula.evaluator import Balls
from verify.formula.tree import TRUE, ZERO, Node

UNLIKE = 1000.0  # added to the gap of two sides that differ in sign


@lru_cache(maxsize=1024)
def sides(comparison: Node) -> tuple[Node, Node]:
    """The two sides, or for a comparison with 0, the positive and the negative terms."""
    left, right = comparison.args
    if ZERO not in comparison.args:
        return left, right
    terms: dict[bool, list[Node]] = {True: [], False: []}
    pending = [(left if right is ZERO else right, True)]
    while pending:
        part, plus = pending.pop()
        if part.op in ("+", "-"):
            pending += [(part.args[0], plus), (part.args[1], plus == (part.op == "+"))]
        else:
            terms[plus].append(part)
    return (reduce(add, terms[True]), reduce(add, terms[False])) if terms[False] else (left, right)


def _gap(difference: Value, left: Value, right: Value) -> float:
    if not sign(difference):
        return inf
    distance, left, right = abs(ball(difference).mid()), ball(left).mid(), ball(right).mid()
    if not left * right > 0:
        return UNLIKE + float(abs(distance.log()).log1p()) * (1 if distance > 1 else -1)
    return max(-1e300, float((distance / min(abs(left), abs(right))).log1p().log()))


def gap(balls: Balls, comparison: Node) -> float:
    """The gap of a comparison that `balls` has decided."""
    try:
        difference = balls.differences.get(comparison)
        return inf if difference is None else _gap(difference, *map(balls.value, sides(comparison)))
    except (Undefined, Unsettled):
        return inf


def least_gaps(problem: Problem, columns: BallColumns) -> Floats:
    """At each point, the least gap among the comparisons of the conclusion that matter there."""
    least = np.full(columns.size, inf)
    for part in problem.parts:
        difference = columns.difference(*part.comparison.args)[0].only(columns.truth(part.guard)[0])
        left, right = map(columns.value, sides(part.comparison))
        with precision(53):
            least = np.fmin(least, np.array(down(_gap, difference, left, right).values.tolist(), float))
    return least


def least_gaps_in_doubles(problem: Problem, intervals: Intervals) -> Any:
    """`least_gaps`, from the midpoints of intervals."""
    least: Any = inf
    for part in (part for part in problem.parts if part.comparison.op != "=="):
        left, right = (intervals.value(side).mid for side in sides(part.comparison))
        distance = abs(left - right)
        gaps = np.log(np.log1p(distance / np.minimum(abs(left), abs(right))))
        if not np.all(alike := np.sign(left) * right > 0):
            gaps = np.where(alike, gaps, UNLIKE + np.copysign(np.log1p(abs(np.log(distance))), distance - 1))
        if not np.all(matters := distance > 0) or part.guard is not TRUE:
            gaps = np.where(matters & intervals.truth(part.guard)[0], gaps, inf)
        least = np.fmin(least, gaps)
    return least
