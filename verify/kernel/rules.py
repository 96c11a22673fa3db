"""The rules: from a statement and a script to the obligations that, all met, make the statement a theorem.

The goal comes from the statement alone, so a wrong script can fail but cannot mislead. Every fact is defined and true
at every point that meets the hypotheses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from verify.claims.claim import Statement
from verify.claims.scope import Scope, signature, within_limits
from verify.claims.script import Script, Step, numbered
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.decimals import rational
from verify.formula.derivative import continuous, derivative, smooth
from verify.formula.domain import defined, is_integer
from verify.formula.parser import is_name, parse
from verify.formula.text import text
from verify.formula.tree import ONE, TRUE, ZERO, Node, conjunction, has_limit, name, node, substitute, walk
from verify.kernel.boxes.cells import Side
from verify.kernel.inferences import Induction, Inference, MeanValue, Supposed, Tends
from verify.kernel.obligation import Obligation
from verify.kernel.state import ProofState, Theorems, hypotheses
from verify.kernel.sums import unfolded

MAX_STEPS, MAX_NESTING = 500, 20  # in one list; of lists in lists
_WITH_INNER_STEPS = ("suppose", "induction", "mean_value", "tends")


def obligations(statement: Statement, script: Script, theorems: Theorems) -> list[Obligation]:
    """What remains to be checked for the script to prove the statement from `theorems`, which must be proved.

    Raises InputError for a script that breaks a rule's form.
    """
    return run_script(statement, script, theorems).obligations


def run_script(statement: Statement, script: Script, theorems: Theorems) -> "Block":
    """The proof after its last step, with what it owes and its record."""
    block = begin(statement, theorems, script)
    block.run(script[len(_opening(script)) :], "", statement.scope().condition(statement.show), statement.show)
    return block


def begin(statement: Statement, theorems: Theorems, script: Script = ()) -> "Block":
    """A proof with the hypotheses in force, and no goal shown yet.

    Each hypothesis must be defined where those before it hold. The script's steps with `defines` may show that.
    """
    _refuse_hidden_limits(statement)
    block = Block(statement.scope(), theorems, show=statement.show)
    block.steps(list(numbered(_opening(script))))
    if unknown := {step.defines for step in script if step.defines}.difference(statement.hypotheses):
        raise InputError(f"defines must repeat a hypothesis, and {excerpt(min(unknown))} is none")
    for source, hypothesis in hypotheses(statement):
        early = [(number, step) for number, step in numbered(script) if step.defines == source]
        block.premises = tuple(block.steps(early).values())
        block.place = "the hypotheses"
        block.require_defined(hypothesis, source)
        block.assume(hypothesis)
    block.premises = ()
    return block


def _refuse_hidden_limits(statement: Statement) -> None:
    """Raise InputError for a limit in a hypothesis, or inside a derivative or an integral.

    No point can be certified to meet a hypothesis with a limit, so such a proof might be of nothing. A derivative or an
    integral is written out, which may drop a limit that does not exist.
    """
    scope, show = statement.scope(), parse(statement.show)
    if scope.has_limit(*statement.hypotheses):
        raise InputError("no proof may rest on a limit in a hypothesis; write its value out")
    bodies = [scope.definitions[head].body for head in scope.uses(show) & scope.definitions.keys()]
    if any(part.op in ("diff", "integral") and scope.has_limit(text(part)) for part in walk(show, *bodies)):
        raise InputError("no proof may rest on a limit inside diff or integral; write its value out")


def _opening(script: Script) -> Script:
    """The first steps, as far as they only name things."""
    return tuple(takewhile(lambda step: (step.let or step.lemmas) and not (step.by or step.defines), script))


@dataclass(kw_only=True)
class Block(ProofState):
    """A proof, or the part of one inside another step. It has a method for each rule, named as in a script."""

    show: str  # what a `suppose` shows unless it says otherwise

    def run(self, script: Script, prefix: str, goal: Node, source: str) -> None:
        """Take the steps, then show the goal from those that no other step has named."""
        unused = self.steps([(number, step) for number, step in numbered(script, prefix) if not step.defines])
        self.place = f"the end of step {prefix[:-1]}" if prefix else "the conclusion"
        self.premises, self.opaque = tuple(unused.values()), frozenset()
        self.establish(goal, source)

    def steps(self, script: Sequence[tuple[str, Step]]) -> dict[str, Node]:
        """Take numbered steps. Returns the facts that no `have` has drawn on."""
        unused: dict[str, Node] = {}
        for number, step in script:
            if len(script) > MAX_STEPS or number.count(".") > MAX_NESTING:
                raise InputError(
                    f"a proof has at most {MAX_STEPS} steps, nested {MAX_NESTING} deep; split it into lemmas"
                )
            self.place = f"step {number}" + (f" ({step.id})" if step.id else "")
            with located(self.place):
                by = list(unused)[-1:] if step.by is None else [step.by] if isinstance(step.by, str) else step.by
                fact = self.take(step, by, number)
            if step.have and not (step.suppose or step.induction):
                unused = {key: old for key, old in unused.items() if key not in by}
            if fact is not TRUE:
                self.facts[step.id or number] = unused[step.id or number] = fact
        return unused

    def take(self, step: Step, by: Sequence[str], number: str) -> Node:
        """Apply a step's rule, with the facts named in `by` as its premises. Returns the fact that it adds."""
        if step.id in self.facts:
            raise InputError("an earlier step has this id; choose another")
        if any(inner.defines for inner in step.steps):
            raise InputError("a step inside another cannot have 'defines'")
        for key in by:
            if key not in self.facts:
                raise InputError(f"no earlier step in reach has the id {excerpt(key)}.{suggestion(key, self.facts)}")
        self.premises = tuple(self.facts[key] for key in by)
        self.opaque = frozenset(map(self.scope.quantity, step.opaque))
        rule = getattr(self, step.rule)
        fact: Node = rule(step, number) if step.rule in _WITH_INNER_STEPS else rule(step)
        self.learn(fact)
        return fact

    # The rules. Each returns the fact that it adds.

    def let(self, step: Step) -> Node:
        """Define abbreviations, whose names must be new."""
        for key in step.let:
            self.require_new(signature(key)[0])
        self.scope = Scope(self.scope.variables, {**self.scope.definitions, **Scope.of((), step.let).definitions})
        return TRUE

    def lemmas(self, step: Step) -> Node:
        """List theorems, each of which meets any later need that is its conclusion to the letter."""
        for id in step.lemmas:
            self.theorem(id)  # refuses an unknown one
        self.listed += step.lemmas
        return TRUE

    def have(self, step: Step) -> Node:
        """A condition that follows from the premises and the hypotheses."""
        return self.establish(self.scope.condition(step.have), step.have)

    def use(self, step: Step) -> Node:
        """A theorem's conclusion at given values; or with `have`, a condition that follows from it."""
        fact = self.instance(step.use, step.at)
        if not step.have:
            return fact
        self.premises += (fact,)
        self.learn(fact)
        return self.have(step)

    def suppose(self, step: Step, number: str) -> Node:
        """An implication, whose conclusion the inner steps reach with its premise assumed."""
        source = step.have or self.show
        condition, goal = self.scope.condition(step.suppose), self.scope.condition(source)  # so no inner name gets out
        self.require_defined(condition, step.suppose)
        inner = replace(self, facts=dict(self.facts), record=(), show=source)
        inner.assume(condition)
        inner.run(step.steps, f"{number}.", goal, source)
        self.note(fact := node("implies", condition, goal), Supposed(inner.record))
        return fact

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
        self.note(goal, Induction(word, start, base.record, inner.record))
        self.put_in_force(defined(goal))
        return goal

    def identity(self, step: Step) -> Node:
        """An equation between two formulas with the same normal form."""
        equation = self.scope.condition(step.identity)
        if equation.op != "==":
            raise InputError("an identity is one equation, LEFT == RIGHT")
        self.require_defined(equation, step.identity)
        self.owe(replace(self.obligation(equation, step.identity), is_identity=True))
        return equation

    def mean_value(self, step: Step, number: str) -> Node:
        """For a ≤ b, a point t of [a, b], inside it if a < b, with g(b) − g(a) = g′(t)·(b − a)."""
        a, b = map(self.scope.quantity, step.between)
        self.establish(node("<=", a, b), " <= ".join(step.between))
        self.require_new(step.point)
        self.scope, t = self.scope.opened([step.point]), name(step.point)
        g, apart = self.scope.quantity(step.mean_value), node("<", a, b)
        inside = conjunction(node("<", a, t), node("<", t, b))
        before, self.record = self.record, ()
        self.assume(conjunction(node("<=", a, t), node("<=", t, b)))  # nothing else is known of t yet

        place, premises, opaque = self.place, self.premises, self.opaque
        shown = self.steps(list(numbered(step.steps, f"{number}."))).values()
        self.place, self.premises, self.opaque = place, (*premises, *shown), opaque
        self.require_limits(g)
        if self.signs.settle(apart):  # then the ends need no derivative
            self.require(continuous(g, step.point), f"{step.mean_value} to be continuous on the whole interval")
            self.assume(inside)
        self.require(smooth(g, step.point), f"{step.mean_value} to be differentiable on the whole interval")

        rise = substitute(g, {step.point: b}) - substitute(g, {step.point: a})
        slope = derivative(g, step.point)
        self.slope = slope.args[0] if slope.op == "where" else slope
        fact = within_limits(node("==", rise, slope * (b - a)))
        self.record = (*before, Inference(fact, MeanValue(g, step.point, (a, b), slope, self.record)))
        self.put_in_force(node("implies", apart, inside))
        self.require_defined(slope, f"the derivative of {step.mean_value}")
        return fact

    def tends(self, step: Step, number: str) -> Node:
        """If |f(y) − L| ≤ C/g(y) for every y from a start on, and g grows without bound, then f tends to L.

        If f(y) ≤ B there too, then L ≤ B.
        """
        word, inner = step.point, self.forgetting(step.point)
        if not is_name(word) or word == "pi":
            raise InputError(f"{excerpt(word)} is not a name; choose another")
        inner.scope = self.scope.opened([word])

        def constant(source: str) -> Node:
            found = inner.scope.quantity(source)
            if word in found.names:
                raise InputError(f"{excerpt(source)} must not depend on {word}")
            self.require_defined(found, source)
            return found

        start, value = constant(step.start), constant(step.to)
        f, bound = inner.scope.quantity(step.tends), inner.scope.quantity(step.within)  # before any inner `let`
        limit = node("limit", f, name(word))
        goal, fact = conjunction(node("<=", -bound, f - value), node("<=", f - value, bound)), node("==", limit, value)
        inner.show = f"-({step.within}) <= ({step.tends}) - ({step.to}) <= {step.within}"
        if step.at_most:
            most = constant(step.at_most)
            goal, fact = conjunction(goal, node("<=", f, most)), conjunction(fact, node("<=", value, most))
            inner.show += f" and ({step.tends}) <= ({step.at_most})"
        self.require(_falls_to_zero(bound, word), f"{step.within} to fall to 0")
        inner.assume(node(">=", name(word), start))
        inner.run(step.steps, f"{number}.", goal, inner.show)
        self.limits |= {limit}
        self.note(fact, Tends(word, bound, goal, inner.record))
        return fact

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
        self.owe(replace(self.obligation(goal, step.boxes), context=given, cover=(box, step.tree)))
        self.learn(defined(goal))
        return goal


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
