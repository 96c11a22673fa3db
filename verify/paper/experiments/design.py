"""The design of Section 6: its settings with exact values, and the figures that the paper prints."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Literal

import msgspec
from flint import fmpq
from msgspec import Struct

from verify.arithmetic.pointwise import Truth, decide
from verify.arithmetic.rounding import correctly_rounded
from verify.certificate.fits import Case, Method
from verify.claims.evidence import point_of, point_text
from verify.claims.library import Overrides
from verify.claims.quantities import quantities
from verify.claims.scope import replaces_loss
from verify.enclosures.balls import Undefined
from verify.errors import InputError, located
from verify.formula.decimals import rational
from verify.formula.evaluator import compiled
from verify.paper import FOLDER, bundled
from verify.paper.experiments.case import PARAMETERS

MAX_POINTS, MAX_DIMENSION, MAX_ENTRIES, MAX_SCALE = 100_000, 2048, 20_000_000, 10**6


class PrintedFigure(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A figure of the paper. The head of figures.toml explains the fields."""

    id: str
    title: str
    printed: str
    of: str
    statistic: Literal["mean", "count", "max", "median", "ratio"] = "mean"
    settings: tuple[int, ...] = ()
    each: bool = False
    control: bool = False
    methods: tuple[Method, ...] = ("robust-ramp",)
    between: tuple[str, str] | None = None
    round_off: str = "0"


class _Setting(Struct, frozen=True):
    sweep: str
    change: dict[str, str]


class _Control(Struct, frozen=True):
    repeats: int
    change: dict[str, str]


class Design(Struct, frozen=True, forbid_unknown_fields=True):
    """The content of settings.toml and figures.toml."""

    seed: int
    repetitions: int
    claims: tuple[str, ...]
    unstated: tuple[str, ...]
    settings: tuple[_Setting, ...]
    control: _Control
    path: dict[str, str]
    figure: tuple[PrintedFigure, ...]


@cache
def design() -> Design:
    """Read the design, once."""
    files = (FOLDER / "experiments" / name for name in ("settings.toml", "figures.toml"))
    settings, figures = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return msgspec.convert(settings | figures, Design)


def cases(settings: Iterable[int] | None, overrides: Overrides) -> tuple[Case, ...]:
    """The chosen settings in order, then the control if its setting is among them. A setting keeps what it sweeps."""
    known, control = design().settings, design().control
    chosen = range(len(known)) if settings is None else sorted(set(settings))
    if not chosen or not all(0 <= j < len(known) for j in chosen):
        raise InputError(f"--settings: choose one or more of 0 to {len(known) - 1}")
    if replaces_loss(overrides):
        raise InputError("--set ramp: the experiments fit the paper's own loss, and no other")
    for key in overrides:
        if key in bundled().model.variables and key not in PARAMETERS:
            raise InputError(f"--set {key}: the experiments' parameters are {', '.join(PARAMETERS)}")
        if all(key in known[j].change for j in chosen):
            raise InputError(f"--set {key}: each chosen setting fixes {key} itself; choose settings of another sweep")
    found = [Case(j, known[j].sweep, _parameters(j, {**overrides, **known[j].change})) for j in chosen]
    if (j := control.repeats) in chosen:
        found.append(Case(j, "zero tail", _parameters(j, {**overrides, **known[j].change, **control.change}), True))
    return tuple(found)


def _parameters(setting: int, changes: Overrides) -> dict[str, str]:
    """The baseline with these changes. An irrational value is rounded to 17 digits."""
    formulas = quantities(bundled(), PARAMETERS, {"attack": "eps", **changes}, setting=bundled().model_id)
    values = {}
    for word, formula in zip(PARAMETERS, formulas, strict=True):
        try:
            digits, value = correctly_rounded(formula, {}, 17)
        except Undefined as error:
            raise InputError(f"--set: {word} has no value in setting {setting}: {error}") from None
        values[word] = value if type(value) is fmpq else rational(str(digits))
    with located(f"--set, in setting {setting}"):
        _require_admissible(values)
    return point_text(values)


def _require_admissible(values: dict[str, fmpq]) -> None:
    model = bundled().model
    scope, point = model.scope().opened(["attack"]), values | point_of({"a1": "0", "a2": "0", "beta": "0"})
    limits = [f"n <= {MAX_POINTS}", f"r + k <= {MAX_DIMENSION}", f"n*(r + k) <= {MAX_ENTRIES}", "attack >= 0"]
    limits += [f"{word} == 0 or 1/{MAX_SCALE} <= {word} <= {MAX_SCALE}" for word in PARAMETERS]
    for source in (*model.ranges, *(f"{word} == floor({word})" for word in model.integer), *limits):
        condition = scope.condition(source)
        if condition.names <= point.keys() and decide(compiled(condition), point) is not Truth.TRUE:
            raise InputError(f"the experiments need {source}")
