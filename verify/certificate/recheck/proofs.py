"""Confirming a proof: each algebraic step by its exact certificate, or by cvc5 if it has none.

The kernel rebuilds every obligation from the statement, for each lemma too. A certificate that does not check is a
fault, even if a solver would confirm the step. z3 is asked only about a proof that cvc5 leaves open.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import msgspec

from verify.certificate.recheck.remarks import CONFIRMED, FAULT, NOTICE, Kind
from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.script import every_step
from verify.errors import InputError, InternalError
from verify.kernel.child import NotInstalledError
from verify.kernel.cite import algebraic_steps, failure_given_cited, lemmas_reached, side_failure
from verify.kernel.obligation import Obligation
from verify.kernel.proof import Basis, Failure, Lemma, Proof
from verify.kernel.refutation import Exact
from verify.kernel.replay import Replay
from verify.kernel.solvers import Certified, solver


def confirm_proof(
    statement: Statement, proof: Proof, lemmas: Mapping[str, Lemma], exact: Mapping[str, Exact], paper: Paper
) -> tuple[Kind, str]:
    """Replay a proof, and return the kind of remark that it earns, with words for it.

    CONFIRMED comes with what checked the steps, NOTICE with what z3 confirms and cvc5 leaves open, and FAULT with why.
    """

    def failure(name: str) -> Failure | None:
        replay = _replay(msgspec.json.encode(exact), name)
        try:
            failed = failure_given_cited(replay, statement, proof.steps, lemmas)
            return failed or (side_failure(replay, statement, proof.side, lemmas, paper) if statement.chance else None)
        except NotInstalledError as error:
            step = f"the step to {lacking[0][1].need}" if lacking else "a step"
            raise InternalError(f"{step} has no exact certificate, so nothing is confirmed: {error}") from None

    lacking: list[tuple[str, Obligation]] = []
    with suppress(InputError):  # a script that breaks a rule's form, which the replay reports
        lacking = [step for key, step in algebraic_steps(statement, proof, lemmas, paper).items() if key not in exact]
    if lacking and proof.basis is Basis.EXACT:
        place, obligation = lacking[0]
        return FAULT, f"{place} needed {obligation.need}, and has no certificate, though the proof is said to be exact"
    if (doubted := failure("cvc5")) is None:
        return CONFIRMED, _checkers(proof, lemmas, bool(lacking))
    failed = failure("z3") if lacking else doubted
    return (FAULT, str(failed)) if failed else (NOTICE, str(doubted))


@lru_cache(maxsize=4)
def _replay(exact: bytes, name: str) -> Replay:
    """Results share their lemmas, and so a replay, but only with those that have the same certificates."""
    return Replay(Certified(msgspec.json.decode(exact, type=dict[str, Exact]), solver(name)))


def _checkers(proof: Proof, lemmas: Mapping[str, Lemma], needs_solver: bool) -> str:
    own = proof.steps + proof.side
    scripts = own, *(lemmas[key].steps for key in lemmas_reached(own, lemmas))
    boxes = " or by the box checker in Arb" * any(step.boxes for script in scripts for step in every_step(script))
    rest = "or by cvc5 where it has no certificate" if needs_solver else "with no solver"
    return f"in exact arithmetic{boxes}, {rest}"
