"""Changing a goal's variables, and dropping those that it does not need."""

from collections.abc import Iterator, Mapping
from itertools import islice

from verify.claims.script import Step
from verify.formula.constants import folded
from verify.formula.domain import is_integer
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import (
    COMPARISONS,
    INEQUALITIES,
    ONE,
    ZERO,
    Node,
    name,
    node,
    substitute,
    walk,
    with_part,
)
from verify.functions import FUNCTIONS
from verify.prover.analysis.exact_guesses import recognised, solutions
from verify.prover.analysis.goals import Draft, Goal, GoalPool, as_difference, equal, hence, use
from verify.prover.analysis.polynomials import Polynomial, factored
from verify.prover.analysis.regions import End, Region, value_of
from verify.prover.boxes.splitting import midpoint

_INVERTED = {"lambertw": "u*exp(u)", "Phi_inv": "Phi(u)"}
_LEAST = {"lambertw": -ONE}  # of its values


def by_equation(goal: Goal, pool: GoalPool) -> Draft | None:
    """Put in the value that the first equation among the hypotheses gives a variable. None if none does."""
    for h in filter(_is_equation, goal.region.given):
        for word in sorted(h.names, key=lambda word: (name(word) not in h.args, word)):
            direct = [b for a, b in (h.args, h.args[::-1]) if a is name(word) and word not in b.names]
            for value in direct or solutions(node("-", *h.args), word, goal.region):
                given = [substitute(other, {word: value}) for other in goal.region.given if other is not h]
                reduced = pool.goal([g for g in given if g.names], substitute(goal.show, {word: value}))
                steps = (use(reduced, "reduced"), *_in_exponents(goal, reduced, word, value))
                return Draft(f"With `{text(value)}` for `{word}`.", (*steps, hence(goal.show, steps)))
    return None


def _is_equation(hypothesis: Node) -> bool:
    """Whether it is an equation, other than the one which says that a quantity is an integer."""
    return hypothesis.op == "==" and hypothesis is not is_integer(hypothesis.args[1])


def _in_exponents(goal: Goal, reduced: Goal, word: str, value: Node) -> Iterator[Step]:
    """Steps for a whole number put into an exponent. The solver multiplies x^2 out, but matches x^floor(2) with x^n."""
    powers = any(part.op == "^" and word in part.args[1].names for part in walk(goal.show))
    if powers and (exact := folded(value)).op == "number" and exact.label.q == 1:
        veiled = substitute(node("-", *goal.show.args), {word: node("floor", value)})
        yield Step(id="whole", have=text(is_integer(value)), by=())
        yield equal(veiled, node("-", *reduced.show.args), "same")


