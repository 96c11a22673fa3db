"""Gaussian means of any formula, by adaptive Gauss-Legendre quadrature in mpmath. The results are estimates.

The line is cut at the formula's kinks, and each interval is halved until its sum settles. Unlike Arb, this can miss a
very narrow bump.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import mpmath
from flint import arb, fmpz
from mpmath.calculus.quadrature import GaussLegendre

from verify.arithmetic.binders.pieces import pieces
from verify.enclosures.balls import ball, precision
from verify.formula.closures import DUMMY
from verify.formula.evaluator import Balls, Point, compiled
from verify.formula.tree import Node, name, substitute

GUARD_DIGITS = 14
MAX_CANCELLATION = 1e10
MAX_INTERVALS = 150
FARTHEST = 1024  # standard deviations


class Estimate(NamedTuple):
    """A value from quadrature, with its likely error."""

    value: Any  # an mpf
    error: Any  # an estimate of |value − the true value|

    def plus(self, other: "Estimate") -> "Estimate":
        """The sum of two estimates."""
        return Estimate(self.value + other.value, self.error + other.error)

    def times(self, factor: Any) -> "Estimate":
        """The estimate times a number."""
        return Estimate(self.value * factor, self.error * abs(factor))


def gaussian_means(formula: Node, weights: Sequence[Node], z: str, point: Point, digits: int) -> list[Estimate | None]:
    """The mean of formula·weight over a standard normal z, for each weight.

    An entry is None if it cancels by more than MAX_CANCELLATION, or does not settle.
    """
    formula, *weights = (substitute(f, {z: name(DUMMY)}) for f in (formula, *weights))
    value, factors = compiled(formula), [*map(compiled, weights)]

    def integrands(t: Any) -> list[Any]:
        balls = Balls({**point, DUMMY: exactly(t)})
        common = _rounded(balls.value(value)) * mpmath.npdf(t)
        return [common * _rounded(balls.value(factor)) for factor in factors] if common else [common] * len(factors)

    with mpmath.workdps(digits + GUARD_DIGITS + 4), precision(2 * mpmath.mp.prec):
        cuts = [
            _rounded(piece.low)
            for piece in pieces(formula, Balls(point), arb(-FARTHEST), arb(FARTHEST))
            if piece.formula
        ]
        cuts += [mpmath.mpf(side * 2**k) for side in (-1, 1) for k in range(2, FARTHEST.bit_length())]
        return _adaptively(integrands, sorted({*cuts, mpmath.mpf(0)}), mpmath.mpf(10) ** (-digits - GUARD_DIGITS))


def _adaptively(integrands: Callable[[Any], list[Any]], cuts: list[Any], tolerance: Any) -> list[Estimate | None]:
    """An interval is halved until that changes nothing. One whose ends and middle are all negligible is dropped."""

    def rule(a: Any, b: Any) -> list[Any]:
        nodes = _nodes(mpmath.mp.prec)
        rows = [integrands((a + b + x * (b - a)) / 2) for x, _ in nodes]
        return [mpmath.fdot(column, [w for _, w in nodes]) * (b - a) / 2 for column in zip(*rows, strict=True)]

    def height(a: Any, b: Any) -> Any:
        return max(abs(integrands(a + (b - a) * share)[0]) for share in (1e-9, 0.25, 0.5, 0.75, 1 - 1e-9))

    heights = {(a, b): height(a, b) for a, b in pairwise(cuts)}
    least = max(heights.values()) * tolerance / FARTHEST**3
    pending = [(a, b, rule(a, b)) for (a, b), top in heights.items() if top > least]
    done: list[list[Any]] = []
    for _ in range(MAX_INTERVALS if pending else 0):
        sizes = [sum(map(abs, column)) for column in zip(*done, *(whole for *_, whole in pending), strict=True)]
        if not pending:
            totals = map(mpmath.fsum, zip(*done, strict=True))
            pairs = zip(totals, sizes, strict=True)
            return [
                Estimate(x, size * tolerance * len(done)) if abs(x) * MAX_CANCELLATION > size else None
                for x, size in pairs
            ]
        a, b, whole = pending.pop()
        halves = [(a, (a + b) / 2), ((a + b) / 2, b)]
        left, right = (rule(*half) for half in halves)
        if all(abs(x + y - w) <= size * tolerance for x, y, w, size in zip(left, right, whole, sizes, strict=True)):
            done += [left, right]
        else:
            pending += [(*halves[0], left), (*halves[1], right)]
    return [None] * len(integrands(mpmath.mpf(0.3)))


@cache
def _nodes(bits: int) -> list[tuple[Any, Any]]:
    nodes: list[tuple[Any, Any]] = GaussLegendre(mpmath.mp).calc_nodes(5 + bits // 400, bits)
    return nodes


def exactly(x: Any) -> arb:
    """An mpf as a ball of radius 0."""
    negative, mantissa, exponent, _ = x._mpf_
    return arb((fmpz((-1) ** negative * int(mantissa)), fmpz(int(exponent))))


def _rounded(value: Any) -> Any:
    return mpmath.mpf(tuple(map(int, ball(value).mid().man_exp())))
