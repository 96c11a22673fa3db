"""Reducing an inequality by algebra: to its factors, its logarithms or its squares, or by a bound on a function."""

from collections.abc import Collection, Iterator

from verify.claims.script import Step
from verify.formula.constants import folded
from verify.formula.text import text
from verify.formula.tree import INEQUALITIES, ONE, TWO, ZERO, Node, conjuncts, name, node, substitute, walk
from verify.kernel.facts import NAMED
from verify.prover.analysis.cases import at_sign_change, by_cases
from verify.prover.analysis.goals import Draft, Goal, GoalPool, as_difference, hence, is_algebraic, use
from verify.prover.analysis.polynomials import PRIMITIVES, Factorisation, Polynomial, exponent, factored, negated

MAX_PLAIN_POWER = 12  # a higher power is compared by logarithms
BOUNDS_TRIED = 2  # standard bounds for one goal
_GAMMA_FAMILY = ("Gamma", "log_Gamma", "digamma", "polygamma")  # whose recurrences shift the argument


def irreducible(goal: Goal) -> tuple[Polynomial, Node] | None:
    """The gap as one irreducible polynomial and a multiplier that is plainly positive, if it has that form."""
    if (product := factored(goal.gap, goal.region)) is None or product.scale <= 0:
        return None
    plain = tuple(power for power in product.factors if goal.region.signs.of(power[0].formula) == {1})
    match [power for power in product.factors if power not in plain]:
        case [(polynomial, 1)]:
            return polynomial, Factorisation(product.scale, plain).formula
    return None


def is_fraction(goal: Goal) -> bool:
    """Whether the gap is one polynomial in functions over others. Its own slope is then often the simpler."""
    factors = product.factors if (product := factored(goal.gap, goal.region)) else ()
    above = [(factor, n) for factor, n in factors if n > 0 and len(factor.terms) > 1]
    return [n for _, n in above] == [1] and not is_algebraic(above[0][0].formula)


