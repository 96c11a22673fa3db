"""Proofs as Coq terms. A formula is a term too, and so is a name from the library.

No tactic is run on a large goal. It proves a small lemma about a template, in which variables stand for the large
formulas, and the proof applies that lemma.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from verify.coq.syntax import CoqText, spell, variable
from verify.formula.tree import FALSE, TRUE, Closure, Node, fold, name, node

X, Y = name("x"), name("y")  # for templates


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
    """The first part, applied to the others."""

    parts: tuple["Term", ...]


@dataclass(frozen=True, eq=False)
class Lazy:
    """A term that is made only if the finished proof has it."""

    make: Callable[[], "Term"]

    @cached_property
    def term(self) -> "Term":
        """The term, made on first use."""
        return self.make()


@dataclass(frozen=True)
class SmallLemma:
    """A closed statement that a tactic proves. A file has each only once."""

    statement: str
    tactic: str
    uses_interval: bool = False  # the Interval library, which loads slowly and has axioms of its own
    may_fail: bool = False  # nothing short of running Coq tells whether the tactic succeeds


Term = Node | str | Hypothesis | Fun | Apply | Lazy | SmallLemma
Show = Callable[[Node], str]  # prints a formula, in the names of a small lemma
Tactic = str | Callable[[Show], str]
Fact = tuple[Node, Term]  # a condition, and its proof
Given = Iterable[Fact]


class Placeholders:
    """The names of a template, each made for a formula that it stands for. `values` is for `by_template`."""

    def __init__(self) -> None:
        self.values: dict[str, Node] = {}

    def new(self, formula: Node) -> Node:
        """A fresh name for the formula."""
        word = f"#{len(self.values)}"
        self.values[word] = formula
        return name(word)


def apply(*parts: Term) -> Term:
    """The first term applied to the others, if there are any."""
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

    def spelt(part: Node, args: list[CoqText]) -> CoqText:
        if part.op == "name":
            return CoqText(words.setdefault(part.label, variable(f"x{len(words)}")))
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
    """`by_template`, for the formulas as they stand. To the tactic, limits and those in `hiding` are variables."""
    hidden, words = {part for part in hiding if part.op != "number"}, Placeholders()
    word_for = cache(words.new)

    def is_hidden(part: Node) -> bool:
        return part in hidden or part.op == "limit" or isinstance(part.op, Closure)

    def step(part: Node, args: list[Node]) -> Node:
        return word_for(part) if is_hidden(part) else part.with_args(*args)

    def template(formula: Node) -> Node:
        return fold(formula, step, into=lambda part: not is_hidden(part))

    def script(show: Show) -> str:
        return tactic if isinstance(tactic, str) else tactic(lambda formula: show(template(formula)))

    pairs = [(template(condition), proof) for condition, proof in given]
    return by_template(
        script, template(goal), pairs, words.values, sort=sort, uses_interval=uses_interval, may_fail=may_fail
    )


def parts_of(condition: Node, proof: Term) -> dict[Node, Term]:
    """A proof of each conjunct of a condition, from a proof of the whole."""
    if condition.op != "and":
        return {} if condition.op == "True" else {condition: proof}
    first, rest = condition.args[0], rest_of(condition)
    return parts_of(rest, apply("@proj2", first, rest, proof)) | parts_of(first, apply("@proj1", first, rest, proof))


def rest_of(condition: Node) -> Node:
    """A binary connective without its first part. Coq nests `and` and `or` to the right."""
    return joined(condition.op, condition.args[1:])


def joined(op: str, parts: Sequence[Node]) -> Node:
    """The `and` or the `or` of any number of conditions, each kept as it is."""
    if len(parts) > 1:
        return node(op, *parts)
    return parts[0] if parts else TRUE if op == "and" else FALSE


def said(condition: Node, holds: bool) -> Node:
    """The condition if it holds, and otherwise its negation."""
    return condition if holds else node("not", condition)


def with_side(comparison: Node, old: Node, new: Node) -> Node:
    """The comparison, with `new` for each side that is `old`."""
    return comparison.with_args(*(new if side is old else side for side in comparison.args))


def functions_of(bound: Sequence[Hypothesis | str], body: Term, keyword: str = "fun") -> Term:
    """The body under a `fun`, or a `forall`, for each of these hypotheses and variables."""
    for one in reversed(bound):
        body = Fun(one, body, keyword)
    return body
