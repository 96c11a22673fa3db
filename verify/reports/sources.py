"""The certificates of a page, and their results in the groups that its first screen counts."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PureWindowsPath
from urllib.parse import quote

from verify.certificate.model import ADVERSE, Certificate, Result, Verdict
from verify.claims.claim import Statement
from verify.claims.evidence import point_words
from verify.claims.files import listed
from verify.claims.library import claims_in, selected
from verify.claims.paper import Paper
from verify.formula.decimals import rational
from verify.kernel.proof import FOUND, Lemma
from verify.render.found_lemmas import outline
from verify.sharpness.model import Ceiling
from verify.tables.model import Printed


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
        """The names of the audited files, without their folders (by either slash), since the page is sent on."""
        return [PureWindowsPath(file).name for file in self.certificate.inputs.files]

    @property
    def inputs(self) -> str:
        """The run's files and options, in one line."""
        given = self.certificate.inputs
        options = [("only", glob) for glob in given.only] + [("set", f"{k}={body}") for k, body in given.set.items()]
        numbers = {"seed": given.seed, "points": given.points, "digits": given.digits}
        options += [(key, str(value)) for key, value in numbers.items() if value is not None]
        return "; ".join([*self.files, *(f"{key} {value}" for key, value in options)])

    @cached_property
    def results(self) -> dict[str, Result]:
        """The results, by id."""
        return {result.id: result for result in self.certificate.results}

    @cached_property
    def sections(self) -> dict[str, list[Result]]:
        """The results under the heading of each section; for a manuscript, of each file."""
        found: dict[str, list[Result]] = {}
        for result in self.certificate.results:
            section = PureWindowsPath(result.section).name if result.source else result.section  # a manuscript's file
            found.setdefault(section, []).append(result)
        return found

    @property
    def argument(self) -> str:
        """The certificate's file as a word of a command line."""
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
        return self.carried is not None and paper_statements(self.carried) != paper_statements(self.paper)

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """For each lemma or claim, those whose proofs use it, directly or through lemmas that the search found."""
        lemmas = self.certificate.lemmas
        scripts = {key: lemma.steps for key, lemma in lemmas.items() if not key.startswith(FOUND)}
        scripts |= {r.id: r.proof.steps + r.proof.side for r in self.certificate.results if r.proof}
        found: dict[str, list[str]] = {}
        for user, steps in scripts.items():
            for key in outline(steps, lemmas).theorems:
                found.setdefault(key, []).append(user)
        return found

    @cached_property
    def lemmas(self) -> dict[str, Lemma]:
        """The lemmas that get an entry of their own: those that are no result, and that the search did not make."""
        lemmas = self.certificate.lemmas.items()
        return {key: lemma for key, lemma in lemmas if not key.startswith(FOUND) and not self.is_also_lemma(key)}

    def is_also_lemma(self, id: str) -> bool:
        """Whether a lemma repeats this result. After --set it may not, since a lemma keeps its variables free."""
        lemma, result = self.certificate.lemmas.get(id), self.results.get(id)
        return bool(lemma and result and (result.proof or result.cited) and result.statement == lemma.statement)

    def anchor(self, id: str, kind: str = "r") -> str:
        """The HTML id of a result; with another `kind`, that of a lemma ("l"), constants ("c") or a list ("all")."""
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
        """Whether the first screen counts these results. A table or a factor has a verdict, but is no claim."""
        return self.source.certificate.command not in ("table", "sharp")

    @cached_property
    def by_verdict(self) -> dict[Verdict, list[Result]]:
        """The results under each verdict that occurs. Of tables and factors, only the faults are listed."""
        listed = [result for result in self.results if self.counted or is_fault(result)]
        return {verdict: same for verdict in Verdict if (same := [r for r in listed if overall(r) is verdict])}

    def anchor(self, verdict: Verdict) -> str:
        """The HTML id of the list of its results with this verdict."""
        return self.source.anchor(self.by_verdict[verdict][0].id, "all")


def overall(result: Result) -> Verdict:
    """A result's verdict on the page. That of `sharp` is about one model, but a factor below 1 in any other refutes."""
    top = result.sharpness and result.sharpness.survey and result.sharpness.survey.tightest
    return Verdict.REFUTED if top and is_below_one(top) else result.verdict


def is_below_one(ceiling: Ceiling) -> bool:
    """Whether this upper bound on a sharp factor shows the claim to be false."""
    return bool(rational(ceiling.at_most) < 1)


def place(result: Result) -> str:
    """The file, without its folder, and the line of a number in a manuscript."""
    return f"{PureWindowsPath(result.source.file).name}:{result.source.line}" if result.source else ""


def is_fault(result: Result) -> bool:
    """Whether a result is refuted, or is left open."""
    return overall(result) in ADVERSE


def groups(source: Source) -> Iterator[Group]:
    """A certificate's results in groups, such as the paper's claims, its printed numbers and the extensions."""
    found: dict[tuple[str, bool], list[Result]] = {}
    for result in source.certificate.results:
        found.setdefault(_kind(source, result), []).append(result)
    changed = source.certificate.inputs.set
    for (label, of_paper), results in found.items():
        label += f", with {point_words(changed)}" if changed else ""
        yield Group(source, label, tuple(results), of_paper and not changed)


def _kind(source: Source, result: Result) -> tuple[str, bool]:
    """The label of the result's group, and whether the paper answers for it."""
    command, stated = source.certificate.command, paper_statements(source.paper)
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
def paper_statements(paper: Paper) -> dict[str, Statement]:
    """The statement of each of the paper's claims and printed numbers, by id. Extensions are left out."""
    claims = claims_in(paper, {}).claims
    return {id: claim.statement.pruned() for id, claim in claims.items() if not _is_extension(id, paper)}


def _is_extension(id: str, paper: Paper) -> bool:
    return bool(paper.heading.extensions and selected([id], listed(paper.heading.extensions)))
