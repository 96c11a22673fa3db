"""A factor that boxes cannot reach, as at a 0/0 or at infinity: guess it from the upper end, and prove it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from flint import fmpq

from verify.claims.claim import Claim, Statement
from verify.claims.library import Library
from verify.claims.problem import problem
from verify.enclosures.balls import precision
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.falsifier.survey import counterexample, quick_counterexample
from verify.formula.constants import folded
from verify.formula.evaluator import Point
from verify.formula.text import text
from verify.formula.tree import Node, number
from verify.prover.analysis.exact_guesses import recognised
from verify.prover.analysis.regions import value_of
from verify.prover.boxes.splitting import simplest
from verify.prover.exact.proofs import with_exact
from verify.prover.prover import is_outright, prove
from verify.sharpness.instance import ratio_exceeds, scaled_by
from verify.sharpness.model import ProvedFactor
from verify.sharpness.ratio import is_admissible, ratio_at
from verify.sharpness.search.bound import decimal_below

GUESSES_TRIED, GRID_POINTS = 2, 100
MAX_HEIGHT = 20  # in bits, of a rational guess


@dataclass(frozen=True)
class ExactFactor:
    """A proved constant, with a rational `lower` that is at most it and agrees with it to the digits wanted."""

    proved: ProvedFactor
    lower: fmpq
    point: Point | None  # at which the ratio agrees with it to the digits wanted


def exact_factor(model: Statement, upper: fmpq, digits: int, library: Library) -> ExactFactor | None:
    """A simple constant at or just below `upper` with a proof of left ≥ constant·right."""
    guesses = (
        t
        for t in _guesses(min([upper, *_ratios_far_out(model)]))
        if not quick_counterexample(problem(scaled_by(model, text(t))), "0")
    )
    for t in islice(guesses, GUESSES_TRIED):
        claim = Claim(id="", statement=scaled_by(model, text(t)), find_proof=True)
        if is_outright(proof := prove(claim, library)):
            with precision(bits := 4 * digits + 100):
                lower = t.label if t.op == "number" else decimal_below(value_of(t, bits), digits + 3)
            near = lower + abs(lower) / 10 ** (digits + 1)
            point = None if upper <= near else counterexample(problem(ratio_exceeds(model, near)))
            proof = with_exact(proof, claim.statement.pruned(), library.paper)
            return ExactFactor(ProvedFactor(text(t), proof), lower, point)
    return None


def _ratios_far_out(model: Statement) -> Iterator[fmpq]:
    """The adversarial grid goes much nearer to an end than boxes do."""
    task = problem(model)
    for visit in exact_grid(task, axes(task), GRID_POINTS, Random(0), 50, hostile=True)[1]:
        if is_admissible(task, visit.point) and (ratio := ratio_at(task, visit.point, 20)) is not None:
            yield ratio.mid().fmpq() + ratio.rad().fmpq()


def _guesses(upper: fmpq) -> Iterator[Node]:
    """The nearest first."""
    found = []
    for digits in (12, 6, 3):
        room = abs(upper) / 10**digits
        short = simplest(upper - room, upper)
        found += [number(short)] if short.height_bits() <= min(MAX_HEIGHT, 1.2 * digits + 1) else []
        found += filter(None, [recognised(upper, digits)] * (digits > 3))
    yield from dict.fromkeys(map(folded, found))
