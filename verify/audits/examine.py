"""One claim to one result: the proof, the grids, the falsifier, and the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from verify.arithmetic.pointwise import CLOSURE_BITS, MAX_BITS, Truth, decide, starting_bits
from verify.arithmetic.rounding import Real, correctly_rounded, enclose
from verify.audits.checks import with_checks
from verify.audits.cited import with_trust
from verify.audits.irrational import at_irrational_points
from verify.audits.probability import with_probability_verdict
from verify.certificate.model import Grids, Result, Verdict
from verify.certificate.recheck.verdicts import is_proof
from verify.claims.claim import Claim
from verify.claims.evidence import Outcome, failing_part, point_text, sample, why_undefined
from verify.claims.library import Library
from verify.claims.paper import Paper
from verify.claims.printed import MAX_GROWTH
from verify.claims.problem import Problem, problem
from verify.claims.scope import replaces_loss
from verify.enclosures.balls import Undefined
from verify.errors import InternalError, UndecidedError, located
from verify.falsifier.bounds import COSTLY_REACH
from verify.falsifier.limit_points import against_limits
from verify.falsifier.survey import BLOCK, grid_sizes, quick_counterexample, random_block, shortened, survey
from verify.falsifier.tally import Tally
from verify.formula.evaluator import Point, compiled
from verify.formula.tree import is_costly, substitute
from verify.kernel.side_conditions import OTHER_LOSS
from verify.prover.exact.proofs import with_exact
from verify.prover.prover import is_outright, reported_proof


@dataclass(frozen=True)
class Options:
    """The options of an audit that bear on each claim's result."""

    seed: int = 0
    points: int | None = None
    digits: int = 50
    exact: bool = False  # whether proofs get their exact certificates

    def seed_for(self, claim: Claim) -> str:
        """The claim's own seed, so that its result depends on no other claim."""
        return f"{self.seed} {claim.id}"


def blocks(claim: Claim, options: Options) -> range:
    """Where each block of the random grid starts."""
    return range(0, grid_sizes(problem(claim.statement), options.points)[0], BLOCK)


def block(claim: Claim, options: Options, start: int) -> Tally:
    """The tally of the block of the random grid that begins at `start`."""
    return _block(problem(claim.statement), claim, options, start)


def _block(task: Problem, claim: Claim, options: Options, start: int) -> Tally:
    count = min(BLOCK, grid_sizes(task, options.points)[0] - start)
    return random_block(task, options.seed_for(claim), start, count, digits=options.digits)


def examine(claim: Claim, library: Library, options: Options, random: Tally) -> Result:
    """The claim's result. `random` holds the random grid's blocks after the first, which are tasks of their own."""
    with located(claim.place):
        task, seed = problem(claim.statement), options.seed_for(claim)
    unexamined = Result(
        id=claim.id,
        verdict=Verdict.UNDECIDED,
        title=claim.title,
        section=claim.section,
        setting=claim.setting,
        note=claim.note,
        cited=claim.cited,
        source=claim.source,
        statement=claim.statement.pruned(),
    )
    if claim.statement.chance and replaces_loss(claim.statement.define):
        empty = Tally().grid(options.seed)
        return structs.replace(unexamined, reason=OTHER_LOSS, grids=Grids(random=empty, adversarial=empty))
    # To search in vain for a proof costs far more than to try a few points.
    failed = quick_counterexample(task, seed) if task.show.names and not claim.proof else None
    proof = reported_proof(claim, task, library) if failed is None else None
    reach = ""
    if proof and proof.failure and not claim.proof:
        reach, proof = f"the search for a proof gave up: {proof.failure}", None
    complete = proof is not None and proof.failure is None
    found = survey(task, seed, digits=options.digits, hunt=not is_outright(proof) and failed is None)
    seen = ({} if failed is None else {Outcome.FAILED: failed}) | found.beyond | found.adversarial.first
    if Outcome.FAILED not in seen:
        random.absorb(_block(task, claim, options, 0))
    seen |= random.first

    if (left_out := found.adversarial.left_out + random.left_out) and not seen:
        seen = {Outcome.UNDECIDED: left_out[0]}
    verdict, reason = _verdict(task, seen, random, grid_sizes(task, options.points)[0])
    if verdict is Verdict.UNDECIDED and seen[Outcome.UNDECIDED] in left_out:
        reason = "a value in it is too costly to compute at every point that was tried"
    elif verdict is Verdict.VACUOUS and claim.source:
        reason = _unmet(claim, task) or reason
    elif verdict is Verdict.TESTED:
        reason = "; ".join(filter(None, [reach, reason, *_search_limits(task, len(left_out))]))
    if complete and verdict in (Verdict.TESTED, Verdict.UNDECIDED):
        verdict, reason = Verdict.PROVED, ""
    result = structs.replace(
        unexamined,
        verdict=verdict,
        reason=reason,
        proof=proof,
        formula=claim.value,
        printed=claim.digits,
        value=_value(claim, task, options.digits),
        grids=Grids(random=random.grid(options.seed), adversarial=found.adversarial.grid(options.seed)),
        **_evidence(verdict, task, seen),
    )
    if not claim.statement.chance:
        result = at_irrational_points(result, task, found.visited, seed)
    if result.verdict is Verdict.VACUOUS and (unsettled := found.adversarial.unsettled or random.unsettled):
        reason = "no point was shown to meet the hypotheses, but at this one none was shown to fail"
        at = point_text(min(unsettled, key=starting_bits))
        result = structs.replace(result, verdict=Verdict.UNDECIDED, reason=reason, undecided_at=at)
    if is_outright(proof) and result.counterexample:
        place = result.counterexample.point
        raise InternalError(f"{claim.id} is both proved and refuted, at {place}. This is a fault in rampcert")
    return _completed(result, claim, task, library.paper, options)


