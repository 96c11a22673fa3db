"""Simulate a claim about a random sample, and count the samples in which some predictor breaks it.

A simulation takes 5 random and 5 adversarial sets of parameters, and draws 6 to 24 samples at each. In each sample six
gradient ascents look for the worst predictor. The claim's own hypotheses and conclusion judge every predictor on the
way, so `--set` changes the simulation too.

These simulations have little power, as the paper's bounds are far from tight. They catch a bound that is far too small.
They run in floating point, and never prove or refute.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING
from functools import cached_property
from random import Random

import numpy as np
from flint import arb

from verify.claims.claim import Statement
from verify.claims.probability.chance import Simulated, Simulation
from verify.enclosures.balls import precision
from verify.errors import InputError
from verify.formula.tree import Node
from verify.isolation import decimal_context
from verify.paper.checks.scenarios import Scenario, SimulatedClaim, scenarios, simulated_claim
from verify.paper.checks.worst_predictors import Ascents, Population, candidates
from verify.paper.samples import Array, Model

SCENARIOS = 5  # of each kind
SAMPLES, WORK = (6, 24), 400_000  # the least and most samples of a scenario, and their cost in between
CONFIDENCE, SIGNIFICANCE = 0.95, 1e-3
MARKOV = 2  # A nonnegative quantity exceeds twice its expectation with probability at most 1/2.

# Four ascents maximise ±(R − R_n), one R/2 − R_n, and one −R_n, which is empirical risk minimisation.
_DEVIATIONS = Ascents(gains=np.array([-1.0, -1, -1, 1, -1, 1]), prices=np.array([1, 0.5, 0, -1, 1, -1]))
_RADEMACHER = Ascents(gains=np.ones(6), prices=-np.array([0, 0.1, 0.5, 2, 0, 0.1]))


@dataclass(frozen=True)
class ScenarioRun:
    """A claim, and the samples of one scenario."""

    claim: SimulatedClaim
    scenario: Scenario
    population: Population
    samples: Array
    rng: np.random.Generator

    @cached_property
    def best_losses(self) -> Array:
        """The losses of w*."""
        return self.population.losses(self.population.best[None], self.samples)

    def search(self, samples: Array, ascents: Ascents, signs: Array | None = None) -> Array:
        """The `candidates` in these samples, on the sphere if the claim is about that."""
        return candidates(self.population, samples, ascents, self.rng, sphere=self.claim.sphere, signs=signs)


@dataclass(frozen=True)
class RunOutcome:
    """What was counted in one scenario."""

    scenario: Scenario
    samples: int
    predictors: int
    failures: int
    allowed: float  # the chance that a sample fails, by the claim
    ratio: float  # of the deviation to the bound


@np.errstate(all="ignore")
def simulate(statement: Statement, simulation: Simulation, *, seed: str) -> Simulated:
    """Run the simulation that a claim asks for, and return its counts and their significance."""
    claim = simulated_claim(statement, simulation)
    rng = np.random.default_rng(Random(f"{seed} simulation").getrandbits(128))
    observe = {"event": _event, "rademacher": _rademacher, "second-moment": _second_moment}[simulation.observe]
    outcomes = [observe(_sampled(claim, scenario, rng)) for scenario in scenarios(claim, SCENARIOS, rng)]
    return summary(simulation.observe, outcomes)


def summary(observe: str, outcomes: Sequence[RunOutcome]) -> Simulated:
    """The totals, with binomial tests of all the failures and of each scenario's, under Bonferroni's correction.

    The binomial tail at the mean probability bounds the tail of a sum of unequal trials (Hoeffding, 1956).
    """
    samples, failures = sum(one.samples for one in outcomes), sum(one.failures for one in outcomes)
    allowed = sum(one.samples * one.allowed for one in outcomes) / max(samples, 1)
    tests = [(failures, samples, allowed), *((one.failures, one.samples, one.allowed) for one in outcomes)]
    p_value = min(1.0, len(tests) * min(_at_least(k, n, p) if k >= n * p + 1 else 1.0 for k, n, p in tests))
    worst = max((one for one in outcomes if np.isfinite(one.ratio)), key=lambda one: one.ratio, default=None)
    return Simulated(
        observe=observe,
        scenarios=len(outcomes),
        samples=samples,
        predictors=sum(one.predictors for one in outcomes),
        failures=failures,
        allowed=f"{allowed:.3g}",
        rate_bound=_rounded_up(_clopper_pearson(failures, samples)),
        p_value=_rounded_up(p_value),
        ratio=f"{worst.ratio:.3g}" if worst else None,
        at={word: f"{value:.6g}" for word, value in worst.scenario.model.items()} if worst else {},
        significant=p_value < SIGNIFICANCE,
    )


def _at_least(k: int, n: int, p: float) -> float:
    """The chance of k ≥ 1 or more failures in n trials. SciPy takes longer to load than a simulation to run."""
    with precision(n + 128):
        return float(arb(p).beta_lower(k, n - k + 1, regularized=True))


def _clopper_pearson(failures: int, samples: int) -> float:
    """The upper bound on the chance of a failure, at CONFIDENCE."""
    if failures == samples:
        return 1.0
    grid = 2**30
    return bisect_left(range(grid), CONFIDENCE, key=lambda i: _at_least(failures + 1, samples, i / grid)) / grid


def _rounded_up(value: float) -> str:
    return f"{decimal_context(3, ROUND_CEILING).create_decimal_from_float(value):g}"


def _sampled(claim: SimulatedClaim, scenario: Scenario, rng: np.random.Generator) -> ScenarioRun:
    x = scenario.model
    model = Model(int(x["r"]), int(x["k"]), x["m"], np.sqrt(x["lam_minus"]), x["tau"])
    population = Population(model, np.sqrt(x["lam_plus"]), x["gamma"], x["B"], x["eps"])
    samples = population.samples(int(np.clip(WORK // scenario.cost, *SAMPLES)), int(x["n"]), rng)
    return ScenarioRun(claim, scenario, population, samples, rng)


def _event(run: ScenarioRun) -> RunOutcome:
    """A sample fails if some predictor meets the hypotheses and breaks the conclusion."""
    claim, w = run.claim, run.search(run.samples, _DEVIATIONS)
    risks = run.population.mean_losses(w, run.samples)
    measured = run.population.scalars(w) | {"R_n": risks, "R_n_star": run.best_losses.mean(axis=-1)}
    values = run.scenario.intervals(measured)
    met = np.broadcast_to(values.truth(claim.problem.admissible)[0], risks.shape)
    broken = met & values.truth(claim.problem.show)[1]
    ratio = claim.ratio or _sides(claim)[0] / _sides(claim)[1]
    largest = np.fmax.reduce(np.where(met, values.value(ratio).mid, -np.inf), axis=None)
    allowed = float(np.clip(run.scenario.failure, 0, 1))
    return RunOutcome(run.scenario, len(run.samples), int(met.sum()), int(broken.any(axis=1).sum()), allowed, largest)


def _rademacher(run: ScenarioRun) -> RunOutcome:
    """The largest mean of σ_i·h_w in each sample, against the bound on its expectation. It is 0 at w*."""
    signs = run.rng.choice([-1.0, 1.0], size=run.best_losses.shape)
    w = run.search(run.samples, _RADEMACHER, signs)
    means, (met, bound) = run.population.mean_losses(w, run.samples, signs), _bound(run, w)
    ratios = (means - (signs * run.best_losses).mean(axis=-1)) / bound
    return _by_markov(run.scenario, met, np.where(met, ratios, 0).max(axis=1).clip(0))


def _second_moment(run: ScenarioRun) -> RunOutcome:
    """The mean of h_w² against the bound on its expectation. The first sample chooses w, and the others test it."""
    [w] = run.search(run.samples[:1], _DEVIATIONS)
    met, bound = _bound(run, w)

    def ratios(chosen: slice, samples: slice) -> Array:
        excess = run.population.losses(w[chosen], run.samples[samples]) - run.best_losses[samples]
        return np.where(met[chosen], (excess**2).mean(axis=-1) / bound[chosen], 0)

    worst = int(ratios(slice(None), slice(1)).argmax())
    return _by_markov(run.scenario, met, ratios(slice(worst, worst + 1), slice(1, None))[:, 0])


def _bound(run: ScenarioRun, w: Array) -> tuple[Array, Array]:
    """Which predictors meet the hypotheses, and the larger side of the conclusion at each."""
    scalars, larger, admissible = run.population.scalars(w), _sides(run.claim)[1], run.claim.problem.admissible
    if unknown := (larger.names | admissible.names) - {*scalars, *run.scenario.drawn}:
        raise InputError(f"the bound on an expectation cannot depend on {min(unknown)}")
    values = run.scenario.intervals(scalars)
    bound = values.value(larger)
    met = values.truth(admissible)[0] & (bound.mid > bound.rad)
    return np.broadcast_to(met, w.shape[:-1]), np.broadcast_to(bound.mid, w.shape[:-1])


def _by_markov(scenario: Scenario, met: Array, ratios: Array) -> RunOutcome:
    """A sample fails if its quantity is more than MARKOV times the bound on the expectation."""
    failures = int((ratios > MARKOV).sum())
    return RunOutcome(scenario, len(ratios), int(met.sum()), failures, 1 / MARKOV, float(ratios.mean()))


def _sides(claim: SimulatedClaim) -> tuple[Node, ...]:
    """The smaller and the larger side of the first comparison."""
    first = claim.problem.parts[0].comparison if claim.problem.parts else None
    if first is None or first.op in ("==", "!="):
        raise InputError("the conclusion must start with an inequality")
    return first.args if first.op in ("<", "<=") else first.args[::-1]
