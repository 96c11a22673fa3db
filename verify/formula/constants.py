"""Constant folding. It changes neither the value of a formula nor where it has one."""

import operator
from collections.abc import Callable
from typing import Any

from verify.enclosures.balls import MAX_EXACT_BITS
from verify.errors import InputError
from verify.formula.domain import is_total, is_whole
from verify.formula.tree import (
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Node,
    conjunction,
    fold,
    node,
    number,
    rewrite,
)

MAX_LITERAL_BITS = 3_322_000  # a million digits

_RATIONAL: dict[str, Callable[..., Any]] = {"neg": operator.neg, "abs": abs, "min": min, "max": max}
_RATIONAL |= {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def folded(formula: Node) -> Node:
    """The formula with its rational arithmetic done, and without terms such as x + 0 or 1*x."""
    return rewrite(formula, _fold_outermost)


def affordable(formula: Node) -> Node:
    """A folded formula as it is. Raises InputError if exact products of its literals could fill the memory."""

    def bits(part: Node, args: list[int]) -> int:
        if part.op == "number":
            return int(part.label.height_bits())
        return sum(args) if part.op in ("+", "-", "*", "/") else max(args, default=0)

    if fold(formula, bits) > MAX_LITERAL_BITS:
        raise InputError(
            "with its definitions written out, the formula's numbers are past the limit of a million digits"
        )
    return formula


def _fold_outermost(formula: Node) -> Node:
    op, args = formula.op, formula.args
    if args and all(a.op == "number" for a in args):
        return _calculate(formula)
    first, last = (args[0], args[-1]) if args else (None, None)
    match op:
        case "+" if first is ZERO:
            return args[1]
        case "+" | "-" if last is ZERO:
            return args[0]
        case "*" if first is ONE:
            return args[1]
        case "*" | "/" | "^" if last is ONE:
            return args[0]
        case "*" if ZERO in args and is_total(formula):
            return ZERO
        case "^" if last is TWO and args[0].op == "sqrt":  # keeps a squared norm rational
            square = args[0].args[0]
            return square if _is_sum_of_squares(square) else node("where", square, node(">=", square, ZERO))
        case "==" | "<=" | ">=" if first is last and is_total(formula):
            return TRUE
        case "where" if last is TRUE:
            return args[0]
        case "if" if first in (TRUE, FALSE):
            return args[1] if first is TRUE else args[2]
        case "implies" if first in (TRUE, FALSE):
            return args[1] if first is TRUE else TRUE
        case "not" if first in (TRUE, FALSE):
            return FALSE if first is TRUE else TRUE
        case "and":
            return conjunction(*args)
    return formula


def _is_sum_of_squares(formula: Node) -> bool:
    if formula.op == "+":
        return all(map(_is_sum_of_squares, formula.args))
    return formula.op == "^" and formula.args[1] is TWO


def _calculate(formula: Node) -> Node:
    """An operation on literals, carried out if its result is rational and short enough."""
    values = [a.label for a in formula.args]
    if formula.op in COMPARISONS:
        left, right = values
        return TRUE if (left > right) - (left < right) in COMPARISONS[formula.op] else FALSE
    if sum(v.height_bits() for v in values) > MAX_EXACT_BITS or (formula.op == "/" and not values[1]):
        return formula
    if formula.op in _RATIONAL:
        return number(_RATIONAL[formula.op](*values))
    if formula.op == "^" and is_whole(formula.args[1]):
        base, power = values
        if max(1, base.height_bits()) * power <= MAX_EXACT_BITS:
            return number(base ** int(power.p))
    return formula
