"""A search over real covariance matrices, with r up to 8, for weights at which an inequality fails.

For anisotropic Λ the minimiser a* is no function of the scalars. Here it is computed, in floating point, and so are the
least risk `R_star` and the squared distance `dist2` from a to a*. Everything that the search reports is an estimate.

For each r there are 32 models, on each of which a random descent seeks the least ratio of the inequality's two sides.
None of the reduction to scalars that a proof makes is used. The least ratio comes near 1 because c_b is nearly tight,
which says nothing of the constant 16.
"""

from dataclasses import dataclass

import numpy as np

from verify.arithmetic.intervals import Intervals
from verify.claims.claim import Statement
from verify.claims.crosschecks import Matrices
from verify.claims.scope import Scope
from verify.enclosures.intervals import Interval
from verify.errors import InputError
from verify.formula.evaluator import compiled
from verify.formula.parser import parse
from verify.formula.tree import Node, conjunction
from verify.paper.checks.vectors import BLUR, directions, rotated
from verify.paper.samples import Array, norms

MAX_R = 8
MODELS = 32  # for each r
CANDIDATES, ROUNDS = 48, 24  # weights tried on each model: at a time, and times
MEASURED = "gamma B eps m tau tau_max lam_minus lam_plus q beta x y R_star dist2".split()  # noqa: SIM905


@dataclass(frozen=True)
class Models:
    """Models that meet Assumption 2, along the first axis. The second axis is for weights."""

    mu: Array
    Lambda: Array
    parameters: dict[str, Array]

    def moments(self, a: Array) -> tuple[Array, Array]:
        """x = a'μ and y = a'Λa."""
        return np.vecdot(a, self.mu), np.vecdot(a @ self.Lambda, a)

    def on_sphere(self, formula: str, a: Array) -> Interval:
        """A formula in gamma, nu and v, at weights (a, 0) of norm B."""
        x, y = self.moments(a)
        margin = {"gamma": self.parameters["gamma"], "nu": x - self.parameters["eps"] * self.parameters["B"], "v": y}
        value: Interval = Intervals(_blurred(margin)).value(compiled(Scope.of(margin, {}).quantity(formula)))
        return value


@np.errstate(all="ignore")
def against_matrices(statement: Statement, *, seed: str) -> Matrices:
    """The least ratio of the conclusion's two sides that is found. Hypotheses on unmeasured variables are left out."""
    scope, rng = statement.scope().opened(MEASURED), np.random.default_rng(list(seed.encode()))
    show = scope.condition(statement.show)
    if parse(statement.show).op not in (">=", ">", "<=", "<") or not show.names <= set(MEASURED):
        raise InputError(f"check.matrices needs a conclusion that is one inequality in {', '.join(MEASURED)}")
    larger, smaller = map(compiled, show.args if show.op in (">=", ">") else show.args[::-1])
    hypotheses = [h for h in map(scope.condition, statement.assume) if h.names <= set(MEASURED)]
    models = _joined([random_models(r, rng) for r in range(1, MAX_R + 1)])
    ratio, count, at = _search(models, compiled(conjunction(*hypotheses)), larger, smaller, rng)
    return Matrices(
        models=MAX_R * MODELS,
        weights=count,
        max_r=MAX_R,
        failed=bool(ratio < 1),
        ratio=f"{max(ratio, -1e9):.6g}" if ratio < np.inf else "",
        at={word: f"{value:.6g}" for word, value in at.items()} if ratio < np.inf else {},
    )


def random_models(r: int, rng: np.random.Generator) -> Models:
    """MODELS models of rank r. Λ has a condition number of up to 10⁴, and m is up to 10 times its least deviation."""

    def powers(low: float, high: float) -> Array:
        return 10 ** rng.uniform(low, high, (MODELS, 1))

    spectrum = powers(-1, 1) * powers(0, 4) ** np.sort(rng.random((MODELS, r)))
    least, most = spectrum[:, :1], spectrum[:, -1:]
    m, B = np.sqrt(least) * powers(-2, 1), powers(-1, 1)
    eps = m / (1 + powers(-2, 2))
    tau = np.sqrt(most) * powers(-2, 1) * (rng.random((MODELS, 1)) < 0.5)
    parameters = {"gamma": 2 * B * (m - eps) / (1 + powers(-2, 2)), "B": B, "eps": eps, "m": m, "tau": tau}
    parameters |= {"tau_max": tau, "lam_minus": least, "lam_plus": most}
    return Models(m[..., None] * directions(rng, MODELS, 1, r), rotated(spectrum, rng), parameters)


