"""The reduction to scalars, checked on real vectors: μ, Λ and w = (a, b) with r up to 16 and k up to 512.

Each claim gets 12 models, with 12 weights on each. Λ has random eigenvectors and a condition number of up to 900, or is
σ²I. A quantity is measured by matrix algebra and, where that is possible, from margins sampled in all r + k dimensions.
The claim's formula is evaluated at the scalars of the same vectors, and must match both.

The weights include 0, w*, a pure tail and Λ's extreme eigenvectors.

A sampled value is allowed about 8.4 standard errors, so sampling sees only errors of several per cent; the algebra sees
the small ones. The models of one claim make their samples from the same normal variates. That leaves the law of each
sample as it is, and the chance of a false alarm is a union bound, which needs no independence.

The scalars must also lie in the setting's ranges. That vectors attain every point of the ranges is not checked, and no
proof needs it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from verify.claims.claim import Statement
from verify.claims.crosschecks import Measurement, Vectors
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import Node
from verify.paper.samples import Array, margins, normal_ramp_risk, norms, ramp

SHAPES = ((1, 1), (1, 512), (2, 8), (16, 1), (16, 512))  # (r, k); the other models have random shapes
MODELS = 12
NUMBERS, MAX_SAMPLE = 2_000_000, 40_000  # normal variates and points in one model's sample
ROUND_OFF = 1e-9  # allowed, on quantities of order 1
BLUR = 1e-11  # the relative uncertainty of a scalar that is computed from vectors
LEVEL = 1e-15  # the chance that one sampled value strays past its allowance
SPREAD = math.sqrt(2 * math.log(2 / LEVEL))  # in standard deviations of a sub-Gaussian variable

SAMPLED = ("mean", "variance", "risk", "error", "trace")
QUANTITIES = (*SAMPLED, "tail_free_risk", "distance", "attacked_margin", "worst_margin")
SCALARS = "gamma B eps tau tau_max r k m lam_minus lam_plus lam_mean nu v s q beta x y clean size c".split()  # noqa: SIM905
ISOTROPIC_SCALARS = ("sigma", "a1", "a2")


@dataclass(frozen=True)
class Population:
    """Eq. 1 with any covariance, the attack radius, the ramp's width and the ball's radius."""

    mu: Array
    Lambda: Array
    k: int
    tau: float
    eps: float
    gamma: float
    B: float

    @cached_property
    def mean(self) -> Array:
        """The mean of YX."""
        return np.concatenate([self.mu, np.zeros(self.k)])

    @cached_property
    def covariance(self) -> Array:
        """The covariance of YX."""
        matrix, r = np.diag(np.full(len(self.mean), self.tau**2)), len(self.mu)
        matrix[:r, :r] = self.Lambda
        return matrix

    @cached_property
    def spectrum(self) -> Array:
        """The eigenvalues of Λ, from the least."""
        return np.linalg.eigvalsh(self.Lambda).astype(np.float64)

    @cached_property
    def trace(self) -> float:
        """E‖X‖²."""
        return float(np.trace(self.covariance) + self.mean @ self.mean)

    def law(self, w: Array) -> tuple[Array, Array]:
        """The mean and the variance of the attacked margin, for each row of w."""
        return margins(w, self.mean, self.eps), np.vecdot(w @ self.covariance, w)


class Reading(NamedTuple):
    """A quantity as it was measured, at each of a population's weights or at the first alone."""

    quantity: str
    method: str
    values: Array
    allowance: Array | float = 0.0  # beyond round-off


class Miss(NamedTuple):
    """How far a formula is from one measured value."""

    share: float  # of the distance that is allowed
    r: int
    k: int
    measured: float
    expected: float


