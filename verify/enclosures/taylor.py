"""Tables of Taylor polynomials in doubles, with errors that Arb bounds cell by cell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import arb, arb_series
from numpy.typing import NDArray

from verify.enclosures.balls import precision
from verify.enclosures.series import series_length

Floats = NDArray[np.float64]

CELLS_PER_UNIT = 32
DEGREE = 8
TAIL_END = 37  # the normal tails are below 1e-290 from here on
ODD_END = 4  # of the tables of the hyperbolic functions, atan and erf
GAMMA_END = 16  # from here on, six terms of Stirling's series fill a double


def _density(x: arb_series) -> arb_series:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def _mass(x: arb_series) -> arb_series:
    return (x / arb(2).sqrt()).erfc() / 2


def _digamma(x: arb_series) -> arb_series:
    return arb_series([x[0], 1], prec=x.prec + 1).lgamma().derivative()


_FUNCTIONS: dict[str, tuple[Callable[[arb_series], arb_series], float, float]] = {
    "density": (_density, 0, TAIL_END),
    "mass": (_mass, 0, TAIL_END),
    "loss": (lambda x: _density(x) - x * _mass(x), 0, TAIL_END),
    "exp": (arb_series.exp, -0.5, 0.5),
    "log": (arb_series.log, 0.5, 1),
    "sin": (arb_series.sin, -3.25, 3.25),
    "cos": (arb_series.cos, -3.25, 3.25),
    "tan": (arb_series.tan, -0.8, 0.8),
    "asin": (arb_series.asin, 0, 0.5),
    "atan": (arb_series.atan, 0, ODD_END),
    "sinh": (lambda x: (x.exp() - (-x).exp()) / 2, 0, ODD_END),
    "cosh": (lambda x: (x.exp() + (-x).exp()) / 2, 0, ODD_END),
    "tanh": (lambda x: 2 / (1 + (-2 * x).exp()) - 1, 0, ODD_END),
    "atanh": (lambda x: ((1 + x).log() - (1 - x).log()) / 2, 0, 0.5),
    "erf": (arb_series.erf, 0, ODD_END),
    "Gamma": (arb_series.gamma, 1, GAMMA_END),
    "log_Gamma": (arb_series.lgamma, 1, GAMMA_END),
    "digamma": (_digamma, 1, GAMMA_END),
}


@dataclass(frozen=True)
class TaylorTable:
    """One function as a polynomial of degree DEGREE on each cell of an interval."""

    first: int  # the centre of cell i is (first + i)/CELLS_PER_UNIT; the two outermost cells hold NaN
    coefficients: Floats  # by power, then by cell
    error: Floats  # bounds truncation, the rounding of the coefficients and Horner's rule, within half a step
    slope: Floats  # bounds |f′| within a whole step

    def __call__(self, mid: Floats, rad: Floats) -> tuple[Floats, Floats]:
        """f(mid), and its error within rad of mid, not yet rounded up. The error is NaN outside the table."""
        steps = np.rint(mid * CELLS_PER_UNIT)
        offset = mid - steps * (1 / CELLS_PER_UNIT)  # exact
        cell = (steps - self.first).astype(np.intp).clip(0, len(self.error) - 1)
        value = self.coefficients[DEGREE].take(cell, mode="wrap")  # nothing wraps, but this mode is the fastest
        for row in self.coefficients[DEGREE - 1 :: -1]:
            value *= offset
            value += row.take(cell, mode="wrap")
        error = self.error.take(cell, mode="wrap")
        if np.ndim(rad) or rad:
            error = error + self.slope.take(cell, mode="wrap") * rad
            if not np.max(rad, initial=0) <= 0.5 / CELLS_PER_UNIT:
                error = np.where(rad <= 0.5 / CELLS_PER_UNIT, error, np.nan)
        return value, error


@cache
def table(function: str) -> TaylorTable:
    """The table of one of `_FUNCTIONS`. It is built when first needed."""
    series, start, end = _FUNCTIONS[function]
    first, last = round(start * CELLS_PER_UNIT), round(end * CELLS_PER_UNIT)
    with precision(100), series_length(DEGREE + 3):
        cells = [_cell(series, arb(i) / CELLS_PER_UNIT) for i in range(first, last + 1)]
    rows = np.pad(np.array(cells).T, ((0, 0), (1, 1)), constant_values=np.nan).copy(order="C")
    return TaylorTable(first - 1, rows[: DEGREE + 1], rows[-2], rows[-1])


def _cell(series: Callable[[arb_series], arb_series], centre: arb) -> list[float]:
    half = arb(0.5) / CELLS_PER_UNIT
    exact = series(arb_series([centre, 1], prec=DEGREE + 1))
    nearby = series(arb_series([arb(centre, 2 * half), 1], prec=DEGREE + 2))
    stored = [float(exact[k]) for k in range(DEGREE + 1)]
    # Lagrange's remainder, then for each term its rounding, and the 2k + 1 roundings that Horner's rule gives it.
    error, slope = abs(nearby[DEGREE + 1]) * half ** (DEGREE + 1), abs(nearby[DEGREE + 1]) * (DEGREE + 1)
    for k in range(DEGREE, 0, -1):
        slope = slope * 2 * half + k * abs(exact[k])
    for k, c in enumerate(stored):
        error += (abs(exact[k] - c) + abs(c) * arb(2 * k + 2) * 2.0**-53) * half**k
    return [*stored, *(float(bound.upper()) * (1 + 2.0**-50) + 1e-310 for bound in (error, slope))]
