"""The steps of a tree. Each reduces a goal to the goals that it returns, or raises `Refused`.

STEPS gives each its letter. Its numbers count from 0: variables in alphabetical order, and what is given in its own
order, without repeats and with an equation as two inequalities.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from verify.enclosures.balls import precision
from verify.enclosures.ranges import NIL
from verify.formula.tree import INEQUALITIES, ZERO, Node, conjuncts, node, number, walk, with_part
from verify.kernel.algebra.normal_form import identical
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Cell, first_order_bound, is_convex, second_order_bound
from verify.kernel.boxes.forms import Form, combined, form_of, formula_of, inward, normal, replaced
from verify.kernel.boxes.taylor import taylor_bound

T = TypeVar("T")

MIN_BITS, MAX_BITS = 32, 8192
MAX_ORDER = 12  # of a derivative
MAX_TAYLOR_ORDER = 32
MAX_SIZE = 10**6  # of a formula that is differentiated


class Refused(Exception):
    """The step does not apply to the goal."""


class Inequality(NamedTuple):
    """form ≥ 0, or form > 0."""

    form: Form
    strict: bool = False


Claim = Inequality | Node  # a Node is any other condition, in normal form


@dataclass(frozen=True, slots=True)
class Goal:
    """`claim` is true at each point of the cell where it has a value, `given` is true, and `integers` are whole."""

    claim: Claim
    cell: Cell
    given: tuple[Claim, ...] = ()
    integers: frozenset[str] = frozenset()
    order: int = 0  # of the derivative that `claim` is about
    sides: tuple[Form, ...] = ()  # these have a value at those points


def claim_of(condition: Node) -> Claim:
    """A condition as an `Inequality` if it is one, and otherwise in normal form."""
    if condition.op == "not" and isinstance(inner := claim_of(condition.args[0]), Inequality):
        return negation(inner)
    if condition.op not in INEQUALITIES:
        return normal(condition)
    small, large = condition.args if "<" in condition.op else reversed(condition.args)
    return Inequality(form_of(large - small), "=" not in condition.op)


def claims_of(conditions: Iterable[Node]) -> tuple[Claim, ...]:
    """The claims that true conditions give, without repeats. An equation is two inequalities."""
    found: list[Claim] = []
    for part in (part for condition in conditions for part in conjuncts(condition)):
        for claim in map(claim_of, _junction(part, "and") or [part]):
            if claim not in found:
                found.append(claim)
    return tuple(found)


def negation(claim: Claim) -> Claim:
    """The claim that holds just where this one fails."""
    if isinstance(claim, Node):
        return node("not", claim)
    return Inequality(combined((-1, claim.form)), not claim.strict)


def _junction(claim: Claim, op: str) -> Sequence[Node]:
    """The parts of a claim as an "and" or an "or". It has none if it is not one."""
    if isinstance(claim, Inequality):
        return ()
    if claim.op == {"and": "==", "or": "!="}[op]:
        return [node(sign, *claim.args) for sign in {"and": ("<=", ">="), "or": ("<", ">")}[op]]
    return claim.args if claim.op == op else ()


def alternatives(claim: Claim) -> Sequence[Node]:
    """The parts of an `or`, or the two strict inequalities of a `!=`. Any other claim has none."""
    return _junction(claim, "or")


def _require(condition: object) -> None:
    if not condition:
        raise Refused


def _inequality(claim: Claim) -> Inequality:
    if isinstance(claim, Node):
        raise Refused
    return claim


def _whole(x: fmpq, limit: int) -> int:
    _require(x.q == 1 and 0 <= x < limit)
    return int(x.p)


def _chosen(options: Sequence[T], index: fmpq) -> T:
    return options[_whole(index, len(options))]


# Leaves


def suffices(bound: arb, claim: Inequality) -> bool:
    """Whether a lower bound on its form shows the claim."""
    return bool(bound > NIL if claim.strict else bound >= NIL)


def _leaf(goal: Goal, bound: Callable[[Form, Cell], arb]) -> list[Goal]:
    claim = _inequality(goal.claim)
    _require(suffices(bound(claim.form, goal.cell), claim))
    return []


def by_range(goal: Goal) -> list[Goal]:
    """Close the goal by the range of its form, or by those of the sides of any other condition."""
    if isinstance(goal.claim, Node):
        _require(goal.cell.ranges.truth(goal.claim))
        return []
    return _leaf(goal, lambda form, cell: cell.range(form)[0])


def by_first_order(goal: Goal) -> list[Goal]:
    """Close the goal by the mean value theorem."""
    return _leaf(goal, first_order_bound)


def by_second_order(goal: Goal) -> list[Goal]:
    """Close the goal by Taylor's theorem of second order."""
    return _leaf(goal, second_order_bound)


