"""The search at irrational points: on the zeros of the formulas that a claim compares, or at which it has a kink.

It takes one equation for each variable, in turn. It can miss a point, or fail to show that a side is exactly 0 there.
It cannot visit an irrational shape of `chi2_cdf` or `beta_cdf`, as they have no derivative in it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random

import numpy as np
from flint import fmpq, fmpq_poly

from verify.arithmetic.intervals import Intervals
from verify.claims.evidence import Outcome
from verify.claims.problem import Problem
from verify.claims.roots import Root, RootPoint, judge_at_roots
from verify.enclosures.balls import Undefined, Unsettled, ball, precision, sign
from verify.enclosures.intervals import Interval
from verify.errors import InputError
from verify.falsifier.bounds import MAX_SIZE, axes, kinks
from verify.falsifier.coordinates import extreme, ordinary
from verify.falsifier.eliminants import factors, tangencies
from verify.falsifier.placing import place
from verify.formula.constants import folded
from verify.formula.decimals import exact_float
from verify.formula.domain import is_whole, requirement
from verify.formula.evaluator import Balls, Point, compiled, decompiled
from verify.formula.tree import COMPARISONS, Node, fold, is_costly, node, number, substitute, walk

Bracket = tuple[fmpq, fmpq]

WORK = 150_000  # operations. A claim with an equation, which only such points may meet, gets ten times as many
MAX_REPEATS = 300  # trials in a row that reach no new point
MAX_ROOTS, MAX_DEGREE, MAX_BRACKETS = 3, 60, 20
MAX_PLACES = 8  # known points, near which to look among infinitely many zeros or poles
DIGITS = (8, 30, 120)  # by which a bracket is narrowed, until the claim is decided in it

_SIZES = np.concatenate([np.geomspace(1e-150, 1e150, 601), np.geomspace(1e-6, 1e6, 1001), np.linspace(0.01, 30, 1000)])
_SCAN = np.unique([-_SIZES, _SIZES])
_NEARBY = np.linspace(-4, 4, 33)
# A function's zeros, poles and extremes, or its poles alone, are at multiples of this in its last argument.
_PERIODS = dict.fromkeys(("sin", "cos", "tan"), node("pi") / number(2))
_PERIODS |= dict.fromkeys(("Gamma", "digamma", "polygamma"), number(1))


def irrational_points(problem: Problem, known: Sequence[Point], rng: Random) -> dict[Outcome, RootPoint]:
    """The first point for each outcome; it stops at a failure. Rational coordinates often come from `known`."""
    equations = [h for h in problem.hypotheses if h.op == "==" and h.args[0] is not h.args[1]]
    if problem.costly:
        return {}
    order = axes(replace(problem, hypotheses=tuple(h for h in problem.hypotheses if h not in equations)))
    spread = known[:: len(known) // MAX_PLACES + 1]
    candidates = _candidates(problem, equations, spread)
    reals = [
        word for word in problem.variables if word not in problem.integers and any(word in g.names for g in candidates)
    ]
    search, found, repeats = _Search(problem, candidates, spread, rng), dict[Outcome, RootPoint](), 0
    while reals and search.work < WORK * (10 if equations else 1) and repeats < MAX_REPEATS:
        coordinates = [extreme(axis, rng) if rng.random() < 0.2 else ordinary(rng) for axis in order]
        base = rng.choice(known) if known and rng.random() < 0.5 else place(order, coordinates)
        words = rng.sample(reals, min(len(reals), rng.choice((1, 1, max(1, len(equations)), 2, MAX_ROOTS))))
        search.work, repeats = search.work + 100, repeats + 1
        if base and (trial := search.trial(base, words)):
            found.setdefault(*trial)
            repeats = 0
            if Outcome.FAILED in found:
                break
    return found


def _candidates(problem: Problem, equations: Sequence[Node], known: Sequence[Point]) -> list[Node]:
    """The formulas on whose zeros to look. An equation must hold, so it is listed as often as all the others."""
    conditions = [decompiled(condition) for condition in (problem.show, *problem.hypotheses)]
    parts = list(walk(*conditions))
    gaps = [part.args[0] - part.args[1] for part in parts if part.op in COMPARISONS]
    wholes = {*map(number, range(-1, 4)), *(part for part in parts if is_whole(part))}
    jumps = [p.args[0] - k for p in parts if p.op in ("floor", "ceil") for k in sorted(wholes, key=lambda k: k.label)]
    poles = [requirement(part).args[0] for part in parts if part.op == "tan"]
    poles += [g for part in parts if part.op in _PERIODS for point in known for g in _multiples_near(part, point)]
    found = [
        g
        for g in dict.fromkeys([*kinks(*conditions), *jumps, *poles, *tangencies(gaps)])
        if g.size <= MAX_SIZE and not is_costly(g)
    ]
    return found + [decompiled(h.args[0] - h.args[1]) for h in equations] * len(found)


def _multiples_near(call: Node, point: Point) -> list[Node]:
    """Formulas that are 0 where the call's argument is at a multiple of the period, next to its value at the point."""
    x, period = call.args[-1], _PERIODS[call.op]
    with precision(128), suppress(Undefined, Unsettled):
        if x.names and abs(ratio := ball(Balls(point).value(compiled(x / period))).mid()) < 1e30:
            below = int(ratio.floor().unique_fmpz())
            return [x - number(k) * period for k in (below, below + 1) if k <= 0 or period is not number(1)]
    return []


