"""A formula, rewritten in the functions that Interval has, with its branches chosen and its rational parts computed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq

from verify.coq.equalities import (
    Equal,
    branch,
    chained,
    closed_form,
    in_arguments,
    on_branch,
    positive_power,
    whole_power,
)
from verify.coq.numbers.enclosures import NATIVE
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Lazy, Term, X, Y, apply, by_tactic
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.errors import excerpt
from verify.formula.constants import folded
from verify.formula.domain import filled, requirement
from verify.formula.evaluator import Balls, compiled
from verify.formula.text import text
from verify.formula.tree import ONE, TWO, ZERO, Node, node, number, substitute
from verify.functions import FUNCTIONS

MAX_BITS = 2000  # a longer rational is left as a formula
# A lemma, its hypothesis, and the value that it gives.
_ASIN_INSIDE = "asin_inside", "-1 < x < 1", "atan(x/sqrt(1 - x^2))"
_ASIN_AT_END = "asin_at_end", "x == 1 or x == -1", "x*pi/2"


class Decision(NamedTuple):
    """Whether a condition holds, and why."""

    holds: bool
    proof: Term  # of the condition, or of its negation


@dataclass
class Reduction:
    """Rewrites formulas for Interval. `decided` settles the conditions of their branches and domains."""

    equations: Mapping[str, Equal]  # for the names that are fixed
    decided: Callable[[Node], Decision | None]
    floor_of: Callable[[Node], fmpq | None]  # a guess, for a reduced formula
    _done: dict[Node, Equal] = field(default_factory=dict)

    def of(self, term: Node) -> Equal:
        """The reduced form of a term. Raises NotExportedError if it has none."""
        if term not in self._done:
            first = self._in_arguments(term)
            if step := self._step(first.value):
                first = chained(term, chained(term, first, step), self.of(step.value))
            self._done[term] = first
            self._done.setdefault(first.value, Equal(first.value))
        return self._done[term]

    def _in_arguments(self, term: Node) -> Equal:
        if term.op == "where":
            return self.of(term.args[0])
        return Equal(term) if term.op == "if" else in_arguments(term, self.of)

    def _step(self, call: Node) -> Equal | None:
        """One step, for a call whose arguments are reduced."""
        match call.op, call.args:
            case "name", _:
                return self.equations.get(call.label)
            case "if", (condition, _, _):
                if (decision := self.decided(condition)) is None:
                    raise NotExportedError(f"Interval cannot tell whether {excerpt(text(condition))}")
                return on_branch(call, 0 if decision.holds else 1, decision.proof)
            case "power", _:
                return self.power(call)
            case "^", (Node(op="sqrt", args=(square,)), exponent) if exponent is TWO:
                signed = self._true(node("<=", ZERO, square))
                return Equal(square, apply("pow2_sqrt", square, signed)) if signed else None
            case "+" | "-" | "*" | "/" | "^" | "neg" | "inverse", _:
                return _arithmetic(call)
            case "abs" | "min" | "max", _ if found := self._branch(call):
                return found
            case "floor", (x,):
                return self._floor(x)
            case "asin", (x,):
                return self._asin(x)
        if call.op not in FUNCTIONS:
            return None
        if found := exact_value(call):
            return found
        return None if call.op in NATIVE else self.closed_form(call)

    def closed_form(self, call: Node) -> Equal:
        """A call as its function's closed form. Raises NotExportedError if there is none."""
        if not FUNCTIONS[call.op].coq:
            raise NotExportedError(f"the Coq library has no {call.op}")
        if not FUNCTIONS[call.op].closed_form:
            raise NotExportedError(f"Interval cannot enclose {call.op}")
        return closed_form(call, self.required(requirement(call)))

    def _true(self, condition: Node) -> Term | None:
        found = self.decided(condition)
        return found.proof if found and found.holds else None

    def required(self, condition: Node) -> Term:
        """Prove a condition. Raises NotExportedError if it is false or undecided."""
        if (proof := self._true(condition)) is None:
            raise NotExportedError(f"Interval cannot show that {excerpt(text(condition))}")
        return proof

    def _branch(self, call: Node) -> Equal | None:
        """The branch that is taken, if known. The `abs` of an irrational constant is left to Interval."""
        if call.op == "abs" and not call.names and call.args[0].op != "number":
            return None
        for which in (0, 1):
            if proof := self._true(branch(call, which)[0]):
                return on_branch(call, which, proof)
        return None

    def _floor(self, x: Node) -> Equal:
        guess = self.floor_of(x)
        for k in () if guess is None else (guess, guess - 1):
            if low := self._true(node("<=", number(k), x)):
                return Equal(number(k), apply(f"(floor_is ({k}))", x, low, self.required(node("<", x, number(k + 1)))))
        raise NotExportedError(f"Interval cannot find the floor of {excerpt(text(x))}")

    def _asin(self, x: Node) -> Equal:
        lemma, *sources = _ASIN_AT_END if x.op == "number" and abs(x.label) == 1 else _ASIN_INSIDE
        need, value = (filled(source, x) for source in sources)
        return Equal(value, apply(lemma, x, self.required(need)))

    def power(self, call: Node) -> Equal:
        """One step, for a real power."""
        base, exponent = call.args
        if exponent.op == "number" and (found := whole_power(call, exponent.label, lambda: "eq_refl")):
            return found
        if base is ZERO:
            return Equal(ZERO, apply("power_of_zero", exponent, self.required(node(">", exponent, ZERO))))
        if (root := _rational(base**exponent)) and exponent.label.height_bits() < 8:
            m, n = exponent.label.p, exponent.label.q
            return _by(f"apply (power_is _ _ _ ({m}) {n - 1}); literal_arithmetic", call, root)
        return positive_power(call, self.required(node(">", base, ZERO)))


