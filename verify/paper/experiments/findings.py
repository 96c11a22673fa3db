"""What a set of fits says about the paper: its printed figures beside ours, and its claims at the fitted predictors."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq
from msgspec import structs

from verify.arithmetic.pointwise import Truth, decide
from verify.certificate.fits import Case, Experiment, Figure, Fit, middle
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Claim, Statement
from verify.claims.evidence import Grid, Outcome, failing_part, judge, point_of, point_text, sample
from verify.claims.printed import rounding_range
from verify.claims.problem import Problem, problem
from verify.formula.evaluator import Point, compiled
from verify.formula.parser import parse
from verify.formula.tree import name, node
from verify.paper import bundled, bundled_library
from verify.paper.experiments.design import PrintedFigure, cases, design
from verify.paper.experiments.population import BITS, Definitions, exact
from verify.paper.experiments.summary import Statistic, mean

SECTION = "6. Experiments"
FEWEST = 10  # With fewer repetitions, the standard error is too uncertain for a comparison to mean anything.
FALSE_ALARM = 1e-4  # for each mean that is compared across seeds


@dataclass(frozen=True)
class Findings:
    """The fits of a run, to be compared with the figures that the paper prints."""

    experiment: Experiment
    fits: Sequence[Fit]
    seed: int
    definitions: Definitions

    def figures(self) -> tuple[list[Result], dict[str, Figure]]:
        """Results for the figures that can be compared, and the rest by id. Those not run in full are left out."""
        results, uncompared, papers = [], {}, cases(None, {})
        for printed in design().figure:
            wanted = _cases_of(printed, papers)
            if len(run := _cases_of(printed, self.experiment.cases)) < len(wanted):
                continue
            estimates = _statistic(printed, [self._values(printed, case) for case in run])
            figure = Figure(
                printed=printed.printed,
                ours=tuple(f"{value:.8g}" for value, _ in estimates),
                standard_error=tuple(f"{error:.2g}" for _, error in estimates if error is not None),
            )
            if estimates and run == wanted and self._comparable(printed):
                results.append(self._result(printed, figure, estimates))
            elif estimates:
                uncompared[printed.id] = figure
        return results, uncompared

    @property
    def _same_samples(self) -> bool:
        return (self.seed, self.experiment.repetitions) == (design().seed, design().repetitions)

    def _comparable(self, printed: PrintedFigure) -> bool:
        """Counts and extremes belong to the paper's own samples; a mean can be compared on any."""
        used = self.definitions.setting.scope().uses(*map(parse, (printed.of, "E", "Err")))
        if not used.isdisjoint(dict(self.definitions.replaced)):
            return False
        return self._same_samples or (printed.statistic in ("mean", "ratio") and self.experiment.repetitions >= FEWEST)

    def _result(self, printed: PrintedFigure, figure: Figure, estimates: list[Statistic]) -> Result:
        verdict = self._verdict(printed, estimates)
        reason = "it differs by more than sampling error explains" if verdict is Verdict.UNDECIDED else ""
        return Result(
            id=printed.id, verdict=verdict, title=printed.title, section=SECTION, reason=reason, figure=figure
        )

    def _verdict(self, printed: PrintedFigure, estimates: list[Statistic]) -> Verdict:
        """On the paper's samples a figure may be off by half a standard error; on others, Student's test decides."""
        rounding = None if printed.between else rounding_range(printed.printed)
        lower, upper = map(float, rounding.ends if rounding else printed.between or ())
        distances = [max(lower - value, value - upper, 0) for value, _ in estimates]
        met = all(exact(value) in rounding for value, _ in estimates) if rounding else not any(distances)
        if self._same_samples and met:
            return Verdict.REPRODUCED
        errors = 0.5 if self._same_samples else self._errors_allowed()
        allowed = [errors * (error or 0) + float(printed.round_off) for _, error in estimates]
        return Verdict.CONSISTENT if all(d <= a for d, a in zip(distances, allowed, strict=True)) else Verdict.UNDECIDED

    def _errors_allowed(self) -> float:
        """Student's limit, in our standard errors, for the difference between our mean and the paper's."""
        from scipy.special import stdtrit

        ours = self.experiment.repetitions
        return float(stdtrit(ours - 1, 1 - FALSE_ALARM / 2)) * math.sqrt(1 + ours / design().repetitions)

    def _values(self, printed: PrintedFigure, case: Case) -> list[float]:
        fits = [f for f in (self.experiment.control if case.control else self.fits) if f.setting == case.setting]
        signed = {fit.repetition: fit for fit in fits if fit.method == "signed-mean"}
        parameters, words = point_of(case.parameters), parse(printed.of).names
        return [
            self.definitions.estimate(
                printed.of, parameters | _fields(fit, words) | _fields(signed[fit.repetition], words, "signed_mean_")
            )
            for fit in fits
            if fit.method in printed.methods
        ]


def _cases_of(printed: PrintedFigure, among: Sequence[Case]) -> list[Case]:
    return [
        c for c in among if c.control == printed.control and (not printed.settings or c.setting in printed.settings)
    ]


def _fields(fit: Fit, words: frozenset[str], prefix: str = "") -> dict[str, fmpq]:
    found = {prefix + key: value for key, value in structs.asdict(fit).items() if prefix + key in words}
    return {key: exact(x if isinstance(x, int) else middle(x)) for key, x in found.items()}


def _statistic(printed: PrintedFigure, groups: list[list[float]]) -> list[Statistic]:
    """`groups` has the values of each setting."""
    pooled = [x for group in groups for x in group]
    match printed.statistic:
        case "mean":
            return [mean(group) for group in groups] if printed.each else [mean(*groups)]
        case "ratio":
            means = [mean(group) for group in groups]
            return [_ratio(*pair) for pair in pairwise(means)] if all(value for value, _ in means) else []
        case "count":
            error = mean(*groups).error
            return [Statistic(sum(pooled), error and error * len(pooled))]
        case "median":  # The order statistics √n/2 to either side of it are two standard errors apart.
            ordered, centre, reach = sorted(pooled), len(pooled) // 2, math.isqrt(len(pooled)) // 2
            return [Statistic(statistics.median(pooled), (ordered[centre + reach] - ordered[centre - reach]) / 2)]
        case "max":
            return [Statistic(max(pooled), None)]


def _ratio(top: Statistic, bottom: Statistic) -> Statistic:
    ratio = top.value / bottom.value
    if top.error is None or bottom.error is None:
        return Statistic(ratio, None)
    return Statistic(ratio, math.hypot(top.error, ratio * bottom.error) / abs(bottom.value))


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
