"""One case of an identity: what is known in it, and which way its conditions go."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flint import fmpq

from verify.coq.algebra.certificates import by_search
from verify.coq.context import Context
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Lazy, Term
from verify.formula.tree import Node

QUICK = 150_000  # the budget for a condition that may well be false


class OpenCaseError(Exception):
    """None of some conditions is known, though one of them holds. They are the arguments."""


class FinerUnitError(Exception):
    """An exponent or an angle is no whole multiple of its unit. The unit is now finer, so begin again."""


@dataclass
class Case:
    """What is known in one case of an identity. It grows as both sides are rewritten."""

    known: Context
    units: dict[Node, fmpq] = field(default_factory=dict)  # exp, sin and cos have an atom at unit·term
    _doubtful: set[Node] = field(default_factory=set)

    def proof(self, condition: Node) -> Term:
        """Prove a condition that must hold, such as that a formula is defined. The search waits until it is needed."""
        known = self.known
        return Lazy(lambda: by_search(known, condition))

    def learn(self, condition: Node, proof: Term) -> None:
        """Add a proved condition to what is known."""
        self.known = self.known.given(condition, proof)

    def choose(self, *conditions: Node) -> tuple[int, Term]:
        """The position of one that holds, with its proof."""
        for index in _settled_first(conditions, self.known):
            if (condition := conditions[index]) not in self._doubtful:
                try:
                    self.learn(condition, proof := by_search(self.known, condition, budget=QUICK))
                    return index, proof
                except NotExportedError:
                    self._doubtful.add(condition)
        raise OpenCaseError(*conditions)

    def multiple(self, term: Node, weight: fmpq, first_unit: fmpq) -> tuple[int, fmpq]:
        """The weight as a whole multiple of the term's unit, and that unit. Raises FinerUnitError if it is none."""
        unit = self.units.setdefault(term, first_unit)
        if (weight / unit).q != 1:
            self.units[term] = unit.gcd(weight)
            raise FinerUnitError
        return int((weight / unit).p), unit


def _settled_first(conditions: Sequence[Node], known: Context) -> list[int]:
    return sorted(range(len(conditions)), key=lambda index: not known.signs.settle(conditions[index]))
