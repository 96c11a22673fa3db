"""Taylor series of functions of one argument. Each takes the series a + t, where the ball a may be wide."""

from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, arb_series, ctx


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """FLINT cuts every series at a process-wide length."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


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
        return arb_series([x[0], 1], prec=x.prec + 1).lgamma().derivative()
