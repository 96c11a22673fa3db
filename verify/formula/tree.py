"""The formula tree, and the walks over it. Nothing here simplifies: what was typed is what is checked.

Nodes are interned, so equal formulas are the same object and common subexpressions are shared for free.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from flint import fmpq

T = TypeVar("T")

# The signs of left − right at which each comparison holds.
COMPARISONS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
COMPARISON_OF = {frozenset(signs): op for op, signs in COMPARISONS.items()}
INEQUALITIES = ("<", "<=", ">=", ">")
BINDERS = frozenset({"at", "diff", "integral", "expect", "sum", "root", "limit"})
CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff", "True", "False"})


@dataclass(frozen=True, eq=False, repr=False, slots=True, weakref_slot=True)
class Node:
    """An operator or function `op` applied to `args`. Build it with `node`, `number` or `name`.

    `label` is the value of a "number", the text of a "name", the function of a "call" (one that a file
    defines), the names that an "at" rebinds, or the message of a "where" whose condition fails.
    "if" has the arguments (condition, then, otherwise). `names` are the names that occur free.

    Each of the BINDERS binds `bound` in its first argument, and in no other.
    """

    op: str
    args: tuple["Node", ...]
    label: Any
    names: frozenset[str]
    size: int
    depth: int

    @property
    def is_condition(self) -> bool:
        """Whether it is true or false, and not a number."""
        return self.op in COMPARISONS or self.op in CONNECTIVES

    @property
    def bound(self) -> tuple[str, ...]:
        """The names that it binds in its first argument; none unless it is one of the BINDERS."""
        return _bound(self.op, self.args, self.label)

    def with_args(self, *args: "Node") -> "Node":
        """The same operation, applied to these arguments."""
        return node(self.op, *args, label=self.label) if args != self.args else self

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.label)

    def __repr__(self) -> str:
        return f"{self.op}{self.args}" if self.label is None else f"{self.label}{self.args or ''}"

    def __add__(self, other: "Node") -> "Node":
        return node("+", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return node("-", self, other)

    def __mul__(self, other: "Node") -> "Node":
        return node("*", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return node("/", self, other)

    def __pow__(self, other: "Node") -> "Node":
        return node("^", self, other)

    def __neg__(self) -> "Node":
        return node("neg", self)


class Closure(str):
    """The `op` of an expanded sum, integral or root: a function of its two ends and of what its body captures.

    The body is out of sight of every walk, so no rule can mistake its dummy for a variable. See closures.py.
    """

    kind: str
    body: Node
    infinite: tuple[int, int]  # for each end, its sign if it is infinite, and otherwise 0

    def __new__(cls, kind: str, body: Node, infinite: tuple[int, int] = (0, 0)) -> "Closure":
        """A closure whose text spells its kind, ends and body, so that equal closures are equal operators."""
        made = super().__new__(cls, f"{kind}{infinite}{body!r}")
        made.kind, made.body, made.infinite = kind, body, infinite
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return Closure, (self.kind, self.body, self.infinite)


_interned: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


def _intern(op: str, args: tuple[Node, ...], label: Any) -> Node:
    key = op, args, str(label) if op == "number" else label
    found = _interned.get(key)
    if found is None:
        parts = (*args, op.body) if isinstance(op, Closure) else args
        size, depth = 1 + sum(a.size for a in parts), 1 + max((a.depth for a in parts), default=0)
        found = _interned[key] = Node(op, args, label, _free(op, args, label), size, depth)
    return found


def _bound(op: str, args: tuple[Node, ...], label: Any) -> tuple[str, ...]:
    return label if op == "at" else (args[1].label,) if op in BINDERS else ()


def _free(op: str, args: tuple[Node, ...], label: Any) -> frozenset[str]:
    if op == "name":
        return frozenset([label])
    if op not in BINDERS:
        return frozenset().union(*[a.names for a in args])
    outside = args[1:] if op in ("at", "diff") else args[2:]  # a derivative is taken at the name's own value
    return args[0].names.difference(_bound(op, args, label)).union(*(a.names for a in outside))


def node(op: str, *args: Node, label: Any = None) -> Node:
    """The one node with this operation, these arguments and this label."""
    return _intern(op, args, label)


def number(value: int | fmpq) -> Node:
    """The node of an exact rational."""
    return node("number", label=fmpq(value))


def name(text: str) -> Node:
    """The node of a name."""
    return node("name", label=text)


ZERO, ONE, TWO, TRUE, FALSE = number(0), number(1), number(2), node("True"), node("False")


def walk(*roots: Node, into: Callable[[Node], bool] | None = None) -> Iterator[Node]:
    """Every distinct subformula once, arguments first. With `into`, only the arguments of those that it accepts."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        current, ready = stack.pop()
        if ready:
            yield current
        elif current not in seen:
            seen.add(current)
            stack.append((current, True))
            if into is None or into(current):
                stack += [(a, False) for a in reversed(current.args) if a not in seen]


