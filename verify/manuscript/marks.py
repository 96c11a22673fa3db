"""Finding each \\rampcert[OPTIONS]{FORMULA}{NUMBER} that LaTeX would read, in a file and in those that it includes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.claims.files import read_bytes
from verify.claims.typed_numbers import quoted
from verify.errors import InputError, located
from verify.manuscript.tokens import Tokens

USAGE = r"\rampcert[OPTIONS]{FORMULA}{NUMBER}"
MAX_DEPTH = 30  # of files within files; TeX's own limit is 15

_VERBATIM = {"verbatim", "Verbatim", "BVerbatim", "LVerbatim", "spverbatim", "lstlisting", "minted", "tcblisting"}
_VERBATIM |= {"comment", "filecontents"}
_DECLARE_VERBATIM = {"lstnewenvironment", "DefineVerbatimEnvironment", "newtcblisting", "excludecomment"}
_INPUTS = {"input", "include", "subfile", "InputIfFileExists"}
_IMPORTS = {"import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom"}
# After these, the next macro is named and not used.
_NAMING = re.compile(
    r"(re)?newcommand|providecommand|DeclareRobustCommand|(New|Renew|Provide|Declare)(Expandable)?DocumentCommand"
    r"|(re)?newrobustcmd|robustify|[gex]?def|newif|ifdefined|ifdef|ifundef|string|meaning|show"
)
_SKIP = re.compile(r"%\s*rampcert:\s*skip\b")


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
    verbatim: set[str] = field(default_factory=_VERBATIM.copy)  # names of environments


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_manuscript(paths: Sequence[str | Path]) -> Manuscript:
    """Each of these main files must lead to a marked number."""
    manuscript, counts = Manuscript(tuple(map(str, paths))), dict[str, int]()
    for path in map(Path, paths):
        if not _read(path, (path.parent,), (), manuscript, counts):
            raise InputError(f"{path}: no number is marked in it, or in a file that it includes; write one as {USAGE}")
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
        name, line, included = macro.arg, tokens.line_at(macro.pos), None
        if not macro.post_space and tokens.match("@"):  # a longer name, such as \input@path
            continue
        with located(f"{path}:{line}"):
            if name == "rampcert":
                manuscript.marks.append(_mark(tokens, line))
                count += 1
            elif name in _INPUTS or name in _IMPORTS:
                if not _SKIP.search(tokens.line_around(macro.pos)[1]):
                    included = _included(name, tokens, folders, trail)
            elif name in ("end", "endinput"):
                if _ends_file(name, macro.pos, tokens):
                    break
            else:
                _pass_over(name, tokens, manuscript.verbatim)
        if included:
            count += _read(*included, trail, manuscript, counts)
    counts[real] = count
    return count


def _mark(tokens: Tokens, line: int) -> Mark:
    options, formula, number = tokens.argument("[", "]"), tokens.argument(), tokens.argument()
    if formula is None or number is None:
        raise InputError(f"write {USAGE}, with the formula and the number each in braces")
    if re.search(r"#\d", formula.text + number.text):
        raise InputError("a macro that passes its arguments to \\rampcert would hide numbers; mark each one directly")
    typed = number.text.strip()
    start = number.start + number.text.index(typed)
    if not tokens.text.startswith(typed, start):
        raise InputError("a comment stands inside the number; move it, and write a percent sign as \\%")
    return Mark(tokens.path, line, options.text if options else "", formula.text, typed, start)


def _included(
    macro: str, tokens: Tokens, folders: tuple[Path, ...], trail: tuple[Path, ...]
) -> tuple[Path, tuple[Path, ...]] | None:
    """The file that a macro reads, and the folders for what that file includes."""
    if macro in _IMPORTS:
        tokens.take_if("*")
        if (folder := tokens.argument()) is None:
            return None  # the author's own macro of that name
        folders = (folders[0 if macro.startswith("sub") else -1] / folder.text.strip(), *folders)
    argument = tokens.argument()
    unbraced = None if argument else tokens.match(r'"[^"\r\n]*"|[^\s%{}\\]+|\\[A-Za-z]+')
    name = (argument.text if argument else unbraced[0] if unbraced else "").strip().replace('"', "")
    names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
    path = next((folder / name for folder in folders for name in names if os.path.isfile(folder / name)), None)  # noqa: PTH113
    if path is None and macro == "InputIfFileExists":
        return None
    if path is None:
        raise InputError(
            f"\\{macro} names {quoted(name)}, which is no file in {quoted(str(folders[0]))}. Write its path without "
            "macros; or if it has no marked number, end the line with % rampcert: skip"
        )
    if any(map(path.samefile, trail)):
        raise InputError(f"the files include each other in a circle: {' -> '.join(map(str, (*trail, path)))}")
    if len(trail) >= MAX_DEPTH:
        raise InputError(f"files are included within each other past the limit of {MAX_DEPTH} levels")
    return path, (path.parent, *folders) if macro == "subfile" else folders


def _ends_file(macro: str, position: int, tokens: Tokens) -> bool:
    """Whether it is \\end{document} or \\endinput, at the start of a line, and not the end of a branch or a macro."""
    if tokens.line_around(position)[0].strip() or (macro == "end" and not tokens.match(r"\{document\}")):
        return False
    following = tokens.peek()
    if macro == "endinput" and following and tokens.line_at(following.pos) == tokens.line_at(position):
        return False  # TeX still reads the rest of the line
    while tokens.take_if("\n\n"):
        pass
    return not tokens.take_if("\\fi", "\\else", "}")


def _pass_over(macro: str, tokens: Tokens, verbatim: set[str]) -> None:
    """Move past whatever this macro keeps LaTeX from reading as usual."""
    if macro == "begin":
        name = found[1] if (found := tokens.match(r"\{([^{}]*)\}")) else ""
        if name.removesuffix("*") in verbatim and not tokens.match(rf"(?s).*?\\end\s*\{{{re.escape(name)}\}}"):
            raise InputError(f"\\begin{{{name}}} has no \\end{{{name}}}; add it")
    elif macro == "verb":
        tokens.match(r"\*")
        tokens.skip_inline_verbatim(braces=False)
    elif macro in ("Verb", "lstinline", "mintinline", "mint"):
        tokens.match(r"\*?(\[[^\]]*\])?" + r"(\{[^{}]*\})?" * macro.startswith("mint"))
        tokens.skip_inline_verbatim(braces=True)
    elif macro in ("url", "href", "nolinkurl", "path"):
        tokens.match(r"\{[^{}\r\n]*\}")
    elif macro in _DECLARE_VERBATIM or macro == "includecomment":
        if found := tokens.match(r"\{([^{}]*)\}"):
            (verbatim.discard if macro == "includecomment" else verbatim.add)(found[1])
    elif macro in ("endcsname", "unless"):
        tokens.take_if("\\iffalse")  # which is then assigned, or is true
    elif macro == "ifx":
        tokens.take()
        tokens.take()
    elif macro == "iffalse" and not tokens.take_if("}"):  # or it ends a definition
        _skip_false_branch(tokens)
    elif macro == "let":
        tokens.take()
        tokens.take_if("=")
        if (value := tokens.peek()) and value.arg != "rampcert":  # another name for it would hide numbers
            tokens.take()
    elif _NAMING.fullmatch(macro):
        tokens.take_if("*")
        tokens.take_if("{")
        if (named := tokens.peek()) and named.tok == "macro":
            tokens.take()


def _skip_false_branch(tokens: Tokens) -> None:
    """Move past its \\else or \\fi. If it has none, nothing is skipped."""
    start, depth = tokens.position, 0
    while macro := tokens.next_macro():
        if macro.arg in ("fi", "else") and depth == 0:
            return
        # \iff is a symbol, and \ifthenelse{...} and its like have no \fi.
        opens = macro.arg.startswith("if") and macro.arg != "iff"
        depth += opens and (macro.arg in ("iffalse", "iftrue", "ifmmode") or not tokens.take_if("{"))
        depth -= macro.arg == "fi"
    tokens.position = start
