"""Whether a certificate is about what it seems to be about: the paper's statements, and all that its inputs select.

A result can follow from its own statement and still mislead. If the inputs name no file, anything that is not as this
release has it is a fault, unless the whole certificate is as one earlier release had it. That is a notice, as is
whatever --set changed, and a file's claim that looks like the paper's. The version that a certificate names plays no
part. Statements are compared as parsed formulas, and the order of hypotheses counts only for an undefined result.
"""

from collections.abc import Iterable, Mapping
from functools import cache

from msgspec import structs

from verify.certificate.changes import changes, redefinitions
from verify.certificate.model import Certificate, Inputs, Result
from verify.certificate.recheck.releases import CHECKS, Release, checks_asked, released_library, releases, result_digest
from verify.certificate.recheck.remarks import (
    CONFIRMED,
    FAULT,
    NOTICE,
    UNCONFIRMED,
    Remarks,
    guarded,
    has_fault,
    outcome,
)
from verify.claims.claim import Claim, Statement
from verify.claims.dependence import own_formulas, refuse_hidden_in
from verify.claims.library import Library, claims_in, selected
from verify.claims.paper import Paper
from verify.claims.printed import printed_digits
from verify.claims.problem import problem
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.errors import InputError, excerpt
from verify.formula.parser import parse
from verify.sharpness.instance import as_comparison, at_model, is_strict, model_setting, with_relation

_COMPLETE = "no claim that the run asked for is missing"
NOT_PAPERS = "its statement is not the paper's"


def library_for(paper: Paper, inputs: Inputs, release: Release | None = None) -> Library:
    """The paper's claims as a run with these inputs saw them, in this release or in an earlier one."""
    overrides = {} if inputs.files else inputs.set
    return _released(paper, release.version, tuple(overrides.items())) if release else claims_in(paper, overrides)


@cache
def _released(paper: Paper, version: str, overrides: tuple[tuple[str, str], ...]) -> Library:
    release = next(release for release in releases(paper) if release.version == version)
    return released_library(paper, release, dict(overrides))


def release_of(certificate: Certificate, paper: Paper) -> Release | None:
    """A release whose claims, as the inputs select and change them, are exactly those of an audit or of `sharp`."""
    if certificate.inputs.files or certificate.command not in ("audit", "sharp"):
        return None
    ids, globs = {result.id for result in certificate.results}, certificate.inputs.only
    for release in releases(paper):
        same_claims = selected(release.claims, globs) == ids and all(selected(release.claims, [glob]) for glob in globs)
        if same_claims and all(_is_of(release, result, certificate, paper) for result in certificate.results):
            return release
    return None


def _is_of(release: Release, result: Result, certificate: Certificate, paper: Paper) -> bool:
    if certificate.command == "audit" and not certificate.inputs.set:
        return result_digest(result) == release.claims[result.id]

    def compare() -> Remarks:
        if result.statement and result.id in library_for(paper, certificate.inputs, release).claims:
            yield from _compared(result, result.statement, certificate, paper, release)
        else:
            yield FAULT, "the release's claim cannot be built"

    return not has_fault(guarded("statement", compare()))


def coverage(certificate: Certificate, paper: Paper, release: Release | None) -> Remarks:
    """Remarks on whether an audit, or `sharp`, has just the results asked for. `release` is from `release_of`."""
    inputs = certificate.inputs
    if inputs.files:
        yield UNCONFIRMED, f"that the results are the claims of {', '.join(inputs.files)}, and all of them"
        if not paper.code:
            yield NOTICE, "it audits claim files on top of its paper, and not the paper itself"
        return
    library, ids = library_for(paper, inputs), [result.id for result in certificate.results]
    if release:
        yield CONFIRMED, _COMPLETE
        if new := sorted(selected(library.claims, inputs.only) - {*ids}):
            yield NOTICE, f"it has the claims of release {release.version}; this release adds {', '.join(new)}"
        if gone := [id for id in ids if id not in library.claims]:
            yield NOTICE, f"it has the claims of release {release.version}; this release drops {', '.join(gone)}"
    else:
        yield from same_ids(certificate, [claim.id for claim in library.select(inputs.only)])
    count = len(ids) if release else len(library.select(inputs.only))
    if certificate.command == "audit" and count < len(library.claims):
        yield NOTICE, f"it covers only {count} of the paper's {len(library.claims)} claims"
    if certificate.command == "audit" and certificate.unstated != library.unstated:
        yield NOTICE, "its list of what the paper leaves unstated is not this release's"


