"""From a claim to the statement that `sharp` works on: one model, and one inequality left >= right."""

from collections.abc import Mapping

from flint import fmpq
from msgspec import structs

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.claim import Claim, Statement
from verify.claims.library import Overrides
from verify.claims.paper import Paper
from verify.claims.problem import problem
from verify.claims.scope import signature
from verify.claims.setting import Setting, equations
from verify.errors import InputError, excerpt, suggestion
from verify.formula.evaluator import compiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import INEQUALITIES, ZERO, Node, conjuncts, name, node, number, substitute


def special_case(claim: Claim, paper: Paper) -> Statement | None:
    """The claim's instance in the paper's default setting, if the paper has `sharp` work on that instead."""
    return paper.root.code.special_case(claim.statement) if paper.root.code else None


def model_setting(claim: Claim, paper: Paper) -> str:
    """The setting of the statement that `at_model` gives."""
    return paper.root.model_id if special_case(claim, paper) else claim.setting


def at_model(claim: Claim, paper: Paper, overrides: Overrides) -> Statement:
    """The claim with `overrides` applied, and with every other variable that has a default fixed at it."""
    setting, root = paper.all_settings.get(claim.setting, Setting()), paper.root
    baseline = root.model.default if root.heading.setting else {}
    if instance := special_case(claim, paper):
        statement, default = instance, {**baseline, **setting.default}
    else:
        statement = with_setting(claim.statement, setting)
        shared = {word: baseline[word] for word in setting.variables if word in baseline}
        default = {**(shared if claim.setting in root.settings else {}), **setting.default}

    statement = with_definitions(statement, overrides)
    known = {*statement.variables, *statement.scope().definitions}
    for key in overrides:
        if signature(key)[0] not in known:
            raise InputError(f"--set {key}: the claim has no such variable or definition.{suggestion(key, known)}")

    own = equations(statement.scope(), statement.hypotheses)  # a claim that fixes a variable needs no default for it
    given = {**{word: value for word, value in default.items() if word not in own}, **overrides}
    values = {word: value for word, value in given.items() if word in statement.variables}
    paper.refuse_unseen(values.values(), statement.define, statement.variables)
    return root.code.model_at(statement, values, overrides) if root.code else with_values(statement, values)


def with_definitions(statement: Statement, overrides: Overrides) -> Statement:
    """The statement with its definitions as `overrides` replace them."""
    return structs.replace(statement, define=dict(Setting(define=statement.define).overridden(overrides).define))


def with_setting(statement: Statement, setting: Setting) -> Statement:
    """With all the variables of the setting, the optional ones too."""
    joined = {
        field: tuple(dict.fromkeys((*getattr(setting, field), *getattr(statement, field))))
        for field in ("variables", "integer", "ranges")
    }
    return structs.replace(statement, **joined)


def with_values(statement: Statement, values: Mapping[str, str]) -> Statement:
    """With an equation for each of the values before its own hypotheses."""
    fixing = (text(node("==", name(word), parse(value))) for word, value in values.items())
    return structs.replace(statement, assume=(*fixing, *statement.assume))


def failing_hypothesis(statement: Statement) -> str | None:
    """The first hypothesis that is false, or has no value, whatever the free variables are."""
    scope, determined = statement.scope(), problem(statement).determined
    for source in statement.hypotheses:
        for part in conjuncts(compiled(substitute(scope.condition(source), determined))):
            if not part.names and decide(part, {}) in (Truth.FALSE, Truth.UNDEFINED):
                return source
    return None


def is_strict(statement: Statement) -> bool:
    """Whether its inequality excludes equality."""
    return _inequality(statement)[0].op in ("<", ">")


def with_relation(model: Statement, relation: str) -> Statement:
    """A statement from `as_comparison`, with > or >= between its sides."""
    return structs.replace(model, show=text(node(relation, *parse(model.show).args)))


def _inequality(statement: Statement) -> tuple[Node, tuple[str, ...]]:
    """The one inequality that the statement shows, and all that is assumed for it."""
    scope, show, assume = statement.scope(), parse(statement.show), statement.assume
    while show.op in ("implies", "name", "call", "at"):
        if show.op == "implies":
            show, assume = show.args[1], (*assume, text(show.args[0]))
        else:
            show = scope.definitions[show.label].body if show.op == "name" else scope.expand(show)
    if show.op not in INEQUALITIES:
        raise InputError(
            f"sharp needs one inequality, and the claim shows {excerpt(statement.show)}; "
            "state the inequality that you mean as a claim of its own"
        )
    return show, assume


def as_comparison(statement: Statement, constant: str = "") -> Statement:
    """The statement as left >= right. Given a constant, right is the terms that it multiplies, and left the rest."""
    scope, (show, assume) = statement.scope(), _inequality(statement)
    left, right = show.args if show.op in (">", ">=") else show.args[::-1]
    if constant:
        used = {word for word in scope.uses(show) if not (d := scope.definitions.get(word)) or not d.parameters}
        if constant not in used:
            hint = suggestion(constant, used)
            raise InputError(f"--constant {excerpt(constant)}: the conclusion has no such name.{hint}")
        rest = node("at", left - right, ZERO, label=(constant,))
        left, right = rest, rest - (left - right)
    return structs.replace(statement, assume=assume, show=text(node(">=", left, right)))


def scaled_by(statement: Statement, t: str) -> Statement:
    """From left >= right, the statement left >= t*right."""
    left, right = parse(statement.show).args
    return structs.replace(statement, show=text(node(">=", left, right if t == "1" else parse(t) * right)))


def ratio_exceeds(statement: Statement, t: fmpq) -> Statement:
    """From left >= right, the statement that left > t·right wherever right > 0. A Ceiling refutes it."""
    left, right = parse(statement.show).args
    show = node("implies", node(">", right, ZERO), node(">", left, number(t) * right))
    return structs.replace(statement, show=text(show))


def without_hypothesis(statement: Statement, hypothesis: str) -> Statement:
    """The statement with one of its ranges or assumptions left out."""
    ranges, assume = (tuple(h for h in part if h != hypothesis) for part in (statement.ranges, statement.assume))
    return structs.replace(statement, ranges=ranges, assume=assume)
