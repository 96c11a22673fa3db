"""Reducing a goal to one with fewer variables."""

from collections.abc import Iterator, Mapping

from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, name, node, substitute, walk
from verify.prover.analysis.goals import Board, Draft, Goal, as_difference, hence, use
from verify.prover.analysis.numbers import solutions
from verify.prover.analysis.regions import End, Region
from verify.prover.analysis.terms import Sum, exponent, factored

COMBINATIONS_TRIED = 2


def by_equation(goal: Goal, board: Board) -> Iterator[Draft]:
    """Put in the value that a hypothesis gives a variable."""
    for h in goal.region.given:
        for word in sorted(h.names) if h.op == "==" and h.args[0] is not node("floor", h.args[1]) else ():
            direct = [b for a, b in (h.args, h.args[::-1]) if a is name(word) and word not in b.names]
            for value in direct or solutions(node("-", *h.args), word, goal.region)[:1]:
                given = [substitute(other, {word: value}) for other in goal.region.given if other is not h]
                reduced = board.goal([g for g in given if g.names], substitute(goal.show, {word: value}))
                step = use(reduced, "reduced")
                yield Draft(f"With `{text(value)}` for `{word}`.", (step, hence(goal.show, [step])))
                return


def by_fewer_hypotheses(goal: Goal, board: Board) -> Iterator[Draft]:
    """Forget the variables that the conclusion does not have, and that a variable is an integer."""
    region, words = goal.region, goal.show.names
    whole = [h for h in region.given if h.op == "==" and h.args[0] is node("floor", h.args[1])]
    if words == {*region.variables} and not whole:
        return
    given = bounds_on(words, region) + [h for h in region.given if h.names <= words and h.op in ("!=", "or")]
    yield Draft("It holds more widely.", (use(board.goal(given, goal.show)),))
    if whole:
        stepped = [_whole(end).condition for end in region.ends() if any(h.names == {end.word} for h in whole)]
        yield Draft("It holds between the integers too.", (use(board.goal([*given, *stepped], goal.show)),))


def _whole(end: End) -> End:
    return End(end.word, end.side, end.value + ONE if end.side > 0 else end.value - ONE, False) if end.strict else end


def bounds_on(words: frozenset[str], region: Region) -> list[Node]:
    """What the region's hypotheses say of these variables alone."""
    return [end.condition for end in region.ends(last=set(region.variables) - words) if end.word in words]


def substituted(goal: Goal, general: Goal, at: Mapping[str, Node], idea: str) -> Draft:
    """The goal as an instance of another, once the normal form has compared their gaps."""
    return Draft(idea, (use(general, at=at), *as_difference(goal, substitute(general.gap, at))))


def by_combination(goal: Goal, board: Board, polynomial: Sum) -> Iterator[Draft]:
    """Take the argument of a function, or a ratio, for a variable, if each factor then has fewer variables."""
    region, tried = goal.region, 0
    words, u = sorted(goal.show.names), goal.fresh("u")
    calls = [part for atom in polynomial.atoms for part in walk(exponent(atom) or ZERO, atom) if part.op != "sqrt"]
    arguments = [c.args[-1] for c in calls if c.op.isalpha() and c.op != "neg" and c.args and len(c.names) > 1]
    ratios = [name(a) / name(b) for a in words for b in words if a != b and region.strict_sign(name(b)) > 0]
    for combination in dict.fromkeys([*arguments, *ratios[: 2 * (len(words) < 4)]]):
        for word in sorted(combination.names):
            for value in solutions(combination - name(u), word, region)[:1]:
                given = [*bounds_on(frozenset(words) - {word}, region), *_seeming_bounds(u, combination, region)]
                gap = substitute(polynomial.formula, {word: value})
                product = factored(substitute(goal.gap, {word: value}), board.region(given, gap))
                if product and all(len(factor.formula.names) < len(words) for factor, _ in product.factors):
                    general = board.positive(given, product.formula, goal.strict)
                    yield substituted(goal, general, {u: combination}, f"In terms of `{u}` = `{text(combination)}`.")
                    if (tried := tried + 1) == COMBINATIONS_TRIED:
                        return
                    break
            else:
                continue
            break


def _seeming_bounds(word: str, formula: Node, region: Region) -> Iterator[Node]:
    for side, marks in ((1, (ONE, ZERO, -ONE)), (-1, (-ONE, ZERO, ONE))):
        if mark := next((mark for mark in marks if region.sign(formula - mark) == side), None):
            yield End(word, side, mark, bool(region.strict_sign(formula - mark))).condition
