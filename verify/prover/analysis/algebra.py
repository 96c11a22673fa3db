"""Reducing an inequality by algebra: to its factors, its logarithms or its squares, or by a bound on a function."""

from collections.abc import Collection, Iterator

from verify.claims.script import Step
from verify.formula.constants import folded
from verify.formula.text import text
from verify.formula.tree import ONE, TWO, ZERO, Node, conjuncts, name, node, substitute, walk
from verify.kernel.facts import NAMED
from verify.prover.analysis.cases import at_sign_change, by_cases
from verify.prover.analysis.goals import INEQUALITIES, Board, Draft, Goal, as_difference, hence, is_algebraic, use
from verify.prover.analysis.terms import PRIMITIVES, Product, Sum, exponent, factored, negated

MAX_PLAIN_POWER = 12
BOUNDS_TRIED = 2


def irreducible(goal: Goal) -> tuple[Sum, Node] | None:
    """The gap as one irreducible polynomial, and a multiplier that is plainly positive."""
    if (product := factored(goal.gap, goal.region)) is None or product.scale <= 0:
        return None
    plain = tuple(power for power in product.factors if goal.region.signs.of(power[0].formula) == {1})
    match [power for power in product.factors if power not in plain]:
        case [(polynomial, 1)]:
            return polynomial, Product(product.scale, plain).formula
    return None


def is_fraction(goal: Goal) -> bool:
    """Whether the gap is one polynomial in functions over others. Its own slope is then often the simpler."""
    factors = product.factors if (product := factored(goal.gap, goal.region)) else ()
    above = [(factor, n) for factor, n in factors if n > 0 and len(factor.terms) > 1]
    return [n for _, n in above] == [1] and not is_algebraic(above[0][0].formula)


def by_factors(goal: Goal, board: Board) -> Iterator[Draft]:
    """The sign of a product, from those of its factors."""
    region = goal.region
    if (product := factored(goal.gap, region)) is None:
        return
    only = found[0].formula if (found := irreducible(goal)) else None
    if only and only.names == goal.show.names and only.size * 3 > goal.gap.size:
        return  # the other methods start from that polynomial
    steps = []
    for factor, n in product.factors:
        strict = goal.strict or n < 0
        if not region.sign(factor.formula) and (n % 2 or strict):
            if strict and n % 2 == 0:
                steps.append(use(board.goal(region.given, node("!=", factor.formula, ZERO))))
                continue
            yield from _by_sign_of(goal, board, product)
            return
        need = board.positive(region.given, factor.formula, strict)
        if (n % 2 or strict) and not region.signs.settle(need.show):
            steps.append(use(need))
    idea = (
        f"`{text(goal.gap)}` is `{text(product.formula)}`." if product.formula is not goal.gap else "Factor by factor."
    )
    yield Draft(idea, (*steps, *as_difference(goal, product.formula)))


def _by_sign_of(goal: Goal, board: Board, product: Product) -> Iterator[Draft]:
    """Several factors change sign together, so take cases on the simplest."""
    changing = [factor.formula for factor, n in product.factors if n % 2 and not goal.region.sign(factor.formula)]
    if len(changing) > 1 and not goal.strict:
        yield from _by_sign(goal, board, min(changing, key=lambda formula: formula.size))


def by_laws(goal: Goal) -> Iterator[Draft]:
    """The solver is told how the normal form relates the functions in the steps that it is given, so give it these."""
    lawful = [h for h in goal.region.given if not is_algebraic(h)]
    steps = [Step(id=f"given{index}", have=text(h), by=()) for index, h in enumerate(lawful, 1)]
    if steps:
        yield Draft("By algebra and the laws of its functions.", (*steps, hence(goal.show, steps)))


