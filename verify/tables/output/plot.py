"""A table's sweep as a figure. An entry without digits is a gap in its curve, and so is a pole between two rows."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib import colormaps, style
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from msgspec import structs

from verify.arithmetic.recorded_numbers import ends, midpoint, read
from verify.arithmetic.rounding import rounded
from verify.formula.symbols import Symbols
from verify.render.figures import COLOURS, LINE, SERIF, add_legend, label, new_figure, typeset, words
from verify.render.scales import Number, Scale, scale_for
from verify.tables.cells import Cell, Given, instances
from verify.tables.model import Values
from verify.tables.output.holes import holes
from verify.tables.sweep import NAMED_CURVES, Sweep, sweep_of

MARKED_POINTS = 25  # a longer curve has markers only where a point stands alone
LOG_ACROSS = 8  # so that 128, 256, 512, 1024 stand evenly
SIDE = 130  # points: the room for a label beside a panel
_MARKERS = "osD^vP<X>*"
_DASHES = ("-", "--", "-.", ":")


@style.context(SERIF, after_reset=True)
def sweep_figure(table: Values, symbols: Symbols) -> Figure:
    """One panel with a curve for each formula; or, if a second name varies, a panel for each formula."""
    plan = table.plan
    sweep = sweep_of(plan, [row.given for row in table.rows])
    values = [[_number(row.cells[i], table.digits) for row in table.rows] for i in range(len(plan.formulas))]
    panels = [[i] for i in range(len(values))] if sweep.by else [list(range(len(values)))]
    figure = new_figure(2.9 if len(panels) == 1 else 0.6 + 1.8 * len(panels))
    grid = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    across = scale_for(sweep.places, LOG_ACROSS)
    x, breaks = np.array(across(sweep.places)), _breaks(table, sweep)
    for axes, formulas in zip(grid, panels, strict=True):
        known = [value for i in formulas for value in values[i] if value is not None]
        up = scale_for(known)
        across.mark(axes.xaxis)
        up.mark(axes.yaxis)
        heights = {i: np.array(up(values[i])) for i in formulas}
        curves = [
            np.insert([x[rows], y[rows]], breaks[key][i], np.nan, axis=1)
            for i, y in heights.items()
            for key, rows in sweep.curves.items()
        ]
        for index, (across_at, up_at) in enumerate(curves):
            _draw(axes, across_at, up_at, _look(index, len(curves), joined=not sweep.carried))
        axes.update_datalim([(x.min(), 1), (x.max(), 1)], updatey=False)  # a gap at an end is seen to be one
        if not known:
            axes.text(0.5, 0.5, "no entry has a value", ha="center", transform=axes.transAxes)
            axes.set_yticks([])
        if len(formulas) == 1:
            _name_panel(axes, plan.formulas[formulas[0]], symbols)
    figure.align_ylabels()
    _name_axis(grid[-1], sweep, across, symbols)
    if sweep.by:
        _name_curves(figure, list(grid), sweep, sweep.by[0] in plan.labels, symbols)
    elif len(values) > 1:
        add_legend(figure, grid[0].lines, [label(formula, symbols) for formula in plan.formulas])
    return figure


def _breaks(table: Values, sweep: Sweep) -> dict[Given, list[list[int]]]:
    """For each curve and formula, the rows before which the line is cut, though both neighbours have digits."""
    plan, found = table.plan, {}
    if sweep.carried:
        return {key: [[] for _ in plan.formulas] for key in sweep.curves}
    firsts = [dict(zip(plan.columns, table.rows[rows[0]].given, strict=True)) for rows in sweep.curves.values()]
    unread = {first[sweep.along] for first in firsts}  # these may be all that uses a name of --set
    widened = structs.replace(plan, formulas=(*plan.formulas, *unread))
    at_zero = [(*(first | {sweep.along: "0"}).values(),) for first in firsts]  # a number stays a name when compiled
    moving = instances(widened, at_zero)
    for (key, rows), (formulas, point) in zip(sweep.curves.items(), moving, strict=True):
        fixed = {word: value for word, value in point.items() if word != sweep.along}
        places = [
            [np.nan if table.rows[row].cells[i].mark else float(sweep.places[row]) for row in rows]
            for i in range(len(plan.formulas))
        ]
        found[key] = [holes(formulas[i], fixed, sweep.along, at) for i, at in enumerate(places)]
    return found


def _number(cell: Cell, digits: int) -> Number:
    """The printed digits; or two more from the enclosure, where so few would make a staircase."""
    if cell.value is None:
        return None
    finer = rounded(read(ends(cell.value)[0]), digits + 2) if digits < 4 else None
    return midpoint(str(finer or cell.rounded))


def _look(index: int, count: int, *, joined: bool) -> dict[str, Any]:
    """Curves differ in dashes and markers too, and so can be told apart in grey."""
    if count > NAMED_CURVES:
        look = {"color": colormaps["viridis"](index / (count - 1)), "marker": ".", "linestyle": "-", "linewidth": 1}
    else:
        look = {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index], "linestyle": _DASHES[index % 4]}
    return look if joined else look | {"linestyle": ""}


def _draw(axes: Axes, x: Any, y: Any, look: dict[str, Any]) -> None:
    if len(x) > MARKED_POINTS and look["linestyle"]:
        gaps = np.isnan(np.pad(y, 1, constant_values=np.nan))
        alone = gaps[:-2] & ~gaps[1:-1] & gaps[2:]
        look = look | ({"markevery": alone} if alone.any() else {"marker": ""})
    axes.plot(x, y, **look, rasterized=len(x) > 5000 and not look["linestyle"])


def _name_panel(axes: Axes, formula: str, symbols: Symbols) -> None:
    """Beside the panel, or above it if the formula is long."""
    if short := typeset(formula, symbols, SIDE):
        axes.set_ylabel(short)
    else:
        axes.set_title(label(formula, symbols, LINE - 20), fontsize="medium")


def _name_axis(axes: Axes, sweep: Sweep, scale: Scale, symbols: Symbols) -> None:
    carried = ", ".join(label(column, symbols, 50) for column in sweep.carried[:4]) + ", …" * (len(sweep.carried) > 4)
    axes.set_xlabel(label(sweep.along, symbols) + (f" (also changing: {carried})" if carried else ""))
    x = sorted(set(scale(sweep.places)))
    if axes.get_xscale() == "log" and len(x) <= 8 and x[-1] < 1e5 and all(v.is_integer() for v in x):
        if min(np.diff(np.log(x))) > np.log(x[-1] / x[0]) / 9:  # each size has room for a tick of its own
            axes.set_xticks(x, [str(int(v)) for v in x])
            axes.xaxis.set_minor_locator(NullLocator())
    elif isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(integer=all(v.is_integer() for v in x))


def _name_curves(figure: Figure, grid: list[Axes], sweep: Sweep, is_label: bool, symbols: Symbols) -> None:
    """A legend; or, for many curves, a bar of their colours in the order of the rows."""
    keys = list(sweep.curves)

    def named(key: Given, formulas: Sequence[str]) -> str:
        return words(key[0]) if is_label else ", ".join(label(f, symbols, LINE / len(key)) for f in formulas)

    if len(keys) <= NAMED_CURVES:
        names = [named(key, [f"{c} == ({entry})" for c, entry in zip(sweep.by, key, strict=True)]) for key in keys]
        add_legend(figure, grid[0].lines, names)
        return
    bar = figure.colorbar(ScalarMappable(Normalize(0, len(keys) - 1), "viridis"), ax=grid, aspect=20 * len(grid))
    ticks = range(0, len(keys), ceil(len(keys) / 6))
    bar.set_ticks(ticks, labels=[named(keys[index], keys[index]) for index in ticks])
    bar.set_label(named(sweep.by, sweep.by))
