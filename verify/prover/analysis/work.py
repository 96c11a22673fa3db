"""The search's budget. It counts work, in units of about a microsecond, so that a result does not depend on load."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

BUDGET = 4_000_000


class OutOfWorkError(Exception):
    """The budget, or the share of it in hand, is spent."""


@dataclass
class Work:
    limit: int = BUDGET
    spent: int = 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.left < 0:
            raise OutOfWorkError

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Leave the block once this part of what is left is spent."""
        whole, self.limit = self.limit, self.spent + int(part * self.left)
        try:
            with suppress(OutOfWorkError):
                yield
        finally:
            self.limit = whole
        self.spend(0)
