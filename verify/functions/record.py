"""All that rampcert knows of a function. Whatever a wrong guess could make unsound has no default."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from verify.enclosures.ranges import Range


class Window(NamedTuple):
    """Work that several functions share when they have the same arguments."""

    name: str  # its operation in a compiled formula
    ball: Callable[..., Any]
    intervals: str  # named as in `Enclosures`


class Integral(NamedTuple):
    """What `check.quadrature` compares a function with."""

    integrate: Callable[[Sequence[fmpq], int], Any]  # an `Estimate` at these arguments, to so many digits
    points: Callable[[Random], Iterable[tuple[str, Sequence[fmpq]]]]  # one round of arguments, each with its kind


class Fact(NamedTuple):
    """What a step of a proof may use by its id. It is trusted."""

    id: str
    variables: str  # with spaces between them
    show: str
    assume: tuple[str, ...]


@dataclass(frozen=True)
class Enclosures:
    """The function in each rigorous arithmetic."""

    ball: Callable[..., Any]
    # Its name in enclosures/intervals.py or special_intervals.py, or MODULE:NAME, so that NumPy loads only for a grid.
    intervals: str | None  # None: there is no fast enclosure, and every point goes on to `ball`
    range: Callable[..., Range] | None  # None: that of the closed form
    analytic: Callable[..., Any] | None  # as in enclosures/analytic.py. None: by the closed form, or piece by piece
    window: Window | None = None  # `ball` and `intervals` take its value in place of the arguments
    # For one argument, as in enclosures/series.py. It must be analytic where it is smooth. None: it has no Taylor form
    series: Callable[..., Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Function:
    """The record of one function. Its texts are formulas in `parameters`."""

    name: str
    parameters: tuple[str, ...]
    domain: str
    continuous: str  # it is defined and continuous on any box on which this holds
    smooth: str  # it is continuously differentiable near any point at which this holds
    partials: tuple[str | None, ...]  # where it is smooth, one for each parameter. None: there is no formula
    signs: Callable[..., Iterable[int]]  # the signs that it can have, from those of its arguments
    enclosures: Enclosures | None  # None: those of the closed form
    latex: str  # with a %s for each argument; the function's head alone if the arguments follow in brackets
    coq: str = ""  # its name in Coq's library or ours, where it is total. Without one, no claim with it is exported
    closed_form: str = ""  # equal to it on its whole domain, in functions that come before it
    definition: str = ""  # equal to it where it is smooth: what a reader is shown, and what SymPy starts from
    remark: str = ""  # what a reader is told after the definition
    rescaled: str = ""  # equal to it on its whole domain, and a call of it whose first argument is 1
    piecewise: bool = False  # its closed form has cases, which are taken before SymPy is asked for a limit
    integrable: bool = False  # its closed form is written out in the search for an antiderivative
    quadrature: Integral | None = None
    is_loss: bool = False  # a scope may define it anew, and `for_any_loss` then takes the place of other records
    for_any_loss: str = ""  # its definition from the loss, which need not be smooth
    # For a solver, to which a function is 0 outside its domain:
    fact: str = "True"  # of every application
    pair_fact: str | None = "True"  # of every two, at x and y. None withholds even that equal arguments agree
    named_facts: tuple[Fact, ...] = ()
    # For the searches:
    family: str = ""  # a theorem about one of a family says something of the others, at the same arguments
    innermost: bool = False  # what stands inside it does not make a theorem relevant
    never_negative: bool = False  # though `signs`, which proofs trust, does not say so
    landmarks: tuple[str, ...] = ()  # their zeros are worth a visit by the adversarial grid


def any_sign(*_: int) -> tuple[int, ...]:
    """For `Function.signs`: nothing is known of the sign."""
    return -1, 0, 1


def positive(*_: int) -> tuple[int, ...]:
    """For `Function.signs`: it is always positive."""
    return (1,)


def same_sign(x: int) -> tuple[int, ...]:
    """For `Function.signs`: it has the sign of its argument."""
    return (x,)


def same_sign_or_zero(x: int) -> tuple[int, ...]:
    """For `Function.signs`: it has the sign of its argument, or is 0, as it counts outside its domain."""
    return x, 0
