"""A table as HTML. A long one shows its first rows and its last."""

from markupsafe import Markup
from msgspec import structs

from verify.claims.paper import Paper
from verify.notebook import markup
from verify.notebook.markup import math, number, prose, tag
from verify.reports.tables import Kind, formulas, is_number, kinds
from verify.tables.cells import Cell
from verify.tables.model import Table, Values
from verify.tables.output.captions import caption
from verify.tables.output.formats import Entry, grid

HEAD, TAIL, MAX_COLUMNS = 15, 5, 30


def table_html(table: Table, paper: Paper) -> Markup:
    """The table with its caption, which gives the full size if rows or columns are left out."""
    hidden = max(0, len(table.rows) - HEAD - TAIL)
    header, rows = grid(structs.replace(table, rows=table.rows[:HEAD] + table.rows[HEAD + hidden :]))
    columns = kinds(table)[:MAX_COLUMNS]
    heads = [
        math(paper, key) if kind == "formula" and isinstance(table, Values) else key
        for key, kind in zip(header, columns, strict=False)
    ]
    body = [[_entry(entry, kind, paper) for entry, kind in zip(row, columns, strict=False)] for row in rows]
    if hidden:
        body.insert(HEAD, [Markup("⋮")] * len(heads))
    if isinstance(table, Values) and not table.plan.columns and body:  # a list of constants reads better downwards
        shown = markup.table(("quantity", "value"), zip(heads, body[0], strict=True))
    else:
        shown = markup.table(heads, body)
    cut = hidden or len(header) > MAX_COLUMNS
    size = f" In all there are {len(table.rows):,} rows and {len(header):,} columns; to_pandas() has them." * bool(cut)
    return shown + tag("div", prose(paper, caption(table)), size, kind="note")


def _entry(entry: Entry, kind: Kind, paper: Paper) -> Markup:
    if isinstance(entry, Cell):
        if entry.mark:
            return tag("span", entry.mark, kind="verdict open") + tag("div", entry.reason, kind="note")
        return number(entry.rounded, entry.value)
    if kind == "formula" and is_number(entry):
        return number(entry)
    if kind == "formula":
        return markup.joined(formulas(entry), lambda source: math(paper, source, inline=True))
    return prose(paper, entry) if kind == "prose" else markup.words(entry)
