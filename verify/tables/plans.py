"""From formulas and rows to a plan: which columns are inputs, and which are only labels."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import structs

from verify.claims.library import Overrides
from verify.claims.quantities import needed, pruned, refuse_ambiguous_formulas
from verify.claims.scope import Scope, signature
from verify.claims.setting import Setting
from verify.errors import InputError, excerpt, suggestion
from verify.formula.parser import parse
from verify.formula.tree import walk
from verify.tables.cells import Given, Plan, instances, transposed
from verify.tables.entries import PLAIN as PLAIN
from verify.tables.entries import not_plain, read_column, refuse_spills, refuse_thousands
from verify.tables.headers import same_name, similar_name
from verify.tables.rows import Rows

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def names_of(setting: Setting) -> set[str]:
    """The names of the variables and the definitions."""
    return {*setting.variables, *(signature(key)[0] for key in setting.define)}


def plan_and_rows(
    setting: Setting,
    formulas: Sequence[str],
    overrides: Overrides,
    rows: Rows,
    labels: Collection[str] = (),
    unasked: Collection[str] = (),
) -> tuple[Plan, Sequence[Given]]:
    """The plan, and the rows with their entries as they will be read. `labels` are columns declared to be text.

    A column is an input if it is a variable of the setting, or if a formula or another input rests on it.
    Nobody has asked that the columns in `unasked` replace a definition, so they may not do so inside another.
    """
    entries = dict(zip(rows.columns, transposed(rows.entries, len(rows.columns)), strict=True))
    if twice := [column for column in entries if rows.columns.count(column) > 1]:
        raise InputError(f"the column {excerpt(twice[0])} appears twice; keep one")
    if absent := [label for label in labels if label not in entries]:
        raise InputError(f"--label {excerpt(absent[0])}: there is no such column.{suggestion(absent[0], entries)}")
    candidates = [column for column in entries if column not in labels]
    known = {*names_of(setting), *candidates, *(signature(key)[0] for key in overrides)}

    sources, inputs = list(formulas), list[str]()
    while True:
        used = needed(setting, sources, overrides, candidates)
        new = [c for c in candidates if c not in inputs and (c in used or c in setting.variables)]
        inputs += new
        _refuse_replacements([c for c in inputs if c in unasked], setting, sources, overrides, candidates)
        if not new:
            break
        for column in new:
            sources += read_column(column, entries[column], rows, known)

    _refuse_near_misses([column for column in candidates if column not in used], used - set(inputs), setting, rows)
    refuse_thousands(inputs, setting.integer, rows)
    refuse_spills(inputs, labels, rows)
    if both := [column for column in inputs if column in overrides]:
        raise InputError(f"'{both[0]}' is given by --set and by the rows; keep one")
    for column in entries.keys() - inputs:
        entries[column] = [one_line(entry) for entry in entries[column]]

    model, kept = needed_definitions(setting, sources, overrides, inputs)
    plan = Plan(
        formulas=tuple(dict.fromkeys(" ".join(formula.split()) for formula in formulas)),
        columns=tuple(map(one_line, entries)),
        labels=tuple(one_line(column) for column in entries if column not in inputs),
        set=kept,
        setting=model,
    )
    given = list(zip(*entries.values(), strict=True)) or [()]
    next(instances(plan, given))  # a fault in a formula shows now, and not in a worker
    refuse_ambiguous_formulas(setting, sources, overrides, inputs)
    for column in inputs:  # an entry that is a formula acts as --set does
        for entry in sorted({*sources}.intersection(entries[column])):
            refuse_ambiguous_formulas(
                setting, formulas, {**overrides, column: entry}, [c for c in inputs if c != column]
            )
    return structs.replace(plan, namesakes=namesakes(plan, given)), given


def formulas_in(plan: Plan, given: Sequence[Given]) -> Iterator[str]:
    """The entries of the inputs that are no plain numbers."""
    columns = dict(zip(plan.columns, transposed(given, len(plan.columns)), strict=True))
    return (columns[name][index] for name in plan.inputs for index in not_plain(columns[name]))


def names_used(plan: Plan, given: Sequence[Given]) -> set[str]:
    """The names on which a table's cells rest, through its formulas and through those in its rows."""
    return needed(plan.setting, [*plan.formulas, *set(formulas_in(plan, given))], plan.set, plan.inputs)


def namesakes(plan: Plan, given: Sequence[Given]) -> tuple[str, ...]:
    """The labels that a reader could take for inputs."""
    used = names_used(plan, given) if plan.labels else set()
    return tuple(label for label in plan.labels if one_line(label) in used)


def needed_definitions(
    setting: Setting, sources: Sequence[str], overrides: Overrides, inputs: Collection[str]
) -> tuple[Setting, dict[str, str]]:
    """The part of the setting, and the overrides, that a certificate needs in order to define these formulas."""
    used = needed(setting, sources, overrides, inputs)
    kept = {key: body for key, body in overrides.items() if signature(key)[0] in {*used, *setting.variables}}
    part = pruned(setting, [*sources, *kept.values()])
    if any(n.op == "limit" for n in walk(*map(parse, [*sources, *kept.values(), *part.define.values()]))):
        raise InputError("a limit is not certified, so it gets no digits; write its value out")
    has_unknown = used - {*names_of(setting), *inputs, *(signature(key)[0] for key in kept)}
    return setting if has_unknown else part, kept  # a misspelt name gets its hint from the whole setting


def one_line(text: str) -> str:
    """Users' text, without the characters that would break a row or drive a terminal."""
    return " ".join(_CONTROL.sub(" ", text).split())


def _refuse_replacements(
    columns: Iterable[str], setting: Setting, sources: Sequence[str], overrides: Overrides, inputs: Collection[str]
) -> None:
    """A column `d` may be a dimension, whose writer has never heard of the d = m − eps inside c_b."""
    for column in filter(setting.defines, columns):
        used = needed(setting, sources, overrides, inputs).difference(inputs, overrides)
        mentioned = Scope.of((), {}).uses(*map(parse, sources))
        for head in sorted(used & setting.define.keys(), key=lambda head: (head not in mentioned, head)):
            if column in needed(setting, [head], overrides, inputs):
                case = f"; the variable is {column.lower()}" if column.lower() in setting.variables else ""
                raise InputError(
                    f"the column '{column}' would replace the definition {column} = {setting.define[column]} "
                    f"inside {head}{case}. Ask for that with --replace {column}, keep the column as text with "
                    f"--label {column}, or rename it"
                )


def _refuse_near_misses(passed_over: Iterable[str], keep_defaults: set[str], setting: Setting, rows: Rows) -> None:
    variables = keep_defaults.difference(setting.define)
    for column in passed_over:
        is_other = column in names_of(setting)  # a name in its own right is a near miss only by its case
        by_case = next((word for word in sorted(keep_defaults) if word.lower() == column.lower()), None)
        if meant := by_case or (not is_other and (same_name(column, keep_defaults) or similar_name(column, variables))):
            why = "; names are case-sensitive" if by_case else ""
            fix = f" Rename the column, or keep it as text with --label {excerpt(column)}" if rows.lines else ""
            raise InputError(f"no formula uses the column {excerpt(column)}{why}. Did you mean '{meant}'?{fix}")
