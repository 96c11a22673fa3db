"""One LaTeX file as pylatexenc's tokens, with the arguments of its macros and its verbatim text.

We take tokens and not pylatexenc's tree, since a preamble's definitions need not be balanced in environments or in $.
"""

import re
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexwalker import LatexToken, LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from verify.errors import InputError

MAX_ARGUMENT = 100_000  # characters
_MACRO_OR_COMMENT = re.compile(r"[\\%]")


class Argument(NamedTuple):
    """The text between a pair of braces or brackets, and the position at which it starts."""

    start: int
    text: str  # with spaces in the place of its comments


class Tokens:
    """A cursor in the text of a file."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text, self.position = path, text, 0
        self._walker = LatexWalker(text, latex_context=LatexContextDb())
        self._state = self._walker.make_parsing_state()
        self._lines = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text)), len(text) + 1]

    def line_at(self, position: int) -> int:
        """The number of the line that has this position, counted from 1."""
        return bisect_right(self._lines, position)

    def line_around(self, position: int) -> tuple[str, str]:
        """What its line has before a position, and from there on."""
        line = self.line_at(position)
        return self.text[self._lines[line - 1] : position], self.text[position : self._lines[line]]

    def _token(self, position: int) -> LatexToken | None:
        try:
            return self._walker.get_token(position, environments=False, parsing_state=self._state)
        except LatexWalkerEndOfStream:
            return None

    def peek(self) -> LatexToken | None:
        """The next token that is no comment."""
        token = self._token(self.position)
        while token and token.tok == "comment":
            token = self._token(token.pos + token.len)
        return token

    def take(self) -> LatexToken | None:
        """Move past the next token that is no comment, and return it; None at the end."""
        token = self.peek()
        self.position = token.pos + token.len if token else len(self.text)
        return token

    def take_if(self, *texts: str) -> bool:
        """Take the next token if it is one of these characters, or of these macros with their backslash."""
        token = self.peek()
        return bool(token and ("\\" * (token.tok == "macro") + token.arg) in texts and self.take())

    def next_macro(self) -> LatexToken | None:
        """Move past the next macro, and return it. Prose is skipped by a search, since its tokens would be slow."""
        while found := _MACRO_OR_COMMENT.search(self.text, self.position):
            self.position = found.start()
            token = self.take()
            if token is None or token.tok == "macro":
                return token
        return None

    def argument(self, opening: str = "{", closing: str = "}") -> Argument | None:
        """Take and return the argument that follows; None if none does."""
        if not self.take_if(opening):
            return None
        start, depth, pieces = self.position, 0, list[str]()
        while (token := self._token(self.position)) and token.pos < start + MAX_ARGUMENT:
            end = token.pos + token.len
            pieces.append(self.text[self.position : token.pos])
            self.position = end
            if depth == 0 and token.tok in ("char", "brace_close") and token.arg == closing:
                return Argument(start, "".join(pieces))
            pieces.append(" " * token.len if token.tok == "comment" else self.text[token.pos : end])
            depth += (token.tok == "brace_open") - (token.tok == "brace_close")
        raise InputError(f"a {opening} is not closed; add its {closing}, and write a percent sign as \\%")

    def match(self, pattern: str) -> re.Match[str] | None:
        r"""Match a pattern at the cursor, and move past it. This reads raw text, in which % and \ are letters."""
        if found := re.compile(pattern).match(self.text, self.position):
            self.position = found.end()
        return found

    def skip_inline_verbatim(self, *, braces: bool) -> None:
        """Move past text between two equal characters on one line; with `braces`, also between { and }."""
        group = r"\{(?:[^{}\r\n]|\{(?:[^{}\r\n]|\{[^{}\r\n]*\})*\})*\}|(?!\{)" if braces else ""
        self.match(group + r"([^\s}])[^\r\n]*?\1")
