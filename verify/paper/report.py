"""What only this paper adds to a report; report.html places it."""

import re
from collections.abc import Collection
from math import copysign
from typing import Any

import numpy as np
from flint import arb, fmpq
from markupsafe import Markup
from matplotlib import style
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from verify.certificate.model import Certificate
from verify.claims.crosschecks import Comparison, Quadrature
from verify.claims.evidence import point_of
from verify.formula.calls import USAGE
from verify.paper import bundled
from verify.paper.experiments import figures, listings
from verify.paper.experiments.design import design
from verify.paper.experiments.summary import gaps
from verify.paper.functions.records import RECORDS
from verify.paper.glossary import meaning
from verify.render.figures import MISSED, STYLE
from verify.reports import plots
from verify.reports.mathml import math
from verify.reports.plots import SPAN, digits_of
from verify.reports.sources import Source
from verify.reports.symbols import Glossary
from verify.tables.appendix import phrases

_GREEK = "beta|gamma|[dD]elta|eps|eta|kappa|Lambda|lam|mu|nu|rho|[sS]igma|tau|theta"
_NAME = rf"(?:[A-Za-z]|Err|lam|tau|nu|eps|gamma)(?:_[A-Za-z0-9]+)+|R0|dist2|a[12]|v|E(?=\(w\)| <=| - \()|{_GREEK}"
_BRACKETS = r"\((?:[^()]|\([^()]*\))*\)"
_FORMULA = re.compile(rf"(?<![\w.-])((?:sqrt|at){_BRACKETS}|(?:{_NAME}|\w)\^(?:\d+|[a-z]\b)|(?:{_NAME})\b)", re.ASCII)
_LETTER = re.compile(r"((?<![\w.'’-])[b-zB-HJ-Z](?![\w-]|\.\w)|(?<=[(|])a(?=[,|])|\ba(?=['*]| =))", re.ASCII)
_SIGNS = {
    "<=": "≤",
    ">=": "≥",
    "->": "→",
    r"\bPhi\b": "Φ",
    " == ": " = ",
    " - ": " − ",
    r"\^2(?![\d.]\d|\d)": "²",
    r"(?:^|(?<=[\w)|²]))\*(?=[\w(|]|$)(?<!\b[wRa]\*)": "·",
}
# The page has room for words where the terminal has not.
HEADINGS = {"s.e.": "standard error", "excess": "excess risk", "tail": "tail weight", "all ρ ≤": "every gap at most"}
HEADINGS |= {"shift in s.e.": "shift, in standard errors", "figure": "what the paper prints"}


def with_symbols(words: str) -> Markup:
    """HTML for one of our own titles or notes, which spell symbols in ASCII. A user's text is never changed so."""

    def plain(part: str) -> Markup:
        for spelt, sign in _SIGNS.items():
            part = re.sub(spelt, sign, part)
        return Markup().join(Markup("<i>{}</i>").format(x) if i % 2 else x for i, x in enumerate(_LETTER.split(part)))

    def unmarked(part: str) -> Markup:
        found = enumerate(_FORMULA.split(part))
        return Markup().join(math(bundled(), word, True) if i % 2 else plain(word) for i, word in found)

    return Markup().join(
        math(bundled(), part, True) if i % 2 else unmarked(part) for i, part in enumerate(phrases(words))
    )


def glossary(source: Source, id: str, applies: Collection[str] | None) -> Glossary:
    """Our words for the names in `applies`, which are the setting's; or with None, for all in a claim of the paper."""
    replaced = {key.partition("(")[0].strip() for key in source.certificate.inputs.set} - {*bundled().model.variables}

    def words(name: str) -> str:
        return meaning(id, name) if name not in replaced and (applies is None or name in applies) else ""

    return words


def titles(certificate: Certificate) -> dict[str, str]:
    """The titles of the results and figures of the experiments, by id."""
    return {one.id: one.title for one in design().figure} | {r.id: r.title for r in certificate.results if r.title}


def agreement(record: Quadrature) -> Figure:
    """The plot of a comparison with quadrature: over the (ν, v) plane, if it is of one of the ramp's functions."""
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
    "glossary": glossary,
    "titles": titles,
    "gaps": gaps,
    "HEADINGS": HEADINGS,
    "figures": figures,
    "listings": listings,
    "BUILT_IN": {USAGE[function.name]: function.definition for function in RECORDS},
}
