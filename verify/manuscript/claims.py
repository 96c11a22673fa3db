"""Each marked number as a claim: at the paper's defaults and the mark's options, its formula rounds to its digits."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple, cast, get_args

from verify.certificate.papers import encodable
from verify.claims.claim import Claim, Statement
from verify.claims.library import Library, Overrides
from verify.claims.paper import Paper
from verify.claims.printed import Rounding, Source, number_id, number_title, printed_digits, rounds_to
from verify.claims.quantities import refuse_ambiguous_formulas, refuse_unseen
from verify.claims.scope import Scope, replaces_loss, signature
from verify.claims.setting import Setting, assignments, require_parameters
from verify.claims.typed_numbers import quoted
from verify.errors import InputError, located, suggestion
from verify.formula.parser import parse, split_at_commas
from verify.formula.text import text
from verify.manuscript.marks import Manuscript

Pairs = tuple[tuple[str, str], ...]


class Model(NamedTuple):
    """A setting with some of its definitions replaced. It is shared by all the marks that replace the same ones."""

    setting: Setting
    scope: Scope
    uses: Callable[[str], frozenset[str]]  # the names that a formula reaches


def manuscript_library(manuscript: Manuscript, paper: Paper, overrides: Overrides) -> Library:
    """A library with a claim for each mark, in their order. `paper` gives the names in the formulas, as for `eval`.

    A claim's id is its formula and options, with #2, #3 and so on for repeats, so it does not change when a number
    moves. A mark's own options take precedence over `overrides`.
    """
    base, setting = paper.model, paper.model_id
    model_with = cache(lambda define: _model(base, define))
    require_parameters(overrides, (*base.variables, *base.define))
    claims, seen = dict[str, Claim](), Counter[str]()
    for mark in manuscript.marks:
        with located(f"{mark.path}:{mark.line}"):
            rounding, own = _options(mark.options)
            formula, given = _formula(mark.formula), {**overrides, **own}
            model = model_with(tuple((key, body) for key, body in given.items() if key not in base.variables))
            digits = printed_digits(mark.typed, exact=False, round=rounding)
            refuse_unseen(paper, base, [formula], given)
            show = rounds_to(formula, digits.digits, exact=False, round=rounding)
            statement = _statement(formula, show, model, given)
            _require_known(own, base, statement, "the option")
            refuse_ambiguous_formulas(base, [formula], given, ())
        file = encodable(str(mark.path))
        source = Source(file, mark.line, mark.typed, tuple(sorted(own.items())))
        id = number_id(formula, digits, source)
        seen[id] += 1
        id += f"#{seen[id]}" * (seen[id] > 1)
        claims[id] = Claim(
            id=id,
            statement=statement,
            title=number_title(formula, digits, source),
            section=file,
            setting=setting,
            value=formula,
            printed=mark.typed,
            digits=digits,
            given=tuple(f"{key} == {body}" for key, body in own.items()),
            source=source,
            file=file,
        )
    for key in overrides:
        if not any(key in claim.statement.define for claim in claims.values()):
            _require_known([key], base, None, "--set")
    files = (*(paper.files if paper.base else ()), *((name, "") for name in manuscript.mains))  # which hold no TOML
    return Library(Paper(files, base=paper.root), claims, {}, {}, dict(overrides))


def _formula(latex: str) -> str:
    """The text of an argument as a formula: on one line, and with plain underscores."""
    return " ".join(latex.replace("\\_", "_").split())


def _options(latex: str) -> tuple[Rounding, dict[str, str]]:
    """The rounding, and the other NAME=FORMULA. A comma inside brackets does not end an option."""
    options = split_at_commas(_formula(latex), "({", ")}")
    given = assignments((re.sub(r"=\s*\{(.*)\}\s*$", r"=\1", one) for one in options if one.strip()), flag="the option")
    rounding = given.pop("round", "nearest")
    if rounding not in get_args(Rounding):
        raise InputError(f"round is {quoted(rounding)}; write round=nearest, round=up or round=down")
    return cast(Rounding, rounding), given


def _model(base: Setting, define: Pairs) -> Model:
    require_parameters(dict(define), (*base.variables, *base.define))
    setting = base.redefined(dict(define))
    scope, replaced = setting.scope(), {signature(key)[0] for key, _ in define}
    requires = {head: condition for head, condition in base.requires.items() if head not in replaced}
    uses = cache(lambda source: frozenset(scope.uses(parse(source))))
    return Model(replace(setting, requires=requires), scope, uses)


def _statement(formula: str, show: str, model: Model, given: Mapping[str, str]) -> Statement:
    """With only the variables that the formula reaches, their ranges, and the hypotheses that its constants require."""
    setting, uses = model.setting, model.uses
    values = {**setting.default, **{key: body for key, body in given.items() if key in setting.variables}}
    _require_values(formula, model.scope, values, ())

    def reached(sources: Iterable[str]) -> set[str]:
        found, pending = set[str](), list(sources)
        while pending:
            new = uses(pending.pop()) - found
            found |= new
            pending += [values[word] for word in new if word in values]
        return found

    def is_fixed(condition: str) -> bool:
        return reached([condition]) & model.scope.variables <= values.keys()

    own = reached([formula])
    required = [*filter(is_fixed, dict.fromkeys(need for head, need in setting.requires.items() if head in own))]
    ranges = [source for source in setting.ranges if uses(source) & own & values.keys() and is_fixed(source)]
    used = reached([formula, *required, *ranges])
    variables = tuple(word for word in setting.variables if word in used)
    return Statement(
        variables=variables,
        integer=tuple(word for word in setting.integer if word in used),
        define={key: body for key, body in setting.define.items() if signature(key)[0] in used or replaces_loss([key])},
        ranges=tuple(ranges),
        assume=(*(f"{word} == {text(parse(values[word]))}" for word in variables if word in values), *required),
        show=show,
    )


def _require_values(formula: str, scope: Scope, values: Mapping[str, str], trail: tuple[str, ...]) -> None:
    """Refuse a formula that needs a variable without a value, or values that refer to each other in a circle."""
    for word in sorted(scope.quantity(formula).names):
        if word not in values:
            raise InputError(f"'{word}' has no default value; give one, as in \\rampcert[{word}=1/2]")
        if word in trail:
            raise InputError(f"circular definition: {' -> '.join([*trail[trail.index(word) :], word])}")
        _require_values(values[word], scope, values, (*trail, word))


def _require_known(keys: Iterable[str], base: Setting, statement: Statement | None, flag: str) -> None:
    """A name that is set must be the paper's, or be used."""
    for key in keys:
        head = signature(key)[0]
        if not (head in base.variables or base.defines(head) or (statement and key in statement.define)):
            known = [*base.variables, *base.scope().definitions, "round"]
            raise InputError(f"{flag} {key}: nothing uses this name.{suggestion(head, known)}")
