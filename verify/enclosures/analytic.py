"""Functions on complex balls, for Arb's integration.

A result is finite only if the function is holomorphic on the whole ball, and has its real value at the real points.
"""

from collections.abc import Callable

from flint import acb, arb

from verify.enclosures import distributions
from verify.enclosures.balls import Value, ball
from verify.enclosures.gamma import MAX_ORDER

MAX_SHAPE = 1000  # past this, Arb's incomplete gamma and beta functions can be very slow
NAN = acb(arb.nan(), arb.nan())


def sqrt(z: acb) -> acb:
    """The principal square root, off its cut."""
    return z.sqrt(analytic=True)


def log(z: acb) -> acb:
    """The principal logarithm, off its cut."""
    return z.log(analytic=True)


def Phi(z: acb) -> acb:
    """The normal distribution function, which is entire."""
    return (z * -arb(2).rsqrt()).erfc() / 2


def phi(z: acb) -> acb:
    """The normal density, which is entire."""
    return (z * z / -2).exp() * (2 * arb.pi()).rsqrt()


def Phi_inv(z: acb) -> acb:
    """The fixed point of w ↦ w − (Φ(w) − z)/φ(c) in a disc around a real c, on which that map is a contraction.

    If r·(|c| + r/2) < 0.4, then |φ(w)/φ(c) − 1| < 1/2 for |w − c| ≤ r. So r = 2·|Φ(c) − z|/φ(c) will do.
    """
    upper = z.real.mid() > 0.5
    p = 1 - z if upper else z
    if not p.real > 0:
        return NAN
    centre = (-(2 * p.real.mid()).erfcinv() * arb(2).sqrt()).mid()
    radius = (2 * abs(Phi(acb(centre)) - p) / phi(acb(centre)).real).upper()
    if not radius * (abs(centre) + radius / 2) < 0.4:
        return NAN
    return acb(arb(-centre if upper else centre, radius), arb(0, radius))


def _off_cuts(function: Callable[[acb], acb], allows: Callable[[arb], bool]) -> Callable[[acb], acb]:
    """A function whose cuts lie on the real axis, outside the part that it `allows`."""
    return lambda z: function(z) if allows(z.real) or not z.imag.contains(0) else NAN


asin = _off_cuts(acb.asin, lambda x: abs(x) < 1)
atanh = _off_cuts(acb.atanh, lambda x: abs(x) < 1)
lambertw = _off_cuts(acb.lambertw, lambda x: x * arb.const_e() > -1)
log_Gamma = _off_cuts(acb.lgamma, lambda x: x > 0)


def atan(z: acb) -> acb:
    """The arctangent, off its cuts on the imaginary axis."""
    return z.atan() if abs(z.imag) < 1 or not z.real.contains(0) else NAN


def polygamma(n: acb, z: acb) -> acb:
    """The nth derivative of digamma, for an exact n from 1 to MAX_ORDER."""
    whole = n.imag.is_zero() and n.real.is_integer() and 1 <= n.real <= MAX_ORDER
    return z.polygamma(n) if whole and z.real > -MAX_ORDER else NAN


def binomial(n: acb, k: acb) -> acb:
    """Γ(n + 1)/(Γ(k + 1)·Γ(n − k + 1)), where Re n > −1."""
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() if n.real > -1 else NAN


def _are_shapes(*shapes: acb) -> bool:
    return all(shape.real > 0 and abs(shape) < MAX_SHAPE for shape in shapes)


def _are_real_points(*shapes: acb) -> bool:
    return all(shape.imag.is_zero() and shape.real.rad() < 1e-9 for shape in shapes)


def _by_density(z: acb, mass: Value, density: arb, log_slope: Callable[[acb], acb]) -> acb:
    """A distribution function, from its value and its density at the middle of z's real part.

    Arb's own can take a second on one ball, and lose every digit. They serve only where a shape ranges over a ball.
    """
    centre = acb(z.real.mid())
    near = z.union(centre)
    return ball(mass) + (z - centre) * density * ((near - centre) * log_slope(near)).exp()


def chi2_cdf(z: acb, k: acb) -> acb:
    """The χ² distribution function with k degrees of freedom, on either side of its kink at 0."""
    if not _are_shapes(k):
        return NAN
    if not z.real > 0:
        return acb(0) if z.real < 0 else NAN
    if not _are_real_points(k):
        return (z / 2).gamma_lower(k / 2, regularized=1)
    s, x = k.real / 2, z.real.mid()
    density = (s * (x / 2).log() - x / 2 - s.lgamma()).exp() / x
    return _by_density(z, distributions.chi2_cdf(x, k.real), density, lambda w: (s - 1) / w - 0.5)


def beta_cdf(z: acb, a: acb, b: acb) -> acb:
    """The beta distribution function with shapes a and b, away from its kinks at 0 and 1."""
    if not _are_shapes(a, b):
        return NAN
    if 0 < z.real < 1 and _are_real_points(a, b):
        p, q, x = a.real, b.real, z.real.mid()
        density = ((p - 1) * x.log() + (q - 1) * (1 - x).log() + (p + q).lgamma() - p.lgamma() - q.lgamma()).exp()
        return _by_density(z, distributions.beta_cdf(x, p, q), density, lambda w: (p - 1) / w - (q - 1) / (1 - w))
    if 0 < z.real < 1:
        near_one = z.real.mid() > 0.5  # where Arb is slow
        return 1 - (1 - z).beta_lower(b, a, regularized=1) if near_one else z.beta_lower(a, b, regularized=1)
    return acb(0) if z.real < 0 else acb(1) if z.real > 1 else NAN
