"""Where a formula has a value.

`and`, `or`, `implies` and `if` read from left to right: a later part need only be defined where it matters.
"""

from collections.abc import Callable
from functools import lru_cache

from verify.formula.closures import has_value, in_slots
from verify.formula.parser import parse
from verify.formula.tree import (
    TRUE,
    ZERO,
    Closure,
    Node,
    conjunction,
    conjuncts,
    fold,
    has_limit,
    node,
    rewrite,
    substitute,
)
from verify.functions import FUNCTIONS
from verify.functions.record import Function


def filled(template: str, *args: Node) -> Node:
    """A formula in x, y and z, with the arguments in their places."""
    return substitute(parse(template), dict(zip("xyz", args, strict=False)))


@lru_cache(maxsize=4096)
def instance(template: str, call: Node) -> Node:
    """A formula in the parameters of a built-in function, at the arguments of `call`."""
    return substitute(parse(template), dict(zip(FUNCTIONS[call.op].parameters, call.args, strict=True)))


def written_out(formula: Node, chosen: Callable[[Function], bool]) -> Node:
    """An expanded formula with the chosen functions replaced by their closed forms. Its domain is unchanged."""

    def step(call: Node) -> Node:
        if call.op not in FUNCTIONS or not chosen(function := FUNCTIONS[call.op]):
            return call
        closed = written_out(instance(function.closed_form, call), chosen)
        implied = conjuncts(defined(closed))
        return restricted(closed, conjunction(*(c for c in conjuncts(requirement(call)) if c not in implied)))

    return rewrite(formula, step)


def restricted(formula: Node, condition: Node) -> Node:
    """The formula, made undefined wherever the condition fails."""
    return formula if condition is TRUE else node("where", formula, condition)


def is_whole(formula: Node) -> bool:
    """Whether the formula is a literal 0, 1, 2, ..."""
    return formula.op == "number" and formula.label.q == 1 and formula.label >= 0


def requirement(formula: Node) -> Node:
    """The condition that the outermost operation puts on its arguments."""
    if formula.op in FUNCTIONS:
        return instance(FUNCTIONS[formula.op].domain, formula)
    if isinstance(formula.op, Closure):
        return _closure_requirement(formula, formula.op)
    match formula.op, formula.args:
        case "/", (_, below) if not (below.op == "number" and below.label):
            return node("!=", below, ZERO)
        case "where", (_, condition):
            return condition
        case "^", (base, power) if not is_whole(power):
            if power.op == "neg" and is_whole(power.args[0]) and power.args[0] is not ZERO:
                return node("!=", base, ZERO)
            return filled("x > 0 or (x == 0 and y >= 0) or (x < 0 and floor(y) == y)", base, power)
    return TRUE


def _closure_requirement(call: Node, function: Closure) -> Node:
    whole = conjunction(*(is_integer(end) for end in call.args[:2] if function.kind == "sum" and not is_whole(end)))
    finite = function.kind == "sum" or (function.kind == "integral" and not any(function.infinite))
    if function.kind in ("defined", "near") or (finite and is_total(function.body)):
        return whole
    return conjunction(whole, has_value(call, in_slots(call)))


def is_integer(formula: Node) -> Node:
    """The condition that the formula's value is an integer."""
    return node("==", node("floor", formula), formula)


def is_total(formula: Node) -> bool:
    """Whether an expanded formula plainly has a value everywhere."""
    return defined(formula) is TRUE and not has_limit(formula)


@lru_cache(maxsize=4096)
def defined(formula: Node) -> Node:
    """The condition under which an expanded formula has a value. Read from left to right, it has one everywhere."""
    return fold(formula, defined_given)


def defined_given(formula: Node, parts: list[Node]) -> Node:
    """One step of `defined`, from the conditions for the arguments."""

    def given(guard: Node, condition: Node) -> Node:
        return TRUE if condition is TRUE else node("implies", guard, condition)

    args = formula.args
    match formula.op:
        case "if":
            return conjunction(parts[0], given(args[0], parts[1]), given(node("not", args[0]), parts[2]))
        case "limit":  # only the check of limits can tell
            return TRUE
        case "and" | "or" | "implies":
            guards = [node("not", a) for a in args] if formula.op == "or" else args
            return conjunction(parts[0], *(given(conjunction(*guards[:i]), parts[i]) for i in range(1, len(args))))
    return conjunction(*parts, requirement(formula))
