"""Formulas multiplied out, as sums of monomials in atoms.

An atom is a variable or an application of a function, and atoms are numbered in the order in which they are met. Only
one that is known not to be 0 takes a negative power. FLINT's polynomials have neither negative powers nor a growing set
of variables, so these are plain tuples; constraints.py converts them.
"""

from dataclasses import dataclass, field
from functools import reduce

from flint import fmpq

from verify.formula.constants import folded
from verify.formula.tree import ONE, Node
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.algebra.signs import ANY, NONNEGATIVE, Sign, Signs

Monomial = tuple[tuple[int, int], ...]  # atoms, by their positions, with their powers
Polynomial = tuple[tuple[Monomial, fmpq], ...]

MAX_TERMS, MAX_POWER, MAX_BITS = 4000, 32, 20_000
_UNIT: Polynomial = (((), fmpq(1)),)


def variable(atom: int, power: int) -> str:
    """The name of atom i, which is a{i}; or for a negative power, of its reciprocal r{i}."""
    return f"{'a' if power > 0 else 'r'}{atom}"


def _collected(terms: list[tuple[Monomial, fmpq]]) -> Polynomial:
    total: dict[Monomial, fmpq] = {}
    for monomial, factor in terms:
        total[monomial] = total[monomial] + factor if monomial in total else factor
    return tuple(sorted(term for term in total.items() if term[1]))


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_TERMS or any(c.height_bits() > MAX_BITS for _, c in left + right):
        raise TooLargeError
    return _collected([(_monomial_product(m, n), c * d) for m, c in left for n, d in right])


def _monomial_product(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
        if abs(powers[atom]) > 4 * MAX_POWER:
            raise TooLargeError
    return tuple(sorted(item for item in powers.items() if item[1]))


@dataclass
class Atom:
    """What a variable of the polynomials stands for. Calls with equal polynomials as arguments share one."""

    term: Node  # the first formula seen to have this value
    args: tuple[Polynomial, ...] | None  # None for a variable, or a formula treated as one
    sign: Sign = ANY


@dataclass
class Expansion:
    """Multiplies formulas out, and collects their atoms. An `opaque` formula is treated as a variable."""

    signs: Signs
    opaque: frozenset[Node]
    atoms: list[Atom] = field(default_factory=list)
    calls: dict[Node, int] = field(default_factory=dict)  # the atom of each formula that is one, however it is spelt
    _positions: dict[object, int] = field(default_factory=dict)
    _memo: dict[Node, Polynomial] = field(default_factory=dict)
    _reciprocals: dict[Node, Polynomial] = field(default_factory=dict)

    def of(self, term: Node) -> Polynomial:
        """The polynomial of an expanded formula. Raises TooLargeError past the limits."""
        if term not in self._memo:
            self._memo[term] = self._atom(term, None) if term in self.opaque else self._expand(term)
        return self._memo[term]

    def _expand(self, term: Node) -> Polynomial:
        match term.op, term.args:
            case "number", _:
                return _collected([((), term.label)])
            case "name" | "if" | "limit", _:
                return self._atom(term, None)
            case "where", (x, _):
                return self.of(x)
            case "neg", (x,):
                return tuple((m, -c) for m, c in self.of(x))
            case "+", (x, y):
                return _collected([*self.of(x), *self.of(y)])
            case "-", (x, y):
                return _collected([*self.of(x), *self.of(-y)])
            case "*", (x, y):
                return _product(self.of(x), self.of(y))
            case "/", (x, y):
                return _product(self.of(x), self.reciprocal(y))
            case "^", (x, y) if (n := folded(y)).op == "number" and n.label.q == 1 and abs(n.label) <= MAX_POWER:
                factor = self.of(x) if n.label >= 0 else self.reciprocal(x)
                return reduce(_product, [factor] * abs(int(n.label.p)), _UNIT)
            case "sqrt", (x,) if (root := self._root(self.of(x))) is not None:
                return root
        return self._atom(term, tuple(map(self.of, term.args)))

    def reciprocal(self, term: Node) -> Polynomial:
        """The polynomial of 1/term: negative powers of atoms that are not 0, or else a new atom."""
        if term not in self._reciprocals:
            self._reciprocals[term] = self._inverted(term)
        return self._reciprocals[term]

    def _inverted(self, term: Node) -> Polynomial:
        if term.op == "*" and term not in self.opaque:
            return _product(*map(self.reciprocal, term.args))
        match self.of(term):
            case [(monomial, factor)] if all(0 not in self.atoms[atom].sign for atom, _ in monomial):
                return ((tuple((atom, -power) for atom, power in monomial), 1 / factor),)
        return self._atom(ONE / term, (_UNIT, self.of(term)))

    def _root(self, square: Polynomial) -> Polynomial | None:
        """The root of 0, or of a product of squares of nonnegative atoms."""
        match square:
            case []:
                return ()
            case [(monomial, factor)] if factor == 1 and all(
                power % 2 == 0 and self.atoms[atom].sign <= NONNEGATIVE for atom, power in monomial
            ):
                return ((tuple((atom, power // 2) for atom, power in monomial), factor),)
        return None

    def _atom(self, term: Node, args: tuple[Polynomial, ...] | None) -> Polynomial:
        key = term if args is None else (term.op, str(args))
        position = self.calls[term] = self._positions.setdefault(key, len(self.atoms))
        if position == len(self.atoms):
            self.atoms.append(Atom(term, args))
        self.atoms[position].sign &= self.signs.of(term)
        return ((((position, 1),), fmpq(1)),)
