"""What becomes of a result whose proof takes something on trust."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from verify.audits.checks import undecided_if_check_failed
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Claim
from verify.claims.paper import Paper
from verify.kernel.cite import cited_in, rests_on
from verify.kernel.proof import Failure, Lemma


def with_trust(result: Result, paper: Paper) -> Result:
    """The result, made conditional if its proof uses a cited claim, with a list of all that it trusts."""
    proof = result.proof
    if not (proof and result.statement) or proof.failure:
        return result
    cited = cited_in(proof.steps + proof.side, proof.lemmas)
    if cited and (result.counterexample or result.undefined_at is not None or result.undecided_at is not None):
        failure = Failure(message=f"it follows from {', '.join(cited)}, so a cited claim is false as it is stated")
        return structs.replace(result, proof=structs.replace(proof, failure=failure))
    if result.verdict is Verdict.CONDITIONAL or (cited and result.verdict is Verdict.PROVED):
        trusted = rests_on(result.statement, proof.steps + proof.side, proof.lemmas, paper)
        return structs.replace(result, verdict=Verdict.CONDITIONAL, rests_on=trusted)
    return result


def unexamined(results: Sequence[Result]) -> list[Claim]:
    """The cited claims on which the results rest, and which are not among them just as the proofs use them.

    --only may leave one out, and --set may fix a variable in it that a proof leaves free.
    """
    examined = {result.id: result.statement for result in results}
    lemmas = {key: lemma for result in results for key, lemma in _trusted(result).items()}
    return [
        Claim(id=key, statement=lemma.statement, cited=lemma.cited, file="a proof's lemma")
        for key, lemma in lemmas.items()
        if examined.get(key) != lemma.statement
    ]


def with_false_citations(result: Result, examined: Mapping[str, Result]) -> Result:
    """The result, made undecided if a cited claim on which it rests is refuted or undefined."""
    points = {key: _against(examined[key]) for key in _trusted(result)}
    false = {key: point for key, point in points.items() if point is not None}
    return undecided_if_check_failed(structs.replace(result, false_citations=false)) if false else result


def _trusted(result: Result) -> dict[str, Lemma]:
    lemmas = result.proof.lemmas if result.proof else {}
    return {key: lemmas[key] for key in result.rests_on if key in lemmas and lemmas[key].cited}


def _against(result: Result) -> dict[str, str] | None:
    return result.counterexample.point if result.counterexample else result.undefined_at
