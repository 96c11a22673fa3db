"""Refusing a binder, such as `at` or `diff`, that holds fixed a variable which moves with the bound name.

If y == 2*x is a hypothesis, diff(y, x) is 0, though a reader would say 2. So a formula is written out twice, with y as
a variable and as a definition, and is refused if the two differ.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from verify.claims.claim import Statement
from verify.claims.probability.citations import instance, random_variables
from verify.claims.probability.outside import Outside
from verify.claims.scope import Definition, Scope
from verify.errors import InputError, excerpt
from verify.formula.closures import opened
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import BINDERS, Closure, Node, conjuncts, name, node, number, rewrite, substitute, walk
from verify.kernel.algebra.normal_form import identical_if_positive


@dataclass(frozen=True)
class Dependence:
    """A variable that changes with other names, though no definition says so."""

    word: str
    formula: Node  # its value, or a stand-in that changes with the same names
    why: str
    against: frozenset[str] = BINDERS  # the binders that it makes ambiguous
    everywhere: bool = False  # even in a setting's definitions, whose `at` otherwise means what it says


def declared_dependences(depends: Mapping[str, Iterable[str]], *, everywhere: bool = False) -> list[Dependence]:
    """A Dependence for each variable that changes with other names, but by no known formula."""
    return [
        Dependence(word, _stand_in(word, others), f"depends on {', '.join(others)}", everywhere=everywhere)
        for word, others in depends.items()
    ]


def _stand_in(word: str, others: Iterable[str]) -> Node:
    """A formula that changes with each of `others`, and in which nothing cancels."""
    return reduce(add, (number(k) * node("exp", name(w)) for k, w in enumerate(others, 2)), name(f".{word}"))


def tied_by(scope: Scope, hypotheses: Iterable[Node]) -> Iterator[Dependence]:
    """The dependences that the equations among the hypotheses make.

    An equation ties each of its variables to the others. If it gives one outright, `at` may replace that one.
    """
    for equation in _equations(scope, hypotheses):
        why, words = f"is tied to other names by {excerpt(text(equation))}", scope.uses(equation) & scope.variables
        solved = _solved(scope, equation, words)
        if solved:
            yield Dependence(*solved, why)
        against = BINDERS - {"at"} if solved else BINDERS
        for word in sorted(words - {solved and solved[0]}):
            yield Dependence(word, _stand_in(word, [solved[0]] if solved else sorted(words - {word})), why, against)


def _solved(scope: Scope, equation: Node, variables: Collection[str]) -> tuple[str, Node] | None:
    """The variable that stands alone on one side and not on the other, with that other side."""
    for side, other in (equation.args, equation.args[::-1]):
        if side.op == "name" and side.label in variables and side.label not in scope.uses(other):
            return side.label, other
    return None


def _equations(scope: Scope, conditions: Iterable[Node], *, certain: bool = True) -> Iterator[Node]:
    """The equations that the conditions assert. Of one that holds only in some case, only a tie of variables counts."""
    parts = [part for condition in conditions for part in conjuncts(condition)]
    weak = {part.args if part.op == "<=" else part.args[::-1] for part in parts if part.op in ("<=", ">=")}
    for part in parts:
        op, args = ("==", part.args[0].args) if part.op == "not" and part.args[0].op == "!=" else (part.op, part.args)
        if op == "==" or (op in ("<=", ">=") and {args, args[::-1]} <= weak):
            if certain or len(scope.uses(part) & scope.variables) > 1:
                yield node("==", *args)
        elif op in ("or", "implies", "iff"):
            yield from _equations(scope, args[op == "implies" :], certain=False)
        elif op in ("name", "call", "at"):
            with suppress(InputError):
                meaning = scope.expand(part)  # also refuses a circle
                if meaning is not part:
                    body = scope.definitions[part.label].body if op == "name" else meaning
                    yield from _equations(scope, [body], certain=certain)


def refuse_hidden_dependence(
    scope: Scope, formulas: Iterable[Node], dependences: Sequence[Dependence], of_setting: Collection[str]
) -> None:
    """Refuse a formula whose value differs if its binders carry a dependent variable along.

    `of_setting` are the definitions that a setting gives. A variable that an `at` names explicitly is never carried.
    """
    for formula in formulas:
        used = scope.uses(formula) if _has_binder(scope, formula) else set()
        for one in dependences:
            if one.word in used and _changes_value(scope, formula, one, dependences, of_setting):
                raise InputError(
                    f"in {excerpt(text(formula))}, {one.word} {one.why}, but a binder such as at or diff would hold "
                    f"it fixed. If it should stay, write at(FORMULA, {one.word}={one.word}) around them; if it should "
                    f"move, give it as a formula, with at(FORMULA, {one.word}=...) inside them or with define"
                )


def refuse_hidden_in(
    statement: Statement,
    formulas: list[Node],
    depends: Mapping[str, Collection[str]],
    of_setting: Collection[str],
    outside: Outside,
) -> None:
    """`refuse_hidden_dependence`, with all the dependences of a statement.

    A variable may depend on others by an equation, by a setting's `depends`, or by being a function of the sample.
    """
    scope = statement.scope()
    if not _has_binder(scope, *formulas):  # as in most claims, which then need no search for equations
        return
    known = scope.variables | scope.definitions.keys()
    declared = {word: [w for w in others if w in known] for word, others in depends.items() if word in scope.variables}
    random: list[str] = []
    if statement.chance:
        random = random_variables([instance(one, outside) for one in statement.chance.cite], outside, scope.variables)
    model = sorted(scope.variables.difference(random))
    dependences = [
        *tied_by(scope, map(parse, statement.hypotheses)),
        *declared_dependences(declared),
        *declared_dependences(dict.fromkeys(random, model), everywhere=True),
    ]
    refuse_hidden_dependence(scope, formulas, dependences, of_setting)


def own_formulas(statement: Statement) -> list[Node]:
    """The statement's formulas, parsed, without the ranges of its setting."""
    return [*map(parse, (*statement.assume, statement.show, *statement.chance_formulas))]


