"""Gaussian expectations to 50 digits: `expect`, which is rigorous, beside `mpmath.quad`, which is told the kinks.

Run: python benchmarks/expectations.py
"""

import time

import mpmath

import verify

DIGITS = 50
POINTS = [(f"{k / 4 - 2}", f"{0.3 + k / 7:.2f}") for k in range(16)]  # a mean and a standard deviation
LOSSES = {  # as a formula, as a function, and its kinks
    "sigmoid": ("1/(1 + exp(t))", lambda t: 1 / (1 + mpmath.exp(t)), []),
    "logistic": ("log(1 + exp(-t))", lambda t: mpmath.log1p(mpmath.exp(-t)), []),
    "squared hinge": ("max(0, 1 - t)^2", lambda t: max(0, 1 - t) ** 2, [1]),
    "smoothstep": (
        "1 - 3*min(1, max(0, t))^2 + 2*min(1, max(0, t))^3",
        lambda t: 1 - 3 * (u := min(1, max(0, t))) ** 2 + 2 * u**3,
        [0, 1],
    ),
}


def ours(loss, mean, spread):
    """The digits that `expect` gives for the mean of a loss."""
    values = {"loss(t)": loss[0], "m": mean, "s": spread}
    return verify.evaluate("expect(loss(m + s*Z), Z)", digits=DIGITS, setting="none", set=values)


@mpmath.workdps(DIGITS)
def plain(loss, mean, spread):
    """The estimate that `mpmath.quad` gives for the same mean."""
    m, s = mpmath.mpf(mean), mpmath.mpf(spread)
    ends = [-mpmath.inf, *((kink - m) / s for kink in loss[2] or [m]), mpmath.inf]
    return mpmath.quad(lambda z: loss[1](m + s * z) * mpmath.npdf(z), ends)


def measure(method, loss):
    """CPU milliseconds a point, with the nodes already computed, and the values."""
    method(loss, "0.1", "1.1")
    started = time.process_time()
    values = [method(loss, *point) for point in POINTS]
    return 1000 * (time.process_time() - started) / len(POINTS), values


if __name__ == "__main__":
    for title, loss in LOSSES.items():
        (fast, digits), (slow, estimates) = measure(ours, loss), measure(plain, loss)
        with mpmath.workdps(2 * DIGITS):
            wrong = sum(
                abs(x / mpmath.mpf(y) - 1) > 10.0 ** (2 - DIGITS) for x, y in zip(estimates, digits, strict=True)
            )
        print(f"{title:14} {fast:6.1f} ms; mpmath.quad {slow:6.1f} ms, {wrong} off; ratio {slow / fast:.1f}")
