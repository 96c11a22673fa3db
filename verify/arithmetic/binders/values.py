"""The value of a closure, for every choice of its arguments within their balls."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from flint import arb, ctx, fmpq

from verify.arithmetic.binders.budget import METER, whole_range
from verify.arithmetic.binders.integration import integral
from verify.arithmetic.binders.zeros import root
from verify.enclosures.balls import ONE, ZERO, Split, TooCostly, Undefined, Unsettled, Value, ball, finite, sign
from verify.formula.closures import DUMMY, slot
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import Closure, Node, walk

MAX_BITS = 12_000
MAX_EXACT_SUM_BITS = 50_000
NEIGHBOURHOOD = arb((1, -30))


@dataclass(frozen=True)
class _Arguments:
    """Values as the key of a cache. Balls cannot be compared for that."""

    key: Hashable
    values: Sequence[Value] = field(compare=False)


def closure_value(function: Closure, args: Sequence[Value]) -> Value:
    """Enclose a closure at these arguments. Raises Undefined if it has no value, and Unsettled if none is found.

    The outermost closure sets the budget. Its outcome is cached, and is charged the same work each time.
    """
    if METER.limit is not None:
        return _value(function, args)
    start = METER.done
    outcome, cost = _outermost(function, _Arguments(tuple(map(_key, args)), args), ctx.prec, METER.budget)
    METER.done = start + cost
    if isinstance(outcome, Exception):
        raise outcome.with_traceback(None)
    return outcome


@lru_cache(maxsize=256)
def _outermost(function: Closure, args: _Arguments, bits: int, budget: int) -> tuple[Value | Exception, int]:
    """The value or the error at the current precision, which is `bits`; and the work that it took."""
    start = METER.done
    METER.limit = start + budget
    try:
        return _value(function, args.values), METER.done - start
    except (Undefined, Unsettled) as error:
        return error, METER.done - start
    finally:
        METER.limit = None


def _key(x: Value) -> Hashable:
    if type(x) is Split:
        return _key(x.exact), _key(x.rest)
    return (x.p, x.q) if type(x) is fmpq else ("ball", x.mid().man_exp(), x.rad().man_exp())


def _value(function: Closure, args: Sequence[Value]) -> Value:
    point = {slot(index): value for index, value in enumerate(args)}
    if ctx.prec > MAX_BITS and function.kind in ("integral", "root"):
        raise TooCostly(f"an integral or a root is enclosed with at most {MAX_BITS:,} bits")
    match function.kind:
        case "sum":
            return finite(_sum(function.body, point, *args[:2]))
        case "root":
            return finite(root(function.body, point, *args[:2]))
        case "integral":
            return finite(integral(function.body, point, args[:2], function.infinite))
        case "near":
            return ball(args[0]) + arb(0, (ball(args[0]).abs_upper() if sign(args[0]) else 1) * NEIGHBOURHOOD)
    try:  # the kind "defined": 1 where the body has a value, and otherwise 0
        Balls(point).value(compiled(function.body))
    except Undefined:
        return ZERO
    return ONE


def _sum(body: Node, point: dict[str, Value], first: Value, last: Value) -> Value:
    """The sum of the body from first to last. It is exact for as long as it stays short."""
    term, indices = compiled(body), whole_range(first, last)
    METER.spend((2 + sum(DUMMY in part.names for part in walk(term))) * (2 + ctx.prec // 200) * len(indices))
    total, fixed = ZERO, dict[Node, Value]()
    for index in indices:
        balls = Balls({**point, DUMMY: fmpq(index)})
        balls.values = dict(fixed)
        total += balls.value(term)
        exact = total.exact if type(total) is Split else total
        if type(exact) is fmpq and exact.height_bits() > MAX_EXACT_SUM_BITS:
            total = ball(total)
        if index == indices.start:
            fixed = {part: value for part, value in balls.values.items() if DUMMY not in part.names}
    return total
