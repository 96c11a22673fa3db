"""All a paper's constants at their defaults. A full audit keeps them, so that `diff` sees any that moves."""

from verify.claims.library import Overrides
from verify.claims.paper import Paper
from verify.claims.setting import Setting
from verify.errors import InputError
from verify.formula.tree import has_limit, name
from verify.tables.cells import cells
from verify.tables.model import Row, Values
from verify.tables.plans import plan_and_rows
from verify.tables.rows import Rows

CAPTION = "The paper's constants at the baseline."


def constant_names(model: Setting) -> list[str]:
    """The definitions that are numbers, and whose variables all have a default."""
    scope = model.scope()
    plain = {head: scope.expand(name(head)) for head, d in scope.definitions.items() if not d.parameters}
    fixed = {head: body for head, body in plain.items() if body.names <= model.default.keys()}
    return [head for head, body in fixed.items() if not (body.is_condition or has_limit(body))]


def constants(paper: Paper, overrides: Overrides, digits: int) -> Values | None:
    """The table of the paper's constants.

    None if it has none, or if `overrides` make one of them depend on something that has no default.
    """
    try:
        if not (names := constant_names(paper.model)):
            return None
        plan, rows = plan_and_rows(paper.model, names, overrides, Rows())
    except InputError:
        return None
    return Values(caption=CAPTION, digits=digits, plan=plan, rows=tuple(map(Row, rows, cells(plan, rows, digits))))
