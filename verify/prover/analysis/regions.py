"""The points that meet some hypotheses: their bounds, and samples by which the search guesses what is true."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import product
from random import Random
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.enclosures.balls import Undefined, Unsettled, ball, precision, sign
from verify.falsifier.bounds import Axis, solved_axes
from verify.falsifier.placing import Coordinate, place
from verify.formula.constants import folded
from verify.formula.domain import is_integer
from verify.formula.evaluator import Balls, Point, compiled, decompiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import TRUE, Node, name, node, rewrite, substitute
from verify.kernel.algebra.signs import Signs
from verify.prover.analysis.work import Work

UNDEFINED = 2  # among the signs that are seen
PRECISIONS = (192, 1024)
SAMPLES = 40  # in several variables
_DECADES = (0.15, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 6, 12, 40)  # from the middle towards an end, in one variable
_PLAIN = tuple(map(fmpq, ("0", "1", "1/2", "2", "-1", "3/2", "5/2", "7/2", "9/2")))


class End(NamedTuple):
    """A bound on a variable, from below if `side` is 1 and from above if it is −1."""

    word: str
    side: int
    value: Node
    strict: bool

    @property
    def condition(self) -> Node:
        return node((">" if self.side > 0 else "<") + "=" * (not self.strict), name(self.word), self.value)


def as_written(formula: Node) -> Node:
    """The very node that the formula's text reads as."""
    return rewrite(formula, lambda n: parse(text(n)) if n.op == "number" else node(n.op, *n.args) if n.args else n)


def value_of(constant: Node, bits: int = 400) -> arb:
    """NaN if it has no value that Arb finds."""
    with precision(bits), suppress(Undefined, Unsettled):
        return ball(Balls({}).value(compiled(constant)))
    return arb.nan()


@dataclass(eq=False)
class Region:
    variables: tuple[str, ...]
    given: tuple[Node, ...]
    work: Work
    memo: dict[object, Any] = field(default_factory=dict)  # for what others compute from it
    _seen: dict[Node, list[int | None]] = field(default_factory=dict)
    _balls: dict[tuple[int, int], Balls] = field(default_factory=dict)

    @cached_property
    def signs(self) -> Signs:
        return reduce(Signs.given, self.given, Signs())

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(word for word in self.variables if is_integer(name(word)) in self.given)

    def axes(self, order: Iterable[str]) -> tuple[Axis, ...]:
        return solved_axes(tuple(order), self.integers, tuple(map(compiled, self.given)), TRUE)

    def ends(self, *, last: Iterable[str] = ()) -> list[End]:
        """Bounds on each variable in terms of earlier ones. Of several constant bounds on one side, the tightest."""
        found, last = [], set(last)
        for axis in self.axes(sorted(self.variables, key=last.__contains__)):
            solved = [bound for bound in axis.bounds if bound.direction]
            ends = [End(axis.name, b.direction, as_written(decompiled(b.value)), b.strict) for b in solved]
            for side in (1, -1):
                fixed = [e for e in ends if e.side == side and not e.value.names and value_of(e.value).is_finite()]
                found += sorted(fixed, key=lambda end: (end.side * value_of(end.value).mid(), end.strict))[-1:]
                found += dict.fromkeys(end for end in ends if end.side == side and end.value.names)
        return found

    @cached_property
    def points(self) -> list[Point]:
        """In one variable, they are in increasing order."""
        found: dict[tuple[fmpq, ...], Point] = {}
        for point in self._candidates():
            self.work.spend(60 * len(point))
            with precision(PRECISIONS[0]), suppress(Undefined, Unsettled):
                if all(map(Balls(point).truth, map(compiled, self.given))):
                    found[tuple(point[word] for word in self.variables)] = point
            if len(found) >= SAMPLES and len(self.variables) > 1:
                break
        return [found[key] for key in sorted(found)]

    def _candidates(self) -> Iterator[Point]:
        bounded = {a.label for h in self.given for a in h.args if a.op == "name" and len(h.names) > 1 and h.size > 3}
        axes, rng = self.axes(sorted(self.variables, key=bounded.__contains__)), Random(0)
        plain = product(_PLAIN[: 6 - len(axes) if axes[1:] else None], repeat=len(axes))
        yield from (dict(zip(self.variables, xs, strict=True)) for xs in plain if len(axes) < 4)
        if len(axes) == 1:
            along = [Coordinate(0), *(Coordinate(s * u, exact=u == 1) for u in _DECADES for s in (1, -1))]
            along += [Coordinate(1.1), Coordinate(-1.1)]
            rows = ([at._replace(above=above)] for at in along for above in (True, False)[: 1 + (not axes[0].bounds)])
        else:
            rows = ([_random_coordinate(rng) for _ in axes] for _ in range(8 * SAMPLES * bool(axes)))
        yield from filter(None, (place(axes, row) for row in rows))

    def seen(self, formula: Node) -> list[int | None]:
        """At each point: the sign of a quantity, or ±1 for a condition's truth; UNDEFINED; or None if that is open."""
        if formula not in self._seen:
            ready = compiled(formula)
            self._seen[formula] = [self._at(index, ready) for index in range(len(self.points))]
        return self._seen[formula]

    def _at(self, index: int, formula: Node) -> int | None:
        for bits in PRECISIONS:
            with precision(bits), suppress(Unsettled):
                balls = self._balls.get((index, bits)) or self._balls.setdefault(
                    (index, bits), Balls(self.points[index])
                )
                before = len(balls.values)
                try:
                    truth = balls.truth(formula) if formula.is_condition else sign(balls.value(formula))
                except Undefined:
                    return UNDEFINED
                finally:
                    self.work.spend(8 + 5 * (len(balls.values) - before))
                if truth is not None:
                    return -1 if truth is False else int(truth)
        return None

    def signs_seen(self, formula: Node) -> set[int]:
        """A sign that stays open at a short point, or at an irrational end that is included, counts as 0."""
        seen = {found for found in self.seen(formula) if found is not None}
        if not formula.is_condition:
            open_at = (point for point, found in zip(self.points, self.seen(formula), strict=True) if found is None)
            ends = (substitute(formula, {end.word: end.value}) for end in self._irrational_ends)
            short = any(all(x.height_bits() < 5 for x in point.values()) for point in open_at)
            if 0 not in seen and (short or any(abs(value_of(face)) < 1e-100 for face in ends)):
                seen.add(0)
        return seen

    @cached_property
    def _irrational_ends(self) -> list[End]:
        closed = (end for end in self.ends() if not end.strict and len(self.variables) == 1)
        return [end for end in closed if folded(end.value).op != "number"]

    def sign(self, formula: Node) -> int:
        """1 if the quantity seems never to be negative, −1 if never positive, and 0 if neither."""
        seen = self.signs_seen(formula) - {0}
        return seen.pop() if seen in ({1}, {-1}) else 0

    def strict_sign(self, formula: Node) -> int:
        return 0 if 0 in self.signs_seen(formula) else self.sign(formula)


def _random_coordinate(rng: Random) -> Coordinate:
    reach = rng.choice((0.7, 0.7, 1.5, 4))
    return Coordinate(rng.uniform(-reach, reach), exact=rng.random() < 0.15, above=rng.random() < 0.5, digits=2)
