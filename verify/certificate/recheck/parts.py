"""Confirming a certificate in independent parts, which may run in any process: the whole, and batches of results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from verify.arithmetic.rounding import MAX_DIGITS
from verify.certificate.changes import Finding
from verify.certificate.model import Certificate, Result
from verify.certificate.papers import paper_of, record_of
from verify.certificate.recheck import provenance
from verify.certificate.recheck.claims import confirm_claim, confirm_quadrature
from verify.certificate.recheck.lemmas import confirm_lemmas
from verify.certificate.recheck.releases import CHECKS, Release, constants_digest
from verify.certificate.recheck.remarks import (
    FAULT,
    NOTICE,
    UNCHECKABLE,
    UNCONFIRMED,
    Placed,
    Recheck,
    Remarks,
    guarded,
    has_fault,
    outcome,
    placed,
)
from verify.certificate.recheck.verdicts import is_proof
from verify.claims.paper import Paper
from verify.errors import InputError
from verify.kernel.cite import algebraic_steps
from verify.parallel import Progress, workers
from verify.tables import recheck as tables
from verify.tables.cells import Mark
from verify.tables.check import faults as table_faults
from verify.tables.check import verdict
from verify.tables.model import marks

RESULTS_FOR_A_WORKER = 8  # fewer are done before another process has started
BATCHES_FOR_A_WORKER = 8  # each is sent the tables of lemmas and exact certificates, which grow with the results

Checked = tuple[list[Placed], set[str]]  # remarks, and the keys of the exact certificates that were used

_CLAIM = {"statement", "admissible", "counterexample", "undefined_at", "undecided_at"}
_PROOF = {"proof", "cited", "rests_on", "false_citations", "lemmas", "exact"}
_PRINTED = {"formula", "printed", "value", "source"}
# The evidence that each command gives. Any other would go unchecked, and so is refused.
_EVIDENCE = {
    "audit": {*_CLAIM, *CHECKS, *_PROOF, *_PRINTED, "limits", "grids", "constants"},
    "sharp": {*_CLAIM, "factor", "sharpness"},
    "table": {"table"},
    "experiments": {*_CLAIM, "figure", "on_fits", "experiment", "fits"},
}
_HEADINGS = {"id", "verdict", "title", "section", "setting", "note", "reason"}
_HEADINGS |= {"format", "command", "paper", "inputs", "run", "results", "unstated"}


def confirm(
    certificate: Certificate, default: Paper, trees: Path | None, jobs: int, progress: Progress
) -> list[Placed]:
    """All that there is to say of a certificate, without a search.

    `default` is its paper unless it carries another, and `trees` is the tree file of the experiments.
    """
    try:
        paper = paper_of(certificate, default)
    except InputError as error:
        return [(FAULT, Finding("paper", str(error)))]
    if faults := [(FAULT, finding) for finding in _impossible(certificate, paper)]:
        return faults
    shell, results = structs.replace(certificate, results=(), fits=(), constants=None), certificate.results
    release = provenance.release_of(certificate, paper)
    jobs = min(jobs, 1 + len(results) // RESULTS_FOR_A_WORKER)
    with workers(jobs) as pool:
        size = 1 + len(results) // (BATCHES_FOR_A_WORKER * jobs)
        tasks = [partial(_whole, certificate, paper, default, trees, release)]
        tasks += [partial(_batch, results[i : i + size], shell, paper, release) for i in range(0, len(results), size)]
        checked = pool.map(tasks, lambda done, _: progress(done, len(tasks), ""))
    remarks = [remark for found, _ in checked for remark in found]
    idle = set(certificate.exact).difference(*(used for _, used in checked))
    if idle and certificate.command == "audit":
        message = f"the certificates that no complete proof uses, of which it has {len(idle):,}"
        remarks.append((UNCONFIRMED, Finding("exact", message)))
    return remarks


def _impossible(certificate: Certificate, paper: Paper) -> Iterator[Finding]:
    """The commands and inputs that no run would have accepted."""
    command, inputs = certificate.command, certificate.inputs
    if command not in _EVIDENCE:
        yield Finding("command", f"it must be one of {', '.join(_EVIDENCE)}")
    if (command == "experiments" and not paper.code) or (paper.base and (command != "table" or not inputs.files)):
        yield Finding("paper", f"`rampcert {command}` does not run on the files that it carries")
    if command != "experiments" and not 1 <= (inputs.digits or 0) <= MAX_DIGITS:
        yield Finding("inputs", f"digits must be between 1 and {MAX_DIGITS:,}")
    if command != "table" and inputs.seed is None:
        yield Finding("inputs", "the seed is missing")
    if inputs.points is not None and inputs.points < 1:
        yield Finding("inputs", "points must be at least 1")


def _whole(
    certificate: Certificate, paper: Paper, default: Paper, trees: Path | None, release: Release | None
) -> Checked:
    """Remarks on all that belongs to no single result."""
    places = {"certificate": _form(certificate), "paper": _paper(certificate, paper, default)}
    if certificate.command == "experiments" and paper.code:
        places["fits"] = paper.code.confirm_experiments(certificate, trees)
    elif certificate.command == "table":
        places["results"] = tables.coverage(certificate, paper)
    else:
        places["results"] = provenance.coverage(certificate, paper, release)
    if certificate.command == "audit":
        places |= {"constants": _constants(certificate, paper, release), "lemmas": confirm_lemmas(certificate, paper)}
    found = (placed(place, guarded("cannot check", remarks)) for place, remarks in places.items())
    return [remark for remarks in found for remark in remarks], set()


def _paper(certificate: Certificate, paper: Paper, default: Paper) -> Remarks:
    if certificate.paper and certificate.paper != record_of(paper):
        yield FAULT, f"its title, authors or address are not those of the paper that it is about: {paper.heading.title}"
    if not paper.code:
        yield UNCONFIRMED, f"that its copy of the claims is faithful to: {paper.heading.title}"
        if paper.heading.title == default.heading.title or paper.heading.url == default.heading.url:
            yield NOTICE, "it has the title or address of the bundled paper, but is about the text that it carries"


def _constants(certificate: Certificate, paper: Paper, release: Release | None) -> Remarks:
    """Remarks on an audit's constants. An earlier release may have tabulated others, or defined them otherwise."""
    found, table, inputs = list(tables.confirm_constants(certificate, paper)), certificate.constants, certificate.inputs
    if not (has_fault(found) and release and table and constants_digest(table) == release.constants):
        yield from found
    elif inputs.only or (table.plan.set, table.digits) != (inputs.set, inputs.digits):
        yield FAULT, "their parameters or digits are not those that the inputs ask for"
    elif any(mark is Mark.UNDECIDED for mark, _ in marks(table)):
        yield FAULT, "some lack a value"
    else:
        yield from (again := list(outcome(table_faults(table, verdict(table)[0]), tables.ENTRIES)))
        if not has_fault(again):
            yield NOTICE, f"they are those of release {release.version}, and not this release's"


