"""The page's headline: a verdict on the paper if the certificates allow one, and otherwise a count of their results.

It speaks for the paper only if the audits, between them, have every claim and printed number of the paper, each stated
exactly as this release states it. A run with --set or of a user's file never counts towards that, and certificates of
versions that make different claims give no verdict. Where certificates differ on a claim, the worse verdict stands.
The experiments, the appendix's printed numbers and a sharp factor below 1 can count against the paper; extensions and
a user's own claims never do.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from verify.certificate.model import OPEN, Result, Verdict
from verify.claims.paper import Paper
from verify.render.terminal import counted
from verify.render.wording import tally
from verify.reports.sources import Group, is_fault, overall, paper_statements

_HOW = {
    Verdict.PROVED: "proved outright",
    Verdict.CONDITIONAL: "proved from cited theorems",
    Verdict.TESTED: "only tested, which is not a proof",
}


@dataclass(frozen=True)
class Headline:
    """The heading of the page, and the sentences under it."""

    tone: Verdict | None  # its colour
    title: str
    detail: str


def headline(groups: Sequence[Group], paper: Paper) -> Headline:
    """The headline for all the groups of results on a page."""
    audits = [group for group in groups if group.source.certificate.command == "audit"]
    audited = [result for group in audits if group.of_paper for result in group.results]
    missing = len(paper_statements(paper).keys() - {result.id for result in audited})
    if not paper.code and any(group.source.is_of_another_version for group in groups):
        why = "its certificates are of versions that make different claims"
    elif audited and not missing:
        bearing = [result for group in groups if group.of_paper for result in group.results]
        return _against_paper(bearing) or _for_paper(audited, paper)
    elif audited:
        why = f"of its {len(paper_statements(paper))} claims and printed numbers, {_are(missing)} not audited here"
    elif any(group.source.certificate.inputs.set and not group.source.files for group in audits):
        why = "the audit was run with --set, which changes its statements"
    else:
        why = "no certificate here audits its claims as they stand"
    results = [structs.replace(r, verdict=overall(r)) for g in groups for r in g.results if g.counted or is_fault(r)]
    noun = "claim" if len(results) == sum(len(group.results) for group in audits) else "result"
    tone, title = _of_results(results, noun) if results else (None, "Certified values")
    if all(group.source.is_stranger for group in groups):
        return Headline(tone, title, f"In all: {tally(results)}." if len({r.verdict for r in results}) > 1 else "")
    return Headline(tone, title, f"This page gives no verdict on {paper.reference or 'the paper'} as a whole: {why}.")


def _against_paper(bearing: Sequence[Result]) -> Headline | None:
    """The headline if any of the results that bear on the paper is refuted or unsettled."""
    if refuted := {result.id for result in bearing if overall(result) is Verdict.REFUTED}:
        detail = f"Of its own statements and numbers, {_are(len(refuted))} refuted."
        return Headline(Verdict.REFUTED, "The paper does not hold as stated", detail)
    if unsettled := {result.id for result in bearing if overall(result) in OPEN}:
        detail = f"Nothing in it is refuted, but of its own statements and numbers, {_are(len(unsettled))} unsettled."
        return Headline(Verdict.UNDECIDED, "The audit does not settle the paper", detail)
    return None


def _for_paper(audited: Sequence[Result], paper: Paper) -> Headline:
    """The headline if nothing speaks against the paper."""
    weakest = {r.id: r for r in sorted(audited, key=lambda result: list(Verdict).index(result.verdict))}.values()
    trusted = sum(bool(r.cited) and r.verdict is Verdict.TESTED and not r.formula for r in weakest)
    claims = Counter(r.verdict for r in weakest if not r.formula) - Counter({Verdict.TESTED: trusted})
    numbers = [result.verdict for result in weakest if result.formula]
    detail = f"{_on_claims(claims, trusted)} {_on_numbers(numbers, paper)}".strip()
    if 2 * claims[Verdict.TESTED] > claims.total():
        return Headline(Verdict.TESTED, "Nothing in the paper is refuted, but most claims are only tested", detail)
    if not {*claims, *numbers} <= {Verdict.PROVED, Verdict.CONDITIONAL}:
        return Headline(Verdict.PROVED, "The paper holds up: nothing in it is refuted", detail)
    given = ", given the theorems that it cites" if claims[Verdict.CONDITIONAL] or trusted else ""
    return Headline(Verdict.PROVED, f"The paper holds{given}", detail)


def _on_claims(claims: Counter[Verdict], trusted: int) -> str:
    parts = [f"{_are(claims[verdict])} {_HOW.get(verdict, verdict)}" for verdict in Verdict if claims[verdict]]
    parts += [f"{_are(trusted)} cited, and only tested"] if trusted else []
    return f"Of its {counted(claims.total() + trusted, 'claim')}, {'; '.join(parts)}." if parts else ""


def _on_numbers(numbers: list[Verdict], paper: Paper) -> str:
    noun = "deterministic number" if paper.code else "audited number"  # only Python can simulate the others
    if (right := numbers.count(Verdict.PROVED)) < len(numbers):
        return f"{right} of the {len(numbers)} {noun}s that it prints are right."
    few = "", f"The one {noun} that it prints is right.", f"Both {noun}s that it prints are right."
    return few[right] if right < len(few) else f"All {right} {noun}s that it prints are right."


def _of_results(results: Sequence[Result], noun: str) -> tuple[Verdict, str]:
    """The tone and the title of a headline that only counts."""
    counts, total = Counter(result.verdict for result in results), len(results)

    def share(count: int, state: str) -> str:
        if total == 1:
            return f"The {noun} is {state}"
        return f"{count} of {total} {noun}s {'is' if count == 1 else 'are'} {state}"

    if counts[Verdict.REFUTED]:
        return Verdict.REFUTED, share(counts[Verdict.REFUTED], "refuted")
    if unsettled := sum(counts[verdict] for verdict in OPEN):
        return Verdict.UNDECIDED, share(unsettled, "unsettled")
    if counts[Verdict.PROVED] == total:
        return Verdict.PROVED, share(total, "proved")
    return Verdict.TESTED, share(1, "not refuted") if total == 1 else f"None of {total} {noun}s is refuted"


def _are(count: int) -> str:
    return f"{count} {'is' if count == 1 else 'are'}"
