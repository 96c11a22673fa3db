"""The file that a reader compares with the paper: a module for each setting, with its definitions and its claims."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from verify.claims.claim import Statement
from verify.claims.scope import Definition, Scope
from verify.coq.readable import Reader, free_names, in_order
from verify.coq.syntax import comment, distinct, identifier
from verify.formula.parser import parse
from verify.formula.tree import Node, walk
from verify.functions import FUNCTIONS

WIDTH = 116
IMPLIES, AND = 99, 80  # their levels in Coq
_AND = " /\\ "


@dataclass(frozen=True)
class Entry:
    """A claim to be stated."""

    name: str  # of its theorem
    title: str
    statement: Statement
    setting: str = ""
    cites: tuple[str, ...] = ()  # the names of the entries that are its first hypotheses


@dataclass(frozen=True)
class Stated:
    """Where an entry stands, and how its statement begins."""

    path: str
    fields: tuple[str, ...]  # the variables of its module's `point`
    others: tuple[str, ...]  # and its own
    lets: int  # how many definitions it makes for itself
    premises: tuple[tuple[str, ...], ...]  # each is one hypothesis of the statement, or several joined by `and`


@dataclass(frozen=True)
class Statements:
    claims: str
    points: str  # for each claim, that its hypotheses can hold
    stated: Mapping[str, Stated]
    functions: frozenset[str]  # that they use, as Coq names them


def ranges(statement: Statement) -> tuple[str, ...]:
    return *(f"floor({word}) == {word}" for word in statement.integer), *statement.ranges


def formulas(statement: Statement) -> list[Node]:
    return [parse(source) for source in (*ranges(statement), *statement.assume, statement.show)]


def functions_in(statement: Statement) -> set[str]:
    """Coq's names for the built-in functions that it uses."""
    scope = statement.scope()
    bodies = (scope.definitions[head].body for head in in_order(scope, formulas(statement)))
    used = {scope.own(part).op for part in walk(*formulas(statement), *bodies)} | {"exp", "log"}
    return {FUNCTIONS[op].coq for op in used & FUNCTIONS.keys()}


def statements(entries: Sequence[Entry]) -> Statements:
    """Each entry comes after those that it cites. Raises NotExportedError for a formula that Coq cannot be given."""
    reserved = set[str]().union(*(functions_in(entry.statement) for entry in entries))
    cited = {name for entry in entries for name in entry.cites}
    groups: dict[tuple[str, str], list[Entry]] = {("cited", ""): []} if cited else {}
    for entry in entries:
        own = (entry.setting, "setting") if entry.setting else (entry.name, "claim")
        plain = ("cited", "") if entry.name in cited else ("claims", "")
        groups.setdefault(
            own if entry.name not in cited and (entry.setting or entry.statement.define) else plain, []
        ).append(entry)
    claims, points, stated, modules = list[str](), list[str](), dict[str, Stated](), set[str]()
    for (title, kind), group in groups.items():
        module = Module.of(distinct(identifier(title), modules), group, reserved, shares=bool(kind))
        claims += [f"Module {module.name}.", *module.preamble()]
        points += [f"Module {module.name}.", f"Import Statements.{module.name}."]
        for entry in group:
            stated[entry.name], lines, can_hold = module.claim(entry, [stated[name].path for name in entry.cites])
            claims += ["", *lines]
            points += can_hold
        claims += [f"End {module.name}.", ""]
        points += [f"End {module.name}.", ""]
    return Statements("\n".join(claims), "\n".join(points), stated, frozenset(reserved))


