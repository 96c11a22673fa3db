"""The ramp, F, p and ∂F/∂v at many points at once."""

from typing import Any, NamedTuple

import numpy as np

from verify.enclosures.intervals import ONE, TWO, ZERO, Interval, Phi, choose, maximum, minimum, normal_tail, phi, sqrt


class Window(NamedTuple):
    """What F, p and ∂F/∂v share: γ, s = √v, and the ends 0 and γ in standard deviations from ν."""

    gamma: Interval
    s: Interval
    start: Interval
    end: Interval

    def take(self, places: Any) -> "Window":
        """The window at these points."""
        return Window(*(x.take(places) for x in self))


def window(gamma: Interval, nu: Interval, v: Interval) -> Window:
    """The window of N(ν, v) on [0, γ]."""
    s = sqrt(v)
    return Window(gamma.only(gamma.mid > gamma.rad), s, -nu / s, (gamma - nu) / s)


def F(w: Window) -> Interval:
    """The expected ramp loss."""

    def Psi(z: Interval) -> Interval:  # z₊ + L(|z|), and z₊ has slope at most 1
        return Interval(np.clip(z.mid, 0, np.inf), z.rad * (z.mid > -z.rad)) + normal_tail("loss", z)

    return w.s / w.gamma * (Psi(w.end) - Psi(w.start))


def p(w: Window) -> Interval:
    """The mass of [0, γ]."""
    left = w.start.mid > 0  # reflect into the lower tail, where Φ does not cancel
    return (Phi(choose(left, -w.start, w.end)) - Phi(choose(left, -w.end, w.start))).only(w.gamma.finite)


def dF_dv(w: Window) -> Interval:
    """∂F/∂v."""
    return (phi(w.end) - phi(w.start)) / (TWO * w.gamma * w.s)


def ramp(gamma: Interval, t: Interval) -> Interval:
    """The ramp loss of width γ at t."""
    return minimum(ONE, maximum(ZERO, ONE - t / gamma.only(gamma.mid > gamma.rad)))
