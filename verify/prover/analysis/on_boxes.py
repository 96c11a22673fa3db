"""Methods on boxes: for goals that hold with room to spare, and for bounds on functions that the solver is told."""

from collections.abc import Iterator

from flint import arb, fmpq

from verify.claims.script import Step
from verify.enclosures.balls import precision
from verify.formula.constants import folded
from verify.formula.domain import is_whole
from verify.formula.text import exact_text, text
from verify.formula.tree import TRUE, Node, conjunction, node, number, substitute, walk
from verify.kernel.boxes.cells import Box, Cell
from verify.kernel.boxes.forms import form_of
from verify.prover.analysis.goals import RATIONAL, ROOTS_AND_KINKS, Draft, Goal, GoalPool, hence
from verify.prover.analysis.regions import Region, as_written, value_of
from verify.prover.boxes.search import find_tree
from verify.prover.budget import BUDGET

QUICK, THOROUGH = 100_000, BUDGET  # budgets for one tree of boxes
BOX_DIGITS, CONSTANT_DIGITS = 6, 12  # of an end of a box, and of a bound on a constant


def box_of(region: Region) -> Box:
    """A box with short rational ends around the region."""
    box: dict[str, list[fmpq | None]] = {word: [None, None] for word in region.variables}
    for word in region.variables:
        for end in region.ends(last=set(region.variables) - {word}):
            if end.word == word and not end.value.names:
                box[word][end.side < 0] = _outside(end.value, end.side)
    return {word: (low, high) for word, (low, high) in box.items()}


def _outside(constant: Node, side: int) -> fmpq | None:
    """The constant if it is rational; otherwise a decimal just below it, or for side −1 just above."""
    if (exact := folded(constant)).op == "number":
        return exact.label
    return _decimal_outside(value_of(constant), side, BOX_DIGITS)


def _decimal_outside(value: arb, side: int, digits: int) -> fmpq | None:
    """A decimal of about so many digits below the ball, or for side −1 above it. None if the ball is too large."""
    if not 1e-100 < abs(value) < 1e100:
        return fmpq(-side, 10**digits) if abs(value) < 1e-90 else None
    unit = fmpq(10) ** (int(float(abs(value).log() / arb(10).log())) - digits)
    return ((value.lower().fmpq() / unit).ceil() - 1 if side > 0 else (value.upper().fmpq() / unit).floor() + 1) * unit


def has_room(goal: Goal) -> bool:
    """Whether the region is bounded, and the gap seems to be positive on all of it, its ends included."""
    region = goal.region
    if any(None in side for side in box_of(region).values()) or {*region.seen(goal.gap)} != {1}:
        return False
    faces = [substitute(goal.gap, {end.word: end.value}) for end in region.ends()]
    return all({*region.seen(face)} == {1} if face.names else value_of(face) > 0 for face in faces)


def in_one_box(goal: Goal, box: Box) -> bool:
    """Whether the range of the gap settles the goal. This works at an infinite or singular end too."""
    with precision(64):
        low, _ = Cell(box, box).range(form_of(goal.gap))
    goal.region.work.spend(100 + 10 * goal.gap.size)
    return bool(low > 0 if goal.strict else low >= 0)


def by_boxes(goal: Goal, pool: GoalPool, budget: int) -> Iterator[Draft]:
    """A draft with a tree of boxes, if one is found. If a counterexample is, the goal is marked as refuted."""
    box = box_of(goal.region)
    found = find_tree(box, goal.region.given, goal.show, min(budget, pool.work.left * 9 // 10))
    pool.work.spend(found.operations)
    if found.fails_at is not None:
        pool.refuted.add(goal)
    if found.tree is not None:
        idea = "By ball arithmetic on boxes." if box else "By ball arithmetic."
        yield Draft(idea, (Step(boxes=text(goal.show), over=_over(box), tree=found.tree),))


def _over(box: Box) -> dict[str, tuple[str, str]]:
    return {
        word: ("-inf" if low is None else exact_text(low), "inf" if high is None else exact_text(high))
        for word, (low, high) in box.items()
    }


def with_ranges(goal: Goal) -> Iterator[Draft]:
    """A draft that tells the solver decimal bounds on each function, such as log(2), or tanh(x) for x ≥ 4."""
    box, steps = box_of(goal.region), list[Step]()
    for part in walk(goal.show, *goal.region.given, into=_is_arithmetic):
        if not _is_arithmetic(part):
            own = {word: box[word] for word in sorted(part.names)}
            given = [h for h in goal.region.given if h.names <= part.names]
            if (between := _between(part, own)) is not TRUE:
                found = find_tree(own, given, between, QUICK // 20 if part.names else QUICK)
                goal.region.work.spend(found.operations)
                if found.tree is not None:
                    steps.append(Step(id=f"range{len(steps)}", boxes=text(between), over=_over(own), tree=found.tree))
    if steps:
        yield Draft("By algebra, with bounds on its functions.", (*steps, hence(goal.show, steps)))


def _between(part: Node, box: Box) -> Node:
    """The condition that a formula lies between decimals around its range on the box. TRUE if there are none."""
    with precision(128):
        low, high = Cell(box, box).range(form_of(part))
    digits = 3 if part.names else CONSTANT_DIGITS
    ends = (low, 1, ">="), (high, -1, "<=")
    bounds = [(op, _decimal_outside(x, side, digits)) for x, side, op in ends]
    return as_written(conjunction(*(node(op, part, number(x)) for op, x in bounds if x is not None)))


def _is_arithmetic(part: Node) -> bool:
    """Whether the solver knows the outermost operation exactly."""
    whole = part.op == "^" and is_whole(part.args[1])
    kinked = bool(part.names) and part.op in ROOTS_AND_KINKS
    return part.is_condition or whole or kinked or part.op in RATIONAL or folded(part).op == "number"
