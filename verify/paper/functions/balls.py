"""The ramp, F, p and ∂F/∂v in ball arithmetic, stable in the far tails.

With Q = 1 − Φ, the normal loss L(x) = φ(x) − xQ(x), s = √v, z₀ = −ν/s and z₁ = (γ − ν)/s,

    F = ramp(ν) + (s/γ)(L(|z₁|) − L(|z₀|)),    p = Φ(z₁) − Φ(z₀),    ∂F/∂v = (φ(z₁) − φ(z₀))/(2γs).

The ramp is exact, and the tails keep their relative accuracy. What still cancels, a higher precision absorbs.
"""

from flint import arb, fmpq
from msgspec import Struct

from verify.enclosures import balls
from verify.enclosures.balls import HALF, ONE, ZERO, Split, Undefined, Value, ball, known_sign
from verify.enclosures.gaussian import Tail, cdf, tail_at


class Window(Struct, frozen=True, gc=False):
    """What F, p and ∂F/∂v share: the ends 0 and γ of the ramp, as N(ν, v) sees them. They are None at v = 0."""

    gamma: Value
    nu: Value
    s: arb
    width: arb  # γ as a ball
    ends: tuple[Tail, Tail] | None
    centred: bool  # ν = γ/2 exactly


def window(gamma: Value, nu: Value, v: Value) -> Window:
    """The window of N(ν, v) on [0, γ]."""
    if known_sign(gamma) <= 0:
        raise Undefined("gamma must be positive")
    if (spread := known_sign(v)) < 0:
        raise Undefined("the variance v must not be negative")
    s, rest = ball(v).sqrt(), gamma - nu
    ends = (tail_at(-ball(nu) / s), tail_at(ball(rest) / s)) if spread else None
    return Window(gamma, nu, s, ball(gamma), ends, type(rest) is fmpq and rest == nu)


def ramp(gamma: Value, t: Value) -> Value:
    """The ramp loss of width γ at t."""
    if known_sign(gamma) <= 0:
        raise Undefined("gamma must be positive")
    return balls.minimum(ONE, balls.maximum(ZERO, ONE - balls.divide(t, gamma)))


def F(w: Window) -> Value:
    """The expected ramp loss."""
    if w.centred:
        return HALF
    if not w.ends:
        return ramp(w.gamma, w.nu)
    start, end = w.ends
    # Ψ(z) = zΦ(z) + φ(z) is L(x) at z = −x and x + L(x) at z = x, and the terms in x add up to the ramp.
    correction = (end.density - end.x * end.mass - start.density + start.x * start.mass) * w.s / w.width
    if start.above == end.above:
        main = ONE if end.above else ZERO
    else:
        main = balls.divide(w.gamma - w.nu if end.above else w.nu, w.gamma)
    return (Split(ZERO, correction) if start.far and end.far else correction) + main


def _ends(w: Window) -> tuple[Tail, Tail]:
    if not w.ends:
        raise Undefined("the variance v must be positive")
    return w.ends


def p(w: Window) -> Value:
    """The mass of [0, γ]."""
    start, end = _ends(w)
    return cdf(end) - cdf(start)


def dF_dv(w: Window) -> Value:
    """∂F/∂v."""
    start, end = _ends(w)
    if w.centred:
        return ZERO
    slope = (end.density - start.density) / (2 * w.s * w.width)
    return Split(ZERO, slope) if start.far and end.far else slope
