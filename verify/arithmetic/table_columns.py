"""The quick first attempt at a table: ball arithmetic down plain lists of values, for all the points or for none.

Its balls are rigorous, but they may be wider than those of `Balls`, as it uses closed forms and does not keep tiny
tails apart. It gives up if one point has no value, or if the points differ in a condition. `ball_columns`, which
decides claims on grids, instead follows each point through its own branches, and needs NumPy for that.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from flint import arb, fmpq

from verify.enclosures import normal_polynomials
from verify.enclosures.balls import Unsettled, Value, ball, sign
from verify.formula.domain import written_out
from verify.formula.evaluator import Balls, Evaluator, compiled, decompiled
from verify.formula.tree import COMPARISONS, ZERO, Node, node

MAX_DEPTH = 200  # each level takes more of the stack here than in `Balls`
Column = list[Value]
Operation = Callable[..., Column]


def column_values(formulas: Sequence[Node], columns: Mapping[str, Sequence[fmpq]], count: int) -> list[Column]:
    """The values of each compiled formula at `count` points, at the current precision.

    Raises Undefined or Unsettled if any one point needs `Balls`.
    """
    closed = [*map(_in_closed_form, formulas)]
    if any(formula.depth > MAX_DEPTH for formula in closed):
        raise Unsettled
    return [*map(_Columns(columns, count).value, closed)]


@lru_cache(maxsize=1024)
def _in_closed_form(formula: Node) -> Node:
    """Without the functions that share a window, whose enclosures are Python code to be run for each point."""
    return compiled(written_out(decompiled(formula), lambda f: bool(f.enclosures and f.enclosures.window)))


def _down(operation: Callable[..., Value]) -> Operation:
    return lambda *columns: [*map(operation, *columns)]


def _are(kind: type, column: Column) -> bool:
    """Whether all the values are of this type. Ask before mapping a method such as arb.sqrt, which does not check."""
    return {*map(type, column)} == {kind}


def _balls(column: Column) -> list[arb]:
    return [*map(arb if _are(fmpq, column) else ball, column)]


def _finite(column: Column) -> Column:
    if not all(map(arb.is_finite, column if _are(arb, column) else [x for x in column if type(x) is arb])):
        raise Unsettled
    return column


def _signs(column: Column) -> set[int | None]:
    if _are(fmpq, column) and min(map(fmpq.numer, column)) > 0:  # as in most conditions of a domain
        return {1}
    return {*map(sign, column)}


def _divide(above: Column, below: Column) -> Column:
    if _are(fmpq, above) and _are(arb, below):  # FLINT is slow to see that it must convert them
        above = _balls(above)
    try:
        return _finite([*map(operator.truediv, above, below)])
    except (TypeError, ZeroDivisionError):  # a Split, or an exact zero
        return [*map(Balls.operations["/"], above, below)]


def _function(op: str, of_balls: Callable[[Column], Column], may_be_exact: Callable[[fmpq], bool]) -> Operation:
    """A function down a column. Only a Split, or a rational at which it `may_be_exact`, takes the way of `Balls`."""

    def apply(column: Column) -> Column:
        if _are(arb, column):
            return _finite(of_balls(column))
        found = of_balls(_balls(column))
        for index, x in enumerate(column):
            if may_be_exact(x) if type(x) is fmpq else type(x) is not arb:
                found[index] = Balls.operations[op](x)
        return _finite(found)

    return apply


class _Columns(Evaluator):
    operations = {  # noqa: RUF012
        **{op: _down(operation) for op, operation in Balls.operations.items()},
        "-": _down(operator.sub),
        "/": _divide,
        "sqrt": _function("sqrt", _down(arb.sqrt), lambda x: x.numer().is_square()),
        "log": _function("log", _down(arb.log), lambda x: x == 1),
        "exp": _function("exp", _down(arb.exp), operator.not_),
        "Phi": _function("Phi", normal_polynomials.Phi, operator.not_),
        "phi": _function("phi", normal_polynomials.phi, operator.not_),
    }

    def __init__(self, columns: Mapping[str, Sequence[fmpq]], count: int) -> None:
        super().__init__(columns)
        self.count, self.constants = count, Balls({})
        self.signs: dict[Node, set[int | None]] = {}

    def value(self, formula: Node) -> Column:
        column: Column = super().value(formula) if formula.names else [self.constants.value(formula)] * self.count
        return column

    def special(self, formula: Node) -> Column:
        args = formula.args
        if formula.op == "if":
            return self.value(args[1] if self.holds(args[0]) else args[2])
        if formula.op == "where" and self.holds(args[1]):
            return self.value(args[0])
        raise Unsettled

    def holds(self, condition: Node) -> bool:
        """The truth that a condition has at every point. Raises Unsettled if it has no single one."""
        match condition.op, condition.args:
            case "and", parts:
                return all(map(self.holds, parts))
            case "or", parts:
                return any(map(self.holds, parts))
            case "not", (part,):
                return not self.holds(part)
            case "implies", (premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
            case op, (left, right) if op in COMPARISONS:
                difference = left if right is ZERO else node("-", left, right)
                if difference not in self.signs:
                    self.signs[difference] = _signs(self.value(difference))
                signs = self.signs[difference]
                if None not in signs and len(truths := {found in COMPARISONS[op] for found in signs}) == 1:
                    return truths.pop()
        raise Unsettled
