"""What all output to a terminal shares."""

import shutil
import textwrap

from verify.claims.paper import Paper


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}s"


def wrapped(text: str, first: str, *, hanging: int = 0) -> list[str]:
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)
    return textwrap.wrap(printable(text), width, initial_indent=first, subsequent_indent=" " * (len(first) + hanging))


def title_lines(paper: Paper) -> list[str]:
    """The title of a paper, unless it is the default."""
    return [] if paper.root.code else [paper.root.heading.title]
