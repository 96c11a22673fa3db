"""What a proof owes: one condition for the exact checker or a solver, the normal form or the box checker."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from weakref import WeakKeyDictionary

from verify.formula.tree import Node, fold
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes.cells import Box

_digests: WeakKeyDictionary[Node, str] = WeakKeyDictionary()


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

    @property
    def is_algebraic(self) -> bool:
        """Whether it needs an exact certificate or a solver."""
        return not (self.is_identity or self.cover)

    @cached_property
    def key(self) -> str:
        """The key of its exact certificate: a digest of all that its problems depend on.

        No verdict rests on it, since the checker rebuilds the constraints from the obligation itself.
        """
        groups = [self.goal], self.premises, self.context, self.signs.true
        # A fact that is learnt a second time may give more signs than it first did, and so other constraints.
        known = [(_digest(term), sorted(sign)) for term, sign in self.signs.known.items()]
        return _hashed([*([*map(_digest, group)] for group in groups), sorted(map(_digest, self.opaque)), known])


def _digest(formula: Node) -> str:
    def step(part: Node, args: list[str]) -> str:
        return _digests.get(part) or _digests.setdefault(part, _hashed([part.op, str(part.label), args]))

    return _digests.get(formula) or fold(formula, step, into=lambda part: part not in _digests)


def _hashed(data: object) -> str:
    return blake2b(repr(data).encode(), digest_size=16).hexdigest()
