"""Pieces of HTML, each of a bounded size. Text is escaped unless it is `Markup`, and formulas become MathML."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from click import unstyle
from markupsafe import Markup

from verify.arithmetic.rounding import Real
from verify.claims.paper import Paper
from verify.render.terminal import printable
from verify.render.wording import approximately
from verify.reports import mathml

T = TypeVar("T")

MAX_TEXT, MAX_DIGITS, MAX_ITEMS, MAX_LINES = 1000, 60, 30, 400
# For a result or a table apart from its certificate, which alone knows how the paper typesets names.
NO_PAPER = Paper((("none", '[paper]\ntitle = "none"'),))


def tag(name: str, *content: str, kind: str = "") -> Markup:
    """An element with this content. `kind` is its class."""
    opening = Markup('<{} class="{}">').format(name, kind) if kind else Markup("<{}>").format(name)
    return opening + Markup().join(map(words, content)) + Markup("</{}>").format(name)


def words(text: str) -> Markup:
    """Text escaped, and cut short if it is long. `Markup` is returned as it is."""
    if isinstance(text, Markup):
        return text
    return Markup.escape(printable(text[:MAX_TEXT]) + " […]" * (len(text) > MAX_TEXT))


def math(paper: Paper, source: str, *, inline: bool = False) -> Markup:
    """A formula as MathML, or the start of its text if it is too long."""
    return mathml.math(paper, source, inline) if len(source) <= MAX_TEXT else tag("code", source)


def prose(paper: Paper, text: str) -> Markup:
    """Text with formulas between backticks."""
    return mathml.prose(paper, printable(text)) if len(text) <= 2 * MAX_TEXT else words(text)


def number(decimal: str, value: Real | None = None) -> Markup:
    """A decimal, typeset. A long one is rounded anew from the `value` behind it, and marked so."""
    if len(decimal) <= MAX_DIGITS + 20:
        return mathml.number(decimal)
    shown = approximately(value or decimal, MAX_DIGITS)
    return "≈ " * (shown != value) + mathml.number(shown)


def point(paper: Paper, values: Mapping[str, str]) -> Markup:
    """The first coordinates of a point, as equations. Long values are rounded, and marked so."""
    return joined([*values.items()], lambda item: mathml.point(paper, dict([item]), MAX_DIGITS))


def joined(items: Sequence[T], show: Callable[[T], str], separator: str = ", ", limit: int = MAX_ITEMS) -> Markup:
    """The first items, and the number of the others."""
    more = [tag("i", f"and {len(items) - limit:,} more")] if len(items) > limit else []
    return Markup.escape(separator).join([*(words(show(item)) for item in items[:limit]), *more])


def lines(items: Iterable[str], limit: int = MAX_ITEMS) -> Markup:
    """Each item that is not empty on a line of its own, up to `limit`."""
    return joined([item for item in items if item], lambda item: tag("div", item), "", limit)


def part(heading: str, items: Iterable[str], limit: int = MAX_ITEMS) -> Markup:
    """A heading with its items indented below; nothing, if there is no item."""
    content = lines(items, limit)
    return tag("div", tag("b", heading), content, kind="part") if content else Markup()


def terminal(styled: Iterable[str]) -> Markup:
    """The lines that a command prints, without their colours, as preformatted text."""
    text = (line for one in styled for line in unstyle(one).split("\n"))
    return tag("pre", joined([*text], str, "\n", MAX_LINES))


def folded(heading: str, content: Markup) -> Markup:
    """Content that unfolds on a click on its heading; nothing, if there is no content."""
    return tag("details", tag("summary", heading), content) if content else Markup()


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> Markup:
    """A table that scrolls sideways if it is too wide."""
    head = tag("thead", tag("tr", *(tag("th", entry) for entry in header)))
    body = tag("tbody", *(tag("tr", *(tag("td", entry) for entry in row)) for row in rows))
    return tag("div", tag("table", head, body), kind="scroll")
