"""Tree to text. Parsing the text gives a formula with the same meaning."""

from flint import fmpq, fmpz

from verify.formula.closures import opened
from verify.formula.decimals import Rounded, scaled
from verify.formula.tree import COMPARISONS, Closure, Node, fold

ATOM = 9
PRECEDENCE = {"if": 0, "or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
PRECEDENCE |= {"neg": 7, "^": 8}


def exact_text(value: fmpq) -> str:
    """A rational, exactly: as a decimal such as '0.15' or '1e-30' unless a fraction is needed or much shorter."""
    fraction = str(value)
    places = value.q.bit_length()
    mantissa = value * fmpz(10) ** places
    if mantissa.q != 1 or not value:
        return fraction
    negative, digits, exponent = scaled(mantissa.p, -places)
    decimal = Rounded(negative, digits.rstrip("0"), exponent).text(plain_below=7)
    return decimal if len(decimal) <= 1.3 * len(fraction) + 2 else fraction


def text(formula: Node) -> str:
    """The formula as a user would type it, with no needless brackets."""
    return fold(formula, _spell)[0]


def _spell(formula: Node, args: list[tuple[str, int]]) -> tuple[str, int]:
    """The text of one node and how tightly it binds, from those of its arguments."""
    op, level = formula.op, PRECEDENCE.get(formula.op, ATOM)
    if isinstance(op, Closure):
        return text(opened(formula)), ATOM

    def arg(index: int, at_least: int) -> str:
        spelt, binds = args[index]
        return spelt if binds >= at_least else f"({spelt})"

    plain = [spelt for spelt, _ in args]
    match op:
        case "number":
            spelt = exact_text(formula.label)
            return spelt, PRECEDENCE["/"] if "/" in spelt else PRECEDENCE["neg"] if formula.label < 0 else ATOM
        case "if":
            return f"{arg(1, 1)} if {arg(0, 1)} else {arg(2, 0)}", level
        case "neg" | "not":
            return ("-" if op == "neg" else "not ") + arg(0, level), level
        case "^":
            return f"{arg(0, ATOM)}^{arg(1, level)}", level
        case "+" | "-" | "*" | "/":
            return arg(0, level) + (op if op in "*/" else f" {op} ") + arg(1, level + 1), level
        case "at":
            plain[1:] = [f"{key}={value}" for key, value in zip(formula.label, plain[1:], strict=True)]
        case _ if op in PRECEDENCE:
            return f" {op} ".join(arg(i, level + 1) for i in range(len(args))), level
    head = formula.label if op in ("name", "call") else op
    return f"{head}({', '.join(plain)})" if args else head, ATOM