def without_rounding(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that weakens hypotheses such as n ≥ ceil(x) to n ≥ x, and takes integers for real numbers."""
    kept = [h for h in goal.region.given if h.op != "==" or _is_equation(h)]
    weaker = [_unrounded(h, goal.region) for h in kept]
    if weaker != kept:
        below = [new.args[1] for old, new in zip(kept, weaker, strict=True) if new is not old and new.op == "<"]
        # The fixed facts set an integer apart from the other values of `floor`, but not from those of `ceil`.
        whole = [Step(id=f"whole{i}", use="fact.whole", at={"x": text(x)}, by=()) for i, x in enumerate(below)]
        unrounded = use(pool.goal(weaker, goal.show), by=[step.id for step in whole])
        yield Draft("It holds without the rounding.", (*whole, unrounded))


def _unrounded(hypothesis: Node, region: Region) -> Node:
    """What a comparison with a `ceil` or a `floor` says of its argument; or else the hypothesis itself."""
    if hypothesis.op not in COMPARISONS:
        return hypothesis
    for (other, rounded), way in ((hypothesis.args, 1), (hypothesis.args[::-1], -1)):
        if rounded.op in ("ceil", "floor") and other.op == "name":
            signs = {way * sign for sign in COMPARISONS[hypothesis.op]}  # of other − rounded
            side = 1 if rounded.op == "ceil" else -1  # of rounded − its argument
            if -side not in signs:
                return node(">=" if side > 0 else "<=", other, rounded.args[0])
            if signs == {-side} and other.label in region.integers:
                return node("<" if side > 0 else ">", other, rounded.args[0])
    return hypothesis


def by_fewer_hypotheses(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts that drop the variables which the conclusion lacks, and take integers for real numbers."""
    if goal.show.names != {*goal.region.variables} or goal.region.integers:
        yield Draft("It holds more widely.", (use(relaxed(goal, pool)),))
    if goal.region.integers:
        given = [h for h in goal.region.given if h.op != "==" or _is_equation(h)]
        yield Draft("It holds between the integers too.", (use(pool.goal(given, goal.show)),))


def relaxed(goal: Goal, pool: GoalPool) -> Goal:
    """The goal without the variables that its conclusion lacks, and with no variable an integer."""
    region, words = goal.region, goal.show.names
    gaps = [h for h in region.given if h.names <= words and h.op in ("!=", "or")]
    return pool.goal([*bounds_on(words, region), *gaps], goal.show)


def bounds_on(words: frozenset[str], region: Region) -> list[Node]:
    """What the region's hypotheses say of these variables alone."""
    ends = [end.condition for end in region.ends(last=set(region.variables) - words) if end.word in words]
    own = [h for h in region.given if h.names <= words and h.op in INEQUALITIES]
    return ends + [h for h in own if not any(solutions(node("-", *h.args), w, region) for w in h.names)]


def substituted(goal: Goal, general: Goal, at: Mapping[str, Node], idea: str) -> Draft:
    """The draft that gives the goal as an instance of another, once the normal form has compared their gaps."""
    return Draft(idea, (use(general, at=at), *as_difference(goal, substitute(general.gap, at))))


def by_inverse(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts that take the value of an inverse function, such as lambertw(x), for the variable."""
    for call in walk(goal.gap) if len(goal.region.variables) == 1 else ():
        if call.op in _INVERTED and (x := call.args[0]).op == "name" and goal.region.ends():
            u = name(goal.fresh("u"))
            old = {x.label: substitute(parse(_INVERTED[call.op]), {"u": u})}
            gap = substitute(with_part(goal.gap, call, u), old)
            images = [(end, call.with_args(end.value)) for end in goal.region.ends()]
            finite = [(end, image) for end, image in images if value_of(image).is_finite()]
            given = [End(u.label, end.side, _plainer(image), end.strict).condition for end, image in finite]
            if call.op in _LEAST and all(end.side < 0 for end, _ in finite):
                given.insert(0, End(u.label, 1, _LEAST[call.op], goal.region.ends()[0].strict).condition)
            general = pool.positive(given, gap, goal.strict)
            yield substituted(goal, general, {u.label: call}, f"With `{text(call)}` for `{u.label}`.")


def _plainer(constant: Node) -> Node:
    """A simple constant that seems to equal this one, or else itself."""
    value = midpoint(value_of(constant))
    return constant if value is None else recognised(value) or constant


def by_combination(goal: Goal, pool: GoalPool, polynomial: Polynomial) -> Iterator[Draft]:
    """A draft that takes ratios, or a function's argument, for variables, if each factor then has fewer variables."""
    words = goal.show.names
    changes = _changes(goal, polynomial) if len(words) > 1 else ()
    for old, new in changes:
        given = bounds_on(words - old.keys(), goal.region)
        given += [bound for word, value in new.items() for bound in _seeming_bounds(word, value, goal.region)]
        product = factored(gap := substitute(goal.gap, old), pool.region(given, gap))
        if product and all(len(factor.formula.names) < len(words) for factor, _ in product.factors):
            idea = f"With {' and '.join(f'`{text(value)}` for `{word}`' for word, value in new.items())}."
            yield substituted(goal, pool.positive(given, product.formula, goal.strict), new, idea)
            return


def _changes(goal: Goal, polynomial: Polynomial) -> Iterator[tuple[dict[str, Node], dict[str, Node]]]:
    """Changes of variables to try: each as the old in terms of the new, and the new in terms of the old."""
    region, words, u = goal.region, sorted(goal.show.names), goal.fresh("u")
    calls = (part for part in walk(*polynomial.atoms) if part.op in FUNCTIONS and len(part.names) > 1)
    for argument in dict.fromkeys(call.args[-1] for call in calls):
        solved = (({w: value}, {u: argument}) for w in words for value in solutions(argument - name(u), w, region))
        yield from islice(solved, 1)
    units = [word for word in reversed(words) if region.strict_sign(name(word)) > 0]
    scalings = [(unit, [word for word in words if word != unit]) for unit in units[:1]]
    scalings += [(unit, [word]) for unit in units for word in words if word < unit and 2 < len(words) < 5]
    for unit, scaled in scalings:
        yield {word: name(word) * name(unit) for word in scaled}, {word: name(word) / name(unit) for word in scaled}


def _seeming_bounds(word: str, formula: Node, region: Region) -> Iterator[Node]:
    """Bounds of −1, 0 or 1 on a new variable that stands for the formula, as the samples suggest."""
    for side, marks in ((1, (ONE, ZERO, -ONE)), (-1, (-ONE, ZERO, ONE))):
        if mark := next((mark for mark in marks if region.sign(formula - mark) == side), None):
            yield End(word, side, mark, bool(region.strict_sign(formula - mark))).condition
