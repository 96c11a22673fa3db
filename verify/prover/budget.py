"""The budget of a search. It counts work, in units of about a microsecond, so that results do not depend on load."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

BUDGET = 4_000_000  # of the search by analysis, for one claim


class OutOfWorkError(Exception):
    """The budget, or the share of it in hand, is spent."""


@dataclass
class Work:
    """The work that a search has spent, and the total at which it must stop."""

    limit: int = BUDGET
    spent: int = 0

    @property
    def left(self) -> int:
        """The work that may still be spent."""
        return self.limit - self.spent

    def spend(self, amount: int) -> None:
        """Count some work. Raises OutOfWorkError past the limit."""
        self.spent += amount
        if self.left < 0:
            raise OutOfWorkError

    def renew(self, budget: int) -> None:
        """Allow this much work from now on."""
        self.limit = self.spent + budget

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Let the block spend this part of what is left, and leave it quietly once that is spent."""
        whole, self.limit = self.limit, self.spent + int(part * self.left)
        try:
            with suppress(OutOfWorkError):
                yield
        finally:
            self.limit = whole
        self.spend(0)
