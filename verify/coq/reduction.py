"""A formula, rewritten in the functions that Interval has, with its branches chosen and its rational parts computed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq

from verify.coq.enclosures import NATIVE
from verify.coq.known import X, Y
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Equal, Later, Term, apply, by_tactic, by_template
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.formula.constants import folded
from verify.formula.domain import instance, is_whole, requirement
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import excerpt, parse
from verify.formula.text import text
from verify.formula.tree import ONE, TWO, ZERO, Node, name, node, number, substitute
from verify.functions import FUNCTIONS

MAX_BITS = 2000  # a longer rational is left as a formula
MAX_POWER = 1000  # a higher power is written with exp and log


class Decision(NamedTuple):
    holds: bool
    proof: Term  # of the condition, or of its negation


@dataclass
class Reduction:
    equations: Mapping[str, Equal]  # for the names that are fixed
    decided: Callable[[Node], Decision | None]
    floor_of: Callable[[Node], fmpq | None]  # a guess, for a reduced formula
    _done: dict[Node, Equal] = field(default_factory=dict)

    def of(self, term: Node) -> Equal:
        if term not in self._done:
            first = self._in_arguments(term)
            if step := self._step(first.value):
                first = chained(term, chained(term, first, step), self.of(step.value))
            self._done[term] = first
            self._done.setdefault(first.value, Equal(first.value))
        return self._done[term]

    def equation(self, term: Node, template: Node) -> tuple[Node, Term]:
        """That the term is its reduced form, as said of the template."""
        value, proof = self.of(term)
        return template, proof or apply("@eq_refl R", value)

    def _in_arguments(self, term: Node) -> Equal:
        if term.op == "where":
            return self.of(term.args[0])
        return Equal(term) if term.op == "if" else in_arguments(term, self.of)

    def _step(self, call: Node) -> Equal | None:
        """One step, for a call whose arguments are reduced."""
        match call.op, call.args:
            case "name", _:
                return self.equations.get(call.label)
            case "if", (condition, then, otherwise):
                holds, proof = self._certain(condition)
                return Equal(then if holds else otherwise, apply("fact_then" if holds else "if_not", *call.args, proof))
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
        if not FUNCTIONS[call.op].coq:
            raise NotExportedError(f"the Coq library has no {call.op}")
        if not FUNCTIONS[call.op].closed_form:
            raise NotExportedError(f"Interval cannot enclose {call.op}")
        closed = instance(FUNCTIONS[call.op].closed_form, call)
        return Equal(closed, apply(f"closed_{call.op}", *call.args, self._required(requirement(call))))

    def _certain(self, condition: Node) -> Decision:
        if (found := self.decided(condition)) is None:
            raise NotExportedError(f"Interval cannot tell whether {excerpt(text(condition))}")
        return found

    def _true(self, condition: Node) -> Term | None:
        found = self.decided(condition)
        return found.proof if found and found.holds else None

    def _required(self, condition: Node) -> Term:
        if (proof := self._true(condition)) is None:
            raise NotExportedError(f"Interval cannot show that {excerpt(text(condition))}")
        return proof

    def _branch(self, call: Node) -> Equal | None:
        """The absolute value of an irrational constant is left to Interval, which needs no sign for it."""
        if call.op == "abs" and not call.names and call.args[0].op != "number":
            return None
        for which in (0, 1):
            if proof := self._true(case(call, which)[0]):
                return chosen(call, which, proof)
        return None

    def _floor(self, x: Node) -> Equal:
        guess = self.floor_of(x)
        for k in () if guess is None else (guess, guess - 1):
            if low := self._true(node("<=", number(k), x)):
                return Equal(number(k), apply(f"(floor_is ({k}))", x, low, self._required(node("<", x, number(k + 1)))))
        raise NotExportedError(f"Interval cannot find the floor of {excerpt(text(x))}")

    def _asin(self, x: Node) -> Equal:
        at_end = x.op == "number" and abs(x.label) == 1
        lemma, need, value = _ASIN[at_end]
        return Equal(
            substitute(parse(value), {"x": x}), apply(lemma, x, self._required(substitute(parse(need), {"x": x})))
        )

    def power(self, call: Node) -> Equal:
        """One step, for a real power."""
        base, exponent = call.args
        if exponent.op == "number" and exponent.label.q == 1 and abs(k := exponent.label) <= MAX_POWER:
            lemma, value = ("power_whole", base**exponent) if k >= 0 else ("power_reciprocal", ONE / base ** number(-k))
            return Equal(value, apply(lemma, base, exponent, f"{abs(k)}%nat", "eq_refl"))
        if base is ZERO:
            return Equal(ZERO, apply("power_of_zero", exponent, self._required(node(">", exponent, ZERO))))
        if (root := _rational(base**exponent)) and exponent.label.height_bits() < 8:
            m, n = exponent.label.p, exponent.label.q
            return _by(f"apply (power_is _ _ _ ({m}) {n - 1}); literal_arithmetic", call, root)
        value = node("exp", exponent * node("log", base))
        return Equal(value, apply("power_positive", base, exponent, self._required(node(">", base, ZERO))))


_ASIN = (
    ("asin_inside", "-1 < x < 1", "atan(x/sqrt(1 - x^2))"),
    ("asin_at_end", "x == 1 or x == -1", "x*pi/2"),
)


def in_arguments(term: Node, equal: Callable[[Node], Equal]) -> Equal:
    """The same operation, on what its arguments are equal to."""
    if not term.args:
        return Equal(term)
    if term.op == "^" and not is_whole(term.args[1]):  # to Coq it stays a real power, whatever its exponent becomes
        term = node("power", *term.args)
    if term.op not in FUNCTIONS and term.op not in ("+", "-", "*", "/", "^", "neg", "power", "inverse"):
        raise NotExportedError(f"Interval cannot enclose {excerpt(text(term))}")
    args = term.args[:1] if term.op == "^" else term.args
    parts, literal = [equal(a) for a in args], term.args[len(args) :]
    value = term.with_args(*(part.value for part in parts), *literal)
    if not any(part.proof for part in parts):
        return Equal(value)

    def congruence() -> Term:
        old = [name(f"old{i}") for i in range(len(args))]
        new = [name(f"new{i}") if part.proof else word for i, (part, word) in enumerate(zip(parts, old, strict=True))]
        given = [(node("==", a, b), part.proof) for a, b, part in zip(old, new, parts, strict=True) if part.proof]
        values = {word.label: part.value for word, part in zip(new, parts, strict=True)}
        values |= {word.label: a for word, a in zip(old, args, strict=True)}
        goal = node("==", term.with_args(*old, *literal), term.with_args(*new, *literal))
        return by_template("subst; reflexivity", goal, given, values)

    return Equal(value, Later(congruence))


def case(call: Node, which: int) -> tuple[Node, Node]:
    """The condition and the value of the first (0) or second (1) branch of an `abs`, `min` or `max`."""
    first, second = call.args if call.args[1:] else (call.args[0], ZERO - call.args[0])
    small, large = (first, second) if call.op == "min" else (second, first)
    return node(">=" if which else "<=", small, large), second if which else first


def chosen(call: Node, which: int, proof: Term) -> Equal:
    """From a proof of the branch's condition."""
    template = call.with_args(*(X, Y)[: len(call.args)])
    condition, value = case(template, which)
    values = dict(zip("xy", call.args, strict=False))
    tactic = "unfold Rabs, Rmin, Rmax; repeat destruct Rcase_abs; repeat destruct Rle_dec; lra"
    return Equal(case(call, which)[1], by_template(tactic, node("==", template, value), [(condition, proof)], values))


def chained(term: Node, first: Equal, second: Equal) -> Equal:
    if not (first.proof and second.proof):
        return Equal(second.value, first.proof or second.proof)
    return Equal(second.value, apply("@eq_trans R", term, first.value, second.value, first.proof, second.proof))


def _by(tactic: str, call: Node, value: Node) -> Equal:
    return Equal(value, Later(lambda: by_tactic(tactic, node("==", call, value), hiding=call.args)))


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
    if call.op not in NATIVE | {"log2", "log10"} or (value := _rational(call)) is None:
        return None
    if call.op == "sqrt":
        return _by("apply sqrt_is; lra", call, value)
    if call.op in NATIVE:
        return _by("split_Rabs; lra" if call.op == "abs" else "special_value", call, value)
    return _by(f"apply (logarithm_is ({value.label})); literal_arithmetic", call, value)
