"""What a result rests on, in words: why it is not proved, what checked it, and how its two sides differ."""

from collections import Counter
from collections.abc import Iterable

from verify.arithmetic.recorded_numbers import hull, read
from verify.arithmetic.rounding import rounded
from verify.certificate.model import MEANINGS, Result, Verdict
from verify.certificate.recheck.verdicts import is_proof
from verify.claims.claim import Statement
from verify.claims.evidence import Sample
from verify.claims.problem import problem
from verify.enclosures.balls import precision
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import COMPARISONS
from verify.kernel.proof import Basis
from verify.render.wording import bits_for

EXACT = "the exact checker, with no solver"
BALLS = "ball arithmetic, at fixed numbers"
_CHECKERS = {
    Basis.EXACT: EXACT,
    Basis.SOLVER: "the solver z3, where a step has no exact certificate",
    None: "a solver, with no exact certificates",
}


def checker(result: Result) -> str:
    """What checked a result's proof, in words; empty if it has none."""
    if result.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL) or not result.statement:
        return ""
    return _CHECKERS[result.proof.basis] if result.proof and is_proof(result) else BALLS


def checkers(results: Iterable[Result]) -> dict[str, int]:
    """For each wording of `checker`, how many of the results it checked."""
    return dict(Counter(filter(None, map(checker, results))))


def uses_solver(results: Iterable[Result]) -> bool:
    """Whether any of these proofs rests on a solver."""
    return bool(checkers(results).keys() - {EXACT, BALLS})


def why_not_proved(result: Result) -> str:
    """Why a result that is not refuted has no outright proof, in a few words."""
    if result.verdict is Verdict.CONDITIONAL:
        return f"its proof takes on trust {', '.join(result.rests_on)}"
    if result.verdict is not Verdict.TESTED:
        return result.reason or MEANINGS[result.verdict]
    if result.cited:
        return f"it is cited from {result.cited}, and taken on trust"
    if result.on_fits:
        return "decided at the fitted predictors only"
    if result.limits:
        return "a limit in the statement is only estimated"
    if result.proof and result.proof.failure:
        return "the search found no proof" if result.proof.automatic else "a step of its proof was not confirmed"
    return "no proof was given or found"


def comparison(found: Sample, stated: Statement | None) -> str:
    """The formula of a sample's comparison. Under `at` it has all definitions written out, so the conclusion serves."""
    show = parse(stated.show) if stated else None
    return text(show) if show and show.op == "at" and show.args[0].op in COMPARISONS else found.comparison


def difference(found: Sample) -> str:
    """Left minus right, to three digits or as many as are certain. Empty if the enclosures do not show one."""
    assert found.left is not None and found.right is not None
    with precision(bits_for(found.left, found.right)):
        left, right = (read(side) if isinstance(side, str) else hull(side) for side in (found.left, found.right))
        if isinstance(found.left, str) and found.left == found.right:
            return "0"
        return next((str(gap) for digits in (3, 2, 1) if (gap := rounded(left - right, digits))), "")


def used_part(point: dict[str, str], stated: Statement) -> dict[str, str]:
    """The coordinates on which the conclusion or the claim's own hypotheses depend. `at` can hide the others."""
    task, scope = problem(stated), stated.scope()
    if not task.show.names:
        return {}
    needed = task.show.names.union(*(scope.expand(parse(source)).names for source in stated.assume))
    return {word: value for word, value in point.items() if word in needed}
