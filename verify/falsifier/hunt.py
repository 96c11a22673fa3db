"""The search for a counterexample beyond the grids. It works from the claim's formulas alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product
from random import Random

import numpy as np

from verify.arithmetic.ball_columns import BallColumns
from verify.arithmetic.rounding import simple_fraction
from verify.claims.evidence import Outcome
from verify.claims.problem import Part, Problem
from verify.enclosures.balls import precision
from verify.falsifier.adversarial import BITS, GRID_WORK, exact_grid
from verify.falsifier.bounds import Axis, axes
from verify.falsifier.bulk import ORDINARY, Spread, batch, logarithmic
from verify.falsifier.coordinates import Coordinate, ordinary
from verify.falsifier.descent import Position, descend, position, start_at, worst_corner
from verify.falsifier.gaps import least_gaps, sides
from verify.falsifier.placing import place
from verify.falsifier.tally import Visit, visit
from verify.formula.domain import defined
from verify.formula.evaluator import Point, decompiled
from verify.formula.tree import TRUE, ZERO, Node, conjuncts, node
from verify.kernel.algebra.signs import Signs

SCAN_WORK = 3000  # operations on whole chunks
MAX_PARTS, LONG_PARTS = 8, 3  # the inequalities of a conclusion that get short descents, and long ones
SHORT, LONG = 170, 900  # budgets of a descent
GUARDED = 200  # points of a grid on which one guard holds


def _uniform(width: float) -> Spread:
    return lambda t: width * t


# The scales of the scan, which looks for narrow windows. Joint limits are left to the descents.
_SPREADS = [ORDINARY, *map(logarithmic, (30, 1e3, 1e7)), *map(_uniform, (10, 100, 1e3, 1e4))]


def falsify(problem: Problem, order: Sequence[Axis], visits: Sequence[Visit], rng: Random) -> Point | None:
    """A counterexample, if one is found. `visits` come from a grid."""
    attempts = chain(_attempts(problem, order, visits, rng), _under_guards(problem, rng))
    failed = (one.point for one in attempts if one and one.outcome is Outcome.FAILED)
    return next((point for point in failed if visit(problem, point).outcome is Outcome.FAILED), None)


def _attempts(problem: Problem, order: Sequence[Axis], visits: Sequence[Visit], rng: Random) -> Iterator[Visit | None]:
    """Where each stage of the search ends, the cheapest first.

    Each inequality of the conclusion gets short descents of its own, or a tight one would hide the rest. Those that
    come nearest to failing go on to long ones. The conjuncts that get no search are scanned together.
    """
    ends = list[tuple[Problem, list[Position]]]()
    for part in _worth_a_search(problem):
        alone = part.comparison.op != "==" and part.comparison in conjuncts(problem.show)
        show = part.comparison if alone else problem.show
        focused, starts, reached = replace(problem, show=show, parts=(part,)), [], list[Position]()
        for point, suspect in _scan(focused, order, np.random.default_rng(rng.getrandbits(64))):
            if suspect:
                yield visit(problem, point)
            else:
                starts.append(point)
        if focused.is_identity:
            return
        for point in starts + _tight_points(focused, visits, measured=len(problem.parts) == 1):
            reached.append(descend(focused, order, start_at(focused, order, point), rng, SHORT))
            yield reached[-1].visit
        ends.append((focused, sorted(reached, key=lambda end: end.score)))
    for focused, reached in sorted((pair for pair in ends if pair[1]), key=lambda pair: pair[1][0].score)[:LONG_PARTS]:
        for promising in (reached[0], reached[len(reached) // 2]):
            reached.append(descend(focused, order, promising, rng, LONG))
            yield reached[-1].visit
        yield worst_corner(focused, order).visit
    searched = {focused.show for focused, _ in ends}
    if problem.show not in searched and not searched.issuperset(conjuncts(problem.show)):
        scanned = _scan(problem, order, np.random.default_rng(rng.getrandbits(64)))
        yield from (visit(problem, point) for point, suspect in scanned if suspect)
    for point in _simple_and_far_points(order, [end for _, reached in ends for end in reached]):
        yield visit(problem, point, substitute=False)


def _under_guards(problem: Problem, rng: Random) -> Iterator[Visit]:
    """Small grids that take the P of `implies(P, Q)`, or of `not P or Q`, for a hypothesis, and so solve it for bounds.

    Where P is thin, other points seldom meet it, and no gap leads to it.
    """
    guards = dict.fromkeys(part.guard for part in problem.parts if part.guard.names)
    for guard in islice(guards, 1 if problem.costly else MAX_PARTS):
        inside = replace(problem, hypotheses=(*problem.hypotheses, *conjuncts(guard)))
        yield from exact_grid(inside, axes(inside), GUARDED, rng, 50, hostile=True, work=GRID_WORK / 20)[1]


def _worth_a_search(problem: Problem) -> Sequence[Part]:
    """The inequalities of the conclusion that could be close to failing; or else its first comparison."""

    def is_open(comparison: Node) -> bool:
        settled = not comparison.names or comparison.args[0] is comparison.args[1] or comparison in problem.hypotheses
        return comparison.op != "==" and not settled

    parts = [part for part in problem.parts if is_open(part.comparison)]
    parts.sort(key=lambda part: ZERO in sides(part.comparison))  # a sign, with no terms that compete, rarely fails
    return parts[: 2 if problem.costly else MAX_PARTS] or problem.parts[:1]


def _tight_points(problem: Problem, visits: Sequence[Visit], *, measured: bool) -> list[Point]:
    """Points of the grid at which the problem's parts are tight. `measured` says that the visits have their gaps.

    The very tightest often sit where the claim is tight but true, so looser ones are among them.
    """
    held = [one for one in (visits if measured else visits[::5]) if one.outcome is Outcome.HELD]
    if problem.costly and not measured:
        held = [visit(problem, one.point, substitute=False) for one in held]
    elif held and not measured:
        with precision(BITS):
            gaps = least_gaps(problem, BallColumns.at([one.point for one in held])).tolist()
        held = [one._replace(gap=gap) for one, gap in zip(held, gaps, strict=True)]
    ranked = sorted((one for one in held if one.gap < np.inf), key=lambda one: one.gap)
    return [ranked[int(share * len(ranked))].point for share in (0, 0.01, 0.03, 0.1, 0.3) if ranked]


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
    rounds = max(1, SCAN_WORK // (20 + problem.operations) // len(order))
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
    for index in maybe_undefined(problem.hypotheses):
        before, hypothesis = problem.hypotheses[:index], problem.hypotheses[index]
        prefix = replace(problem, hypotheses=before, show=node("or", hypothesis, TRUE), parts=())
        tally, _ = exact_grid(prefix, axes(prefix), 100, rng, 50, hostile=True, work=GRID_WORK / 20)
        if point := tally.first.get(Outcome.UNDEFINED):
            return point
    return None


def maybe_undefined(conditions: Sequence[Node]) -> Iterator[int]:
    """The positions of the compiled conditions that the rule of signs does not show defined where those before hold."""
    signs = Signs()
    for index, condition in enumerate(map(decompiled, conditions)):
        if not signs.settle(defined(condition)):
            yield index
        signs = signs.given(condition)
