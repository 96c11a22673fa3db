"""Weights that make columns add up to 0. A linear program in floating point picks the columns, and FLINT solves."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from flint import fmpq, fmpq_mat

from verify.prover.budget import Work
from verify.prover.exact.columns import Column
from verify.prover.exact.laurent import Monomials

MAX_PIVOTS, NEGLIGIBLE = 6000, 1e-11
FEW_COLUMNS = 4  # which are first tried as they are, so that a simple claim need not load SciPy
TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def weights(columns: Sequence[Column], monomials: Monomials, work: Work) -> dict[Column, fmpq] | None:
    """Weights with which some of the columns add up to 0, or None.

    Only an equation's may be negative, and those of the strictly positive columns add up to 1.
    """
    columns = _cancellable(columns, work)
    strict = {column for column in columns if column.fact.op == ">" and monomials.is_positive(column.monomial)}
    if not strict:
        return None
    if len(columns) <= FEW_COLUMNS and (found := _solved(columns, strict, work)):
        return found
    chosen = _chosen(columns, strict, work)
    return None if chosen is None else _solved(chosen, strict, work)


def _cancellable(columns: Sequence[Column], work: Work) -> Sequence[Column]:
    """The columns without those that have a term which no other could cancel."""
    signs = {
        fact: [(term, 0 if fact.op == "==" else 1 if c > 0 else -1) for term, c in fact.polynomial.items()]
        for fact in {column.fact for column in columns}
    }
    while True:
        counts = Counter([(term + monomial, sign) for fact, monomial in columns for term, sign in signs[fact]])
        work.spend(counts.total())
        lone = {
            row
            for (row, sign), count in counts.items()
            if (not (counts[row, -sign] or counts[row, 0]) if sign else count + counts[row, 1] + counts[row, -1] == 1)
        }
        kept = [column for column in columns if lone.isdisjoint(t + column.monomial for t in column.fact.polynomial)]
        if len(kept) >= 0.9 * len(columns):
            return kept
        columns = kept


def _chosen(columns: Sequence[Column], strict: set[Column], work: Work) -> list[Column] | None:
    """The columns of a short solution, the heaviest first."""
    from scipy.optimize import linprog  # slow to load, and an audit of stored certificates never needs it
    from scipy.sparse import csc_array

    rows: dict[int, int] = {}  # row 0 adds up the weights of the strict columns
    entries = [(0, j, 1.0) for j, column in enumerate(columns) if column in strict]
    for j, (fact, monomial) in enumerate(columns):
        entries += [(rows.setdefault(term + monomial, len(rows) + 1), j, c) for term, c in fact.floats]
    work.spend(2500 + 2 * len(entries))
    row, column, value = zip(*entries, strict=True)
    pivot = 5 + len(entries) // 200
    result = linprog(
        [0 if fact.op == "==" else 1 + len(fact.polynomial) for fact, _ in columns],
        A_eq=csc_array((value, (row, column)), shape=(len(rows) + 1, len(columns))),
        b_eq=np.eye(1, len(rows) + 1)[0],
        bounds=np.array([(-np.inf if fact.op == "==" else 0, np.inf) for fact, _ in columns]),
        method="highs-ds",
        options={"maxiter": min(MAX_PIVOTS, 1 + work.left // pivot), **TOLERANCES},
    )
    work.spend(result.nit * pivot)
    if result.status:
        return None
    return [columns[j] for j in np.argsort(-abs(result.x), kind="stable") if abs(result.x[j]) > NEGLIGIBLE]


def _solved(columns: Sequence[Column], strict: set[Column], work: Work) -> dict[Column, fmpq] | None:
    """The exact weights that elimination gives, if there are some and their signs are allowed."""
    work.spend(len(columns) ** 3 // 20)
    rows = {m: i for i, m in enumerate({term + monomial for fact, monomial in columns for term in fact.polynomial}, 1)}
    last = len(columns)
    matrix = fmpq_mat(len(rows) + 1, last + 1)
    matrix[0, last] = 1
    for j, column in enumerate(columns):
        matrix[0, j] = int(column in strict)
        for term, c in column.fact.polynomial.items():
            matrix[rows[term + column.monomial], j] = c
    reduced, rank = matrix.rref()
    pivots = [next(j for j in range(i, last + 1) if reduced[i, j]) for i in range(rank)]
    if last in pivots:
        return None
    found = {columns[j]: reduced[i, last] for i, j in enumerate(pivots) if reduced[i, last]}
    return found if all(weight > 0 or column.fact.op == "==" for column, weight in found.items()) else None
