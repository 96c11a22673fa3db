"""Methods in one variable: cutting its interval so that each piece has one difficulty, and limits at its ends."""

from collections.abc import Iterator
from itertools import islice

from flint import arb, fmpq

from verify.claims.script import Step
from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, name, node, number, substitute, walk
from verify.prover.analysis.calculus import Auxiliary, auxiliaries, monotone
from verify.prover.analysis.cases import by_cases
from verify.prover.analysis.exact_guesses import crossings
from verify.prover.analysis.goals import Draft, Goal, GoalPool, is_algebraic, use
from verify.prover.analysis.limits import Approach, approach
from verify.prover.analysis.on_boxes import box_of, in_one_box
from verify.prover.analysis.polynomials import Polynomial, factored
from verify.prover.analysis.regions import UNDEFINED, End, Region, as_written, value_of
from verify.prover.analysis.substitutions import substituted
from verify.prover.boxes.splitting import simplest

CUTS_TRIED, MAX_CUT = 2, 10**5


def interval(region: Region) -> dict[int, End | None]:
    """The ends of a region in one variable: the lower at 1, the upper at −1, and None for an infinite one."""
    return {1: None, -1: None} | {end.side: end for end in region.ends()}


def _gap_at(goal: Goal, end: End | None) -> arb:
    """The value of the gap at an end. NaN if it has none, or the end is infinite."""
    return value_of(substitute(goal.gap, {end.word: end.value})) if end else arb.nan()


def cut(goal: Goal, pool: GoalPool, place: Node) -> Draft:
    """The draft that proves the goal on either side of a place."""
    x, place = name(goal.region.variables[0]), as_written(place)
    return by_cases(goal, pool, node("<=", x, place), node(">=", x, place))


