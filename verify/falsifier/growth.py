"""Many exact points at once, grown one variable after another.

After each variable, the points that break a hypothesis are dropped, and the rest are repeated to fill the next width.
Points that agree in their first variables share all the work that depends on those alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from random import Random

import numpy as np

from verify.arithmetic.ball_columns import BallColumns, Column, column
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


def widths(axes: Sequence[Axis], count: int, diversity: float) -> list[int]:
    """How many points to hold at each variable: that share of `count` for the first half, and then more, up to all."""
    last = len(axes) - 1
    return [round(count * diversity ** min(1, 2 * (last - index) / len(axes))) or 1 for index in range(len(axes))]


def grow(problem: Problem, axes: Sequence[Axis], recipes: Sequence[Recipe], sizes: Sequence[int], rng: Random) -> Grown:
    """Start a point from each recipe, and hold about `sizes` of them at each variable."""
    columns, rejected = BallColumns({}, len(recipes)), list[tuple[Node, Point]]()
    origins, met = np.arange(len(recipes)), np.ones(len(recipes), bool)
    waiting = list(problem.hypotheses)
    for index, (axis, size) in enumerate(zip(axes, sizes, strict=True)):
        rooms = _rooms(axis, columns)
        rows = _repeated(np.flatnonzero([has_room(low, high) for low, high, _ in rooms]), size)
        columns, origins, met = columns.taken(rows), origins[rows], met[rows]
        columns.point[axis.name] = column(
            value_at(axis, recipes[origin].coordinate(index, axis, rng), *rooms[row])
            for origin, row in zip(origins.tolist(), rows.tolist(), strict=True)
        )
        for hypothesis in [h for h in waiting if h.names <= columns.point.keys()]:
            waiting.remove(hypothesis)
            holds, fails = columns.truth(hypothesis)
            met, out = met & holds, met & fails  # after one that is open, it may be a point with no value
            if out.any():
                rejected.append((hypothesis, next(points(columns.taken(np.flatnonzero(out)[:1])))))
                rows = np.flatnonzero(~out)
                columns, origins, met = columns.taken(rows), origins[rows], met[rows]
    return Grown(columns, met, rejected)


def points(columns: BallColumns) -> Iterator[Point]:
    """Each point by itself."""
    return (dict(zip(columns.point, row, strict=True)) for row in _rows(columns.point.values()))  # type: ignore[arg-type]


def _rows(columns: Sequence[Column]) -> Iterator[tuple[object, ...]]:
    return zip(*(one.values.tolist() for one in columns), strict=True)


def _rooms(axis: Axis, columns: BallColumns) -> list[tuple[End | None, End | None, Known]]:
    """At each point, the ends of the next variable, and the values of the formulas of its axis."""
    if not columns.size:
        return []
    fewest, rows = columns.fewest(axis.needs)
    values = _rows([fewest.value(formula) for formula in axis.formulas]) if axis.formulas else repeat((), fewest.size)
    known = (dict(zip(axis.formulas, row, strict=True)).get for row in values)
    rooms = [(*ends(axis, value), value) for value in known]
    return [rooms[row] for row in rows.tolist()]


def _repeated(rows: Rows, size: int) -> Rows:
    """The rows in their order, repeated evenly to about `size`. None is left out."""
    count = max(len(rows), min(size, MAX_COPIES * len(rows)))
    return rows[np.arange(count) * len(rows) // max(count, 1)]
