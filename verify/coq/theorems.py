"""What is proved in Coq: a lemma for each script, a theorem for each result, and a point that meets its hypotheses.

Coq's functions are total, so `ln 0` and `1/0` have values there. Each theorem therefore comes from a lemma which also
shows that every formula is within its domain wherever it is read.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from verify.claims.claim import Statement
from verify.claims.evidence import point_of
from verify.claims.problem import problem
from verify.claims.roots import has_root
from verify.coq.calculus.limits import with_convergence
from verify.coq.context import Context
from verify.coq.numbers.decider import about_numbers
from verify.coq.printing import Bound, printed
from verify.coq.proofs import Sources, bare_claim_of, claim_of, derived
from verify.coq.stated_conversion import differs, from_stated, to_stated
from verify.coq.stated_formulas import expanded, stated_scope
from verify.coq.statements.modules import Header
from verify.coq.syntax import NotExportedError, variable
from verify.coq.terms import Hypothesis, SmallLemma, Term, apply, functions_of, joined
from verify.formula.domain import defined
from verify.formula.tree import TRUE, ZERO, Node, conjuncts, name, node, number, outer_limits, substitute
from verify.kernel.inferences import Assumed, Record
from verify.kernel.state import hypotheses

NameOf = Callable[[SmallLemma], str]


def cited_hypothesis(statement: Statement) -> Hypothesis:
    """A cited claim as a hypothesis, for all values of its variables."""
    return Hypothesis(functions_of(statement.variables, bare_claim_of(statement), "forall"))


def lemma(
    title: str,
    statement: Statement,
    record: Record,
    cited: Sequence[Hypothesis],
    sources: Sources,
    name_of: NameOf,
    *,
    numeric: bool = False,
) -> str:
    """The text of two lemmas, with all definitions written out: `claim_of`, and that each hypothesis has a value.

    `numeric` says that the statement is about fixed numbers, and has no script.
    """

    def text(title: str, goal: Node, proof: Term) -> str:
        bound: list[Bound] = [*cited, *statement.variables]
        claim, term = (printed(t, name_of) for t in (functions_of(bound, goal, "forall"), functions_of(bound, proof)))
        return f"Lemma {title} :\n{claim}.\nProof. exact (\n{term}). Qed.\n"

    goal = claim_of(statement)
    main = text(title, goal, derived(record, Context(), goal, sources, about_numbers if numeric else Context.proof))
    if (domain := _domain(statement)) is TRUE:
        return main
    assumed = [index for index, step in enumerate(record, 1) if isinstance(step.reason, Assumed)]
    last = assumed[len(_up_to_last_partial(statement)) - 1]
    return main + text(f"{title}_domain", domain, derived(record[:last], Context(), domain, sources))


def _up_to_last_partial(statement: Statement) -> list[Node]:
    """The hypotheses, as far as any may lack a value."""
    conditions = [hypothesis for _, hypothesis in hypotheses(statement)]
    while conditions and defined(conditions[-1]) is TRUE:
        conditions.pop()
    return conditions


def _domain(statement: Statement) -> Node:
    """That each hypothesis has a value where those before it hold."""
    conditions = reversed(_up_to_last_partial(statement))
    return reduce(lambda rest, h: node("and", defined(h), node("implies", h, rest)), conditions, TRUE)


def theorem(proved: str, statement: Statement, header: Header, cited: Sequence[Hypothesis], name_of: NameOf) -> str:
    """The text that proves a statement as a reader sees it, from its `lemma`, which has the name `proved`."""
    premises = [Hypothesis(condition) for condition in _premises(statement, header)]
    arguments: list[Term] = [*cited, *(name(word) for word in statement.variables)]
    known = _expanded_hypotheses(statement, Context().assuming(premises), apply(f"{proved}_domain", *arguments))
    show, ours = stated_scope(statement).condition(statement.show), statement.scope().condition(statement.show)
    proof = apply(proved, *arguments, *(known.proof(h) for _, h in hypotheses(statement)))
    known = known.given(with_convergence(outer_limits(ours), node("and", defined(ours), ours)), proof)
    limits = outer_limits(show)
    conclusion = known.proof(with_convergence(list(map(expanded, limits)), ours))
    term = to_stated(known, with_convergence(limits, show), conclusion)
    opening = _intros(header, len(cited), len(premises))
    text = f"(\n{printed(term, name_of, outer=[*cited, *header.fields, *header.others, *premises])})"
    if limits:  # the statement may have them in another order, or one of them twice
        return f"Proof. {opening}generalize {text}. intros ({'? & ' * len(limits)}S). with_limits S. Qed.\n"
    return f"Proof. {opening}exact {text}. Qed.\n"


def _expanded_hypotheses(statement: Statement, as_stated: Context, domain_proof: Term) -> Context:
    """The hypotheses as the kernel has them, from those that are stated and a proof of the `_domain`."""
    known, scope, domain = Context(), stated_scope(statement), _domain(statement)
    for source, hypothesis in hypotheses(statement):
        if domain is not TRUE:
            known = known.given(domain, domain_proof)
        stated = scope.condition(source)
        known = known.given(hypothesis, from_stated(known, stated, as_stated.proof(stated)))
        if domain is not TRUE:
            domain, domain_proof = domain.args[1].args[1], apply(known.proof(domain.args[1]), known.proof(hypothesis))
    return known


def _intros(header: Header, cited: int, premises: int) -> str:
    """The tactic that binds all that a statement begins with, under the names that `printed` gives them."""
    start = cited + len(header.fields) + len(header.others)
    words = [f"H{i}" for i in range(cited)]
    if header.fields:
        words.append(f"[{' '.join(map(variable, header.fields))}]")
    words += map(variable, header.others)
    words += [f"let{i}" for i in range(header.lets)]
    words += [f"H{start + i}" for i in range(premises)]
    return f"intros {' '.join(words)}. " if words else ""


def point(statement: Statement, header: Header, admissible: Mapping[str, str], name_of: NameOf) -> str:
    """The text that proves a statement's hypotheses at the certificate's point, `admissible`."""
    if has_root(admissible):
        raise NotExportedError("it is irrational")
    values = {word: number(value) for word, value in point_of(admissible).items()}
    values |= {word: substitute(formula, values) for word, formula in problem(statement).determined.items()}
    goal = substitute(joined("and", _premises(statement, header)), values)
    ours = expanded(goal)
    known = Context().proving(conjuncts(defined(ours)) if differs(goal) else [], about_numbers)
    proof = to_stated(known, goal, about_numbers(Context(), ours))

    def value_of(word: str) -> str:
        return f"({printed(values.get(word, ZERO), name_of)})"

    witnesses = list(map(value_of, header.others))
    if fields := " ".join(map(value_of, header.fields)):
        witnesses.insert(0, f"(Statements.{header.path.partition('.')[0]}.Build_point {fields})")
    return f"Proof. {''.join(f'exists {w}. ' for w in witnesses)}exact (\n{printed(proof, name_of)}). Qed.\n"


def _premises(statement: Statement, header: Header) -> list[Node]:
    scope = stated_scope(statement)
    return [joined("and", [scope.condition(source) for source in own]) for own in header.premises]
