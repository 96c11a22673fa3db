"""What the symbols of some formulas stand for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from verify.claims.claim import Statement
from verify.claims.scope import Scope, signature
from verify.claims.setting import Setting
from verify.formula.parser import parse
from verify.formula.tree import walk
from verify.render.built_ins import built_ins
from verify.tables.model import Table, Thresholds, Values

Glossary = Callable[[str], str]  # a name -> its meaning in words, or nothing


@dataclass(frozen=True)
class Symbol:
    """A name with its meaning in words and its definition, either of which may be empty."""

    key: str  # a name, or a function with its parameters
    words: str
    definition: str


def explained(names: Iterable[str], define: Mapping[str, str], glossary: Glossary) -> list[Symbol]:
    """A `Symbol` for each of the names that has a meaning in words or a definition."""
    keys = {signature(key)[0]: key for key in define}
    found = (Symbol(keys.get(name, name), glossary(name), define.get(keys.get(name, ""), "")) for name in names)
    return [symbol for symbol in found if symbol.words or symbol.definition]


def of_statement(stated: Statement, shown: Iterable[str], glossary: Glossary) -> tuple[list[Symbol], list[str]]:
    """The symbols in the formulas that the page shows of a statement, and sentences on the built-in functions."""
    scope, sources = stated.scope(), [*shown]
    formulas = [*map(parse, sources)]
    names = {part.label for part in map(scope.own, walk(*formulas)) if part.op in ("name", "call")}
    names |= {word for part in walk(*formulas) for word in part.bound}
    ordered = [name for name in (*stated.variables, *scope.definitions) if name in names]
    symbols = explained(ordered, stated.define, glossary)
    return symbols, [*built_ins([*sources, *(s.definition for s in symbols if s.definition)], stated.define)]


def of_table(table: Table, setting: Setting, glossary: Glossary) -> tuple[list[Symbol], list[str]]:
    """The symbols that a table and its definitions use, and sentences on the built-in functions."""
    if isinstance(table, Values):
        sources, changed = [*table.plan.formulas], table.plan.set
    elif isinstance(table, Thresholds):
        sources, changed = [row.condition for row in table.rows], table.set
    else:
        sources, changed = [row.formula for row in table.rows], {}
    inputs = table.plan.inputs if isinstance(table, Values) else ()
    replaced = {signature(key)[0] for key in (*changed, *inputs)}  # the caption and the rows give these
    define = {key: body for key, body in setting.define.items() if signature(key)[0] not in replaced}
    used = Scope.of(setting.variables, define).uses(*map(parse, sources))
    ordered = dict.fromkeys((*setting.variables, *(signature(key)[0] for key in setting.define)))
    symbols = explained([name for name in ordered if name in used], define, glossary)
    return symbols, [*built_ins([*sources, *(s.definition for s in symbols if s.definition)], define | dict(changed))]
