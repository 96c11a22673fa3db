"""The falsifier beside what a user would try instead, each peer with as much CPU time as rampcert takes on that file.

The peers evaluate the claim in doubles, with every variable in a box that its simple bounds allow, at most 10 wide
on each side of 0. A report counts as a refutation if it is certified, and as a false alarm if the claim holds there.
"""

import time
from collections import Counter
from contextlib import suppress
from functools import reduce
from pathlib import Path

import hypothesis
import numpy as np
from flint import fmpq
from hypothesis import strategies
from scipy import optimize, special

from verify.claims.evidence import Outcome, judge
from verify.claims.problem import problem
from verify.falsifier.bounds import axes
from verify.falsifier.survey import counterexample
from verify.formula.evaluator import RING, Evaluator
from verify.formula.tree import COMPARISONS
from verify.jobs.inputs import load

DATA = Path(__file__).parent.parent / "tests" / "data"


def phi(z):
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


def Psi(z):
    return z * special.ndtr(z) + phi(z)


class Doubles(Evaluator):
    operations = RING | {
        "-": np.subtract,
        "/": np.divide,
        "^": np.power,
        "min": np.minimum,
        "max": np.maximum,
        "pi": lambda: np.pi,
        **{op: getattr(np, op) for op in ("sqrt", "exp", "log", "log2", "abs", "floor", "ceil")},
        "<": np.less,
        "<=": np.less_equal,
        ">": np.greater,
        ">=": np.greater_equal,
        "!=": np.not_equal,
        "==": np.isclose,
        "not": np.logical_not,
        "iff": np.equal,
        "if": np.where,
        "True": lambda: np.True_,
        "Phi": special.ndtr,
        "phi": phi,
        "where": lambda x, condition: np.where(condition, x, np.nan),
        "and": lambda *parts: reduce(np.logical_and, parts),
        "or": lambda *parts: reduce(np.logical_or, parts),
        "implies": lambda p, q: ~p | q,
        "window": lambda gamma, nu, v: (gamma, np.sqrt(v), -nu / np.sqrt(v), (gamma - nu) / np.sqrt(v)),
        "F": lambda w: w[1] / w[0] * (Psi(w[3]) - Psi(w[2])),
        "p": lambda w: special.ndtr(w[3]) - special.ndtr(w[2]),
        "dF_dv": lambda w: (phi(w[3]) - phi(w[2])) / (2 * w[0] * w[1]),
    }

    def special(self, formula):
        return np.float64(float(formula.label))


def box(task):
    ranges = []
    for axis in axes(task):
        fixed = [b for b in axis.bounds if b.value.op == b.side.op == "number"]
        low = max((float(b.value.label) for b in fixed if b.side.label > 0), default=-10)
        high = min((float(b.value.label) for b in fixed if b.side.label < 0), default=max(low, 0) + 10)
        ranges.append((low, low + 10_000 if axis.integer else high))
    return np.array(ranges)


def evaluation(task, xs):
    return Doubles({w: np.round(x) if w in task.integers else x for w, x in zip(task.variables, xs, strict=True)})


def violated(task, xs):
    doubles = evaluation(task, xs)
    finite = np.isfinite(sum(doubles.value(side) for part in task.parts for side in part.comparison.args))
    return np.broadcast_to(doubles.value(task.admissible) & ~doubles.value(task.show) & finite, xs.shape[1:])


def uniform(task, deadline):
    rng, (low, high) = np.random.default_rng(0), box(task).T
    while time.process_time() < deadline:
        xs = rng.uniform(low, high, (8192, len(low))).T
        if (hits := violated(task, xs)).any():
            return xs[:, hits.argmax()]
    return None


def with_hypothesis(task, deadline):
    found = []

    def ends(xs):
        if violated(task, np.array(xs)):
            found.append(np.array(xs))
        return bool(found) or time.process_time() > deadline

    options = hypothesis.settings(max_examples=10**9, database=None, phases=[hypothesis.Phase.generate])
    with suppress(hypothesis.errors.HypothesisException):
        hypothesis.find(strategies.tuples(*(strategies.floats(*ends) for ends in box(task))), ends, settings=options)
    return found[0] if found else None


def evolution(task, deadline):
    def margin(doubles, comparison):
        left, right = map(doubles.value, comparison.args)
        relative = (left - right) / (abs(left) + abs(right) + 1e-300)
        return -abs(relative) if comparison.op == "==" else relative * sum(COMPARISONS[comparison.op])

    def objective(xs):
        doubles = evaluation(task, xs)
        missed = sum(
            np.where(doubles.value(h), 0, 2 + (abs(margin(doubles, h)) if h.op in COMPARISONS else 0))
            for h in task.hypotheses
        )
        least = reduce(np.minimum, (margin(doubles, part.comparison) for part in task.parts))
        return np.nan_to_num(np.where(missed > 0, missed, least) - 5 * violated(task, xs), nan=100)

    def stop(intermediate_result):
        return intermediate_result.fun < -2 or time.process_time() > deadline

    rng = np.random.default_rng(0)
    while time.process_time() < deadline:
        options = {"vectorized": True, "updating": "deferred", "polish": False, "callback": stop, "rng": rng, "tol": 0}
        if (best := optimize.differential_evolution(objective, box(task), **options)).fun < -2:
            return best.x
    return None


def outcome(task, xs):
    if xs is None:
        return "nothing"
    point = {w: fmpq(*float(x).as_integer_ratio()) for w, x in evaluation(task, xs).point.items()}
    return "refuted" if judge(task, point) is Outcome.FAILED else "false alarms"


if __name__ == "__main__":
    np.seterr(all="ignore")
    for file in ("false-claims", "own-false-claims", "true-claims"):
        tasks = [problem(claim.statement) for claim in load([DATA / f"{file}.toml"]).select([])]
        started = time.process_time()
        refuted = sum(counterexample(task) is not None for task in tasks)
        seconds = time.process_time() - started
        print(f"{file}: {len(tasks)} claims, {seconds:.1f} s\n  {'rampcert':16} refuted {refuted}")
        for peer in (uniform, with_hypothesis, evolution):
            counts, end = Counter(), time.process_time() + seconds
            for index, task in enumerate(tasks):  # time that one claim does not need passes to the next
                now = time.process_time()
                counts[outcome(task, peer(task, now + (end - now) / (len(tasks) - index)))] += 1
            print(f"  {peer.__name__:16} refuted {counts['refuted']}, false alarms {counts['false alarms']}")
