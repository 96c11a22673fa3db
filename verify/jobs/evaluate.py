"""`rampcert eval`: correctly rounded values."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verify.arithmetic.rounding import correctly_rounded
from verify.claims.python_values import formula_texts, is_several
from verify.claims.quantities import only_dummy, quantities
from verify.display import Evaluated
from verify.enclosures.balls import Undefined
from verify.errors import InputError, UndecidedError, excerpt, located
from verify.formula.evaluator import Unmet, compiled, decompiled
from verify.formula.tree import Node, outer_limits, rewrite
from verify.jobs.inputs import chosen_paper, overrides_for


def evaluate(
    formula: Any,
    *,
    digits: int = 50,
    set: Mapping[str, object] | None = None,
    setting: str | None = None,
    paper: str | Path | None = None,
) -> Any:
    """The value of a formula, correctly rounded to `digits` significant digits, with exact ties to even.

    A formula is text, an exact number or a SymPy expression, and its value is text. A list of them gives a list.
    Names and defaults are those of `paper`, by default the bundled one; `set` fixes variables or replaces definitions.
    Raises InputError outside a constant's hypotheses, and UndecidedError if no precision settles the digits.

    >>> evaluate("kappa", digits=6)
    '0.0862773'
    >>> evaluate("F(gamma, 1/4, 1)", digits=3, set={"gamma": "1/2"})
    '0.500'
    >>> evaluate(["pi", "1/3"], digits=3)
    ['3.14', '0.333']
    """
    given = [*formula] if is_several(formula) else formula  # it is read twice
    formulas, chosen = formula_texts("formula", given), chosen_paper(paper=paper)
    overrides, values = overrides_for(chosen, set, given), []
    for source, quantity in zip(formulas, quantities(chosen, formulas, overrides, setting=setting), strict=True):
        try:
            with located(excerpt(source)):
                values.append(str(correctly_rounded(_with_limits_proved(quantity), {}, digits)[0]))
        except Undefined as error:
            dummy = only_dummy(chosen, source, overrides, setting=setting)
            reason = error.reason(dummy) if isinstance(error, Unmet) else error
            raise InputError(f"{excerpt(source)} has no value here: {reason}") from None
        except UndecidedError as error:
            raise UndecidedError(f"{excerpt(source)} is undecided: {error}") from None
    return Evaluated(values, formulas, chosen) if is_several(formula) else values[0]


def _with_limits_proved(formula: Node) -> Node:
    """With the value of each limit in its place. Raises UndecidedError unless the kernel accepts a proof of it."""
    values = {}
    for limit in outer_limits(formula):
        from verify.prover.prover import proved_limit
        from verify.symbolic.limits import far_values

        if (value := proved_limit(decompiled(limit))) is None:
            far_values(decompiled(limit))  # says so if it has no value far out
            raise UndecidedError(
                "no proof of the limit was found, so it gets no digits. A claim about it can be `tested`"
            )
        values[limit] = value
    return compiled(decompiled(rewrite(formula, lambda part: values.get(part, part)))) if values else formula
