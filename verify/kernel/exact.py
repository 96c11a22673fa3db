"""The exact checker: constraints have no solution if some sum of their products is both positive and identically 0.

For example, xy − 1 > 0 and x + y − 2 = 0 have none, since (xy − 1) + ¼(y − x)² − ¼(x + y + 2)(x + y − 2) = 0. The sum
is multiplied out in FLINT's exact rationals, with no solver and no search; refutation.py has its format. A refutation
past a limit of size or work is refused, even if it is right.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from math import prod

import msgspec
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from verify.kernel.constraints import Constraint, Either, Relation, signed, system
from verify.kernel.obligation import Obligation
from verify.kernel.polynomials import MAX_BITS
from verify.kernel.problems import problems
from verify.kernel.refutation import Cases, Exact, Refutation, Sum, Terms, Trichotomy

MAX_BYTES, MAX_WORK = 500_000, 10**7  # of one refutation; a unit of work is a product of two short terms
_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def proves(exact: Exact, obligation: Obligation) -> bool:
    """True only if the certificate refutes one of the obligation's problems, so that the obligation is met."""
    for index, problem in enumerate(problems(obligation)):
        if index == exact.problem:
            found = system(problem)
            return refutes(exact.refutation, found.constraints, found.ring)
    return False


def refutes(refutation: Refutation, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx) -> bool:
    """True only if no real point meets all the constraints."""
    work = 0
    try:
        if len(msgspec.json.encode(refutation)) > MAX_BYTES:
            return False
        for claimed, known in _sums(refutation, constraints, ring):
            summands = _summands(claimed, known, ring)
            work += _work(summands)
            if work > MAX_WORK or sum(prod(sorted(factors, key=len)) for factors in summands) != 0:
                return False
    except (ValueError, RecursionError):
        return False
    return True


def cases(
    split: Cases | Trichotomy, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx
) -> Sequence[tuple[Constraint, ...]]:
    """What each branch of a split adds to the constraints."""
    if isinstance(split, Trichotomy):
        return [signed(polynomial(split.of, ring), frozenset({sign})) for sign in (-1, 0, 1)]
    if not isinstance(either := _at(constraints, split.of), Either):
        raise ValueError("it has no cases")
    return either.cases


def polynomial(terms: Terms, ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    """The polynomial that a certificate's terms spell.

    Raises ValueError for a variable that the ring lacks, a monomial that is written twice, or very long numbers.
    """
    words, powers = ring.names(), [Counter(monomial.split()) for monomial in terms]
    found = {tuple(p.pop(word, 0) for word in words): _number(c) for p, c in zip(powers, terms.values(), strict=True)}
    if any(powers) or len(found) < len(terms):
        raise ValueError("it is no polynomial in these variables")
    if _bits(found.values()) > MAX_BITS:
        raise ValueError("its coefficients are too long")
    return ring.from_dict(found)


def _sums(
    refutation: Refutation, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx
) -> Iterator[tuple[Sum, Sequence[Constraint]]]:
    """The sum of each case, with the constraints that hold there. The cases cover every point."""
    if isinstance(refutation, Sum):
        yield refutation, constraints
    else:
        for branch, case in zip(refutation.cases, cases(refutation, constraints, ring), strict=True):
            yield from _sums(branch, (*constraints, *case), ring)


def _summands(claimed: Sum, constraints: Sequence[Constraint], ring: fmpq_mpoly_ctx) -> list[list[fmpq_mpoly]]:
    """The factors of each summand. Raises ValueError unless the constraints make the sum positive."""
    summands, is_positive = [], False
    for product in claimed.products:
        weight, root = _number(product.weight), polynomial(product.root, ring)
        factors = [_relation(constraints, position, ">", ">=") for position in product.factors]
        if weight <= 0:
            raise ValueError("a weight is not positive")
        summands.append([ring.constant(weight), root, root, *(factor.polynomial for factor in factors)])
        is_positive |= root.is_one() and all(factor.op == ">" for factor in factors)
    for position, multiplier in claimed.multiples.items():
        summands.append([polynomial(multiplier, ring), _relation(constraints, position, "==").polynomial])
    if not is_positive:
        raise ValueError("no product is strictly positive")
    return summands


def _work(summands: list[list[fmpq_mpoly]]) -> int:
    """A bound on the work of multiplying out and adding up, known before it is begun."""
    distinct = {id(factor): factor for factors in summands for factor in factors}
    bits = {key: _bits(factor.coeffs()) for key, factor in distinct.items()}
    terms = sum(len(factors) + prod(len(factor) or 1 for factor in factors) for factors in summands)
    return terms * (1 + sum(bits[id(factor)] for factors in summands for factor in factors) // 256)


def _bits(numbers: Collection[fmpq]) -> int:
    """At least the length of any of them over their common denominator, which is how FLINT holds them."""
    denominator = reduce(fmpz.lcm, {number.q for number in numbers}, fmpz(1))
    return int(denominator.bit_length() + max((number.p.bit_length() for number in numbers), default=0))


def _at(constraints: Sequence[Constraint], position: int) -> Constraint:
    if not 0 <= position < len(constraints):
        raise ValueError("there is no such constraint")
    return constraints[position]


def _relation(constraints: Sequence[Constraint], position: int, *ops: str) -> Relation:
    if not (isinstance(constraint := _at(constraints, position), Relation) and constraint.op in ops):
        raise ValueError("it is another kind of constraint")
    return constraint


def _number(text: str) -> fmpq:
    if not _NUMBER.fullmatch(text):
        raise ValueError("it is neither an integer nor a fraction")
    return fmpq(text)