def by_taylor_form(goal: Goal, order: fmpq) -> list[Goal]:
    """Close the goal by a Taylor model of this order, in all its variables."""
    return _leaf(goal, lambda form, cell: taylor_bound(form, cell, _whole(order, MAX_TAYLOR_ORDER + 1)))


def by_identity(goal: Goal) -> list[Goal]:
    """Close a goal whose form is a constant that the normal form shows to be 0."""
    form, strict = _inequality(goal.claim)
    _require(not strict and not any(atom.names for atom in form) and identical(formula_of(form), ZERO, Signs()))
    return []


# The cell


def cut(goal: Goal, variable: fmpq, at: fmpq) -> list[Goal]:
    """Cut the cell in two at a value of a variable; for an integer, between ⌊at⌋ and ⌊at⌋ + 1."""
    cell = goal.cell
    word = _chosen(cell.words, variable)
    low, high = cell.box[word]
    end, start = (fmpq(at.floor()), fmpq(at.floor() + 1)) if word in goal.integers else (at, at)
    _require((low is None or low <= end) and (high is None or start <= high))
    return [replace(goal, cell=cell.part({word: side})) for side in ((low, end), (start, high))]


def at_precision(goal: Goal, bits: fmpq) -> list[Goal]:
    """Go on with so many bits."""
    _require(bits >= MIN_BITS)
    return [replace(goal, cell=Cell(goal.cell.box, goal.cell.whole, _whole(bits, MAX_BITS + 1)))]


def put_in(goal: Goal) -> list[Goal]:
    """Put in the value of each variable whose side is a point."""
    form, strict = _inequality(goal.claim)
    values = {word: number(x) for word, x in goal.cell.spot.point.items() if word not in goal.cell.radii}
    return [replace(goal, claim=Inequality(replaced(form, values), strict))]


# Logic


def both(goal: Goal) -> list[Goal]:
    """Take an `and` or an equation apart."""
    parts = _junction(goal.claim, "and")
    _require(parts)
    return [replace(goal, claim=claim_of(part)) for part in parts]


def either(goal: Goal, index: fmpq) -> list[Goal]:
    """Choose one of the claim's `alternatives`."""
    return [replace(goal, claim=claim_of(_chosen(alternatives(goal.claim), index)))]


def assume(goal: Goal) -> list[Goal]:
    """Add the premise of an implication to what is given, and leave its conclusion."""
    if not (isinstance(goal.claim, Node) and goal.claim.op == "implies"):
        raise Refused
    premise, conclusion = goal.claim.args
    return [replace(goal, claim=claim_of(conclusion), given=goal.given + claims_of([premise]))]


def contradict(goal: Goal, index: fmpq) -> list[Goal]:
    """Leave the negation of a given claim: then no point of the cell meets what is given."""
    return [replace(goal, claim=negation(_chosen(goal.given, index)))]


def subtract(goal: Goal, index: fmpq, multiplier: fmpq) -> list[Goal]:
    """Leave f − λ·g ≥ 0 in the place of f ≥ 0, for a given g ≥ 0 and a λ > 0."""
    claim, known = _inequality(goal.claim), _inequality(_chosen(goal.given, index))
    _require(multiplier > 0)
    rest = combined((1, claim.form), (-multiplier, known.form))
    return [replace(goal, claim=Inequality(rest, claim.strict and not known.strict))]


def strengthen(goal: Goal, index: fmpq, multiplier: fmpq) -> list[Goal]:
    """Leave g ≥ 0 and f − λ·g ≥ 0 in the place of f ≥ 0, for one of the goal's `sides` g and a λ > 0."""
    (form, strict), side = _inequality(goal.claim), _chosen(goal.sides, index)
    _require(multiplier > 0)
    rest = combined((1, form), (-multiplier, side))
    return [replace(goal, claim=Inequality(side)), replace(goal, claim=Inequality(rest, strict))]


def square(goal: Goal, index: fmpq) -> list[Goal]:
    """Add to what is given that g² ≥ 0, for a given g ≥ 0; strictly, if that is strict."""
    form, strict = _inequality(_chosen(goal.given, index))
    known = Inequality(form_of(formula_of(form) * formula_of(form)), strict)
    return [replace(goal, given=(*goal.given, known))]


def switches(form: Form) -> list[Node]:
    """The parts that choose between two formulas, and that have a value wherever the form has one."""
    parts = walk(formula_of(form), into=lambda part: part.op != "if")
    return [part for part in parts if part.names and part.op in ("abs", "min", "max", "if")]


