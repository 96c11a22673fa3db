"""What the rules with a record of their own share: how that is replayed, and how a variable is bound again."""

from collections.abc import Callable
from itertools import takewhile

from verify.coq.context import Context
from verify.coq.printing import free_in
from verify.coq.terms import Hypothesis, Term, apply, functions_of
from verify.formula.tree import Node
from verify.kernel.inferences import Assumed, Inference, Record

Conclude = Callable[[Context, Node], Term]
Replay = Callable[[Record, Context, Node, Conclude], Term]  # as `proofs.derived`


def assumptions(record: Record) -> list[Node]:
    """The facts that a record assumes, in order."""
    return [step.fact for step in record if isinstance(step.reason, Assumed)]


def without_assumptions(record: Record) -> Record:
    """The record for a place where its assumptions are already known."""
    return tuple(Inference(step.fact) if isinstance(step.reason, Assumed) else step for step in record)


def in_fresh_context(known: Context, record: Record, prove: Callable[[Context], Term]) -> Term:
    """A proof that binds a variable again, and knows only the facts that the record keeps before its assumption.

    Their proofs may mention the outer variable, so they are passed in from outside the new binder.
    """
    kept = {step.fact: known.proof(step.fact) for step in takewhile(lambda step: step.reason is None, record)}
    proofs = kept | known.limits
    passed = {condition: Hypothesis(condition) for condition in proofs}
    free = free_in(body := prove(Context().assuming(passed.values())))
    used = [condition for condition, hypothesis in passed.items() if hypothesis in free]
    return apply(functions_of([passed[condition] for condition in used], body), *(proofs[one] for one in used))
