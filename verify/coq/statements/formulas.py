"""Formulas as the claim types them, in Coq: a defined name stays a name.

Coq's definitions do not follow a name that is bound again, and ours do. So under a binder, each definition that it
reaches is made again by a `let`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from verify.claims.scope import Scope
from verify.coq.statements.dependencies import free_names, in_order
from verify.coq.syntax import BINDING, KEYWORDS, LIBRARY_NAMES, CoqText, NotExportedError, applied, spell
from verify.formula.tree import BINDERS, ONE, Node, name, node, walk


@dataclass(frozen=True)
class FormulaPrinter:
    """Prints the formulas of one scope, as they were parsed."""

    scope: Scope
    reserved: Collection[str]  # the names of the functions that the file uses
    parameters: Mapping[str, str]  # of the definition in hand, with their names in Coq

    def word(self, text: str) -> str:
        """A user's name in Coq: with a prime, if Coq or the file already uses it."""
        return f"{text}'" if text in KEYWORDS or text in LIBRARY_NAMES or text in self.reserved else text

    def formula(self, typed: Node) -> CoqText:
        """The text of a formula. Raises NotExportedError for one that Coq cannot be given."""
        typed = self.scope.own(typed)
        if typed.op == "name" and typed.label in self.parameters:
            return CoqText(self.parameters[typed.label])
        if typed.op == "^" and self._is_euler(typed.args[0]):
            typed = node("exp", typed.args[1])
        if self._is_euler(typed):
            typed = node("exp", ONE)
        if typed.op == "call" and typed.label == "ln" and "ln" not in self.scope.definitions:
            typed = node("log", *typed.args)
        if typed.op in BINDERS:
            return self._binder(typed)
        if _is_chain(typed):
            low, middle, high = (self.formula(a).within(69) for a in (*typed.args[0].args, typed.args[1].args[1]))
            return CoqText(f"{low} {typed.args[0].op} {middle} {typed.args[1].op} {high}", 70)
        args = [self.formula(a) for a in typed.args[: 1 if typed.op == "where" else None]]
        if typed.op not in ("name", "call"):
            return spell(typed, args, decimals=True)
        if typed.label.startswith(".") or typed.label not in {*self.scope.variables, *self.scope.definitions}:
            raise NotExportedError("it has an integral over an infinite range")
        return applied(self.word(typed.label), args)

    def definition(self, head: str) -> str:
        """The definition of a name, as `NAME PARAMETERS := BODY`."""
        own = self.scope.definitions[head]
        has_binder = any(part.op in BINDERS for part in walk(own.body))
        taken = {*self.scope.variables, *self.scope.definitions} if has_binder else set()
        parameters = {word: f"{word}''" if word in taken else self.word(word) for word in own.parameters}
        typed = f" ({' '.join(parameters.values())} : ℝ)" if parameters else ""
        return f"{self.word(head)}{typed} := {replace(self, parameters=parameters).formula(own.body).text}"

    def conclusion(self, typed: Node) -> CoqText:
        """A claim's conclusion. In Coq every function has a `limit`, so it first says that the outermost exist."""
        parts = [*dict.fromkeys(self._convergence(typed)), self.formula(typed)]
        return spell(node("and", *[typed] * len(parts)), parts) if len(parts) > 1 else parts[0]

    def _convergence(self, typed: Node) -> Iterator[CoqText]:
        typed = self.scope.own(typed)
        if typed.op == "limit":
            yield self._binder(typed, "converges")
        elif typed.op == "at":
            inner, reached = self._inside(typed)
            for condition in inner._convergence(typed.args[0]):
                yield self._at(typed, " ".join([*inner.lets(reached), condition.text]))
        elif typed.op in ("name", "call") and typed.label in self.scope.definitions.keys() - self.parameters.keys():
            own = self.scope.definitions[typed.label]
            words = {word: f"{word}''" for word in own.parameters}
            head = f"(fun {' '.join(words.values())} : ℝ => {{}})"
            for condition in replace(self, parameters=words)._convergence(own.body):
                yield applied(head.format(condition.text), list(map(self.formula, typed.args))) if words else condition
        for part in typed.args[typed.op in BINDERS : 1 if typed.op == "where" else None]:
            yield from self._convergence(part)

    def lets(self, heads: Iterable[str]) -> list[str]:
        """A `let` for each of these defined names."""
        return [f"let {self.definition(head)} in" for head in heads]

    def _is_euler(self, typed: Node) -> bool:
        return typed is name("e") and "e" not in {*self.parameters, *self.scope.variables, *self.scope.definitions}

    def _inside(self, binder: Node) -> tuple["FormulaPrinter", list[str]]:
        """The printer of a binder's body, and the definitions that the binder reaches."""
        seen = {word: own for word, own in self.parameters.items() if word not in binder.bound}
        scope = self.scope.opened(binder.bound)
        heads = in_order(scope, binder.args[:1], seen)
        return FormulaPrinter(scope, self.reserved, seen), [h for h in heads if free_names(scope, h) & {*binder.bound}]

    def _binder(self, binder: Node, op: str = "") -> CoqText:
        if binder.op not in ("at", "diff", "integral", "limit", "sum"):
            raise NotExportedError(f"the Coq library has no {binder.op}")
        body, (inner, reached) = binder.args[0], self._inside(binder)
        if reached and body is name(reached[-1]):  # it need not be named
            body, inner = inner.scope.definitions[reached.pop()].body, replace(inner, parameters={})
        inside = " ".join([*inner.lets(reached), inner.formula(body).text])
        if binder.op == "at":
            return self._at(binder, inside)
        outside = [self.formula(a) for a in binder.args[1 if binder.op == "diff" else 2 :]]
        function = CoqText(f"fun {self.word(*binder.bound)} : ℝ => {inside}", BINDING)
        return spell(node(op or binder.op, *binder.args), [function, *outside])

    def _at(self, binder: Node, inside: str) -> CoqText:
        bound, outside = binder.bound, [self.formula(a) for a in binder.args[1:]]
        words = " ".join(map(self.word, bound))
        if any(not self.scope.uses(value).isdisjoint(bound[:i]) for i, value in enumerate(binder.args[1:])):
            return applied(f"(fun {words} : ℝ => {inside})", outside)  # all at once
        values = (f"let {self.word(word)} := {value.text} in" for word, value in zip(bound, outside, strict=True))
        return CoqText(" ".join([*values, inside]), BINDING)


def _is_chain(typed: Node) -> bool:
    """Whether it is a <= b <= c, for which Coq has a notation."""
    rising = typed.op == "and" and len(typed.args) == 2 and all(part.op in ("<", "<=") for part in typed.args)
    return rising and typed.args[0].args[1] is typed.args[1].args[0]
