"""Confirming a certificate of the experiments without any search, and what `recheck` then says of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from msgspec import structs

from verify.arithmetic.recorded_numbers import ends
from verify.arithmetic.rounding import Real
from verify.certificate.fits import Better, Experiment, Fit
from verify.certificate.model import Certificate, Result
from verify.certificate.recheck import provenance
from verify.certificate.recheck.remarks import CONFIRMED, FAULT, NOTICE, UNCONFIRMED, Remarks
from verify.errors import InputError
from verify.formula.decimals import rational
from verify.formula.evaluator import Point
from verify.paper.experiments.case import METHODS, sample_of
from verify.paper.experiments.design import cases
from verify.paper.experiments.fitted_claims import claims_at, fitted_statements, fitted_titles
from verify.paper.experiments.population import Definitions
from verify.paper.experiments.printed_figures import Findings
from verify.paper.experiments.tree_file import record_name, records_in
from verify.paper.experiments.trials import measure, unpack


def confirm(certificate: Certificate, trees: Path | None) -> Remarks:
    """Confirm the certificate against its tree file, and say what was and was not confirmed."""
    found = confirm_experiments(certificate, trees)
    yield from ((FAULT, fault) for fault in found.faults)
    if found.unconfirmed:
        yield NOTICE, found.unconfirmed
    if not found.faults:
        yield CONFIRMED, "every figure and its verdict follow from the fits"
    if found.gaps and not found.faults:
        yield (
            CONFIRMED,
            f"the risks, the claims at the fits, and the bounds on the gap ({found.gaps}), replayed from the trees",
        )
    titles = fitted_titles()
    for result in (result for result in certificate.results if result.id in titles):
        for kind, message in provenance.wording_changes(result, {"title": titles[result.id]}):
            yield kind, f"{result.id}: {message}"
    if certificate.inputs.set:
        yield NOTICE, f"--set changed the paper's {', '.join(certificate.inputs.set)}"
    yield UNCONFIRMED, "that the paper's optimiser gives these predictors, and what it reported"


@dataclass(frozen=True)
class Confirmation:
    """What `confirm_experiments` found."""

    faults: tuple[str, ...]  # Any one of these means that the certificate is not confirmed.
    gaps: int = 0  # bounds on ρ that were replayed
    unconfirmed: str = ""  # what could not be looked at, and why


def confirm_experiments(certificate: Certificate, trees: Path | None) -> Confirmation:
    """Confirm `experiment`, `fits` and all the results of a certificate from `rampcert experiments`.

    The figures are recomputed from the fits. Only with the tree file can the fits themselves be confirmed: their risks,
    their gaps, and the paper's claims at their predictors.
    """
    experiment, seed, overrides = certificate.experiment, certificate.inputs.seed, certificate.inputs.set
    if experiment is None or seed is None or seed < 0 or not _complete(experiment, certificate):
        return Confirmation(("the fits are not those of the stated settings, repetitions and seed",))
    definitions = Definitions.of(overrides)
    figures, uncompared = Findings(experiment, certificate.fits, seed, definitions).figures()
    claims = [result for result in certificate.results if result.on_fits]
    faults = [*_differing([r for r in certificate.results if not r.on_fits], figures)]
    if uncompared != experiment.uncompared:
        faults.append("the figures that were not compared do not follow from the fits")
    papers = fitted_statements(definitions)
    faults += [f"{r.id}: its statement is not the paper's" for r in claims if r.statement != papers.get(r.id)]
    if trees is None or not trees.is_file():
        lacking = f"the tree file {trees} is missing" if trees else "no tree file was given"
        unconfirmed = "the optimisation gaps are unconfirmed, as are the fits' risks and the claims at the fits"
        return Confirmation(tuple(faults), 0, f"{unconfirmed}: {lacking}. `rampcert experiments` writes it.")

    replayed = _replay(certificate, experiment, seed, trees)
    return replace(replayed, faults=(*faults, *replayed.faults))


def _replay(certificate: Certificate, experiment: Experiment, seed: int, trees: Path) -> Confirmation:
    """Measure each sample's trial again, and then decide the claims at the fits again."""
    definitions, faults = Definitions.of(certificate.inputs.set), list[str]()
    stated, points, gaps = iter((*certificate.fits, *experiment.control)), list[Point](), 0
    for case, repetition, record in records_in(experiment, trees):
        fits, place = [next(stated) for _ in METHODS], record_name(case, repetition)
        try:
            found = measure(case, repetition, sample_of(case, seed, repetition), unpack(record), definitions, spare=0.0)
        except InputError as error:
            return Confirmation((*faults, f"{trees}, {place}: {error}"), gaps)
        wrong = [(a.method, field) for a, b in zip(found.fits, fits, strict=True) for field in _unsupported(a, b)]
        faults += [f"{place}, {method}: the replay does not support its {field}" for method, field in wrong]
        gaps += not wrong and not case.control
        points += found.points
    titles = fitted_titles()  # which a release may revise
    claims = [structs.replace(r, title=titles.get(r.id, "")) for r in certificate.results if r.on_fits]
    return Confirmation((*faults, *_differing(claims, claims_at(points, seed, definitions))), gaps)


def _complete(experiment: Experiment, certificate: Certificate) -> bool:
    fits, repetitions = (*certificate.fits, *experiment.control), range(experiment.repetitions)
    return (
        len(fits) == len(experiment.cases) * experiment.repetitions * len(METHODS) > 0
        and experiment.cases == cases([case.setting for case in experiment.cases], certificate.inputs.set)
        and len(experiment.control) == sum(case.control for case in experiment.cases) * len(repetitions) * len(METHODS)
        and [(f.setting, f.repetition, f.method) for f in fits]
        == [(case.setting, *rest) for case, *rest in product(experiment.cases, repetitions, METHODS)]
        and all(None not in (f.rho, f.gap, f.robust_error) for f in fits if f.method == METHODS[0])
    )


def _differing(stated: list[Result], found: list[Result]) -> Iterator[str]:
    ours, theirs = {r.id: r for r in found}, {r.id: r for r in stated}
    for id in ours | theirs:
        if ours.get(id) != theirs.get(id):
            yield f"{id}: the result does not follow from the fits"


def _unsupported(found: Fit | Better, stated: Fit | Better) -> Iterator[str]:
    """The fields in which `stated` says more than `found`, or something else."""
    for (field, ours), theirs in zip(structs.asdict(found).items(), structs.astuple(stated), strict=True):
        if ours == theirs:
            continue
        if ours is None or theirs is None:
            yield field
        elif field == "better":
            yield from (f"better.{inner}" for inner in _unsupported(ours, theirs))
        elif not _implies(field, ours, theirs):
            yield field


def _implies(field: str, ours: Real, theirs: Real) -> bool:
    if field not in ("train_risk", "excess", "tail", "robust_error", "gap", "rho", "miss"):
        return False
    (lower, upper), (stated_lower, stated_upper) = (map(rational, ends(real)) for real in (ours, theirs))
    return bool((field == "rho" or stated_lower <= lower) and (field == "miss" or upper <= stated_upper))
