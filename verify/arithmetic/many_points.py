"""What every evaluation at many points shares: truth with a third value, and work that passes to a choice of points."""

from bisect import insort
from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np

from verify.arithmetic.pointwise import is_identity
from verify.formula.evaluator import Evaluator
from verify.formula.tree import COMPARISONS, Node

Mask = Any  # a NumPy boolean for each point, or one for all
Rows = Any  # a NumPy array of the positions of points


class ManyPoints(Evaluator):
    """Evaluation at many points. It raises nothing: where a value is undefined or too wide, it decides nothing.

    A subclass gives the arithmetic. Its values have `take(rows)`, and `only(mask)`, which leaves the other points open.
    """

    def __init__(self, point: Mapping[str, Any], size: int = 0) -> None:
        super().__init__(point)
        self.point: dict[str, Any] = dict(point)
        self.size = size
        # Those that it was taken from, the smallest first: the rows of its points there, and the variables that agree.
        self.earlier: list[tuple[Self, Rows, frozenset[str]]] = []

    def taken(self, rows: Rows, without: Collection[str] = ()) -> Self:
        """The evaluation at these rows, which may repeat. It uses this one's work, and may be given more variables."""
        kept = frozenset(self.point).difference(without)
        chosen = type(self)({word: x.take(rows) for word, x in self.point.items() if word in kept}, len(rows))
        chosen.earlier = [(before, its.take(rows), names & kept) for before, its, names in self.earlier]
        insort(chosen.earlier, (self, rows, kept), key=lambda entry: entry[0].size)
        return chosen

    def fewest(self, names: frozenset[str]) -> tuple[Self, Rows]:
        """The evaluation with the fewest points that has these variables, and the rows of our points in it."""
        smaller = ((one, rows) for one, rows, kept in self.earlier if one.size < self.size and names <= kept)
        return next(smaller, None) or (self, np.arange(self.size))

    def has(self, formula: Node) -> bool:
        """Whether its value has been computed, here or in an earlier evaluation."""
        return formula in self.values or self._source(formula) is not None

    def _source(self, formula: Node) -> tuple[Self, Rows] | None:
        ready = ((one, rows) for one, rows, kept in self.earlier if formula in one.values and formula.names <= kept)
        return next(ready, None)

    def value(self, formula: Node) -> Any:
        """It comes from an earlier evaluation, if one has it or can compute it at fewer points."""
        if self.earlier and formula.args and formula.names and formula not in self.values:
            one, rows = self._source(formula) or self.fewest(formula.names)
            if one is not self:
                self.values[formula] = one.value(formula).take(rows)
        return super().value(formula)

    def special(self, formula: Node) -> Any:
        """The value of a `where` or an `if`."""
        args = formula.args
        if formula.op == "where":
            return self.value(args[0]).only(self.truth(args[1])[0])
        yes, no = self.truth(args[0])
        return self.choose(yes, self.value(args[1]), self.value(args[2])).only(yes | no)

    def choose(self, where: Mask, x: Any, y: Any) -> Any:
        """x in these places, and y in the others."""
        raise NotImplementedError

    def order(self, comparison: Node) -> tuple[Mask, Mask, Mask, Mask]:
        """Where the left side is certainly below the right, equal to it and above it; and where the two overlap."""
        raise NotImplementedError

    def is_positive(self, word: str) -> bool:
        """Whether the variable is certainly positive at every point."""
        raise NotImplementedError

    def truth(self, condition: Node) -> tuple[Mask, Mask]:
        """Where it certainly holds, and where it certainly fails. In both places it is defined."""
        if condition not in self.values:
            self.values[condition] = (self._compare if condition.op in COMPARISONS else self._connect)(condition)
        found: tuple[Mask, Mask] = self.values[condition]
        return found

    def _connect(self, condition: Node) -> tuple[Mask, Mask]:
        op, parts = condition.op, [self.truth(a) for a in condition.args]
        if not parts:
            return np.bool_(op == "True"), np.bool_(op == "False")
        if op == "not":
            return parts[0][::-1]
        if op == "iff":
            (a, not_a), (b, not_b) = parts
            return (a & b) | (not_a & not_b), (a & not_b) | (not_a & b)
        if op != "and":  # P or Q is not (not P and not Q)
            parts = [part if op == "implies" and not index else part[::-1] for index, part in enumerate(parts)]
        yes, no = parts[0]
        for holds, fails in parts[1:]:
            yes, no = yes & holds, no | (yes & fails)
        return (yes, no) if op == "and" else (no, yes)

    def _compare(self, comparison: Node) -> tuple[Mask, Mask]:
        below, equal, above, overlap = self.order(comparison)
        if 2 * np.count_nonzero(overlap) > np.size(overlap):  # so the sides may be two forms of one formula
            positive = frozenset(filter(self.is_positive, comparison.names))
            equal = equal | overlap if is_identity(comparison, positive) else equal
        cases = {-1: below, 0: equal, 1: above}
        signs = COMPARISONS[comparison.op]
        holds, fails = [cases[s] for s in signs], [cases[s] for s in cases if s not in signs]
        return holds[0] | holds[-1], fails[0] | fails[-1]