def with_positive_base(goal: Goal, board: Board) -> Draft | None:
    """The normal form of a power takes cases unless its base is known to be positive. So make that known."""
    region = goal.region
    product = factored(goal.gap, region)
    powers = (part for part in walk(product.formula if product else goal.gap) if part.op == "^")
    for base in (power.args[0] for power in powers if folded(power.args[1]).op != "number"):
        if not region.signs.settle((positive := board.positive(region.given, base, True)).show) and positive.plausible:
            return Draft(
                f"Since `{text(positive.show)}`.",
                (use(positive), use(board.goal([*region.given, positive.show], goal.show))),
            )
    return None


def by_logarithms(goal: Goal, board: Board) -> Iterator[Draft]:
    """Between two products of powers, exponentials or values of Γ."""

    def is_steep(part: Node) -> bool:
        power = folded(part.args[1]) if part.op == "^" else ONE
        high = power.op != "number" or max(abs(power.label.p), power.label.q) > MAX_PLAIN_POWER
        return bool(part.names) and (high or part.op in ("Gamma", "factorial", "binomial"))

    factors = walk(*goal.sides, into=lambda part: part.op in ("*", "/", "sqrt"))
    if any(map(is_steep, factors)):
        yield from _through("log", goal, board, *goal.sides)


def by_two_parts(goal: Goal, board: Board, polynomial: Sum, *, eagerly: bool = False) -> Iterator[Draft]:
    """Where one root, or one ratio of exponentials, parts the terms in two: by their signs, squares or logarithms.

    Unless it is to take them `eagerly`, it takes logarithms only to be rid of a power or of Γ.
    """
    region = goal.region
    outermost = [atom for word in region.variables for atom in polynomial.outermost(word)]
    roots = [atom for atom in outermost if atom.op == "sqrt" and exponent(atom) is None and atom.args[0].op != "name"]
    steep = {atom for atom in polynomial.atoms if atom.names and (exponent(atom) is not None or atom.op == "Gamma")}
    nested = any(atom.op == "Gamma" or any(p.op == "log" and p.names for p in walk(atom)) for atom in steep)
    largest = max(outermost, key=lambda atom: atom.size, default=None)
    if any(a.op in PRIMITIVES and a.names for m, _ in polynomial.terms if largest in dict(m) for a, _ in m):
        roots = []  # a derivative is rid of that function, where a square would double it
    ways = [("square", {root for root in roots if root is largest}), ("log", steep if nested or eagerly else set())]
    for how, chosen in ways:
        groups = [part.times(key) for key, part in polynomial.grouped(chosen.__contains__).items()]
        if len(groups) == 2:
            first, second = sorted(groups, key=lambda part: -region.sign(part.formula))
            if region.sign(second.formula) > 0:
                yield _by_sum(goal, board, polynomial, first.formula, second.formula)
            elif region.sign(first.formula) > 0:
                greater, lesser = first.formula, (-second).formula
                if region.sign(lesser) or how == "square":
                    yield from _through(how, goal, board, greater, lesser, _scale(goal))
                if not region.sign(lesser) and (how == "square" or is_algebraic(lesser)):
                    yield from _by_sign(goal, board, lesser)
            elif how == "square":
                yield from _by_sign(goal, board, first.formula)


def _by_sign(goal: Goal, board: Board, formula: Node) -> Iterator[Draft]:
    if goal.region.signs_seen(formula) >= {1, -1}:
        yield from at_sign_change(goal, board, formula)
        yield by_cases(goal, board, node(">", formula, ZERO), node("<=", formula, ZERO))


def _scale(goal: Goal) -> Node:
    found = irreducible(goal)
    assert found
    return found[1]


def scaled(goal: Goal, formula: Node) -> Node:
    """The gap of an irreducible goal, from a formula for its polynomial."""
    return formula if (scale := _scale(goal)) is ONE else scale if formula is ONE else scale * formula


def _by_sum(goal: Goal, board: Board, polynomial: Sum, *parts: Node) -> Draft:
    region = goal.region
    needs = [board.positive(region.given, part, goal.strict and bool(region.strict_sign(part))) for part in parts]
    return Draft("Term by term.", (*map(use, needs), *as_difference(goal, scaled(goal, parts[0] + parts[1]))))


