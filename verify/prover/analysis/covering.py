"""Goals that hold with room to spare, on boxes; and Arb's bounds on constants, for the solver."""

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
from verify.prover.analysis.goals import Board, Draft, Goal, hence
from verify.prover.analysis.regions import Region, as_written, value_of
from verify.prover.analysis.work import BUDGET
from verify.prover.boxes.search import find_tree

QUICK, THOROUGH = 100_000, BUDGET
CONSTANT_DIGITS = 12


def box_of(region: Region) -> Box:
    """A box with short rational ends around the region."""
    box: dict[str, list[fmpq | None]] = {word: [None, None] for word in region.variables}
    for word in region.variables:
        for end in region.ends(last=set(region.variables) - {word}):
            if end.word == word and not end.value.names:
                box[word][end.side < 0] = _outside(end.value, end.side)
    return {word: (low, high) for word, (low, high) in box.items()}


def _outside(constant: Node, side: int, digits: int = 6) -> fmpq | None:
    """The constant if it is rational; otherwise a decimal just below it, or for side −1 just above."""
    if (exact := folded(constant)).op == "number":
        return exact.label
    return _decimal_outside(value_of(constant), side, digits)


def _decimal_outside(value: arb, side: int, digits: int) -> fmpq | None:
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


def by_boxes(goal: Goal, board: Board, budget: int) -> Iterator[Draft]:
    box = box_of(goal.region)
    found = find_tree(box, goal.region.given, goal.show, min(budget, board.work.left * 9 // 10))
    board.work.spend(found.operations)
    if found.fails_at is not None:
        board.refuted.add(goal)
    if found.tree is not None:
        idea = "By ball arithmetic" + " on boxes." * bool(box) + "." * (not box)
        yield Draft(idea, (Step(boxes=text(goal.show), over=_over(box), tree=found.tree),))


def _over(box: Box) -> dict[str, tuple[str, str]]:
    return {
        word: ("-inf" if low is None else exact_text(low), "inf" if high is None else exact_text(high))
        for word, (low, high) in box.items()
    }


def with_ranges(goal: Goal) -> Iterator[Draft]:
    """The solver knows next to nothing of log(2), or of tanh(x) for x ≥ 4, until it is told decimals on either side."""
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
    with precision(128):
        low, high = Cell(box, box).range(form_of(part))
    digits = 3 if part.names else CONSTANT_DIGITS
    ends = (low, 1, ">="), (high, -1, "<=")
    bounds = [(op, _decimal_outside(x, side, digits)) for x, side, op in ends]
    return as_written(conjunction(*(node(op, part, number(x)) for op, x in bounds if x is not None)))


def _is_arithmetic(part: Node) -> bool:
    whole = part.op == "^" and is_whole(part.args[1])
    kinked = part.names and part.op in ("sqrt", "abs", "min", "max", "if", "where")
    return (
        part.is_condition
        or whole
        or bool(kinked)
        or part.op in ("+", "-", "*", "/", "neg", "name")
        or folded(part).op == "number"
    )
