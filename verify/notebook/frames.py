"""A certificate as a pandas DataFrame."""

from typing import Any

from verify.arguments import argument
from verify.certificate.model import Certificate, Result
from verify.errors import InputError, excerpt
from verify.render.wording import approximately
from verify.tables.frames import pandas, table_frame

DIGITS = 20  # of a pinned value
COLUMNS = "verdict title section setting assume show value points counterexample reason"


def frame(certificate: Certificate, id: str | None) -> Any:
    """The table with this id, or the only table; for a certificate without tables, a row for each result."""
    id = argument("id", id, str | None)
    tables = {result.id: result.table for result in certificate.results if result.table}
    if id in tables or (id is None and len(tables) == 1):
        return table_frame(tables[id or next(iter(tables))])
    if tables:
        raise InputError(f"to_pandas: pass the id of one of its tables: {', '.join(map(excerpt, tables))}")
    if id is not None:
        raise InputError("to_pandas: the certificate has no tables; pass no id, for a row for each result")
    library, results = pandas(), certificate.results
    index = library.Index([result.id for result in results], name="id")
    found = library.DataFrame(map(_row, results), index=index, columns=COLUMNS.split())
    return found.join(library.DataFrame([*map(_own, results)], index=index))


def _row(result: Result) -> tuple[object, ...]:
    statement, grids = result.statement, result.grids
    return (
        str(result.verdict),
        result.title,
        result.section,
        result.setting,
        statement.assume if statement else (),
        statement.show if statement else "",
        None if result.value is None else approximately(result.value, DIGITS),
        grids.random.admissible + grids.adversarial.admissible if grids else 0,
        dict(result.counterexample.point) if result.counterexample else None,
        result.reason,
    )


def _own(result: Result) -> dict[str, object]:
    """The columns that only `sharp` or `experiments` has."""
    if result.factor:
        return {"factor_lower": result.factor.lower, "factor_upper": result.factor.upper}
    return {"printed": result.figure.printed, "estimates": result.figure.ours} if result.figure else {}
