"""What LaTeX does not typeset as usual: verbatim text, false branches, and macros that are only named.

Where it is unclear whether text is read, it is read: a number checked in vain does less harm than one passed over.
"""

import re
from dataclasses import dataclass, field

from verify.errors import InputError
from verify.manuscript.tokens import Tokens

_VERBATIM = {"verbatim", "Verbatim", "BVerbatim", "LVerbatim", "spverbatim", "lstlisting", "minted", "tcblisting"}
_VERBATIM |= {"comment", "filecontents"}
_DECLARE_VERBATIM = {"lstnewenvironment", "DefineVerbatimEnvironment", "newtcblisting", "excludecomment"}
_DECLARE_SHOWN = {"includecomment", "specialcomment", "newtheorem", "newenvironment", "renewenvironment"}
_CONDITIONAL = re.compile(
    r"if(|x|cat|num|dim|odd|case|true|false|defined|csname|eof|void|inner|[hv]box|[hvm]mode|pdf|xetex|luatex)"
)
# After these, the next macro is named and not used.
_NAMING = re.compile(
    r"(re)?newcommand|providecommand|DeclareRobustCommand|(New|Renew|Provide|Declare)(Expandable)?DocumentCommand"
    r"|(re)?newrobustcmd|robustify|[gex]?def|ifdefined|ifdef|ifundef"
)
_ASSIGNED = re.compile(r"(\\let(\s*\\expandafter)?\s*\\[A-Za-z@]+|\\endcsname|\\unless)\s*=?\s*\Z")


@dataclass
class Declarations:
    """What the manuscript has declared so far."""

    verbatim: set[str] = field(default_factory=_VERBATIM.copy)  # environments
    shown: set[str] = field(default_factory=set)  # environments that are typeset, in some branch at least
    conditionals: set[str] = field(default_factory=set)


def ends_file(macro: str, position: int, tokens: Tokens, declared: Declarations) -> bool:
    """Whether it is \\end{document} or \\endinput, at the start of a line, and not inside a branch or a macro."""
    if tokens.line_around(position)[0].strip() or (macro == "end" and not tokens.match(r"\{document\}")):
        return False
    following = tokens.peek()
    if macro == "endinput" and following and tokens.line_at(following.pos) == tokens.line_at(position):
        return False  # TeX still reads the rest of the line
    return _end_of_branch(tokens, declared) is None and not _closes_group(tokens.text[tokens.position :])


def pass_over(macro: str, position: int, tokens: Tokens, declared: Declarations) -> None:
    """Move past whatever the macro at this position keeps LaTeX from reading as usual."""
    if macro == "begin":
        name = found[1] if (found := tokens.match(r"\{([^{}]*)\}(?!\})")) else ""  # a } ends a definition
        hidden = name.removesuffix("*") in declared.verbatim and name not in declared.shown
        if hidden and not tokens.match(rf"(?s).*?\\end\s*\{{{re.escape(name)}\}}"):
            raise InputError(f"\\begin{{{name}}} has no \\end{{{name}}}; add it")
    elif macro == "verb":
        tokens.match(r"\*")
        tokens.skip_inline_verbatim(braces=False)
    elif macro in ("Verb", "lstinline", "mintinline", "mint"):
        if tokens.match(r"\*?(\[[^\]]*\])?" + r"\{[\w+#-]+\}(?![_^\\])" * macro.startswith("mint")):  # or an integral
            tokens.skip_inline_verbatim(braces=True)
    elif macro in ("url", "href", "nolinkurl", "path"):
        tokens.match(r"(\[[^\]\\]*\])?\{([^{}\r\n\\]|\{[^{}\r\n\\]*\}|\\(?!rampcert))*\}|([|!+])[^\s\\]*?\3")
    elif macro in _DECLARE_VERBATIM or macro in _DECLARE_SHOWN:
        if found := tokens.match(r"\*?\{([^{}]*)\}"):
            (declared.shown if macro in _DECLARE_SHOWN else declared.verbatim).add(found[1])
    elif macro == "newif":
        if found := tokens.match(r"\\([A-Za-z@]+)"):
            declared.conditionals.add(found[1])
    elif macro == "ifx":
        tokens.take()
        tokens.take()
    elif macro == "iffalse" and not _ASSIGNED.search(tokens.text, max(0, position - 200), position):
        end = _end_of_branch(tokens, declared)
        if end is not None and not _closes_group(tokens.text[tokens.position : end]):  # or it is in a definition
            tokens.position = end
    elif macro == "let":
        tokens.take()
        tokens.take_if("=")
        if (value := tokens.peek()) and value.arg != "rampcert":  # another name for it would hide numbers
            tokens.take()
    elif macro in ("string", "meaning", "show") or _NAMING.fullmatch(macro):
        if _NAMING.fullmatch(macro):
            tokens.take_if("*")
            tokens.take_if("{")
        if (named := tokens.peek()) and named.tok == "macro":
            tokens.take()
            if named.arg == "rampcert":
                _require_number_printed(tokens)


def _require_number_printed(tokens: Tokens) -> None:
    """After the name in a definition of \\rampcert, whose last argument is the number."""
    if found := tokens.match(r"\}?\s*\[(\d)\]\s*(\[[^\]]*\])?"):
        body, takes = tokens.argument(), (found[1], bool(found[2]))
        if takes not in (("3", True), ("2", False)) or (body and f"#{found[1]}" not in body.text):
            raise InputError(
                r"this \rampcert would not print the number that is checked; "
                r"write \DeclareRobustCommand{\rampcert}[3][]{#3}"
            )


def _end_of_branch(tokens: Tokens, declared: Declarations) -> int | None:
    """The position after the \\else or \\fi of the branch that the cursor is in. The cursor stays."""
    start, depth = tokens.position, 0
    while (macro := tokens.next_macro()) and (depth or macro.arg not in ("fi", "else")):
        name = macro.arg + (rest[0] if not macro.post_space and (rest := tokens.match("@[A-Za-z@]*")) else "")
        depth += bool(_CONDITIONAL.fullmatch(name) or name in declared.conditionals) - (name == "fi")
    end, tokens.position = tokens.position, start
    return end if macro else None


def _closes_group(text: str) -> bool:
    """Whether it has a } whose { stands before it."""
    depth = 0
    for piece in re.findall(r"\\.|%[^\r\n]*|[{}]", text):
        depth += (piece == "{") - (piece == "}")
        if depth < 0:
            return True
    return False
