"""The checks that a claim asks for beside its grids and its proof. They can cast doubt, but never prove or refute."""

from msgspec import structs

from verify.certificate.failed_checks import failed_checks
from verify.certificate.model import ADVERSE, Result, Verdict
from verify.claims.claim import Claim
from verify.claims.paper import Paper
from verify.errors import located


def with_checks(result: Result, claim: Claim, paper: Paper, *, seed: str, digits: int) -> Result:
    """The result with the records of its checks, and the verdict that they leave it."""
    check, statement = claim.check, claim.statement
    with located(claim.place):
        if check.quadrature:
            from verify.falsifier.hard_points import against_quadrature

            found = against_quadrature(statement, check.quadrature, seed=seed, digits=digits)
            result = structs.replace(result, quadrature=found)
        if code := paper.root.code:
            result = code.checked(result, claim, seed)
    return undecided_if_check_failed(result)


def undecided_if_check_failed(result: Result) -> Result:
    """The result, made undecided if it seemed to hold and one of its checks has failed."""
    if result.verdict not in ADVERSE and (doubt := next(failed_checks(result), "")):
        return structs.replace(result, verdict=Verdict.UNDECIDED, reason=doubt)
    return result
