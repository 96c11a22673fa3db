"""The fast solver against the paper's 12-start SLSQP, and the cost of certifying Table 1. All figures are CPU time.

Both solvers see each sample in turn. With all 20 repetitions this takes about two minutes.

    python benchmarks/experiments.py [REPETITIONS]
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import TypeVar

from threadpoolctl import threadpool_limits

from verify.paper.experiments.case import loss_of, sample_of, seed_of
from verify.paper.experiments.design import cases, design
from verify.paper.experiments.gap_search import search
from verify.paper.experiments.replay import least_risk_bound
from verify.paper.experiments.slsqp import fit_ramp
from verify.paper.experiments.solver import minimise
from verify.paper.experiments.trials import MISS
from verify.paper.samples import ramp_risk

T = TypeVar("T")


def main(repetitions: int) -> None:
    """Time both solvers on every setting, and the gap search and replay on Table 1."""
    seconds, seed, drops = Counter[str](), design().seed, []

    def timed(label: str, function: Callable[..., T], *arguments: object) -> T:
        started = time.process_time()
        result = function(*arguments)
        seconds[label] += time.process_time() - started
        return result

    settings = [case for case in cases(None, {}) if not case.control]
    for case, repetition in product(settings, range(repetitions)):
        sample = sample_of(case, seed, repetition)
        theirs = timed("SLSQP", fit_ramp, sample, *loss_of(case), seed_of(case, seed, repetition) + 50_000).weights
        ours = timed("fast solver", minimise, sample, *loss_of(case))
        drops.append(ramp_risk(theirs, sample, *loss_of(case)[:2]) - ramp_risk(ours, sample, *loss_of(case)[:2]))
        if case.sweep == "sample size":
            _, tree = timed("Table 1, gap search", search, sample, *loss_of(case), ours)
            timed("Table 1, replay", least_risk_bound, sample, *loss_of(case), tree)

    for label, total in seconds.items():
        print(f"{label:20} {total:7.2f} s")
    lower, higher = sum(drop > MISS for drop in drops), sum(drop < -MISS for drop in drops)
    ratio = seconds["SLSQP"] / seconds["fast solver"]
    print(f"The fast solver is {ratio:.0f} times faster; of {len(drops)} risks, {lower} are lower and {higher} higher.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if sys.argv[1:] else design().repetitions)
