"""Coordinate ascent on the dual of a convex piecewise-linear problem on the unit ball. It is not trusted.

Row i pays slope_i·(kink_i − s_i)₊ for s_i = A_i·w in [lower_i, upper_i]. The dual has a multiplier λ_i for each row and
ends in −‖v‖, with v = Σ λ_i A_i. That term is smoothed to −√(‖v‖² + smoothing²), since coordinate steps stall on its
corner at v = 0. The best λ_i, given the others, has a closed form.
"""

from math import sqrt

import numpy as np
from scipy.linalg.blas import daxpy, ddot

from verify.paper.samples import Array

SWEEPS = 400  # at most, for one call
LARGEST = 1e12  # A larger multiplier is not taken: its row's interval misses the ball, or nearly.


def ascend(
    rows: Array,
    squares: Array,
    limits: tuple[Array, Array, Array],
    slope: Array,
    multipliers: Array,
    gain: float,
    smoothing: float,
) -> Array:
    """Improve `multipliers` in place until a sweep gains less than about `gain`, and return w.

    `limits` are lower, kink and upper. A sweep tests all rows at once, and steps through the few that can improve.
    """
    lower, kink, upper = limits
    v: Array = multipliers @ rows
    floor, nonzero = smoothing * smoothing, squares > 0
    per_row = np.array([squares, slope, *(_cotangents(limit, squares) for limit in limits)])
    for _ in range(SWEEPS):
        square, gained = float(v @ v) + floor, 0.0
        s = rows @ (v / sqrt(square))
        # The dual rises with λ_i while s_i is below `right`, and falls with it while s_i is above `left`.
        left = np.where(multipliers <= 0, upper, np.where(multipliers <= slope, kink, lower))
        right = np.where(multipliers < 0, upper, np.where(multipliers < slope, kink, lower))
        movable = np.flatnonzero(((s < right) | (s > left)) & nonzero)
        columns = movable.tolist(), multipliers[movable].tolist(), *per_row[:, movable].tolist()
        for i, old, row_square, cap, low, bend, high in zip(*columns, strict=True):
            row = rows[i]
            along = ddot(row, v)
            # The multiplier centre + across·cot θ puts w at the angle θ to the row. No min or max: they are slow.
            centre, rest = old - along / row_square, square - along * along / row_square
            across = sqrt((rest if rest > floor else floor) / row_square)
            new, least, most = centre + across * bend, centre + across * low, centre + across * high
            new = 0.0 if new < 0 else cap if new > cap else new
            new = most if new > most else least if new < least else new
            if new == old or abs(new) > LARGEST:
                continue
            step, multipliers[i] = new - old, new
            v = daxpy(row, v, len(v), step)
            gained += abs(step * ((right if step > 0 else left).item(i) - along / sqrt(square)))
            square += step * (2 * along + step * row_square)
            square = square if square > floor else floor
        if gained < gain:
            break
    return v / sqrt(square)


@np.errstate(all="ignore")
def _cotangents(s: Array, squares: Array) -> Array:
    """The cotangent of the angle to each row at which a unit w has A·w = s; infinite if there is none."""
    return np.where(s * s < squares, s / np.sqrt(squares - s * s), np.where(s > 0, np.inf, -np.inf))
