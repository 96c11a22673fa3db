"""Φ and φ in ball arithmetic, stable in the far tails. Q is 1 − Φ."""

from functools import cache
from itertools import accumulate
from math import log2
from operator import mul

from flint import arb, arb_poly, ctx
from msgspec import Struct

from verify.enclosures import balls
from verify.enclosures.balls import HALF, ONE, ZERO, Split, Value, ball, precision

FAR = 6  # standard deviations, past which a tail is kept apart from the exact part
ASYMPTOTIC = 1400  # and past which it is summed by its asymptotic series,
MAX_TERMS = 200  # unless that takes more terms than this: their exact coefficients grow as a factorial


class Tail(Struct, frozen=True, gc=False):
    """The normal law at z = ±x, where x is not negative, or not by much."""

    above: bool  # z = +x
    far: bool
    x: arb
    density: arb
    mass: arb  # Q(x)


@cache
def _scales(bits: int) -> tuple[arb, arb, arb]:
    """1/√2, 1/√(2π) and 1/2."""
    return arb(2).rsqrt(), (2 * arb.pi()).rsqrt(), arb(0.5)


@cache
def _mills(terms: int) -> arb_poly:
    """xQ(x)/φ(x) as a polynomial in 1/x². For x > 0 the series is off by less than the first term left out."""
    sizes = list(accumulate(range(1, 2 * terms, 2), mul, initial=1))
    with precision(sizes[-1].bit_length() + 2):  # which keeps them exact
        return arb_poly([*(arb(size * (-1) ** k) for k, size in enumerate(sizes[:-1])), arb(0, sizes[-1])])


def _terms(x: float, bits: int) -> int:
    """About how many terms of that series give so many bits."""
    return 1 + int(bits / max(1, log2(min(x, 1e150) ** 2 / bits)))


def tail_at(z: arb) -> Tail:
    """The density and the smaller tail at z, each to its relative accuracy."""
    rough = float(z)  # it only chooses among formulas that are all valid
    x, size, bits = z if rough > 0 else -z, abs(rough), ctx.prec
    root_half, peak, half = _scales(bits)
    square = x * x
    density = (-square * half).exp() * peak
    if not size > ASYMPTOTIC:
        mass = (x * root_half).erfc() * half
    elif x > half and (terms := _terms(size, bits)) <= MAX_TERMS:
        mass = density / x * _mills(terms)(1 / square)
    else:  # this far out, Arb's erfc needs an exact argument; |erfc′/erfc| ≤ 2(|y| + 1) bounds what the radius adds
        y = x * root_half
        mass = y.mid().erfc() * arb(0, 2 * y.rad() * (y.abs_upper() + 1)).exp() * half
    return Tail(rough > 0, size > FAR, x, density, mass)


def cdf(tail: Tail) -> Value:
    """Φ(z), from the tail at z."""
    if tail.far:
        return Split(ONE, -tail.mass) if tail.above else Split(ZERO, tail.mass)
    return 1 - tail.mass if tail.above else tail.mass


def Phi(z: Value) -> Value:
    """The standard normal distribution function."""
    return HALF if balls.sign(z) == 0 else cdf(tail_at(ball(z)))


def phi(z: Value) -> Value:
    """The standard normal density."""
    return balls.exp(-z * z * HALF) * _scales(ctx.prec)[1]
