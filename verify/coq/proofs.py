"""The kernel's record of a proof, as a term. Each reason has its lemma in Coq; the rules themselves are not here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile

from verify.claims.claim import Statement
from verify.coq.algebra import by_certificate, by_search
from verify.coq.boxes import on_box
from verify.coq.facts import named_fact
from verify.coq.identities import identity
from verify.coq.known import Known
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Later, Term, apply, by_tactic
from verify.formula.domain import defined, is_whole
from verify.formula.tree import Node, conjuncts, node, rewrite, substitute, walk
from verify.kernel.facts import NAMED
from verify.kernel.inferences import Assumed, Inference, MeanValue, Record, Supposed, Used
from verify.kernel.obligation import Obligation
from verify.kernel.refutation import Exact
from verify.kernel.state import hypotheses, reads_as
from verify.prover.exact.search import find_exact

Conclude = Callable[[Known, Node], Term]


@dataclass(frozen=True)
class Sources:
    """What a proof draws on."""

    exact: Mapping[str, Exact]
    lemmas: Mapping[str, Term]  # of each that is proved, `claim_of`; of each that is cited, `bare_claim_of`
    cited: frozenset[str]


def bare_claim_of(statement: Statement, conclusion: Node | None = None) -> Node:
    """Each hypothesis implies the rest."""
    conditions = [hypothesis for _, hypothesis in hypotheses(statement)]
    last = conclusion or statement.scope().condition(statement.show)
    return reduce(lambda rest, hypothesis: node("implies", hypothesis, rest), reversed(conditions), last)


def claim_of(statement: Statement) -> Node:
    """The hypotheses imply that the conclusion is defined and true."""
    show = statement.scope().condition(statement.show)
    return bare_claim_of(statement, node("and", defined(show), show))


def derived(record: Record, known: Known, goal: Node, sources: Sources, conclude: Conclude = Known.proof) -> Term:
    """The goal, which has an implication for each assumption in the record. A known condition may precede each."""
    plain = list(takewhile(lambda step: not isinstance(step.reason, Assumed | MeanValue), record))
    known = reduce(lambda so_far, step: _after(step, so_far, sources), plain, known)
    if len(plain) == len(record):
        return conclude(known, goal)
    inference, index = record[len(plain)], len(plain) + 1

    def rest(more: Known, remaining: Node) -> Term:
        return Later(lambda: derived(record[index:], more, remaining, sources, conclude))

    if isinstance(inference.reason, MeanValue):
        raise NotExportedError("it has a mean value step")
    implication, assumption = goal.args[1] if goal.op == "and" else goal, Hypothesis(inference.fact)
    proof = Fun(assumption, rest(known.given(inference.fact, assumption), implication.args[1]))
    return apply("@conj", *goal.args, known.proof(goal.args[0]), proof) if goal.op == "and" else proof


def _after(inference: Inference, known: Known, sources: Sources) -> Known:
    fact = inference.fact
    match inference.reason:
        case None:
            return reduce(_with_consequence, conjuncts(fact), known)
        case Obligation() as obligation:
            return known.given(fact, Later(lambda: _met(obligation, known, sources)))
        case Used() as used:
            return _used(used, fact, known, sources)
        case Supposed(record):
            return known.given(fact, Later(lambda: derived(record, known, fact, sources)))
    raise NotExportedError(f"it has a step of the rule {type(inference.reason).__name__.lower()}")


def _with_consequence(known: Known, part: Node) -> Known:
    return known.given(part, Later(lambda: by_search(known, part, law=identity)))


def _met(obligation: Obligation, known: Known, sources: Sources) -> Term:
    if obligation.is_identity:
        return identity(known, obligation.goal)
    if obligation.cover:
        return on_box(known, obligation)
    if (exact := sources.exact.get(obligation.key) or find_exact(obligation)) is None:
        raise NotExportedError(f"{obligation.place} has no exact certificate")
    return by_certificate(known, obligation, exact, identity)


def _used(used: Used, fact: Node, known: Known, sources: Sources) -> Known:
    def at_values(formula: Node) -> tuple[Node, Node]:
        """As the kernel has it, and as Coq does, to which a power stays one when its exponent becomes a literal."""
        kept = rewrite(formula, lambda part: node("power", *part.args) if _is_real_power(part) else part)
        return substitute(formula, used.values), substitute(kept, used.values)

    def hypothesis(formula: Node) -> Term:
        ours, theirs = at_values(formula)
        return Later(lambda: converted(ours, reduce(_with_twin, conjuncts(ours), known).proof(ours), theirs))

    values, show = (
        [used.values[word] for word in used.theorem.variables],
        used.theorem.scope().condition(used.theorem.show),
    )
    premises = [hypothesis(h) for _, h in hypotheses(used.theorem)]
    if used.id in NAMED:
        return known.given(fact, converted(at_values(show)[1], named_fact(used.id, values, premises), fact))
    proof = apply(sources.lemmas[used.id], *values, *premises)
    ours, theirs = at_values(show if used.id in sources.cited else node("and", defined(show), show))
    more = known.given(ours, converted(theirs, proof, ours))
    return more.given(fact, more.proof(at_values(show)[0]))


def _with_twin(known: Known, part: Node) -> Known:
    """A condition that reads as a known one is the same to Coq."""
    twin = None if known.signs.settle(part) else next((f for f in known.facts if reads_as(part, f)), None)
    return known.given(part, known.facts[twin]) if twin else known


def _is_real_power(part: Node) -> bool:
    return part.op == "^" and not is_whole(part.args[1])


def converted(condition: Node, proof: Term, goal: Node) -> Term:
    """From one condition to another that differs only in how its powers are written."""
    literal = any(part.op == "power" and is_whole(part.args[1]) for part in walk(condition, goal))
    return Later(lambda: by_tactic("same_powers", goal, [(condition, proof)])) if literal else proof
