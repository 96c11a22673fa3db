"""What the first screen may say. It speaks for the paper only if every claim of it is there, unchanged."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PureWindowsPath
from urllib.parse import quote

from verify.certificate.model import ADVERSE, OPEN, Certificate, Result, Verdict
from verify.claims.claim import Statement
from verify.claims.files import listed
from verify.claims.library import claims_in, selected
from verify.claims.paper import Paper
from verify.formula.parser import rational
from verify.kernel.record import FOUND
from verify.render.found import reading
from verify.render.wording import assignment, tally
from verify.sharpness.model import Ceiling
from verify.tables.model import Printed

_HOW = {
    Verdict.PROVED: "proved outright",
    Verdict.CONDITIONAL: "proved from cited theorems",
    Verdict.TESTED: "only tested, which is not a proof",
}


@dataclass(frozen=True)
class Source:
    """One certificate of the page."""

    number: int
    name: str
    certificate: Certificate
    paper: Paper  # that of the page
    carried: Paper | None = None  # its own, which has the same title

    @property
    def files(self) -> list[str]:
        """Without their folders, since the page is sent on. A Windows path takes both kinds of slash."""
        return [PureWindowsPath(file).name for file in self.certificate.inputs.files]

    @property
    def inputs(self) -> str:
        given = self.certificate.inputs
        options = [("only", glob) for glob in given.only] + [("set", f"{k}={body}") for k, body in given.set.items()]
        numbers = {"seed": given.seed, "points": given.points, "digits": given.digits}
        options += [(key, str(value)) for key, value in numbers.items() if value is not None]
        return "; ".join([*self.files, *(f"{key} {value}" for key, value in options)])

    @cached_property
    def results(self) -> dict[str, Result]:
        return {result.id: result for result in self.certificate.results}

    @cached_property
    def sections(self) -> dict[str, list[Result]]:
        found: dict[str, list[Result]] = {}
        for result in self.certificate.results:
            section = PureWindowsPath(result.section).name if result.source else result.section  # a manuscript's file
            found.setdefault(section, []).append(result)
        return found

    @property
    def argument(self) -> str:
        """Its file on a command line."""
        return (
            f"CERTIFICATE-{self.number}.json" if self.name == f"certificate {self.number}" else shlex.quote(self.name)
        )

    @property
    def is_stranger(self) -> bool:
        """Whether it is of a user's files that use none of the paper's settings."""
        return bool(self.files) and not any(r.setting in self.paper.settings for r in self.certificate.results)

    @property
    def is_of_another_version(self) -> bool:
        """Whether the paper that it carries makes other claims than that of the page."""
        return self.carried is not None and _statements(self.carried) != _statements(self.paper)

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """For each lemma or claim, those whose proofs use it, directly or through lemmas that the search found."""
        lemmas = self.certificate.lemmas
        scripts = {key: lemma.steps for key, lemma in lemmas.items() if not key.startswith(FOUND)}
        scripts |= {r.id: r.proof.steps + r.proof.side for r in self.certificate.results if r.proof}
        found: dict[str, list[str]] = {}
        for user, steps in scripts.items():
            for key in reading(steps, lemmas).theorems:
                found.setdefault(key, []).append(user)
        return found

    def anchor(self, id: str, kind: str = "r") -> str:
        return f"{kind}{self.number}-{quote(id, safe='', errors='replace')}"


@dataclass(frozen=True)
class Group:
    """Results that are counted together."""

    source: Source
    label: str
    results: tuple[Result, ...]
    of_paper: bool  # they are about what the paper says, unchanged

    @property
    def counted(self) -> bool:
        """A table or a factor has a verdict, but is no claim."""
        return self.source.certificate.command not in ("table", "sharp")

    @cached_property
    def by_verdict(self) -> dict[Verdict, list[Result]]:
        """Of tables and factors, only the faults."""
        listed = [result for result in self.results if self.counted or is_fault(result)]
        return {verdict: same for verdict in Verdict if (same := [r for r in listed if overall(r) is verdict])}

    def anchor(self, verdict: Verdict) -> str:
        """Of the list of its results with this verdict."""
        return self.source.anchor(self.by_verdict[verdict][0].id, "all")


@dataclass(frozen=True)
class Summary:
    tone: Verdict | None  # its colour
    headline: str
    detail: str


def overall(result: Result) -> Verdict:
    """The verdict of `sharp` is about one model, but a factor below 1 in any other refutes the claim."""
    top = result.sharpness and result.sharpness.survey and result.sharpness.survey.tightest
    return Verdict.REFUTED if top and is_below_one(top) else result.verdict


def is_below_one(ceiling: Ceiling) -> bool:
    return bool(rational(ceiling.at_most) < 1)


def place(result: Result) -> str:
    """The file, without its folder, and the line of a number in a manuscript."""
    return f"{PureWindowsPath(result.source.file).name}:{result.source.line}" if result.source else ""


def is_fault(result: Result) -> bool:
    return overall(result) in ADVERSE


def groups(source: Source) -> Iterator[Group]:
    found: dict[tuple[str, bool], list[Result]] = {}
    for result in source.certificate.results:
        found.setdefault(_kind(source, result), []).append(result)
    changed = source.certificate.inputs.set
    for (label, of_paper), results in found.items():
        label += f", with {assignment(changed)}" if changed else ""
        yield Group(source, label, tuple(results), of_paper and not changed)


def _kind(source: Source, result: Result) -> tuple[str, bool]:
    """The label of the result's group, and whether the paper answers for it."""
    command, stated = source.certificate.command, _statements(source.paper)
    if command == "table":
        if not isinstance(result.table, Printed):
            return "Tables", False
        return "Tables of printed numbers", all(stated.get(row.id) == row.statement for row in result.table.rows)
    ours = _is_extension(result.id, source.paper)
    if command == "sharp":  # only a refutation bears on the claim itself
        return f"Sharp constant of {result.id}", not source.files and not ours and overall(result) is Verdict.REFUTED
    if command == "experiments" and (code := source.paper.code):
        return f"{code.experiments}: {'simulated figures' if result.figure else 'claims at the fits'}", True
    if source.files:
        return f"Claims in {', '.join(source.files)}", False
    if ours:
        return "Extensions: ours, not the paper’s", False
    if not source.certificate.inputs.set and stated.get(result.id) != result.statement:
        return "Claims that this release states otherwise" if source.paper.code else "Claims of another version", False
    return "The paper’s printed numbers" if result.formula else "The paper’s claims", True


