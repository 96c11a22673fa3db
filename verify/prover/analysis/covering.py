"""Goals that hold with room to spare, on boxes; and Arb's bounds on constants, for the solver."""

from collections.abc import Iterator

from flint import arb, fmpq

from verify.claims.script import Step
from verify.enclosures.balls import precision
from verify.formula.constants import folded
from verify.formula.text import exact_text, text
from verify.formula.tree import Node, conjunction, node, number, substitute, walk
from verify.kernel.boxes.cells import Box, Cell
from verify.kernel.boxes.forms import form_of
from verify.prover.analysis.goals import Board, Draft, Goal, hence
from verify.prover.analysis.regions import Region, as_written, value_of
from verify.prover.boxes.search import find_tree

QUICK, THOROUGH = 100_000, 2_500_000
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
    if not 1e-300 < abs(value := value_of(constant)) < 1e300:
        return fmpq(-side, 10**digits) if abs(value) < 1e-200 else None
    unit = fmpq(10) ** (int(float(abs(value).log() / arb(10).log())) - digits)
    return ((value.lower().fmpq() / unit).floor() if side > 0 else (value.upper().fmpq() / unit).ceil()) * unit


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
    found = find_tree(box, goal.region.given, goal.show, min(budget, board.work.left // 2))
    board.work.spend(found.operations)
    if found.fails_at is not None:
        board.refuted.add(goal)
    if found.tree is not None:
        over = {word: (_end(low, "-inf"), _end(high, "inf")) for word, (low, high) in box.items()}
        idea = "By ball arithmetic" + " on boxes." * bool(box) + "." * (not box)
        yield Draft(idea, (Step(boxes=text(goal.show), over=over, tree=found.tree),))


def _end(value: fmpq | None, otherwise: str) -> str:
    return otherwise if value is None else exact_text(value)


def with_constants(goal: Goal, board: Board) -> Iterator[Draft]:
    """The solver knows next to nothing of log(2), until it is told two decimals on either side."""
    parts = walk(goal.show, *goal.region.given, into=lambda part: bool(part.names) or _is_arithmetic(part))
    constants = [part for part in parts if not (part.names or _is_arithmetic(part))]
    steps = []
    for index, constant in enumerate(constants, 1):
        low, high = (_outside(constant, side, CONSTANT_DIGITS) for side in (1, -1))
        if low is not None and high is not None:
            between = as_written(conjunction(node("<=", number(low), constant), node("<=", constant, number(high))))
            if (tree := find_tree({}, (), between, QUICK).tree) is not None:
                steps.append(Step(id=f"c{index}", boxes=text(between), tree=tree))
    if steps:
        yield Draft("By algebra, with bounds on its constants.", (*steps, hence(goal.show, steps)))


def _is_arithmetic(part: Node) -> bool:
    return part.is_condition or part.op in ("+", "-", "*", "/", "neg", "number") or folded(part).op == "number"
