"""The parameters at which a claim is simulated, and the claim's own formulas at many predictors at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from msgspec import structs

from verify.arithmetic.intervals import Intervals
from verify.claims.claim import Statement
from verify.claims.probability.chance import Simulation
from verify.claims.probability.statement_parts import parts_of
from verify.claims.problem import Problem, problem
from verify.enclosures.intervals import Interval
from verify.errors import InputError, excerpt
from verify.formula.evaluator import compiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import Node, conjunction, conjuncts, substitute
from verify.paper import bundled
from verify.paper.samples import Array

DRAWS = 400  # of each kind, among which the admissible are sought
MAX_COST = 600_000  # of one sample

# The ordinary range of each parameter, and its corners. d is `room` times gamma/(2B), so a witness needs room > 1.
# `stretch` is the largest standard deviation of Z over the least, which lies along u.
_PARAMETERS = {
    "gamma": ((0.3, 3), (0.02, 20)),
    "B": ((0.5, 2), (0.05, 20)),
    "eps": ((0.05, 1), (0.001, 5)),
    "room": ((1.2, 9), (0, 1.01, 30)),
    "sigma": ((0.5, 2), (0.2, 10)),
    "stretch": ((1.1, 3), (1.001, 10)),
    "tau": ((0.03, 1), (0, 5)),
    "n": ((16, 1024), (1, 2, 3, 1025, 2048)),
    "r": ((1, 5), (1, 16)),
    "k": ((1, 33), (1, 128)),
    "eta": ((0.01, 0.3), (1e-6, 0.95)),
}
_WHOLE = ("n", "r", "k")
_MEAN_EIGENVALUE = "lam_minus if r == 1 else (lam_minus + (r - 1)*lam_plus)/r"
_LEAST_RISK = "where(F(gamma, B*d, lam_minus*B^2), witness)"  # at B u, as u is a bottom eigenvector
_SHOWN = ("gamma", "B", "eps", "m", "tau", "lam_minus", "lam_plus", "n", "r", "k")


@dataclass(frozen=True)
class SimulatedClaim:
    """A claim without its cited hypotheses, in the parameters that are drawn and the quantities that are measured."""

    statement: Statement
    problem: Problem
    measured: frozenset[str]
    sphere: bool  # whether its predictors lie on the sphere
    ratio_source: str

    def formula(self, source: str) -> Node:
        """A quantity of the claim, compiled, in the variables that its hypotheses leave free."""
        return compiled(substitute(self.statement.scope().quantity(source), self.problem.determined))

    @cached_property
    def ratio(self) -> Node | None:
        """The deviation over the bound, if the claim gives a formula for that."""
        return self.formula(self.ratio_source) if self.ratio_source else None

    @cached_property
    def parameters(self) -> list[Node]:
        """The parameters of the model, and then the failure probability."""
        chance = self.statement.chance
        return [self.formula(source) for source in (*_SHOWN, chance.failure if chance else "0")]


@dataclass(frozen=True)
class Scenario:
    """One set of parameters, and the failure probability that the claim allows there."""

    drawn: dict[str, float]
    model: dict[str, float]  # after --set and `choose`
    failure: float

    @property
    def cost(self) -> float:
        """The work of one sample."""
        return self.model["n"] * (self.model["r"] + self.model["k"] + 40)

    def intervals(self, measured: Mapping[str, Array]) -> Intervals:
        """An evaluator at these parameters and the measured quantities of many predictors."""
        values = {**{word: np.float64(value) for word, value in self.drawn.items()}, **measured}
        return Intervals({word: Interval(value) for word, value in values.items()})


def simulated_claim(statement: Statement, simulation: Simulation) -> SimulatedClaim:
    """The statement as it is simulated. Raises InputError if a variable would have no value."""
    claim, scope = parts_of(statement, bundled()), statement.scope()
    own = [parse(source) for source in claim.assume]
    if simulation.observe == "rademacher":
        if not claim.instances:
            raise InputError("a Rademacher complexity is that of the first cited class; cite one")
        own += conjuncts(claim.instances[0].member)
    measured = frozenset({*claim.predictor, *bundled().outside.empirical})
    variables = tuple(dict.fromkeys([*claim.model.variables, *statement.variables, "uniform"]))
    # A real vector meets the model's ranges and lies on the sphere by construction; intervals could not confirm a tie.
    ranges = [r for r in claim.model.ranges if measured.isdisjoint(scope.uses(parse(r)))]
    bare = structs.replace(
        statement,
        variables=variables,
        integer=(*claim.model.integer, *statement.integer),
        ranges=(*ranges, *(r for r in statement.ranges if r not in claim.model.ranges)),
        assume=tuple(text(hypothesis) for hypothesis in own if hypothesis is not parse("sphere")),
    )
    if unknown := simulation.choose.keys() - {*variables}:
        raise InputError(f"choose: the claim has no variable {excerpt(min(unknown))}")
    fixed = problem(bare).determined if simulation.choose else {}
    chosen = {word: value for word, value in simulation.choose.items() if word not in fixed}
    if claim.setting == "anisotropic":
        chosen |= {"lam_mean": _MEAN_EIGENVALUE} | ({"R_star": _LEAST_RISK} if "R_star" in statement.variables else {})
    bare = structs.replace(bare, assume=(*(f"{word} == ({value})" for word, value in chosen.items()), *bare.assume))
    found = SimulatedClaim(bare, problem(bare), measured, parse("sphere") in own, simulation.ratio)
    _require_values(found, simulation, {*claim.model.variables, *measured, "uniform"})
    return found


def _require_values(claim: SimulatedClaim, simulation: Simulation, known: set[str]) -> None:
    before = frozenset[str]().union(*(formula.names for formula in claim.parameters))
    used = before | claim.problem.admissible.names | (claim.ratio.names if claim.ratio else set())
    if unknown := used.union(claim.problem.show.names if simulation.observe == "event" else ()) - known:
        word = min(unknown)
        raise InputError(f'{word} needs a value, as in check.simulation.choose = {{ {word} = "uniform" }}')
    if measured := before & claim.measured:
        raise InputError(f"neither the model nor the failure probability can depend on {min(measured)}")


def scenarios(claim: SimulatedClaim, count: int, rng: np.random.Generator) -> Iterator[Scenario]:
    """Up to `count` random and `count` adversarial sets of parameters that meet the hypotheses on them."""
    if not claim.measured.isdisjoint(claim.problem.determined):  # no search would hit such a predictor
        return
    hypotheses = conjunction(*(h for h in claim.problem.hypotheses if claim.measured.isdisjoint(h.names)))
    for corners in (0, 0.35):
        drawn = _drawn(corners, rng)
        intervals = Intervals({word: Interval(column) for word, column in drawn.items()})
        values = np.array([np.broadcast_to(intervals.value(formula).mid, DRAWS) for formula in claim.parameters])
        met = intervals.truth(hypotheses)[0] & np.isfinite(values).all(axis=0)
        found = (_scenario(drawn, values, i) for i in np.flatnonzero(met).tolist())
        yield from islice((scenario for scenario in found if scenario.cost <= MAX_COST), count)


def _scenario(drawn: Mapping[str, Array], parameters: Array, i: int) -> Scenario:
    *model, failure = parameters[:, i]
    return Scenario({word: float(x[i]) for word, x in drawn.items()}, dict(zip(_SHOWN, model, strict=True)), failure)


def _drawn(share: float, rng: np.random.Generator) -> dict[str, Array]:
    """Each parameter is log-uniform, or with probability `share` at a corner."""
    x = {}
    for word, ((low, high), corners) in _PARAMETERS.items():
        value = np.exp(rng.uniform(np.log(low), np.log(high), DRAWS))
        value = np.where(rng.random(DRAWS) < share, rng.choice(corners, DRAWS), value)
        x[word] = np.floor(value) if word in _WHOLE else value
    return x | {
        "m": x["eps"] + x["room"] * x["gamma"] / (2 * x["B"]),
        "tau_max": x["tau"] * rng.choice((1, 2, 100), DRAWS, p=(0.7, 0.25, 0.05)),
        "lam_minus": x["sigma"] ** 2,
        "lam_plus": (x["sigma"] * x["stretch"]) ** 2,
        "uniform": rng.random(DRAWS),
    }
