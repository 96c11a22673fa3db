"""The verdict on a probabilistic claim, from that on its statement: the cited inequalities imply the conclusion."""

from msgspec import structs

from verify.certificate.model import Result, Verdict
from verify.claims.claim import Statement
from verify.claims.evidence import failing_part, point_text
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.errors import InputError, excerpt
from verify.falsifier.survey import counterexample
from verify.formula.text import text
from verify.kernel.side_conditions import side_conditions


def with_probability_verdict(result: Result, statement: Statement, paper: Paper, seed: str) -> Result:
    """The result with the verdict of a probabilistic claim, which is at best `conditional`.

    It is never `proved`, as it rests on outside theorems, and never `refuted`, as no sample need behave like the point.
    """
    complete = result.proof is not None and result.proof.failure is None
    if found := result.counterexample:
        reason = (
            f"the cited theorems do not give {excerpt(found.comparison)} at the point below. "
            "That does not refute the claim, as no real sample need give those values"
        )
        return _undecided(structs.replace(result, counterexample=None), reason, found.point)
    if complete and result.verdict is Verdict.PROVED:
        return structs.replace(result, verdict=Verdict.CONDITIONAL)
    if result.verdict not in (Verdict.PROVED, Verdict.TESTED):
        return result
    try:
        side = problem(side_conditions(statement, paper))
    except InputError as error:
        return _undecided(result, str(error), None)
    if (point := counterexample(side, seed)) is not None:
        part = failing_part(side, point)
        need = text(part.typed) if part else "more"
        return _undecided(result, f"the citations need {need}, which fails at the point below", point_text(point))
    return structs.replace(result, verdict=Verdict.TESTED)


def _undecided(result: Result, reason: str, point: dict[str, str] | None) -> Result:
    return structs.replace(result, verdict=Verdict.UNDECIDED, reason=reason, undecided_at=point)
