"""The results of `sharp`: single points confirm the upper end, and the box checker or a proof the rest."""

from collections.abc import Iterator, Mapping

from flint import fmpq

from verify.arithmetic.rounding import Enclosure
from verify.certificate.model import Result
from verify.certificate.recheck import points
from verify.certificate.recheck.proofs import confirm_proof
from verify.certificate.recheck.remarks import CONFIRMED, FAULT, UNCONFIRMED, Kind, Remarks, outcome
from verify.certificate.recheck.verdicts import HOLDING
from verify.claims.claim import Statement
from verify.claims.evidence import Outcome, judge, point_of
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.claims.scope import Scope
from verify.errors import InputError
from verify.formula.decimals import rational
from verify.formula.parser import parse
from verify.formula.text import exact_text
from verify.kernel.cite import cited_in
from verify.sharpness.instance import ratio_exceeds, scaled_by, with_relation, without_hypothesis
from verify.sharpness.model import MAX_DIGITS, Ceiling, Dropped, ProvedFactor, Sharpness
from verify.sharpness.ratio import is_narrow
from verify.sharpness.region import region


def confirm_factor(result: Result, statement: Statement, paper: Paper) -> Remarks:
    """Remarks on the factor of a result: its points, its trees of boxes, its proof and its survey."""
    sharpness = result.sharpness
    if sharpness is None:
        if result.factor:
            yield FAULT, "factor: its sharpness is missing, so no point is given for it"
        return
    if not 1 <= sharpness.digits <= MAX_DIGITS:
        raise InputError(f"a factor has from 1 to {MAX_DIGITS} digits")
    faults = (f"factor: {fault}" for fault in _faults(result, statement, sharpness))
    yield from outcome(faults, "the factor's upper end, and that its lower end holds at the same point")
    yield from _trees(result, statement, sharpness)
    if sharpness.proved:
        yield _proved(result, statement, sharpness.proved, paper)
    is_proved = sharpness.proved and sharpness.proved.value == "1" and parse(statement.show).op == ">="
    if result.verdict in HOLDING and not (sharpness.claim_tree or is_proved):
        yield UNCONFIRMED, "that the claim holds throughout the model, which a factor alone does not show"
    if survey := sharpness.survey:
        for dropped in survey.dropped:
            yield from _dropped(survey.statement, dropped)


def _proved(result: Result, statement: Statement, proved: ProvedFactor, paper: Paper) -> tuple[Kind, str]:
    if statement.scope().quantity(proved.value) is not Scope.of((), {}).quantity(proved.value):
        return FAULT, "factor: the statement gives a name in the constant that is proved another meaning"
    below = result.factor and problem(Statement(variables=(), show=f"{result.factor.lower} <= ({proved.value})"))
    if not below or not below.rigorous or points.rejudge(below, {}) is not Outcome.HELD:
        return FAULT, "factor: its lower end is not at most the constant that is proved"
    scaled, proof = scaled_by(statement, proved.value).pruned(), proved.proof
    if cited := cited_in(proof.steps, proof.lemmas):
        return FAULT, f"factor: the proof of its lower end takes {', '.join(cited)} on trust"
    if scaled.chance or proof.side:
        return FAULT, "factor: the proof of its lower end cites outside theorems"
    kind, words = confirm_proof(scaled, proof, proof.lemmas, proof.exact, paper)
    if kind is CONFIRMED:
        return CONFIRMED, f"the factor's lower end, by replaying its proof {words}"
    if kind is FAULT:
        return FAULT, f"factor: in the proof of its lower end, {words}"
    return UNCONFIRMED, "the proof of the factor's lower end, which z3 confirms and cvc5 does not"