@dataclass
class Module:
    """What the claims of one setting share. A claim that means something else by a name defines it again for itself."""

    name: str
    reserved: Collection[str]
    shared: Scope  # its variables are the fields of `point`
    fields: tuple[str, ...]
    common: list[str]  # the definitions that several claims use
    named_ranges: dict[tuple[str, ...], str]
    words: set[str]  # that are taken
    written: set[str]  # the definitions so far

    @classmethod
    def of(cls, name: str, group: Sequence[Entry], reserved: Collection[str], *, shares: bool) -> "Module":
        scopes = [entry.statement.scope() for entry in group] if shares else []
        several = min(2, len(group))
        versions = Counter[tuple[str, Definition]](item for scope in scopes for item in scope.definitions.items())
        as_variable = Counter(word for scope in scopes for word in scope.variables)
        usual = {head: own for (head, own), n in reversed(versions.most_common()) if n >= as_variable[head]}
        common = [head for head, own in usual.items() if versions[head, own] >= several]
        repeated = Counter(own for entry in group if shares and len(own := ranges(entry.statement)) > 1)
        named = [own for own, n in repeated.most_common() if n > 1]
        whole = Scope(frozenset(as_variable.keys() - usual.keys()), usual)
        needed = whole.uses(*(parse(r) for own in named for r in own)).union(*(free_names(whole, h) for h in common))
        in_use = (word for entry in group for word in entry.statement.variables if word in needed & whole.variables)
        fields = tuple(dict.fromkeys(in_use))
        own_only = {*as_variable} - {*fields} - {*usual}
        shared = Scope(frozenset(fields), {h: d for h, d in usual.items() if free_names(whole, h).isdisjoint(own_only)})
        words = {*reserved, *(w for entry in group for w in entry.statement.scope().uses(*formulas(entry.statement)))}
        words |= {word for entry in group for word in entry.statement.variables}
        named_ranges = {own: distinct(f"ranges_{i}" if i > 1 else "ranges", words) for i, own in enumerate(named, 1)}
        return cls(name, reserved, shared, fields, common, named_ranges, words, set())

    @property
    def reader(self) -> Reader:
        return Reader(self.shared, self.reserved, {})

    def preamble(self) -> Iterator[str]:
        if self.fields:
            yield from _wrapped(f"Class point := {{ {'; '.join(f'{self.reader.word(w)} : ℝ' for w in self.fields)} }}.")
        for own, word in self.named_ranges.items():
            yield from self._definitions(in_order(self.shared, map(parse, own)))
            yield from self._defined(f"{word} := {_AND.join(_hypothesis(self.reader, source, AND) for source in own)}")
        yield from self._definitions(in_order(self.shared, map(parse, sorted(self.common))))

    def claim(self, entry: Entry, cites: Sequence[str]) -> tuple[Stated, list[str], list[str]]:
        """Its place, its lines, and the lines that say that its hypotheses can hold."""
        statement, scope = entry.statement, entry.statement.scope()
        reader, heads = Reader(scope, self.reserved, {}), in_order(scope, formulas(statement))
        local = [head for head in heads if not self._agrees(scope, free_names(scope, head))]
        others = tuple(word for word in statement.variables if word not in self.fields)
        word = self.named_ranges.get(own := ranges(statement))
        if word and self._agrees(scope, scope.uses(*map(parse, own))):
            premises, texts = [own], [word]
        else:
            premises, texts = [], []
        premises += [(source,) for source in (*(() if texts else own), *statement.assume)]
        texts += [_hypothesis(reader, source, AND) for [source] in premises[len(texts) :]]
        binders = [
            *["(here : point)"] * bool(self.fields),
            *[f"({' '.join(map(reader.word, others))} : ℝ)"] * bool(others),
        ]

        def sentence(quantifier: str, *parts: str) -> list[str]:
            opening = [f"{quantifier} {' '.join(binders)},"] if binders else []
            lines = _wrapped(
                " ".join(
                    [
                        f"Definition {name} : Prop :=",
                        *(f"{path} ->" for path in cites if quantifier == "forall"),
                        *opening,
                    ]
                )
            )
            return lines + [line for part in (*reader.lets(local), *parts) for line in _wrapped(part, "  ")]

        name = distinct(entry.name, self.words)
        lines = [
            *self._definitions(head for head in heads if head not in local),
            *_wrapped(comment(entry.title), hanging="   "),
        ]
        show = reader.formula(parse(statement.show)).within(IMPLIES)
        lines += sentence("forall", " ".join(f"{text} ->" for text in texts), f"{show}.")
        can_hold = sentence("exists", f"{_AND.join(texts)}.") if texts else []
        return Stated(f"{self.name}.{name}", self.fields, others, len(local), tuple(premises)), lines, can_hold

    def _agrees(self, scope: Scope, words: Collection[str]) -> bool:
        """Whether each name means in the claim what it means in the module."""
        return all(
            (word in scope.variables) == (word in self.fields)
            and scope.definitions.get(word) == self.shared.definitions.get(word)
            for word in words
        )

    def _definitions(self, heads: Iterable[str]) -> Iterator[str]:
        for head in heads:
            if head not in self.written:
                self.written.add(head)
                yield from self._defined(
                    self.reader.definition(head), not free_names(self.shared, head).isdisjoint(self.fields)
                )

    def _defined(self, text: str, at_a_point: bool = True) -> list[str]:
        head, rest = text.split(" ", 1)
        return _wrapped(f"Definition {head} {'{here : point} ' * at_a_point}{rest}.")


def _hypothesis(reader: Reader, source: str, level: int) -> str:
    typed = parse(source)
    if typed.op == "==" and typed.args[0].op == "floor" and typed.args[0].args == typed.args[1:]:
        return f"integer {reader.formula(typed.args[1]).within(0)}"
    return reader.formula(typed).within(level - 1)


def _wrapped(text: str, indent: str = "", hanging: str = "    ") -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
