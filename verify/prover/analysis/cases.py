"""Taking a goal apart: by its connectives, by a hypothesis that allows two cases, and at kinks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from flint import fmpq
from msgspec import structs

from verify.claims.script import Script, Step
from verify.formula.constants import folded
from verify.formula.derivative import smooth
from verify.formula.domain import is_integer
from verify.formula.text import text
from verify.formula.tree import (
    COMPARISONS,
    INEQUALITIES,
    ZERO,
    Node,
    conjunction,
    conjuncts,
    name,
    node,
    number,
    walk,
    with_part,
)
from verify.kernel.algebra import normal_form
from verify.prover.analysis.exact_guesses import zeros
from verify.prover.analysis.goals import Draft, Goal, GoalPool, equal, hence, use
from verify.prover.analysis.regions import as_written
from verify.prover.analysis.substitutions import bounds_on


def opposite(condition: Node) -> Node:
    """The negation of a condition, as a comparison if it is one."""
    if condition.op in COMPARISONS:
        return normal_form.opposite(condition)
    return condition.args[0] if condition.op == "not" else node("not", condition)


def by_cases(goal: Goal, pool: GoalPool, *cases: Node, without: Node | None = None) -> Draft:
    """The draft that proves the goal in each of some cases that cover all. It drops the hypothesis `without`."""
    given = [h for h in goal.region.given if h is not without]
    parts = [pool.goal(_tightened(given, case, pool), goal.show) for case in cases]
    steps = [
        Step(id=f"case{index}", suppose=text(case), steps=(use(part),))
        for index, (case, part) in enumerate(zip(cases, parts, strict=True), 1)
    ]
    idea = f"In the cases {' and '.join(f'`{text(case)}`' for case in cases)}."
    sides = goal.show.args if goal.show.op in INEQUALITIES else ()
    return Draft(idea, (*steps, hence(goal.show, steps, sides)))


def _tightened(given: list[Node], case: Node, pool: GoalPool) -> list[Node]:
    """The hypotheses and the case. In one variable, the tightest ends take the place of all bounds."""
    region = pool.region([*given, case])
    if len(region.variables) != 1:
        return list(region.given)
    return [*bounds_on(frozenset(region.variables), region), *(h for h in region.given if h.op not in INEQUALITIES)]


def by_logic(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts for a goal that is no inequality, by its outermost connective or comparison."""
    given, show = goal.region.given, goal.show
    match show.op, show.args:
        case "and", _:
            yield Draft("Part by part.", tuple(use(pool.goal(given, part)) for part in conjuncts(show)))
        case "implies", (condition, conclusion):
            inner = use(pool.goal([*given, condition], conclusion))
            yield Draft("Under its condition.", (Step(suppose=text(condition), have=text(conclusion), steps=(inner,)),))
        case "or", (first, *rest):
            for part in show.args:
                yield Draft(f"Since `{text(part)}`.", (use(pool.goal(given, part)),))
            otherwise = node("implies", opposite(first), node("or", *rest) if rest[1:] else rest[0])
            yield Draft("Where its first part fails, the rest holds.", (use(pool.goal(given, otherwise)),))
        case "iff", (first, second):
            ways = node("implies", first, second), node("implies", opposite(first), opposite(second))
            yield Draft("In both directions.", tuple(use(pool.goal(given, way)) for way in ways))
        case "not", (inner,) if inner.op in COMPARISONS:
            yield Draft("By its opposite.", (use(pool.goal(given, opposite(inner))),))
        case "==", (left, right):
            yield Draft("By calculation.", (equal(left, right),))
            both = (use(pool.goal(given, node(op, left, right))) for op in ("<=", ">="))
            yield Draft("By two inequalities.", tuple(both))
        case "!=", (left, right):
            for op in ("<", ">"):
                yield Draft(f"Since `{text(node(op, left, right))}`.", (use(pool.goal(given, node(op, left, right))),))
            yield from by_hypothesis(goal, pool)


