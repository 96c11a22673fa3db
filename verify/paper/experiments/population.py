"""A fitted vector as an exact point of the paper's scalar model, where the paper's own definitions apply to it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from flint import fmpq

from verify.arithmetic.pointwise import refine
from verify.certificate.fits import Case
from verify.claims.evidence import point_of
from verify.claims.setting import Setting
from verify.enclosures.balls import Undefined, Value, ball
from verify.errors import InputError, UndecidedError
from verify.formula.decimals import exact_float
from verify.formula.evaluator import Balls, Point, compiled
from verify.formula.parser import parse
from verify.formula.tree import Node, node, number
from verify.paper import bundled
from verify.paper.experiments.case import PARAMETERS, model_of
from verify.paper.samples import Array

BITS = 192


@dataclass(frozen=True)
class Definitions:
    """The isotropic setting, with the definitions that --set replaces."""

    replaced: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, overrides: Mapping[str, str]) -> "Definitions":
        """Those of the overrides that are not parameters."""
        return cls(tuple(item for item in overrides.items() if item[0] not in PARAMETERS))

    @property
    def setting(self) -> Setting:
        """The setting, redefined."""
        return bundled().model.redefined(dict(self.replaced))

    def values(self, formulas: Sequence[str], point: Point) -> list[Value]:
        """Rigorous values at a point, which may bring variables of its own. A condition is 0 or 1."""
        names = frozenset(point)
        ready = [_compile(self, source, names) for source in formulas]

        def attempt(balls: Balls) -> list[Value]:
            return [balls.value(formula) for formula in ready]

        try:
            found = refine(point, attempt, start=BITS)
        except Undefined as error:
            raise InputError(f"{', '.join(formulas)}: no value at a fitted predictor: {error}") from None
        if found is None:
            raise UndecidedError(f"{', '.join(formulas)}: no precision settles this at a fitted predictor")
        return found

    def estimate(self, formula: str, point: Point) -> float:
        """The value of one formula, as a float."""
        return float(ball(self.values([formula], point)[0]))


@cache
def _compile(definitions: Definitions, source: str, names: frozenset[str]) -> Node:
    formula = definitions.setting.scope().opened(names).expand(parse(source))
    if missing := sorted(formula.names - names):
        raise InputError(f"--set: {source} cannot depend on {missing[0]} in the experiments")
    return compiled(node("if", formula, number(1), number(0)) if formula.is_condition else formula)


def on_sphere(case: Case, w: Array) -> dict[str, fmpq]:
    """The case's parameters with a1, a2 and beta: a rational point of the sphere, within rounding of B·w/‖w‖.

    ‖a‖ is rational too, and what is zero in w stays zero, so that the hypotheses can be decided exactly.
    """
    point, r = point_of(case.parameters), model_of(case).r
    mean = math.fsum(w[:r]) / r
    q, beta = _on_circle(math.hypot(*w[:r]), math.hypot(*w[r:]), point["B"])
    a1, a2 = _on_circle(mean * math.sqrt(r), math.hypot(*(w[:r] - mean)), q)
    return point | {"a1": a1, "a2": a2, "beta": beta}


def _on_circle(x: float, y: float, radius: fmpq) -> tuple[fmpq, fmpq]:
    """A rational point in the direction of (x, y), from the tangent of half its angle."""
    t = exact_float(y / (math.hypot(x, y) + abs(x)) if y else 0)
    along, across = radius * (1 - t * t) / (1 + t * t), radius * 2 * t / (1 + t * t)
    return -along if x < 0 else along, across