def _by(tactic: str, call: Node, value: Node) -> Equal:
    return Equal(value, Lazy(lambda: by_tactic(tactic, node("==", call, value), hiding=call.args)))


def _arithmetic(call: Node) -> Equal | None:
    """Rational arithmetic, and terms such as 0*x."""
    args = call.args
    if call.op == "inverse":
        return _by("lra", call, ONE / args[0])
    if call.op == "^" and args[1] is ZERO:
        return _by("reflexivity", call, ONE)
    if (
        (call.op in ("*", "/") and args[0] is ZERO)
        or (call.op == "*" and args[1] is ZERO)
        or (call.op == "-" and args[0] is args[1])
    ):
        return _by("lra", call, ZERO)
    words = [a if a.op == "number" else word for a, word in zip(args, (X, Y), strict=False)]
    value = substitute(folded(call.with_args(*words)), dict(zip("xy", args, strict=False)))
    if value is call or (value.op == "number" and value.label.height_bits() > MAX_BITS):
        return None
    return _by("field" if call.op == "/" and args[1] is not ZERO else "lra", call, value)  # lra divides by no −(c)


def _rational(call: Node) -> Node | None:
    """The value of a call at numbers, if it is plainly rational."""
    if all(a.op == "number" for a in call.args):
        with precision(64), suppress(Undefined, Unsettled):
            if type(value := Balls({}).value(compiled(call))) is fmpq and value.height_bits() <= MAX_BITS:
                return number(value)
    return None


def exact_value(call: Node) -> Equal | None:
    """The value of a function at numbers, if it is plainly rational."""
    if call.op not in NATIVE | {"log2", "log10"} or (value := _rational(call)) is None:
        return None
    if call.op == "sqrt":
        return _by("apply sqrt_is; lra", call, value)
    if call.op in NATIVE:
        return _by("split_Rabs; lra" if call.op == "abs" else "special_value", call, value)
    return _by(f"apply (logarithm_is ({value.label})); literal_arithmetic", call, value)
