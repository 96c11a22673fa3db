"""Guessing exact places: where a formula is 0, and which constant a number is."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import arb, fmpq

from verify.enclosures.balls import Undefined, Unsettled, precision, sign
from verify.falsifier.bounds import solved_axes
from verify.formula.constants import folded
from verify.formula.evaluator import Balls, compiled, decompiled
from verify.formula.parser import parse
from verify.formula.tree import ONE, TRUE, ZERO, Node, name, node, number, substitute
from verify.prover.analysis.regions import UNDEFINED, Region, as_written, value_of
from verify.prover.analysis.terms import factored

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
    values = [as_written(decompiled(bound.value)) for bound in axis.bounds]
    return [
        _shorter(value, region) if value.size > 2 and value.names <= {*region.variables} else value for value in values
    ]


def _shorter(value: Node, region: Region) -> Node:
    product = factored(value, region)
    return product.formula if product and product.formula.size <= value.size else value


def zeros(formula: Node, region: Region) -> Iterator[tuple[str, Node]]:
    """A variable and its value, where the formula changes sign inside the region."""
    if len(region.variables) == 1:
        yield from ((region.variables[0], found) for found in crossings(formula, region))
        return
    for word in sorted(formula.names):
        for value in (ZERO, ONE, *map(name, sorted(formula.names - {word})), *solutions(formula, word, region)):
            if region.signs_seen(name(word) - value) >= {1, -1} and region.sign((name(word) - value) * formula):
                yield word, value


def crossings(formula: Node, region: Region, rising: bool = False) -> Iterator[Node]:
    """In one variable, the constants at which the formula changes sign; with `rising`, only from − to +."""
    [word], ready = region.variables, compiled(formula)
    signed = [(p[word], s) for p, s in zip(region.points, region.seen(formula), strict=True) if s and s != UNDEFINED]
    for (low, before), (high, after) in pairwise(signed):
        if before != after and not (rising and after < 0):
            with precision(256), suppress(Undefined, Unsettled):
                for _ in range(HALVINGS):
                    balls = Balls({word: (middle := (low + high) / 2)})
                    found = sign(balls.value(ready))
                    region.work.spend(10 + 5 * len(balls.values))
                    low, high = (middle, high) if found == before else (low, middle) if found else (middle, middle)
            if (constant := recognised(low)) is not None:
                yield constant


def recognised(x: fmpq, digits: int = 15) -> Node | None:
    """A simple constant that agrees with x to about this many digits."""
    for shape, inverse in _SHAPES.items():
        if abs(image := value_of(substitute(parse(inverse), {"x": number(x)}))) < 1e9:
            near = Fraction(float(image)).limit_denominator(int(10 ** (digits / 3.75)))
            constant = folded(substitute(parse(shape), {"r": number(fmpq(*near.as_integer_ratio()))}))
            if abs(value_of(constant) - arb(x)) < 10.0**-digits * (1 + abs(arb(x))):
                return as_written(constant)
    return None
