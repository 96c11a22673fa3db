"""The fixed facts, as lemmas of the library. Each is named after its function or its id."""

from collections.abc import Iterable

from verify.coq.syntax import identifier
from verify.coq.terms import Term, apply, by_tactic, parts_of
from verify.formula.domain import filled, instance
from verify.formula.tree import Node
from verify.functions import FUNCTIONS
from verify.kernel.facts import OPERATORS

_OPERATORS = {"pi": "fact_pi", "/": "fact_reciprocal", "^": "fact_power"}


def fixed_fact(condition: Node, calls: tuple[Node, ...]) -> Term:
    """Prove one conjunct of what the kernel asserts of a call, or of two calls of one function."""
    first = calls[0]
    if first.op == "if":
        return apply("fact_then" if condition.op == "implies" else "fact_else", *first.args)
    if len(calls) == 1:
        return facts_of(first)[condition]
    for pair in (calls, calls[::-1]) if first.op in FUNCTIONS else ():
        x, y = (call.args[0] for call in pair)
        fact = filled(FUNCTIONS[first.op].pair_fact or "True", x, y)
        if proof := parts_of(fact, apply(f"pair_{first.op}", x, y)).get(condition):
            return proof
    return by_tactic("intuition congruence", condition, hiding=[a for call in calls for a in call.args])


def facts_of(call: Node) -> dict[Node, Term]:
    """The conjuncts of the fact that comes with every call of a function or an operator, with their proofs."""
    if call.op in FUNCTIONS:
        return parts_of(instance(FUNCTIONS[call.op].fact, call), apply(f"fact_{call.op}", *call.args))
    fact = filled(OPERATORS[call.op], *call.args)
    return parts_of(fact, apply(_OPERATORS[call.op], *call.args))


def named_fact(id: str, values: Iterable[Node], hypotheses: Iterable[Term]) -> Term:
    """The library's lemma for a fact that scripts use by id, at these values and proofs of its hypotheses."""
    return apply(identifier(id), *values, *hypotheses)
