"""Where to split an integral, so that its integrand is singular only at ends. Any split is sound."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from verify.arithmetic.binders.budget import METER
from verify.enclosures.balls import ONE, ZERO, Undefined, Unsettled, Value, sign
from verify.formula import tree
from verify.formula.closures import DUMMY
from verify.formula.domain import is_whole
from verify.formula.evaluator import Balls, compiled
from verify.formula.tree import Node, walk


def singular_points(formula: Node, point: Mapping[str, Value], start: Value | None, end: Value | None) -> list[fmpq]:
    """The rationals between the ends, in order, at which a linear part is 0 and an operation is not analytic."""
    found = set()
    for gap, line in _suspects(formula):
        METER.spend(gap.size + 2 * line.size)
        with suppress(Undefined, Unsettled):
            first, second = (Balls({**point, DUMMY: t}).value(line) for t in (ZERO, ONE))
            if type(first) is type(second) is fmpq and first != second:
                t = first / (first - second)
                inside = (start is None or sign(t - start) == 1) and (end is None or sign(end - t) == 1)
                if inside and sign(Balls({**point, DUMMY: t}).value(gap)) == 0:
                    found.add(t)
    return sorted(found)


@lru_cache(maxsize=1024)
def _suspects(formula: Node) -> list[tuple[Node, Node]]:
    """Compiled: each formula at whose zeros an operation is not analytic, with each of its linear parts."""
    gaps = dict.fromkeys(gap for part in walk(formula) for gap in _gaps(part))
    return [
        (compiled(gap), compiled(line))
        for gap in gaps
        for line in walk(gap)
        if DUMMY in line.names and _is_linear(line)
    ]


def _gaps(part: Node) -> Iterator[Node]:
    match part.op, part.args:
        case ("log" | "log2" | "log10" | "sqrt" | "chi2_cdf", (x, *_)) | ("/", (_, x)):
            yield x
        case "^", (x, y) if not is_whole(y):
            yield x
        case "beta_cdf", (x, *_):
            yield from (x, x - tree.ONE)


def _is_linear(formula: Node) -> bool:
    moving = [a for a in formula.args if DUMMY in a.names]
    scaled = len(moving) == 1 and (formula.op == "*" or (formula.op == "/" and moving[0] is formula.args[0]))
    return (scaled or formula.op in ("name", "+", "-", "neg")) and all(map(_is_linear, moving))
