"""Finding each \\rampcert[OPTIONS]{FORMULA}{NUMBER} that LaTeX would read, in a file and in those that it includes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.claims.files import read_bytes
from verify.claims.typed_numbers import quoted
from verify.errors import InputError, located
from verify.manuscript.doubtful import refuse_doubtful
from verify.manuscript.tokens import Tokens
from verify.manuscript.unread import Declarations, ends_file, pass_over

USAGE = r"\rampcert[OPTIONS]{FORMULA}{NUMBER}"
MAX_DEPTH = 30  # of files within files; TeX's own limit is 15

_INPUTS = {"input", "include", "subfile", "subfileinclude", "includestandalone", "expandableinput", "InputIfFileExists"}
_IMPORTS = {"import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom"}
_SKIP = re.compile(r"%\s*rampcert:\s*skip\b")
_DIGIT_BEFORE, _DIGIT_AFTER = re.compile(r"(?<![\^_])[0-9]\.?\Z"), re.compile(r"\.?[0-9]")

Included = tuple[Path, tuple[Path, ...]]  # a file, and the folders for what it includes


@dataclass(frozen=True)
class Mark:
    path: Path
    line: int
    options: str
    formula: str
    typed: str
    start: int  # of `typed`, in the text of its file


@dataclass
class Manuscript:
    """Its marks in the order of reading. A file that is included twice is read once."""

    mains: tuple[str, ...]  # the files that were named
    marks: list[Mark] = field(default_factory=list)
    texts: dict[Path, str] = field(default_factory=dict)  # `as_bytes` gives back each file exactly
    declared: Declarations = field(default_factory=Declarations)


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_manuscript(paths: Sequence[str | Path]) -> Manuscript:
    """Each of these main files must lead to a marked number."""
    manuscript, counts = Manuscript(tuple(map(str, paths))), dict[str, int]()
    for path in map(Path, paths):
        if not _read(path, (path.parent,), (), manuscript, counts):
            raise InputError(f"{path}: no number is marked in it, or in a file that it includes; write one as {USAGE}")
    refuse_doubtful(manuscript.texts, [(f"{m.path}:{m.line}", m.typed) for m in manuscript.marks])
    return manuscript


def _read(
    path: Path, folders: tuple[Path, ...], trail: tuple[Path, ...], manuscript: Manuscript, counts: dict[str, int]
) -> int:
    """The number of marks that a file leads to. What it includes is looked for in `folders`."""
    if (real := os.path.realpath(path)) in counts:
        return counts[real]
    with located(str(path)):
        text = manuscript.texts[path] = read_bytes(path).decode("utf-8", "surrogateescape")
        if "\0" in text:
            raise InputError("the file is UTF-16, or is not text; save it as UTF-8")
    tokens, count, trail = Tokens(path, text), 0, (*trail, path)
    while macro := tokens.next_macro():
        name, line, included = macro.arg, tokens.line_at(macro.pos), list[Included]()
        if name == "@" and tokens.match(r"@?input\b\s*(?=[\w./{-])"):
            name = "InputIfFileExists"
        elif name == "csname" and tokens.match(r"rampcert\s*\\endcsname(?=\s*[\[{])"):
            name = "rampcert"
        elif not macro.post_space and tokens.match("@"):  # a longer name, such as \input@path
            continue
        with located(f"{path}:{line}"):
            if name == "rampcert":
                manuscript.marks.append(_mark(tokens, macro.pos))
                count += 1
            elif name in _INPUTS or name in _IMPORTS:
                if not _SKIP.search(tokens.line_around(macro.pos)[1]):
                    included = _included(name, tokens, folders, trail)
            elif name in ("usepackage", "RequirePackage"):
                included = _own_packages(tokens, folders, trail)
            elif name in ("end", "endinput"):
                if ends_file(name, macro.pos, tokens, manuscript.declared):
                    break
            else:
                pass_over(name, macro.pos, tokens, manuscript.declared)
        count += sum(_read(*file, trail, manuscript, counts) for file in included)
    counts[real] = count
    return count


def _mark(tokens: Tokens, position: int) -> Mark:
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


def _own_packages(tokens: Tokens, folders: tuple[Path, ...], trail: tuple[Path, ...]) -> list[Included]:
    """Those that lie in the manuscript's folder and mention \\rampcert."""
    found = tokens.match(r"(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
    names = re.sub(r"%[^\r\n]*", "", found[1]).split(",") if found else []
    paths = filter(os.path.isfile, (folders[-1] / f"{name.strip()}.sty" for name in names))
    return [
        (path, folders) for path in paths if rb"\rampcert" in read_bytes(path) and not any(map(path.samefile, trail))
    ]


def _included(macro: str, tokens: Tokens, folders: tuple[Path, ...], trail: tuple[Path, ...]) -> list[Included]:
    """The file that a macro reads, if it reads one."""
    if macro == "includestandalone":
        tokens.argument("[", "]")
    if macro in _IMPORTS:
        tokens.take_if("*")
        if (folder := tokens.argument()) is None:
            return []  # the author's own macro of that name
        folders = (folders[0 if macro.startswith("sub") else -1] / folder.text.strip(), *folders)
    argument = tokens.argument()
    unbraced = None if argument else tokens.match(r'"[^"\r\n]*"|[^\s%{}\\]+|\\[A-Za-z]+')
    name = (argument.text if argument else unbraced[0] if unbraced else "").strip().replace('"', "")
    names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
    path = next((folder / name for folder in folders for name in names if os.path.isfile(folder / name)), None)  # noqa: PTH113
    if path is None and macro == "InputIfFileExists":
        return []
    if path is None:
        raise InputError(
            f"\\{macro} names {quoted(name)}, which is no file in {quoted(str(folders[0]))}. Write its path without "
            "macros; or if it has no marked number, end the line with % rampcert: skip"
        )
    if any(map(path.samefile, trail)):
        raise InputError(f"the files include each other in a circle: {' -> '.join(map(str, (*trail, path)))}")
    if len(trail) >= MAX_DEPTH:
        raise InputError(f"files are included within each other past the limit of {MAX_DEPTH} levels")
    return [(path, (path.parent, *folders) if macro.startswith("subfile") else folders)]