def same_ids(certificate: Certificate, expected: list[str]) -> Remarks:
    """A fault for each expected id that the certificate lacks, and for each other id that it has."""
    ids, asked = dict.fromkeys(result.id for result in certificate.results), set(expected)
    faults = [f"{id} is missing, though the run asked for it" for id in expected if id not in ids]
    faults += [f"{id} is not among the claims that the run asked for" for id in ids if id not in asked]
    yield from outcome(faults, _COMPLETE)


def confirm_identity(
    result: Result, statement: Statement, certificate: Certificate, paper: Paper, release: Release | None
) -> Remarks:
    """Remarks on whether a result of an audit, or of `sharp`, is the claim that its id and title suggest.

    `release` is from `release_of`.
    """
    inputs = certificate.inputs
    found = list(guarded("statement", _compared(result, statement, certificate, paper, None)))
    if release and has_fault(found):
        changed = ", with the run's --set" if inputs.set else ""
        stated = f"its statement is that of release {release.version}{changed}"
        yield NOTICE, f"{stated}. This release states the claim otherwise; see `rampcert explain {result.id}`"
    else:
        yield from found
    titled = _titled_digits(result)
    if result.printed and titled != result.printed.digits:
        if paper.code and not inputs.files:  # whose titles all give the digits
            yield FAULT, f"title: {excerpt(result.title)} does not give the printed digits {result.printed.digits}"
        elif titled:
            yield NOTICE, f"its title says {titled}, but its statement is about the digits {result.printed.digits}"
    if result.quadrature and not inputs.files and result.quadrature.digits != inputs.digits:
        yield FAULT, "quadrature: its digits are not those asked for"


def _compared(
    result: Result, statement: Statement, certificate: Certificate, paper: Paper, release: Release | None
) -> Remarks:
    compare = _of_audit if certificate.command == "audit" else _of_sharp
    return compare(result, statement, certificate.inputs, paper, release)


def _of_audit(result: Result, statement: Statement, inputs: Inputs, paper: Paper, release: Release | None) -> Remarks:
    original = library_for(paper, Inputs(), release).claims.get(result.id)
    if inputs.files or original is None:
        yield from _of_claim_file(result, statement, original.statement if original else None, paper)
        _refuse_hidden_dependence(statement, result.setting, paper)
        return
    claim = library_for(paper, inputs, release).claim(result.id)
    yield from statement_changes(statement, claim.statement, original.statement)
    if result.undefined_at is not None and statement.hypotheses != claim.statement.hypotheses:
        yield FAULT, "assume: a hypothesis need only be defined where those before it hold, so the order must stay"
    yield from _labels(result, claim)
    for field in CHECKS:
        if (wanted := field in checks_asked(claim)) != bool(getattr(result, field)):
            yield FAULT, f"{field}: the paper's claim {'asks for this check' if wanted else 'has no such check'}"
    if result.quadrature and result.quadrature.call != claim.check.quadrature:
        yield FAULT, "quadrature: its call is not the one asked for"


def _of_sharp(result: Result, statement: Statement, inputs: Inputs, paper: Paper, release: Release | None) -> Remarks:
    survey = result.sharpness and result.sharpness.survey
    constant = result.sharpness.constant if result.sharpness else _constant(statement)
    if survey:
        unlike = changes(as_comparison(survey.statement, constant).pruned(), survey.compared)
        yield from ((FAULT, f"survey.compared does not follow from its statement: {change}") for change in unlike)
    original = library_for(paper, Inputs(), release).usable.get(result.id)
    if inputs.files or original is None:
        yield from _of_claim_file(result, survey.statement if survey else statement, None, paper)
        if original:
            yield NOTICE, "it has an id of the paper, but its statement is from a file"
        return
    library = library_for(paper, inputs, release)
    claim = library.usable[result.id]
    model = as_comparison(at_model(claim, paper, inputs.set), constant)
    if is_strict(claim.statement) and parse(statement.show).op == ">":  # it fails where the sides are equal
        model = with_relation(model, ">")
    yield from ((FAULT, f"{NOT_PAPERS} at the chosen model: {c}") for c in changes(model.pruned(), statement))
    yield from _redefined(statement.define, result.setting, paper)
    labelled = structs.replace(claim, note="", value="", digits=None, cited="", setting=model_setting(claim, paper))
    yield from _labels(result, labelled)
    if survey and survey.setting == claim.setting:
        yield from statement_changes(survey.statement, claim.statement, original.statement)
    elif survey:
        yield FAULT if _compiles(claim.statement) else NOTICE, "its survey is in another setting than the paper's claim"


