"""The file that a reader compares with the paper: a module for each setting, with its definitions and its claims."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from verify.claims.claim import Statement
from verify.coq.statements.dependencies import formulas, free_names, functions_in, in_order, ranges
from verify.coq.statements.formulas import FormulaPrinter
from verify.coq.statements.shared_names import SharedNames, shared_names
from verify.coq.syntax import LIBRARY_NAMES, comment, distinct, identifier
from verify.formula.domain import is_integer
from verify.formula.parser import parse
from verify.functions import FUNCTIONS

WIDTH = 116
AND, IMPLIES = " /\\ ", " -> "
_LEVELS = {AND: 79, IMPLIES: 98}  # what may stand before each without brackets
CONCLUSION = 85  # an implication or an equivalence is bracketed there
UNPROVED = "NOT PROVED HERE."

_wrap = partial(textwrap.wrap, width=WIDTH, break_long_words=False, break_on_hyphens=False)


@dataclass(frozen=True)
class Entry:
    """A claim to be stated."""

    name: str  # of its theorem
    title: str
    statement: Statement
    setting: str = ""
    cites: tuple[str, ...] = ()  # the names of the entries that are its first hypotheses


@dataclass(frozen=True)
class Header:
    """Where an entry stands, and how its statement begins."""

    path: str
    fields: tuple[str, ...]  # the variables of its module's `point`
    others: tuple[str, ...]  # and its own
    lets: int  # how many definitions it makes for itself
    premises: tuple[tuple[str, ...], ...]  # each is one hypothesis of the statement, or several joined by `and`


@dataclass(frozen=True)
class Statements:
    """The text of some claims in Coq, and what their proofs must know of it."""

    claims: str
    points: str  # for each claim, that its hypotheses can hold
    headers: Mapping[str, Header]
    functions: frozenset[str]  # that they use, as Coq names them
    entries: Sequence[Entry] = ()

    def marking(self, unproved: Collection[str]) -> str:
        """`claims`, with a warning above each entry of these names."""
        marked = [replace(e, title=f"{UNPROVED} {e.title}") if e.name in unproved else e for e in self.entries]
        return self.claims if marked == list(self.entries) else statements(marked).claims


def statements(entries: Sequence[Entry]) -> Statements:
    """State the entries in Coq. Raises NotExportedError for a formula that Coq cannot be given."""
    functions = frozenset[str]().union(*(functions_in(entry.statement) for entry in entries))
    claims, points, headers = list[str](), list[str](), dict[str, Header]()
    taken = {"Statements", "Points", "Citations", *(function.coq for function in FUNCTIONS.values())}
    for title, shared, group in _groups(entries):
        words = {*LIBRARY_NAMES, *functions, *(word for entry in group for word in _names(entry.statement))}
        module = _Module(distinct(identifier(title), taken), shared, functions, words)
        module.open()
        for entry in group:
            headers[entry.name] = module.state(entry, [headers[name].path for name in entry.cites])
        opening, end = f"Module {module.name}.", f"End {module.name}.\n"
        claims += [opening, *module.lines, end]
        points += [opening, f"Import Statements.{module.name}.", *module.points, end]
    return Statements("\n".join(claims), "\n".join(points), headers, functions, tuple(entries))


def _groups(entries: Sequence[Entry]) -> Iterator[tuple[str, SharedNames, list[Entry]]]:
    """Cited claims; each setting; each other claim that has definitions, by itself; and the rest."""
    cited = {name for entry in entries for name in entry.cites}
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.name not in cited, not entry.setting)):
        if entry.name in cited or not (entry.setting or entry.statement.define):
            key = "cited" if entry.name in cited else "other_claims", ""
        else:
            key = (entry.setting, "setting") if entry.setting else (entry.name, "claim")
        groups.setdefault(key, []).append(entry)
    for (title, kind), group in groups.items():
        yield title, shared_names([entry.statement for entry in group if kind]), group


def _names(statement: Statement) -> set[str]:
    return {*statement.variables, *statement.scope().uses(*formulas(statement))}


@dataclass
class _Module:
    """One module while it is written: `lines` for the claims, and `points` for the file that shows they can hold."""

    name: str
    shared: SharedNames
    functions: Collection[str]
    words: set[str]  # that a new name must avoid
    lines: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)
    _ranges: dict[tuple[str, ...], str] = field(default_factory=dict)
    _defined: set[str] = field(default_factory=set)

    @property
    def printer(self) -> FormulaPrinter:
        return FormulaPrinter(self.shared.scope, self.functions, {})

    def open(self) -> None:
        """Write the variables, and the ranges and definitions that several claims use."""
        if fields := "; ".join(f"{self.printer.word(word)} : ℝ" for word in self.shared.fields):
            self.lines += _wrapped(f"Class point := {{ {fields} }}.")
        for number, sources in enumerate(self.shared.ranges, 1):
            self._ranges[sources] = word = distinct(f"ranges_{number}" if number > 1 else "ranges", self.words)
            self._define(in_order(self.shared.scope, map(parse, sources)))
            text = AND.join(_hypothesis(self.printer, source, AND) for source in sources)
            self.lines += _wrapped(f"Definition {word}{' {here : point}' * bool(fields)} := {text}.")
        self._define(in_order(self.shared.scope, map(parse, self.shared.common)))

    def state(self, entry: Entry, cites: Sequence[str]) -> Header:
        """Write one claim, after any shared definitions that it is the first to use. `cites` are paths of claims."""
        statement, scope, fields = entry.statement, entry.statement.scope(), self.shared.fields
        printer, heads = FormulaPrinter(scope, self.functions, {}), in_order(scope, formulas(statement))
        local = [head for head in heads if not self.shared.agrees(scope, free_names(scope, head))]
        others = tuple(word for word in statement.variables if word not in fields)
        named = self.shared.ranges_of(statement)
        single = [source for source in ranges(statement) if not any(source in own for own in named)]
        single += statement.assume
        binders = ["(here : point)"] * bool(fields) + [f"({' '.join(map(printer.word, others))} : ℝ)"] * bool(others)
        name = distinct(entry.name, self.words)

        def hypotheses(joint: str) -> list[str]:
            return [*(self._ranges[own] for own in named), *(_hypothesis(printer, s, joint) for s in single)]

        def definition(before: str, quantifier: str, *body: str) -> Iterator[str]:
            bound = f" {quantifier} {' '.join(binders)}," if binders else ""
            yield from _wrapped(f"Definition {name} : Prop :={before}{bound}")
            for part in (*printer.lets(local), *body):
                yield from _wrapped(part, "  ")

        self.lines.append("")
        self._define(head for head in heads if head not in local)
        self.lines += _wrap(comment(entry.title), subsequent_indent="   ")
        show = printer.conclusion(parse(statement.show)).within(CONCLUSION)
        assumed = "".join(hypothesis + IMPLIES for hypothesis in hypotheses(IMPLIES))
        self.lines += definition("".join(f" {path} ->" for path in cites), "forall", assumed, f"{show}.")
        if assumed:
            self.points += definition("", "exists", f"{AND.join(hypotheses(AND))}.")
        return Header(f"{self.name}.{name}", fields, others, len(local), (*named, *((source,) for source in single)))

    def _define(self, heads: Iterable[str]) -> None:
        for head in heads:
            if head not in self._defined:
                self._defined.add(head)
                word, rest = self.printer.definition(head).split(" ", 1)
                varies = not free_names(self.shared.scope, head).isdisjoint(self.shared.fields)
                self.lines += _wrapped(f"Definition {word}{' {here : point}' * varies} {rest}.")


def _hypothesis(printer: FormulaPrinter, source: str, joint: str) -> str:
    typed = parse(source)
    if typed.op == "==" and typed is is_integer(typed.args[1]):
        return f"integer {printer.formula(typed.args[1]).within(0)}"
    return printer.formula(typed).within(_LEVELS[joint] if typed.op != "iff" else 0)


def _wrapped(text: str, indent: str = "") -> list[str]:
    """The text in lines, which break after a connective or a `let` if they can."""
    clauses = re.split(r"(?<= ->) |(?<= /\\) |(?<= in) |(?<=;) ", text.strip())
    glued = " ".join(clause.replace(" ", "\0") if len(clause) < WIDTH - 8 else clause for clause in clauses)
    lines = _wrap(glued, initial_indent=indent, subsequent_indent=f"{indent}    ")
    return [line.replace("\0", " ") for line in lines]
