"""Text to tree. Python's `ast` reads the syntax; only the constructs listed here get through, and nothing is run.

A literal is read from its text, so it is exact. Names are not looked up here, and a call that fits no built-in is left
as a "call" for claims/scope.py.
"""

import ast
import keyword
import re
import warnings
from functools import lru_cache, reduce
from itertools import pairwise

from verify.errors import InputError, excerpt
from verify.formula.calls import CALCULUS, RESERVED, USAGE
from verify.formula.decimals import rational
from verify.formula.tree import Node, name, node, number

MAX_LENGTH = 50_000
MAX_DEPTH = 200

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.USub: "neg",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.GtE: ">=",
    ast.Gt: ">",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
}
_GREEK = "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon"
_GREEK += " phi chi psi omega"
_SYMBOLS = dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _GREEK.split(), strict=True))
_SYMBOLS |= {letter.upper(): _SYMBOLS[letter].capitalize() for letter in "γδθλξπσφψω"}
_SYMBOLS |= {"ϵ": "eps", "ϕ": "phi", "µ": "mu", "∞": "inf"}
_SYMBOLS |= {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*"}
_SPELLINGS = {"–": "-", "√": "sqrt(...)", "²": "^2"}  # refused, with this advice
_LAMBDA = re.compile(r"\blambda_*\b")  # Python's keyword is a name here, so ast gets it with one more underscore
# After a syntax error: what to write, if the text has one of these marks of another language.
_HINTS = {"&": "and for &", "||": "or for ||", "|": "abs(x) for |x|", "=>": ">=, or implies(P, Q)", "=<": "<="}
_HINTS |= {"{": "round brackets, and no LaTeX", "\\": "no LaTeX"}
_USUAL_HINT = "products with * and equations with =="
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep; write it with fewer levels"


def in_ascii(text: str) -> str:
    """The text with Greek letters and mathematical signs spelt out."""
    return text if text.isascii() else text.translate(str.maketrans(_SYMBOLS))


def is_name(text: str) -> bool:
    """Whether a formula may use the text as a name."""
    return text.isascii() and text.isidentifier() and (text == "lambda" or not keyword.iskeyword(text))


def _word(identifier: str) -> str:
    """The name that was typed, without the underscore that `parse` adds to lambda."""
    return identifier[:-1] if _LAMBDA.fullmatch(identifier) else identifier


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """The tree of a formula, with its names not yet looked up. Raises InputError, with a fix where one is known."""
    try:
        if len(text) > MAX_LENGTH:
            raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
        source = _LAMBDA.sub(r"\g<0>_", " ".join(in_ascii(text).split()).replace("^", "**"))
        return _convert(_syntax(source), source, MAX_DEPTH)
    except InputError as error:
        raise InputError(f"cannot read the formula {excerpt(text)}: {error}") from None


def _syntax(source: str) -> ast.expr:
    if not source:
        raise InputError("it is empty")
    if stray := re.search(r"[^ -~]|#", source):
        hint = f"write {_SPELLINGS[stray[0]]}" if stray[0] in _SPELLINGS else "use plain ASCII names and operators"
        raise InputError(f"{stray[0]!r} is not allowed; {hint}")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise InputError(_TOO_DEEP) from None
    except SyntaxError as error:
        if "nested" in error.msg:
            raise InputError(_TOO_DEEP) from None
        if "integer string conversion" in error.msg:
            raise InputError("an integer is past the limit of 4,300 digits; write it with an exponent") from None
        place = f"at {excerpt(source[error.offset - 1 :])}" if error.offset else "at the end"
        hint = next((hint for typed, hint in _HINTS.items() if typed in source), _USUAL_HINT)
        raise InputError(f"{error.msg.split('. ')[0]} {place}. Write {hint}") from None


def _convert(syntax: ast.expr, source: str, room: int) -> Node:
    """The tree of a piece of Python's syntax, which may be `room` levels deep."""
    if not room:
        raise InputError(_TOO_DEEP)

    def each(*parts: ast.expr) -> list[Node]:
        return [_convert(part, source, room - 1) for part in parts]

    typed = source[syntax.col_offset : syntax.end_col_offset]
    match syntax:
        case ast.Constant(bool()) | ast.Name("pi"):
            return node(typed)
        case ast.Constant(int() | float()):
            return number(rational(typed.replace("_", "")))
        case ast.Name(text):
            return name(_word(text))
        case ast.UnaryOp(ast.UAdd(), operand):
            return each(operand)[0]
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return node(_OPERATORS[type(op)], *each(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return node(_OPERATORS[type(op)], *each(left, right))
        case ast.BoolOp(op, values):
            return node(_OPERATORS[type(op)], *each(*values))
        case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
            pairs = pairwise(each(left, *rest))
            links = [node(_OPERATORS[type(op)], *pair) for op, pair in zip(ops, pairs, strict=True)]
            return node("and", *links) if len(links) > 1 else links[0]
        case ast.IfExp(test, then, otherwise):
            return node("if", *each(test, then, otherwise))
        case ast.Call(ast.Name("at"), args, keywords):
            names = tuple(k.arg and _word(k.arg) for k in keywords)
            if len(args) != 1 or not names or None in names or len(set(names)) < len(names):
                raise InputError("write at(FORMULA, NAME=VALUE, ...), with each name once")
            return node("at", *each(*args, *(k.value for k in keywords)), label=names)
        case ast.Call(ast.Name(function), args, []) if args:
            return _call(_word(function), each(*args))
        case ast.Tuple():
            raise InputError(
                f"{excerpt(typed)} has a stray comma; decimals take a point, and conditions are joined by and"
            )
    raise InputError(f"{excerpt(typed)} is not part of the formula language")


def _call(function: str, args: list[Node]) -> Node:
    """A built-in where the arguments fit one. Anything else may be a function that a file defines."""
    if function in ("min", "max") and 2 < len(args) <= MAX_DEPTH:
        return reduce(lambda x, y: node(function, x, y), args)
    fits = function in USAGE and len(args) == USAGE[function].count(",") + 1
    if fits and (function not in CALCULUS or args[1].op == "name"):
        return node(function, *args)
    if function in RESERVED and function in USAGE:
        raise InputError(f"write {USAGE[function]}")
    return node("call", *args, label=function)


def split_at_commas(source: str, opening: str = "(", closing: str = ")") -> list[str]:
    """The parts between the commas that stand outside all brackets."""
    parts, depth = [""], 0
    for piece in re.split(f"([,{re.escape(opening + closing)}])", source):
        depth += (piece in {*opening}) - (piece in {*closing})
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
