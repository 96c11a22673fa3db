"""`rampcert recheck --rerun`: repeat the searches from a certificate's own statements and seed, and compare."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version

from msgspec import Struct, structs

from verify.audits.examine import Options
from verify.audits.run import MAX_POINTS, examine_all
from verify.certificate.failed_checks import failed_checks
from verify.certificate.model import OPEN, Certificate, Result, Verdict
from verify.certificate.recheck.provenance import library_for
from verify.certificate.recheck.remarks import (
    CONFIRMED,
    FAULT,
    NOTICE,
    UNCONFIRMED,
    Placed,
    Remarks,
    guarded,
    outcome,
    placed,
)
from verify.certificate.recheck.verdicts import HOLDING, grids_of
from verify.claims.claim import Checks, Claim, Statement
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.claims.script import Script
from verify.errors import InputError
from verify.formula.decimals import rational
from verify.formula.parser import parse
from verify.kernel.proof import Proof
from verify.parallel import Progress
from verify.sharpness.run import DECISION_SHARE, MAX_BUDGET, factor_of
from verify.sharpness.search.bound import tree_or_failure


def rerun_remarks(certificate: Certificate, paper: Paper, jobs: int, progress: Progress) -> Iterator[Placed]:
    """Search again on each result's own statement, and return what that confirms or contradicts.

    The certificate must have been confirmed in all else. Another release may search other points, so where its counts
    differ they stay unconfirmed; a verdict that the new search contradicts is a fault in any case.
    """
    run, results = certificate.run, certificate.results
    other_release = run.migrated_from is not None or run.versions.get("rampcert") not in (None, version("rampcert"))
    if certificate.command == "sharp":
        for result in results:
            yield from placed(result.id, guarded("factor", _factor(result, other_release)))
    elif certificate.command == "audit":
        again = _audited_again(certificate, paper, jobs, progress)
        for stated in results:
            yield from placed(stated.id, _compared(stated, again[stated.id], other_release))


def _audited_again(certificate: Certificate, paper: Paper, jobs: int, progress: Progress) -> dict[str, Result]:
    """The new result for each id. Where a statement is this release's, the paper's claim is run, with its checks."""
    inputs = certificate.inputs
    assert inputs.seed is not None and inputs.digits
    if (inputs.points or 0) > MAX_POINTS:
        raise InputError(f"--rerun: the certificate's inputs ask for more than {MAX_POINTS:,} points")
    library, options = library_for(paper, inputs), Options(inputs.seed, inputs.points, inputs.digits)
    papers, others = [], []
    for result in certificate.results:
        claim = None if inputs.files else library.claims.get(result.id)
        if claim and claim.statement.pruned() == result.statement:
            # The quadrature has been repeated already.
            papers.append(structs.replace(claim, check=structs.replace(claim.check, quadrature="")))
        else:
            others.append(_claim(result))
    lemmas = {id: _scripted(id, lemma.statement, lemma.steps, lemma.cited) for id, lemma in certificate.lemmas.items()}
    return {
        result.id: result
        for claims, usable in ((papers, library.usable), (others, lemmas))
        if claims
        for result in examine_all(claims, replace(library, usable=usable), options, jobs=jobs, progress=progress)
    }


def _claim(result: Result) -> Claim:
    """A result's claim, with the checks that its records suffice for. A simulation's record lacks its choices."""
    assert result.statement
    check = Checks(matrices=bool(result.matrices))
    if result.vectors:
        formulas = {m.quantity: m.formula for m in result.vectors.measurements}
        scope = result.statement.scope()
        if scope.uses(*map(parse, formulas.values())) <= {*scope.variables, *scope.definitions}:
            check = structs.replace(check, vectors=formulas, ranges=bool(result.vectors.ranges))
    proof = result.proof or Proof()
    return structs.replace(
        _scripted(result.id, result.statement, proof.steps, result.cited), check=check, side_proof=proof.side
    )


def _scripted(id: str, statement: Statement, steps: Script, cited: str) -> Claim:
    """The grids depend on whether a claim is proved, so it keeps its script. If it has none, none is sought."""
    return Claim(id=id, statement=statement, proof=steps, cited=cited, file="the certificate", of_paper=not steps)


def _compared(stated: Result, found: Result, other_release: bool) -> Remarks:
    worse = {Verdict.REFUTED, *(OPEN if stated.verdict is Verdict.TESTED else ())}
    if stated.verdict in HOLDING and (found.verdict is Verdict.UNDEFINED or any(failed_checks(found))):
        worse.add(found.verdict)
    if found.verdict in worse - {stated.verdict}:
        yield FAULT, f"the verdict is {stated.verdict}, but run again it is {found.verdict}"
    for (field, grid), again in zip(grids_of(stated).items(), grids_of(found).values(), strict=True):
        yield from _counts(field, grid, again, f"the counts of {field}", other_release)
        if (grid.tightest and grid.tightest.point) != (again.tightest and again.tightest.point):
            yield NOTICE, f"{field}: run again, another point is the tightest"
    for field in ("limits", "vectors", "matrices", "simulation"):
        record, fresh = getattr(stated, field), getattr(found, field)
        if record and fresh:
            yield from _counts(
                field, record, fresh, f"the counts and the outcome of the check `{field}`", other_release
            )
        elif record:
            yield UNCONFIRMED, f"the check `{field}`, which only the claim's file can repeat"


def _counts(field: str, stated: Struct, found: Struct, what: str, other_release: bool) -> Remarks:
    """Compare the counts of two records. Estimates are left out, since their last digits vary with the machine."""
    ours, theirs = dict(_counts_in(found)), dict(_counts_in(stated))
    keys = [key for key in ours if theirs.get(key) != ours[key]]
    differences = [f"{field}: {key} is {theirs.get(key)}, but run again it is {ours[key]}" for key in keys]
    if differences and other_release:
        yield from _not_repeatable(what, differences[0])
    else:
        yield from outcome(differences, f"{what}, repeated from the seed")


def _not_repeatable(what: str, difference: str) -> Remarks:
    yield UNCONFIRMED, f"{what}, which this release does not repeat"
    yield NOTICE, f"{difference}. The certificate says that another release wrote it"


def _counts_in(record: Struct, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in structs.asdict(record).items():
        if isinstance(value, int):
            yield prefix + key, value
        elif isinstance(value, tuple):
            yield f"the number of {prefix}{key}", len(value)
            for index, item in enumerate(value):
                yield from (
                    _counts_in(item, f"{key}[{index}].") if isinstance(item, Struct) else [(f"{key}[{index}]", item)]
                )


def _factor(result: Result, other_release: bool) -> Remarks:
    """Search again for a factor's lower end, and for a counterexample, unless the result has a proof of it."""
    if not (result.statement and result.sharpness and result.factor) or result.sharpness.proved:
        return
    sharpness = result.sharpness
    if not 1 <= sharpness.budget <= MAX_BUDGET:
        raise InputError("its budget is out of range")
    claim = Claim(id=result.id, statement=result.statement)
    again = factor_of(claim, result.statement, sharpness.constant, sharpness.digits, sharpness.budget)
    lower, ceiling = rational(result.factor.lower), again.sharpness and again.sharpness.ceiling
    difference = f"factor: run again, its lower end is {again.factor.lower if again.factor else 'not found'}"
    known = rational(again.factor.lower) if again.factor else None
    task, budget = problem(result.statement), sharpness.budget // DECISION_SHARE
    if result.verdict in HOLDING and tree_or_failure(task, known, sharpness.digits, budget)[1] is not None:
        yield FAULT, f"the verdict is {result.verdict}, but run again it is {Verdict.REFUTED}"
    elif known is not None and lower <= known:
        yield CONFIRMED, "the factor's lower end, by repeating the search"
    elif other_release and ceiling and lower <= rational(ceiling.at_most):
        yield from _not_repeatable("the factor's lower end", difference)
    else:
        yield FAULT, difference
