"""Text, formulas and long numbers as LaTeX, and how much room they take. Users' text stays text."""

import re
import unicodedata

from verify.formula.decimals import numeral
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.symbols import Symbols, symbol
from verify.tables.appendix import phrases

GROUP = 5
LONG_WORD = 16

_SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {"[": "{[}", "]": "{]}", "*": "{*}", "`": r"\textasciigrave{}"}
_SPECIAL |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$"}
_NATIVE = "ßæÆøØœŒłŁ–—‘’“”…°±×µ€§"  # LaTeX's UTF-8 input has these in every font encoding,
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")  # and these accents
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_STRUCTURE = re.compile(r"\\(math(rm|cal)|text(it|tt|superscript)?|left|right|wide(tilde|hat)|overline|allowbreak)")
_EMS = {r"\,": 0.2, ".": 0.3, **dict.fromkeys(",()|il", 0.45), **dict.fromkeys("MWmw", 1.1)}
_EMS |= dict.fromkeys([*"+-=<>—…", r"\le", r"\ge", r"\ne", r"\cdot", r"\times", r"\quad", r"\sqrt", r"\int"], 1.35)
_EMS |= dict.fromkeys([r"\textless", r"\textgreater", r"\%", r"\&", r"\#"], 0.9)


def words(text: str) -> str:
    """Plain text. A long run of characters may break anywhere."""
    return "".join(
        (r"\allowbreak{}" if len(word) > LONG_WORD else "").join(map(_character, word)).replace("--", "-{}-{}")
        for word in re.split(r"( )", unicodedata.normalize("NFC", text))
    )


def _character(letter: str) -> str:
    if letter in _SPECIAL or letter.isascii() or letter in _NATIVE:
        return _SPECIAL.get(letter, letter)
    if _ACCENTED.fullmatch(parts := unicodedata.normalize("NFD", letter)):
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return f"${symbol(name.lower() if greek[1] == 'SMALL' else name.title())}$"
    return f"{{[}}U+{ord(letter):04X}{{]}}"


def formula(source: str, room: float, symbols: Symbols) -> str:
    """As mathematics; or, if that is wider than `room` ems, as it was typed, which can break anywhere."""
    typeset = f"${latex(parse(source), symbols, inline=True)}$"
    return typeset if ems(typeset) <= room else rf"\texttt{{{words(source)}}}"


def prose(text: str, room: float, symbols: Symbols) -> str:
    """Text with formulas between backticks."""
    return "".join(formula(part, room, symbols) if i % 2 else words(part) for i, part in enumerate(phrases(text)))


def number(decimal: str) -> list[str]:
    """A decimal such as -1.25e-7 in groups of digits, each a piece of mathematics. A line may break between them."""
    sign, whole, point, places, power = numeral(decimal)
    groups = [group[::-1] for group in reversed(_groups(whole[::-1]))] if len(whole) > GROUP else [whole or "0"]
    first, *rest = _groups(places) or [""]
    groups[0] = sign.lstrip("+") + groups[0]
    groups[-1] += point + first
    if len(power) > 4 * GROUP:  # too long for a superscript
        return [*groups, *rest, r"{}\times 10\mathbin{\uparrow}(", *_groups(power), ")"]
    return [*groups, *rest, *([rf"{{\times}}\,10^{{{int(power)}}}"] if power else [])]


def _groups(digits: str) -> list[str]:
    return [digits[start : start + GROUP] for start in range(0, len(digits), GROUP)]


def ems(typeset: str) -> float:
    """A generous estimate of the width of some LaTeX. A fraction counts as if it were written on one line."""
    spaced = typeset if typeset.startswith("$") and typeset.count("$") == 2 else typeset.replace(" ", ",")
    scripts = re.findall(r"[_^]\{([^{}]*)\}", typeset)
    return _full_size(spaced) - 0.15 * sum(map(_full_size, scripts))


def _full_size(typeset: str) -> float:
    spelt = re.sub(r"\\(exp|log|min|max|lim)(?![a-z])", r" \1.", typeset)
    glyphs = re.findall(r"\\[A-Za-z]+|\\.|[^{}_^$ ]", spelt)
    return sum(_glyph_ems(glyph) for glyph in glyphs if not _STRUCTURE.fullmatch(glyph))


def _glyph_ems(glyph: str) -> float:
    return _EMS.get(glyph) or (0.52 if glyph.isdigit() else 0.65 if glyph.islower() else 0.9)
