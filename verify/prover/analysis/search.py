"""Proving a goal: try each method's drafts, prove the goals that a draft uses, and let the kernel judge the script.

Nothing here is trusted. Samples only choose what to try.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import takewhile

import msgspec
from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.errors import InputError
from verify.formula.tree import Node, conjuncts, has_limit, is_costly, walk
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.cite import lemmas_reached
from verify.kernel.obligation import Obligation
from verify.kernel.proof import FOUND, Lemma
from verify.kernel.replay import lemmas_used
from verify.kernel.rules import obligations
from verify.kernel.solvers import Solver
from verify.kernel.state import Theorems
from verify.prover.analysis.goals import Draft, Goal, GoalPool
from verify.prover.analysis.methods import drafts
from verify.prover.budget import BUDGET, OutOfWorkError

MAX_DEPTH = 45  # lemmas under one another
MAX_SIZE, MAX_VARIABLES = 3000, 9  # of a goal
MAX_UNKNOWN = 3  # problems of one obligation that the solver may give up on
_COSTS = {"unsat": 4000, "sat": 4000, "unknown": 25_000, "stuck": 3_000_000}  # of the solver's answers

BY_SOLVER = ""
Meet = Callable[[Obligation], str | None]  # BY_SOLVER, the id of a lemma, or None if the obligation stays open


@dataclass
class Search:
    """The state of one search: its goals, and the lemmas that it has proved."""

    pool: GoalPool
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
        """The id of a proved lemma with the same variables and conclusion, and only some of the hypotheses."""
        alike = ((other.region, id) for other, id in self._proved.items() if id and other.show is goal.show)
        own = goal.region
        return next((id for r, id in alike if r.variables == own.variables and {*r.given} <= {*own.given}), None)

    def _first_proof(self, goal: Goal) -> str | None:
        """The id of the lemma from the first draft that works.

        Near the top, a draft gets only a share of the work. One that needed more is taken up again at the end.
        """
        share = 0.6 if len(goal.region.variables) > 1 and len(self._trail) < 3 else 1
        unfinished: list[Draft] = []
        with suppress(InputError, TooLargeError, RecursionError):
            for draft in drafts(goal, self.pool, len(self._trail) - 1):
                finished = False
                with self.pool.work.share(min(share, draft.share)):
                    if (id := self._lemma(goal, draft)) is not None:
                        return id
                    finished = True
                if not finished:
                    unfinished.append(draft)
        return next(filter(None, (self._lemma(goal, draft) for draft in unfinished)), None)

    def _lemma(self, goal: Goal, draft: Draft) -> str | None:
        """Prove the goals that a draft uses, check its script, and keep it as a lemma. Returns its id, or None."""
        needs = [self.pool.goals[key] for key in lemmas_used(draft.steps) if key in self.pool.goals]
        if not all(need.plausible for need in needs) or not all(map(self.prove, needs)):
            return None

        def meet(obligation: Obligation) -> str | None:
            if self._confirms(obligation, full_effort=draft.full_effort):
                return BY_SOLVER
            return None if obligation.goal is goal.show else self._supplied(obligation, goal.statement)

        script, complete = self._met(goal.statement, self.named(draft.steps), self.pool.theorems, meet, goal.show)
        if not complete:
            return None
        lemma = Lemma(statement=goal.statement, steps=script, title=draft.idea)
        id = FOUND + sha256(msgspec.json.encode(lemma)).hexdigest()[:10]
        self.lemmas[id] = lemma
        return id

    def named(self, steps: Script) -> Script:
        """The steps, with the id of its lemma in the place of each goal that they use. Those must be proved."""

        def id_of(key: str) -> str:
            return self._proved[self.pool.goals[key]] or "" if key in self.pool.goals else key

        return tuple(structs.replace(step, use=id_of(step.use), steps=self.named(step.steps)) for step in steps)

    def completed(self, statement: Statement, steps: Script) -> Script | None:
        """A script of the search's own, with lemmas for what the solver does not confirm. None if one is missing."""

        def meet(obligation: Obligation) -> str | None:
            return BY_SOLVER if self._confirms(obligation) else self._supplied(obligation, statement)

        script, complete = self._met(statement, steps, {}, meet)
        return script if complete else None

    def supplemented(self, statement: Statement, steps: Script, theorems: Theorems) -> Script:
        """A user's script, with lemmas for what the solver does not confirm, up to the first for which none is found.

        The solver gets its full effort, and the search a new budget for each obligation.
        """

        def meet(obligation: Obligation) -> str | None:
            if self.solver.confirms(obligation):
                return BY_SOLVER
            self.pool.work.renew(BUDGET)
            with suppress(OutOfWorkError):
                return self._supplied(obligation, statement)
            return None

        return self._met(statement, steps, theorems, meet)[0]

    def _met(
        self, statement: Statement, steps: Script, theorems: Theorems, meet: Meet, first: Node | None = None
    ) -> tuple[Script, bool]:
        """The script with the lemmas that `meet` finds for its obligations, and whether all of those are met.

        It stops at the first that stays open, and begins with any whose goal is `first`.
        """
        theorems = {**theorems, **{id: self.lemmas[id].statement for id in lemmas_used(steps) if id in self.lemmas}}
        self.pool.work.spend(600 + 500 * len(steps))
        try:
            owed = obligations(statement, steps, theorems)
        except InputError:
            return steps, False
        met = list(takewhile(lambda id: id is not None, map(meet, sorted(owed, key=lambda o: o.goal is not first))))
        found = tuple(dict.fromkeys(filter(None, met)))
        return (Step(lemmas=found), *steps) if found else steps, len(met) == len(owed)

    def _supplied(self, obligation: Obligation, statement: Statement) -> str | None:
        """The id of a lemma that states the obligation's goal, under hypotheses that are known where it is needed."""
        if obligation.is_identity or obligation.cover:
            return None
        premises = tuple(part for premise in obligation.premises for part in conjuncts(premise))
        words = obligation.goal.names.union(statement.variables)  # so without a mean value point that it lacks
        context = tuple(h for h in obligation.context if h.names <= words)
        for known in dict.fromkeys([context, obligation.context + premises]):
            if id := self.prove(self.pool.goal(bearing_on(obligation.goal, known), obligation.goal)):
                return id
        return None

    def _confirms(self, obligation: Obligation, *, full_effort: bool = False) -> bool:
        """Whether the solver meets the obligation, by default at its least effort. Its answers are charged for."""
        self.pool.work.spend(20 * sum(1 for _ in walk(obligation.goal, *obligation.premises)))
        unknown = 0
        for answer in self.solver.answers(obligation, self.solver.efforts[: None if full_effort else 1]):
            self.pool.work.spend(1000 if obligation.is_identity or obligation.cover else _COSTS[answer])
            if answer == "unsat":
                return True
            unknown += answer == "unknown"
            if unknown == MAX_UNKNOWN and not full_effort:
                break
        return False

    def reached(self, steps: Script) -> dict[str, Lemma]:
        """The found lemmas that the steps rest on."""
        return {id: self.lemmas[id] for id in lemmas_reached(steps, self.lemmas)}


def within_reach(goal: Goal) -> bool:
    """Whether the goal is small enough to try, and has no limit, and no sum, integral or root that is costly."""
    formulas = (goal.show, *goal.region.given)
    small = len(goal.region.variables) <= MAX_VARIABLES and all(formula.size <= MAX_SIZE for formula in formulas)
    return small and not has_limit(*formulas) and not any(is_costly(formula) for formula in formulas)


def bearing_on(goal: Node, known: tuple[Node, ...]) -> list[Node]:
    """Those of the conditions that a chain of shared variables links to the goal."""
    words, known = goal.names, tuple(h for h in known if not has_limit(h) and not is_costly(h))
    for _ in known:
        words = words.union(*(h.names for h in known if h.names & words))
    return [h for h in known if h.names & words]
