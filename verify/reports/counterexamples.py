"""The picture of a refuted claim: both sides of the comparison, along one variable through the counterexample.

Red shading is where the claim fails, and hatching where its hypotheses are not met. Only the point is certified.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from flint import arb
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from verify.certificate.model import Result
from verify.claims.evidence import Outcome, judge
from verify.claims.paper import Paper
from verify.claims.problem import Part, problem
from verify.claims.roots import root_point
from verify.enclosures.balls import ball, precision
from verify.errors import InputError
from verify.formula.symbols import Symbols
from verify.formula.text import text
from verify.render.figures import COLOURS, MISSED, SERIF, add_legend, label, new_figure, typeset
from verify.render.scales import Number, Scale, linear, scale_for
from verify.reports.failure_window import Reading, State, Window, window
from verify.reports.plots import image

VISIBLE = 0.08  # of a panel's height: a smaller failure gets a panel of its own
LOG_FROM = 1000  # the ratio of the sides' sizes from which the axis is logarithmic, and their difference relative
_SHADES: dict[State, dict[str, Any]] = {
    State.FAILS: {"facecolor": "#fbe3e0", "linewidth": 0},
    State.OUTSIDE: {"facecolor": "#f0f0f0", "edgecolor": "#cccccc", "hatch": "///", "linewidth": 0},
}


@dataclass(frozen=True)
class Picture:
    """A counterexample's plot, with the variable on its horizontal axis and its caption."""

    image: str  # a data URL
    variable: str
    caption: str  # text, with formulas between backticks


def picture(result: Result, paper: Paper) -> Picture | None:
    """The picture of a result's counterexample; None if the comparison has no variable, or does not fail there."""
    if not result.statement or not (sample := result.counterexample):
        return None
    with suppress(InputError):
        task, (rational, roots) = problem(result.statement), root_point(sample.point)
        given = {**rational, **{root.word: (root.low + root.high) / 2 for root in roots}}
        part = next((part for part in task.parts if text(part.typed) == sample.comparison), None)
        if not part or not given.keys() >= {*task.variables}:
            return None
        point = {word: given[word] for word in task.variables}
        found = window(task, part, point)
        if found and found.at.difference is not None and (roots or judge(task, point) is Outcome.FAILED):
            fixed = ", with the other variables as in the counterexample" if len(point) > 1 else ""
            caption = f"Both sides of `{text(part.typed)}` along `{found.variable}`{fixed}. "
            caption += "The marked point is certified; the curves and the shading are sampled."
            drawn = figure_of(found, part, paper.symbols, whole=found.variable in task.integers, exact=not roots)
            return Picture(image(drawn), found.variable, caption)
    return None


@style.context(SERIF, after_reset=True)
def figure_of(found: Window, part: Part, symbols: Symbols, *, whole: bool, exact: bool) -> Figure:
    """Plot both sides; and below them their difference, if they lie too close to show it and the point is `exact`.

    `whole` says that the variable is an integer.
    """
    readings, at = found.readings, found.readings.index(found.at)
    shown = [reading for reading in readings if reading.state is not State.OUTSIDE]
    shown = shown if len(shown) > 2 else readings  # what happens outside the hypotheses may run off the panel
    sides = [value for reading in shown for value in (reading.left, reading.right) if value is not None]
    up = scale_for(sides, LOG_FROM)
    left, right = up(reading.left for reading in readings), up(reading.right for reading in readings)
    failing = [i for i, r in enumerate(readings) if r.state is State.FAILS and r.difference is not None]
    bottom, top = map(up.on_paper, up([min(sides), max(sides)]))
    apart = max(abs(up.on_paper(left[i]) - up.on_paper(right[i])) for i in failing) > VISIBLE * (top - bottom)
    relative = up.logarithmic and not any(side.is_zero() for side in sides)
    differences = [_difference(reading, relative=relative) for reading in readings]
    depth = max(abs(differences[i] or arb(0)).mid() for i in failing)
    close = exact and not apart and depth > 0

    figure = new_figure(3.9 if close else 2.9)
    grid = figure.subplots(1 + close, sharex=True, squeeze=False, height_ratios=[3, 2][: 1 + close])[:, 0]
    x = _horizontal_axis(list(grid), found, symbols, whole=whole)
    marker = "." if whole and len(x) <= 60 else ""
    up.mark(grid[0].yaxis)
    handles = [
        *grid[0].plot(x, left, color=COLOURS[0], marker=marker),
        *grid[0].plot(x, right, color=COLOURS[2], marker=marker, linestyle="--"),
        *grid[0].plot([x[at]] * 2, [left[at], right[at]], "o", color=MISSED, markersize=5, zorder=3),
    ]
    _set_height(grid[0], up, sides)
    if close:
        _draw_difference(grid[1], x, differences, at, depth, marker)
        grid[1].set_ylabel(
            r"$\dfrac{\mathrm{left} - \mathrm{right}}{|\mathrm{right}|}$" if relative else "left − right"
        )
    _add_legend(figure, handles, readings, part, symbols)
    return figure


