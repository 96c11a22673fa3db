"""Branch and bound for a tree that the box checker accepts, or for a point at which the goal fails.

It gives up at a zero that is not at a short rational, and next to a point where a term is unbounded or 0/0, as for x^x
at 0. It uses Taylor models in up to four variables, and takes the cases of a formula with up to four kinks.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count

from flint import arb, fmpq

from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.errors import InputError
from verify.formula.evaluator import Balls, Point, compiled
from verify.formula.tree import Node, conjunction
from verify.kernel.boxes.cells import Box, Cell, Spot
from verify.kernel.boxes.check import first_goals
from verify.kernel.boxes.forms import names
from verify.kernel.boxes.steps import Claim, Goal, Inequality, Refused, alternatives, apply_step, switches
from verify.prover.boxes.leaves import (
    SLIVER,
    Steps,
    by_cancellation,
    by_constraints,
    constraints_of,
    forms_of,
    joined,
    narrowed,
    step,
    steps_without_given,
)
from verify.prover.boxes.linear import corner, vertices
from verify.prover.boxes.splitting import best_cut, plain_corners

DEPTH = 400  # cuts for each variable
MAX_DEPTH = 3000
MAX_BITS = 3072
MAX_SWITCHES = 4  # with more, a form is not split into cases

# In microseconds:
OPERATION = 5  # on a range or a ball
NEW_FORMULA = 50  # the algebra behind a subformula that is met for the first time
POINT = 300

Tree = list["str | Tree"]  # steps in prefix order, with a list for each subtree that is found later


@dataclass(frozen=True)
class TreeSearch:
    """What `find_tree` gives: a tree, a counterexample or neither; and the work that it took."""

    tree: str | None = None
    fails_at: Point | None = None
    operations: int = 0
    stalled_at: Point | None = None  # with neither: the middle of a cell that it could neither close nor cut


@dataclass(frozen=True, order=True)
class _Task:
    rank: arb  # the task of least rank is next
    serial: int
    goal: Goal = field(compare=False)
    active: Sequence[int] = field(compare=False)  # what is given, and not known to hold on all of the cell
    tree: Tree = field(compare=False)
    depth: int = 0


@dataclass
class _Stopped(Exception):
    fails_at: Point | None = None
    stalled_at: Point | None = None


def find_tree(
    box: Box,
    given: Sequence[Node],
    goal: Node,
    budget: int,
    integers: frozenset[str] = frozenset(),
    *,
    lowest_first: bool = False,
) -> TreeSearch:
    """Search for a tree that `holds_on` accepts. A unit of `budget` is about a microsecond, but it is never timed.

    With `lowest_first`, it works upwards through the box, and so stops near the lowest point of failure.
    """
    search = _Search(given, goal, integers, lowest_first)
    try:
        tree = search.run(first_goals(box, given, goal, integers), budget)
    except _Stopped as stop:
        return TreeSearch(None, stop.fails_at, search.operations, stop.stalled_at)
    except (Refused, InputError, RecursionError):
        return TreeSearch(None, None, search.operations)
    return TreeSearch(tree_text(tree), None, search.operations)


def tree_text(tree: Tree) -> str:
    """The text of a tree: its steps in prefix order, with spaces between them."""
    steps: Steps = []
    pending: Tree = [tree]
    while pending:
        if isinstance(part := pending.pop(), str):
            steps.append(part)
        else:
            pending += reversed(part)
    return " ".join(steps)


class _Search:
    def __init__(self, given: Sequence[Node], goal: Node, integers: frozenset[str], lowest_first: bool) -> None:
        self.given, self.goal, self.integers = conjunction(*given), goal, integers
        self.lowest_first, self.operations = lowest_first, 0
        self.serials = count()
        self.pending: list[_Task] = []
        self.seen: set[Node] = set()

    def run(self, goals: Sequence[Goal], budget: int) -> Tree:
        """The trees of all the goals, in order. Raises _Stopped if one fails, stalls or spends the budget."""
        tree: Tree = []
        for goal in goals:
            part: Tree = []
            tree.append(part)
            self.pending = [_Task(arb(0), next(self.serials), goal, _relevant(goal), part)]
            while self.pending:
                if self.operations >= budget:
                    raise _Stopped
                task = heappop(self.pending)
                cell = Cell(task.goal.cell.box, task.goal.cell.whole, task.goal.cell.bits)
                try:
                    with precision(cell.bits):
                        self.advance(replace(task, goal=replace(task.goal, cell=cell)))
                finally:
                    self.count(cell)
        return tree

    def count(self, cell: Cell) -> None:
        """Charge for the work done on a cell and its faces."""
        known, cells = len(self.seen), [cell]
        for part in cells:
            self.seen.update(part.ranges.values)
            cells += part.faces.values()
        self.operations += OPERATION * cell.operations * (1 + cell.bits // 512) + NEW_FORMULA * (len(self.seen) - known)

    def advance(self, task: _Task) -> None:
        """Close the task's goal, or reduce it to others."""
        goal, cell = task.goal, task.goal.cell
        steps, active = narrowed(
            goal.given, task.active, cell, strict=isinstance(goal.claim, Node) or goal.claim.strict
        )
        if steps := steps or _closed(goal, active):
            task.tree.extend(steps)
            return
        task = replace(task, active=active)
        if reduction := _reduction(goal):
            self.reduce(task, reduction)
            return
        for point in [_lowest(cell)] if self.lowest_first else _suspects(goal, active):
            self.examine(point)
        form = goal.claim.form if isinstance(goal.claim, Inequality) else {}
        words = _names([goal.claim, *(goal.given[index] for index in active)]) & cell.radii.keys()
        if cell.bits < MAX_BITS and _is_blurred(goal, words):
            self.reduce(task, step("b", 2 * cell.bits))
        elif words and task.depth < min(DEPTH * len(words), MAX_DEPTH):
            word, at = best_cut(cell, sorted(words), form, forms_of(constraints_of(goal.given, active)))
            self.reduce(task, step("c", cell.words.index(word), at))
        else:
            raise _Stopped(stalled_at=cell.spot.point)

    def reduce(self, task: _Task, text: str) -> None:
        """Apply a step to the task's goal, and queue the goals that it leaves."""
        goal = task.goal
        middle = goal.cell.spot.of(goal.claim.form) if isinstance(goal.claim, Inequality) else arb(-task.depth)
        estimate = middle.mid() if middle.is_finite() else arb(0)
        task.tree.append(text)
        for part in apply_step(text, goal):
            active = [*task.active, *range(len(goal.given), len(part.given))]
            tree: Tree = []
            task.tree.append(tree)
            rank = arb(sum(_lowest(part.cell).values())).mid() if self.lowest_first else estimate
            heappush(self.pending, _Task(rank, next(self.serials), part, active, tree, task.depth + 1))

    def examine(self, point: Point) -> None:
        """Stop if the goal is false or undefined at a point at which what is given holds."""
        self.operations += POINT
        balls = Balls({word: fmpq(x.floor()) if word in self.integers else x for word, x in point.items()})
        with suppress(Undefined, Unsettled):
            if self.given.names <= point.keys() and balls.truth(compiled(self.given)):
                with suppress(Undefined):
                    if balls.truth(compiled(self.goal)) is not False:
                        return
                raise _Stopped(balls.point)


