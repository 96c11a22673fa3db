"""Whether a verdict is the one that a result's evidence gives. That evidence is itself confirmed elsewhere."""

from collections.abc import Iterator, Mapping

from verify.certificate.failed_checks import failed_checks
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Statement
from verify.claims.evidence import Grid
from verify.claims.problem import Problem

HOLDING = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.TESTED)


def grids_of(result: Result) -> dict[str, Grid]:
    """The result's grids, by the name of the field that holds each."""
    found = {"on_fits": result.on_fits} if result.on_fits else {}
    if result.grids:
        found |= {"grids.random": result.grids.random, "grids.adversarial": result.grids.adversarial}
    return found


def is_complete(result: Result) -> bool:
    """Whether it says that it has a proof."""
    return result.proof is not None and result.proof.failure is None


def is_proof(result: Result) -> bool:
    """Whether it says that it has a proof, and of something: hypotheses that no point meets prove anything."""
    return is_complete(result) and result.verdict is not Verdict.VACUOUS


def objections(result: Result, statement: Statement, task: Problem, trusted: Mapping[str, str]) -> Iterator[str]:
    """Why the verdict does not follow, each as the end of the sentence 'The verdict is ..., but'.

    `trusted` is what the proof takes on trust.
    """
    yield from _from_points(result)
    yield from _from_proof(result, statement, task, trusted)
    yield from _from_grids(result, refutable=task.rigorous and not statement.chance)
    doubt = next(failed_checks(result), "")
    if doubt and result.verdict in HOLDING:
        yield f"a check failed: {doubt}"
    has_open_point = result.undecided_at is not None
    may_be_vacuous = has_open_point and result.admissible is None  # which no proof rules out
    grounds = doubt or may_be_vacuous or (not is_complete(result) and (statement.chance or has_open_point))
    unbounded = result.sharpness is not None and not result.sharpness.reached
    if result.verdict is Verdict.UNDECIDED and not (grounds or unbounded):
        yield "nothing in it is left undecided"


def _from_points(result: Result) -> Iterator[str]:
    verdict = result.verdict
    if verdict in (Verdict.REPRODUCED, Verdict.CONSISTENT):
        yield "only a simulated figure of the experiments can have that verdict"
    for field, backs in (("counterexample", Verdict.REFUTED), ("undefined_at", Verdict.UNDEFINED)):
        if (getattr(result, field) is not None) != (verdict is backs):
            yield f"its {field} is missing" if verdict is backs else f"it has the field {field}"
    if verdict in HOLDING and result.admissible is None and not result.on_fits:
        yield "it has no point that meets the hypotheses"
    if verdict is Verdict.VACUOUS and (result.admissible is not None or result.sharpness):
        yield "it has a point that meets the hypotheses"
    if verdict is not Verdict.UNDECIDED and result.undecided_at is not None:
        yield "it has an undecided point"


def _from_proof(result: Result, statement: Statement, task: Problem, trusted: Mapping[str, str]) -> Iterator[str]:
    verdict, complete = result.verdict, is_complete(result)
    if verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
        if not task.rigorous and not complete:
            yield "the statement has a limit, and no proof"
        elif not complete and (task.show.names or verdict is Verdict.CONDITIONAL or not result.grids):
            yield "its proof is incomplete" if result.proof else "its proof is missing"
    elif verdict is Verdict.TESTED and _is_settled(result, statement, task):
        yield "it is about fixed numbers, and held"
    elif complete and verdict not in (Verdict.UNDECIDED, Verdict.VACUOUS):
        yield "it has a complete proof"
    if statement.chance and verdict in (Verdict.PROVED, Verdict.REFUTED):
        yield "the claim is probabilistic, and so at best conditional and at worst undecided"
    if verdict is Verdict.PROVED and trusted:
        yield f"its proof takes {', '.join(trusted)} on trust"
    if verdict is Verdict.CONDITIONAL and not (statement.chance or trusted):
        yield "it cites nothing"
    wrong = [id for id in {**trusted, **result.rests_on} if trusted.get(id) != result.rests_on.get(id)]
    if wrong and (verdict is Verdict.CONDITIONAL or result.rests_on):
        yield f"rests_on does not list the cited theorems and their sources; see {', '.join(wrong)}"


def _is_settled(result: Result, statement: Statement, task: Problem) -> bool:
    held = result.grids is not None and result.grids.random.held + result.grids.adversarial.held > 0
    return held and task.rigorous and not task.show.names and not statement.chance


def _from_grids(result: Result, *, refutable: bool) -> Iterator[str]:
    verdict, grids = result.verdict, grids_of(result)
    for field, grid in grids.items():
        if grid.failed and (verdict in HOLDING or (refutable and verdict is not Verdict.REFUTED)):
            yield f"{field} counts a point at which it failed"
        if grid.undefined and verdict in HOLDING:
            yield f"{field} counts a point at which it is undefined"
        if grid.undecided and verdict is Verdict.TESTED:
            yield f"{field} counts an undecided point"
        if grid.admissible and verdict is Verdict.VACUOUS:
            yield f"{field} counts admissible points"
    if verdict is Verdict.TESTED and not result.sharpness and not any(grid.admissible for grid in grids.values()):
        yield "no grid has a point"
