"""Φ and φ for many balls at one precision. Φ comes from Taylor polynomials, at half the cost of Arb's erfc.

There is a polynomial for each multiple of 1/CENTRES, made when it is first needed. Its last coefficient is a ball that
holds Lagrange's remainder on the whole real line. So any of them encloses Φ(z) for any z, and the nearest is accurate.
The remainder rests on Fourier inversion: for even m, |φ⁽ᵐ⁾| ≤ E|Z|ᵐ/√(2π) < (m − 1)!!, where Z is standard normal.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import exp

from flint import arb, arb_poly, arb_series, ctx

from verify.enclosures import gaussian
from verify.enclosures.balls import ball
from verify.enclosures.series import series_length

CENTRES = 16  # in a unit of z; a power of 2, so that each is exact
MAX_Z, MAX_BITS = 9, 700  # past these, few values share a polynomial, or it is too long
SPARE_BITS = 8  # the rounding of a long formula loses as many
_COARSE = 1.5 * 2**52 / CENTRES  # a double that is added to it is rounded to a multiple of 1/CENTRES


def Phi(column: Sequence[arb]) -> list[arb]:
    """Φ of each ball, at the current precision."""
    if ctx.prec > MAX_BITS:
        return [ball(gaussian.Phi(z)) for z in column]
    centres = [float(z) + _COARSE - _COARSE for z in column]
    expansions = map(_expansions(ctx.prec), centres)
    return [function(z - centre) for z, (centre, function) in zip(column, expansions, strict=True)]


def phi(column: Sequence[arb]) -> list[arb]:
    """φ of each ball, at the current precision."""
    peak, minus_half = (2 * arb.pi()).rsqrt(), arb(-0.5)
    return [(z * z * minus_half).exp() * peak for z in column]


@lru_cache(maxsize=4)
def _expansions(bits: int) -> Callable[[float], tuple[arb, Callable[[arb], arb]]]:
    """From a centre c to c as a ball and the function Φ(c + h) of h. Far out, c is 0, and the function is Arb's."""

    @lru_cache(maxsize=4 * MAX_Z * CENTRES)
    def expansion(centre: float) -> tuple[arb, Callable[[arb], arb]]:
        if abs(centre) < MAX_Z:
            return arb(centre), taylor_polynomial(centre, bits - SPARE_BITS)
        return arb(0), lambda z: ball(gaussian.Phi(z))

    return expansion


def taylor_polynomial(centre: float, bits: int) -> arb_poly:
    """A polynomial that holds Φ(centre + h) for every h, and has about `bits` bits of it for |h| ≤ 1/(2 CENTRES)."""
    tolerance = 2.0**-bits * exp(-(min(0, centre) ** 2) / 2)  # the lower tail keeps its relative accuracy
    degree, remainder = 1, 1.0
    while remainder / (2 * CENTRES) ** degree > tolerance:
        degree, remainder = degree + 2, remainder * degree / ((degree + 1) * (degree + 2))
    with series_length(degree):
        scale = -arb(0.5).sqrt()
        polynomial = arb_poly((arb_series([centre * scale, scale]).erfc() / 2).coeffs())
    polynomial[degree] = arb(0, 2 * remainder)  # (degree − 2)!!/degree!, doubled to cover its rounding
    return polynomial
