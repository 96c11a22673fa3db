"""Meeting obligations: an identity by the normal form, a box by its checker, and any other by its exact
certificate, or by z3 or cvc5.
"""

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

METHODS, CORE = (0, 1), 2  # as worker.py numbers them


class Checker(Protocol):
    def confirms(self, obligation: Obligation) -> bool:
        """True only if the obligation is certainly met."""


@dataclass(frozen=True)
class Certified:
    """An obligation that has a certificate stands or falls with it. Only the others go to the solver."""

    certificates: Mapping[str, Exact]
    solver: Checker

    def confirms(self, obligation: Obligation) -> bool:
        if not (obligation.is_algebraic and (exact := self.certificates.get(obligation.key))):
            return self.solver.confirms(obligation)
        if not proves(exact, obligation):
            raise InputError(f"{obligation.place} needed {obligation.need}, which its exact certificate does not show")
        return True


@dataclass(frozen=True)
class Solver:
    service: Service
    efforts: tuple[int, ...]  # every problem gets a short try before any gets a long one

    def confirms(self, obligation: Obligation) -> bool:
        return "unsat" in self.answers(obligation, self.efforts)

    def answers(self, obligation: Obligation, efforts: tuple[int, ...]) -> Iterator[str]:
        """The answer to each try, up to the first "unsat". A solver that had to be stopped is "stuck"."""
        if obligation.is_identity:
            left, right = obligation.goal.args
            yield "unsat" if identical(left, right, obligation.signs) else "unknown"
            return
        if obligation.cover:
            box, tree = obligation.cover
            yield "unsat" if holds_on(box, obligation.context, obligation.goal, tree) else "unknown"
            return
        hopeless: set[str] = set()
        for effort in efforts:
            for problem in map(script, problems(obligation)):
                for method in METHODS:
                    if problem not in hopeless:
                        yield (answer := self.service.ask(f"{method} {effort} {problem}"))
                        if answer in ("unsat", "stuck"):
                            return
                        if answer == "sat":
                            hopeless.add(problem)


@cache
def solver(name: str) -> Solver:
    """This process's one "z3", or its one "cvc5"."""
    efforts, seconds = ((2, 20), 3) if name == "z3" else ((2, 20, 60), 10)
    return Solver(Service(name, "verify.kernel.worker", seconds), efforts)
