"""A table as HTML. A long one shows its first rows and its last."""

from collections.abc import Sequence

from markupsafe import Markup
from msgspec import structs

from verify.claims.paper import Paper
from verify.notebook import markup
from verify.notebook.markup import math, number, prose, tag
from verify.tables.cells import Cell
from verify.tables.model import Printed, Table, Values
from verify.tables.output.captions import caption
from verify.tables.output.formats import Entry, grid
from verify.tables.plans import PLAIN

HEAD, TAIL, MAX_COLUMNS = 15, 5, 30


def table_html(table: Table, paper: Paper) -> Markup:
    hidden = max(0, len(table.rows) - HEAD - TAIL)
    header, rows = grid(structs.replace(table, rows=table.rows[:HEAD] + table.rows[HEAD + hidden :]))
    formulas = _formula_columns(table)[:MAX_COLUMNS]
    typeset = isinstance(table, Values)
    heads = [math(paper, key) if is_one and typeset else key for key, is_one in zip(header, formulas, strict=False)]
    body = [[_entry(entry, is_one, paper) for entry, is_one in zip(row, formulas, strict=False)] for row in rows]
    if hidden:
        body.insert(HEAD, [Markup("⋮")] * len(heads))
    if isinstance(table, Values) and not table.plan.columns and body:  # a list of constants reads better downwards
        shown = markup.table(("quantity", "value"), zip(heads, body[0], strict=True))
    else:
        shown = markup.table(heads, body)
    cut = hidden or len(header) > MAX_COLUMNS
    size = f" In all there are {len(table.rows):,} rows and {len(header):,} columns; to_pandas() has them." * bool(cut)
    return shown + tag("div", prose(paper, caption(table)), size, kind="note")


def _formula_columns(table: Table) -> Sequence[bool]:
    """For each column of `grid`, whether its text is a formula."""
    if isinstance(table, Values):
        return [*(key not in table.plan.labels for key in table.plan.columns), *(True for _ in table.plan.formulas)]
    return [False, False, True, False, False, False] if isinstance(table, Printed) else [False, True, False, False]


def _entry(entry: Entry, is_formula: bool, paper: Paper) -> Markup:
    if isinstance(entry, Cell):
        if entry.mark:
            return tag("span", entry.mark, kind="verdict open") + tag("div", entry.reason, kind="note")
        return number(entry.rounded, entry.value)
    if not is_formula:
        return markup.words(entry)
    return number(entry) if PLAIN.fullmatch(entry) else math(paper, entry, inline=True)