def _completed(result: Result, claim: Claim, task: Problem, paper: Paper, options: Options) -> Result:
    """The result with its limits estimated, what it takes on trust, its exact certificates and its checks."""
    seed = options.seed_for(claim)
    if task.limits and result.verdict is Verdict.TESTED:
        result = structs.replace(result, limits=against_limits(task, seed))
    if claim.statement.chance:
        result = with_probability_verdict(result, claim.statement, paper, seed)
    result = with_trust(result, paper)
    if options.exact and result.proof and is_proof(result):
        result = structs.replace(result, proof=with_exact(result.proof, claim.statement.pruned(), paper))
    return with_checks(result, claim, paper, seed=seed, digits=options.digits)


def _verdict(task: Problem, seen: dict[Outcome, Point], random: Tally, wanted: int) -> tuple[Verdict, str]:
    if Outcome.FAILED in seen:
        return Verdict.REFUTED, ""
    if Outcome.UNDEFINED in seen:
        return Verdict.UNDEFINED, why_undefined(task, seen[Outcome.UNDEFINED])
    if Outcome.UNDECIDED in seen:
        bits = CLOSURE_BITS if is_costly(task.implication) else MAX_BITS
        return Verdict.UNDECIDED, f"an admissible point could not be decided with {bits:,} bits"
    if not seen:
        return Verdict.VACUOUS, f"no {'rational ' * task.costly}point was found that meets the hypotheses"
    if not task.show.names and Outcome.HELD in seen and task.rigorous:
        return Verdict.PROVED, ""  # about fixed numbers, so ball arithmetic has settled it
    cause = "ties are slow to examine" if random.stopped else "random draws rarely meet the hypotheses"
    if not random.stopped and any(h.op == "==" and h.args[0] is not h.args[1] for h in task.hypotheses):
        cause += "; write an equation as NAME == FORMULA, to determine that variable"
    if task.costly:
        cause = "each point is slow to evaluate"
    shortfall = f"the random grid has {random.admissible:,} of the {wanted:,} points wanted: {cause}"
    return Verdict.TESTED, shortfall if random.admissible < wanted else ""


def _unmet(claim: Claim, task: Problem) -> str:
    """The first hypothesis that the values of a number's variables break."""
    statement = claim.statement
    for source in (*statement.ranges, *(f"{n} == floor({n})" for n in statement.integer), *statement.assume):
        condition = compiled(substitute(statement.scope().condition(source), task.determined))
        if not condition.names and decide(condition, {}) is Truth.FALSE:
            return f"the paper's hypothesis {statement.define.get(source, source)} fails at these values"
    return ""


def _search_limits(task: Problem, left_out: int) -> Iterator[str]:
    if task.costly:
        yield f"the grids are small, and stay within a factor of 10^{COSTLY_REACH} of each bound's scale"
    elif task.beyond_doubles:
        yield "the random grid is small by default, as only Arb evaluates one of its functions"
    if left_out:
        yield f"points left out as too costly: {left_out:,}"


def _evidence(verdict: Verdict, task: Problem, seen: dict[Outcome, Point]) -> dict[str, Any]:
    """The point that the verdict rests on, as a field of the result."""
    if verdict is Verdict.REFUTED:
        point = shortened(task, seen[Outcome.FAILED], Outcome.FAILED)
        return {"counterexample": sample(point, failing_part(task, point))}
    if verdict is Verdict.UNDEFINED:
        return {"undefined_at": point_text(shortened(task, seen[Outcome.UNDEFINED], Outcome.UNDEFINED))}
    if verdict is Verdict.UNDECIDED:
        return {"undecided_at": point_text(seen[Outcome.UNDECIDED])}
    if Outcome.HELD in seen:
        return {"admissible": point_text(shortened(task, seen[Outcome.HELD], Outcome.HELD))}
    return {"admissible": point_text(next(iter(seen.values())))} if seen else {}  # only the conclusion is open


def _value(claim: Claim, task: Problem, digits: int) -> Real | None:
    """The value behind a printed number."""
    if not claim.value or task.show.names or not task.rigorous:
        return None
    digits = max(digits, len(claim.digits.digits) + MAX_GROWTH) if claim.source and claim.digits else digits
    formula = compiled(substitute(claim.statement.scope().quantity(claim.value), task.determined))
    try:
        return enclose(correctly_rounded(formula, {}, digits + 10)[1], digits + 10)
    except (Undefined, UndecidedError):
        return None
