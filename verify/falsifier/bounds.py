"""Solve the hypotheses for each variable in terms of those before it.

Nothing here is trusted: a point placed by these bounds counts only once its hypotheses have been decided.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from math import inf

from verify.claims.problem import Problem
from verify.formula.constants import folded
from verify.formula.domain import defined, instance
from verify.formula.evaluator import compiled, decompiled
from verify.formula.parser import parse
from verify.formula.tree import COMPARISONS, ONE, TWO, ZERO, Node, conjuncts, node, rewrite, substitute, walk
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import opposite

COSTLY_REACH = 3
MAX_SIZE = 400  # of a formula worth solving
MAX_BOUNDS = 12
MAX_LANDMARKS = 8
MAX_EXTRA_BITS = 3000
_NEVER_NEGATIVE = {"pi"} | {
    op
    for op, function in FUNCTIONS.items()
    if function.never_negative
    or all(-1 not in function.signs(*signs) for signs in product((-1, 0, 1), repeat=len(function.parameters)))
}
# Of increasing functions. Each has no value where the function does not reach x.
_INVERSES = {
    "exp": "log(x)",
    "log": "exp(x)",
    "log2": "2^x",
    "log10": "10^x",
    "asin": "where(sin(x), abs(x) <= pi/2)",
    "atan": "where(tan(x), abs(x) < pi/2)",
    "sinh": "log(x + sqrt(x^2 + 1))",
    "tanh": "atanh(x)",
    "atanh": "tanh(x)",
    "lambertw": "where(x*exp(x), x >= -1)",
    "erf": "Phi_inv((1 + x)/2)/sqrt(2)",
    "Phi": "Phi_inv(x)",
    "Phi_inv": "Phi(x)",
}


@dataclass(frozen=True)
class Bound:
    """variable ≥ value where `side` is positive, and variable ≤ value where it is negative."""

    value: Node
    side: Node
    strict: bool

    @property
    def direction(self) -> int:
        """The sign of `side`, or 0 if that depends on the point."""
        return _sign(self.side, frozenset()) if self.side.op == "number" and self.side.label else 0


@dataclass(frozen=True)
class Axis:
    """A free variable, with what the hypotheses say of it once the earlier ones have values."""

    name: str
    integer: bool
    bounds: tuple[Bound, ...]
    landmarks: tuple[Node, ...]  # values at which a formula has a kink, a pole or a tie
    reach: float = inf  # in decades: how far out, or how near to a bound, a point may lie

    @cached_property
    def is_bounded(self) -> bool:
        """Whether it may have both a lower and an upper bound."""
        return len({bound.side for bound in self.bounds}) > 1

    @cached_property
    def extra_bits(self) -> int:
        """The precision that a very long number in its bounds may cost, as in π < x < π + 10⁻²⁰⁰."""
        parts = walk(*(bound.value for bound in self.bounds))
        longest: int = max((part.label.height_bits() for part in parts if part.op == "number"), default=0)
        return min(2 * longest, MAX_EXTRA_BITS) if longest > 64 else 0

    @cached_property
    def closed_end(self) -> int:
        """If it has one end alone and may lie on it, −1 for a lower end and 1 for an upper one. Otherwise 0."""
        closed = [bound for bound in self.bounds if self.integer or not bound.strict]
        return -closed[0].direction if closed and not self.is_bounded else 0

    @cached_property
    def needs(self) -> frozenset[str]:
        """The variables that its bounds and landmarks mention. All come earlier."""
        formulas = [*self.landmarks, *(part for bound in self.bounds for part in (bound.value, bound.side))]
        return frozenset[str]().union(*(formula.names for formula in formulas))


def axes(problem: Problem) -> tuple[Axis, ...]:
    """The free variables in order, with compiled bounds. The last variable's bounds constrain the earlier ones."""
    found = solved_axes(problem.variables, problem.integers, problem.hypotheses, problem.show)
    return tuple(replace(axis, reach=COSTLY_REACH) for axis in found) if problem.costly else found