def _has_binder(scope: Scope, *formulas: Node) -> bool:
    return any(part.op in BINDERS for part in walk(*scope.with_bodies(*formulas)))


def _changes_value(
    scope: Scope, formula: Node, one: Dependence, dependences: Sequence[Dependence], of_setting: Collection[str]
) -> bool:
    """Whether the formula's value changes if the dependent variable `one` is a definition, and not a variable.

    Where it is a definition, a binder that is exempt is wrapped in an `at` that holds it fixed.
    """
    given = {d.word: d.formula for d in reversed(dependences) if d.against == BINDERS and d.word in scope.variables}
    moving = _with_definitions(scope, {one.word: one.formula})
    while new := {w: given[w] for w in sorted(moving.uses(one.formula) & moving.variables & given.keys())}:
        moving = _with_definitions(moving, {w: value for w, value in new.items() if value.names})
        given = {w: value for w, value in given.items() if w not in new}
    carried = sorted(scope.variables - moving.variables)
    constants = {d.word: d.formula for d in dependences if not d.formula.names and d.word not in carried}

    def holding(body: Node, binders: Collection[str]) -> Node:
        def held(part: Node) -> Node:
            words = tuple(word for word in carried if word not in part.bound) if part.op in binders else ()
            return node("at", part, *map(name, words), label=words) if words else part

        return rewrite(body, held)

    plain = BINDERS - one.against
    exempt = plain if one.everywhere else plain | {"at"}
    definitions = {
        head: replace(d, body=holding(d.body, exempt if head in of_setting else plain))
        for head, d in moving.definitions.items()
    }
    moving = Scope(moving.variables, definitions)
    try:
        fixed = substitute(scope.expand(formula), {word: moving.expand(name(word)) for word in carried})
        values = {word: scope.expand(value) for word, value in constants.items()}
    except InputError:  # which is reported where the formula is used
        return False
    with suppress(InputError):  # as when an integrand is no longer of a known kind
        return not _same(substitute(fixed, values), substitute(moving.expand(holding(formula, plain)), values))
    return True


def _with_definitions(scope: Scope, formulas: Mapping[str, Node]) -> Scope:
    """The scope in which these variables are defined, as far as that makes no circle."""
    for word, formula in formulas.items():
        if word not in scope.uses(formula):
            variables = scope.variables - {word} | {f".{word}"}
            scope = Scope(variables, {**scope.definitions, word: Definition((), formula)})
    return scope


def _same(left: Node, right: Node) -> bool:
    if left is right or (left.op == right.op == "where" and _same(left.args[0], right.args[0])):
        return True
    if isinstance(left.op, Closure) and isinstance(right.op, Closure):  # they may capture different parts
        return _same(opened(left), opened(right))
    alike = left.op == right.op and len(left.args) == len(right.args) > 0 and all(map(_same, left.args, right.args))
    return alike or (not (left.is_condition or right.is_condition) and identical_if_positive(left, right, frozenset()))
