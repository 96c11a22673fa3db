"""Where a formula may break. A browser never breaks a line inside <math>, so a long formula becomes several."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

PIECE, SHORT_PIECE = 28, 6  # characters of LaTeX after which a line may break
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_SIGNS = frozenset({"<", ">", "=", "+", "-", r"\le", r"\ge", r"\ne", r"\Longrightarrow", r"\Longleftrightarrow"})
_IN_ONE_LINE = {
    r"\\left\.|\\(left|right)(?![a-z])": "",
    r"\\begin\{cases\}": "(",
    r"\\end\{cases\}": ")",
    r"\\\\": r";\\quad",
    "&": r"\\quad",
}


def pieces(typeset: str) -> Iterator[str]:
    """Cut LaTeX into pieces, after its outer signs."""
    return _cut(typeset, PIECE, {r"\quad"})


def short_pieces(typeset: str) -> Iterator[str]:
    """Cut LaTeX for a narrow screen: with no brackets that grow, and inside brackets and products too."""
    for tall, flat in _IN_ONE_LINE.items():
        typeset = re.sub(tall, flat, typeset)
    return _cut(typeset, SHORT_PIECE, {r"\quad", r"\,", r"\cdot", "/", ","})


def _cut(typeset: str, least: int, gaps: set[str]) -> Iterator[str]:
    piece, depth, tokens = "", 0, _TOKEN.findall(typeset)
    for token, after in zip(tokens, [*tokens[1:], ""], strict=True):
        piece += token
        depth += _DEPTH.get(token, 0)
        if depth == 0 and len(piece) > least and ((token in _SIGNS and after in (" ", r"\;")) or token in gaps):
            yield piece + "{}"
            piece = ""
    if piece:
        yield piece


def width(mathml: str) -> float:
    """An estimate of the width of one <math> element, in em."""
    return _width(fromstring(re.sub(r"&\w+;", "", re.sub("&[lg]t;", "=", mathml))))  # XML lacks the unseen entities


def _width(element: Element) -> float:
    parts, text = [*map(_width, element)], element.text or ""
    match element.tag:
        case "mfrac" | "mtable" | "mover" | "munder" | "munderover":
            return max(parts) + 0.2
        case "msub" | "msup" | "msubsup":
            return parts[0] + 0.7 * max(parts[1:])
        case "mo":
            return 0.5 * len(text) + 0.7 * (text in {*"+−=≤≥≠⟹⟺"})
        case "mspace":
            return float(element.get("width", "0").removesuffix("em"))
    return sum(parts) + 0.56 * len(text) + (element.tag in ("msqrt", "mtd"))
