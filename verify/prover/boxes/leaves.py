"""The steps that show a claim on one cell with no cut. Each function returns them, or None."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from flint import fmpq

from verify.enclosures.ranges import NIL, Range
from verify.formula.tree import ZERO, Node, number
from verify.kernel.algebra.normal_form import identical
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Cell, first_order_bound, is_convex, second_order_bound
from verify.kernel.boxes.forms import Form, combined, formula_of, inward, names, replaced
from verify.kernel.boxes.steps import MAX_SIZE, Claim, Inequality, suffices
from verify.kernel.boxes.taylor import taylor_bound
from verify.prover.boxes.linear import Vertex, multipliers, vertices

Steps = list[str]
Constraints = Mapping[int, Inequality]  # by their places in what is given

# By the number of variables:
ORDERS = {1: 8, 2: 4, 3: 3}  # the highest order of a zero that differentiating gets past
TAYLOR_ORDERS = {1: 10, 2: 8, 3: 4, 4: 3}
SLIVER = fmpq(1, 2**40)


def step(letter: str, *numbers: int | fmpq) -> str:
    """The text of one step of a tree."""
    return letter + ",".join(map(str, numbers))


def _faces(cell: Cell, ends: Mapping[str, int]) -> list[int]:
    return [2 * cell.words.index(word) + end for word, end in ends.items()]


def steps_without_given(claim: Inequality, cell: Cell, order: int = 0) -> Steps | None:
    """Steps that show the claim with no use of what is given. `order` counts the derivatives taken so far."""
    form = claim.form
    if suffices(cell.range(form)[0], claim):
        return ["r"]
    middle = cell.spot.of(form)
    if (middle <= NIL if claim.strict else middle < NIL) or not cell.is_continuous(form):
        return None
    if not cell.moving(form):
        return _at_point(claim, cell)
    if sum(atom.size for atom in form) >= MAX_SIZE:
        return None
    slopes = cell.slopes(form)
    if ends := _least_ends({word: cell.range(slope) for word, slope in slopes.items()}, cell):
        rest = _on_face(claim, cell, ends, order)
        return rest and [step("f", *_faces(cell, ends)), *"r" * len(ends), *rest]
    return _by_expansion(claim, slopes, cell) or (
        (1 < len(slopes) < 5 and _from_corner(claim, slopes, cell)) or _by_slope(claim, cell, order)
    )


def _on_face(claim: Inequality, cell: Cell, ends: Mapping[str, int], order: int = 0) -> Steps | None:
    form, face = cell.face(claim.form, ends)
    return steps_without_given(Inequality(form, claim.strict), face, order)


def _at_point(claim: Inequality, cell: Cell) -> Steps | None:
    """Steps for a form in which no variable moves. It may be exactly 0."""
    form = replaced(claim.form, {word: number(cell.spot.point[word]) for word in sorted(names([claim.form]))})
    low, high = cell.range(form)
    if suffices(low, claim):
        return ["e", "r"]
    if claim.strict or not low <= NIL <= high:
        return None
    cell.work += 300
    return ["e", "z"] if identical(formula_of(form), ZERO, Signs()) else None


def _least_ends(slopes: Mapping[str, Range], cell: Cell) -> dict[str, int]:
    """For each variable in which the form is monotone, the end at which it is least."""
    ends = {word: 0 if low >= NIL else 1 for word, (low, high) in slopes.items() if low >= NIL or high <= NIL}
    return {word: end for word, end in ends.items() if cell.box[word][end] is not None}


def _by_expansion(claim: Inequality, slopes: Mapping[str, Form], cell: Cell) -> Steps | None:
    """Expand at the middle, to the first order, the second, or a high one."""
    form = claim.form
    if suffices(first_order_bound(form, cell), claim):
        return ["m"]
    fall = sum(abs(cell.spot.of(slope)).upper() * cell.radii[word] for word, slope in slopes.items())
    if not cell.spot.of(form) > fall / 2:
        return None
    if suffices(second_order_bound(form, cell), claim):
        return ["s"]
    order = TAYLOR_ORDERS.get(len(slopes))
    return [step("t", order)] if order and suffices(taylor_bound(form, cell, order), claim) else None


def _by_slope(claim: Inequality, cell: Cell, order: int) -> Steps | None:
    """Steps by the sign of a slope, which alone can help next to a zero or on a half-line."""
    words = cell.moving(claim.form)
    if order >= ORDERS.get(len(words), 1):
        return None
    starts = [(word, side.index(None) ^ 1) for word in words if (side := cell.box[word]).count(None) == 1]
    for word, end in dict.fromkeys([*(() if claim.strict else zero_faces(claim.form, cell)), *starts]):
        rises = steps_without_given(Inequality(inward(claim.form, word, end)), cell, order + 1)
        if rises and (rest := _on_face(claim, cell, {word: end}, order)):
            return [step("f", *_faces(cell, {word: end})), *rises, *rest]
    return None


def zero_faces(form: Form, cell: Cell) -> Iterator[tuple[str, int]]:
    """Faces on which the form, if it is continuous, vanishes identically."""
    for word in cell.moving(form):
        for end, value in enumerate(cell.box[word]):
            if cell.is_plain(word, value) and not replaced(form, {word: number(value)}):
                yield word, end


def _from_corner(claim: Inequality, slopes: Mapping[str, Form], cell: Cell) -> Steps | None:
    """Steps for a form that is 0 at a corner, falls along no edge from there, and is convex."""
    plain = ([end for end in (0, 1) if cell.is_plain(word, cell.box[word][end])] for word in slopes)
    for corner in () if claim.strict else product(*plain):
        ends = dict(zip(slopes, corner, strict=True))
        if not cell.face(claim.form, ends)[0] and all(map(cell.is_continuous, slopes.values())):
            edges = joined(_on_face(Inequality(inward(claim.form, w, end)), cell, ends) for w, end in ends.items())
            if edges and is_convex(claim.form, cell):
                return [step("v", *_faces(cell, ends)), *edges, "r"]
    return None


def joined(parts: Iterator[Steps | None]) -> Steps | None:
    """The steps for several goals, if each has some."""
    found: Steps = []
    for part in parts:
        if part is None:
            return None
        found += part
    return found


def narrowed(
    given: Sequence[Claim], active: Sequence[int], cell: Cell, *, strict: bool
) -> tuple[Steps | None, list[int]]:
    """Steps that show that no point of the cell meets what is given; else those of `active` that may fail on it.

    Only a `strict` claim has a use for g > 0 where g ≥ 0 throughout.
    """
    for index in active:
        known = given[index]
        if isinstance(known, Node):
            steps = ["r"] if cell.ranges.truth(known) is False else None
        else:
            steps = steps_without_given(Inequality(combined((-1, known.form)), not known.strict), cell)
        if steps:
            return [step("x", index), *steps], []
    return None, [index for index in active if not _is_throughout(given[index], cell, strict)]


def _is_throughout(claim: Claim, cell: Cell, strict: bool) -> bool:
    if isinstance(claim, Node):
        return bool(cell.ranges.truth(claim))
    return bool(steps_without_given(Inequality(claim.form, strict and claim.strict), cell))


def constraints_of(given: Sequence[Claim], active: Sequence[int]) -> dict[int, Inequality]:
    """The inequalities among the active part of what is given, by their places."""
    return {index: known for index in active if isinstance(known := given[index], Inequality)}


def forms_of(constraints: Constraints) -> list[Form]:
    """The form f of each constraint f ≥ 0 or f > 0."""
    return [known.form for known in constraints.values()]


def by_constraints(claim: Inequality, constraints: Constraints, duals: Sequence[Vertex], cell: Cell) -> Steps | None:
    """Steps that use the constraints, by multipliers or along paths. `duals` are the `vertices` for the claim."""
    return _by_multipliers(claim, constraints, duals, cell) or _by_paths(claim, constraints, cell)


def _by_multipliers(claim: Inequality, constraints: Constraints, duals: Sequence[Vertex], cell: Cell) -> Steps | None:
    places = list(constraints)
    for found in multipliers(duals):
        weights = {places[j]: x for j, x in found.items()}
        form = combined((1, claim.form), *((-x, constraints[index].form) for index, x in weights.items()))
        if rest := steps_without_given(
            Inequality(form, claim.strict and not any(constraints[j].strict for j in weights)), cell
        ):
            return [*(step("l", *pair) for pair in weights.items()), *rest]
    return None


def by_cancellation(claim: Inequality, constraints: Constraints, cell: Cell) -> Steps | None:
    """Steps that subtract the multiple of one constraint that leaves fewer terms. This needs no bounded cell."""
    for index, known in constraints.items():
        ratios = dict.fromkeys(claim.form[atom] / c for atom, c in known.form.items() if atom in claim.form)
        for ratio in islice((ratio for ratio in ratios if ratio > 0), 3):
            rest = Inequality(combined((1, claim.form), (-ratio, known.form)), claim.strict and not known.strict)
            if len(rest.form) < len(claim.form) and (steps := steps_without_given(rest, cell)):
                return [step("l", index, ratio), *steps]
    return None


def _by_paths(claim: Inequality, constraints: Constraints, cell: Cell) -> Steps | None:
    """Steps for a form that rises from a face where it is 0. A constraint that falls on the way holds all the way."""
    if claim.strict or not constraints or not cell.is_continuous(claim.form):
        return None
    for word, end in zero_faces(claim.form, cell):
        continuous = {index: known.form for index, known in constraints.items() if cell.is_continuous(known.form)}
        tried = {
            index: steps_without_given(Inequality(inward(h, word, 1 - end)), cell) for index, h in continuous.items()
        }
        falling = {index: steps for index, steps in tried.items() if steps}
        slope, kept = inward(claim.form, word, end), dict(enumerate(constraints[index] for index in falling))
        if rises := _by_multipliers(Inequality(slope), kept, vertices(slope, forms_of(kept), cell), cell):
            falls = (text for steps in falling.values() for text in steps)
            return [step("p", *_faces(cell, {word: end}), *falling), *falls, *rises, "r"]
    return None