@dataclass
class _Search:
    problem: Problem
    candidates: Sequence[Node]
    known: Sequence[Point]
    rng: Random
    work: int = 0
    brackets: dict[Node, list[Bracket]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)

    def trial(self, base: Point, words: Sequence[str]) -> tuple[Outcome, RootPoint] | None:
        """With the variables `words` on random zeros, one after another. None unless that is a new point."""
        rational = {word: value for word, value in base.items() if word not in words}
        roots: list[Root] = []
        near: dict[str, Node] = {}
        for word in words:
            usable = [g for g in self.candidates if word in g.names and g.names <= {*rational, *near, word}]
            formula = substitute(self.rng.choice(usable), _numbers(rational)) if usable else None
            if not (zeros := self._zeros(formula, word, near) if formula else []):
                return None
            g, bracket = self.rng.choice(zeros)
            roots.append(Root(word, g, *bracket))
            if len(roots) < len(words):
                near[word] = number(self._narrowed(substitute(g, near), word, bracket, DIGITS[1])[0])
        if (key := str((rational, roots))) in self.seen:
            return None
        self.seen.add(key)
        for digits in DIGITS:
            at = RootPoint(rational, list(self._all_narrowed(roots, digits)))
            self.work += 50 * sum(1 for _ in walk(self.problem.implication))
            if (outcome := judge_at_roots(self.problem, at)) is not Outcome.UNDECIDED:
                break
        return outcome, at

    def _zeros(self, formula: Node, word: str, near: Mapping[str, Node]) -> list[tuple[Node, Bracket]]:
        """Each with the factor of the formula that vanishes there; with the formula itself, if that is plainer."""
        self.work += 10 * formula.size
        parts = factors(formula)
        for choice in [[formula]] * (len(parts) == 1 and formula.size <= parts[0].size) + [parts]:
            if found := [(g, bracket) for g in choice for bracket in self._brackets(substitute(g, near), word)]:
                return found
        return []

    def _brackets(self, formula: Node, word: str) -> list[Bracket]:
        if formula not in self.brackets:
            self.work += 300 + 30 * formula.size
            self.brackets[formula] = []
            with suppress(Undefined, Unsettled, InputError):
                if formula.names == {word}:
                    polynomial = _polynomial(folded(formula))
                    places = [float(point[word]) for point in self.known if abs(point[word]) < 10**15]
                    self.brackets[formula] = (
                        _scanned(formula, word, places or [0.0]) if polynomial is None else _isolated(polynomial)
                    )
        return self.brackets[formula]

    def _all_narrowed(self, roots: Sequence[Root], digits: int) -> Iterator[Root]:
        """An earlier root must be known more closely than those that depend on it."""
        near: dict[str, Node] = {}
        for index, (word, g, low, high) in enumerate(roots):
            low, high = self._narrowed(
                substitute(g, near), word, (low, high), 2 * digits * (len(roots) - index) - digits
            )
            near[word] = number(low)
            yield Root(word, g, low, high)

    def _narrowed(self, formula: Node, word: str, bracket: Bracket, digits: int) -> Bracket:
        """By bisection among decimals."""
        width = bracket[1] - bracket[0]
        unit = fmpq(10) ** ((width.p.bit_length() - width.q.bit_length()) * 3 // 10 - digits)
        low, high = (bracket[0] / unit).floor(), (bracket[1] / unit).ceil()
        self.work += 4 * digits * formula.size
        with precision(128 + 2 * (low * unit).height_bits() + 8 * digits), suppress(Undefined, Unsettled, InputError):
            ready = compiled(formula)
            below = sign(Balls({word: low * unit}).value(ready))
            while high - low > 1:
                middle = (low + high) // 2
                if not (side := sign(Balls({word: middle * unit}).value(ready))):
                    return (middle - 1) * unit, (middle + 1) * unit
                low, high = (middle, high) if side == below else (low, middle)
        return low * unit, high * unit


def _numbers(point: Point) -> Mapping[str, Node]:
    return {word: number(value) for word, value in point.items()}


def _polynomial(formula: Node) -> fmpq_poly | None:
    """A formula in one variable, with its constants rounded, if it is a polynomial of moderate degree."""

    def combined(part: Node, args: list[fmpq_poly | None]) -> fmpq_poly | None:
        if not part.names:
            value = Balls({}).value(compiled(part))
            if type(value) is not fmpq and not 1e-300 < abs(value := ball(value).mid()) < 1e300:
                return None
            return fmpq_poly([value if type(value) is fmpq else value.fmpq()])
        if part.op == "name":
            return fmpq_poly([0, 1])
        known = [p for p in args if p is not None and p.degree() <= MAX_DEGREE]
        match part.op, known if len(known) == len(args) else []:
            case "+" | "-" | "*", [x, y]:
                return x * y if part.op == "*" else x + y if part.op == "+" else x - y
            case "neg", [x]:
                return -x
            case "^", [x, _] if is_whole(part.args[1]) and part.args[1].label <= MAX_DEGREE:
                return x ** int(part.args[1].label.p)
        return None

    with precision(512):
        found = fold(formula, combined, into=lambda part: bool(part.names))
    return found if found is not None and found.degree() <= MAX_DEGREE else None


def _isolated(polynomial: fmpq_poly) -> list[Bracket]:
    """A bracket around each real root, however close they lie."""
    with precision(1024):
        zeros = sorted(z.real.mid().fmpq() for z, _ in polynomial.complex_roots() if z.imag.is_zero())
    closest = [b - a for a, b in pairwise(zeros) if a != b]
    radii = (min([abs(z) or fmpq(1), *closest]) / 1000 for z in zeros)
    return [(z - radius, z + radius) for z, radius in zip(zeros, radii, strict=True)]


def _scanned(formula: Node, word: str, places: Sequence[float]) -> list[Bracket]:
    """Where the sign changes from one point of a scan to the next at which it is known, nearest to the places."""
    scan = np.union1d(_SCAN, np.add.outer(places, _NEARBY))
    with np.errstate(all="ignore"):
        value = Intervals({word: Interval(scan)}).value(compiled(formula))
        signed = abs(value.mid) > value.rad
    xs, positive = scan[signed], value.mid[signed] > 0
    changes = np.flatnonzero(np.diff(positive))
    distances = abs(np.subtract.outer(xs[changes], places)).min(axis=1)
    nearest = sorted(changes[np.argsort(distances, kind="stable")[:MAX_BRACKETS]])
    exact = [[exact_float(x) for x in xs[i : i + 2]] for i in nearest]
    return [(low, high) for low, high in exact]
