"""Branch and bound for a claim's own inequality, left ≥ right or left > right.

A factor of at least 1 does not settle it. That says nothing where right ≤ 0, and "1 to twelve digits" may be below 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count

from flint import arb, fmpq

from verify.arithmetic.rounding import bits_for
from verify.claims.evidence import Outcome, judge
from verify.claims.problem import Problem
from verify.enclosures.balls import precision
from verify.formula.evaluator import Point, decompiled
from verify.formula.tree import ONE
from verify.kernel.boxes.cells import Cell, Spot
from verify.kernel.boxes.forms import Form, combined, form_of
from verify.prover.boxes.linear import corner, vertices
from verify.prover.boxes.splitting import plain_corners
from verify.sharpness.search.bound import Task, follows, halves, narrowed, nonnegative, variables_at
from verify.sharpness.search.region import Region, region

DIGITS = 120
DEPTH = 200  # cuts for each variable
SLIVER = fmpq(1, 2**40)


@dataclass(frozen=True)
class Decision:
    shown: bool = False  # at every admissible point where both sides have a value
    fails_at: Point | None = None


def decision(problem: Problem, lower: fmpq | None, budget: int) -> Decision:
    """Show the problem's inequality, refute it, or neither, in `budget` operations. left ≥ lower·right is known."""
    with precision(bits_for(DIGITS)):
        space, serials = region(problem), count(1)
        margin, strict = space.margin(fmpq(1)), problem.parts[0].comparison.op == ">"
        # With a factor of at least 1 the claim holds where right ≥ 0, and so wherever left ≥ 0. Likewise with >.
        ample = lower is not None and (lower > 1 if strict else lower >= 1)
        forms = [space.right, space.left, margin] if ample else [margin]
        positives = _positives(problem, space) if strict else [{}]
        pending, complete = [Task(arb(0), 0, space.box, space.constraints, space.conditions)], True
        while pending and budget > 0:
            cell = Cell(pending[0].box, space.box)
            task = narrowed(heappop(pending), cell)
            if task and not any(_exceeds(form, p, task.constraints, cell) for form in forms for p in positives):
                for point in _suspects(space, margin, task.constraints, cell):
                    budget -= 100
                    if judge(problem, point) is Outcome.FAILED:
                        return Decision(fails_at=point)
                if cell.radii and task.depth < DEPTH * len(cell.box):
                    middle = cell.spot.of(margin)
                    task = replace(task, estimate=middle.mid() if middle.is_finite() else arb(0), depth=task.depth + 1)
                    for box in halves(cell, margin, task.constraints, space.integers):
                        heappush(pending, replace(task, serial=next(serials), box=box))
                else:
                    complete = False
            budget -= cell.operations
        return Decision(shown=complete and not pending)


def _positives(problem: Problem, space: Region) -> list[Form]:
    """Forms that are above 0 at every admissible point: 1, and the slack of each strict hypothesis with its square."""
    strict = [decompiled(h) for h in problem.hypotheses if h.op in ("<", ">") and not h.names & space.squared]
    slacks = [h.args[0] - h.args[1] if h.op == ">" else h.args[1] - h.args[0] for h in strict]
    return [form_of(positive) for positive in (ONE, *slacks, *(slack * slack for slack in slacks))]


def _exceeds(form: Form, floor: Form, constraints: Sequence[Form], cell: Cell) -> bool:
    """True only if the form is at least some positive multiple of `floor` wherever the constraints hold."""
    if floor:
        ratio = abs(cell.spot.of(form) / cell.spot.of(floor))
        form = combined((1, form), (-SLIVER * (ratio.mid().fmpq() if 1e-300 < ratio < 1e300 else 1), floor))
    return nonnegative(form, cell) or follows(form, constraints, vertices(form, constraints, cell), cell)


def _suspects(space: Region, margin: Form, constraints: Sequence[Form], cell: Cell) -> Iterator[Point]:
    """Points of the cell at which the claim seems not to hold with room to spare."""
    duals = vertices(margin, constraints, cell)
    lowest = corner(duals[0], constraints, cell, SLIVER) if duals else None
    for coordinates in (*plain_corners(cell), cell.spot.point, *([lowest] if lowest else [])):
        spot = Spot(coordinates)
        if not spot.of(margin) > 0 and not any(spot.of(form) < 0 for form in constraints):
            yield variables_at(space, coordinates)
