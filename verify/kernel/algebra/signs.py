"""The rule of signs. It settles most side conditions, such as 2*gamma*B != 0, without a solver."""

from dataclasses import dataclass, field
from itertools import product

from verify.formula.domain import is_whole
from verify.formula.tree import COMPARISONS, TRUE, Node, conjuncts, node
from verify.functions import FUNCTIONS

Sign = frozenset[int]  # the signs that a value may have
ANY, POSITIVE, NONNEGATIVE = frozenset({-1, 0, 1}), frozenset({1}), frozenset({0, 1})
NONZERO, NONPOSITIVE = frozenset({-1, 1}), frozenset({-1, 0})


def sum_sign(left: Sign, right: Sign) -> Sign:
    """The signs that a sum may have, from those of its terms."""
    return frozenset(s for a in left for b in right for s in (ANY if a * b < 0 else {a or b}))


def product_sign(left: Sign, right: Sign) -> Sign:
    """The signs that a product may have, from those of its factors."""
    return frozenset(a * b for a in left for b in right)


def power_sign(sign: Sign, power: int) -> Sign:
    """The signs that an integer power may have, from those of its base."""
    return frozenset(s ** (2 - power % 2) for s in sign) if power else POSITIVE


def negated(sign: Sign) -> Sign:
    """The signs that −x may have, from those of x."""
    return frozenset(-s for s in sign)


@dataclass
class Signs:
    """What some true conditions say about signs. As for a solver, a value outside a domain is 0.

    So a condition here need not be defined. It is, if `settle` accepts what `defined` makes of it.
    """

    true: dict[Node, None] = field(default_factory=dict)  # in order, so that every run reads them alike
    known: dict[Node, Sign] = field(default_factory=dict)
    _memo: dict[Node, Sign] = field(default_factory=dict)

    def given(self, condition: Node) -> "Signs":
        """A copy that also knows the condition to be true."""
        more = Signs(self.true | dict.fromkeys(conjuncts(condition)), dict(self.known))
        for part in conjuncts(condition):
            if part.op in COMPARISONS:
                (left, right), gap = part.args, frozenset(COMPARISONS[part.op])
                for a, b, sign in ((left, right, gap), (right, left, negated(gap))):
                    more.known[a - b] = more.known.get(a - b, ANY) & sign
                    more.known[a] = more.known.get(a, ANY) & sum_sign(more.of(b), sign)
                more._memo.clear()
        return more

    def settle(self, condition: Node) -> bool:
        """True only if the condition certainly holds."""
        op, args = condition.op, condition.args
        if condition is TRUE or condition in self.true:
            return True
        if op == "==" and args[0] is node("floor", args[1]) and self._is_integer(args[1]):
            return True
        if op in COMPARISONS:
            return self.of(args[0] - args[1]).issubset(COMPARISONS[op])
        if op == "implies":
            return self.settle(args[1]) or self.given(args[0]).settle(args[1])
        return op in ("and", "or") and (all if op == "and" else any)(map(self.settle, args))

    def _is_integer(self, term: Node) -> bool:
        if term.op in ("floor", "ceil") or is_whole(term) or node("==", node("floor", term), term) in self.true:
            return True
        closed = term.op in ("+", "-", "*", "neg", "abs", "min", "max") or (term.op == "^" and is_whole(term.args[1]))
        return closed and all(map(self._is_integer, term.args))

    def of(self, term: Node) -> Sign:
        """The signs that an expanded formula may have."""
        if term not in self._memo:
            self._memo[term] = self._from_parts(term) & self.known.get(term, ANY)
        return self._memo[term]

    def _from_parts(self, term: Node) -> Sign:
        match term.op, [ANY if a.is_condition else self.of(a) for a in term.args]:
            case "number", _:
                return frozenset({(term.label > 0) - (term.label < 0)})
            case "pi", _:
                return POSITIVE
            case "+", [x, y]:
                return sum_sign(x, y)
            case "-", [x, y]:
                return sum_sign(x, negated(y))
            case "neg", [x]:
                return negated(x)
            case "*" | "/", [x, y]:
                return product_sign(x, y)
            case "^", [x, _] if is_whole(term.args[1]):
                return power_sign(x, int(term.args[1].label.p))
            case "^", [x, _] if x <= POSITIVE:
                return POSITIVE
            case op, parts if op in FUNCTIONS:
                return frozenset(sign for signs in product(*parts) for sign in FUNCTIONS[op].signs(*signs))
            case "where", [x, _]:
                return x
        return ANY
