"""Checking one obligation: by the normal form, the box checker, its exact certificate, or z3 or cvc5."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from verify.errors import InputError
from verify.kernel.algebra.normal_form import identical
from verify.kernel.boxes.check import holds_on
from verify.kernel.child import Service
from verify.kernel.exact import proves
from verify.kernel.obligation import Obligation
from verify.kernel.problems import problems
from verify.kernel.refutation import Exact
from verify.kernel.smt import script

METHODS, CORE = (0, 1), 2  # as worker.py numbers its two ways to solve, and z3's search for an unsatisfiable core


class Checker(Protocol):
    """Anything that can check obligations."""

    def confirms(self, obligation: Obligation) -> bool:
        """True only if the obligation is certainly met."""


@dataclass(frozen=True)
class Certified:
    """A checker with exact certificates, by `Obligation.key`. Only an obligation without one goes to `solver`."""

    certificates: Mapping[str, Exact]
    solver: Checker

    def confirms(self, obligation: Obligation) -> bool:
        """True only if the obligation is met. Raises InputError if its certificate is wrong."""
        if not (obligation.is_algebraic and (exact := self.certificates.get(obligation.key))):
            return self.solver.confirms(obligation)
        if not proves(exact, obligation):
            raise InputError(f"{obligation.place} needed {obligation.need}, which its exact certificate does not show")
        return True


@dataclass(frozen=True)
class Solver:
    """A checker that gives algebraic obligations to z3 or cvc5, and trusts the answer "unsat"."""

    service: Service
    efforts: tuple[int, ...]  # every problem gets a short try before any gets a long one

    def confirms(self, obligation: Obligation) -> bool:
        """True only if the obligation is met."""
        return "unsat" in self.answers(obligation, self.efforts)

    def answers(self, obligation: Obligation, efforts: tuple[int, ...]) -> Iterator[str]:
        """The answer to each try, up to the first "unsat". A solver that had to be stopped is "stuck"."""
        if obligation.is_identity:
            left, right = obligation.goal.args
            yield "unsat" if identical(left, right, obligation.signs) else "unknown"
        elif obligation.cover:
            box, tree = obligation.cover
            yield "unsat" if holds_on(box, obligation.context, obligation.goal, tree) else "unknown"
        else:
            yield from self._solver_answers(obligation, efforts)

    def _solver_answers(self, obligation: Obligation, efforts: tuple[int, ...]) -> Iterator[str]:
        satisfiable: set[str] = set()
        tries = ((e, text, method) for e in efforts for text in map(script, problems(obligation)) for method in METHODS)
        for effort, text, method in tries:
            if text not in satisfiable:
                yield (answer := self.service.ask(f"{method} {effort} {text}"))
                if answer in ("unsat", "stuck"):
                    return
                if answer == "sat":
                    satisfiable.add(text)


@cache
def solver(name: str) -> Solver:
    """This process's one `Solver` of this name: "z3" or "cvc5"."""
    efforts, seconds = ((2, 20), 3) if name == "z3" else ((2, 20, 60), 10)
    return Solver(Service(name, "verify.kernel.worker", seconds), efforts)
