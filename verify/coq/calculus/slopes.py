"""That the kernel's slope of a formula is its derivative, and that it is continuous: a lemma for each operation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from operator import add

from verify.coq.algebra.certificates import by_search
from verify.coq.calculus.guards import BINARY_CONNECTIVES, guard_of, halves, under, with_guarded
from verify.coq.context import Context
from verify.coq.identities.identity import identity
from verify.coq.syntax import OPERATION_NAMES, NotExportedError
from verify.coq.terms import Fun, Hypothesis, Lazy, Placeholders, Term, apply, by_tactic, by_template
from verify.formula.constants import folded
from verify.formula.derivative import chain_rule, continuous_power, partial_in, slope, smooth
from verify.formula.domain import instance, is_whole
from verify.formula.tree import COMPARISONS, ONE, TRUE, ZERO, Node, name, node, number
from verify.functions import FUNCTIONS

JUMPS_AT_ITS_END = frozenset({"lambertw"})  # in Coq, where it is 0 outside its domain
_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}


@dataclass(frozen=True)
class _Operation:
    """The outermost operation of a formula, as the library's `slope_NAME` and `continuity_of_NAME` take it."""

    name: str
    functions: tuple[Node, ...]  # the arguments that may move
    constants: tuple[Term, ...] = ()
    smooth: Node | None = None  # the last hypothesis of each lemma, if it has one
    continuous: Node | None = None


