"""Confirming and comparing the tables of certificates."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from verify.arithmetic.pointwise import Truth, decide, refine
from verify.arithmetic.recorded_numbers import apart, bounds_text, contains
from verify.arithmetic.rounding import bits_for, correctly_rounded, rounded
from verify.certificate.model import Verdict
from verify.claims.claim import Statement
from verify.claims.printed import rounds_to
from verify.claims.problem import problem
from verify.claims.quantities import compiled_in
from verify.claims.typed_numbers import typed_number
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.errors import InputError, UndecidedError
from verify.formula.evaluator import Balls, Point, compiled
from verify.formula.tree import Node, substitute
from verify.tables.cells import Cell, Mark, cells, error_cell, instances
from verify.tables.model import Printed, Table, Thresholds, Values, marks
from verify.tables.plans import one_line


def verdict(table: Table) -> tuple[Verdict, str]:
    """The verdict that a table's entries earn, and why. A row outside the paper's hypotheses is no fault."""
    found = dict(marks(table))
    if isinstance(table, Printed):
        if wrong := [row.id for row in table.rows if row.agrees is False]:
            return Verdict.REFUTED, f"the paper's digits are wrong for {', '.join(wrong)}"
        if still_open := [row.id for row in table.rows if row.agrees is None]:
            return Verdict.UNDECIDED, f"no precision decides {', '.join(still_open)}"
    for mark, outcome in ((Mark.UNDECIDED, Verdict.UNDECIDED), (Mark.UNDEFINED, Verdict.UNDEFINED)):
        if mark in found:
            return outcome, found[mark]
    return Verdict.PROVED, ""


def printed_number(statement: Statement, formula: str) -> tuple[Node, bool | None]:
    """The compiled formula of a printed number, and whether its statement holds."""
    task = problem(statement)
    value = compiled(substitute(statement.scope().quantity(formula), task.determined))
    if task.show.names or value.names:
        raise InputError("a printed number must fix all the variables of its formula")
    return value, {Truth.TRUE: True, Truth.FALSE: False}.get(decide(task.show, {}))


def faults(table: Table, claimed: Verdict) -> Iterator[str]:
    """What is wrong with a table, computed again from its own content at twice the precision. Empty if nothing is.

    An entry marked undecided claims nothing, and is passed over.
    """
    if (earned := verdict(table)[0]) is not claimed:
        yield f"its entries make it {earned}, not {claimed}"
    try:
        if isinstance(table, Values):
            yield from _value_faults(table)
        elif isinstance(table, Printed):
            yield from _printed_faults(table)
        else:
            yield from _threshold_faults(table)
    except InputError as error:
        yield f"it cannot be computed again: {error}"


def _value_faults(table: Values) -> Iterator[str]:
    plan = table.plan
    if any((len(row.given), len(row.cells)) != (len(plan.columns), len(plan.formulas)) for row in table.rows):
        yield "a row does not have one entry for each column and formula"
        return
    compiled_rows = instances(plan, [row.given for row in table.rows])
    for number, (row, (formulas, point)) in enumerate(zip(table.rows, compiled_rows, strict=True), 1):
        if _is_plainly_right(row.cells, formulas, point, table.digits):
            continue
        for source, formula, cell in zip(plan.formulas, formulas, row.cells, strict=True):
            if fault := _cell_fault(cell, formula, point, table.digits):
                yield f"row {number}, {source}: {fault}"


def _is_plainly_right(row: Sequence[Cell], formulas: Sequence[Node], point: Point, digits: int) -> bool:
    """Whether one evaluation, which the formulas share, confirms the digits and the enclosure of each cell of a row."""
    with precision(_check_bits(digits)), suppress(Undefined, Unsettled):
        for cell, value in zip(row, map(Balls(point).value, formulas), strict=True):
            found = rounded(value, digits)
            if cell.mark or not found or cell.rounded != str(found) or _has_two_enclosures(cell):
                return False
            if not ((bounds := cell.value) and contains(bounds, value)):
                return False
        return True
    return False


def _has_two_enclosures(cell: Cell) -> bool:
    return cell.stated is not None and cell.offset is not None


def _check_bits(digits: int) -> int:
    return 2 * bits_for(digits) + 400


def misread_row(table: Values, label: str) -> int | None:
    """The number of the first row whose entry under a label has a value, and not that of the name in the formulas."""
    plan, position = table.plan, table.plan.columns.index(label)
    for number, row in enumerate(table.rows, 1):
        entry = row.given[position].replace(",", ".").replace("−", "-")
        with suppress(InputError):  # the entry is mere text
            same = structs.replace(plan, formulas=(*plan.formulas, f"({entry}) - {one_line(label)}"))
            if cells(same, [row.given], 1)[0][-1].rounded not in ("", "0"):
                return number
    return None


def _printed_faults(table: Printed) -> Iterator[str]:
    for row in table.rows:
        formula, agrees = printed_number(row.statement, row.formula)
        readings = (True,) if typed_number(row.printed).has_lone_comma else (True, False)
        if row.statement.show not in (rounds_to(row.formula, row.printed, exact=exact) for exact in readings):
            yield f"{row.id}: its statement is not about the printed digits {row.printed}"
        if not set(row.given) <= set(row.statement.assume):
            yield f"{row.id}: its statement does not assume {', '.join(row.given)}"
        if row.agrees not in (None, agrees):
            yield f"{row.id}: the printed digits are {'right' if agrees else 'not confirmed'}"
        if fault := _cell_fault(row.cell, formula, {}, table.digits):
            yield f"{row.id}: {fault}"


def _threshold_faults(table: Thresholds) -> Iterator[str]:
    from verify.tables.thresholds import threshold  # a search, which nothing else in a recheck loads

    if table.n_from > table.n_to:
        yield f"its range of {table.over} is empty"
        return
    for row in table.rows:
        if row.mark is not Mark.UNDECIDED:
            [condition] = compiled_in(table.setting, [row.condition], table.set, inputs=[table.over], conditions=True)
            again = threshold(row.condition, condition, table.over, table.n_from, table.n_to, title=row.title, bits=256)
            if again != row:
                found = again.reason or f"from {table.over} = {again.first} through {again.through}"
                yield f"{row.condition}: computed again, it is {found}"


def _cell_fault(cell: Cell, formula: Node, point: Point, digits: int) -> str | None:
    if cell.mark is Mark.UNDECIDED and not cell.rounded:
        return None
    bits = _check_bits(digits)
    try:
        found, value = correctly_rounded(formula, point, digits, start=bits)
    except (Undefined, UndecidedError) as error:
        again = error_cell(error)
        return None if cell == again else f"it is {again.mark}: {again.reason}"
    if cell.mark or cell.rounded != str(found):
        return f"it rounds to {found}, not {cell.mark or cell.rounded}"
    if _has_two_enclosures(cell):
        return "it has both a value and an offset"
    if (bounds := cell.value) is None:
        return "it has no enclosure"
    with precision(bits), suppress(Unsettled):
        if contains(bounds, value):
            return None
    inside = refine(point, lambda balls: contains(bounds, balls.value(formula)), start=bits)
    return None if inside else "its enclosure is not confirmed to hold the value"


def differences(old: Table, new: Table) -> Iterator[tuple[str, str | None, str | None]]:
    """Each entry that changed: its place, its old text and its new text. None stands for an entry that is absent.

    More or fewer digits of the same number are no change.
    """
    before, after = _entries(old), _entries(new)
    same_digits = getattr(old, "digits", None) == getattr(new, "digits", None)
    for place in before | after:
        x, y = before.get(place), after.get(place)
        was, now = ((cell.mark or cell.rounded) if cell else None for cell in (x, y))
        if x and y and x.value and y.value and (was == now or not same_digits):
            if apart(x.value, y.value):
                yield (place, was, now) if was != now else (place, bounds_text(x.value), bounds_text(y.value))
        elif was != now:
            yield place, was, now


def _entries(table: Table) -> dict[str, Cell]:
    if isinstance(table, Thresholds):
        return {row.condition: Cell(f"from {row.first} through {row.through}", mark=row.mark) for row in table.rows}
    if isinstance(table, Printed):
        return {row.id: row.cell for row in table.rows}
    entries = {}
    for row in table.rows:
        at = ", ".join(f"{column} = {entry}" for column, entry in zip(table.plan.columns, row.given, strict=False))
        for formula, cell in zip(table.plan.formulas, row.cells, strict=False):
            entries[f"{formula} at {at}" if at else formula] = cell
    return entries
