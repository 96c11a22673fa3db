"""Rigorous integrals of piecewise analytic formulas.

The interval is split at singular points (singularities.py), and the integrand is cut at its kinks and jumps, which are
isolated rigorously (pieces.py). Arb integrates each analytic piece, so no peak is missed. A sliver around a kink is
bounded by the integrand's range, and the stretch before an infinite or singular end by an envelope (tails.py).

Towards a singular end, or along a tail that decays only as a power, Arb halves its steps about once for each bit. So
there the work grows at least as the square of the precision.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import acb, arb, ctx

from verify.arithmetic.binders.budget import BUDGET, METER
from verify.arithmetic.binders.pieces import Piece, holomorphic, pieces
from verify.arithmetic.binders.singularities import singular_points
from verify.arithmetic.binders.tails import tail
from verify.arithmetic.binders.zeros import Curve
from verify.arithmetic.ranges import for_ranges
from verify.enclosures.balls import ZERO, TooCostly, Unsettled, Value, ball, finite, known_sign, precision
from verify.formula.closures import DUMMY
from verify.formula.domain import defined
from verify.formula.evaluator import Balls
from verify.formula.tree import TRUE, Node, rewrite

GUARD_BITS = 12
SAMPLES = (0.4871, 0.0713, 0.2719, 0.7013, 0.9377)  # of a piece, for the size of its integral
CLOSENESS = (1 / 3, 1 / 2, 2 / 3, 1)  # a cut is tried 2^−b from a singular end, for b these shares of the precision
LEAST = arb((1, -(1 << 4000)))  # at a tolerance of 0, Arb would not accept even an exact 0
MAX_CUTS, MAX_EXTENSIONS = 14, 10  # places that are tried for the start of a tail, and times that it moves


def integral(formula: Node, point: Mapping[str, Value], ends: Sequence[Value], infinite: Sequence[int]) -> Value:
    """Enclose the integral of a formula in the dummy. An end for which `infinite` has a sign is that infinity."""
    direction = infinite[1] or -infinite[0] or known_sign(ends[1] - ends[0])
    if not direction:
        return ZERO
    start, end = [None if far else value for value, far in zip(ends, infinite, strict=True)][::direction]
    tolerance = arb((1, GUARD_BITS - ctx.prec))
    with precision(ctx.prec + GUARD_BITS):
        stops = [start, *singular_points(formula, point, start, end), end]
        parts = (_Integral(formula, point, tolerance).between(*pair) for pair in pairwise(stops))
        return direction * sum(parts, arb(0))


class _Integral:
    """One integral between two stops, to a relative tolerance."""

    def __init__(self, formula: Node, point: Mapping[str, Value], tolerance: arb) -> None:
        self.formula, self.point, self.tolerance = formula, point, tolerance
        self.fixed, self.curve = Balls(point), Curve(formula, point)
        self.size = arb(0)  # of its largest part so far; an estimate, which only sets the accuracy
        self.blur = arb(0)  # the error at its finite ends, beside which far smaller ones do not matter
        self.extra_bits = 0  # against cancellation next to a singular end

    def between(self, start: Value | None, end: Value | None) -> arb:
        """Enclose the integral from start up to end. None is an infinite end."""
        sizes = [ball(x).abs_upper() for x in (start, end) if x is not None]
        reach = max([arb(int((1.4 * ctx.prec) ** 0.5) + 2), *(2 * size for size in sizes)]).mid()
        width = ball(end - start) if start is not None and end is not None else arb(1)
        typical = self._probe(-reach if start is None else ball(start), reach if end is None else ball(end))
        enough = 1024 * self.tolerance * typical * width
        low, left = self._cut(-1, reach) if start is None else self._inside(start, 1, width, enough)
        high, right = self._cut(1, reach) if end is None else self._inside(end, -1, width, enough)
        self.blur = sum((rest.rad() for rest, x in ((left, start), (right, end)) if x is not None), arb(0))
        with precision(ctx.prec + self.extra_bits):
            total = self._over(low, high)
        total += self._extended(low, left) if start is None else left
        return total + (self._extended(high, right) if end is None else right)

    def _inside(self, end: Value, side: int, width: arb, enough: arb) -> tuple[arb, arb]:
        """An exact point just inside a finite end, and the integral up to it: within `enough`, if possible."""
        x, step = ball(end), width * self.tolerance / 1024
        cut = (x + step).upper() if side > 0 else (x - step).lower()
        with suppress(Unsettled):
            return cut, self._range(min(x.lower(), cut), max(x.upper(), cut)) * abs(cut - x)
        first, *nearer = (int(share * ctx.prec) for share in CLOSENESS)
        cut, rest = self._from_singular_end(end, side, width, first)
        with suppress(Unsettled):
            for bits in nearer if METER.budget >= BUDGET else ():  # a search, with its small budget, needs few digits
                if not rest.rad() <= enough:
                    cut, rest = self._from_singular_end(end, side, width, bits)
        return cut, rest

    def _from_singular_end(self, end: Value, side: int, width: arb, bits: int) -> tuple[arb, arb]:
        """An exact point about width·2^−bits inside the end, and the integral up to it."""
        self.extra_bits = max(self.extra_bits, bits)
        with precision(ctx.prec + bits):
            reach = max(arb(4), (arb((1, bits)) / width).upper())
            rest, edge = tail(self.formula, self.point, end, side, reach), ball(end) + side / reach
            cut = edge.upper() if side > 0 else edge.lower()
            return cut, rest + self._range(edge.lower(), edge.upper()) * abs(cut - edge)

    def _cut(self, side: int, reach: arb, enough: arb | None = None) -> tuple[arb, arb]:
        """A point at least this far out, and the integral beyond it, with a radius below `enough` if possible."""
        found, factor = None, arb(1.5)
        for _ in range(MAX_CUTS):
            with suppress(Unsettled):
                found = side * reach, finite(tail(self.formula, self.point, None, side, reach))
                if enough is None or found[1].rad() <= enough:
                    break
            reach, factor = (reach * factor).mid(), factor**1.5
        if found is None:
            raise TooCostly("no bound was found for the tail of an integral, which may diverge")
        return found

    def _extended(self, cut: arb, rest: arb) -> arb:
        """The integral beyond a cut, which moves out while the tail's bound matters."""
        total, side = arb(0), 1 if cut > 0 else -1
        for _ in range(MAX_EXTENSIONS):
            if rest.rad() <= self.size * self.tolerance:
                break
            if self.size > 0:
                further, rest = self._cut(side, (abs(cut) * 1.25).mid(), self.size * self.tolerance)
            else:  # it has been 0 so far
                further, rest = self._cut(side, 4 * abs(cut))
            total, cut = total + self._over(min(cut, further), max(cut, further)), further
        return total + rest

    def _over(self, low: arb, high: arb) -> arb:
        """The integral between two exact points, piece by piece."""
        if not low < high:
            raise Unsettled
        found = list(pieces(self.formula, self.fixed, low, high))
        for piece in found:
            self._sample(piece)
        return sum(map(self._of_piece, found), arb(0))

    def _probe(self, low: arb, high: arb) -> arb:
        """The size of the integrand at a few samples. Raises Undefined if it has no value all around one of them."""
        size = arb(0)
        for share in SAMPLES:
            with suppress(Unsettled):
                size = max(size, ball(self.curve.at(low + (high - low) * arb(share, self.tolerance))).abs_lower())
        return size

    def _sample(self, piece: Piece) -> None:
        """Raise the estimate of the size from a few values of the piece."""
        if piece.formula:
            integrand, width = holomorphic(piece.formula, self.fixed)[0], piece.high - piece.low
            values = [integrand(acb(piece.low + width * share), False) for share in SAMPLES]
            sizes = [(value.abs_lower() * width / 64).lower() for value in values if value.is_finite()]
            self.size = max([self.size, *sizes])
            if len(sizes) < len(values):
                self._probe(piece.low, piece.high)

    def _of_piece(self, piece: Piece) -> arb:
        low, high, formula = piece
        if formula is None:
            return self._range(low, high) * (high - low)
        integrand, operations = holomorphic(formula, self.fixed)
        cost, calls, errors = operations * (2 + ctx.prec // 400), 0, list[BaseException]()

        def counted(z: acb, analytic: bool) -> acb:
            """Arb cannot be stopped by an exception, not even by Ctrl-C. So it then gets zeros, and soon ends."""
            nonlocal calls
            try:
                calls += 1
                return acb() if errors else integrand(z, analytic)
            except BaseException as error:
                errors.append(error)
                return acb()

        found = acb.integral(
            counted,
            low,
            high,
            rel_tol=self.tolerance,
            abs_tol=max(LEAST, (self.size * self.tolerance).mid(), (self.blur / 4096).mid()),
            eval_limit=METER.left // cost + 1,
            depth_limit=50_000,
            use_heap=True,
        ).real
        if errors:
            raise errors[0]
        METER.done += calls * cost
        METER.require(0)
        self.size = max(self.size, finite(found).abs_lower())
        return found

    def _range(self, low: arb, high: arb) -> arb:
        """Enclose the integrand between two points. Raises Unsettled unless it has a value almost everywhere there."""
        box = self.curve.box(low, high)

        def fails_at_most_once(part: Node) -> bool:
            if part.op != "!=" or DUMMY not in part.names:
                return False
            least, most = Curve(part.args[0] - part.args[1], self.point).slopes(box)
            return bool(least > 0 or most < 0)

        needs = rewrite(defined(self.formula), lambda part: TRUE if fails_at_most_once(part) else part)
        if not box.truth(for_ranges(needs)):
            raise Unsettled
        least, most = box.value(self.curve.formula)
        return finite(least.union(most))
