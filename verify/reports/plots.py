"""The report's plots, in floating point. Each becomes an image, in which nothing can act on the page."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from verify.arithmetic.recorded_numbers import hull
from verify.claims.crosschecks import Comparison, Quadrature
from verify.claims.paper import Paper
from verify.enclosures.balls import precision
from verify.errors import InputError
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import INEQUALITIES
from verify.render.figures import COLOURS, DOTS_PER_INCH, MISSED, STYLE, label, own_style
from verify.reports.svg import shortened
from verify.tables.cells import Plan, cells
from verify.tables.model import Table, Threshold, Thresholds, Values
from verify.tables.output.plot import sweep_figure

CURVE_POINTS = 120
SPAN = 20  # digits on the colour scale, from those asked for
_PLAIN_NAME = re.compile(r"[A-Za-z]+(_[A-Za-z]+)*")  # which Matplotlib's mathematics can always set


def image(figure: Figure) -> Markup:
    """The figure as a data URL. That has no double quote and no ampersand, and so stands in an attribute as it is."""
    content = io.StringIO()
    figure.set_dpi(DOTS_PER_INCH)
    with own_style(figure):  # `savefig` would draw it twice
        FigureCanvasSVG(figure).print_svg(content)  # type: ignore[no-untyped-call]
    svg = shortened(content.getvalue()).replace('"', "'")
    return Markup("data:image/svg+xml," + quote(svg, safe=" /=:;,'()<>"))


def sweep(table: Table, paper: Paper) -> Markup | None:
    """The image of a table's values as curves, as `table --plot` draws them; None if it cannot draw this table."""
    try:
        return image(sweep_figure(table, paper.symbols)) if isinstance(table, Values) else None
    except InputError:
        return None


@style.context(STYLE, after_reset=True)
def agreement(record: Quadrature) -> Figure:
    """Plot the digits of agreement with quadrature at each point, with a row for each kind of point."""
    families = list(dict.fromkeys(found.family for found in record.comparisons))
    figure = Figure(figsize=(4.3, 1 + 0.25 * len(families)), layout="constrained")
    axes = figure.subplots()
    digits = [digits_of(found, record.digits + SPAN) for found in record.comparisons]
    colours = [MISSED if found.disagree else COLOURS[0] for found in record.comparisons]
    axes.scatter(digits, [families.index(found.family) for found in record.comparisons], c=colours, s=16, alpha=0.5)
    axes.axvline(record.digits, color="#999999", linewidth=0.8)
    axes.set_yticks(range(len(families)), families, parse_math=False)
    axes.set(xlabel="digits of agreement")
    return figure


def digits_of(found: Comparison, most: int) -> float:
    """An estimate of the digits to which the formulas agree with quadrature."""
    with precision(64):
        return min(-float(hull(found.distance).log_base(10)), most) if found.distance != "0" else most


@dataclass(frozen=True)
class Crossing:
    """A certified first n at which one named bound passes another, or a number."""

    row: Threshold
    n: int
    sides: tuple[str, ...]


def crossings(table: Thresholds) -> list[Crossing]:
    """The rows of a table of thresholds that `bounds` can draw, in the order of their n."""
    found = []
    for row in table.rows:
        condition = parse(row.condition)
        plain = all(a.op == "number" or _PLAIN_NAME.fullmatch(text(a)) for a in condition.args)
        if row.first and row.first > table.n_from and condition.op in INEQUALITIES and plain:
            found.append(Crossing(row, row.first, tuple(map(text, condition.args))))
    return sorted(found, key=lambda crossing: crossing.n)


@style.context(STYLE, after_reset=True)
def bounds(table: Thresholds, marked: Sequence[Crossing], paper: Paper) -> Figure:
    """Plot both sides of each condition against n, with the crossings numbered in order."""
    low, high = max(table.n_from, marked[0].n / 5), marked[-1].n * 8
    sizes = sorted({*np.geomspace(low, high, CURVE_POINTS).astype(int).tolist(), *(c.n for c in marked)})
    formulas = tuple(dict.fromkeys(side for crossing in marked for side in crossing.sides))
    plan = Plan(formulas=formulas, columns=(table.over,), labels=(), set=table.set, setting=table.setting)
    values = np.array([[float(c.rounded or "nan") for c in row] for row in cells(plan, [(str(n),) for n in sizes], 6)])
    curves = dict(zip(formulas, values.T, strict=True))

    figure = Figure(figsize=(5.6, 3.9), layout="constrained")
    axes = figure.subplots()
    colours = iter([*COLOURS, "#E69F00"] * len(curves))
    for index, (side, curve) in enumerate(curves.items()):
        name = label(side, paper.symbols) if _PLAIN_NAME.fullmatch(side) else None
        if curve[0] == curve[-1]:
            axes.plot(sizes, curve, color="#999999", linewidth=0.8, linestyle="--" if name else "-", label=name)
        else:  # a curve that repeats an earlier one over a stretch must not hide it
            repeats = any((curve == other).sum() > 2 for other in values.T[:index])
            axes.plot(sizes, curve, color=next(colours), linewidth=1.5, linestyle=":" if repeats else "-", label=name)
    for number, crossing in enumerate(marked, 1):
        at = crossing.n, curves[crossing.sides[0]][sizes.index(crossing.n)]
        axes.plot(*at, "o", color="black", markersize=3.5)
        offset = ((-28, -12), (6, 22), (18, 7))[number % 3]  # neighbours fan out
        line = {"arrowstyle": "-", "linewidth": 0.6, "shrinkA": 0}
        axes.annotate(str(number), at, offset, textcoords="offset points", ha="center", weight="bold", arrowprops=line)
    axes.set(xscale="log", yscale="log", xlabel=label(table.over, paper.symbols), ylabel="bound")
    axes.margins(x=0)
    axes.legend(frameon=False, ncols=2, loc="upper right")
    return figure
