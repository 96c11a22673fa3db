"""The differentiator: the chain rule on the tree, with each function's partial derivatives from its record.

`slope` is the bare formula, `smooth` says where it is right, and `derivative` joins the two. So a derivative has no
value at any kink, even where two kinks cancel. It passes under an integral only where Arb encloses the derivative's
integral on a whole neighbourhood, and that of a root comes from the implicit function theorem.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import add

from verify.errors import InputError
from verify.formula.calls import USAGE
from verify.formula.closures import DUMMY, body_at, closure, has_value, in_slots, near, slot, with_body
from verify.formula.constants import folded
from verify.formula.domain import (
    defined,
    defined_given,
    filled,
    instance,
    is_integer,
    is_total,
    is_whole,
    requirement,
    restricted,
)
from verify.formula.tree import (
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Closure,
    Node,
    conjunction,
    fold,
    name,
    node,
    substitute,
    walk,
)
from verify.functions import FUNCTIONS


@lru_cache(maxsize=1024)
def derivative(formula: Node, variable: str) -> Node:
    """∂formula/∂variable for an expanded formula. It has a value only where `smooth` holds."""
    return restricted(slope(formula, variable), smooth(formula, variable))


def slope(formula: Node, variable: str) -> Node:
    """A formula that equals the derivative wherever `smooth` holds."""

    def moves(part: Node) -> bool:
        return variable in part.names and not part.is_condition

    return fold(formula, lambda part, slopes: _chained(part, slopes) if moves(part) else ZERO, into=moves)


def has_slope(formula: Node, variable: str) -> bool:
    """Whether every argument that the variable moves has a partial derivative."""
    calls = (zip(part.args, FUNCTIONS[part.op].partials, strict=True) for part in walk(formula) if part.op in FUNCTIONS)
    return not any(partial is None and variable in argument.names for call in calls for argument, partial in call)


def _chained(formula: Node, slopes: list[Node]) -> Node:
    """The slope of a formula, from those of its arguments."""
    match formula.op:
        case "name":
            return ONE
        case "where":
            return slopes[0]
        case "if":
            return node("if", formula.args[0], *slopes[1:])
        case "limit":
            raise InputError("a limit is only an estimate, so it has no derivative here; write its value out")
    return chain_rule((partial_in(formula, index), inner) for index, inner in enumerate(slopes) if inner is not ZERO)


def chain_rule(links: Iterable[tuple[Node, Node]]) -> Node:
    """The sum of each partial derivative times the slope of its argument."""
    products = [_times(outer, inner) for outer, inner in links if inner is not ZERO]
    return reduce(add, [product for product in products if product is not ZERO] or [ZERO])


def partial_in(formula: Node, index: int) -> Node:
    """The derivative of the outermost operation in this argument."""
    match formula.op, index, formula.args:
        case ("+", _, _) | ("-", 0, _):
            return ONE
        case "-" | "neg", _, _:
            return -ONE
        case "*", _, args:
            return args[1 - index]
        case "/", _, (_, y):
            return -formula / y if index else ONE / y
        case "^", 0, (x, y):
            return _power_rule(x, y)
        case "^", 1, (x, _):
            return formula * node("log", x)
    if isinstance(formula.op, Closure):
        return _closure_partial(formula, index)
    function = FUNCTIONS[formula.op]
    if (template := function.partials[index]) is None:
        usage, parameter = USAGE[formula.op], function.parameters[index]
        raise InputError(f"{usage} has no formula for its derivative in {parameter}; use a difference")
    return instance(template, formula)


def _power_rule(x: Node, y: Node) -> Node:
    """y·x^(y − 1), written so that it has a value at x = 0 where y is 0."""
    if folded(y) is ZERO:
        return ZERO
    lower = filled("0 if x == 0 else x - 1", y) if y is name(DUMMY) else folded(y - ONE)
    return _times(y, ONE if lower is ZERO else x if lower is ONE else x**lower)


def _closure_partial(call: Node, index: int) -> Node:
    """`partial_in` for a sum, an integral or a root."""
    function = closure(call)
    if index < 2:
        at_end = body_at(call, call.args[index])
        return (at_end if index else -at_end) if function.kind == "integral" else ZERO
    if function.kind == "root":
        return body_at(call, call, -slope(function.body, slot(index)) / slope(function.body, DUMMY))
    switches = (part.args[0] if part.op == "if" else part for part in walk(function.body) if _may_jump(part))
    if function.kind == "integral" and any({DUMMY, slot(index)} <= switch.names for switch in switches):
        raise InputError(
            "diff cannot pass under an integral whose integrand may jump at a place that moves, as at an if, a "
            "floor, or a kink that an inner diff has passed. Split the integral there"
        )
    return with_body(call, derivative(function.body, slot(index)))


def _may_jump(part: Node) -> bool:
    """Whether its outermost operation may be discontinuous inside its domain."""
    if part.op in FUNCTIONS:
        return FUNCTIONS[part.op].continuous != FUNCTIONS[part.op].domain
    return any(map(_may_jump, walk(part.op.body))) if isinstance(part.op, Closure) else part.op == "if"


def _times(x: Node, y: Node) -> Node:
    return ZERO if x is ZERO else y if x is ONE else x if y is ONE else -y if x is -ONE else x * y


def continuous(formula: Node, variable: str) -> Node:
    """A condition which, if true on a whole interval of the variable, makes an expanded formula continuous on it."""
    moving = [part for part in walk(formula) if variable in part.names]
    if any(part.op == "limit" or _may_jump(part) or isinstance(part.op, Closure) for part in moving):
        return smooth(formula, variable)
    powers = (part.args for part in moving if part.op == "^" and not is_whole(part.args[1]))
    return conjunction(defined(formula), *(continuous_power(x, y, variable) for x, y in powers))


def continuous_power(x: Node, y: Node, variable: str) -> Node:
    """A condition under which x^y is continuous in the variable, where it is defined."""
    return filled("x > 0 or (x >= 0 and y > 0)" if variable in y.names else "x != 0 or y > 0", x, y)


def smooth(formula: Node, *variables: str) -> Node:
    """A condition under which an expanded formula is differentiable in the variables jointly.

    It says that the formula is defined and off its kinks. Like `defined`, it has a value everywhere.
    """

    def moves(part: Node) -> bool:
        return not part.names.isdisjoint(variables)

    def off_kinks(part: Node, parts: list[Node]) -> Node:
        if not moves(part):
            return TRUE
        if part.op == "limit":  # of smooth formulas, it may still jump
            return FALSE
        if part.op in ("if", "and", "or", "implies"):  # only the parts that are reached matter
            return defined_given(part, parts)
        if part.op == "where":
            return parts[0]
        if part.op in COMPARISONS:  # away from the switch
            parts.append(node("!=", *part.args))
        if part.op in FUNCTIONS:
            parts.append(instance(FUNCTIONS[part.op].smooth, part))
        elif isinstance(part.op, Closure):
            parts.append(closure_smooth(part, [index for index, a in enumerate(part.args) if moves(a)]))
        elif part.op == "^" and not is_whole(part.args[1]):
            base, power = part.args
            away = node(">" if moves(power) else "!=", base, ZERO)
            parts.append(node("or", away, is_integer(power)) if power is name(DUMMY) and not moves(power) else away)
        return conjunction(*parts)

    return conjunction(defined(formula), fold(formula, off_kinks))


def closure_smooth(call: Node, moving: Sequence[int]) -> Node:
    """A condition under which a closure that has a value is differentiable in these arguments jointly."""
    function, ends = closure(call), call.args[:2]
    body, slots = function.body, [slot(index) for index in moving if index > 1]
    if function.kind == "root":
        simple = conjunction(smooth(body, DUMMY, *slots), node("!=", slope(body, DUMMY), ZERO))
        return conjunction(node("<", ends[0], call), node("<", call, ends[1]), body_at(call, call, simple))
    if function.kind == "sum":
        terms = with_body(call, restricted(ZERO, smooth(body, *slots)))
        return requirement(terms) if len(slots) == len(moving) else FALSE
    is_continuous = is_total(body) and not any(map(_may_jump, walk(body)))
    at_end = TRUE if is_continuous else smooth(body, DUMMY, *slots)
    conditions = [body_at(call, ends[index], at_end) for index in moving if index < 2]
    if slots:  # Arb's enclosures on a whole neighbourhood are the dominating functions of Leibniz's rule
        rates = reduce(add, (_closure_partial(in_slots(call), index) for index in moving if index > 1))
        nearby = substitute(in_slots(call) + rates, {word: near(name(word)) for word in slots})
        conditions.append(has_value(call, rates + nearby))
    return conjunction(*conditions)
