"""The state of a proof: what is known at a step, and what is owed so far."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Self

from verify.claims.claim import Statement
from verify.claims.scope import Scope, within_limits
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.domain import defined
from verify.formula.parser import in_ascii, is_name, parse
from verify.formula.text import text
from verify.formula.tree import Node, conjuncts, name, outer_limits, substitute, walk
from verify.kernel.algebra.signs import Signs
from verify.kernel.facts import NAMED
from verify.kernel.inferences import Assumed, Inference, Reason, Record, Used
from verify.kernel.obligation import Obligation

Theorems = Mapping[str, Statement]


def hypotheses(statement: Statement) -> Iterator[tuple[str, Node]]:
    """Each hypothesis of a statement, as it is written and expanded. Those of its integers come first."""
    scope = statement.scope()
    for source in (*statement.integer_conditions, *statement.hypotheses):
        yield source, scope.condition(source)


@dataclass
class ProofState:
    """What the rules share. To *require* a condition is to owe it as an obligation, unless it is plainly known."""

    scope: Scope
    theorems: Theorems
    obligations: list[Obligation] = field(default_factory=list)  # shared by a proof and the blocks inside it
    record: Record = ()
    context: tuple[Node, ...] = ()  # the hypotheses in force
    signs: Signs = field(default_factory=Signs)
    facts: dict[str, Node] = field(default_factory=dict)  # of the steps in reach, by id or number
    limits: frozenset[Node] = frozenset()  # those that are shown to exist
    listed: tuple[str, ...] = ()  # the ids in `lemmas` steps
    slope: Node | None = None  # the derivative in the last mean value step, for a message
    # Of the step in hand:
    place: str = "the hypotheses"
    premises: tuple[Node, ...] = ()
    opaque: frozenset[Node] = frozenset()

    def theorem(self, id: str) -> Statement:
        """The fixed fact or the theorem with this id. Raises InputError if there is none."""
        if (found := NAMED.get(id) or self.theorems.get(id)) is None:
            hint = suggestion(id, [*NAMED, *self.theorems])
            raise InputError(f"{excerpt(id)} is neither a proved claim nor a fixed fact.{hint}")
        return found

    def instance(self, id: str, at: Mapping[str, str]) -> Node:
        """Require a theorem's hypotheses at these values, and return its conclusion there.

        The theorem's own proof has shown its formulas to be defined.
        """
        theorem, at = self.theorem(id), {in_ascii(word): value for word, value in at.items()}
        if unknown := at.keys() - set(theorem.variables):
            raise InputError(f"{id} has no variable {excerpt(min(unknown))}; it has {', '.join(theorem.variables)}")
        values = {}
        for word in theorem.variables:
            if word not in {*at, *self.scope.variables, *self.scope.definitions}:
                raise InputError(f'{id} needs a value for {word}; give it as in at = {{ {word} = "..." }}')
            with located(f"the value for {word} of {id}"):
                values[word] = self.scope.quantity(at.get(word, word))
            self.require_defined(values[word], at.get(word, word))
        for source, hypothesis in hypotheses(theorem):
            meaning = f", which there means {theorem.define[source]}" if source in theorem.define else ""
            self.require(within_limits(substitute(hypothesis, values)), f"the hypothesis {source} of {id}{meaning}")
        conclusion = within_limits(substitute(theorem.scope().condition(theorem.show), values))
        self.note(conclusion, Used(id, theorem, values))
        self.learn(defined(conclusion))
        self.limits |= {*outer_limits(conclusion)}
        return conclusion

    def establish(self, condition: Node, source: str) -> Node:
        """Require that a condition be defined and true, and return it. `source` is its text."""
        self.require_defined(condition, source)
        parts, typed = conjuncts(condition), conjuncts(parse(source))
        for index, part in enumerate(parts):
            self.require(part, text(typed[index]) if len(typed) == len(parts) > 1 else " ".join(source.split()))
        return condition

    def require_limits(self, formula: Node) -> None:
        """Raise InputError unless each limit in the formula has been shown to exist."""
        for limit in outer_limits(formula):
            if limit not in self.limits:
                raise InputError(f"no tends step has shown that {excerpt(text(limit))} exists")

    def require_defined(self, formula: Node, source: str) -> None:
        """Require that a formula have a value. `source` is its text."""
        self.require_limits(formula)
        for part in conjuncts(defined(formula)):
            if not self.signs.settle(part):
                self.require(part, f"{excerpt(text(part))}, for {' '.join(source.split())} to be defined")

    def require(self, condition: Node, need: str) -> None:
        """Owe each part that neither the rule of signs nor a listed lemma gives. From then on it is known."""
        for part in conjuncts(condition):
            if self.signs.settle(part):
                continue
            if id := next((id for id in self.listed if self._meets(self.theorem(id), part)), None):
                theorem = self.theorem(id)
                self.note(part, Used(id, theorem, {word: name(word) for word in theorem.variables}))
            else:
                self.owe(self.obligation(part, need))
            self.learn(part)

    def owe(self, obligation: Obligation) -> None:
        """Add an obligation to those of the proof, and record it as the reason for its goal."""
        self.obligations.append(obligation)
        self.note(obligation.goal, obligation)

    def note(self, fact: Node, reason: Reason | None) -> None:
        """Add a fact to the record. No later step is affected."""
        self.record += (Inference(fact, reason),)

    def learn(self, fact: Node, reason: Reason | None = None) -> None:
        """Record a fact, and give it to the rule of signs."""
        self.signs = self.signs.given(fact)
        self.note(fact, reason)

    def obligation(self, goal: Node, need: str) -> Obligation:
        """That the goal follows from what is known now. `need` words it for a reader."""
        return Obligation(
            self.place, need, goal, self.premises, self.context, self.signs, self.opaque, slope=self.slope
        )

    def _meets(self, theorem: Statement, need: Node) -> bool:
        """Whether the need is the theorem's conclusion, and its hypotheses are known, all to the letter."""
        if not reads_as(theorem.scope().condition(theorem.show), need):
            return False
        wanted = [part for _, hypothesis in hypotheses(theorem) for part in conjuncts(hypothesis)]
        return all(self.signs.settle(h) or any(reads_as(h, fact) for fact in self.signs.true) for h in wanted)

    def forgetting(self, word: str) -> Self:
        """A copy with nothing known of this variable, so that what it shows holds for each of its values."""

        def kept(facts: Iterable[Node]) -> tuple[Node, ...]:
            return tuple(part for fact in facts for part in conjuncts(fact) if word not in part.names)

        return replace(
            self,
            record=tuple(map(Inference, kept(self.signs.true))),
            context=kept(self.context),
            premises=kept(self.premises),
            signs=reduce(Signs.given, kept(self.signs.true), Signs()),
            facts={key: fact for key, fact in self.facts.items() if word not in fact.names},
            limits=frozenset(kept(self.limits)),
        )

    def assume(self, condition: Node) -> None:
        """Put a condition in force as a hypothesis."""
        self.put_in_force(condition, Assumed())

    def put_in_force(self, condition: Node, reason: Reason | None = None) -> None:
        """Let every later obligation draw on a condition, without naming a step."""
        self.context += tuple(conjuncts(condition))
        self.learn(condition, reason)

    def require_new(self, word: str) -> None:
        """Raise InputError unless the word is a name that has no meaning yet."""
        if not is_name(word) or word == "pi" or word in self.scope.variables or word in self.scope.definitions:
            raise InputError(f"{excerpt(word)} is not a new name; choose another")


def reads_as(first: Node, second: Node) -> bool:
    """Whether two expanded formulas have the same text, and so the same meaning.

    A variable called inf is written like an infinite end of an integral, so with one the text shows nothing.
    """
    if first is second:
        return True
    alike = first.op == second.op and first.names == second.names and text(first) == text(second)
    return alike and name("inf") not in walk(first, second)
