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
from verify.prover.analysis.goals import Board, Draft, Goal, as_difference, use
from verify.prover.analysis.numbers import solutions
from verify.prover.analysis.regions import UNDEFINED, End, Region
from verify.prover.analysis.terms import PRIMITIVES, Product, Sum, exponent, factored, inverse, negated
from verify.prover.analysis.variables import bounds_on

SLOPES_TRIED = 4


@dataclass(frozen=True)
class Quotient:
    """A goal's gap as divisor·h, for a positive divisor; and the derivative of h in one variable."""

    goal: Goal
    word: str
    h: Node
    divisor: Node
    slope: Product
    is_simpler: bool = True  # whether the slope is a step towards a polynomial; if not, only a zero of h justifies it

    @property
    def function(self) -> str:
        return self.goal.fresh("f")

    def rate(self, side: int) -> Node:
        """±h′: in its factors, or as the chain rule leaves it if that is far shorter, as for sin(x + y)."""
        plain, whole = folded(slope(self.h, self.word)), (self.slope if side > 0 else -self.slope).formula
        return whole if whole.size < plain.size + 4 or len(plain.names) < 2 else plain if side > 0 else negated(plain)

    def call(self, argument: Node) -> str:
        return f"{self.function}({text(argument)})"

    @property
    def definition(self) -> Step:
        return Step(let={self.call(name(self.word)): text(self.h)})

    @property
    def introduction(self) -> str:
        return f"Let `{self.call(name(self.word))}` = `{text(self.h)}`."

    def conclusion(self, board: Board, by: tuple[str, ...], opaque: tuple[str, ...]) -> Iterator[Step]:
        """The goal, from steps that give the sign of h."""
        goal, here = self.goal, self.call(name(self.word))
        yield Step(have=f"{here} {'>' if goal.strict else '>='} 0", by=by, opaque=(here, *opaque))
        need = board.positive(goal.region.given, self.divisor, True)
        if not goal.region.signs.settle(need.show):
            yield use(need)
        yield from as_difference(goal, self.h if self.divisor is ONE else self.divisor * self.h)

    def mean_value(self, low: Node, high: Node, rate: Goal, falling: bool) -> tuple[Script, str]:
        """Steps with the ids `rise` and `sign` for the change of h, where ±h′ is the gap of `rate`. And h′ there."""
        t = name(self.goal.fresh("t"))
        derivative, gap = f"diff({self.call(t)}, {t.label})", substitute(rate.gap, {self.word: t})
        return (
            Step(id="rise", mean_value=self.call(t), point=t.label, between=(text(low), text(high)), by=()),
            use(rate, at={self.word: t}),
            Step(id="sign", identity=f"{derivative} == {text(-gap if falling else gap)}"),
        ), derivative


def quotients(goal: Goal, polynomial: Sum | None, word: str, *, anywhere: bool = False) -> Iterator[Quotient]:
    """With `anywhere`, also for divisors that are positive only on a part of the region."""
    region = goal.region
    if not has_slope(goal.gap, word):
        return
    if polynomial is None:
        if (rate := factored(slope(goal.gap, word), region)) is not None:
            yield Quotient(goal, word, goal.gap, ONE, rate)
        return
    for divisor in dict.fromkeys(_divisors(polynomial, word)):
        if anywhere or region.strict_sign(divisor.formula):
            h, below = _divided(polynomial, divisor if region.sign(divisor.formula) >= 0 else -divisor)
            if (rate := factored(slope(h, word), region)) is not None:
                simpler = all(_weight(factor, word) < _weight(polynomial, word) for factor, _ in rate.factors)
                yield Quotient(goal, word, h, scaled(goal, below), rate, simpler)


def _weight(polynomial: Sum, word: str) -> tuple[int, ...]:
    """Less for fewer primitives, then for lower powers of them, fewer terms in functions, and a lower degree."""
    functions = {atom for atom in polynomial.atoms if word in atom.names and atom.op != "name"}
    primitives = {part for part in walk(*functions) if part.op in PRIMITIVES and word in part.names}
    groups = polynomial.grouped(functions.__contains__)
    powers = {key: sum(n for atom, n in key if atom in primitives) for key in groups}
    highest = max(powers.values())
    degrees = {key: max(dict(m).get(name(word), 0) for m, _ in part.terms) + 1 for key, part in groups.items()}
    leading = [degrees[key] for key in groups if powers[key] == highest]
    return len(primitives), highest, len(leading), min(leading), sum(degrees.values())


