"""How one operation of a formula is written in Coq. Statements and proofs share it, so that they agree."""

import re
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from flint import fmpq

from verify.formula.closures import DUMMY, in_slots, slot
from verify.formula.domain import defined, is_whole
from verify.formula.text import exact_text
from verify.formula.tree import INEQUALITIES, Closure, Node, fold, node
from verify.functions import FUNCTIONS

MAX_POWER, MAX_DIGITS = 2000, 3000  # Coq counts an exponent in unary, and reads long numerals slowly

# Coq's levels: the lower, the tighter. An infix operator associates to the left, to the right, or to neither side.
ATOM, APPLICATION, SIGNED, BINDING = 0, 10, 35, 200
_LEFT = {"+": ("+", 50), "-": ("-", 50), "*": ("*", 40), "/": ("/", 40)}
_RIGHT = {"and": ("/\\", 80), "or": ("\\/", 85), "implies": ("->", 99)}
_NEITHER = {"==": ("=", 70), "!=": ("<>", 70), "iff": ("<->", 95)} | {op: (op, 70) for op in INEQUALITIES}
_INFIX = _LEFT | _RIGHT | _NEITHER
_PREFIX = {"neg": ("-", SIGNED), "inverse": ("/", SIGNED), "not": ("~", 75)}
# Those with a function for their first argument are the binders, and the conditions of calculus.
_HEADS = {"pi": "PI", "True": "True", "False": "False", "^": "power", "power": "power"}
_HEADS |= {"limit": "limit", "diff": "Derive", "integral": "RInt", "sum": "sum", "converges": "converges"}
_HEADS |= {"has_slope": "has_slope", "is_continuous": "is_continuous"}
ON_FUNCTIONS = frozenset({"limit", "diff", "integral", "converges", "has_slope", "is_continuous"})

# As the library's lemmas name them: slope_sum, whole_product, ...
OPERATION_NAMES = {"+": "sum", "-": "difference", "*": "product", "/": "quotient", "neg": "opposite", "^": "power"}

_KEYWORDS = """
    _ as at by cofix else end exists exists2 fix for forall fun if If IF in let match mod return struct then using where
    with Prop SProp Set Type Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Theorem Variable Eval Import
    Export Admitted admit is of isn
"""
KEYWORDS = frozenset(_KEYWORDS.split())
LIBRARY_NAMES = frozenset({*_HEADS.values(), "integer", "point", "Build_point", "here"})


class NotExportedError(Exception):
    """Something cannot be given to Coq. The message says why, for the user."""


class CoqText(NamedTuple):
    """Some Coq text, with the level of its outermost operator."""

    text: str
    level: int = ATOM

    def within(self, level: int) -> str:
        """The text for a place that takes operators up to this level: in brackets, if its own is looser."""
        return self.text if self.level <= level else f"({self.text})"


def inverse(term: Node) -> Node:
    """The formula that Coq writes `/ term`. Its x / y is x * inverse(y), by definition."""
    return node("inverse", term)


def variable(word: str) -> str:
    """The name of a variable in a proof. Its prime keeps it apart from all of Coq's own names."""
    return f"{word.replace('.', '_dot_')}'"  # the kernel's own names have a dot


def identifier(id: str) -> str:
    """An id as a name in Coq: `_` for each other character and before a first digit, and a prime after a keyword."""
    word = re.sub(r"[^A-Za-z0-9]", "_", id)
    return f"_{word}" if word[:1].isdigit() else f"{word}'" if word in KEYWORDS else word


def comment(words: str) -> str:
    """Any text as a comment on one line. Coq reads comment and quotation marks even there, so they are altered."""
    plain = " ".join("".join(c if c.isprintable() else " " for c in words).split())
    return "(* " + plain.replace('"', "'").replace("(*", "( *").replace("*)", "* )") + " *)"


def applied(head: str, args: Sequence[CoqText]) -> CoqText:
    """A function applied to its arguments."""
    return CoqText(" ".join([head, *(a.within(ATOM) for a in args)]), APPLICATION if args else ATOM)


