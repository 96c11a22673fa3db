"""The replay of a tree on a box.

A tree is its steps in prefix order, with spaces between them. Each step takes the first open goal, and leaves the goals
that steps.py gives for it. For x^2 + x >= 0 on [0, ∞), the tree "f0 r r" says that the form rises from the lower end,
that its slope is not negative by its range, and that nor is its value at 0.
"""

import re
from collections.abc import Sequence

from flint import fmpq

from verify.errors import InputError
from verify.formula.domain import defined, is_integer
from verify.formula.tree import COMPARISONS, Node, conjunction, conjuncts, has_limit, name
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Box, Cell, Side
from verify.kernel.boxes.forms import Form, form_of
from verify.kernel.boxes.steps import STEPS, Goal, Refused, apply_step, claim_of, claims_of

BITS = 96  # until a step sets another precision
MAX_LENGTH = 10**7  # characters of a tree
MAX_DEPTH = 4000
MAX_OPERATIONS = 10**8

_NUMBER = r"-?[0-9]{1,4000}(/[1-9][0-9]{0,4000})?"
_STEP = re.compile(f"[{''.join(STEPS)}]({_NUMBER}(,{_NUMBER}){{0,63}})?")


def holds_on(box: Box, given: Sequence[Node], goal: Node, tree: str, integers: frozenset[str] = frozenset()) -> bool:
    """True only if `goal` is defined and true at each point of the box at which all of `given` are.

    Only points at which `integers` are whole numbers count.
    """
    if len(tree) > MAX_LENGTH or not all(map(_STEP.fullmatch, steps := tree.split())):
        return False
    try:
        return _replay(first_goals(box, given, goal, integers), steps)
    except (Refused, InputError, RecursionError):
        return False


def first_goals(box: Box, given: Sequence[Node], goal: Node, integers: frozenset[str]) -> list[Goal]:
    """The goals with which a tree starts. Raises Refused for an empty box, a limit or a name outside the box.

    For each conjunct of the goal they are what its value needs, unless the rule of signs settles that, and then the
    conjunct. Each has a value wherever those before it are true.
    """
    box = {word: _whole_numbers(side) if word in integers else side for word, side in box.items()}
    is_empty = any(low is not None and high is not None and low > high for low, high in box.values())
    if is_empty or has_limit(goal) or not goal.names <= box.keys():
        raise Refused
    given = [part for part in conjuncts(conjunction(*given)) if part.names <= box.keys() and not has_limit(part)]
    whole = [is_integer(name(word)) for word in sorted(integers)]
    signs = Signs().given(conjunction(*whole, *map(defined, given), *given))
    needed: list[Node] = []
    for part in conjuncts(goal):
        needed += [need for need in conjuncts(defined(part)) if not signs.settle(need)] + [part]
    cell, known = Cell(box, box, BITS), claims_of(part for part in given if part not in whole)
    return [Goal(claim_of(part), cell, known, integers, sides=_sides(part)) for part in dict.fromkeys(needed)]


def _sides(condition: Node) -> tuple[Form, ...]:
    """The sides of a comparison, each without a literal factor in front."""
    sides = condition.args if condition.op in COMPARISONS else ()
    return tuple(form_of(side.args[1] if side.op == "*" and side.args[0].op == "number" else side) for side in sides)


def _whole_numbers(side: Side) -> Side:
    low, high = side
    return None if low is None else fmpq(low.ceil()), None if high is None else fmpq(high.floor())


def _replay(goals: Sequence[Goal], steps: Sequence[str]) -> bool:
    pending, operations = [(goal, 0) for goal in reversed(goals)], 0
    for step in steps:
        if not pending or operations > MAX_OPERATIONS:
            return False
        goal, depth = pending.pop()
        if depth > MAX_DEPTH:
            return False
        before = goal.cell.operations
        pending += [(part, depth + 1) for part in reversed(apply_step(step, goal))]
        operations += (100 + goal.cell.operations - before) * (1 + goal.cell.bits // 512)
    return not pending
