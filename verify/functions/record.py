"""All that rampcert knows of a function. Whatever a wrong guess could make unsound has no default."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from verify.enclosures.ranges import Range


@dataclass(frozen=True)
class Enclosures:
    """The function in each rigorous arithmetic."""

    ball: Callable[..., Any]
    # Its name in enclosures/intervals.py or special_intervals.py, so that NumPy loads only for a grid.
    intervals: str | None  # None: there is no fast enclosure, and every point goes on to `ball`
    range: Callable[..., Range] | None  # None: that of the closed form
    analytic: Callable[..., Any] | None  # as in enclosures/analytic.py. None: by the closed form, or piece by piece
    windowed: bool = False  # `ball` and `intervals` take one `window` of the arguments, which other functions share
    # For one argument, as in enclosures/series.py. It must be analytic where it is smooth. None: it has no Taylor form
    series: Callable[..., Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Function:
    """The texts are formulas in `parameters`."""

    name: str
    parameters: tuple[str, ...]
    domain: str
    continuous: str  # it is defined and continuous on any box on which this holds
    smooth: str  # it is continuously differentiable near any point at which this holds
    partials: tuple[str | None, ...]  # where it is smooth, one for each parameter. None: there is no formula
    signs: Callable[..., Iterable[int]]  # the signs that it can have, from those of its arguments
    enclosures: Enclosures | None  # None: those of the closed form
    latex: str  # with a %s for each argument; the function's head alone if the arguments follow in brackets
    closed_form: str = ""  # equal to it on its whole domain, in functions that come before it
    definition: str = ""  # equal to it where it is smooth: what a reader is shown, and what SymPy starts from
    # For a solver, to which a function is 0 outside its domain:
    fact: str = "True"  # of every application
    pair_fact: str | None = "True"  # of every two, at x and y. None withholds even that equal arguments agree
    landmarks: tuple[str, ...] = ()  # their zeros are worth a visit by the adversarial grid


def any_sign(*_: int) -> tuple[int, ...]:
    return -1, 0, 1


def positive(*_: int) -> tuple[int, ...]:
    return (1,)


def same_sign(x: int) -> tuple[int, ...]:
    return (x,)


def same_sign_or_zero(x: int) -> tuple[int, ...]:
    return x, 0
