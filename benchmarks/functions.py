"""The random grid of a claim in each function beside a python-flint loop: admissible points a second on one core.

Both draw x, check the hypotheses and decide the inequality. The Taylor tables are built before the clock starts.
"""

import random
import time

from flint import arb, ctx

from verify.claims.claim import Statement
from verify.claims.problem import problem
from verify.falsifier.survey import random_block

# For each function: the range of x, a true claim, and that claim for the loop.
CLAIMS = {
    "log10": (0, 20, "log10(x) <= x/6", lambda x: x.log() / arb.const_log10() <= x / 6),
    "sin": (0, 20, "sin(x) <= x", lambda x: x.sin() <= x),
    "cos": (0, 20, "cos(x) >= 1 - x", lambda x: x.cos() >= 1 - x),
    "tan": (0, 1.5, "tan(x) >= x", lambda x: x.tan() >= x),
    "asin": (0, 1, "asin(x) >= x", lambda x: x.asin() >= x),
    "atan": (0, 20, "atan(x) <= x", lambda x: x.atan() <= x),
    "sinh": (0, 20, "sinh(x) >= x", lambda x: x.sinh() >= x),
    "cosh": (0, 20, "cosh(x) >= x", lambda x: x.cosh() >= x),
    "tanh": (0, 20, "tanh(x) <= x", lambda x: x.tanh() <= x),
    "atanh": (0, 1, "atanh(x) >= x", lambda x: x.atanh() >= x),
    "lambertw": (0, 20, "lambertw(x) <= x", lambda x: x.lambertw() <= x),
    "erf": (0, 20, "erf(x) <= 2*x", lambda x: x.erf() <= 2 * x),
    "Phi_inv": (0, 1, "Phi_inv(x) <= 1/(1 - x)", lambda x: (2 * x - 1).erfinv() * arb(2).sqrt() <= 1 / (1 - x)),
    "Gamma": (0, 20, "Gamma(x) >= 0.88", lambda x: x.gamma() >= 0.88),
    "digamma": (0, 20, "digamma(x) <= x", lambda x: x.digamma() <= x),
}


def flint_loop(low, high, holds, count):
    ctx.prec, rng = 64, random.Random(1)
    return sum(low < (x := arb(rng.uniform(low, high))) < high and holds(x) for _ in range(count))


def rampcert(low, high, show, count):
    task = problem(Statement(variables=("x",), assume=(f"{low} < x < {high}",), show=show))
    return sum(random_block(task, "1", block, 100_000).admissible for block in range(count // 100_000))


def rate(loop, *arguments):
    started = time.thread_time()  # NumPy's idle BLAS threads spin for a while after the import
    return loop(*arguments) / (time.thread_time() - started)


if __name__ == "__main__":
    print(f"{'':10}{'rampcert':>12}{'python-flint':>14}{'ratio':>8}")
    for function, (low, high, show, holds) in CLAIMS.items():
        rampcert(low, high, show, 100_000)
        ours, flint = rate(rampcert, low, high, show, 1_000_000), rate(flint_loop, low, high, holds, 20_000)
        print(f"{function:10}{ours:12,.0f}{flint:14,.0f}{ours / flint:8.1f}")
