"""The kernel's record of a proof, as a term. Each reason has its lemma in Coq; the rules themselves are not here."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial, reduce
from itertools import takewhile

from verify.claims.claim import Statement
from verify.coq.algebra.certificates import by_certificate, by_search
from verify.coq.boxes.steps import on_box, shown_on_box
from verify.coq.calculus.induction import after_induction
from verify.coq.calculus.limits import after_tends, with_convergence
from verify.coq.calculus.mean_value import by_mean_value
from verify.coq.calculus.replay import Conclude, Replay
from verify.coq.context import Context
from verify.coq.fixed_facts import named_fact
from verify.coq.identities.identity import identity
from verify.coq.stated_conversion import from_stated, to_stated
from verify.coq.stated_formulas import at_values, expanded
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Lazy, Term, apply
from verify.formula.domain import defined
from verify.formula.tree import Node, conjuncts, node, outer_limits
from verify.kernel.facts import NAMED
from verify.kernel.inferences import Assumed, Induction, Inference, MeanValue, Record, Supposed, Tends, Used
from verify.kernel.obligation import Obligation
from verify.kernel.refutation import Exact
from verify.kernel.state import hypotheses, reads_as
from verify.prover.exact.search import find_exact


@dataclass(frozen=True)
class Sources:
    """What a proof draws on."""

    exact: Mapping[str, Exact]
    lemmas: Mapping[str, Term]  # of each that is proved, `claim_of`; of each that is cited, `bare_claim_of`
    cited: frozenset[str]


def bare_claim_of(statement: Statement, conclusion: Node | None = None) -> Node:
    """That the hypotheses imply the conclusion, by default the statement's own, and that its limits exist."""
    conditions = [hypothesis for _, hypothesis in hypotheses(statement)]
    show = statement.scope().condition(statement.show)
    last = with_convergence(outer_limits(show), conclusion or show)
    return reduce(lambda rest, hypothesis: node("implies", hypothesis, rest), reversed(conditions), last)


def claim_of(statement: Statement) -> Node:
    """That the hypotheses imply that the conclusion is defined and true."""
    show = statement.scope().condition(statement.show)
    return bare_claim_of(statement, node("and", defined(show), show))


def derived(record: Record, known: Context, goal: Node, sources: Sources, conclude: Conclude = Context.proof) -> Term:
    """Prove a goal by replaying a record; `conclude` takes the last step.

    The goal has an implication for each assumption in the record. A known condition may precede each, joined by `and`.
    """
    plain = list(takewhile(lambda step: not isinstance(step.reason, Assumed | MeanValue), record))
    known = reduce(lambda so_far, step: _after(step, so_far, sources), plain, known)
    if len(plain) == len(record):
        return conclude(known, goal)
    inference, index = record[len(plain)], len(plain) + 1

    def rest(more: Context, remaining: Node) -> Term:
        return Lazy(lambda: derived(record[index:], more, remaining, sources, conclude))

    if isinstance(inference.reason, MeanValue):
        return by_mean_value(inference.reason, inference.fact, known, goal, rest, _replay(sources))
    implication = goal.args[1] if goal.op == "and" else goal
    assumption = Hypothesis(inference.fact)
    proof = Fun(assumption, rest(known.assuming([assumption]), implication.args[1]))
    return apply("@conj", *goal.args, known.proof(goal.args[0]), proof) if goal.op == "and" else proof


def _replay(sources: Sources) -> Replay:
    return lambda record, known, goal, conclude: Lazy(lambda: derived(record, known, goal, sources, conclude))


def _after(inference: Inference, known: Context, sources: Sources) -> Context:
    """The context with the fact of one inference, which is no assumption and no mean value step."""
    fact = inference.fact
    match inference.reason:
        case None:
            return known.proving(conjuncts(fact), partial(by_search, law=identity))
        case Obligation() as obligation if obligation.cover:
            return known.given(shown_on_box(obligation), Lazy(lambda: on_box(known, obligation)))
        case Obligation() as obligation:
            return known.given(fact, Lazy(lambda: _met(obligation, known, sources)))
        case Used() as used:
            return _used(used, fact, known, sources)
        case Supposed(record):
            return known.given(fact, Lazy(lambda: derived(record, known, fact, sources)))
        case Tends() as tends:
            return after_tends(tends, fact, known, _replay(sources))
        case Induction() as induction:
            return after_induction(induction, fact, known, _replay(sources))
    raise AssertionError(inference.reason)


def _met(obligation: Obligation, known: Context, sources: Sources) -> Term:
    """Prove an identity or an algebraic step. An exact certificate that is missing is searched for."""
    if obligation.is_identity:
        return identity(known, obligation.goal)
    if (exact := sources.exact.get(obligation.key) or find_exact(obligation)) is None:
        raise NotExportedError(f"{obligation.place} has no exact certificate")
    return by_certificate(known, obligation, exact, identity)


def _used(used: Used, fact: Node, known: Context, sources: Sources) -> Context:
    """The context with an instance of a lemma, a cited claim or a named fact."""
    there = partial(at_values, values=used.values)

    def hypothesis(stated: Node) -> Term:
        ours = expanded(stated)
        return Lazy(lambda: to_stated(known, stated, reduce(_with_twin, conjuncts(ours), known).proof(ours)))

    values = [used.values[word] for word in used.theorem.variables]
    show = used.theorem.scope().condition(used.theorem.show)
    premises = [hypothesis(there(h)) for _, h in hypotheses(used.theorem)]
    if used.id in NAMED:
        return known.given(fact, from_stated(known, there(show), named_fact(used.id, values, premises)))
    conclusion = there(show if used.id in sources.cited else node("and", defined(show), show))
    stated = with_convergence(list(map(there, outer_limits(show))), conclusion)
    more = known.given(expanded(stated), from_stated(known, stated, apply(sources.lemmas[used.id], *values, *premises)))
    return more.given(fact, more.proof(expanded(there(show))))


def _with_twin(known: Context, part: Node) -> Context:
    """A condition that reads as a known one is the same to Coq."""
    twin = None if known.signs.settle(part) else next((f for f in known.facts if reads_as(part, f)), None)
    return known.given(part, known.facts[twin]) if twin else known
