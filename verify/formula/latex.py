"""Tree to LaTeX mathematics, with symbols as a paper writes them. The output needs no package but amsmath."""

from functools import partial
from itertools import pairwise

from verify.formula.calls import CALCULUS
from verify.formula.decimals import numeral
from verify.formula.symbols import NO_SYMBOLS, Symbols, symbol
from verify.formula.text import ATOM, PRECEDENCE, exact_text
from verify.formula.tree import COMPARISONS, Node, fold
from verify.functions import FUNCTIONS

_SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">", "+": "+", "-": "-"}
_SIGNS |= {"and": r"\quad\text{and}\quad", "or": r"\quad\text{or}\quad"}
_SIGNS |= {"implies": r"\;\Longrightarrow\;", "iff": r"\;\Longleftrightarrow\;"}
_LEVELS = PRECEDENCE | {"implies": 0, "iff": 0}
_SUM, _PRODUCT, _POWER = PRECEDENCE["+"], PRECEDENCE["*"], PRECEDENCE["^"]
_FRACTION = PRECEDENCE["neg"]  # a fraction needs brackets only under a power
_SLASH = _PRODUCT - 0.5
_AT = _SLASH  # in a product, the bar would seem to reach over the other factor too

_CONSTANTS = {"pi": r"\pi", "True": r"\text{true}", "False": r"\text{false}"}


Spelling = tuple[str, float]  # LaTeX, and how tightly it binds


def latex(formula: Node, symbols: Symbols = NO_SYMBOLS, *, inline: bool = False) -> str:
    """The LaTeX of a formula that is parsed but not expanded, without dollar signs. `inline` divides with a slash."""
    spelling: Spelling = fold(formula, partial(_spell, symbols=symbols, inline=inline))
    return spelling[0]


def _number(formula: Node) -> Spelling:
    spelt = exact_text(abs(formula.label))
    top, slash, bottom = spelt.partition("/")
    if slash:
        spelt, level = rf"\frac{{{top}}}{{{bottom}}}", _FRACTION
    elif not (parts := numeral(spelt)).power:
        level = ATOM
    elif parts.mantissa == "1":
        spelt, level = f"10^{{{parts.power}}}", _POWER
    else:
        spelt, level = rf"{parts.mantissa}\cdot 10^{{{parts.power}}}", _PRODUCT
    return ("-" + spelt, _SUM) if formula.label < 0 else (spelt, level)


def _bracketed(inside: str) -> str:
    """The LaTeX in brackets, which grow only around something tall."""
    tall = any(mark in inside for mark in (r"\frac", r"\int", r"\left", r"\begin"))
    return rf"\left({inside}\right)" if tall else f"({inside})"


def _operand(spelling: Spelling, at_least: float) -> str:
    """Its LaTeX, in brackets unless it binds at least so tightly."""
    spelt, binds = spelling
    return spelt if binds >= at_least else _bracketed(spelt)


def _binder(op: str, body: Spelling, word: str, start: str = "", end: str = "") -> Spelling:
    factor = _operand(body, _PRODUCT)
    match op:
        case "diff":
            return rf"\frac{{\partial}}{{\partial {word}}} {_operand(body, _POWER)}", _SUM
        case "integral":
            return rf"\int_{{{start}}}^{{{end}}} {factor}\,\mathrm{{d}}{word}", _SUM
        case "sum":
            return rf"\sum_{{{word}={start}}}^{{{end}}} {factor}", _SUM
        case "expect":
            return rf"\mathrm{{E}}_{{{word}\sim N(0,1)}}\left[{body[0]}\right]", ATOM
        case "root":
            return rf"\mathrm{{root}}_{{{word}\in \left[{start},\,{end}\right]}}{_bracketed(body[0])}", ATOM
    return rf"\lim_{{{word}\to\infty}} {factor}", _SUM


def _spell(formula: Node, args: list[Spelling], *, symbols: Symbols, inline: bool) -> Spelling:
    """The LaTeX of one node and how tightly it binds, from those of its arguments."""
    op, level = formula.op, _LEVELS.get(formula.op, ATOM)
    plain = [spelt for spelt, _ in args]

    def arg(index: int, at_least: float) -> str:
        return _operand(args[index], at_least)

    match op:
        case "number":
            return _number(formula)
        case "name":
            spelt = symbol(formula.label, symbols)
            return spelt, _POWER if "^" in spelt else ATOM
        case "neg":
            return "-" + arg(0, _PRODUCT), _SUM
        case "not":
            return r"\text{not }" + arg(0, ATOM), level
        case "*":
            left, right = arg(0, _SUM if formula.args[0].op == "neg" else level), arg(1, level)
            unclear = right[0].isdigit() or right.startswith((r"\frac", r"\mathrm")) or left.startswith(r"\mathrm")
            sign = r" \cdot " if unclear else r"\,"
            return left + sign + right, _SUM if left[0] == "-" else level
        case "/" if inline:  # a product to its right would be misread, so it binds less tightly than one
            left = arg(0, _SUM if formula.args[0].op == "neg" else level)
            return f"{left}/{arg(1, _POWER)}", _SUM if left[0] == "-" else _SLASH
        case "/":
            return rf"\frac{{{plain[0]}}}{{{plain[1]}}}", _FRACTION
        case "^":
            return f"{arg(0, ATOM)}^{{{plain[1]}}}", level
        case "if":
            cases = rf"{plain[1]} & \text{{if }} {plain[0]} \\ {plain[2]} & \text{{otherwise}}"
            return rf"\begin{{cases}} {cases} \end{{cases}}", _SUM
        case "at":
            pairs = zip(formula.label, plain[1:], strict=True)
            values = r",\,".join(f"{symbol(key, symbols)}={value}" for key, value in pairs)
            return rf"\left.{arg(0, _FRACTION)}\right|_{{{values}}}", _AT
        case "where":
            return rf"{arg(0, 1)}\quad\text{{where }} {arg(1, 1)}", 0
        case _ if op in CALCULUS:
            return _binder(op, args[0], *plain[1:])
        case "and" if _is_chain(formula):
            links = [f"{_SIGNS[link.op]} {latex(link.args[1], symbols, inline=inline)}" for link in formula.args[1:]]
            return " ".join([plain[0], *links]), PRECEDENCE["<"]
        case "+" | "-":
            right = arg(1, level if op == "+" and plain[1][0] != "-" else _SLASH)
            return f"{arg(0, level)} {op} {right}", level
        case "or":  # few readers know that `and` binds more tightly
            return f" {_SIGNS[op]} ".join(arg(i, _LEVELS["and"] + 1) for i in range(len(args))), level
        case _ if op in _SIGNS:
            return f" {_SIGNS[op]} ".join(arg(i, level + 1) for i in range(len(args))), level
        case _ if op in _CONSTANTS:
            return _CONSTANTS[op], ATOM
    head = FUNCTIONS[op].latex if op in FUNCTIONS and op not in symbols else symbol(formula.label or op, symbols)
    if head.startswith("%s"):  # as in (n + 1)!
        plain[0] = _bracketed(plain[0]) if formula.args[0].op == op else arg(0, ATOM)  # n!! is another function
    placed = head.count("%s")
    return head % tuple(plain[:placed]) + (_bracketed(", ".join(plain[placed:])) if plain[placed:] else ""), ATOM


def _is_chain(conjunction: Node) -> bool:
    """Whether it reads as a < b ≤ c."""
    links = conjunction.args
    return all(link.op in COMPARISONS for link in links) and all(
        first.args[1] is second.args[0] for first, second in pairwise(links)
    )
