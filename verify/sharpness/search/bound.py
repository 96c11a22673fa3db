"""Branch and bound for the largest t with left ≥ t·right.

The ratio at the best admissible point so far is the upper end, and a little below it lies the target t. The lower end
is t once left − t·right − Σ λ·constraint ≥ 0 on every cell of a cover of the region, each with its own λ ≥ 0.
Nothing is divided, so a 0/0 is only a zero of that form, which `nonnegative` gets past by the sign of a slope.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count
from math import floor
from operator import itemgetter

from flint import arb, fmpq

from verify.arithmetic.rounding import bits_for
from verify.claims.problem import Problem
from verify.enclosures.balls import precision
from verify.errors import InternalError
from verify.formula.evaluator import Point
from verify.formula.tree import Node
from verify.kernel.boxes.cells import Box, Cell, Spot
from verify.kernel.boxes.forms import Form, combined
from verify.kernel.boxes.steps import Goal, Inequality, cut
from verify.prover.boxes.leaves import by_constraints, directly
from verify.prover.boxes.linear import Vertex, corner, vertices
from verify.prover.boxes.splitting import best_cut, close_up, plain_corners
from verify.sharpness.model import is_admissible, ratio_at
from verify.sharpness.search.region import Region, region

# If the first attempt fails, these share the other half of the budget. Until one succeeds, they aim at so many digits.
RETREAT = (2, 0.5, 0, -1, -6)


@dataclass
class Bounds:
    lower: fmpq | None = None
    upper: arb | None = None  # the ratio at `point`, which is admissible
    point: Point | None = None
    admissible: Point | None = None
    hardest: Point | None = None  # in the smallest cell on which the first attempt had no proof
    boxes: int = 0
    operations: int = 0


@dataclass(frozen=True, order=True)
class Task:
    estimate: arb  # of the least ratio in the box
    serial: int
    box: Box = field(compare=False)
    constraints: Sequence[Form] = field(compare=False)  # those not yet known to hold on all of the box
    conditions: Sequence[Node] = field(compare=False)
    depth: int = 0


def bounds(problem: Problem, digits: int, budget: int, starts: Iterable[Point] = ()) -> Bounds:
    """Bounds on the factor of a problem that shows left >= right, to `digits` digits if `budget` operations allow."""
    with precision(bits_for(2 * digits + 24)):
        search = _Search(problem, digits)
        if search.region.is_empty:
            return Bounds()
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


def decimal_below(x: arb, digits: int) -> fmpq:
    """A decimal of about this many significant digits that is at most x."""
    if x.is_zero():
        return fmpq(0)
    unit = fmpq(10) ** (floor(float(abs(x).upper().log() / arb(10).log())) + 1 - digits)
    return (x.lower().fmpq() / unit).floor() * unit


class _Search:
    def __init__(self, problem: Problem, digits: int) -> None:
        self.problem, self.region, self.digits = problem, region(problem), digits
        self.inset = fmpq(1, 10 ** (digits + 3))
        self.found = Bounds()
        self.serials = count()
        self.deepest: tuple[int, Point] = 0, {}

    def attempt(self, digits: float, budget: int) -> bool:
        """Try to prove a lower end that has this many digits in common with the upper end."""
        found, region = self.found, self.region
        pending = [Task(arb(0), next(self.serials), region.box, region.constraints, region.conditions)]
        provisional: list[tuple[fmpq | None, Task]] = []  # proved for that t, which may not carry over to a smaller one
        stop, stuck, t = found.operations + budget, False, self.target(digits, None)
        while pending and found.operations < stop:
            task = heappop(pending)
            cell = Cell(task.box, region.box)
            if rest := narrowed(task, cell):
                if (estimate := self.doubt(t, rest.constraints, cell)) is not None:
                    self.offer(cell.spot.point)
                    self.deepest = max((task.depth, cell.spot.point), self.deepest, key=itemgetter(0))
                    parts = self.parts(replace(rest, estimate=estimate), cell, t)
                    for part in parts:
                        heappush(pending, part)
                    if not parts and t != self.target(digits, t):  # a single point, which has just lowered the target
                        heappush(pending, rest)
                    elif not parts and not stuck:  # no proof now, but go on a little for a better point
                        stop, stuck = min(stop, found.operations + budget // 20), True
                    t = self.target(digits, t)
                elif t is None or not cell.range(region.right)[0] >= 0:
                    provisional.append((t, rest))
            found.boxes += 1
            found.operations += cell.operations
            if not pending:
                pending = sorted(task for proved, task in provisional if proved != t)
                provisional = [entry for entry in provisional if entry[0] == t]
        if pending or stuck:
            return False
        if found.lower is None or t > found.lower:
            found.lower = t
        return True

    def target(self, digits: float, before: fmpq | None) -> fmpq | None:
        """Within an attempt it never rises."""
        if (upper := self.found.upper) is None:
            return None
        if not digits and upper > 0:
            return fmpq(0)
        t = decimal_below(upper.mid() - abs(upper.mid()) * 10 ** -arb(digits), self.digits + 3)
        return t if before is None else min(t, before)

    def doubt(self, t: fmpq | None, constraints: Sequence[Form], cell: Cell) -> arb | None:
        """None if left ≥ t·right is proved on the cell; otherwise an estimate of the least ratio there."""
        if t is None:  # no point has a ratio yet, and one can only be where right > 0
            return None if nonnegative(combined((-1, self.region.right)), cell) else arb(0)
        margin = self.region.margin(t)
        if nonnegative(margin, cell):
            return None
        duals = vertices(margin, constraints, cell)
        if follows(margin, constraints, duals, cell):
            return None
        self.offer_corner(duals, constraints, cell)
        for point in plain_corners(cell):
            self.offer(point)
            if duals and all(Spot(point).of(side).contains(0) for side in (self.region.right, self.region.left)):
                close = close_up(cell, point, self.inset)  # spares the long walk down to a 0/0
                self.offer_corner(vertices(margin, constraints, close), constraints, close)
        right = cell.spot.of(self.region.right)
        return (t + duals[0].bound / right if duals and duals[0].bound < 0 < right else arb(t)).mid()

    def parts(self, task: Task, cell: Cell, t: fmpq | None) -> list[Task]:
        """Nothing if the cell is too small, or too far out, to split."""
        if task.depth >= 10 * (self.digits + 4) * len(cell.box) or not cell.radii:
            return []
        boxes = halves(cell, {} if t is None else self.region.margin(t), task.constraints, self.region.integers)
        return [replace(task, serial=next(self.serials), box=box, depth=task.depth + 1) for box in boxes]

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
        if best is not None and not (spot.of(region.right) > 0 and spot.of(region.margin(best.mid().fmpq())) < 0):
            return
        if not any(spot.of(form) < 0 for form in region.constraints):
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
    return {word: _root(x) if word in space.squared else x for word, x in coordinates.items()}


def nonnegative(form: Form, cell: Cell) -> bool:
    return bool(directly(Inequality(form), cell))


def follows(form: Form, constraints: Sequence[Form], duals: Sequence[Vertex], cell: Cell) -> bool:
    return bool(by_constraints(Inequality(form), dict(enumerate(map(Inequality, constraints))), duals, cell))


def halves(cell: Cell, margin: Form, constraints: Sequence[Form], integers: frozenset[str]) -> list[Box]:
    word, at = best_cut(cell, list(cell.radii), margin, constraints)
    goal = Goal(Inequality(margin), cell, integers=integers)
    return [part.cell.box for part in cut(goal, fmpq(cell.words.index(word)), at)]


def _root(x: fmpq) -> fmpq:
    return x.sqrt() if x.p.is_square() and x.q.is_square() else arb(abs(x)).sqrt().mid().fmpq()


def narrowed(task: Task, cell: Cell) -> Task | None:
    """The task without the hypotheses that hold on all of its cell; None if one holds nowhere on it."""
    truths = [cell.ranges.truth(condition) for condition in task.conditions]
    if False in truths or any(directly(Inequality(combined((-1, form)), True), cell) for form in task.constraints):
        return None
    return replace(
        task,
        constraints=[form for form in task.constraints if not nonnegative(form, cell)],
        conditions=[condition for condition, truth in zip(task.conditions, truths, strict=True) if truth is None],
    )
