"""What all plots share: the style, typeset labels that need no TeX, and files that are the same in every run."""

import io
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from math import ceil
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.mathtext import MathTextParser

from verify.errors import InputError
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.symbols import Symbols

STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "svg.hashsalt": "rampcert",  # the same certificates give the same file
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
SERIF: dict[Any, Any] = STYLE | {
    "font.size": 11,
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # both come with Matplotlib
    "mathtext.fontset": "stix",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
}
COLOURS = ("#0072B2", "#009E73", "#D55E00", "#CC79A7", "#555555")  # distinct to colour-blind readers
MISSED = "#b3261e"
DOTS_PER_INCH = 300
WIDTH = 4.2  # inches
LINE = 250  # points: the widest label that a figure has room for
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"Creator": "rampcert", "CreationDate": None},
    "svg": {"Title": "rampcert figure", **dict.fromkeys(("Date", "Creator", "Format", "Type"))},
    "png": {"Software": "rampcert"},
}


class Plot(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_svg_(self) -> str:
        return saved(self, "svg").decode()


def new_figure(height: float) -> Figure:
    """An empty figure of this height in inches. Its width suits a phone, and a column of a paper."""
    return Plot(figsize=(WIDTH, height), layout="constrained")


def add_legend(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Put a legend above the panels, where it hides no curve, in as many columns as fit. The figure grows for it."""
    for columns in sorted({ceil(len(names) / rows) for rows in range(1, len(names) + 1)}, reverse=True):
        legend = figure.legend(handles, names, loc="outside upper center", ncols=columns, columnspacing=1.2)
        box = legend.get_window_extent()
        if columns == 1 or box.width / figure.dpi < WIDTH - 0.15:
            figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)
            return
        legend.remove()


def file_format(path: Path) -> str:
    """The format that a file's suffix asks for, in either case."""
    if (format := path.suffix.lower().removeprefix(".")) not in _METADATA:
        raise InputError(f"{path}: the name of a plot must end in .pdf, .svg or .png")
    return format


def own_style(figure: Figure) -> AbstractContextManager[None]:
    """A context with the style that the figure was made in. Drawing needs it too, since ticks are made only then."""
    return style.context(SERIF if isinstance(figure, Plot) else STYLE, after_reset=True)


def saved(figure: Figure, format: str) -> bytes:
    """The content of the figure's file in this format, with the mark by which `writing.FIGURE` knows it as ours."""
    content = io.BytesIO()
    with own_style(figure):
        figure.savefig(content, format=format, dpi=DOTS_PER_INCH, metadata=_METADATA[format])
    return content.getvalue()


def typeset(source: str, symbols: Symbols, room: float = LINE) -> str | None:
    """A formula as Matplotlib's mathematics; None if that cannot set it, or not within `room` points."""
    spelt = "$" + re.sub(r"\\(le|ge)\b", r"\\\1q", latex(parse(source), symbols, inline=True)) + "$"
    try:
        fits = len(spelt) < 1000 and MathTextParser("path").parse(spelt, prop=FontProperties()).width <= room
    except (ValueError, RecursionError):
        return None
    return spelt if fits else None


def label(source: str, symbols: Symbols, room: float = LINE) -> str:
    """A formula as mathematics if possible, and otherwise as it was typed."""
    return typeset(source, symbols, room) or words(source, room)


def words(text: str, room: float = LINE) -> str:
    """Users' text, never read as mathematics, and shortened in the middle to about `room` points.

    A character that the fonts lack stands as its code point, as it does in a LaTeX table.
    """
    fonts = [get_font(findfont(family)) for family in SERIF["font.family"]]
    text = "".join(c if any(font.get_char_index(ord(c)) for font in fonts) else f"[U+{ord(c):04X}]" for c in text)
    half = int(room / 11)
    return (text if len(text) <= 2 * half + 1 else f"{text[:half]}…{text[-half:]}").replace("$", r"\$")
