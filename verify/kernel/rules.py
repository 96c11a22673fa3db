"""The proof kernel: from a statement and a script to the obligations that, all met, make the statement a theorem.

The goal comes from the statement alone. Every fact is defined and true at every point that meets the hypotheses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import takewhile

from verify.claims.claim import Statement
from verify.claims.scope import Scope, signature, within_limits
from verify.claims.script import Script, Step, numbered
from verify.errors import InputError, located, suggestion
from verify.formula.derivative import continuous, derivative, smooth
from verify.formula.domain import defined, is_integer
from verify.formula.parser import excerpt, in_ascii, is_name, parse, rational
from verify.formula.text import text
from verify.formula.tree import (
    ONE,
    TRUE,
    ZERO,
    Node,
    conjunction,
    conjuncts,
    has_limit,
    name,
    node,
    outer_limits,
    substitute,
)
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Box, Side
from verify.kernel.facts import NAMED
from verify.kernel.sums import unfolded

Theorems = Mapping[str, Statement]
MAX_STEPS, MAX_NESTING = 500, 20
_NESTING = ("suppose", "induction", "mean_value", "tends")


@dataclass(frozen=True)
class Obligation:
    """`goal` follows from `premises`, `context` and `signs`."""

    place: str
    need: str  # the goal, for a reader
    goal: Node
    premises: tuple[Node, ...]  # the steps that the script names
    context: tuple[Node, ...]  # the hypotheses in force
    signs: Signs
    opaque: frozenset[Node] = frozenset()
    is_identity: bool = False  # for the normal form, and no solver
    cover: tuple[Box, str] | None = None  # a box and its tree, for the box checker and no solver
    slope: Node | None = None  # for a reader: the derivative in the last mean value step


def obligations(statement: Statement, script: Script, theorems: Theorems) -> list[Obligation]:
    """`theorems` must be proved already. Raises InputError for a script that breaks a rule's form."""
    block = begin(statement, theorems, script)
    block.run(script[len(_opening(script)) :], "", statement.scope().condition(statement.show), statement.show)
    return block.found


def begin(statement: Statement, theorems: Theorems, script: Script = ()) -> "Block":
    """A proof with the hypotheses in force. Each must be defined where those before it hold, which steps may show."""
    block = Block(statement.scope(), theorems, statement.show)
    block.steps(list(numbered(_opening(script))))
    for source in {step.defines for step in script if step.defines}.difference(statement.hypotheses):
        raise InputError(f"defines must repeat a hypothesis, and {excerpt(source)} is none")
    for source, hypothesis in hypotheses(statement):
        early = [(number, step) for number, step in numbered(script) if step.defines == source]
        block.premises = tuple(block.steps(early).values())
        block.place = "the hypotheses"
        block.require_defined(hypothesis, source)
        block.assume(hypothesis)
    block.premises = ()
    return block


def _opening(script: Script) -> Script:
    """The first steps, as far as they only name things."""
    return tuple(takewhile(lambda step: (step.let or step.lemmas) and not (step.by or step.defines), script))


def hypotheses(statement: Statement) -> Iterator[tuple[str, Node]]:
    """Each as it is written, and expanded."""
    scope = statement.scope()
    for source in (*(f"floor({word}) == {word}" for word in statement.integer), *statement.hypotheses):
        yield source, scope.condition(source)


