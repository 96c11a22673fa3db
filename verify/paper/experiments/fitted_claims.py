"""The paper's claims, decided at the fitted predictors."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from verify.arithmetic.pointwise import Truth, decide
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Claim, Statement
from verify.claims.evidence import Grid, Outcome, failing_part, judge, point_text, sample
from verify.claims.problem import Problem, problem
from verify.formula.evaluator import Point, compiled
from verify.formula.parser import parse
from verify.formula.tree import name, node
from verify.paper import bundled, bundled_library
from verify.paper.experiments.design import design
from verify.paper.experiments.population import BITS, Definitions
from verify.paper.experiments.printed_figures import SECTION


def claims_at(points: Sequence[Point], seed: int, definitions: Definitions) -> list[Result]:
    """Decide the design's claims at each point. A claim whose hypotheses no point meets has no result."""
    library = bundled_library()
    results = (_claim_at(library.claim(id), points, seed, definitions) for id in design().claims)
    return [result for result in results if result]


def fitted_statements(definitions: Definitions) -> dict[str, Statement]:
    """What `claims_at` decides, by the id of its result."""
    library = bundled_library()
    return {_id(claim): _isotropic(claim, definitions) for claim in map(library.claim, design().claims)}


def fitted_titles() -> dict[str, str]:
    """The titles of the results of `claims_at`, by id."""
    return {_id(claim): _title(claim) for claim in map(bundled_library().claim, design().claims)}


def _title(claim: Claim) -> str:
    return f"{claim.title}, at the fitted predictors"


def _id(claim: Claim) -> str:
    return f"fits.{claim.id}"


def _isotropic(claim: Claim, definitions: Definitions) -> Statement:
    """The claim is read in the isotropic setting, where R_star and Delta are known and `local` is E ≤ Δ."""
    model = definitions.setting
    return structs.replace(
        claim.statement,
        variables=tuple(word for word in model.variables if word != "eta"),
        integer=model.integer,
        define=dict(model.define),
        ranges=tuple(source for source in model.ranges if "eta" not in parse(source).names),
    ).pruned()


def _claim_at(claim: Claim, points: Sequence[Point], seed: int, definitions: Definitions) -> Result | None:
    statement = _isotropic(claim, definitions)
    compiled_claim = problem(statement)
    counts, first = Counter[str](), dict[Outcome, Point]()
    for point in points:
        outcome = _judge(compiled_claim, point)
        if outcome is not Outcome.INADMISSIBLE:
            counts.update([outcome.value, "admissible"])
            first.setdefault(outcome, {word: point[word] for word in compiled_claim.variables})
    if not first:
        return None
    failed, undefined, undecided = (first.get(o) for o in (Outcome.FAILED, Outcome.UNDEFINED, Outcome.UNDECIDED))
    verdicts = (failed, Verdict.REFUTED), (undefined, Verdict.UNDEFINED), (undecided, Verdict.UNDECIDED)
    return Result(
        id=_id(claim),
        verdict=next((verdict for point, verdict in verdicts if point), Verdict.TESTED),
        title=_title(claim),
        section=SECTION,
        setting=bundled().model_id,
        statement=statement,
        on_fits=Grid(seed, admissible=counts.pop("admissible"), tightest=None, **counts),
        counterexample=sample(failed, failing_part(compiled_claim, failed)) if failed else None,
        undefined_at=point_text(undefined) if undefined else None,
        undecided_at=point_text(undecided) if undecided else None,
    )


def _judge(claim: Problem, point: Point) -> Outcome:
    """A hypothesis such as r == 1 determines its variable, so the point must be seen to agree with it."""
    for word, formula in claim.determined.items():
        if decide(compiled(node("==", name(word), formula)), point, start=BITS) is not Truth.TRUE:
            return Outcome.INADMISSIBLE
    return judge(claim, point, start=BITS)
