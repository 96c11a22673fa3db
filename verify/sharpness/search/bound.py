"""Branch and bound for the largest t with left ≥ t·right.

The ratio at the best admissible point so far is the upper end, and a little below it lies the target t. The lower end
is t once left − t·right − Σ λ·constraint ≥ 0 on every cell of a cover of the region, each with its own λ ≥ 0.
Nothing is divided, so a 0/0 is only a zero of that form, which the sign of a slope gets past.
The cover is recorded as a tree, and t counts only if the box checker accepts that.

A cell is closed because a hypothesis fails on it; or by the form's range, Taylor form or model; or because the form is
monotone towards a face, exactly 0 on one, or convex from a corner (the paper's 0/0 at b = 0 and at w*); or because it
rises along a half-line. Each may follow the subtraction of λ·constraint, which reaches a minimum on the boundary
(on the sphere, or where E = Δ).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count
from math import floor
from operator import itemgetter

from flint import arb, ctx, fmpq

from verify.claims.evidence import Outcome, judge
from verify.claims.problem import Problem
from verify.enclosures.balls import precision
from verify.errors import InternalError
from verify.formula.evaluator import Point
from verify.kernel.boxes.cells import Box, Cell, Spot
from verify.kernel.boxes.check import first_goals
from verify.kernel.boxes.forms import Form, combined, form_of
from verify.kernel.boxes.steps import Inequality, apply_step
from verify.prover.boxes.leaves import (
    Constraints,
    Steps,
    by_constraints,
    constraints_of,
    forms_of,
    narrowed,
    step,
    steps_without_given,
)
from verify.prover.boxes.linear import Vertex, corner, vertices
from verify.prover.boxes.search import OPERATION, Tree, find_tree, tree_text
from verify.prover.boxes.splitting import best_cut, close_up, plain_corners
from verify.sharpness.model import MAX_DIGITS
from verify.sharpness.ratio import is_admissible, ratio_at
from verify.sharpness.region import Region, region, working_bits

# If the first attempt fails, these share the other half of the budget. Until one succeeds, they aim at so many digits.
RETREAT = (2, 0.5, 0, -1, -6)


@dataclass
class Bounds:
    """What the search has found of a factor, and at what cost. None stands for what it has not found."""

    lower: fmpq | None = None
    tree: str = ""  # shows `lower`
    upper: arb | None = None  # the ratio at `point`, which is admissible
    point: Point | None = None
    admissible: Point | None = None
    hardest: Point | None = None  # in the smallest cell on which the first attempt had no proof
    boxes: int = 0
    operations: int = 0


@dataclass(frozen=True, order=True)
class _Task:
    """A box that is still to be covered. The one with the least estimate goes first."""

    estimate: arb  # of the least ratio in the box
    serial: int
    box: Box = field(compare=False)
    active: Sequence[int] = field(compare=False)  # what is given, and not known to hold on all of the box
    tree: Tree = field(compare=False)  # where its steps go
    depth: int = 0


def bounds(problem: Problem, digits: int, budget: int, starts: Iterable[Point] = ()) -> Bounds:
    """Bounds on the factor of a problem that shows left >= right, to `digits` digits if `budget` operations allow.

    Half of the budget goes to those digits, and the rest to weaker lower ends. Boxes stall at a tie along a slanted
    curve, an infimum at infinity, a 0/0 at an irrational point, and with more than three or four free variables.
    """
    with precision(working_bits(digits)):
        if (space := region(problem, digits)).is_empty:
            return Bounds()
        search = _Search(problem, space, digits)
        for point in starts:
            search.keep(point)
        reached, missed = None, digits + 1.0
        if not search.attempt(missed, budget // 2) and search.found.upper is not None:
            search.found.hardest = variables_at(search.region, search.deepest[1])
            for fallback in RETREAT:
                aim = fallback if reached is None else (reached + min(missed, digits + 1.0)) / 2
                if aim < missed and search.attempt(aim, budget // (2 * len(RETREAT))):
                    reached = aim
                else:
                    missed = min(missed, aim)
        return search.found


def tree_or_failure(problem: Problem, lower: fmpq | None, digits: int, budget: int) -> tuple[str, Point | None]:
    """A tree for the problem's own inequality, or a point at which it fails, or neither. left ≥ lower·right is known.

    A factor of at least 1 does not settle it. It says nothing where right ≤ 0, and "1 to 12 digits" may be below 1.
    """
    space = region(problem, digits).knowing(lower)
    goal = space.scaled(fmpq(1), problem.parts[0].comparison.op)
    found = find_tree(space.box, space.given, goal, OPERATION * budget, space.integers)
    if found.fails_at is not None:
        with precision(working_bits(MAX_DIGITS)):
            point = variables_at(space, found.fails_at)
        return "", point if judge(problem, point) is Outcome.FAILED else None
    return found.tree if found.tree and space.shows(goal, found.tree) else "", None


def decimal_below(x: arb, digits: int) -> fmpq:
    """A decimal of about this many significant digits that is at most x."""
    if x.is_zero():
        return fmpq(0)
    unit = fmpq(10) ** (floor(float(abs(x).upper().log() / arb(10).log())) + 1 - digits)
    return (x.lower().fmpq() / unit).floor() * unit


class _Search:
    def __init__(self, problem: Problem, space: Region, digits: int) -> None:
        self.problem, self.region, self.digits = problem, space, digits
        self.goal = first_goals(space.box, space.given, space.scaled(fmpq(1)), space.integers)[-1]
        self.left, self.right = form_of(space.left), form_of(space.right)
        self.constraints = forms_of(constraints_of(self.goal.given, range(len(self.goal.given))))
        self.inset = fmpq(1, 10 ** (digits + 3))
        self.found = Bounds()
        self.serials = count()
        self.deepest: tuple[int, Point] = 0, {}

    def margin(self, t: fmpq) -> Form:
        return combined((1, self.left), (-t, self.right))

    def attempt(self, digits: float, budget: int) -> bool:
        """Try to prove a lower end that has this many digits in common with the upper end."""
        found, region, given = self.found, self.region, self.goal.given
        pending = [root := _Task(arb(0), next(self.serials), region.box, range(len(given)), [])]
        provisional: list[
            tuple[fmpq | None, _Task]
        ] = []  # proved for that t, which may not carry over to a smaller one
        lasting: list[tuple[fmpq, Tree]] = []  # proved for that t, where right ≥ 0
        stop, stuck, t = found.operations + budget, False, self.target(digits, None)
        while pending and found.operations < stop:
            task = heappop(pending)
            cell = Cell(task.box, region.box)
            excluded, active = narrowed(given, task.active, cell, strict=False)
            task, constraints = replace(task, active=active), constraints_of(given, active)
            outcome = excluded or self.steps(t, constraints, cell)
            task.tree[:] = outcome if isinstance(outcome, list) else []
            if not isinstance(outcome, list):
                self.offer(cell.spot.point)
                self.deepest = max((task.depth, cell.spot.point), self.deepest, key=itemgetter(0))
                parts = self.parts(replace(task, estimate=outcome), constraints, cell, t)
                for part in parts:
                    heappush(pending, part)
                if not parts and t != self.target(digits, t):  # a single point, which has just lowered the target
                    heappush(pending, task)
                elif not parts and not stuck:  # no proof now, but go on a little for a better point
                    stop, stuck = min(stop, found.operations + budget // 20), True
                t = self.target(digits, t)
            elif not excluded and t is not None and cell.range(self.right)[0] >= 0:
                lasting.append((t, task.tree))
            elif not excluded:
                provisional.append((t, task))
            found.boxes += 1
            found.operations += cell.operations
            if not pending:
                pending = sorted(task for proved, task in provisional if proved != t)
                provisional = [entry for entry in provisional if entry[0] == t]
        if pending or stuck:
            return False
        return t is None or self.confirm(t, root.tree, lasting)

    def confirm(self, t: fmpq, tree: Tree, lasting: Sequence[tuple[fmpq, Tree]]) -> bool:
        """Take t for the lower end, if it is better and the checker accepts the tree."""
        if self.found.lower is not None and t <= self.found.lower:
            return True
        for proved, leaf in lasting:
            leaf[:0] = [step("u", 1, proved - t), "r"] if proved != t else []
        text = tree_text([step("b", ctx.prec), tree])
        if accepted := self.region.shows(self.region.scaled(t), text):
            self.found.lower, self.found.tree = t, text
        return accepted

    def target(self, digits: float, before: fmpq | None) -> fmpq | None:
        """Within an attempt it never rises."""
        if (upper := self.found.upper) is None:
            return None
        if not digits and upper > 0:
            return fmpq(0)
        t = decimal_below(upper.mid() - abs(upper.mid()) * 10 ** -arb(digits), self.digits + 3)
        return t if before is None else min(t, before)

    def steps(self, t: fmpq | None, known: Constraints, cell: Cell) -> Steps | arb:
        """The steps that show left ≥ t·right on the cell; otherwise an estimate of the least ratio there."""
        if t is None:  # no point has a ratio yet, and one can only be where right > 0
            return steps_without_given(Inequality(combined((-1, self.right))), cell) or arb(0)
        margin, constraints = self.margin(t), forms_of(known)
        if steps := steps_without_given(Inequality(margin), cell):
            return steps
        duals = vertices(margin, constraints, cell)
        if steps := by_constraints(Inequality(margin), known, duals, cell):
            return steps
        self.offer_corner(duals, constraints, cell)
        for point in plain_corners(cell):
            self.offer(point)
            if duals and all(Spot(point).of(side).contains(0) for side in (self.right, self.left)):
                close = close_up(cell, point, self.inset)  # spares the long walk down to a 0/0
                self.offer_corner(vertices(margin, constraints, close), constraints, close)
        right = cell.spot.of(self.right)
        return (t + duals[0].bound / right if duals and duals[0].bound < 0 < right else arb(t)).mid()

    def parts(self, task: _Task, known: Constraints, cell: Cell, t: fmpq | None) -> list[_Task]:
        """Nothing if the cell is too small, or too far out, to split."""
        if task.depth >= 10 * (self.digits + 4) * len(cell.box) or not cell.radii:
            return []
        word, at = best_cut(cell, list(cell.radii), {} if t is None else self.margin(t), forms_of(known))
        cut = step("c", cell.words.index(word), at)
        boxes = [goal.cell.box for goal in apply_step(cut, replace(self.goal, cell=cell))]
        parts = [_Task(task.estimate, next(self.serials), box, task.active, [], task.depth + 1) for box in boxes]
        task.tree[:] = [cut, *(part.tree for part in parts)]
        return parts

    def offer_corner(self, duals: Sequence[Vertex], constraints: Sequence[Form], cell: Cell) -> None:
        if duals and duals[0].bound < 0:
            self.found.operations += 3 * len(cell.spot.values) // 2
            if point := corner(duals[0], constraints, cell, self.inset):
                self.offer(point)

    def offer(self, coordinates: Point) -> None:
        """Pass on a point of the region that looks better than the best so far."""
        region, best = self.region, self.found.upper
        self.found.operations += 20
        spot = Spot({word: fmpq(x.round()) if word in region.integers else x for word, x in coordinates.items()})
        if best is not None and not (spot.of(self.right) > 0 and spot.of(self.margin(best.mid().fmpq())) < 0):
            return
        if not any(spot.of(form) < 0 for form in self.constraints):
            self.keep(variables_at(self.region, spot.point))

    def keep(self, point: Point) -> None:
        """The upper end rests on the claim's own formulas at an exact point, not on the region's forms."""
        found = self.found
        found.operations += 100
        if is_admissible(self.problem, point):
            found.admissible = found.admissible or point
            ratio = ratio_at(self.problem, point, self.digits + 3)
            if ratio is not None and (found.upper is None or ratio < found.upper):
                found.upper, found.point = ratio, point
                if found.lower is not None and ratio < found.lower:
                    raise InternalError("a point lies below a proved lower bound on the factor; please report this")


def variables_at(space: Region, coordinates: Point) -> Point:
    """The claim's own variables at a point of the region. An irrational root of a square is rounded."""
    return {word: _root(x) if word in space.squared else x for word, x in coordinates.items()}


def _root(x: fmpq) -> fmpq:
    return x.sqrt() if x.p.is_square() and x.q.is_square() else arb(abs(x)).sqrt().mid().fmpq()
