"""What only this paper adds to a report; report.html places it."""

import re
from math import copysign
from typing import Any

import numpy as np
from flint import arb, fmpq
from markupsafe import Markup
from matplotlib import style
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from verify.claims.crosschecks import Comparison, Quadrature
from verify.claims.evidence import point_of
from verify.formula.calls import USAGE
from verify.paper import bundled
from verify.paper.experiments import figures, listings
from verify.paper.functions.records import RECORDS
from verify.render.figures import MISSED, STYLE
from verify.reports import plots
from verify.reports.mathml import math
from verify.reports.plots import SPAN, digits_of
from verify.tables.appendix import phrases

_GREEK = "beta|gamma|[dD]elta|eps|eta|kappa|Lambda|mu|nu|rho|sigma|tau|theta"
_SYMBOL = re.compile(rf"(?<![\w.-])((?:[A-Za-z]|Err|lam|tau|nu)(?:_[A-Za-z0-9]+)+|R0|{_GREEK})\b", re.ASCII)
_SIGNS = {
    "<=": "≤",
    ">=": "≥",
    " == ": " = ",
    " - ": " − ",
    r"\^2(?![\d.]\d|\d)": "²",
    r"(?<=[\w)|²])\*(?=[\w(|])": "·",
}


def with_symbols(words: str) -> Markup:
    """Our own titles and notes spell symbols in ASCII, for a terminal. A user's text is never changed like this."""

    def plain(part: str) -> Markup:
        for spelt, sign in _SIGNS.items():
            part = re.sub(spelt, sign, part)
        return Markup().join(math(bundled(), word) if i % 2 else word for i, word in enumerate(re.split(_SYMBOL, part)))

    return Markup().join(math(bundled(), part, True) if i % 2 else plain(part) for i, part in enumerate(phrases(words)))


def agreement(record: Quadrature) -> Figure:
    """Over the (ν, v) plane, if the call is one of the ramp's functions."""
    on_plane = any(set(function.parameters) == record.comparisons[0].point.keys() for function in RECORDS)
    return over_plane(record) if on_plane and not record.of_expectation else plots.agreement(record)


@style.context(STYLE, after_reset=True)
def over_plane(record: Quadrature) -> Figure:
    """Digits of agreement over the plane. Scaling the margin by γ loses nothing, and lays all widths on one plane."""
    x, y, digits = np.array([_on_plane(found, record.digits + SPAN) for found in record.comparisons]).T
    missed = np.array([bool(found.disagree) for found in record.comparisons])
    figure = Figure(figsize=(4.3, 3.2), layout="constrained")
    axes = figure.subplots()
    scale: dict[str, Any] = {"vmin": record.digits, "vmax": record.digits + SPAN, "cmap": "viridis_r"}
    dots = axes.scatter(x[~missed], y[~missed], c=digits[~missed], s=16, linewidths=0, **scale)
    if missed.any():
        axes.scatter(x[missed], y[missed], marker="x", color=MISSED, label=f"fewer than {record.digits} digits")
        axes.legend(loc="upper left", fontsize=8)
    axes.set(xscale="asinh", yscale="asinh", xlabel=r"$\nu/\gamma$", ylabel=r"$v/\gamma^2$")
    sizes = {sign * power: rf"${'-' * (sign < 0)}10^{{{power}}}$" for power in (3, 30) for sign in (-1, 1)}
    _ticks(axes.xaxis, {0: "0", **sizes})
    _ticks(axes.yaxis, {0: "1", **{p: f"$10^{{{p}}}$" for p in (-100, -20, -3, 3, 20, 100)}})
    axes.grid(alpha=0.2)
    figure.colorbar(
        dots, label="digits of agreement", extend="max", ticks=range(record.digits, record.digits + SPAN + 1, 5)
    )
    return figure


def _ticks(axis: Axis, labels: dict[int, str]) -> None:
    axis.set_ticks(list(labels), list(labels.values()))
    axis.set_ticks([], minor=True)


def _on_plane(found: Comparison, most: int) -> tuple[float, float, float]:
    """±log(1 + |ν/γ|), log(v/γ²) and the digits, all to base 10."""
    at = point_of(found.point)
    nu, v = (at["nu"], at["v"]) if "nu" in at else (at["d"] * at["q"], (at["sigma"] * at["q"]) ** 2)
    x = copysign(_log(1 + abs(nu / at["gamma"])), 1 if nu >= 0 else -1)
    return x, _log(v / at["gamma"] ** 2), digits_of(found, most)


def _log(value: fmpq) -> float:
    return float(arb(value).log_base(10))


PARTS: dict[str, Any] = {
    "with_symbols": with_symbols,
    "agreement_plot": agreement,
    "figures": figures,
    "listings": listings,
    "BUILT_IN": {USAGE[function.name]: function.definition for function in RECORDS},
}