@lru_cache(maxsize=64)
def solved_axes(
    variables: Sequence[str], integers: frozenset[str], conditions: Sequence[Node], show: Node
) -> tuple[Axis, ...]:
    """`axes` for variables in any order."""
    hypotheses = [decompiled(h) for h in conditions]
    pending = [pair for h in hypotheses for pair in _inequalities(h)]
    positive = _nonnegative(pending)
    marks = list(dict.fromkeys(kinks(decompiled(show), *hypotheses)))
    found = []
    for word in reversed(variables):
        own = [(_tidy(g, positive), strict) for g, strict in dict.fromkeys(pending) if word in g.names]
        solved = [(g, strict, list(_solve(g, word, positive))) for g, strict in own if g.size <= MAX_SIZE]
        solved = [entry for entry in solved if entry[2]][:MAX_BOUNDS]
        pending = [pair for pair in pending if word not in pair[0].names] + list(_projections(word, solved))
        bounds = [
            Bound(compiled(value), compiled(side), strict) for _, strict, pairs in solved for value, side in pairs
        ]
        roots = [value for g in marks if word in g.names for value, _ in _solve(g, word, positive)]
        marks = [g for g in marks if word not in g.names]
        landmarks = dict.fromkeys(compiled(value) for value in [ZERO, *sorted(roots, key=lambda root: root.size)])
        inner = [value for value in landmarks if all(value is not bound.value for bound in bounds)]
        found.append(Axis(word, word in integers, tuple(dict.fromkeys(bounds)), tuple(inner[:MAX_LANDMARKS])))
    return tuple(reversed(found))


def _inequalities(condition: Node) -> Iterator[tuple[Node, bool]]:
    """Formulas g with g ≥ 0, and whether strictly, that follow from a condition."""
    for part in conjuncts(condition):
        if part.op == "not" and part.args[0].op in COMPARISONS:
            part = opposite(part.args[0])
        if part.op in (">", ">=", "=="):
            yield part.args[0] - part.args[1], part.op == ">"
        if part.op in ("<", "<=", "=="):
            yield part.args[1] - part.args[0], part.op == "<"


def _nonnegative(inequalities: list[tuple[Node, bool]]) -> frozenset[str]:
    known: frozenset[str] = frozenset()
    for g, _ in inequalities * 2:
        if g.args[0].op == "name" and _sign(g.args[1], known) > 0:
            known |= g.args[0].names
    return known


def _sign(formula: Node, positive: frozenset[str]) -> int:
    """1 if the formula is evidently never negative, −1 if never positive, and otherwise 0."""
    op = formula.op
    if op in ("number", "name"):
        return (1 if formula.label >= 0 else -1) if op == "number" else int(formula.label in positive)
    if op in _NEVER_NEGATIVE or (op == "^" and formula.args[1] is TWO):
        return 1
    if op not in ("neg", "+", "-", "*", "/", "^", "min", "max", "where"):
        return 0
    first, last = _sign(formula.args[0], positive), _sign(formula.args[-1], positive) if op != "neg" else -1
    if op in ("*", "/", "neg"):
        return first * last
    if op in ("^", "where"):
        return max(first, 0)
    return first if first == (-last if op == "-" else last) else 0


def _tidy(formula: Node, positive: frozenset[str]) -> Node:
    def rule(part: Node) -> Node:
        root_of_square = part.op == "sqrt" and part.args[0].op == "^" and part.args[0].args[1] is TWO
        if root_of_square and _sign(base := part.args[0].args[0], positive) > 0:
            return base
        return part.args[0] if part.op == "where" else part

    return rewrite(folded(formula), rule)


def _affine(g: Node, word: str) -> tuple[Node, Node | None, Node] | None:
    """(a, u, b) with g = a·u + b, where only u depends on the variable."""
    if word not in g.names:
        return ZERO, None, g
    if g.op in ("+", "-"):
        left, right = (_affine(part, word) for part in g.args)
        if not left or not right or (left[1] and right[1] and left[1] is not right[1]):
            return None
        return node(g.op, left[0], right[0]), left[1] or right[1], node(g.op, left[2], right[2])
    if g.op == "*" and word not in g.args[0].names:
        g = g.args[1] * g.args[0]
    if g.op == "neg" or (g.op in ("*", "/") and word not in g.args[1].names):
        inner = _affine(g.args[0], word)
        return inner and (node(g.op, inner[0], *g.args[1:]), inner[1], node(g.op, inner[2], *g.args[1:]))
    return ONE, g, ZERO


