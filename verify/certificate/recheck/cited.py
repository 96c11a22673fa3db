"""The cited claims on which a certificate's proofs rest: that each is what its id suggests, and is not refuted."""

from collections.abc import Iterable

from verify.arithmetic.pointwise import Truth, decide
from verify.certificate.changes import changes
from verify.certificate.model import Certificate, Result, Verdict
from verify.certificate.recheck.points import plain_problem, rejudge
from verify.certificate.recheck.remarks import FAULT, NOTICE, UNCONFIRMED, Remarks
from verify.certificate.recheck.verdicts import HOLDING
from verify.claims.evidence import Outcome
from verify.claims.library import claims_in
from verify.claims.paper import Paper
from verify.claims.problem import Problem
from verify.kernel.record import Lemma


def confirm_cited(certificate: Certificate, paper: Paper, keys: Iterable[str]) -> Remarks:
    """`keys` are those of the lemmas that complete proofs take on trust."""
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
    return any(rejudge(task, point) in (Outcome.FAILED, Outcome.UNDEFINED) for point in points)


def _is_as_declared(key: str, lemma: Lemma, certificate: Certificate, paper: Paper) -> bool:
    """By the paper; or, for claim files, by the result with its id, in which --set may have fixed variables."""
    inputs, result = certificate.inputs, next((result for result in certificate.results if result.id == key), None)
    if not inputs.files or not (result or inputs.only):  # a claim file's own cited claim would have a result
        claim = claims_in(paper, inputs.set).usable.get(key.removeprefix("paper:") if inputs.files else key)
        return bool(claim and claim.cited == lemma.cited and not changes(claim.statement.pruned(), lemma.statement))
    if not (result and result.statement):
        return True
    if certificate.inputs.set:
        return (result.cited, result.statement.show) == (lemma.cited, lemma.statement.show)
    return result.cited == lemma.cited and not changes(result.statement, lemma.statement)
