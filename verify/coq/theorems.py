"""What is proved in Coq: a lemma for each script, a theorem for each result, and a point that meets its hypotheses."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from verify.claims.claim import Statement
from verify.claims.evidence import point_of
from verify.claims.problem import problem
from verify.claims.roots import has_root
from verify.coq.bridge import differs, from_stated, to_stated
from verify.coq.calculus.limits import with_convergence
from verify.coq.known import Known
from verify.coq.numbers import about_numbers
from verify.coq.printing import Bound, printed
from verify.coq.proofs import Sources, bare_claim_of, claim_of, derived
from verify.coq.statements import Stated
from verify.coq.syntax import NotExportedError, variable
from verify.coq.terms import Hypothesis, Later, SmallLemma, Term, apply, functions_of
from verify.coq.unexpanded import expanded, stated_scope
from verify.formula.domain import defined
from verify.formula.tree import TRUE, ZERO, Node, conjuncts, node, number, outer_limits, substitute
from verify.kernel.inferences import Assumed, Record
from verify.kernel.state import hypotheses

NameOf = Callable[[SmallLemma], str]


def cited_hypothesis(statement: Statement) -> Hypothesis:
    return Hypothesis(functions_of(statement.variables, bare_claim_of(statement), "forall"))


def lemma(
    name: str,
    statement: Statement,
    record: Record,
    cited: Sequence[Hypothesis],
    sources: Sources,
    name_of: NameOf,
    *,
    numeric: bool = False,
) -> str:
    """Two lemmas, with all definitions written out: `claim_of`, and that each hypothesis has a value."""

    def text(name: str, goal: Node, proof: Term) -> str:
        bound: list[Bound] = [*cited, *statement.variables]
        claim, term = (printed(t, name_of) for t in (functions_of(bound, goal, "forall"), functions_of(bound, proof)))
        return f"Lemma {name} :\n{claim}.\nProof. exact (\n{term}). Qed.\n"

    goal = claim_of(statement)
    main = text(name, goal, derived(record, Known(), goal, sources, about_numbers if numeric else Known.proof))
    if (domain := _domain(statement)) is TRUE:
        return main
    assumed = [index for index, step in enumerate(record, 1) if isinstance(step.reason, Assumed)]
    last = assumed[len(_up_to_last_partial(statement)) - 1]
    return main + text(f"{name}_domain", domain, derived(record[:last], Known(), domain, sources))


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


def theorem(proved: str, statement: Statement, stated: Stated, cited: Sequence[Hypothesis], name_of: NameOf) -> str:
    """The proof of a statement as a reader sees it, from its lemmas."""
    scope, conditions = stated_scope(statement), _premises(statement, stated)
    premises = [Hypothesis(condition) for condition in conditions]
    given = reduce(lambda so_far, pair: so_far.given(*pair), zip(conditions, premises, strict=True), Known())
    values = [node("name", label=word) for word in statement.variables]
    known, domain, domain_proof = Known(), _domain(statement), apply(f"{proved}_domain", *cited, *values)
    for source, hypothesis in hypotheses(statement):
        if domain is not TRUE:
            known = known.given(domain, domain_proof)
        as_stated = scope.condition(source)
        known = known.given(hypothesis, from_stated(known, as_stated, given.proof(as_stated)))
        if domain is not TRUE:
            domain, domain_proof = domain.args[1].args[1], apply(known.proof(domain.args[1]), known.proof(hypothesis))
    show, ours = scope.condition(statement.show), statement.scope().condition(statement.show)
    proof = apply(proved, *cited, *values, *(known.proof(h) for _, h in hypotheses(statement)))
    known = known.given(with_convergence(outer_limits(ours), node("and", defined(ours), ours)), proof)
    limits = outer_limits(show)
    conclusion = known.proof(with_convergence(list(map(expanded, limits)), ours))
    term = to_stated(known, with_convergence(limits, show), conclusion)
    outer: list[Bound] = [*cited, *stated.fields, *stated.others, *premises]
    words = [variable(bound) if isinstance(bound, str) else f"H{i}" for i, bound in enumerate(outer)]
    before_premises = len(outer) - len(premises)
    words[before_premises:before_premises] = [f"let{i}" for i in range(stated.lets)]
    if stated.fields:
        fields = slice(len(cited), len(cited) + len(stated.fields))
        words[fields] = [f"[{' '.join(words[fields])}]"]
    opening = f"intros {' '.join(words)}. " if words else ""
    text = f"(\n{printed(term, name_of, outer=outer)})"
    if limits:  # the statement may have them in another order, or one of them twice
        return f"Proof. {opening}generalize {text}. intros ({'? & ' * len(limits)}S). with_limits S. Qed.\n"
    return f"Proof. {opening}exact {text}. Qed.\n"


def point(statement: Statement, stated: Stated, admissible: Mapping[str, str], name_of: NameOf) -> str:
    """The proof that the hypotheses hold at the certificate's point."""
    if has_root(admissible):
        raise NotExportedError("it is irrational")
    values = {word: number(value) for word, value in point_of(admissible).items()}
    values |= {word: substitute(formula, values) for word, formula in problem(statement).determined.items()}
    premises = [substitute(premise, values) for premise in _premises(statement, stated)]
    goal = node("and", *premises) if len(premises) > 1 else premises[0]
    ours = expanded(goal)
    needs = conjuncts(defined(ours)) if differs(goal) else []
    known = reduce(lambda so_far, need: so_far.given(need, Later(lambda: about_numbers(so_far, need))), needs, Known())
    proof = to_stated(known, goal, about_numbers(Known(), ours))
    fields, others = (
        [f"({printed(values.get(w, ZERO), name_of)})" for w in ws] for ws in (stated.fields, stated.others)
    )
    module = stated.path.partition(".")[0]
    witnesses = [f"(Statements.{module}.Build_point {' '.join(fields)})"] * bool(fields) + others
    return f"Proof. {''.join(f'exists {w}. ' for w in witnesses)}exact (\n{printed(proof, name_of)}). Qed.\n"


def _premises(statement: Statement, stated: Stated) -> list[Node]:
    scope = stated_scope(statement)
    return [
        node("and", *map(scope.condition, own)) if len(own) > 1 else scope.condition(own[0]) for own in stated.premises
    ]
