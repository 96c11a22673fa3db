"""Taylor series of functions of one argument. Each takes the series a + t, where the ball a may be wide."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flint import arb, arb_series, ctx

from verify.enclosures import special_ranges
from verify.enclosures.ranges import around


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """FLINT cuts every series at a process-wide length."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


Series = Callable[[arb_series], arb_series]


def monotone(function: Series) -> Series:
    """For a function whose derivatives are all monotone on the ball: each lies between its values at the ends."""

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
    """Its derivatives are monotone, but it is not."""
    found = monotone(arb_series.lgamma)(x)
    found[0] = arb.union(*special_ranges.log_Gamma(around(x[0])))
    return found if x[0] > 0 else _nothing(x)


def Gamma(x: arb_series) -> arb_series:
    return log_Gamma(x).exp() if x[0] > 0 else x.gamma()


def sinh(x: arb_series) -> arb_series:
    return (x.exp() - (-x).exp()) / 2


def cosh(x: arb_series) -> arb_series:
    return (x.exp() + (-x).exp()) / 2


def tanh(x: arb_series) -> arb_series:
    return -tanh(-x) if x[0] < 0 else 2 * (1 + (-2 * x).exp()).inv() - 1


def atanh(x: arb_series) -> arb_series:
    return ((1 + x).log() - (1 - x).log()) / 2


def phi(x: arb_series) -> arb_series:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def Phi(x: arb_series) -> arb_series:
    return (-x / arb(2).sqrt()).erfc() / 2


def digamma(x: arb_series) -> arb_series:
    with series_length(x.prec + 1):
        return log_Gamma(arb_series([x[0], 1])).derivative() if x[0] > 0 else _nothing(x)
