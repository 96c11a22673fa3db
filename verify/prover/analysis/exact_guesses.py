"""Guessing exact places: where a formula is 0, and which constant a number is."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from verify.arithmetic.rounding import simple_fraction
from verify.enclosures.balls import Undefined, Unsettled, precision, sign
from verify.falsifier.bounds import solved_axes
from verify.formula.constants import folded
from verify.formula.decimals import exact_float
from verify.formula.domain import filled
from verify.formula.evaluator import Balls, compiled, decompiled
from verify.formula.parser import parse
from verify.formula.tree import ONE, TRUE, ZERO, Node, name, node, number, substitute
from verify.prover.analysis.polynomials import factored
from verify.prover.analysis.regions import UNDEFINED, Region, as_written, value_of

HALVINGS = 64
# Constants of these shapes are recognised, for a short rational r: each with its inverse.
_SHAPES = {
    "r": "x",
    "r*pi": "x/pi",
    "r/pi": "x*pi",
    "exp(r)": "log(x)",
    "log(r)": "exp(x)",
    "sqrt(r)": "x^2",
    "-sqrt(r)": "x^2",
    "sqrt(r*pi)": "x^2/pi",
    "sqrt(r/pi)": "x^2*pi",
    "r*log(2)": "x/log(2)",
    "r/log(2)": "x*log(2)",
    "exp(r) - 1": "log(1 + x)",
    "r*exp(1)": "x/exp(1)",
    "r/exp(1)": "x*exp(1)",
}


def solutions(formula: Node, word: str, region: Region) -> list[Node]:
    """Values of the variable, in terms of the others, at which the formula may be 0."""
    if word not in formula.names:
        return []
    order = (*sorted(formula.names - {word}), word)
    positive = tuple(node(">", name(w), ZERO) for w in order[:-1] if region.signs.of(name(w)) <= {0, 1})
    axis = solved_axes(order, frozenset(), (*positive, compiled(node(">=", formula, ZERO))), TRUE)[-1]
    return [_shorter(as_written(decompiled(bound.value)), region) for bound in axis.bounds]


def _shorter(value: Node, region: Region) -> Node:
    """The value in its factors, if that is no longer."""
    product = factored(value, region) if value.size > 2 and value.names <= {*region.variables} else None
    return product.formula if product and product.formula.size <= value.size else value


def zeros(formula: Node, region: Region) -> Iterator[tuple[str, Node]]:
    """Pairs of a variable and a value of it at which the formula seems to change sign inside the region."""
    if len(region.variables) == 1:
        yield from ((region.variables[0], found) for found in crossings(formula, region))
        return
    for word in sorted(formula.names):
        for value in (ZERO, ONE, *map(name, sorted(formula.names - {word})), *solutions(formula, word, region)):
            if region.signs_seen(name(word) - value) >= {1, -1} and region.sign((name(word) - value) * formula):
                yield word, value


def crossings(formula: Node, region: Region, rising: bool = False) -> Iterator[Node]:
    """In one variable, the constants at which the formula changes sign; with `rising`, only from − to +."""
    [word] = region.variables
    signed = [(p[word], s) for p, s in zip(region.points, region.seen(formula), strict=True) if s and s != UNDEFINED]
    for (low, before), (high, after) in pairwise(signed):
        changes = before != after and not (rising and after < 0)
        if changes and (constant := recognised(_bisected(formula, region, low, high, before))):
            yield constant


def _bisected(formula: Node, region: Region, low: fmpq, high: fmpq, before: int) -> fmpq:
    """A point close to where the formula's sign changes from `before`, which it has at `low`."""
    [word], ready = region.variables, compiled(formula)
    with precision(256), suppress(Undefined, Unsettled):
        for _ in range(HALVINGS):
            balls = Balls({word: (middle := (low + high) / 2)})
            found = sign(balls.value(ready))
            region.work.spend(10 + 5 * len(balls.values))
            low, high = (middle, high) if found == before else (low, middle) if found else (middle, middle)
    return low


def recognised(x: fmpq, digits: int = 15) -> Node | None:
    """A simple constant, such as pi/2 or log(3), that agrees with x to about this many digits; or None."""
    for shape, inverse in _SHAPES.items():
        if abs(image := value_of(filled(inverse, number(x)))) < 1e9:
            near = simple_fraction(exact_float(float(image)), int(10 ** (digits / 3.75)))
            constant = folded(substitute(parse(shape), {"r": number(near)}))
            if abs(value_of(constant) - arb(x)) < 10.0**-digits * (1 + abs(arb(x))):
                return as_written(constant)
    return None
