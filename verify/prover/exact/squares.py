"""Squares that no pattern suggests: a semidefinite program proposes their roots."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from verify.prover.budget import Work
from verify.prover.exact.columns import ONE, Column, Fact, product
from verify.prover.exact.gram import Array, roots
from verify.prover.exact.laurent import Monomials, times

MAX_MONOMIALS, MAX_BASIS, MAX_PAIRED = 300, 28, 12


def square_columns(given: Sequence[Fact], monomials: Monomials, work: Work) -> list[Column]:
    """Squares times at most two inequalities, and multiples of equations, of the least even degree that has room."""
    reach = _within_reach(given, monomials)
    equations = [fact for fact in given if fact.op == "=="]
    multiples = [Column(f, m) for f in equations for m in reach if all(term + m in reach for term in f.polynomial)]
    single = [Column(fact, 0) for fact in given if fact.op != "=="]
    single += [Column(ONE, one) for variable, one in monomials.single.items() if variable in monomials.signs]
    pairs = [Column(product([f, g]), m + n) for (f, m), (g, n) in combinations(single[:MAX_PAIRED], 2)]
    bases = {factor: basis for factor in (Column(ONE, 0), *single, *pairs) if (basis := _basis(factor, reach))}
    if not bases:
        return []
    work.spend(len(reach) ** 3 // 1000 + sum(len(b) ** 2 * (len(f.polynomial) + 5) for (f, _), b in bases.items()))
    blocks = [_block(factor, basis, reach) for factor, basis in bases.items()]
    squares = []
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError, OverflowError):
        if multiples:  # what they can cancel need not be cancelled otherwise
            free = np.array([_block(column, [0], reach).ravel() for column in multiples])
            others = np.linalg.svd(free)[2][np.linalg.matrix_rank(free) :]
            blocks = [np.tensordot(others, block, 1) for block in blocks]
        for ((fact, shift), basis), vectors in zip(bases.items(), roots(blocks, work), strict=False):
            for vector in vectors:
                root = {m: c for m, c in zip(basis, vector, strict=True) if c}
                work.spend(len(root) ** 2 * len(fact.polynomial))
                square = Fact(times(times(root, root), fact.polynomial), ">=", fact.positions, root)
                squares.append(Column(square, shift))
    return [*bases, *multiples, *squares]


def _within_reach(given: Sequence[Fact], monomials: Monomials) -> dict[int, int]:
    """The monomials whose powers and degree are within those of the terms, rounded out to even. Each has its row."""
    terms = [dict(monomials.powers(term)) for fact in given for term in fact.polynomial]
    most = max((sum(map(abs, term.values())) for term in terms), default=0)
    degrees = {0: 0}
    for variable, one in monomials.single.items():
        powers = [0, *(term.get(variable, 0) for term in terms)]
        span = range(min(powers) - min(powers) % 2, max(powers) + max(powers) % 2 + 1)
        degrees = {m + n * one: d + abs(n) for m, d in degrees.items() for n in span if d + abs(n) <= most + most % 2}
        if len(degrees) > MAX_MONOMIALS:
            return {}
    return {monomial: row for row, monomial in enumerate(degrees)}


def _basis(factor: Column, reach: dict[int, int]) -> list[int]:
    """The monomials that a root may have, if its square is to multiply this."""
    terms, basis = [term + factor.monomial for term in factor.fact.polynomial], list[int]()
    for m in sorted(reach, key=abs):
        if len(basis) < MAX_BASIS and all(m + n + term in reach for n in (m, *basis) for term in terms):
            basis.append(m)
    return basis if 0 in basis else []


def _block(factor: Column, basis: list[int], reach: dict[int, int]) -> Array:
    """What each entry of a Gram matrix adds to each monomial."""
    block = np.zeros((len(reach), len(basis), len(basis)))
    for i, j in np.ndindex(len(basis), len(basis)):
        for term, c in factor.fact.floats:
            block[reach[basis[i] + basis[j] + term + factor.monomial], i, j] = c
    return block
