"""From a certificate to the items of a Coq project, and the reason for each result that has none."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath

import msgspec

from verify.certificate.model import Certificate, Result, Verdict
from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.script import Script
from verify.coq import theorems
from verify.coq.proofs import Sources
from verify.coq.readable import ranges
from verify.coq.statements import Entry, Stated, Statements, statements
from verify.coq.syntax import NotExportedError, distinct, identifier
from verify.coq.terms import SmallLemma, apply
from verify.errors import InputError
from verify.formula.parser import excerpt, is_name
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.cite import cited_in, outside_theorems, side_conditions
from verify.kernel.replay import MAX_DEPTH, used
from verify.kernel.rules import begin, finished
from verify.parallel import Progress

CLAIMS, SIDES = "Statements", "Citations"  # the files


@dataclass(frozen=True)
class Item:
    """Some Coq text that defines `name`."""

    name: str
    text: str
    lemmas: tuple[SmallLemma, ...]
    needs: tuple[str, ...] = ()  # the names of earlier items


@dataclass(frozen=True)
class Theorem:
    id: str  # of its result
    name: str
    path: str  # of its statement
    item: str
    is_point: bool = False  # it says that the result's hypotheses can hold


@dataclass
class Contents:
    claims: Statements
    citations: Statements  # the side conditions under which outside theorems apply
    additions: tuple[str, ...] = ()  # to the paper: claim files, and what --set changed
    entries: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by a result's id, the names of its statements
    items: dict[str, Item] = field(default_factory=dict)
    theorems: list[Theorem] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # by a result's id, why it has no theorem
    without_point: dict[str, str] = field(default_factory=dict)


def small_name(lemma: SmallLemma) -> str:
    return "step_" + sha256(f"{lemma.statement}{lemma.tactic}".encode()).hexdigest()[:12]


def holding(certificate: Certificate) -> list[Result]:
    return [r for r in certificate.results if r.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)]


def contents(certificate: Certificate, paper: Paper, progress: Progress) -> Contents:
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
        with _noting(left_out, result.id):
            parts[result.id] = list(_parts(result, titles[result.id], certificate, paper, cited, names))
    files = {file: _stated([p for own in parts.values() for p in own if p.file == file]) for file in (CLAIMS, SIDES)}
    entries = {id: [part.entry.name for part in own] for id, own in parts.items()}
    inputs = certificate.inputs
    additions = *(PurePath(name).name for name in inputs.files), *(f"--set {k}={v}" for k, v in inputs.set.items())
    made = Contents(files[CLAIMS], files[SIDES], additions, entries, left_out=left_out)
    exporter = _Exporter(certificate, made.items)
    for done, result in enumerate(results):
        progress(done, len(results), result.id)
        if result.id in parts:
            with _noting(left_out, result.id):
                made.theorems += [exporter.theorem(result.id, part, files[part.file]) for part in parts[result.id]]
        if result.id not in left_out and (stated := made.claims.stated[titles[result.id]]).premises:
            with _noting(made.without_point, result.id):
                title = distinct(f"{titles[result.id]}_can_hold", names)
                made.theorems.append(exporter.point(result, parts[result.id][0].entry, stated, title))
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
    def part(file: str, name: str, statement: Statement, steps: Script | None) -> _Part:
        cites = tuple(cited[key] for key in cited_in(steps or (), certificate.lemmas))
        heading = f"{result.id}: {result.title}" if result.title else result.id
        if file == CLAIMS and (outside := ", ".join(outside_theorems(statement, paper))):
            heading += f". Conditional: Coq proves only this implication, whose last hypotheses come from {outside}"
        entry = Entry(name, heading, statement.pruned(), result.setting, tuple(one.name for one in cites))
        if result.verdict is Verdict.PROVED and (cites or statement.chance):
            raise NotExportedError("it is called proved, but rests on what it cites")
        for one in (*cites, entry):
            _require_well_formed(one.statement)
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


def _require_well_formed(statement: Statement) -> None:
    """A certificate is anyone's text. Its names go into Coq as they are, and one bad statement would stop them all."""
    scope = statement.scope()
    for word in statement.variables:
        if not is_name(word) or statement.variables.count(word) > 1 or word in scope.definitions:
            raise InputError(f"{excerpt(word)} is not the name of a variable, or is given twice")
    for source in (*ranges(statement), *statement.assume, statement.show):
        scope.condition(source)


