"""The mean value step: h(a) ≥ 0, and h rises away from a.

The polynomial is first divided by what multiplies one of its functions, so that h′ no longer has that function.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from flint import fmpq

from verify.claims.script import Script, Step
from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, name, node, substitute, walk
from verify.functions import FUNCTIONS
from verify.prover.analysis.algebra import scaled
from verify.prover.analysis.cases import by_cases
from verify.prover.analysis.exact_guesses import solutions
from verify.prover.analysis.goals import Draft, Goal, GoalPool, as_difference, use
from verify.prover.analysis.polynomials import (
    PRIMITIVES,
    Factorisation,
    Polynomial,
    collected,
    exponent,
    factored,
    inverse,
)
from verify.prover.analysis.regions import UNDEFINED, End, Region
from verify.prover.analysis.substitutions import bounds_on

SLOPES_TRIED = 4


@dataclass(frozen=True)
class Auxiliary:
    """The function h of a mean value step, with its derivative in `word`. The goal's gap is h times a divisor > 0."""

    goal: Goal
    word: str
    h: Node
    divisor: Node
    slope: Factorisation
    is_simpler: bool = True  # whether the slope is a step towards a polynomial; if not, only a zero of h justifies it

    @property
    def function(self) -> str:
        """The name that the script gives h."""
        return self.goal.fresh("f")

    def rate(self, side: int) -> Node:
        """side·h′: in its factors, or as the chain rule leaves it if that is far shorter, as for sin(x + y)."""
        plain, whole = folded(slope(self.h, self.word)), (self.slope if side > 0 else -self.slope).formula
        if whole.size < plain.size + 4 or len(plain.names) < 2:
            return whole
        return collected(plain if side > 0 else -plain)

    def call(self, argument: Node) -> str:
        """The text of h at an argument."""
        return f"{self.function}({text(argument)})"

    @property
    def definition(self) -> Step:
        """The `let` step that names h."""
        return Step(let={self.call(name(self.word)): text(self.h)})

    @property
    def introduction(self) -> str:
        """The sentence that names h for the reader."""
        return f"Let `{self.call(name(self.word))}` = `{text(self.h)}`."

    def conclusion(self, pool: GoalPool, by: tuple[str, ...], opaque: tuple[str, ...]) -> Iterator[Step]:
        """Steps that give the goal from the steps `by`, which give the sign of h."""
        goal, here = self.goal, self.call(name(self.word))
        yield Step(have=f"{here} {'>' if goal.strict else '>='} 0", by=by, opaque=(here, *opaque))
        need = pool.positive(goal.region.given, self.divisor, True)
        if not goal.region.signs.settle(need.show):
            yield use(need)
        yield from as_difference(goal, self.h if self.divisor is ONE else self.divisor * self.h)

    def mean_value(self, low: Node, high: Node, rate: Goal, falling: bool) -> tuple[Script, str]:
        """Steps for the change of h from low to high, where ±h′ is the gap of `rate`; and the text of h′ in them.

        The mean value step has the id `rise`, and the one that gives h′ the id `sign`.
        """
        t = name(self.goal.fresh("t"))
        derivative, gap = f"diff({self.call(t)}, {t.label})", substitute(rate.gap, {self.word: t})
        return (
            Step(id="rise", mean_value=self.call(t), point=t.label, between=(text(low), text(high)), by=()),
            use(rate, at={self.word: t}),
            Step(id="sign", identity=f"{derivative} == {text(-gap if falling else gap)}"),
        ), derivative


def auxiliaries(goal: Goal, polynomial: Polynomial | None, word: str, *, anywhere: bool = False) -> Iterator[Auxiliary]:
    """The functions h to try: the gap itself if there is no polynomial, or else the polynomial over each divisor.

    With `anywhere`, a divisor may be positive on only a part of the region.
    """
    region = goal.region
    if not has_slope(goal.gap, word):
        return
    if polynomial is None:
        if (rate := factored(slope(goal.gap, word), region)) is not None:
            yield Auxiliary(goal, word, goal.gap, ONE, rate)
        return
    for divisor in dict.fromkeys(_divisors(polynomial, word)):
        if anywhere or region.strict_sign(divisor.formula):
            h, below = _divided(polynomial, divisor if region.sign(divisor.formula) >= 0 else -divisor)
            if (rate := factored(slope(h, word), region)) is not None:
                simpler = all(_weight(factor, word) < _weight(polynomial, word) for factor, _ in rate.factors)
                yield Auxiliary(goal, word, h, scaled(goal, below), rate, simpler)


def _weight(polynomial: Polynomial, word: str) -> tuple[int, ...]:
    """How hard a polynomial is: by its primitives, then their powers, its terms in functions, and its degree."""
    functions = {atom for atom in polynomial.atoms if word in atom.names and atom.op != "name"}
    primitives = {part for part in walk(*functions) if part.op in PRIMITIVES and word in part.names}
    groups = polynomial.grouped(functions.__contains__)
    powers = {key: sum(n for atom, n in key if atom in primitives) for key in groups}
    highest = max(powers.values())
    degrees = {key: max(dict(m).get(name(word), 0) for m, _ in part.terms) + 1 for key, part in groups.items()}
    leading = [degrees[key] for key in groups if powers[key] == highest]
    return len(primitives), highest, len(leading), min(leading), sum(degrees.values())


