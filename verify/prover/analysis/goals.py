"""What is to be proved, and the drafts of scripts that reduce one goal to others."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

from verify.claims.claim import Statement
from verify.claims.script import Script, Step
from verify.formula.text import text
from verify.formula.tree import INEQUALITIES, ONE, ZERO, Node, conjuncts, name, node, walk
from verify.kernel.state import Theorems
from verify.prover.analysis.regions import UNDEFINED, Region, as_written
from verify.prover.budget import Work

RATIONAL = frozenset({"+", "-", "*", "/", "neg", "number", "name"})
ROOTS_AND_KINKS = frozenset({"sqrt", "abs", "min", "max", "if", "where"})  # which the solver knows exactly


@dataclass(frozen=True, eq=False)
class Goal:
    """`show` is defined and true wherever the region's hypotheses hold. `GoalPool.goal` makes each one once."""

    id: str
    region: Region
    show: Node

    @cached_property
    def statement(self) -> Statement:
        """The goal as the kernel reads it."""
        return Statement(
            variables=self.region.variables, assume=tuple(map(text, self.region.given)), show=text(self.show)
        )

    @property
    def strict(self) -> bool:
        """Whether it is a strict inequality."""
        return self.show.op in ("<", ">")

    @property
    def sides(self) -> tuple[Node, Node]:
        """The greater and the lesser side of an inequality."""
        left, right = self.show.args
        return (left, right) if ">" in self.show.op else (right, left)

    @property
    def gap(self) -> Node:
        """The greater side of an inequality minus the lesser."""
        greater, lesser = self.sides
        return greater if lesser is ZERO else greater - lesser

    @property
    def plausible(self) -> bool:
        """Whether no sample speaks against it."""
        if self.show.op not in INEQUALITIES:
            return self.region.signs_seen(self.show) <= {1}
        return self.region.signs_seen(self.gap).isdisjoint({-1, UNDEFINED, *[0] * self.strict})

    def fresh(self, word: str) -> str:
        """A name like this one that the goal does not use."""
        return next(w for w in chain([word], (f"{word}{n}" for n in count(1))) if w not in self.region.variables)


@dataclass(frozen=True)
class Draft:
    """A script that proves a goal if the goals that it uses hold."""

    idea: str  # for the reader; formulas stand between backticks
    steps: Script = ()
    full_effort: bool = False  # whether the solver gets its full effort
    share: float = 1  # of the work that is left


@dataclass
class GoalPool:
    """The goals of one search, with what the methods share: the theorems, the budget and prepared drafts."""

    theorems: Theorems  # the standard inequalities that it may use
    work: Work = field(default_factory=Work)
    goals: dict[str, Goal] = field(default_factory=dict)
    drafts: dict[Goal, Draft] = field(default_factory=dict)  # to be tried first
    refuted: set[Goal] = field(default_factory=set)  # by a point that the search on boxes met
    _regions: dict[object, Region] = field(default_factory=dict)
    _made: dict[tuple[Region, Node], Goal] = field(default_factory=dict)

    def region(self, given: Iterable[Node], *formulas: Node) -> Region:
        """The region of these hypotheses, in their variables and those of the formulas. Each is made once."""
        parts = tuple(dict.fromkeys(as_written(part) for hypothesis in given for part in conjuncts(hypothesis)))
        key = tuple(sorted(frozenset().union(*(formula.names for formula in (*parts, *formulas))))), parts
        return self._regions.setdefault(key, Region(*key, self.work))

    def goal(self, given: Iterable[Node], show: Node) -> Goal:
        """The goal that `show` holds under the hypotheses. One about constants has no hypotheses."""
        key = self.region(given if show.names else (), show), as_written(show)
        if key not in self._made:
            id = f"?{len(self.goals)}"
            self._made[key] = self.goals[id] = Goal(id, *key)
        return self._made[key]

    def positive(self, given: Iterable[Node], formula: Node, strict: bool) -> Goal:
        """The goal that a formula is positive, or unless `strict` not negative."""
        return self.goal(given, node(">" if strict else ">=", formula, ZERO))


def use(goal: Goal, id: str = "", at: Mapping[str, Node] | None = None, by: Iterable[str] = ()) -> Step:
    """The step that uses a goal, with the values `at` for its variables."""
    moved = {word: text(value) for word, value in (at or {}).items() if value is not name(word)}
    return Step(id=id, use=goal.id, at={w: v for w, v in moved.items() if w in goal.region.variables}, by=tuple(by))


def equal(left: Node, right: Node, id: str = "") -> Step:
    """The `identity` step that two formulas are equal."""
    return Step(id=id, identity=text(node("==", left, right)))


def hence(conclusion: Node, steps: Iterable[Step], opaque: Iterable[Node] = ()) -> Step:
    """The step that draws a conclusion from the steps that have an id, without looking into the `opaque` formulas."""
    hidden = dict.fromkeys(text(part) for part in opaque if part.args and part is not -ONE)
    return Step(have=text(conclusion), by=tuple(step.id for step in steps if step.id), opaque=tuple(hidden))


def as_difference(goal: Goal, gap: Node) -> Iterator[Step]:
    """The step that lets the rule of signs conclude the goal from the sign of a formula that equals its gap."""
    left, right = goal.show.args
    if gap is not goal.gap or ZERO is not goal.sides[1]:
        yield equal(left if right is ZERO else left - right, gap if ">" in goal.show.op else -gap)


def is_algebraic(*formulas: Node, roots: bool = False) -> bool:
    """Whether the variables meet only arithmetic and whole powers; with `roots`, square roots and kinks too."""

    def passes(part: Node) -> bool:
        whole = part.op == "^" and part.args[1].op == "number" and part.args[1].label.q == 1
        return part.op in RATIONAL or whole or part.is_condition or (roots and part.op in ROOTS_AND_KINKS)

    return all(passes(part) for part in walk(*formulas) if part.names)
