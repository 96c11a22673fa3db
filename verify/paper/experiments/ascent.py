"""Coordinate ascent on the dual of a convex piecewise-linear problem on the unit ball. It is not trusted.

Row i pays slope_i·(kink_i − s_i)₊ for s_i = A_i·w in [lower_i, upper_i]. The dual has a multiplier λ_i for each row and
ends in −‖v‖, with v = Σ λ_i A_i. That term is smoothed to −√(‖v‖² + smoothing²), since coordinate steps stall on its
corner at v = 0. The best λ_i, given the others, has a closed form.
"""

from math import inf, sqrt

import numpy as np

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
    for _ in range(SWEEPS):
        square, gained = float(v @ v) + floor, 0.0
        s = rows @ (v / sqrt(square))
        # The dual rises with λ_i while s_i is below `right`, and falls with it while s_i is above `left`.
        left = np.where(multipliers <= 0, upper, np.where(multipliers <= slope, kink, lower))
        right = np.where(multipliers < 0, upper, np.where(multipliers < slope, kink, lower))
        movable = np.flatnonzero(((s < right) | (s > left)) & nonzero)
        columns = (column[movable].tolist() for column in (multipliers, squares, lower, kink, upper, slope))
        for i, old, row_square, low, bend, high, cap in zip(movable.tolist(), *columns, strict=True):
            row = rows[i]
            along = float(row.dot(v))
            centre, across = (
                old - along / row_square,
                sqrt(max(square - along * along / row_square, floor) / row_square),
            )
            new = min(max(_reach(bend, row_square, centre, across), 0.0), cap)
            new = min(max(new, _reach(low, row_square, centre, across)), _reach(high, row_square, centre, across))
            if new == old or abs(new) > LARGEST:
                continue
            step, multipliers[i] = new - old, new
            v += step * row
            gained += abs(step * ((right if step > 0 else left).item(i) - along / sqrt(square)))
            square = max(square + step * (2 * along + step * row_square), floor)
        if gained < gain:
            break
    return v / sqrt(square)


def _reach(s: float, square: float, centre: float, across: float) -> float:
    """The multiplier at which a row of squared norm `square` has A·w = s. At `centre` it has A·w = 0."""
    if s * s >= square:
        return inf if s > 0 else -inf
    return centre + across * s / sqrt(square - s * s)
