"""An audit in a terminal: a line for each claim, and then what a reader must know."""

from collections.abc import Iterator
from itertools import groupby

from click import style

from verify.certificate.model import ADVERSE, MEANINGS, OPEN, Certificate, Result, Verdict
from verify.claims.evidence import Grid
from verify.claims.paper import Paper
from verify.kernel.proof import Basis
from verify.render.terminal import counted, printable, title_lines, wrapped
from verify.render.wording import approximately, cross_checks, failure, margin, tally, trust_lines

_COLOURS = {Verdict.REFUTED: "red", Verdict.TESTED: "blue", **dict.fromkeys(OPEN, "yellow")}
_CHECKERS = {Basis.EXACT: "by the exact checker", Basis.SOLVER: "a step rests on z3"}


def verdict_label(verdict: Verdict) -> str:
    """The verdict in its colour, padded to the width of the longest."""
    return style(verdict.ljust(11), fg=_COLOURS.get(verdict, "green"), bold=verdict is Verdict.REFUTED)


def audit_lines(certificate: Certificate, paper: Paper, *, verbose: bool = False) -> Iterator[str]:
    """Styled lines for `click.echo`. `verbose` adds the grids, the cross-checks and the unstated conventions."""
    results = certificate.results
    width = min(44, max(len(result.id) for result in results))
    sources = [result.source for result in results if result.source]  # of a manuscript's numbers
    places = max((len(source.place) for source in sources), default=0)
    typed = min(24, max((len(source.typed) for source in sources), default=0))
    yield from (style(printable(line), bold=True) for line in title_lines(paper))
    for section, group in groupby(results, key=lambda result: result.section):
        if not sources:
            yield style(printable(section), bold=True)
        for result in group:
            label = f"{printable(result.id):<{width}} {verdict_label(result.verdict)}"
            if source := result.source:
                value = f"value {approximately(result.value, 12)}" if result.value else "see below"
                yield f"{printable(source.place):<{places}}  {label} {printable(source.typed):<{typed}}  {value}"
            else:
                yield f"  {label} {evidence(result)}".rstrip()
            for detail in _details(result) if verbose else ():
                yield from (style(line, dim=True) for line in wrapped(detail, "      ", hanging=2))
    yield ""
    if verbose and certificate.unstated:
        yield style("Left unstated", bold=True)
        yield from (line for convention in certificate.unstated for line in wrapped(convention, "  - "))
        yield ""
    for result in sorted(results, key=lambda result: result.verdict is Verdict.REFUTED):
        yield from _warning(result, paper)
    for verdict in Verdict:
        if verdict is not Verdict.PROVED and any(result.verdict is verdict for result in results):
            yield f"{verdict_label(verdict)} {MEANINGS[verdict]}"
    if certificate.unstated and not verbose:
        yield f"The source leaves {counted(len(certificate.unstated), 'convention')} unstated; --verbose lists each."
    if not any(result.verdict in ADVERSE for result in results):
        yield "Nothing is refuted."
    yield style(f"{counted(len(results), 'claim')}: {tally(results)}", bold=True)


def _grids(result: Result) -> tuple[Grid, ...]:
    return (result.grids.random, result.grids.adversarial) if result.grids else ()


def evidence(result: Result) -> str:
    """What the verdict rests on, in a few words."""
    if result.value is not None:
        title = result.title or (result.printed.digits if result.printed else "")
        return f"{approximately(result.value, 12):<16} {printable(title)}"
    checker = _CHECKERS[result.proof.basis] if result.proof and result.proof.basis else ""
    if result.verdict is Verdict.PROVED:
        return checker or "by ball arithmetic"
    if result.verdict is Verdict.CONDITIONAL:
        return ", ".join(filter(None, [checker, f"given {counted(len(result.rests_on), 'cited theorem')}"]))
    if result.verdict is Verdict.TESTED:
        points = f"at {counted(sum(grid.admissible for grid in _grids(result)), 'point')}"
        return f"cited, and tested {points}" if result.cited else points
    return "see below"


def _details(result: Result) -> Iterator[str]:
    if (grids := _grids(result)) and result.value is None and result.verdict is not Verdict.REFUTED:
        gaps = [gap for grid in grids if (gap := margin(grid.tightest))]
        tightest = min(gaps, key=lambda gap: (gap.digits == "0", gap.exponent, gap.digits), default=None)
        points = "{:,} random and {:,} adversarial points".format(*(grid.admissible for grid in grids))
        yield points + (f"; least relative gap between the sides about {tightest}" if tightest else "")
    yield from ties(result) if result.verdict is not Verdict.TESTED else ()
    yield from cross_checks(result)
    yield from trust_lines(result)


def ties(result: Result) -> Iterator[str]:
    """A line on the points at which the two sides could not be told apart, if there are any."""
    if tied := sum(grid.tied for grid in _grids(result)):
        yield f"at {counted(tied, 'point')} the two sides agree to many digits, but could not be shown equal"


def _warning(result: Result, paper: Paper) -> Iterator[str]:
    """What is wrong with a claim, or why its test is weak or its script fails."""
    lines = failure(result, paper) if result.verdict in _COLOURS else []
    lines += ties(result) if result.verdict is Verdict.TESTED else ()
    if result.proof and result.proof.failure:
        lines.append(f"the proof is incomplete: {result.proof.failure}")
    if lines or result.verdict in ADVERSE:
        verdict = "only tested" if result.verdict is Verdict.TESTED else result.verdict
        heading = f"{result.id} is {verdict}" + (f": {result.title}" if result.title and not result.source else "")
        yield style(printable(heading), fg=_COLOURS.get(result.verdict), bold=True)
        yield from (f"  {printable(line)}" for line in lines)
        yield ""
