"""The order in which the methods are tried on a goal: the cheap and the safe ones first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.formula.tree import walk
from verify.functions import FUNCTIONS
from verify.prover.analysis import algebra, calculus, cases, covering, ends, variables
from verify.prover.analysis.goals import INEQUALITIES, Board, Draft, Goal, is_algebraic

SMALL = 12  # operations in a gap that the fixed facts may well settle
# Functions that the search cannot follow to infinity without a bound on them.
STUBBORN = frozenset({"Phi", "atan", "log_Gamma", "digamma", "polygamma"})
BY_SIGNS = Draft("By the rule of signs.")
BY_ALGEBRA = Draft("By algebra and the fixed facts.")


def drafts(goal: Goal, board: Board, depth: int) -> Iterator[Draft]:
    """`depth` counts the goals that wait for this one."""
    region = goal.region
    if goal in board.drafts:
        yield board.drafts[goal]
    if region.signs.settle(goal.show):
        yield BY_SIGNS
    if goal.show.op not in INEQUALITIES:
        yield from cases.by_logic(goal, board)
        yield from _by_solver(goal, board)
        yield from covering.by_boxes(goal, board, covering.QUICK)
    elif not region.variables:
        yield from covering.by_boxes(goal, board, covering.QUICK)
        yield from algebra.by_factors(goal, board)
    elif draft := next(variables.by_equation(goal, board), None):
        yield from (draft, BY_ALGEBRA)
    else:
        yield from variables.by_fewer_hypotheses(goal, board)
        promising = len(region.variables) > 1 and (not depth or goal.gap.size <= SMALL)
        promising |= (
            is_algebraic(goal.show, *region.given, roots=True) or not region.points or ends.has_endless_waves(goal)
        )
        yield from _by_solver(goal, board) if promising else ()
        yield from _by_search(goal, board) if region.points else ()
        yield from () if promising else _by_solver(goal, board)


def _by_solver(goal: Goal, board: Board) -> Iterator[Draft]:
    yield BY_ALGEBRA
    yield from covering.with_ranges(goal)
    yield from algebra.by_laws(goal)


def _by_search(goal: Goal, board: Board) -> Iterator[Draft]:
    yield from cases.by_hypothesis(goal, board)
    if goal.region.integers:  # the other methods have had their turn, on the reals
        yield from () if variables.relaxed(goal, board).plausible else cases.by_least_integer(goal, board)
        return
    roomy = covering.has_room(goal)
    if roomy or covering.in_one_box(goal, covering.box_of(goal.region)):
        yield from covering.by_boxes(goal, board, covering.QUICK)
    if goal in board.refuted:
        return
    if roomy:
        yield from _briefly(goal, board)
        yield from covering.by_boxes(goal, board, covering.THOROUGH)
    if goal not in board.refuted:
        yield from _by_analysis(goal, board)


def _briefly(goal: Goal, board: Board) -> Iterator[Draft]:
    """The first drafts of analysis, with little work: boxes will do otherwise."""
    yield from (replace(draft, share=0.15) for draft in islice(_by_analysis(goal, board), 2))


def _by_analysis(goal: Goal, board: Board) -> Iterator[Draft]:
    region, several = goal.region, len(goal.region.variables) > 1
    if not several:
        yield from ends.off_the_tails(goal, board)
        yield from ends.at_inner_zero(goal, board)
    if any(map(cases.switch, walk(goal.show))):
        yield from cases.by_kink(goal, board)
        return
    yield from cases.off_a_closed_end(goal, board)
    if draft := algebra.with_positive_base(goal, board):
        yield draft
        return
    yield from variables.by_inverse(goal, board)
    yield from algebra.by_logarithms(goal, board)
    polynomial, _ = algebra.irreducible(goal) or (None, None)
    if several and not polynomial and algebra.is_fraction(goal):
        yield from calculus.by_slope(goal, board, None)
    yield from algebra.by_factors(goal, board)
    if polynomial:
        yield from variables.by_combination(goal, board, polynomial)
        yield from algebra.by_two_parts(goal, board, polynomial, eagerly=several and len(polynomial.terms) == 2)
        if is_algebraic(goal.show, *region.given):
            yield replace(BY_ALGEBRA, patient=True)
    if several and polynomial and not is_algebraic(goal.gap):
        yield from calculus.by_slope(goal, board, None)
    if several:
        yield from calculus.by_concavity(goal, board)
    if polynomial:
        yield from () if several else ends.by_reciprocal(goal, board)
        yield from calculus.by_slope(goal, board, polynomial)
        yield from algebra.by_standard_bound(goal, board, polynomial, STUBBORN)
        if not several:
            yield from ends.by_limit(goal, board, polynomial)
            yield from ends.by_splitting(goal, board, polynomial)
        yield from algebra.by_two_parts(goal, board, polynomial, eagerly=True)
        yield from algebra.by_standard_bound(goal, board, polynomial, FUNCTIONS.keys() - STUBBORN)
