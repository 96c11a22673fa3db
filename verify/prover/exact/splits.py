"""What to split on when no sum is found, and how to undo a split that was not needed."""

from collections import Counter
from collections.abc import Iterator, Mapping

from flint import fmpq_mpoly, fmpq_mpoly_ctx
from msgspec.structs import replace

from verify.kernel.constraints import Relation
from verify.kernel.refutation import Cases, Refutation, Sum, Trichotomy
from verify.prover.exact.laurent import Monomials

MAX_FACTORED_TERMS, MAX_FACTORED_DEGREE = 200, 40


def open_factors(relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx) -> Iterator[fmpq_mpoly]:
    """Factors of the inequalities whose signs are not known; of each inequality, all but the longest."""
    monomials = Monomials(relations, ring)
    for polynomial in (relation.polynomial for relation in relations.values() if relation.op != "=="):
        if len(polynomial) <= MAX_FACTORED_TERMS and polynomial.total_degree() <= MAX_FACTORED_DEGREE:
            laurent = monomials.laurent(polynomial)
            below = monomials.denominator(*laurent)
            whole = monomials.polynomial({monomial + below: c for monomial, c in laurent.items()})
            factors = [factor for factor, _ in whole.factor()[1] if not _is_decided(factor, relations)]
            yield from sorted(factors, key=len)[:-1]


def open_variables(relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx) -> Iterator[fmpq_mpoly]:
    """The variables whose signs are not known, those that occur most often in products first."""
    counts = Counter[int]()
    for powers in (powers for r in relations.values() for powers in r.polynomial.monoms() if sum(powers) > 1):
        counts.update({variable: int(power) for variable, power in enumerate(powers) if power})
    return (ring.gen(v) for v, _ in counts.most_common() if not _is_decided(ring.gen(v), relations))


def _is_decided(polynomial: fmpq_mpoly, relations: Mapping[int, Relation]) -> bool:
    known = (r.polynomial for r in relations.values() if r.op != ">=" and len(r.polynomial) == len(polynomial))
    return any(p * polynomial.leading_coefficient() == polynomial * p.leading_coefficient() for p in known)


def positions(refutation: Refutation) -> Iterator[int]:
    """The positions of the constraints that a refutation uses, with repeats."""
    if isinstance(refutation, Sum):
        yield from (*refutation.multiples, *(i for product in refutation.products for i in product.factors))
    else:
        yield from [refutation.of] if isinstance(refutation, Cases) else []
        yield from (position for case in refutation.cases for position in positions(case))


def without(refutation: Refutation, start: int, count: int) -> Refutation:
    """The same refutation, once `count` constraints from `start` on, which it does not use, are taken out."""

    def moved(position: int) -> int:
        return position if position < start else position - count

    if isinstance(refutation, Sum):
        products = tuple(replace(p, factors=tuple(map(moved, p.factors))) for p in refutation.products)
        return Sum(products, {moved(position): terms for position, terms in refutation.multiples.items()})
    cases = tuple(without(case, start, count) for case in refutation.cases)
    return Cases(moved(refutation.of), cases) if isinstance(refutation, Cases) else Trichotomy(refutation.of, cases)
