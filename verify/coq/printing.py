"""A term as text. Each part is written once, in a `let` just inside the last binder that it depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

from verify.coq.syntax import ON_FUNCTIONS, CoqText, NotExportedError, applied, spell, variable
from verify.coq.terms import Apply, Fun, Hypothesis, Lazy, SmallLemma, Term
from verify.formula.tree import Node

MAX_PARTS = 200_000

Bound = Hypothesis | str


@dataclass
class _Scope:
    """What is defined just inside one binder: the `let` lines, and their names by term and by text."""

    bound: Bound | None
    word: str
    lines: list[str] = field(default_factory=list)
    terms: dict[Term, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)


def printed(term: Term, name_of: Callable[[SmallLemma], str], *, outer: Sequence[Bound] = ()) -> str:
    """The text of a term. `name_of` names its small lemmas, and the text around it is taken to bind `outer`.

    Of those, a variable has its own name, and a hypothesis is H and its position. A variable that nothing binds is
    taken to be 0.
    """
    printer = _Printer(name_of)
    printer.survey(term)
    scopes = [_Scope(b, variable(b) if isinstance(b, str) else f"H{i}") for i, b in enumerate(outer)]
    scopes.insert(0, _Scope(None, ""))
    result = printer.name(term, scopes)
    return "\n".join([*(line for scope in scopes for line in scope.lines), result])


def free_in(term: Term) -> frozenset[Bound]:
    """The variables and the hypotheses that a term uses and does not bind."""
    printer = _Printer(str)
    printer.survey(term)
    return printer.free[term]


@dataclass
class _Printer:
    name_of: Callable[[SmallLemma], str]
    parts: dict[Term, Sequence[Term]] = field(default_factory=dict)
    free: dict[Term, frozenset[Bound]] = field(default_factory=dict)
    numbers: "count[int]" = field(default_factory=count)

    def survey(self, root: Term) -> None:
        """Find the parts and the free names of every term. A proof can be too deep for recursion."""
        pending = [root]
        while pending:
            if (term := pending[-1]) not in self.parts:
                self.parts[term] = _parts(term)
                pending += self.parts[term]
                if len(self.parts) > MAX_PARTS:
                    raise NotExportedError(f"its proof has more than {MAX_PARTS:,} parts")
            elif pending.pop() not in self.free:
                self.free[term] = _free(term, frozenset[Bound]().union(*(self.free[p] for p in self.parts[term])))

    def name(self, root: Term, scopes: list[_Scope]) -> str:
        """One word for the term. The lines that define it are added to the scopes."""
        names: dict[Term, str] = {}
        pending = [root]
        while pending:
            term = pending[-1]
            depth = next(i for i in reversed(range(len(scopes))) if not i or scopes[i].bound in self.free[term])
            scope = scopes[depth]
            if term not in scope.terms:
                if not isinstance(term, Fun) and (missing := [p for p in self.parts[term] if p not in names]):
                    pending += reversed(missing)
                    continue
                scope.terms[term] = self._defined(self._text(term, names, scopes[: depth + 1]), scope)
            names[pending.pop()] = scope.terms[term]
        return names[root]

    def _text(self, term: Term, names: dict[Term, str], scopes: list[_Scope]) -> str:
        if isinstance(term, Fun):
            return self._function(term, scopes)
        args = [CoqText(names[part]) for part in self.parts[term]]
        match term:
            case Hypothesis() if scopes[-1].bound is not term:
                raise NotExportedError("its proof uses an assumption that is no longer in force")
            case Hypothesis() | Node(op="name"):
                return scopes[-1].word or "0"
            case Node():
                return spell(term, args).text
            case Apply():
                return applied(args[0].text, args[1:]).text
            case Lazy():
                return args[0].text
        return self.name_of(term) if isinstance(term, SmallLemma) else term

    def _function(self, term: Fun, scopes: list[_Scope]) -> str:
        if isinstance(term.bound, str):
            word, kind = variable(term.bound), "R"
        else:
            word, kind = f"h{next(self.numbers)}", self.name(term.bound.condition, scopes)
        inner = _Scope(term.bound, word)
        result = self.name(term.body, [*scopes, inner])
        return "\n".join(
            [f"{term.keyword} {word} : {kind}{' =>' if term.keyword == 'fun' else ','}", *inner.lines, result]
        )

    def _defined(self, text: str, scope: _Scope) -> str:
        if " " not in text and not {*text} & {*"/^-"}:
            return text
        if text not in scope.texts:
            scope.texts[text] = word = f"t{next(self.numbers)}"
            scope.lines.append(f"let {word} := {text} in")
        return scope.texts[text]


def _parts(term: Term) -> Sequence[Term]:
    match term:
        case Node(op=op, args=args) if op in ON_FUNCTIONS:
            return Fun(args[1].label, args[0]), *args[1 if op in ("diff", "has_slope", "is_continuous") else 2 :]
        case Node(op="where"):
            return term.args[:1]
        case Node():
            return term.args
        case Apply():
            return term.parts
        case Lazy():
            return (term.term,)
        case Fun(bound=Hypothesis(condition=condition)):
            return condition, term.body
        case Fun():
            return (term.body,)
    return ()


def _free(term: Term, below: frozenset[Bound]) -> frozenset[Bound]:
    match term:
        case Hypothesis():
            return frozenset([term])
        case Node(op="name"):
            return term.names
        case Fun():
            return below - {term.bound}
    return below
