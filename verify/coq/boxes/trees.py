"""A tree of boxes, with the goal that the kernel has at each step."""

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from verify.coq.syntax import NotExportedError
from verify.formula.tree import ZERO, Node, node
from verify.kernel.boxes.check import first_goals, holds_on
from verify.kernel.boxes.forms import formula_of
from verify.kernel.boxes.steps import Claim, Goal, apply_step
from verify.kernel.obligation import Obligation

MAX_STEPS = 2000  # Coq takes up to a second for a leaf


@dataclass(frozen=True)
class Tree:
    """One step of the box checker, with its goal and a tree for each goal that it leaves."""

    step: str
    goal: Goal
    parts: tuple["Tree", ...] = ()

    @property
    def condition(self) -> Node:
        """What the goal claims, as a formula."""
        return condition_of(self.goal.claim)

    @property
    def index(self) -> int:
        """The first number of its step, which chooses a variable, a part or a given condition."""
        return int(fmpq(self.step[1:].partition(",")[0]).p)

    @property
    def numbers(self) -> list[int]:
        """The numbers of its step, which must be whole."""
        return [int(fmpq(text).p) for text in self.step[1:].split(",")]


def condition_of(claim: Claim) -> Node:
    """A claim of the box checker as a formula."""
    return claim if isinstance(claim, Node) else node(">" if claim.strict else ">=", formula_of(claim.form), ZERO)


def trees_of(obligation: Obligation) -> list[Tree]:
    """A tree for each of the kernel's goals. Raises NotExportedError for one that is too long, or wrong."""
    assert obligation.cover
    box, text = obligation.cover
    if len(steps := text.split()) > MAX_STEPS:
        raise NotExportedError(f"its tree of boxes has more than {MAX_STEPS:,} steps")
    if not holds_on(box, obligation.context, obligation.goal, text):
        raise NotExportedError("the box checker refuses its tree")
    remaining = iter(steps)
    return [_grown(goal, remaining) for goal in first_goals(box, obligation.context, obligation.goal, frozenset())]


def _grown(goal: Goal, steps: Iterator[str]) -> Tree:
    step = next(steps)
    return Tree(step, goal, tuple(_grown(part, steps) for part in apply_step(step, goal)))
