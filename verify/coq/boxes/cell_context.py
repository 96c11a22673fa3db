"""What is known at any point of a cell, and proofs that formulas equal the box checker's normal forms there."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce

from verify.arithmetic.ranges import Ranges
from verify.coq.boxes.trees import condition_of
from verify.coq.context import Context
from verify.coq.equalities import Equal, chained, in_arguments
from verify.coq.numbers.decider import Decider
from verify.coq.numbers.enclosures import inequalities
from verify.coq.numbers.reduction import exact_value
from verify.coq.stated_formulas import with_real_powers
from verify.coq.terms import Fact, Fun, Given, Hypothesis, Lazy, Term, apply, by_tactic, functions_of, parts_of
from verify.formula.tree import COMPARISONS, ZERO, Node, name, node, walk, with_part
from verify.kernel.boxes.cells import Box
from verify.kernel.boxes.forms import normal
from verify.kernel.boxes.steps import claims_of

_ARITHMETIC = ("+", "-", "neg", "*", "/")


@dataclass(frozen=True)
class CellContext:
    """A context at a point of a box. `known` has the `ends_of` that box."""

    known: Context
    box: Box
    _equal: dict[Node, Equal] = field(default_factory=dict, init=False)

    @cached_property
    def decider(self) -> Decider:
        """What decides conditions by their ranges on the box."""
        return Decider(self.known, self.box, self.known.facts)

    def bare(self) -> "CellContext":
        """The context in which only the ends of the box are known."""
        known = reduce(lambda so_far, end: so_far.given(end, self.known.facts[end]), ends_of(self.box), Context())
        return CellContext(known, self.box)

    def given(self, condition: Node, proof: Term) -> "CellContext":
        """The context with a condition, both as it stands and as the kernel holds it."""
        known = self.known.given(condition, proof)
        for pair in parts_of(condition, proof).items():
            for held in map(condition_of, claims_of(pair[:1])):
                known = known.given(held, Lazy(partial(self.follows, held, [pair])))
        return CellContext(known, self.box)

    def follows(self, goal: Node, given: Given) -> Term:
        """Prove a goal from the given facts by logic and linear arithmetic, with all sides in normal form."""
        given = list(given)
        if proof := dict(given).get(goal):
            return proof
        conditions = walk(goal, *(condition for condition, _ in given), into=lambda part: part.is_condition)
        sides = {side: self.equal(side) for part in conditions if part.op in COMPARISONS for side in part.args}
        changed = {side: equal for side, equal in sides.items() if equal.value is not side}
        given += [(node("==", side, equal.value), equal.explicit_proof) for side, equal in changed.items()]
        return by_tactic("lra", goal, given, hiding=[*changed, *_atoms(equal.value for equal in sides.values())])

    def equal(self, term: Node) -> Equal:
        """That a term equals its normal form."""
        if term not in self._equal:
            if term.op == "where":
                found = self.equal(term.args[0])
            else:
                found = self._choice(term) if term.op == "if" else in_arguments(term, self.equal)
                found = chained(term, found, self._outermost(found.value))
            self._equal[term] = found
        return self._equal[term]

    def _choice(self, term: Node) -> Equal:
        condition, then, otherwise = term.args
        held, first, second = normal(condition), self.equal(then), self.equal(otherwise)
        value, one, other = node("if", held, first.value, second.value), Hypothesis(held), Hypothesis(node("not", held))
        if value is term:
            return Equal(term)
        same = self.follows(node("iff", condition, held), [])
        pairs = condition, held, then, first.value, otherwise, second.value
        branches = Fun(one, first.explicit_proof), Fun(other, second.explicit_proof)
        return Equal(value, apply("same_if", *pairs, same, *branches))

    def _outermost(self, call: Node) -> Equal:
        """For a call whose arguments are normal."""
        if call.op == "power":
            return self._power(call)
        if (value := normal(call)) is call:
            return Equal(call)
        if call.op in _ARITHMETIC or call.op == "^":
            return Equal(value, Lazy(lambda: self._by_algebra(call, value)))
        has_range = call.op in Ranges.operations
        if step := exact_value(call) if has_range else self.decider.reduction.closed_form(call):
            return chained(call, step, self.equal(step.value))
        return Equal(value, self.decider.proof(node("==", call, value)))

    def _power(self, call: Node) -> Equal:
        """A real power, whose exponent may have become an integer."""
        base, exponent = call.args
        if exponent.op == "number" and exponent.label.q == 1:
            step = self.decider.reduction.power(call)
            return chained(call, step, self.equal(step.value))
        value = normal(base**exponent)
        return Equal(value, None if value.op == "^" else self.decider.proof(node("==", call, value)))

    def _by_algebra(self, call: Node, value: Node) -> Term:
        """That an arithmetic operation equals its normal form. The square of a root needs its argument's sign."""

        def is_square(x: Node) -> Fact:
            root, is_nonnegative = node("sqrt", x), self.decider.proof(node("<=", ZERO, x))
            return node("==", x, root * root), apply("eq_sym", apply("sqrt_sqrt", x, is_nonnegative))

        atoms = _atoms(call.args, _ARITHMETIC)
        squares = [atom.args[0] for atom in atoms if atom.op == "sqrt" and call.op == "^"]
        hiding = [*atoms, *_atoms(squares, _ARITHMETIC)]
        return by_tactic("same_form", node("==", call, value), map(is_square, squares), hiding=hiding)


def _atoms(formulas: Iterable[Node], through: Sequence[str] = ("+",)) -> list[Node]:
    """The largest parts that are not made by these operations, nor by multiplying with a number."""

    def is_open(part: Node) -> bool:
        return part.op in through or (part.op == "*" and part.args[0].op == "number")

    return [part for part in walk(*formulas, into=is_open) if not is_open(part)]


def ends_of(box: Box) -> list[Node]:
    """The inequalities that put each variable within its side of the box."""
    return [end for word, side in box.items() for end in inequalities(name(word), side)]


def everywhere(box: Box, conditions: Sequence[Node], prove: Callable[[CellContext], Term]) -> Term:
    """A function of the box's variables, of its `ends_of`, and of the conditions. Nothing else is known in it."""
    ends, others = ([Hypothesis(condition) for condition in group] for group in (ends_of(box), conditions))
    cell = CellContext(Context().assuming(ends), box)
    for condition, hypothesis in zip(conditions, others, strict=True):
        cell = cell.given(condition, hypothesis)
    return functions_of([*box, *ends, *others], prove(cell))


def replacing(condition: Node, old: Node, new: Node) -> Node:
    """The condition with `new` for the part `old`. A real power stays one, whatever its exponent becomes."""
    wanted = with_real_powers(old)
    return with_part(with_real_powers(condition), wanted, new)


def rewritten(condition: Node, old: Node, new: Node, equation: Term | None, proof: Term) -> Term:
    """The condition, from old = new and a proof of what `replacing` makes of it."""
    if equation is None:  # they are the same by definition
        return proof
    return apply("@eq_ind_r R", new, Fun(".part", replacing(condition, old, name(".part"))), proof, old, equation)
