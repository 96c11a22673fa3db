"""A point of a cell, with what is known there. At such a place a formula equals the kernel's normal form of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

from verify.arithmetic.ranges import Ranges
from verify.coq.boxes.trees import condition_of
from verify.coq.enclosures import inequalities
from verify.coq.known import Known
from verify.coq.numbers import Decider
from verify.coq.reduction import chained, exact_value, in_arguments
from verify.coq.terms import Equal, Fun, Given, Hypothesis, Later, Term, apply, by_tactic, functions_of, parts_of
from verify.coq.unexpanded import with_real_powers
from verify.formula.tree import COMPARISONS, ZERO, Node, name, node, rewrite, walk
from verify.kernel.boxes.cells import Box
from verify.kernel.boxes.forms import normal
from verify.kernel.boxes.steps import claims_of

_ARITHMETIC = ("+", "-", "neg", "*", "/")


@dataclass(frozen=True)
class Place:
    """`known` has the `ends_of` the box."""

    known: Known
    box: Box
    _equal: dict[Node, Equal] = field(default_factory=dict, init=False)

    @cached_property
    def decider(self) -> Decider:
        return Decider(self.known, self.box, self.known.facts)

    def bare(self) -> "Place":
        """Where only the ends of the box are known."""
        known = reduce(lambda so_far, end: so_far.given(end, self.known.facts[end]), ends_of(self.box), Known())
        return Place(known, self.box)

    def given(self, condition: Node, proof: Term) -> "Place":
        """With a condition, both as it stands and as the kernel holds it."""
        known = self.known.given(condition, proof)
        for pair in parts_of(condition, proof).items():
            for held in map(condition_of, claims_of(pair[:1])):
                known = known.given(held, Later(lambda held=held, pair=pair: self.follows(held, [pair])))  # type: ignore[misc]
        return Place(known, self.box)

    def follows(self, goal: Node, given: Given) -> Term:
        """By logic and linear arithmetic, once the sides of each comparison are in normal form."""
        given = list(given)
        if proof := dict(given).get(goal):
            return proof
        conditions = walk(goal, *(condition for condition, _ in given), into=lambda part: part.is_condition)
        sides = {side: self.equal(side) for part in conditions if part.op in COMPARISONS for side in part.args}
        changed = {side: equal for side, equal in sides.items() if equal.value is not side}
        given += [
            (node("==", side, value), proof or apply("@eq_refl R", value)) for side, (value, proof) in changed.items()
        ]
        return by_tactic("lra", goal, given, hiding=[*changed, *_atoms(equal.value for equal in sides.values())])

    def equal(self, term: Node) -> Equal:
        """Its normal form."""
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
        branches = (Fun(h, e.proof or apply("@eq_refl R", e.value)) for h, e in ((one, first), (other, second)))
        return Equal(
            value, apply("same_if", condition, held, then, first.value, otherwise, second.value, same, *branches)
        )

    def _outermost(self, call: Node) -> Equal:
        """For a call whose arguments are normal."""
        if call.op == "power":
            return self._power(call)
        if (value := normal(call)) is call:
            return Equal(call)
        if call.op in _ARITHMETIC or call.op == "^":
            return Equal(value, Later(lambda: self._by_algebra(call, value)))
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
        """The square of a root needs its argument's sign."""
        atoms = _atoms(call.args, _ARITHMETIC)
        roots = [atom for atom in atoms if atom.op == "sqrt"] if call.op == "^" else []
        squares = [
            (
                node("==", root.args[0], root * root),
                apply("eq_sym", apply("sqrt_sqrt", root.args[0], self.decider.proof(node("<=", ZERO, root.args[0])))),
            )
            for root in roots
        ]
        equation = node("==", call, value)
        return by_tactic(
            "same_form", equation, squares, hiding=[*atoms, *_atoms([root.args[0] for root in roots], _ARITHMETIC)]
        )


def _atoms(formulas: Iterable[Node], through: Sequence[str] = ("+",)) -> list[Node]:
    """The largest parts that are not made by these operations, nor by multiplying with a number."""

    def is_open(part: Node) -> bool:
        return part.op in through or (part.op == "*" and part.args[0].op == "number")

    return [part for part in walk(*formulas, into=is_open) if not is_open(part)]


def ends_of(box: Box) -> list[Node]:
    return [end for word, side in box.items() for end in inequalities(name(word), side)]


def everywhere(box: Box, conditions: Sequence[Node], prove: Callable[[Place], Term]) -> Term:
    """A function of the box's variables, of its `ends_of`, and of the conditions. Nothing else is known in it."""
    ends, others = ([Hypothesis(condition) for condition in group] for group in (ends_of(box), conditions))
    known = reduce(lambda so_far, pair: so_far.given(*pair), zip(ends_of(box), ends, strict=True), Known())
    place = reduce(lambda so_far, pair: so_far.given(*pair), zip(conditions, others, strict=True), Place(known, box))
    return functions_of([*box, *ends, *others], prove(place))


def replacing(condition: Node, old: Node, new: Node) -> Node:
    """A real power stays one, whatever its exponent becomes."""
    wanted = with_real_powers(old)
    return rewrite(with_real_powers(condition), lambda part: new if part is wanted else part)


def rewritten(condition: Node, old: Node, new: Node, equation: Term | None, proof: Term) -> Term:
    """The condition, from old = new and a proof of what `replacing` makes of it."""
    if equation is None:  # they are the same by definition
        return proof
    return apply("@eq_ind_r R", new, Fun(".part", replacing(condition, old, name(".part"))), proof, old, equation)
