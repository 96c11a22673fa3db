"""A certificate as parts that can be confirmed independently, in any order and in any process."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from verify.arithmetic.rounding import MAX_DIGITS
from verify.certificate.changes import Finding, changes
from verify.certificate.model import Certificate, Result
from verify.certificate.papers import paper_of, record_of
from verify.certificate.recheck import identity
from verify.certificate.recheck.cited import confirm_cited
from verify.certificate.recheck.claims import confirm_claim, confirm_quadrature
from verify.certificate.recheck.points import require_plain
from verify.certificate.recheck.releases import CHECKS, Release, constants_digest
from verify.certificate.recheck.remarks import (
    FAULT,
    NOTICE,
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
from verify.errors import InputError, located
from verify.kernel.cite import algebraic_steps, lemmas_reached
from verify.tables import recheck as tables
from verify.tables.cells import Mark
from verify.tables.check import faults as table_faults
from verify.tables.check import verdict
from verify.tables.model import marks

Part = Callable[[], list[Placed]]

_CLAIM = {"statement", "admissible", "counterexample", "undefined_at", "undecided_at"}
# The evidence that each command gives. Any other would go unchecked, and so is refused.
_EVIDENCE = {
    "audit": {
        *_CLAIM,
        *CHECKS,
        "limits",
        "proof",
        "cited",
        "rests_on",
        "false_citations",
        "formula",
        "printed",
        "value",
        "source",
        "grids",
        "lemmas",
        "exact",
        "constants",
    },
    "sharp": {*_CLAIM, "factor", "sharpness"},
    "table": {"table"},
    "experiments": {*_CLAIM, "figure", "on_fits", "experiment", "fits"},
}
_HEADINGS = {"id", "verdict", "title", "section", "setting", "note", "reason"}
_HEADINGS |= {"format", "command", "paper", "inputs", "run", "results", "unstated"}


def parts(certificate: Certificate, default: Paper, trees: Path | None) -> list[Part]:
    """`default` is its paper unless it carries another, and `trees` is the tree file of the experiments."""
    try:
        paper = paper_of(certificate, default)
    except InputError as error:
        return [partial(list, [(FAULT, Finding("paper", str(error)))])]
    if faults := [(FAULT, finding) for finding in _impossible(certificate, paper)]:
        return [partial(list, faults)]
    shell = structs.replace(certificate, results=(), fits=(), constants=None)
    release = identity.release_of(certificate, paper)
    results = (partial(_result, result, shell, paper, release) for result in certificate.results)
    return [partial(_whole, certificate, paper, default, trees, release), *results]


def _impossible(certificate: Certificate, paper: Paper) -> Iterator[Finding]:
    """What no run would have accepted."""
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
) -> list[Placed]:
    places = {"certificate": _form(certificate), "paper": _paper(certificate, paper, default)}
    if certificate.command == "experiments" and paper.code:
        places["fits"] = paper.code.confirm_experiments(certificate, trees)
    elif certificate.command == "table":
        places["results"] = tables.coverage(certificate, paper)
    else:
        places["results"] = identity.coverage(certificate, paper, release)
    if certificate.command == "audit":
        places |= {"constants": _constants(certificate, paper, release), "lemmas": _lemmas(certificate, paper)}
        places["exact"] = _exact(certificate, paper)
    return [remark for place, remarks in places.items() for remark in placed(place, guarded("cannot check", remarks))]


def _paper(certificate: Certificate, paper: Paper, default: Paper) -> Remarks:
    if certificate.paper and certificate.paper != record_of(paper):
        yield FAULT, f"its title, authors or address are not those of the paper that it is about: {paper.heading.title}"
    if not paper.code:
        yield UNCONFIRMED, f"that its copy of the claims is faithful to: {paper.heading.title}"
        if paper.heading.title == default.heading.title or paper.heading.url == default.heading.url:
            yield NOTICE, "it has the title or address of the bundled paper, but is about the text that it carries"


def _constants(certificate: Certificate, paper: Paper, release: Release | None) -> Remarks:
    """An earlier release may have tabulated other constants, or defined them otherwise."""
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


def _result(result: Result, shell: Certificate, paper: Paper, release: Release | None) -> list[Placed]:
    if result.table:
        return placed(result.id, guarded("table", _confirm(result, shell, paper, release)))
    found = placed(result.id, guarded("statement", _confirm(result, shell, paper, release)))
    if result.quadrature and result.statement and Recheck.of(found).ok:
        found += placed(result.id, guarded("quadrature", confirm_quadrature(result.quadrature, result.statement)))
    return found


def _confirm(result: Result, shell: Certificate, paper: Paper, release: Release | None) -> Remarks:
    command, statement = shell.command, result.statement
    if stray := list(_stray(result, command)):
        yield from stray
    elif result.table:
        yield from tables.confirm_table(result, result.table, shell.inputs, paper)
    elif statement and (command != "audit" or result.grids) and (command != "experiments" or result.on_fits):
        yield from confirm_claim(result, statement, shell, paper)
        if command != "experiments":
            yield from identity.confirm_identity(result, statement, shell, paper, release)
    elif not result.figure or result.on_fits:  # A figure is confirmed together with the fits.
        yield FAULT, f"its {'table is' if command == 'table' else 'grids are' if statement else 'statement is'} missing"


def _exact(certificate: Certificate, paper: Paper) -> Remarks:
    """Those that a complete proof uses are checked with it."""
    idle = set(certificate.exact)
    for result in certificate.results:
        if idle and result.proof and result.statement and is_proof(result):
            with suppress(InputError):  # a fault of that result
                idle -= algebraic_steps(result.statement, result.proof, certificate.lemmas, paper).keys()
    if idle:
        yield UNCONFIRMED, f"the certificates that no complete proof uses, of which it has {len(idle):,}"


def _lemmas(certificate: Certificate, paper: Paper) -> Remarks:
    """Those that a complete proof uses are replayed with it."""
    lemmas = certificate.lemmas
    proofs = (result.proof for result in certificate.results if result.proof and is_proof(result))
    reached = {key for proof in proofs for key in lemmas_reached(proof.steps + proof.side, lemmas)}
    if idle := [key for key in lemmas if key not in reached]:
        yield UNCONFIRMED, f"those that no complete proof uses: {', '.join(idle)}"
    for key in sorted(reached):
        with located(key):
            require_plain(lemmas[key].statement)
    yield from confirm_cited(certificate, paper, sorted(key for key in reached if lemmas[key].cited))
    if not certificate.inputs.files:
        papers = identity.library_for(paper, certificate.inputs).usable
        for key in sorted(reached & papers.keys()):
            if unlike := changes(papers[key].statement.pruned(), lemmas[key].statement):
                yield NOTICE, f"{key} is not as this release states it: {unlike[0]}"
