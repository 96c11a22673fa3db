"""What is proved in Coq: a lemma for each script, a theorem for each result, and a point that meets its hypotheses."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from verify.claims.claim import Statement
from verify.claims.evidence import point_of
from verify.claims.problem import problem
from verify.claims.roots import has_root
from verify.coq.bridge import stated_conclusion
from verify.coq.known import Known
from verify.coq.numbers import about_numbers
from verify.coq.printing import Bound, printed
from verify.coq.proofs import Sources, bare_claim_of, claim_of, derived
from verify.coq.statements import Stated
from verify.coq.syntax import NotExportedError, variable
from verify.coq.terms import Hypothesis, SmallLemma, Term, apply, functions_of
from verify.formula.domain import defined
from verify.formula.tree import TRUE, ZERO, Node, node, number, substitute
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
    conditions = [hypothesis for _, hypothesis in hypotheses(statement)]
    while conditions and defined(conditions[-1]) is TRUE:
        conditions.pop()
    if not conditions:
        return main
    domain = reduce(lambda rest, h: node("and", defined(h), node("implies", h, rest)), reversed(conditions), TRUE)
    last = [index for index, step in enumerate(record, 1) if isinstance(step.reason, Assumed)][len(conditions) - 1]
    return main + text(f"{name}_domain", domain, derived(record[:last], Known(), domain, sources))


def theorem(proved: Term, statement: Statement, stated: Stated, cited: Sequence[Hypothesis], name_of: NameOf) -> str:
    """The proof of a statement as a reader sees it, from its lemma."""
    premises = [Hypothesis(premise) for premise in _premises(statement, stated)]
    known = Known()
    for premise, condition in zip(premises, _premises(statement, stated), strict=True):
        known = known.given(condition, premise)
    values = [node("name", label=word) for word in statement.variables]
    show = statement.scope().condition(statement.show)
    proof = apply(proved, *cited, *values, *(known.proof(h) for _, h in hypotheses(statement)))
    term = stated_conclusion(statement, known.given(node("and", defined(show), show), proof))
    outer: list[Bound] = [*cited, *stated.fields, *stated.others, *premises]
    words = [variable(bound) if isinstance(bound, str) else f"H{i}" for i, bound in enumerate(outer)]
    before_premises = len(outer) - len(premises)
    words[before_premises:before_premises] = [f"let{i}" for i in range(stated.lets)]
    if stated.fields:
        fields = slice(len(cited), len(cited) + len(stated.fields))
        words[fields] = [f"[{' '.join(words[fields])}]"]
    opening = f"intros {' '.join(words)}. " if words else ""
    return f"Proof. {opening}exact (\n{printed(term, name_of, outer=outer)}). Qed.\n"


def point(statement: Statement, stated: Stated, admissible: Mapping[str, str], name_of: NameOf) -> str:
    """The proof that the hypotheses hold at the certificate's point."""
    if has_root(admissible):
        raise NotExportedError("it is irrational")
    values = {word: number(value) for word, value in point_of(admissible).items()}
    values |= {word: substitute(formula, values) for word, formula in problem(statement).determined.items()}
    premises = [substitute(premise, values) for premise in _premises(statement, stated)]
    proof = about_numbers(Known(), node("and", *premises) if len(premises) > 1 else premises[0])
    fields, others = (
        [f"({printed(values.get(w, ZERO), name_of)})" for w in ws] for ws in (stated.fields, stated.others)
    )
    module = stated.path.partition(".")[0]
    witnesses = [f"(Statements.{module}.Build_point {' '.join(fields)})"] * bool(fields) + others
    return f"Proof. {''.join(f'exists {w}. ' for w in witnesses)}exact (\n{printed(proof, name_of)}). Qed.\n"


def _premises(statement: Statement, stated: Stated) -> list[Node]:
    scope = statement.scope()
    return [
        node("and", *map(scope.condition, own)) if len(own) > 1 else scope.condition(own[0]) for own in stated.premises
    ]
