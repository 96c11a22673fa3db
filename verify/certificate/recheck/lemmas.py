"""A certificate's table of lemmas: that each is what its id suggests, and that none which is cited is refuted."""

from collections.abc import Iterable

from verify.arithmetic.pointwise import Truth, decide
from verify.certificate.changes import changes
from verify.certificate.model import Certificate, Result, Verdict
from verify.certificate.recheck.points import FAILS, plain_problem, rejudge, require_plain
from verify.certificate.recheck.provenance import library_for
from verify.certificate.recheck.remarks import FAULT, NOTICE, UNCONFIRMED, Remarks
from verify.certificate.recheck.verdicts import HOLDING, is_proof
from verify.claims.library import claims_in
from verify.claims.paper import Paper
from verify.claims.problem import Problem
from verify.errors import located
from verify.kernel.cite import lemmas_reached
from verify.kernel.proof import Lemma


def confirm_lemmas(certificate: Certificate, paper: Paper) -> Remarks:
    """Remarks on the lemmas that complete proofs use. Their scripts are replayed with those proofs, and not here."""
    lemmas = certificate.lemmas
    proofs = (result.proof for result in certificate.results if result.proof and is_proof(result))
    reached = {key for proof in proofs for key in lemmas_reached(proof.steps + proof.side, lemmas)}
    if idle := [key for key in lemmas if key not in reached]:
        yield UNCONFIRMED, f"those that no complete proof uses: {', '.join(idle)}"
    for key in sorted(reached):
        with located(key):
            require_plain(lemmas[key].statement)
    yield from _cited(certificate, paper, sorted(key for key in reached if lemmas[key].cited))
    if not certificate.inputs.files:
        papers = library_for(paper, certificate.inputs).usable
        for key in sorted(reached & papers.keys()):
            if unlike := changes(papers[key].statement.pruned(), lemmas[key].statement):
                yield NOTICE, f"{key} is not as this release states it: {unlike[0]}"


def _cited(certificate: Certificate, paper: Paper, keys: Iterable[str]) -> Remarks:
    """Remarks on the lemmas that complete proofs take on trust. One about fixed numbers is evaluated."""
    results = {result.id: result for result in certificate.results}
    false = {id for id, result in results.items() if result.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)}
    false |= {key for result in results.values() for key in result.false_citations}
    for key in keys:
        lemma = certificate.lemmas[key]
        if not _is_as_declared(key, lemma, certificate, paper):
            yield FAULT, f"{key} is taken on trust, but the claim with that id is not cited so, or says something else"
        hypotheses = " and ".join(f"({source})" for source in lemma.statement.hypotheses)
        said = f"if {hypotheses}, then {lemma.statement.show}" if hypotheses else lemma.statement.show
        yield UNCONFIRMED, f"{key}, which is cited from {lemma.cited}: {said}"
        resting = [result for result in results.values() if key in result.rests_on and result.verdict in HOLDING]
        task = plain_problem(lemma.statement)
        doubted = not task.show.names and decide(task.show, {}) in (Truth.FALSE, Truth.UNDEFINED)
        if key in false or (doubted and _fails(task, resting)):
            for result in resting:
                yield FAULT, f"{result.id} is {result.verdict}, but it rests on {key}, which does not hold"
        elif doubted and resting:
            yield NOTICE, f"the conclusion of {key} does not hold, so it is true only if no point meets its hypotheses"


def _fails(task: Problem, resting: Iterable[Result]) -> bool:
    """Whether it fails at the point of a result that rests on it. A variable which that point lacks is tried at 1."""
    given = (result.admissible or {} for result in resting)
    points = ({word: point.get(word, "1") for word in task.variables} for point in given)
    return any(rejudge(task, point) in FAILS for point in points)


def _is_as_declared(key: str, lemma: Lemma, certificate: Certificate, paper: Paper) -> bool:
    """Whether a cited lemma is the paper's claim with its id, or for claim files the result with its id.

    In that result, --set may have fixed variables.
    """
    inputs, result = certificate.inputs, next((result for result in certificate.results if result.id == key), None)
    if not inputs.files or not (result or inputs.only):  # a claim file's own cited claim would have a result
        claim = claims_in(paper, inputs.set).usable.get(key.removeprefix("paper:") if inputs.files else key)
        return bool(claim and claim.cited == lemma.cited and not changes(claim.statement.pruned(), lemma.statement))
    if not (result and result.statement):
        return True
    if inputs.set:
        return (result.cited, result.statement.show) == (lemma.cited, lemma.statement.show)
    return result.cited == lemma.cited and not changes(result.statement, lemma.statement)
