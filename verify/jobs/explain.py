"""`rampcert explain`: a claim and its proof, for a reader."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from click import unstyle

from verify.audits.checks import with_checks
from verify.audits.examine import Options
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Claim
from verify.claims.library import require_effect
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.display import Displayed
from verify.errors import located
from verify.jobs.inputs import Claims, Files, load
from verify.kernel.cite import algebraic_steps
from verify.kernel.proof import Proof
from verify.prover.exact.proofs import with_exact
from verify.prover.prover import UsableClaims, reported_proof
from verify.render.explanation import explanation_lines
from verify.render.wording import cross_checks, trust_lines


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """A claim with its proof and its cross-checks. `str` gives the text."""

    paper: Paper
    claim: Claim
    proof: Proof | None  # replayed; None if the claim has no script and none was found
    notation: tuple[str, ...] = ()  # what the variables of its setting stand for
    solver_steps: tuple[str, ...] = ()  # those that have no exact certificate, and rest on z3
    cross_checks: tuple[str, ...] = ()  # what they find, as in an audit with the default seed
    unstated: tuple[str, ...] = ()  # the conventions that its file lists as unstated

    def __str__(self) -> str:
        """What `rampcert explain` prints."""
        return unstyle("\n".join(explanation_lines(self)))


def explain(
    id: str,
    files: Files = (),
    *,
    claims: Claims = None,
    paper: str | Path | None = None,
    set: Mapping[str, object] | None = None,
) -> Explanation:
    """Prove one claim and run its cross-checks, and return them for a reader.

    `id` is that of a claim in `files`, in `claims` or in `paper`, by default the bundled one; or of a lemma that their
    proofs use.
    """
    library = load(files, set, paper, claims)
    claim = library.claims.get(id) or UsableClaims(library).claims.get(id) or library.claim(id)
    require_effect(library.overrides, [claim])
    notation = library.paper.all_settings[claim.setting].notes if claim.setting else ()
    with located(claim.place):
        proof, statement = reported_proof(claim, problem(claim.statement), library), claim.statement.pruned()
        lacking: tuple[str, ...] = ()
        if proof and not proof.failure:
            proof = with_exact(proof, statement, library.paper)
            steps = algebraic_steps(statement, proof, proof.lemmas, library.paper)
            lacking = tuple(f"{place}: {step.need}" for key, (place, step) in steps.items() if key not in proof.exact)
    checks, unstated = _cross_checks(claim, library.paper), library.unstated_in.get(claim.file, ())
    return Explanation(library.paper, claim, proof, notation, lacking, checks, unstated)


def _cross_checks(claim: Claim, paper: Paper) -> tuple[str, ...]:
    options, blank = Options(), Result(id=claim.id, verdict=Verdict.TESTED)
    found = with_checks(blank, claim, paper, seed=options.seed_for(claim), digits=options.digits)
    return (*cross_checks(found), *trust_lines(found), *filter(None, [found.reason]))
