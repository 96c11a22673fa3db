"""A certificate of the experiments as tables of plain text, and these on a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.certificate.fits import CLOSED, Experiment, Figure
from verify.certificate.model import Certificate
from verify.paper import bundled
from verify.paper.experiments.design import design
from verify.paper.experiments.summary import Quantity, Statistic, average, gaps, select
from verify.render.wording import failure, tally

QUANTITIES: tuple[Quantity, ...] = ("excess", "tail")
Fields = tuple[str, ...]


@dataclass(frozen=True)
class Listing:
    """One table, as text."""

    title: str
    header: Fields
    rows: list[Fields]
    explained: str = ""  # its words and columns, for a reader who is new to them
    anchor: str = ""  # by which the report links to it


def listings(certificate: Certificate) -> list[Listing]:
    """The tables that have rows."""
    if not (experiment := certificate.experiment):
        return []
    tables = [
        Listing(
            "The paper's printed figures",
            ("figure", "printed", "ours", "s.e.", "verdict"),
            [(r.id, *_figure(r.figure), r.verdict) for r in certificate.results if r.figure],
            "Each is a number that Section 6 or its Table 1 reports from simulation, beside ours from the same design.",
        ),
        Listing(
            "Not compared: these need the paper's own seed, repetitions or parameters",
            ("figure", "printed", "ours", "s.e."),
            [(id, *_figure(figure)) for id, figure in experiment.uncompared.items()],
        ),
        Listing(
            "The paper's claims, decided rigorously at each fitted predictor that meets their hypotheses",
            ("claim", "predictors", "held", "failed", "verdict"),
            [
                (r.id, str(grid.admissible), str(grid.held), str(grid.failed), r.verdict)
                for r in certificate.results
                if (grid := r.on_fits)
            ],
        ),
        Listing(
            f"Robust ramp: mean ± standard error, and the optimisation gap ρ (closed: ρ ≤ {CLOSED})",
            ("setting", "excess", "tail", "closed", "missed", "open", "all ρ ≤"),
            [*_settings(certificate, experiment)],
            "The gap rho is by how much a fit's training risk exceeds the least on its sample; the paper's guarantee "
            f"needs it to be small (eq. 11). A gap is closed if it is certified to be at most {CLOSED}. It is missed "
            "if a better predictor is certified, and open if the search showed neither.",
            "gaps",
        ),
        Listing(
            "Fits where SLSQP missed the minimum; the certificate holds each better predictor",
            ("setting", "repetition", "by at least", "by at most"),
            [
                (_named(experiment, f.setting), str(f.repetition), f.better.miss, str(f.rho))
                for f in certificate.fits
                if f.better
            ],
            "SLSQP is the paper's optimiser. On these samples its training risk is above the minimum by these amounts.",
            "missed",
        ),
        Listing(
            "The means, with the better predictors in their place",
            ("setting", "mean", "SLSQP", "best known", "shift in s.e."),
            [*_shifts(certificate, experiment)],
            "How far the misses move the means of their settings.",
        ),
    ]
    return [table for table in tables if table.rows]


def headline(certificate: Certificate) -> str:
    """The figures' verdicts and the counts of the gaps, in one line."""
    compared, found = tally(r for r in certificate.results if r.figure) or "none compared", gaps(certificate.fits)
    return (
        f"Figures: {compared}. "
        f"Gaps: {len(found.closed)} closed, {len(found.missed)} missed by a certified amount, {len(found.open)} open."
    )


def experiments_text(certificate: Certificate) -> str:
    """What `rampcert experiments` prints: the tables, any failures, and the headline."""
    from rich import box  # only for a terminal: importing it draws from the host's `random`
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    console.begin_capture()
    for listing in listings(certificate):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for heading in listing.header:
            table.add_column(heading, overflow="fold")
        for row in listing.rows:
            table.add_row(*row)
        console.print(listing.title, style="bold")
        console.print(table, "")
    for result in certificate.results:
        if lines := failure(result, bundled()):
            console.print(f"{result.id} is {result.verdict}", style="bold")
            console.print(*(f"  {line}" for line in lines), "", sep="\n", soft_wrap=True)
    console.print(headline(certificate))
    return console.end_capture()


def _figure(figure: Figure) -> Fields:
    return figure.printed, "\n".join(figure.ours), "\n".join(figure.standard_error)


def _estimate(estimate: Statistic) -> str:
    return f"{estimate.value:.6f}" + ("" if estimate.error is None else f" ± {estimate.error:.1e}")


def _named(experiment: Experiment, setting: int) -> str:
    """Its number, and the parameters that its sweep changes."""
    case = {case.setting: case for case in experiment.cases if not case.control}[setting]
    return f"{setting:2}: " + ", ".join(f"{word} = {case[word]:g}" for word in design().settings[setting].change)


def _settings(certificate: Certificate, experiment: Experiment) -> Iterator[Fields]:
    for case in experiment.cases:
        if not case.control:
            fits = select(certificate.fits, case.setting)
            found = gaps(fits)
            yield (
                _named(experiment, case.setting),
                *(_estimate(average(fits, quantity)) for quantity in QUANTITIES),
                *(str(len(group)) for group in (found.closed, found.missed, found.open)),
                max((fit.rho for fit in fits if fit.rho), key=float),
            )


def _shifts(certificate: Certificate, experiment: Experiment) -> Iterator[Fields]:
    for setting in sorted({fit.setting for fit in certificate.fits if fit.better}):
        fits = select(certificate.fits, setting)
        for quantity in QUANTITIES:
            (before, error), (after, _) = average(fits, quantity), average(fits, quantity, best_known=True)
            shift = f"{(after - before) / error:+.3f}" if error else ""
            yield _named(experiment, setting), quantity, f"{before:.6f}", f"{after:.6f}", shift
