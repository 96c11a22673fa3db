"""Refusing a claim in which a name could mean two things, with a fix for either meaning.

A Scope gives every formula one meaning. These checks are for what a person writes, who may have had another in mind. In
a claim file of format 1, a `define` always replaces the setting's, and a parameter is never ambiguous.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.claims.claim import Statement
from verify.claims.dependence import own_formulas, refuse_hidden_in
from verify.claims.files import Declarations, listed
from verify.claims.probability.outside import Outside
from verify.claims.scope import Definition, Scope, heads_of
from verify.claims.setting import Setting
from verify.errors import InputError
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import Node, name, node


class UserEntry(NamedTuple):
    """A claim or a setting in a user's file, with the setting that it builds on and the file's format."""

    entry: Declarations
    base: Setting
    format: str

    @property
    def heads(self) -> set[str]:
        """The names that it defines or replaces."""
        return heads_of(self.entry.define | self.entry.replace)


def refuse_ambiguity(
    statement: Statement,
    claim: UserEntry | None,
    settings: Mapping[str, UserEntry],
    base: Setting,
    overrides: Mapping[str, str],
    outside: Outside,
) -> None:
    """Raise InputError if a definition, a parameter or a binder of the statement can be read in two ways.

    `claim` is None for one that ships with rampcert, of which only what --set changes is checked.
    """
    if not (claim or overrides):
        return
    scope, own = statement.scope(), set[str]()
    used, texts = scope.uses(*own_formulas(statement)), [parse(statement.show)]
    replaced = heads_of(overrides) & scope.definitions.keys()
    refuse_captured_parameters(scope, sorted(replaced & used))
    for written in _lineage(claim, settings):
        own |= written.heads
        texts += map(parse, listed(written.entry.assume))
        if written.format != "1":
            ranges = [parse(source) for source in written.base.ranges if source in statement.ranges]
            for head in sorted(heads_of(written.entry.define) & heads_of(written.base.define) - replaced):
                refuse_captured_definition(scope, head, own, texts, ranges)
            refuse_captured_parameters(scope, sorted(written.heads & used & scope.definitions.keys()))
    of_setting = scope.definitions.keys() - replaced - (claim.heads if claim else set())
    if claim:
        formulas = [*dict.fromkeys([*own_formulas(statement), *texts])]
    else:
        formulas = [name(head) for head in sorted(replaced & used)]
    depends = {**base.depends, **(claim.entry.depends if claim else {})}
    refuse_hidden_in(statement, formulas, depends, of_setting, outside)


def refuse_captured_definition(
    scope: Scope, head: str, own: Collection[str], texts: Sequence[Node], inherited: Sequence[Node]
) -> None:
    """Refuse a `define` of `head` over the setting's, if the claim both mentions it and reaches it through the setting.

    `own` are the definitions written with it or after it, `texts` what the claim says, and `inherited` the setting's
    ranges.
    """
    mentioned = Scope(scope.variables, {word: d for word, d in scope.definitions.items() if word in own}).uses(*texts)
    if head not in mentioned:
        return
    reached = scope.uses(*texts, *inherited).difference(own)
    users = [word for word, d in scope.definitions.items() if word in reached and head in _mentions(d)]
    users += [f"the range {text(r)}" for r in inherited if head in r.names]
    if users:
        raise InputError(
            f"define: '{head}' is the setting's name too, and {users[0]} uses it. For a quantity of your own, choose a "
            f'new name; to change the setting\'s {head} everywhere, write replace = {{ {head} = "..." }}'
        )


def _mentions(definition: Definition) -> set[str]:
    return Scope(frozenset(), {}).uses(definition.body).difference(definition.parameters)


def refuse_captured_parameters(scope: Scope, heads: Iterable[str]) -> None:
    """Refuse any of these functions whose parameter is also a name inside a definition that it uses.

    In f(beta) = R, the parameter does not reach the beta inside R, though its author may think so.
    """
    for head in heads:
        parameters, reached = scope.definitions[head].parameters, frozenset[str]()
        with suppress(InputError):  # which is reported where the function is used
            call = node("call", *(name(f".{word}") for word in parameters), label=head)
            reached = scope.opened([*parameters, *call.names]).expand(call).names
        if word := next((word for word in parameters if word in reached), ""):
            raise InputError(
                f"definition of {head}: its parameter '{word}' is also a name inside a definition that it uses. To "
                f"keep the two apart, rename the parameter; to move that {word} too, write at(FORMULA, {word}={word})"
            )


def _lineage(written: UserEntry | None, settings: Mapping[str, UserEntry]) -> Iterator[UserEntry]:
    """A claim, its setting, the setting on which that builds, and so on."""
    while written:
        yield written
        written = settings.get(written.entry.setting)
