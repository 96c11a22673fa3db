"""A trial is all that the untrusted optimisers found on one sample. `measure` turns it into rigorous records."""

import hashlib
import zlib
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any, TypedDict

import msgspec
import numpy as np
from flint import fmpq
from msgspec import Struct, structs

from verify.arithmetic.rounding import Enclosure, Real, enclose
from verify.certificate.fits import Better, Case, Fit, Method
from verify.enclosures.balls import Value, ball, precision
from verify.errors import InputError
from verify.isolation import decimal_context
from verify.paper.experiments.case import METHODS, loss_of, model_of
from verify.paper.experiments.population import BITS, Definitions, on_sphere
from verify.paper.experiments.replay import Tree, TreeNode, least_risk_bound, risk_bounds
from verify.paper.samples import Array

DIGITS = 10
MISS = 1e-9  # A smaller difference is put down to SLSQP's stopping rule.
MAX_BYTES = 2**30


class FitEstimates(TypedDict, total=False):
    """The estimates among the fields of a Fit."""

    succeeded: bool
    normalisation_rise: str
    quadrature_error: str
    objective_range: str
    first_start_at_one: bool
    random_starts_at_one: int


class Trial(Struct, frozen=True, kw_only=True):
    """One sample's predictors, with the tree for its gap, as the tree file stores them."""

    digest: str  # of the sample
    weights: dict[Method, list[float]]
    reports: dict[Method, FitEstimates]
    best: list[float]  # the lowest robust ramp risk found by any means
    target: float
    axis: list[float]
    nodes: list[tuple[bytes, tuple[int, float] | None]]  # multipliers as little-endian float32, and the cut

    def tree(self, n: int) -> Tree:
        """The stored tree, for a sample of n points."""
        if any(len(multipliers) % (4 * (n + 1)) for multipliers, _ in self.nodes):
            raise InputError("the tree is for a sample of another size")
        nodes = (TreeNode(np.frombuffer(multipliers, "<f4").reshape(-1, n + 1), cut) for multipliers, cut in self.nodes)
        return Tree(self.target, np.array(self.axis), tuple(nodes))


@dataclass(frozen=True)
class TrialMeasurements:
    """What `measure` makes of a trial."""

    fits: tuple[Fit, ...]
    points: tuple[dict[str, fmpq], ...]  # each fit's predictor in the scalar model


def pack(trial: Trial) -> bytes:
    """A trial as compressed MessagePack."""
    return zlib.compress(msgspec.msgpack.encode(trial), 1)


def unpack(packed: bytes) -> Trial:
    """The trial that `pack` stored. Raises InputError if it is damaged."""
    try:
        return msgspec.msgpack.decode(zlib.decompressobj().decompress(packed, MAX_BYTES), type=Trial)
    except (zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"the record is damaged ({error})") from None


def digest(sample: Array) -> str:
    """A hash of the sample, by which a replay sees whether NumPy has drawn the same one."""
    return hashlib.sha256(sample.astype("<f8").tobytes()).hexdigest()


def measure(
    case: Case, repetition: int, sample: Array, trial: Trial, definitions: Definitions, spare: float
) -> TrialMeasurements:
    """Enclose each fit's risks and replay the tree. Sample bounds are loosened by `spare`."""
    if trial.digest != digest(sample) or set(trial.weights) != set(METHODS):
        raise InputError("the record is for another sample; this NumPy may draw other numbers from the same seed")

    def risk(w: Array) -> tuple[float, float]:
        lower, upper = risk_bounds(sample, *loss_of(case), w)
        return max(0.0, lower - spare), min(1.0, upper + spare)

    def describe(w: Array) -> dict[str, Any]:
        train_risk = _between(*risk(w))
        excess, tail = definitions.values(["E", "beta^2"], on_sphere(case, w))
        return {"train_risk": train_risk, "excess": _enclosed(excess), "tail": _enclosed(tail)}

    weights = [np.array(trial.weights[method]) for method in METHODS]
    fits = [
        Fit(setting=case.setting, repetition=repetition, method=method, **describe(w), **trial.reports.get(method, {}))
        for method, w in zip(METHODS, weights, strict=True)
    ]
    points = tuple(on_sphere(case, w) for w in weights)
    (lower, upper), reference, best = risk(weights[0]), risk(model_of(case).direction), np.array(trial.best)
    least = least_risk_bound(sample, *loss_of(case), trial.tree(len(sample)))
    miss = _difference(lower, risk(best)[1], ROUND_FLOOR, 3)
    better = Better(miss=_text(miss), **describe(best), weights=tuple(map(repr, trial.best))) if miss > MISS else None
    gap = _difference(lower, reference[1], ROUND_FLOOR), _difference(upper, reference[0], ROUND_CEILING)
    fits[0] = structs.replace(
        fits[0],
        robust_error=_enclosed(definitions.values(["Err"], points[0])[0]),
        gap=Enclosure(*map(_text, gap)) if gap[1] else "0",
        rho=_text(_difference(upper, least, ROUND_CEILING, 3)),
        better=better,
    )
    return TrialMeasurements(tuple(fits), points)


def _difference(x: float, y: float, rounding: str, digits: int = DIGITS) -> Decimal:
    """(x − y)₊, rounded in the given direction."""
    return max(decimal_context(digits, rounding).subtract(Decimal(x), Decimal(y)), Decimal(0))


def _between(lower: float, upper: float) -> Enclosure:
    return Enclosure(_text(_difference(lower, 0, ROUND_FLOOR)), _text(_difference(upper, 0, ROUND_CEILING)))


def _text(number: Decimal) -> str:
    return format(number, "e" if number < 1e-3 else "g") if number else "0"


def _enclosed(value: Value) -> Real:
    """Even a rational is enclosed, since those of `on_sphere` are long."""
    with precision(BITS):
        return enclose(ball(value), DIGITS)
