"""Formulas and numbers as MathML Core, by math-core. LaTeX is made only from a parsed tree, and from checked symbols.

The text of a number is what a program reads, such as -1.5e-7, so that it pastes. The page's style raises the power.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from verify.claims.paper import Paper
from verify.claims.roots import has_root
from verify.errors import InputError
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.text import text
from verify.render.wording import approximately
from verify.reports.line_breaks import pieces, short_pieces, width
from verify.tables.appendix import phrases

PHONE, PAPER = 14, 36  # the widest piece of a formula that is sure to fit, in em
_NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:\.\d*)?)(?:e\+?(-?)0*(\d+))?(?!\w)")
_POWER_OF_TEN = re.compile(r"(?<![\d.])(?:(\d+(?:\.\d+)?)\\cdot )?10\^\{(-?\d+)\}")
_SHORTER = {  # each is drawn the same
    "0.16666667em": ".167em",
    r'<mo rspace="0">,</mo><mspace width=".167em"/>': '<mo rspace=".167em">,</mo>',
    r"<mrow><mspace/>(<mi[^>]*>[^<]*</mi>)</mrow>(?=</msu[bp]>)": r"\1",  # a script has no neighbour to keep away
    r"(?<=<math>)<mrow><mspace/>(<mi[^>]*>[^<]*</mi>)</mrow>(?=</math>)": r"\1",
    r"(?<=<math>)<mrow>((?:(?!<mrow>|</mrow>|</math>).)*)</mrow>(?=</math>)": r"\1",
    r' (stretchy|[lr]space|mathvariant|accent)="([\w.]+)"(?=[ >])': r" \1=\2",
}
_STACKED = re.compile(r"(<m(frac|sup)><mn>[\d.]+</mn><mn>)")


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros={"widetilde": r"\tilde{#1}", "bar": r"\overline{#1}"})


@lru_cache(maxsize=4096)
def math(paper: Paper, source: str, inline: bool = False) -> Markup:
    """A formula typeset, or as it was typed if it cannot be. `inline` divides with a slash.

    One with a piece too wide for a phone has a form that breaks anywhere: hidden, unless it is much the same.
    """
    try:
        formula = parse(source)
        usual = _converted(pieces(_whole_numbers(latex(formula, paper.symbols, inline=inline))), tall=not inline)
        if (widest := max(map(width, usual))) <= PHONE:
            return _joined(usual)
        narrow = _converted(short_pieces(_whole_numbers(latex(formula, paper.symbols, inline=True))), tall=False)
    except (InputError, LatexError):
        return Markup("<code>{}</code>").format(source)
    both = Markup('<span class="wide">{}</span><span class="narrow" hidden>{}</span>')
    is_flat = inline and not any("<mtable" in piece for piece in usual)
    return _joined(narrow) if widest > PAPER or is_flat else both.format(_joined(usual), _joined(narrow))


def _whole_numbers(typeset: str) -> str:
    """With each number that has a power of ten as one word, for `_joined` to set."""
    return _POWER_OF_TEN.sub(lambda found: rf"\text{{{found[1] or 1}e{found[2]}}}", typeset)


def _converted(cut: Iterable[str], *, tall: bool) -> list[str]:
    styled = (rf"\displaystyle {piece}" if tall and re.search("frac|int|lim", piece) else piece for piece in cut)
    return [_converter().convert_with_local_state(piece, displaystyle=False) for piece in styled]


def _joined(converted: Iterable[str]) -> Markup:
    """A fraction or a power of two numbers gets an unseen sign, so that it does not paste as one number."""
    html = re.sub(r"(?<=<mtext>)[\d.]+e-?\d+(?=</mtext>)", lambda found: number(found[0]), "<wbr>".join(converted))
    for long, short in _SHORTER.items():
        html = re.sub(long, short, html)
    unseen = '{}<span style="font-size:0;opacity:0">{}</span>'
    return Markup(_STACKED.sub(lambda found: unseen.format(found[1], "/" if found[2] == "frac" else "^"), html))


def prose(paper: Paper, words: str) -> Markup:
    """Text as HTML, with the formulas between its backticks typeset."""
    return Markup().join(math(paper, part, True) if i % 2 else part for i, part in enumerate(phrases(words)))


def number(decimal: str) -> Markup:
    """Typeset a decimal, a fraction, or text with several, such as the two ends of an enclosure."""

    def one(found: re.Match[str]) -> str:
        if not found[3]:
            return f"<samp>{found[1]}</samp>"
        kind = "ten" if found[1] == "1" else "times"
        sign = '<span class="e">1e</span>' if kind == "ten" else f'{found[1]}<span class="e">e</span>'
        return f'<span class="number {kind}">{sign}<span class="power">{found[2]}{found[3]}</span></span>'

    parts, end = [], 0
    for found in _NUMBER.finditer(decimal):
        parts += [decimal[end : found.start()], Markup(one(found))]
        end = found.end()
    return Markup().join([*parts, decimal[end:]])


def grouped(count: int) -> Markup:
    """An integer in groups of three digits. The style draws the commas, so they are not copied."""
    first, *rest = f"{count:,}".split(",")
    return Markup().join([first, *map(Markup('<span class="group">{}</span>').format, rest)])


def point(paper: Paper, values: Mapping[str, str], digits: int | None = None) -> Markup:
    """A point as equations, with exact values; or, with `digits`, the long ones rounded and marked so."""

    def equation(name: str, exact: str) -> Markup:
        if has_root({name: exact}):
            polynomial, _, low, high = (math(paper, text(part), True) for part in parse(exact).args)
            return Markup("<span>{} = the root of {} between {} and {}</span>").format(
                math(paper, name), polynomial, low, high
            )
        shown = approximately(exact, digits) if digits else exact
        return Markup("<span>{} {} {}</span>").format(math(paper, name), "=" if shown == exact else "≈", number(shown))

    return Markup(", ").join(equation(*pair) for pair in values.items())
