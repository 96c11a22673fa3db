"""Ranges of the circular, hyperbolic, Γ and distribution functions, under the contract of `ranges`."""

from flint import arb

from verify.enclosures import distributions, gamma, ranges
from verify.enclosures.ranges import EVERYTHING, NIL, UNIT, Range, around, at, hull, outward, rising

_ONE = UNIT, UNIT
_LEAST_LOG_GAMMA = arb(-0.1214862906)  # just below its minimum, at 1.4616...
_RIPPLE = arb(0.32)  # above 1/π, which bounds |binomial(n, k)| for k ≥ n + 1 ≥ 1

sinh, tanh, atanh = rising(arb.sinh), rising(arb.tanh, -UNIT, UNIT), rising(arb.atanh)
lambertw = rising(arb.lambertw, -UNIT)
erf, Phi_inv = rising(distributions.erf, -UNIT, UNIT), rising(distributions.Phi_inv)


def _between(x: Range, least: arb, most: arb) -> Range:
    return max(x[0], least), min(x[1], most)


def _wave(x: Range, values: tuple[arb, arb], crest: float) -> Range:
    """A sine wave with these values at the ends, and a crest at this fraction of a turn."""
    turns = (x[0] / (2 * arb.pi())).union(x[1] / (2 * arb.pi())) - crest
    if not turns.is_finite():
        return -UNIT, UNIT
    low, high = _between(hull(*map(around, values)), -UNIT, UNIT)
    return -UNIT if (turns + 0.5).contains_integer() else low, UNIT if turns.contains_integer() else high


def sin(x: Range) -> Range:
    """The range of the sine: its values at the ends, and any crest or trough between."""
    return _wave(x, (at(arb.sin, x[0]), at(arb.sin, x[1])), 0.25)


def cos(x: Range) -> Range:
    """The range of the cosine: its values at the ends, and any crest or trough between."""
    return _wave(x, (at(arb.cos, x[0]), at(arb.cos, x[1])), 0)


def tan(x: Range) -> Range:
    """The range of the tangent, which rises from each pole to the next."""
    low, high = cos(x)
    return rising(arb.tan)(x) if low > NIL or high < NIL else EVERYTHING


def asin(x: Range) -> Range:
    """The range of the arcsine, which rises from −π/2 to π/2."""
    quarter = (arb.pi() / 2).upper()
    return rising(arb.asin, -quarter, quarter)(x)


def atan(x: Range) -> Range:
    """The range of the arctangent, which rises from −π/2 to π/2."""
    quarter = (arb.pi() / 2).upper()
    return rising(arb.atan, -quarter, quarter)(x)


def cosh(x: Range) -> Range:
    """The range of the hyperbolic cosine, which rises with |x|."""
    return rising(arb.cosh, UNIT)(ranges.absolute(x))


def log_Gamma(x: Range) -> Range:
    """The range of log Γ, which is convex: greatest at an end, and above its tangents."""
    first, last = at(gamma.log_Gamma, x[0]), at(gamma.log_Gamma, x[1])
    slope = at(gamma.digamma, x[0])
    if slope >= NIL:
        least = first
    else:
        least = last if at(gamma.digamma, x[1]) <= NIL else first + slope.min(NIL) * (x[1] - x[0])
    return max(around(least)[0], _LEAST_LOG_GAMMA), max(around(first)[1], around(last)[1])


def Gamma(x: Range) -> Range:
    """The range of Γ; on the negative axis, by reflection."""
    if x[0] >= NIL:
        return ranges.exp(log_Gamma(x))
    if not x[1] <= NIL:
        return EVERYTHING
    pi = around(arb.pi())  # Γ(x)·Γ(1 − x) = π/sin(πx)
    return ranges.divide(ranges.divide(pi, sin(ranges.multiply(pi, x))), Gamma(ranges.subtract(_ONE, x)))


def digamma(x: Range) -> Range:
    """The range of digamma, which rises from each pole to the next."""
    return rising(gamma.digamma)(x) if x[0] >= NIL or x[0].floor() == x[1].floor() else EVERYTHING


def polygamma(n: Range, x: Range) -> Range:
    """The range of polygamma. For x > 0 its size falls, and it has the sign of (−1)^(n + 1)."""
    if not (n[0] == n[1] and n[0].is_integer() and x[0] >= NIL):
        return EVERYTHING
    low, high = outward(abs(at(gamma.polygamma, n[0], x[1])), abs(at(gamma.polygamma, n[0], x[0])))
    size = max(low, NIL), high
    return ranges.neg(size) if (n[0] / 2).is_integer() else size


def binomial(n: Range, k: Range) -> Range:
    """The range of binomial(n, k).

    For 0 ≤ k < n + 1 it rises with n, and its logarithm is concave in k, with the peak at n/2.
    """
    if not (n[0] >= NIL and k[0] >= NIL):
        return EVERYTHING
    high = around(at(gamma.binomial, n[1], min(max(n[1] / 2, k[0]), k[1])))[1]
    if not k[1] < n[0] + 1:
        return -_RIPPLE, max(high, _RIPPLE)
    return max(min(around(at(gamma.binomial, n[0], end))[0] for end in k), NIL), high


def chi2_cdf(x: Range, k: Range) -> Range:
    """The range of the χ² distribution function, which rises with x and falls with k."""
    cdf = distributions.chi2_cdf
    return _between(outward(at(cdf, x[0], k[1]), at(cdf, x[1], k[0])), NIL, UNIT)


def beta_cdf(x: Range, a: Range, b: Range) -> Range:
    """The range of the beta distribution function, which rises with x and b, and falls with a."""
    cdf = distributions.beta_cdf
    return _between(outward(at(cdf, x[0], a[1], b[0]), at(cdf, x[1], a[0], b[1])), NIL, UNIT)
