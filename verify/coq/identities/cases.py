"""One case of an identity: what is known in it, and which way its conditions go."""

from contextlib import suppress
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
    may_search: bool = True  # if not, a condition that the rule of signs leaves open is split at once

    def proof(self, condition: Node) -> Term:
        """Prove a condition that must hold, such as that a formula is defined. The search waits until it is needed."""
        known = self.known
        return Lazy(lambda: by_search(known, condition))

    def learn(self, condition: Node, proof: Term) -> None:
        """Add a proved condition to what is known."""
        self.known = self.known.given(condition, proof)

    def choose(self, *conditions: Node) -> tuple[int, Term]:
        """The position of a condition that holds, with its proof. Raises OpenCaseError if none is shown to.

        Failing to prove a false one is slow among many facts, so those about its own variables are tried first.
        """
        for index, condition in enumerate(conditions):
            if self.known.signs.settle(condition):
                self.learn(condition, proof := self.known.proof(condition))
                return index, proof
        everything = tuple(self.known.facts)
        attempts = [(one, tuple(fact for fact in everything if fact.names <= one.names)) for one in conditions]
        attempts += [(one, everything) for one in conditions]
        for condition, facts in dict.fromkeys(attempts) if self.may_search else ():
            with suppress(NotExportedError):
                self.learn(condition, proof := by_search(self.known, condition, facts=facts, budget=QUICK))
                return conditions.index(condition), proof
        raise OpenCaseError(*conditions)

    def multiple(self, term: Node, weight: fmpq, first_unit: fmpq) -> tuple[int, fmpq]:
        """The weight as a whole multiple of the term's unit, and that unit. Raises FinerUnitError if it is none."""
        unit = self.units.setdefault(term, first_unit)
        if (weight / unit).q != 1:
            self.units[term] = unit.gcd(weight)
            raise FinerUnitError
        return int((weight / unit).p), unit
