"""Refusing a manuscript whose page may show a number other than those that were read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from verify.errors import InputError

_NEW_SYNTAX = re.compile(
    r"\\((catcode|@makeother)(?=\s*(`?\\%|37))|(Make|Define)ShortVerb|lstMakeShortInline|newmint|begin\s*\{alltt\})"
)
_HIDDEN_MARK = re.compile(r"^\s*+[^%](.*?(?<!\\))?%.*\\rampcert\s*[\[{]")
_OTHER_ESCAPE = re.compile(r"\\catcode\s*`\\?[^\\]\s*=?\s*0(?![0-9])")
_ROUNDING = re.compile(r"\b(round-mode\s*=\s*\{?(places|figures)|drop-exponent(?!\s*=\s*false))\b")
_SIUNITX = re.compile(r"\\(num|SI|qty)\b")
_COMMENT = re.compile(r"(?<!\\)%.*")


def refuse_unsafe_syntax(texts: Mapping[Path, str], numbers: Sequence[tuple[str, str]]) -> None:
    """Raise InputError if the manuscript changes LaTeX's syntax in a way that could hide a mark or alter its digits.

    The cases are a % that may be no comment, an escape character other than the backslash, and rounding by siunitx.
    `numbers` has the place and the text of each marked number.
    """
    if syntax := next(_uses(_NEW_SYNTAX, texts), None):
        for place, line in _lines(texts):
            if r"\rampcert" in line and _HIDDEN_MARK.search(line):
                raise InputError(
                    f"{place}: a marked number follows a %, which may be no comment, because of {syntax}. "
                    "Start a new line before the number, or before the % if it is a comment"
                )
    if escape := next(_uses(_OTHER_ESCAPE, texts), None):
        for place, line in _lines(texts):
            if re.search(r"[^\\\w\s]rampcert[\[{]", line):
                raise InputError(f"{place}: write \\rampcert with a backslash; {escape} is not followed")
    if rounding := next(_uses(_ROUNDING, texts), None):
        for place, typed in numbers:
            if _SIUNITX.search(typed):
                raise InputError(
                    f"{place}: siunitx may print other digits than {typed}, because of {rounding}. "
                    r"Type the number without siunitx, as in 1.08\times10^{-2}"
                )


def _lines(texts: Mapping[Path, str]) -> Iterator[tuple[str, str]]:
    for path, text in texts.items():
        yield from ((f"{path}:{number}", line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1))


def _uses(pattern: re.Pattern[str], texts: Mapping[Path, str]) -> Iterator[str]:
    """Each match outside a comment, with its place."""
    for place, line in _lines({path: text for path, text in texts.items() if pattern.search(text)}):
        if found := pattern.search(_COMMENT.sub("", line)):
            yield f"{found[0]} at {place}"
