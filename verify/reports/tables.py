"""How the report and a notebook set the entries of a table."""

from typing import Literal

from verify.claims.setting import Setting
from verify.formula.parser import split_at_commas
from verify.tables.entries import PLAIN
from verify.tables.model import Printed, Table, Values

Kind = Literal["text", "prose", "number", "formula"]


def kinds(table: Table) -> list[Kind]:
    """What each column of `formats.grid` holds."""
    if isinstance(table, Values):
        given: list[Kind] = ["text" if name in table.plan.labels else "formula" for name in table.plan.columns]
        return given + ["formula" for _ in table.plan.formulas]
    if isinstance(table, Printed):
        return ["text", "formula", "formula", "number", "number", "text"]
    return ["prose", "formula", "number", "number"]


def setting_of(table: Table) -> Setting:
    """The setting that defines a table's names. For printed numbers it is what their statements agree on."""
    if isinstance(table, Printed):
        variables = {word: None for row in table.rows for word in row.statement.variables}
        define = {key: body for row in table.rows for key, body in row.statement.define.items()}
        agreed = {k: b for k, b in define.items() if all(r.statement.define.get(k, b) == b for r in table.rows)}
        return Setting(variables=tuple(word for word in variables if word not in define), define=agreed)
    return table.plan.setting if isinstance(table, Values) else table.setting


def is_number(entry: str) -> bool:
    """Whether an entry is a plain decimal or fraction, which is set as a number and not as a formula."""
    return bool(PLAIN.fullmatch(entry))


def formulas(entry: str) -> list[str]:
    """The formulas in an entry, which may list several with commas."""
    return [formula.strip() for formula in split_at_commas(entry) if formula.strip()]
