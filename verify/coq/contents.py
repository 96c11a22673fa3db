"""From a certificate to the statements and proofs of a Coq project, and the reason for each result that has none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

from verify.certificate.model import Certificate, Result, Verdict
from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.script import Script
from verify.coq import theorems
from verify.coq.items import Item, ItemWriter, noting_failure, require_well_formed
from verify.coq.statements.modules import Entry, Header, Statements, statements
from verify.coq.syntax import NotExportedError, distinct, identifier
from verify.errors import InputError, excerpt
from verify.kernel.cite import cited_in, outside_theorems
from verify.kernel.side_conditions import side_conditions
from verify.parallel import Progress

CLAIMS, SIDES = "Statements", "Citations"  # the files


@dataclass(frozen=True)
class Theorem:
    """One line of Theorems.v: a statement, and the item that proves it."""

    id: str  # of its result
    name: str
    path: str  # of its statement
    item: str
    is_point: bool = False  # it says that the result's hypotheses can hold


@dataclass
class Contents:
    """All that is exported from one certificate, before it is laid out in files."""

    claims: Statements
    citations: Statements  # the side conditions under which outside theorems apply
    additions: tuple[str, ...] = ()  # to the paper: claim files, and what --set changed
    entries: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by a result's id, the names of its statements
    items: dict[str, Item] = field(default_factory=dict)
    theorems: list[Theorem] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # by a result's id, why it has no theorem
    without_point: dict[str, str] = field(default_factory=dict)


def holding(certificate: Certificate) -> list[Result]:
    """The results that are proved or conditional."""
    return [r for r in certificate.results if r.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)]


def contents(certificate: Certificate, paper: Paper, progress: Progress) -> Contents:
    """State and prove each result that holds. One that cannot be exported is noted with its reason."""
    if twice := [id for id, count in Counter(result.id for result in certificate.results).items() if count > 1]:
        raise InputError(f"the certificate has several results with the id {excerpt(twice[0])}; run the audit again")
    results, left_out, names = holding(certificate), dict[str, str](), set[str]()
    titles = {result.id: distinct(identifier(result.id), names) for result in results}
    cited = {
        key: Entry(distinct(f"{identifier(key)}_cited", names), f"Assumed: {key}, from {lemma.cited}", lemma.statement)
        for key, lemma in certificate.lemmas.items()
        if lemma.cited
    }
    parts: dict[str, list[_Part]] = {}
    for result in results:
        with noting_failure(left_out, result.id):
            parts[result.id] = list(_parts(result, titles[result.id], certificate, paper, cited, names))
    files = {file: _stated([p for own in parts.values() for p in own if p.file == file]) for file in (CLAIMS, SIDES)}
    entries = {id: [part.entry.name for part in own] for id, own in parts.items()}
    inputs = certificate.inputs
    additions = *(PurePath(name).name for name in inputs.files), *(f"--set {k}={v}" for k, v in inputs.set.items())
    writer = ItemWriter(certificate)
    made = Contents(files[CLAIMS], files[SIDES], additions, entries, writer.items, left_out=left_out)
    for done, result in enumerate(results):
        progress(done, len(results), result.id)
        if own := parts.get(result.id):
            with noting_failure(left_out, result.id):
                made.theorems += [_theorem(writer, result.id, part, files[part.file]) for part in own]
            if result.id not in left_out and (header := made.claims.headers[titles[result.id]]).premises:
                with noting_failure(made.without_point, result.id):
                    title = distinct(f"{titles[result.id]}_can_hold", names)
                    made.theorems.append(_point(writer, result, own[0].entry, header, title))
    return made


@dataclass(frozen=True)
class _Part:
    """A result's own statement, or the side conditions of its citations."""

    file: str
    entry: Entry
    cites: tuple[Entry, ...]
    steps: Script | None  # None for a statement about fixed numbers


def _parts(
    result: Result, title: str, certificate: Certificate, paper: Paper, cited: Mapping[str, Entry], names: set[str]
) -> Iterator[_Part]:
    """What Coq must prove of a result. Raises NotExportedError or InputError if that cannot be stated."""

    def part(file: str, name: str, statement: Statement, steps: Script | None) -> _Part:
        cites = tuple(cited[key] for key in cited_in(steps or (), certificate.lemmas))
        heading = f"{result.id}: {result.title}" if result.title else result.id
        if file == CLAIMS and (outside := ", ".join(outside_theorems(statement, paper))):
            heading += f". Conditional: Coq proves only this implication, whose last hypotheses come from {outside}"
        entry = Entry(name, heading, statement.pruned(), result.setting, tuple(one.name for one in cites))
        if result.verdict is Verdict.PROVED and (cites or statement.chance):
            raise NotExportedError("it is called proved, but rests on what it cites")
        for one in (*cites, entry):
            require_well_formed(one.statement)
        _stated([made := _Part(file, entry, cites, steps)])  # refuses what Coq cannot be given
        return made

    if not result.statement:
        raise NotExportedError("the certificate has no statement for it")
    yield part(CLAIMS, title, result.statement, result.proof.steps if result.proof else None)
    if result.statement.chance:
        name, steps = distinct(f"{title}_side_conditions", names), result.proof.side if result.proof else ()
        yield part(SIDES, name, side_conditions(result.statement, paper), steps)


def _stated(parts: Sequence[_Part]) -> Statements:
    cited = {one.name: one for part in parts for one in part.cites}
    return statements([*cited.values(), *(part.entry for part in parts)])


def _theorem(writer: ItemWriter, id: str, part: _Part, file: Statements) -> Theorem:
    entry, header = part.entry, file.headers[part.entry.name]
    proved, cited = writer.lemma(id, entry.statement, part.steps), [*writer.cited(part.steps).values()]
    name, path = f"{entry.name}'stated", f"{part.file}.{header.path}"
    proof = partial(theorems.theorem, proved, entry.statement, header, cited)
    writer.add(name, lambda name_of: f"Lemma {name} : {path}.\n{proof(name_of)}", (proved,))
    return Theorem(id, entry.name, path, name)


def _point(writer: ItemWriter, result: Result, entry: Entry, header: Header, title: str) -> Theorem:
    name, path = f"{entry.name}'point", f"Points.{header.path}"
    proof = partial(theorems.point, entry.statement, header, result.admissible or {})
    writer.add(name, lambda name_of: f"Lemma {name} : {path}.\n{proof(name_of)}")
    return Theorem(result.id, title, path, name, is_point=True)
