"""The ways into the search by analysis: a script for a statement or a limit, and lemmas for a user's script.

A claim with an integral or an expectation gets a fifth of the budget, and none past MAX_CLOSED_FORM operations.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.errors import InputError
from verify.formula.text import text
from verify.formula.tree import Node, conjunction, conjuncts, name, node, outer_limits, rewrite
from verify.kernel.proof import Lemma
from verify.kernel.solvers import solver
from verify.kernel.state import Theorems, hypotheses
from verify.prover.analysis.goals import GoalPool, use
from verify.prover.analysis.limits import Approach, approaches
from verify.prover.analysis.parametric_limits import approaches_with_parameters
from verify.prover.analysis.partial_proof import proved_part
from verify.prover.analysis.search import Search, bearing_on
from verify.prover.budget import BUDGET, OutOfWorkError, Work

MAX_CLOSED_FORM = 300  # operations in a claim whose integrals are written out; the solver sticks on more


@dataclass(frozen=True)
class FoundScript:
    """What a search gives: steps and the lemmas that it made for them, or else how far it got."""

    steps: Script | None = None
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    proved_part: str = ""


def find_script(statement: Statement, standard: Theorems) -> FoundScript:
    """Search for a script that the kernel accepts if the `standard` inequalities hold. Results are cached."""
    return _find_script(msgspec.json.encode((statement, standard)))


@lru_cache(maxsize=256)
def _find_script(encoded: bytes) -> FoundScript:
    statement, standard = msgspec.json.decode(encoded, type=tuple[Statement, dict[str, Statement]])
    show, given = statement.scope().condition(statement.show), [h for _, h in hypotheses(statement)]
    budget = BUDGET
    if statement.has_integral:  # closed forms are long, and its grids are slow too
        if show.size > MAX_CLOSED_FORM:
            return FoundScript()
        budget //= 5
    search = Search(GoalPool(standard, Work(budget)), solver("z3"))
    with suppress(OutOfWorkError, InputError):
        opening = _without_limits(show, given, search)
        if opening is not None and (steps := search.completed(statement, opening)) is not None:
            return FoundScript(steps, search.reached(steps))
    search.pool.work.renew(BUDGET // 8)
    return FoundScript(proved_part=proved_part(search.pool.goal(given, show), search))


def supplement(statement: Statement, script: Script, theorems: Theorems, standard: Theorems) -> FoundScript:
    """A user's script, with lemmas for the steps that the solver does not confirm, up to the first that stays open."""
    search = Search(GoalPool(standard), solver("z3"))
    steps = search.supplemented(statement, script, theorems)
    return FoundScript(steps, search.reached(steps))


def find_limit(limit: Node, standard: Theorems) -> tuple[Node, Statement, FoundScript] | None:
    """The value of a limit without free names, the statement that it has this value, and a script for that."""
    search = Search(GoalPool(standard), solver("z3"))
    with suppress(OutOfWorkError):
        if found := _approach(limit, [], search):
            statement = Statement(variables=(), show=text(node("==", limit, found.limit)))
            if steps := search.completed(statement, search.named((_tends(limit, found, "limit"),))):
                return found.limit, statement, FoundScript(steps, search.reached(steps))
    return None


def _tends(limit: Node, found: Approach, id: str) -> Step:
    return found.step(text(limit.args[0]), name(found.word), (use(found.bound),), id=id)


def _approach(limit: Node, given: list[Node], search: Search) -> Approach | None:
    """The first bound on the distance of a formula from its limit that the search proves, if any."""
    pool, known = search.pool, bearing_on(limit, tuple(conjuncts(conjunction(*given))))
    for found in approaches_with_parameters(limit, known, pool) if limit.names else approaches(limit, pool):
        with search.pool.work.share(0.6):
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
        steps.append(_tends(limit, found, f"limit{index}"))
    plain = rewrite(show, lambda part: values.get(part, part))
    plainly = not steps or (plain.op == "==" and plain.args[0] is plain.args[1])
    return search.named(tuple(steps)) + (() if plainly else (Step(have=text(plain), by=()),))
