"""The automatic prover's entry points: a script for a statement, and the lemmas that a written script lacks."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.errors import InputError
from verify.formula.text import text
from verify.formula.tree import Node, conjunction, conjuncts, name, outer_limits, rewrite
from verify.kernel.record import Lemma
from verify.kernel.solvers import solver
from verify.kernel.state import Theorems, hypotheses
from verify.prover.analysis.goals import Board, use
from verify.prover.analysis.limits import Approach, approaches
from verify.prover.analysis.parameters import approaches_with_parameters
from verify.prover.analysis.reach import reach
from verify.prover.analysis.search import Search, bearing_on
from verify.prover.analysis.work import BUDGET, OutOfWorkError, Work

MAX_CLOSED_FORM = 300  # operations in a claim whose integrals are written out; the solver sticks on more


@dataclass(frozen=True)
class Found:
    steps: Script | None = None
    lemmas: dict[str, Lemma] = field(default_factory=dict)  # that the search made for them
    reach: str = ""  # if there are no steps, where the claim was proved all the same


def automatic(statement: Statement, standard: Theorems) -> Found:
    """A script that the kernel accepts, if the `standard` inequalities hold."""
    return _automatic(msgspec.json.encode((statement, standard)))


@lru_cache(maxsize=256)
def _automatic(encoded: bytes) -> Found:
    statement, standard = msgspec.json.decode(encoded, type=tuple[Statement, dict[str, Statement]])
    show, given = statement.scope().condition(statement.show), [h for _, h in hypotheses(statement)]
    budget = BUDGET
    if statement.has_integral:  # closed forms are long, and its grids are slow too
        if show.size > MAX_CLOSED_FORM:
            return Found()
        budget //= 5
    search = Search(Board(standard, Work(budget)), solver("z3"))
    with suppress(OutOfWorkError, InputError):
        if (opening := _without_limits(show, given, search)) is not None:
            steps, complete = search.completed(statement, opening, {})
            if complete:
                return Found(steps, search.reached(steps))
    search.board.work.limit = search.board.work.spent + BUDGET // 8
    return Found(reach=reach(search.board.goal(given, show), search))


def completed(statement: Statement, script: Script, theorems: Theorems, standard: Theorems) -> Found:
    """The script, with lemmas for the steps that the solver does not confirm, up to the first that stays open."""
    search = Search(Board(standard), solver("z3"))
    steps, _ = search.completed(statement, script, theorems, written=True)
    return Found(steps, search.reached(steps))


def limit_value(limit: Node, standard: Theorems) -> Node | None:
    """What a limit without free names is, if the search can prove it."""
    with suppress(OutOfWorkError):
        if found := _approach(limit, [], Search(Board(standard), solver("z3"))):
            return found.limit
    return None


def _approach(limit: Node, given: list[Node], search: Search) -> Approach | None:
    board, known = search.board, bearing_on(limit, tuple(conjuncts(conjunction(*given))))
    for found in approaches_with_parameters(limit, known, board) if limit.names else approaches(limit, board):
        with search.board.work.share(0.6):
            if search.prove(found.bound):
                return found
    return None


def _without_limits(show: Node, given: list[Node], search: Search) -> Script | None:
    """A `tends` step for each limit, and then the conclusion with their values in their places."""
    steps, values = [], {}
    for index, limit in enumerate(outer_limits(show), 1):
        if (found := _approach(limit, given, search)) is None:
            return None
        values[limit] = found.limit
        steps.append(found.step(text(limit.args[0]), name(found.word), (use(found.bound),), id=f"limit{index}"))
    plain = rewrite(show, lambda part: values.get(part, part))
    plainly = not steps or (plain.op == "==" and plain.args[0] is plain.args[1])
    return search.named(tuple(steps)) + (() if plainly else (Step(have=text(plain), by=()),))
