"""The automatic prover's entry points: a script for a statement, and the lemmas that a written script lacks."""

from contextlib import suppress
from dataclasses import dataclass, field

from verify.claims.claim import Statement
from verify.claims.script import Script
from verify.errors import InputError
from verify.kernel.record import Lemma
from verify.kernel.rules import Theorems
from verify.kernel.solvers import solver
from verify.prover.analysis.goals import Board
from verify.prover.analysis.search import Search
from verify.prover.analysis.work import OutOfWorkError


@dataclass(frozen=True)
class Found:
    steps: Script | None = None
    lemmas: dict[str, Lemma] = field(default_factory=dict)  # that the search made for them
    reach: str = ""  # if there are no steps, where the claim was proved all the same


def automatic(statement: Statement, standard: Theorems) -> Found:
    search = Search(Board(standard), solver("z3"))
    with suppress(OutOfWorkError, InputError):
        if (steps := search.completed(statement, (), {})) is not None:
            return Found(steps, dict(search.reached(steps)))
    return Found()


def completed(statement: Statement, script: Script, theorems: Theorems, standard: Theorems) -> Found:
    search = Search(Board(standard), solver("z3"))
    with suppress(OutOfWorkError, InputError):
        if (steps := search.completed(statement, script, theorems, patient=True)) is not None:
            return Found(steps, dict(search.reached(steps)))
    return Found()