def _add_legend(
    figure: Figure, curves: Sequence[Artist], readings: Sequence[Reading], part: Part, symbols: Symbols
) -> None:
    states = [state for state in _SHADES if any(reading.state is state for reading in readings)]
    names = [
        typeset(text(side), symbols) or f"{word} side"
        for side, word in zip(part.typed.args, ("left", "right"), strict=True)
    ]
    patches = [Patch(**_SHADES[state]) for state in states]
    add_legend(figure, [*curves, *patches], [*names, "counterexample", *(state.value for state in states)])


def _horizontal_axis(grid: Sequence[Axes], found: Window, symbols: Symbols, *, whole: bool) -> list[float]:
    """Mark and shade the horizontal axis, and return the coordinate of each reading."""
    readings, name = found.readings, label(found.variable, symbols)
    with precision(max(reading.place.height_bits() for reading in readings) * 2 + 64):
        places = [ball(reading.place).mid() for reading in readings]
        if (scale := linear(places)).offset:
            places = [ball(reading.place - found.at.place).mid() for reading in readings]
            scale, name = linear(places), f"step in {name} from the counterexample"
    x = scale(places)
    edges = [x[0], *((a + b) / 2 for a, b in pairwise(x)), x[-1]]
    for axes in grid:
        scale.mark(axes.xaxis)
        axes.locator_params(axis="x", integer=whole)
        for state, run in groupby(range(len(x)), key=lambda index: readings[index].state):
            if state in _SHADES:
                indices = list(run)
                axes.axvspan(edges[indices[0]], edges[indices[-1] + 1], zorder=0, **_SHADES[state])
    grid[-1].set(xlabel=name, xlim=(x[0], x[-1]))
    return x


def _difference(reading: Reading, *, relative: bool) -> Number:
    if not relative or reading.difference is None or reading.right is None:
        return reading.difference
    return None if reading.right.is_zero() else (reading.difference / abs(reading.right)).mid()


def _draw_difference(
    axes: Axes, x: list[float], differences: Sequence[Number], at: int, depth: arb, marker: str
) -> None:
    """Plot left minus right, cut off at a few times the depth of the failure."""
    near = [arb(0), *(value for value in differences if value is not None and abs(value) < 5 * depth)]
    scale = linear(near)
    scale.mark(axes.yaxis)
    y = scale(differences)
    axes.axhline(0, color="#777777", linewidth=0.8)
    axes.plot(x, y, color="black", marker=marker)
    axes.plot(x[at], y[at], "o", color=MISSED, markersize=5)
    _set_height(axes, scale, near)


def _set_height(axes: Axes, scale: Scale, numbers: Sequence[arb]) -> None:
    """Fit the vertical axis to these numbers, with a margin."""
    low, high = scale([min(numbers), max(numbers)])
    if low < high:
        logarithmic = axes.get_yscale() == "log"
        margin = (high / low) ** 0.08 if logarithmic else (high - low) * 0.08
        axes.set_ylim((low / margin, high * margin) if logarithmic else (low - margin, high + margin))
