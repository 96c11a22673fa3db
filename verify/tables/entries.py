"""The entries of an input column as numbers or formulas. One that a spreadsheet may have meant otherwise is refused.

A decimal comma is read where it cannot separate thousands. One slip cannot be seen: under the header `tau,run`, the
line `0,15` is valid CSV for τ = 0 and run 15.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from operator import itemgetter

from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.parser import parse
from verify.tables.cells import are_short_decimals
from verify.tables.rows import Rows

PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?|-?\d+/[1-9]\d*", re.ASCII)
_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")  # or three decimal places
_GROUPED = re.compile(r"[-+]?\d+([,.' \u00a0\u202f]\d+)+")
_REFORMATTED = re.compile(r"\d+([-/])\d+\1\d+.*|\d+-[A-Z][a-z]{2}(-\d+)?|\([\d.,]+\)")  # a date, or (0.5) for −0.5


def not_plain(entries: Sequence[str]) -> list[int]:
    """The positions of the entries that are no plain numbers."""
    return [] if are_short_decimals(entries) else [i for i, entry in enumerate(entries) if not PLAIN.fullmatch(entry)]


def read_column(column: str, entries: list[str], rows: Rows, known: set[str]) -> list[str]:
    """Give the entries decimal points and ASCII signs, in place, and return those that are formulas."""
    unusual = not_plain(entries)
    has_commas = any(_COMMA.fullmatch(entries[i]) and not _THOUSANDS.fullmatch(entries[i]) for i in unusual)
    formulas = {}
    for index in unusual:
        with located(f"{rows.place(index)}, column {column}"):
            if entries[index] == column:
                raise InputError("the entry repeats the header; delete this row, and keep one table in a file")
            entry = entries[index] = _read_entry(" ".join(entries[index].replace("−", "-").split()), has_commas)
            if not PLAIN.fullmatch(entry) and entry not in formulas:
                formulas[entry] = parse(entry)
                if unknown := sorted(_free_names(entry) - known):
                    hint = suggestion(unknown[0], known) if len(unknown[0]) > 3 else ""
                    raise InputError(f"{excerpt(entry)} is neither a number nor a formula in known names.{hint}")
    return list(formulas)


def _free_names(entry: str) -> frozenset[str]:
    """Its names, unless it binds some of them itself, in which case compiling it finds any that is unknown."""
    return frozenset() if re.search(r"\b(integral|limit)\b", entry) else parse(entry).names


def _read_entry(entry: str, has_commas: bool) -> str:
    if not entry:
        raise InputError("the entry is empty; fill it in, or delete the row")
    if _REFORMATTED.fullmatch(entry):
        raise InputError(f"{excerpt(entry)} looks like a date or an accounting format; write a number, as in -0.5")
    if _COMMA.fullmatch(entry):
        if _THOUSANDS.fullmatch(entry) and not has_commas:
            raise _ambiguous(entry)
        return entry.replace(",", ".")
    if _GROUPED.fullmatch(entry) and not PLAIN.fullmatch(entry):
        raise InputError(f"{excerpt(entry)} has grouped digits; write it with no separator but a decimal point")
    return entry


def refuse_spills(inputs: Collection[str], declared: Collection[str], rows: Rows) -> None:
    """Refuse a row in which a bare 0,5 between commas seems to have pushed its digits into the next label."""
    for at, (before, label) in enumerate(pairwise(rows.columns), 1):
        if rows.delimiter != "," or before not in inputs or label in inputs or label in declared:
            continue
        whole = [index for index, row in enumerate(rows.entries) if row[at].isdigit()]
        if whole and not all(PLAIN.fullmatch(row[at]) for row in rows.entries):
            for index in whole:
                if any(_COMMA.fullmatch(",".join(pair)) for pair in pairwise(rows.entries[index][: at + 1])):
                    raise InputError(
                        f"{rows.place(index)} has a number among the text of {excerpt(label)}. If a decimal comma "
                        f"has split a number, write 0.5 for 0,5; otherwise add --label {excerpt(label)}"
                    )


def refuse_thousands(inputs: Sequence[str], integers: Collection[str], rows: Rows) -> None:
    """Refuse 8.192 where its point may separate thousands: beside a decimal comma, or in a count after ; or a tab."""
    positions = [rows.columns.index(column) for column in inputs]
    columns = ([*map(itemgetter(i), rows.entries)] for i in positions)
    if not any("," in entry and "(" not in entry for column in columns if "," in "".join(column) for entry in column):
        positions = [i for i in positions if rows.delimiter in (";", "\t") and rows.columns[i] in integers]
    for i in positions:
        for index, row in enumerate(rows.entries):
            if "." in row[i] and _THOUSANDS.fullmatch(row[i]):
                with located(f"{rows.place(index)}, column {rows.columns[i]}"):
                    raise _ambiguous(row[i])


def _ambiguous(entry: str) -> InputError:
    readings = f"{entry.replace(',', '.')} or {re.sub('[,.]', '', entry)}"
    return InputError(
        f"{excerpt(entry)} could have a decimal comma or point, or a thousands separator. "
        f"Write every number with a decimal point and no separator: {readings}"
    )
