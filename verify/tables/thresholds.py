"""The first n at which a condition holds, certified as the first.

Nothing is assumed to be monotone: a bound may jump up at each step of a ceiling. Blocks cover the integers, and the
condition is decided on a whole block at once, with n as a ball. A block doubles after a success and halves otherwise.
"""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq
from msgspec import Struct

from verify.arithmetic.pointwise import refine
from verify.enclosures.balls import Undefined, Unsettled, Value, precision
from verify.errors import UndecidedError
from verify.formula.constants import folded
from verify.formula.evaluator import Balls
from verify.formula.parser import parse
from verify.formula.tree import TRUE, Node, rewrite
from verify.tables.cells import Mark, error_cell

MAX_BLOCKS = 20_000


class Threshold(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """In the range searched, the condition fails at every n before `first`, and holds from there through `through`.

    If the range goes on, it fails at the next n. With no `first` and no mark, it fails throughout.
    """

    condition: str
    title: str = ""
    first: int | None = None
    through: int | None = None
    mark: Mark | None = None
    reason: str = ""


def threshold(
    source: str, condition: Node, over: str, start: int, end: int, *, title: str = "", bits: int = 96
) -> Threshold:
    """Search start ≤ n ≤ end. `condition` is `source`, compiled, with no name left but `over`, which is n here."""
    first, through = None, None
    try:
        for low, high, holds in _blocks(condition, over, start, end, bits):
            if holds:
                first, through = low if first is None else first, high
            elif first is not None:
                break
    except (Undefined, UndecidedError) as error:
        failure = error_cell(error)
        return Threshold(condition=source, title=title, mark=failure.mark, reason=failure.reason)
    return Threshold(condition=source, title=title, first=first, through=through)


def _blocks(condition: Node, over: str, low: int, end: int, bits: int) -> Iterator[tuple[int, int, bool]]:
    """Consecutive blocks of integers, each with the truth that the condition has throughout it."""
    whole = parse(f"floor({over}) == {over}")  # true of every n that a block stands for, but not of its ball
    condition = folded(rewrite(condition, lambda part: TRUE if part is whole else part))
    constants: dict[Node, Value] = {}
    width = 1
    for _ in range(MAX_BLOCKS):
        high = min(low + width - 1, end)
        holds = (
            _at(condition, over, low, bits) if low == high else _throughout(condition, over, low, high, bits, constants)
        )
        if holds is None:
            width = (high - low + 1) // 2
            continue
        yield low, high, holds
        if high == end:
            return
        low, width = high + 1, 2 * width
    raise UndecidedError(f"{MAX_BLOCKS:,} blocks reach only {over} = {low:,}")


def _at(condition: Node, over: str, n: int, bits: int) -> bool:
    holds = refine({over: fmpq(n)}, lambda balls: balls.truth(condition), start=bits)
    if holds is None:
        raise UndecidedError(f"no precision decides it at {over} = {n:,}")
    return holds


def _throughout(
    condition: Node, over: str, low: int, high: int, bits: int, constants: dict[Node, Value]
) -> bool | None:
    """`constants` keeps the parts that do not depend on n from one block to the next."""
    holds = None
    with precision(bits), suppress(Unsettled):
        balls = Balls({over: arb(low).union(arb(high))})
        balls.values.update(constants)
        holds = balls.truth(condition)
        constants.update((part, value) for part, value in balls.values.items() if not part.names)
    return holds
