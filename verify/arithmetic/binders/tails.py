"""The integral over the last stretch before an end that is infinite, or at which the integrand is singular.

There the dummy is t = ±u or t = end ± 1/u, and each part of the integrand gets an envelope in u.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from flint import arb

from verify.arithmetic.binders.budget import METER, RANGE_COST
from verify.arithmetic.binders.envelopes import (
    LINEAR,
    NOTHING,
    Envelope,
    EnvelopeArithmetic,
    Shape,
    Term,
    constant,
    neg,
)
from verify.arithmetic.binders.pieces import written_sum
from verify.arithmetic.ranges import Ranges, for_ranges
from verify.enclosures import ranges
from verify.enclosures.balls import HALF, ONE, TWO, Undefined, Unsettled, Value, finite, sign
from verify.errors import InputError
from verify.formula import tree
from verify.formula.closures import DUMMY
from verify.formula.derivative import slope
from verify.formula.domain import instance, requirement, restricted
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import COMPARISONS, FALSE, TRUE, Node, node, number, rewrite, walk
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import simplified

MAX_ORDER = 4  # of a zero at a finite end

_simplified = lru_cache(maxsize=256)(simplified)


def tail(formula: Node, point: Mapping[str, Value], end: Value | None, side: int, start: arb) -> arb:
    """Enclose ∫ formula over side·t ≥ start if `end` is None, and otherwise over 0 < side·(t − end) ≤ 1/start."""
    envelopes = TailEnvelopes(point, end, side, EnvelopeArithmetic(start))
    found = envelopes.of(formula)
    if end is not None:
        return envelopes.arithmetic.integral(envelopes.arithmetic.multiply(found, constant(ONE, Shape(k=-TWO))))
    try:
        return envelopes.arithmetic.integral(found)
    except Unsettled:  # its terms may cancel, as in 1 − tanh(t). The first envelope has shown that it has a value
        return envelopes.arithmetic.integral(envelopes.of(_simplified(formula)))


class TailEnvelopes:
    """The envelopes of formulas on one such stretch."""

    def __init__(
        self, point: Mapping[str, Value], end: Value | None, side: int, arithmetic: EnvelopeArithmetic
    ) -> None:
        self.end, self.side, self.arithmetic = end, side, arithmetic
        self.at_end = Balls({**point, DUMMY: end})  # and all that has no dummy
        step = constant(arb(side), LINEAR if end is None else Shape(k=-ONE))
        self.known = {tree.name(DUMMY): step if end is None else arithmetic.add(constant(end), step)}
        fixed = {word: ranges.around(value) for word, value in point.items()}
        self.box = Ranges({**fixed, DUMMY: arithmetic.extent(self.known[tree.name(DUMMY)])})

    def of(self, formula: Node, order: int = 0) -> Envelope:
        """The envelope of a formula, which also shows that it has a value. `order` counts the derivatives taken."""
        if formula not in self.known:
            METER.spend(4 * RANGE_COST)
            if DUMMY not in formula.names:
                self.known[formula] = constant(self._fixed(formula))
            else:
                self.known[formula] = self._vanishing(formula, order) or self._from_parts(formula)
        return self.known[formula]

    def _fixed(self, formula: Node) -> Value:
        try:
            return self.at_end.value(compiled(formula))
        except Undefined:  # perhaps in a branch that is never taken
            raise Unsettled from None

    def _vanishing(self, formula: Node, order: int) -> Envelope | None:
        """The envelope of a sum or a function that is 0 at a finite end, as the integral of its slope; or None."""
        if self.end is None or order == MAX_ORDER or formula.op in ("*", "/", "^", "sqrt", "neg"):
            return None
        with suppress(Undefined, Unsettled, InputError):
            if sign(self.at_end.value(compiled(formula))) == 0 and self.box.is_continuous(for_ranges(formula)):
                rate = self.of(slope(formula, DUMMY), order + 1)
                low, high = (self._from_end(term) for term in rate)
                return (low[0], high[1]) if self.side > 0 else neg((low[0], high[1]))
        return None

    @staticmethod
    def _from_end(term: Term) -> Envelope:
        """The envelope of a term's integral in t from the end."""
        a, b, k = term.shape
        if a or b or k >= 1:
            raise Unsettled
        return constant(term.c / (1 - k), Shape(k=k - 1))

    def _from_parts(self, formula: Node) -> Envelope:
        arithmetic, of = self.arithmetic, self.of
        match formula.op, formula.args:
            case "+", (x, y):
                return arithmetic.add(of(x), of(y))
            case "-", (tree.ONE, y) if y.op == "Phi":
                return of(node("Phi", -y.args[0]))
            case "-", (tree.ONE, y) if y.op == "chi2_cdf" and self._grows(y.args[0]):  # Chernoff's bound
                of(y)
                return NOTHING, of(node("exp", y.args[1] / tree.TWO - y.args[0] / number(4)))[1]
            case "-", (x, y):
                return arithmetic.add(of(x), neg(of(y)))
            case "neg", (x,):
                return neg(of(x))
            case "*", (x, y):
                return arithmetic.multiply(of(x), of(y))
            case "/", (x, y):
                return arithmetic.multiply(of(x), arithmetic.reciprocal(of(y)))
            case "^", (x, y) if DUMMY in y.names:
                return of(node("exp", y * node("log", x)))
            case "^", (x, y):
                return arithmetic.power(of(x), self._fixed(y))
            case "sqrt", (x,):
                return arithmetic.power(of(x), HALF)
            case "exp", (x,):
                return arithmetic.exp(of(x))
            case "log", (x,):
                return arithmetic.log(of(x))
            case "abs", (x,):
                return arithmetic.absolute(of(x))
            case "max", (x, y):
                return arithmetic.maximum(of(x), of(y))
            case "min", (x, y):
                return neg(arithmetic.maximum(neg(of(x)), neg(of(y))))
            case "floor", (x,):
                return arithmetic.add(of(x), (Term(arb(-1)), NOTHING))
            case "Phi", (x,) if of(x)[1].c < 0:
                return NOTHING, of(node("exp", -(x**tree.TWO) / tree.TWO))[1]
            case "Phi_inv", (x,) if not self.box.truth(for_ranges(requirement(formula))):  # as Φ(−z) ≤ exp(−z²/2)
                most = arithmetic.power(arithmetic.absolute(of(tree.TWO * node("log", x * (tree.ONE - x)))), HALF)[1]
                return -most, most
            case "where", (x, condition) if self._truth(condition):
                return of(x)
            case "if", (condition, then, otherwise):
                taken = self._truth(condition)
                return arithmetic.hull(of(then), of(otherwise)) if taken is None else of(then if taken else otherwise)
        return self._of_function(formula)

    def _grows(self, formula: Node) -> bool:
        low = self.of(formula)[0]
        return bool(low.c > 0) and low.shape > Shape()

    def _of_function(self, call: Node) -> Envelope:
        """The envelope of a function, by its closed form, which keeps a decay; or else by its range."""
        if call.op in FUNCTIONS and (closed_form := FUNCTIONS[call.op].closed_form):
            with suppress(Unsettled):
                return self.of(restricted(instance(closed_form, call), requirement(call)))
        if terms := written_sum(call, self.at_end):
            return self.of(terms)
        for argument in call.args if call.op != "where" else ():
            self.of(argument)
        if not self.box.truth(for_ranges(requirement(call))) or call.op == "where":
            raise Unsettled
        low, high = self.box.value(for_ranges(call))
        return Term(finite(low)), Term(finite(high))

    def _truth(self, condition: Node) -> bool | None:
        """The condition's truth, or None if that may vary. Raises Unsettled unless it has a value all along."""
        comparisons = (part for part in walk(condition, into=lambda part: part.is_condition) if part.op in COMPARISONS)
        decided = {comparison: self._decided(comparison) for comparison in comparisons}
        return self.box.truth(for_ranges(rewrite(condition, lambda part: decided.get(part, part))))

    def _decided(self, comparison: Node) -> Node:
        """True or False if the envelopes keep its sides apart. Unlike the box, they leave out the end itself."""
        left, right = map(self.of, comparison.args)
        with suppress(Unsettled):
            low, high = self.arithmetic.add(left, neg(right))
            if low.c > 0 or high.c < 0:
                return TRUE if (1 if low.c > 0 else -1) in COMPARISONS[comparison.op] else FALSE
        return comparison
