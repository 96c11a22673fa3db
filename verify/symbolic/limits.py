"""Estimates of limits at infinity, which nothing here certifies.

A limit is taken after a point's values are put in. SymPy is asked which case of an `if`, `min` or `max` holds in the
end, whether the formula stays defined, and then for the limit. Arb evaluates the formula from 10¹⁰ to 10³⁰⁰, or further
out if it has long numbers, and the estimate is dropped if those values settle on another number or run away.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce

from flint import arb, fmpq

from verify.arithmetic.pointwise import refine
from verify.enclosures.balls import Undefined, Value, ball, sign
from verify.errors import InputError, UndecidedError
from verify.formula.constants import folded
from verify.formula.domain import requirement, written_out
from verify.formula.evaluator import Balls, compiled
from verify.formula.text import text
from verify.formula.tree import (
    COMPARISONS,
    ZERO,
    Node,
    conjunction,
    fold,
    has_limit,
    name,
    node,
    number,
    substitute,
    truth,
    walk,
)
from verify.kernel.algebra.normal_form import simplified
from verify.kernel.algebra.signs import Signs
from verify.symbolic.proposals import proposal

DECADES = (10, 30, 100, 300)  # how far out it looks, beyond the longest number in the formula
SETTLED = 1e-6  # values have settled if they move by less than this share of their distance from the estimate
MAX_PLAIN_SIZE = 12  # SymPy gets a larger constant as a symbol with its sign


def estimate(limit: Node) -> Node:
    """The value of a limit that has no free name. Raises UndecidedError, with the reason, if there is no estimate."""
    try:
        values = far_values(limit)
    except Undefined as error:
        raise UndecidedError(str(error)) from None
    found = _Question().value(limit)
    if found is None:
        raise UndecidedError(f"SymPy finds no finite limit as {limit.bound[0]} grows")
    if (value := _value(found, 0)) is None or (len(values) > 1 and _contradict(values[-2], values[-1], value)):
        raise UndecidedError(f"rigorous values far out do not approach SymPy's limit, {text(folded(found))[:80]}")
    return found


def far_values(limit: Node) -> list[arb]:
    """The formula of a limit that has no free name, further and further out. Raises Undefined if it ends so."""
    longest = max((part.label.height_bits() for part in walk(limit) if part.op == "number"), default=0) * 3 // 10
    values, undefined = [], None
    for decades in DECADES:
        try:
            value, undefined = _value(_far_out(limit, decades + min(2 * longest, 3000)), decades, strict=True), None
        except Undefined as error:
            value, undefined = None, error
        values += [] if value is None else [value]
    if undefined:
        raise Undefined(f"far out in {limit.bound[0]}, the formula of the limit has no value: {undefined}")
    return values


def _far_out(formula: Node, decades: int) -> Node:
    """With each limit's variable near 10^decades, off the integers; and that of an inner limit much further out."""

    def moved(part: Node, args: list[Node]) -> Node:
        if part.op != "limit":
            return part.with_args(*args)
        far = number(fmpq(10) ** decades + fmpq(3, 7))
        return _far_out(substitute(part.args[0], {part.bound[0]: far}), 3 * decades)

    return fold(formula, moved, into=lambda part: part.op != "limit")


def _value(constant: Node, decades: int, *, strict: bool = False) -> arb | None:
    """To a few digits, or to within 10^−decades of 0."""

    def attempt(balls: Balls) -> Value:
        value = ball(balls.value(compiled(constant)))
        return value if value.rel_accuracy_bits() > 60 or abs(value) < arb(10) ** (-decades - 60) else None

    with suppress(InputError, *(() if strict else (Undefined,))):
        return refine({}, attempt, start=256 + 8 * decades)
    return None


def _contradict(earlier: arb, later: arb, estimate: arb) -> bool:
    """Whether the values have settled on another number, or run away."""
    distance, step = abs(later - estimate), abs(later - earlier)
    steady = step <= SETTLED * abs(later) or abs(later) < SETTLED * abs(earlier)  # and not just small, but rising
    return bool((steady and step < SETTLED * distance) or abs(earlier - estimate) < SETTLED * distance)


@dataclass
class _Question:
    """Limits as SymPy can take them: in the cases that hold in the end, and with symbols for what it should not see."""

    symbols: dict[Node, Node] = field(default_factory=dict)  # for large constants, and for what rounding changes

    def value(self, limit: Node) -> Node | None:
        return self._asked(self._plain(folded(written_out(limit, lambda function: function.piecewise)), ()))

    def _asked(self, formula: Node) -> Node | None:
        constants = {symbol.label: part for part, symbol in self.symbols.items() if not part.names}
        signs = {word: _sign(constants[word]) or 0 for word in sorted(formula.names & constants.keys())}
        found = proposal(formula, signs)
        return substitute(found, constants) if found is not None and found.names <= constants.keys() else None

    def _plain(self, part: Node, growing: tuple[Node, ...]) -> Node:
        """`growing` are the variables of the limits around it, the innermost first."""
        if not part.names and not has_limit(part):
            small = part.size <= MAX_PLAIN_SIZE and not any(p.is_condition for p in walk(part))
            return part if small else ZERO if _sign(part) == 0 else self._symbol(part)
        if not self._holds(requirement(part), growing):
            raise UndecidedError("by SymPy's estimate, the formula of a limit has no value far out")
        match part.op, part.args:
            case "limit", (x, variable):
                return part.with_args(self._plain(x, (variable, *growing)), variable)
            case "where", (x, _):
                return self._plain(x, growing)
            case "if", (condition, then, otherwise):
                return self._plain(then if self._holds(condition, growing) else otherwise, growing)
            case "min" | "max", (x, y):
                return self._plain(x if self._holds(node("<=", x, y), growing) == (part.op == "min") else y, growing)
            case "floor" | "ceil", (x,):  # off by an unknown, on which the limit must not depend
                return self._plain(x, growing) + self._symbol(part)
        return part.with_args(*(self._plain(a, growing) for a in part.args))

    def _symbol(self, part: Node) -> Node:
        return self.symbols.setdefault(part, name(f"c_{len(self.symbols)}_"))

    def _holds(self, condition: Node, growing: tuple[Node, ...]) -> bool:
        """Whether it is true from some point on. Raises UndecidedError unless it is that, or false from then on."""

        def ends_true(comparison: Node) -> bool:
            gap = comparison.args[0] - comparison.args[1]
            if len(signs := positive.of(gap)) == 1:
                found: int | None = min(signs)
            elif simplified(gap) is ZERO or (not gap.names and not has_limit(gap)):
                found = _sign(simplified(gap))
            else:
                gap = self._plain(gap, growing)
                direction = self._asked(reduce(partial(node, "limit"), growing, gap / node("abs", gap)))
                found = None if direction is None else _sign(direction)
            if found is None:
                raise UndecidedError(f"SymPy does not find whether {text(comparison)[:80]} holds far out")
            return found in COMPARISONS[comparison.op]

        positive = Signs().given(conjunction(*(node(">", variable, ZERO) for variable in growing)))
        return truth(condition, ends_true)


def _sign(constant: Node) -> int | None:
    def attempt(balls: Balls) -> int | None:
        found = sign(balls.value(compiled(constant)))
        return balls.settle(balls, node("==", compiled(constant), ZERO)) if found is None and balls.settle else found

    with suppress(Undefined):
        return refine({}, attempt, start=128)
    return None
