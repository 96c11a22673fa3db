"""Names and what they stand for. Expanding a formula leaves only variables, built-in functions, closures and limits.

There is one rule of scope. A name means its nearest binder or parameter, and failing that the variable or definition.
A binder reaches into every definition that its body uses, whatever parameter has the same name. A function gets the
values of its arguments, and its parameters are seen only in its own text.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.calls import RESERVED, USAGE
from verify.formula.closures import INFINITY, closed
from verify.formula.derivative import derivative
from verify.formula.domain import is_total
from verify.formula.parser import MAX_DEPTH, in_ascii, is_name, parse
from verify.formula.text import text
from verify.formula.tree import BINDERS, CONNECTIVES, ZERO, Node, has_limit, name, node, substitute, walk
from verify.functions import FUNCTIONS
from verify.kernel.algebra.integrals import NoClosedFormError, integral

MAX_SIZE = 100_000
MAX_CHAIN = 60
MAX_REBINDINGS = 2000
MAX_CALCULUS_SIZE = 5_000
LOSSES = {op: len(function.parameters) for op, function in FUNCTIONS.items() if function.is_loss}
FOR_ANY_LOSS = {USAGE[op]: function.for_any_loss for op, function in FUNCTIONS.items() if function.for_any_loss}


@dataclass(frozen=True)
class Definition:
    """What a name stands for. It is a function if it has parameters."""

    parameters: tuple[str, ...]
    body: Node


_MISSING_FUNCTIONS = {"pow": "x^y", "acos": "pi/2 - asin(x)", "cot": "cos(x)/sin(x)", "sigmoid": "1/(1 + exp(-x))"}
_MISSING_FUNCTIONS |= {
    "asinh": "log(x + sqrt(x^2 + 1))",
    "acosh": "log(x + sqrt(x^2 - 1))",
    "arctan": "atan",
    "arcsin": "asin",
}
_OTHER_SPELLINGS = {"e": Definition((), parse("exp(1)")), "ln": Definition(("x",), parse("log(x)"))}
PLAIN_BUILT_INS = frozenset({*_OTHER_SPELLINGS, "inf"})  # to the parser, these are names like any other


@lru_cache(maxsize=4096)
def signature(key: str) -> tuple[str, tuple[str, ...]]:
    """The name and parameters in a key of `define`, such as 'kappa' or 'f(x, y)'."""
    head, *parameters = re.split(r"\s*[(,]\s*", in_ascii(key).strip().removesuffix(")").strip())
    if not all(map(is_name, [head, *parameters])) or len(set(parameters)) < len(parameters):
        raise InputError(f"cannot define {excerpt(key)}; write a name such as c_1, or a function such as f(x, y)")
    if (parameters and head in RESERVED) or "pi" in (head, *parameters):
        raise InputError(f"cannot define {excerpt(key)}: the name is built in; choose another")
    return head, tuple(parameters)


def heads_of(keys: Iterable[str]) -> set[str]:
    """The names that these keys of `define` define, without their parameters."""
    return {signature(key)[0] for key in keys}


@lru_cache(maxsize=4096)
def _mentions(formula: Node) -> tuple[tuple[Node, ...], frozenset[str]]:
    """Its calls of functions, built in or not, and its names, free or bound."""
    parts = [*walk(formula)]
    calls = tuple(part for part in parts if part.op == "call" or part.op in USAGE)
    return calls, formula.names.union(*(part.bound for part in parts))


def replaces_loss(keys: Iterable[str]) -> bool:
    """Whether one of these keys of `define` takes the place of the built-in loss."""
    return any(LOSSES.get(head) == len(parameters) for head, parameters in map(signature, keys))


@lru_cache(maxsize=256)  # the claims of a setting mostly share theirs
def _definitions(define: tuple[tuple[str, str], ...]) -> Mapping[str, Definition]:
    definitions = {}
    for key, body in define:
        head, parameters = signature(key)
        with located(f"definition of {head}"):
            definitions[head] = Definition(parameters, parse(body))
    for key, body in FOR_ANY_LOSS.items() if replaces_loss(dict(define)) else ():
        head, parameters = signature(key)
        definitions[f".{head}"] = Definition(parameters, parse(body))  # where no name of a user's can hide it
    return definitions


@dataclass(frozen=True)
class Scope:
    """The variables and the definitions that a formula may use."""

    variables: frozenset[str]
    definitions: Mapping[str, Definition]
    _expanded: dict[str, Node] = field(default_factory=dict, compare=False, repr=False)
    _opened: dict[frozenset[str], "Scope"] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, variables: Iterable[str], define: Mapping[str, str]) -> "Scope":
        """The scope of these variables and of a `define` table."""
        return cls(frozenset(variables), _definitions(tuple(define.items())))

    def opened(self, names: Iterable[str]) -> "Scope":
        """The scope in which these names are variables, whatever they were before."""
        new = frozenset(names) - self.variables
        variables = self.variables | new
        if new and variables not in self._opened:  # one table for a scope and all that are opened from it
            if len(self._opened) >= MAX_REBINDINGS:
                raise InputError(f"nested uses of at rebind more than the limit of {MAX_REBINDINGS:,} sets of names")
            kept = {
                head: d for head, d in self.definitions.items() if head not in new or (d.parameters and head in USAGE)
            }
            self._opened[variables] = type(self)(variables, kept, _opened=self._opened)
        return self._opened[variables] if new else self

    def uses(self, *formulas: Node) -> set[str]:
        """The names that the formulas mention, directly or through definitions."""
        found: set[str] = set()
        pending = [(formula, frozenset[str]()) for formula in formulas]
        while pending:
            formula, parameters = pending.pop()
            calls, words = _mentions(formula)
            new = ({n.label for n in map(self.own, calls) if n.op == "call"} | words - parameters) - found
            found |= new
            pending += [(d.body, frozenset(d.parameters)) for head in new if (d := self.definitions.get(head))]
        return found

    def with_bodies(self, *formulas: Node) -> list[Node]:
        """The formulas, and the body of each definition that they use."""
        return [*formulas, *(self.definitions[head].body for head in self.uses(*formulas) & self.definitions.keys())]

    def only_dummy(self, *formulas: Node) -> str | None:
        """The name that all sums, integrals and roots in the formulas and their definitions bind, if there is one."""
        parts = walk(*self.with_bodies(*formulas))
        words = {word for part in parts if part.op not in ("at", "diff", "limit") for word in part.bound}
        return words.pop() if len(words) == 1 else None

    def own(self, formula: Node) -> Node:
        """The formula; or a call of the user's definition, if that has the name and the arity of this built-in."""
        for head in (formula.op, f".{formula.op}") if formula.op in USAGE else ():
            if (own := self.definitions.get(head)) and len(own.parameters) == len(formula.args):
                return node("call", *formula.args, label=head)
        return formula

    def refuse_circles(self, heads: Iterable[str]) -> None:
        """Raise InputError for a circular definition among these, even if no formula uses it."""
        for head in heads:
            own = self.definitions[head]
            if head not in own.parameters and head in self.uses(own.body):
                self.expand(node("call", *[ZERO] * len(own.parameters), label=head))

    def has_limit(self, *sources: str) -> bool:
        """Whether the formulas, or a definition that they use, take a limit, which is only estimated."""
        return has_limit(*self.with_bodies(*map(parse, sources)))

    def expand(self, formula: Node) -> Node:
        """Write out every definition, and carry out the binders."""
        try:
            return self._expand(formula, {}, ())
        except RecursionError:
            raise InputError("the definitions are nested too deeply; write them with fewer levels") from None

    def quantity(self, source: str) -> Node:
        """Parse and expand a formula whose value is a number."""
        return _of_kind(self.expand(parse(source)), parse(source), condition=False)

    def condition(self, source: str) -> Node:
        """Parse and expand a formula that is true or false."""
        return _of_kind(self.expand(parse(source)), parse(source), condition=True)

    def _expand(self, formula: Node, local: Mapping[str, Node], trail: tuple[str, ...]) -> Node:
        """`local` renames the parameters of the function being written out; `trail` lists the open definitions."""
        formula = self.own(formula)
        op = formula.op
        if op == "name" and formula.label in local:
            return local[formula.label]
        if op == "name" and formula.label in self.variables:
            return formula
        if op in BINDERS:
            return within_limits(self._bind(formula, local, trail))
        args = [self._expand(a, local, trail) for a in formula.args]
        if op in ("name", "call"):
            return within_limits(self._apply(formula, args, trail))
        for index, (expanded, typed) in enumerate(zip(args, formula.args, strict=True)):
            _of_kind(expanded, typed, condition=op in CONNECTIVES or (op, index) in (("if", 0), ("where", 1)))
        if op == "^" and formula.args[0] is name("e") and args[0] is _OTHER_SPELLINGS["e"].body:
            return node("exp", args[1])
        return within_limits(formula.with_args(*args))

    def _apply(self, call: Node, args: list[Node], trail: tuple[str, ...]) -> Node:
        """The value of a definition, at its expanded arguments if it is a function."""
        head = call.label
        definition = self.definitions.get(head) or _OTHER_SPELLINGS.get(head)
        if head in self.variables and head not in USAGE and not (definition and definition.parameters):
            raise InputError(f"'{head}' is a variable, not a function; write a product with *")
        if definition is None:
            raise InputError(self._unknown(head))
        parameters = definition.parameters
        if len(args) != len(parameters):
            raise InputError(f"write {head}({', '.join(parameters)})" if parameters else f"'{head}' is not a function")
        if head in trail:
            raise InputError(f"circular definition: {' -> '.join([*trail[trail.index(head) :], head])}")
        if len(trail) >= MAX_CHAIN:
            raise InputError(f"'{trail[0]}' passes through more than {MAX_CHAIN} definitions, which is the limit")
        slots = {parameter: name(f"{head}.{parameter}") for parameter in parameters}  # no user can write these names
        if head not in self._expanded:
            self._expanded[head] = self._expand(definition.body, slots, (*trail, head))
        values = [_of_kind(value, typed, condition=False) for value, typed in zip(args, call.args, strict=True)]
        return substitute(self._expanded[head], {s.label: v for s, v in zip(slots.values(), values, strict=True)})

    def _unknown(self, head: str) -> str:
        if head in USAGE:
            return f"'{head}' is a function; write {USAGE[head]}"
        if head in _MISSING_FUNCTIONS:
            return f"unknown name '{head}'. Write {_MISSING_FUNCTIONS[head]}, or declare or define it first."
        if head == "inf":
            return "inf can only be an end of an integral"
        known = [*self.variables, *self.definitions, *USAGE]
        return f"unknown name '{head}'.{suggestion(head, known) or ' Declare or define it first.'}"

    def _bind(self, binder: Node, local: Mapping[str, Node], trail: tuple[str, ...]) -> Node:
        """Expand the body with the bound names as variables, then carry the binder out."""
        op, bound, typed = binder.op, binder.bound, binder.args[0]
        if op == "at":
            for word in sorted({*bound} - {*local, *self.variables, *self.definitions}):
                self._expand(name(word), local, trail)  # reports the unknown name
        outside = binder.args[1:] if op in ("at", "diff") else binder.args[2:]
        infinite = op == "integral" and "inf" not in {*local, *self.variables, *self.definitions}
        ends = {name("inf"): INFINITY, -name("inf"): -INFINITY} if infinite else {}
        values = [ends.get(a) or _of_kind(self._expand(a, local, trail), a, condition=False) for a in outside]
        inside, seen = self.opened(bound), {word: slot for word, slot in local.items() if word not in bound}
        body = inside._expand(typed, seen, trail)
        if op == "at":
            return substitute(body, dict(zip(bound, values, strict=True)))
        [word] = bound
        if _of_kind(body, typed, condition=False).size > MAX_CALCULUS_SIZE:
            raise InputError(f"{op} takes at most {MAX_CALCULUS_SIZE:,} operations")
        # Perhaps it is a dummy, which only by chance has the name of a definition.
        dummy = (word in self.definitions or (word == "e" and word not in self.variables)) and word in typed.names
        if dummy and op != "diff" and word in inside._expand(typed, {**seen, word: name(f".{word}")}, trail).names:
            raise InputError(
                f"the {op} over '{word}' would also move the {word} inside a definition that it uses. For a dummy "
                f"variable use a new name; to move {word} there too, write it as at(FORMULA, {word}=NEW_NAME)"
            )
        return self._carry_out(op, body, word, values)

    def _carry_out(self, op: str, body: Node, word: str, values: list[Node]) -> Node:
        """A subclass may keep some binders as they are."""
        return carried_out(op, body, word, values)


