"""Certificates and their results as HTML."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from verify.audits.terminal import evidence, ties
from verify.certificate.model import ADVERSE, MEANINGS, OPEN, Certificate, Result, Verdict
from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.formula.parser import parse
from verify.notebook import markup
from verify.notebook.markup import folded, joined, lines, math, number, point, tag
from verify.notebook.tables import table_html
from verify.render.terminal import counted
from verify.render.wording import approximately, cross_checks, separating_digits, side_values, tally, trust_lines
from verify.reports import mathml
from verify.sharpness.terminal import factor_lines, survey_lines

MAX_RESULTS, MAX_TABLES = 25, 12
_KINDS = {Verdict.PROVED: "holds", Verdict.REFUTED: "fails", **dict.fromkeys(OPEN, "open")}
_KINDS |= {Verdict.CONDITIONAL: "holds", Verdict.REPRODUCED: "holds"}


def certificate_html(certificate: Certificate, paper: Paper) -> Markup:
    """The results of a certificate as a table; for `table` and `sharp`, their own output."""
    results = certificate.results
    if certificate.command == "table" and len(results) > 1:
        return joined(results, lambda result: folded(result.id, result_html(result, paper)), "", MAX_TABLES)
    changed = joined([*certificate.inputs.set.items()], lambda item: math(paper, f"{item[0]} == ({item[1]})"))
    note = tag("div", "With ", changed, ".", kind="note") if changed else Markup()
    if certificate.command in ("table", "sharp") and len(results) == 1:
        return result_html(results[0], paper) + (note if certificate.command == "sharp" else "")
    heading = tag("b", f"{counted(len(results), 'result')}: {tally(results)}")
    return heading + note + _listing(results, paper)


def _listing(results: Sequence[Result], paper: Paper) -> Markup:
    """A row for each. If there are too many, those that are not proved come first."""
    shown, more = results, Markup()
    if len(results) > MAX_RESULTS:
        shown = sorted(results, key=lambda r: (r.verdict not in ADVERSE, r.verdict is Verdict.PROVED))[:MAX_RESULTS]
        others = f"And {len(results) - MAX_RESULTS:,} more. to_pandas() and verify.report() have them all."
        more = tag("div", others, kind="note")
    rows = (
        (_name(result), _verdict(result), lines([*_claim(result, paper), *_findings(result, paper)]))
        for result in shown
    )
    explained = {result.verdict for result in shown} - {Verdict.PROVED}
    key = lines(tag("span", f"{one}: {MEANINGS[one]}.", kind="note") for one in Verdict if one in explained)
    return markup.table(("claim", "verdict", "statement"), rows) + more + key


def result_html(result: Result, paper: Paper) -> Markup:
    """One result: its table, its sharp factor, or its row of an audit with the details folded beneath."""
    if result.table:
        return table_html(result.table, paper)
    if result.sharpness and result.statement:
        heading = tag("div", math(paper, result.statement.show))
        return heading + markup.terminal([*factor_lines(result, paper), *survey_lines(result, paper)])
    define = definitions(result.statement, paper) if result.statement else []
    more = markup.part("Definitions", define) + markup.part("Checks", [*cross_checks(result), *trust_lines(result)])
    return _listing([result], paper) + folded("Details", more)


def definitions(statement: Statement, paper: Paper) -> list[Markup]:
    """Each of a statement's definitions, typeset as NAME := FORMULA."""
    return [math(paper, key) + " := " + math(paper, body) for key, body in statement.define.items()]


def _name(result: Result) -> Markup:
    return tag("code", result.id) + (tag("div", result.title, kind="note") if result.title else "")


def _verdict(result: Result) -> Markup:
    label = tag("span", result.verdict, kind=f"verdict {_KINDS.get(result.verdict, 'partial')}")
    described = result.value is None and result.verdict not in ADVERSE and (result.grids or result.proof)
    return label + (tag("div", evidence(result), kind="note") if described else "")


def _claim(result: Result, paper: Paper) -> Iterator[str]:
    if result.figure:
        yield f"The paper prints {result.figure.printed}. Our estimate: " + joined(result.figure.ours, number)
    if not (statement := result.statement):
        return
    if result.formula and result.value is not None:
        yield math(paper, result.formula) + " ≈ " + number(approximately(result.value, 20))
        used = statement.scope().uses(parse(result.formula))
        given = [source for source in statement.assume if parse(source).names & used]
        where = ", at " + joined(given, lambda source: math(paper, source, inline=True)) if given else ""
        yield tag("span", "claimed: ", math(paper, statement.show, inline=True), where, kind="note")
        return
    yield math(paper, statement.show)
    conditions = []
    if statement.chance:
        chance = math(paper, f"1 - ({statement.chance.failure})", inline=True)
        conditions.append("with probability at least " + chance + ", under the hypotheses that explain() lists")
    elif statement.assume:
        conditions.append("if " + joined(statement.assume, lambda source: math(paper, source, inline=True)))
    if statement.integer and not statement.ranges:
        conditions.append("for whole " + joined(statement.integer, lambda word: math(paper, word)))
    if statement.ranges:
        conditions.append(markup.words(f"in the ranges of the setting {result.setting}".rstrip()))
    if conditions:
        yield tag("span", joined(conditions, markup.words, "; "), kind="note")


def _findings(result: Result, paper: Paper) -> Iterator[str]:
    """What is wrong with a claim, or why its test is weak or its script fails."""
    yield result.reason
    if (found := result.counterexample) and result.value is None:
        yield "Fails at " + point(paper, found.point) if found.point else "Fails"
        for side, value in side_values(found):
            shown = approximately(value, separating_digits(found))
            yield math(paper, side) + (" = " if shown == value else " ≈ ") + mathml.number(shown)
    if where := result.undefined_at or result.undecided_at:
        yield "At " + point(paper, where)
    yield from ties(result) if result.verdict is Verdict.TESTED else ()
    if result.proof and result.proof.failure:
        yield f"The proof is incomplete: {result.proof.failure}"