def off_the_tails(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """Drafts that cut off the ends first, for a gap with Γ or with a sine on a half-line.

    No derivative is rid of those, and samples say little of a sine far out.
    """
    waves, x = has_endless_waves(goal), name(goal.region.variables[0])
    for side, end in interval(goal.region).items():
        if waves or any(part.op == "Gamma" and part.names for part in walk(goal.gap)):
            yield from _by_tail(goal, pool, end, side)
        if waves and end is None and goal.region.signs_seen(x - (place := number(-4 * side))) >= {1, -1}:
            yield cut(goal, pool, place)


def has_endless_waves(goal: Goal) -> bool:
    """Whether the gap has a sine or cosine of an angle that grows large on an unbounded interval."""
    region = goal.region
    if len(region.variables) > 1 or None not in interval(region).values():
        return False
    angles = (part.args[0] for part in walk(goal.gap) if part.op in ("sin", "cos"))
    return any(1 in region.seen(node("abs", angle) - number(100)) for angle in angles)


def at_inner_zero(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft that cuts the interval where the gap touches 0."""
    [word] = goal.region.variables
    if has_slope(goal.gap, word) and not goal.strict:
        for place in crossings(slope(goal.gap, word), goal.region, rising=True):
            if abs(value_of(substitute(goal.gap, {word: place}))) < 1e-80:
                yield cut(goal, pool, place)
                return


def by_limit(goal: Goal, pool: GoalPool, polynomial: Polynomial) -> Iterator[Draft]:
    """A draft in which h falls to a limit at infinity that is not negative."""
    [word], ends = goal.region.variables, interval(goal.region)
    for auxiliary in auxiliaries(goal, polynomial, word) if ends[-1] is None else ():
        rate = (-auxiliary.slope).formula
        if goal.region.sign(rate) > 0 and (found := approach(auxiliary.h, word, pool)):
            if not goal.strict or value_of(found.limit) > 0:
                yield _falls(auxiliary, pool, found)
            else:  # h(x) > h(x + 1) ≥ 0
                weak, further = pool.positive(goal.region.given, auxiliary.h, False), name(word) + ONE
                undivided = Auxiliary(weak, word, auxiliary.h, ONE, auxiliary.slope)
                pool.drafts[weak] = _falls(undivided, pool, found, strictly=True)
                falling, known = pool.positive(goal.region.given, rate, True), use(weak, at={word: further})
                yield monotone(auxiliary, pool, End(word, -1, further, True), known, falling, ">= 0")
            return


def _falls(auxiliary: Auxiliary, pool: GoalPool, found: Approach, *, strictly: bool = False) -> Draft:
    """The draft whose `tends` step shows that h is at least its limit."""
    goal, x = auxiliary.goal, name(auxiliary.word)
    y, here = name(goal.fresh("y")), auxiliary.call(x)
    falling = pool.positive(goal.region.given, (-auxiliary.slope).formula, strictly)
    change, derivative = auxiliary.mean_value(x, y, falling, True)
    below = Step(have=f"{auxiliary.call(y)} <= {here}", by=("rise",), opaque=(auxiliary.call(y), here, derivative))
    inner = (use(found.bound, at={auxiliary.word: y}), *change, below)
    tends = found.step(auxiliary.call(y), y, inner, start=node("max", x, found.start), at_most=here)
    sign = [] if found.limit is ZERO else [use(pool.positive((), found.limit, goal.strict))]
    last = auxiliary.conclusion(pool, (tends.id,), (text(found.limit),) * bool(sign))
    idea = f"{auxiliary.introduction} It falls, and tends to `{text(found.limit)}`."
    return Draft(idea, (auxiliary.definition, *sign, tends, *last))


def by_reciprocal(goal: Goal, pool: GoalPool) -> Iterator[Draft]:
    """A draft in terms of 1/x, if the gap's factors then have values at 0, where a mean value step can start."""
    low, high = interval(goal.region).values()
    if high or not low or not value_of(low.value) > 0:
        return
    x = name(low.word)
    given = [node(">", x, ZERO), End(low.word, -1, as_written(folded(ONE / low.value)), low.strict).condition]
    product = factored(substitute(goal.gap, {low.word: ONE / x}), pool.region(given))
    if product and not is_algebraic(goal.gap):
        values = (value_of(substitute(factor.formula, {low.word: ZERO})) for factor, _ in product.factors)
        if all(value.is_finite() for value in values):
            general = pool.positive(given, product.formula, goal.strict)
            yield substituted(goal, general, {low.word: ONE / x}, f"With `1/{low.word}` for `{low.word}`.")


def by_splitting(goal: Goal, pool: GoalPool, polynomial: Polynomial) -> Iterator[Draft]:
    """Drafts that cut off a piece on which h is monotone, or move a singular end to infinity.

    They work at a hard end, which is one where the gap is not positive. If both are hard, they are first parted.
    """
    region, ends = goal.region, interval(goal.region)
    [word], hard = region.variables, [side for side, end in ends.items() if not _gap_at(goal, end) > 0]
    if len(hard) == 2:
        inner = sorted((point[word] for point in region.points[1:-1]), key=lambda x: (x.height_bits(), abs(x - 1)))
        yield from (cut(goal, pool, number(x)) for x in inner[:1])
    elif hard:
        [side] = hard
        yield from _by_tail(goal, pool, ends[side], side)
        places = [_monotone_up_to(q, side) for q in islice(auxiliaries(goal, polynomial, word, anywhere=True), 3)]
        for place in islice(dict.fromkeys(places), CUTS_TRIED + 1):
            if place is not None:
                yield cut(goal, pool, number(place))
            elif (side > 0 or ends[side]) and not _gap_at(goal, ends[side]).is_finite():
                yield _at_infinity(goal, pool, ends[side], ends[-side], side)
        if side < 0 and not ends[side] and region.points[0][word] < 8:  # for a bound that holds only far out
            yield cut(goal, pool, number(16))


def _by_tail(goal: Goal, pool: GoalPool, end: End | None, side: int) -> Iterator[Draft]:
    """A draft that cuts off the widest piece at a singular or infinite end that one range settles."""
    [word], points = goal.region.variables, goal.region.points[::-side][1:-3]
    if not _gap_at(goal, end).is_finite():
        low, high = box_of(goal.region)[word]
        for place in (point[word] for point in points if abs(point[word]) < MAX_CUT):
            if in_one_box(goal, {word: (low, place) if side > 0 else (place, high)}):
                yield cut(goal, pool, number(place))
                return


def _monotone_up_to(auxiliary: Auxiliary, side: int) -> fmpq | None:
    """A place between an end and the nearest turn of h, or zero of its divisor. None if there is neither."""
    region = auxiliary.goal.region
    signs = zip(region.points, region.seen(auxiliary.slope.formula), region.seen(auxiliary.divisor), strict=True)
    path = [(point[auxiliary.word], (rate, size)) for point, rate, size in signs][::side]
    path = [place for place in path if place[1][0] is not None or place is path[-1]]
    path = path[1:] if path and path[0][1][0] in (0, UNDEFINED) else path  # at the end itself
    turn = next((index for index, (_, sign) in enumerate(path) if sign != path[0][1]), None)
    if turn is None:
        return None
    last = min(turn, 2 * len(path) // 3) - 1  # well short of the other end
    return simplest(*sorted((path[max(last - 1, 0)][0], path[last][0])))


def _at_infinity(goal: Goal, pool: GoalPool, hard: End | None, easy: End | None, side: int) -> Draft:
    """The draft that states the goal in a variable that grows without bound towards the hard end."""
    assert easy
    x = name(easy.word)
    if hard is None:
        old, new = -x, -x
    elif side > 0:
        old, new = hard.value + ONE / x, ONE / (x - hard.value)
    else:
        old, new = hard.value - ONE / x, ONE / (hard.value - x)
    old, new = as_written(folded(old)), as_written(folded(new))
    start = End(easy.word, 1, as_written(folded(substitute(new, {easy.word: easy.value}))), easy.strict)
    gap = substitute(goal.gap, {easy.word: old})
    product = factored(gap, pool.region([start.condition]))
    general = pool.positive([start.condition], product.formula if product else gap, goal.strict)
    return substituted(goal, general, {easy.word: new}, f"In terms of `{text(new)}`, which grows without bound.")
