"""The steps of a tree. The kernel says which goals each leaves; here is why they suffice."""

from collections.abc import Callable

from verify.coq.algebra.certificates import by_search
from verify.coq.boxes import faces
from verify.coq.boxes.cell_context import CellContext, ends_of, replacing, rewritten
from verify.coq.boxes.leaves import leaf, searched
from verify.coq.boxes.trees import Tree, condition_of, trees_of
from verify.coq.context import Context
from verify.coq.equalities import branch, on_branch
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fact, Fun, Hypothesis, Term, apply
from verify.formula.domain import defined
from verify.formula.tree import COMPARISONS, Node, conjuncts, name, node, number
from verify.kernel.boxes.steps import Inequality, apply_step, claim_of, switches
from verify.kernel.obligation import Obligation


def shown_on_box(obligation: Obligation) -> Node:
    """What a step on a box proves: that its goal has a value, and is true."""
    return node("and", defined(obligation.goal), obligation.goal)


def on_box(known: Context, obligation: Obligation) -> Term:
    """Prove `shown_on_box`, where the ends of the obligation's box and its context are known."""
    assert obligation.cover
    trees, box = trees_of(obligation), obligation.cover[0]
    known = known.proving(ends_of(box), _within)
    cell = CellContext(known, box)
    for part in (part for condition in obligation.context for part in conjuncts(condition)):
        cell = cell.given(part, known.proof(part))
    for part in (need for one in conjuncts(obligation.goal) for need in (*conjuncts(defined(one)), one)):
        if cell.known.signs.settle(part):
            proof = cell.known.proof(part)
        elif tree := next((tree for tree in trees if tree.goal.claim == claim_of(part)), None):
            proof = cell.follows(part, [_fact(cell, tree)])
        else:
            proof = by_search(cell.known, part)
        cell = cell.given(part, proof)
    return cell.known.proof(shown_on_box(obligation))


def _within(known: Context, end: Node) -> Term:
    """Prove one end of the box. The kernel has asked for it as the script writes it."""
    alike = [fact for fact in known.facts if fact.op in COMPARISONS and claim_of(fact) == claim_of(end)]
    return CellContext(known, {}).follows(end, [(alike[0], known.facts[alike[0]])]) if alike else by_search(known, end)


def _proved(cell: CellContext, tree: Tree) -> Term:
    """Prove the tree's condition, in a context that has what its goal is given."""
    if tree.parts:
        return _STEPS.get(tree.step[0], _by_logic)(cell, tree)
    for index, switch in enumerate(switches(tree.goal.claim.form) if isinstance(tree.goal.claim, Inequality) else ()):
        if switch.op == "if" and cell.decider.decided(switch.args[0]) is None:  # the kernel has enclosed both branches
            branches = tuple(Tree(tree.step, goal) for goal in apply_step(f"k{index}", tree.goal))
            return _by_cases(cell, Tree(f"k{index}", tree.goal, branches))
    return leaf(cell, tree)


def _fact(cell: CellContext, tree: Tree) -> Fact:
    return tree.condition, _proved(cell, tree)


def _by_logic(cell: CellContext, tree: Tree) -> Term:
    """The parts imply the goal by linear arithmetic, with the one given condition that the step may name."""
    named = [condition_of(tree.goal.given[tree.index])] if tree.step[0] in "xl" else []
    given = [(condition, cell.known.proof(condition)) for condition in named]
    return cell.follows(tree.condition, [*given, *(_fact(cell, part) for part in tree.parts)])


def _cut(cell: CellContext, tree: Tree) -> Term:
    word = tree.goal.cell.words[tree.index]
    x, at = name(word), number(tree.parts[0].goal.cell.box[word][1])

    def half(end: Node, part: Tree) -> Term:
        within = Hypothesis(end)
        return Fun(within, _proved(CellContext(cell.known.given(end, within), part.goal.cell.box), part))

    return apply("either_side", x, at, tree.condition, *map(half, (node("<=", x, at), node("<=", at, x)), tree.parts))


def _put_in(cell: CellContext, tree: Tree) -> Term:
    def from_here(condition: Node, words: list[str]) -> Term:
        if not words:
            return cell.follows(condition, [_fact(cell, tree.parts[0])])
        x, value = name(words[0]), number(cell.box[words[0]][0])
        below, above = cell.known.proof(node("<=", x, value)), cell.known.proof(node("<=", value, x))
        equation = apply("Rle_antisym", x, value, below, above)
        return rewritten(condition, x, value, equation, from_here(replacing(condition, x, value), words[1:]))

    return from_here(tree.condition, sorted(tree.condition.names - tree.goal.cell.radii.keys()))


def _assume(cell: CellContext, tree: Tree) -> Term:
    premise, conclusion = tree.condition.args
    there = cell.given(premise, assumed := Hypothesis(premise))
    return Fun(assumed, there.follows(conclusion, [_fact(there, tree.parts[0])]))


def _square(cell: CellContext, tree: Tree) -> Term:
    given = condition_of(tree.goal.given[tree.index])
    square = given.with_args(given.args[0] * given.args[0], given.args[1])
    return _proved(cell.given(square, cell.known.proof(square)), tree.parts[0])


def _by_cases(cell: CellContext, tree: Tree) -> Term:
    assert isinstance(tree.goal.claim, Inequality)
    switch = switches(tree.goal.claim.form)[tree.index]

    def case(which: int) -> Term:
        condition, value = branch(switch, which)
        there = cell.given(condition, assumed := Hypothesis(condition))
        proof = there.follows(replacing(tree.condition, switch, value), [_fact(there, tree.parts[which])])
        return Fun(assumed, rewritten(tree.condition, switch, value, on_branch(switch, which, assumed).proof, proof))

    first = branch(switch, 0)[0]
    if switch.op == "if":
        return apply("either_way", first, tree.condition, case(0), case(1))
    return apply("either_order", *first.args, tree.condition, case(0), case(1))


def _from_face(cell: CellContext, tree: Tree) -> Term:
    """The mean value theorem passes no kink, but Interval's own search may."""
    try:
        return faces.from_face(cell, tree, _proved)
    except NotExportedError:
        return searched(cell, tree)


_STEPS: dict[str, Callable[[CellContext, Tree], Term]] = {
    "c": _cut,
    "e": _put_in,
    "i": _assume,
    "q": _square,
    "k": _by_cases,
    "f": _from_face,
    "p": lambda cell, tree: faces.along_paths(cell, tree, _proved),
    "v": lambda cell, tree: faces.from_corner(cell, tree, _proved),
}
