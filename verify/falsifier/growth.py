"""Many exact points at once, grown one variable after another.

After each variable, the points that break a hypothesis are dropped, and the rest are repeated to take their places.
Points that agree in their first variables share all the work that depends on those alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from random import Random

import numpy as np

from verify.arithmetic.ball_columns import BallColumns, column, rows_of
from verify.arithmetic.many_points import Mask, Rows
from verify.claims.problem import Problem
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Recipe
from verify.falsifier.placing import End, Known, ends, has_room, value_at
from verify.formula.evaluator import Point
from verify.formula.tree import Node

MAX_COPIES = 4  # of a point at one step, so that a few survivors do not stand for the whole region


@dataclass(frozen=True)
class Grown:
    """Points at which no hypothesis certainly fails."""

    columns: BallColumns
    met: Mask  # where all the hypotheses certainly hold
    rejected: list[tuple[Node, Point]]  # some hypotheses that failed, each with the first variables of such a point


def grow(
    problem: Problem, axes: Sequence[Axis], recipes: Sequence[Recipe], rng: Random, start: BallColumns | None = None
) -> Grown:
    """Up to one point for each recipe. `start` may hold their first variables, which meet their hypotheses."""
    columns, rejected = start or BallColumns({}, len(recipes)), list[tuple[Node, Point]]()
    origins, met = np.arange(len(recipes)), np.ones(len(recipes), bool)
    waiting = [h for h in problem.hypotheses if not (columns.point and h.names <= columns.point.keys())]
    for index, axis in list(enumerate(axes))[len(columns.point) :]:
        rooms, homes = _rooms(axis, columns)
        rows = _repeated(np.flatnonzero(np.array([has_room(*room[:2]) for room in rooms], bool)[homes]), len(recipes))
        columns, origins, met = columns.taken(rows), origins[rows], met[rows]
        columns.point[axis.name] = column(
            value_at(axis, recipes[origin].coordinate(index, axis, rng), *rooms[home])
            for origin, home in zip(origins.tolist(), homes[rows].tolist(), strict=True)
        )
        for hypothesis in [h for h in waiting if h.names <= columns.point.keys()]:
            waiting.remove(hypothesis)
            holds, fails = columns.truth(hypothesis)
            met, out = met & holds, met & fails  # after one that is open, it may be a point with no value
            if out.any():
                rejected.append((hypothesis, {word: x.values[out.argmax()] for word, x in columns.point.items()}))
                rows = np.flatnonzero(~out)
                columns, origins, met = columns.taken(rows), origins[rows], met[rows]
    return Grown(columns, met, rejected)


def _rooms(axis: Axis, columns: BallColumns) -> tuple[list[tuple[End | None, End | None, Known]], Rows]:
    """Cases of the next variable's ends, each with the values of the formulas of its axis; and each point's case."""
    fewest, homes = columns.fewest(axis.needs) if axis.needs else (BallColumns({}, 1), np.zeros(columns.size, int))
    values = rows_of(map(fewest.value, axis.formulas)) if axis.formulas else repeat((), fewest.size)
    known = (dict(zip(axis.formulas, row, strict=True)).get for row in values)
    return [(*ends(axis, value), value) for value in known], homes


def _repeated(rows: Rows, size: int) -> Rows:
    """The rows in their order, repeated evenly to about `size`."""
    count = min(size, MAX_COPIES * len(rows))
    return rows[np.arange(count) * len(rows) // max(count, 1)]
