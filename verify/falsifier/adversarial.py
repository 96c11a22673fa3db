"""The adversarial grid: several variables at once on a bound, within 10⁻ᵏ of one, or far out.

Its points are exact rationals. They are grown and decided in columns, and those that stay open are visited one by one.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random

import numpy as np
from flint import fmpq, fmpz

from verify.arithmetic.ball_columns import BallColumns, rows_of
from verify.arithmetic.binders.budget import METER
from verify.arithmetic.pointwise import Truth, decide, starting_bits
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate, Recipe, recipe, vertices
from verify.falsifier.growth import Grown, Rejection, grow
from verify.falsifier.placing import locate, place
from verify.falsifier.tally import Tally, Visit
from verify.formula.evaluator import Balls, Point
from verify.formula.tree import Node

GRID_WORK = 2_500_000
ATTEMPTS = 8  # for each point that is wanted
BITS = 448  # of the columns: enough to place a point at the greatest depth from an irrational bound
FEW = 100  # points; a smaller round would be mostly overhead
MAX_ROUND, MAX_VALUES = 2500, 1_000_000  # of the points that are grown together, and of the values that they hold
BISECTIONS = (200, 80, 80, 80, 10)  # the steps of each approach to the edge of a hypothesis


@dataclass
class _Grid:
    """The points of one grid so far."""

    problem: Problem
    axes: Sequence[Axis]
    count: int
    rng: Random
    digits: int
    hostile: bool
    spent: float  # the reading of the meter at which it ends
    tally: Tally = field(default_factory=Tally)
    seen: set[tuple[tuple[fmpz, fmpz], ...]] = field(default_factory=set)
    visits: deque[Visit] = field(default_factory=lambda: deque(maxlen=2000))

    @property
    def bits(self) -> int:
        """The precision of its columns."""
        return BITS + max(axis.extra_bits for axis in self.axes)

    @property
    def most_at_once(self) -> int:
        """How many points a round may have."""
        return 20 if self.problem.costly else min(MAX_ROUND, 1 + MAX_VALUES // self.problem.operations)

    @property
    def wanted(self) -> int:
        """How many points are still to be found."""
        return 0 if self.tally.stopped or METER.done > self.spent else self.count - self.tally.admissible

    def is_new(self, values: Iterable[fmpq]) -> bool:
        """Whether the point with these values has not been seen. From now on it has."""
        before = len(self.seen)
        self.seen.add(tuple([(x.p, x.q) for x in values]))  # an fmpq is much slower to hash
        return len(self.seen) > before

    def add(self, candidates: Iterable[Point | None]) -> list[Rejection]:
        """Visit new points, one by one, for as long as more are wanted. Return those that miss a hypothesis."""
        rejected = []
        for point in candidates:
            if not self.wanted:
                break
            if point is not None and self.is_new(point.values()):
                found = self.tally.visit(self.problem, point, self.digits)
                if found.outcome is not Outcome.INADMISSIBLE:
                    self.visits.append(found)
                elif not found.left_out:
                    rejected.append(Rejection(self.problem.hypotheses[found.met], point))
        return rejected

    def add_grown(self, grown: Grown) -> None:
        """Count as many of the new points as are wanted."""
        new = (row for row, values in enumerate(rows_of(grown.columns.point.values())) if self.is_new(values))
        if len(rows := np.fromiter(islice(new, self.wanted), int)):
            self.visits += self.tally.visit_all(self.problem, grown.columns.taken(rows), grown.met[rows], self.digits)


def exact_grid(
    problem: Problem,
    axes: Sequence[Axis],
    count: int,
    rng: Random,
    digits: int,
    *,
    hostile: bool,
    known: Sequence[Point] = (),
    diversity: float = 1,
    work: float = GRID_WORK,
) -> tuple[Tally, list[Visit]]:
    """Up to `count` distinct admissible points, and the last 2,000 visits to them.

    The more often draws miss the hypotheses, the more points come from redrawing a few coordinates of one that met
    them, or of one of the `known` points. About a share `diversity` of the points are drawn whole; the others vary the
    last variables of those, and so share most of their work. It ends early once sums, integrals and roots have taken
    `work` operations.
    """
    grid = _Grid(problem, axes, count, rng, digits, hostile, METER.done + work)
    grid.add(known if axes else [{}])
    if axes and hostile:
        _add_vertices(grid)
    if axes:
        _fill(grid, known, diversity)
    return grid.tally, list(grid.visits)


def _fill(grid: _Grid, known: Sequence[Point], diversity: float) -> None:
    """Add rounds of points until there are enough, or too many draws have missed the hypotheses."""
    tally, rng, bisections = grid.tally, grid.rng, iter(BISECTIONS if grid.hostile else ())
    drawn = hits = 0
    while grid.wanted and drawn < min(ATTEMPTS * grid.count + 500, 2000 + 200 * tally.admissible):
        success, before = (hits + 1) / (drawn + 1), tally.admissible
        whole = max(diversity * grid.wanted, min(grid.wanted, FEW))
        if grid.hostile and not drawn:  # the first round leaves room for the edges that it finds
            whole = min(whole, grid.wanted / 2)
        size = min(int(whole / success) + 8, grid.most_at_once)
        met, fresh = ([*known, *(one.point for one in grid.visits)], max(0.15, success**2)) if drawn else (known, 0.5)
        recipes = [recipe(base, rng, hostile=grid.hostile) for base in _bases(grid.axes, met, size, fresh, rng)]
        grown, rejected = _draw(grid, recipes)
        drawn, hits = drawn + size, hits + tally.admissible - before
        if met and success < 0.25:
            _follow_equations(grid, met, size)
        if grid.visits and grid.wanted:
            for rejection, steps in zip(cycle(rejected), bisections):
                _add_edge(grid, rejection, steps)
        if grown:
            _vary_last(grid, grown, 1 / diversity - 1)


def _bases(
    axes: Sequence[Axis], met: Sequence[Point], count: int, fresh: float, rng: Random
) -> Iterable[Sequence[Coordinate | None]]:
    """Coordinates to keep: none in a share `fresh` of the cases, and otherwise three in four of a point in `met`."""
    located = [locate(axes, point) for point in rng.sample(met, min(len(met), 1 + count // 20))]
    for _ in range(count):
        base: list[Coordinate | None] = [None] * len(axes)
        if located and rng.random() > fresh:
            base = [*rng.choice(located)]
            for index in rng.sample(range(len(axes)), (len(axes) + 3) // 4):
                base[index] = None
        yield base


def _draw(
    grid: _Grid, recipes: Sequence[Recipe], start: BallColumns | None = None
) -> tuple[Grown | None, list[Rejection]]:
    """Add the points of the recipes to the grid. Return their columns, and some points that miss a hypothesis."""
    axes, rng = grid.axes, grid.rng
    if grid.problem.costly:  # columns leave sums, integrals and roots open
        return None, grid.add(place(axes, [one.coordinate(*pair, rng) for pair in enumerate(axes)]) for one in recipes)
    with precision(grid.bits):
        grid.add_grown(grown := grow(grid.problem, axes, recipes, rng, start))
    return grown, grown.rejected


def _add_vertices(grid: _Grid) -> None:
    """Add the `vertices`. The variables before any that they fix are ordinary, and take a few values."""
    recipes = list(islice(vertices(grid.axes, grid.rng), grid.count // 10))
    first = next((i for i in range(len(grid.axes)) if any(one.fixed[i] for one in recipes)), 0)
    start = None
    if first and not grid.problem.costly:
        with precision(grid.bits):
            grown = grow(grid.problem, grid.axes[:first], recipes[:16], grid.rng)
        if len(met := np.flatnonzero(grown.met)):
            start = grown.columns.taken(np.array(grid.rng.choices(met.tolist(), k=len(recipes))))
    _draw(grid, recipes, start)


def _vary_last(grid: _Grid, grown: Grown, most: float) -> None:
    """For each of three numbers of last variables, add up to `most` points that differ in those from each of these."""
    axes, admissible = grid.axes, np.flatnonzero(grown.met)
    kinds = [recipe([None] * len(axes), grid.rng, hostile=grid.hostile) for _ in range(32)]
    for done, depth in enumerate((max(3, len(axes) // 3), 2, 1)):
        if size := min(int(most * len(admissible)), int(1.1 * grid.wanted / (3 - done)), grid.most_at_once):
            rows = admissible[np.arange(size) * len(admissible) // size]
            start = grown.columns.taken(rows, without=[axis.name for axis in axes[-depth:]])
            _draw(grid, grid.rng.choices(kinds, k=size), start)


def _follow_equations(grid: _Grid, met: Sequence[Point], count: int) -> None:
    """Add other solutions of the hypotheses that are equations, from those in `met`."""
    rng, hypotheses = grid.rng, grid.problem.hypotheses
    if equations := [h for h in hypotheses if h.op == "==" and h.args[0] is not h.args[1] and len(h.names) > 1]:
        grid.add(_across(rng.choice(equations), rng.choice(met), rng) for _ in range(count))


def _across(equation: Node, point: Point, rng: Random) -> Point:
    """If the equation is quadratic, as of a sphere, a line through one rational solution meets it in another."""
    reach = rng.choice((3, 30, 1000))
    direction = {word: rng.randint(-reach, reach) * (point[word] or 1) for word in sorted(equation.names)}

    def moved(t: fmpq | int) -> Point:
        return {word: x + t * direction.get(word, 0) for word, x in point.items()}

    with precision(64), suppress(Undefined, Unsettled):
        ahead, behind = (Balls(moved(t)).difference(*equation.args) for t in (1, -1))
        if type(ahead) is type(behind) is fmpq and ahead + behind:
            return moved((behind - ahead) / (ahead + behind))
    return point


def _add_edge(grid: _Grid, rejection: Rejection, steps: int) -> None:
    """Add a point at the edge of a hypothesis that could not be solved for a variable.

    The variables that the rejected point lacks are placed anew, since their bounds move with the others.
    """
    inside = min((one.point for one in grid.rng.choices(grid.visits, k=4)), key=starting_bits)
    edge = _bisect(grid.problem, rejection, {word: inside[word] for word in rejection.point}, steps)
    grid.add([place(grid.axes, locate(grid.axes, inside), given=edge)])


def _bisect(problem: Problem, rejection: Rejection, inside: Point, steps: int) -> Point:
    """Halve the way from `inside` to the rejected point, so many times, and stay where its hypothesis holds."""
    hypothesis, outside = rejection
    moving = outside.keys() - problem.integers
    for step in range(0 if moving.isdisjoint(hypothesis.names) else steps):
        middle = {**inside, **{word: (inside[word] + outside[word]) / 2 for word in moving}}
        if (met := decide(hypothesis, middle, start=64 + step, substitute=False)) not in (Truth.TRUE, Truth.FALSE):
            break
        inside, outside = (middle, outside) if met is Truth.TRUE else (inside, middle)
    return inside
