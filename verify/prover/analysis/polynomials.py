"""The normal form as the search reads it: a product of irreducible polynomials in atoms, and formulas for them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import add, mul

from flint import fmpq

from verify.formula.constants import folded
from verify.formula.tree import ONE, ZERO, Node, node, number, rewrite, walk
from verify.kernel.algebra.laws import Laws
from verify.kernel.algebra.normal_form import in_one_case, simplified
from verify.kernel.algebra.ring import Quotient
from verify.prover.analysis.goals import RATIONAL
from verify.prover.analysis.regions import Region, as_written

Monomial = tuple[tuple[Node, int], ...]  # atoms with their powers, which may be negative
MAX_TERMS = 90
# Functions whose derivatives are simpler than they are, or for which bounds are known.
PRIMITIVES = ("log", "Phi", "atan", "asin", "Phi_inv", "log_Gamma", "digamma", "polygamma")


@dataclass(frozen=True)
class Polynomial:
    """A sum of monomials with rational coefficients. An atom is a variable or the application of a function."""

    terms: tuple[tuple[Monomial, fmpq], ...]

    @cached_property
    def atoms(self) -> list[Node]:
        """The distinct atoms, in their order."""
        return list(dict.fromkeys(atom for monomial, _ in self.terms for atom, _ in monomial))

    @cached_property
    def formula(self) -> Node:
        """The polynomial written out, with its positive terms first."""
        total = ZERO
        for monomial, factor in sorted(self.terms, key=lambda term: term[1] < 0):
            size = _term(monomial, abs(factor))
            if factor > 0:
                total = size if total is ZERO else total + size
            else:
                total = -size if total is ZERO else total - size
        return as_written(total)

    def __neg__(self) -> "Polynomial":
        return self.times((), -1)

    def times(self, other: Monomial, factor: int | fmpq = 1) -> "Polynomial":
        """The product with a monomial and a number."""
        return Polynomial(tuple((_product(monomial, other), c * factor) for monomial, c in self.terms))

    def grouped(self, chosen: Callable[[Node], bool]) -> dict[Monomial, "Polynomial"]:
        """The coefficient of each monomial in the chosen atoms."""
        groups: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
        for monomial, factor in self.terms:
            key = tuple(power for power in monomial if chosen(power[0]))
            groups.setdefault(key, []).append((tuple(power for power in monomial if power not in key), factor))
        return {key: Polynomial(tuple(terms)) for key, terms in groups.items()}

    def in_powers_of(self, atom: Node) -> dict[int, "Polynomial"]:
        """The coefficient of each power of one atom."""
        return {dict(key).get(atom, 0): part for key, part in self.grouped(lambda other: other is atom).items()}

    def outermost(self, word: str) -> list[Node]:
        """The functions of the variable that stand inside no other atom, the largest first."""
        moving = [atom for atom in self.atoms if word in atom.names and atom.op != "name"]
        inner = {part for atom in moving if exponent(atom) is None for part in walk(*atom.args)}
        inner |= {part for atom in moving if (power := exponent(atom)) for part in walk(power)}
        return sorted((atom for atom in moving if atom not in inner), key=lambda atom: -atom.size)


@dataclass(frozen=True)
class Factorisation:
    """A number times whole powers of irreducible polynomials."""

    scale: fmpq
    factors: tuple[tuple[Polynomial, int], ...]  # each is turned so that it seems not to be negative, if either way is

    @cached_property
    def formula(self) -> Node:
        """The product written out, as one fraction."""
        single = [(factor, n) for factor, n in self.factors if len(factor.terms) == 1]
        monomial = [(atom, k * n) for factor, n in single for atom, k in factor.terms[0][0]]
        scale = reduce(mul, (factor.terms[0][1] ** n for factor, n in single), self.scale)
        monomial += [(factor.formula, n) for factor, n in self.factors if len(factor.terms) > 1]
        return Polynomial(((tuple(monomial), scale),)).formula if scale else ZERO

    def __neg__(self) -> "Factorisation":
        return Factorisation(-self.scale, self.factors)


def inverse(monomial: Monomial) -> Monomial:
    """The reciprocal of a monomial."""
    return tuple((atom, -n) for atom, n in monomial)


@lru_cache(maxsize=4096)
def exponent(atom: Node) -> Node | None:
    """The logarithm of an exponential, or of a root or a power of one. None for any other atom."""
    if atom.op in ("sqrt", "^") and (inner := exponent(atom.args[0])) is not None:
        return inner / number(2) if atom.op == "sqrt" else inner * atom.args[1]
    return atom.args[0] if atom.op == "exp" else None


def factored(formula: Node, region: Region) -> Factorisation | None:
    """The factors of the formula's normal form on the region. None if that depends on a case, or is too large."""
    if formula not in region.factored:
        region.work.spend(500 + 25 * sum(1 for _ in walk(formula)))
        region.factored[formula] = in_one_case(
            [formula], region.signs, lambda ring, found: _read(ring, found[0], region)
        )
    product: Factorisation | None = region.factored[formula]
    return product if product and all(len(factor.terms) <= MAX_TERMS for factor, _ in product.factors) else None