def _divisors(polynomial: Polynomial, word: str) -> Iterator[Polynomial]:
    """The leading coefficients of outermost functions; exponentials that are left alone; and 1."""

    def is_exponential(atom: Node) -> bool:
        return word in atom.names and exponent(atom) is not None

    for atom in [atom for atom in polynomial.outermost(word) if atom.op in PRIMITIVES][:2]:
        coefficients = polynomial.in_powers_of(atom)
        yield coefficients[max(coefficients)]
    groups = polynomial.grouped(is_exponential)
    keys = sorted(groups, key=lambda key: (groups[key].formula.size, len(key))) if len(groups) > 1 else []
    yield from (Polynomial(((key, fmpq(1)),)) for key in [*keys[:2], (), *keys[2:]])
    yield from (groups[key].times(key) for key in keys[-1:])


def _divided(polynomial: Polynomial, divisor: Polynomial) -> tuple[Node, Node]:
    """Formulas for the quotient and for the divisor."""
    if len(divisor.terms) > 1:
        return polynomial.formula / divisor.formula, divisor.formula
    [(monomial, factor)] = divisor.terms
    return polynomial.times(inverse(monomial), 1 / factor).formula, divisor.formula


def by_slope(goal: Goal, pool: GoalPool, polynomial: Polynomial | None) -> Iterator[Draft]:
    """Drafts that start from a value of one variable at which h is least, and show that h rises from there."""

    def promise(word: str) -> tuple[bool, int, str]:
        """One that a hypothesis bounds by the others has a start. One in few functions has a simple derivative."""
        tied = any(name(word) in h.args and len(h.names) > 1 for h in goal.region.given)
        return not tied, sum(word in part.names and part.op in FUNCTIONS for part in walk(goal.gap)), word

    words = sorted(goal.show.names, key=promise)
    found = (d for word in words for q in auxiliaries(goal, polynomial, word) for d in _from_anchors(q, pool))
    yield from islice(found, SLOPES_TRIED)


def _from_anchors(auxiliary: Auxiliary, pool: GoalPool) -> Iterator[Draft]:
    """Drafts from each value at which h may be least: an end, a zero of h′, 0, 1 or another variable."""
    goal, word, x = auxiliary.goal, auxiliary.word, name(auxiliary.word)
    region, rate = goal.region, auxiliary.slope.formula
    ends = region.ends_of(word)
    anchors = [end.value for end in ends]
    if len(region.variables) > 1:
        changing = [factor for factor, _ in auxiliary.slope.factors if not region.sign(factor.formula)]
        anchors = [value for factor in changing for value in _zeros(factor, word, region)] + anchors
        anchors += [ZERO, ONE, *map(name, sorted(goal.show.names - {word}))]
    for anchor, others in product(dict.fromkeys(anchors), _hypotheses_without(word, region, pool)):
        start = substitute(auxiliary.h, {word: anchor})
        if -1 in region.signs_seen((x - anchor) * rate) or not pool.positive(others, start, False).plausible:
            continue
        if not (side := region.sign(x - anchor)):
            if region.signs_seen(x - anchor) >= {1, -1}:
                yield by_cases(goal, pool, node("<=", x, anchor), node(">=", x, anchor))
            continue
        own = (end for end in ends if end.value is anchor and end.side == side)
        near = next(own, End(word, side, anchor, bool(region.strict_sign(x - anchor))))
        far = [end.condition for end in ends if end.side != side]
        if UNDEFINED in region.signs_seen(rate) and not near.strict:
            yield by_cases(goal, pool, node("==", x, anchor), near._replace(strict=True).condition)
            continue
        between = [*others, *([near.condition, *far] if side > 0 else [*far, near.condition])]
        yield from _from_end(auxiliary, pool, near, others, between)


def _from_end(
    auxiliary: Auxiliary, pool: GoalPool, near: End, others: list[Node], between: list[Node]
) -> Iterator[Draft]:
    """The mean value step from one end. `others` are the hypotheses at that end, and `between` those on the way."""
    goal, start = auxiliary.goal, substitute(auxiliary.h, {auxiliary.word: near.value})
    vanishes = (value := factored(start, pool.region(others, start))) is not None and not value.scale
    if not (vanishes or auxiliary.is_simpler):
        return
    first = pool.positive(others, start, goal.strict and not vanishes)
    first = first if first.plausible else pool.positive(others, start, False)
    steep = goal.strict and not first.strict
    rate = auxiliary.rate(near.side)
    rising, anywhere = pool.positive(between, rate, steep), pool.positive(others, rate, steep)
    if rising.plausible and (near.strict or not steep):
        known = Step(identity=f"{auxiliary.call(near.value)} == 0") if vanishes else use(first)
        relation = "== 0" if vanishes else f"{first.show.op} 0"
        if anywhere.region.signs.settle(anywhere.show) and anywhere.plausible:  # one lemma then serves on both sides
            yield monotone(auxiliary, pool, near, known, anywhere, relation)
        yield monotone(auxiliary, pool, near, known, rising, relation)


