"""Finding a script for a claim that has none: algebra alone, or a few instances of proved claims and fixed facts.

A theorem is instantiated by matching its functions with the claim's. The SHORTLIST instances that share most with the
goal, and whose hypotheses hold, are tried alone and together. The budget counts the problems that the solver gives up
on. Nothing here is trusted, since the kernel replays what is found.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

import msgspec
from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.errors import InputError
from verify.formula.constants import folded
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import (
    COMPARISONS,
    INEQUALITIES,
    ONE,
    Closure,
    Node,
    conjunction,
    conjuncts,
    name,
    substitute,
    walk,
)
from verify.functions import FUNCTIONS
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.facts import NAMED
from verify.kernel.obligation import Obligation
from verify.kernel.polynomials import Expansion
from verify.kernel.rules import Block, begin
from verify.kernel.solvers import Solver
from verify.kernel.state import Theorems

SHORTLIST, MAX_CANDIDATES = 6, 14  # instances that are tried, and that are looked at to find them
MAX_INSTANCES = 4  # of one theorem
MAX_SIZE = 5_000  # of the goal
# Problems that the solver may give up on: for one obligation, in a brief search, and in any other.
MAX_UNKNOWN, BRIEFLY, MAX_UNANSWERED = 3, 12, 120
_FAMILY = {op: function.family for op, function in FUNCTIONS.items() if function.family}
_INNERMOST = {op for op, function in FUNCTIONS.items() if function.innermost}
_MATCHED = FUNCTIONS.keys() - {"sqrt", "abs", "min", "max"}  # their arguments suggest values for a theorem's variables


def direct_scripts(statement: Statement, solver: Solver) -> Iterator[Script]:
    """Scripts that use no theorem: identities, the solver alone, or an induction."""
    with suppress(InputError, TooLargeError, RecursionError):
        if search := _started(statement, {}, solver):
            yield from search.directly()


def scripts_from_theorems(
    statement: Statement, theorems: Theorems, background: Sequence[str], solver: Solver, *, briefly: bool = False
) -> Iterator[Script]:
    """Scripts that work if the theorems hold. Those in `background` prepare the ground for the others."""
    with suppress(InputError, TooLargeError, RecursionError):
        if search := _started(statement, theorems, solver):
            if briefly:
                search.unanswered = max(search.unanswered, MAX_UNANSWERED - BRIEFLY)
            yield from search.run(background)


def _started(statement: Statement, theorems: Theorems, solver: Solver) -> "_Search | None":
    """A search, or None if the goal is too large or the solver cannot show that the hypotheses are defined."""
    start = begin(statement, theorems)
    search = _Search(start, start, start.scope.condition(statement.show), {**NAMED, **theorems}, solver)
    return search if search.goal.size <= MAX_SIZE and all(map(search.confirms, start.obligations)) else None


@dataclass
class _Search:
    """A proof in the making. Each step is given to the kernel and the solver before it is kept."""

    start: Block
    block: Block  # after `steps`
    goal: Node
    theorems: Theorems
    solver: Solver
    steps: list[Step] = field(default_factory=list)
    unanswered: int = 0

    def directly(self) -> Iterator[Script]:
        """Scripts of identities, of the solver alone, and of one induction."""
        identities = [Step(identity=text(part)) for part in conjuncts(parse(self.start.show)) if part.op == "=="]
        if identities and all(self.take(self.start, step) for step in identities):
            yield tuple(identities)
        if self.take(self.start, Step(have=self.start.show)):
            yield ()
        yield from ((step,) for step in self.inductions() if self.take(self.start, step))

    def run(self, background: Sequence[str]) -> Iterator[Script]:
        """Scripts that end with the goal, from the background theorems and a growing shortlist of others."""
        ground: list[Step] = []
        for id in background:
            candidates = [step for step, _ in self.instances(id)]
            if candidates and Step(use=id) not in candidates:  # at the claim's own predictor too
                candidates.append(Step(use=id))
            ground += self.accepted(candidates, ground)
        yield from self.concluded(ground, written_out=True)

        ranked = self.ranked([id for id in self.theorems if id not in background])
        nearest = islice((step for step, fact in ranked if not self.block.signs.settle(fact)), MAX_CANDIDATES)
        shortlist: list[Step] = []
        while len(shortlist) < SHORTLIST and (found := self.accepted(nearest, ground, most=1)):
            shortlist += found
            yield from self.concluded(found, written_out=len(shortlist) <= 2)
            if len(shortlist) > 1:
                yield from self.concluded(shortlist)
        for step in shortlist:
            yield from self.concluded([*ground, step])

    def inductions(self) -> Iterator[Step]:
        """Inductions on a variable in the upper end of a sum, from each bound that a hypothesis puts under it."""
        sums = [part for part in walk(self.goal) if isinstance(part.op, Closure) and part.op.kind == "sum"]
        for word in sorted({word for part in sums for word in part.args[1].names}):
            for bound in (h for h in self.start.context if h.op in INEQUALITIES):
                low, high = bound.args if "<" in bound.op else reversed(bound.args)
                if high is name(word):
                    yield Step(induction=word, start=text(low if "=" in bound.op else folded(low + ONE)))

    def accepted(self, candidates: Iterable[Step], ground: Sequence[Step], most: int = 0) -> list[Step]:
        """Add to the proof the instances whose hypotheses hold, all or the first `most`, and return those."""
        before = len(self.steps)
        for candidate in candidates:
            step = structs.replace(candidate, id=f"s{len(self.steps) + 1}", by=tuple(s.id for s in ground))
            if after := self.take(self.block, step):
                self.block = after
                self.steps.append(step)
                if len(self.steps) == before + most:
                    break
        return self.steps[before:]

    def concluded(self, named: Sequence[Step], *, written_out: bool = False) -> Iterator[Script]:
        """Scripts in which the goal follows from the named steps.

        The solver does best with few variables. So at first those names are opaque that the goal shares with the
        theorems, and those that hide a function; then only some of them; then, if `written_out`, none.
        """
        scope, show = self.start.scope, parse(self.start.show)
        typed = {word for step in named for word in parse(self.theorems[step.use].show).names}
        shared = typed & show.names & self.names.keys() - scope.variables
        theirs, ours = self.hiding & scope.uses(*map(name, typed)), self.hiding & scope.uses(show)
        choices = [shared | theirs | ours, shared | theirs, theirs | ours]
        if written_out:
            choices.append(set())
        for opaque in dict.fromkeys(tuple(sorted(words)) for words in choices if named):
            last = Step(have=self.start.show, by=tuple(step.id for step in named), opaque=opaque)
            if self.take(self.block, last):
                yield self.trimmed([*self.steps, last])

    def take(self, block: Block, step: Step) -> Block | None:
        """The proof after one more step, if the solver confirms it at once."""
        after = replace(block, facts=dict(block.facts), obligations=[])
        try:
            after.facts[step.id] = after.take(step, step.by or (), "")
        except InputError:
            return None
        return after if all(map(self.confirms, after.obligations)) else None

    def confirms(self, obligation: Obligation) -> bool:
        """Whether the solver meets the obligation at its least effort, before it has given up too often."""
        limit, answers = (
            min(self.unanswered + MAX_UNKNOWN, MAX_UNANSWERED),
            self.solver.answers(obligation, efforts=(1,)),
        )
        while self.unanswered < limit and (answer := next(answers, None)):
            if answer == "unsat":
                return True
            self.unanswered += {"unknown": 1, "stuck": MAX_UNANSWERED}.get(answer, 0)
        return False

    def trimmed(self, steps: list[Step]) -> Script:
        """The steps without those not needed: first all that the last does not name are dropped, then one by one."""
        ids = [step.id for step in reversed(steps[:-1])]
        for spare in ({*ids}.difference(steps[-1].by or ()), *({id} for id in ids)):
            kept = [step for step in steps if step.id not in spare]
            kept = [structs.replace(s, by=tuple(id for id in s.by or () if id not in spare)) for s in kept]
            block: Block | None = self.start
            if len(kept) < len(steps) and all(block := block and self.take(block, step) for step in kept):
                steps = kept
        return tuple(steps)

    def ranked(self, ids: Iterable[str]) -> list[tuple[Step, Node]]:
        """Instances and their conclusions, those that have most in common with the goal first."""
        expansion = Expansion(self.block.signs, frozenset())

        def calls(condition: Node) -> set[int]:
            sides = [side for part in walk(condition) if part.op in COMPARISONS for side in part.args]
            atoms = {atom for side in sides for monomial, _ in expansion.of(side) for atom, _ in monomial}
            for atom in reversed(range(len(expansion.atoms))):  # an atom comes after those in its arguments
                if atom in atoms and expansion.atoms[atom].term.op not in _INNERMOST:
                    atoms |= {a for arg in expansion.atoms[atom].args or () for m, _ in arg for a, _ in m}
            return {atom for atom in atoms if expansion.atoms[atom].term.op != "name"}

        assumed = calls(conjunction(*self.start.context))
        wanted = calls(self.goal) or assumed
        found = [(instance, calls(instance[1])) for id in ids for instance in self.instances(id)]
        seen = Counter(atom for _, has in found for atom in has)

        def distance(has: set[int]) -> float:
            """A function that few theorems mention counts for more."""
            return len(has - wanted - assumed) / 4 - sum(1 + 2 / seen[atom] for atom in sorted(has & wanted))

        return [instance for instance, has in sorted(found, key=lambda entry: distance(entry[1])) if has & wanted]

    def instances(self, id: str) -> Iterator[tuple[Step, Node]]:
        """Steps that use a theorem, with their conclusions. Its functions take the arguments they have in the claim."""
        theorem = self.theorems[id]
        with suppress(InputError):
            conclusion = _conclusion(msgspec.json.encode(theorem))
            patterns = [c for c in walk(conclusion) if c.op in _MATCHED and all(a.op == "name" for a in c.args)]
            patterns.sort(key=lambda call: -len(call.args))
            for bound in islice(_matches(patterns, self.calls, {}), MAX_INSTANCES):
                values = {**self.names, **bound}
                if values.keys() >= {*theorem.variables}:
                    spelt = {value: word for word, value in self.names.items()}
                    at = {w: spelt.get(v) or text(v) for w, v in bound.items() if v is not self.names.get(w)}
                    yield Step(use=id, at=at), substitute(conclusion, values)

    @cached_property
    def calls(self) -> list[Node]:
        """The applications of functions in the goal and the hypotheses."""
        return [part for part in walk(self.goal, *self.start.context) if part.op in FUNCTIONS]

    @cached_property
    def hiding(self) -> set[str]:
        """The quantities whose own definitions apply a function that is in no family."""
        definitions = self.start.scope.definitions
        bodies = {word: walk(definitions[word].body) for word in self.names.keys() & definitions.keys()}
        return {word for word, parts in bodies.items() if any(p.op in FUNCTIONS.keys() - _FAMILY for p in parts)}

    @cached_property
    def names(self) -> dict[str, Node]:
        """The claim's variables and definitions, each with its expanded formula."""
        scope, found = self.start.scope, {}
        for word in (*scope.definitions, *sorted(scope.variables)):
            with suppress(InputError):
                found[word] = scope.quantity(word)
        return found


@lru_cache(maxsize=512)
def _conclusion(encoded: bytes) -> Node:
    theorem = msgspec.json.decode(encoded, type=Statement)
    return theorem.scope().condition(theorem.show)


def _matches(
    patterns: Sequence[Node], calls: Sequence[Node], bound: Mapping[str, Node]
) -> Iterator[Mapping[str, Node]]:
    """Values for the patterns' arguments that make each pattern a different one of the calls."""
    if not patterns:
        yield bound
        return
    first, *rest = patterns
    alike = [call for call in calls if _FAMILY.get(call.op, call.op) == _FAMILY.get(first.op, first.op)]
    if first.names <= bound.keys() or not alike:
        yield from _matches(rest, calls, bound)
        return
    for args in dict.fromkeys(call.args for call in alike):
        values = {a.label: value for a, value in zip(first.args, args, strict=True)}
        if all(bound.get(word, value) is value for word, value in values.items()):
            yield from _matches(rest, [call for call in calls if call.args != args], {**bound, **values})
