"""Cells of a box, and lower bounds on a form at the points of a cell where it has a value."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

from flint import arb, ctx, fmpq

from verify.arithmetic.binders.budget import BOX_BUDGET
from verify.arithmetic.ranges import Ranges, constant
from verify.enclosures.balls import Undefined, Unsettled, Value, ball, precision
from verify.enclosures.ranges import INFINITY, MINUS_INFINITY, NIL, Range, outward
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import Closure, Node, number
from verify.kernel.boxes.forms import Form, derivative, names, replaced

Side = tuple[fmpq | None, fmpq | None]  # None: no end in that direction
Box = Mapping[str, Side]


class Spot(Balls):
    """Forms at one exact point."""

    def value(self, formula: Node) -> Value:
        """The value of a compiled formula. Constants come from a cache that all points share."""
        return super().value(formula) if formula.names else constant(formula, ctx.prec)[0]

    def of(self, form: Form) -> arb:
        """A ball that holds the form's value here; NaN if it has none."""
        try:
            return ball(sum((self.value(compiled(atom)) * c for atom, c in form.items()), fmpq(0)))
        except (Undefined, Unsettled):
            return arb.nan()


class Cell:
    """A part of the box `whole`, with what has been computed on it. Use it only at the precision `bits`."""

    def __init__(self, box: Box, whole: Box, bits: int | None = None) -> None:
        self.box, self.whole, self.bits = box, whole, bits or ctx.prec
        self.work = 0  # the work done here besides the ranges and values of formulas
        self.words = sorted(box)
        self.faces: dict[tuple[tuple[str, int], ...], Cell] = {}
        with precision(self.bits):
            self.ranges = Ranges({word: _range(*side) for word, side in box.items()})
        self.spot = Spot({word: _middle(*side) for word, side in box.items()})

    def part(self, sides: Box) -> "Cell":
        """The cell with these sides in the place of its own."""
        return Cell({**self.box, **sides}, self.whole, self.bits)

    @cached_property
    def radii(self) -> dict[str, arb]:
        """Half the length of each side that is more than a point."""
        return {
            word: INFINITY if low is None or high is None else arb((high - low) / 2).upper()
            for word, (low, high) in self.box.items()
            if low is None or low != high
        }

    @property
    def operations(self) -> int:
        """The work done on it so far."""
        own = 60 + self.work + len(self.ranges.values) + len(self.spot.values)
        own += BOX_BUDGET // 4 * sum(isinstance(part.op, Closure) for part in self.ranges.values)
        return own + sum(face.operations for face in self.faces.values())

    def range(self, form: Form) -> Range:
        """Bounds on the form's values on the cell, from those of its atoms."""
        low = high = NIL
        self.work += 1
        for atom, c in form.items():
            ends = self.ranges.value(atom)
            low, high = low + ends[c.p < 0] * c, high + ends[c.p > 0] * c
        return outward(low, high)

    def moving(self, form: Form) -> list[str]:
        """The variables of a form whose sides are more than a point."""
        return sorted(names([form]) & self.radii.keys())

    def slopes(self, form: Form) -> dict[str, Form]:
        """The form's derivative in each of its `moving` variables."""
        return {word: derivative(form, word) for word in self.moving(form)}

    def is_continuous(self, form: Form) -> bool:
        """True only if the form is defined and continuous on the whole cell."""
        return all(map(self.ranges.is_continuous, form))

    def is_plain(self, word: str, value: fmpq | None) -> bool:
        """Whether a form is likely enough to be exactly 0 at this value to be worth the algebra."""
        return value is not None and (value.q <= 10 or value in self.whole[word])

    def face(self, form: Form, ends: Mapping[str, int]) -> tuple[Form, "Cell"]:
        """The form and the cell on the face where these variables are at their lower (0) or upper (1) ends."""
        values = {word: self.box[word][end] for word, end in ends.items()}
        if (key := tuple(ends.items())) not in self.faces:
            self.faces[key] = self.part({word: (value, value) for word, value in values.items()})
        plain = {word: number(value) for word, value in values.items() if self.is_plain(word, value)}
        return replaced(form, plain), self.faces[key]


def _range(low: fmpq | None, high: fmpq | None) -> Range:
    return MINUS_INFINITY if low is None else arb(low).lower(), INFINITY if high is None else arb(high).upper()


def _middle(low: fmpq | None, high: fmpq | None) -> fmpq:
    if low is None:
        return fmpq(0) if high is None else -_middle(-high, None)
    return low + max(3 * abs(low), fmpq(1)) if high is None else (low + high) / 2


def _size(x: Range) -> arb:
    return max(-x[0], x[1])


def first_order_bound(form: Form, cell: Cell) -> arb:
    """A lower bound on the form in the cell, by the mean value theorem."""
    if not cell.is_continuous(form):
        return MINUS_INFINITY
    return cell.spot.of(form) - sum(_size(cell.range(slope)) * cell.radii[w] for w, slope in cell.slopes(form).items())


def second_order_bound(form: Form, cell: Cell) -> arb:
    """A lower bound on the form in the cell, by Taylor's theorem with the remainder enclosed."""
    slopes = cell.slopes(form)
    if not all(map(cell.is_continuous, (form, *slopes.values()))):
        return MINUS_INFINITY
    bound = cell.spot.of(form)
    for word, slope in slopes.items():
        bound += parabola(abs(cell.spot.of(slope)).upper(), cell.range(derivative(slope, word))[0], cell.radii[word])
    for first, second in combinations(slopes, 2):
        bound -= _size(cell.range(derivative(slopes[first], second))) * cell.radii[first] * cell.radii[second]
    return bound


def parabola(steepness: arb, bend: arb, radius: arb) -> arb:
    """A lower bound on bend·h²/2 − steepness·h for 0 ≤ h ≤ radius."""
    if bend * radius <= steepness:
        return (bend * radius / 2 - steepness) * radius
    return -(steepness**2) / (2 * bend) if bend > NIL else MINUS_INFINITY


def is_convex(form: Form, cell: Cell) -> bool:
    """True only if the form is convex on the cell: elimination on its enclosed Hessian has positive pivots."""
    slopes = cell.slopes(form)
    if not all(map(cell.is_continuous, (form, *slopes.values()))):
        return False
    rows = [[arb.union(*cell.range(derivative(slope, word))) for word in slopes] for slope in slopes.values()]
    while rows and rows[0][0] > NIL:
        (pivot, *top), *rest = rows
        rows = [[x - first * y / pivot for x, y in zip(row, top, strict=True)] for first, *row in rest]
    return not rows
