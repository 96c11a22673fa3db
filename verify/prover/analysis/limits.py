"""Limits at infinity, each with the bound |f(y) − L| ≤ C/g(y) from which the kernel's `tends` rule gives it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import add

from flint import arb, fmpq
from msgspec import structs

from verify.arithmetic.ranges import Ranges, for_ranges
from verify.claims.script import Script, Step
from verify.enclosures.balls import precision
from verify.enclosures.ranges import NIL, absolute, around
from verify.errors import UndecidedError
from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, conjunction, name, node, number, substitute
from verify.prover.analysis.asymptotics import Asymptotics, NoFormError
from verify.prover.analysis.goals import Draft, Goal, GoalPool, equal, hence, use
from verify.prover.analysis.on_boxes import QUICK, by_boxes
from verify.prover.analysis.polynomials import factored
from verify.prover.analysis.regions import as_written, value_of
from verify.prover.boxes.splitting import simplest
from verify.symbolic.limits import estimate

GROWTHS = tuple(map(parse, ("y", "sqrt(y)", "y^(1/4)", "y^(1/12)", "y^(1/100)", "log(y)", "log(log(y))")))
STARTS = tuple(number(10**decades) for decades in (1, 2, 3, 6, 12, 25, 60, 200))  # from which a bound may hold
VERY_FAR = parse("exp(10^9)")
RADII = (fmpq(1, 4), fmpq(1, 64), fmpq(1, 10**4), fmpq(1, 10**10))  # of the box around 0


@dataclass(frozen=True)
class Approach:
    """From `start` on, a formula lies within `within` of its limit, as the goal `bound` says."""

    word: str
    limit: Node
    start: Node
    within: Node
    bound: Goal

    def step(
        self, formula: str, y: Node, steps: Script, *, id: str = "limit", start: Node | None = None, at_most: str = ""
    ) -> Step:
        """The `tends` step for a formula in y, whose inner `steps` give the bound."""
        return Step(
            id=id,
            tends=formula,
            point=y.label,
            to=text(self.limit),
            within=text(substitute(self.within, {self.word: y})),
            start=text(start or self.start),
            at_most=at_most,
            steps=steps,
            by=(),
        )


def approaches(limit: Node, pool: GoalPool) -> Iterator[Approach]:
    """Candidate bounds for a limit without parameters: by its small parts, or around SymPy's estimate from samples."""
    formula, [word] = limit.args[0], limit.bound
    if found := approach(formula, word, pool):
        yield found
    try:
        value = as_written(estimate(limit))
    except UndecidedError:
        return
    for growth in _growths(word):
        for start in STARTS[:4]:
            error = node("abs", formula - value) * growth
            sizes = [value_of(substitute(error, {word: start ** number(n)}), 3000).upper() for n in (1, 2, 20, 40)]
            if all(size < 1e30 for size in sizes) and sizes[-1] < 1.2 * sizes[-2] + 1e-30:
                found = near(formula, word, value, start, _above(max(sizes)) / growth, pool)
                if found.bound.plausible:
                    yield found
                    break


def _above(size: arb) -> Node:
    """A short number about twice as large."""
    least = size.max(arb(10) ** -30).upper().fmpq()
    return number(simplest(2 * least, 3 * least))


def near(
    formula: Node, word: str, limit: Node, start: Node, within: Node, pool: GoalPool, given: Iterable[Node] = ()
) -> Approach:
    """The approach whose bound is the goal that, from `start` on, the formula lies within `within` of the limit."""
    limit, within = as_written(limit), as_written(within)
    show = conjunction(node("<=", -within, formula - limit), node("<=", formula - limit, within))
    return Approach(word, limit, start, within, pool.goal([*given, node(">=", name(word), start)], show))


def _growths(word: str) -> Iterator[Node]:
    """The functions g of the variable that are tried in a bound C/g, the fastest first."""
    return (substitute(growth, {"y": name(word)}) for growth in GROWTHS)


