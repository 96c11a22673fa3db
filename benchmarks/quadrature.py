"""F and both derivatives to 50 digits: our quadrature beside plain `mpmath.quad`, on the reference points.

Run: python benchmarks/quadrature.py
"""

import json
import time
from pathlib import Path

import mpmath

from verify.formula.decimals import rational
from verify.paper.functions.quadrature import integrate

DIGITS = 50
FUNCTIONS = ("F", "dF_dnu", "dF_dv")
POINTS = json.loads((Path(__file__).parents[1] / "tests" / "data" / "points.json").read_text())


def ours(point):
    """F and both derivatives by rampcert's quadrature."""
    arguments = [rational(point[word]) for word in ("gamma", "nu", "v")]
    return [integrate(function, *arguments, digits=DIGITS).value for function in FUNCTIONS]


@mpmath.workdps(DIGITS)
def plain(point):
    """Eq. 4, and its integrand differentiated in nu and in v."""
    gamma, nu, v = (mpmath.mpf(point[word]) for word in ("gamma", "nu", "v"))
    s = mpmath.sqrt(v)
    integrands = (
        lambda t: mpmath.ncdf((t - nu) / s),
        lambda t: -mpmath.npdf((t - nu) / s) / s,
        lambda t: -mpmath.npdf((t - nu) / s) * (t - nu) / (2 * v * s),
    )
    return [mpmath.quad(integrand, [0, gamma]) / gamma for integrand in integrands]


@mpmath.workdps(3 * DIGITS)
def is_wrong(point, values):
    """Whether a value misses the reference digits."""
    truths = [mpmath.mpf(point[function]) for function in FUNCTIONS]
    return any(abs(x - true) > abs(true) / 10 ** (DIGITS - 1) for x, true in zip(values, truths, strict=True))


def measure(method, points):
    """CPU milliseconds a point, with the nodes already computed, and the number of wrong points."""
    wrong = sum(is_wrong(point, method(point)) for point in points)
    started = time.process_time()
    for point in points:
        method(point)
    return 1000 * (time.process_time() - started) / len(points), wrong


def main():
    """Print the times and their ratio."""
    print(f"F and both derivatives, {DIGITS} digits; target: 3 times mpmath.quad")
    for label, points in (("ordinary", [p for p in POINTS if p["family"] == "ordinary"]), ("all", POINTS)):
        (our_time, our_wrong), (peer_time, peer_wrong) = measure(ours, points), measure(plain, points)
        print(
            f"{label:>8} {len(points):>3} points: ours {our_time:.2f} ms ({our_wrong} wrong), "
            f"mpmath.quad {peer_time:.1f} ms ({peer_wrong} wrong), ratio {peer_time / our_time:.1f}"
        )


if __name__ == "__main__":
    main()