def carried_out(op: str, body: Node, word: str, values: list[Node]) -> Node:
    """The value of a binder of one name, from its expanded body and its ends, or for a derivative its place."""
    if op == "diff":
        return substitute(derivative(body, word), {word: values[0]})
    return node("limit", body, name(word)) if op == "limit" else _closure(op, body, word, values)


def _closure(op: str, body: Node, dummy: str, ends: list[Node]) -> Node:
    """A closure; or for an integral that has one, its closed form."""
    if has_limit(body):
        raise InputError(f"a limit is only an estimate, so it cannot stand inside {op}; write its value out")
    if op == "expect":
        op, body, ends = "integral", body * node("phi", name(dummy)), [-INFINITY, INFINITY]
    start, end = ends
    if op == "integral" and {INFINITY, -INFINITY}.isdisjoint(ends):
        with suppress(NoClosedFormError):
            return integral(body, dummy, start, end)
    elif start is end and op == "integral":
        raise InputError("an integral cannot run from an infinity to the same one")
    return closed(op, body, dummy, (start, end), is_total)


def _of_kind(expanded: Node, typed: Node, *, condition: bool) -> Node:
    """`expanded`. Raises InputError, quoting `typed`, for a number where a condition is needed, or the reverse."""
    if expanded.is_condition != condition:
        need = "a condition, such as x > 0," if condition else "a number"
        raise InputError(f"{excerpt(text(typed))} stands where {need} is needed")
    return expanded


def within_limits(formula: Node) -> Node:
    """The formula. Raises InputError if it is too large or too deep."""
    if formula.size > MAX_SIZE or formula.depth > MAX_DEPTH:
        limits = f"{MAX_SIZE:,} operations and {MAX_DEPTH} levels"
        raise InputError(f"with its definitions written out, the formula is past the limit of {limits}")
    return formula