def _divisors(polynomial: Sum, word: str) -> Iterator[Sum]:
    """The leading coefficients of outermost functions; exponentials that are left alone; and 1."""

    def is_exponential(atom: Node) -> bool:
        return word in atom.names and exponent(atom) is not None

    for atom in [atom for atom in polynomial.outermost(word) if atom.op in PRIMITIVES][:2]:
        groups = polynomial.grouped(lambda other: other is atom)  # noqa: B023
        yield groups[max(groups, key=lambda key: key[0][1] if key else 0)]
    groups = polynomial.grouped(is_exponential)
    keys = sorted(groups, key=lambda key: (groups[key].formula.size, len(key))) if len(groups) > 1 else []
    yield from (Sum(((key, fmpq(1)),)) for key in [*keys[:2], (), *keys[2:]])
    yield from (groups[key].times(key) for key in keys[-1:])


def _divided(polynomial: Sum, divisor: Sum) -> tuple[Node, Node]:
    if len(divisor.terms) > 1:
        return polynomial.formula / divisor.formula, divisor.formula
    [(monomial, factor)] = divisor.terms
    return polynomial.times(inverse(monomial), 1 / factor).formula, divisor.formula


def by_slope(goal: Goal, board: Board, polynomial: Sum | None) -> Iterator[Draft]:
    """From a value of one variable at which h is least."""

    def promise(word: str) -> tuple[bool, int, str]:
        """One that a hypothesis bounds by the others has a start. One in few functions has a simple derivative."""
        tied = any(name(word) in h.args and len(h.names) > 1 for h in goal.region.given)
        return not tied, sum(word in part.names and part.op in FUNCTIONS for part in walk(goal.gap)), word

    words = sorted(goal.show.names, key=promise)
    found = (d for word in words for q in quotients(goal, polynomial, word) for d in _from_anchors(q, board))
    yield from islice(found, SLOPES_TRIED)


def _from_anchors(quotient: Quotient, board: Board) -> Iterator[Draft]:
    goal, word, x = quotient.goal, quotient.word, name(quotient.word)
    region, rate = goal.region, quotient.slope.formula
    ends = [end for end in region.ends(last=[word]) if end.word == word]
    anchors = [end.value for end in ends]
    if len(region.variables) > 1:
        changing = [factor for factor, _ in quotient.slope.factors if not region.sign(factor.formula)]
        anchors = [value for factor in changing for value in _zeros(factor, word, region)] + anchors
        anchors += [ZERO, ONE, *map(name, sorted(goal.show.names - {word}))]
    stated = [h for h in region.given if word not in h.names]
    for anchor, others in product(dict.fromkeys(anchors), _distinct(stated, region, word, board)):
        start = substitute(quotient.h, {word: anchor})
        if -1 in region.signs_seen((x - anchor) * rate) or not board.positive(others, start, False).plausible:
            continue
        if not (side := region.sign(x - anchor)):
            if region.signs_seen(x - anchor) >= {1, -1}:
                yield by_cases(goal, board, node("<=", x, anchor), node(">=", x, anchor))
            continue
        own = (end for end in ends if end.value is anchor and end.side == side)
        near = next(own, End(word, side, anchor, bool(region.strict_sign(x - anchor))))
        far = [end.condition for end in ends if end.side != side]
        if UNDEFINED in region.signs_seen(rate) and not near.strict:
            yield by_cases(goal, board, node("==", x, anchor), near._replace(strict=True).condition)
            continue
        vanishes = (value := factored(start, board.region(others, start))) is not None and not value.scale
        if not (vanishes or quotient.is_simpler):
            continue
        first = board.positive(others, start, goal.strict and not vanishes)
        first = first if first.plausible else board.positive(others, start, False)
        between = [*others, *([near.condition, *far] if side > 0 else [*far, near.condition])]
        steep = goal.strict and not first.strict
        rising = board.positive(between, quotient.rate(side), steep)
        if rising.plausible and (near.strict or not steep):
            known = Step(identity=f"{quotient.call(anchor)} == 0") if vanishes else use(first)
            yield monotone(quotient, board, near, known, rising, "== 0" if vanishes else f"{first.show.op} 0")