def by_cases(goal: Goal, index: fmpq) -> list[Goal]:
    """Leave the two cases of one of the form's `switches`, each with its condition given."""
    form, strict = _inequality(goal.claim)
    switch = _chosen(switches(form), index)
    if switch.op == "if":
        condition, first, second = switch.args
        opposite = node("not", condition)
    else:
        first, second = switch.args if switch.args[1:] else (switch.args[0], ZERO - switch.args[0])
        small, large = (first, second) if switch.op == "min" else (second, first)
        condition, opposite = node("<=", small, large), node(">=", small, large)

    def case(known: Node, value: Node) -> Goal:
        chosen = with_part(formula_of(form), switch, value)
        return replace(goal, claim=Inequality(form_of(chosen), strict), given=goal.given + claims_of([known]))

    return [case(condition, first), case(opposite, second)]


# Slopes. Face number 2·i is the lower end of variable i, and 2·i + 1 is the upper.


def _ends(cell: Cell, faces: Sequence[fmpq]) -> dict[str, int]:
    numbers = [_whole(face, 2 * len(cell.words)) for face in faces]
    ends = {cell.words[n // 2]: n % 2 for n in numbers}
    _require(ends and all(cell.box[word][end] is not None for word, end in ends.items()))
    return ends


def _rises(goal: Goal, form: Form, word: str, end: int, given: tuple[Claim, ...] = ()) -> Goal:
    """The goal that a continuous form does not fall on the way from a face, even between the integers."""
    _require(goal.order < MAX_ORDER and sum(atom.size for atom in form) < MAX_SIZE and goal.cell.is_continuous(form))
    return Goal(Inequality(inward(form, word, end)), goal.cell, given, order=goal.order + 1)


def _on_face(goal: Goal, claim: Claim, ends: Mapping[str, int]) -> Goal:
    form, strict = _inequality(claim)
    form, cell = goal.cell.face(form, ends)
    return Goal(Inequality(form, strict), cell, order=goal.order)


def from_face(goal: Goal, *faces: fmpq) -> list[Goal]:
    """Leave that the form rises from each face, and that the claim holds where the faces meet."""
    form, ends = _inequality(goal.claim).form, _ends(goal.cell, faces)
    return [*(_rises(goal, form, word, end) for word, end in ends.items()), _on_face(goal, goal.claim, ends)]


def along_paths(goal: Goal, face: fmpq, *kept: fmpq) -> list[Goal]:
    """`from_face` for one face, where the form's slope may draw on the given inequalities in `kept`.

    Each of those is to be shown to fall on the way from the face. As it holds at a point, it holds on the way there.
    """
    form, ends = _inequality(goal.claim).form, _ends(goal.cell, [face])
    [(word, end)], given = ends.items(), tuple(_inequality(_chosen(goal.given, index)) for index in kept)
    falling = [_rises(goal, known.form, word, 1 - end) for known in given]
    return [*falling, _rises(goal, form, word, end, given), _on_face(goal, goal.claim, ends)]


def from_corner(goal: Goal, *faces: fmpq) -> list[Goal]:
    """For a convex form, leave that it falls along no edge from a corner, and that the claim holds there."""
    form, ends = _inequality(goal.claim).form, _ends(goal.cell, faces)
    slopes = [_rises(goal, form, word, end) for word, end in ends.items()]
    _require(sorted(ends) == goal.cell.moving(form) and is_convex(form, goal.cell))
    return [_on_face(part, part.claim, ends) for part in (*slopes, goal)]


# By its letter: each step, and how many numbers it takes. None: one or more.
STEPS: dict[str, tuple[Callable[..., list[Goal]], int | None]] = {
    "r": (by_range, 0),
    "m": (by_first_order, 0),
    "s": (by_second_order, 0),
    "t": (by_taylor_form, 1),
    "z": (by_identity, 0),
    "c": (cut, 2),
    "b": (at_precision, 1),
    "e": (put_in, 0),
    "a": (both, 0),
    "o": (either, 1),
    "i": (assume, 0),
    "x": (contradict, 1),
    "l": (subtract, 2),
    "u": (strengthen, 2),
    "q": (square, 1),
    "k": (by_cases, 1),
    "f": (from_face, None),
    "p": (along_paths, None),
    "v": (from_corner, None),
}


def apply_step(step: str, goal: Goal) -> list[Goal]:
    """What remains of a goal after a step, which is a letter and then rationals with commas between them."""
    rule, count = STEPS[step[0]]
    numbers = [fmpq(text) for text in step[1:].split(",") if text]
    _require(numbers if count is None else len(numbers) == count)
    with precision(goal.cell.bits):
        return rule(goal, *numbers)
