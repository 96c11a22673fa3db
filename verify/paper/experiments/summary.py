"""Means over the repetitions of an experiment, and what its gaps came to. The terminal and the plots share these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from verify.certificate.fits import Fit, Method, middle
from verify.paper.experiments.findings import Statistic, mean

Quantity = Literal["excess", "tail"]


def select(fits: Sequence[Fit], setting: int, method: Method = "robust-ramp") -> list[Fit]:
    return [fit for fit in fits if (fit.setting, fit.method) == (setting, method)]


def average(fits: Sequence[Fit], quantity: Quantity, *, best_known: bool = False) -> Statistic:
    """With `best_known`, a better predictor stands in for each fit that missed the minimum."""
    return mean([middle(getattr((best_known and fit.better) or fit, quantity)) for fit in fits])


@dataclass(frozen=True)
class Gaps:
    """Each robust-ramp fit is in exactly one of the three lists."""

    closed: list[Fit]  # ρ ≤ CLOSED, and no better predictor is known
    missed: list[Fit]  # a better predictor is certified
    open: list[Fit]


def gaps(fits: Sequence[Fit]) -> Gaps:
    bounded = [fit for fit in fits if fit.rho is not None]
    return Gaps(
        closed=[fit for fit in bounded if fit.closed and not fit.better],
        missed=[fit for fit in bounded if fit.better],
        open=[fit for fit in bounded if not fit.closed and not fit.better],
    )
