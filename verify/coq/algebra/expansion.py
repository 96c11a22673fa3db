"""Proofs that formulas equal the polynomials into which the kernel has multiplied them out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import add, mul

from flint import fmpq

from verify.coq.context import Context, has_sign
from verify.coq.equalities import reflexivity
from verify.coq.syntax import inverse
from verify.coq.terms import Fact, Lazy, Placeholders, Tactic, Term, X, Y, by_template
from verify.formula.constants import folded
from verify.formula.domain import is_whole
from verify.formula.tree import ONE, ZERO, Node, name, node, number, walk
from verify.kernel.polynomials import MAX_POWER, Expansion, Polynomial, variable


def sum_of(terms: Iterable[tuple[Iterable[tuple[Node, int]], fmpq]]) -> Node:
    """A polynomial as a formula, from its terms: the bases with their exponents, and the coefficient."""

    def product(powers: Iterable[tuple[Node, int]], factor: fmpq) -> Node:
        factors = [base if n == 1 else base ** number(n) for base, n in powers if n]
        size = number(factor.p) if factor.q == 1 else number(factor.p) / number(factor.q)
        return reduce(mul, factors if factors and factor == 1 else [size, *factors])

    return reduce(add, [product(*term) for term in terms] or [ZERO])


def atom(index: int) -> Node:
    """The name that stands in templates for the kernel's atom with this index."""
    return name(variable(index, 1))


def template(polynomial: Polynomial) -> Node:
    """A polynomial of the kernel's as a formula in the names of its atoms."""
    return sum_of(([(atom(i) if n > 0 else inverse(atom(i)), abs(n)) for i, n in m], c) for m, c in polynomial)


