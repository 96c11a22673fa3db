"""The order in which the methods are tried on a goal: the cheap and the safe ones first.

1. Take the goal apart: by its connectives, and at the kinks of `abs`, `min`, `max` and `if` (cases.py).
2. Where it holds with room to spare, cover the region with boxes (on_boxes.py).
3. Factor its gap, or compare the logarithms or squares of its sides (algebra.py).
4. Where it is tight, start from the point of equality: f(a) ≥ 0, and f′ has a sign, which is a new and simpler goal
   (calculus.py).
5. Cut an interval so that each piece has one difficulty. At an end where f has only a limit, show that f falls towards
   it (one_variable.py, limits.py).
6. Put a standard bound in the place of a function (algebra.py).
7. With several variables, substitute to have fewer (substitutions.py), or take slopes in one of them.
8. Treat an integer as a real number, after taking one by one the first integers between which the goal fails.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.formula.tree import INEQUALITIES, walk
from verify.functions import FUNCTIONS
from verify.prover.analysis import algebra, calculus, cases, on_boxes, one_variable, substitutions
from verify.prover.analysis.goals import Draft, Goal, GoalPool, is_algebraic

SMALL = 12  # operations in a gap that the fixed facts may well settle
# Functions that the search cannot follow to infinity without a bound on them.
NEED_BOUNDS = frozenset({"Phi", "atan", "log_Gamma", "digamma", "polygamma"})
BY_SIGNS = Draft("By the rule of signs.")
BY_ALGEBRA = Draft("By algebra and the fixed facts.")


def drafts(goal: Goal, pool: GoalPool, depth: int) -> Iterator[Draft]:
    """Every draft for a goal, lazily and in the order to try them. `depth` counts the goals that wait for it."""
    region = goal.region
    if goal in pool.drafts:
        yield pool.drafts[goal]
    if region.signs.settle(goal.show):
        yield BY_SIGNS
    yield from substitutions.without_rounding(goal, pool)
    if goal.show.op not in INEQUALITIES:
        yield from cases.by_logic(goal, pool)
        yield from _by_solver(goal, pool)
        yield from on_boxes.by_boxes(goal, pool, on_boxes.QUICK)
    elif not region.variables:
        yield from on_boxes.by_boxes(goal, pool, on_boxes.QUICK)
        yield from algebra.by_factors(goal, pool)
    elif draft := substitutions.by_equation(goal, pool):
        yield from (draft, BY_ALGEBRA)
    else:
        yield from substitutions.by_fewer_hypotheses(goal, pool)
        solver_first = _suits_solver(goal, depth)
        if solver_first:
            yield from _by_solver(goal, pool)
        if region.points:
            yield from _by_search(goal, pool)
        if not solver_first:
            yield from _by_solver(goal, pool)


def _suits_solver(goal: Goal, depth: int) -> bool:
    """Whether the solver is likely to settle the inequality, or samples can say little of it."""
    region = goal.region
    if is_algebraic(goal.show, *region.given, roots=True) or not region.points or one_variable.has_endless_waves(goal):
        return True
    return len(region.variables) > 1 and (not depth or goal.gap.size <= SMALL)


def _by_solver(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    yield BY_ALGEBRA
    yield from on_boxes.with_ranges(goal)
    yield from algebra.by_laws(goal)


def _by_search(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts for an inequality on a region that has samples: by cases, on boxes, and then by analysis."""
    yield from cases.by_hypothesis(goal, pool)
    if goal.region.integers:  # the other methods have had their turn, on the reals
        if not substitutions.relaxed(goal, pool).plausible:
            yield from cases.by_least_integer(goal, pool)
        return
    roomy = on_boxes.has_room(goal)
    if roomy or on_boxes.in_one_box(goal, on_boxes.box_of(goal.region)):
        yield from on_boxes.by_boxes(goal, pool, on_boxes.QUICK)
    if goal in pool.refuted:
        return
    if roomy:
        yield from _briefly(goal, pool)
        yield from on_boxes.by_boxes(goal, pool, on_boxes.THOROUGH)
    if goal not in pool.refuted:
        yield from _by_analysis(goal, pool)


def _briefly(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """The first drafts of analysis, with little work: boxes will do otherwise."""
    yield from (replace(draft, share=0.15) for draft in islice(_by_analysis(goal, pool), 2))


def _by_analysis(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    region, several = goal.region, len(goal.region.variables) > 1
    if not several:
        yield from one_variable.off_the_tails(goal, pool)
        yield from one_variable.at_inner_zero(goal, pool)
    if any(map(cases.switch, walk(goal.show))):
        yield from cases.by_kink(goal, pool)
        return
    yield from cases.off_a_closed_end(goal, pool)
    if draft := algebra.with_positive_base(goal, pool):
        yield draft
        return
    yield from substitutions.by_inverse(goal, pool)
    yield from algebra.by_logarithms(goal, pool)
    polynomial, _ = algebra.irreducible(goal) or (None, None)
    if several and not polynomial and algebra.is_fraction(goal):
        yield from calculus.by_slope(goal, pool, None)
    yield from algebra.by_factors(goal, pool)
    if polynomial:
        yield from substitutions.by_combination(goal, pool, polynomial)
        yield from algebra.by_two_parts(goal, pool, polynomial, eagerly=several and len(polynomial.terms) == 2)
        if is_algebraic(goal.show, *region.given):
            yield replace(BY_ALGEBRA, full_effort=True)
    if several and polynomial and not is_algebraic(goal.gap):
        yield from calculus.by_slope(goal, pool, None)
    if several:
        yield from calculus.by_concavity(goal, pool)
    if not polynomial:
        return
    if not several:
        yield from one_variable.by_reciprocal(goal, pool)
    yield from calculus.by_slope(goal, pool, polynomial)
    yield from algebra.by_standard_bound(goal, pool, polynomial, NEED_BOUNDS)
    if not several:
        yield from one_variable.by_limit(goal, pool, polynomial)
        yield from one_variable.by_splitting(goal, pool, polynomial)
    yield from algebra.by_two_parts(goal, pool, polynomial, eagerly=True)
    yield from algebra.by_standard_bound(goal, pool, polynomial, FUNCTIONS.keys() - NEED_BOUNDS)
