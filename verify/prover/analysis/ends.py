"""One variable: cutting its interval so that each piece has one difficulty, and an end at which h only has a limit."""

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from verify.claims.script import Step
from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.text import text
from verify.formula.tree import ONE, ZERO, Node, name, node, number, substitute, walk
from verify.prover.analysis.calculus import Quotient, monotone, quotients
from verify.prover.analysis.cases import by_cases
from verify.prover.analysis.covering import box_of, in_one_box
from verify.prover.analysis.goals import Board, Draft, Goal, is_algebraic, use
from verify.prover.analysis.limits import Approach, approach
from verify.prover.analysis.numbers import crossings
from verify.prover.analysis.regions import UNDEFINED, End, Region, as_written, value_of
from verify.prover.analysis.terms import Sum, factored
from verify.prover.analysis.variables import substituted
from verify.prover.boxes.splitting import simplest

CUTS_TRIED, MAX_CUT = 2, 10**5


def interval(region: Region) -> dict[int, End | None]:
    """By side."""
    return {1: None, -1: None} | {end.side: end for end in region.ends()}


def is_easy(goal: Goal, end: End | None) -> bool:
    """Whether the gap is positive at this end."""
    return end is not None and bool(value_of(substitute(goal.gap, {end.word: end.value})) > 0)


def _has_value(goal: Goal, end: End | None) -> bool:
    return end is not None and value_of(substitute(goal.gap, {end.word: end.value})).is_finite()


def cut(goal: Goal, board: Board, place: Node) -> Draft:
    x = name(goal.region.variables[0])
    return by_cases(goal, board, node("<=", x, place), node(">=", x, place))


def off_the_tails(goal: Goal, board: Board) -> Iterator[Draft]:
    """No derivative is rid of Γ, nor of a sine, of which samples say little on a half-line. So cut off ends first."""
    waves, x = has_endless_waves(goal), name(goal.region.variables[0])
    for side, end in interval(goal.region).items():
        if waves or any(part.op == "Gamma" and part.names for part in walk(goal.gap)):
            yield from _by_tail(goal, board, end, side)
        if waves and end is None and goal.region.signs_seen(x - (place := number(-4 * side))) >= {1, -1}:
            yield cut(goal, board, as_written(place))


def has_endless_waves(goal: Goal) -> bool:
    region = goal.region
    if len(region.variables) > 1 or None not in interval(region).values():
        return False
    angles = (part.args[0] for part in walk(goal.gap) if part.op in ("sin", "cos"))
    return any(1 in region.seen(node("abs", angle) - number(100)) for angle in angles)


def at_inner_zero(goal: Goal, board: Board) -> Iterator[Draft]:
    """Cut where the gap touches 0."""
    [word] = goal.region.variables
    if has_slope(goal.gap, word) and not goal.strict:
        for place in crossings(slope(goal.gap, word), goal.region, rising=True):
            if abs(value_of(substitute(goal.gap, {word: place}))) < 1e-80:
                yield cut(goal, board, place)
                return


def by_limit(goal: Goal, board: Board, polynomial: Sum) -> Iterator[Draft]:
    """h falls to a limit that is not negative."""
    [word], ends = goal.region.variables, interval(goal.region)
    for quotient in quotients(goal, polynomial, word) if ends[-1] is None else ():
        rate = (-quotient.slope).formula
        if goal.region.sign(rate) > 0 and (found := approach(quotient.h, word, board)):
            if not goal.strict or value_of(found.limit) > 0:
                yield _falls(quotient, board, found)
            else:  # h(x) > h(x + 1) ≥ 0
                weak, further = board.positive(goal.region.given, quotient.h, False), name(word) + ONE
                board.drafts[weak] = _falls(
                    Quotient(weak, word, quotient.h, ONE, quotient.slope), board, found, strictly=True
                )
                falling, known = board.positive(goal.region.given, rate, True), use(weak, at={word: further})
                yield monotone(quotient, board, End(word, -1, further, True), known, falling, ">= 0")
            return


def _falls(quotient: Quotient, board: Board, found: Approach, *, strictly: bool = False) -> Draft:
    goal, x = quotient.goal, name(quotient.word)
    y, here = name(goal.fresh("y")), quotient.call(x)
    falling = board.positive(goal.region.given, (-quotient.slope).formula, strictly)
    change, derivative = quotient.mean_value(x, y, falling, True)
    below = Step(have=f"{quotient.call(y)} <= {here}", by=("rise",), opaque=(quotient.call(y), here, derivative))
    inner = (use(found.bound, at={quotient.word: y}), *change, below)
    tends = found.step(quotient.call(y), y, inner, start=node("max", x, found.start), at_most=here)
    sign = [] if found.limit is ZERO else [use(board.positive((), found.limit, goal.strict))]
    last = quotient.conclusion(board, (tends.id,), (text(found.limit),) * bool(sign))
    idea = f"{quotient.introduction} It falls, and tends to `{text(found.limit)}`."
    return Draft(idea, (quotient.definition, *sign, tends, *last))


