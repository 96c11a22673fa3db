"""The paper's Figures 1 to 3, redrawn from a certificate of the experiments. Only their captions guided the layout."""

from collections.abc import Callable, Sequence
from functools import partial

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
from verify.render.figures import COLOURS, saved

CAPTIONS = {
    1: "Excess risk and tail weight against the sample size: mean ± standard error. The scale is linear below 10⁻⁶.",
    2: "The same against the tail dimension, at fixed τ (above) and at fixed tail energy τ²k (below).",
    3: "The robust-ramp fits of Figure 1 with the bound of Corollary 1, and the risk along a noiseless tail.",
}
LABELS: dict[Quantity, str] = {"excess": "excess risk $E$", "tail": r"tail weight $\|b\|^2$"}
MARKERS = "os^Dv"
LINEAR_BELOW = 1e-6  # so that the oracle's exact zeros show


Panel = Callable[[Axes], None]  # draws itself


@style.context("default")  # and not the user's rcParams
def figures(certificate: Certificate) -> dict[int, Figure]:
    """By number, the figures for which the certificate has at least one setting."""
    return {number: _figure(drawn, 2) for number, drawn in _panels(certificate).items()}


@style.context("default")
def panels(certificate: Certificate) -> dict[int, list[Figure]]:
    """The same figures with each panel apart, so that a narrow page can stack them."""
    return {number: [_figure([one], 1) for one in drawn] for number, drawn in _panels(certificate).items()}


def pdf(figure: Figure) -> bytes:
    """The content of a figure's PDF file."""
    return saved(figure, "pdf")


def _panels(certificate: Certificate) -> dict[int, list[Panel]]:
    dimensions = {"fixed tau": r"fixed $\tau$", "fixed energy": r"fixed $\tau^2 k$"}
    found = {
        1: _sweeps(certificate, {"sample size": ""}, "n", "sample size $n$"),
        2: _sweeps(certificate, dimensions, "k", "tail dimension $k$"),
    }
    if cases := _cases(certificate, "sample size"):
        definitions = Definitions.of(certificate.inputs.set)
        found[3] = [
            partial(_excess_against_tail, certificate=certificate, cases=cases, definitions=definitions),
            partial(_risk_along_tail, case=cases[0], definitions=definitions),
        ]
    return {number: drawn for number, drawn in found.items() if drawn}


def _figure(drawn: Sequence[Panel], columns: int) -> Figure:
    """Panels without a legend of their own share one below."""
    rows = len(drawn) // columns
    figure = Figure(figsize=(4.5 * columns, 0.6 + 3.2 * rows), layout="constrained")
    for panel, axes in zip(drawn, figure.subplots(rows, columns, squeeze=False).flat, strict=True):
        panel(axes)
    if not figure.axes[0].get_legend():
        entries = figure.axes[0].get_legend_handles_labels()
        figure.legend(*entries, loc="outside lower center", ncols=3 * columns, frameon=False, columnspacing=1)
    return figure


def _cases(certificate: Certificate, sweep: str) -> list[Case]:
    return [case for case in certificate.experiment.cases if case.sweep == sweep] if certificate.experiment else []


def _sweeps(certificate: Certificate, titles: dict[str, str], parameter: str, label: str) -> list[Panel]:
    """The excess and then the tail, for each sweep that was run."""

    def draw(cases: list[Case], quantity: Quantity, title: str, axes: Axes) -> None:
        _means(axes, certificate, cases, parameter, quantity)
        axes.set(xlabel=label, ylabel=LABELS[quantity], title=title)

    run = {title: cases for sweep, title in titles.items() if (cases := _cases(certificate, sweep))}
    return [partial(draw, cases, quantity, title) for title, cases in run.items() for quantity in LABELS]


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