def _joined(groups: list[Models]) -> Models:
    """All the models, with zeros in the coordinates that a smaller one lacks, so that one search serves them all."""

    def padded(array: Array, rows: bool) -> Array:
        missing = MAX_R - array.shape[-1]
        return np.pad(array, ((0, 0), (0, missing * rows), (0, missing)))

    return Models(
        np.concatenate([padded(group.mu, rows=False) for group in groups]),
        np.concatenate([padded(group.Lambda, rows=True) for group in groups]),
        {word: np.concatenate([group.parameters[word] for group in groups]) for word in groups[0].parameters},
    )


def minimisers(models: Models) -> Array:
    """The principal weights a* of least risk, for each model.

    On the sphere R is stationary where μ − tΛa is parallel to a, with t = −2F_v/F_ν. So a* is c(I + ρΛ)⁻¹μ for the ρ at
    which t = ρ/c, which bisection finds. Any better w that the search met would fail the claim.
    """
    identity, B = np.eye(models.mu.shape[-1]), models.parameters["B"]
    low, high = 1e-16 / models.parameters["lam_plus"], 1e16 / models.parameters["lam_minus"]
    for _ in range(60):
        rho = np.sqrt(low * high)
        direction = np.linalg.solve(identity + rho[..., None] * models.Lambda, models.mu.mT).mT.astype(np.float64)
        c = B / norms(direction)
        a: Array = c[..., None] * direction
        below = models.on_sphere("-2*dF_dv(gamma, nu, v)/dF_dnu(gamma, nu, v)", a).mid > rho / c
        low, high = np.where(below, rho, low), np.where(below, high, rho)
    return a


def _search(
    models: Models, admissible: Node, larger: Node, smaller: Node, rng: np.random.Generator
) -> tuple[float, int, dict[str, float]]:
    """The least ratio, how many admissible weights were tried, and the scalars at the worst.

    Each round tries steps of every size from each model's worst weights so far, and moves every other one to the
    sphere. The tail has one coordinate, the last, as only its norm matters.
    """
    a_star, B = minimisers(models), models.parameters["B"]
    R_star = models.on_sphere("F(gamma, nu, v)", a_star)
    present: Array = np.sign(models.Lambda.diagonal(axis1=1, axis2=2))[:, None]  # 1 at the model's own coordinates
    # Every other model has no tail, as a tight bound on the tail must not hide a wrong one on a.
    free = np.dstack([present, np.arange(len(B))[:, None, None] % 2])
    worst, count, odd = np.dstack([a_star, 0 * B]), 0, np.arange(CANDIDATES + 1) % 2 == 1
    for _ in range(ROUNDS):
        steps = free * rng.standard_normal((len(B), CANDIDATES + 1, MAX_R + 1))
        sizes = B * 10 ** rng.uniform(-4, 0.3, steps.shape[:-1])
        sizes[:, 0] = 0
        w = worst + steps * (sizes / norms(steps))[..., None]
        length = norms(w)
        w *= np.where((length > B) | odd, B / length, 1)[..., None]

        a, (x, y) = w[..., :-1], models.moments(w[..., :-1])
        scalars = {**models.parameters, "q": norms(a), "beta": abs(w[..., -1]), "x": x, "y": y}
        scalars["dist2"] = norms(a - a_star) ** 2
        intervals = Intervals({**_blurred(scalars), "R_star": R_star})
        top, bottom = intervals.value(larger), intervals.value(smaller)
        # Round-off counts in the claim's favour, so that the search is not drawn to it.
        usable = np.broadcast_to(intervals.truth(admissible)[0] & top.finite & (bottom.mid > bottom.rad), x.shape)
        ratios = np.where(usable, (top.mid + top.rad) / (bottom.mid - bottom.rad), np.inf)
        count += int(usable[:, 1:].sum())
        worst = np.take_along_axis(w, ratios.argmin(axis=1)[:, None, None], axis=1)
    place = np.unravel_index(ratios.argmin(), ratios.shape)
    at = {word: np.broadcast_to(values, ratios.shape)[place] for word, values in scalars.items()}
    return ratios[place], count, {"r": present[place[0]].sum(), **at, "R_star": R_star.mid[place[0], 0]}


def _blurred(scalars: dict[str, Array]) -> dict[str, Interval]:
    return {word: Interval(values, abs(values) * BLUR) for word, values in scalars.items()}
