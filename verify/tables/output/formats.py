"""The tables of a certificate as LaTeX, Markdown, CSV or JSON. All four carry the same digits."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Literal

import msgspec

from verify.certificate.model import Certificate
from verify.claims.paper import Paper
from verify.errors import InputError
from verify.tables.appendix import phrases
from verify.tables.cells import BATCH, Cell, Plan, transposed
from verify.tables.model import Printed, Row, Table, Thresholds, Values, distinct_keys
from verify.tables.output.captions import caption
from verify.tables.output.latex import latex_tables

Format = Literal["latex", "markdown", "csv", "json"]
Tables = Mapping[str, Table]
Entry = str | Cell
_DIGITS = attrgetter("rounded")


def formatted(certificate: Certificate, paper: Paper, format: Format, *, standalone: bool) -> str:
    """The text that `rampcert table` prints. With `standalone`, LaTeX comes as a whole document."""
    tables = {result.id: result.table for result in certificate.results if result.table}
    if format == "latex":
        return latex_tables(tables, paper, standalone=standalone)
    if standalone or format not in _PLAIN:
        raise InputError("the formats are latex, markdown, csv and json, and only latex can be standalone")
    return _PLAIN[format](tables)


def grid(table: Table) -> tuple[Sequence[str], Iterator[Sequence[Entry]]]:
    """The header and the rows."""
    if isinstance(table, Values):
        return (*table.plan.columns, *table.plan.formulas), ((*row.given, *row.cells) for row in table.rows)
    if isinstance(table, Printed):
        agreement = {True: "yes", False: "NO", None: "undecided"}
        return ("source", "given", "quantity", "printed", "value", "agrees"), (
            (row.source, ", ".join(row.given), row.formula, row.printed, row.cell, agreement[row.agrees])
            for row in table.rows
        )
    return ("meaning", "condition", f"first {table.over}", "holds through"), (
        (row.title, row.condition, Cell(str(row.first or "none"), None, row.mark, row.reason), str(row.through or ""))
        for row in table.rows
    )


def _spelt(cell: Cell) -> str:
    return f"{cell.mark}: {cell.reason}" if cell.mark else cell.rounded


def _json(tables: Tables) -> str:
    def entry(item: Entry) -> object:
        if isinstance(item, str):
            return item
        return {"mark": item.mark, "reason": item.reason} if item.mark else item.rounded

    listed = []
    for id, table in tables.items():
        header, rows = grid(table)
        keys = distinct_keys(header)
        records = [dict(zip(keys, map(entry, row), strict=True)) for row in rows]
        listed.append({"id": id, "caption": caption(table), "columns": keys, "rows": records})
    return msgspec.json.format(msgspec.json.encode({"tables": listed}), indent=1).decode() + "\n"


def _markdown(tables: Tables) -> str:
    def entry(item: Entry) -> str:
        return _escaped(item) if isinstance(item, str) else _escaped(_spelt(item)) if item.mark else item.rounded

    parts = []
    for table in tables.values():
        header, rows = grid(table)
        if isinstance(table, Values) and not table.plan.columns:  # a list of constants reads better downwards
            header, rows = ("quantity", "value"), zip(header, next(rows), strict=True)
        lines = [map(_escaped, header), ["---"] * len(header), *(map(entry, row) for row in rows)]
        words = "".join(f"`{part}`" if i % 2 else _escaped(part) for i, part in enumerate(phrases(caption(table))))
        parts.append("".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\nTable: {words}\n")
    return "\n".join(parts)


def _escaped(words: str) -> str:
    """An underscore inside a word is not markup."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", words)


def _csv(tables: Tables) -> str:
    """A table of formulas as it stands. An appendix has tables of many shapes, so it gets a line for each value."""
    if not isinstance(table := tables.get("table"), Values):
        lines = ((id, *line) for id, table in tables.items() for line in _value_lines(table))
        return _quoted([("table", "given", "quantity", "value", "printed"), *lines])
    plan, rows = table.plan, table.rows
    header = _quoted([[*map(_not_a_formula, plan.columns), *plan.formulas]])
    return "".join([header, *(_csv_rows(plan, rows[start : start + BATCH]) for start in range(0, len(rows), BATCH))])


def _csv_rows(plan: Plan, rows: Sequence[Row]) -> str:
    given = transposed([row.given for row in rows], len(plan.columns))
    given = [[*map(_not_a_formula, x)] if key in plan.labels else x for key, x in zip(plan.columns, given, strict=True)]
    cells = transposed([row.cells for row in rows], len(plan.formulas))
    digits = [[*map(_DIGITS, column)] for column in cells]
    if not all(map(all, digits)) or re.search(r'[,"\r\n]', "".join(map("".join, given))):
        return _quoted(zip(*given, *(map(_spelt, column) for column in cells), strict=True))
    return "\n".join(map(",".join, zip(*given, *digits, strict=True))) + "\n"  # csv would read every digit for nothing


def _quoted(lines: Iterable[Sequence[str]]) -> str:
    csv.writer(output := io.StringIO(), lineterminator="\n").writerows(lines)
    return output.getvalue()


def _value_lines(table: Table) -> Iterator[tuple[str, str, str, str]]:
    if isinstance(table, Printed):
        yield from (("; ".join(row.given), row.formula, _spelt(row.cell), row.printed) for row in table.rows)
    elif isinstance(table, Thresholds):
        for _, condition, first, through in grid(table)[1]:
            yield "", f"first {table.over} with {condition}", _spelt(first) if isinstance(first, Cell) else first, ""
            yield "", f"last {table.over} of that run of {condition}", str(through), ""
    else:
        for row in table.rows:
            pairs = [*table.plan.set.items(), *zip(table.plan.columns, row.given, strict=True)]
            given = _not_a_formula("; ".join(f"{key} == {entry}" for key, entry in pairs))
            yield from ((given, f, _spelt(cell), "") for f, cell in zip(table.plan.formulas, row.cells, strict=True))


def _not_a_formula(label: str) -> str:
    """A label that is safe in a spreadsheet, which would run =A1 as a formula, but not after an apostrophe."""
    return "'" + label if label.startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[-+][\d.]*", label) else label


_PLAIN = {"markdown": _markdown, "csv": _csv, "json": _json}
