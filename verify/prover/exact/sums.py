"""Refuting relations by one sum, with no cases."""

from collections.abc import Iterable, Mapping
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.constraints import Relation
from verify.kernel.refutation import Product, Sum, Terms
from verify.prover.analysis.work import Work
from verify.prover.exact.columns import Column, Fact, Level, columns
from verify.prover.exact.laurent import Monomials
from verify.prover.exact.weights import weights


def find_sum(
    relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx, levels: Iterable[Level], work: Work
) -> Sum | None:
    """From the first of the levels that has one. The relations are given by their positions."""
    work.spend(100 + 10 * sum(len(relation.polynomial) for relation in relations.values()))
    monomials = Monomials(relations, ring)
    facts = [Fact(monomials.laurent(r.polynomial), r.op, (position,)) for position, r in relations.items()]
    for fact in facts:
        if not fact.polynomial and fact.op == ">":
            return _written({Column(fact, 0): fmpq(1)}, relations, monomials)
    given = [fact for fact in facts if not _is_plain(fact, monomials)]
    for level in levels:
        if found := weights(columns(given, monomials, level, work), monomials, work):
            return _written(found, relations, monomials)
    return None


def terms_of(polynomial: fmpq_mpoly) -> Terms:
    words = polynomial.context().names()
    return {
        " ".join(word for word, power in zip(words, powers, strict=True) for _ in range(power)): str(factor)
        for powers, factor in polynomial.terms()
    }


def _is_plain(fact: Fact, monomials: Monomials) -> bool:
    """Whether the signs of the variables say as much."""
    if fact.op == "==" or not fact.polynomial:
        return not fact.polynomial
    is_nonnegative = all(c > 0 and monomials.is_nonnegative(m) for m, c in fact.polynomial.items())
    return is_nonnegative and (fact.op == ">=" or any(map(monomials.is_positive, fact.polynomial)))


def _written(found: Mapping[Column, fmpq], relations: Mapping[int, Relation], monomials: Monomials) -> Sum:
    """The same sum without negative powers, and with each monomial as a product of signs and a square."""
    ring = monomials.ring
    below = {column: monomials.denominator(*column.fact.root or ()) for column in found}
    clearing = monomials.denominator(*(column.monomial - 2 * below[column] for column in found))
    products, multiples, total = [], dict[int, fmpq_mpoly](), ring.constant(0)
    for column, weight in found.items():
        fact, monomial = column.fact, column.monomial - 2 * below[column] + clearing
        if fact.op == "==":
            (position,), multiplier = fact.positions, monomials.polynomial({monomial: weight})
            multiples[position] = multiples.get(position, 0) + multiplier
            total += multiplier * relations[position].polynomial
            continue
        root = monomials.polynomial({m + below[column]: c for m, c in (fact.root or {0: fmpq(1)}).items()})
        factors = list(fact.positions)
        for variable, power in monomials.powers(monomial):
            if sign := monomials.signs.get(variable):
                factors += [sign.position] * power
                weight /= abs(sign.factor) ** power
            else:
                root *= ring.gen(variable) ** (power // 2)
        products.append(Product(str(weight), tuple(sorted(factors)), terms_of(root)))
        total += prod((relations[position].polynomial for position in factors), start=weight * root**2)
    for _, position in monomials.inverses.values():
        quotient, total = divmod(total, relations[position].polynomial)
        multiples[position] = -quotient
    return Sum(tuple(products), {position: terms_of(m) for position, m in sorted(multiples.items()) if m != 0})
