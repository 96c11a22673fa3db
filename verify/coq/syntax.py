"""How one operation of a formula is written in Coq. Statements and proofs share it, so that they agree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from verify.formula.closures import DUMMY, in_slots, slot
from verify.formula.domain import defined, is_whole
from verify.formula.text import exact_text
from verify.formula.tree import Closure, Node, fold, node
from verify.functions import FUNCTIONS

MAX_POWER, MAX_DIGITS = 2000, 3000  # Coq counts an exponent in unary, and reads long numerals slowly

# Coq's levels: the lower, the tighter.
ATOM, APPLICATION, BINDING = 0, 10, 200
_LEFT = {"+": ("+", 50), "-": ("-", 50), "*": ("*", 40), "/": ("/", 40)}
_RIGHT = {"and": ("/\\", 80), "or": ("\\/", 85), "implies": ("->", 99)}
_NEITHER = {"==": ("=", 70), "!=": ("<>", 70), "iff": ("<->", 95)} | {op: (op, 70) for op in ("<", "<=", ">=", ">")}
_PREFIX = {"neg": ("-", 35), "inverse": ("/", 35), "not": ("~", 75)}
# Those with a function for their first argument are the binders, and the conditions of calculus.
_HEADS = {"pi": "PI", "True": "True", "False": "False", "^": "power", "power": "power"}
_HEADS |= {"limit": "limit", "diff": "Derive", "integral": "RInt", "sum": "sum", "converges": "converges"}
_HEADS |= {"has_slope": "has_slope", "is_continuous": "is_continuous"}
ON_FUNCTIONS = frozenset({"limit", "diff", "integral", "converges", "has_slope", "is_continuous"})

_KEYWORDS = "_ as at by cofix else end exists exists2 fix for forall fun if If IF in let match mod return struct then"
_KEYWORDS += " using where with Prop SProp Set Type Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Theorem"
KEYWORDS = frozenset(
    [*_KEYWORDS.split(), "Variable", "Eval", "Import", "Export", "Admitted", "admit", "is", "of", "isn"]
)
OWN_WORDS = frozenset({*_HEADS.values(), "integer", "point", "Build_point", "here"})


class NotExportedError(Exception):
    """The message says why, for the user."""


class Spelt(NamedTuple):
    text: str
    level: int = ATOM

    def within(self, level: int) -> str:
        return self.text if self.level <= level else f"({self.text})"


def inverse(term: Node) -> Node:
    """Coq's x / y is x * inverse(y), by definition."""
    return node("inverse", term)


def variable(word: str) -> str:
    """In a proof. The prime keeps it apart from all of Coq's own names."""
    return f"{word.replace('.', '_dot_')}'"  # the kernel's own names have a dot


def identifier(id: str) -> str:
    word = re.sub(r"[^A-Za-z0-9]", "_", id)
    return f"_{word}" if word[:1].isdigit() else f"{word}'" if word in KEYWORDS else word


def comment(words: str) -> str:
    """Coq reads comment marks and quotation marks inside a comment."""
    plain = " ".join("".join(c if c.isprintable() else " " for c in words).split())
    return "(* " + plain.replace('"', "'").replace("(*", "( *").replace("*)", "* )") + " *)"


def applied(head: str, args: Sequence[Spelt]) -> Spelt:
    return Spelt(" ".join([head, *(a.within(ATOM) for a in args)]), APPLICATION if args else ATOM)


def spell(formula: Node, args: Sequence[Spelt], *, decimals: bool = False) -> Spelt:
    """One operation, from its arguments. For those ON_FUNCTIONS, a function stands for the body and its name."""
    op = formula.op
    if op == "number":
        return _number(formula.label, decimals)
    if op == "where":
        return args[0]
    if op == "if":
        return Spelt(f"If {args[0].within(99)} then {args[1].within(99)} else {args[2].text}", BINDING)
    if op == "^" and is_whole(power := formula.args[1]):
        if power.label > MAX_POWER:
            raise NotExportedError(f"it has a whole exponent above {MAX_POWER:,}")
        return Spelt(f"{args[0].within(ATOM)}^{power.label}", 30)
    if op in _PREFIX:
        sign, level = _PREFIX[op]
        is_decimal = formula.args[0].op == "number" and not (is_whole(formula.args[0]) and formula.args[0].label)
        return Spelt(
            f"{sign} ({args[0].text})"
            if is_decimal
            else f"{sign}{'' if op == 'neg' else ' '}{args[0].within(level - 1)}",
            level,
        )
    if infix := _LEFT.get(op) or _RIGHT.get(op) or _NEITHER.get(op):
        sign, level = infix
        loosest = 0 if op in _LEFT else len(args) - 1 if op in _RIGHT else None
        parts = (
            a.within(level - (i != loosest)) if a.level != 35 or not i or op not in _LEFT else a.within(ATOM)
            for i, a in enumerate(args)
        )
        return Spelt(f" {sign} ".join(parts), level)
    if head := _HEADS.get(op) or (op in FUNCTIONS and FUNCTIONS[op].coq):
        return applied(head, args)
    if isinstance(op, Closure):
        return _closure(op, args)
    raise NotExportedError(f"the Coq library has no {op}")


def _closure(function: Closure, args: Sequence[Spelt]) -> Spelt:
    """Its body, with the arguments in their slots. That of a closure inside it is less deep, so dummies differ."""
    head, body = _HEADS.get(function.kind), function.body
    if function.kind == "defined" and isinstance(body.op, Closure) and body.op.kind == "sum" and body is in_slots(body):
        head, body = "each_term", defined(body.op.body)
    if head is None or any(function.infinite):
        raise NotExportedError("it has a root, or an integral that is infinite or may have no value")
    words = {DUMMY: Spelt(dummy := f"k{function.body.depth}"), **{slot(i): a for i, a in enumerate(args)}}
    inside = fold(body, lambda part, own: words[part.label] if part.op == "name" else spell(part, own))
    ends = args[: 1 if function.kind == "diff" else 2]
    return applied(head, [Spelt(f"fun {dummy} : R => {inside.text}", BINDING), *ends])


def _number(value: fmpq, decimals: bool) -> Spelt:
    """It follows the number's own text. Coq reads the decimal 0.25 as 25/100."""
    if value < 0 and "/" not in exact_text(value):
        return Spelt(f"- ({_number(-value, decimals).text})", 35)
    if value.height_bits() > 3.3 * MAX_DIGITS:
        raise NotExportedError(f"it has a number of more than {MAX_DIGITS:,} digits")
    if value.q == 1 or "/" in exact_text(value):
        return Spelt(str(value), ATOM if value.q == 1 else 40)
    places = next(n for n in range(value.q.bit_length() + 1) if (value * 10**n).q == 1)
    digits = str(value * 10**places).zfill(places + 1)
    if decimals:
        return Spelt(f"{digits[:-places]}.{digits[-places:]}")
    return Spelt(f"{digits.lstrip('0')}/1{'0' * places}", 40)


def distinct(word: str, taken: set[str]) -> str:
    """The word, with as many primes as it takes to be new. It is then taken."""
    while word in taken:
        word += "'"
    taken.add(word)
    return word