def _through(how: str, goal: Goal, board: Board, greater: Node, lesser: Node, scale: Node = ONE) -> Iterator[Draft]:
    """The goal, whose gap is scale·(greater − lesser), from the same order between their logarithms or squares."""
    given, op = goal.region.given, ">" if goal.strict else ">="
    if how == "log":
        needs, images = (
            [board.positive(given, side, True) for side in (greater, lesser)],
            (node("log", greater), node("log", lesser)),
        )
    else:
        needs, images = [board.positive(given, greater, False)], (greater**TWO, lesser**TWO)
    steps = [use(need) for need in needs if not goal.region.signs.settle(need.show)]
    order = use(board.goal(given, node(op, *images)), "order")
    steps += [order, hence(node(op, greater, lesser), [order], (greater, lesser))]
    if (greater, lesser) != goal.sides:
        steps += as_difference(goal, greater - lesser if scale is ONE else scale * (greater - lesser))
    yield Draft("By the logarithms of its sides." if how == "log" else "By the squares of its sides.", tuple(steps))


def by_standard_bound(goal: Goal, board: Board, polynomial: Sum, functions: Collection[str]) -> Iterator[Draft]:
    """Put a bound in the place of one of these functions, if the polynomial is linear in it."""
    region, tried = goal.region, 0
    atoms = dict.fromkeys(a for word in region.variables for a in polynomial.outermost(word) if a.op in functions)
    for atom in sorted(atoms, key=lambda atom: -atom.size):
        groups = polynomial.grouped(lambda other: other is atom)  # noqa: B023
        weight = groups.get(((atom, 1),))
        if not weight or len(groups) > 2 or (len(groups) == 2 and () not in groups) or not region.sign(weight.formula):
            continue
        size = (weight if region.sign(weight.formula) > 0 else -weight).formula
        for id, place, hypotheses, bound in _bounds_on(atom, board):
            excess = bound.args[0] - bound.args[1] if ">" in bound.op else bound.args[1] - bound.args[0]
            rest, strict = polynomial.formula - size * excess, bound.op in ("<", ">") and bool(region.strict_sign(size))
            if not all(board.goal(region.given, h).plausible for h in hypotheses):
                continue
            if not board.positive(region.given, rest, goal.strict and not strict).plausible:
                continue
            product = factored(rest, region)
            if product is None or _calls(product.formula, atom.op) >= _calls(polynomial.formula, atom.op):
                continue
            steps = [
                Step(use=id, at={"x": text(place)}, by=()),
                use(board.positive(region.given, size, goal.strict and strict)),
                use(board.positive(region.given, product.formula, goal.strict and not strict)),
                *as_difference(goal, scaled(goal, product.formula + size * excess)),
            ]
            yield Draft(f"By {id}, `{text(bound)}`.", tuple(steps))
            if (tried := tried + 1) == BOUNDS_TRIED:
                return


def _calls(formula: Node, function: str) -> int:
    return sum(part.op == function and bool(part.names) for part in walk(formula))


def _bounds_on(atom: Node, board: Board) -> Iterator[tuple[str, Node, list[Node], Node]]:
    """Instances of theorems in x with the atom's function alone on one side: id, x, hypotheses and inequality."""
    x, argument = name("x"), atom.args[-1]
    places = [argument, negated(argument)] if atom.op in ("Phi", "atan") else [argument]
    places += [argument - ONE, argument + ONE, argument + TWO] if "amma" in atom.op else []
    for id, theorem in {**board.theorems, **NAMED}.items():
        if theorem.variables == ("x",) and f"{atom.op}(" in theorem.show:
            scope = theorem.scope()
            for bound in conjuncts(scope.condition(theorem.show)):
                if bound.op in INEQUALITIES and any(s.op == atom.op and s.args[-1] in (x, -x) for s in bound.args):
                    for place in places:
                        hypotheses = [substitute(scope.condition(h), {"x": place}) for h in theorem.hypotheses]
                        yield id, place, hypotheses, substitute(bound, {"x": place})
