"""What the claims of one setting have in common, judged from their statements alone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from verify.claims.claim import Statement
from verify.claims.scope import Definition, Scope
from verify.coq.statements.dependencies import free_names, ranges
from verify.formula.parser import parse


@dataclass(frozen=True)
class SharedNames:
    """What a module declares once. A claim that means something else by one of its names defines that again."""

    fields: tuple[str, ...]  # the variables
    scope: Scope  # with every definition that needs no other variable
    common: tuple[str, ...]  # those that several claims use
    ranges: tuple[tuple[str, ...], ...]  # those that all claims have; then each further list that several have

    def agrees(self, scope: Scope, words: Collection[str]) -> bool:
        """Whether each of these names means in a claim's scope what it means here."""
        return all(
            (word in scope.variables) == (word in self.fields)
            and scope.definitions.get(word) == self.scope.definitions.get(word)
            for word in words
        )

    def ranges_of(self, statement: Statement) -> list[tuple[str, ...]]:
        """The shared lists of ranges that a claim can use by name, no two of which overlap."""
        own, scope = ranges(statement), statement.scope()
        fitting = [r for r in self.ranges if {*r} <= {*own} and self.agrees(scope, scope.uses(*map(parse, r)))]
        chosen: list[tuple[str, ...]] = []
        for sources in sorted(fitting, key=len, reverse=True):
            if all({*sources}.isdisjoint(other) for other in chosen):
                chosen.append(sources)
        return sorted(chosen, key=self.ranges.index)


def shared_names(statements: Sequence[Statement]) -> SharedNames:
    """The variables, definitions and ranges that these statements can share. A name has its commonest meaning."""
    scopes, several = [statement.scope() for statement in statements], min(2, len(statements))
    versions = Counter[tuple[str, Definition]](item for scope in scopes for item in scope.definitions.items())
    as_variable = Counter(word for scope in scopes for word in scope.variables)
    usual = {head: own for (head, own), n in reversed(versions.most_common()) if n >= as_variable[head]}
    whole = Scope(frozenset(as_variable.keys() - usual.keys()), usual)
    lists = _repeated_ranges(statements)
    in_ranges = whole.uses(*(parse(source) for sources in lists for source in sources))
    needed = in_ranges.union(*(free_names(whole, h) for h, own in usual.items() if versions[h, own] >= several))
    fields = tuple(dict.fromkeys(w for s in statements for w in s.variables if w in needed & whole.variables))
    others = whole.variables.difference(fields)
    definitions = {head: own for head, own in usual.items() if free_names(whole, head).isdisjoint(others)}
    by_use = [head for (head, own), n in versions.most_common() if n >= several and definitions.get(head) == own]
    common = tuple(head for head in by_use if not definitions[head].parameters)
    return SharedNames(fields, Scope(frozenset(fields), definitions), common, lists)


def _repeated_ranges(statements: Sequence[Statement]) -> tuple[tuple[str, ...], ...]:
    each = [ranges(statement) for statement in statements if statement.ranges]
    everywhere = tuple(source for source in each[0] if all(source in own for own in each)) if len(each) > 1 else ()
    rests = Counter(tuple(source for source in own if source not in everywhere) for own in each)
    lists = [everywhere, *(rest for rest, n in rests.most_common() if n > 1 and len(rest) > 4)]
    return tuple(sources for sources in lists if len(sources) > 1)
