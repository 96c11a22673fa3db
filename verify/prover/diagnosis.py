"""What helps a writer with a step that failed: the derivative that the kernel used, and a point against the step."""

from contextlib import suppress

from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.evidence import Outcome, point_text
from verify.claims.problem import problem
from verify.errors import InputError
from verify.falsifier.survey import quick_counterexample, shortened
from verify.formula.constants import folded
from verify.formula.text import text
from verify.kernel.obligation import Obligation
from verify.kernel.proof import Failure, Lemma
from verify.kernel.rules import obligations
from verify.kernel.solvers import solver
from verify.kernel.state import Theorems

MAX_SHOWN, MAX_SEARCHED = 400, 2000  # operations in a derivative, and in a step


def diagnosed(failure: Failure, lemma: Lemma, theorems: Theorems) -> Failure:
    """The failure of one of the lemma's steps, with the step's derivative and a counterexample if those are found."""
    with suppress(InputError, StopIteration):
        unmet = next(o for o in obligations(lemma.statement, lemma.steps, theorems) if not solver("z3").confirms(o))
        shown = text(folded(unmet.slope)) if unmet.slope and unmet.slope.size <= MAX_SHOWN else ""
        return structs.replace(failure, derivative=shown, false_at=_false_at(unmet, lemma.statement))
    return failure


def _false_at(unmet: Obligation, statement: Statement) -> dict[str, str]:
    """A certified point at which the obligation's hypotheses hold and its goal fails. Empty if none is found."""
    formulas = (*unmet.context, unmet.goal)
    words = frozenset().union(*(formula.names for formula in formulas))
    with suppress(InputError):
        step = Statement(
            variables=(*(w for w in statement.variables if w in words), *sorted(words - {*statement.variables})),
            integer=tuple(word for word in statement.integer if word in words),
            assume=tuple(map(text, unmet.context)),
            show=text(unmet.goal),
        )
        if unmet.goal.size <= MAX_SEARCHED and (point := quick_counterexample(task := problem(step), "0")):
            return point_text(shortened(task, point, Outcome.FAILED))
    return {}
