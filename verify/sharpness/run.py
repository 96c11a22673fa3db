"""The factor of a claim in one model, the verdict there, and the survey over all parameters.

A factor alone passes no claim: 2x + 0.001 ≥ x on [−0.01, 1] has the factor 2.001, and fails where x is negative. So the
box search, with a tenth of the budget more, works on the claim as it is stated. If that settles nothing, a proof is
replayed or sought, and then the falsifier runs. That the formulas have a value everywhere is only sampled, unless the
rule of signs shows it.

Over all parameters, the definitions from `--set` apply, and the variables that it fixes are free again.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from msgspec import structs

from verify.arithmetic.rounding import Enclosure, rounded
from verify.audits.irrational import at_irrational_points
from verify.certificate.model import Certificate, Inputs, Result, Verdict
from verify.certificate.papers import files_of
from verify.certificate.storage import certify
from verify.claims.claim import Claim, Statement
from verify.claims.evidence import Outcome, failing_part, judge, point_of, point_text, sample, why_undefined
from verify.claims.library import Library, library_of
from verify.claims.paper import Paper
from verify.claims.problem import Problem, problem
from verify.errors import InputError, located
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.falsifier.hunt import maybe_undefined, undefined_hypothesis
from verify.falsifier.survey import counterexample, shortened, survey
from verify.formula.decimals import rational
from verify.formula.evaluator import Point
from verify.formula.parser import parse
from verify.formula.text import exact_text
from verify.kernel.boxes.forms import derivative, form_of, names
from verify.parallel import Progress, workers
from verify.prover.prover import is_outright, prove
from verify.sharpness.instance import (
    as_comparison,
    at_model,
    failing_hypothesis,
    is_strict,
    model_setting,
    special_case,
    with_definitions,
    with_relation,
    without_hypothesis,
)
from verify.sharpness.model import MAX_DIGITS, Ceiling, Dropped, ProvedFactor, Sharpness, Survey
from verify.sharpness.ratio import is_narrow
from verify.sharpness.search.bound import Bounds, bounds, tree_or_failure
from verify.sharpness.search.ceilings import ceiling, tightest
from verify.sharpness.search.exact import exact_factor

MAX_BUDGET, BUDGET = 10**11, 5_000_000
FIRST_BUDGET = 600_000  # before a proof is sought
HOSTILE_POINTS = 300  # at which a claim that is shown must have a value
DECISION_SHARE = 10  # deciding the claim itself may take this many times fewer operations than its factor


def run_sharp(
    id: str,
    paper: Paper,
    *,
    digits: int,
    overrides: dict[str, str],
    constant: str,
    budget: int,
    factor_only: bool,
    ranges: bool,
    seed: int,
    jobs: int,
    progress: Progress,
    on_factor: Callable[[Result], None],
) -> Certificate:
    """The certificate of `verify.sharp`."""
    started = time.monotonic()
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"--digits must be between 1 and {MAX_DIGITS}")
    if not 1 <= budget <= MAX_BUDGET:
        raise InputError(f"--budget must be between 1 and {MAX_BUDGET:,}")
    library = library_of(paper, overrides)
    claim = library.usable[library.claim(id).id]  # no variable is fixed in it yet
    with located(claim.place):
        if claim.statement.chance:
            raise InputError("a probabilistic claim has no sharp constant here; choose a deterministic inequality")
        instance = at_model(claim, paper, overrides)
        model = as_comparison(instance, constant).pruned()
        _require_scalable(model, constant)
        result = factor_of(
            structs.replace(claim, setting=model_setting(claim, paper)), model, constant, digits, budget, library
        )
        if result.verdict not in (Verdict.UNDEFINED, Verdict.VACUOUS):
            result = _with_verdict(result, model, structs.replace(claim, statement=instance), library, budget)
    on_factor(result)
    if result.sharpness and not factor_only:
        wider = _survey(claim, library, constant, ranges, f"{seed} {id}", jobs, progress)
        result = structs.replace(result, sharpness=structs.replace(result.sharpness, survey=wider))
    inputs = Inputs(files=files_of(paper), only=(id,), set=overrides, seed=seed, digits=digits)
    return certify("sharp", paper.root, inputs, started, results=(result,))


def _require_scalable(model: Statement, constant: str) -> None:
    if not problem(model).rigorous:
        raise InputError("it uses a limit, which is not rigorous; write the limit's value out")
    scope, right = model.scope(), parse(model.show).args[1]
    if constant and constant in names([derivative(form_of(scope.opened([constant]).expand(right)), constant)]):
        raise InputError(f"--constant {constant}: the conclusion is not linear in it; multiply out, or omit the option")
    if not form_of(scope.expand(right)):
        raise InputError("the smaller side is 0, which no factor changes; move a term there, or use --constant")


def factor_of(
    claim: Claim, model: Statement, constant: str, digits: int, budget: int, library: Library | None = None
) -> Result:
    """The factor of a model that compares left with right. A factor passes no claim, so that is left undecided."""
    model = with_relation(model, ">=")
    result = partial(
        Result, id=claim.id, title=claim.title, section=claim.section, setting=claim.setting, statement=model
    )
    if hypothesis := failing_hypothesis(model):
        return result(verdict=Verdict.VACUOUS, reason=f"the chosen model does not meet the hypothesis {hypothesis}")
    task = problem(model)
    tally, visits = exact_grid(task, axes(task), 20, Random(0), 50, hostile=False)
    if not visits:  # a thin region
        tally, visits = exact_grid(task, axes(task), 20, Random(0), 50, hostile=True)
    if (point := tally.first.get(Outcome.UNDEFINED)) is not None:
        return _undefined(result(verdict=Verdict.UNDEFINED), task, point)
    found, proved = _bounds_or_proof(task, model, digits, budget, [visit.point for visit in visits], library)
    if found.admissible is None:
        return result(verdict=Verdict.VACUOUS, reason="no point of the chosen model was found to meet the hypotheses")
    top = None if found.point is None else ceiling(model, found.point, digits + 2)
    factor = Enclosure(exact_text(found.lower), top.at_most) if top and found.lower is not None else None
    reached = factor is not None and is_narrow(rational(factor.lower), rational(factor.upper), digits)
    hardest = {} if reached else {word: str(rounded(x, 3)) for word, x in (found.hardest or {}).items()}
    sharpness = Sharpness(
        digits=digits,
        reached=reached,
        budget=budget,
        boxes=found.boxes,
        constant=constant,
        ceiling=top,
        hardest=hardest,
        proved=proved,
        lower_tree=found.tree if factor else "",
    )
    admissible = top.point if top else point_text(found.admissible)
    return result(factor=factor, sharpness=sharpness, verdict=Verdict.UNDECIDED, admissible=admissible)


def _bounds_or_proof(
    task: Problem, model: Statement, digits: int, budget: int, starts: list[Point], library: Library | None
) -> tuple[Bounds, ProvedFactor | None]:
    """By boxes with a part of the budget; then, given a library, by a proof; then by boxes with all of it."""
    if library and budget > FIRST_BUDGET:
        first = bounds(task, digits, FIRST_BUDGET, starts)
        if first.upper is not None and first.hardest is None:
            return first, None
        upper = None if first.upper is None else first.upper.upper().fmpq()
        if upper is not None and (exact := exact_factor(model, upper, digits, library)):
            return replace(first, lower=exact.lower, point=exact.point or first.point, tree=""), exact.proved
    return bounds(task, digits, budget, starts), None


def _with_verdict(result: Result, model: Statement, claim: Claim, library: Library, budget: int) -> Result:
    """The result of `factor_of` with the verdict on `claim`, which is stated at the model.

    It passes only if branch and bound or a proof shows it, and no search finds a point at which it has no value.
    """
    assert result.sharpness and result.admissible is not None
    sharpness, lower = result.sharpness, rational(result.factor.lower) if result.factor else None
    stated = with_relation(model, ">") if is_strict(claim.statement) else model
    task = problem(stated)
    fails_at: Point | None
    if judge(task, point_of(result.admissible)) is Outcome.FAILED:
        tree, fails_at = "", point_of(result.admissible)
    elif sharpness.proved and sharpness.proved.value == "1" and stated is model:
        tree, fails_at = "", None
    else:
        known = sharpness.proved.rational if sharpness.proved else lower
        tree, fails_at = tree_or_failure(task, known, sharpness.digits, budget // DECISION_SHARE)
    shown = fails_at is None and bool(tree or is_outright(prove(claim, library)))
    seen = _first_points(task, shown) if fails_at is None else {Outcome.FAILED: fails_at}

    if Outcome.FAILED in seen:
        weak = problem(model)
        if judge(weak, seen[Outcome.FAILED]) is Outcome.FAILED:  # or else the sides are equal there
            stated, task = model, weak
        point = shortened(task, seen[Outcome.FAILED], Outcome.FAILED)
        failure = sample(point, failing_part(task, point))
        return structs.replace(
            result, verdict=Verdict.REFUTED, statement=stated, counterexample=failure, admissible=None
        )
    if Outcome.UNDEFINED in seen:
        return _undefined(
            structs.replace(result, factor=None, sharpness=None, admissible=None), task, seen[Outcome.UNDEFINED]
        )
    # Boxes and proofs cover the irrational points too, where everything has a value.
    settled = shown and not [*maybe_undefined((*task.hypotheses, task.show))]
    beyond = result if settled else at_irrational_points(result, task, [point_of(result.admissible)], "0")
    if beyond.counterexample:
        return structs.replace(beyond, statement=stated)
    if beyond.undefined_at:
        return structs.replace(beyond, factor=None, sharpness=None)
    if sharpness.ceiling is None:
        reason = "no admissible point was found at which the smaller side is positive, so no upper bound is known"
    elif not sharpness.reached and (lower is None or lower < 1):
        reason = "the search did not show whether the factor is at least 1"
    elif not shown:
        reason = "the claim itself was neither shown nor refuted in this model; raise --budget, or give it a proof"
    else:
        return structs.replace(result, verdict=Verdict.TESTED, sharpness=structs.replace(sharpness, claim_tree=tree))
    return structs.replace(result, reason=reason, sharpness=structs.replace(sharpness, reached=False))


def _first_points(task: Problem, shown: bool) -> dict[Outcome, Point]:
    """The first point seen with each outcome. `shown` says that the inequality holds wherever it has a value."""
    if not shown:
        searched = survey(task, "0")
        return searched.beyond | searched.adversarial.first
    if task.variables and (point := undefined_hypothesis(task, Random(0))):
        return {Outcome.UNDEFINED: point}
    return exact_grid(task, axes(task), HOSTILE_POINTS, Random(0), 50, hostile=True)[0].first


def _undefined(result: Result, task: Problem, point: Point) -> Result:
    return structs.replace(
        result, verdict=Verdict.UNDEFINED, reason=why_undefined(task, point), undefined_at=point_text(point)
    )


def _survey(
    claim: Claim, library: Library, constant: str, ranges: bool, seed: str, jobs: int, progress: Progress
) -> Survey:
    try:
        problem(claim.statement)
    except InputError:  # --set may have put a name of the special case into a general claim
        statement = with_definitions(special_case(claim, library.paper) or claim.statement, library.overrides)
        claim = structs.replace(claim, setting=model_setting(claim, library.paper), statement=statement, proof=())
    sides = as_comparison(claim.statement, constant).pruned()
    hypotheses = list(dict.fromkeys((*claim.statement.assume, *(claim.statement.ranges if ranges else ()))))
    tasks: list[Callable[[], Ceiling | Dropped | None]] = [
        partial(_dropped, claim, library, h, seed) for h in hypotheses
    ]
    tasks.append(partial(tightest, sides, seed))
    with workers(min(jobs, len(tasks))) as pool:
        found: list[Any] = pool.map(tasks, lambda done, _: progress(done, len(tasks), claim.id))
    *dropped, top = found
    return Survey(
        setting=claim.setting, statement=claim.statement.pruned(), compared=sides, tightest=top, dropped=tuple(dropped)
    )


def _dropped(claim: Claim, library: Library, hypothesis: str, seed: str) -> Dropped:
    """The cheap things first: a small grid, then the proof, then the falsifier."""
    weaker = structs.replace(claim, statement=without_hypothesis(claim.statement, hypothesis))
    task = problem(weaker.statement)
    point = exact_grid(task, axes(task), 150, Random(seed), 50, hostile=True)[0].first.get(Outcome.FAILED)
    if point is None:
        if is_outright(proof := prove(weaker, library)):
            return Dropped(hypothesis=hypothesis, proved=True)
        if (point := counterexample(task, seed)) is None:
            # A proof that fails anyway says nothing of the hypothesis.
            blame = proof.failure is not None and prove(claim, library).failure is None
            return Dropped(hypothesis=hypothesis, needed_by=str(proof.failure) if blame else "")
    point = shortened(task, point, Outcome.FAILED)
    return Dropped(hypothesis=hypothesis, counterexample=sample(point, failing_part(task, point)))
