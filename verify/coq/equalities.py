"""That a formula equals another: the steps of rewriting that identities, numbers and boxes share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import fmpq

from verify.coq.syntax import NotExportedError
from verify.coq.terms import Lazy, Placeholders, Term, X, Y, apply, by_template
from verify.errors import excerpt
from verify.formula.domain import instance, is_whole
from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, node, number
from verify.functions import FUNCTIONS

MAX_WHOLE_POWER = 1000  # a higher power is written with exp and log


class Equal(NamedTuple):
    """What a formula is equal to. There is no proof if it is the formula itself, by definition."""

    value: Node
    proof: Term | None = None

    @property
    def explicit_proof(self) -> Term:
        """The proof, which is reflexivity if none was needed."""
        return self.proof or reflexivity(self.value)


def reflexivity(term: Node) -> Term:
    """The proof that a formula equals itself."""
    return apply("@eq_refl R", term)


def chained(term: Node, first: Equal, second: Equal) -> Equal:
    """That the term equals the second value, where `first` is said of the term and `second` of the first value."""
    if not (first.proof and second.proof):
        return Equal(second.value, first.proof or second.proof)
    return Equal(second.value, apply("@eq_trans R", term, first.value, second.value, first.proof, second.proof))


def congruence(call: Node, parts: Sequence[Equal]) -> Equal:
    """The call with its first arguments replaced by what they equal. Any further ones are literals, and stay."""
    args, literals = call.args[: len(parts)], call.args[len(parts) :]

    def proof() -> Term:
        words = Placeholders()
        old = list(map(words.new, args))
        new = [words.new(part.value) if part.proof else word for word, part in zip(old, parts, strict=True)]
        given = [(node("==", a, b), part.proof) for a, b, part in zip(old, new, parts, strict=True) if part.proof]
        goal = node("==", call.with_args(*old, *literals), call.with_args(*new, *literals))
        return by_template("subst; reflexivity", goal, given, words.values)

    value = call.with_args(*(part.value for part in parts), *literals)
    return Equal(value, Lazy(proof) if any(part.proof for part in parts) else None)


def in_arguments(term: Node, equal: Callable[[Node], Equal]) -> Equal:
    """The same operation, on what `equal` makes of its arguments. It must be arithmetic or a built-in function."""
    if not term.args:
        return Equal(term)
    if term.op == "^" and not is_whole(term.args[1]):  # to Coq it stays a real power, whatever its exponent becomes
        term = node("power", *term.args)
    if term.op not in FUNCTIONS and term.op not in ("+", "-", "*", "/", "^", "neg", "power", "inverse"):
        raise NotExportedError(f"Interval cannot enclose {excerpt(text(term))}")
    return congruence(term, [equal(a) for a in (term.args[:1] if term.op == "^" else term.args)])


def branch(call: Node, which: int) -> tuple[Node, Node]:
    """The condition and the value of the first (0) or second (1) branch of an `if`, `abs`, `min` or `max`."""
    if call.op == "if":
        return node("not", call.args[0]) if which else call.args[0], call.args[1 + which]
    first, second = call.args if call.args[1:] else (call.args[0], ZERO - call.args[0])
    small, large = (first, second) if call.op == "min" else (second, first)
    return node(">=" if which else "<=", small, large), second if which else first


def on_branch(call: Node, which: int, proof: Term) -> Equal:
    """That the call has the value of a `branch`, from a proof of that branch's condition."""
    value = branch(call, which)[1]
    if call.op == "if":
        return Equal(value, apply("if_not" if which else "fact_then", *call.args, proof))
    template, values = call.with_args(*(X, Y)[: len(call.args)]), dict(zip("xy", call.args, strict=False))
    condition, result = branch(template, which)
    tactic = "unfold Rabs, Rmin, Rmax; repeat destruct Rcase_abs; repeat destruct Rle_dec; lra"
    return Equal(value, by_template(tactic, node("==", template, result), [(condition, proof)], values))


def closed_form(call: Node, in_domain: Term) -> Equal:
    """That a call equals the closed form in its function's record, from a proof that it is within its domain."""
    return Equal(instance(FUNCTIONS[call.op].closed_form, call), apply(f"closed_{call.op}", *call.args, in_domain))


def whole_power(call: Node, k: fmpq, is_exponent: Callable[[], Term]) -> Equal | None:
    """A real power as x^k or 1/x^−k; None unless k is a small integer. `is_exponent` proves that its exponent is k."""
    if k.q != 1 or abs(k) > MAX_WHOLE_POWER:
        return None
    power = call.args[0] ** number(abs(k))
    lemma, value = ("power_whole", power) if k >= 0 else ("power_reciprocal", ONE / power)
    return Equal(value, apply(lemma, *call.args, f"{abs(k)}%nat", is_exponent()))


def positive_power(call: Node, is_positive: Term) -> Equal:
    """A real power as exp(y·log x), from a proof that its base x is positive."""
    base, exponent = call.args
    return Equal(node("exp", exponent * node("log", base)), apply("power_positive", base, exponent, is_positive))
