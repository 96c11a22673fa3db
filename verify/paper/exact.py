"""`make exact`: find a certificate for every algebraic step of the paper's proofs, and store them in exact.json."""

from verify.claims.problem import problem
from verify.errors import InternalError
from verify.kernel.cite import algebraic_steps
from verify.kernel.obligation import Obligation
from verify.paper import bundled, bundled_library
from verify.prover.exact.proofs import store_text
from verify.prover.exact.search import BUDGET, find_exact
from verify.prover.prover import reported_proof


def paper_steps() -> dict[str, tuple[str, Obligation]]:
    """The algebraic steps of the paper's proofs by their keys, each with its place.

    Lemmas that only a user's proof would use are included.
    """
    library, found = bundled_library(), dict[str, tuple[str, Obligation]]()
    for claim in (*library.claims.values(), *library.usable.values()):
        if (proof := reported_proof(claim, problem(claim.statement), library)) and not proof.failure:
            steps = algebraic_steps(claim.statement.pruned(), proof, proof.lemmas, library.paper)
            found |= {key: (f"{claim.id}: {place}", obligation) for key, (place, obligation) in steps.items()}
    return found


def rebuild() -> None:
    """Search for each step's certificate, and write exact.json."""
    code, certificates = bundled().code, {}
    assert code
    for key, (place, obligation) in paper_steps().items():
        if not (found := find_exact(obligation, 10 * BUDGET)):
            raise InternalError(f"{place} has no exact certificate for {obligation.need}; split the step in two")
        certificates[key] = found
    code.exact.write_text(store_text(certificates), encoding="utf-8")
    print(f"{len(certificates)} certificates in {code.exact}")


if __name__ == "__main__":
    rebuild()
