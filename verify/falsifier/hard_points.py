"""The comparison with quadrature, on ordinary points and on the kinds at which plain quadrature is silently wrong."""

from collections.abc import Iterator
from random import Random

from flint import fmpq

from verify.arithmetic.sampling import RANDOM_PER_ROUND, random_size
from verify.claims.claim import Statement
from verify.claims.crosschecks import Quadrature
from verify.falsifier.adversarial import exact_grid
from verify.falsifier.bounds import axes
from verify.formula.evaluator import Point
from verify.functions import FUNCTIONS
from verify.symbolic.agreement import compare, summary
from verify.symbolic.subjects import MAX_DIGITS, QUADRATURES, Subject, subjects

ROUNDS = 12  # at up to 50 digits; fewer beyond, where each point costs more


def against_quadrature(statement: Statement, call: str, *, seed: str, digits: int) -> Quadrature:
    """Compare the sides of the statement's equations, SymPy's closed form and the kernel with the integral `call`."""
    statement.pruned().scope().quantity(call)  # reports an unknown name
    compared, digits, rng = subjects(statement, call), min(digits, MAX_DIGITS), Random(seed)
    comparisons = {}
    for family, proposed in (_of_expectation if compared[0].expectation else _of_function)(compared[0], digits, rng):
        if (point := compared[0].admitted(proposed)) and (key := str(point)) not in comparisons:
            comparisons[key] = [compare(one, family, point, digits) for one in compared]
    return summary(compared, call, digits, (one for found in comparisons.values() for one in found if one))


def _of_function(compared: Subject, digits: int, rng: Random) -> Iterator[tuple[str, Point]]:
    for _ in range(max(1, min(ROUNDS, ROUNDS * 50 // digits))):
        for family, arguments in QUADRATURES[compared.function].points(rng):
            yield family, dict(zip(FUNCTIONS[compared.function].parameters, arguments, strict=True))


def _of_expectation(compared: Subject, digits: int, rng: Random) -> Iterator[tuple[str, Point]]:
    """Random points, and with the other variables of those, hard values of the mean and the spread."""
    of, task = compared.expectation, compared.hypotheses
    assert of
    bases = [visit.point for visit in exact_grid(task, axes(task), RANDOM_PER_ROUND, rng, digits, hostile=False)[1]]
    bases = [dict.fromkeys(task.determined, fmpq(0)) | dict(base) for base in bases]
    yield from (("random", base) for base in bases)
    hard = {
        "right tail": (8 + random_size(rng, 0, 1), fmpq(1)),
        "left tail": (-8 - random_size(rng, 0, 1), fmpq(1)),
        "tiny spread": (random_size(rng, -1, 0), random_size(rng, -12, -4)),
        "near 0": (random_size(rng, -4, -3), random_size(rng, -4, -3)),
        "large spread": (-random_size(rng, -1, 1), random_size(rng, 1, 2)),
    }
    for family, (mean, spread) in hard.items() if bases else ():
        yield family, {**rng.choice(bases), of.mean: mean, of.spread: spread}
