"""The cost of enclosing each of the paper's constants to 12 digits, beside SciPy's estimate. All figures are CPU time.

The estimate is differential evolution on the same ratio, evaluated in doubles. It certifies nothing.

    python benchmarks/sharp.py
"""

import math
import time

from scipy.optimize import differential_evolution
from scipy.stats import norm

import verify

CASES = [
    ("theorem-3.1.deletion", {}, ""),
    ("theorem-3.1.deletion", {"tau": 2}, ""),
    ("theorem-3.1.deletion", {"tau": 2, "r": 2}, ""),
    ("theorem-3.1.tail", {}, ""),
    ("theorem-4.1.growth", {}, ""),
    ("theorem-4.1.growth", {}, "c_a"),
    ("theorem-4.1.growth", {"r": 2}, ""),
    ("theorem-4.1.scalar", {}, ""),
    ("corollary-1", {}, ""),
    ("eq-16", {}, ""),
]


def estimated_deletion_factor() -> float:
    """At the baseline, where the true factor is 2.38655545296."""

    def risk(a: float, b: float) -> float:
        nu, s = 2 * a - math.hypot(a, b) / 4, math.hypot(a, 0.15 * b)
        return float(s * sum(k * (z * norm.cdf(z) + norm.pdf(z)) for k, z in ((1, (1 - nu) / s), (-1, -nu / s))))

    c_b, local = float(verify.evaluate("c_b")), float(verify.evaluate("R_star + Delta"))

    def ratio(w: list[float]) -> float:
        a, b = w
        admissible = a * a + b * b <= 1 and b > 0 and risk(a, b) <= local
        return (risk(a, b) - risk(a, 0)) / (c_b * b * b) if admissible else 1e3

    return float(differential_evolution(ratio, [(0.25, 1), (0, 1)], rng=0, polish=False).fun)


def main() -> None:
    """Print the ends, the boxes and the time of each case, and then SciPy's estimate."""
    verify.sharp("corollary-1", digits=1, factor_only=True)  # imports
    for id, model, constant in CASES:
        started = time.process_time()
        result = verify.sharp(id, set=model, constant=constant, factor_only=True).results[0]
        seconds, label = (
            time.process_time() - started,
            " ".join([id, *(f"{k}={x}" for k, x in model.items()), constant]),
        )
        assert result.factor and result.sharpness
        ends = f"{result.factor.lower:>18} {result.factor.upper:>18}"
        print(f"{label:34} {ends} {result.sharpness.boxes:6} boxes {seconds:6.2f} s")
    started = time.process_time()
    estimate = estimated_deletion_factor()
    print(f"SciPy's estimate of the first: {estimate:.12g}, in {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