@contextmanager
def _noting(reasons: dict[str, str], id: str) -> Iterator[None]:
    try:
        yield
    except (NotExportedError, InputError) as error:
        reasons[id] = str(error)
    except (TooLargeError, RecursionError):
        reasons[id] = "it is too large"


@dataclass
class _Exporter:
    certificate: Certificate
    items: dict[str, Item]
    _proofs: dict[bytes, str] = field(default_factory=dict)
    _failures: dict[str, str] = field(default_factory=dict)
    _names: set[str] = field(default_factory=set)

    def item(self, name: str, write: Callable[[theorems.NameOf], str], needs: tuple[str, ...] = ()) -> str:
        lemmas: dict[SmallLemma, str] = {}
        text = write(lambda lemma: lemmas.setdefault(lemma, small_name(lemma)))
        self.items[name] = Item(name, text, tuple(lemmas), needs)
        return name

    def proof(self, id: str, statement: Statement, steps: Script | None, depth: int = 0) -> str:
        """The name of the lemma for a script; without one, for a statement about fixed numbers."""
        key = msgspec.json.encode((statement.pruned(), steps))
        if key not in self._proofs:
            name = self._proofs[key] = distinct(f"{identifier(id)}'lemma", self._names)
            self._failures[name] = "its lemmas use each other in a circle, or too deeply"
            if depth <= MAX_DEPTH:
                with _noting(self._failures, name):
                    self._lemma(name, statement, steps, depth)
        if (name := self._proofs[key]) not in self.items:
            raise NotExportedError(self._failures[name])
        return name

    def _lemma(self, name: str, statement: Statement, steps: Script | None, depth: int) -> None:
        _require_well_formed(statement.pruned())
        table = self.certificate.lemmas
        direct = {key: table[key] for key in used(steps or ()) if key in table}
        cited = {key: theorems.cited_hypothesis(table[key].statement) for key in cited_in(steps or (), table)}
        names = {
            key: self.proof(key, one.statement, one.steps, depth + 1) for key, one in direct.items() if not one.cited
        }
        terms = {
            key: apply(word, *(cited[k] for k in cited_in(direct[key].steps, table))) for key, word in names.items()
        }
        sources = Sources(self.certificate.exact, terms | cited, frozenset(cited))
        known = {key: one.statement for key, one in direct.items()}
        record = (begin(statement, {}) if steps is None else finished(statement, steps, known)).record

        def write(name_of: theorems.NameOf) -> str:
            return theorems.lemma(name, statement, record, [*cited.values()], sources, name_of, numeric=steps is None)

        self.item(name, write, tuple(names.values()))

    def theorem(self, id: str, part: _Part, file: Statements) -> Theorem:
        entry, steps, stated = part.entry, part.steps, file.stated[part.entry.name]
        proved, name, path = (
            self.proof(id, entry.statement, steps),
            f"{entry.name}'stated",
            f"{part.file}.{stated.path}",
        )
        table = self.certificate.lemmas
        cited = [theorems.cited_hypothesis(table[key].statement) for key in cited_in(steps or (), table)]

        def write(name_of: theorems.NameOf) -> str:
            return f"Lemma {name} : {path}.\n" + theorems.theorem(proved, entry.statement, stated, cited, name_of)

        return Theorem(id, entry.name, path, self.item(name, write, (proved,)))

    def point(self, result: Result, entry: Entry, stated: Stated, title: str) -> Theorem:
        name, path = f"{entry.name}'point", f"Points.{stated.path}"

        def write(name_of: theorems.NameOf) -> str:
            return f"Lemma {name} : {path}.\n" + theorems.point(
                entry.statement, stated, result.admissible or {}, name_of
            )

        return Theorem(result.id, title, path, self.item(name, write), is_point=True)
