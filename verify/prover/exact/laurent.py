"""Relations as Laurent polynomials, in which a variable of one strict sign may have a negative power.

Dividing by such variables is what keeps the linear programs small. A monomial is one integer, with a field of bits for
each variable, so that a product is a sum. A variable that is never positive stands for its negative.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.constraints import Relation

Laurent = dict[int, fmpq]
BITS, MAX_DEGREE = 12, 150  # a field has room for any product that the search makes of such relations
_HALF, _FIELD = 1 << BITS - 1, (1 << BITS) - 1


@dataclass(frozen=True)
class SignOf:
    """The relation at this position says that factor·variable is positive, or not negative."""

    position: int
    factor: fmpq
    is_strict: bool


def sign_in(position: int, relation: Relation) -> tuple[int, SignOf] | None:
    """The variable and its sign, if that is all that the relation gives."""
    polynomial = relation.polynomial
    if relation.op == "==" or len(polynomial) != 1 or polynomial.total_degree() != 1:
        return None
    return polynomial.degrees().index(1), SignOf(position, polynomial.leading_coefficient(), relation.op == ">")


def reciprocals_in(relation: Relation) -> tuple[int, int] | None:
    """The two variables, if the relation says that their product is 1."""
    polynomial = relation.polynomial
    if relation.op != "==" or len(polynomial) != 2 or polynomial.total_degree() != 2:
        return None
    pair, gens = variables_of(polynomial), polynomial.context().gens()
    return (pair[0], pair[1]) if len(pair) == 2 and polynomial == gens[pair[0]] * gens[pair[1]] - 1 else None


def variables_of(polynomial: fmpq_mpoly) -> list[int]:
    """The numbers of the variables that occur in a polynomial."""
    return [variable for variable, degree in enumerate(polynomial.degrees()) if degree > 0]


def times(left: Laurent, right: Laurent) -> Laurent:
    """The product of two Laurent polynomials."""
    total: Laurent = {}
    for m, c in left.items():
        for n, d in right.items():
            total[m + n] = total[m + n] + c * d if m + n in total else c * d
    return {m: c for m, c in total.items() if c}


class Monomials:
    """The monomials in the variables of some relations, given by position. A unit is a variable of one strict sign."""

    def __init__(self, relations: Mapping[int, Relation], ring: fmpq_mpoly_ctx) -> None:
        self.ring = ring
        signs = [sign for position, relation in relations.items() if (sign := sign_in(position, relation))]
        self.signs = dict(sorted(signs, key=lambda sign: sign[1].is_strict))
        units = {variable for variable, sign in self.signs.items() if sign.is_strict}
        self.inverses: dict[int, tuple[int, int]] = {}  # of a variable: the unit that it inverts, and which says so
        for position, relation in relations.items():
            pair = reciprocals_in(relation)
            if pair and pair[0] in units and not {*pair} & {*self.inverses, *(a for a, _ in self.inverses.values())}:
                self.inverses[pair[1]] = pair[0], position
        present = {variable for relation in relations.values() for variable in variables_of(relation.polynomial)}
        self.single = {variable: 1 << BITS * i for i, variable in enumerate(sorted(present - self.inverses.keys()))}
        self.others = [one for variable, one in self.single.items() if variable not in units]
        self._offset = _HALF * sum(self.single.values())  # with it, no field borrows from the next
        self._other_tops, self._other_fields = _HALF * sum(self.others), _FIELD * sum(self.others)
        self._unsigned = sum(one for variable, one in self.single.items() if variable not in self.signs)

    def exists(self, monomial: int) -> bool:
        """Whether only units have negative powers."""
        return (monomial + self._offset) & self._other_tops == self._other_tops

    def is_nonnegative(self, monomial: int) -> bool:
        """Whether it exists, and each variable of unknown sign has an even power."""
        return (monomial + self._offset) & (self._other_tops | self._unsigned) == self._other_tops

    def is_positive(self, monomial: int) -> bool:
        """Whether it has only units."""
        return (monomial + self._offset) & self._other_fields == self._other_tops

    def powers(self, monomial: int) -> Iterator[tuple[int, int]]:
        """Each variable that occurs, with its power."""
        rest = monomial + self._offset
        for variable in self.single:
            if power := (rest & _FIELD) - _HALF:
                yield variable, power
            rest >>= BITS

    def denominator(self, *monomials: int) -> int:
        """The least monomial that clears their negative powers."""
        lowest: dict[int, int] = {}
        for variable, power in (power for monomial in monomials for power in self.powers(monomial)):
            lowest[variable] = min(power, lowest.get(variable, 0))
        return -sum(power * self.single[variable] for variable, power in lowest.items())

    def root(self, monomial: int) -> int | None:
        """The square root of a monomial, if all its powers are even."""
        return None if any(power % 2 for _, power in self.powers(monomial)) else monomial // 2

    def laurent(self, polynomial: fmpq_mpoly) -> Laurent:
        """A polynomial in these monomials, with each reciprocal as a negative power."""
        total: Laurent = {}
        present = variables_of(polynomial)
        for powers, factor in polynomial.terms():
            monomial = 0
            for variable in present:
                if power := int(powers[variable]):
                    if variable in self.inverses:
                        variable, power = self.inverses[variable][0], -power
                    monomial += power * self.single[variable]
                    factor = -factor if power % 2 and self._is_negated(variable) else factor
            total[monomial] = total.get(monomial, 0) + factor
        return {m: c for m, c in total.items() if c}

    def polynomial(self, laurent: Laurent) -> fmpq_mpoly:
        """A Laurent polynomial without negative powers, as an element of the ring."""
        total = self.ring.constant(0)
        for monomial, factor in laurent.items():
            term = self.ring.constant(factor)
            for variable, power in self.powers(monomial):
                term *= (self.ring.gen(variable) * (-1 if self._is_negated(variable) else 1)) ** power
            total += term
        return total

    def _is_negated(self, variable: int) -> bool:
        return variable in self.signs and self.signs[variable].factor < 0
