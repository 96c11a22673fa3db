"""Descent on the relative margin, in logarithmic coordinates. It reaches joint limits that sampling misses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import inf, log10
from random import Random

from verify.arithmetic.binders.budget import METER, SEARCH_BUDGET
from verify.arithmetic.pointwise import starting_bits
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate, extreme, ordinary
from verify.falsifier.placing import MAX_DEPTH, Placement, locate, placement
from verify.falsifier.tally import Visit, visit
from verify.formula.evaluator import Point

ORDINARY_SIZE = 120  # operations; an evaluation of a longer problem counts as more than one
ORDINARY_WORK = 500  # of the operations of a sum, an integral or a root, those that count as one evaluation
CORNER_DEPTHS, COSTLY_CORNER_DEPTHS = (30,), (4, 12)  # in decades
_RANK = {Outcome.FAILED: 0, Outcome.HELD: 1, Outcome.INADMISSIBLE: 3}


@dataclass(frozen=True)
class Position:
    """A place that a descent has tried. It has no visit if the coordinates leave some variable no room."""

    coordinates: Sequence[Coordinate]
    visit: Visit | None
    cost: float = 1.0  # of the evaluation, in units of one at an ordinary point
    placed: Placement | None = None

    @property
    def score(self) -> tuple[int, int, float]:
        """Lower is better: first meet the hypotheses, one after another; then close the gap of the conclusion."""
        if self.visit is None:
            return 4, 0, inf
        return _RANK.get(self.visit.outcome, 2), -self.visit.met, self.visit.gap

    @property
    def failed(self) -> bool:
        """Whether it is a counterexample."""
        return self.visit is not None and self.visit.outcome is Outcome.FAILED


def position(
    problem: Problem, axes: Sequence[Axis], coordinates: Sequence[Coordinate], near: Position | None = None
) -> Position:
    """Place and visit a point. The work that it shares with the position `near` is not done again."""
    before = METER.done
    if (placed := placement(axes, coordinates, near.placed if near else None)) is None:
        return Position(coordinates, None, 0.3 + (METER.done - before) / ORDINARY_WORK)
    bits = starting_bits(placed.balls.point) + 64
    found = visit(problem, placed.balls, start=None if problem.costly else bits, substitute=False)
    cost = 30 if found.outcome in (Outcome.TIED, Outcome.UNDECIDED) else 1 + (max(bits, placed.balls.bits) / 800) ** 1.5
    return Position(coordinates, found, cost + (METER.done - before) / ORDINARY_WORK, placed)


def start_at(problem: Problem, axes: Sequence[Axis], point: Point) -> Position:
    """A position near the point."""
    return position(problem, axes, locate(axes, point))


def descend(problem: Problem, axes: Sequence[Axis], best: Position, rng: Random, budget: float) -> Position:
    """Random moves of every size. One that helps is repeated with a longer stride. It ends at a counterexample;
    with no conclusion to tighten, at an admissible point."""
    stride: dict[int, float] = {}
    budget /= max(1, problem.operations / ORDINARY_SIZE)
    scale = 1.0  # of the last stride that helped; it falls while none does
    while budget > 0 and axes and not best.failed and (problem.parts or best.score[0] != _RANK[Outcome.HELD]):
        trial = list(best.coordinates)
        index, kind = rng.randrange(len(axes)), rng.random()
        if not stride and kind < 0.2:
            trial[index] = extreme(axes[index], rng) if kind < 0.14 else ordinary(rng)
        elif not stride and kind < 0.27:
            trial[index] = trial[index]._replace(exact=not trial[index].exact)
        else:
            fine = kind > 0.8 - 0.4 / len(axes)
            size = 10 ** rng.uniform(-1, 1) * (scale if fine else 1)
            moved = rng.sample(range(len(axes)), min(len(axes), rng.choice((1, 1, 1, 2, 3))))
            stride = stride or {i: rng.choice((-size, size)) for i in moved}
            for i, step in stride.items():
                u = max(-MAX_DEPTH, min(MAX_DEPTH, trial[i].u + step))
                trial[i] = trial[i]._replace(u=u, exact=False, digits=min(15, max(9, 3 - int(log10(abs(step))))))
        found = position(problem, axes, trial, best)
        budget -= found.cost
        if found.score < best.score:
            scale = max(map(abs, stride.values()), default=scale)
            best, stride = found, {i: 2 * step for i, step in stride.items()}
        else:
            scale, stride = max(1e-14, scale * 0.5 ** (0.5 / len(axes))), {}
    return best


def worst_corner(problem: Problem, axes: Sequence[Axis]) -> Position:
    """From the middle, move each variable in turn to the end that tightens the conclusion, if one does.

    Random moves seldom bring many variables to their ends at once. It takes so few points that it can go beyond the
    reach of the axes.
    """
    axes, spent = [replace(axis, reach=inf) for axis in axes], METER.done + 2 * SEARCH_BUDGET
    best = position(problem, axes, [Coordinate()] * len(axes))
    depths = COSTLY_CORNER_DEPTHS if problem.costly else CORNER_DEPTHS
    for depth, (index, axis) in product(depths, enumerate(axes)):
        ends = [Coordinate(-depth, exact=True, above=False), Coordinate(depth, exact=True)]
        for end in ends if axis.bounds else [*ends, Coordinate(-depth)]:  # with no bound, 0 counts as an end
            if best.failed or METER.done > spent:
                return best
            trial = [*best.coordinates[:index], end, *best.coordinates[index + 1 :]]
            best = min(best, position(problem, axes, trial, best), key=lambda one: one.score)
    return best