def fold(root: Node, combine: Callable[[Node, list[T]], T], *, into: Callable[[Node], bool] | None = None) -> T:
    """Compute `combine(subformula, results for its arguments)` from the leaves up, and return that of the root.

    A subformula that `into` rejects is treated as a leaf.
    """
    results: dict[Node, T] = {}
    for current in walk(root, into=into):
        results[current] = combine(current, [results[a] for a in current.args] if into is None or into(current) else [])
    return results[root]


def rewrite(root: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply `rule` to every subformula, from the leaves up."""
    return fold(root, lambda current, args: rule(current.with_args(*args)))


def with_part(root: Node, old: Node, new: Node) -> Node:
    """The formula with a new subformula in the place of an old one."""
    return rewrite(root, lambda part: new if part is old else part)


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    """Replace free names, all at once, in an expanded formula. Its only binders are limits."""
    words = frozenset(values)

    def replaced(part: Node, args: list[Node]) -> Node:
        if part.names.isdisjoint(words):
            return part
        if part.op != "limit":
            return values[part.label] if part.op == "name" else part.with_args(*args)
        inner, [dummy] = {word: values[word] for word in part.names & words}, part.bound
        taken = part.names.union(*(value.names for value in inner.values()))
        fresh = fresh_name([dummy], dummy, taken)
        return part.with_args(substitute(part.args[0], {**inner, dummy: fresh}), fresh)

    return fold(root, replaced, into=lambda part: part.op != "limit" and not part.names.isdisjoint(words))


def fresh_name(preferred: Iterable[str], stem: str, taken: Container[str]) -> Node:
    """The first name that is not taken: one of `preferred`, or else stem_1, stem_2 and so on."""
    return name(next(word for word in chain(preferred, (f"{stem}_{i}" for i in count(1))) if word not in taken))


def has_limit(*formulas: Node) -> bool:
    """Whether any of the formulas contains a limit."""
    return any(part.op == "limit" for part in walk(*formulas))


def outer_limits(formula: Node) -> list[Node]:
    """The limits in the formula that stand inside no other."""
    return [part for part in walk(formula, into=lambda part: part.op != "limit") if part.op == "limit"]


@lru_cache(maxsize=4096)
def is_costly(formula: Node) -> bool:
    """Whether the formula has a closure other than a plain sum of constants, and so is slow to evaluate."""
    closures = ((part, part.op) for part in walk(formula) if isinstance(part.op, Closure))
    return any(part.names or op.kind != "sum" or is_costly(op.body) for part, op in closures)


def conjuncts(condition: Node) -> list[Node]:
    """The parts of a conjunction, in order."""
    if condition.op == "and":
        return [part for a in condition.args for part in conjuncts(a)]
    return [] if condition is TRUE else [condition]


def conjunction(*conditions: Node) -> Node:
    """The `and` of the conditions, flat and without repeats. That of none is TRUE."""
    parts = list(dict.fromkeys(part for c in conditions for part in conjuncts(c)))
    return node("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def truth(condition: Node, compare: Callable[[Node], bool]) -> bool:
    """Whether a condition holds, read from left to right, with `compare` for each comparison that is reached."""
    parts = (truth(part, compare) for part in condition.args)
    match condition.op:
        case "and" | "or":
            return all(parts) if condition.op == "and" else any(parts)
        case "not" | "implies":
            return not next(parts) or any(parts)
        case "iff":
            return next(parts) == next(parts)
    return compare(condition) if condition.op in COMPARISONS else condition is TRUE
