"""A table as a pandas DataFrame, with every digit that it prints."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from importlib import import_module
from typing import Any

from verify.errors import InputError
from verify.formula.parser import rational
from verify.isolation import isolated
from verify.tables.cells import Cell
from verify.tables.model import Printed, Table, Values
from verify.tables.plans import PLAIN

DOUBLE_DIGITS = 15  # a double gives back any decimal of this many digits


def pandas() -> Any:
    """The module, which is an extra."""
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
    columns: list[tuple[str, Any]]
    if isinstance(table, Values):
        plan = table.plan
        given = zip(plan.columns, zip(*(row.given for row in table.rows), strict=True), strict=True)
        cells = zip(plan.formulas, zip(*(row.cells for row in table.rows), strict=True), strict=True)
        columns = [(key, list(entries) if key in plan.labels else _inputs(entries)) for key, entries in given]
        columns += [(formula, _values(column, table.digits)) for formula, column in cells]
        marks = [
            "; ".join(f"{f} is {c.mark}: {c.reason}" for f, c in zip(plan.formulas, row.cells, strict=True) if c.mark)
            for row in table.rows
        ]
    elif isinstance(table, Printed):
        columns = [(key, [getattr(row, key) for row in table.rows]) for key in ("id", "source", "formula", "printed")]
        columns += [
            ("given", [", ".join(row.given) for row in table.rows]),
            ("value", _values([row.cell for row in table.rows], table.digits)),
            ("agrees", library.array([row.agrees for row in table.rows], "boolean")),
        ]
        marks = [f"{row.cell.mark}: {row.cell.reason}" if row.cell.mark else "" for row in table.rows]
    else:
        columns = [(key, [getattr(row, key) for row in table.rows]) for key in ("title", "condition")]
        for key in ("first", "through"):
            columns.append((key, library.array([getattr(row, key) for row in table.rows], "Int64")))
        marks = [f"{row.mark}: {row.reason}" if row.mark else "" for row in table.rows]
    if any(marks):
        columns.append(("marks", marks))
    keys = [key for key, _ in columns]
    return library.DataFrame(
        {f"{key} (given)" if key in keys[i + 1 :] else key: column for i, (key, column) in enumerate(columns)}
    )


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