@dataclass
class Block:
    """A proof, or the part of one inside a `suppose`."""

    scope: Scope
    theorems: Theorems
    show: str  # what a `suppose` shows unless it says otherwise
    found: list[Obligation] = field(default_factory=list)
    context: tuple[Node, ...] = ()
    signs: Signs = field(default_factory=Signs)
    facts: dict[str, Node] = field(default_factory=dict)
    limits: frozenset[Node] = frozenset()  # those that are shown to exist
    ready: tuple[Statement, ...] = ()  # the theorems of `lemmas` steps
    slope: Node | None = None
    # Of the step in hand:
    place: str = "the hypotheses"
    premises: tuple[Node, ...] = ()
    opaque: frozenset[Node] = frozenset()

    def run(self, script: Script, prefix: str, goal: Node, source: str) -> None:
        """Take the steps, then show the goal from those that no other step has named."""
        if prefix and any(step.defines for step in script):
            raise InputError("a step inside another cannot have 'defines'")
        spare = self.steps([(number, step) for number, step in numbered(script, prefix) if not step.defines])
        self.place = f"the end of step {prefix[:-1]}" if prefix else "the conclusion"
        self.premises, self.opaque = tuple(spare.values()), frozenset()
        self.establish(goal, source)

    def steps(self, script: Sequence[tuple[str, Step]]) -> dict[str, Node]:
        """Take numbered steps. Returns the facts that no `have` has drawn on."""
        spare: dict[str, Node] = {}
        for number, step in script:
            if len(script) > MAX_STEPS or number.count(".") > MAX_NESTING:
                raise InputError(
                    f"a proof has at most {MAX_STEPS} steps, nested {MAX_NESTING} deep; split it into lemmas"
                )
            self.place = f"step {number}" + (f" ({step.id})" if step.id else "")
            with located(self.place):
                by = list(spare)[-1:] if step.by is None else [step.by] if isinstance(step.by, str) else step.by
                fact = self.take(step, by, number)
            if step.have and not (step.suppose or step.induction):
                spare = {key: old for key, old in spare.items() if key not in by}
            if fact is not TRUE:
                self.facts[step.id or number] = spare[step.id or number] = fact
        return spare

    def take(self, step: Step, by: Sequence[str], number: str) -> Node:
        if step.id in self.facts:
            raise InputError("an earlier step has this id; choose another")
        for key in by:
            if key not in self.facts:
                raise InputError(f"no earlier step in reach has the id {excerpt(key)}.{suggestion(key, self.facts)}")
        self.premises = tuple(self.facts[key] for key in by)
        self.opaque = frozenset(map(self.scope.quantity, step.opaque))
        rule = getattr(self, step.rule)
        fact: Node = rule(step, number) if step.rule in _NESTING else rule(step)
        self.signs = self.signs.given(fact)
        return fact

    # The rules. Each returns the fact that it adds.

    def let(self, step: Step) -> Node:
        for key in step.let:
            self.require_new(signature(key)[0])
        self.scope = Scope(self.scope.variables, {**self.scope.definitions, **Scope.of((), step.let).definitions})
        return TRUE

    def lemmas(self, step: Step) -> Node:
        self.ready += tuple(map(self.theorem, step.lemmas))
        return TRUE

    def have(self, step: Step) -> Node:
        return self.establish(self.scope.condition(step.have), step.have)

    def use(self, step: Step) -> Node:
        fact = self.instance(self.theorem(step.use), step.at, step.use)
        if not step.have:
            return fact
        self.premises += (fact,)
        self.signs = self.signs.given(fact)
        return self.have(step)

    def suppose(self, step: Step, number: str) -> Node:
        source = step.have or self.show
        condition, goal = self.scope.condition(step.suppose), self.scope.condition(source)  # so no inner name gets out
        self.require_defined(condition, step.suppose)
        inner = replace(self, facts=dict(self.facts), show=source)
        inner.assume(condition)
        inner.run(step.steps, f"{number}.", goal, source)
        return node("implies", condition, goal)

    def induction(self, step: Step, number: str) -> Node:
        """The goal for every integer from the start on, whatever else is known of the variable; so for this one."""
        word, source = step.induction, step.have or self.show
        n, start, goal = name(word), self.scope.quantity(step.start), self.scope.condition(source)
        if word not in self.scope.variables or word in start.names:
            raise InputError("induction takes a variable, and a start that does not depend on it")
        self.require_defined(start, step.start)
        whole = conjunction(is_integer(start), is_integer(n))
        reached = conjunction(whole, node(">", n, start - ONE))  # so that n > 0 will do for n ≥ 1
        self.require(reached, f"{word} and {step.start} to be integers, with {word} >= {step.start}")

        first, base = substitute(goal, {word: start}), self.forgetting(word)
        base.assume(conjunction(is_integer(start), *unfolded(first)))
        base.establish(first, f"at({source}, {word}={step.start})")
        following, inner = within_limits(substitute(goal, {word: n + ONE})), self.forgetting(word)
        inner.show = f"at({source}, {word}={word} + 1)"
        inner.assume(conjunction(whole, node(">=", n, start), defined(goal), goal, *unfolded(following)))
        inner.run(step.steps, f"{number}.", following, inner.show)
        self.assume(defined(goal))
        return goal

    def forgetting(self, word: str) -> "Block":
        def kept(facts: Iterable[Node]) -> tuple[Node, ...]:
            return tuple(part for fact in facts for part in conjuncts(fact) if word not in part.names)

        return replace(
            self,
            context=kept(self.context),
            premises=kept(self.premises),
            signs=reduce(Signs.given, kept(self.signs.true), Signs()),
            facts={key: fact for key, fact in self.facts.items() if word not in fact.names},
            limits=frozenset(kept(self.limits)),
        )

    def identity(self, step: Step) -> Node:
        equation = self.scope.condition(step.identity)
        if equation.op != "==":
            raise InputError("an identity is one equation, LEFT == RIGHT")
        self.require_defined(equation, step.identity)
        self.found.append(replace(self.obligation(equation, step.identity), is_identity=True))
        return equation

    def mean_value(self, step: Step, number: str) -> Node:
        """For a ≤ b, a point t of [a, b], inside it if a < b, with g(b) − g(a) = g′(t)·(b − a)."""
        a, b = map(self.scope.quantity, step.between)
        self.establish(node("<=", a, b), " <= ".join(step.between))
        self.require_new(step.point)
        self.scope, t = self.scope.opened([step.point]), name(step.point)
        g, apart = self.scope.quantity(step.mean_value), node("<", a, b)
        inside = conjunction(node("<", a, t), node("<", t, b))
        self.assume(conjunction(node("<=", a, t), node("<=", t, b)))  # nothing else is known of t yet
        place, premises, opaque = self.place, self.premises, self.opaque
        shown = self.steps(list(numbered(step.steps, f"{number}."))).values()
        self.place, self.premises, self.opaque = place, (*premises, *shown), opaque
        self.require_limits(g)
        if self.signs.settle(apart):
            self.require(continuous(g, step.point), f"{step.mean_value} to be continuous on the whole interval")
            self.assume(inside)
        self.require(smooth(g, step.point), f"{step.mean_value} to be differentiable on the whole interval")
        self.assume(node("implies", apart, inside))
        rise = substitute(g, {step.point: b}) - substitute(g, {step.point: a})
        slope = derivative(g, step.point)
        self.slope = slope.args[0] if slope.op == "where" else slope
        self.require_defined(slope, f"the derivative of {step.mean_value}")
        return within_limits(node("==", rise, slope * (b - a)))

    def tends(self, step: Step, number: str) -> Node:
        """If |f(y) − L| ≤ C/g(y) for every y from a start on, and g grows without bound, then f tends to L.

        If f(y) ≤ B there too, then L ≤ B.
        """
        word, inner = step.point, self.forgetting(step.point)
        if not is_name(word) or word == "pi":
            raise InputError(f"{excerpt(word)} is not a name; choose another")
        inner.scope = self.scope.opened([word])
        fixed = {source: inner.scope.quantity(source) for source in (step.start, step.to, step.at_most) if source}
        for source, value in fixed.items():
            if word in value.names:
                raise InputError(f"{excerpt(source)} must not depend on {word}")
            self.require_defined(value, source)
        self.require(_falls_to_zero(inner.scope.quantity(step.within), word), f"{step.within} to fall to 0")
        inner.show = f"-({step.within}) <= ({step.tends}) - ({step.to}) <= {step.within}"
        inner.show += step.at_most and f" and ({step.tends}) <= ({step.at_most})"
        inner.assume(node(">=", name(word), fixed[step.start]))
        inner.run(step.steps, f"{number}.", inner.scope.condition(inner.show), inner.show)
        limit = node("limit", inner.scope.quantity(step.tends), name(word))
        self.limits |= {limit}
        bounded = node("<=", fixed[step.to], fixed[step.at_most]) if step.at_most else TRUE
        return conjunction(node("==", limit, fixed[step.to]), bounded)

    def boxes(self, step: Step) -> Node:
        """A condition that is defined and true on a box, wherever the hypotheses in its variables hold."""
        goal, box = self.scope.condition(step.boxes), {word: _ends(*ends) for word, ends in step.over.items()}
        if has_limit(goal) or not goal.names <= box.keys() <= self.scope.variables:
            raise InputError("boxes takes no limit, and over must give the two ends of each variable in it")
        for word, ends in box.items():
            for op, end, source in zip((">=", "<="), ends, step.over[word], strict=True):
                if end is not None:
                    self.require(node(op, name(word), parse(source)), f"{word} {op} {source}")
        given = tuple(h for h in self.context if h.names <= box.keys() and not has_limit(h))
        self.found.append(replace(self.obligation(goal, step.boxes), context=given, cover=(box, step.tree)))
        self.signs = self.signs.given(defined(goal))
        return goal

    # What the rules share.

    def theorem(self, id: str) -> Statement:
        if (found := NAMED.get(id) or self.theorems.get(id)) is None:
            hint = suggestion(id, [*NAMED, *self.theorems])
            raise InputError(f"{excerpt(id)} is neither a proved claim nor a fixed fact.{hint}")
        return found

    def instance(self, theorem: Statement, at: Mapping[str, str], title: str) -> Node:
        """The theorem's conclusion at these values. Its own proof has shown its formulas to be defined."""
        at = {in_ascii(word): value for word, value in at.items()}
        for word in at.keys() - set(theorem.variables):
            raise InputError(f"{title} has no variable {excerpt(word)}; it has {', '.join(theorem.variables)}")
        values = {}
        for word in theorem.variables:
            if word not in {*at, *self.scope.variables, *self.scope.definitions}:
                raise InputError(f'{title} needs a value for {word}; give it as in at = {{ {word} = "..." }}')
            with located(f"the value for {word} of {title}"):
                values[word] = self.scope.quantity(at.get(word, word))
            self.require_defined(values[word], at.get(word, word))
        for source, hypothesis in hypotheses(theorem):
            meaning = f", which there means {theorem.define[source]}" if source in theorem.define else ""
            self.require(within_limits(substitute(hypothesis, values)), f"the hypothesis {source} of {title}{meaning}")
        conclusion = within_limits(substitute(theorem.scope().condition(theorem.show), values))
        self.signs = self.signs.given(defined(conclusion))
        self.limits |= {*outer_limits(conclusion)}
        return conclusion

    def establish(self, condition: Node, source: str) -> Node:
        self.require_defined(condition, source)
        parts, typed = conjuncts(condition), conjuncts(parse(source))
        for index, part in enumerate(parts):
            self.require(part, text(typed[index]) if len(typed) == len(parts) > 1 else " ".join(source.split()))
        return condition

    def require_limits(self, formula: Node) -> None:
        for limit in outer_limits(formula):
            if limit not in self.limits:
                raise InputError(f"no tends step has shown that {excerpt(text(limit))} exists")

    def require_defined(self, formula: Node, source: str) -> None:
        self.require_limits(formula)
        for part in conjuncts(defined(formula)):
            if not self.signs.settle(part):
                self.require(part, f"{excerpt(text(part))}, for {' '.join(source.split())} to be defined")

    def require(self, condition: Node, need: str) -> None:
        for part in conjuncts(condition):
            if not self.signs.settle(part):
                if not any(self.gives(theorem, part) for theorem in self.ready):
                    self.found.append(self.obligation(part, need))
                self.signs = self.signs.given(part)

    def obligation(self, goal: Node, need: str) -> Obligation:
        return Obligation(
            self.place, need, goal, self.premises, self.context, self.signs, self.opaque, slope=self.slope
        )

    def gives(self, theorem: Statement, need: Node) -> bool:
        """Whether the need is the theorem's conclusion, and its hypotheses are known, all to the letter."""
        if not _reads_as(theorem.scope().condition(theorem.show), need):
            return False
        wanted = [part for _, hypothesis in hypotheses(theorem) for part in conjuncts(hypothesis)]
        return all(self.signs.settle(h) or any(_reads_as(h, fact) for fact in self.signs.true) for h in wanted)

    def assume(self, condition: Node) -> None:
        self.context += tuple(conjuncts(condition))
        self.signs = self.signs.given(condition)

    def require_new(self, word: str) -> None:
        if not is_name(word) or word == "pi" or word in self.scope.variables or word in self.scope.definitions:
            raise InputError(f"{excerpt(word)} is not a new name; choose another")


def _reads_as(first: Node, second: Node) -> bool:
    return first is second or (first.op == second.op and first.names == second.names and text(first) == text(second))


def _ends(low: str, high: str) -> Side:
    return None if low == "-inf" else rational(low), None if high == "inf" else rational(high)


def _falls_to_zero(bound: Node, word: str) -> Node:
    """What it takes for a bound C/y^a, C/log(y) or C/log(log(y)) to fall to 0."""
    y = name(word)
    if bound.op == "/" and word not in bound.args[0].names:
        growth = bound.args[1]
        if growth in (y, node("sqrt", y), node("log", y), node("log", node("log", y))):
            return TRUE
        if growth.op == "^" and growth.args[0] is y and word not in growth.args[1].names:
            return node(">", growth.args[1], ZERO)
    raise InputError(f"within must be C/{word}^a, C/log({word}) or C/log(log({word})), where C and a are constant")
