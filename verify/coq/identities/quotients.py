"""The arithmetic of quotients, with proofs. What is not arithmetic is left to a law."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import add, mul, neg, sub
from typing import NamedTuple

from flint import fmpq

from verify.coq.equalities import Equal
from verify.coq.identities.cases import Case
from verify.coq.syntax import OPERATION_NAMES, NotExportedError, inverse
from verify.coq.terms import Fact, Lazy, Show, Term, apply, by_tactic, joined
from verify.formula.domain import is_whole
from verify.formula.tree import ONE, ZERO, Node, node, number
from verify.kernel.algebra.laws import Laws
from verify.kernel.algebra.ring import MAX_TERMS, NowhereDefinedError, Polynomial, Quotient, TooLargeError, rational
from verify.kernel.algebra.signs import ANY

MAX_ATOMS = 80
MAX_UNCANCELLED = 60  # the size of a top and a bottom together

_ARITHMETIC: dict[str, Callable[..., Polynomial]] = {"+": add, "-": sub, "*": mul, "neg": neg}


class Ratio(NamedTuple):
    """That term·bottom = top and bottom ≠ 0. Both are polynomials in atoms."""

    term: Node
    top: Node
    bottom: Node
    proof: Term


def _over_one(term: Node) -> Ratio:
    return Ratio(term, term, ONE, apply("ratio_whole", term))


@dataclass
class Quotients:
    """Writes formulas as quotients of polynomials in atoms, with proofs, in one case of an identity."""

    case: Case
    law: Callable[["Quotients", Node], Equal | Ratio]
    ring: Laws = field(default_factory=lambda: Laws(MAX_ATOMS))
    written: dict[Node, Ratio] = field(default_factory=dict)
    logarithms: list[Node] = field(default_factory=list)  # every exponent is a rational combination of these
    _polynomials: dict[Node, Polynomial] = field(default_factory=dict)
    _relations: dict[Node, Fact] = field(default_factory=dict)  # of each atom that is a root

    def of(self, term: Node) -> Ratio:
        """The quotient that a term equals. It is put in lowest terms only once it grows large."""
        if term not in self.written:
            found = self._written(term)
            self.written[term] = self.lowest(found) if self._is_untidy(found) else found
        return self.written[term]

    def atom(self, term: Node, power: tuple[int, Node, Term] | None = None) -> Ratio:
        """A new atom. A root has `power`: n, a polynomial, and a proof that this is its n-th power."""
        order, radicand = (power[0], self._polynomial(power[1])) if power else (0, None)
        self._polynomials[term] = self.ring.atom(term, ANY, order, radicand).top
        if power:
            self._relations[term] = node("==", term ** number(order), power[1]), power[2]
        self.written[term] = _over_one(term)
        return self.written[term]

    def calls(self, op: object) -> list[Node]:
        """The atoms that are calls of a function."""
        return [atom.term for atom in self.ring.atoms if atom.term.op == op]

    def quotient(self, term: Node) -> Quotient:
        """A term's quotient in FLINT's polynomials, in lowest terms and reduced by the roots' relations."""
        found = self.of(term)
        top, bottom = (self.ring.reduced(self._polynomial(side)) for side in (found.top, found.bottom))
        if bottom.is_zero():
            raise NowhereDefinedError
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Quotient(top / common, bottom / common)

    def constant(self, term: Node) -> fmpq | None:
        """The rational number that a term equals, if it does."""
        return rational(self.quotient(term))

    def same(self, left: Node, right: Node) -> Term | None:
        """A proof that two terms are equal, if their quotients are."""
        if not self.quotient(left - right).top.is_zero():
            return None
        gap = self.of(left - right)
        return apply("ratio_equal", left, right, *gap[1:], self._by_relations([(gap.top, ZERO)]))

    def equation(self, left: Node, right: Node) -> Term:
        """`same`, for terms that should be equal. Raises NotExportedError if they are not."""
        if (proof := self.same(left, right)) is None:
            raise NotExportedError("Coq cannot be shown an identity that the kernel's normal form accepts")
        return proof

    def lowest(self, found: Ratio) -> Ratio:
        """The same quotient in lowest terms, multiplied out."""
        self.written[found.term] = found
        top, bottom = self.quotient(found.term)
        common = self.ring.reduced(self._polynomial(found.bottom)) / bottom
        factor, above, below = map(self.ring.formula, (common, top, bottom))
        proof = self._by_relations([(found.top, above * factor), (found.bottom, below * factor)])
        return Ratio(found.term, above, below, apply("ratio_cancel", factor, above, below, *found, proof))

    def _is_untidy(self, found: Ratio) -> bool:
        return found.top is not found.term and found.top.size + found.bottom.size > MAX_UNCANCELLED

    def _written(self, term: Node) -> Ratio:
        op, args = term.op, term.args
        if op == "number":
            return _over_one(term)
        if op == "where":
            return self.of(args[0])._replace(term=term)
        is_power, is_fraction = op == "^" and is_whole(args[1]), op == "/" and is_whole(args[1]) and args[1].label
        if not (is_power or op in (*_ARITHMETIC, "/", "inverse")):
            found = self.law(self, term)
            return found if isinstance(found, Ratio) else self.rewritten(term, found)
        if (op in _ARITHMETIC or is_power or is_fraction) and all(self.of(a).top is a for a in args):
            return _over_one(term)
        if op == "/":
            return self.of(args[0] * inverse(args[1]))._replace(term=term)
        return self._combined(term, *map(self.of, args))

    def _combined(self, term: Node, x: Ratio, y: Ratio | None = None) -> Ratio:
        if y is None and term.op == "neg":
            return Ratio(term, -x.top, x.bottom, apply("ratio_opposite", *x))
        if y is None:
            return Ratio(term, x.bottom, x.top, apply("ratio_inverse", *x, self.case.proof(node("!=", x.term, ZERO))))
        if term.op == "^":
            return Ratio(term, x.top**y.term, x.bottom**y.term, apply("ratio_power", f"{y.term.label}%nat", *x))
        top = x.top * y.top if term.op == "*" else node(term.op, x.top * y.bottom, y.top * x.bottom)
        lemma = f"ratio_{OPERATION_NAMES[term.op]}"
        return Ratio(term, top, x.bottom * y.bottom, apply(lemma, *x[:3], *y[:3], x.proof, y.proof))

    def rewritten(self, call: Node, found: Equal) -> Ratio:
        """A call's quotient, from that of what it equals."""
        value = self.of(found.value)
        proof = apply("ratio_of_equal", call, *value[:3], found.proof, value.proof) if found.proof else value.proof
        return Ratio(call, value.top, value.bottom, proof)

    def _polynomial(self, formula: Node) -> Polynomial:
        """A formula in the atoms, multiplied out with no use of the roots' relations."""
        if formula not in self._polynomials:
            parts = [self._polynomial(part) for part in formula.args]
            if formula.op == "number":
                found = self.ring.context.constant(formula.label)
            elif formula.op == "^":
                self.ring.power(self.ring.whole(parts[0]), power := int(formula.args[1].label.p))  # refuses a large one
                found = parts[0] ** power
            else:
                found = parts[0] / parts[1] if formula.op == "/" else _ARITHMETIC[str(formula.op)](*parts)
            if len(found) > MAX_TERMS:
                raise TooLargeError
            self._polynomials[formula] = found
        return self._polynomials[formula]

    def _by_relations(self, equations: list[tuple[Node, Node]]) -> Term:
        """Equations of polynomials. Coq is given the multiple of each root's relation by which their sides differ."""

        def make() -> Term:
            multiples: list[tuple[Node, Node]] = []
            for left, right in equations:
                rest = self._polynomial(left - right)
                for atom in (atom for atom in reversed(self.ring.atoms) if atom.order):
                    factor, rest = divmod(rest, atom.variable**atom.order - atom.radicand)
                    if not factor.is_zero():
                        multiples.append((self.ring.formula(factor), atom.term))

            def tactic(show: Show) -> str:
                steps = (f"apply (Rmult_eq_compat_l ({show(f)})) in H{i}; " for i, (f, _) in enumerate(multiples))
                return "".join(steps) + "lra"

            goals = [node("==", *sides) for sides in equations]
            given = [self._relations[root] for _, root in multiples]
            atoms = [atom.term for atom in self.ring.atoms]
            return by_tactic(tactic, joined("and", goals), given, hiding=atoms)

        return Lazy(make)
