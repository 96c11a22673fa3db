"""A statement, split into what its setting gives, which the page shows once, and what is its own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.scope import signature
from verify.claims.setting import Setting
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.text import text


@dataclass(frozen=True)
class StatementParts:
    """A statement's setting, and what the statement adds to it."""

    setting: str  # empty unless the statement has all the variables and ranges of a setting of the paper
    own: Setting
    given: frozenset[str]  # the names that mean what they mean in that setting


def statement_parts(statement: Statement, paper: Paper, preferred: str = "", guess: bool = True) -> StatementParts:
    """Split a statement by the `preferred` setting if that fits it, or else with `guess` by the largest that does.

    A lemma needs the guess, since it does not name its setting.
    """
    ids = [id for id in paper.settings if guess or id == preferred]
    fitting = {id: base for id in ids if (base := _within(statement, paper, id))}
    fitting = {id: base for id, base in fitting.items() if base.variables or id == preferred}  # else it fits anything
    id = preferred if preferred in fitting else max(fitting, key=lambda id: len(fitting[id].variables), default="")
    base = fitting.get(id, Setting())
    return StatementParts(
        id,
        Setting(
            variables=tuple(word for word in statement.variables if word not in base.variables),
            integer=tuple(word for word in statement.integer if word not in base.integer),
            ranges=tuple(source for source in statement.ranges if source not in base.ranges),
            define={key: body for key, body in statement.define.items() if base.define.get(key) != body},
        ),
        frozenset(base.variables).union(
            signature(k)[0] for k, body in base.define.items() if statement.define.get(k) == body
        ),
    )


def _within(statement: Statement, paper: Paper, id: str) -> Setting | None:
    """The setting, less the optional variables that the statement does without, if the statement has the rest."""
    base = _without(paper, id, frozenset(paper.settings[id].optional).difference(statement.variables))
    fits = all({*getattr(base, key)} <= {*getattr(statement, key)} for key in ("variables", "integer", "ranges"))
    return base if fits else None


@cache
def _without(paper: Paper, id: str, absent: frozenset[str]) -> Setting:
    setting = paper.settings[id]
    scope = setting.scope()
    variables = tuple(word for word in setting.variables if word not in absent)
    ranges = tuple(source for source in setting.ranges if absent.isdisjoint(scope.uses(parse(source))))
    return replace(setting, variables=variables, integer=tuple({*setting.integer} - absent), ranges=ranges)


def conclusions(show: str) -> list[str]:
    """The parts of a conjunction, each for a line of its own. A chain such as a < b < c stays whole."""
    formula = parse(show)
    return [text(part) for part in formula.args] if formula.op == "and" and r"\text{and}" in latex(formula) else [show]


def notation(statements: Iterable[tuple[Statement, str, bool]], paper: Paper) -> dict[str, Setting]:
    """The paper's settings of these statements, each with only the definitions that they take from it.

    Each statement comes with its `preferred` and its `guess` for `statement_parts`.
    """
    used: dict[str, set[tuple[str, str]]] = {}
    for statement, preferred, guess in statements:
        id = statement_parts(statement, paper, preferred, guess).setting
        used.setdefault(id, set()).update(statement.define.items())
    return {
        id: replace(setting, define=dict(item for item in setting.define.items() if item in used[id]))
        for id, setting in paper.settings.items()
        if id in used
    }


def shared_names(setting: Setting, paper: Paper) -> list[str]:
    """The names of a setting's variables and definitions, as far as one of the paper's settings has the same."""
    known = paper.settings.values()
    variables = [word for word in setting.variables if any(word in other.variables for other in known)]
    same = (key for key, body in setting.define.items() if any(other.define.get(key) == body for other in known))
    return [*variables, *(signature(key)[0] for key in same)]
