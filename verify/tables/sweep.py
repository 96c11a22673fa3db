"""A table as a sweep: the column that runs along the axis, and the rows that make each curve. No cell is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb
from msgspec import structs

from verify.arithmetic.recorded_numbers import midpoint
from verify.enclosures.balls import precision
from verify.errors import InputError
from verify.tables.cells import Given, Plan, cell, instances
from verify.tables.entries import not_plain

NAMED_CURVES = 10  # that a legend can tell apart
MAX_CURVES = 1000
MAX_FORMULAS = 10


@dataclass(frozen=True)
class Sweep:
    """How the rows of a table make curves."""

    along: str
    places: list[arb]  # the value of `along` in each row
    by: tuple[str, ...]  # the columns whose entries name a curve
    curves: dict[Given, list[int]]  # the rows of each, from left to right
    carried: tuple[str, ...]  # the other inputs that change along a curve


def sweep_of(plan: Plan, given: Sequence[Given]) -> Sweep:
    """The sweep of a table. Raises InputError if the table cannot be drawn.

    It runs along the first input that varies, or a later one if only that leaves few enough curves for a legend.
    """
    if len(plan.formulas) > MAX_FORMULAS:
        raise InputError(f"a plot has room for {MAX_FORMULAS} formulas; make several")
    entries = dict(zip(plan.columns, zip(*given, strict=True), strict=True))
    varying = [column for column in plan.inputs if len(set(entries[column])) > 1]
    found = []
    for along in varying:
        places = _places(plan, given, along, entries[along])
        if places and any(place != places[0] for place in places):
            found.append(_grouped(along, places, varying, plan.labels, entries))
            if len(found[-1].curves) <= NAMED_CURVES:
                return found[-1]
    if not found:
        raise InputError("a plot needs a name that takes two or more numbers, as with --vary n=128:8192:*4")
    if not (drawable := [sweep for sweep in found if len(sweep.curves) <= MAX_CURVES]):
        raise InputError(f"the plot would have more than {MAX_CURVES:,} curves; vary fewer names, or fewer values")
    return drawable[0]


def _places(plan: Plan, given: Sequence[Given], column: str, entries: Sequence[str]) -> list[arb]:
    """The number in each row of a column; none, if an entry is a formula without a value."""
    texts = list(entries)
    formulas = not_plain(entries)
    widened = structs.replace(plan, formulas=(column, *plan.formulas))  # the others may be all that uses a --set
    for index, (compiled, point) in zip(formulas, instances(widened, [given[i] for i in formulas]), strict=True):
        texts[index] = cell(compiled[0], point, 60).rounded
    with precision(4 * max(map(len, texts)) + 64):  # 0.1 must be told from a neighbour with many digits
        numbers = {text: midpoint(text) for text in set(texts) if text}
    return [numbers[text] for text in texts] if all(texts) else []


def _grouped(
    along: str, places: list[arb], varying: Sequence[str], labels: Sequence[str], entries: dict[str, Given]
) -> Sweep:
    """A column makes curves unless it changes with every step along the axis, as k = 2n does."""

    def count(*columns: str) -> int:
        return len(set(zip(*(entries[column] for column in columns), strict=True)))

    others = [column for column in varying if column != along]
    by = [column for column in others if count(column, along) > count(column)]
    if by and count(*by, along) == count(*by):  # every curve would be one point
        by = []
    carried = tuple(column for column in others if count(*by, column) > (count(*by) if by else 1))
    if by:  # a label that tells the curves apart names them
        by = next(([label] for label in labels if count(label) == count(*by) == count(label, *by)), by)
    curves: dict[Given, list[int]] = {}
    for index in range(len(places)):
        curves.setdefault(tuple(entries[column][index] for column in by), []).append(index)
    for rows in curves.values():
        rows.sort(key=places.__getitem__)
    return Sweep(along, places, tuple(by), curves, carried)
