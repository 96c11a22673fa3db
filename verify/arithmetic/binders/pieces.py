"""An integrand cut at its kinks into analytic pieces, and a piece as a function of a complex ball."""

import operator
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import itemgetter
from typing import NamedTuple

from flint import acb, arb, fmpq

from verify.arithmetic.binders.budget import METER, RANGE_COST, whole_range
from verify.arithmetic.binders.zeros import Curve, zeros
from verify.enclosures import analytic
from verify.enclosures.balls import TooCostly, Value, ball, finite, known_sign, sign
from verify.formula.closures import DUMMY, body_at
from verify.formula.domain import defined, instance, requirement, restricted
from verify.formula.evaluator import ENCLOSED, RING, Balls, compiled
from verify.formula.tree import (
    COMPARISONS,
    FALSE,
    ZERO,
    Closure,
    Node,
    conjunction,
    conjuncts,
    name,
    node,
    number,
    truth,
    walk,
)
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import simplified
from verify.kernel.algebra.signs import POSITIVE, Signs

MAX_STEPS, MAX_TERMS = 300, 100  # of a floor, and of a sum, inside an integrand
_COSTS = {"Phi_inv": 15, "chi2_cdf": 15, "beta_cdf": 30}  # in operations, for those that are far slower than one
_ANALYTIC: dict[str, Callable[..., acb]] = {**RING, "-": operator.sub, "/": operator.truediv}
_ANALYTIC |= {op: enclosures.analytic for op, enclosures in ENCLOSED.items() if enclosures.analytic}
AS_CASES = {"abs": "x if x >= 0 else -x", "min": "x if x <= y else y", "max": "x if x >= y else y"}


class Piece(NamedTuple):
    """An interval with exact ends, and the analytic formula that the integrand equals on it."""

    low: arb
    high: arb
    formula: Node | None  # None for a sliver around a kink


class _OpenSignError(Exception):
    """The branch depends on the sign of a formula, which is the one argument."""


def pieces(
    formula: Node, fixed: Balls, low: arb, high: arb, signs: Mapping[Node, int] | None = None
) -> Iterator[Piece]:
    """Cut a formula into pieces between exact ends, from left to right.

    `fixed` has the captured values, and `signs` are those of formulas that keep them all the way.
    """
    signs = signs or {}
    try:
        yield Piece(low, high, _Branches(fixed, low, high, signs).taken(formula))
        return
    except _OpenSignError as error:
        [gap] = error.args
    positive = frozenset(word for word, value in fixed.point.items() if sign(value) == 1)
    curve = Curve(_of_the_same_sign(gap, positive), fixed.point)
    flat = all(end.is_zero() for end in curve.extent(low, high))
    for start, end, _ in [*([] if flat else zeros(curve, low, high, and_gaps=True)), (high, high, False)]:
        if low < start:
            side = known_sign(curve.at(((low + start) / 2).mid()))
            yield from pieces(formula, fixed, low, start, {**signs, gap: side})
        if start < end:
            yield Piece(start, end, None)
        low = end


@lru_cache(maxsize=1024)
def _of_the_same_sign(gap: Node, positive: frozenset[str]) -> Node:
    """A formula with the sign of the gap: for two densities, the gap of their logarithms, which is far easier."""
    left, right = gap.args
    if ZERO in (left, right) and (other := right if left is ZERO else left).op == "-":
        left, right = reversed(other.args) if left is ZERO else other.args
    signs = Signs().given(conjunction(*(node(">", name(word), ZERO) for word in sorted(positive))))
    dense = all(
        signs.of(side) <= POSITIVE and any(p.op in ("exp", "phi") for p in walk(side)) for side in (left, right)
    )
    needs = conjuncts(defined(gap))
    has_value = all(n.op == "!=" and n.args[1] is ZERO and signs.of(n.args[0]) <= POSITIVE for n in needs)
    return simplified(node("log", left) - node("log", right)) if dense and has_value else gap


