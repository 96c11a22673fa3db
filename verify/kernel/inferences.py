"""The kernel's record of a proof: each fact in the order in which it became known, with its reason.

Whatever a rule requires is recorded before the rule's own fact, unless the rule of signs settles it there.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.claims.claim import Statement
from verify.formula.tree import Node
from verify.kernel.obligation import Obligation


@dataclass(frozen=True)
class Assumed:
    """A hypothesis, in force for the rest of its record."""


@dataclass(frozen=True)
class Used:
    """The conclusion of a theorem or a fixed fact, at these values. It is defined there too."""

    id: str
    theorem: Statement
    values: Mapping[str, Node]


@dataclass(frozen=True)
class Supposed:
    """An implication. The record assumes its premise and reaches its conclusion."""

    record: "Record"


@dataclass(frozen=True)
class MeanValue:
    """The equation at the new `point`, which lies between the ends, and strictly so if they differ.

    The record assumes that the point is between the ends. If it then assumes that it is strictly between them, the
    function is continuous by then. By its end, the function is smooth.
    """

    function: Node
    point: str
    ends: tuple[Node, Node]
    slope: Node
    record: "Record"


@dataclass(frozen=True)
class Tends:
    """The value of a limit. The record assumes that `point` is past a start, and reaches `near`."""

    point: str
    bound: Node
    near: Node
    record: "Record"


@dataclass(frozen=True)
class Induction:
    """A goal, and that it is defined. Each record has one assumption, and reaches its case of the goal."""

    variable: str
    start: Node
    base: "Record"
    step: "Record"


Reason = Assumed | Obligation | Used | Supposed | MeanValue | Tends | Induction


@dataclass(frozen=True)
class Inference:
    """One entry of the record: a fact, and why it holds."""

    fact: Node
    reason: Reason | None = None  # None: it came with an earlier fact, or the rule of signs settles it


Record = tuple[Inference, ...]
