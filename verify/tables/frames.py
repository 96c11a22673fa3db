"""A table as a pandas DataFrame, with every digit that it prints."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from importlib import import_module
from typing import Any

from verify.errors import InputError
from verify.formula.decimals import rational
from verify.isolation import isolated
from verify.tables.cells import Cell
from verify.tables.entries import PLAIN
from verify.tables.model import Printed, Table, Threshold, Thresholds, Values, distinct_keys

DOUBLE_DIGITS = 15  # a double gives back any decimal of this many digits
_ColumnsAndMarks = tuple[list[tuple[str, Any]], list[str]]


def pandas() -> Any:
    """The pandas module. Raises InputError if that extra is not installed."""
    try:
        return import_module("pandas")
    except ImportError:
        raise InputError("to_pandas() needs pandas; install it with: pip install 'rampcert[pandas]'") from None


@isolated()
def table_frame(table: Table) -> Any:
    """A row for each row of the table. Values are floats if doubles hold all their digits, and Decimals if not.

    An entry without digits is missing, and then a last column `marks` gives the reason.
    """
    library = pandas()
    if isinstance(table, Values):
        columns, marks = _of_values(table)
    else:
        columns, marks = _of_printed(table) if isinstance(table, Printed) else _of_thresholds(table)
    keys, contents = zip(*columns, *([("marks", marks)] if any(marks) else []), strict=True)
    return library.DataFrame(dict(zip(distinct_keys(keys), contents, strict=True)))


def _of_values(table: Values) -> _ColumnsAndMarks:
    plan = table.plan
    given = zip(plan.columns, zip(*(row.given for row in table.rows), strict=True), strict=True)
    cells = zip(plan.formulas, zip(*(row.cells for row in table.rows), strict=True), strict=True)
    columns = [(key, list(entries) if key in plan.labels else _inputs(entries)) for key, entries in given]
    columns += [(formula, _values(column, table.digits)) for formula, column in cells]
    return columns, [
        "; ".join(f"{f} is {_mark(cell)}" for f, cell in zip(plan.formulas, row.cells, strict=True) if cell.mark)
        for row in table.rows
    ]


def _of_printed(table: Printed) -> _ColumnsAndMarks:
    return [
        *((key, [getattr(row, key) for row in table.rows]) for key in ("id", "source", "formula", "printed")),
        ("given", [", ".join(row.given) for row in table.rows]),
        ("value", _values([row.cell for row in table.rows], table.digits)),
        ("agrees", pandas().array([row.agrees for row in table.rows], "boolean")),
    ], [_mark(row.cell) for row in table.rows]


def _of_thresholds(table: Thresholds) -> _ColumnsAndMarks:
    kinds = {"title": None, "condition": None, "first": "Int64", "through": "Int64"}
    columns = [(key, pandas().Series([getattr(row, key) for row in table.rows], dtype=kinds[key])) for key in kinds]
    return columns, [*map(_mark, table.rows)]


def _mark(entry: Cell | Threshold) -> str:
    return f"{entry.mark}: {entry.reason}" if entry.mark else ""


def _inputs(entries: Sequence[str]) -> list[Any]:
    """Integers, or floats whose shortest decimals are the entries; failing both, each entry exactly."""
    if all(re.fullmatch(r"[-+]?\d{1,18}", entry) for entry in entries):
        return list(map(int, entries))
    exact = [_exactly(entry) if PLAIN.fullmatch(entry) else entry for entry in entries]
    return list(map(float, entries)) if all(map(_is_double, exact)) else exact


def _values(cells: Sequence[Cell], digits: int) -> list[Any]:
    exact = [None if cell.mark else _exactly(cell.rounded) for cell in cells]
    if digits <= DOUBLE_DIGITS and all(value is None or _is_double(value) for value in exact):
        return [float(cell.rounded or "nan") for cell in cells]
    return exact


def _exactly(number: str) -> Decimal | Fraction | str:
    if "/" in number:
        return Fraction(int((value := rational(number)).p), int(value.q))
    try:
        return Decimal(number)
    except InvalidOperation:  # its exponent has more than 18 digits
        return number


def _is_double(value: object) -> bool:
    return isinstance(value, Decimal) and Decimal(repr(float(value))) == value
