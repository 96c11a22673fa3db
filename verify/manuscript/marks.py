r"""Finding each \rampcert[OPTIONS]{FORMULA}{NUMBER} that LaTeX would read, in a file and in those that it includes.

Macros are not expanded, and both branches of any conditional but \iffalse are read. So a mark inside a \newcommand is
found once, where it is defined; a macro that passes #1 to \rampcert is refused; and a file that is read through an
unknown macro is not seen.
"""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.claims.files import read_bytes
from verify.claims.typed_numbers import quoted
from verify.errors import InputError, located
from verify.manuscript.includes import INCLUDING, TexFile, included
from verify.manuscript.skipping import Declarations, ends_file, pass_over
from verify.manuscript.tokens import Tokens
from verify.manuscript.unsafe_syntax import refuse_unsafe_syntax

USAGE = r"\rampcert[OPTIONS]{FORMULA}{NUMBER}"
_DIGIT_BEFORE, _DIGIT_AFTER = re.compile(r"(?<![\^_])[0-9]\.?\Z"), re.compile(r"\.?[0-9]")


@dataclass(frozen=True)
class Mark:
    """One marked number: where it stands, and its three arguments as LaTeX text."""

    path: Path
    line: int
    options: str
    formula: str
    typed: str
    start: int  # of `typed`, in the text of its file


@dataclass
class Manuscript:
    """A manuscript's files and its marks, in the order of reading. A file that is included twice is read once."""

    mains: tuple[str, ...]  # the files that were named
    marks: list[Mark] = field(default_factory=list)
    texts: dict[Path, str] = field(default_factory=dict)  # `as_bytes` gives back each file exactly
    declared: Declarations = field(default_factory=Declarations)


def as_bytes(text: str) -> bytes:
    """The bytes from which one of `Manuscript.texts` was decoded, whatever their encoding."""
    return text.encode("utf-8", "surrogateescape")


def read_manuscript(paths: Sequence[str | Path]) -> Manuscript:
    """Read these main files and all that they include. Raises InputError if one leads to no marked number."""
    manuscript, counts = Manuscript(tuple(map(str, paths))), dict[str, int]()
    for path in map(Path, paths):
        if not _read(TexFile(path, (path.parent,), (path,)), manuscript, counts):
            raise InputError(f"{path}: no number is marked in it, or in a file that it includes; write one as {USAGE}")
    refuse_unsafe_syntax(manuscript.texts, [(f"{m.path}:{m.line}", m.typed) for m in manuscript.marks])
    return manuscript


def _read(file: TexFile, manuscript: Manuscript, counts: dict[str, int]) -> int:
    """Add a file to the manuscript, and return the number of marks that it leads to. `counts` has those read so far."""
    path = file.path
    if (real := os.path.realpath(path)) in counts:
        return counts[real]
    with located(str(path)):
        text = manuscript.texts[path] = read_bytes(path).decode("utf-8", "surrogateescape")
        if "\0" in text:
            raise InputError("the file is UTF-16, or is not text; save it as UTF-8")
    tokens, count = Tokens(path, text), 0
    for name, position in _macros(tokens):
        inner = []
        with located(f"{path}:{tokens.line_at(position)}"):
            if name == "rampcert":
                manuscript.marks.append(_mark(tokens, position))
                count += 1
            elif name in INCLUDING:
                inner = included(name, position, tokens, file)
            elif name not in ("end", "endinput"):
                pass_over(name, position, tokens, manuscript.declared)
            elif ends_file(name, position, tokens, manuscript.declared):
                break
        count += sum(_read(one, manuscript, counts) for one in inner)
    counts[real] = count
    return count


def _macros(tokens: Tokens) -> Iterator[tuple[str, int]]:
    """The usual name and the position of each macro after the cursor, which the caller may move on."""
    while macro := tokens.next_macro():
        if macro.arg == "@" and tokens.match(r"@?input\b\s*(?=[\w./{-])"):
            yield "InputIfFileExists", macro.pos
        elif macro.arg == "csname" and tokens.match(r"rampcert\s*\\endcsname(?=\s*[\[{])"):
            yield "rampcert", macro.pos
        elif macro.post_space or not tokens.match("@"):  # or it is a longer name, such as \input@path
            yield macro.arg, macro.pos


def _mark(tokens: Tokens, position: int) -> Mark:
    r"""Read the arguments of the \rampcert at this position."""
    options, formula, number = tokens.argument("[", "]"), tokens.argument(), tokens.argument()
    if formula is None or number is None:
        raise InputError(f"write {USAGE}, with the formula and the number each in braces")
    if re.search(r"#\d", formula.text + number.text + (options.text if options else "")):
        raise InputError("a macro that passes its arguments to \\rampcert would hide numbers; mark each one directly")
    typed = number.text.strip()
    start = number.start + number.text.index(typed)
    if not tokens.text.startswith(typed, start):
        raise InputError("a comment stands inside the number; move it, and write a percent sign as \\%")
    before = tokens.text[max(0, position - 3) : position]
    if _DIGIT_BEFORE.search(before) or _DIGIT_AFTER.match(tokens.text, tokens.position):
        raise InputError(f"a digit touches {quoted(typed)}, so the page shows another number; put it all in the braces")
    return Mark(tokens.path, tokens.line_at(position), options.text if options else "", formula.text, typed, start)
