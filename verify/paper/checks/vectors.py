"""The reduction to scalars, checked on real vectors: μ, Λ and w = (a, b) with r up to 16 and k up to 512.

Each quantity is measured twice where that is possible: by matrix algebra, and from margins sampled in all r + k
dimensions. A claim's formula is evaluated at the scalars of the same vectors, and must match both.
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
from verify.errors import InputError, located, suggestion
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import excerpt
from verify.formula.tree import Node
from verify.paper.functions.quadrature import integrate
from verify.paper.samples import Array, margins, ramp

SHAPES = ((1, 1), (1, 512), (2, 8), (16, 1), (16, 512))  # (r, k); the other models have random shapes
MODELS = 12
NUMBERS, MAX_SAMPLE = 2_000_000, 40_000  # normal variates and points in one model's sample
ROUND_OFF = 1e-9  # allowed, on quantities of order 1
BLUR = 1e-11  # the relative uncertainty of a scalar that is computed from vectors
LEVEL = 1e-15  # the chance that one sampled value strays past its allowance
SPREAD = math.sqrt(2 * math.log(2 / LEVEL))  # in standard deviations of a sub-Gaussian variable

SAMPLED = ("mean", "variance", "risk", "error", "trace")
QUANTITIES = (*SAMPLED, "tail_free_risk", "distance", "attacked_margin", "worst_margin")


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
        """Of YX."""
        return np.concatenate([self.mu, np.zeros(self.k)])

    @cached_property
    def covariance(self) -> Array:
        """Of YX."""
        between = np.zeros((len(self.mu), self.k))
        return np.block([[self.Lambda, between], [between.T, self.tau**2 * np.eye(self.k)]])

    @cached_property
    def spectrum(self) -> Array:
        return np.linalg.eigvalsh(self.Lambda).astype(np.float64)

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        """The rows Y_i X_i."""
        labels = rng.choice([-1.0, 1.0], size=(n, 1))
        noise = rng.multivariate_normal(0 * self.mu, self.Lambda, size=n, method="cholesky")
        sample: Array = labels * np.hstack([labels * self.mu + noise, rng.normal(0, self.tau, (n, self.k))])
        return sample


class Reading(NamedTuple):
    quantity: str
    method: str
    value: float
    allowance: float = 0.0  # beyond round-off


def against_vectors(statement: Statement, formulas: Mapping[str, str], *, ranges: bool, seed: str) -> Vectors:
    """Compare the formula of each quantity with real vectors, which with `ranges` must lie in the statement's too.

    Λ is isotropic if the statement has the variable sigma.
    """
    rng, isotropic = np.random.default_rng(list(seed.encode())), "sigma" in statement.variables
    populations = [_population(index, isotropic, rng) for index in range(MODELS)]
    sampled = not formulas.keys().isdisjoint(SAMPLED)
    cases, drawn = [], 0
    for population in populations:
        n = min(MAX_SAMPLE, NUMBERS // len(population.mean)) if sampled else 1
        sample = population.draw(n, rng)
        for w in _weights(population, rng):
            attack = population.eps * rng.random() * directions(rng, len(w))
            readings = [*_algebra(population, w, sample[0], attack), *_sampling(population, w, sample)]
            cases.append((_scalars(population, w, sample[0], attack, isotropic), readings))
            drawn += n
    quantities, conditions = _compiled(statement, formulas, statement.ranges if ranges else (), set(cases[0][0]))

    outside, misses = set(), defaultdict(list)
    with precision(128):
        for scalars, readings in cases:
            balls = Balls({word: _blurred(value) for word, value in scalars.items()})
            outside |= {source for source, condition in conditions.items() if _fails(balls, condition)}
            for quantity, method, measured, allowance in readings:
                if quantity in quantities:
                    expected = _value(balls, quantities[quantity])
                    share = abs(expected - measured) / (allowance + ROUND_OFF * (1 + abs(measured)))
                    misses[quantity, method].append((share, scalars["r"], scalars["k"], measured, expected))
    measurements = tuple(_measurement(key[0], formulas[key[0]], key[1], found) for key, found in misses.items())
    return Vectors(
        models=MODELS,
        weights=len(cases),
        margins=drawn if sampled else 0,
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
    unit: Array = normal / np.linalg.norm(normal, axis=-1, keepdims=True)
    return unit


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


def _scalars(population: Population, w: Array, row: Array, attack: Array, isotropic: bool) -> dict[str, float]:
    """What the variables of a claim stand for, by name."""
    r, norm = len(population.mu), np.linalg.norm
    a, m, (nu, v) = w[:r], norm(population.mu), _law(population, w)
    scalars = {word: getattr(population, word) for word in ("gamma", "B", "eps", "tau", "k")}
    scalars |= {"r": r, "m": m, "tau_max": population.tau, "nu": nu, "v": v, "s": norm(w)}
    scalars |= {"lam_minus": population.spectrum[0], "lam_plus": population.spectrum[-1]}
    scalars |= {"lam_mean": population.spectrum.mean()}
    scalars |= {"q": norm(a), "beta": norm(w[r:]), "x": a @ population.mu, "y": a @ population.Lambda @ a}
    scalars |= {"clean": w @ row, "size": norm(attack), "c": w @ attack / (norm(w) * norm(attack) or 1)}
    if isotropic:
        u = population.mu / m
        scalars |= {"sigma": math.sqrt(population.Lambda[0, 0]), "a1": a @ u, "a2": norm(a - (a @ u) * u) * (r > 1)}
    return scalars


def _law(population: Population, w: Array) -> tuple[float, float]:
    """The mean and the variance of the attacked margin."""
    return float(margins(w, population.mean, population.eps)), float(w @ population.covariance @ w)


def _risk(population: Population, w: Array) -> float:
    nu, v = _law(population, w)
    if not v:
        return float(ramp(np.array(nu), population.gamma))
    return float(integrate("F", *(fmpq(*x.as_integer_ratio()) for x in (population.gamma, nu, v)), digits=12).value)


def _algebra(population: Population, w: Array, row: Array, attack: Array) -> Iterator[Reading]:
    """`row` is yx for one point, and `attack` is yδ."""
    (nu, v), r, mean = _law(population, w), len(population.mu), population.mean
    head = np.where(np.arange(len(w)) < r, w, 0)
    attacks = [attack, -population.eps * w / (np.linalg.norm(w) or 1)]
    values = {
        "mean": nu,
        "variance": v,
        "risk": _risk(population, w),
        "tail_free_risk": _risk(population, head),
        "error": math.erfc(nu / math.sqrt(2 * v)) / 2 if v else nu <= 0,
        "trace": np.trace(population.covariance) + mean @ mean,
        "distance": np.sum((head - population.B * mean / np.linalg.norm(mean)) ** 2),
        "attacked_margin": w @ (row + attack),
        "worst_margin": min(w @ (row + delta) for delta in attacks),
    }
    return (Reading(quantity, "algebra", float(value)) for quantity, value in values.items())


def _sampling(population: Population, w: Array, sample: Array) -> Iterator[Reading]:
    """Each allowance is passed with a chance below LEVEL, by Hoeffding's inequality or by Gaussian concentration."""
    (nu, v), root_n = _law(population, w), math.sqrt(len(sample))

    def mean_square(quantity: str, found: float, true: float, largest_variance: float) -> Reading:
        # Its root is Lipschitz in the normal variates, and the root's mean is within one such unit of √true.
        reach = (SPREAD + 1) * math.sqrt(largest_variance) / root_n
        return Reading(quantity, "sampling", found, reach * (2 * math.sqrt(true) + reach))

    drawn = margins(w, sample, population.eps)
    yield Reading("mean", "sampling", float(drawn.mean()), SPREAD * math.sqrt(v) / root_n)
    yield Reading("risk", "sampling", float(ramp(drawn, population.gamma).mean()), SPREAD / (2 * root_n))
    yield Reading("error", "sampling", float((drawn <= 0).mean()), SPREAD / (2 * root_n))
    yield mean_square("variance", float(np.mean((drawn - nu) ** 2)), v, v)
    if not w.any():  # once for each population
        trace = np.trace(population.covariance) + population.mean @ population.mean
        largest = max(population.spectrum[-1], population.tau**2)
        yield mean_square("trace", float(np.vecdot(sample, sample).mean()), trace, largest)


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


def _measurement(
    quantity: str, formula: str, method: str, misses: list[tuple[float, float, float, float, float]]
) -> Measurement:
    share, r, k, measured, expected = max(misses)
    if share < 1e-3:  # round-off alone, which another processor would not repeat
        return Measurement(quantity, formula, method, len(misses), 0, "0.000", {})
    at = {"r": str(r), "k": str(k), "measured": f"{measured:.9g}", "formula": f"{expected:.9g}"}
    failed = sum(miss[0] > 1 for miss in misses)
    return Measurement(quantity, formula, method, len(misses), failed, f"{min(share, 1e9):.3f}", at)
