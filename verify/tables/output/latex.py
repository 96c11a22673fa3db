"""Tables as LaTeX, for the packages amsmath, array, booktabs and longtable.

Widths are in ems of \\small. Columns stand side by side only if they fit the line of a plain `article`.
Otherwise each value gets a line of its own, in a column that takes whatever room is left and breaks between groups.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat

from verify.claims.paper import Paper
from verify.claims.typed_numbers import typed_number
from verify.formula.symbols import Symbols, symbol
from verify.tables.cells import Cell, Mark
from verify.tables.entries import PLAIN
from verify.tables.model import Printed, Table, Thresholds, Values, marks
from verify.tables.output.captions import caption
from verify.tables.output.typeset import ems, formula, number, prose, words

LINE = 36.0
LEFT = 17.0  # the most that the columns before a long value may take
GAP = 1.0  # between two columns
GROUPS_PER_ROW = 100  # a page can break only between rows

_PACKAGES = r"\usepackage{amsmath,array,booktabs,longtable}"
_VALUE = r"$\phantom{-}$Value"
_DOCUMENT = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
%s
\renewcommand{\thetable}{A.\arabic{table}}
\sloppy
\begin{document}
\section*{%s}
%s
The values were computed by rampcert in ball arithmetic, with exact ties rounded to even.

%s\end{document}
"""
Notes = Mapping[str, int]  # the number of the note that gives each reason
_Parts = tuple[list[str], list[str], list[str]]  # the column types, the headings and the rows


def latex_tables(tables: Mapping[str, Table], paper: Paper, *, standalone: bool) -> str:
    """A longtable for each table, by its id. With `standalone`, they come in a whole document."""
    body = "\n".join(_longtable(id, table, paper.symbols) for id, table in tables.items())
    if standalone:
        title = "Table" if "table" in tables else "Numerical appendix"
        return _DOCUMENT % (_PACKAGES, title, _credit(paper.root), body)
    return f"% Needs {_PACKAGES}\n{body}"


def _credit(paper: Paper) -> str:
    authors = words(paper.byline).replace(". ", ".~")
    title = rf"\emph{{{words(paper.heading.title)}}}"
    source = ", ".join(filter(None, [authors, title, ":".join(map(words, paper.reference.split(":")))]))
    shared = "notation, the numbers of equations and the baseline" if paper.code else "notation and the default values"
    return f"The {shared} are those of\n{source}."


def _longtable(id: str, table: Table, symbols: Symbols) -> str:
    notes = {reason: n for n, reason in enumerate(dict.fromkeys(reason for _, reason in marks(table)), 1)}
    if isinstance(table, Values):
        columns, head, rows = _values(table, notes, symbols)
    elif isinstance(table, Printed):
        columns, head, rows = _printed(table, notes, symbols)
    else:
        columns, head, rows = _thresholds(table, notes, symbols)
    heading = [r"\toprule", " & ".join(head) + r" \\", r"\midrule"]
    footnotes = [rf"\noindent\textsuperscript{{{n}}}{_reason(reason, symbols)}.\par" for reason, n in notes.items()]
    lines = [
        r"\begingroup\small\frenchspacing\setlength{\tabcolsep}{0.5em}\renewcommand{\arraystretch}{1.15}",
        r"\setlength{\LTcapwidth}{\linewidth}\setlength{\emergencystretch}{\linewidth}",
        rf"\begin{{longtable}}{{@{{}}{''.join(columns)}@{{}}}}",
        rf"\caption[]{{{prose(caption(table), LINE - 6, symbols)}}}\label{{tab:{_label(id, table)}}} \\",
        *heading,
        r"\endfirsthead",
        rf"\multicolumn{{{len(head)}}}{{@{{}}l@{{}}}}{{\tablename~\thetable, continued}} \\",
        *heading,
        r"\endhead",
        r"\bottomrule",
        r"\endfoot",
        *rows,
        r"\end{longtable}",
        *([r"\vspace{-\LTpost}\smallskip\footnotesize", *footnotes, r"\bigskip"] if notes else []),
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _label(id: str, table: Table) -> str:
    """A table of formulas is labelled by them and its columns, so that several can share a document."""
    if id == "table" and isinstance(table, Values):
        id = " ".join([*table.plan.formulas, *table.plan.columns])
    return "-".join(re.findall(r"[A-Za-z0-9]+", id))[:80]


def _reason(reason: str, symbols: Symbols) -> str:
    if found := re.fullmatch(r"(\w+) needs the hypothesis (?:\w+ \((.*)\)|(.*[<=>].*))", reason):
        return f"${symbol(found[1], symbols)}$ needs the hypothesis {formula(found[2] or found[3], LINE, symbols)}"
    return words(reason[0].upper() + reason[1:] if " needs the " not in reason else reason)


def _wrapped(width: str) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{width}}}"