def _hypotheses_without(word: str, region: Region, pool: GoalPool) -> list[list[Node]]:
    """The hypotheses without the variable; and with what the others imply, if that is more."""
    stated = [h for h in region.given if word not in h.names]
    implied = bounds_on(frozenset(region.variables) - {word}, region)
    return [implied] if {*pool.region(stated).ends()} == {*pool.region(implied).ends()} else [stated, implied]


def _zeros(factor: Polynomial, word: str, region: Region) -> list[Node]:
    """Values of the variable at which a factor may be 0. Of two terms, the logarithms are compared if need be."""
    if (found := solutions(factor.formula, word, region)) or len(factor.terms) != 2:
        return found
    first, second = (node("log", node("abs", Polynomial((term,)).formula)) for term in factor.terms)
    ratio = factored(first - second, region)
    return [x for part, _ in ratio.factors for x in solutions(part.formula, word, region)] if ratio else []


def monotone(auxiliary: Auxiliary, pool: GoalPool, near: End, known: Step, rising: Goal, relation: str) -> Draft:
    """The draft in which the step `known` gives the sign of h at the near end, and `rising` that of h′ from there."""
    x, there = name(auxiliary.word), auxiliary.call(near.value)
    low, high = (near.value, x) if near.side > 0 else (x, near.value)
    order = node("<" if near.strict else "<=", low, high)
    apart = [] if auxiliary.goal.region.signs.settle(order) else [Step(have=text(order), by=())]
    steps, derivative = auxiliary.mean_value(low, high, rising, near.side < 0)
    last = auxiliary.conclusion(pool, ("rise",), (there, derivative))
    slope_sign = ("≤<" if near.side < 0 else "≥>")[rising.strict]
    idea = (
        f"Then `{there} {relation}`, and {auxiliary.function}′ {slope_sign} 0 between `{text(low)}` and `{text(high)}`."
    )
    return Draft(f"{auxiliary.introduction} {idea}", (auxiliary.definition, known, *apart, *steps, *last))


def by_concavity(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts in which the gap is concave in a variable, and not negative at either end of it."""
    region = goal.region
    for word in sorted(goal.show.names):
        ends = region.ends_of(word)
        if [end.side for end in ends] != [1, -1] or not has_slope(goal.gap, word):
            continue
        rate, others = factored(slope(goal.gap, word), region), bounds_on(frozenset(region.variables) - {word}, region)
        if rate is None or not all(end.strict for end in ends) or not has_slope(rate.formula, word):
            continue
        if (bend := factored(-slope(rate.formula, word), region)) is None:
            continue
        faces = [pool.positive(others, substitute(goal.gap, {word: end.value}), False) for end in ends]
        concave = pool.positive([*others, *(end.condition for end in ends)], bend.formula, goal.strict)
        if all(need.plausible for need in (*faces, concave)):
            yield _concave(Auxiliary(goal, word, goal.gap, ONE, rate), pool, ends, faces, concave)


def _concave(auxiliary: Auxiliary, pool: GoalPool, ends: list[End], faces: list[Goal], concave: Goal) -> Draft:
    """The script: mean value steps on either side of the variable, and a third between their points."""
    word, f = auxiliary.word, auxiliary.function
    s, t, u, g = (auxiliary.goal.fresh(stem) for stem in ("s", "t", "u", "g"))
    low, high = (text(end.value) for end in ends)
    bend = text(substitute(concave.gap, {word: name(u)}))
    steps = (
        auxiliary.definition,
        Step(let={f"{g}({word})": text(auxiliary.slope.formula)}),
        *map(use, faces),
        Step(id="left", mean_value=f"{f}({s})", point=s, between=(low, word), by=()),
        Step(id="right", mean_value=f"{f}({t})", point=t, between=(word, high), by=()),
        Step(have=f"{s} < {t}", by=()),
        Step(id="bend", mean_value=f"{g}({u})", point=u, between=(s, t), by=()),
        use(concave, at={word: name(u)}),
        Step(identity=f"diff({g}({u}), {u}) == -({bend})"),
        *(Step(id=f"at_{p}", identity=f"diff({f}({p}), {p}) == {g}({p})") for p in (s, t)),
    )
    opaque: tuple[str, ...] = f"{f}({low})", f"{f}({high})", f"{g}({s})", f"{g}({t})", f"diff({g}({u}), {u})"
    opaque += tuple(f"diff({f}({p}), {p})" for p in (s, t))
    last = auxiliary.conclusion(pool, ("left", "right", "bend", f"at_{s}", f"at_{t}"), opaque)
    return Draft(f"{auxiliary.introduction} It is concave, and not negative at `{low}` and `{high}`.", (*steps, *last))
