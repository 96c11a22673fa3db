"""The files that a LaTeX macro reads: those of \\input, \\import and their like, and a manuscript's own packages."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from verify.claims.files import read_bytes
from verify.claims.typed_numbers import quoted
from verify.errors import InputError
from verify.manuscript.tokens import Tokens

MAX_DEPTH = 30  # of files within files; TeX's own limit is 15

_INPUTS = {"input", "include", "subfile", "subfileinclude", "includestandalone", "expandableinput", "InputIfFileExists"}
_IMPORTS = {"import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom"}
_SKIP = re.compile(r"%\s*rampcert:\s*skip\b")
_PACKAGES = {"usepackage", "RequirePackage"}
INCLUDING = _INPUTS | _IMPORTS | _PACKAGES


class TexFile(NamedTuple):
    """A file to read, and how it was reached."""

    path: Path
    folders: tuple[Path, ...]  # in which to look for what it includes; the last is that of the main file
    trail: tuple[Path, ...]  # the files that lead to it, and then itself


def included(macro: str, position: int, tokens: Tokens, within: TexFile) -> list[TexFile]:
    """The files that the `INCLUDING` macro at this position reads. The cursor moves past its arguments."""
    if macro in _PACKAGES:
        return _own_packages(tokens, within)
    return [] if _SKIP.search(tokens.line_around(position)[1]) else _input(macro, tokens, within)


def _own_packages(tokens: Tokens, within: TexFile) -> list[TexFile]:
    """Those that lie in the manuscript's folder and mention \\rampcert."""
    found = tokens.match(r"(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
    names = re.sub(r"%[^\r\n]*", "", found[1]).split(",") if found else []
    return [
        TexFile(path, within.folders, (*within.trail, path))
        for path in filter(os.path.isfile, (within.folders[-1] / f"{name.strip()}.sty" for name in names))
        if rb"\rampcert" in read_bytes(path) and not any(map(path.samefile, within.trail))
    ]


def _input(macro: str, tokens: Tokens, within: TexFile) -> list[TexFile]:
    """The file that a macro reads, if it reads one."""
    _, folders, trail = within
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
    return [TexFile(path, (path.parent, *folders) if macro.startswith("subfile") else folders, (*trail, path))]
