"""Confirming one result that has a statement: its points, enclosures, proof and checks, and then its verdict.

`undecided` is a fault if 2,048 bits (`points.LOW`) decide its point. A `vacuous` claim needs hypotheses, and if it has
no free variable they must not hold. Any formula equal to SymPy's passes; that SymPy gave it is not confirmed.
"""

from collections.abc import Mapping

from verify.certificate.model import Certificate, Result, Verdict
from verify.certificate.recheck import points
from verify.certificate.recheck.proofs import confirm_proof
from verify.certificate.recheck.remarks import CONFIRMED, FAULT, NOTICE, UNCONFIRMED, Remarks, guarded, outcome
from verify.certificate.recheck.verdicts import grids_of, is_complete, is_proof, objections
from verify.claims.claim import Statement
from verify.claims.crosschecks import Quadrature
from verify.claims.evidence import Outcome
from verify.claims.paper import Paper
from verify.claims.printed import PrintedDigits, Source, number_id, number_title, printed_digits, rounds_to
from verify.claims.problem import Problem
from verify.claims.roots import has_root
from verify.formula.evaluator import compiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import substitute
from verify.kernel.cite import rests_on
from verify.kernel.proof import Lemma
from verify.sharpness.recheck import confirm_factor

_PROOF = {
    CONFIRMED: "the proof and its lemmas: every step was checked ",
    NOTICE: "its proof is confirmed by z3 alone, with no second opinion; cvc5 left open that ",
    FAULT: "proof: ",
}


def confirm_claim(result: Result, statement: Statement, certificate: Certificate, paper: Paper) -> Remarks:
    """Remarks on each piece of a result's evidence, and on whether its verdict follows from them."""
    task = points.plain_problem(statement)
    steps = result.proof.steps + result.proof.side if result.proof and is_complete(result) else ()
    against = objections(result, statement, task, rests_on(statement, steps, certificate.lemmas, paper))
    yield from guarded("verdict", ((FAULT, f"the verdict is {result.verdict}, but {why}") for why in against))
    if result.counterexample:
        yield from guarded("counterexample", points.counterexample(task, result.counterexample))
    yield from guarded("admissible", _admissible(result, task))
    yield from guarded("undefined_at", _undefined(result, task))
    yield from guarded("undecided_at", _undecided(result, statement, task))
    yield from guarded("value", _value(result, statement, task))
    for field, grid in grids_of(result).items():
        yield from guarded(field, points.grid(task, grid, field, certificate.inputs.seed))
    if result.grids and result.grids.random.admissible > (certificate.inputs.points or result.grids.random.admissible):
        yield FAULT, "grids.random: it counts more points than the inputs asked for"
    yield from guarded("proof", _proof(result, statement, certificate, paper))
    yield from guarded("false_citations", _false_citations(result, certificate.lemmas))
    yield from _failure_counts(result)
    yield from guarded("factor", confirm_factor(result, statement, paper))


def _admissible(result: Result, task: Problem) -> Remarks:
    if result.admissible is None:
        return
    found = points.rejudge(task, result.admissible)
    fixed_numbers = result.verdict is Verdict.PROVED and not task.show.names and not is_complete(result)
    # `tested` on grids means that no point was left open. At a root, it may be a hypothesis that is.
    may_be_open = (is_complete(result) or not result.grids) and not has_root(result.admissible)
    if fixed_numbers and found is Outcome.HELD:
        yield CONFIRMED, "a statement about fixed numbers, by ball arithmetic"
    elif not fixed_numbers and (found in points.HOLDS or (found is Outcome.UNDECIDED and may_be_open)):
        yield CONFIRMED, "a point that meets the hypotheses"
    else:
        yield FAULT, f"admissible: {points.HAPPENS[found]} at this point"


def _undefined(result: Result, task: Problem) -> Remarks:
    if result.undefined_at is not None:
        found = points.rejudge(task, result.undefined_at)
        if found is not Outcome.UNDEFINED and not task.rigorous:
            yield UNCONFIRMED, "that a limit has no value"
            return
        faults = [] if found is Outcome.UNDEFINED else [f"undefined_at: {points.HAPPENS[found]} at this point"]
        yield from outcome(faults, "a point at which a formula has no value")


