"""Random exact numbers for comparisons with quadrature."""

from random import Random

from flint import fmpq

RANDOM_PER_ROUND = 5  # ordinary points, beside one of each hard kind


def random_size(rng: Random, low: int, high: int) -> fmpq:
    """A four-digit decimal between 10^low and 10^high, about uniform in its logarithm."""
    return fmpq(rng.randint(1000, 9999), 1000) * fmpq(10) ** rng.randrange(low, high)
