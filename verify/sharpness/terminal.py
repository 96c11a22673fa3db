"""What `sharp` found, for a terminal."""

from collections.abc import Iterator, Mapping
from itertools import count

from click import style

from verify.certificate.model import Result, Verdict
from verify.claims.claim import Statement
from verify.claims.evidence import point_words
from verify.claims.paper import Paper
from verify.claims.setting import equations
from verify.formula.decimals import rational
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import name, node
from verify.render.terminal import printable, title_lines
from verify.render.wording import BASES, approximately, failure
from verify.sharpness.instance import without_hypothesis
from verify.sharpness.model import Dropped, Sharpness, Survey
from verify.sharpness.ratio import is_narrow


def factor_lines(result: Result, paper: Paper) -> Iterator[str]:
    """The factor for the chosen model."""
    yield style(printable(result.id + (f": {result.title}" if result.title else "")), bold=True)
    yield from (_row("paper", title) for title in title_lines(paper))
    for label, words in factor_rows(result):
        line = _row(label, words.replace("`", ""))
        yield style(line, bold=True) if label == "factor" and "`" not in words else line
    if result.verdict is not Verdict.TESTED:
        first, *rest = failure(result, paper)
        yield from (_row(result.verdict, first), *(_row("", line) for line in rest))


def factor_rows(result: Result) -> Iterator[tuple[str, str]]:
    """The model and its factor, as labels and words. Formulas stand between backticks, for the report."""
    if result.statement and (model := _model(result.statement)):
        yield "model", model
    if result.statement and result.sharpness:
        yield from _factor(result, result.statement, result.sharpness)


def _factor(result: Result, statement: Statement, sharpness: Sharpness) -> Iterator[tuple[str, str]]:
    left, right = parse(statement.show).args
    taken = {*statement.variables, *statement.define}
    t = next(word for word in ("t" + "_" * n for n in count()) if word not in taken)
    scaled = f"`{t}*{sharpness.constant}` in the place of `{sharpness.constant}`"
    whole = f"`{text(node('>=', left, name(t) * right))}`"
    yield f"largest {t}", f"with {scaled if sharpness.constant else whole}"
    factor = result.factor
    narrow = factor is not None and is_narrow(rational(factor.lower), rational(factor.upper), sharpness.digits)
    if factor:
        if narrow:
            yield "factor", approximately(factor, sharpness.digits)
        if sharpness.proved:
            yield "proved", f"the inequality holds with `{t}` = `{sharpness.proved.value}`"
            yield from (("", BASES[basis]) for basis in [sharpness.proved.proof.basis] if basis)
        yield "bounds" if narrow else "factor", f"`{factor.lower} <= {t} <= {factor.upper}`"
        if result.verdict is Verdict.REFUTED and rational(factor.lower) > 1:
            yield "", f"a factor above 1 says nothing of `{t}` = 1 where the smaller side is not positive"
    elif sharpness.ceiling:
        yield "factor", f"`{t} <= {sharpness.ceiling.at_most}`, and no lower bound was proved"
    if sharpness.ceiling and sharpness.ceiling.point:
        yield "upper end", f"at {_at(sharpness.ceiling.point)}"
    if sharpness.ceiling and not narrow:
        yield "wider", f"{sharpness.digits} digits were not reached, after {sharpness.boxes:,} boxes"
    if sharpness.hardest:
        yield "", f"the search stalled near {_at(sharpness.hardest)}; narrow the ranges or raise --budget"


def _at(point: Mapping[str, str]) -> str:
    return point_words({f"`{word}`": f"`{value}`" for word, value in point.items()})


def _model(statement: Statement) -> str:
    """The fixed variables that matter."""
    scope = statement.scope()
    fixed = equations(scope, statement.assume)
    conditions = [parse(h) for h in statement.assume if not equations(scope, [h])]
    used = scope.uses(parse(statement.show), *conditions)
    cases = [source for source in map(parse, statement.ranges) if source.op == "implies"]
    used |= scope.uses(*(case for case in cases if case.names & used))  # such a range ties a variable to another
    return _at({word: fixed[word] for word in statement.variables if word in used and word in fixed})


def survey_lines(result: Result, paper: Paper) -> Iterator[str]:
    """The claim over all parameters."""
    if not (survey := result.sharpness and result.sharpness.survey):
        return
    yield style("\nOver all parameters", bold=True)
    if top := survey.tightest:
        false = ", so the claim is false" if rational(top.at_most) < 1 else ""
        yield _row("factor", f"t <= {top.at_most}{false}")
        yield _row("", f"at {point_words(top.point) or 'the only point'}")
    else:
        yield _row("factor", "no point was found that bounds the factor from above")
    for dropped in survey.dropped:
        yield style(f"\nWithout {printable(dropped.hypothesis)}", bold=True)
        yield from (f"  {printable(line)}" for line in _consequence(result.id, survey, dropped, paper))


def _consequence(id: str, survey: Survey, dropped: Dropped, paper: Paper) -> list[str]:
    if found := dropped.counterexample:
        weaker = without_hypothesis(survey.statement, dropped.hypothesis)
        return failure(
            Result(id=id, verdict=Verdict.REFUTED, setting=survey.setting, statement=weaker, counterexample=found),
            paper,
        )
    return without_counterexample(dropped)


def without_counterexample(dropped: Dropped) -> list[str]:
    """What is known of a hypothesis that no point shows to be needed."""
    if dropped.proved:
        return ["not needed: the claim is proved without it"]
    step = (
        f"in the proof, {dropped.needed_by}"
        if dropped.needed_by
        else "the claim has no proof, so it is not known whether this is needed"
    )
    return ["no counterexample was found", step]


def _row(label: str, content: str) -> str:
    return f"  {label:<10} {printable(content)}"
