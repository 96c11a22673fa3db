"""The candidates for a sum: products of relations and squares, each times the monomials that make it meet others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, combinations_with_replacement, islice, permutations
from math import prod
from typing import NamedTuple

from flint import fmpq

from verify.prover.budget import Work
from verify.prover.exact.laurent import Laurent, Monomials, times

MAX_PRODUCTS, MAX_RATIOS, MAX_COLUMNS, FEW_ROWS = 400, 60, 25_000, 400
_RATIOS = [fmpq(1), fmpq(2), fmpq(1, 2), fmpq(4), fmpq(1, 4)]


class Level(NamedTuple):
    """How widely to look for columns."""

    factors: int  # at most so many inequalities in a product
    rounds: int  # of multiplying by monomials
    squares: int  # 0 for none, 1 for the plainest, 2 for all patterns, and 3 for any that a semidefinite program finds


@dataclass(frozen=True, eq=False)
class Fact:
    """polynomial `op` 0, since it is the product of the relations at these positions, or the square of `root`."""

    polynomial: Laurent
    op: str
    positions: tuple[int, ...] = ()
    root: Laurent | None = None

    @cached_property
    def floats(self) -> list[tuple[int, float]]:
        """The terms in floating point, scaled so that the largest coefficient is ±1."""
        largest = max(map(abs, self.polynomial.values()))
        return [(term, float(c / largest)) for term, c in self.polynomial.items()]


class Column(NamedTuple):
    """A fact times a monomial: one candidate for the sum."""

    fact: Fact
    monomial: int


ONE = Fact({0: fmpq(1)}, ">")


def columns(given: Sequence[Fact], monomials: Monomials, work: Work, level: Level) -> list[Column]:
    """The candidates at this level, from the given facts."""
    facts = [*given, *_products(given, level.factors, work)]
    found = dict.fromkeys(Column(fact, 0) for fact in [ONE, *facts])
    if level.rounds > 1:
        found |= {Column(f, m): None for m in monomials.others for f in given if _may_multiply(f, m, monomials)}
    rows = _rows(found)
    for root in _roots(given, monomials, level.squares):
        work.spend(len(root) ** 2)
        facts.append(Fact(times(root, root), ">=", root=root))
        found[Column(facts[-1], 0)] = None
    for round in range(level.rounds):
        work.spend(len(rows) * sum(len(fact.polynomial) for fact in facts) // 5)
        new = [Column(fact, m) for fact in facts for m in _meeting(fact, rows) if _may_multiply(fact, m, monomials)]
        if round and len(new) > MAX_COLUMNS:
            break
        found |= dict.fromkeys(new)
        rows = _rows(found)
    found |= {Column(ONE, m): None for m in rows if monomials.is_nonnegative(m)}
    return list(found)


def _rows(found: dict[Column, None]) -> list[int]:
    return sorted({term + monomial for fact, monomial in found for term in fact.polynomial})


def _may_multiply(fact: Fact, monomial: int, monomials: Monomials) -> bool:
    return monomials.exists(monomial) if fact.op == "==" else monomials.is_nonnegative(monomial)


def _meeting(fact: Fact, rows: list[int]) -> Iterator[int]:
    """The monomials that take enough of the fact's terms to terms that are there already."""
    size = len(fact.polynomial)
    enough = 1 if len(fact.positions) == 1 and len(rows) < FEW_ROWS else min(size, max(2, size // 2))
    counts = Counter([row - term for term in fact.polynomial for row in rows])
    return (monomial for monomial, count in counts.items() if count >= enough)


def _products(given: Sequence[Fact], most: int, work: Work) -> Iterator[Fact]:
    inequalities = [fact for fact in given if fact.op != "=="]
    for count in range(2, most + 1):
        for factors in islice(combinations_with_replacement(inequalities, count), MAX_PRODUCTS):
            work.spend(prod(len(fact.polynomial) for fact in factors))
            yield product(factors)


def product(factors: Sequence[Fact]) -> Fact:
    """The product of some inequalities, which is strict if all are."""
    op = ">" if all(fact.op == ">" for fact in factors) else ">="
    positions = tuple(position for fact in factors for position in fact.positions)
    return Fact(reduce(times, (fact.polynomial for fact in factors)), op, positions)


def _roots(given: Sequence[Fact], monomials: Monomials, squares: int) -> Iterator[Laurent]:
    """What is worth squaring: the relations, binomials in their terms, and what completes a square in one."""

    def binomial(ratio: int, first: fmpq, second: fmpq) -> Laurent:
        below = monomials.denominator(ratio)
        return {ratio + below: first, below: second}

    if not squares:
        return
    yield from (fact.polynomial for fact in given if len(fact.polynomial) > 1)
    terms = sorted({0, *(term for fact in given for term in fact.polynomial)}, key=abs)[:MAX_RATIOS]
    ratios = {abs(a - b) for a, b in combinations(terms, 2)}
    ratios |= {root for ratio in ratios if (root := monomials.root(ratio))}
    for ratio in sorted(ratios, key=lambda m: (sum(abs(power) for _, power in monomials.powers(m)), m))[:MAX_RATIOS]:
        for size in _RATIOS if squares > 1 else _RATIOS[:1]:
            yield from (binomial(ratio, fmpq(1), side * size) for side in (1, -1))
    for fact in given if squares > 1 else ():
        for (m, c), (n, d) in islice(permutations(fact.polynomial.items(), 2), MAX_RATIOS):
            yield binomial(m - n, 2 * c, d)
