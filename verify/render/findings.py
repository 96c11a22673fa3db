"""The outcome of `diff`, `recheck` and `export`, as styled lines for `click.echo`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING

from click import style

from verify.certificate.coq_result import Export
from verify.render.terminal import counted, printable

if TYPE_CHECKING:
    from verify.certificate.diff import Diff
    from verify.certificate.recheck.remarks import Recheck

MAX_LINES = 100  # of one list
WITHOUT_POINT = "Coq is given no proof that the hypotheses can hold"


def diff_lines(found: "Diff") -> Iterator[str]:
    """The regressions, the other changes, and their counts."""
    yield from _listed("Regressions", "red", found.regressions)
    yield from _listed("Other changes", "blue", found.others)
    if found.regressions or found.others:
        yield style(change_counts(found), bold=True)
    else:
        yield "no change, apart from times and versions"


def change_counts(found: "Diff") -> str:
    """As in "1 regression, no other changes"."""
    return f"{counted(len(found.regressions), 'regression')}, {counted(len(found.others), 'other change')}"


def recheck_lines(found: "Recheck") -> Iterator[str]:
    """What is confirmed, what was not checked, the notes and the faults; last, whether the certificate is rejected."""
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
    yield style(f"Coq confirmed {coq_share(found)}", fg="green" if found.theorems else "yellow", bold=True)
    for opening, conditional in (("", False), ("given what they cite: ", True)):
        if names := ", ".join(printable(id) for id in found.theorems if (id in found.conditional) is conditional):
            yield from wrap(opening + names, 116, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    yield ""
    yield from _shortfalls(found, "Not confirmed by Coq")


def _shortfalls(found: Export, title: str) -> Iterator[str]:
    for heading, reasons in ((title, found.left_out), (WITHOUT_POINT, found.without_point)):
        yield from _listed(heading, "yellow", reasons.items(), names=len(reasons), lines=len(reasons))


def coq_share(found: Export) -> str:
    """How many results have a theorem, as in "3 of 4 proved or conditional results"."""
    total = len(found.theorems) + len(found.left_out)
    return f"{len(found.theorems):,} of {counted(total, 'proved or conditional result')}"


def export_lines(found: Export, folder: Path) -> Iterator[str]:
    """What was left out of the Coq project in `folder`, how much is in it, and what to do next."""
    yield from _shortfalls(found, "Left out")
    if found.untried:
        yield "Coq is not installed here. It may refuse a step on a box; `recheck --coq` names any such result."
    yield style(f"Exported {coq_share(found)}.", bold=True)
    yield printable(f"Read {folder / 'Statements.v'}. To have Coq check the proofs, run make in {folder}.")


def places_by_message(findings: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """For pairs of a place and a message, the places of which each message is said."""
    places = defaultdict[str, list[str]](list)
    for place, message in dict.fromkeys(findings):
        places[message].append(place)
    return places


def _listed(
    title: str, colour: str, findings: Iterable[tuple[str, str]], names: int = 100, lines: int = MAX_LINES
) -> Iterator[str]:
    """What is said of several places is said once, with their names, or only their number if there are more."""
    if places := places_by_message(findings):
        yield style(title, fg=colour, bold=True)
        for message, where in list(places.items())[:lines]:
            if len(where) > names:
                yield printable(f"  {where[0]} and {len(where) - 1:,} others: {message}")
            else:
                yield printable(f"  {', '.join(where)}: {message}")
        if len(places) > lines:
            yield f"  and {len(places) - lines:,} more"
        yield ""