def _constant(statement: Statement) -> str:
    """The --constant of a vacuous or undefined result, which only the form that `as_comparison` gave it shows."""
    sides = parse(statement.show).args
    rest = len(sides) == 2 and sides[0].op == "at" and sides[0] in sides[1].args
    return sides[0].label[0] if rest else ""


def _compiles(statement: Statement) -> bool:
    """False if --set has put a name of another setting into it."""
    try:
        return bool(problem(statement))
    except InputError:
        return False


def statement_changes(statement: Statement, expected: Statement, original: Statement) -> Remarks:
    """A fault where the statement is not `expected`, and a notice where --set has made that differ from `original`."""
    if unlike := changes(expected.pruned(), statement):
        yield from ((FAULT, f"{NOT_PAPERS}: {change}") for change in unlike)
    elif unlike := changes(original.pruned(), statement):
        yield from ((NOTICE, f"after --set, {NOT_PAPERS}: {change}") for change in unlike)
    else:
        yield CONFIRMED, "the statement is the paper's"


def _labels(result: Result, claim: Claim) -> Remarks:
    for field, expected in (("setting", claim.setting), ("formula", claim.value), ("cited", claim.cited)):
        if getattr(result, field) != expected:
            yield FAULT, f"{field}: the paper's claim has {excerpt(expected)}"
    if (result.printed, result.source) != (claim.digits, claim.source):
        yield FAULT, f"printed: the paper's claim has {excerpt(claim.printed)}"
    yield from wording_changes(result, {key: getattr(claim, key) for key in ("title", "note", "section")})


def wording_changes(result: Result, words: Mapping[str, str]) -> Remarks:
    """A notice if the result's title, or another field in `words`, is not worded as this release words it."""
    if fields := [key for key, ours in words.items() if getattr(result, key) != ours]:
        yield NOTICE, f"this release words its {' and '.join(fields)} otherwise; its title for it is: {words['title']}"


def _of_claim_file(result: Result, statement: Statement, original: Statement | None, paper: Paper) -> Remarks:
    if original:
        yield from ((NOTICE, f"{NOT_PAPERS}: {change}") for change in changes(original.pruned(), statement))
    else:
        yield from _redefined(statement.define, result.setting, paper)


def _refuse_hidden_dependence(statement: Statement, setting: str, paper: Paper) -> None:
    """As when a file is loaded. Of a setting that is not the paper's, any definition may be that setting's."""
    settings = {**paper.settings, "": Setting()}
    known = settings[setting].define if setting in settings else statement.define
    of_setting = {signature(key)[0] for key, body in statement.define.items() if known.get(key) == body}
    models = [one for one in settings.values() if {*one.variables} - {*one.optional} <= {*statement.variables}]
    depends = {word: others for one in models for word, others in one.depends.items()}
    refuse_hidden_in(statement, own_formulas(statement), depends, of_setting, paper.outside)


def _redefined(define: Mapping[str, str], setting: str, paper: Paper) -> Remarks:
    if setting in paper.settings:
        yield from not_the_papers(redefinitions(paper.settings[setting].define, define))


def not_the_papers(redefined: Iterable[str]) -> Remarks:
    """A notice for each of these sentences from `redefinitions`."""
    return ((NOTICE, f"a definition is not the paper's: {change}") for change in redefined)


def _titled_digits(result: Result) -> str:
    """The number that a title such as '1,760 (Section 6)' gives; empty if it gives none."""
    try:
        return printed_digits(result.title.partition(" (")[0], exact=True).digits
    except InputError:
        return ""
