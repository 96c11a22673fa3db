"""How close each inequality comes to failing, as positions on one axis.

A margin is an estimate of |left − right| over the larger side, at a grid's tightest point.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log1p, log10

from verify.certificate.model import Grids, Result, Verdict
from verify.claims.evidence import Sample
from verify.formula.decimals import Rounded
from verify.formula.parser import parse
from verify.render.wording import margin

TICKS = (0, 1, 3, 10, 30, 100, 1000)  # in digits that the two sides share


@dataclass(frozen=True)
class Closeness:
    """An inequality's least relative margin on each of its grids."""

    result: Result
    random: Rounded | None
    adversarial: Rounded | None


def place(digits: float) -> float:
    """Where this many shared digits lie on the axis, from 0 to 100."""
    return round(100 * log1p(max(0, min(digits, TICKS[-1]))) / log1p(TICKS[-1]), 1)


def shared_digits(gap: Rounded) -> float:
    """The digits that two sides with this relative margin share, up to the last tick."""
    if gap.digits == "0" or gap.exponent < -TICKS[-1]:
        return TICKS[-1]
    return -gap.exponent - log10(float(f"{gap.digits[0]}.{gap.digits[1:]}"))


def slack(found: Sample | None) -> Rounded | None:
    """The relative margin, where it means something: not in an equation, and not against zero."""
    if not (found and found.comparison) or parse(found.comparison).op == "==" or "0" in (found.left, found.right):
        return None
    return margin(found)


def tightest(grids: Grids) -> Sample | None:
    """The tighter of the two grids' points, if either has a margin."""
    gaps = [(gap, grid.tightest) for grid in (grids.adversarial, grids.random) if (gap := slack(grid.tightest))]
    return max(gaps, key=lambda pair: shared_digits(pair[0]))[1] if gaps else None


def closeness(results: Iterable[Result]) -> Iterator[Closeness]:
    """The margins of each result that has one. A refuted result is listed too, with none."""
    for result in results:
        if result.grids and not result.formula:
            gaps = slack(result.grids.random.tightest), slack(result.grids.adversarial.tightest)
            if result.verdict is Verdict.REFUTED:
                yield Closeness(result, None, None)
            elif any(gaps):
                yield Closeness(result, *gaps)