def _lowest(cell: Cell) -> Point:
    return {word: cell.spot.point[word] if low is None else low for word, (low, _) in cell.box.items()}


def _names(claims: Sequence[Claim]) -> frozenset[str]:
    return frozenset().union(*(c.names if isinstance(c, Node) else names([c.form]) for c in claims))


def _relevant(goal: Goal) -> list[int]:
    """The places of what is given about the claim's variables, about the variables of that, and so on."""
    words = _names([goal.claim])
    for _ in goal.cell.box:
        words |= _names([known for known in goal.given if words & _names([known])])
    return [index for index, known in enumerate(goal.given) if _names([known]) <= words]


def _connective(claim: Claim) -> str | None:
    """The step that takes a condition apart, if there is no choice to make."""
    return {"and": "a", "==": "a", "implies": "i"}.get(claim.op) if isinstance(claim, Node) else None


def _reduction(goal: Goal) -> str | None:
    """A step that is better than a cut."""
    if isinstance(goal.claim, Node):
        return _connective(goal.claim)
    return step("k", 0) if 0 < len(switches(goal.claim.form)) <= MAX_SWITCHES else None


def _closed(goal: Goal, active: Sequence[int]) -> Steps | None:
    """Steps that show the goal with no cut."""
    claim, cell = goal.claim, goal.cell
    if isinstance(claim, Inequality):
        return _shown(claim, goal, active) or (_above_slack(goal, active) if claim.strict else None)
    if (truth := cell.ranges.truth(claim)) is not None:
        return ["r"] if truth else None
    connective = _connective(claim)
    for text in [connective] if connective else [step("o", index) for index in range(len(alternatives(claim)))]:
        parts = apply_step(text, goal)
        if steps := joined(_closed(part, [*active, *range(len(goal.given), len(part.given))]) for part in parts):
            return [text, *steps]
    return None


