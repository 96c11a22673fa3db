"""What a proof owes: one condition for a solver, the normal form or the box checker."""

from dataclasses import dataclass

from verify.formula.tree import (
    Node,
)
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Box


@dataclass(frozen=True)
class Obligation:
    """`goal` follows from `premises`, `context` and `signs`."""

    place: str
    need: str  # the goal, for a reader
    goal: Node
    premises: tuple[Node, ...]  # the steps that the script names
    context: tuple[Node, ...]  # the hypotheses in force
    signs: Signs
    opaque: frozenset[Node] = frozenset()
    is_identity: bool = False  # for the normal form, and no solver
    cover: tuple[Box, str] | None = None  # a box and its tree, for the box checker and no solver
    slope: Node | None = None  # for a reader: the derivative in the last mean value step
