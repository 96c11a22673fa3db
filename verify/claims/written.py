"""The checks of ambiguity.py, on a claim as its file and --set write it."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from verify.claims.ambiguity import (
    declared_dependences,
    refuse_captured_definition,
    refuse_captured_parameters,
    refuse_hidden_dependence,
    tied_by,
)
from verify.claims.claim import Statement
from verify.claims.files import Declarations, listed
from verify.claims.probability.citations import instance
from verify.claims.probability.outside import Outside
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.formula.parser import parse
from verify.formula.tree import Node, name


class UserEntry(NamedTuple):
    """A claim or a setting in a user's file."""

    entry: Declarations
    base: Setting
    format: str

    @property
    def heads(self) -> set[str]:
        return _heads(self.entry.define | self.entry.replace)


def refuse_ambiguity(
    statement: Statement,
    claim: UserEntry | None,
    settings: Mapping[str, UserEntry],
    base: Setting,
    overrides: Mapping[str, str],
    outside: Outside,
) -> None:
    """`claim` is None for one that ships with rampcert, of which only what --set changes is checked."""
    if not (claim or overrides):
        return
    scope, own = statement.scope(), set[str]()
    used, texts = scope.uses(*own_formulas(statement)), [parse(statement.show)]
    replaced = _heads(overrides) & scope.definitions.keys()
    refuse_captured_parameters(scope, sorted(replaced & used))
    for written in _lineage(claim, settings):
        own |= written.heads
        texts += map(parse, listed(written.entry.assume))
        if written.format != "1":
            ranges = [parse(source) for source in written.base.ranges if source in statement.ranges]
            for head in sorted(_heads(written.entry.define) & _heads(written.base.define) - replaced):
                refuse_captured_definition(scope, head, own, texts, ranges)
            refuse_captured_parameters(scope, sorted(written.heads & used & scope.definitions.keys()))
    of_setting = scope.definitions.keys() - replaced - (claim.heads if claim else set())
    formulas = (
        [*dict.fromkeys([*own_formulas(statement), *texts])]
        if claim
        else [name(head) for head in sorted(replaced & used)]
    )
    depends = {**base.depends, **(claim.entry.depends if claim else {})}
    refuse_hidden_in(statement, formulas, depends, of_setting, outside)


def refuse_hidden_in(
    statement: Statement,
    formulas: list[Node],
    depends: Mapping[str, Collection[str]],
    of_setting: Collection[str],
    outside: Outside,
) -> None:
    """A variable may depend on others by an equation, by a setting's word, or by being a function of the sample."""
    scope = statement.scope()
    known = scope.variables | scope.definitions.keys()
    declared = {word: [w for w in others if w in known] for word, others in depends.items() if word in scope.variables}
    random = (
        [word for one in statement.chance.cite for word in instance(one, outside).quantities]
        if statement.chance
        else []
    )
    random += [word for word in outside.empirical if statement.chance and word in scope.variables]
    model = sorted(scope.variables.difference(random))
    dependences = [
        *tied_by(scope, map(parse, statement.hypotheses)),
        *declared_dependences(declared),
        *declared_dependences(dict.fromkeys(random, model), everywhere=True),
    ]
    refuse_hidden_dependence(scope, formulas, dependences, of_setting)


def own_formulas(statement: Statement) -> list[Node]:
    """All but the ranges of its setting."""
    return [*map(parse, (*statement.assume, statement.show, *(statement.chance.formulas if statement.chance else ())))]


def _heads(define: Mapping[str, str]) -> set[str]:
    return {signature(key)[0] for key in define}


def _lineage(written: UserEntry | None, settings: Mapping[str, UserEntry]) -> Iterator[UserEntry]:
    """A claim, its setting, the setting on which that builds, and so on."""
    while written:
        yield written
        written = settings.get(written.entry.setting)