def _shown(claim: Inequality, goal: Goal, active: Sequence[int]) -> Steps | None:
    if (steps := steps_without_given(claim, goal.cell)) or not (constraints := constraints_of(goal.given, active)):
        return steps
    if steps := by_cancellation(claim, constraints, goal.cell):
        return steps
    return by_constraints(claim, constraints, vertices(claim.form, forms_of(constraints), goal.cell), goal.cell)


def _above_slack(goal: Goal, active: Sequence[int]) -> Steps | None:
    """Steps that show a form positive as at least a small multiple of a strict hypothesis's slack, or of its square."""
    for index, known in constraints_of(goal.given, active).items():
        for first, place in (([], index), ([step("q", index)], len(goal.given))) if known.strict else ():
            [wider] = apply_step(first[0], goal) if first else [goal]
            ratio = abs(_margin(goal.claim, goal.cell.spot) / _margin(wider.given[place], goal.cell.spot))
            scale = fmpq(2) ** int(float(ratio.log()) * 1.44) if 1e-300 < ratio < 1e300 else 1  # a power of 2 near it
            text = step("l", place, SLIVER * scale)
            [rest] = apply_step(text, wider)
            if isinstance(rest.claim, Inequality) and (steps := _shown(rest.claim, rest, active)):
                return [*first, text, *steps]
    return None


def _margin(claim: Claim, spot: Spot) -> arb:
    """The value of an inequality's form at a spot. NaN for any other condition."""
    return spot.of(claim.form) if isinstance(claim, Inequality) else arb.nan()


def _suspects(goal: Goal, active: Sequence[int]) -> Iterator[Point]:
    """Points of the cell at which the claim seems not to hold with room to spare."""
    cell, forms = goal.cell, forms_of(constraints_of(goal.given, active))
    points = [cell.spot.point, *plain_corners(cell)]
    if isinstance(goal.claim, Inequality) and forms and (duals := vertices(goal.claim.form, forms, cell)):
        points += filter(None, [corner(duals[0], forms, cell, SLIVER)])
    for point in points:
        spot = cell.spot if point is cell.spot.point else Spot(point)
        if not _margin(goal.claim, spot) > 0 and not any(spot.of(form) < 0 for form in forms):
            yield point
        cell.work += len(spot.values) // 2


def _is_blurred(goal: Goal, words: frozenset[str]) -> bool:
    """Whether the precision may be what keeps the goal open."""
    cell = goal.cell
    if any(cell.radii[word] < abs(arb(cell.spot.point[word])) * arb(2) ** (32 - cell.bits) for word in words):
        return True
    middle = _margin(goal.claim, cell.spot)
    if not middle.is_finite():
        return not words
    if middle.rel_accuracy_bits() > 16:
        return False
    with precision(MAX_BITS):
        return not _margin(goal.claim, Spot(cell.spot.point)).contains(0)
