"""Short descriptions of results, shared by the terminal, the report and the pytest plugin."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from flint import arb

from verify.arithmetic.recorded_numbers import ends, hull, read
from verify.arithmetic.rounding import Real, rounded
from verify.certificate.model import Result, Verdict
from verify.certificate.right_number import right_number
from verify.claims.claim import Statement
from verify.claims.evidence import Sample, point_of, point_words
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.claims.roots import has_root
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.enclosures.balls import precision
from verify.errors import InputError
from verify.formula.constants import folded
from verify.formula.decimals import Rounded
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import Node, number, substitute
from verify.kernel.proof import Basis
from verify.render.terminal import counted

BASES = {
    Basis.EXACT: "every step is checked without a solver",
    Basis.SOLVER: "a step has no exact certificate, and rests on z3",
}


def bits_for(*reals: Real) -> int:
    """A precision at which no digit of these numbers from a certificate is lost."""
    return 4 * max(len(end) for real in reals for end in ends(real)) + 64


def approximately(real: Real, digits: int = 6) -> str:
    """A short exact number as it is; otherwise the correctly rounded digits that its enclosure has, up to `digits`."""
    if isinstance(real, str) and len(real) <= digits + 6:
        return real
    with precision(bits_for(real)):
        value = read(real) if isinstance(real, str) else hull(real)
        found = next(filter(None, (rounded(value, d) for d in range(digits, 0, -1))), None)
    return str(found) if found else "[{}, {}]".format(*ends(real))


def margin(found: Sample | None) -> Rounded | None:
    """An estimate of |left − right| relative to the larger side. Zero where the enclosures overlap."""
    if found is None or found.left is None or found.right is None:
        return None
    with precision(bits_for(found.left, found.right)):
        left, right = hull(found.left), hull(found.right)
        return rounded(arb(0) if left.overlaps(right) else (abs(left - right) / abs(left).max(abs(right))).mid(), 2)


def separating_digits(found: Sample) -> int:
    """Enough digits to tell the two sides apart."""
    gap = margin(found)
    return 8 - max(-1000, min(0, gap.exponent + 4)) if gap else 8


def side_values(found: Sample) -> Iterator[tuple[str, Real]]:
    """Each side of the comparison with its value at the point, unless the side is just a number or a variable."""
    if found.left is not None and found.right is not None:
        for side, value in zip(parse(found.comparison).args, (found.left, found.right), strict=True):
            if folded(side).op != "number" and text(side) not in found.point:
                yield text(side), value


def tally(results: Iterable[Result]) -> str:
    """How many results have each verdict, as in "77 proved, 9 conditional"."""
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def cross_checks(result: Result) -> Iterator[str]:
    """A line for each cross-check that was made."""
    if (limits := result.limits) and not limits.doubt:
        yield f"it holds at {counted(limits.held, 'point')} with SymPy's values of its limits, which are estimates"
    if found := result.quadrature:
        unsettled = sum(bool(comparison.unsettled) for comparison in found.comparisons)
        line = f"quadrature to {found.digits} digits at {len(found.comparisons)} points"
        line += f": relative distance at most {found.distance}" if found.comparisons else ""
        yield line + (f"; Arb could not enclose every formula at {unsettled}" if unsettled else "")
    if vectors := result.vectors:
        failed = {m.formula for m in vectors.measurements if m.failed}
        formulas = dict.fromkeys(m.formula for m in vectors.measurements if m.formula not in failed)
        agree = [*formulas, *(["the ranges"] if vectors.ranges and not vectors.outside else [])]
        sampled = f", {vectors.margins:,} sampled margins" if vectors.margins else ""
        outcome = f"match {', '.join(agree)}" if agree else "do not match"
        yield f"{vectors.weights} real vectors (r <= {vectors.max_r}, k <= {vectors.max_k}{sampled}) {outcome}"
    if matrices := result.matrices:
        line = f"{matrices.weights:,} weights on {matrices.models} real matrices (r <= {matrices.max_r})"
        yield line + (f": least ratio of the sides about {matrices.ratio}, an estimate" if matrices.ratio else "")


def trust_lines(result: Result) -> Iterator[str]:
    """Lines that say what a result takes on trust, and what its simulation saw."""
    if result.cited:
        yield f"cited from {result.cited}"
    if result.rests_on:
        yield f"rests on {', '.join(result.rests_on)}"
    if (found := result.simulation) and not found.predictors:
        yield "not simulated: no affordable sample has a predictor that meets the hypotheses"
    elif found:
        line = f"simulation, of little power: {found.failures} of {found.samples} samples fail, so with 95% confidence"
        line += f" the failure rate is at most {found.rate_bound}, where the claim allows {found.allowed}"
        yield line + (f"; the largest value seen is about {found.ratio} of its bound" if found.ratio else "")


def eval_line(result: Result, paper: Paper) -> str:
    """A command that prints both sides at the counterexample, or a printed number's value. It needs no claim file."""
    found, statement = result.counterexample, result.statement
    if not (found and found.comparison and statement) or has_root(found.point):
        return ""
    sides = (parse(result.formula),) if result.formula else parse(found.comparison).args
    settings = paper.root.settings if paper.root.code else {}  # those that `eval` has without --paper
    setting = result.setting if result.setting in settings else "none"
    values = _values_to_set(sides, found, statement, settings.get(setting, Setting()))
    options = [word for key, value in values.items() for word in ("--set", f"{key}={value}")]
    digits = str(_value_digits(result) if result.formula else separating_digits(found))
    return shlex.join(["rampcert", "eval", *map(text, sides), "--digits", digits, "--setting", setting, *options])


