"""Formulas over rows of parameters. Each cell is correctly rounded, or marked with the reason why it has no digits."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from math import isinf
from numbers import Rational

from flint import fmpq
from msgspec import Struct

from verify.arithmetic.columns import Columns
from verify.arithmetic.rounding import Real, bits_for, clearly_rounded, correctly_rounded, enclose
from verify.claims.quantities import compiled_in
from verify.claims.setting import Setting
from verify.enclosures.balls import OutsideHypotheses, Undefined, Unsettled, Value, ball, precision
from verify.errors import InputError, UndecidedError, located
from verify.formula.constants import folded
from verify.formula.evaluator import Balls, Point
from verify.formula.parser import MAX_EXPONENT, excerpt, numeral, parse, rational
from verify.formula.tree import Node

BATCH = 128  # rows that go through each stage together, which keeps its code in the processor's cache
Given = tuple[str, ...]  # the text in each column of one row


class Mark(StrEnum):
    OUTSIDE = "outside hypotheses"
    UNDEFINED = "undefined"
    UNDECIDED = "undecided"


class Cell(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """Either the digits together with the value that backs them, or a mark together with its reason.

    `float`, `Fraction` and `mpmath.mpf` convert the digits. A cell with a mark has none, and raises an error.
    """

    rounded: str = ""
    value: Real | None = None
    mark: Mark | None = None
    reason: str = ""

    def __float__(self) -> float:
        if isinf(nearest := float(self._digits())):
            raise InputError(f"{excerpt(self.rounded)} is too large for a float; use mpmath.mpf or Fraction")
        return nearest

    @property
    def numerator(self) -> int:
        return int(rational(self._digits()).p)

    @property
    def denominator(self) -> int:
        return int(rational(self._digits()).q)

    def _mpmath_(self, bits: int, rounding: str) -> object:
        """Rounded once. Past the exponents that a fraction may have, mpmath reads as many digits as it needs."""
        from mpmath import libmp, mp

        digits = numeral(self._digits())
        if abs(int(digits.power or 0)) > MAX_EXPONENT:
            return f"{digits.sign}{digits.whole}.{digits.places[: bits // 3 + 40]}e{digits.power}"
        return mp.make_mpf(libmp.from_rational(self.numerator, self.denominator, bits, rounding))

    def _digits(self) -> str:
        if self.mark:
            error = UndecidedError if self.mark is Mark.UNDECIDED else InputError
            raise error(f"the cell has no value, as it is {self.mark}: {self.reason}. Test cell.mark first")
        return self.rounded


Rational.register(Cell)  # all that Fraction(cell) asks for, with the two properties


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What to compute in each row. It needs nothing else to be understood."""

    formulas: tuple[str, ...]
    columns: tuple[str, ...]
    labels: tuple[str, ...]  # those of the columns that are only text
    set: dict[str, str]
    setting: Setting
    namesakes: tuple[str, ...] = ()  # the labels that bear a name which the formulas use; the caption says so

    @property
    def inputs(self) -> list[str]:
        return [column for column in self.columns if column not in self.labels]


def error_cell(error: Undefined | UndecidedError | InputError) -> Cell:
    if isinstance(error, Undefined):
        return Cell(mark=Mark.OUTSIDE if isinstance(error, OutsideHypotheses) else Mark.UNDEFINED, reason=str(error))
    return Cell(mark=Mark.UNDECIDED, reason=str(error))


def cell(formula: Node, point: Point, digits: int) -> Cell:
    """The cell of a compiled formula, at whatever precision it takes."""
    try:
        found, value = correctly_rounded(formula, point, digits)
    except (Undefined, UndecidedError, InputError) as error:
        return error_cell(error)
    return Cell(str(found), enclose(value, _known_digits(value, digits)))


def _known_digits(value: Value, digits: int) -> int:
    """As many as the ball has, within reason, so that the bounds show on which side of a tie the value lies."""
    with precision(bits_for(digits) + 400):
        return max(digits + 8, min(digits + 100, ball(value).rel_accuracy_bits() * 3 // 10 + 3))


def cells(plan: Plan, rows: Sequence[Given], digits: int) -> list[tuple[Cell, ...]]:
    """The cells of each row. One evaluation serves all the formulas of a row, and nearly always settles them."""
    table, compiled_rows = [], instances(plan, rows)
    with precision(bits_for(digits)):
        while batch := list(islice(compiled_rows, BATCH)):
            values = _in_columns(batch) or [_values(formulas, point) for formulas, point in batch]
            clear = [[None if x is None else clearly_rounded(x, digits) for x in row] for row in values]
            for (formulas, point), row in zip(batch, clear, strict=True):
                settled = [Cell(*x) if x else cell(f, point, digits) for f, x in zip(formulas, row, strict=True)]
                table.append(tuple(settled))
    return table


def _in_columns(batch: list[tuple[list[Node], Point]]) -> list[Sequence[Value]] | None:
    """The values of all the rows at once, if they share their formulas and none needs a closer look."""
    formulas = batch[0][0]
    if any(other is not formulas for other, _ in batch):
        return None
    try:
        return list(zip(*map(Columns([point for _, point in batch]).value, formulas), strict=True))
    except (Undefined, Unsettled):
        return None


def _values(formulas: list[Node], point: Point) -> list[Value]:
    """At the current precision, with None for a value that needs a closer look."""
    evaluate, values = Balls(point).value, []
    for formula in formulas:
        try:
            values.append(evaluate(formula))
        except (Undefined, Unsettled):
            values.append(None)
    return values


def instances(plan: Plan, rows: Sequence[Given]) -> Iterator[tuple[list[Node], Point]]:
    """For each row, the compiled formulas and the point. An entry that is no plain number acts as --set does."""
    inputs = [(index, column) for index, column in enumerate(plan.columns) if column not in plan.labels]
    compile_with = _compiler(plan, [column for _, column in inputs])
    for row in rows:
        point, replaced = {}, []
        for index, column in inputs:
            if (value := _number(row[index])) is None:
                replaced.append((column, row[index]))
            else:
                point[column] = value
        yield compile_with(*replaced), point


def _number(entry: str) -> fmpq | None:
    try:
        return rational(entry)
    except InputError:
        constant = folded(parse(entry))
        return constant.label if constant.op == "number" else None


def _compiler(plan: Plan, columns: Sequence[str]) -> Callable[..., list[Node]]:
    @lru_cache(maxsize=1024)
    def compile_with(*replaced: tuple[str, str]) -> list[Node]:
        overrides = dict(replaced)
        inputs = [column for column in columns if column not in overrides]
        if not overrides:
            return compiled_in(plan.setting, plan.formulas, plan.set, inputs=inputs)
        with located("the row with " + ", ".join(f"{key} = {excerpt(entry)}" for key, entry in replaced)):
            return compiled_in(plan.setting, plan.formulas, plan.set | overrides, inputs=inputs)

    return compile_with