def by_reciprocal(goal: Goal, board: Board) -> Iterator[Draft]:
    """In terms of 1/x, if the gap's factors then have values at 0, where a mean value step can start."""
    low, high = interval(goal.region).values()
    if high or not low or not value_of(low.value) > 0:
        return
    x = name(low.word)
    given = [node(">", x, ZERO), End(low.word, -1, as_written(folded(ONE / low.value)), low.strict).condition]
    product = factored(substitute(goal.gap, {low.word: ONE / x}), board.region(given))
    if product and not is_algebraic(goal.gap):
        values = (value_of(substitute(factor.formula, {low.word: ZERO})) for factor, _ in product.factors)
        if all(value.is_finite() for value in values):
            general = board.positive(given, product.formula, goal.strict)
            yield substituted(goal, general, {low.word: ONE / x}, f"With `1/{low.word}` for `{low.word}`.")


def by_splitting(goal: Goal, board: Board, polynomial: Sum) -> Iterator[Draft]:
    """Cut off a piece at a hard end on which h is monotone; or move a singular end to infinity."""
    region, ends = goal.region, interval(goal.region)
    [word], hard = region.variables, [side for side, end in ends.items() if not is_easy(goal, end)]
    if len(hard) == 2:
        inner = sorted((point[word] for point in region.points[1:-1]), key=lambda x: (x.height_bits(), abs(x - 1)))
        yield from (cut(goal, board, as_written(number(x))) for x in inner[:1])
    elif hard:
        [side] = hard
        yield from _by_tail(goal, board, ends[side], side)
        places = [_monotone_up_to(q, side) for q in islice(quotients(goal, polynomial, word, anywhere=True), 3)]
        for place in islice(dict.fromkeys(places), CUTS_TRIED + 1):
            if place is not None:
                yield cut(goal, board, as_written(number(place)))
            elif (side > 0 or ends[side]) and not _has_value(goal, ends[side]):
                yield _at_infinity(goal, board, ends[side], ends[-side], side)
        if side < 0 and not ends[side]:  # for a bound that holds only far out
            yield from _far_out(goal, board)


def _by_tail(goal: Goal, board: Board, end: End | None, side: int) -> Iterator[Draft]:
    """Cut off the widest piece at the hard end that one range settles."""
    [word], points = goal.region.variables, goal.region.points[::-side][1:-3]
    if not _has_value(goal, end):
        low, high = box_of(goal.region)[word]
        for place in (point[word] for point in points if abs(point[word]) < MAX_CUT):
            if in_one_box(goal, {word: (low, place) if side > 0 else (place, high)}):
                yield cut(goal, board, as_written(number(place)))
                return


def _monotone_up_to(quotient: Quotient, side: int) -> fmpq | None:
    """A place between an end and the nearest turn of h, or zero of its divisor. None if there is neither."""
    region = quotient.goal.region
    signs = zip(region.points, region.seen(quotient.slope.formula), region.seen(quotient.divisor), strict=True)
    path = [(point[quotient.word], (rate, size)) for point, rate, size in signs][::side]
    path = [place for place in path if place[1][0] is not None or place is path[-1]]
    path = path[1:] if path and path[0][1][0] in (0, UNDEFINED) else path  # at the end itself
    turn = next((index for index, (_, sign) in enumerate(path) if sign != path[0][1]), None)
    if turn is None:
        return None
    last = min(turn, 2 * len(path) // 3) - 1  # well short of the other end
    return simplest(*sorted((path[max(last - 1, 0)][0], path[last][0])))


def _far_out(goal: Goal, board: Board) -> Iterator[Draft]:
    start = goal.region.points[0][goal.region.variables[0]]
    if start < 8:
        yield cut(goal, board, number(16))


def _at_infinity(goal: Goal, board: Board, hard: End | None, easy: End | None, side: int) -> Draft:
    """The same goal in a variable that grows without bound towards the hard end."""
    assert easy
    x = name(easy.word)
    if hard is None:
        old, new = -x, -x
    else:
        old, new = (
            (hard.value + ONE / x, ONE / (x - hard.value))
            if side > 0
            else (hard.value - ONE / x, ONE / (hard.value - x))
        )
    old, new = as_written(folded(old)), as_written(folded(new))
    start = End(easy.word, 1, as_written(folded(substitute(new, {easy.word: easy.value}))), easy.strict)
    gap = substitute(goal.gap, {easy.word: old})
    product = factored(gap, board.region([start.condition]))
    general = board.positive([start.condition], product.formula if product else gap, goal.strict)
    return substituted(goal, general, {easy.word: new}, f"In terms of `{text(new)}`, which grows without bound.")
