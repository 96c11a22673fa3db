"""The tables in a certificate. Each holds its formulas, definitions and rows, so that it can be computed again."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from msgspec import Struct

from verify.claims.claim import Statement
from verify.claims.setting import Setting
from verify.display import Displayed
from verify.tables.cells import Cell, Given, Mark, Plan


class Row(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """The entries that were given for one row, and the cells computed from them."""

    given: Given  # an entry for each column
    cells: tuple[Cell, ...]  # one for each formula


class PrintedNumber(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A number as the paper prints it, beside the value of its formula."""

    id: str
    source: str  # where the paper prints it
    formula: str
    given: tuple[str, ...]  # the parameters at which it leaves the baseline
    printed: str
    statement: Statement  # that the formula rounds to the printed digits,
    agrees: bool | None  # and whether that is so
    cell: Cell


class _Table(Displayed, Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    caption: str

    def to_pandas(self) -> Any:
        """The table as a DataFrame, with all its digits."""
        return import_module("verify.tables.frames").table_frame(self)


class Values(_Table, frozen=True, kw_only=True, tag="values"):
    """A table of formulas over rows of parameters."""

    digits: int
    plan: Plan
    rows: tuple[Row, ...]


class Printed(_Table, frozen=True, kw_only=True, tag="printed"):
    """A table of the numbers that a paper prints."""

    digits: int
    rows: tuple[PrintedNumber, ...]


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


class Thresholds(_Table, frozen=True, kw_only=True, omit_defaults=True, tag="thresholds"):
    """A table of the first integer from `n_from` through `n_to` at which each condition holds."""

    over: str = "n"  # the integer that is searched
    n_from: int
    n_to: int
    set: dict[str, str]
    setting: Setting
    rows: tuple[Threshold, ...]


Table = Values | Printed | Thresholds


def marks(table: Table) -> Iterator[tuple[Mark, str]]:
    """The mark and the reason of each entry that has no digits."""
    if isinstance(table, Values):
        return ((cell.mark, cell.reason) for row in table.rows for cell in row.cells if cell.mark)
    entries = table.rows if isinstance(table, Thresholds) else [row.cell for row in table.rows]
    return ((entry.mark, entry.reason) for entry in entries if entry.mark)


def distinct_keys(header: Sequence[str]) -> list[str]:
    """The header as the keys of a mapping. A column `n` that is also a formula becomes `n (given)`."""
    return [f"{key} (given)" if key in header[index + 1 :] else key for index, key in enumerate(header)]