def _rest(taken: float) -> str:
    return _wrapped(rf"\dimexpr\linewidth-{taken:.1f}em\relax")


def _marked(mark: Mark, reason: str, notes: Notes) -> str:
    return rf"\textit{{{mark}}}\textsuperscript{{{notes[reason]}}}"


def _short(cell: Cell, notes: Notes) -> str:
    return _marked(cell.mark, cell.reason, notes) if cell.mark else "$" + r"\,".join(number(cell.rounded)) + "$"


def _long(cell: Cell, notes: Notes) -> list[str]:
    """The value for a wrapped column, in as many rows as it needs. Positive values are indented by a minus sign."""
    if cell.mark:
        return [rf"$\phantom{{-}}${_marked(cell.mark, cell.reason, notes)}"]
    groups = number(cell.rounded)
    pieces = (groups[start : start + GROUPS_PER_ROW] for start in range(0, len(groups), GROUPS_PER_ROW))
    return [("$" if piece[0][0] == "-" else r"$\phantom{-}") + r"\,\allowbreak ".join(piece) + "$" for piece in pieces]


def _block(lines: Iterable[tuple[Sequence[str], list[str]]], heading: str = "") -> Iterator[str]:
    """Rows that stay on one page if they are few: the columns on the left of each, and the pieces of its value."""
    rows = [heading] if heading else []
    for left, pieces in lines:
        rows += [" & ".join([*(left if i == 0 else [""] * len(left)), piece]) for i, piece in enumerate(pieces)]
    together = len(rows) <= 9 and sum(map(len, rows)) < 3000
    for index, row in enumerate(rows, 1):
        yield row + (r" \\[0.8ex]" if index == len(rows) else r" \\*" if together or row is heading else r" \\")


def _across(count: int, content: str) -> str:
    return rf"\multicolumn{{{count}}}{{@{{}}{_rest(0)}@{{}}}}{{{content}}}"


def _entry(entry: str, is_label: bool, symbols: Symbols) -> str:
    if is_label:
        return words(entry)
    if not PLAIN.fullmatch(entry) or "/" in entry:
        return formula(entry, LINE - 6, symbols)
    return "$" + (r"\,\allowbreak ".join(number(entry)) if len(entry) > 9 or "e" in entry.lower() else entry) + "$"


def _widths(lines: Iterable[Sequence[str]]) -> list[float]:
    """Of each column. All digits are equally wide, so there are few shapes to measure."""
    return [
        max(map(ems, set(re.sub(r"\d", "0", "\n".join(column)).split("\n")))) + GAP
        for column in zip(*lines, strict=True)
    ]