def _values_to_set(sides: Sequence[Node], found: Sample, statement: Statement, base: Setting) -> dict[str, str]:
    """The variables that the sides need, at the point, and the definitions that `base` does not give them."""
    scope = statement.scope()
    needed = frozenset().union(*(scope.expand(side).names for side in sides))
    # A determined variable gets a fixed value, so that `diff` and `at` hold it as the claim does.
    point = {word: number(value) for word, value in point_of(found.point).items()}
    determined = {
        word: text(folded(substitute(value, point)))
        for word, value in problem(statement).determined.items()
        if word in needed
    }
    named, used = scope.uses(*sides), scope.uses(*sides, *map(parse, determined.values()))
    own = {k: body for k, body in statement.define.items() if base.define.get(k) != body and signature(k)[0] in named}
    return {word: value for word, value in found.point.items() if word in used} | determined | own


def failure(result: Result, paper: Paper) -> list[str]:
    """What is wrong with a claim, as lines of plain text."""
    if source := result.source:  # the first line starts with file:line, which editors follow
        doubt = f"{source.typed} is not confirmed" + (f": {result.reason}" if result.reason else "")
        first, *rest = _wrong_number(result) if result.verdict is Verdict.REFUTED else [doubt]
        return [f"{source.place}: {first}", *rest]
    lines = [result.reason] if result.reason else []
    if found := result.counterexample:
        if result.formula and result.value:
            return [*_wrong_number(result), eval_line(result, paper)]
        lines.append(f"fails at {point_words(found.point)}" if found.point else "fails")
        lines += [f"{side} = {approximately(value, separating_digits(found))}" for side, value in side_values(found)]
        lines.append(eval_line(result, paper))
    if point := result.undefined_at or result.undecided_at:
        lines.append(f"at {point_words(point)}")
    return [line for line in lines if line]


def _wrong_number(result: Result) -> Iterator[str]:
    """The right digits of a refuted number, and then its value."""
    assert result.printed
    typed = result.source.typed if result.source else result.printed.digits
    if result.printed.exact and not result.source:
        yield f"{typed} is not its exact value"
    else:
        try:
            yield f"{typed} should be {right_number(result)}"
        except InputError as error:
            yield f"{typed} is wrong, and {error}"
    if result.value:
        yield f"{result.formula} = {approximately(result.value, _value_digits(result))}"


def _value_digits(result: Result) -> int:
    """More than a printed number has."""
    return max(20, len(result.printed.digits) + 3 if result.printed else 0)
