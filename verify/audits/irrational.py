"""What irrational points make of a result that rational ones have left standing."""

from collections.abc import Sequence
from functools import partial
from random import Random

from msgspec import structs

from verify.certificate.model import Result, Verdict
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.claims.roots import sample_at_roots
from verify.falsifier.irrational import irrational_points
from verify.formula.evaluator import Point


def at_irrational_points(result: Result, task: Problem, known: Sequence[Point], seed: str) -> Result:
    """The result after a search at irrational points, if its verdict is still open. `known` are admissible points."""
    if result.verdict not in (Verdict.TESTED, Verdict.UNDECIDED, Verdict.VACUOUS):
        return result
    found = irrational_points(task, known, Random(f"{seed} roots"))
    changed = partial(structs.replace, result, reason="", admissible=None, undecided_at=None)
    if at := found.get(Outcome.FAILED):
        return changed(verdict=Verdict.REFUTED, counterexample=sample_at_roots(task, at))
    if at := found.get(Outcome.UNDEFINED):
        return changed(verdict=Verdict.UNDEFINED, reason="a formula has no value", undefined_at=at.texts)
    if result.verdict is Verdict.VACUOUS and (at := found.get(Outcome.HELD)):
        if result.proof and not result.proof.failure:
            return changed(verdict=Verdict.PROVED, admissible=at.texts)
        return changed(reason="only irrational points were found to meet the hypotheses, so it needs a proof")
    return result
