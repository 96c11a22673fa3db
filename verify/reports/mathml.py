"""Formulas and numbers as MathML. LaTeX is made only from a parsed tree, and from symbols that were checked."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from verify.claims.paper import Paper
from verify.errors import InputError
from verify.formula.latex import latex
from verify.formula.parser import numeral, parse
from verify.render.wording import approximately
from verify.tables.appendix import phrases

PIECE = 28  # characters of LaTeX after which a line may break
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_BREAKS = frozenset({"<", ">", "=", "+", "-", r"\le", r"\ge", r"\ne", r"\Longrightarrow", r"\Longleftrightarrow"})


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros={"widetilde": r"\tilde{#1}", "bar": r"\overline{#1}"})


@lru_cache(maxsize=4096)
def math(paper: Paper, source: str, inline: bool = False) -> Markup:
    """A formula typeset, or as it was typed if it cannot be. `inline` divides with a slash."""
    try:
        pieces = _pieces(latex(parse(source), paper.symbols, inline=inline))
        tall = (
            rf"\displaystyle {piece}" if not inline and re.search("frac|int|lim", piece) else piece for piece in pieces
        )
        return Markup("<wbr>".join(_converter().convert_with_local_state(p, displaystyle=False) for p in tall))
    except (InputError, LatexError):
        return Markup("<code>{}</code>").format(source)


def _pieces(typeset: str) -> Iterator[str]:
    """A browser never breaks a line inside <math>, so a long formula is cut after its outer signs."""
    piece, depth, tokens = "", 0, _TOKEN.findall(typeset)
    for token, after in zip(tokens, [*tokens[1:], ""], strict=True):
        piece += token
        depth += _DEPTH.get(token, 0)
        if depth == 0 and len(piece) > PIECE and ((token in _BREAKS and after in (" ", r"\;")) or token == r"\quad"):
            yield piece + "{}"
            piece = ""
    if piece:
        yield piece


def prose(paper: Paper, words: str) -> Markup:
    """Text with formulas between backticks."""
    return Markup().join(math(paper, part, True) if i % 2 else part for i, part in enumerate(phrases(words)))


def number(decimal: str) -> Markup:
    """A decimal or a fraction, with its power of ten raised."""
    if "e" not in decimal:
        return Markup.escape(decimal.replace("-", "−"))
    try:
        parts = numeral(decimal)
    except InputError:  # such as the two ends of an enclosure
        return Markup.escape(decimal)
    scale = "" if parts.mantissa == "1" else f"{parts.mantissa}\u202f×\u202f"
    return Markup("{}10<sup>{}</sup>").format(scale.replace("-", "−"), parts.power.lstrip("+").replace("-", "−"))


def point(paper: Paper, values: Mapping[str, str], digits: int | None = None) -> Markup:
    """Exact values; or, with `digits`, the long ones rounded and marked so."""

    def equation(name: str, exact: str) -> Markup:
        shown = approximately(exact, digits) if digits else exact
        return Markup("<span>{} {} {}</span>").format(math(paper, name), "=" if shown == exact else "≈", number(shown))

    return Markup(", ").join(equation(*pair) for pair in values.items())