@dataclass(frozen=True)
class Differentiator:
    """Proves slopes and continuity of formulas as functions of the variable `word`, where `known` holds."""

    known: Context
    word: str
    _slopes: dict[Node, Term] = field(default_factory=dict, init=False)
    _continuity: dict[Node, Term] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, known: Context, formula: Node, word: str) -> "Differentiator":
        """One for a formula and its parts, which knows the guarded conditions for it to be smooth."""
        return cls(with_guarded(known, smooth(formula, word)), word)

    def has_slope(self, formula: Node) -> Term:
        """As `slope_proof`, sharing the proofs for common parts."""
        return self._slopes.setdefault(formula, Lazy(lambda: self._has_slope(formula)))

    def is_continuous(self, formula: Node) -> Term:
        """As `continuity_proof`, sharing the proofs for common parts."""
        return self._continuity.setdefault(formula, Lazy(lambda: self._is_continuous(formula)))

    def nearby(self, condition: Node) -> Term:
        """That a known condition, whose comparisons are away from their switches, holds in a neighbourhood."""
        return apply("nearby_steady", *self._at(condition), self._steady(condition), self._side(condition))

    def _at(self, *formulas: Node) -> tuple[Term, ...]:
        """How most lemmas start: their functions, and the place."""
        return *(Fun(self.word, formula) for formula in formulas), name(self.word)

    def _side(self, condition: Node) -> Term:
        return Lazy(lambda: by_search(self.known, condition, law=identity))

    def _under(self, guard: Node, prove: Callable[["Differentiator", Node], Term], part: Node) -> Term:
        return under(self.known, guard, lambda known: prove(Differentiator(known, self.word), part))

    def _has_slope(self, formula: Node) -> Term:
        if self.word not in formula.names:
            return apply("slope_fixed", formula, name(self.word))
        if formula.op == "name":
            return apply("slope_variable", formula)
        if formula.op == "where":
            return self.has_slope(formula.args[0])
        if formula.op == "if":
            condition, then, otherwise = formula.args
            return apply(
                "slope_if",
                *self._at(*formula.args),
                *(slope(branch, self.word) for branch in (then, otherwise)),
                self._steady(condition),
                self._under(condition, Differentiator.has_slope, then),
                self._under(node("not", condition), Differentiator.has_slope, otherwise),
            )
        operation = self._operation(formula)
        slopes = [slope(part, self.word) for part in operation.functions]
        proof = apply(
            f"slope_{operation.name}",
            *self._at(*operation.functions),
            *slopes,
            *map(self.has_slope, operation.functions),
            *operation.constants,
            *([self._side(operation.smooth)] if operation.smooth else []),
        )
        return self._tidied(formula, slopes, proof)

    def _tidied(self, formula: Node, slopes: list[Node], proof: Term) -> Term:
        """From the lemma's sum of products to the kernel's, which leaves out each 0 and 1."""
        partials = [partial_in(formula, index) for index in range(len(slopes))]
        plain = [_power_rule(formula), *partials[1:]] if formula.op == "^" else partials
        found = reduce(add, (outer * inner for outer, inner in zip(plain, slopes, strict=True)))
        if found is (wanted := slope(formula, self.word)):
            return proof
        words = Placeholders()

        def hidden(part: Node) -> Node:
            return part if part in (ZERO, ONE, -ONE) else words.new(part)

        outers, inners = list(map(hidden, partials)), list(map(hidden, slopes))
        firsts, given = list(outers), []
        if plain[0] is not partials[0]:
            firsts[0] = hidden(plain[0])
            given.append((node("==", firsts[0], outers[0]), self._same_power_rule(formula)))
        left = reduce(add, (outer * inner for outer, inner in zip(firsts, inners, strict=True)))
        equation = node("==", left, chain_rule(zip(outers, inners, strict=True)))
        same = by_template("subst; ring", equation, given, words.values)
        return apply("slope_equal", *self._at(formula), found, wanted, proof, same)

    def _same_power_rule(self, power: Node) -> Term:
        """That the library's derivative of a power is the kernel's, which works out the new exponent."""
        base, exponent = power.args
        if is_whole(exponent):
            template = name("x") ** exponent
            return by_template("ring", node("==", _power_rule(template), partial_in(template, 0)), [], {"x": base})
        lowered = node("==", exponent - ONE, folded(exponent - ONE))
        is_plain = not exponent.names and lowered.args[1].op == "number" and exponent.depth <= 3
        proof = by_tactic("lra", lowered) if is_plain else identity(self.known, lowered)
        goal = node("==", _power_rule(power), partial_in(power, 0))
        return by_tactic("power_rule", goal, [(lowered, proof)], hiding=[base])

    def _is_continuous(self, formula: Node) -> Term:
        if self.word not in formula.names:
            return apply("continuity_of_fixed", formula, name(self.word))
        if formula.op == "name":
            return apply("continuity_of_variable", formula)
        if formula.op == "where":
            return self.is_continuous(formula.args[0])
        if formula.op == "if":
            return apply("slope_continuous", *self._at(formula), slope(formula, self.word), self.has_slope(formula))
        operation = self._operation(formula)
        start = *self._at(*operation.functions), *map(self.is_continuous, operation.functions)
        sides = [self._side(operation.continuous)] if operation.continuous else []
        if formula.op in FUNCTIONS and len(formula.args) == 1 and operation.continuous is operation.smooth:
            [argument] = formula.args
            outer = f"slope_{operation.name}", Fun("x", name("x")), argument, ONE, apply("slope_variable", argument)
            return apply("continuity_after", *start, apply(*outer, *sides))
        return apply(f"continuity_of_{operation.name}", *start, *operation.constants, *sides)

    def _operation(self, formula: Node) -> _Operation:
        op, args = formula.op, formula.args
        if op in FUNCTIONS and (record := FUNCTIONS[op]).coq:
            unbroken = record.smooth if op in JUMPS_AT_ITS_END else record.continuous
            return _Operation(op, args, (), instance(record.smooth, formula), instance(unbroken, formula))
        if op not in OPERATION_NAMES:
            raise NotExportedError(f"the Coq library has no derivative of {getattr(op, 'kind', op)}")
        x, y = args[0], args[-1]
        match op, self.word in y.names:
            case "/", False:
                return _Operation("ratio", (x,), (y,))
            case "/", True:
                return _Operation("quotient", args, (), node("!=", y, ZERO), node("!=", y, ZERO))
            case "^", False if is_whole(y):
                return _Operation("whole_power", (x,), (f"{y.label}%nat",))
            case "^", False:
                return _Operation("fixed_power", (x,), (y,), node("!=", x, ZERO), continuous_power(x, y, self.word))
            case "^", True:
                return _Operation("power", args, (), node(">", x, ZERO), continuous_power(x, y, self.word))
        return _Operation(OPERATION_NAMES[op], args, (), TRUE, TRUE)

    def _steady(self, condition: Node) -> Term:
        """That a condition has the same truth throughout a neighbourhood."""
        if self.word not in condition.names:
            return apply("steady_fixed", condition, name(self.word))
        if condition.op in COMPARISONS:
            return apply(
                f"steady_{_RELATIONS[condition.op]}",
                *self._at(*condition.args),
                *map(self.is_continuous, condition.args),
                self._side(node("!=", *condition.args)),
            )
        if condition.op not in BINARY_CONNECTIVES:
            return apply("steady_not", *self._at(*condition.args), self._steady(condition.args[0]))
        first, rest = halves(condition)
        if condition.op == "or" and self.known.signs.settle(first):  # the rest is never reached
            denial = Hypothesis(guard_of(condition))
            absurd = apply(denial, self._side(first))
            second: Term = Fun(denial, apply("False_ind", apply("steady", *self._at(rest)), absurd))
        else:
            second = self._under(guard_of(condition), Differentiator._steady, rest)
        return apply(f"steady_{condition.op}", *self._at(first, rest), self._steady(first), second)


def slope_proof(known: Context, formula: Node, word: str) -> Term:
    """That the kernel's `slope` in this variable is the formula's derivative, where the kernel's `smooth` is known."""
    return Differentiator.of(known, formula, word).has_slope(formula)


def continuity_proof(known: Context, formula: Node, word: str) -> Term:
    """That the formula is continuous in this variable, where the kernel's `continuous` is known."""
    return Differentiator.of(known, formula, word).is_continuous(formula)


def _power_rule(power: Node) -> Node:
    """The derivative of a power in its base, as the library has it."""
    base, exponent = power.args
    return exponent * base ** (number(max(exponent.label - 1, 0)) if is_whole(exponent) else exponent - ONE)
