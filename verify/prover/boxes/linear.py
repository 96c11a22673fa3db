"""The linearised problem on a cell. It only suggests multipliers and points, so nothing here needs to be rigorous."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.boxes.cells import Cell, Spot
from verify.kernel.boxes.forms import Form, derivative
from verify.prover.boxes.splitting import HUGE, midpoint, simplest

MAX_BASES = 60  # that are tried for vertices


class Vertex(NamedTuple):
    """Multipliers of some constraints that level the Lagrangian along as many variables."""

    bound: arb  # the least value of the linearised Lagrangian on the cell
    multipliers: dict[int, arb]
    levelled: tuple[str, ...]
    slopes: dict[str, arb]


def vertices(objective: Form, constraints: Sequence[Form], cell: Cell) -> list[Vertex]:
    """The vertices of the dual linear program, best first. An unbounded cell has none."""
    if not all(radius.is_finite() for radius in cell.radii.values()):
        return []
    words = list(cell.radii)
    values = [cell.spot.of(form).mid() for form in (*constraints, objective)]
    slopes = [{w: cell.spot.of(derivative(form, w)).mid() for w in words} for form in (*constraints, objective)]
    bases = (
        (rows, columns)
        for size in range(len(words) + 1)
        for rows in combinations(range(len(constraints)), size)
        for columns in combinations(words, size)
    )
    found = []
    for rows, columns in islice(bases, MAX_BASES):
        solution = _solve([[slopes[j][w] for j in rows] for w in columns], [slopes[-1][w] for w in columns])
        if solution is not None and all(1 / HUGE < x < HUGE for x in solution):
            weights = dict(zip(rows, solution, strict=True))
            rest = {w: slopes[-1][w] - sum(x * slopes[j][w] for j, x in weights.items()) for w in words}
            bound = values[-1] - sum(x * values[j] for j, x in weights.items())
            bound -= sum(abs(rest[w]) * cell.radii[w] for w in words)
            if bound.is_finite():
                found.append(Vertex(bound.mid(), weights, columns, rest))
    return sorted(found, key=lambda vertex: -vertex.bound)


def multipliers(duals: Sequence[Vertex]) -> Iterator[dict[int, fmpq]]:
    """Rational multipliers to try: the best vertex's; then, as a slope of 0 shows nothing, the mean of the best two."""
    slack = fmpq(1, 2 ** min(ctx.prec // 2, 400))  # short numbers keep a tree short
    for count in range(1, min(2, len(duals)) + 1):
        mean: dict[int, fmpq] = {}
        for vertex in duals[:count]:
            for j, x in vertex.multipliers.items():
                mean[j] = mean.get(j, 0) + x.fmpq() / count
        if mean:
            yield {j: simplest(x * (1 - slack), x * (1 + slack)) for j, x in mean.items()}


def corner(vertex: Vertex, constraints: Sequence[Form], cell: Cell, inset: fmpq) -> dict[str, fmpq] | None:
    """The point where the linearised problem is least, just inside the cell and the binding constraints; or None."""
    point = dict(cell.spot.point)
    for word, slope in vertex.slopes.items():
        if word not in vertex.levelled and not slope.contains(0):
            point[word] += (cell.box[word][slope < 0] - point[word]) * (1 - inset)
    binding = [constraints[j] for j in vertex.multipliers]
    for _ in range(12):  # Newton's method
        spot = Spot(point)
        jacobian = [[spot.of(derivative(form, w)) for w in vertex.levelled] for form in binding]
        slacks = [sum(abs(x) * cell.radii[w] for x, w in zip(row, vertex.levelled, strict=True)) for row in jacobian]
        errors = [spot.of(form) - slack * inset for form, slack in zip(binding, slacks, strict=True)]
        if all(2 * abs(error) < slack * inset for error, slack in zip(errors, slacks, strict=True)):
            return point
        if (steps := _solve(jacobian, errors)) is None:
            break
        for word, step in zip(vertex.levelled, steps, strict=True):
            if not abs(step) < 4 * cell.radii[word] or (moved := midpoint(point[word] - step)) is None:
                return None
            point[word] = moved
    return None


def _solve(matrix: list[list[arb]], column: list[arb]) -> list[arb] | None:
    if not column:
        return []
    solution = arb_mat(matrix).solve(arb_mat([[x] for x in column]), nonstop=True).entries()
    return [x.mid() for x in solution] if all(x.is_finite() for x in solution) else None
