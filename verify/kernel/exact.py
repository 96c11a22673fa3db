"""The exact checker: constraints have no solution if some sum of their products is both positive and identically 0."""

from collections.abc import Sequence

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.errors import InputError
from verify.formula.parser import rational
from verify.kernel.constraints import Constraint, Either, Relation, signed, system
from verify.kernel.obligation import Obligation
from verify.kernel.problems import problems
from verify.kernel.refutation import Cases, Exact, Refutation, Sum, Terms, Trichotomy

MAX_PRODUCT, MAX_FACTORS = 10**6, 200  # pairs of terms in one multiplication; factors in one product


def proves(exact: Exact, obligation: Obligation) -> bool:
    """True only if the obligation is certainly met."""
    for index, problem in enumerate(problems(obligation)):
        if index == exact.problem:
            found = system(problem)
            return refutes(exact.refutation, found.constraints, found.ring)
    return False


def refutes(refutation: Refutation, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx) -> bool:
    """True only if no real point meets all the constraints."""
    try:
        if isinstance(refutation, Sum):
            return _is_absurd(refutation, constraints, ring)
        branches = zip(refutation.cases, cases(refutation, constraints, ring), strict=True)
        return all(refutes(branch, (*constraints, *case), ring) for branch, case in branches)
    except (InputError, IndexError, ValueError, RecursionError):
        return False


def cases(
    split: Cases | Trichotomy, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx
) -> Sequence[tuple[Constraint, ...]]:
    """What each branch of a split adds to the constraints."""
    if isinstance(split, Trichotomy):
        return [signed(polynomial(split.of, ring), frozenset({sign})) for sign in (-1, 0, 1)]
    if not isinstance(either := constraints[split.of], Either):
        raise ValueError("it has no cases")
    return either.cases


def _is_absurd(claimed: Sum, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx) -> bool:
    total, is_positive = ring.constant(0), False
    for product in claimed.products:
        weight, root = rational(product.weight), polynomial(product.root, ring)
        factors = [_relation(constraints[index], ">", ">=") for index in product.factors]
        if weight <= 0:
            return False
        total += weight * _product(root, root, *(factor.polynomial for factor in factors))
        is_positive |= root.is_one() and all(factor.op == ">" for factor in factors)
    for index, multiplier in claimed.multiples.items():
        total += _product(polynomial(multiplier, ring), _relation(constraints[index], "==").polynomial)
    return is_positive and total.is_zero()


def polynomial(terms: Terms, ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    """Raises ValueError for a variable that the ring lacks."""
    monomials = (([ring.gen(ring.names().index(word)) for word in m.split()], c) for m, c in terms.items())
    return sum((_product(ring.constant(rational(c)), *words) for words, c in monomials), ring.constant(0))


def _relation(constraint: Constraint, *ops: str) -> Relation:
    if not (isinstance(constraint, Relation) and constraint.op in ops):
        raise ValueError("it is another kind of constraint")
    return constraint


def _product(total: fmpq_mpoly, *factors: fmpq_mpoly) -> fmpq_mpoly:
    for factor in factors:
        if len(factors) > MAX_FACTORS or len(total) * len(factor) > MAX_PRODUCT:
            raise ValueError("it is too large")
        total = total * factor
    return total