def _values(table: Values, notes: Notes, symbols: Symbols) -> _Parts:
    plan = table.plan
    is_label = [column in plan.labels for column in plan.columns]
    heads = [
        words(c) if label else formula(c, LINE - 6, symbols) for c, label in zip(plan.columns, is_label, strict=True)
    ]
    names = [formula(source, LINE, symbols) for source in plan.formulas]
    given = [list(map(_entry, row.given, is_label, repeat(symbols))) for row in table.rows]
    aligned = ["l" if label else "r" for label in is_label]
    taken = sum(_widths([heads, *given]))

    if heads and taken + len(names) * table.digits / 2 <= LINE:
        short = [[_short(cell, notes) for cell in row.cells] for row in table.rows]
        if taken + sum(_widths([names, *short])) <= LINE + GAP:
            rows = [" & ".join(left + right) + r" \\" for left, right in zip(given, short, strict=True)]
            return aligned + ["l"] * len(names), heads + names, rows

    widest = max(map(ems, [*names, "Quantity"])) + GAP
    long = ([_long(cell, notes) for cell in row.cells] for row in table.rows)
    if taken + widest <= LEFT:
        rows = [line for left, values in zip(given, long, strict=True) for line in _beside(left, names, values)]
        return [*aligned, "l", _rest(taken + widest)], [*heads, "Quantity", _VALUE], rows
    headings = (", ".join(map("{} = {}".format, heads, left)) for left in given)
    layout, room = (_under, widest) if widest <= LEFT else (_each_under, 6)
    rows = [line for at, values in zip(headings, long, strict=True) for line in layout(at, names, values)]
    return ["l", _rest(room)], ["Quantity", _VALUE], rows


def _beside(left: list[str], names: list[str], values: list[list[str]]) -> Iterator[str]:
    """The inputs have columns of their own."""
    starts = [left, *[[""] * len(left)] * (len(names) - 1)]
    return _block(([*start, name], value) for start, name, value in zip(starts, names, values, strict=True))


def _under(at: str, names: list[str], values: list[list[str]]) -> Iterator[str]:
    """The inputs are too wide for columns of their own, and make a heading."""
    return _block((([name], value) for name, value in zip(names, values, strict=True)), _across(2, at))


def _each_under(at: str, names: list[str], values: list[list[str]]) -> Iterator[str]:
    """The formulas too are wide, so each value has a heading of its own."""
    for name, value in zip(names, values, strict=True):
        yield from _block([([""], value)], _across(2, f"{name} at {at}" if at else name))


def _as_printed(typed: str) -> str:
    """Plain digits as they are, and any other form as mathematics."""
    return words(typed) if re.fullmatch(r"[-+0-9.,/eE ]+", typed) else f"${typed_number(typed).latex}$"


def _printed(table: Printed, notes: Notes, symbols: Symbols) -> _Parts:
    rows: list[str] = []
    for row in table.rows:
        at = ", ".join(formula(equation, LINE, symbols) for equation in row.given)
        heading = (
            formula(row.formula, LINE, symbols) + (f" at {at}" if at else "") + rf"\hfill\mbox{{{words(row.source)}}}"
        )
        doubt = {True: "", False: r" \textbf{wrong}", None: " (undecided)"}[row.agrees]
        rows += _block(
            [([_as_printed(row.printed) + doubt], _long(row.cell, notes))], _across(2, heading + r"\hspace*{0pt}")
        )
    return [r">{\raggedleft\arraybackslash}p{6em}", _rest(6 + GAP)], ["Printed", _VALUE], rows


def _thresholds(table: Thresholds, notes: Notes, symbols: Symbols) -> _Parts:
    def count(n: int | None) -> str:
        return "$" + f"{n:,}".replace(",", r"\,") + "$" if n else ""

    rows = []
    for row in table.rows:
        first = _marked(row.mark, row.reason, notes) if row.mark else count(row.first) or "none"
        through = formula(str(row.through), LINE, symbols) if row.through == table.n_to else count(row.through)
        entries = [prose(row.title, 8, symbols), formula(row.condition, 30, symbols), first, through]
        rows.append(" & ".join(entries) + r" \\[0.8ex]")
    right = r">{\raggedleft\arraybackslash}p{7.5em}"
    return (
        [_rest(11 + 2 * 7.5 + 3 * GAP), _wrapped("11em"), right, right],
        ["Meaning", "Condition", f"First {formula(table.over, LINE, symbols)}", "Holds through"],
        rows,
    )