def _trees(result: Result, statement: Statement, sharpness: Sharpness) -> Remarks:
    if not (sharpness.lower_tree or sharpness.claim_tree):
        return
    if parse(statement.show).op not in (">=", ">"):
        raise InputError("its statement does not show left >= right")
    task, lower = points.plain_problem(statement), sharpness.proved and sharpness.proved.rational
    space = region(task, sharpness.digits)
    if sharpness.lower_tree:
        lower = rational(result.factor.lower) if result.factor else None
        if lower is None or not space.shows(space.scaled(lower), sharpness.lower_tree):
            yield FAULT, "factor: its tree of boxes does not prove its lower end"
            return
        yield CONFIRMED, "the factor's lower end, by replaying its tree of boxes"
    if sharpness.claim_tree:
        if space.knowing(lower).shows(space.scaled(fmpq(1), task.parts[0].comparison.op), sharpness.claim_tree):
            yield CONFIRMED, "that the claim holds throughout the model, wherever its sides have a value"
        else:
            yield FAULT, "factor: its tree does not show that the claim holds throughout the model"


def _dropped(statement: Statement, dropped: Dropped) -> Remarks:
    field = f"without {dropped.hypothesis}"
    if dropped.hypothesis not in statement.hypotheses:
        yield FAULT, f"{field}: the claim has no such hypothesis"
    elif dropped.counterexample is None:
        yield UNCONFIRMED, f"what it says of the claim {field}"
    elif dropped.proved or dropped.needed_by:
        yield FAULT, f"{field}: it has a counterexample, and yet speaks of a proof"
    else:
        weaker = points.plain_problem(without_hypothesis(statement, dropped.hypothesis))
        yield from points.counterexample(weaker, dropped.counterexample, field)


def _faults(result: Result, statement: Statement, sharpness: Sharpness) -> Iterator[str]:
    weak = with_relation(statement, ">=") if parse(statement.show).op == ">" else statement  # refuted by equal sides
    yield from point_faults(weak, result.factor, sharpness)
    if sharpness.reached and not result.factor:
        yield "it is missing, though its digits are said to be reached"
    if result.verdict in HOLDING and (not sharpness.ceiling or rational(sharpness.ceiling.at_most) < 1):
        yield f"the verdict is {result.verdict}, but no point shows that the factor's upper end is 1 or more"
    lower = rational(result.factor.lower) if result.factor else None
    if result.verdict in HOLDING and not sharpness.reached and (lower is None or lower < 1):
        yield f"the verdict is {result.verdict}, but it is not said to be at least 1"
    if lower is not None and sharpness.ceiling:
        scaled = scaled_by(statement, exact_text(lower))
        if points.rejudge(problem(scaled), sharpness.ceiling.point) is Outcome.FAILED:
            yield "its lower end is too large: it fails at the point that gives the upper end"


def point_faults(statement: Statement, factor: Enclosure | None, sharpness: Sharpness) -> Iterator[str]:
    """What is wrong with the points in a result of `sharp`."""
    ceiling = sharpness.ceiling
    if ceiling and not _is_ceiling(statement, ceiling):
        yield f"its point does not show that the factor is at most {ceiling.at_most}"
    if factor:
        lower, upper = rational(factor.lower), rational(factor.upper)
        if not ceiling or not lower <= rational(ceiling.at_most) <= upper:
            yield "no point is given for the factor's upper end"
        if sharpness.reached and not is_narrow(lower, upper, sharpness.digits):
            yield f"the factor's ends do not agree to {sharpness.digits} digits"
    if survey := sharpness.survey:
        if survey.tightest and not _is_ceiling(survey.compared, survey.tightest):
            yield f"its tightest model does not show a ratio of at most {survey.tightest.at_most}"
        for dropped in survey.dropped:
            found = dropped.counterexample
            if found and not _refutes(without_hypothesis(survey.statement, dropped.hypothesis), found.point):
                yield f"its counterexample without {dropped.hypothesis} is not one"


def _is_ceiling(statement: Statement, ceiling: Ceiling) -> bool:
    return parse(statement.show).op == ">=" and _refutes(
        ratio_exceeds(statement, rational(ceiling.at_most)), ceiling.point
    )


def _refutes(statement: Statement, point: Mapping[str, str]) -> bool:
    task = problem(statement)
    return task.rigorous and set(point) == set(task.variables) and judge(task, point_of(point)) is Outcome.FAILED
