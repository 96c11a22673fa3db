"""Where F and its derivatives are compared with quadrature: also where plain quadrature is silently wrong."""

from collections.abc import Iterator
from random import Random

from flint import fmpq

from verify.arithmetic.sampling import RANDOM_PER_ROUND, random_size


def points(function: str, rng: Random) -> Iterator[tuple[str, tuple[fmpq, ...]]]:
    """One round of the function's arguments: a few random points, and a hard one of each family."""
    for family, gamma, nu, s in _margins(rng):
        if function == "radial_slope":  # at radius q, ν = dq and √v = σq
            scale = random_size(rng, -1, 1) if family == "random" else random_size(rng, -6, 6)
            yield family, (gamma, nu * scale, s * scale, 1 / scale)
        else:
            # Far out, a closed form cancels beyond any precision unless √v is exact.
            yield family, (gamma, nu, s if family == "random" else s * s)


def _margins(rng: Random) -> Iterator[tuple[str, fmpq, fmpq, fmpq]]:
    """A family, γ, ν and √v."""

    def size(low: int, high: int) -> fmpq:
        return random_size(rng, low, high)

    def signed(low: int, high: int) -> fmpq:
        return rng.choice([-1, 1]) * size(low, high)

    for _ in range(RANDOM_PER_ROUND):
        yield "random", size(-1, 1), signed(-1, 1), size(-1, 1)
    gamma, s, tiny, huge = size(-1, 1), size(-1, 1), size(-30, -1), size(1, 30)
    yield "right tail", gamma, gamma + s * size(1, rng.choice([2, 6, 30])), s
    yield "left tail", gamma, -s * size(1, rng.choice([2, 6, 30])), s
    yield "tiny v", gamma, gamma * fmpq(rng.randint(-500, 1500), 1000), tiny
    yield "near a kink", gamma, rng.choice([0, 1]) * gamma + tiny * signed(-2, 2), tiny
    yield "on a kink", gamma, rng.choice([0, 1]) * gamma, size(-30, 30)
    yield "huge v", gamma, huge * signed(-3, 1), huge
    yield "tiny gamma", size(-60, -2), signed(-2, 1), s
    yield "near gamma/2", gamma, gamma / 2 + signed(-70, -2), size(-3, 3)
    yield "at gamma/2", gamma, gamma / 2, size(-10, 10)
    yield "any scale", size(-20, 20), signed(-20, 20), size(-20, 20)
