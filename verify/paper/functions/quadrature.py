"""F, its derivatives and eq. 15 by Gauss-Legendre quadrature in mpmath, to a relative accuracy, however far out.

Only the normal density is integrated: no erf, and no closed form of F. With s = √v, let c ≤ c + w be the distances
from ν to the ramp's two kinks, in units of s, and S the sign of 2ν − γ. Folded about ν, nothing cancels:

    F = ramp(ν) + S (s/γ) ∫₀^∞ min(y, w) φ(c + y) dy
    ∂F/∂ν = −(1/γ) (∫₀^w φ(c + y) dy + 2 ∫₀^c φ(y) dy), the second term only if 0 < ν < γ
    ∂F/∂v = S/(2γs) ∫₀^w (c + y) φ(c + y) dy

Each piece starts at the peak of its density, is cut where that has died away, and is scaled to order 1. The results are
estimates, as their errors are worked out in floating point. Bounds come from Arb.

`mpmath.quad` will not do: it stops on an absolute tolerance, and misses narrow features.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb, fmpq
from mpmath import mpf
from mpmath.libmp import MPZ, from_rational, ln2_fixed, to_fixed
from mpmath.libmp.libelefun import exp_fixed

from verify.arithmetic.adaptive_quadrature import Estimate
from verify.enclosures.balls import precision

GUARD_DIGITS = 4
GUARD_BITS = 24
ZERO, ONE = fmpq(0), fmpq(1)
ELLIPSES = [0.3 * 1.25**i for i in range(27)]  # log ρ of the Bernstein ellipses on which a rule's error is judged


def integrate(function: str, *arguments: fmpq, digits: int = 50) -> Estimate:
    """One of `INTEGRALS` at exact arguments, of which gamma, v, sigma and q must be positive.

    >>> mpmath.nstr(integrate("F", fmpq(1), fmpq(3), fmpq(1, 100)).value, 6)  # mpmath.quad gives 1.37283e-91
    '1.37001e-91'
    """
    with mpmath.workprec(math.ceil((digits + GUARD_DIGITS) * math.log2(10)) + 2 * GUARD_BITS):
        value, error = INTEGRALS[function](*arguments)
        return Estimate(value, error + abs(value) * mpmath.ldexp(1, GUARD_BITS - mpmath.mp.prec))


def _F(gamma: fmpq, nu: fmpq, v: fmpq) -> Estimate:
    side, near, width = _fold(gamma, nu)
    total = _piece(near, width, v, ZERO, ONE)
    if width * (width + 2 * near) < 2 * v * math.ceil(_decay()):  # or else the first piece was cut, and this with it
        total = total.plus(_piece(near + width, None, v, width, ZERO))
    ramp = min(ONE, max(ZERO, 1 - nu / gamma))
    return total.times(_real(side / gamma)).plus(Estimate(_real(ramp), 0))


def _dF_dnu(gamma: fmpq, nu: fmpq, v: fmpq) -> Estimate:
    _, near, width = _fold(gamma, nu)
    mass = _piece(near, width, v, ONE, ZERO)
    if 0 < nu < gamma:
        mass = mass.plus(_piece(ZERO, near, v, 2 * ONE, ZERO))
    return mass.times(_real(-1 / gamma))


def _dF_dv(gamma: fmpq, nu: fmpq, v: fmpq) -> Estimate:
    side, near, width = _fold(gamma, nu)
    return _piece(near, width, v, near, ONE).times(_real(side / (2 * gamma * v)))


def _radial_slope(gamma: fmpq, d: fmpq, sigma: fmpq, q: fmpq) -> Estimate:
    """Eq. 15: (1/γ) ∫ z dN(d, σ²) over [0, γ/q], from the point nearest to d outward on each side."""
    peak = min(max(d, ZERO), gamma / q)
    above = _piece(abs(peak - d), gamma / q - peak, sigma**2, peak, ONE)
    below = _piece(abs(peak - d), peak, sigma**2, peak, -ONE)
    return above.plus(below).times(_real(1 / gamma))


INTEGRALS: dict[str, Callable[..., Estimate]] = {
    "F": _F,
    "dF_dnu": _dF_dnu,
    "dF_dv": _dF_dv,
    "radial_slope": _radial_slope,
}


def _fold(gamma: fmpq, nu: fmpq) -> tuple[int, fmpq, fmpq]:
    """S, cs and ws, exactly."""
    near, far = sorted([abs(nu), abs(gamma - nu)])
    return (2 * nu > gamma) - (2 * nu < gamma), near, far - near


def _piece(start: fmpq, width: fmpq | None, v: fmpq, constant: fmpq, slope: fmpq) -> Estimate:
    """∫ (constant + slope·t) ψ(start + t) dt from 0 to `width` (None is ∞); ψ is the N(0, v) density, start ≥ 0."""
    if width == 0:
        return Estimate(mpf(0), mpf(0))
    mass, moment = _moments(start, width, v, mpmath.mp.prec)
    return mass.times(_real(constant)).plus(moment.times(_real(slope)))


@lru_cache(maxsize=4)  # F and its derivatives at one point share a piece
def _moments(start: fmpq, width: fmpq | None, v: fmpq, bits: int) -> tuple[Estimate, Estimate]:
    exponent, decay = start * start / (2 * v), _decay()
    with mpmath.extraprec(max(0, exponent.p.bit_length() - exponent.q.bit_length())):
        peak = mpmath.exp(-_real(exponent))
    s = mpmath.sqrt(_real(v))
    c = _real(start) / s
    cut = 2 * decay / (c + mpmath.sqrt(c * c + 2 * decay))  # φ(c + cut) = φ(c) exp(−decay)
    w = cut if width is None else min(cut, _real(width) / s)
    mass, moment, error = _gauss(c * w, w * w / 2, decay, bits)
    if w == cut:
        error += mpmath.exp(-decay)
    scale = peak * w / mpmath.sqrt(2 * mpmath.pi)
    return Estimate(mass, error).times(scale), Estimate(moment, error).times(scale * w * s)


def _decay() -> float:
    """The scaled integrals are wanted to within exp(−decay). None is smaller than about 1/decay²."""
    wanted: float = (mpmath.mp.prec - 2 * GUARD_BITS) * math.log(2)
    return wanted + 2 * math.log(wanted) + 2


def _gauss(a: Any, b: Any, decay: float, bits: int) -> tuple[Any, Any, Any]:
    """∫₀¹ exp(−au − bu²) du, the same with the weight u, and the error of either. The sums are in fixed point."""
    size, log_error = _rule_size(float(a), float(b), decay)
    a, b, log2 = to_fixed(a._mpf_, bits), to_fixed(b._mpf_, bits), ln2_fixed(bits)
    mass = moment = 0
    for u, weight in _nodes(size, bits):
        term = weight * exp_fixed(-(u * (a + (b * u >> bits)) >> bits), bits, log2)
        mass += term
        moment += term * u
    rounding = mpmath.ldexp(size + 16 * decay, -bits)
    return mpmath.ldexp(mass, -2 * bits), mpmath.ldexp(moment, -3 * bits), mpmath.exp(log_error) + rounding


def _rule_size(a: float, b: float, decay: float) -> tuple[int, float]:
    """Enough nodes for an error of exp(−decay), and the logarithm of the error that they leave.

    If |f| ≤ M on the ellipse with foci 0 and 1 and parameter ρ, n nodes err by at most (32/15) M ρ^(2 − 2n)/(ρ² − 1).
    Unlike the difference of two rules, this cannot overlook a narrow feature.
    """
    ellipses = []
    for log_rho in ELLIPSES:
        major, minor = math.cosh(log_rho), math.sinh(log_rho)
        # Re(−au − bu²) is a concave quadratic in the cosine of the angle along the ellipse.
        pull, curvature = major * (a + b), b * (major**2 + minor**2)
        cosine = -pull / curvature if pull < curvature else -1.0
        x = (1 + major * cosine) / 2
        log_max = -a * x - b * x * x + b * minor**2 * (1 - cosine**2) / 4 + math.log((1 + major) / 2)
        ellipses.append((log_max + math.log(32 / 15 / -math.expm1(-2 * log_rho)), 2 * log_rho))
    needed = max(4, math.ceil(min((head + decay) / rate for head, rate in ellipses)))
    step = max(4, 1 << (needed.bit_length() - 3))  # few sizes, so that few rules are computed
    size = -(-needed // step) * step
    return size, min(head - size * rate for head, rate in ellipses)


@lru_cache(maxsize=64)
def _nodes(size: int, bits: int) -> list[tuple[int, int]]:
    """The nodes and weights of an even Gauss-Legendre rule on [0, 1]. FLINT finds them far faster than mpmath does."""

    def fixed(x: arb) -> int:
        return MPZ(int((x.mid() * arb(2) ** (bits - 1)).floor().unique_fmpz()))  # type: ignore[no-any-return]

    with precision(bits + GUARD_BITS):
        half = [arb.legendre_p_root(size, k, weight=True) for k in range(size // 2)]
        return [(fixed(1 + side * root), fixed(weight)) for root, weight in half for side in (1, -1)]


def _real(x: fmpq) -> Any:
    return mpf(from_rational(int(x.p), int(x.q), mpmath.mp.prec))
