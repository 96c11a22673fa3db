"""Rigorous arithmetic at many points at once: NumPy midpoints with radii, rounded outward.

Only IEEE's + − × ÷ √ and the tables of `taylor` are relied on. A NaN or an infinity stands for "too wide, or not
defined": it decides nothing, and the point goes on to ball arithmetic. Call this under `np.errstate(all="ignore")`.
"""

from dataclasses import dataclass
from math import log, pi
from typing import Any

import numpy as np
from flint import fmpq

from verify.enclosures.taylor import TAIL_END, table

ULP = 2.0**-52  # twice the relative error of one rounding
UP = 1 + 2.0**-49  # covers the roundings made while a radius is computed
TINY = 1e-300  # covers underflow
EXACT = np.float64(0)  # this very object, as a radius, saves work


@dataclass(slots=True, eq=False)
class Interval:
    """mid ± rad at each point. Either may be one double that serves all points."""

    mid: Any
    rad: Any = EXACT

    def __neg__(self) -> "Interval":
        return Interval(-self.mid, self.rad)

    def __add__(self, other: "Interval") -> "Interval":
        return _rounded(self.mid + other.mid, radius_sum(self.rad, other.rad))

    def __sub__(self, other: "Interval") -> "Interval":
        return _rounded(self.mid - other.mid, radius_sum(self.rad, other.rad))

    def __mul__(self, other: "Interval") -> "Interval":
        spread: Any = TINY
        if other.rad is not EXACT:
            spread += radius_sum(abs(self.mid), self.rad) * other.rad
        if self.rad is not EXACT:
            spread += abs(other.mid) * self.rad
        return _rounded(self.mid * other.mid, spread)

    def __truediv__(self, other: "Interval") -> "Interval":
        mid = self.mid / other.mid
        if other.rad is EXACT:
            return _rounded(mid, self.rad / abs(other.mid) + TINY)
        gap = np.clip(abs(other.mid) - other.rad, 0, np.inf)
        return _rounded(mid, (self.rad + (abs(mid) + TINY) * other.rad + TINY) / gap + TINY)

    @property
    def finite(self) -> Any:
        """Where it encloses a value."""
        return np.isfinite(self.mid + self.rad)

    def only(self, where: Any) -> "Interval":
        """The interval with the other points left open."""
        return self if np.all(where) else Interval(self.mid, np.where(where, self.rad, np.nan))

    def take(self, places: Any) -> "Interval":
        """The interval at these points."""
        return Interval(*(x.take(places) if np.ndim(x) else x for x in (self.mid, self.rad)))


def radius_sum(x: Any, y: Any) -> Any:
    """x + y, with no work if either is EXACT."""
    return y if x is EXACT else x if y is EXACT else x + y


def _rounded(mid: Any, spread: Any) -> Interval:
    """The result of one rounded operation, whose arguments' radii move it by at most `spread`."""
    rad = abs(mid)
    rad *= ULP
    if spread is not EXACT:
        rad += spread
        rad *= UP
    return Interval(mid, rad)


def choose(where: Any, x: Interval, y: Interval) -> Interval:
    """x in these places, and y in the others."""
    return Interval(np.where(where, x.mid, y.mid), np.where(where, x.rad, y.rad))


def constant(value: fmpq) -> Interval:
    """An interval around a rational, exact if that is a double. A very long one is left open."""
    if value.height_bits() > 900:
        return Interval(np.float64(np.nan), np.nan)
    mid = int(value.p) / int(value.q)
    return Interval(np.float64(mid)) if fmpq(*mid.as_integer_ratio()) == value else _rounded(np.float64(mid), EXACT)


ZERO, ONE, TWO = (Interval(np.float64(x)) for x in (0, 1, 2))
PI, LOG_2 = (_rounded(np.float64(x), EXACT) for x in (pi, log(2)))
_POWERS_OF_TWO = np.ldexp(1.0, np.arange(-980, 981))


def sqrt(x: Interval) -> Interval:
    """√x, open where x may be negative."""
    mid = np.sqrt(x.mid)
    return _rounded(mid, EXACT if x.rad is EXACT else x.rad / (mid + TINY)).only(x.mid >= x.rad)


