"""Sums, integrals and roots as functions of what they capture, and back.

Such a function is a *closure*. No walk of the tree sees its body, so the kernel treats it as any unknown function, and
cannot mistake its dummy for a variable. In the body the dummy is DUMMY, and argument i of the call is `slot(i)`.
Arguments 0 and 1 are the ends. Two more kinds, "defined" and "near", occur only in conditions of the domain.
"""

from collections.abc import Callable

from verify.formula.tree import ONE, ZERO, Closure, Node, fold, fresh_name, name, node, substitute

DUMMY = "#"
INFINITY = node("inf")
_INFINITE = {INFINITY: 1, -INFINITY: -1}


def slot(index: int) -> str:
    """The name by which a closure's body knows this argument."""
    return f"#{index}"


def closure(call: Node) -> Closure:
    """The closure that a node calls."""
    assert isinstance(call.op, Closure)
    return call.op


def closed(kind: str, body: Node, dummy: str, ends: tuple[Node, Node], is_total: Callable[[Node], bool]) -> Node:
    """The call of a closure for the sum, integral or root of `body` over `dummy`.

    It captures the largest parts without the dummy that always have a value. So f(2*x) and f(y) share a closure.
    """
    captured: dict[Node, Node] = {}

    def is_captured(part: Node) -> bool:
        return bool(part.names) and dummy not in part.names and not part.is_condition and is_total(part)

    def step(part: Node, args: list[Node]) -> Node:
        if is_captured(part):
            return captured.setdefault(part, name(slot(2 + len(captured))))
        return name(DUMMY) if part is name(dummy) else part.with_args(*args)

    inside = fold(body, step, into=lambda part: not is_captured(part))
    function = Closure(kind, inside, (_INFINITE.get(ends[0], 0), _INFINITE.get(ends[1], 0)))
    return node(function, *(ZERO if end in _INFINITE else end for end in ends), *captured)


def with_body(call: Node, body: Node) -> Node:
    """The same call, with another body in the same slots."""
    return node(Closure(closure(call).kind, body, closure(call).infinite), *call.args)


def body_at(call: Node, value: Node, body: Node | None = None) -> Node:
    """The call's body, or another formula in the same names, with this value for the dummy."""
    return substitute(body or closure(call).body, {DUMMY: value, **{slot(i): a for i, a in enumerate(call.args)}})


def in_slots(call: Node) -> Node:
    """The call with each argument replaced by the name of its slot."""
    return call.with_args(*(name(slot(index)) for index in range(len(call.args))))


def has_value(call: Node, formula: Node) -> Node:
    """The condition that a formula in the slots has a value at the call's arguments. It has one everywhere itself."""
    return node("==", node(Closure("defined", formula), *call.args), ONE)


def near(value: Node) -> Node:
    """A stand-in for all values in some neighbourhood of this one. Only for the formula of `has_value`."""
    return node(Closure("near", ZERO), value)


def opened(call: Node) -> Node:
    """The call of a closure as a binder with a named dummy, as a reader would write it."""
    function = closure(call)
    if function.kind in ("defined", "near"):
        shown = body_at(call, ZERO) if function.kind == "defined" else call.args[0]
        return node("call", shown, label=function.kind)
    dummy = fresh_name("kji" if function.kind == "sum" else "tuz", "t", call.names)
    infinities = {sign: end for end, sign in _INFINITE.items()}
    ends = [infinities.get(sign, end) for sign, end in zip(function.infinite, call.args, strict=False)]
    return node(function.kind, body_at(call, dummy), dummy, *ends)