def _read(ring: Laws, x: Quotient, region: Region) -> Factorisation | None:
    """The factorisation of a quotient in the kernel's ring, with formulas for its atoms."""
    if ring.vanishes(x.top):
        return Factorisation(fmpq(0), ())
    if ring.stale:
        return None
    region.work.spend(ring.work + 60 * (len(x.top) + len(x.bottom)))
    (scale, factors), found = ring.factors(x), []
    terms = {atom: _tidy(atom.term, region) for atom in ring.atoms}
    for polynomial, n in factors:
        factor = Polynomial(tuple((tuple((terms[a], k) for a, k in ring.powers(m)), c) for m, c in polynomial.terms()))
        if len(factor.terms) <= MAX_TERMS and region.sign(factor.formula) < 0:
            factor, scale = -factor, scale * (-1) ** (n % 2)
        found.append((factor, int(n)))
    return Factorisation(scale, tuple(found))


def _tidy(atom: Node, region: Region) -> Node:
    """The atom without the absolute values that the normal form puts under a logarithm or a root."""

    def rule(part: Node) -> Node:
        if part.op == "abs" and (seems := region.sign(part.args[0])):
            return part.args[0] if seems > 0 else negated(part.args[0])
        return node("log_Gamma", *part.args[0].args) if part.op == "log" and part.args[0].op == "Gamma" else part

    return as_written(rewrite(atom, rule))


def collected(formula: Node) -> Node:
    """The formula as a sum of terms, each with one sign, one number and one division. Nothing is multiplied out."""
    return _as_terms(formula).formula


def _as_terms(formula: Node) -> Polynomial:
    match formula.op, formula.args:
        case "number", _:
            return Polynomial((((), formula.label),) if formula.label else ())
        case "neg", (x,):
            return -_as_terms(x)
        case "+" | "-", (x, y):
            return Polynomial(_as_terms(x).terms + _as_terms(y if formula.op == "+" else -y).terms)
        case "*", (x, y):
            return _as_one_term(x).times(*_as_one_term(y).terms[0])
        case "/", (x, y):
            [(monomial, factor)] = _as_one_term(y).terms
            return _as_one_term(x).times(inverse(monomial), 1 / factor)
    return _of_atom(formula)


def _as_one_term(formula: Node) -> Polynomial:
    return found if len((found := _as_terms(formula)).terms) == 1 else _of_atom(found.formula)


def _of_atom(atom: Node) -> Polynomial:
    return Polynomial(((((atom, 1),), fmpq(1)),))


def negated(formula: Node) -> Node:
    """Minus the formula, with no double negation, and with a difference turned round."""
    if formula.op == "-":
        return formula.args[1] - formula.args[0]
    return formula.args[0] if formula.op == "neg" else ZERO if formula is ZERO else -formula


def _product(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, n in right:
        powers[atom] = powers.get(atom, 0) + n
    return tuple((atom, n) for atom, n in powers.items() if n)


def _term(monomial: Monomial, size: fmpq) -> Node:
    """A formula for size·monomial, with its exponentials joined into one."""
    exponents = [number(n) * power for atom, n in monomial if (power := exponent(atom)) is not None]
    powers = [(atom, n) for atom, n in monomial if exponent(atom) is None]
    if exponents:
        powers.append((_joined(reduce(add, exponents)), 1))
    top = _multiplied([number(size.p), *(atom if n == 1 else atom ** number(n) for atom, n in powers if n > 0)])
    bottom = _multiplied([number(size.q), *(atom if n == -1 else atom ** number(-n) for atom, n in powers if n < 0)])
    return top if bottom is ONE else top / bottom


@lru_cache(maxsize=4096)
def _joined(power: Node) -> Node:
    """exp(power). The normal form tidies a power that has no function in it, and so needs no signs."""
    if all(part.op in RATIONAL or part.op in ("^", "pi") for part in walk(power)):
        return node("exp", simplified(power))
    if power.op == "*" and power.args[0].op == "number" and abs(power.args[0].label) == 1:
        return node("exp", power.args[1] if power.args[0] is ONE else negated(power.args[1]))
    return node("exp", folded(power))


def _multiplied(factors: Iterable[Node]) -> Node:
    return reduce(mul, [factor for factor in factors if factor is not ONE] or [ONE])
