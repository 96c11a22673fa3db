"""The outcome of `diff` and of `recheck`, as styled lines for `click.echo`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING

from click import style

from verify.certificate.changes import Finding
from verify.certificate.export import Export
from verify.render.terminal import counted, printable

if TYPE_CHECKING:
    from verify.certificate.diff import Diff
    from verify.certificate.recheck.remarks import Recheck

MAX_LINES = 100  # of one list


def diff_lines(found: "Diff") -> Iterator[str]:
    yield from _listed("Regressions", "red", found.regressions)
    yield from _listed("Other changes", "blue", found.others)
    if found.regressions or found.others:
        counts = counted(len(found.regressions), "regression"), counted(len(found.others), "other change")
        yield style(", ".join(counts), bold=True)
    else:
        yield "no change, apart from times and versions"


def recheck_lines(found: "Recheck") -> Iterator[str]:
    yield from _listed("Confirmed", "green", found.confirmed, names=3)
    yield from _listed("Not confirmed", "yellow", found.unconfirmed, names=3)
    yield from _listed("Take note", "yellow", found.notices)
    yield from _coq_lines(found.coq) if found.coq else ()
    yield from _listed("Faults", "red", found.faults)
    if found.faults:
        yield style(f"rejected: {counted(len(found.faults), 'fault')}", fg="red", bold=True)
    else:
        unchecked = '; the items under "Not confirmed" were not checked' * bool(found.unconfirmed)
        notes = f"; {counted(len(found.notices), 'note')} above" if found.notices else ""
        lost = len(found.coq.left_out) if found.coq else 0
        not_by_coq = f"; {counted(lost, 'result')} not by Coq" * bool(lost)
        yield style(f"confirmed{not_by_coq}{unchecked}{notes}", bold=True)


def _coq_lines(found: Export) -> Iterator[str]:
    yield style(f"Coq confirmed {_share(found)}", fg="green" if found.theorems else "yellow", bold=True)
    for opening, conditional in (("", False), ("given what they cite: ", True)):
        if names := ", ".join(printable(id) for id in found.theorems if (id in found.conditional) is conditional):
            yield from wrap(opening + names, 116, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    yield ""
    yield from _shortfalls(found, "Not confirmed by Coq")


def _shortfalls(found: Export, title: str) -> Iterator[str]:
    pointless = "Coq is given no proof that the hypotheses can hold"
    for heading, reasons in ((title, found.left_out), (pointless, found.without_point)):
        findings = [Finding(*item) for item in reasons.items()]
        yield from _listed(heading, "yellow", findings, names=len(findings), lines=len(findings))


def _share(found: Export) -> str:
    return (
        f"{len(found.theorems)} of {counted(len(found.theorems) + len(found.left_out), 'proved or conditional result')}"
    )


def export_lines(found: Export, folder: Path) -> Iterator[str]:
    yield from _shortfalls(found, "Left out")
    if found.untried:
        yield "Coq is not installed here. It may refuse a step on a box; `recheck --coq` names any such result."
    yield style(f"Exported {_share(found)}.", bold=True)
    yield printable(f"Read {folder / 'Statements.v'}. To have Coq check the proofs, run make in {folder}.")


def _listed(
    title: str, colour: str, findings: Sequence[Finding], names: int = 100, lines: int = MAX_LINES
) -> Iterator[str]:
    """What is said of several places is said once, with their names, or only their number if there are more."""
    places = defaultdict[str, list[str]](list)
    for place, message in dict.fromkeys(findings):
        places[message].append(place)
    if places:
        yield style(title, fg=colour, bold=True)
        for message, where in list(places.items())[:lines]:
            if len(where) > names:
                yield printable(f"  {where[0]} and {len(where) - 1:,} others: {message}")
            else:
                yield printable(f"  {', '.join(where)}: {message}")
        if len(places) > lines:
            yield f"  and {len(places) - lines:,} more"
        yield ""