def _undecided(result: Result, statement: Statement, task: Problem) -> Remarks:
    if result.verdict is Verdict.VACUOUS:
        yield from _vacuous(statement, task)
    if result.undecided_at is None:
        return
    if statement.chance or not task.rigorous:  # The point may be one of the side conditions, or of a limit.
        yield UNCONFIRMED, "why it is undecided"
        return
    found = points.rejudge(task, result.undecided_at)
    if found is Outcome.UNDECIDED or (found is Outcome.INADMISSIBLE and points.is_open(task, result.undecided_at)):
        yield CONFIRMED, "a point at which the claim is not decided"
    elif found is Outcome.INADMISSIBLE or points.is_plainly_decided(task, result.undecided_at):
        yield FAULT, f"undecided_at: {points.HAPPENS[found]} at this point"
    else:
        yield NOTICE, f"undecided_at: at a higher precision, {points.HAPPENS[found]} at this point"


def _vacuous(statement: Statement, task: Problem) -> Remarks:
    if not statement.hypotheses:
        yield FAULT, "the verdict is vacuous, but it has no hypotheses"
    elif not task.variables and points.rejudge(task, {}) is not Outcome.INADMISSIBLE:
        yield FAULT, "the verdict is vacuous, but its only point meets the hypotheses"
    else:
        yield UNCONFIRMED, "that no point meets the hypotheses"


def _value(result: Result, statement: Statement, task: Problem) -> Remarks:
    printed = result.printed
    if not result.formula and printed is None and result.value is None and result.source is None:
        return
    if not (result.formula and printed):
        yield FAULT, "formula: a printed number needs both its formula and its digits"
    elif statement.show != rounds_to(result.formula, printed.digits, exact=printed.exact, round=printed.round):
        yield FAULT, f"formula: the statement does not say that it rounds to, or is, {printed.digits}"
    elif result.source and printed != printed_digits(result.source.typed, exact=False, round=printed.round):
        yield FAULT, f"source: the number as it was typed does not have the digits {printed.digits}"
    elif result.source and (fault := _mislabelled(result, statement, printed, result.source)):
        yield FAULT, fault
    elif result.value is not None:
        formula = compiled(substitute(statement.scope().quantity(result.formula), task.determined))
        inside = not formula.names and points.encloses(result.value, formula, {})
        yield from outcome([] if inside else [f"value: {result.formula} is not within it"], "the bounds on its value")


def _mislabelled(result: Result, statement: Statement, printed: PrintedDigits, source: Source) -> str:
    """How the id, the title or the options of a manuscript's number differ from what its statement is about."""
    if result.id.partition("#")[0] != (id := number_id(result.formula, printed, source)):
        return f"id: its formula and options give {id}"
    if result.title != (title := number_title(result.formula, printed, source)):
        return f"title: its digits, formula and options give {title}"
    for key, body in source.options:
        fixed = key not in statement.variables or f"{key} == {text(parse(body))}" in statement.assume
        if not fixed or statement.define.get(key, body) != body:
            return f"source: the statement does not have {key} = {body}"
    return ""


def _false_citations(result: Result, lemmas: Mapping[str, Lemma]) -> Remarks:
    for key, point in result.false_citations.items():
        if key not in result.rests_on or key not in lemmas:
            yield FAULT, f"false_citations: it does not rest on {key}"
        elif (found := points.rejudge(points.plain_problem(lemmas[key].statement), point)) in points.FAILS:
            yield CONFIRMED, "a point at which a claim that it cites does not hold"
        else:
            yield FAULT, f"false_citations: for {key}, {points.HAPPENS[found]} at this point"


def _proof(result: Result, statement: Statement, certificate: Certificate, paper: Paper) -> Remarks:
    if not (proof := result.proof):
        return
    if not is_proof(result):
        if proof.basis or proof.exact:
            yield FAULT, "proof: it is incomplete, so it must not have the field basis"
        return
    if proof.lemmas or proof.exact or (proof.side and not statement.chance):
        yield FAULT, "proof: it must not have its own lemmas or exact, or a side proof without side conditions"
    else:
        kind, words = confirm_proof(statement, proof, certificate.lemmas, certificate.exact, paper)
        yield kind, _PROOF[kind] + words
    if result.rests_on:
        yield UNCONFIRMED, "the outside theorems that it cites"


def confirm_quadrature(record: Quadrature, statement: Statement) -> Remarks:
    """Repeat the comparisons with quadrature. The kernel's algebra confirms the formulas that SymPy derived."""
    from verify.symbolic.agreement import unconfirmed

    fault = unconfirmed(statement, record)
    yield from outcome([f"quadrature: {fault}"] if fault else [], "the comparisons with quadrature, repeated")


def _failure_counts(result: Result) -> Remarks:
    shares = [("vectors", m.failed, m.count) for m in (result.vectors.measurements if result.vectors else ())]
    if simulation := result.simulation:
        shares.append(("simulation", simulation.failures, simulation.samples))
    for field, failed, count in shares:
        if not 0 <= failed <= count:
            yield FAULT, f"{field}: it counts {failed} failures among {count}"
