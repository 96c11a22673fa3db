"""The steps that go to a face of the cell, along which the form does not rise. The mean value theorem proves each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from verify.coq.boxes.places import Place, ends_of, everywhere
from verify.coq.boxes.trees import Tree, condition_of
from verify.coq.calculus.slopes import Along
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Term, apply, by_tactic, functions_of
from verify.coq.unexpanded import with_real_powers
from verify.formula.derivative import continuous, slope, smooth
from verify.formula.tree import ZERO, Node, conjuncts, name, node, number, substitute
from verify.kernel.boxes.cells import Box
from verify.kernel.boxes.steps import applied

Prove = Callable[[Place, Tree], Term]
Point = Mapping[str, Node]  # the variables that have another value
Fact = tuple[Node, Term]


@dataclass(frozen=True)
class _Monotone:
    """A formula that does not fall on the way from one end of a variable, with proofs for `everywhere` in a box."""

    formula: Node
    word: str
    end: int
    box: Box
    continuity: Term
    slope: Term  # it also needs the variable to be strictly inside its side, and then what its goal is given

    @classmethod
    def of(cls, formula: Node, word: str, end: int, tree: Tree, prove: Prove) -> "_Monotone":
        """The tree is that of the slope."""
        box, rate = tree.goal.cell.box, slope(formula, word)
        sign = node("<=" if end else ">=", rate, ZERO)

        def is_continuous(place: Place) -> Term:
            return Along.of(_with(place, continuous(formula, word)).known, formula, word).is_continuous(formula)

        def has_slope(place: Place) -> Term:
            place = _with(place, smooth(formula, word))
            exists = (
                node("has_slope", formula, name(word), rate),
                Along.of(place.known, formula, word).has_slope(formula),
            )
            signed = place.follows(sign, [(tree.condition, prove(place, tree))])
            return apply("@conj", exists[0], sign, exists[1], signed)

        conditions = [*_inside(box, word), *map(condition_of, tree.goal.given)]
        return cls(formula, word, end, box, everywhere(box, [], is_continuous), everywhere(box, conditions, has_slope))

    def between(
        self,
        point: Point,
        low: Node,
        high: Node,
        ends: Sequence[Fact],
        given: Callable[[Node, Sequence[Fact]], list[Term]] = lambda _, __: [],
    ) -> Fact:
        """The order of its values where the variable is `low` and `high`, which `ends` place in the box.

        `given` proves what the slope's goal is given, at a value between them.
        """
        t = name(f".t{len(ends)}")
        there = {**point, self.word: t}

        def on_the_way(op: str, proof: Term, is_slope: bool) -> Term:
            steps = [(condition, Hypothesis(condition)) for condition in (node(op, low, t), node(op, t, high))]
            facts, inside = [*ends, *steps], _inside(self.box, self.word) if is_slope else []
            others = [*(_ordered(substitute(c, there), facts) for c in inside), *(given(t, facts) if is_slope else ())]
            return functions_of([t.label, *(h for _, h in steps)], apply(_at(proof, self.box, there, facts), *others))

        functions = (Fun(t.label, _value(f, there)) for f in (self.formula, slope(self.formula, self.word)))
        proof = apply(
            "falls_between" if self.end else "rises_between",
            *(*functions, low, high, _ordered(node("<=", low, high), ends)),
            *(on_the_way("<=", self.continuity, False), on_the_way("<", self.slope, True)),
        )
        values = (_value(self.formula, {**point, self.word: end}) for end in (low, high))
        return node(">=" if self.end else "<=", *values), proof


def from_face(place: Place, tree: Tree, prove: Prove) -> Term:
    """One variable after the other goes to its end."""
    *slopes, last = tree.parts
    point, facts, ends = dict[str, Node](), list[Fact](), _ends(place)
    for (word, end), part in zip(_faces(tree, tree.numbers).items(), slopes, strict=True):
        monotone = _Monotone.of(tree.condition.args[0], word, end, part, prove)
        facts.append(monotone.between(point, *_way(place.box, word, end, name(word)), ends))
        point[word] = number(place.box[word][end])
    return place.follows(tree.condition, [*facts, _on_face(last, point, ends, prove)])


def along_paths(place: Place, tree: Tree, prove: Prove) -> Term:
    """What is given at the point is true on the way to it, since it falls there."""
    *falling, rising, last = tree.parts
    [(word, end)], ends = _faces(tree, tree.numbers[:1]).items(), _ends(place)
    kept = [
        (condition, _Monotone.of(condition.args[0], word, 1 - end, part, prove))
        for condition, part in zip(map(condition_of, rising.goal.given), falling, strict=True)
    ]

    def given(t: Node, facts: Sequence[Fact]) -> list[Term]:
        way = (name(word), t) if end else (t, name(word))
        orders = [(condition, one.between({}, *way, facts)) for condition, one in kept]
        return [
            by_tactic(
                "lra", _value(c, {word: t}), [(with_real_powers(c), place.known.proof(c)), order], hiding=order[0].args
            )
            for c, order in orders
        ]

    monotone = _Monotone.of(tree.condition.args[0], word, end, rising, prove)
    order = monotone.between({}, *_way(place.box, word, end, name(word)), ends, given)
    return place.follows(tree.condition, [order, _on_face(last, {word: number(place.box[word][end])}, ends, prove)])


def from_corner(place: Place, tree: Tree, prove: Prove) -> Term:
    """In one variable, the slope of a convex form rises from the corner too."""
    if len(tree.parts) > 2:
        raise NotExportedError("it has a step on a box by convexity in several variables")
    step, (slope_there, value_there) = f"f{tree.step[1:]}", tree.parts
    rate, _ = applied(step, tree.goal)
    bend, _ = applied(step, rate)
    return from_face(place, replace(tree, parts=(Tree(step, rate, (Tree("r", bend), slope_there)), value_there)), prove)


def _faces(tree: Tree, numbers: Sequence[int]) -> dict[str, int]:
    return {tree.goal.cell.words[face // 2]: face % 2 for face in numbers}


def _way(box: Box, word: str, end: int, to: Node) -> tuple[Node, Node]:
    """Its lower and upper ends."""
    return (to, number(box[word][1])) if end else (number(box[word][0]), to)


def _on_face(tree: Tree, point: Point, ends: Sequence[Fact], prove: Prove) -> Fact:
    box = tree.goal.cell.box
    return _value(tree.condition, point), _at(everywhere(box, [], lambda place: prove(place, tree)), box, point, ends)


def _at(proof: Term, box: Box, point: Point, facts: Sequence[Fact]) -> Term:
    """What holds `everywhere` in a box, at a point that the facts place in it."""
    values = (point.get(word, name(word)) for word in box)
    return apply(proof, *values, *(_ordered(substitute(end, point), facts) for end in ends_of(box)))


def _ordered(comparison: Node, facts: Sequence[Fact]) -> Term:
    return dict(facts).get(comparison) or by_tactic("lra", comparison, facts if comparison.names else ())


def _value(formula: Node, point: Point) -> Node:
    return substitute(with_real_powers(formula), point)


def _ends(place: Place) -> list[Fact]:
    return [(end, place.known.facts[end]) for end in ends_of(place.box)]


def _inside(box: Box, word: str) -> list[Node]:
    return [node("<", *end.args) for end in ends_of({word: box[word]})]


def _with(place: Place, conditions: Node) -> Place:
    """Each may need those before it."""
    return reduce(lambda so_far, part: so_far.given(part, so_far.decider.proof(part)), conjuncts(conditions), place)
