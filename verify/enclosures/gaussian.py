"""Φ and φ in ball arithmetic, stable in the far tails. Q is 1 − Φ."""

from functools import cache

from flint import arb, ctx
from msgspec import Struct

from verify.enclosures import balls
from verify.enclosures.balls import HALF, ONE, ZERO, Split, Value, ball

FAR = 6  # standard deviations, past which a tail is kept apart from the exact part


class Tail(Struct, frozen=True, gc=False):
    """The normal law at z = ±x, where x is not negative, or not by much."""

    above: bool  # z = +x
    far: bool
    x: arb
    density: arb
    mass: arb  # Q(x)


@cache
def _scales(precision: int) -> tuple[arb, arb, arb]:
    """1/√2, 1/√(2π) and 1/2."""
    return arb(2).rsqrt(), (2 * arb.pi()).rsqrt(), arb(0.5)


def tail_at(z: arb) -> Tail:
    rough = float(z)  # it only chooses among formulas that are all valid
    x = z if rough > 0 else -z
    root_half, peak, half = _scales(ctx.prec)
    y = x * root_half
    # Far out, Arb's erfc needs an exact argument. |erfc′/erfc| ≤ 2(|y| + 1) bounds what the radius adds.
    mass = y.erfc() if abs(rough) < 1400 else y.mid().erfc() * arb(0, 2 * y.rad() * (y.abs_upper() + 1)).exp()
    return Tail(rough > 0, abs(rough) > FAR, x, (-y * y).exp() * peak, mass * half)


def cdf(tail: Tail) -> Value:
    if tail.far:
        return Split(ONE, -tail.mass) if tail.above else Split(ZERO, tail.mass)
    return 1 - tail.mass if tail.above else tail.mass


def Phi(z: Value) -> Value:
    return HALF if balls.sign(z) == 0 else cdf(tail_at(ball(z)))


def phi(z: Value) -> Value:
    return balls.exp(-z * z * HALF) * _scales(ctx.prec)[1]
