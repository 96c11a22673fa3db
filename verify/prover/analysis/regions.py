"""The points that meet some hypotheses: their bounds, and samples by which the search guesses what is true."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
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
from verify.formula.tree import TRUE, Node, name, node, substitute
from verify.kernel.algebra.signs import Signs
from verify.prover.budget import Work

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
        """The bound as an inequality."""
        return node((">" if self.side > 0 else "<") + "=" * (not self.strict), name(self.word), self.value)


@lru_cache(maxsize=65536)
def as_written(formula: Node) -> Node:
    """The very node that the formula's text reads as."""
    if formula.op == "number":
        return parse(text(formula))
    return node(formula.op, *map(as_written, formula.args)) if formula.args else formula


@lru_cache(maxsize=4096)
def value_of(constant: Node, bits: int = 400) -> arb:
    """A ball around a formula without variables. NaN if Arb finds no value."""
    with precision(bits), suppress(Undefined, Unsettled):
        return ball(Balls({}).value(compiled(constant)))
    return arb.nan()


@dataclass(eq=False)
class Region:
    """The points at which all of `given` hold. Sampling it is charged to `work`."""

    variables: tuple[str, ...]
    given: tuple[Node, ...]
    work: Work
    factored: dict[Node, Any] = field(default_factory=dict)  # the cache of `polynomials.factored`
    _seen: dict[Node, list[int | None]] = field(default_factory=dict)
    _ends: dict[tuple[str, ...], list[End]] = field(default_factory=dict)
    _balls: dict[tuple[int, int], Balls] = field(default_factory=dict)

    @cached_property
    def signs(self) -> Signs:
        """What the rule of signs knows from the hypotheses."""
        return reduce(Signs.given, self.given, Signs())

    @cached_property
    def integers(self) -> frozenset[str]:
        """The variables that a hypothesis makes integers."""
        return frozenset(word for word in self.variables if is_integer(name(word)) in self.given)

    def _axes(self, order: Iterable[str]) -> tuple[Axis, ...]:
        return solved_axes(tuple(order), self.integers, tuple(map(compiled, self.given)), TRUE)

    def ends(self, *, last: Iterable[str] = ()) -> list[End]:
        """Bounds on each variable in terms of earlier ones, with those in `last` ordered last.

        Of several constant bounds on one side, only the tightest is kept.
        """
        order = tuple(sorted(self.variables, key=set(last).__contains__))
        if order not in self._ends:
            self._ends[order] = self._solved(order)
        return self._ends[order]

    def ends_of(self, word: str) -> list[End]:
        """The bounds on one variable in terms of the others."""
        return [end for end in self.ends(last=[word]) if end.word == word]

    def _solved(self, order: tuple[str, ...]) -> list[End]:
        found = []
        for axis in self._axes(order):
            solved = [bound for bound in axis.bounds if bound.direction]
            ends = [End(axis.name, b.direction, as_written(decompiled(b.value)), b.strict) for b in solved]
            for side in (1, -1):
                fixed = [e for e in ends if e.side == side and not e.value.names and value_of(e.value).is_finite()]
                found += sorted(fixed, key=lambda end: (end.side * value_of(end.value).mid(), end.strict))[-1:]
                found += dict.fromkeys(end for end in ends if end.side == side and end.value.names)
        return found

    @cached_property
    def points(self) -> list[Point]:
        """Rational samples of the region. In one variable, they are in increasing order."""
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
        """Points that may lie in the region: plain ones, and then ones placed between its bounds."""
        bounded = {a.label for h in self.given for a in h.args if a.op == "name" and len(h.names) > 1 and h.size > 3}
        axes, rng = self._axes(sorted(self.variables, key=bounded.__contains__)), Random(0)
        if len(axes) < 4:
            plain = _PLAIN if len(axes) == 1 else _PLAIN[: 6 - len(axes)]
            yield from (dict(zip(self.variables, xs, strict=True)) for xs in product(plain, repeat=len(axes)))
        if len(axes) == 1:
            along = [Coordinate(0), *(Coordinate(s * u, exact=u == 1) for u in _DECADES for s in (1, -1))]
            along += [Coordinate(1.1), Coordinate(-1.1)]
            sides = (True,) if axes[0].bounds else (True, False)
            rows = ([at._replace(above=above)] for at in along for above in sides)
        else:
            rows = ([_random_coordinate(rng) for _ in axes] for _ in range(8 * SAMPLES if axes else 0))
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
                if (index, bits) not in self._balls:
                    self._balls[index, bits] = Balls(self.points[index])
                balls = self._balls[index, bits]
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
        """The signs at all samples. One that stays open at a short point or a closed irrational end counts as 0."""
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
        """1 if the quantity seems to be always positive, −1 if always negative, and 0 if neither."""
        return 0 if 0 in self.signs_seen(formula) else self.sign(formula)


def _random_coordinate(rng: Random) -> Coordinate:
    reach = rng.choice((0.7, 0.7, 1.5, 4))
    return Coordinate(rng.uniform(-reach, reach), exact=rng.random() < 0.15, above=rng.random() < 0.5, digits=2)
