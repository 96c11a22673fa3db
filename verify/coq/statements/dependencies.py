"""What a statement uses: its formulas, and the definitions, variables and functions that they rest on."""

from collections.abc import Collection, Iterable

from verify.claims.claim import Statement
from verify.claims.scope import Scope
from verify.formula.parser import parse
from verify.formula.tree import Node, name, walk
from verify.functions import FUNCTIONS


def _mentioned(scope: Scope, formula: Node) -> set[str]:
    """A formula's own free names and functions."""
    return {*formula.names, *(call.label for call in map(scope.own, walk(formula)) if call.op == "call")}


def free_names(scope: Scope, head: str) -> set[str]:
    """All the names that a definition rests on, its own included."""
    definitions = {key: scope.definitions[key] for key in in_order(scope, [name(head)])}
    return {head}.union(*(_mentioned(scope, d.body).difference(d.parameters) for d in definitions.values()))


def in_order(scope: Scope, formulas: Iterable[Node], parameters: Collection[str] = ()) -> list[str]:
    """The definitions that the formulas use, each after those that it uses."""
    found: dict[str, None] = {}

    def visit(words: set[str], trail: tuple[str, ...]) -> None:
        for head in sorted(words & scope.definitions.keys()):
            if head not in found and head not in trail:
                own = scope.definitions[head]
                visit(_mentioned(scope, own.body).difference(own.parameters), (*trail, head))
                found[head] = None

    for formula in formulas:
        visit(_mentioned(scope, formula).difference(parameters), ())
    return list(found)


def ranges(statement: Statement) -> tuple[str, ...]:
    """A statement's ranges, after a condition for each variable that is an integer."""
    return statement.integer_conditions + statement.ranges


def formulas(statement: Statement) -> list[Node]:
    """A statement's ranges, hypotheses and conclusion, parsed."""
    return [parse(source) for source in (*ranges(statement), *statement.assume, statement.show)]


def functions_in(statement: Statement) -> set[str]:
    """Coq's names for the built-in functions that a statement may use."""
    scope = statement.scope()
    bodies = (scope.definitions[head].body for head in in_order(scope, formulas(statement)))
    used = {scope.own(part).op for part in walk(*formulas(statement), *bodies)} | {"exp", "log"}
    return {FUNCTIONS[op].coq for op in used & FUNCTIONS.keys()}
