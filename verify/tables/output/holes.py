"""Where a formula has no value between two rows of a sweep, as at a pole, so that no line should join them.

The formula's domain is tested on intervals. This serves only the drawing: where they cannot tell, there is no hole.
It does not look inside a sum, an integral or a root.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verify.arithmetic.intervals import Intervals
from verify.enclosures.intervals import Interval
from verify.formula.domain import defined, is_integer
from verify.formula.evaluator import Point, compiled, decompiled
from verify.formula.tree import TRUE, Node, conjuncts, number, rewrite, substitute

PARTS, LEVELS, MOST_OPEN = 32, 6, 64  # an open piece is cut into PARTS, LEVELS times, while so few are open
PROBE = 0.381966  # of the way between two rows: seldom a special point


def holes(formula: Node, fixed: Point, along: str, places: Sequence[float]) -> list[int]:
    """Each i such that a compiled formula has a hole between places[i - 1] and places[i].

    That a number must be whole is no hole, or no curve in n would be drawn.
    """
    of_one = compiled(substitute(decompiled(formula), {word: number(value) for word, value in fixed.items()}))
    conditions = conjuncts(rewrite(defined(decompiled(of_one)), _unless_whole))
    found = set[int]()
    with np.errstate(all="ignore"):
        starts, widths = np.array(places[:-1]), np.diff(places)
        for domain in (compiled(condition) for condition in conditions if along in condition.names):
            throughout, _ = _truth(domain, along, starts + widths / 2, widths / 2)
            readable = np.logical_or(*_truth(domain, along, starts + widths * PROBE, 0 * widths))
            suspect = np.flatnonzero(readable & ~throughout)
            found |= {int(i) + 1 for i in suspect if _has_hole(domain, along, starts[i], widths[i])}
    return sorted(found)


def _unless_whole(part: Node) -> Node:
    return TRUE if part.op == "==" and part is is_integer(part.args[1]) else part


def _has_hole(domain: Node, along: str, start: float, width: float) -> bool:
    """Whether it fails on a piece, or stays open on one that open pieces do not link to an end."""
    pieces, count = np.zeros(1, int), 1
    while count < PARTS**LEVELS and 0 < len(pieces) <= MOST_OPEN:
        pieces, count = (PARTS * pieces[:, None] + np.arange(PARTS)).ravel(), count * PARTS
        step = width / count
        holds, fails = _truth(domain, along, start + (pieces + 0.5) * step, np.full(len(pieces), step * 0.501))
        if fails.any():
            return True
        pieces = pieces[~holds]
    missing_before = pieces - np.arange(len(pieces))
    return bool(np.any((missing_before > 0) & (missing_before < count - len(pieces))))


def _truth(domain: Node, along: str, middles: Any, radii: Any) -> tuple[Any, Any]:
    holds, fails = _AnyOrder({along: Interval(middles, radii)}).truth(domain)
    return np.broadcast_to(holds, middles.shape), np.broadcast_to(fails, middles.shape)


class _AnyOrder(Intervals):
    """Any part may settle a connective, so that the edge between two branches of an `if` is not left open."""

    def _connect(self, condition: Node) -> tuple[Any, Any]:
        holds, fails = super()._connect(condition)
        if condition.op in ("or", "implies"):
            holds = holds | self.truth(condition.args[-1])[0]
        return holds, fails
