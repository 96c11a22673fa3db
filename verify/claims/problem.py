"""A statement compiled for evaluation, as conditions on its free variables."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from verify.arithmetic.rounding import within_range
from verify.claims.claim import Statement
from verify.claims.scope import Scope, within_limits
from verify.errors import located
from verify.formula.domain import defined, is_integer
from verify.formula.evaluator import ENCLOSED, compiled, decompiled
from verify.formula.parser import parse
from verify.formula.tree import (
    COMPARISONS,
    TRUE,
    Closure,
    Node,
    conjunction,
    conjuncts,
    has_limit,
    name,
    node,
    substitute,
    walk,
)


@dataclass(frozen=True)
class Part:
    """One comparison of the conclusion. It matters where `guard` holds."""

    guard: Node
    comparison: Node
    typed: Node  # as the claim writes it


@dataclass(frozen=True)
class Problem:
    """A statement with its definitions written out, and the variables that its equations determine replaced."""

    variables: tuple[str, ...]  # the free ones, in order
    integers: frozenset[str]
    determined: Mapping[str, Node]  # the others, expanded, in terms of the free ones
    hypotheses: tuple[Node, ...]
    show: Node
    parts: tuple[Part, ...]
    # What has a limit is left out of all the above, and stands here as an implication at the admissible points.
    limits: Node | None = None
    dummy: str | None = None  # for messages: what the claim calls its bound variable, if it has just one

    @property
    def rigorous(self) -> bool:
        """Whether `show` is all of the claim."""
        return self.limits is None

    @cached_property
    def admissible(self) -> Node:
        """The condition that all the hypotheses hold."""
        return conjunction(*self.hypotheses)

    @cached_property
    def implication(self) -> Node:
        """The condition that the hypotheses imply the conclusion."""
        return node("implies", self.admissible, self.show)

    @cached_property
    def operations(self) -> int:
        """How many distinct operations one evaluation has."""
        return sum(1 for part in walk(self.implication) if part.args)

    @cached_property
    def costly(self) -> bool:
        """Whether each point takes a sum, an integral or a root of its own."""
        return any(part.names and isinstance(part.op, Closure) for part in walk(self.implication))

    @property
    def beyond_doubles(self) -> bool:
        """Whether it has a function that only Arb evaluates."""
        calls = (part for part in walk(self.implication) if part.names and part.op in ENCLOSED)
        return any(ENCLOSED[call.op].intervals is None for call in calls)

    @property
    def is_identity(self) -> bool:
        """Whether every comparison of the conclusion is an equation."""
        return all(part.comparison.op == "==" for part in self.parts)


def problem(statement: Statement) -> Problem:
    """The statement, compiled.

    Raises InputError for an unknown name, a circular definition, or a number in the place of a condition.
    """
    scope = statement.scope()
    expanded = []
    for source in statement.hypotheses:
        with located("assume"):
            expanded += conjuncts(scope.condition(source))
    with located("show"):
        show = scope.condition(statement.show)
    determined = _determined(expanded)

    def ready(formula: Node) -> Node:
        return _ready(formula, tuple(pair for pair in determined.items() if pair[0] in formula.names))

    parts = [
        Part(ready(scope.expand(guard)), node(typed.op, *(ready(scope.expand(side)) for side in typed.args)), typed)
        for guard, typed in _comparisons(parse(statement.show), TRUE, scope)
    ]
    conditions = _in_order(expanded, determined, statement.integer)
    whole = Problem(
        variables=tuple(word for word in statement.variables if word not in determined),
        integers=frozenset(statement.integer).difference(determined),
        determined=determined,
        hypotheses=tuple(conjuncts(conjunction(*map(ready, conditions)))),
        show=ready(show),
        parts=tuple(parts),
        dummy=scope.only_dummy(*map(parse, (*statement.hypotheses, statement.show))),
    )
    return _limits_apart(whole) if scope.has_limit(*statement.hypotheses, statement.show) else whole


@lru_cache(maxsize=4096)  # claims in one setting share most of their hypotheses
def _ready(formula: Node, values: tuple[tuple[str, Node], ...]) -> Node:
    return within_range(compiled(within_limits(substitute(formula, dict(values)))))


def _determined(hypotheses: list[Node]) -> dict[str, Node]:
    """The variables that a hypothesis NAME == FORMULA determines, in terms of the others."""
    determined: dict[str, Node] = {}
    for hypothesis in hypotheses:
        if (word := _subject(hypothesis)) and word not in determined:
            value = within_limits(substitute(hypothesis.args[1], determined))
            if word not in value.names:
                determined = {key: substitute(old, {word: value}) for key, old in determined.items()} | {word: value}
    return determined


def _subject(hypothesis: Node) -> str:
    """The NAME of NAME == FORMULA."""
    return hypothesis.args[0].label if hypothesis.op == "==" and hypothesis.args[0].op == "name" else ""


def _in_order(hypotheses: list[Node], determined: Mapping[str, Node], integers: Collection[str]) -> Iterator[Node]:
    """The hypotheses. Before any can speak of a determined variable, it has a value, and an integer one if it must."""
    waiting = set(determined)
    for hypothesis in hypotheses:
        for word in sorted(hypothesis.names & waiting):
            is_its_equation = word == _subject(hypothesis) and word not in hypothesis.args[1].names
            if not is_its_equation:  # where its formula has no value, this hypothesis cannot hold
                yield defined(determined[word])
            if word in integers:
                yield is_integer(name(word))
        waiting -= hypothesis.names
        yield hypothesis


def _limits_apart(whole: Problem) -> Problem:
    """The problem with only what can be decided rigorously."""
    estimated = conjunction(*filter(has_limit, whole.hypotheses))
    plain = [h for h in whole.hypotheses if not has_limit(h)]
    if estimated is not TRUE:  # which may be what keeps the others defined
        plain = conjuncts(conjunction(*(compiled(conjunction(defined(decompiled(h)), h)) for h in plain)))
    finite = [part for part in conjuncts(whole.show) if estimated is TRUE and not has_limit(part)]
    rest = conjunction(*(part for part in conjuncts(whole.show) if part not in finite))
    parts = tuple(part for part in whole.parts if part.comparison in walk(*finite))
    limits = node("implies", estimated, rest)
    return replace(whole, hypotheses=tuple(plain), show=conjunction(*finite), parts=parts, limits=limits)


def _comparisons(typed: Node, guard: Node, scope: Scope) -> Iterator[tuple[Node, Node]]:
    """Each comparison in a condition, after the guard under which it matters."""
    op, args = typed.op, typed.args
    if op in COMPARISONS:
        yield guard, typed
    elif op == "implies":
        yield from _comparisons(args[1], conjunction(guard, args[0]), scope)
    elif op == "or":
        yield from _comparisons(args[-1], conjunction(guard, *(node("not", a) for a in args[:-1])), scope)
    elif op in ("and", "not", "iff"):
        for part in args:
            yield from _comparisons(part, guard, scope)
    elif op == "name":
        yield from _comparisons(scope.definitions[typed.label].body, guard, scope)
    elif op in ("at", "call"):
        yield from _comparisons(scope.expand(typed), guard, scope)
