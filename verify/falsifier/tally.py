"""Visiting points one by one: their outcomes, how tight each is, and the running counts of a grid."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from flint import ctx

from verify.arithmetic.ball_columns import BallColumns
from verify.arithmetic.binders.budget import METER, SEARCH_BUDGET
from verify.arithmetic.many_points import Mask
from verify.claims.evidence import Grid, Outcome, assess, sample
from verify.claims.problem import Part, Problem
from verify.falsifier.gaps import gap, least_gaps, least_gaps_in_doubles
from verify.formula.evaluator import Balls, Point
from verify.formula.tree import is_costly

MAX_UNDECIDED = 10  # such points are slow, so a grid ends at this many,
MAX_TIED = 2000  # or this many ties
SUBSTITUTIONS = 10  # and the normal form is no longer tried at single points once it has left this many tied


class Visit(NamedTuple):
    """What a claim does at one point, and how near it comes to doing otherwise."""

    point: Point
    outcome: Outcome
    gap: float = inf  # see gaps.py
    part: Part | None = None
    met: int = 0  # at an inadmissible point, how many hypotheses held; the gap is that of the next
    left_out: bool = False  # it counts as inadmissible, since a value there is too costly
    unsettled: bool = False  # it counts as inadmissible, though no hypothesis was shown to fail


def visit(
    problem: Problem, at: Point | Balls, *, digits: int = 50, start: int | None = None, substitute: bool = True
) -> Visit:
    """Decide the claim at one point, in ball arithmetic. The keywords are those of `decide`."""
    with METER.allowing(SEARCH_BUDGET) if problem.costly else nullcontext():
        outcome, balls = assess(problem, at, digits=digits, start=start, substitute=substitute)
    point = balls.point
    if balls.gave_up and outcome is Outcome.UNDECIDED:
        return Visit(point, Outcome.INADMISSIBLE, left_out=True)
    if outcome is Outcome.INADMISSIBLE:
        met = next((i for i, h in enumerate(problem.hypotheses) if balls.values.get(h) is not True), 0)
        nearness = gap(balls, problem.hypotheses[met]) if problem.hypotheses else inf
        return Visit(point, outcome, nearness, met=met, unsettled=balls.gave_up)
    gaps = [(gap(balls, part.comparison), part) for part in problem.parts if part.comparison in balls.values]
    least, part = min(gaps, key=lambda pair: pair[0], default=(inf, None))
    return Visit(point, outcome, least, part)


def _conclusion(problem: Problem, columns: BallColumns) -> tuple[Mask, list[float]]:
    """Where the conclusion certainly holds, and its gaps. Balls take only the points that doubles leave."""
    holds, gaps = np.zeros(columns.size, bool), np.full(columns.size, inf)
    if columns.is_slow(problem.show):
        with np.errstate(all="ignore"):
            intervals = columns.in_doubles(columns.point)
            holds[:], gaps[:] = intervals.truth(problem.show)[0], least_gaps_in_doubles(problem, intervals)
    if len(rest := np.flatnonzero(~holds)):
        columns = columns.taken(rest)
        holds[rest], gaps[rest] = columns.truth(problem.show)[0], least_gaps(problem, columns)
    return holds, gaps.tolist()


@dataclass
class Tally:
    """The state of one grid."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    first: dict[Outcome, Point] = field(default_factory=dict)
    tightest: Visit | None = None
    left_out: list[Point] = field(default_factory=list)
    unsettled: list[Point] = field(default_factory=list)  # those at which the normal form was tried too

    @property
    def admissible(self) -> int:
        """How many points have met the hypotheses."""
        return self.counts.total()

    @property
    def stopped(self) -> bool:
        """Whether the grid ends early: at a failure, or after too many slow points."""
        counts = self.counts
        return (
            counts[Outcome.FAILED] > 0 or counts[Outcome.UNDECIDED] >= MAX_UNDECIDED or counts[Outcome.TIED] >= MAX_TIED
        )

    def visit(self, problem: Problem, point: Point, digits: int, start: int | None = None) -> Visit:
        """Decide one point, and count it if it is admissible."""
        substitute = self.counts[Outcome.TIED] + len(self.unsettled) < SUBSTITUTIONS
        found = visit(problem, point, digits=digits, start=start, substitute=substitute)
        if found.outcome is Outcome.UNDECIDED and not substitute:
            found = visit(problem, found.point, digits=digits)
        self.left_out += [found.point] * found.left_out
        if found.unsettled and substitute:
            self.unsettled.append(found.point)
        if found.outcome is not Outcome.INADMISSIBLE:
            self.counts[found.outcome] += 1
            self.note(found)
        return found

    def visit_all(self, problem: Problem, columns: BallColumns, met: Mask, digits: int) -> list[Visit]:
        """Count the points of the columns, and return the visits to the admissible ones.

        `met` marks those known to meet the hypotheses. Where the columns do not show that it holds, `visit` decides.
        """
        holds, gaps = _conclusion(problem, columns)
        held, at = met & holds, list(columns.points())
        visits = [Visit(at[row], Outcome.HELD, gaps[row]) for row in np.flatnonzero(held).tolist()]
        self.counts[Outcome.HELD] += len(visits)
        tightest = min(visits, key=attrgetter("gap"), default=None)
        if tightest and (not self.tightest or tightest.gap < self.tightest.gap):
            self.note(visit(problem, tightest.point, digits=digits))
        start = None if is_costly(problem.implication) else 2 * ctx.prec
        rest = (self.visit(problem, at[row], digits, start) for row in np.flatnonzero(~held) if not self.stopped)
        return visits + [found for found in rest if found.outcome is not Outcome.INADMISSIBLE]

    def note(self, found: Visit) -> None:
        """Keep the visit if it is the first with its outcome, or the tightest so far."""
        if found.outcome is not Outcome.INADMISSIBLE:
            self.first.setdefault(found.outcome, found.point)
        if found.outcome in (Outcome.HELD, Outcome.TIED) and (not self.tightest or found.gap < self.tightest.gap):
            self.tightest = found

    def absorb(self, later: "Tally") -> None:
        """Add the counts and points of a later part of the same grid."""
        self.counts += later.counts
        self.left_out += later.left_out
        self.unsettled += later.unsettled
        self.first = later.first | self.first
        if later.tightest:
            self.note(later.tightest)

    def grid(self, seed: int) -> Grid:
        """The record for a certificate."""
        tightest = sample(self.tightest.point, self.tightest.part) if self.tightest else None
        counts = {outcome.value: count for outcome, count in self.counts.items()}
        return Grid(seed=seed, admissible=self.admissible, tightest=tightest, **counts)
