"""The format of an appendix: a list of tables, as data."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct, structs

from verify.claims.ambiguity import refuse_captured_definition, refuse_captured_parameters
from verify.claims.files import convert, toml
from verify.claims.library import Overrides
from verify.claims.paper import File, Paper
from verify.claims.quantities import needed
from verify.claims.scope import signature
from verify.claims.setting import Setting, overrides_of
from verify.errors import InputError, excerpt, located
from verify.formula.parser import in_ascii, is_name, parse
from verify.tables.cells import Given, Plan
from verify.tables.plans import names_of, needed_definitions, plan_and_rows
from verify.tables.rows import Rows, rows_from_python, with_ascii_columns, with_varied


class TableEntry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The description of one table of an appendix. It has one of `formulas`, `printed` and `first`."""

    id: str
    caption: str = ""  # text, with formulas between backticks
    set: dict[str, str] = {}
    formulas: list[str] = []
    rows: list[dict[str, str]] = []
    vary: dict[str, list[str] | str] = {}
    printed: list[str] = []  # patterns for the ids of printed numbers
    first: dict[str, str] = {}  # a title -> a condition on the integer `over`
    over: str = "n"
    n_from: str = "2"
    n_to: str = "1e12"


class Appendix(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An appendix file. Its tables are converted one by one, so that an error can name its table."""

    define: dict[str, str] = {}
    replace: dict[str, str] = {}
    requires: dict[str, str] = {}
    table: list[dict[str, object]] = []


def read_appendix(appendix: File, paper: Paper) -> tuple[Setting, list[TableEntry]]:
    """The paper's model with the file's own definitions, and the tables."""
    file, model = convert(toml(appendix[1]), Appendix), paper.model
    if taken := [key for key in file.define | file.replace if in_ascii(key) in model.variables]:
        raise InputError(f"[define]: '{taken[0]}' is a variable; fix it in a table, as in set = {{ {taken[0]} = 1 }}")
    if not file.table:
        raise InputError("there is no table; start one with a line [[table]], then give its id and formulas")
    entries: list[TableEntry] = []
    for position, table in enumerate(file.table, 1):
        with located(f"table {table['id']!r}" if "id" in table else f"table number {position}"):
            entries.append(_checked(convert(table, TableEntry), [entry.id for entry in entries]))
    requires = {**model.requires, **{in_ascii(word): condition for word, condition in file.requires.items()}}
    setting = replace(model.redefined(file.define | file.replace), requires=requires)
    scope, own = setting.scope(), {signature(key)[0] for key in file.define | file.replace}
    texts = [parse(source) for entry in entries for source in (*entry.formulas, *entry.first.values())]
    for head in filter(model.defines, (signature(key)[0] for key in file.define)):
        refuse_captured_definition(scope, head, own, texts, [])
    refuse_captured_parameters(scope, sorted(own & scope.uses(*texts)))
    paper.refuse_unseen(file.requires.values(), setting.define, setting.variables)
    return setting, entries


def values_plan(entry: TableEntry, model: Setting, overrides: Overrides) -> tuple[Plan, Sequence[Given]]:
    """The plan and the rows of a table of formulas."""
    names = names_of(model) | needed(model, entry.formulas, parameters(entry, overrides))
    rows = with_varied(with_ascii_columns(rows_from_python(entry.rows), names) if entry.rows else Rows(), entry.vary)
    return plan_and_rows(model, entry.formulas, parameters(entry, overrides, rows.columns), rows)


def thresholds_plan(entry: TableEntry, model: Setting, overrides: Overrides) -> tuple[Setting, dict[str, str]]:
    """The setting and the parameters of a table of first values."""
    return needed_definitions(
        model, list(entry.first.values()), parameters(entry, overrides, [entry.over]), [entry.over]
    )


def require_over(entry: TableEntry, model: Setting) -> None:
    """Refuse a condition of `first` in which the integer that is counted up does not occur."""
    for condition in entry.first.values():
        used = needed(model, [condition], overrides_of(entry.set), [entry.over])
        if entry.over not in used:
            counted = next((word for word in model.integer if word in used), "NAME")
            raise InputError(
                f'first: {excerpt(condition)} does not depend on {entry.over}; name its integer with over = "{counted}"'
            )


def parameters(entry: TableEntry, overrides: Overrides, own: Sequence[str] = ()) -> dict[str, str]:
    """The overrides for one table: its own `set`, and those of --set for names that are not among its `own` inputs."""
    return {key: body for key, body in overrides.items() if key not in own} | overrides_of(entry.set)


def _checked(entry: TableEntry, earlier: list[str]) -> TableEntry:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", entry.id) or entry.id in earlier:
        raise InputError(f"the id {excerpt(entry.id)} must be new, and made of letters, digits, '_', '.' and '-'")
    if sum(map(bool, (entry.formulas, entry.printed, entry.first))) != 1:
        raise InputError("give exactly one of formulas, printed and first")
    if ((entry.rows or entry.vary) and not entry.formulas) or (entry.set and entry.printed):
        raise InputError("rows and vary go only with formulas, and set does not go with printed")
    entry = structs.replace(entry, over=in_ascii(entry.over))
    if not is_name(entry.over):
        raise InputError('over must be a plain name, as in over = "n"')
    for words in (entry.caption, *entry.first):
        for formula in phrases(words)[1::2]:
            parse(formula)
    return entry


def phrases(caption: str) -> list[str]:
    """Text and formulas in turn, starting with text."""
    return re.split(r"`([^`]+)`", caption)
