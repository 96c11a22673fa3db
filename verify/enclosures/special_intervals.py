"""The circular, hyperbolic and Γ functions and some inverses at many points, under the contract of `intervals`.

An inverse starts from a guess, for which any NumPy function may serve. An interval Newton step then proves it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq

from verify.enclosures import intervals
from verify.enclosures.intervals import (
    ONE,
    PI,
    TWO,
    ULP,
    UP,
    Interval,
    absolute,
    choose,
    exp,
    less_multiple,
    logarithm,
    tabulated,
)
from verify.enclosures.taylor import GAMMA_END, ODD_END

Enclosure = Callable[[Interval], Interval]

REACH = 2.0**-18  # from a guess to the true value, at most

HALF = Interval(np.float64(0.5))
HALF_PI, TWO_PI = (Interval(PI.mid * scale, PI.rad * scale) for scale in (0.5, 2))
ROOT_2 = intervals.sqrt(TWO)
LOG_10, LOG_ROOT_2PI = (Interval(np.float64(x), x * ULP) for x in (2.302585092994046, 0.9189385332046728))
_BERNOULLI = {n: fmpq.bernoulli(n) for n in range(2, 14, 2)}
_LOG_GAMMA_SERIES = [intervals.constant(b / (n * (n - 1))) for n, b in _BERNOULLI.items()]
_DIGAMMA_SERIES = [intervals.constant(b / n) for n, b in _BERNOULLI.items()]


def _either(where: Any, there: Enclosure, elsewhere: Enclosure, x: Interval) -> Interval:
    """One function of x in these places, which depend on x.mid alone, and another in the rest."""
    if where.all() or not where.any():
        return (there if where.any() else elsewhere)(x)
    value = Interval(np.empty_like(x.mid), np.empty_like(x.mid))
    for function, places in (there, np.flatnonzero(where)), (elsewhere, np.flatnonzero(~where)):
        part = function(x.take(places))
        value.mid[places], value.rad[places] = part.mid, part.rad
    return value


def _with_sign(size: Interval, sign: Any) -> Interval:
    return Interval(size.mid * np.copysign(1.0, sign), size.rad)


def _odd(function: str, end: float, beyond: Enclosure, x: Interval) -> Interval:
    """An odd function, by its table up to `end`."""
    size = absolute(x)
    return _with_sign(_either(size.mid > end, beyond, partial(tabulated, function), size), x.mid)


def _within_a_turn(x: Interval) -> Interval:
    return less_multiple(x, np.rint(x.mid / TWO_PI.mid), TWO_PI)


def sin(x: Interval) -> Interval:
    """The sine, by its table after whole turns are taken off."""
    return tabulated("sin", _within_a_turn(x))


def cos(x: Interval) -> Interval:
    """The cosine, by its table after whole turns are taken off."""
    return tabulated("cos", _within_a_turn(x))


def tan(x: Interval) -> Interval:
    """The tangent, by its table after quarter turns are taken off."""
    quarters = np.rint(x.mid / HALF_PI.mid)
    value = tabulated("tan", less_multiple(x, quarters, HALF_PI))
    return choose(2 * np.rint(quarters / 2) == quarters, value, -ONE / value)


def asin(x: Interval) -> Interval:
    """The arcsine; above 1/2, by the half-angle formula."""
    return _odd("asin", 0.5, lambda x: HALF_PI - TWO * tabulated("asin", intervals.sqrt((ONE - x) * HALF)), x)


def atan(x: Interval) -> Interval:
    """The arctangent; past its table, as π/2 − atan(1/x)."""
    return _odd("atan", ODD_END, lambda x: HALF_PI - tabulated("atan", ONE / x), x)


def sinh(x: Interval) -> Interval:
    """The hyperbolic sine; past its table, from exp."""
    return _odd("sinh", ODD_END, lambda x: ((rise := exp(x)) - ONE / rise) * HALF, x)


def cosh(x: Interval) -> Interval:
    """The hyperbolic cosine; past its table, from exp."""
    size, near = absolute(x), partial(tabulated, "cosh")
    return _either(size.mid > ODD_END, lambda x: ((rise := exp(x)) + ONE / rise) * HALF, near, size)


def tanh(x: Interval) -> Interval:
    """The hyperbolic tangent; past its table, from exp."""
    return _odd("tanh", ODD_END, lambda x: TWO / (ONE + exp(-(x + x))) - ONE, x)


def atanh(x: Interval) -> Interval:
    """The inverse hyperbolic tangent; above 1/2, from the logarithm."""
    return _odd("atanh", 0.5, lambda x: logarithm((ONE + x) / (ONE - x)) * HALF, x)


def log10(x: Interval) -> Interval:
    """The logarithm to base 10."""
    return logarithm(x) / LOG_10


def erf(x: Interval) -> Interval:
    """The error function; past its table, from Φ."""
    return _odd("erf", ODD_END, lambda x: ONE - TWO * intervals.Phi(-x * ROOT_2), x)


def _newton(guess: Any, residual: Interval, slope: Interval) -> Interval:
    """The zero of a function, from its value at the guess and its slopes within REACH of that."""
    step = residual / slope
    return (Interval(guess) - step).only((abs(step.mid) + step.rad) * UP < REACH)


def lambertw(x: Interval) -> Interval:
    """The principal branch of Lambert's W, as the zero of w·e^w − x."""
    rough, root = np.log1p(x.mid), np.sqrt(2 * np.e * x.mid + 2)
    w = np.where(x.mid < -0.25, root * (1 - root * (1 / 3 - root / 8)) - 1, rough * (1 - np.log1p(rough) / (2 + rough)))
    for _ in range(2):  # Halley's method
        gap = w - x.mid * np.exp(-w)
        w = w - gap / (w + 1 - gap * (w + 2) / (2 * w + 2))
    slope = (ONE + Interval(w, REACH)) * Interval(ONE.mid, 2 * REACH)  # of (t·e^t − x)/e^w in t
    return _newton(w, Interval(w) - x / exp(Interval(w)), slope.only(w > -1))