def tabulated(function: str, x: Interval) -> Interval:
    """A function by its table in `taylor`, open outside the table."""
    mid, rad = table(function)(x.mid, x.rad)
    return Interval(mid, rad * UP)


def less_multiple(x: Interval, count: Any, unit: Interval) -> Interval:
    """x − count·unit, for whole numbers `count`."""
    moved = abs(count)
    moved *= (unit.rad + unit.mid * ULP) * UP  # by the unit's radius, and by rounding the product
    return _rounded(x.mid - count * unit.mid, radius_sum(x.rad, moved))


def exp(x: Interval) -> Interval:
    """e^x, as a power of 2 times a tabulated value. It is open where that overflows."""
    doublings = np.rint(x.mid / LOG_2.mid)
    reduced = tabulated("exp", less_multiple(x, doublings, LOG_2))
    scale = _POWERS_OF_TWO.take((doublings + 980).astype(np.intp), mode="clip")
    value = Interval(reduced.mid * scale, reduced.rad * scale + TINY)
    if np.all(moderate := abs(doublings) < 980):
        return value
    return choose(x.mid + x.rad < -678, Interval(0.0, 1e-290), value.only(moderate))


def logarithm(x: Interval) -> Interval:
    """The natural logarithm, from the exponent of x and a tabulated value."""
    fraction, exponent = np.frexp(x.mid)
    scaled = Interval(fraction, EXACT if x.rad is EXACT else np.ldexp(x.rad, -exponent) + TINY)
    return less_multiple(tabulated("log", scaled), -exponent.astype(np.float64), LOG_2)


def log2(x: Interval) -> Interval:
    """The logarithm to base 2, exact at a power of 2."""
    fraction, exponent = np.frexp(x.mid)
    return choose((fraction == 0.5) & (x.rad == 0), Interval(exponent - 1.0), logarithm(x) / LOG_2)


def power(x: Interval, y: Interval) -> Interval:
    """x^y: by multiplication for a small whole y, and otherwise for positive x alone."""
    if y.rad is not EXACT or np.ndim(y.mid) or y.mid % 1 or not 0 < abs(y.mid) <= 64:
        return exp(y * logarithm(x))
    result = x
    for _ in range(int(abs(y.mid)) - 1):
        result = result * x
    return result if y.mid > 0 else ONE / result


def maximum(x: Interval, y: Interval) -> Interval:
    """Exact wherever the larger argument is, so that two ramps can tie at 0 or 1."""
    gap, spread = x.mid - y.mid, (x.rad + y.rad) * UP
    rad = np.where(gap > spread, x.rad, np.where(-gap > spread, y.rad, np.maximum(x.rad, y.rad)))
    return Interval(np.maximum(x.mid, y.mid), rad)


def minimum(x: Interval, y: Interval) -> Interval:
    """The smaller argument, as for `maximum`."""
    return -maximum(-x, -y)


def absolute(x: Interval) -> Interval:
    """|x|."""
    return Interval(abs(x.mid), x.rad)


def floor(x: Interval) -> Interval:
    """⌊x⌋, exact wherever x is clear of an integer."""
    mid = np.floor(x.mid)
    clear = (x.rad == 0) | (np.minimum(x.mid - mid, mid + 1 - x.mid) > x.rad * UP)
    return Interval(mid, np.where(clear, 0 * mid, (x.rad + 1) * UP))


def ceil(x: Interval) -> Interval:
    """⌈x⌉, as for `floor`."""
    return -floor(-x)


def normal_tail(function: str, z: Interval) -> Interval:
    """φ, Q or the normal loss L at |z|. They all fall to 0."""
    x = absolute(z)
    value = tabulated(function, x)
    beyond = x.mid - x.rad > TAIL_END
    return choose(beyond, Interval(0.0, 1e-290), value) if beyond.any() else value


def Phi(z: Interval) -> Interval:
    """The standard normal distribution function."""
    tail = normal_tail("mass", z)
    return choose(z.mid > 0, ONE - tail, tail)


def phi(z: Interval) -> Interval:
    """The standard normal density."""
    return normal_tail("density", z)
