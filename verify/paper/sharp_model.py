"""The model in which `sharp` takes a claim of the paper: Λ = σ²I, with a2 free unless r = 1."""

from collections.abc import Mapping

from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.problem import problem
from verify.claims.scope import signature
from verify.errors import InputError
from verify.formula.evaluator import compiled
from verify.formula.tree import ONE
from verify.paper import bundled
from verify.sharpness.instance import failing_hypothesis, with_setting, with_values

# A general claim has these as variables, because for anisotropic Λ they are no functions of the scalars.
_MINIMUM = frozenset({"R_star", "Delta"})


def isotropic_case(statement: Statement) -> Statement | None:
    """The instance at Λ = σ²I of a statement in the general setting."""
    general, model = bundled().settings["general"], bundled().model
    if not (set(general.variables) <= set(statement.variables) and general.define.keys() <= statement.define.keys()):
        return None
    own = tuple(word for word in statement.variables if word not in {*general.variables, *_MINIMUM, *model.optional})
    define = {key: body for key, body in statement.define.items() if general.define.get(key) != body}
    clashes = [word for word in own if word in model.variables or model.defines(word)]
    for word in clashes + [head for key in define if (head := signature(key)[0]) in model.variables]:
        raise InputError(f"'{word}' means something else in the isotropic model, where sharp works; rename it")
    rest = structs.replace(
        statement,
        variables=own,
        define=dict(model.redefined(define).define),
        ranges=tuple(source for source in statement.ranges if source not in general.ranges),
    )
    return with_setting(rest, model)


def model_at(statement: Statement, values: Mapping[str, str], overrides: Mapping[str, str]) -> Statement:
    """The statement with its variables fixed at `values`, which are the defaults as `overrides` change them."""
    model = with_values(statement, values)
    if not {*bundled().model.variables} <= {*statement.variables}:
        return model
    turned = {word: value for word, value in values.items() if word != "a2" or word in overrides}  # a2 is free
    if (r := problem(model).determined.get("r")) is None or compiled(r) is not ONE:
        return with_values(statement, turned)
    if "r" in overrides or not failing_hypothesis(model):
        return model
    wider = (with_values(statement, turned | {"r": str(r)}) for r in range(2, 17))  # the claim may be about r ≥ 2
    return next((other for other in wider if not failing_hypothesis(other)), model)
