"""From the formulas and options of `rampcert table` to a plan, refusing each option that would have no effect."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from os import PathLike, fspath
from pathlib import Path

from verify.claims.library import Overrides
from verify.claims.paper import Paper
from verify.claims.quantities import needed, refuse_unseen
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.parser import in_ascii
from verify.tables.cells import Given, Plan
from verify.tables.plans import formulas_in, names_of, plan_and_rows
from verify.tables.rows import Rows, Vary, read_rows, rows_from_python, with_ascii_columns, with_varied


def requested_plan(
    paper: Paper,
    formulas: Sequence[str],
    overrides: Overrides,
    source: object,
    vary: Vary,
    labels: Collection[str],
    replace: Collection[str],
) -> tuple[Plan, Sequence[Given]]:
    """The plan and the rows for formulas over `source`, which is a CSV file, rows from Python, or None."""
    model = paper.model
    wanted = needed(model, formulas, overrides) | set(model.variables)
    file = fspath(source) if isinstance(source, str | PathLike) else None
    with nullcontext() if file is None else located(file):
        if file is not None:
            rows = read_rows(Path(file), wanted, {*overrides, *vary})
        else:
            rows = Rows() if source is None else rows_from_python(source, labels)
        rows, replace = with_ascii_columns(rows, wanted | names_of(model), labels), [*map(in_ascii, replace)]
        unasked = [column for column in rows.columns if column not in (*labels, *replace)]
        _refuse_results(unasked, formulas, model)
        refuse_unseen(paper, model, formulas, overrides, (*rows.columns, *vary))
        plan, given = plan_and_rows(model, formulas, overrides, with_varied(rows, vary), labels, unasked)
        refuse_unseen(paper, model, formulas_in(plan, given), overrides, plan.inputs)
        _require_replacing(replace, plan, model)
        if file and set(rows.columns) <= set(plan.labels) - set(plan.namesakes):
            raise InputError(
                f"no column is a name that the formulas use; the header is {excerpt(', '.join(rows.columns))}"
            )
    require_known("--set", overrides, {*names_of(model), *(signature(key)[0] for key in plan.set)})
    require_varied(vary, plan)
    return plan, given


def _refuse_results(columns: Collection[str], formulas: Sequence[str], model: Setting) -> None:
    """A column of earlier results would replace its definition, and come back padded with zeros."""
    for formula in map(str.strip, formulas):
        if formula in columns and formula in model.define:
            raise InputError(
                f"the column '{formula}' would replace the formula that is to be computed. "
                f"Delete the column, or keep it as text with --label {formula}"
            )


def _require_replacing(replace: Iterable[str], plan: Plan, model: Setting) -> None:
    for column in replace:
        if column not in plan.columns:
            raise InputError(f"--replace {excerpt(column)}: there is no such column.{suggestion(column, plan.columns)}")
        if column in plan.namesakes:
            raise InputError(f"'{column}' is given to --replace and to --label; keep one")
        if column in plan.labels or not model.defines(column):
            raise InputError(f"--replace {excerpt(column)}: the formulas use no definition of this name; omit it")


def require_known(option: str, keys: Iterable[str], known: Collection[str]) -> None:
    """Refuse a key of an option that is none of the `known` names."""
    for key in keys:
        if signature(key)[0] not in known:
            raise InputError(f"{option} {key}: nothing uses this name.{suggestion(key, known)}")


def require_varied(vary: Iterable[str], plan: Plan) -> None:
    """Refuse a varied name that the plan does not read."""
    require_known("--vary", vary, {*names_of(plan.setting), *plan.columns} - set(plan.labels))
