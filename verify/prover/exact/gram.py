"""A small semidefinite program in floating point, and rational roots near its solution."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from verify.arithmetic.rounding import simple_fraction
from verify.formula.decimals import exact_float
from verify.prover.budget import Work

Array = NDArray[np.float64]
MAX_STEPS, STEP, CENTRING, SETTLED, SINGULAR = 150, 1 / 2, 1 / 4, 1e-13, 1e-3


def roots(blocks: Sequence[Array], work: Work) -> list[list[list[fmpq]]]:
    """For each block, vectors v such that the ⟨block[i], v·vᵀ⟩ may cancel for every i, with positive weights."""
    factors, are_invertible = _factors(blocks, work)
    return [_roots_near(factor, are_invertible) for factor in factors]


def _factors(blocks: Sequence[Array], work: Work) -> tuple[list[Array], bool]:
    """An L for each block, such that the ⟨block[i], L·Lᵀ⟩ cancel; and whether every L is invertible. Empty if none.

    By affine scaling: each step is short in the metric of the present L, leans to the centre, and stays inside.
    A last row keeps the total trace as it is.
    """
    factors, left = [np.eye(block.shape[1]) for block in blocks], 1.0
    blocks = [np.concatenate([block, [factor]]) for block, factor in zip(blocks, factors, strict=True)]
    here = np.concatenate([factor.ravel() for factor in factors])
    target = np.append(np.zeros(len(blocks[0]) - 1), here.sum())
    for _ in range(MAX_STEPS):
        work.spend(60 * len(blocks) + len(target) ** 2 * len(here) // 2000)
        scaled = (factor.T @ block @ factor for factor, block in zip(factors, blocks, strict=True))
        matrix = np.hstack([block.reshape(len(target), -1) for block in scaled])
        step = CENTRING * here + np.linalg.lstsq(matrix, target - (1 + CENTRING) * matrix @ here, rcond=1e-15)[0]
        parts = np.split(step, np.cumsum([factor.size for factor in factors])[:-1])
        moves = [np.linalg.eigh(part.reshape(factor.shape)) for part, factor in zip(parts, factors, strict=True)]
        length = STEP / max(STEP, *(-sizes[0] for sizes, _ in moves))
        factors = [f @ axes * np.sqrt(1 + length * sizes) for f, (sizes, axes) in zip(factors, moves, strict=True)]
        left *= 1 - length
        if left < SETTLED:
            return factors, length == 1
        if length < 1e-6:
            break
    return factors if left < 1e-8 else [], False


def _roots_near(factor: Array, is_invertible: bool) -> list[list[fmpq]]:
    """Vectors whose squares have L·Lᵀ well inside their cone: L's columns, rounded, with their sums and differences.

    If the inequality is tight, L is singular and its range must be hit exactly. That is guessed to have a short basis.
    """
    axes, sizes, _ = np.linalg.svd(factor)
    rank = len(sizes) if is_invertible else int(sum(sizes > SINGULAR))
    if not rank:
        return []
    pivots = _pivots(axes[:, :rank])
    span = np.linalg.solve(axes[pivots, :rank].T, axes[:, :rank].T)
    basis = fmpq_mat([[simple_fraction(exact_float(x), 100) for x in row] for row in span])
    triangle = np.linalg.qr(factor[pivots].T, mode="r")
    rounded = np.round(triangle * 10 * rank / np.linalg.svd(triangle, compute_uv=False)[-1])
    roots = (fmpq_mat([[int(x) for x in row] for row in rounded]) * basis).tolist()
    pairs = ([x + side * y for x, y in zip(u, v, strict=True)] for u, v in combinations(roots, 2) for side in (1, -1))
    return [*roots, *pairs]


def _pivots(axes: Array) -> list[int]:
    """As many rows as there are columns, and far from dependent."""
    from scipy.linalg import qr

    return sorted(qr(axes.T, pivoting=True)[2][: axes.shape[1]])
