"""What the rules with a record of their own share: how that is replayed, and how a variable is bound again."""

from collections.abc import Callable
from itertools import takewhile

from verify.coq.known import Known
from verify.coq.printing import free_in
from verify.coq.terms import Hypothesis, Term, apply, functions_of
from verify.formula.tree import Node
from verify.kernel.inferences import Assumed, Inference, Record

Conclude = Callable[[Known, Node], Term]
Replay = Callable[[Record, Known, Node, Conclude], Term]  # as `proofs.derived`


def assumptions(record: Record) -> list[Node]:
    return [step.fact for step in record if isinstance(step.reason, Assumed)]


def without_assumptions(record: Record) -> Record:
    """For a place where they are known."""
    return tuple(Inference(step.fact) if isinstance(step.reason, Assumed) else step for step in record)


def forgetting(known: Known, record: Record, prove: Callable[[Known], Term]) -> Term:
    """A proof that binds a variable again, and knows only the facts that the record keeps before its assumption.

    Their proofs may mention the outer variable, so they are passed in from outside the new binder.
    """
    kept = {step.fact: known.proof(step.fact) for step in takewhile(lambda step: step.reason is None, record)}
    proofs, inner = kept | known.limits, Known()
    passed = {condition: Hypothesis(condition) for condition in proofs}
    for condition, hypothesis in passed.items():
        inner = inner.given(condition, hypothesis)
    free = free_in(body := prove(inner))
    used = [condition for condition, hypothesis in passed.items() if hypothesis in free]
    return apply(functions_of([passed[condition] for condition in used], body), *(proofs[one] for one in used))
