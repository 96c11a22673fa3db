"""Proofs as Coq terms. A formula is a term too, and so is a name from the library."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from verify.coq.syntax import Spelt, spell, variable
from verify.formula.tree import Closure, Node, fold, name, node


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The proof of an assumption. A `Fun` binds it."""

    condition: "Term"


@dataclass(frozen=True, eq=False)
class Fun:
    """A function of a hypothesis, or of the real variable with this name."""

    bound: Hypothesis | str
    body: "Term"
    keyword: str = "fun"  # or "forall"


@dataclass(frozen=True, eq=False)
class Apply:
    parts: tuple["Term", ...]


@dataclass(frozen=True, eq=False)
class Later:
    """A term that is made only if the finished proof has it."""

    make: Callable[[], "Term"]

    @cached_property
    def term(self) -> "Term":
        return self.make()


@dataclass(frozen=True)
class SmallLemma:
    """A closed statement that a tactic proves. A file has each only once."""

    statement: str
    tactic: str
    uses_interval: bool = False  # the Interval library, which loads slowly and has axioms of its own
    may_fail: bool = False  # nothing short of running Coq tells whether the tactic succeeds


Term = Node | str | Hypothesis | Fun | Apply | Later | SmallLemma
Show = Callable[[Node], str]
Tactic = str | Callable[[Show], str]
Given = Iterable[tuple[Node, Term]]


class Equal(NamedTuple):
    """What a formula is equal to. There is no proof if it is the formula itself, by definition."""

    value: Node
    proof: Term | None = None


def apply(*parts: Term) -> Term:
    return Apply(parts) if len(parts) > 1 else parts[0]


def by_template(
    tactic: Tactic,
    goal: Node,
    given: Given,
    values: Mapping[str, Node],
    *,
    sort: str = "R",
    uses_interval: bool = False,
    may_fail: bool = False,
) -> Term:
    """The goal at these values of its names, by a small lemma whose hypotheses H0, H1, … have the given proofs there.

    A name without a value stands for itself. A tactic that mentions a formula is a function of their printer.
    """
    words: dict[str, str] = {}  # numbered as they come, so that lemmas which differ only in names are one

    def spelt(part: Node, args: list[Spelt]) -> Spelt:
        if part.op == "name":
            return Spelt(words.setdefault(part.label, variable(f"x{len(words)}")))
        return spell(part, args)

    def show(formula: Node) -> str:
        return fold(formula, spelt).within(0)

    pairs = list(given)
    claim = " ".join([*(f"(H{i} : {show(condition)})" for i, (condition, _) in enumerate(pairs)), ":", show(goal)])
    script = tactic if isinstance(tactic, str) else tactic(show)
    statement = f"({' '.join(words.values())} : {sort}) {claim}" if words else claim
    lemma = SmallLemma(statement, script, uses_interval, may_fail)
    return apply(lemma, *(values.get(word, name(word)) for word in words), *(proof for _, proof in pairs))


def by_tactic(
    tactic: Tactic,
    goal: Node,
    given: Given = (),
    *,
    hiding: Iterable[Node] = (),
    sort: str = "R",
    uses_interval: bool = False,
    may_fail: bool = False,
) -> Term:
    """`by_template`, for the formulas as they stand. To the tactic, those in `hiding` are variables, as limits are."""
    hidden, words, values = {part for part in hiding if part.op != "number"}, dict[Node, str](), dict[str, Node]()

    def is_hidden(part: Node) -> bool:
        return part in hidden or part.op == "limit" or isinstance(part.op, Closure)

    def step(part: Node, args: list[Node]) -> Node:
        if not is_hidden(part):
            return part.with_args(*args)
        values[words.setdefault(part, f"#{len(words)}")] = part
        return name(words[part])

    def template(formula: Node) -> Node:
        return fold(formula, step, into=lambda part: not is_hidden(part))

    def script(show: Show) -> str:
        return tactic if isinstance(tactic, str) else tactic(lambda formula: show(template(formula)))

    pairs = [(template(condition), proof) for condition, proof in given]
    return by_template(script, template(goal), pairs, values, sort=sort, uses_interval=uses_interval, may_fail=may_fail)


def by_logic(goal: Node, given: Given, parts: Iterable[Node]) -> Term:
    """A goal that follows whatever the parts say. It and the given conditions are connectives of them."""
    return by_tactic("by_logic", goal, given, hiding=parts, sort="Prop")


def parts_of(condition: Node, proof: Term) -> dict[Node, Term]:
    """A proof of each conjunct."""
    if condition.op != "and":
        return {} if condition.op == "True" else {condition: proof}
    first, rest = condition.args[0], rest_of(condition)
    return parts_of(rest, apply("@proj2", first, rest, proof)) | parts_of(first, apply("@proj1", first, rest, proof))


def rest_of(condition: Node) -> Node:
    """An `and` or an `or` without its first part. Coq nests them to the right."""
    return condition.args[1] if len(condition.args) == 2 else node(condition.op, *condition.args[1:])


def functions_of(bound: Sequence[Hypothesis | str], body: Term, keyword: str = "fun") -> Term:
    for one in reversed(bound):
        body = Fun(one, body, keyword)
    return body
