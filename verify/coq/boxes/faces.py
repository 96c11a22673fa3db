"""The steps that go to a face of the cell, along which the form does not rise. The mean value theorem proves each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from verify.coq.boxes.cell_context import CellContext, ends_of, everywhere
from verify.coq.boxes.trees import Tree, condition_of
from verify.coq.calculus.slopes import continuity_proof, slope_proof
from verify.coq.stated_formulas import at_values, with_real_powers
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fact, Fun, Hypothesis, Term, apply, by_tactic, functions_of
from verify.formula.derivative import continuous, slope, smooth
from verify.formula.tree import ZERO, Node, conjuncts, name, node, number, substitute
from verify.kernel.boxes.cells import Box
from verify.kernel.boxes.steps import apply_step

Prove = Callable[[CellContext, Tree], Term]
Point = Mapping[str, Node]  # the variables that have another value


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

        def is_continuous(cell: CellContext) -> Term:
            return continuity_proof(_with(cell, continuous(formula, word)).known, formula, word)

        def has_slope(cell: CellContext) -> Term:
            cell = _with(cell, smooth(formula, word))
            exists = slope_proof(cell.known, formula, word)
            signed = cell.follows(sign, [(tree.condition, prove(cell, tree))])
            return apply("@conj", node("has_slope", formula, name(word), rate), sign, exists, signed)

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

        functions = (Fun(t.label, at_values(f, there)) for f in (self.formula, slope(self.formula, self.word)))
        proof = apply(
            "falls_between" if self.end else "rises_between",
            *(*functions, low, high, _ordered(node("<=", low, high), ends)),
            *(on_the_way("<=", self.continuity, False), on_the_way("<", self.slope, True)),
        )
        values = (at_values(self.formula, {**point, self.word: end}) for end in (low, high))
        return node(">=" if self.end else "<=", *values), proof


def from_face(cell: CellContext, tree: Tree, prove: Prove) -> Term:
    """Prove a tree's condition from its truth on a face, to which one variable after the other goes."""
    *slopes, last = tree.parts
    point, facts, ends = dict[str, Node](), list[Fact](), _ends(cell)
    for (word, end), part in zip(_faces(tree, tree.numbers).items(), slopes, strict=True):
        monotone = _Monotone.of(tree.condition.args[0], word, end, part, prove)
        facts.append(monotone.between(point, *_way(cell.box, word, end, name(word)), ends))
        point[word] = number(cell.box[word][end])
    return cell.follows(tree.condition, [*facts, _on_face(last, point, ends, prove)])


def along_paths(cell: CellContext, tree: Tree, prove: Prove) -> Term:
    """`from_face`, where the slope's sign needs what is given. That falls towards the point, so holds on the way."""
    *falling, rising, last = tree.parts
    [(word, end)], ends = _faces(tree, tree.numbers[:1]).items(), _ends(cell)
    kept = [
        (condition, _Monotone.of(condition.args[0], word, 1 - end, part, prove))
        for condition, part in zip(map(condition_of, rising.goal.given), falling, strict=True)
    ]

    def given(t: Node, facts: Sequence[Fact]) -> list[Term]:
        way = (name(word), t) if end else (t, name(word))
        proofs = []
        for condition, monotone in kept:
            order, here = monotone.between({}, *way, facts), (with_real_powers(condition), cell.known.proof(condition))
            proofs.append(by_tactic("lra", at_values(condition, {word: t}), [here, order], hiding=order[0].args))
        return proofs

    monotone = _Monotone.of(tree.condition.args[0], word, end, rising, prove)
    order = monotone.between({}, *_way(cell.box, word, end, name(word)), ends, given)
    return cell.follows(tree.condition, [order, _on_face(last, {word: number(cell.box[word][end])}, ends, prove)])


def from_corner(cell: CellContext, tree: Tree, prove: Prove) -> Term:
    """Prove a tree's condition for a convex form in one variable, whose slope rises from the corner too."""
    if len(tree.parts) > 2:
        raise NotExportedError("it has a step on a box by convexity in several variables")
    step, (slope_there, value_there) = f"f{tree.step[1:]}", tree.parts
    rate, _ = apply_step(step, tree.goal)
    bend, _ = apply_step(step, rate)
    return from_face(cell, replace(tree, parts=(Tree(step, rate, (Tree("r", bend), slope_there)), value_there)), prove)


def _faces(tree: Tree, numbers: Sequence[int]) -> dict[str, int]:
    return {tree.goal.cell.words[face // 2]: face % 2 for face in numbers}


def _way(box: Box, word: str, end: int, to: Node) -> tuple[Node, Node]:
    """The lower and upper ends of the way from one end of a variable's side to a value."""
    return (to, number(box[word][1])) if end else (number(box[word][0]), to)


def _on_face(tree: Tree, point: Point, ends: Sequence[Fact], prove: Prove) -> Fact:
    box = tree.goal.cell.box
    return at_values(tree.condition, point), _at(everywhere(box, [], lambda cell: prove(cell, tree)), box, point, ends)


def _at(proof: Term, box: Box, point: Point, facts: Sequence[Fact]) -> Term:
    """What holds `everywhere` in a box, at a point that the facts place in it."""
    values = (point.get(word, name(word)) for word in box)
    return apply(proof, *values, *(_ordered(substitute(end, point), facts) for end in ends_of(box)))


def _ordered(comparison: Node, facts: Sequence[Fact]) -> Term:
    return dict(facts).get(comparison) or by_tactic("lra", comparison, facts if comparison.names else ())


def _ends(cell: CellContext) -> list[Fact]:
    return [(end, cell.known.facts[end]) for end in ends_of(cell.box)]


def _inside(box: Box, word: str) -> list[Node]:
    return [node("<", *end.args) for end in ends_of({word: box[word]})]


def _with(cell: CellContext, conditions: Node) -> CellContext:
    """The context with these conditions, decided by their ranges. Each may need those before it."""
    return reduce(lambda so_far, part: so_far.given(part, so_far.decider.proof(part)), conjuncts(conditions), cell)
