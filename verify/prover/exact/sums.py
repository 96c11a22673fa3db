"""Refuting relations by one sum, with no cases."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.constraints import Relation
from verify.kernel.exact import polynomial
from verify.kernel.refutation import Product, Sum, Terms
from verify.prover.budget import Work
from verify.prover.exact.columns import Column, Fact, Level, columns
from verify.prover.exact.laurent import MAX_DEGREE, Monomials, variables_of
from verify.prover.exact.squares import square_columns
from verify.prover.exact.weights import weights

ANY_SQUARES = Level(2, 0, 3)


def find_sum(
    relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx, levels: Iterable[Level], work: Work
) -> Sum | None:
    """A sum that refutes the relations, which are given by position, from the first level that has one; or None."""
    work.spend(100 + 10 * sum(len(relation.polynomial) for relation in relations.values()))
    if any(relation.polynomial.total_degree() > MAX_DEGREE for relation in relations.values()):
        return None
    monomials = Monomials(relations, ring)
    facts = [Fact(monomials.laurent(r.polynomial), r.op, (position,)) for position, r in relations.items()]
    for fact in facts:
        if not fact.polynomial and fact.op == ">":
            return _written({Column(fact, 0): fmpq(1)}, relations, monomials)
    given = [fact for fact in facts if not _is_plain(fact, monomials)]
    for level in levels:
        propose = square_columns if level is ANY_SQUARES else partial(columns, level=level)
        if found := weights(propose(given, monomials, work), monomials, work):
            return _written(found, relations, monomials)
    return None


def find_sum_by_substitution(
    relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx, levels: Iterable[Level], work: Work
) -> Sum | None:
    """As `find_sum`, once each variable that an equation gives in terms of the others is written out."""
    if not (solved := next(_solvable(relations), None)):
        return find_sum(relations, ring, levels, work)
    position, variable = solved
    equation, values = relations[position].polynomial, list(ring.gens())
    values[variable] -= equation / equation.derivative(variable)
    powers = [(r.polynomial, max(0, int(r.polynomial.degrees()[variable]))) for r in relations.values()]
    work.spend(sum(len(p) * comb(power + len(equation), power) for p, power in powers))
    rest = {i: Relation(r.op, r.polynomial.compose(*values)) for i, r in relations.items() if i != position}
    if not (found := find_sum_by_substitution(rest, ring, levels, work)):
        return None
    multiple = -_total(found, relations, ring) / equation
    return Sum(found.products, found.multiples | ({position: terms_of(multiple)} if multiple != 0 else {}))


def _solvable(relations: Mapping[int, Relation]) -> Iterator[tuple[int, int]]:
    """Each equation's position, with each variable that it has only as a term of its own."""
    for position, relation in relations.items():
        for variable in variables_of(relation.polynomial) if relation.op == "==" else ():
            if relation.polynomial.derivative(variable).is_constant():
                yield position, variable


def _total(found: Sum, relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    """The sum, multiplied out with these relations."""
    total = ring.constant(0)
    for product in found.products:
        square = fmpq(product.weight) * polynomial(product.root, ring) ** 2
        total += prod((relations[position].polynomial for position in product.factors), start=square)
    return sum((polynomial(m, ring) * relations[position].polynomial for position, m in found.multiples.items()), total)


def terms_of(polynomial: fmpq_mpoly) -> Terms:
    """A polynomial as a certificate writes it: each monomial's text, with its coefficient's."""
    words = polynomial.context().names()
    return {
        " ".join(word for word, power in zip(words, powers, strict=True) for _ in range(power)): str(factor)
        for powers, factor in polynomial.terms()
    }


def _is_plain(fact: Fact, monomials: Monomials) -> bool:
    """Whether the fact follows from the signs of the variables alone."""
    if fact.op == "==" or not fact.polynomial:
        return not fact.polynomial
    is_nonnegative = all(c > 0 and monomials.is_nonnegative(m) for m, c in fact.polynomial.items())
    return is_nonnegative and (fact.op == ">=" or any(map(monomials.is_positive, fact.polynomial)))


def _written(found: Mapping[Column, fmpq], relations: Mapping[int, Relation], monomials: Monomials) -> Sum:
    """The same sum without negative powers, and with each monomial as a product of signs and a square."""
    ring = monomials.ring
    below = {column: monomials.denominator(*column.fact.root or ()) for column in found}
    clearing = monomials.denominator(*(column.monomial - 2 * below[column] for column in found))
    products, multiples = [], dict[int, fmpq_mpoly]()
    for column, weight in found.items():
        fact, monomial = column.fact, column.monomial - 2 * below[column] + clearing
        if fact.op == "==":
            (position,), multiplier = fact.positions, monomials.polynomial({monomial: weight})
            multiples[position] = multiples.get(position, 0) + multiplier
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
    total = _total(Sum(tuple(products), {position: terms_of(m) for position, m in multiples.items()}), relations, ring)
    for _, position in monomials.inverses.values():
        quotient, total = divmod(total, relations[position].polynomial)
        multiples[position] = -quotient
    return Sum(tuple(products), {position: terms_of(m) for position, m in sorted(multiples.items()) if m != 0})
