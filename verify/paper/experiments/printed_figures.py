"""The figures that the paper prints for its experiments, beside those of a set of fits."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq
from msgspec import structs

from verify.certificate.fits import Case, Experiment, Figure, Fit, middle
from verify.certificate.model import Result, Verdict
from verify.claims.evidence import point_of
from verify.claims.printed import rounding_range
from verify.formula.decimals import exact_float
from verify.formula.parser import parse
from verify.paper.experiments.design import PrintedFigure, cases, design
from verify.paper.experiments.population import Definitions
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
        met = all(exact_float(value) in rounding for value, _ in estimates) if rounding else not any(distances)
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
    return {key: exact_float(x if isinstance(x, int) else middle(x)) for key, x in found.items()}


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
