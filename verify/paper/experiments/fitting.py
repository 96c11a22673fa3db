"""All five methods and the gap search on one sample. This loads SciPy."""

import numpy as np
from threadpoolctl import threadpool_limits

from verify.certificate.fits import Case
from verify.formula.decimals import exact_float
from verify.paper.experiments import gap_search, solver
from verify.paper.experiments.case import METHODS, loss_of, model_of
from verify.paper.experiments.population import Definitions, on_sphere
from verify.paper.experiments.replay import Tree
from verify.paper.experiments.slsqp import BestStart, fit_logistic, fit_ramp, normalise
from verify.paper.experiments.trials import FitEstimates, Trial, digest
from verify.paper.samples import Array, normal_ramp_risk, ramp_risk


def run_trial(case: Case, seed: int, sample: Array) -> Trial:
    """Fit each method to the sample, whose seed is given, and search for a bound on the robust ramp's gap."""
    with threadpool_limits(1):  # SLSQP's last digits would otherwise depend on the number of cores
        optimised = _optimise(case, seed + 50_000, sample)
        best, tree = _search(case, sample, optimised[0].weights)
    d = sample.shape[1]
    weights = [*(fit.weights for fit in optimised), normalise(sample.sum(axis=0), case["B"])]
    reports = [_report(case, fit) for fit in optimised]
    reports[0] |= _starts(optimised[0])
    return Trial(
        digest=digest(sample),
        weights={method: np.pad(w, (0, d - len(w))).tolist() for method, w in zip(METHODS, weights, strict=True)},
        reports=dict(zip(METHODS, reports, strict=False)),
        best=best.round(12).tolist(),
        target=tree.target,
        axis=tree.axis.tolist(),
        nodes=[(node.multipliers.astype("<f4").tobytes(), node.cut) for node in tree.nodes],
    )


def _optimise(case: Case, seed: int, sample: Array) -> list[BestStart]:
    attack, gamma, B = loss_of(case)
    return [
        fit_ramp(sample, attack, gamma, B, seed),
        fit_ramp(np.ascontiguousarray(sample[:, : model_of(case).r]), attack, gamma, B, seed + 1),
        fit_ramp(sample, 0.0, gamma, B, seed + 2),
        fit_logistic(sample, attack, B, seed + 3),
    ]


def _search(case: Case, sample: Array, fitted: Array) -> tuple[Array, Tree]:
    """Search from the better of the paper's fit and ours. The best direction is returned as a unit vector."""
    attack, gamma, B = loss_of(case)
    start = min(solver.minimise(sample, *loss_of(case)), fitted, key=lambda w: ramp_risk(w, sample, attack, gamma))
    best, tree = gap_search.search(sample, *loss_of(case), start)
    return best / B, tree


def _report(case: Case, fit: BestStart) -> FitEstimates:
    return {
        "succeeded": fit.succeeded,
        "normalisation_rise": f"{max(fit.normalisation_rise, 0):.7g}",
        "quadrature_error": f"{max(_quadrature_error(case, w) for w in (fit.raw, fit.weights)):.2g}",
    }


def _starts(fit: BestStart) -> FitEstimates:
    first, *random = fit.objectives
    return {
        "objective_range": f"{np.ptp(fit.objectives):.7g}",
        "first_start_at_one": first == 1,
        "random_starts_at_one": random.count(1),
    }


def _quadrature_error(case: Case, w: Array) -> float:
    """How far Gauss's rule for E ramp(ν + √v Z), split at the kinks, is from the closed form of the risk."""
    point, scale = on_sphere(case, w), exact_float(float(np.linalg.norm(w)) / case["B"])
    point |= {word: scale * point[word] for word in ("a1", "a2", "beta")}
    risk, nu, v = (Definitions(()).estimate(formula, point) for formula in ("R", "nu", "v"))
    return abs(risk - normal_ramp_risk(np.array([nu]), np.array([v]), case["gamma"]).item())
