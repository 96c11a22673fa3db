"""The adversarial grid: several variables at once on a bound, within 10⁻ᵏ of one, or far out.

Its points are exact rationals. They are grown and decided in columns, and those that stay open are visited one by one.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from random import Random

import numpy as np
from flint import fmpq, fmpz

from verify.arithmetic.ball_columns import BallColumns, rows_of
from verify.arithmetic.binders.budget import METER
from verify.arithmetic.pointwise import Truth, decide
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate, Recipe, recipe, vertices
from verify.falsifier.growth import Grown, grow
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
    count: int
    digits: int
    spent: float  # the reading of the meter at which it ends
    tally: Tally = field(default_factory=Tally)
    seen: set[tuple[tuple[fmpz, fmpz], ...]] = field(default_factory=set)
    visits: deque[Visit] = field(default_factory=lambda: deque(maxlen=2000))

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

    def add(self, candidates: Iterable[Point | None]) -> None:
        """Visit new points, one by one, for as long as more are wanted."""
        for point in candidates:
            if not self.wanted:
                break
            if point is not None and self.is_new(point.values()):
                found = self.tally.visit(self.problem, point, self.digits)
                self.visits += [found] * (found.outcome is not Outcome.INADMISSIBLE)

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
    grid = _Grid(problem, count, digits, METER.done + work)
    grid.add(known if axes else [{}])
    if hostile and axes:
        _add_vertices(grid, axes, list(islice(vertices(axes, rng), count // 10)), rng)
    equations = [h for h in problem.hypotheses if h.op == "==" and h.args[0] is not h.args[1] and len(h.names) > 1]
    bisections, drawn, hits = iter(BISECTIONS if hostile else ()), 0, 0
    while axes and grid.wanted and drawn < min(ATTEMPTS * count + 500, 2000 + 200 * grid.tally.admissible):
        success, before = (hits + 1) / (drawn + 1), grid.tally.admissible
        whole = max(diversity * grid.wanted, min(grid.wanted, FEW))
        size = min(int(whole / success) + 8, grid.most_at_once)
        met = [*known, *(one.point for one in grid.visits if drawn)]
        bases = _bases(axes, met, size, max(0.15, success**2) if drawn else 0.5, rng)
        grown = _draw(grid, axes, [recipe(base, rng, hostile=hostile) for base in bases], rng)
        drawn, hits = drawn + size, hits + grid.tally.admissible - before
        if equations and met and success < 0.25:
            grid.add(_across(rng.choice(equations), rng.choice(met), rng) for _ in range(size))
        if grown and grid.visits:
            edges = zip(grown.rejected, bisections, strict=False)
            grid.add(_bisect(problem, *edge, rng.choice(grid.visits).point, steps) for edge, steps in edges)
            _vary_last(grid, axes, grown, 3 * (1 / diversity - 1), rng, hostile=hostile)
    return grid.tally, list(grid.visits)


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


def _add_vertices(grid: _Grid, axes: Sequence[Axis], recipes: Sequence[Recipe], rng: Random) -> None:
    """Add the points of the recipes. The variables before any that they fix are ordinary, and take a few values."""
    first = next((i for i in range(len(axes)) if any(one.fixed[i] for one in recipes)), 0)
    start = None
    if first and not grid.problem.costly:
        with precision(BITS):
            grown = grow(grid.problem, axes[:first], recipes[:16], rng)
        if len(met := np.flatnonzero(grown.met)):
            start = grown.columns.taken(np.array(rng.choices(met.tolist(), k=len(recipes))))
    _draw(grid, axes, recipes, rng, start)


def _draw(
    grid: _Grid, axes: Sequence[Axis], recipes: Sequence[Recipe], rng: Random, start: BallColumns | None = None
) -> Grown | None:
    """Add the points of the recipes to the grid."""
    if grid.problem.costly:  # columns leave sums, integrals and roots open
        grid.add(place(axes, [one.coordinate(*pair, rng) for pair in enumerate(axes)]) for one in recipes)
        return None
    with precision(BITS):
        grid.add_grown(grown := grow(grid.problem, axes, recipes, rng, start))
    return grown


def _vary_last(grid: _Grid, axes: Sequence[Axis], grown: Grown, most: float, rng: Random, *, hostile: bool) -> None:
    """Add up to `most` relatives of each admissible point: they differ from it in the last variables alone."""
    admissible = np.flatnonzero(grown.met)
    kinds = [recipe([None] * len(axes), rng, hostile=hostile) for _ in range(32)]
    for done, depth in enumerate((max(3, len(axes) // 3), 2, 1)):
        size = min(int(most * len(admissible) / 3), int(1.1 * grid.wanted / (3 - done)), grid.most_at_once)
        if size:
            rows = admissible[np.arange(size) * len(admissible) // size]
            start = grown.columns.taken(rows, without=[axis.name for axis in axes[-depth:]])
            _draw(grid, axes, rng.choices(kinds, k=size), rng, start)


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


def _bisect(problem: Problem, hypothesis: Node, outside: Point, inside: Point, steps: int) -> Point:
    """Approach the edge of a hypothesis that could not be solved for a variable."""
    moving = hypothesis.names - problem.integers
    for step in range(steps):
        middle = {**inside, **{word: (inside[word] + outside[word]) / 2 for word in moving}}
        if (met := decide(hypothesis, middle, start=64 + step, substitute=False)) not in (Truth.TRUE, Truth.FALSE):
            break
        inside, outside = (middle, outside) if met is Truth.TRUE else (inside, middle)
    return inside
