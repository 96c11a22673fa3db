"""Unsatisfiable cores: z3 says which constraints a refutation needs. Nothing rests on its word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from flint import fmpq_mpoly_ctx

from verify.kernel.child import NotInstalledError
from verify.kernel.constraints import Constraint, Relation
from verify.kernel.smt import applied, number
from verify.kernel.solvers import CORE, solver
from verify.prover.budget import Work
from verify.prover.exact.laurent import reciprocals_in, sign_in, variables_of

BRIEF, LONG = 2, 20  # efforts


@dataclass(frozen=True)
class Entry:
    """A constraint at its position in the list."""

    position: int
    constraint: Constraint
    variables: frozenset[int]
    text: str  # in SMT-LIB
    is_sign: bool  # it gives only the sign of a variable, or its reciprocal


@cache
def has_z3() -> bool:
    """Whether z3 is installed and answers."""
    try:
        return solver("z3").service.ask(f"{CORE} 1 (assert true)") == "sat"
    except NotInstalledError:
        return False


def entries(constraints: Sequence[Constraint], start: int) -> list[Entry]:
    """The constraints as entries, numbered from `start`."""
    return [
        Entry(i, c, _variables(c), _text(c), isinstance(c, Relation) and bool(sign_in(i, c) or reciprocals_in(c)))
        for i, c in enumerate(constraints, start)
    ]


@dataclass(frozen=True)
class Cores:
    """Asks z3 for cores of constraints in this ring, and charges `work` for it."""

    ring: fmpq_mpoly_ctx
    work: Work

    def some(self, given: Sequence[Entry]) -> list[Entry] | None:
        """Some entries that have no solution, with the signs of their variables. None if z3 does not find that.

        Without z3 nothing is known, so all are kept.
        """
        if not has_z3():
            return list(given)
        for effort in (BRIEF, LONG):
            if not isinstance(found := self._ask(given, effort), str):
                return found
            if found != "unknown":
                break
        return None

    def least(self, core: Sequence[Entry]) -> list[Entry]:
        """A smaller core than `some` gave, from which z3 readily spares no more."""
        kept = list(core)
        pending = [[entry for entry in reversed(core) if not entry.is_sign]]
        with self.work.share(0.2):
            while pending and has_z3():
                present = {entry.position for entry in kept}
                if group := [entry for entry in pending.pop() if entry.position in present]:
                    spared = {entry.position for entry in group}
                    if not isinstance(found := self._ask([e for e in kept if e.position not in spared], BRIEF), str):
                        kept = found
                    elif len(group) > 1:
                        pending += [group[len(group) // 2 :], group[: len(group) // 2]]
        return kept

    def _ask(self, given: Sequence[Entry], effort: int) -> list[Entry] | str:
        """A core of the entries, or z3's answer if that is not "unsat"."""
        words = [self.ring.names()[variable] for variable in sorted({v for entry in given for v in entry.variables})]
        script = "".join([*(f"(declare-const {w} Real)" for w in words), *(f"(assert {e.text})" for e in given)])
        self.work.spend(4000 + len(script))
        answer, *positions = solver("z3").service.ask(f"{CORE} {effort} {script}").split()
        if answer != "unsat":
            self.work.spend({"sat": 0, "unknown": 20_000 * effort}.get(answer, 3_000_000))
            return answer
        needed = {given[int(position)].position for position in positions}
        variables = {v for entry in given if entry.position in needed for v in entry.variables}
        return [e for e in given if e.position in needed or (e.is_sign and e.variables <= variables)]


def _variables(constraint: Constraint) -> frozenset[int]:
    if isinstance(constraint, Relation):
        return frozenset(variables_of(constraint.polynomial))
    return frozenset(v for case in constraint.cases for part in case for v in _variables(part))


def _text(constraint: Constraint) -> str:
    if not isinstance(constraint, Relation):
        return applied("or", ["false", *(applied("and", ["true", *map(_text, case)]) for case in constraint.cases)])
    words, present = constraint.polynomial.context().names(), variables_of(constraint.polynomial)
    terms = [
        applied("*", [number(factor), *(words[v] for v in present for _ in range(powers[v]))])
        for powers, factor in constraint.polynomial.terms()
    ]
    return f"({constraint.op.replace('==', '=')} {applied('+', ['0.0', *terms])} 0.0)"
