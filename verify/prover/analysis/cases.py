"""Taking a goal apart: by its connectives, by a hypothesis that allows two cases, and at kinks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from msgspec import structs

from verify.claims.script import Script, Step
from verify.formula.constants import folded
from verify.formula.derivative import smooth
from verify.formula.domain import is_integer
from verify.formula.text import text
from verify.formula.tree import ZERO, Node, conjunction, conjuncts, name, node, number, rewrite, walk
from verify.prover.analysis.goals import INEQUALITIES, Board, Draft, Goal, equal, hence, use
from verify.prover.analysis.numbers import zeros
from verify.prover.analysis.regions import End, as_written
from verify.prover.analysis.variables import bounds_on

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def opposite(condition: Node) -> Node:
    if condition.op in _OPPOSITE:
        return node(_OPPOSITE[condition.op], *condition.args)
    return condition.args[0] if condition.op == "not" else node("not", condition)


def by_cases(goal: Goal, board: Board, *cases: Node, without: Node | None = None) -> Draft:
    """The goal in each of some cases that together cover all."""
    given = [h for h in goal.region.given if h is not without]
    parts = [board.goal(_tightened(given, case, board), goal.show) for case in cases]
    steps = [
        Step(id=f"case{index}", suppose=text(case), steps=(use(part),))
        for index, (case, part) in enumerate(zip(cases, parts, strict=True), 1)
    ]
    idea = f"In the cases {' and '.join(f'`{text(case)}`' for case in cases)}."
    sides = goal.show.args if goal.show.op in INEQUALITIES else ()
    return Draft(idea, (*steps, hence(goal.show, steps, sides)))


def _tightened(given: list[Node], case: Node, board: Board) -> list[Node]:
    """With the case. In one variable, the tightest ends take the place of all bounds."""
    region = board.region([*given, case])
    if len(region.variables) != 1:
        return list(region.given)
    return [*bounds_on(frozenset(region.variables), region), *(h for h in region.given if h.op not in INEQUALITIES)]


def by_logic(goal: Goal, board: Board) -> Iterator[Draft]:
    given, show = goal.region.given, goal.show
    match show.op, show.args:
        case "and", _:
            yield Draft("Part by part.", tuple(use(board.goal(given, part)) for part in conjuncts(show)))
        case "implies", (condition, conclusion):
            inner = use(board.goal([*given, condition], conclusion))
            yield Draft("Under its condition.", (Step(suppose=text(condition), have=text(conclusion), steps=(inner,)),))
        case "or", (first, *rest):
            for part in show.args:
                yield Draft(f"Since `{text(part)}`.", (use(board.goal(given, part)),))
            otherwise = node("implies", opposite(first), node("or", *rest) if rest[1:] else rest[0])
            yield Draft("Where its first part fails, the rest holds.", (use(board.goal(given, otherwise)),))
        case "iff", (first, second):
            ways = node("implies", first, second), node("implies", opposite(first), opposite(second))
            yield Draft("In both directions.", tuple(use(board.goal(given, way)) for way in ways))
        case "not", (inner,) if inner.op in _OPPOSITE:
            yield Draft("By its opposite.", (use(board.goal(given, opposite(inner))),))
        case "==", (left, right):
            yield Draft("By calculation.", (equal(left, right),))
            both = (use(board.goal(given, node(op, left, right))) for op in ("<=", ">="))
            yield Draft("By two inequalities.", tuple(both))
        case "!=", (left, right):
            for op in ("<", ">"):
                yield Draft(f"Since `{text(node(op, left, right))}`.", (use(board.goal(given, node(op, left, right))),))
            yield from by_hypothesis(goal, board)


def by_hypothesis(goal: Goal, board: Board) -> Iterator[Draft]:
    """The first hypothesis that leaves a gap in the region."""
    for h in goal.region.given:
        if h.op in ("!=", "or") and h.names & goal.show.names:
            cases = h.args if h.op == "or" else (node("<", *h.args), node(">", *h.args))
            yield by_cases(goal, board, *cases, without=h)
            return


def by_least_integer(goal: Goal, board: Board) -> Iterator[Draft]:
    """Where a goal fails between its first integers, take those one by one."""
    for end in goal.region.ends():
        if end.word in goal.region.integers and end.side > 0 and (low := folded(end.value)).op == "number":
            least = low.label.floor() + 1 if end.strict else low.label.ceil()
            marks = [as_written(number(least + step)) for step in (-1, 0, 1)]
            draft = by_cases(goal, board, node("==", name(end.word), marks[1]), node(">=", name(end.word), marks[2]))
            whole = Step(id="whole", have=text(conjunction(*map(is_integer, marks[:2]))), by=())
            *cases, last = draft.steps
            yield replace(draft, steps=(*cases, whole, structs.replace(last, by=(*(last.by or ()), whole.id))))
            return


def switch(part: Node) -> tuple[Node, Node, Node] | None:
    """Of a formula with a kink or a jump: a condition, and its formulas where that holds and where it does not."""
    match part.op, part.args:
        case "abs", (x,) if part.names:
            return node(">=", x, ZERO), x, -x
        case "max" | "min", (x, y) if part.names:
            return (node(">=", x, y), x, y) if part.op == "max" else (node(">=", x, y), y, x)
        case "if", (condition, then, otherwise):
            return condition, then, otherwise
    return None


def by_kink(goal: Goal, board: Board) -> Iterator[Draft]:
    """Remove the innermost kink if the region lies on one side of it, and otherwise cut the region there."""
    region = goal.region
    kink, (condition, then, otherwise) = next((part, found) for part in walk(goal.show) if (found := switch(part)))
    other = opposite(condition) if kink.op == "if" else node("<=", *condition.args)
    branches = [rewrite(goal.show, partial(_replaced, kink, branch)) for branch in (then, otherwise)]
    for side, branch, plain in zip((condition, other), (then, otherwise), branches, strict=True):
        if (known := board.goal(region.given, side)).plausible:
            steps = (use(known), *_as_branch(goal, board.goal(region.given, plain)))
            yield Draft(f"Here `{text(kink)}` is `{text(branch)}`.", steps)
            break
    else:
        cases = [
            Step(id=f"case{index}", suppose=text(side), steps=_as_branch(goal, board.goal(region.given, plain)))
            for index, (side, plain) in enumerate(zip((condition, other), branches, strict=True), 1)
        ]
        idea = f"Whether `{text(kink)}` is `{text(then)}` or `{text(otherwise)}`."
        yield Draft(idea, (*cases, hence(goal.show, cases, goal.show.args)))
        if condition.op in INEQUALITIES:
            yield from at_sign_change(goal, board, node("-", *condition.args), exact=kink.op == "if")
    if condition not in region.given and opposite(condition) not in region.given:
        yield by_cases(goal, board, condition, opposite(condition))


def _replaced(old: Node, new: Node, part: Node) -> Node:
    return new if part is old else part


def _as_branch(goal: Goal, plain: Goal) -> Script:
    """The goal, where it is the same as one without a kink."""
    steps = use(plain, "plain"), equal(node("-", *goal.show.args), node("-", *plain.show.args), "same")
    return (*steps, hence(goal.show, steps, (*goal.show.args, *plain.show.args)))


def at_sign_change(goal: Goal, board: Board, formula: Node, *, exact: bool = False) -> Iterator[Draft]:
    """Cut the region where a formula changes its sign, if a variable has a simple value there."""
    for word, value in zeros(formula, goal.region):
        below, above = End(word, -1, value, False), End(word, 1, value, False)
        for ends in (
            [(below._replace(strict=True), above), (below, above._replace(strict=True))] if exact else [(below, above)]
        ):
            yield by_cases(goal, board, *(end.condition for end in ends))
        return


def off_a_closed_end(goal: Goal, board: Board) -> Iterator[Draft]:
    """Treat an end by itself, if the goal is not smooth there."""
    region = goal.region
    if region.signs_seen(regular := smooth(goal.gap, *region.variables)) <= {1}:
        return
    for end in region.ends():
        on_end = region.seen(name(end.word) - end.value)
        there = {found for gap, found in zip(on_end, region.seen(regular), strict=True) if gap == 0}
        if there and 1 not in there:
            yield by_cases(goal, board, node("==", name(end.word), end.value), end._replace(strict=True).condition)
            return
