"""What all output to a terminal shares."""

import shutil
import textwrap

from verify.claims.paper import Paper


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "no claims", "1 claim" and "1,200 claims"."""
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}s"


def wrapped(text: str, first: str, *, hanging: int = 0) -> list[str]:
    """Lines that fit the terminal. The first starts with `first`, and the rest are indented `hanging` further."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)
    return textwrap.wrap(printable(text), width, initial_indent=first, subsequent_indent=" " * (len(first) + hanging))


def title_lines(paper: Paper) -> list[str]:
    """A line with the title of a paper; none for the bundled paper."""
    return [] if paper.root.code else [paper.root.heading.title]
