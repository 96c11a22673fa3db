"""The steps of a tree. The kernel says which goals each leaves; here is why they suffice."""

from collections.abc import Callable

from verify.coq.algebra import by_search
from verify.coq.boxes import faces
from verify.coq.boxes.leaves import leaf, searched
from verify.coq.boxes.places import Place, ends_of, replacing, rewritten
from verify.coq.boxes.trees import Tree, condition_of, trees_of
from verify.coq.known import Known
from verify.coq.reduction import case, chosen
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Later, Term, apply
from verify.formula.domain import defined
from verify.formula.tree import COMPARISONS, Node, conjuncts, name, node, number
from verify.kernel.boxes.steps import Inequality, applied, claim_of, switches
from verify.kernel.obligation import Obligation


def shown_on_box(obligation: Obligation) -> Node:
    """Its goal has a value, and is true."""
    return node("and", defined(obligation.goal), obligation.goal)


def on_box(known: Known, obligation: Obligation) -> Term:
    """`shown_on_box`. The ends of the obligation's box and its context are known."""
    assert obligation.cover
    trees, box = trees_of(obligation), obligation.cover[0]
    for end in ends_of(box):
        known = known.given(end, Later(lambda end=end, before=known: _within(before, end)))  # type: ignore[misc]
    place = Place(known, box)
    for part in (part for condition in obligation.context for part in conjuncts(condition)):
        place = place.given(part, known.proof(part))
    for part in (need for one in conjuncts(obligation.goal) for need in (*conjuncts(defined(one)), one)):
        if place.known.signs.settle(part):
            proof = place.known.proof(part)
        elif tree := next((tree for tree in trees if tree.goal.claim == claim_of(part)), None):
            proof = place.follows(part, [_fact(place, tree)])
        else:
            proof = by_search(place.known, part)
        place = place.given(part, proof)
    return place.known.proof(shown_on_box(obligation))


def _within(known: Known, end: Node) -> Term:
    """The kernel has asked for an end as the script writes it."""
    alike = [fact for fact in known.facts if fact.op in COMPARISONS and claim_of(fact) == claim_of(end)]
    return Place(known, {}).follows(end, [(alike[0], known.facts[alike[0]])]) if alike else by_search(known, end)


def proved(place: Place, tree: Tree) -> Term:
    """The tree's condition, at a place where what its goal is given is known."""
    if tree.parts:
        return _STEPS.get(tree.step[0], _by_logic)(place, tree)
    for index, switch in enumerate(switches(tree.goal.claim.form) if isinstance(tree.goal.claim, Inequality) else ()):
        if switch.op == "if" and place.decider.decided(switch.args[0]) is None:  # the kernel has enclosed both branches
            branches = tuple(Tree(tree.step, goal) for goal in applied(f"k{index}", tree.goal))
            return _by_cases(place, Tree(f"k{index}", tree.goal, branches))
    return leaf(place, tree)


def _fact(place: Place, tree: Tree) -> tuple[Node, Term]:
    return tree.condition, proved(place, tree)


def _by_logic(place: Place, tree: Tree) -> Term:
    """The parts imply the goal by linear arithmetic, with the one given condition that the step may name."""
    named = [condition_of(tree.goal.given[tree.index])] if tree.step[0] in "xl" else []
    given = [(condition, place.known.proof(condition)) for condition in named]
    return place.follows(tree.condition, [*given, *(_fact(place, part) for part in tree.parts)])


def _cut(place: Place, tree: Tree) -> Term:
    word = tree.goal.cell.words[tree.index]
    x, at = name(word), number(tree.parts[0].goal.cell.box[word][1])

    def half(end: Node, part: Tree) -> Term:
        within = Hypothesis(end)
        return Fun(within, proved(Place(place.known.given(end, within), part.goal.cell.box), part))

    return apply("either_side", x, at, tree.condition, *map(half, (node("<=", x, at), node("<=", at, x)), tree.parts))


def _put_in(place: Place, tree: Tree) -> Term:
    def from_here(condition: Node, words: list[str]) -> Term:
        if not words:
            return place.follows(condition, [_fact(place, tree.parts[0])])
        x, value = name(words[0]), number(place.box[words[0]][0])
        equation = apply(
            "Rle_antisym", x, value, *(place.known.proof(node("<=", *s)) for s in ((x, value), (value, x)))
        )
        return rewritten(condition, x, value, equation, from_here(replacing(condition, x, value), words[1:]))

    return from_here(tree.condition, sorted(tree.condition.names - tree.goal.cell.radii.keys()))


def _assume(place: Place, tree: Tree) -> Term:
    premise, conclusion = tree.condition.args
    there = place.given(premise, assumed := Hypothesis(premise))
    return Fun(assumed, there.follows(conclusion, [_fact(there, tree.parts[0])]))


def _square(place: Place, tree: Tree) -> Term:
    given = condition_of(tree.goal.given[tree.index])
    square = given.with_args(given.args[0] * given.args[0], given.args[1])
    return proved(place.given(square, place.known.proof(square)), tree.parts[0])


def _by_cases(place: Place, tree: Tree) -> Term:
    assert isinstance(tree.goal.claim, Inequality)
    switch = switches(tree.goal.claim.form)[tree.index]

    def branch(which: int, condition: Node, value: Node) -> Term:
        there = place.given(condition, assumed := Hypothesis(condition))
        if switch.op == "if":
            equation: Term | None = apply("if_not" if which else "fact_then", *switch.args, assumed)
        else:
            equation = chosen(switch, which, assumed).proof
        proof = there.follows(replacing(tree.condition, switch, value), [_fact(there, tree.parts[which])])
        return Fun(assumed, rewritten(tree.condition, switch, value, equation, proof))

    if switch.op == "if":
        condition, then, otherwise = switch.args
        cases = branch(0, condition, then), branch(1, node("not", condition), otherwise)
        return apply("either_way", condition, tree.condition, *cases)
    cases = branch(0, *case(switch, 0)), branch(1, *case(switch, 1))
    return apply("either_order", *case(switch, 0)[0].args, tree.condition, *cases)


def _from_face(place: Place, tree: Tree) -> Term:
    """The mean value theorem passes no kink, but Interval's own search may."""
    try:
        return faces.from_face(place, tree, proved)
    except NotExportedError:
        return searched(place, tree)


_STEPS: dict[str, Callable[[Place, Tree], Term]] = {
    "c": _cut,
    "e": _put_in,
    "i": _assume,
    "q": _square,
    "k": _by_cases,
    "f": _from_face,
    "p": lambda place, tree: faces.along_paths(place, tree, proved),
    "v": lambda place, tree: faces.from_corner(place, tree, proved),
}