def _solve(g: Node, word: str, positive: frozenset[str]) -> Iterator[tuple[Node, Node]]:
    """The (value, side) of each bound that g ≥ 0 puts on the variable."""
    a, u, b = _affine(g, word) or (ZERO, None, ZERO)
    a, b = _without_zeros(a), _without_zeros(b)
    if u is None or a is ZERO:
        return
    side = _sign(a, positive)
    value = _without_zeros(-b / a if side >= 0 else b / -a)
    if u.op == "name":
        yield value, a if not side else ONE if side > 0 else folded(-ONE)
    elif u.op == "/" and _sign(u.args[1], positive) > 0:
        yield from _solve(a * u.args[0] + b * u.args[1], word, positive)
    elif side:
        for inner, limit, direction in _inverses(u, value, side, positive):
            yield from _solve(inner - limit if direction > 0 else limit - inner, word, positive)


@lru_cache(maxsize=4096)  # claims in one setting solve the same hypotheses
def _without_zeros(formula: Node) -> Node:
    def rule(part: Node) -> Node:
        if part.op == "neg" and part.args[0].op == "neg":
            return part.args[0].args[0]
        if part.op == "-" and part.args[0] is ZERO:
            return rule(-part.args[1])
        if part.op in ("*", "/", "neg") and part.args[0] is ZERO:
            return ZERO
        return part

    return folded(rewrite(folded(formula), rule))


def _inverses(u: Node, value: Node, side: int, positive: frozenset[str]) -> list[tuple[Node, Node, int]]:
    """What side·(u − value) ≥ 0 says of the arguments of u, in the same form."""
    inner = u.args[0]
    floor = value if side < 0 else node("max", value, ZERO)
    if u.op == "abs" or (u.op == "^" and u.args[1] is TWO):
        size = floor if u.op == "abs" else node("sqrt", floor)
        if _sign(inner, positive) > 0:
            return [(inner, size, side)]
        return [(inner, size, -1), (inner, -size, 1)] if side < 0 else []
    if u.op == "^" and inner.op == "number" and inner.label > 1:
        return [(u.args[1], node("log2", value) / node("log2", inner), side)]
    if u.op == ("min" if side > 0 else "max"):
        return [(part, value, side) for part in u.args]
    if u.op == "sqrt":
        return [(inner, floor**TWO, side)]
    return [(inner, substitute(parse(_INVERSES[u.op]), {"x": value}), side)] if u.op in _INVERSES else []


def _projections(word: str, solved: list[tuple[Node, bool, list[tuple[Node, Node]]]]) -> Iterator[tuple[Node, bool]]:
    """What the earlier variables must meet for this one to have room between its bounds."""
    entries = [
        (value, side, g if len(pairs) == 1 else None, strict) for g, strict, pairs in solved for value, side in pairs
    ]
    lower = [entry for entry in entries if entry[1] is ONE]
    upper = [entry for entry in entries if entry[1] is not ONE and entry[1].op == "number"]
    for (low, _, above, low_strict), (high, _, below, high_strict) in product(lower, upper):
        g, value = (below, low) if low.size <= high.size else (above, high)
        yield substitute(g, {word: value}) if g else high - low, low_strict or high_strict
    for value, *_ in upper:
        if value.op == "sqrt":
            yield from _inequalities(defined(value))


def kinks(*formulas: Node) -> Iterator[Node]:
    """Formulas whose zeros are worth a visit."""
    for part in walk(*formulas):
        args = part.args
        if part.size > 20 * MAX_SIZE:
            continue
        if part.op in COMPARISONS:
            yield args[0] - args[1]
        elif part.op in ("/", "^"):
            yield args[part.op == "/"]
        elif part.op in FUNCTIONS:
            yield from (instance(landmark, part) for landmark in FUNCTIONS[part.op].landmarks)