def Phi_inv(p: Interval) -> Interval:
    """The normal quantile, as the zero of Φ(z) − p in the smaller tail."""
    tail = choose(p.mid > 0.5, ONE - p, p)
    t = np.sqrt(-2 * np.log(tail.mid))  # Abramowitz and Stegun, 26.2.23
    z = (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) - t
    step = (intervals.Phi(Interval(z)).mid - tail.mid) * np.exp(z * z / 2) * np.sqrt(2 * np.pi)
    z = z - step / (1 + z * step / 2)  # Halley's method
    return _with_sign(_newton(z, intervals.Phi(Interval(z)) - tail, intervals.phi(Interval(z, REACH))), 0.5 - p.mid)


def _stirling(series: list[Interval], u: Interval) -> Interval:
    """A polynomial in u = 1/x². Stirling's series is off by less than its last term, for which this allows."""
    total = Interval(np.float64(0), abs(series[-1].mid) * UP)
    for coefficient in series[-2::-1]:
        total = total * u + coefficient
    return total


def _on_positives(function: str, below: Enclosure, above: Enclosure, x: Interval) -> Interval:
    """A function of x > 0, by its table from 1 to GAMMA_END."""

    def outside(x: Interval) -> Interval:
        return _either(x.mid < 1, below, above, x).only(x.mid > x.rad)

    return _either((x.mid < 1) | (x.mid > GAMMA_END), outside, partial(tabulated, function), x)


def log_Gamma(x: Interval) -> Interval:
    """log Γ(x) for x > 0; past its table, by Stirling's series."""

    def above(x: Interval) -> Interval:
        return (x - HALF) * logarithm(x) - x + LOG_ROOT_2PI + _stirling(_LOG_GAMMA_SERIES, ONE / (x * x)) / x

    return _on_positives("log_Gamma", lambda x: tabulated("log_Gamma", x + ONE) - logarithm(x), above, x)


def digamma(x: Interval) -> Interval:
    """Γ′(x)/Γ(x) for x > 0; past its table, by Stirling's series."""

    def above(x: Interval) -> Interval:
        u = ONE / (x * x)
        return logarithm(x) - HALF / x - _stirling(_DIGAMMA_SERIES, u) * u

    return _on_positives("digamma", lambda x: tabulated("digamma", x + ONE) - ONE / x, above, x)


def Gamma(x: Interval) -> Interval:
    """Γ(x) for x > 0; past its table, from its logarithm."""
    return _on_positives("Gamma", lambda x: tabulated("Gamma", x + ONE) / x, lambda x: exp(log_Gamma(x)), x)


def binomial(n: Interval, k: Interval) -> Interval:
    """Γ(n + 1)/(Γ(k + 1)·Γ(n − k + 1)), where all three arguments are positive."""
    return exp(log_Gamma(n + ONE) - log_Gamma(k + ONE) - log_Gamma(n - k + ONE))
