"""erf, Φ⁻¹ and the distribution functions of the χ² and beta laws in ball arithmetic, stable in both tails.

Arb's incomplete gamma and beta functions bound neither their work nor the relative error of a tail, so the series are
summed here (DLMF 8.7.1, 8.11.2 and 8.17.8).
"""

from collections.abc import Callable
from math import comb

from flint import arb, ctx, fmpq

from verify.enclosures import balls, gaussian
from verify.enclosures.balls import HALF, ONE, TWO, ZERO, Split, TooCostly, Undefined, Value, ball, known_sign
from verify.enclosures.gamma import moderate

MAX_TERMS = 20_000
MAX_QUADRATURE_BITS, MAX_QUADRATURE_SHAPE = 700, 1e14  # within these, Arb takes under a second
MAX_TRIALS = 200  # of a binomial law whose tail is summed exactly
_NIL = arb(0)


def erf(x: Value) -> Value:
    """The error function. Its distance from 0 or ±1 keeps its relative accuracy."""
    if abs(near := ball(x)) > 1:
        return ONE - gaussian.Phi(-near * arb(2).sqrt()) * TWO
    return ZERO if near.is_zero() else Split(ZERO, near.erf())


def Phi_inv(p: Value) -> Value:
    """The normal quantile of p. Raises Undefined unless 0 < p < 1."""
    if min(known_sign(p), known_sign(ONE - p)) <= 0:
        raise Undefined("Phi_inv of a number that is not between 0 and 1")
    centred = ball(p - HALF) * 2
    if not abs(centred) > 0.5:
        return ZERO if centred.is_zero() else centred.erfinv() * arb(2).sqrt()
    size = (2 * ball(p if centred < 0 else ONE - p)).erfcinv() * arb(2).sqrt()
    return -size if centred < 0 else size


def _series(ratio: Callable[[int], arb], limit: arb) -> arb | None:
    """Σ tⱼ, where t₀ = 1 and tⱼ₊₁ = tⱼ·ratio(j); None if it takes too many terms.

    All from tⱼ on must add up to at most |tⱼ|/(1 − r), where r = max(ratio(j), limit) is below 1.
    """
    negligible = arb(2) ** -ctx.prec
    if (middle := ratio(MAX_TERMS // 2)) > 0 and middle**MAX_TERMS > negligible:
        return None
    total, term = _NIL, arb(1)
    for j in range(MAX_TERMS):
        step = ratio(j)
        if not j % 8:
            if abs(term) < negligible * total.mid() and (room := 1 - step.max(limit)) > 0:
                return total + arb(0, (term / room).abs_upper())
            if step < -1:
                break
        total += term
        term *= step
    return None


def chi2_cdf(x: Value, k: Value) -> Value:
    """The mass below x of the χ² law with k degrees of freedom. Raises TooCostly where no method is quick."""
    if known_sign(k) <= 0:
        raise Undefined("the degrees of freedom must be positive")
    if known_sign(x) <= 0:
        return ZERO
    s, z = moderate(k) / 2, moderate(x) / 2
    front = (s * z.log() - z - s.lgamma()).exp()
    # By parts, Γ(a, z) = z^(a − 1)·e^−z + (a − 1)·Γ(a − 1, z), which is at most the first term/(1 − (a − 1)₊/z).
    if z > s and (total := _series(lambda j: (s - (j + 1)) / z, _NIL)) is not None:
        return Split(ONE, -front * total / z)
    if (total := _series(lambda j: z / (s + (j + 1)), _NIL)) is not None:
        return Split(ZERO, front * total / s)
    if ctx.prec > MAX_QUADRATURE_BITS or not (s < MAX_QUADRATURE_SHAPE and 0.5 < z / s < 2):
        raise TooCostly
    return Split(ONE, -z.gamma_upper(s, regularized=1))  # near the mean of a large k, where Arb integrates


def beta_cdf(x: Value, a: Value, b: Value) -> Value:
    """The mass below x of the beta law with shapes a and b. Raises TooCostly where neither tail's series is quick."""
    if min(known_sign(a), known_sign(b)) <= 0:
        raise Undefined("the shapes of a beta law must be positive")
    if known_sign(x) <= 0 or known_sign(ONE - x) <= 0:
        return ZERO if known_sign(x) <= 0 else ONE
    if (simple := _beta_closed_form(x, a, b)) is not None:
        return simple
    left, right, a, b = ball(x), ball(ONE - x), moderate(a), moderate(b)
    for upper in (True, False) if left * (b + 1) > right * (a + 1) else (False, True):  # the smaller tail first
        tail = _beta_tail(right, left, b, a) if upper else _beta_tail(left, right, a, b)
        if tail is not None:
            return Split(ONE, -tail) if upper else Split(ZERO, tail)
    raise TooCostly


def _beta_closed_form(x: Value, a: Value, b: Value) -> Value | None:
    """The cases in which the value can be rational."""
    if not type(x) is type(a) is type(b) is fmpq:
        return None
    if x == HALF and a == b:
        return HALF
    if a.q == b.q == 1 and a + b <= MAX_TRIALS and (a + b) * x.height_bits() <= balls.MAX_EXACT_BITS // 8:
        n = int(a.p + b.p) - 1
        return sum(comb(n, j) * x**j * (1 - x) ** (n - j) for j in range(int(a.p), n + 1))
    if b == ONE:
        return balls.power(x, a)
    if a == ONE and type(rest := balls.power(ONE - x, b)) is fmpq:
        return ONE - rest
    return None


def _beta_tail(x: arb, rest: arb, a: arb, b: arb) -> arb | None:
    """The mass below x, where rest = 1 − x. The ratio of the terms moves monotonically to x."""
    both = a + b
    if (total := _series(lambda j: (both + j) * x / (a + (j + 1)), x)) is None:
        return None
    return total * (a * x.log() + b * rest.log() + both.lgamma() - (a + 1).lgamma() - b.lgamma()).exp()
