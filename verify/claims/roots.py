"""Points with irrational coordinates. Each is the only zero of a formula between two rationals.

The formula is shown to be continuous there, to have a slope of one sign, and to change its sign. At the zero, a value
is enclosed by a ball, and is exactly an integer if the normal form of what is left is a multiple of the formula's.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from flint import arb, fmpq

from verify.arithmetic.pointwise import unmet_need
from verify.arithmetic.ranges import Ranges, for_ranges
from verify.arithmetic.rounding import enclose
from verify.claims.evidence import Outcome, Sample, point_of, point_text
from verify.claims.problem import Part, Problem
from verify.claims.scope import Scope
from verify.enclosures.balls import Undefined, Unsettled, Value, ball, precision, sign
from verify.enclosures.ranges import around
from verify.errors import InputError, excerpt
from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.evaluator import WINDOWS, Balls, Point, compiled, decompiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import Node, name, node, number, substitute
from verify.kernel.algebra.normal_form import simplified, vanishes_with

MAX_EXACT_SIZE = 300  # of a formula whose normal form is worth trying


class Root(NamedTuple):
    """The variable `word` is the only zero of `formula` between `low` and `high`."""

    word: str
    formula: Node  # in this variable and those of earlier roots
    low: fmpq
    high: fmpq


class RootPoint(NamedTuple):
    """A point some of whose coordinates are roots."""

    rational: Point
    roots: Sequence[Root]

    @property
    def texts(self) -> dict[str, str]:
        """The point as a certificate has it: a root is root(FORMULA, NAME, FROM, TO)."""
        calls = {r.word: (r.formula, name(r.word), number(r.low), number(r.high)) for r in self.roots}
        return point_text(self.rational) | {w: text(node("root", *args)) for w, args in calls.items()}


def has_root(texts: Mapping[str, str]) -> bool:
    """Whether a certificate's point has an irrational coordinate."""
    return any(value.startswith("root(") for value in texts.values())


def root_point(texts: Mapping[str, str]) -> RootPoint:
    """The inverse of `RootPoint.texts`."""
    calls = {word: parse(value) for word, value in texts.items() if value.startswith("root(")}
    roots = []
    for word, call in calls.items():
        ends = [folded(end) for end in call.args[2:]]
        if call.op != "root" or [end.op for end in ends] != ["number"] * 2 or call.args[1] is not name(word):
            raise InputError(f"{excerpt(texts[word])} is not root(FORMULA, {word}, FROM, TO) between two numbers")
        roots.append(Root(word, Scope.of(calls, {}).quantity(text(call.args[0])), ends[0].label, ends[1].label))
    ordered: list[Root] = []
    for _ in roots:  # each after those that it needs
        known = {root.word for root in ordered}
        ordered += [root for root in roots if root.formula.names - known == {root.word}]
    if len(ordered) < len(roots):
        raise InputError("the roots of a point must each fix one more variable")
    return RootPoint(point_of({word: value for word, value in texts.items() if word not in calls}), ordered)


def _as_balls(at: RootPoint) -> dict[str, Value]:
    return {**at.rational, **{root.word: arb(root.low).union(arb(root.high)) for root in at.roots}}


class AtRoots(Balls):
    """Evaluation at a point whose roots have been certified."""

    def __init__(self, at: RootPoint) -> None:
        super().__init__(_as_balls(at))
        self.exact = {word: number(value) for word, value in at.rational.items()}  # formulas for variables
        self.zeros = tuple[Node, ...]()  # of the other variables
        for root in at.roots:
            formula = substitute(root.formula, self.exact)
            if has_slope(formula, root.word) and (solution := _solved(formula, root.word)):
                self.exact[root.word] = solution
            else:
                self.zeros += (formula,)

    def value(self, formula: Node) -> Value:
        """The formula's value: a ball, or an exact integer where the roots' formulas show that it is one."""
        if formula not in self.values:
            value = super().value(formula)
            self.values[formula] = value if formula.op in WINDOWS else self._or_integer(formula, value)
        return self.values[formula]

    def difference(self, left: Node, right: Node) -> Value:
        """left − right, exact if it is shown to be an integer."""
        return self._or_integer(left - right, super().difference(left, right))

    def _or_integer(self, formula: Node, value: Value) -> Value:
        if type(value) is fmpq or formula.size > MAX_EXACT_SIZE:
            return value
        if not (abs(x := ball(value)) < 1e30 and x.contains_integer()):
            return value
        n = (x.mid() + 0.5).floor().unique_fmpz()  # FLINT aborts if asked this of a ball with a huge exponent
        rest = substitute(decompiled(formula), self.exact) - number(n)
        return fmpq(n) if vanishes_with(rest, self.zeros) else value


def _solved(formula: Node, word: str) -> Node | None:
    """The zero of a formula that is linear in the variable, and whose slope is not 0."""
    a = simplified(slope(formula, word))
    b = simplified(formula - a * name(word))
    return None if word in a.names | b.names else -b / a


@contextmanager
def evaluation(at: RootPoint) -> Iterator[AtRoots]:
    """Evaluate at the point, at a precision that suits its brackets.

    Raises Unsettled unless each bracket certainly holds exactly one zero.
    """
    numbers = [*at.rational.values(), *(end for root in at.roots for end in (root.low, root.high))]
    with precision(256 + 4 * max(x.height_bits() for x in numbers)):
        point = _as_balls(at)
        box = Ranges({root.word: around(point[root.word]) for root in at.roots})
        for root in at.roots:
            formula = for_ranges(root.formula)
            if not (box.is_continuous(formula) and has_slope(formula, root.word)):
                raise Unsettled
            ends = [Balls({**point, root.word: x}).value(compiled(formula)) for x in (root.low, root.high)]
            least, most = box.value(for_ranges(slope(formula, root.word)))
            if {*map(sign, ends)} != {-1, 1} or not (least > 0 or most < 0):
                raise Unsettled
        yield AtRoots(at)


def judge_at_roots(problem: Problem, at: RootPoint) -> Outcome:
    """What the statement does at the point. All is rigorous but UNDECIDED, which means that the balls left it open."""
    if any(root.word in problem.integers for root in at.roots) or any(at.rational[n].q != 1 for n in problem.integers):
        return Outcome.INADMISSIBLE
    with suppress(Unsettled), evaluation(at) as balls:
        try:
            if not balls.certain(problem.admissible):
                return Outcome.INADMISSIBLE
            return Outcome.HELD if balls.certain(problem.show) else Outcome.FAILED
        except Undefined:
            return Outcome.UNDEFINED
        except Unsettled:
            if unmet_need(balls, problem.implication):
                return Outcome.UNDEFINED
    return Outcome.UNDECIDED


def sample_at_roots(problem: Problem, at: RootPoint) -> Sample:
    """At a counterexample, the first comparison that matters and is false, with its sides enclosed."""

    def fails(part: Part) -> bool:
        with suppress(Undefined, Unsettled):
            return balls.certain(part.guard) and not balls.certain(part.comparison)
        return False

    with evaluation(at) as balls:
        if part := next(filter(fails, problem.parts), None):
            return Sample(at.texts, text(part.typed), *(enclose(balls.value(side)) for side in part.comparison.args))
    return Sample(at.texts)