def approach(formula: Node, word: str, pool: GoalPool) -> Approach | None:
    """A bound on the distance from the limit, with drafts of its proof in the pool; or None.

    Write the formula as H(m₁, m₂, …), where each m ≤ 1/g(y). Then it is within K·Σm of H(0), for H is smooth.
    """
    region = pool.region([node(">=", name(word), STARTS[-1])])
    factors = factored(formula, region)
    for written in dict.fromkeys([formula, factors.formula if factors else formula]):
        pool.work.spend(40 * written.size)
        with suppress(NoFormError):
            asymptotics = Asymptotics(word)
            unit = as_written(folded(asymptotics.bounded(written)))
            if found := _by_small_parts(formula, unit, asymptotics, pool):
                return found
    return None


def _by_small_parts(formula: Node, unit: Node, asymptotics: Asymptotics, pool: GoalPool) -> Approach | None:
    """The approach for a formula that equals `unit`, which is written in the names of the small quantities."""
    word, small = asymptotics.word, {m.label: value for value, m in asymptotics.small.items() if m.label in unit.names}
    centre = asymptotics.at_zero(unit)
    if not small and not centre.names:
        small = {f"{word}_0": ONE / name(word)}
    if centre.names or (exact := factored(centre, pool.region(()))) is None or not (steep := _steepness(unit)):
        return None
    radius, rate = steep
    reach = number(rate) * reduce(add, map(name, small))
    inside = [c for m in small for c in (node(">=", name(m), ZERO), node("<=", name(m), number(radius)))]
    smooth = pool.goal(inside, conjunction(node("<=", unit - centre, reach), node("<=", centre - unit, reach)))
    for growth, start in product(_growths(word), STARTS):
        goals = _smallness(word, [*small.values()], growth, start, radius, pool)
        if goals and (boxes := next(by_boxes(smooth, pool, 10 * QUICK), None)):
            pool.drafts[smooth] = boxes
            found = near(formula, word, exact.formula, start, number(rate * len(small)) / growth, pool)
            steps = [
                use(goal, f"small{n}") for n, goal in enumerate(goals, 1) if not goal.region.signs.settle(goal.show)
            ]
            hidden = [*small.values(), as_written(ONE / growth)]
            instance = use(smooth, "smooth", small, [step.id for step in steps])
            steps += [structs.replace(instance, opaque=tuple(map(text, hidden)))]
            whole = substitute(unit, small)
            steps += [equal(formula - found.limit, whole - centre, "same")]
            steps += [equal(found.within, number(rate * len(small)) * (ONE / growth), "rate")]
            last = hence(found.bound.show, steps, [formula - found.limit, whole, centre, found.within, *hidden])
            pool.drafts[found.bound] = Draft("It is a smooth function of quantities that tend to 0.", (*steps, last))
            return found
    return None


def _smallness(word: str, small: list[Node], growth: Node, start: Node, radius: fmpq, pool: GoalPool) -> list[Goal]:
    """Goals that say 0 ≤ m ≤ 1/growth ≤ radius from the start on, for each small m. Empty if one seems false."""
    if not value_of(substitute(growth, {word: start}) * number(radius)) > 1:
        return []
    if any(value_of(substitute(m * growth, {word: y})) > 1.001 for m in small for y in (start, VERY_FAR)):
        return []
    needs = [node(">=", m, ZERO) for m in small]
    needs += [node("<=", m, ONE / growth) for m in small if m is not as_written(ONE / growth)]
    needs.append(node("<=", ONE / growth, number(radius)))
    goals = [pool.goal([node(">=", name(word), start)], need) for need in needs]
    return goals if all(goal.plausible for goal in goals) else []


def _steepness(unit: Node) -> tuple[fmpq, int] | None:
    """A radius, and a whole number above the slopes of the formula while its variables lie between 0 and that."""
    if not all(has_slope(unit, word) for word in unit.names):
        return None
    for radius in RADII:
        with precision(64):
            ranges = Ranges(dict.fromkeys(unit.names, (NIL, around(radius)[1])))
            steepest = max(absolute(ranges.value(for_ranges(slope(unit, word))))[1] for word in unit.names or "_")
            if steepest < 1e30 and ranges.is_continuous(for_ranges(unit)):
                return radius, 2 * int(float(steepest)) + 2
    return None
