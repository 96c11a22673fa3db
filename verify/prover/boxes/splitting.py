"""Where to cut a cell. Any cut is sound; a good one saves work."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from flint import arb, fmpq

from verify.formula.evaluator import Point
from verify.kernel.boxes.cells import Cell, Side
from verify.kernel.boxes.forms import Form, derivative

MAX_ASPECT = 1000  # between the widest side of a cell and the one that is cut
MAX_EXPONENT = 2000  # of a power of 2 that is squared for the next cut of a half-line
HUGE = fmpq(10) ** 1000


def best_cut(cell: Cell, words: Sequence[str], margin: Form, constraints: Sequence[Form]) -> tuple[str, fmpq]:
    """Choose one of these variables, whose sides must be more than a point, and a value inside its side."""
    word = _most_doubtful(cell, words, margin, constraints) if words[1:] else words[0]
    low, high = cell.box[word]
    if low is not None and (far := _far_cut(low, high)):
        return word, far
    if high is not None and (far := _far_cut(-high, None if low is None else -low)):
        return word, -far
    if low is None or high is None:
        return word, cell.spot.point[word]
    return word, simplest((2 * low + high) / 3, (low + 2 * high) / 3)


def _far_cut(low: fmpq, high: fmpq | None) -> fmpq | None:
    """A power of 2 that halves the exponent's range, if the side is positive and spans many orders of magnitude."""
    if low <= 0:
        return None
    first = low.p.bit_length() - low.q.bit_length()
    if high is None:
        return fmpq(2) ** (2 * first) if 16 < first < MAX_EXPONENT else None
    last = high.p.bit_length() - high.q.bit_length()
    return fmpq(2) ** ((first + last) // 2) if last - first > 5 else None


def _most_doubtful(cell: Cell, words: Sequence[str], margin: Form, constraints: Sequence[Form]) -> str:
    """The variable in which the margin's slope is least certain and the constraints move most; else the widest."""
    extents = {word: _extent(cell.box[word], cell.whole[word]) for word in words}
    widest = max(extents, key=extents.__getitem__)
    slopes = {word: cell.range(derivative(margin, word)) for word in words}
    scores = _shares({word: high - low for word, (low, high) in slopes.items()}, cell)
    if not scores:
        return widest
    weight = 2 if cell.spot.of(margin) < 0 else 0.5  # where the margin is negative, only a constraint can help
    for form in constraints:
        for word, share in _shares({w: abs(cell.spot.of(derivative(form, w))) for w in scores}, cell).items():
            scores[word] += weight * share / len(constraints)
    best = max(scores, key=scores.__getitem__)
    return best if MAX_ASPECT * extents[best] > extents[widest] else widest


def _shares(rates: Mapping[str, arb], cell: Cell) -> dict[str, float]:
    changes = {word: rate * cell.radii[word] for word, rate in rates.items()}
    total = sum(changes.values(), arb(0))
    return {word: float(change / total) for word, change in changes.items()} if total.is_finite() and total > 0 else {}


def _extent(side: Side, whole: Side) -> float:
    """The width of a side, as a share of the whole. A half-line counts for less the farther out it starts."""
    low, high = side
    if low is None or high is None:
        end = high if low is None else low
        return 2.0 if end is None else 1 / (1 + float(abs(arb(end)).log1p()))
    scale = 1 + abs(low) + abs(high) if whole[0] is None or whole[1] is None else whole[1] - whole[0]
    return float(arb((high - low) / scale))


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the least denominator in [low, high]. Cutting there lays faces through points such as w*."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    whole = low.floor()
    return fmpq(low.ceil()) if low.ceil() <= high else whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))


def midpoint(x: arb) -> fmpq | None:
    """A ball's midpoint, or None if it is not finite or too long to write out. On such a one FLINT may abort."""
    middle = x.mid()
    return middle.fmpq() if x.is_finite() and (middle.is_zero() or 1 / HUGE < abs(middle) < HUGE) else None


def plain_corners(cell: Cell) -> Iterator[Point]:
    """Corners with short coordinates, where an infimum often sits."""
    ends = [[x for x in side if cell.is_plain(word, x)] for word, side in cell.box.items()]
    return (dict(zip(cell.box, values, strict=True)) for values in islice(product(*ends), 16))


def close_up(cell: Cell, corner: Point, scale: fmpq) -> Cell:
    """The bounded cell, shrunk by `scale` towards a corner."""
    box = {
        word: (x + (cell.box[word][0] - x) * scale, x + (cell.box[word][1] - x) * scale) for word, x in corner.items()
    }
    return Cell(box, cell.whole)
