"""How one statement differs from another, in words. Spacing, brackets and the order of hypotheses do not count."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from verify.claims.claim import Statement
from verify.claims.scope import Definition, Scope
from verify.formula.parser import parse
from verify.formula.text import text


class Finding(NamedTuple):
    """One line of the output of `diff` or `recheck`."""

    place: str  # a result's id, or a field of the certificate
    message: str


def changes(old: Statement, new: Statement) -> list[str]:
    """How the new statement differs from the old, in sentences about the new one; none if they say the same."""
    found = [
        *([f"it shows {new.show}, not {old.show}"] if parse(old.show) is not parse(new.show) else []),
        *_gained_and_lost("hypothesis", _spelt(old.hypotheses), _spelt(new.hypotheses)),
        *redefinitions(old.define, new.define),
        *_gained_and_lost("variable", _variables(old), _variables(new)),
        *(["its failure probability or its citations differ"] if old.chance != new.chance else []),
    ]
    # A statement keeps only the definitions that it uses, so these mostly follow from another change.
    return found or list(_gained_and_lost("definition of", [*old.scope().definitions], [*new.scope().definitions]))


def redefinitions(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each name that both define, but differently."""
    before, after = (Scope.of((), define).definitions for define in (old, new))
    for head, definition in after.items():
        if before.get(head, definition) != definition:
            yield f"{head} is {_definition(definition)}, not {_definition(before[head])}"


def _definition(definition: Definition) -> str:
    return (f"({', '.join(definition.parameters)}) -> " if definition.parameters else "") + text(definition.body)


def _spelt(sources: Iterable[str]) -> list[str]:
    return [text(parse(source)) for source in sources]


def _variables(statement: Statement) -> list[str]:
    return [f"{word} (an integer)" if word in statement.integer else word for word in statement.variables]


def _gained_and_lost(kind: str, old: list[str], new: list[str]) -> Iterator[str]:
    yield from (f"it adds the {kind} {item}" for item in new if item not in old)
    yield from (f"it lacks the {kind} {item}" for item in old if item not in new)
