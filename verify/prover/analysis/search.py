"""Proving a goal: try each method's drafts, prove the goals that a draft uses, and let the kernel judge the script.

Nothing here is trusted. Samples only choose what to try.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec
from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.errors import InputError
from verify.formula.tree import Node, conjuncts, has_limit, is_costly, walk
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.cite import lemmas_reached
from verify.kernel.obligation import Obligation
from verify.kernel.record import FOUND, Lemma
from verify.kernel.replay import used
from verify.kernel.rules import obligations
from verify.kernel.solvers import Solver
from verify.kernel.state import Theorems
from verify.prover.analysis.goals import Board, Draft, Goal
from verify.prover.analysis.methods import drafts
from verify.prover.analysis.work import BUDGET, OutOfWorkError

MAX_DEPTH = 45  # lemmas under one another
MAX_SIZE, MAX_VARIABLES = 3000, 9  # of a goal
PATIENCE = 3  # problems of one obligation that the solver may give up on
_COSTS = {"unsat": 4000, "sat": 4000, "unknown": 25_000, "stuck": 3_000_000}


@dataclass
class Search:
    board: Board
    solver: Solver
    lemmas: dict[str, Lemma] = field(default_factory=dict)  # all that are proved, whether or not they are needed
    _proved: dict[Goal, str | None] = field(default_factory=dict)
    _trail: list[Goal] = field(default_factory=list)

    def prove(self, goal: Goal) -> str | None:
        """The id of a lemma that states the goal, if one is found. Raises OutOfWorkError."""
        if goal in self._trail or len(self._trail) > MAX_DEPTH:
            return None
        if goal not in self._proved and (id := self._known(goal)):
            self._proved[goal] = id
        if goal not in self._proved:
            self._trail.append(goal)
            try:
                self._proved[goal] = self._first_proof(goal) if within_reach(goal) and goal.plausible else None
            finally:
                self._trail.pop()
        return self._proved[goal]

    def _known(self, goal: Goal) -> str | None:
        """A lemma with the same variables and conclusion, and only some of the hypotheses."""
        alike = ((other.region, id) for other, id in self._proved.items() if id and other.show is goal.show)
        own = goal.region
        return next((id for r, id in alike if r.variables == own.variables and {*r.given} <= {*own.given}), None)

    def _first_proof(self, goal: Goal) -> str | None:
        """Near the top, a draft gets only a share of the work. One that needed more is taken up again at the end."""
        share = 0.6 if len(goal.region.variables) > 1 and len(self._trail) < 3 else 1
        unfinished: list[Draft] = []
        with suppress(InputError, TooLargeError, RecursionError):
            for draft in drafts(goal, self.board, len(self._trail) - 1):
                finished = False
                with self.board.work.share(min(share, draft.share)):
                    if (id := self._lemma(goal, draft)) is not None:
                        return id
                    finished = True
                unfinished += [draft] * (not finished)
        return next(filter(None, (self._lemma(goal, draft) for draft in unfinished)), None)

    def _lemma(self, goal: Goal, draft: Draft) -> str | None:
        needs = [self.board.goals[key] for key in used(draft.steps) if key in self.board.goals]
        if not all(need.plausible for need in needs) or not all(map(self.prove, needs)):
            return None
        script, complete = self.completed(goal.statement, self.named(draft.steps), self.board.theorems, goal, draft)
        if not complete:
            return None
        lemma = Lemma(statement=goal.statement, steps=script, title=draft.idea)
        id = FOUND + sha256(msgspec.json.encode(lemma)).hexdigest()[:10]
        self.lemmas[id] = lemma
        return id

    def named(self, steps: Script) -> Script:
        """With the id of its lemma for each goal that they use. Those must be proved."""

        def id_of(key: str) -> str:
            return self._proved[self.board.goals[key]] or "" if key in self.board.goals else key

        return tuple(structs.replace(step, use=id_of(step.use), steps=self.named(step.steps)) for step in steps)

    def completed(
        self,
        statement: Statement,
        steps: Script,
        theorems: Theorems,
        goal: Goal | None = None,
        draft: Draft | None = None,
        *,
        written: bool = False,
    ) -> tuple[Script, bool]:
        """The script with a lemma for each obligation that the solver does not meet, and whether that covers all.

        If the script is a draft for a goal, no lemma may be that goal again. A `written` one gets the solver's full
        effort, and a budget for each obligation.
        """
        theorems = {**theorems, **{id: self.lemmas[id].statement for id in used(steps) if id in self.lemmas}}
        self.board.work.spend(600 + 500 * len(steps))
        try:
            owed = obligations(statement, steps, theorems)
        except InputError:
            return steps, False
        ids: list[str | None] = []
        for obligation in sorted(owed, key=lambda o: not (goal and o.goal is goal.show)):
            if None in ids or (self.solver.confirms(obligation) if written else self.confirms(obligation, draft)):
                continue
            if written:
                self.board.work.limit = self.board.work.spent + BUDGET
            ids.append(None)
            with suppress(*[OutOfWorkError] * written):
                ids[-1] = None if goal and obligation.goal is goal.show else self.supplied(obligation, statement)
        found = tuple(dict.fromkeys(filter(None, ids)))
        return (Step(lemmas=found), *steps) if found else steps, None not in ids

    def supplied(self, obligation: Obligation, statement: Statement) -> str | None:
        """A lemma whose conclusion is the obligation's goal, and whose hypotheses are known where that is needed."""
        if obligation.is_identity or obligation.cover:
            return None
        premises = tuple(part for premise in obligation.premises for part in conjuncts(premise))
        words = obligation.goal.names.union(statement.variables)  # so without a mean value point that it lacks
        context = tuple(h for h in obligation.context if h.names <= words)
        for known in dict.fromkeys([context, obligation.context + premises]):
            if id := self.prove(self.board.goal(bearing_on(obligation.goal, known), obligation.goal)):
                return id
        return None

    def confirms(self, obligation: Obligation, draft: Draft | None) -> bool:
        """Whether the kernel meets it: at its least effort, unless the draft asks for patience."""
        patient = bool(draft and draft.patient)
        self.board.work.spend(20 * sum(1 for _ in walk(obligation.goal, *obligation.premises)))
        unknown = 0
        for answer in self.solver.answers(obligation, self.solver.efforts[: None if patient else 1]):
            self.board.work.spend(1000 if obligation.is_identity or obligation.cover else _COSTS[answer])
            if answer == "unsat" or (unknown := unknown + (answer == "unknown" and not patient)) >= PATIENCE:
                return answer == "unsat"
        return False

    def reached(self, steps: Script) -> dict[str, Lemma]:
        """The found lemmas that the steps rest on."""
        return {id: self.lemmas[id] for id in lemmas_reached(steps, self.lemmas)}


def within_reach(goal: Goal) -> bool:
    formulas = (goal.show, *goal.region.given)
    small = len(goal.region.variables) <= MAX_VARIABLES and all(formula.size <= MAX_SIZE for formula in formulas)
    return small and not has_limit(*formulas) and not any(is_costly(formula) for formula in formulas)


def bearing_on(goal: Node, known: tuple[Node, ...]) -> list[Node]:
    """Those of the conditions that a chain of shared variables links to the goal."""
    words, known = goal.names, tuple(h for h in known if not has_limit(h) and not is_costly(h))
    for _ in known:
        words = words.union(*(h.names for h in known if h.names & words))
    return [h for h in known if h.names & words]
