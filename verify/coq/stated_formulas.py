"""Formulas as Coq reads a statement: with its definitions written out, but no derivative or integral carried out.

A power whose exponent is not typed as 0, 1, 2, ... stays `power` there, whatever that exponent becomes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from verify.claims.claim import Statement
from verify.claims.scope import Scope, carried_out
from verify.formula.closures import DUMMY, slot
from verify.formula.domain import is_whole
from verify.formula.tree import Closure, Node, name, node, rewrite, substitute


@dataclass(frozen=True)
class Binder:
    """The label of a closure that the kernel would carry out. Its arguments are two ends, and a value for each name."""

    op: str
    body: Node
    word: str
    ends: tuple[Node, ...]  # of a derivative, its place
    names: tuple[str, ...]  # that are free in the body and the ends

    def values(self, call: Node) -> dict[str, Node]:
        """The value that a call of the closure gives to each of the names."""
        return dict(zip(self.names, call.args[2:], strict=True))


class _StatedScope(Scope):
    def _expand(self, formula: Node, local: Mapping[str, Node], trail: tuple[str, ...]) -> Node:
        found = super()._expand(formula, local, trail)
        return node("power", *found.args) if found.op == "^" and _is_real_power(formula) else found

    def _carry_out(self, op: str, body: Node, word: str, values: list[Node]) -> Node:
        if op == "limit":
            return super()._carry_out(op, body, word, values)
        names = tuple(sorted((body.names - {word}).union(*(value.names for value in values))))
        inside = substitute(body, {**{free: name(slot(i)) for i, free in enumerate(names, 2)}, word: name(DUMMY)})
        binder = Binder(op, body, word, tuple(values), names)
        return node(Closure(op, inside), values[0], values[-1], *map(name, names), label=binder)


def stated_scope(statement: Statement) -> Scope:
    """The statement's scope, changed so that it expands formulas as Coq reads them."""
    scope = statement.scope()
    return _StatedScope(scope.variables, scope.definitions)


def with_real_powers(formula: Node) -> Node:
    """A formula of the kernel's, with `power` for each `^` whose exponent is not a literal 0, 1, 2, ..."""
    return rewrite(formula, lambda part: node("power", *part.args) if _is_real_power(part) else part)


def at_values(formula: Node, values: Mapping[str, Node]) -> Node:
    """A formula of the kernel's with values for some names, as Coq substitutes them: a real power stays one."""
    return substitute(with_real_powers(formula), values)


def _is_real_power(part: Node) -> bool:
    return part.op == "^" and not is_whole(part.args[1])


@lru_cache(maxsize=1024)
def expanded(stated: Node) -> Node:
    """A stated formula as the kernel has it: with derivatives and integrals carried out, and `^` for `power`."""

    def step(part: Node) -> Node:
        if isinstance(binder := part.label, Binder):
            found = carried_out(binder.op, expanded(binder.body), binder.word, list(map(expanded, binder.ends)))
            return substitute(found, binder.values(part))
        return node("^", *part.args) if part.op == "power" else part

    return rewrite(stated, step)