@cache
def _statements(paper: Paper) -> dict[str, Statement]:
    claims = claims_in(paper, {}).claims
    return {id: claim.statement.pruned() for id, claim in claims.items() if not _is_extension(id, paper)}


def _is_extension(id: str, paper: Paper) -> bool:
    return bool(paper.heading.extensions and selected([id], listed(paper.heading.extensions)))


def summary(found: Sequence[Group], paper: Paper) -> Summary:
    audits = [group for group in found if group.source.certificate.command == "audit"]
    audited = [result for group in audits if group.of_paper for result in group.results]
    missing = len(_statements(paper).keys() - {result.id for result in audited})
    mixed = not paper.code and any(group.source.is_of_another_version for group in found)
    if audited and not missing and not mixed:
        return _of_paper(audited, [result for group in found if group.of_paper for result in group.results], paper)
    if mixed:
        why = "its certificates are of versions that make different claims"
    elif audited:
        why = f"of its {len(_statements(paper))} claims and printed numbers, {_are(missing)} not audited here"
    elif any(group.source.certificate.inputs.set and not group.source.files for group in audits):
        why = "the audit was run with --set, which changes its statements"
    else:
        why = "no certificate here audits its claims as they stand"
    results = [r for group in found for r in group.results if group.counted or is_fault(r)]
    noun = "claim" if len(results) == sum(len(group.results) for group in audits) else "result"
    tone, headline = _of_results(results, noun) if results else (None, "Certified values")
    if all(group.source.is_stranger for group in found):
        return Summary(tone, headline, f"In all: {tally(results)}." if len({*map(overall, results)}) > 1 else "")
    return Summary(tone, headline, f"This page gives no verdict on {paper.reference or 'the paper'} as a whole: {why}.")


def _of_paper(audited: Sequence[Result], bearing: Sequence[Result], paper: Paper) -> Summary:
    """Where certificates differ on a claim, the worse verdict stands."""
    if refuted := _ids(bearing, {Verdict.REFUTED}):
        detail = f"Of the results on what it says, {_are(len(refuted))} refuted."
        return Summary(Verdict.REFUTED, "The paper does not hold as stated", detail)
    if unsettled := _ids(bearing, OPEN):
        detail = f"Nothing in it is refuted, but of the results on what it says, {_are(len(unsettled))} unsettled."
        return Summary(Verdict.UNDECIDED, "The audit does not settle the paper", detail)
    weakest = {r.id: r for r in sorted(audited, key=lambda result: list(Verdict).index(result.verdict))}.values()
    trusted = sum(bool(r.cited) and r.verdict is Verdict.TESTED and not r.formula for r in weakest)
    claims = Counter(r.verdict for r in weakest if not r.formula) - Counter({Verdict.TESTED: trusted})
    numbers = [result.verdict for result in weakest if result.formula]
    parts = [f"{_are(claims[verdict])} {_HOW.get(verdict, verdict)}" for verdict in Verdict if claims[verdict]]
    parts += [f"{_are(trusted)} cited, and only tested"] if trusted else []
    right = numbers.count(Verdict.PROVED)
    share = "All" if right == len(numbers) else f"{right} of the"
    total = claims.total() + trusted
    sentences = [f"Of its {total} claim{'s' * (total > 1)}, {'; '.join(parts)}."] if total else []
    noun = "deterministic number" if paper.code else "audited number"  # only Python can simulate the others
    if numbers == [Verdict.PROVED]:
        sentences.append(f"The one {noun} that it prints is right.")
    elif numbers == [Verdict.PROVED] * 2:
        sentences.append(f"Both {noun}s that it prints are right.")
    elif numbers:
        sentences.append(f"{share} {len(numbers)} {noun}s that it prints are right.")
    detail = " ".join(sentences)
    if 2 * claims[Verdict.TESTED] > claims.total():
        return Summary(Verdict.TESTED, "Nothing in the paper is refuted, but most claims are only tested", detail)
    if not {*claims, *numbers} <= {Verdict.PROVED, Verdict.CONDITIONAL}:
        return Summary(Verdict.PROVED, "The paper holds up: nothing in it is refuted", detail)
    given = ", given the theorems that it cites" if claims[Verdict.CONDITIONAL] or trusted else ""
    return Summary(Verdict.PROVED, f"The paper holds{given}", detail)


def _of_results(results: Sequence[Result], noun: str) -> tuple[Verdict, str]:
    counts, total = Counter(map(overall, results)), len(results)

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


def _ids(results: Iterable[Result], verdicts: Iterable[Verdict]) -> set[str]:
    return {result.id for result in results if overall(result) in verdicts}


def _are(count: int) -> str:
    return f"{count} {'is' if count == 1 else 'are'}"
