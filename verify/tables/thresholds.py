"""The first n at which a condition holds, certified as the first.

Nothing is assumed to be monotone: a bound may jump up at each step of a ceiling. The box search finds each run of
integers on which the condition keeps its truth, and the box checker confirms the run. Where that costs more, single
points are decided. The certificate keeps no tree, so `recheck` searches again.
"""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from verify.arithmetic.binders.budget import BOX_BUDGET, METER
from verify.arithmetic.pointwise import refine
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.errors import UndecidedError
from verify.formula.constants import folded
from verify.formula.domain import is_integer
from verify.formula.evaluator import Balls, decompiled
from verify.formula.tree import TRUE, Node, name, node, with_part
from verify.kernel.boxes.check import holds_on
from verify.prover.boxes.search import find_tree
from verify.tables.cells import error_cell
from verify.tables.model import Threshold

BUDGET = 10_000_000  # of the box search, for one condition
POINT = 250  # what it costs to decide the condition at one n


def threshold(
    source: str, condition: Node, over: str, start: int, end: int, *, title: str = "", bits: int = 96
) -> Threshold:
    """Search start ≤ n ≤ end. `condition` is `source`, compiled, with no name left but `over`, which is n here."""
    first, through = None, None
    try:
        for low, high, holds in _runs(condition, over, start, end, bits):
            if holds:
                first, through = low if first is None else first, high
            elif first is not None:
                break
    except (Undefined, UndecidedError) as error:
        failure = error_cell(error)
        return Threshold(condition=source, title=title, mark=failure.mark, reason=failure.reason)
    return Threshold(condition=source, title=title, first=first, through=through)


def _runs(condition: Node, over: str, low: int, end: int, bits: int) -> Iterator[tuple[int, int, bool]]:
    """Consecutive runs of integers, each with the truth that the condition has throughout it."""
    whole, integers, budget = is_integer(name(over)), frozenset([over]), BUDGET
    plain = folded(with_part(decompiled(condition), whole, TRUE))
    singly = 0  # up to here, single points cost less than the search
    while low <= end:
        if (budget := budget - POINT) < 0:
            raise UndecidedError(f"the search ran out of work at {over} = {low:,}")
        holds = _at(condition, over, low, bits)
        yield low, low, holds
        goal = plain if holds else node("not", plain)
        high = _likely_end(condition, over, low, end, holds, bits) if low >= singly else low
        while high > low:
            box = {over: (fmpq(low + 1), fmpq(high))}
            found = find_tree(box, [], goal, min(budget // 2, POINT * (high - low)), integers, lowest_first=True)
            budget -= found.operations
            if found.tree is not None and holds_on(box, [], goal, found.tree, integers):
                yield low + 1, high, holds
                break
            if stop := found.fails_at or found.stalled_at:
                high = int(stop[over].floor()) - 1
            else:
                singly, high = high, low
        low = high + 1


def _likely_end(condition: Node, over: str, low: int, end: int, holds: bool, bits: int) -> int:
    """Where the run from `low` seems to end, by doubling and then bisection on single points."""

    def differs(n: int) -> bool:
        with precision(bits), suppress(Undefined, Unsettled), METER.allowing(BOX_BUDGET):
            return Balls({over: fmpq(n)}).truth(condition) is not holds
        return True

    width = 1
    while low + width <= end and not differs(low + width):
        low, width = low + width, 2 * width
    high = min(low + width, end + 1)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if differs(middle) else (middle, high)
    return low


def _at(condition: Node, over: str, n: int, bits: int) -> bool:
    holds = refine({over: fmpq(n)}, lambda balls: balls.truth(condition), start=bits)
    if holds is None:
        raise UndecidedError(f"no precision decides it at {over} = {n:,}")
    return holds