def by_factors(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts that get the sign of the gap from the signs of its factors."""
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
                steps.append(use(pool.goal(region.given, node("!=", factor.formula, ZERO))))
                continue
            yield from _by_sign_of(goal, pool, product)
            return
        need = pool.positive(region.given, factor.formula, strict)
        if (n % 2 or strict) and not region.signs.settle(need.show):
            steps.append(use(need))
    is_new = product.formula is not goal.gap
    idea = f"`{text(goal.gap)}` is `{text(product.formula)}`." if is_new else "Factor by factor."
    yield Draft(idea, (*steps, *as_difference(goal, product.formula)))


def _by_sign_of(goal: Goal, pool: GoalPool, product: Factorisation) -> Iterator[Draft]:
    """Where several factors change sign together, take cases on the simplest."""
    changing = [factor.formula for factor, n in product.factors if n % 2 and not goal.region.sign(factor.formula)]
    if len(changing) > 1 and not goal.strict:
        yield from _by_sign(goal, pool, min(changing, key=lambda formula: formula.size))


def by_laws(goal: Goal) -> Iterator[Draft]:
    """A draft that restates the hypotheses as steps, so that the solver is told the laws of their functions."""
    lawful = [h for h in goal.region.given if not is_algebraic(h)]
    steps = [Step(id=f"given{index}", have=text(h), by=()) for index, h in enumerate(lawful, 1)]
    if steps:
        yield Draft("By algebra and the laws of its functions.", (*steps, hence(goal.show, steps)))


def with_positive_base(goal: Goal, pool: GoalPool) -> Draft | None:
    """A draft that first shows the base of a power to be positive, so that the normal form need not take cases."""
    region = goal.region
    product = factored(goal.gap, region)
    powers = (part for part in walk(product.formula if product else goal.gap) if part.op == "^")
    for base in (power.args[0] for power in powers if folded(power.args[1]).op != "number"):
        if not region.signs.settle((positive := pool.positive(region.given, base, True)).show) and positive.plausible:
            steps = use(positive), use(pool.goal([*region.given, positive.show], goal.show))
            return Draft(f"Since `{text(positive.show)}`.", steps)
    return None


def by_logarithms(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that compares the logarithms of the sides, if a factor of one is a high power or a value of Γ."""

    def is_steep(part: Node) -> bool:
        power = folded(part.args[1]) if part.op == "^" else ONE
        high = power.op != "number" or max(abs(power.label.p), power.label.q) > MAX_PLAIN_POWER
        return bool(part.names) and (high or part.op in ("Gamma", "factorial", "binomial"))

    factors = walk(*goal.sides, into=lambda part: part.op in ("*", "/", "sqrt"))
    if any(map(is_steep, factors)):
        yield from _through("log", goal, pool, *goal.sides)


def by_two_parts(goal: Goal, pool: GoalPool, polynomial: Polynomial, *, eagerly: bool = False) -> Iterator[Draft]:
    """Drafts for a polynomial that one root, or one ratio of exponentials, parts in two: by signs, squares or logs.

    Unless it is to take logarithms `eagerly`, it takes them only to be rid of a power or of Γ.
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
            yield from _by_signs_of_parts(how, goal, pool, *sorted(groups, key=lambda part: -region.sign(part.formula)))


def _by_signs_of_parts(how: str, goal: Goal, pool: GoalPool, first: Polynomial, second: Polynomial) -> Iterator[Draft]:
    """The sign of first + second, of which the first has the greater sign. `how` is "square" or "log"."""
    sign = goal.region.sign
    if sign(second.formula) > 0:
        yield _by_sum(goal, pool, first.formula, second.formula)
    elif sign(first.formula) > 0:
        greater, lesser = first.formula, (-second).formula
        if sign(lesser) or how == "square":
            yield from _through(how, goal, pool, greater, lesser, _scale(goal))
        if not sign(lesser) and (how == "square" or is_algebraic(lesser)):
            yield from _by_sign(goal, pool, lesser)
    elif how == "square":
        yield from _by_sign(goal, pool, first.formula)


def _by_sign(goal: Goal, pool: GoalPool, formula: Node) -> Iterator[Draft]:
    """Drafts that take cases on the sign of a formula, if it has both."""
    if goal.region.signs_seen(formula) >= {1, -1}:
        yield from at_sign_change(goal, pool, formula)
        yield by_cases(goal, pool, node(">", formula, ZERO), node("<=", formula, ZERO))


def _scale(goal: Goal) -> Node:
    found = irreducible(goal)
    assert found
    return found[1]


def scaled(goal: Goal, formula: Node) -> Node:
    """The gap of an irreducible goal, from a formula for its polynomial."""
    return formula if (scale := _scale(goal)) is ONE else scale if formula is ONE else scale * formula


def _by_sum(goal: Goal, pool: GoalPool, *parts: Node) -> Draft:
    """The draft in which each of two parts of the gap is not negative."""
    region = goal.region
    needs = [pool.positive(region.given, part, goal.strict and bool(region.strict_sign(part))) for part in parts]
    return Draft("Term by term.", (*map(use, needs), *as_difference(goal, scaled(goal, parts[0] + parts[1]))))


def _through(how: str, goal: Goal, pool: GoalPool, greater: Node, lesser: Node, scale: Node = ONE) -> Iterator[Draft]:
    """The goal, whose gap is scale·(greater − lesser), from the same order between their logarithms or squares."""
    given, op = goal.region.given, ">" if goal.strict else ">="
    if how == "log":
        needs = [pool.positive(given, side, True) for side in (greater, lesser)]
        images = node("log", greater), node("log", lesser)
    else:
        needs, images = [pool.positive(given, greater, False)], (greater**TWO, lesser**TWO)
    steps = [use(need) for need in needs if not goal.region.signs.settle(need.show)]
    order = use(pool.goal(given, node(op, *images)), "order")
    steps += [order, hence(node(op, greater, lesser), [order], (greater, lesser))]
    if (greater, lesser) != goal.sides:
        steps += as_difference(goal, greater - lesser if scale is ONE else scale * (greater - lesser))
    yield Draft("By the logarithms of its sides." if how == "log" else "By the squares of its sides.", tuple(steps))


def by_standard_bound(
    goal: Goal, pool: GoalPool, polynomial: Polynomial, functions: Collection[str]
) -> Iterator[Draft]:
    """Drafts that put a standard bound in the place of one of these functions, if the polynomial is linear in it."""
    region, tried = goal.region, 0
    atoms = dict.fromkeys(a for word in region.variables for a in polynomial.outermost(word) if a.op in functions)
    for atom in sorted(atoms, key=lambda atom: -atom.size):
        groups = polynomial.in_powers_of(atom)
        if groups.keys() - {0} != {1} or not region.sign((weight := groups[1]).formula):
            continue
        size = (weight if region.sign(weight.formula) > 0 else -weight).formula
        for id, place, hypotheses, bound in _bounds_on(atom, pool):
            excess = bound.args[0] - bound.args[1] if ">" in bound.op else bound.args[1] - bound.args[0]
            rest, strict = polynomial.formula - size * excess, bound.op in ("<", ">") and bool(region.strict_sign(size))
            if not all(pool.goal(region.given, h).plausible for h in hypotheses):
                continue
            if not pool.positive(region.given, rest, goal.strict and not strict).plausible:
                continue
            product = factored(rest, region)
            if product is None or _calls(product.formula, atom.op) >= _calls(polynomial.formula, atom.op):
                continue
            steps = [
                Step(use=id, at={"x": text(place)}, by=()),
                use(pool.positive(region.given, size, goal.strict and strict)),
                use(pool.positive(region.given, product.formula, goal.strict and not strict)),
                *as_difference(goal, scaled(goal, product.formula + size * excess)),
            ]
            yield Draft(f"By {id}, `{text(bound)}`.", tuple(steps))
            if (tried := tried + 1) == BOUNDS_TRIED:
                return


def _calls(formula: Node, function: str) -> int:
    return sum(part.op == function and bool(part.names) for part in walk(formula))


def _bounds_on(atom: Node, pool: GoalPool) -> Iterator[tuple[str, Node, list[Node], Node]]:
    """Instances of theorems in x with the atom's function alone on one side: id, x, hypotheses and inequality."""
    x, argument = name("x"), atom.args[-1]
    places = [argument, negated(argument)] if atom.op in ("Phi", "atan") else [argument]
    places += [argument - ONE, argument + ONE, argument + TWO] if atom.op in _GAMMA_FAMILY else []
    for id, theorem in {**pool.theorems, **NAMED}.items():
        if theorem.variables != ("x",) or f"{atom.op}(" not in theorem.show:
            continue
        scope = theorem.scope()
        for bound in conjuncts(scope.condition(theorem.show)):
            if bound.op in INEQUALITIES and any(s.op == atom.op and s.args[-1] in (x, -x) for s in bound.args):
                for place in places:
                    hypotheses = [substitute(scope.condition(h), {"x": place}) for h in theorem.hypotheses]
                    yield id, place, hypotheses, substitute(bound, {"x": place})
