"""One evaluator for every arithmetic. A formula is compiled once, and each distinct part is computed once."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, ClassVar

from flint import arb, ctx, fmpq

from verify.enclosures.balls import (
    ZERO,
    OutsideHypotheses,
    Undefined,
    Unsettled,
    Value,
    ball,
    divide,
    finite,
    power,
    sign,
)
from verify.formula.closures import DUMMY
from verify.formula.constants import affordable, folded
from verify.formula.domain import written_out
from verify.formula.text import text
from verify.formula.tree import (
    COMPARISONS,
    FALSE,
    Closure,
    Node,
    conjuncts,
    is_costly,
    name,
    node,
    number,
    rewrite,
    substitute,
)
from verify.functions import FUNCTIONS

Point = Mapping[str, fmpq]

_CHOOSERS = frozenset({"if", "where", "min", "max"})  # their value is that of one of their arguments
RING: dict[str, Callable[..., Any]] = {"+": operator.add, "*": operator.mul, "neg": operator.neg}

ENCLOSED = {op: function.enclosures for op, function in FUNCTIONS.items() if function.enclosures}
_WINDOWED = {op: enclosures.window for op, enclosures in ENCLOSED.items() if enclosures.window}
WINDOWS = {window.name: window for window in _WINDOWED.values()}


@lru_cache(maxsize=4096)
def compiled(formula: Node) -> Node:
    """An expanded formula, ready for an Evaluator: constants are folded, and functions share their windows."""
    enclosed = written_out(affordable(folded(formula)), lambda function: function.enclosures is None)
    return rewrite(enclosed, _through_window)


def _through_window(call: Node) -> Node:
    window = _WINDOWED.get(call.op)
    return node(call.op, node(window.name, *call.args)) if window and call.args[0].op != window.name else call


@lru_cache(maxsize=4096)
def decompiled(formula: Node) -> Node:
    """A compiled formula, back in the formula language."""
    return rewrite(formula, lambda n: node(n.op, *n.args[0].args) if n.op in _WINDOWED else n)


class Evaluator:
    """The values of compiled formulas at `point`. A subclass gives the arithmetic."""

    operations: ClassVar[Mapping[str, Callable[..., Any]]]

    def __init__(self, point: Mapping[str, Any]) -> None:
        self.point = point
        self.values: dict[Node, Any] = {}

    def value(self, formula: Node) -> Any:
        """The value of a compiled formula, computed once."""
        values = self.values
        found = values.get(formula)
        if found is None:
            operation, args = self.operations.get(formula.op), formula.args
            if operation and len(args) == 2:  # the common cases, and much faster spelt out
                left, right = args
                found = operation(
                    values[left] if left in values else self.value(left),
                    values[right] if right in values else self.value(right),
                )
            elif operation and len(args) == 1:
                found = operation(self.value(args[0]))
            elif operation:
                found = operation(*[self.value(a) for a in args])
            elif formula.op == "name":
                found = self.point[formula.label]
            else:
                found = self.special(formula)
            values[formula] = found
        return found

    def special(self, formula: Node) -> Any:
        """The value of a number, or of an operation that needs more than the values of all its arguments."""
        raise NotImplementedError


def _finitely(operation: Callable[..., Value]) -> Callable[..., Value]:
    def checked(*args: Value) -> Value:
        found = operation(*args)
        return found if type(found) is fmpq or (type(found) is arb and found.is_finite()) else finite(found)

    return checked


class Unmet(Undefined):
    """A condition of the domain fails. The one argument is that condition, in which a closure's dummy has no name."""

    def __str__(self) -> str:
        return self.reason(None)

    def reason(self, dummy: str | None) -> str:
        """The condition in words, with this name for the bound variable."""
        [condition] = self.args
        needs = f"it needs {text(substitute(condition, {DUMMY: name(dummy or 't')}))[:200]}"
        return needs if dummy or DUMMY not in condition.names else f"{needs}, where t stands for a bound variable"


def _shown(value: Value) -> Node:
    return number(value) if type(value) is fmpq else name(ball(value).str(6, radius=False))


def same_operations(left: Node, right: Node, value: Callable[[Node], Value | None]) -> bool:
    """Whether both apply the same operations to equal exact numbers, which no precision could show."""
    if left is right:
        return True
    x, y = value(left), value(right)
    if type(x) is fmpq and type(y) is fmpq:
        return bool(x == y)
    for chooser, result, other in ((left, x, right), (right, y, left)):
        if chooser.op in _CHOOSERS and result is not None:
            chosen = [a for a in chooser.args if value(a) is result]
            if chosen:
                return same_operations(chosen[0], other, value)
    alike = left.op == right.op and len(left.args) == len(right.args) > 0
    return alike and all(same_operations(a, b, value) for a, b in zip(left.args, right.args, strict=True))


