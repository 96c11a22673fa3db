"""An audit as a table that can be read at a glance."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from click import style

from verify.certificate.model import MEANINGS, OPEN, Certificate, Result, Verdict
from verify.claims.evidence import Grid
from verify.claims.paper import Paper
from verify.kernel.record import Basis
from verify.render.terminal import printable, title_lines, wrapped
from verify.render.wording import BASES, approximately, cross_checks, failure, margin, tally, trust_lines

_COLOURS = {Verdict.REFUTED: "red", Verdict.TESTED: "blue", **dict.fromkeys(OPEN, "yellow")}
_COLUMNS = "{:>12} {:>11} {:>9}"


def verdict_label(verdict: Verdict) -> str:
    return style(verdict.ljust(11), fg=_COLOURS.get(verdict, "green"), bold=verdict is Verdict.REFUTED)


def audit_lines(certificate: Certificate, paper: Paper) -> Iterator[str]:
    """Styled lines for `click.echo`, which drops the colours when it is not writing to a terminal."""
    results = certificate.results
    width = min(44, max(len(result.id) for result in results))
    for line in title_lines(paper):
        yield from (style(line, bold=True), "")
    for section, group in groupby(results, key=lambda result: result.section):
        yield from _section(section, list(group), width)
    if certificate.unstated:
        yield style("Left unstated", bold=True)
        for line in certificate.unstated:
            yield from wrapped(line, "  - ")
        yield ""
    for result in results:
        if result.verdict is Verdict.REFUTED or result.verdict in OPEN:
            heading = f"{result.id} is {result.verdict}" + (f": {result.title}" if result.title else "")
            yield style(printable(heading), fg=_COLOURS[result.verdict], bold=True)
            yield from (f"  {printable(line)}" for line in failure(result, paper))
            yield ""
    for verdict in Verdict:
        if any(result.verdict is verdict for result in results):
            yield f"{verdict_label(verdict)} {MEANINGS[verdict]}"
    yield ""
    yield from _bases(results)
    yield style(f"{len(results)} claim{'s' * (len(results) != 1)}: {tally(results)}", bold=True)


def _bases(results: Sequence[Result]) -> Iterator[str]:
    bases = [result.proof.basis for result in results if result.proof and result.proof.basis]
    if exact := bases.count(Basis.EXACT):
        share = "all" if exact == len(bases) else f"{exact} of the"
        yield f"In {'the proof' if len(bases) == 1 else f'{share} {len(bases)} proofs'}, {BASES[Basis.EXACT]}."


def _section(title: str, results: Sequence[Result], width: int) -> Iterator[str]:
    columns = "value" if all(r.formula for r in results) else _COLUMNS.format("random", "adversarial", "tightest")
    yield f"{style(printable(title).ljust(width + 14), bold=True)} {style(columns, dim=True)}"
    for result in results:
        yield f"  {printable(result.id):<{width}} {verdict_label(result.verdict)} {_evidence(result)}".rstrip()
        for remark in _remarks(result):
            yield from (style(line, dim=True) for line in wrapped(remark, "      "))
    yield ""


def _evidence(result: Result) -> str:
    if result.value is not None:
        return f"{approximately(result.value, 12):<16} {printable(result.title)}"
    if result.grids is None or result.verdict is Verdict.REFUTED:
        return ""
    grids = result.grids.random, result.grids.adversarial
    gaps = [gap for grid in grids if (gap := margin(grid.tightest))]
    tightest = min(gaps, key=lambda gap: (gap.digits == "0", gap.exponent, gap.digits), default="")
    return _COLUMNS.format(*(f"{grid.admissible:,}" for grid in grids), str(tightest))


def _remarks(result: Result) -> Iterator[str]:
    """What the row of a claim has no room for."""
    grids: tuple[Grid, ...] = (result.grids.random, result.grids.adversarial) if result.grids else ()
    if tied := sum(grid.tied for grid in grids):
        yield f"{tied:,} of the points are tied: the two sides agree to many digits, which no precision can confirm"
    if result.reason and result.verdict is Verdict.TESTED:
        yield result.reason
    if result.proof and result.proof.failure:
        yield f"the proof is incomplete: {result.proof.failure}"
    if result.proof and result.proof.basis is Basis.SOLVER:
        yield BASES[Basis.SOLVER]
    yield from cross_checks(result)
    yield from trust_lines(result)
