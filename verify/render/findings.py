"""The outcome of `diff` and of `recheck`, as styled lines for `click.echo`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from click import style

from verify.certificate.changes import Finding
from verify.render.terminal import printable

if TYPE_CHECKING:
    from verify.certificate.diff import Diff
    from verify.certificate.recheck.remarks import Recheck
    from verify.jobs.export import Export

MAX_LINES = 100  # of one list


def diff_lines(found: "Diff") -> Iterator[str]:
    yield from _listed("Regressions", "red", found.regressions)
    yield from _listed("Other changes", "blue", found.others)
    if found.regressions or found.others:
        counts = _count(len(found.regressions), "regression"), _count(len(found.others), "other change")
        yield style(", ".join(counts), bold=True)
    else:
        yield "no change, apart from times and versions"


def recheck_lines(found: "Recheck") -> Iterator[str]:
    yield from _listed("Confirmed", "green", found.confirmed, names=3)
    yield from _listed("Not confirmed", "yellow", found.unconfirmed, names=3)
    yield from _listed("Take note", "yellow", found.notices)
    yield from _listed("Faults", "red", found.faults)
    if found.faults:
        yield style(f"rejected: {_count(len(found.faults), 'fault')}", fg="red", bold=True)
    else:
        notes = f"; {_count(len(found.notices), 'note')} above" if found.notices else ""
        yield style(f"confirmed, but for what is listed as not confirmed{notes}", bold=True)


def export_lines(found: "Export", folder: Path) -> Iterator[str]:
    for title, reasons in (
        ("Left out", found.left_out),
        ("Without a point that meets its hypotheses", found.without_point),
    ):
        yield from _listed(title, "yellow", [Finding(*item) for item in reasons.items()], names=len(reasons))
    if found.untried:
        yield "Coq is not installed here. It may refuse a step on a box; `rampcert recheck --coq` names any such result."
    total = _count(len(found.theorems) + len(found.left_out), "proved or conditional result")
    yield style(f"Exported {len(found.theorems)} of {total}.", bold=True)
    yield printable(f"Read {folder / 'Statements.v'}. To have Coq check the proofs, run make in {folder}.")


def _listed(title: str, colour: str, findings: Sequence[Finding], names: int = 100) -> Iterator[str]:
    """What is said of several places is said once, with their names, or only their number if there are more."""
    places = defaultdict[str, list[str]](list)
    for place, message in dict.fromkeys(findings):
        places[message].append(place)
    if places:
        yield style(title, fg=colour, bold=True)
        for message, where in list(places.items())[:MAX_LINES]:
            if len(where) > names:
                yield printable(f"  {len(where):,} places ({where[0]}, ...): {message}")
            else:
                yield printable(f"  {', '.join(where)}: {message}")
        if len(places) > MAX_LINES:
            yield f"  and {len(places) - MAX_LINES:,} more"
        yield ""


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
