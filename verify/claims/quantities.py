"""Formulas over a paper's setting, at its default values: what `eval` and `table` compute."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from verify.claims.ambiguity import refuse_captured_parameters
from verify.claims.dependence import Dependence, declared_dependences, refuse_hidden_dependence
from verify.claims.library import Overrides
from verify.claims.paper import Paper
from verify.claims.scope import PLAIN_BUILT_INS, Scope, heads_of, signature, within_limits
from verify.claims.setting import Setting, require_parameters
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.domain import is_integer
from verify.formula.evaluator import compiled
from verify.formula.parser import parse
from verify.formula.tree import Node, name, node, substitute, walk


def quantities(
    paper: Paper, formulas: Sequence[str], overrides: Overrides, *, setting: str | None = None
) -> list[Node]:
    """The formulas, compiled, with no names left.

    By default a constant of the paper is undefined outside its hypotheses, with a message that names the one that
    fails. In a `setting` given by name ("none" for no setting) definitions are plain formulas, as in a claim.
    """
    base = _setting(paper, setting)
    refuse_unseen(paper, base, formulas, overrides)
    found = compiled_in(base, formulas, overrides, guard=not setting)
    refuse_ambiguous_formulas(base, formulas, overrides, ())
    return found


def only_dummy(paper: Paper, formula: str, overrides: Overrides, *, setting: str | None = None) -> str | None:
    """The name of the bound variable in one of the `quantities`, if it has just one. It serves in messages."""
    scope, values = _scope_and_values(_setting(paper, setting), overrides, ())
    return scope.only_dummy(*map(parse, (formula, *values.values())))


def refuse_unseen(
    paper: Paper, base: Setting, formulas: Iterable[str], overrides: Overrides, inputs: Iterable[str] = ()
) -> None:
    """Refuse a function that belongs to another paper, and a loss with the wrong number of parameters."""
    require_parameters(overrides, paper.replaceable)
    paper.refuse_unseen(formulas, base.redefined(overrides).define, (*base.variables, *inputs))


def refuse_ambiguous_formulas(
    base: Setting, formulas: Sequence[str], overrides: Overrides, inputs: Sequence[str]
) -> None:
    """Refuse a parameter of a function in `overrides`, or a binder, that could be read in two ways."""
    scope, values = _scope_and_values(base, overrides, inputs)
    typed, own = [*map(parse, formulas)], heads_of(overrides)
    refuse_captured_parameters(scope, sorted(own & scope.uses(*typed) & scope.definitions.keys()))
    dependences = [Dependence(word, parse(value), f"is {value}") for word, value in values.items()]
    dependences += declared_dependences(base.depends)
    refuse_hidden_dependence(scope, typed, dependences, scope.definitions.keys() - own)


def _scope_and_values(base: Setting, overrides: Overrides, inputs: Sequence[str]) -> tuple[Scope, dict[str, str]]:
    model = base.redefined({key: body for key, body in overrides.items() if key not in base.variables})
    base.refuse_capture(PLAIN_BUILT_INS.intersection(inputs))
    given = {**base.default, **overrides}
    values = {key: body for key, body in given.items() if key in base.variables and key not in inputs}
    return model.scope().opened(inputs), values


def compiled_in(
    base: Setting,
    formulas: Sequence[str],
    overrides: Overrides,
    *,
    inputs: Sequence[str] = (),
    guard: bool = True,
    conditions: bool = False,
) -> list[Node]:
    """The formulas, compiled in any setting, with a value in the place of each name that is not among the `inputs`.

    With `guard`, a definition has no value outside its hypotheses. With `conditions`, the formulas are true or false.
    """
    scope, values = _scope_and_values(base, overrides, inputs)
    known = {*base.variables, *base.scope().definitions}
    typed = [*map(parse, [*formulas, *overrides.values()])]
    # A function that the formulas call is the user's own, whatever else has its name.
    called = {part.label if part.op == "call" else part.op for part in walk(*typed)}
    require_parameters((key for key in overrides if signature(key)[0] not in called), (*base.variables, *base.define))
    used = scope.uses(*typed)
    for key in overrides:
        if signature(key)[0] not in known | used:
            raise InputError(f"--set {key}: nothing uses this name.{suggestion(key, known | used)}")

    guarded = _with_hypotheses(scope, base, {*values, *inputs}, heads_of(overrides)) if guard else scope
    expand = guarded.condition if conditions else guarded.quantity
    results = []
    for formula in formulas:
        with located(excerpt(formula)):
            results.append(compiled(_with_values(expand(formula), guarded, values, inputs, ())))
    return results


def needed(setting: Setting, formulas: Iterable[str], overrides: Overrides, inputs: Iterable[str] = ()) -> set[str]:
    """The names on which the formulas rest, through definitions, default values and required hypotheses."""
    scope = Scope.of((), {**setting.default, **setting.define, **overrides}).opened(inputs)
    used = scope.uses(*map(parse, formulas))
    required = setting.requires.keys() & used - scope.variables
    return used | scope.uses(*(parse(setting.requires[head]) for head in required))


def pruned(setting: Setting, formulas: Iterable[str]) -> Setting:
    """The setting with only the definitions that the formulas, or its own ranges and defaults, can reach."""
    used = needed(setting, [*formulas, *setting.ranges, *setting.variables], {})
    return replace(
        setting,
        define={key: body for key, body in setting.define.items() if signature(key)[0] in used},
        requires={head: condition for head, condition in setting.requires.items() if head in used},
    )


def _setting(paper: Paper, id: str | None) -> Setting:
    if not id:
        return paper.model
    settings = {**paper.settings, "none": Setting()}
    if id not in settings:
        raise InputError(f"unknown setting {excerpt(id)}; choose one of {', '.join(settings)}")
    return settings[id]


def _with_values(
    formula: Node, scope: Scope, values: Mapping[str, str], inputs: Sequence[str], trail: tuple[str, ...]
) -> Node:
    """Put in the values of the variables, which may depend on one another."""
    found = {}
    for word in sorted(formula.names.difference(inputs)):
        if word not in values:
            raise InputError(f"'{word}' has no default value; give one, as in --set {word}=1/2")
        if word in trail:
            raise InputError(f"circular definition: {' -> '.join([*trail[trail.index(word) :], word])}")
        found[word] = _with_values(scope.quantity(values[word]), scope, values, inputs, (*trail, word))
    return within_limits(substitute(formula, found))


def _with_hypotheses(scope: Scope, setting: Setting, valued: set[str], replaced: set[str]) -> Scope:
    """Wrap each definition of the setting in the ranges of its variables, and in the hypothesis that it requires."""
    ranges = {source: scope.condition(source) for source in setting.ranges}
    ranges |= {f"{n} is an integer": is_integer(name(n)) for n in setting.integer}
    definitions = dict(scope.definitions)
    for head, definition in scope.definitions.items():
        if head in replaced or definition.parameters or scope.expand(name(head)).is_condition:
            continue
        own = scope.expand(name(head)).names
        direct, available = scope.variables & definition.body.names, own | valued.difference(setting.optional)
        needs = {source: c for source, c in ranges.items() if c.names & direct and c.names <= available}
        if required := setting.requires.get(head):
            needs = {required: scope.condition(required), **needs}
        body = definition.body
        for source, condition in needs.items():
            body = node("where", body, condition, label=f"{head} needs the hypothesis {_spelt(source, setting)}")
        definitions[head] = replace(definition, body=body)
    return Scope(scope.variables, definitions)


def _spelt(hypothesis: str, setting: Setting) -> str:
    return f"{hypothesis} ({setting.define[hypothesis]})" if hypothesis in setting.define else hypothesis
