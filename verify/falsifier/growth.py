"""Many exact points at once, grown one variable after another.

After each variable, the points that break a hypothesis are dropped, and the rest are repeated to take their places.
Points that agree in their first variables share all the work that depends on those alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from verify.arithmetic.ball_columns import BallColumns, column, rows_of
from verify.arithmetic.many_points import Mask, Rows
from verify.arithmetic.pointwise import starting_bits
from verify.claims.problem import Problem
from verify.enclosures.balls import Value
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate, Recipe
from verify.falsifier.placing import Room, ends, is_empty, value_at
from verify.formula.evaluator import Point
from verify.formula.tree import Node

MAX_COPIES = 4  # of a point at one step, so that a few survivors do not stand for the whole region


class Rejection(NamedTuple):
    """A hypothesis, and the first variables of a point that misses it."""

    hypothesis: Node
    point: Point


@dataclass(frozen=True)
class Grown:
    """Points at which no hypothesis certainly fails."""

    columns: BallColumns
    met: Mask  # where all the hypotheses certainly hold
    rejected: list[Rejection]  # one for each hypothesis that failed somewhere


def grow(
    problem: Problem, axes: Sequence[Axis], recipes: Sequence[Recipe], rng: Random, start: BallColumns | None = None
) -> Grown:
    """Up to one point for each recipe. `start` may hold their first variables, which meet their hypotheses."""
    columns, rejected = start or BallColumns({}, len(recipes)), list[Rejection]()
    origins, met = np.arange(len(recipes)), np.ones(len(recipes), bool)
    waiting = [h for h in problem.hypotheses if not (columns.point and h.names <= columns.point.keys())]
    for index, axis in list(enumerate(axes))[len(columns.point) :]:
        rooms, homes = _rooms(axis, columns)
        rows = _repeated(np.flatnonzero(~np.fromiter(map(is_empty, rooms), bool)[homes]), len(recipes))
        columns, origins, met = columns.taken(rows), origins[rows], met[rows]
        coordinates = [recipes[origin].coordinate(index, axis, rng) for origin in origins.tolist()]
        places = zip(coordinates, homes[rows].tolist(), _landmarks(axis, coordinates, columns), strict=True)
        columns.point[axis.name] = column([value_at(axis, at, rooms[home], mark) for at, home, mark in places])
        for hypothesis in [h for h in waiting if h.names <= columns.point.keys()]:
            waiting.remove(hypothesis)
            holds, fails = columns.screened_truth(hypothesis)
            met, out = met & holds, met & fails  # after one that is open, it may be a point with no value
            if out.any():
                some = columns.taken(np.flatnonzero(out)[:8]).points()
                rejected.append(Rejection(hypothesis, min(some, key=starting_bits)))  # a short one is not far out
                rows = np.flatnonzero(~out)
                columns, origins, met = columns.taken(rows), origins[rows], met[rows]
    return Grown(columns, met, rejected)


def _rooms(axis: Axis, columns: BallColumns) -> tuple[list[Room], Rows]:
    """The cases of the next variable's ends, and the case of each point."""
    fewest, homes = columns.fewest(axis.needs) if axis.needs else (BallColumns({}, 1), np.zeros(columns.size, int))
    values = rows_of(fewest.value(formula) for bound in axis.bounds for formula in (bound.value, bound.side))
    return [ends(axis, row) for row in (values if axis.bounds else [()] * fewest.size)], homes


def _landmarks(axis: Axis, coordinates: Sequence[Coordinate], columns: BallColumns) -> list[Value | None]:
    """At each point, the value of the landmark that its coordinate names, if any."""
    found: list[Value | None] = [None] * len(coordinates)
    if marked := {row: at.landmark for row, at in enumerate(coordinates) if at.landmark is not None}:
        there = columns.taken(np.array([*marked]))
        values = {mark: there.value(axis.landmarks[mark]).values for mark in set(marked.values())}
        for position, (row, mark) in enumerate(marked.items()):
            found[row] = values[mark][position]
    return found


def _repeated(rows: Rows, size: int) -> Rows:
    """The rows in their order, repeated evenly to about `size`."""
    count = min(size, MAX_COPIES * len(rows))
    return rows[np.arange(count) * len(rows) // max(count, 1)]
