"""An algebraic step, from its exact certificate. Coq checks the certificate's own weights, and searches for none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from verify.coq.algebra.expansion import ExpansionProofs, atom, sum_of
from verify.coq.context import Context
from verify.coq.fixed_facts import fixed_fact
from verify.coq.syntax import NotExportedError, inverse
from verify.coq.terms import Fact, Fun, Hypothesis, Placeholders, Show, Term, apply, by_tactic, joined, said
from verify.errors import InputError
from verify.formula.decimals import rational
from verify.formula.tree import COMPARISONS, FALSE, ZERO, Node, node, substitute, walk
from verify.kernel.constraints import Constraint, Relation, constraints_of, system
from verify.kernel.exact import cases, polynomial
from verify.kernel.obligation import Obligation
from verify.kernel.problems import Assertion, problems
from verify.kernel.refutation import Cases, Exact, Product, Refutation, Sum
from verify.prover.exact.search import BUDGET, find_exact

MAX_COMPARISONS = 6  # in one call of lra

Law = Callable[[Context, Node], Term]  # proves an equation of the normal form


def by_search(
    known: Context, goal: Node, *, facts: Iterable[Node] | None = None, law: Law | None = None, budget: int = BUDGET
) -> Term:
    """Prove a goal by searching for an exact certificate, from the known `facts`; by default, from all of them.

    Raises NotExportedError if none is found within the budget.
    """
    if known.signs.settle(goal):
        return known.proof(goal)
    obligation = Obligation("", "", goal, (), tuple(known.facts if facts is None else facts), known.signs)
    if (exact := find_exact(obligation, budget)) is None:
        raise NotExportedError("no exact certificate was found for a side condition")
    return by_certificate(known, obligation, exact, law)


def by_certificate(known: Context, obligation: Obligation, exact: Exact, law: Law | None) -> Term:
    """Prove an obligation's goal from its exact certificate: denying the goal makes a positive sum equal 0.

    `law` proves the equations of the normal form that the certificate may use.
    """
    try:
        [problem] = islice(problems(obligation), exact.problem, exact.problem + 1)
        found, denial = system(problem), Hypothesis(node("not", obligation.goal))
        expanded = ExpansionProofs(problem.expansion, known)
        used = sorted({index for index in _cited(exact.refutation) if index < len(found.constraints)})

        def holds(assertion: Assertion) -> Term:
            condition = assertion.condition
            if assertion.about:
                return fixed_fact(condition, assertion.about)
            if condition is node("not", obligation.goal):
                return denial
            return law(known, condition) if law and not known.signs.settle(condition) else known.proof(condition)

        def premise(index: int) -> Fact:
            goal, source = _condition(found.constraints[index]), found.sources[index]
            if isinstance(source, Assertion):
                return goal, _from_assertion(goal, source, True, holds(source), expanded, found.ring)
            return goal, expanded.lemma("from_sign", goal, expanded.signed(source), {})

        def tactic(show: Show) -> str:
            renamed = "".join(f"rename H{i} into C{index}; " for i, index in enumerate(used))
            return renamed + _script(exact.refutation, found.constraints, found.ring, show)

        absurd = expanded.lemma(tactic, FALSE, list(map(premise, used)), {})
    except (InputError, LookupError, ValueError):
        raise NotExportedError(f"the exact certificate of {obligation.place} is malformed") from None
    return apply("NNPP", obligation.goal, Fun(denial, absurd))


def _cited(refutation: Refutation) -> Iterator[int]:
    """The positions of the constraints that a refutation uses."""
    if isinstance(refutation, Sum):
        yield from (index for product in refutation.products for index in product.factors)
        yield from refutation.multiples
    else:
        yield from [refutation.of] if isinstance(refutation, Cases) else []
        yield from (index for case in refutation.cases for index in _cited(case))


def _formula(value: fmpq_mpoly) -> Node:
    bases = _bases(value.context())
    return sum_of((zip(bases, powers, strict=True), factor) for powers, factor in value.terms())


@lru_cache(maxsize=256)
def _bases(ring: fmpq_mpoly_ctx) -> list[Node]:
    """For each variable of the ring, the name of its atom, or the inverse of that."""
    atoms = [(word[0], atom(int(word[1:]))) for word in ring.names()]
    return [base if kind == "a" else inverse(base) for kind, base in atoms]


def _condition(constraint: Constraint) -> Node:
    if isinstance(constraint, Relation):
        return node(constraint.op, _formula(constraint.polynomial), ZERO)
    return joined("or", list(map(_all_of, constraint.cases)))


def _all_of(constraints: Sequence[Constraint]) -> Node:
    return joined("and", list(map(_condition, constraints)))


def _from_assertion(
    goal: Node, source: Assertion, holds: bool, proof: Term, expanded: ExpansionProofs, ring: fmpq_mpoly_ctx
) -> Term:
    """A constraint, from a proof of its assertion or of the denial. A long one goes part by part, as lra is slow."""
    if _comparisons(source) <= MAX_COMPARISONS:
        return _multiplied_out(goal, source.condition, holds, proof, expanded)
    given, kept = [(said(source.condition, holds), proof)], source.condition
    parts = [part.condition for part in source.parts]
    while list(kept.args) != parts[: len(source.parts)]:  # a premise that the rule of signs settles
        given.append((kept.args[0], expanded.known.proof(kept.args[0])))
        parts.append(kept.args[0])
        kept = kept.args[1]
    wanted = set(walk(goal))
    for part, sense in ((part, sense) for part in source.parts for sense in (True, False)):
        assumed, each = Hypothesis(premise := said(part.condition, sense)), constraints_of(part, ring, sense)
        for consequence in wanted.intersection([_all_of(each)]) or [c for c in map(_condition, each) if c in wanted]:
            follows = Fun(assumed, _from_assertion(consequence, part, sense, assumed, expanded, ring))
            parts.append(substitute(consequence, expanded.atoms))
            given.append((node("implies", premise, parts[-1]), follows))
    return by_tactic("by_logic", substitute(goal, expanded.atoms), given, hiding=parts, sort="Prop")


def _comparisons(assertion: Assertion) -> int:
    return sum(map(_comparisons, assertion.parts)) or 1


def _multiplied_out(goal: Node, source: Node, holds: bool, proof: Term, expanded: ExpansionProofs) -> Term:
    """A constraint from its assertion, which is the same once the sides of each comparison are multiplied out."""
    words, given = Placeholders(), list[Fact]()

    def skeleton(condition: Node, settled: bool = False) -> Node:
        if condition.op in COMPARISONS:
            left, right = map(words.new, condition.args)
            if not settled:
                given.append(expanded.equation(condition.args[0] - condition.args[1], left - right))
            return condition.with_args(left, right)
        if not settled and condition.op == "implies" and expanded.expansion.signs.settle(condition.args[0]):
            given.append((premise := skeleton(condition.args[0], True), expanded.known.proof(condition.args[0])))
            return node("implies", premise, skeleton(condition.args[1]))
        return condition.with_args(*(skeleton(part, settled) for part in condition.args))

    stated = said(skeleton(source), holds)
    return expanded.lemma("lra", goal, [(stated, proof), *given], words.values)


def _script(refutation: Refutation, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx, show: Show) -> str:
    """The tactic that follows a refutation to its contradiction. Constraint i is the hypothesis Ci."""
    if isinstance(refutation, Sum):
        return f"apply (absurd_sum {_positive_sum(refutation, constraints, ring, show)}); clear; lra"
    added = cases(refutation, constraints, ring)
    names = [" & ".join(f"C{len(constraints) + i}" for i in range(len(case))) or "_" for case in added]
    patterns = [f"({words})" if "&" in words else words for words in names]
    pattern = reduce(lambda rest, first: f"[{first} | {rest}]", reversed(patterns)) if patterns else "[]"
    if isinstance(refutation, Cases):
        source = f"C{refutation.of}"
    else:
        source = f"(trichotomy {show(_formula(polynomial(refutation.of, ring)))})"
    branches = (
        _script(one, (*constraints, *case), ring, show) for one, case in zip(refutation.cases, added, strict=True)
    )
    return f"pose proof {source} as {pattern}" + (f"; [{' | '.join(branches)}]" if added else "")


def _positive_sum(claimed: Sum, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx, show: Show) -> str:
    """A term that shows the sum to be positive. Each summand has `>` if it is sure to be positive, or else `>=`.

    The sum is scaled until its weights and roots are whole, because lra never reduces a fraction.
    """
    roots = [polynomial(product.root, ring) for product in claimed.products]
    weights = [
        rational(p.weight) / _denominator(root.coeffs()) ** 2 for p, root in zip(claimed.products, roots, strict=True)
    ]
    multiples = {index: polynomial(by, ring) for index, by in claimed.multiples.items()}
    scale = _denominator([*weights, *(c for by in multiples.values() for c in by.coeffs())])

    def summand(product: Product, weight: fmpq, root: fmpq_mpoly) -> tuple[bool, str]:
        factors = [(getattr(constraints[index], "op", "") == ">", f"C{index}") for index in product.factors]
        factors += [] if root.is_one() else [(False, f"(square {show(_formula(root * _denominator(root.coeffs())))})")]
        return reduce(lambda x, y: _combined("times", x, y), factors, (True, f"(weight ({weight * scale}) eq_refl)"))

    summands = [*map(summand, claimed.products, weights, roots)]
    summands += [(False, f"(multiple {show(_formula(by * scale))} C{index})") for index, by in multiples.items()]
    return reduce(lambda x, y: _combined("plus", x, y), summands or [(True, "I")])[1]


def _denominator(values: Iterable[fmpq]) -> fmpz:
    return reduce(fmpz.lcm, (value.q for value in values), fmpz(1))


def _combined(operation: str, x: tuple[bool, str], y: tuple[bool, str]) -> tuple[bool, str]:
    is_positive = (x[0] and y[0]) if operation == "times" else (x[0] or y[0])
    return is_positive, f"({operation}_{'_'.join('gt' if strict else 'ge' for strict, _ in (x, y))} {x[1]} {y[1]})"