def spell(formula: Node, args: Sequence[CoqText], *, decimals: bool = False) -> CoqText:
    """The text of a formula's outermost operation, from the texts of its arguments.

    For the operations ON_FUNCTIONS, a function stands for the body and its name. Raises NotExportedError for an
    operation that the library lacks, or a number that is too large.
    """
    op = formula.op
    if op == "number":
        return _number(formula.label, decimals)
    if op == "where":
        return args[0]
    if op == "if":
        return CoqText(f"If {args[0].within(99)} then {args[1].within(99)} else {args[2].text}", BINDING)
    if op == "^" and is_whole(power := formula.args[1]):
        if power.label > MAX_POWER:
            raise NotExportedError(f"it has a whole exponent above {MAX_POWER:,}")
        return CoqText(f"{args[0].within(ATOM)}^{power.label}", 30)
    if op in _PREFIX:
        return _prefix(formula, args[0])
    if op in _INFIX:
        return _infix(op, args)
    if head := _HEADS.get(op) or (op in FUNCTIONS and FUNCTIONS[op].coq):
        return applied(head, args)
    if isinstance(op, Closure):
        return _closure(op, args)
    raise NotExportedError(f"the Coq library has no {op}")


def _prefix(formula: Node, argument: CoqText) -> CoqText:
    (sign, level), [part] = _PREFIX[formula.op], formula.args
    if part.op == "number" and not (is_whole(part) and part.label):  # else Coq would read the sign into the numeral
        return CoqText(f"{sign} ({argument.text})", level)
    space = "" if formula.op == "neg" else " "
    return CoqText(f"{sign}{space}{argument.within(level - 1)}", level)


def _infix(op: str, args: Sequence[CoqText]) -> CoqText:
    sign, level = _INFIX[op]
    loosest = 0 if op in _LEFT else len(args) - 1 if op in _RIGHT else None  # it may have the operator's own level

    def operand(index: int, part: CoqText) -> str:
        if index and op in _LEFT and part.level == SIGNED:  # x * (-y)
            return part.within(ATOM)
        return part.within(level if index == loosest else level - 1)

    return CoqText(f" {sign} ".join(starmap(operand, enumerate(args))), level)


def _closure(function: Closure, args: Sequence[CoqText]) -> CoqText:
    """A sum, integral or derivative with its arguments in its body. A dummy is named by depth, so that none clash."""
    head, body = _HEADS.get(function.kind), function.body
    if function.kind == "defined" and isinstance(body.op, Closure) and body.op.kind == "sum" and body is in_slots(body):
        head, body = "each_term", defined(body.op.body)
    if head is None or any(function.infinite):
        raise NotExportedError("it has a root, or an integral that is infinite or may have no value")
    words = {DUMMY: CoqText(dummy := f"k{function.body.depth}"), **{slot(i): a for i, a in enumerate(args)}}
    inside = fold(body, lambda part, own: words[part.label] if part.op == "name" else spell(part, own))
    ends = args[: 1 if function.kind == "diff" else 2]
    return applied(head, [CoqText(f"fun {dummy} : R => {inside.text}", BINDING), *ends])


def _number(value: fmpq, decimals: bool) -> CoqText:
    """A number as its own text has it. Without `decimals`, 0.25 is 25/100, which is how Coq reads it."""
    if value < 0 and "/" not in exact_text(value):
        return CoqText(f"- ({_number(-value, decimals).text})", SIGNED)
    if value.height_bits() > 3.3 * MAX_DIGITS:
        raise NotExportedError(f"it has a number of more than {MAX_DIGITS:,} digits")
    if value.q == 1 or "/" in exact_text(value):
        return CoqText(str(value), ATOM if value.q == 1 else 40)
    places = next(n for n in range(value.q.bit_length() + 1) if (value * 10**n).q == 1)
    digits = str(value * 10**places).zfill(places + 1)
    if decimals:
        return CoqText(f"{digits[:-places]}.{digits[-places:]}")
    return CoqText(f"{digits.lstrip('0')}/1{'0' * places}", 40)


def distinct(word: str, taken: set[str]) -> str:
    """The word, with as many primes as it takes to be new. It is then taken."""
    while word in taken:
        word += "'"
    taken.add(word)
    return word
