"""What is known at one place in a proof, with a term for each fact.

The kernel's rule of signs says what follows from the facts. Each of its steps becomes a small lemma for one operation,
with the signs that the kernel found.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from verify.coq.equalities import reflexivity
from verify.coq.syntax import OPERATION_NAMES, NotExportedError
from verify.coq.terms import Fact, Fun, Hypothesis, Lazy, Term, X, Y, apply, by_template, parts_of, rest_of
from verify.errors import excerpt
from verify.formula.domain import is_integer, is_whole
from verify.formula.text import text
from verify.formula.tree import COMPARISON_OF, COMPARISONS, FALSE, TRUE, ZERO, Node, conjuncts, name, node
from verify.functions import FUNCTIONS
from verify.kernel.algebra.signs import ANY, Sign, Signs

_SIGN_LAWS = {"*": "sign_product", "/": "sign_quotient", "^": "sign_power", "pi": "sign_pi"}


def has_sign(term: Node, sign: Sign) -> Node:
    """The condition that a term has one of these signs."""
    return TRUE if sign == ANY else node(COMPARISON_OF[sign], term, ZERO) if sign else FALSE


@dataclass(frozen=True)
class Context:
    """The facts at one place in a proof, each with its term. Adding a fact gives a new context."""

    signs: Signs = field(default_factory=Signs)
    facts: dict[Node, Term] = field(default_factory=dict)
    _bounds: dict[Node, Term] = field(default_factory=dict)  # for each of `signs.known`
    _shown: dict[tuple[Node, Sign], Term] = field(default_factory=dict)
    limits: dict[Node, Term] = field(default_factory=dict)  # each `converges`, which is no condition of the kernel's

    def given(self, condition: Node, proof: Term) -> "Context":
        """The context with each conjunct of a condition, of which this is the proof."""
        known, proofs = self, parts_of(condition, proof)
        for part in conjuncts(condition):
            known = known._with(part, known.facts.get(part, proofs[part]))
        return known

    def assuming(self, hypotheses: Iterable[Hypothesis]) -> "Context":
        """The context with the condition of each of these hypotheses, which must be a formula."""
        known = self
        for hypothesis in hypotheses:
            assert isinstance(hypothesis.condition, Node)
            known = known.given(hypothesis.condition, hypothesis)
        return known

    def proving(self, conditions: Iterable[Node], prove: Callable[["Context", Node], Term]) -> "Context":
        """The context with these conditions. Each is proved only if it is used, and may use those before it."""
        known = self
        for condition in conditions:
            known = known.given(condition, Lazy(partial(prove, known, condition)))
        return known

    def _with(self, fact: Node, proof: Term) -> "Context":
        if fact.op == "converges":
            return replace(self, limits=self.limits | {fact: proof})
        signs, bounds = self.signs.given(fact), dict(self._bounds)
        if fact.op in COMPARISONS:
            a, b = fact.args
            for term, template in ((a - b, X - Y), (a, X), (b - a, Y - X), (b, Y)):
                if signs.known[term] != self.signs.known.get(term, ANY):
                    bounds[term] = self._narrowed(fact, proof, term, template, signs.known[term])
        return Context(signs, self.facts | {fact: proof}, bounds, dict(self._shown), self.limits)

    def _narrowed(self, fact: Node, proof: Term, term: Node, template: Node, sign: Sign) -> Term:
        """That one side of a comparison, or their difference, has the sign that the comparison now gives it."""

        def make() -> Term:
            a, b = fact.args
            earlier = [(has_sign(template, self.signs.known[term]), self._bounds[term])] if term in self._bounds else []
            sides = self.signed(a, X) + self.signed(b, Y) if template in (X, Y) else []
            same = [(node("==", X, Y), reflexivity(a))] if a is b else []
            given = [(fact.with_args(X, Y), proof), *earlier, *sides, *same]
            return by_template("lra", has_sign(template, sign), given, {"x": a, "y": b})

        return Lazy(make)

    def signed(self, term: Node, template: Node | None = None) -> list[Fact]:
        """The term's sign with its proof, as said of the template; nothing if no sign is known."""
        if (sign := self.signs.of(term)) == ANY:
            return []
        proof = self._shown.setdefault((term, sign), Lazy(lambda: self._sign(term, sign)))
        return [(has_sign(template or term, sign), proof)]

    def _sign(self, term: Node, sign: Sign) -> Term:
        """That a term has its sign: from the signs of its arguments, and from what is known of the term itself."""
        if (own := self.signs.known.get(term, ANY)) == sign:
            return self._bounds[term]
        args = term.args[:1] if term.op == "where" or (term.op == "^" and is_whole(term.args[1])) else term.args
        words = [name(f"x{i}") for i in range(len(args))]
        template = term.with_args(*words, *term.args[len(args) :])
        given = [pair for a, word in zip(args, words, strict=True) for pair in self.signed(a, word)]
        given += [(has_sign(template, own), self._bounds[term])] if own != ANY else []
        law = f"sign_{term.op}" if term.op in FUNCTIONS else _SIGN_LAWS.get(term.op)
        goal, values = has_sign(template, sign), {word.label: a for word, a in zip(words, args, strict=True)}
        if term.op == "^" and len(args) == 1:
            return by_template(
                lambda show: f"sign_of_power {show(words[0])} {term.args[1].label}%nat", goal, given, values
            )
        if law is None or not all(map(self.signs.of, args)):  # an argument with no sign is absurd
            return by_template("lra", goal, given, values)
        return by_template(lambda show: f"pose proof ({' '.join([law, *map(show, words)])}); lra", goal, given, values)

    def proof(self, condition: Node) -> Term:
        """Prove a condition that the rule of signs settles. Raises NotExportedError for any other."""
        if condition in self.facts:
            return self.facts[condition]
        if condition.op == "and" and (first := self.limits.get(condition.args[0])):
            return apply("@conj", condition.args[0], rest := rest_of(condition), first, self.proof(rest))
        if not self.signs.settle(condition):
            raise NotExportedError(f"nothing in the record gives {excerpt(text(condition))}")
        return Lazy(lambda: self._settled(condition))

    def _settled(self, condition: Node) -> Term:
        op, args = condition.op, condition.args
        match op:
            case "True":
                return "I"
            case "and":
                return apply("@conj", args[0], rest := rest_of(condition), self.proof(args[0]), self.proof(rest))
            case "or" if self.signs.settle(args[0]):
                return apply("@or_introl", args[0], rest_of(condition), self.proof(args[0]))
            case "or":
                return apply("@or_intror", args[0], rest := rest_of(condition), self.proof(rest))
            case "implies":
                premise = Hypothesis(args[0])
                return Fun(
                    premise, (self if self.signs.settle(args[1]) else self.given(args[0], premise)).proof(args[1])
                )
            case "==" if condition is is_integer(args[1]) and not self.signs.of(args[0] - args[1]) <= {0}:
                return self._whole(args[1])
        gap = self.signed(args[0] - args[1], X - Y)
        return by_template("lra", condition.with_args(X, Y), gap, {"x": args[0], "y": args[1]})

    def _whole(self, term: Node) -> Term:
        if term.op in ("floor", "ceil"):
            return apply(f"whole_{term.op}", *term.args)
        if term.op == "number":
            return f"(whole_number {term.label})"
        if term.op == "^":
            return apply("whole_power", term.args[0], f"{term.args[1].label}%nat", self.proof(is_integer(term.args[0])))
        return apply(
            f"whole_{OPERATION_NAMES.get(term.op, term.op)}",
            *term.args,
            *(self.proof(is_integer(a)) for a in term.args),
        )
