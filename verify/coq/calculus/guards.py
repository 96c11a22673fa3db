"""A part of a formula needs its side conditions only where it is reached: under an `if`, or after an `and`."""

from collections.abc import Callable

from verify.coq.context import Context
from verify.coq.terms import Fun, Hypothesis, Lazy, Term, apply, rest_of
from verify.formula.tree import TRUE, Node, conjuncts, node

BINARY_CONNECTIVES = ("and", "or", "implies", "iff")


def halves(condition: Node) -> tuple[Node, Node]:
    """The two parts of a binary connective, as Coq nests it."""
    return condition.args[0], rest_of(condition)


def guard_of(condition: Node) -> Node:
    """What holds where the second half of a binary connective is reached."""
    first = condition.args[0]
    return {"or": node("not", first), "iff": TRUE}.get(condition.op, first)


def with_guarded(known: Context, conditions: Node) -> Context:
    """The context with each implication among these conditions that only the rule of signs has settled."""
    for part in conjuncts(conditions):
        if part.op == "implies" and part not in known.facts and known.signs.settle(part):
            known = known.given(part, known.proof(part))
    return known


def under(known: Context, guard: Node, prove: Callable[[Context], Term]) -> Term:
    """A proof under a guard, as a function of it. `prove` also knows what each known implication then gives."""
    hypothesis = Hypothesis(guard)

    def body() -> Term:
        more, spent = known.given(guard, hypothesis), set[Node]()
        while ready := [f for f in more.facts if f.op == "implies" and f not in spent and more.signs.settle(f.args[0])]:
            spent.update(ready)
            for fact in ready:
                more = more.given(fact.args[1], apply(more.facts[fact], more.proof(fact.args[0])))
        return prove(more)

    return Fun(hypothesis, Lazy(body))
