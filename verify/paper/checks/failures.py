"""Simulate a claim about a random sample, and count the samples in which some predictor breaks it.

These simulations have little power, as the paper's bounds are far from tight. They catch a bound that is far too small.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING
from functools import cached_property
from random import Random

import numpy as np
from scipy.special import bdtrc, betaincinv
from threadpoolctl import threadpool_limits

from verify.claims.claim import Statement
from verify.claims.probability.chance import Simulated, Simulation
from verify.errors import InputError
from verify.formula.tree import Node
from verify.isolation import decimal_context
from verify.paper.checks.scenarios import Scenario, SimulationPlan, per_point, plan, scenarios
from verify.paper.checks.worst_predictors import PrincipalModel, candidates
from verify.paper.samples import Array, Model

SCENARIOS = 5  # of each kind
SAMPLES, WORK = (6, 24), 400_000  # the least and most samples of a scenario, and their cost in between
CONFIDENCE, SIGNIFICANCE = 0.95, 1e-3
MARKOV = 2  # A nonnegative quantity exceeds twice its expectation with probability at most 1/2.

# The ascents for an event maximise sign·(R − R_n) − cost·R. With cost 1 that is empirical risk minimisation.
_SIGNS = np.array([1.0, 1.0, 1.0, -1.0, 1.0, -1.0])
_COSTS = np.array([0, 0.5, 1, 0, 0, 0])
_RADEMACHER_COSTS = np.array([0, 0.1, 0.5, 2, 0, 0.1])


@dataclass(frozen=True)
class ScenarioRun:
    """The samples of one scenario."""

    claim: SimulationPlan
    ratio: str
    scenario: Scenario
    population: PrincipalModel
    samples: Array
    rng: np.random.Generator

    @cached_property
    def reference(self) -> Array:
        """The losses of w*."""
        return self.population.losses(self.population.best[None], self.samples)

    def search(self, samples: Array, weights: Array, prices: Array) -> Iterator[tuple[Array, Array]]:
        return candidates(self.population, samples, weights, prices, self.claim.sphere, self.rng)


@dataclass(frozen=True)
class RunOutcome:
    """What a run saw."""

    scenario: Scenario
    samples: int
    predictors: int
    failures: int
    allowed: float
    ratio: float


def simulate(statement: Statement, simulation: Simulation, *, seed: str) -> Simulated:
    claim, rng = plan(statement, simulation), np.random.default_rng(Random(f"{seed} simulation").getrandbits(128))
    with threadpool_limits(1), np.errstate(all="ignore"):
        batches = [_batch(claim, simulation, scenario, rng) for scenario in scenarios(claim, SCENARIOS, rng)]
    return summary(simulation.observe, batches)


def summary(observe: str, batches: Sequence[RunOutcome]) -> Simulated:
    """The binomial tail at the mean probability bounds the tail of a sum of unequal trials (Hoeffding, 1956)."""
    samples, failures = sum(b.samples for b in batches), sum(b.failures for b in batches)
    allowed = sum(b.samples * b.allowed for b in batches) / max(samples, 1)
    tests = [(failures, samples, allowed), *((b.failures, b.samples, b.allowed) for b in batches)]
    p_value = min(1.0, len(tests) * min(bdtrc(k - 1, n, p) if k >= n * p + 1 else 1.0 for k, n, p in tests))
    worst = max((b for b in batches if np.isfinite(b.ratio)), key=lambda b: b.ratio, default=None)
    return Simulated(
        observe=observe,
        scenarios=len(batches),
        samples=samples,
        predictors=sum(b.predictors for b in batches),
        failures=failures,
        allowed=f"{allowed:.3g}",
        rate_bound=_up(betaincinv(failures + 1, samples - failures, CONFIDENCE) if failures < samples else 1.0),
        p_value=_up(p_value),
        ratio=f"{worst.ratio:.3g}" if worst else None,
        at={word: f"{value:.6g}" for word, value in worst.scenario.model.items()} if worst else {},
        significant=bool(p_value < SIGNIFICANCE),
    )


def _batch(claim: SimulationPlan, simulation: Simulation, scenario: Scenario, rng: np.random.Generator) -> RunOutcome:
    x = scenario.model
    model = Model(int(x["r"]), int(x["k"]), x["m"], np.sqrt(x["lam_minus"]), x["tau"])
    population = PrincipalModel(model, np.sqrt(x["lam_plus"]), x["gamma"], x["B"], x["eps"])
    samples = population.samples(int(np.clip(WORK // scenario.cost, *SAMPLES)), int(x["n"]), rng)
    observe = {"event": _event, "rademacher": _rademacher, "second-moment": _second_moment}[simulation.observe]
    return observe(ScenarioRun(claim, simulation.ratio, scenario, population, samples, rng))


def _event(run: ScenarioRun) -> RunOutcome:
    """A sample fails if some predictor meets the hypotheses and breaks the conclusion."""
    claim, search = run.claim, run.search(run.samples, -_SIGNS[:, None], _SIGNS - _COSTS)
    w, risks = (np.hstack(part) for part in zip(*((w, losses.mean(axis=-1)) for w, losses in search), strict=True))
    values = run.scenario.intervals(run.population.scalars(w) | {"R_n": risks, "R_n_star": run.reference.mean(axis=-1)})
    met = per_point(values.truth(claim.problem.admissible)[0], risks.shape)
    broken = met & values.truth(claim.problem.show)[1]
    ratio = claim.formula(run.ratio) if run.ratio else _sides(claim)[0] / _sides(claim)[1]
    largest = np.fmax.reduce(np.where(met, values.value(ratio).mid, -np.inf), axis=None)
    allowed = float(np.clip(run.scenario.failure, 0, 1))
    return RunOutcome(run.scenario, len(run.samples), int(met.sum()), int(broken.any(axis=1).sum()), allowed, largest)


def _rademacher(run: ScenarioRun) -> RunOutcome:
    """The largest mean of σ_i·h_w in each sample, against the bound on its expectation. It is 0 at w*."""
    signs = run.rng.choice([-1.0, 1.0], size=run.reference.shape)
    search = run.search(run.samples, signs, -_RADEMACHER_COSTS)
    means = ((w, (signs * (losses - run.reference)).mean(axis=-1)) for w, losses in search)
    w, found = (np.hstack(part) for part in zip(*means, strict=True))
    met, bound = _bound(run, w)
    return _expectation(run.scenario, met, np.where(met, found / bound, 0).max(axis=1).clip(0))


def _second_moment(run: ScenarioRun) -> RunOutcome:
    """The mean of h_w² against the bound on its expectation. The first sample chooses w, and the others test it."""
    w = np.hstack([w for w, _ in run.search(run.samples[:1], -_SIGNS[:, None], _SIGNS - _COSTS)])[0]
    met, bound = _bound(run, w)
    ratios = np.where(met, ((run.population.losses(w, run.samples) - run.reference) ** 2).mean(axis=-1) / bound, 0)
    return _expectation(run.scenario, met, ratios[1:, ratios[0].argmax()])


def _bound(run: ScenarioRun, w: Array) -> tuple[Array, Array]:
    """Which predictors meet the hypotheses, and the larger side of the conclusion at each."""
    scalars, larger, admissible = run.population.scalars(w), _sides(run.claim)[1], run.claim.problem.admissible
    for word in sorted((larger.names | admissible.names) - {*scalars, *run.scenario.drawn}):
        raise InputError(f"the bound on an expectation cannot depend on {word}")
    values = run.scenario.intervals(scalars)
    bound = values.value(larger)
    return per_point(values.truth(admissible)[0] & (bound.mid > bound.rad), w.shape[:-1]), bound.mid


def _expectation(scenario: Scenario, met: Array, ratios: Array) -> RunOutcome:
    return RunOutcome(
        scenario, len(ratios), int(met.sum()), int((ratios > MARKOV).sum()), 1 / MARKOV, float(ratios.mean())
    )


def _sides(claim: SimulationPlan) -> tuple[Node, ...]:
    """The smaller and the larger side of the first comparison."""
    first = claim.problem.parts[0].comparison if claim.problem.parts else None
    if first is None or first.op in ("==", "!="):
        raise InputError("the conclusion must start with an inequality")
    return first.args if first.op in ("<", "<=") else first.args[::-1]


def _up(value: float) -> str:
    return f"{decimal_context(3, ROUND_CEILING).create_decimal_from_float(float(value)):g}"
