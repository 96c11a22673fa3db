"""Run those of the paper's own checks that a claim asks for."""

from msgspec import structs
from threadpoolctl import ThreadpoolController

from verify.certificate.model import Result
from verify.claims.claim import Claim
from verify.errors import located
from verify.paper.checks.matrices import against_matrices
from verify.paper.checks.simulation import simulate
from verify.paper.checks.vectors import against_vectors

_LIBRARIES = ThreadpoolController()  # found once, as that is slow


def with_paper_checks(result: Result, claim: Claim, seed: str) -> Result:
    """The result with its records of vectors, matrices and simulation."""
    check, statement = claim.check, claim.statement
    with _LIBRARIES.limit(limits=1):  # BLAS's threads would only compete with the other workers
        if check.vectors or check.ranges:
            vectors = against_vectors(statement, check.vectors, ranges=check.ranges, seed=seed)
            result = structs.replace(result, vectors=vectors)
        if check.matrices:
            result = structs.replace(result, matrices=against_matrices(statement, seed=seed))
        if check.simulation:
            with located("simulation"):
                result = structs.replace(result, simulation=simulate(statement, check.simulation, seed=seed))
    return result