class _Branches:
    """Chooses the branch of each kink on an interval. Raises _OpenSignError where `signs` do not settle one."""

    def __init__(self, fixed: Balls, low: arb, high: arb, signs: Mapping[Node, int]) -> None:
        self.fixed, self.low, self.high, self.signs = fixed, low, high, signs
        self.known: dict[Node, Node] = {}

    def taken(self, formula: Node) -> Node:
        """The formula in analytic operations alone."""
        if DUMMY in formula.names and formula not in self.known:
            METER.spend(RANGE_COST)
            self.known[formula] = self._taken(formula)
        return self.known.get(formula, formula)

    def _taken(self, formula: Node) -> Node:
        op, args = formula.op, formula.args
        if op in _ANALYTIC or op in ("name", "^"):
            return formula.with_args(*map(self.taken, args))
        if op == "if":
            return self.taken(args[1] if truth(args[0], self._holds) else args[2])
        if op == "where":
            return self.taken(args[0]) if truth(args[1], self._holds) else restricted(ZERO, FALSE)
        if op == "floor":
            return self._floor(self.taken(args[0]))
        if op in FUNCTIONS and (meaning := AS_CASES.get(op) or FUNCTIONS[op].closed_form):
            return self.taken(restricted(instance(meaning, formula), requirement(formula)))
        if terms := written_sum(formula, self.fixed):
            return self.taken(terms)
        what = op.kind if isinstance(op, Closure) else op
        raise TooCostly(f"Arb cannot integrate this {what}, as it depends on the variable of the integral")

    def _holds(self, comparison: Node) -> bool:
        if DUMMY not in comparison.names:
            return self.fixed.certain(compiled(comparison))
        left, right = map(self.taken, comparison.args)
        if (gap := left - right) not in self.signs:
            raise _OpenSignError(gap)
        return self.signs[gap] in COMPARISONS[comparison.op]

    def _floor(self, x: Node) -> Node:
        least, most = map(finite, Curve(x, self.fixed.point).extent(self.low, self.high))
        if not most - least < MAX_STEPS or not abs(most) < 1e100:
            raise TooCostly(f"an integrand has more than {MAX_STEPS} jumps")
        low, high = (int(end.floor().unique_fmpz()) for end in (least, most))
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self._holds(node(">=", x, number(middle))) else (low, middle - 1)
        return number(low)


def written_sum(formula: Node, fixed: Balls) -> Node | None:
    """A short sum written out term by term, if its ends do not depend on the dummy. None for anything else."""
    op, ends = formula.op, formula.args[:2]
    if not isinstance(op, Closure) or op.kind != "sum" or any(DUMMY in end.names for end in ends):
        return None
    indices = whole_range(*(fixed.value(compiled(end)) for end in ends))
    terms = (body_at(formula, number(k)) for k in indices)
    return reduce(operator.add, terms, ZERO) if len(indices) <= MAX_TERMS else None


def holomorphic(formula: Node, fixed: Balls) -> tuple[Callable[[acb, bool], acb], int]:
    """A piece's formula as Arb's integration calls it, and the number of its operations."""
    parts = list(walk(formula, into=lambda part: DUMMY in part.names))
    values = [acb() if DUMMY in part.names else acb(ball(fixed.value(compiled(part)))) for part in parts]
    places = {part: place for place, part in enumerate(parts)}
    inputs = [places[part] for part in parts if part.op == "name" and DUMMY in part.names]
    program = [
        (places[part], _operation(part, fixed), itemgetter(*(places[a] for a in part.args)), len(part.args) > 1)
        for part in parts
        if part.args and DUMMY in part.names
    ]

    def integrand(z: acb, _: bool) -> acb:
        for place in inputs:
            values[place] = z
        for place, operation, arguments, several in program:
            found = values[place] = operation(*arguments(values)) if several else operation(arguments(values))
            if not found.is_finite():
                return analytic.NAN
        return values[-1]

    return integrand, 2 + sum(_COSTS.get(part.op, 1) for part in parts if part.args and DUMMY in part.names)


def _operation(part: Node, fixed: Balls) -> Callable[..., acb]:
    if part.op != "^":
        return _ANALYTIC[part.op]
    exponent: Value = None if DUMMY in part.args[1].names else fixed.value(compiled(part.args[1]))
    if type(exponent) is fmpq and exponent.q == 1:
        return operator.pow
    return lambda z, y: (y * analytic.log(z)).exp()
