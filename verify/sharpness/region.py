"""A problem as the box checker sees it: two sides, a box, and what is given. The lower end of a factor trusts this."""

from dataclasses import dataclass, replace

from flint import arb, fmpq

from verify.arithmetic.rounding import bits_for
from verify.claims.problem import Problem
from verify.enclosures.balls import precision
from verify.formula.domain import defined, is_whole
from verify.formula.evaluator import decompiled
from verify.formula.tree import TWO, Node, conjunction, conjuncts, name, node, number, substitute, walk
from verify.kernel.boxes.cells import Box, Cell, Side
from verify.kernel.boxes.check import holds_on
from verify.kernel.boxes.forms import Form, names, normal
from verify.kernel.boxes.steps import Inequality, claims_of


@dataclass(frozen=True)
class Region:
    """Every admissible point at which both sides have a value lies in `box`, and meets `given`."""

    left: Node
    right: Node
    box: Box
    given: tuple[Node, ...]
    integers: frozenset[str]
    squared: frozenset[str]  # these coordinates stand for the square of the variable

    @property
    def is_empty(self) -> bool:
        """Whether the hypotheses leave some variable no value."""
        return any(low is not None and high is not None and low > high for low, high in self.box.values())

    def scaled(self, t: fmpq, op: str = ">=") -> Node:
        """That left ≥ t·right, or left > t·right."""
        return node(op, self.left, number(t) * self.right)

    def shows(self, goal: Node, tree: str) -> bool:
        """Whether the box checker accepts the tree as a proof of the goal on this region."""
        return holds_on(self.box, self.given, goal, tree, self.integers)

    def knowing(self, lower: fmpq | None) -> "Region":
        """With a confirmed lower end of the factor among what is given, if it is at least 1."""
        return self if lower is None or lower < 1 else replace(self, given=(*self.given, self.scaled(lower)))


def working_bits(digits: int) -> int:
    """The precision at which a factor of so many digits is sought and checked."""
    return bits_for(2 * digits + 24)


def region(problem: Problem, digits: int) -> Region:
    """The region of a problem that shows left >= right.

    A variable x ≥ 0 that both sides know only as x² gives way to x², so that a 0/0 at x = 0 is of first order.
    """
    sides = [decompiled(side) for side in problem.parts[0].comparison.args]
    hypotheses = [decompiled(h) for h in problem.hypotheses]
    constraints = [claim.form for claim in claims_of(_with_domains(hypotheses, sides)) if isinstance(claim, Inequality)]
    with precision(working_bits(digits)):
        box = _narrowed_box(dict.fromkeys(problem.variables, (None, None)), constraints)
    squared = {
        word: node("sqrt", name(word))
        for word, (low, _) in box.items()
        if low is not None and low >= 0 and word not in problem.integers and _is_even(sides, word)
    }
    for word in squared:
        low, high = (None if end is None else end * end for end in box[word])
        box[word] = low, high
    for word in problem.integers:
        low, high = box[word]
        box[word] = None if low is None else fmpq(low.ceil()), None if high is None else fmpq(high.floor())
    left, right, *hypotheses = (substitute(formula, squared) for formula in (*sides, *hypotheses))
    return Region(left, right, box, _with_domains(hypotheses, [left, right]), problem.integers, frozenset(squared))


def _with_domains(hypotheses: list[Node], sides: list[Node]) -> tuple[Node, ...]:
    return tuple(conjuncts(conjunction(*hypotheses, *map(defined, (*hypotheses, *sides)))))


def _is_even(sides: list[Node], word: str) -> bool:
    uses = [part for part in walk(node(">=", *map(normal, sides))) if name(word) in part.args]
    return all(use.op == "^" and is_whole(use.args[1]) and use.args[1].label.p % 2 == 0 for use in uses)


def _narrowed_box(box: dict[str, Side], constraints: list[Form]) -> dict[str, Side]:
    """Bound each variable that is a term of a constraint, or whose square is, by the ranges of the other terms."""
    for _ in range(len(box) + 1):
        for form in constraints:
            for word in sorted(names([form])):
                box[word] = _meet(box[word], _implied(form, word, box))
    return box


def _implied(form: Form, word: str, box: Box) -> Side:
    for atom in (name(word), name(word) ** TWO):
        if atom in form:
            most = _upper_bound({other: c for other, c in form.items() if other is not atom}, box)
            if most is not None and atom.op == "name":
                return (-most / form[atom], None) if form[atom] > 0 else (None, -most / form[atom])
            if most is not None and form[atom] < 0 and (square := -most / form[atom]) >= 0:
                exact = square.p.is_square() and square.q.is_square()
                root = square.sqrt() if exact else arb(square).sqrt().upper().fmpq()
                return -root, root
    return None, None


def _upper_bound(form: Form, box: Box) -> fmpq | None:
    """An upper bound, exact in the terms that are rational or a variable."""
    total = fmpq(0)
    for atom, c in form.items():
        if atom.op == "name":
            end = box[atom.label][c > 0]
        else:
            bound = Cell(box, box).ranges.value(atom)[c > 0]
            end = bound.fmpq() if abs(bound) < 1e300 and not 0 < abs(bound) < 1e-300 else None
        if end is None:
            return None
        total += c * end
    return total


def _meet(first: Side, second: Side) -> Side:
    lows, highs = ([x for x in ends if x is not None] for ends in zip(first, second, strict=True))
    return max(lows, default=None), min(highs, default=None)