def _form(certificate: Certificate) -> Remarks:
    yield from _stray(certificate, certificate.command)
    if not certificate.results and not certificate.fits:
        yield FAULT, "it has no results"
    for id, count in Counter(result.id for result in certificate.results).items():
        if count > 1:
            yield FAULT, f"it has {count} results for {id}"
    yield UNCONFIRMED, "the wording of titles, notes and reasons"


def _stray(record: Certificate | Result, command: str) -> Remarks:
    for field in record.__struct_fields__:
        if field not in _HEADINGS | _EVIDENCE[command] and getattr(record, field) not in (None, "", (), {}):
            yield FAULT, f"{field}: `rampcert {command}` gives no such evidence"


def _batch(results: Sequence[Result], shell: Certificate, paper: Paper, release: Release | None) -> Checked:
    """Confirm some results. `shell` is the certificate without its results."""
    remarks, used = list[Placed](), set[str]()
    for result in results:
        remarks += _result(result, shell, paper, release)
        if shell.exact and result.proof and result.statement and is_proof(result):
            with suppress(*UNCHECKABLE):  # already a fault of this result
                used.update(algebraic_steps(result.statement, result.proof, shell.lemmas, paper))
    return remarks, used


def _result(result: Result, shell: Certificate, paper: Paper, release: Release | None) -> list[Placed]:
    if result.table:
        return placed(result.id, guarded("table", _evidence(result, shell, paper, release)))
    found = placed(result.id, guarded("statement", _evidence(result, shell, paper, release)))
    if result.quadrature and result.statement and Recheck.of(found).ok:
        found += placed(result.id, guarded("quadrature", confirm_quadrature(result.quadrature, result.statement)))
    return found


def _evidence(result: Result, shell: Certificate, paper: Paper, release: Release | None) -> Remarks:
    command, statement = shell.command, result.statement
    if stray := list(_stray(result, command)):
        yield from stray
    elif result.table:
        yield from tables.confirm_table(result, result.table, shell.inputs, paper)
    elif statement and (command != "audit" or result.grids) and (command != "experiments" or result.on_fits):
        yield from confirm_claim(result, statement, shell, paper)
        if command != "experiments":
            yield from provenance.confirm_identity(result, statement, shell, paper, release)
    elif not result.figure or result.on_fits:  # A figure is confirmed together with the fits.
        missing = "table is" if command == "table" else "grids are" if statement else "statement is"
        yield FAULT, f"its {missing} missing"