@dataclass
class ExpansionProofs:
    """Proofs about one of the kernel's expansions. Each is of a template, at the atoms' own formulas."""

    expansion: Expansion
    known: Context
    _proofs: dict[Node, Term] = field(default_factory=dict)

    @property
    def atoms(self) -> dict[str, Node]:
        """The formula for each atom's name."""
        return {variable(i, 1): one.term for i, one in enumerate(self.expansion.atoms)}

    def lemma(self, tactic: Tactic, goal: Node, given: list[Fact], values: dict[str, Node]) -> Term:
        """`by_template`, where the atoms' names have their formulas for values."""
        return by_template(tactic, goal, given, self.atoms | values)

    def polynomial(self, term: Node) -> Polynomial:
        """The kernel's polynomial for a formula, or for the inverse of one."""
        return self.expansion.reciprocal(term.args[0]) if term.op == "inverse" else self.expansion.of(term)

    def equation(self, term: Node, standing_for_it: Node) -> Fact:
        """That a formula, or the inverse of one, equals its polynomial."""
        proof = self._proofs.setdefault(term, Lazy(lambda: self._equal(term)))
        return node("==", standing_for_it, template(self.polynomial(term))), proof

    def signed(self, index: int) -> list[Fact]:
        """An atom's sign with its proof, from the signs of all its spellings; nothing if no sign is known."""
        own = self.expansion.atoms[index]
        pairs, sign = self.known.signed(own.term, atom(index)), self.known.signs.of(own.term)
        for term in (term for term, i in self.expansion.calls.items() if i == index):
            if not sign <= own.sign and not sign <= (other := self.known.signs.of(term)):
                sign &= other
                given = [*pairs, self.equation(term, X), *self.known.signed(term, X)]
                goal = has_sign(atom(index), sign)
                pairs = [(goal, self.lemma("lra", goal, given, {"x": term}))]
        return pairs

    def _signs_in(self, term: Node) -> list[Fact]:
        return [fact for monomial, _ in self.polynomial(term) for i, _ in monomial for fact in self.signed(i)]

    def _own_atom(self, term: Node) -> int | None:
        index = self.expansion.calls.get(term)
        is_own = index is not None and self.expansion.atoms[index].term is term
        return index if is_own and self.expansion.of(term) == ((((index, 1),), 1),) else None

    def _is_arithmetic(self, term: Node) -> bool:
        is_power = term.op == "^" and is_whole(term.args[1]) and term.args[1].label <= MAX_POWER
        return term not in self.expansion.opaque and (is_power or term.op in ("number", "where", "neg", *"+-*/"))

    def _equal(self, term: Node) -> Term:
        if term.op == "inverse":
            return self._inverse(term.args[0])
        if self._own_atom(term) is not None:
            return reflexivity(term)
        if self._is_arithmetic(term):
            return self._arithmetic(term)
        if term in self.expansion.calls:
            return self._respelt(term, self.expansion.atoms[self.expansion.calls[term]].term)
        if term.op == "sqrt":
            given = [self.equation(term.args[0], X), *self._signs_in(term)]
            return self._by_tactic("root_of_square", term, node("sqrt", X), given)
        base, n = term.args[0], folded(term.args[1]).label
        given = [
            self.equation(term.args[1], Y),
            self.equation(base if n >= 0 else inverse(base), X if n >= 0 else inverse(X)),
        ]
        law = f"rewrite ({'power_whole' if n >= 0 else 'power_negative'} _ _ {abs(n)}) by (simpl; lra); rewrite H1"
        return self._by_tactic(f"{law}; by_field", term, X**Y, given)

    def _by_tactic(
        self, tactic: str, term: Node, left: Node, given: list[Fact], values: dict[str, Node] | None = None
    ) -> Term:
        """That a term equals its polynomial. `left` is the term, by default with x and y for its arguments."""
        goal = node("==", left, template(self.polynomial(term)))
        inverted = {part.args[0] for part in walk(goal, *(c for c, _ in given)) if part.op == "inverse"}
        nonzero = [pair for i in range(len(self.expansion.atoms)) if atom(i) in inverted for pair in self.signed(i)]
        return self.lemma(
            tactic, goal, given + nonzero, dict(zip("xy", term.args, strict=False)) if values is None else values
        )

    def _arithmetic(self, term: Node) -> Term:
        leaves: dict[Node, Node] = {}

        def leaf(part: Node) -> Node:
            index = self._own_atom(part)
            return leaves.setdefault(part, name(f"leaf{len(leaves)}")) if index is None else atom(index)

        def skeleton(part: Node) -> Node:
            if not self._is_arithmetic(part) or self._own_atom(part) is not None:
                return leaf(part)
            if part.op == "/" and not (part.args[1].op == "number" and part.args[1].label):
                return skeleton(part.args[0]) * leaf(inverse(part.args[1]))
            return skeleton(part.args[0]) if part.op == "where" else part.with_args(*map(skeleton, part.args))

        left = skeleton(term)
        given = [self.equation(part, word) for part, word in leaves.items()]
        return self._by_tactic(
            "subst; by_field", term, left, given, {word.label: part for part, word in leaves.items()}
        )

    def _inverse(self, term: Node) -> Term:
        if term.op == "*" and term not in self.expansion.opaque:
            given = [self.equation(inverse(a), inverse(word)) for a, word in zip(term.args, (X, Y), strict=True)]
            values = dict(zip("xy", term.args, strict=True))
            return self._by_tactic("rewrite Rinv_mult, H0, ?H1; by_field", inverse(term), inverse(X * Y), given, values)
        index = self.expansion.calls.get(ONE / term)
        if index is None or self.polynomial(inverse(term)) != ((((index, 1),), 1),):
            given = [self.equation(term, X), *self._signs_in(term)]
            return self._by_tactic("subst; by_field", inverse(term), inverse(X), given)
        other = self.expansion.atoms[index].term.args[1]
        given = [self.equation(term, X), self.equation(other, Y)]
        return self.lemma("rewrite H0, H1; lra", node("==", inverse(X), ONE / Y), given, {"x": term, "y": other})

    def _respelt(self, term: Node, own: Node) -> Term:
        """That two calls of one function are equal, as their arguments have the same polynomials."""
        words, given = Placeholders(), list[Fact]()
        sides: list[list[Node]] = [[], []]
        for pair in zip(term.args, own.args, strict=True):
            for side, argument in enumerate(pair):
                if pair[0] is pair[1] and argument.op == "number":
                    sides[side].append(argument)
                else:
                    sides[side].append(word := words.new(argument))
                    given.append(self.equation(argument, word))
        goal = node("==", term.with_args(*sides[0]), own.with_args(*sides[1]))
        return self.lemma("congruence", goal, given, words.values)
