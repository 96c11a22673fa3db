"""The paper's Figures 1 to 3, redrawn from a certificate of the experiments. Only their captions guided the layout."""

from collections.abc import Sequence

import numpy as np
from flint import fmpq
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify.certificate.fits import Case, middle
from verify.certificate.model import Certificate
from verify.claims.evidence import point_of
from verify.paper.experiments.case import METHODS
from verify.paper.experiments.design import design
from verify.paper.experiments.population import Definitions
from verify.paper.experiments.summary import Quantity, average, select
from verify.render.colours import COLOURS
from verify.render.figures import saved

CAPTIONS = {
    1: "Excess risk and tail weight against the sample size: mean ± standard error. The scale is linear below 10⁻⁶.",
    2: "The same against the tail dimension, at fixed τ (above) and at fixed tail energy τ²k (below).",
    3: "Left: the robust-ramp fits of Figure 1 and the bound of Corollary 1. Right: the risk along a noiseless tail.",
}
LABELS: dict[Quantity, str] = {"excess": "excess risk $E$", "tail": r"tail weight $\|b\|^2$"}
MARKERS = "os^Dv"
LINEAR_BELOW = 1e-6  # so that the oracle's exact zeros show


@style.context("default")  # and not the user's rcParams
def figures(certificate: Certificate) -> dict[int, Figure]:
    """By number, the figures for which the certificate has at least one setting."""
    drawn = {1: figure_1(certificate), 2: figure_2(certificate), 3: figure_3(certificate)}
    return {number: figure for number, figure in drawn.items() if figure}


def pdf(figure: Figure) -> bytes:
    return saved(figure, "pdf")


def figure_1(certificate: Certificate) -> Figure | None:
    return _sweeps(certificate, {"sample size": ""}, "n", "sample size $n$")


def figure_2(certificate: Certificate) -> Figure | None:
    titles = {"fixed tau": r"fixed $\tau$", "fixed energy": r"fixed $\tau^2 k$"}
    return _sweeps(certificate, titles, "k", "tail dimension $k$")


def figure_3(certificate: Certificate) -> Figure | None:
    if not (cases := _cases(certificate, "sample size")):
        return None
    figure, definitions = Figure(figsize=(9, 3.8), layout="constrained"), Definitions.of(certificate.inputs.set)
    left, right = figure.subplots(1, 2)
    _excess_against_tail(left, certificate, cases, definitions)
    _risk_along_tail(right, cases[0], definitions)
    return figure


def _cases(certificate: Certificate, sweep: str) -> list[Case]:
    return [case for case in certificate.experiment.cases if case.sweep == sweep] if certificate.experiment else []


def _sweeps(certificate: Certificate, titles: dict[str, str], parameter: str, label: str) -> Figure | None:
    """A row for each sweep that was run, with the excess on the left and the tail on the right."""
    rows = {title: cases for sweep, title in titles.items() if (cases := _cases(certificate, sweep))}
    if not rows:
        return None
    figure = Figure(figsize=(9, 0.6 + 3.2 * len(rows)), layout="constrained")
    for row, (title, cases) in zip(figure.subplots(len(rows), 2, squeeze=False), rows.items(), strict=True):
        for axes, quantity in zip(row, LABELS, strict=True):
            _means(axes, certificate, cases, parameter, quantity)
            axes.set(xlabel=label, ylabel=LABELS[quantity], title=title)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    return figure


def _means(axes: Axes, certificate: Certificate, cases: Sequence[Case], parameter: str, quantity: Quantity) -> None:
    x = [case[parameter] for case in cases]
    for method, colour, marker in zip(METHODS, COLOURS, MARKERS, strict=True):
        means = [average(select(certificate.fits, case.setting, method), quantity) for case in cases]
        y, errors = [m.value for m in means], [m.error or 0 for m in means]
        axes.errorbar(
            x, y, errors, color=colour, marker=marker, markersize=4, capsize=2, label=method.replace("-", " ")
        )
    axes.set_xscale("log")
    axes.set_xticks(x, [f"{value:g}" for value in x])
    axes.set_yscale("symlog", linthresh=LINEAR_BELOW)
    axes.autoscale_view()
    axes.set_ylim(bottom=min(axes.dataLim.y0, 0) - LINEAR_BELOW / 4)
    axes.minorticks_off()
    axes.grid(alpha=0.25)


def _excess_against_tail(axes: Axes, certificate: Certificate, cases: Sequence[Case], definitions: Definitions) -> None:
    for case, colour, marker in zip(cases, COLOURS, MARKERS, strict=False):
        fits = select(certificate.fits, case.setting)
        tails, excesses = [middle(fit.tail) for fit in fits], [middle(fit.excess) for fit in fits]
        axes.scatter(tails, excesses, s=14, color=colour, marker=marker, label=f"$n$ = {case['n']:g}")
    scale = "log" if min(axes.dataLim.min) > 0 else "linear"
    point = point_of(cases[0].parameters)
    if definitions.estimate("witness and r == 1", point):
        slope, ends = definitions.estimate("c_b_tail", point), np.array(axes.dataLim.intervalx)
        axes.plot(ends, slope * ends, "k--", linewidth=1, label=rf"$E = {slope:.6g}\,\|b\|^2$")
    axes.set(xscale=scale, yscale=scale, xlabel=LABELS["tail"], ylabel=LABELS["excess"])
    axes.legend(frameon=False)


def _risk_along_tail(axes: Axes, case: Case, definitions: Definitions) -> None:
    point = point_of(case.parameters | design().path)
    betas = [point["beta"] * step / 40 for step in range(41)]
    for eps, colour in zip((point["eps"], fmpq(0)), COLOURS, strict=False):
        risks = [definitions.estimate("R", point | {"beta": beta, "eps": eps}) for beta in betas]
        axes.plot([float(beta) for beta in betas], risks, color=colour, label=rf"$\varepsilon$ = {float(eps):g}")
    axes.set(xlabel=rf"$b$, at $a$ = {float(point['a1']):g} and $\tau$ = {float(point['tau']):g}", ylabel="risk $R$")
    axes.legend(frameon=False)