def _distinct(stated: list[Node], region: Region, word: str, board: Board) -> list[list[Node]]:
    """The hypotheses without the variable; and with what the others imply, if that is more."""
    implied = bounds_on(frozenset(region.variables) - {word}, region)
    return [implied] if {*board.region(stated).ends()} == {*board.region(implied).ends()} else [stated, implied]


def _zeros(factor: Sum, word: str, region: Region) -> list[Node]:
    """Of two terms, by their logarithms if need be."""
    if (found := solutions(factor.formula, word, region)) or len(factor.terms) != 2:
        return found
    first, second = (node("log", node("abs", Sum((term,)).formula)) for term in factor.terms)
    ratio = factored(first - second, region)
    return [x for part, _ in ratio.factors for x in solutions(part.formula, word, region)] if ratio else []


def monotone(quotient: Quotient, board: Board, near: End, known: Step, rising: Goal, relation: str) -> Draft:
    """`known` gives the sign of h at the near end, and `rising` that of h′ from there on."""
    x, there = name(quotient.word), quotient.call(near.value)
    low, high = (near.value, x) if near.side > 0 else (x, near.value)
    order = node("<" if near.strict else "<=", low, high)
    apart = [] if quotient.goal.region.signs.settle(order) else [Step(have=text(order), by=())]
    steps, derivative = quotient.mean_value(low, high, rising, near.side < 0)
    last = quotient.conclusion(board, ("rise",), (there, derivative))
    slope_sign = f"{quotient.function}′ {('>', '≥', '<', '≤')[2 * (near.side < 0) + (not rising.strict)]} 0"
    idea = (
        f"{quotient.introduction} Then `{there} {relation}`, and {slope_sign} between `{text(low)}` and `{text(high)}`."
    )
    return Draft(idea, (quotient.definition, known, *apart, *steps, *last))


def by_concavity(goal: Goal, board: Board) -> Iterator[Draft]:
    """A concave function is not negative between two places at which it is not: by its slope on either side."""
    region = goal.region
    for word in sorted(goal.show.names):
        ends = [end for end in region.ends(last=[word]) if end.word == word]
        if [end.side for end in ends] != [1, -1] or not has_slope(goal.gap, word):
            continue
        rate, others = factored(slope(goal.gap, word), region), bounds_on(frozenset(region.variables) - {word}, region)
        if rate is None or not all(end.strict for end in ends) or not has_slope(rate.formula, word):
            continue
        if (bend := factored(-slope(rate.formula, word), region)) is None:
            continue
        faces = [board.positive(others, substitute(goal.gap, {word: end.value}), False) for end in ends]
        concave = board.positive([*others, *(end.condition for end in ends)], bend.formula, goal.strict)
        if all(need.plausible for need in (*faces, concave)):
            yield _concave(Quotient(goal, word, goal.gap, ONE, rate), board, ends, faces, concave)


def _concave(quotient: Quotient, board: Board, ends: list[End], faces: list[Goal], concave: Goal) -> Draft:
    word, f = quotient.word, quotient.function
    s, t, u, g = (quotient.goal.fresh(stem) for stem in ("s", "t", "u", "g"))
    low, high = (text(end.value) for end in ends)
    bend = text(substitute(concave.gap, {word: name(u)}))
    steps = (
        quotient.definition,
        Step(let={f"{g}({word})": text(quotient.slope.formula)}),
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
    last = quotient.conclusion(board, ("left", "right", "bend", f"at_{s}", f"at_{t}"), opaque)
    return Draft(f"{quotient.introduction} It is concave, and not negative at `{low}` and `{high}`.", (*steps, *last))