def against_vectors(statement: Statement, formulas: Mapping[str, str], *, ranges: bool, seed: str) -> Vectors:
    """Compare the formula of each quantity with real vectors, which with `ranges` must lie in the statement's too.

    Λ is isotropic if the statement has the variable sigma.
    """
    rng, isotropic = np.random.default_rng(list(seed.encode())), "sigma" in statement.variables
    populations = [_population(index, isotropic, rng) for index in range(MODELS)]
    names = {*SCALARS, *(ISOTROPIC_SCALARS if isotropic else ())}
    quantities, conditions = _compiled(statement, formulas, statement.ranges if ranges else (), names)
    needed = frozenset[str]().union(*(formula.names for formula in (*quantities.values(), *conditions.values())))
    normals = rng.standard_normal(0 if formulas.keys().isdisjoint(SAMPLED) else NUMBERS)

    outside, misses, weights, drawn = set(), defaultdict[tuple[str, str], list[Miss]](list), 0, 0
    for population in populations:
        w, n = np.array([*_weights(population, rng)]), min(MAX_SAMPLE, len(normals) // len(population.mean))
        row = population.mean + np.sqrt(population.covariance.diagonal()) * rng.standard_normal(len(population.mean))
        attacks = population.eps * rng.random((len(w), 1)) * directions(rng, *w.shape)
        readings = [*_algebra(population, w, row, attacks), *(_sampling(population, w, n, normals, rng) if n else ())]
        scalars = _scalars(population, w, row, attacks)
        with precision(128):
            points = [Balls({word: _blurred(scalars[word][i]) for word in needed}) for i in range(len(w))]
            outside |= {source for source, test in conditions.items() if any(_fails(at, test) for at in points)}
            expected = {key: np.array([_value(at, formula) for at in points]) for key, formula in quantities.items()}
        for reading in readings:
            if reading.quantity in expected:
                misses[reading.quantity, reading.method] += _misses(population, reading, expected[reading.quantity])
        weights, drawn = weights + len(w), drawn + n * len(w)
    measurements = tuple(_measurement(key, formulas[key], method, found) for (key, method), found in misses.items())
    return Vectors(
        models=MODELS,
        weights=weights,
        margins=drawn,
        max_r=max(len(population.mu) for population in populations),
        max_k=max(population.k for population in populations),
        false_alarm=f"{LEVEL * sum(m.count for m in measurements if m.method == 'sampling'):.4g}",
        measurements=measurements,
        ranges=tuple(conditions),
        outside=tuple(sorted(outside)),
    )


def directions(rng: np.random.Generator, *shape: int) -> Array:
    """Random unit vectors, along the last axis."""
    normal = rng.standard_normal(shape)
    return normal / norms(normal)[..., None]


def rotated(spectrum: Array, rng: np.random.Generator) -> Array:
    """Covariance matrices with these eigenvalues, along the last axis, and random eigenvectors."""
    axes = np.linalg.qr(rng.standard_normal((*spectrum.shape, spectrum.shape[-1]))).Q
    matrices: Array = (axes * spectrum[..., None, :]) @ axes.mT
    return matrices


def _population(index: int, isotropic: bool, rng: np.random.Generator) -> Population:
    """No parameter is 1, which would hide a misplaced factor. Margins straddle the ramp, where samples tell most."""

    def about(size: float, factor: float = 3) -> float:
        return float(size * factor ** rng.uniform(-1, 1))

    r, k = SHAPES[index] if index < len(SHAPES) else (round(about(4, 4)), round(about(16, 16)))
    sigma, B = about(1), about(1)
    m = about(1.5 * sigma)
    spectrum = np.array([about(sigma**2, 30) for _ in range(r)])
    Lambda = sigma**2 * np.eye(r) if isotropic else rotated(spectrum, rng)
    tau = about(sigma) if index else 0.0
    return Population(m * directions(rng, r), Lambda, k, tau, about(m / 5), about(B * sigma), B)


def _weights(population: Population, rng: np.random.Generator) -> Iterator[Array]:
    """The corners of the attainable set, then random weights on the sphere and inside it."""
    r, k, B = len(population.mu), population.k, population.B
    u, axes = population.mu / np.linalg.norm(population.mu), np.linalg.eigh(population.Lambda).eigenvectors.T
    corners = [(u, 0.0, 0.0), (u, B, 0.0), (u, 0.0, B), (-u, 0.6 * B, 0.8 * B), (axes[0], B, 0.0), (axes[-1], B, 0.0)]
    for radius in (B, B, *rng.uniform(0.2 * B, B, 4)):
        a, angle = u + 1.5 * rng.random() * directions(rng, r), rng.uniform(0.1, 1.4)
        corners.append((a / np.linalg.norm(a), radius * math.cos(angle), radius * math.sin(angle)))
    for unit, q, beta in corners:
        yield np.concatenate([q * unit, beta * directions(rng, k)])


def _scalars(population: Population, w: Array, row: Array, attacks: Array) -> dict[str, Array]:
    """What each variable of a claim stands for, at each row of w."""
    r, m, spectrum = len(population.mu), norms(population.mu), population.spectrum
    a, u, (nu, v) = w[:, :r], population.mu / m, population.law(w)
    scalars = {word: getattr(population, word) for word in ("gamma", "B", "eps", "tau", "k")}
    scalars |= {"r": r, "m": m, "tau_max": population.tau, "nu": nu, "v": v, "s": norms(w)}
    scalars |= {"lam_minus": spectrum[0], "lam_plus": spectrum[-1], "lam_mean": spectrum.mean()}
    scalars |= {"q": norms(a), "beta": norms(w[:, r:])}
    scalars |= {"x": a @ population.mu, "y": np.vecdot(a @ population.Lambda, a)}
    scalars |= {"clean": w @ row, "size": norms(attacks), "c": np.vecdot(_unit(w), _unit(attacks))}
    scalars |= {"sigma": math.sqrt(population.Lambda[0, 0]), "a1": a @ u, "a2": norms(a - np.outer(a @ u, u)) * (r > 1)}
    return {word: np.full(len(w), value) for word, value in scalars.items()}


def _unit(w: Array) -> Array:
    """Each row over its norm, or 0."""
    return w / np.where(norms(w) > 0, norms(w), 1)[:, None]


def _error(nu: Array, v: Array) -> Array:
    """The chance that a normal margin is at most 0."""
    return np.array([math.erfc(x / math.sqrt(2 * y)) / 2 if y else float(x <= 0) for x, y in zip(nu, v, strict=True)])


def _algebra(population: Population, w: Array, row: Array, attacks: Array) -> Iterator[Reading]:
    """Every quantity by matrix algebra. `row` is yx for one point, and `attacks` has a yδ for each row of w."""
    (nu, v), mean = population.law(w), population.mean
    head = np.where(np.arange(len(mean)) < len(population.mu), w, 0)
    attacked = np.vecdot(w, row + attacks)
    values = {
        "mean": nu,
        "variance": v,
        "risk": normal_ramp_risk(nu, v, population.gamma),
        "tail_free_risk": normal_ramp_risk(*population.law(head), population.gamma),
        "error": _error(nu, v),
        "trace": np.full(len(w), population.trace),
        "distance": norms(head - population.B * mean / norms(mean)) ** 2,
        "attacked_margin": attacked,
        "worst_margin": np.minimum(attacked, np.vecdot(w, row - population.eps * _unit(w))),
    }
    return (Reading(quantity, "algebra", value) for quantity, value in values.items())


def _sampling(population: Population, w: Array, n: int, normals: Array, rng: np.random.Generator) -> Iterator[Reading]:
    """The SAMPLED quantities, from n points of eq. 1 that are made of these standard normal variates.

    Each allowance is passed with a chance below LEVEL, by Hoeffding's inequality or by Gaussian concentration.
    """
    (nu, v), r, tau, root_n = population.law(w), len(population.mu), population.tau, math.sqrt(n)
    noise, labels = normals[: n * w.shape[1]].reshape(-1, n), rng.choice([-1.0, 1.0], n)  # a column for each point
    principal = np.outer(population.mu, labels) + np.linalg.cholesky(population.Lambda) @ noise[:r]
    drawn = w[:, :r] @ principal  # in place from here, as the arrays are large
    drawn += tau * w[:, r:] @ noise[r:]
    drawn *= labels
    drawn -= population.eps * norms(w)[:, None]

    def mean_square(quantity: str, found: Array, true: Array | float, largest_variance: Array | float) -> Reading:
        # Its root is Lipschitz in the normal variates, and the root's mean is within one such unit of √true.
        reach = (SPREAD + 1) * np.sqrt(largest_variance) / root_n
        return Reading(quantity, "sampling", found, reach * (2 * np.sqrt(true) + reach))

    yield Reading("mean", "sampling", drawn.mean(axis=1), SPREAD * np.sqrt(v) / root_n)
    yield Reading("risk", "sampling", ramp(drawn, population.gamma).mean(axis=1), SPREAD / (2 * root_n))
    yield Reading("error", "sampling", np.array([*map(np.count_nonzero, drawn <= 0)]) / n, SPREAD / (2 * root_n))
    drawn -= nu[:, None]
    yield mean_square("variance", np.vecdot(drawn, drawn) / n, v, v)
    energy = np.vdot(principal, principal) + tau**2 * np.vdot(noise[r:], noise[r:])
    yield mean_square("trace", np.array([energy / n]), population.trace, max(population.spectrum[-1], tau**2))


def _misses(population: Population, reading: Reading, expected: Array) -> Iterator[Miss]:
    measured, expected = reading.values, expected[: len(reading.values)]
    shares = abs(expected - measured) / (reading.allowance + ROUND_OFF * (1 + abs(measured)))
    for share, value, wanted in zip(shares.tolist(), measured, expected, strict=True):
        yield Miss(share, len(population.mu), population.k, value, wanted)


def _compiled(
    statement: Statement, formulas: Mapping[str, str], ranges: tuple[str, ...], scalars: set[str]
) -> tuple[dict[str, Node], dict[str, Node]]:
    """The formulas and the ranges, in the scalars that the statement does not define."""
    scope, quantities = statement.scope(), {}
    scope = scope.opened(scalars - scope.definitions.keys())
    for quantity, source in formulas.items():
        with located(f"check.vectors, {excerpt(quantity)}"):
            if quantity not in QUANTITIES:
                hint = suggestion(quantity, QUANTITIES) or f" The quantities are: {', '.join(QUANTITIES)}."
                raise InputError(f"no such quantity is measured.{hint}")
            quantities[quantity] = compiled(scope.quantity(source))
            if unknown := quantities[quantity].names - scalars:
                raise InputError(f"vectors give no value to '{min(unknown)}'; use {', '.join(sorted(scalars))}")
    conditions = {source: compiled(scope.condition(source)) for source in ranges}
    return quantities, {source: condition for source, condition in conditions.items() if condition.names <= scalars}


def _blurred(value: float) -> arb | fmpq:
    return fmpq(int(value)) if value == int(value) else arb(float(value), abs(float(value)) * BLUR)


def _value(balls: Balls, formula: Node) -> float:
    try:
        return float(ball(balls.value(formula)))
    except (Undefined, Unsettled):
        return math.inf


def _fails(balls: Balls, condition: Node) -> bool:
    """Whether it fails by more than round-off. A corner of the attainable set lies on a boundary."""
    try:
        return balls.truth(condition) is False
    except (Undefined, Unsettled):
        return True


def _measurement(quantity: str, formula: str, method: str, misses: list[Miss]) -> Measurement:
    share, r, k, measured, expected = max(misses)
    if share < 1e-3:  # round-off alone, which another processor would not repeat
        return Measurement(quantity, formula, method, len(misses), 0, "0.000", {})
    at = {"r": str(r), "k": str(k), "measured": f"{measured:.9g}", "formula": f"{expected:.9g}"}
    failed = sum(miss.share > 1 for miss in misses)
    return Measurement(quantity, formula, method, len(misses), failed, f"{min(share, 1e9):.3f}", at)
