"""Means over the repetitions of an experiment, and what its gaps came to."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from verify.certificate.fits import Fit, Method, middle

Quantity = Literal["excess", "tail"]


class Statistic(NamedTuple):
    """An estimate from the repetitions."""

    value: float
    error: float | None  # the standard error, if there is one


def mean(*groups: Sequence[float]) -> Statistic:
    """The mean over groups of equal size, each drawn from a law of its own."""
    value = statistics.fmean(x for group in groups for x in group)
    if len(groups[0]) < 2:
        return Statistic(value, None)
    return Statistic(value, math.sqrt(sum(statistics.variance(g) / len(g) for g in groups)) / len(groups))


def select(fits: Sequence[Fit], setting: int, method: Method = "robust-ramp") -> list[Fit]:
    """The fits of one method in one setting."""
    return [fit for fit in fits if (fit.setting, fit.method) == (setting, method)]


def average(fits: Sequence[Fit], quantity: Quantity, *, best_known: bool = False) -> Statistic:
    """The mean of a quantity. With `best_known`, a better predictor stands in for each fit that missed the minimum."""
    return mean([middle(getattr((best_known and fit.better) or fit, quantity)) for fit in fits])


@dataclass(frozen=True)
class Gaps:
    """Each robust-ramp fit is in exactly one of the three lists."""

    closed: list[Fit]  # ρ ≤ CLOSED, and no better predictor is known
    missed: list[Fit]  # a better predictor is certified
    open: list[Fit]


def gaps(fits: Sequence[Fit]) -> Gaps:
    """The robust-ramp fits, sorted by what is known of their gaps."""
    bounded = [fit for fit in fits if fit.rho is not None]
    return Gaps(
        closed=[fit for fit in bounded if fit.closed and not fit.better],
        missed=[fit for fit in bounded if fit.better],
        open=[fit for fit in bounded if not fit.closed and not fit.better],
    )
