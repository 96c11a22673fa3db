"""The budget of a sum, an integral or a root, with all that is nested in it. It counts operations, not time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flint import fmpq

from verify.enclosures.balls import TooCostly, Undefined, Unsettled, Value, floor, known_sign

BUDGET = 3_000_000  # operations on balls
SEARCH_BUDGET = 500_000  # at one of the many points of a search
BOX_BUDGET = 20_000  # on one of the many boxes of a branch and bound
RANGE_COST = 8  # of one operation on ranges


@dataclass
class Meter:
    """Counts the operations spent on closures, and stops the outermost one at its budget."""

    done: int = 0  # by this process so far
    budget: int = BUDGET
    limit: int | None = None  # None outside any closure

    @property
    def left(self) -> int:
        """The operations that the closure in hand may still spend."""
        return self.budget if self.limit is None else self.limit - self.done

    def require(self, operations: int) -> None:
        """Raise TooCostly unless this many operations are left."""
        if operations > self.left:
            raise TooCostly(f"it would take more than {self.budget:,} operations, which is the limit")

    def spend(self, operations: int) -> None:
        """Count this many operations, or raise TooCostly if they are not left."""
        self.require(operations)
        self.done += operations

    @contextmanager
    def allowing(self, budget: int) -> Iterator[None]:
        """Give each outermost closure in the block this budget."""
        before, self.budget = self.budget, budget
        try:
            yield
        finally:
            self.budget = before


METER = Meter()


def whole_range(first: Value, last: Value) -> range:
    """The indices of a sum. Raises Undefined unless its ends are integers, and TooCostly if they are too far apart."""
    start, stop = _whole(first), _whole(last) + 1
    METER.require(stop - start)
    return range(start, stop)


def _whole(end: Value) -> int:
    whole = floor(end)
    if known_sign(end - whole):
        raise Undefined("the ends of a sum must be integers")
    if type(whole) is not fmpq:
        raise Unsettled
    return int(whole.p)
