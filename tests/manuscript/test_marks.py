import pytest

from verify import InputError
from verify.manuscript.marks import read_manuscript

YES, NO = r"\rampcert{yes}{1}", r"\rampcert{no}{1}"


def found(name="paper.tex"):
    return [(mark.path.as_posix(), mark.line, mark.formula) for mark in read_manuscript([name]).marks]


@pytest.mark.parametrize(
    "text",
    [
        "% NO\nYES",
        "% NO\rYES",
        r"50\% YES \\% NO",
        r"\\rampcert{no}{1} \rampcertain{no}{1} YES",
        r"\verb|NO| \verb*+%+ \verb!\! YES",
        r"\lstinline[language=TeX]{NO %} \lstinline|NO| \mintinline{tex}{NO} \mintinline{tex}|%| YES",
        r"\url{a%20b} \href{a%20b}{YES}",
        *(f"\\begin{{{name}}}\nNO {{ % \\end{{{name}}} YES" for name in ("verbatim", "verbatim*", "lstlisting")),
        *(f"\\begin{{{name}}}\nNO\n\\end{{{name}}}\nYES" for name in ("minted", "comment", "Verbatim")),
        r"\lstnewenvironment{code}{}{} \begin{code}NO\end{code} YES",
        r"\includecomment{comment} \begin{comment}YES\end{comment}",
        r"\iffalse NO \fi YES",
        r"\iffalse \ifx\a\b NO \else NO \fi $a \iff b$ \ifthenelse{a}{b}{c} NO \else YES \fi",
        "\\iffalse % \\fi\nNO \\input{missing} \\fi YES",
        r"\let\ifdraft\iffalse \let\ifnotes=\iffalse YES \ifdraft x \fi",
        r"\newcommand{\hide}{\iffalse} YES \hide x \fi",
        r"\ifx\undefined\rampcert \expandafter\let\csname ifa\endcsname\iffalse YES \fi \g@addto@macro\input@path{}",
        r"\DeclareRobustCommand{\rampcert}[3][]{#3} \providecommand*\rampcert[3][]{#3} YES",
        r"\ifdefined\rampcert\else\NewDocumentCommand{\rampcert}{O{}mm}{#3}\fi \def\rampcert#1#2{#2} YES",
        r"\newcolumntype{C}{>{$}c<{$}} \newcommand{\be}{\begin{equation}} \newcommand{\kap}{YES}",
        "\\caption{\\protect\\rampcert % why\n [ ] {yes}%\n{%\n 1%\n}}",
        "YES\n\\end{document}\nNO",
        "YES\n\\endinput\nNO",
        "\\ifarxiv\n\\end{document}\n\\typeout{x}\\fi YES",
        "\\newcommand{\\stop}{\n\\end{document}\n\\relax} YES",
        r"\def\hide{\iffalse\relax} YES \hide \fi",
        r"\iffalse \newif\ifa \fi YES \let\endif\fi",
        r"\newif\ifa \iffalse \ifa{NO}\else NO \fi NO \fi YES",
        r"\expandafter\let\expandafter\ifa\iffalse \let\if@b\iffalse \unless\iffalse YES \fi \fi \fi",
        r"\newcommand{\bv}{\begin{verbatim}} YES \begin{verbatim}NO\end{verbatim}",
        r"\ifa\includecomment{long}\else\excludecomment{long}\fi \begin{long}YES\end{long}",
        r"\url|a%b| \url{a{b}%c} \href[page=2]{a%b}{YES}",
        r"\newcommand{\show}[1]{#1} \show{YES}",
        r"$\mint_a f = YES_a$",
        r"\newtheorem*{comment}{Comment} \begin{comment}YES\end{comment}",
        r"\csname rampcert\endcsname{yes}{1}",
        "\\catcode`\\@=11 % NO\n$x^2YES$.",
        "% \\sisetup{round-mode=places}\n\\rampcert{yes}{\\num{1}}",
        "\\ifdefined\\loaded\n\\endinput\n\\fi\n\\def\\stop{\\end{document}} YES",
        "\\input{glyphtounicode} % rampcert: skip\n\\InputIfFileExists{local}{}{} YES \\",
    ],
)
def test_only_what_latex_would_read_is_found(tex, text):
    tex(text.replace("YES", YES).replace("NO", NO))
    assert [formula for _, _, formula in found()] == ["yes"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_counted_as_an_editor_does(tex, newline):
    tex(f"\ufeff% a\n\n\f\u2028{YES}\n% b\n\n{YES}".replace("\n", newline))
    assert found() == [("paper.tex", 3, "yes"), ("paper.tex", 6, "yes")]


def test_included_files_are_found_from_the_main_files_folder_and_read_once(tex):
    tex(r"\input{parts/a}\include{b} \input c.v2 \input{parts/a.tex}\input{t.tikz}\subimport{d/}{e}", "doc/paper.tex")
    tex("\\input{parts/deep}\n" + YES, "doc/parts/a.tex")
    tex(r"\input{f}", "doc/d/e.tex")
    for name in ("parts/deep.tex", "b.tex", "c.v2.tex", "t.tikz", "d/f.tex"):
        tex(YES, f"doc/{name}")
    assert [(path.removeprefix("doc/"), line) for path, line, _ in found("doc/paper.tex")] == [
        ("parts/deep.tex", 1),
        ("parts/a.tex", 2),
        *((name, 1) for name in ("b.tex", "c.v2.tex", "t.tikz", "d/f.tex")),
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (r"\includestandalone[width=3cm]{a}", "a.tex"),
        (r"\subfileinclude{a}", "a.tex"),
        (r"\@@input a ", "a.tex"),
        ("\\usepackage[x]{amsmath,% why\n a}", "a.sty"),
    ],
)
def test_other_ways_to_read_a_file_are_followed(tex, text, name):
    tex(text)
    tex(YES, name)
    assert found() == [(name, 1, "yes")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\input{missing}", r"paper.tex:2: \\input names 'missing'"),
        (r"\input{\folder/a}", "without macros"),
        (r"\input{other}", "other.tex:1: .* circle: paper.tex -> other.tex -> paper.tex"),
        (r"\rampcert{kappa} is small", "paper.tex:2: write .* each in braces"),
        (r"\rampcert{kappa}{4.0%}", r"paper.tex:2: a \{ is not closed.*percent"),
        ("\\rampcert{kappa}{4.%\n0}", "comment stands inside"),
        (r"\newcommand{\n}[2]{\rampcert{#1}{#2}}", "would hide numbers"),
        (r"\newcommand{\n}[1]{\rampcert[n=#1]{n}{1}}", "would hide numbers"),
        (rf"\catcode`\%=12 5% {NO}", r"paper.tex:2: .* may be no comment, because of \\catcode at paper.tex:2"),
        (rf"\MakeShortVerb{{\|}} |%| {NO}", "may be no comment"),
        (f"\\begin{{alltt}}\n5% {NO}\n\\end{{alltt}}", "paper.tex:3: .* may be no comment"),
        (r"\catcode`\|=0 |rampcert{no}{1}", "with a backslash"),
        (r"\renewcommand{\rampcert}[3][]{#2}", "would not print the number"),
        (r"\newcommand{\rampcert}[3]{#3}", "would not print the number"),
        *((text, "a digit touches") for text in (f"{NO}5", f"{NO}.5", f"0.{NO}", f"2{NO}")),
        (r"\sisetup{round-mode = places} \rampcert{no}{\num{1.234}}", "siunitx may print other digits"),
        (r"\let\n\rampcert", "each in braces"),
        (r"\begin{verbatim}", r"has no \\end\{verbatim\}"),
    ],
)
def test_nothing_is_passed_over_in_silence(tex, text, message):
    tex(f"{YES}\n{text}")
    tex(r"\input{paper}", "other.tex")
    with pytest.raises(InputError, match=message):
        found()


@pytest.mark.parametrize(
    ("content", "message"),
    [(rf"\newcommand{{\rampcert}}[3][]{{#3}} % {NO}", "no number is marked"), (YES.encode("utf-16"), "UTF-16")],
)
def test_a_manuscript_without_a_readable_mark_is_an_error(tex, content, message):
    tex(content)
    with pytest.raises(InputError, match=message):
        found()
