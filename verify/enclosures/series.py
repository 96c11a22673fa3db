"""Taylor series of functions of one argument. Each takes the series a + t, where the ball a may be wide."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flint import arb, arb_series, ctx

from verify.enclosures import special_ranges
from verify.enclosures.ranges import around


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """Set the length at which FLINT cuts every series, which is process-wide."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


Series = Callable[[arb_series], arb_series]


def monotone(function: Series) -> Series:
    """The function, tightened on a wide ball. Its derivatives must be monotone there, and so lie between their ends."""

    def between_ends(x: arb_series) -> arb_series:
        if x[0].rel_accuracy_bits() > 30:
            return function(x)
        low, high = (function(arb_series([end, 1])) for end in (x[0].lower(), x[0].upper()))
        return arb_series([low[k].union(high[k]) for k in range(x.prec)])

    return between_ends


exp, log, sqrt = map(monotone, (arb_series.exp, arb_series.log, arb_series.sqrt))


def _nothing(x: arb_series) -> arb_series:
    return arb_series([arb.nan()] * x.prec)


def log_Gamma(x: arb_series) -> arb_series:
    """log Γ on the positive axis; NaN elsewhere. Its derivatives are monotone, but it is not."""
    found = monotone(arb_series.lgamma)(x)
    found[0] = arb.union(*special_ranges.log_Gamma(around(x[0])))
    return found if x[0] > 0 else _nothing(x)


def Gamma(x: arb_series) -> arb_series:
    """Γ, through its logarithm on the positive axis, where that is tighter on a wide ball."""
    return log_Gamma(x).exp() if x[0] > 0 else x.gamma()


def sinh(x: arb_series) -> arb_series:
    """The hyperbolic sine, from exponentials."""
    return (x.exp() - (-x).exp()) / 2


def cosh(x: arb_series) -> arb_series:
    """The hyperbolic cosine, from exponentials."""
    return (x.exp() + (-x).exp()) / 2


def tanh(x: arb_series) -> arb_series:
    """The hyperbolic tangent, from the exponential that decays."""
    return -tanh(-x) if x[0] < 0 else 2 * (1 + (-2 * x).exp()).inv() - 1


def atanh(x: arb_series) -> arb_series:
    """The inverse hyperbolic tangent, from logarithms."""
    return ((1 + x).log() - (1 - x).log()) / 2


def phi(x: arb_series) -> arb_series:
    """The normal density."""
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def Phi(x: arb_series) -> arb_series:
    """The normal distribution function."""
    return (-x / arb(2).sqrt()).erfc() / 2


def digamma(x: arb_series) -> arb_series:
    """The derivative of log Γ, on the positive axis; NaN elsewhere."""
    with series_length(x.prec + 1):
        return log_Gamma(arb_series([x[0], 1])).derivative() if x[0] > 0 else _nothing(x)