class Balls(Evaluator):
    """Evaluation at one point, at the current precision. A condition is True, False, or None if it is defined but open.

    `settle` may give the sign of left − right for a comparison that the balls leave open.
    """

    operations = {  # noqa: RUF012
        **RING,  # these keep balls finite
        "pi": arb.pi,
        **{op: window.ball for op, window in WINDOWS.items()},
        "/": _finitely(divide),
        "^": _finitely(power),
        **{op: _finitely(enclosures.ball) for op, enclosures in ENCLOSED.items()},
    }

    def __init__(self, point: Point, settle: "Callable[[Balls, Node], int | None] | None" = None) -> None:
        super().__init__(point)
        self.settle, self.bits = settle, ctx.prec
        self.gave_up = False  # whether the work stopped here, as a value was too costly or a hypothesis stayed open
        self.differences: dict[Node, Value] = {}  # left − right of each comparison that was reached

    def special(self, formula: Node) -> Value:
        """The value of a number, a difference, a closure, an `if` or a `where`."""
        op, args = formula.op, formula.args
        if op == "number":
            return formula.label
        if op == "-":
            return self.difference(args[0], args[1])
        if op == "if":
            return self.value(args[1] if self.certain(args[0]) else args[2])
        if op == "limit":
            raise Unsettled
        if isinstance(op, Closure):
            from verify.arithmetic.binders.values import closure_value  # which evaluates the body with this class

            return closure_value(op, [self.value(a) for a in args])
        if self.certain(args[1]):
            return self.value(args[0])
        if formula.label:
            raise OutsideHypotheses(formula.label)
        if FALSE in conjuncts(args[1]):  # folding has left nothing of the condition to quote
            raise Undefined("it is at a kink of a diff, or outside the domain of one of its parts")
        if is_costly(args[1]):
            raise Undefined(
                "it is at a kink of a diff, or a sum, an integral or a root in it has no value or derivative"
            )
        captured = {word: _shown(self.point[word]) for word in args[1].names - {DUMMY} if word.startswith(DUMMY)}
        raise Unmet(substitute(decompiled(args[1]), captured))

    def difference(self, left: Node, right: Node) -> Value:
        """left − right. It is exactly 0 if both sides are the same computation."""
        values = self.values
        x = values[left] if left in values else self.value(left)
        y = values[right] if right in values else self.value(right)
        found = x - y
        if type(found) is fmpq or (type(found) is arb and not found.contains(0)):
            return found
        return ZERO if x is y or (type(x) is type(y) and same_operations(left, right, values.get)) else found

    def certain(self, condition: Node) -> bool:
        """The truth of a condition. Raises Unsettled if it is open."""
        if (found := self.truth(condition)) is None:
            raise Unsettled
        return found

    def truth(self, condition: Node) -> bool | None:
        """The truth of a condition, or None if the balls leave it open."""
        found: bool | None = self.values.get(condition)
        if found is None:
            found = self._compare(condition) if condition.op in COMPARISONS else self._connect(condition)
            self.values[condition] = found
        return found

    def _compare(self, comparison: Node) -> bool | None:
        difference = self.differences[comparison] = self.difference(comparison.args[0], comparison.args[1])
        found = sign(difference)
        if found is None and self.settle:
            found = self.settle(self, comparison)
        return None if found is None else found in COMPARISONS[comparison.op]

    def _connect(self, condition: Node) -> bool | None:
        op, args = condition.op, condition.args
        if op in ("and", "or", "implies"):
            return self._in_turn(condition)
        parts = [self.truth(a) for a in args]
        if None in parts:
            return None
        return not parts[0] if op == "not" else parts[0] == parts[1] if op == "iff" else op == "True"

    def _in_turn(self, condition: Node) -> bool | None:
        """Read from left to right, and stop at the first part that decides."""
        decisive = condition.op != "and"
        still_open = False
        for index, part in enumerate(condition.args):
            try:
                found = self.truth(part)
            except Undefined:
                if still_open:  # an earlier part may yet excuse this one
                    raise Unsettled from None
                raise
            if found is None:
                still_open = True
            elif (found != (condition.op == "implies" and index == 0)) == decisive:
                return decisive
        return None if still_open else not decisive
