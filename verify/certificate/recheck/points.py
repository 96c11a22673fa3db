"""Single points and enclosures, evaluated again from a precision well above the audit's."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from msgspec import structs

from verify.arithmetic.pointwise import MAX_BITS, Truth, decide, refine, starting_bits
from verify.arithmetic.recorded_numbers import contains, ends
from verify.arithmetic.rounding import Real
from verify.certificate.recheck.remarks import FAULT, Remarks, outcome
from verify.claims.claim import Statement
from verify.claims.evidence import Grid, Outcome, Sample, assess, failing_part, judge, point_of, sample_bits
from verify.claims.problem import Problem, problem
from verify.claims.roots import has_root, judge_at_roots, root_point, sample_at_roots
from verify.claims.scope import signature
from verify.enclosures.balls import Undefined
from verify.errors import InputError, excerpt
from verify.formula.decimals import rational
from verify.formula.evaluator import Balls, Point
from verify.formula.parser import is_name
from verify.formula.text import text
from verify.formula.tree import Node, is_costly, node, number

LOW, CAP = MAX_BITS // 8, 2 * MAX_BITS  # bits: well below the audit's highest precision, and well above it
HOLDS = (Outcome.HELD, Outcome.TIED)
FAILS = (Outcome.FAILED, Outcome.UNDEFINED)
HAPPENS = {
    Outcome.INADMISSIBLE: "the hypotheses do not hold",
    Outcome.HELD: "the conclusion holds",
    Outcome.TIED: "the two sides are tied",
    Outcome.UNDECIDED: "the conclusion cannot be decided",
    Outcome.FAILED: "the conclusion fails",
    Outcome.UNDEFINED: "a formula has no value",
}


def plain_problem(statement: Statement) -> Problem:
    """A certificate's statement, compiled, if `require_plain` accepts it."""
    require_plain(statement)
    return problem(statement)


def require_plain(statement: Statement) -> None:
    """Raise InputError for a statement that a reader, the evaluator and the kernel could understand differently."""
    if odd := [word for word in statement.variables if not is_name(word) or word == "pi"]:
        raise InputError(f"{excerpt(odd[0])} cannot be a variable")
    names = Counter([*statement.variables, *(signature(key)[0] for key in statement.define)])
    if twice := [word for word, count in names.items() if count > 1]:
        raise InputError(f"{twice[0]} is declared or defined twice")
    if stray := [word for word in statement.integer if word not in statement.variables]:
        raise InputError(f"the integer {stray[0]} is not among the variables")


def rejudge(task: Problem, texts: Mapping[str, str]) -> Outcome:
    """What the statement does at a certificate's point, judged from four times the audit's first precision."""
    if texts.keys() != set(task.variables):
        raise InputError(f"the point must give exactly the free variables: {', '.join(task.variables) or 'none'}")
    if has_root(texts):
        return judge_at_roots(task, root_point(texts))
    point = point_of(texts)
    if not is_costly(task.implication):
        found = judge(task, point, start=4 * starting_bits(point))
        if found in (Outcome.HELD, *FAILS):
            return found
        if (found := judge(task, point, start=CAP)) is not Outcome.UNDECIDED:
            return found
    return judge(task, point)  # as the audit did, since more precision may be too costly


def is_open(task: Problem, texts: Mapping[str, str]) -> bool:
    """Whether the hypotheses are neither shown to hold at a point nor shown to fail."""
    if has_root(texts):
        return False
    outcome, balls = assess(task, point_of(texts))
    return outcome is Outcome.INADMISSIBLE and balls.gave_up


def is_plainly_decided(task: Problem, texts: Mapping[str, str]) -> bool:
    """Whether balls alone decide the point, at a precision so low that no audit can have left it open."""
    try:
        found = refine(point_of(texts), lambda balls: balls.truth(task.implication), start=LOW, cap=LOW)
    except Undefined:
        return True
    return found is not None


def encloses(bounds: Real, formula: Node, point: Point) -> bool:
    """Whether the value of a compiled formula is certainly within the bounds."""
    start = 4 * starting_bits(point) + min(8 * max(map(len, ends(bounds))), 2**20)
    if isinstance(bounds, str):
        return decide(node("==", formula, number(rational(bounds))), point, start=start) is Truth.TRUE

    def inside(balls: Balls) -> bool | None:
        return contains(bounds, balls.value(formula))

    found = None if is_costly(formula) else refine(point, inside, start=start, cap=start + CAP)
    if found is None:  # from the audit's own precision on, since more may be too costly
        found = refine(point, inside, start=sample_bits(formula, point)[0], cap=start + CAP)
    return bool(found)


def sample_faults(task: Problem, sample: Sample, expected: Collection[Outcome]) -> Iterator[str]:
    """What is wrong with a sample: an outcome that is not `expected`, another comparison, or a wrong enclosure."""
    if (found := rejudge(task, sample.point)) not in expected:
        yield f"{HAPPENS[found]} at its point"
        return
    if has_root(sample.point):
        fresh = sample_at_roots(task, root_point(sample.point))
        if (fresh.comparison, fresh.left, fresh.right) != (sample.comparison, sample.left, sample.right):
            yield "its comparison, or the enclosure of a side, is not the one that its roots give"
        return
    point = point_of(sample.point)
    if found is Outcome.FAILED:
        parts = [part for part in [failing_part(task, point)] if part]
        if parts and not sample.comparison:
            yield "it does not give the comparison that fails"
    else:
        parts = list(task.parts)
    if not sample.comparison and sample.left is None and sample.right is None:
        return
    part = next((part for part in parts if text(part.typed) == sample.comparison), None)
    if part is None and found is not Outcome.FAILED and not task.rigorous:
        return  # it may have a limit, of which nothing is confirmed
    if part is None:
        yield f"{excerpt(sample.comparison)} is not the comparison that the statement makes there"
    elif (sample.left, sample.right) != (None, None):
        sides = zip(("left", "right"), (sample.left, sample.right), part.comparison.args, strict=True)
        for side, bounds, formula in sides:
            if bounds is None or not encloses(bounds, formula, point):
                yield f"the {side} side of {sample.comparison} is not within its enclosure"


def counterexample(task: Problem, sample: Sample, field: str = "counterexample") -> Remarks:
    """Confirm that the statement fails at the sample's point, and that both its sides are enclosed."""
    faults = (f"{field}: {fault}" for fault in sample_faults(task, sample, [Outcome.FAILED]))
    yield from outcome(faults, "a counterexample: the hypotheses hold, the conclusion fails, both sides are enclosed")


def grid(task: Problem, found: Grid, field: str, seed: int | None) -> Remarks:
    """Confirm what can be seen without the grid's other points: its sum, its seed and its tightest point."""
    counts = {key: count for key, count in structs.asdict(found).items() if key in tuple(Outcome)}
    if min(counts.values()) < 0 or sum(counts.values()) != found.admissible:
        terms = ", ".join(f"{count} {key}" for key, count in counts.items())
        yield FAULT, f"{field}: {terms} do not add up to {found.admissible} admissible points"
    if found.seed != seed:
        yield FAULT, f"{field}: its seed is not that of the inputs"
    if found.tightest and not found.held + found.tied:
        yield FAULT, f"{field}: it has a tightest point, but no point at which the claim held"
    elif found.tightest:
        faults = (f"{field}.tightest: {fault}" for fault in sample_faults(task, found.tightest, HOLDS))
        yield from outcome(faults, "the values of both sides at each grid's tightest point")
