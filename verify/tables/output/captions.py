"""A table's caption: the author's words, the parameters, and what is certified. Formulas stand in backticks."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from verify.claims.library import Overrides
from verify.claims.quantities import compiled_in, needed
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.errors import InputError
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import node, walk
from verify.tables.cells import Plan
from verify.tables.model import Printed, Table, Thresholds
from verify.tables.plans import formulas_in, names_used


def caption(table: Table) -> str:
    """The whole caption of a table, as one paragraph."""
    words = table.caption + "." * (table.caption[-1:].isalnum() or table.caption.endswith("`"))
    if isinstance(table, Thresholds):
        used = needed(table.setting, [row.condition for row in table.rows], table.set, [table.over])
        fixed = _fixed(table.setting, used, table.set, [table.over])
        start, end = f"`{table.over} >= {table.n_from}`", f"`{table.over} == {table.n_to}`"
        promise = f"Every earlier {start} is certified to fail; the search ends at {end}."
        return " ".join(filter(None, [words, fixed, promise]))
    promise = f"Values are correctly rounded to {table.digits:,} significant digit{'s' * (table.digits > 1)}."
    if isinstance(table, Printed):
        return f"{words} {promise}".strip()
    plan = table.plan
    given = [row.given for row in table.rows]
    used = names_used(plan, given)
    used -= _only_bound(plan, [*plan.formulas, *set(formulas_in(plan, given))], used)
    fixed = _fixed(plan.setting, used, plan.set, plan.inputs)
    against = f" against {_listed(plan.inputs)}" if plan.inputs else ""
    unread = [f"The column {label} is only a label, and not the `{label}` of the formulas." for label in plan.namesakes]
    return " ".join(filter(None, [words or f"{_listed(plan.formulas)}{against}.", fixed, *unread, promise]))


def _only_bound(plan: Plan, formulas: Sequence[str], used: set[str]) -> set[str]:
    """The variables whose default no value depends on, since a binder moves them wherever they occur."""
    sources = [*formulas, *plan.setting.define.values(), *plan.set.values()]
    bound = {word for part in walk(*map(parse, sources)) for word in part.bound}
    found = set()
    for word in (bound & used & plan.setting.default.keys()).difference(plan.inputs, plan.set):
        with suppress(InputError):
            values = compiled_in(plan.setting, formulas, plan.set, inputs=[*plan.inputs, word])
            if not any(word in value.names for value in values):
                found.add(word)
    return found


def _listed(formulas: Iterable[str]) -> str:
    return ", ".join(f"`{formula}`" for formula in formulas)


def _fixed(setting: Setting, names: set[str], overrides: Overrides, inputs: Sequence[str]) -> str:
    used = names.difference(inputs)
    values = {key: body for key, body in {**setting.default, **overrides}.items() if signature(key)[0] in used}
    equations = [f"`{text(node('==', parse(key), parse(body)))}`" for key, body in values.items()]
    return f"Parameters: {', '.join(equations)}." if equations else ""