def by_hypothesis(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that takes the cases of the first hypothesis that is an `or` or a `!=`."""
    for h in goal.region.given:
        if h.op in ("!=", "or") and h.names & goal.show.names:
            cases = h.args if h.op == "or" else (node("<", *h.args), node(">", *h.args))
            yield by_cases(goal, pool, *cases, without=h)
            return


def by_least_integer(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that treats the least value of an integer by itself, for a goal that fails between the first integers.

    An integer with no bound is first split by its sign, which gives one case a least value.
    """
    for end in goal.region.ends():
        if end.word in goal.region.integers and end.side > 0 and (low := folded(end.value)).op == "number":
            least = low.label.floor() + 1 if end.strict else low.label.ceil()
            marks = [as_written(number(least + step)) for step in (-1, 0, 1)]
            draft = by_cases(goal, pool, node("==", name(end.word), marks[1]), node(">=", name(end.word), marks[2]))
            yield _between_integers(draft, marks[:2])
            return
    if unbounded := {*goal.region.integers} - {end.word for end in goal.region.ends()}:
        word, marks = min(unbounded), [as_written(number(fmpq(step))) for step in (-1, 0)]
        draft = by_cases(goal, pool, node("<=", name(word), marks[0]), node(">=", name(word), marks[1]))
        yield _between_integers(draft, marks)


def _between_integers(draft: Draft, marks: list[Node]) -> Draft:
    """A draft by cases, whose last step knows that the marks are integers, and so that the cases leave none out."""
    whole = Step(id="whole", have=text(conjunction(*map(is_integer, marks))), by=())
    *cases, last = draft.steps
    return replace(draft, steps=(*cases, whole, structs.replace(last, by=(*(last.by or ()), whole.id))))


def switch(part: Node) -> tuple[Node, Node, Node] | None:
    """For an `abs`, `min`, `max` or `if`: a condition, and its formulas where that holds and where it does not."""
    match part.op, part.args:
        case "abs", (x,) if part.names:
            return node(">=", x, ZERO), x, -x
        case "max" | "min", (x, y) if part.names:
            return (node(">=", x, y), x, y) if part.op == "max" else (node(">=", x, y), y, x)
        case "if", (condition, then, otherwise):
            return condition, then, otherwise
    return None


def by_kink(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts that remove the innermost kink if the region lies on one side of it, and otherwise take both sides."""
    region = goal.region
    kink, (condition, then, otherwise) = next((part, found) for part in walk(goal.show) if (found := switch(part)))
    other = opposite(condition) if kink.op == "if" else node("<=", *condition.args)
    branches = [with_part(goal.show, kink, branch) for branch in (then, otherwise)]
    for side, branch, plain in zip((condition, other), (then, otherwise), branches, strict=True):
        if (known := pool.goal(region.given, side)).plausible:
            steps = (use(known), *_as_branch(goal, pool.goal(region.given, plain)))
            yield Draft(f"Here `{text(kink)}` is `{text(branch)}`.", steps)
            break
    else:
        cases = [
            Step(id=f"case{index}", suppose=text(side), steps=_as_branch(goal, pool.goal(region.given, plain)))
            for index, (side, plain) in enumerate(zip((condition, other), branches, strict=True), 1)
        ]
        idea = f"Whether `{text(kink)}` is `{text(then)}` or `{text(otherwise)}`."
        yield Draft(idea, (*cases, hence(goal.show, cases, goal.show.args)))
        if condition.op in INEQUALITIES:
            yield from at_sign_change(goal, pool, node("-", *condition.args), exact=kink.op == "if")
    if condition not in region.given and opposite(condition) not in region.given:
        yield by_cases(goal, pool, condition, opposite(condition))


def _as_branch(goal: Goal, plain: Goal) -> Script:
    """Steps that give the goal from one without the kink, where the two are the same."""
    steps = use(plain, "plain"), equal(node("-", *goal.show.args), node("-", *plain.show.args), "same")
    return (*steps, hence(goal.show, steps, (*goal.show.args, *plain.show.args)))


def at_sign_change(goal: Goal, pool: GoalPool, formula: Node, *, exact: bool = False) -> Iterator[Draft]:
    """Drafts that cut the region at a simple place where a formula changes sign. With `exact`, no cases overlap."""
    for word, value in islice(zeros(formula, goal.region), 1):
        x = name(word)
        for below, above in [("<", ">="), ("<=", ">")] if exact else [("<=", ">=")]:
            yield by_cases(goal, pool, node(below, x, value), node(above, x, value))


def off_a_closed_end(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that treats an end of the region by itself, if the goal is not smooth there."""
    region = goal.region
    if region.signs_seen(regular := smooth(goal.gap, *region.variables)) <= {1}:
        return
    for end in region.ends():
        on_end = region.seen(name(end.word) - end.value)
        there = {found for gap, found in zip(on_end, region.seen(regular), strict=True) if gap == 0}
        if there and 1 not in there:
            yield by_cases(goal, pool, node("==", name(end.word), end.value), end._replace(strict=True).condition)
            return
