"""Formulas over rows of parameters. Each cell is correctly rounded, or marked with the reason why it has no digits."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache, partial
from math import isinf
from numbers import Rational
from operator import itemgetter, mul
from typing import Any

from flint import arb, fmpq
from msgspec import Struct, field

from verify.arithmetic.quick_rounding import bounds_of, clearly_rounded
from verify.arithmetic.rounding import MAX_ROUNDED_EXPONENT, Real, bits_for, correctly_rounded, enclose, rounded
from verify.arithmetic.table_columns import column_values
from verify.claims.quantities import compiled_in
from verify.claims.setting import Setting
from verify.enclosures.balls import OutsideHypotheses, Undefined, Unsettled, Value, ball, precision
from verify.errors import InputError, UndecidedError, excerpt, located
from verify.formula.constants import folded
from verify.formula.decimals import MAX_EXPONENT, Rounded, numeral, rational
from verify.formula.evaluator import Balls, Point
from verify.formula.parser import parse
from verify.formula.tree import Node

BATCH = 128  # rows that go through each stage together
Given = tuple[str, ...]  # the text in each column of one row
_Compiler = Callable[..., list[Node]]  # from a row's pairs of a column and a formula, to the table's compiled formulas
_SHORT_DECIMALS = re.compile(r"-?\d{1,40}+(?:\.\d{0,40}+)?+(?: -?\d{1,40}+(?:\.\d{0,40}+)?+)*+", re.ASCII)
_UNITS = [fmpq(1, 10**places) for places in range(41)]


class Mark(StrEnum):
    """Why an entry has no digits."""

    OUTSIDE = "outside hypotheses"
    UNDEFINED = "undefined"
    UNDECIDED = "undecided"


class Cell(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """Either the digits together with the value that backs them, or a mark together with its reason.

    `float`, `Fraction` and `mpmath.mpf` convert the digits. A cell with a mark has none, and raises an error.
    """

    rounded: str = ""
    stated: Real | None = field(default=None, name="value")
    mark: Mark | None = None
    reason: str = ""
    offset: int | None = None  # in a long table it stands for the bounds, which `value` works out; see `bounds_of`

    @property
    def value(self) -> Real | None:
        """The exact value, or bounds on it. None if the cell has a mark."""
        return self.stated if self.offset is None or self.mark else bounds_of(self.rounded, self.offset)

    def __float__(self) -> float:
        if isinf(nearest := float(self._digits())):
            raise InputError(f"{excerpt(self.rounded)} is too large for a float; use mpmath.mpf or Fraction")
        return nearest

    @property
    def numerator(self) -> int:
        """The numerator of the printed digits, for `Fraction`."""
        return int(rational(self._digits()).p)

    @property
    def denominator(self) -> int:
        """The denominator of the printed digits, for `Fraction`."""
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
        """The columns that the formulas read."""
        return [column for column in self.columns if column not in self.labels]


def error_cell(error: Undefined | UndecidedError | InputError) -> Cell:
    """The marked cell for an error of evaluation."""
    if isinstance(error, Undefined):
        return Cell(mark=Mark.OUTSIDE if isinstance(error, OutsideHypotheses) else Mark.UNDEFINED, reason=str(error))
    return Cell(mark=Mark.UNDECIDED, reason=str(error))


def cell(formula: Node, point: Point, digits: int) -> Cell:
    """The cell of a compiled formula, at whatever precision it takes."""
    try:
        found, value = correctly_rounded(formula, point, digits)
    except (Undefined, UndecidedError, InputError) as error:
        return error_cell(error)
    return _backed(found, value, digits)


def _backed(found: Rounded, value: Value, digits: int) -> Cell:
    return Cell(str(found), enclose(value, _known_digits(value, digits)))


def _known_digits(value: Value, digits: int) -> int:
    """As many as the ball has, within reason, so that the bounds show on which side of a tie the value lies."""
    if type(value) is fmpq:
        return digits + 100
    with precision(bits_for(digits) + 400):
        return max(digits + 8, min(digits + 100, ball(value).rel_accuracy_bits() * 3 // 10 + 3))


def cells(plan: Plan, rows: Sequence[Given], digits: int, *, brief: bool = False) -> list[tuple[Cell, ...]]:
    """The cells of each row. With `brief`, most have an offset in place of their bounds.

    Each is tried in three ways, from the quickest: in columns, with its row alone, and at a rising precision.
    """
    table: list[tuple[Cell, ...]] = []
    compile_with = _compiler(plan)
    with precision(bits_for(digits)):
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            for given, found in zip(batch, _in_columns(plan, compile_with, batch, digits), strict=True):
                table.append(found if all(found) else _row(*_instance(plan, compile_with, given), digits))
    return table if brief else [tuple(map(_with_bounds, row)) for row in table]


def _with_bounds(found: Cell) -> Cell:
    return found if found.offset is None else Cell(found.rounded, found.value)


def _in_columns(plan: Plan, compile_with: _Compiler, batch: Sequence[Given], digits: int) -> Iterable[tuple[Any, ...]]:
    """The cells of all the rows at once, with None for each that needs a closer look."""
    entries = dict(zip(plan.columns, transposed(batch, len(plan.columns)), strict=True))
    try:
        numbers = {column: _numbers(entries[column]) for column in plan.inputs}
        values = column_values(compile_with(), numbers, len(batch))
    except (InputError, Undefined, Unsettled):
        return [(None,)] * len(batch)
    return zip(*(_quick_cells(column, digits) for column in values), strict=True)


def transposed(rows: Sequence[Sequence[Any]], width: int) -> list[list[Any]]:
    """The first `width` columns. For many rows it is much quicker than zip(*rows), which makes an iterator of each."""
    return [[*map(itemgetter(index), rows)] for index in range(width)]


def are_short_decimals(entries: Sequence[str]) -> bool:
    """Whether all are like -12.5, as in most columns. One match for the whole column is much quicker than one each."""
    return bool(_SHORT_DECIMALS.fullmatch(joined := " ".join(entries))) and joined.count(" ") < len(entries)


def _numbers(entries: Sequence[str]) -> list[fmpq]:
    """`rational` for each entry, and quicker where all are short decimals."""
    if not are_short_decimals(entries):
        return [*map(rational, entries)]
    units = [_UNITS[len(entry.partition(".")[2])] for entry in entries]
    return [*map(mul, units, map(int, " ".join(entries).replace(".", "").split()))]


def _row(formulas: list[Node], point: Point, digits: int) -> tuple[Cell, ...]:
    """The cells of one row. One evaluation serves all its formulas, and nearly always settles them."""
    balls, values = Balls(point), list[Value]()
    for formula in formulas:
        try:
            values.append(balls.value(formula))
        except (Undefined, Unsettled):
            values.append(arb.nan())
    quick = _quick_cells(values, digits)
    return tuple(found or cell(formula, point, digits) for formula, found in zip(formulas, quick, strict=True))


def _quick_cells(values: Sequence[Value], digits: int) -> list[Cell | None]:
    """The cell of each value that settles its digits, and None for any other."""
    quick = clearly_rounded(values, digits, Cell)
    return quick if all(quick) else [found or _settled(x, digits) for found, x in zip(quick, values, strict=True)]


def _settled(value: Value, digits: int) -> Cell | None:
    """The cell of a rational, or of a ball such as 1 ± 10⁻⁶⁰, which has no clear further digits."""
    with suppress(Unsettled):
        if (found := rounded(value, digits)) and abs(found.exponent) <= MAX_ROUNDED_EXPONENT:
            return _backed(found, value, digits)
    return None


def instances(plan: Plan, rows: Sequence[Given]) -> Iterator[tuple[list[Node], Point]]:
    """For each row, the compiled formulas and the point. An entry that is no plain number acts as --set does."""
    return map(partial(_instance, plan, _compiler(plan)), rows)


def _instance(plan: Plan, compile_with: _Compiler, row: Given) -> tuple[list[Node], Point]:
    point, replaced = {}, []
    for column, entry in zip(plan.columns, row, strict=True):
        if column in plan.labels:
            continue
        if (value := _number(entry)) is None:
            replaced.append((column, entry))
        else:
            point[column] = value
    return compile_with(*replaced), point


def _number(entry: str) -> fmpq | None:
    try:
        return rational(entry)
    except InputError:
        constant = folded(parse(entry))
        return constant.label if constant.op == "number" else None


def _compiler(plan: Plan) -> _Compiler:
    @lru_cache(maxsize=1024)
    def compile_with(*replaced: tuple[str, str]) -> list[Node]:
        overrides = dict(replaced)
        inputs = [column for column in plan.inputs if column not in overrides]
        if not overrides:
            return compiled_in(plan.setting, plan.formulas, plan.set, inputs=inputs)
        with located("the row with " + ", ".join(f"{key} = {excerpt(entry)}" for key, entry in replaced)):
            return compiled_in(plan.setting, plan.formulas, plan.set | overrides, inputs=inputs)

    return compile_with
