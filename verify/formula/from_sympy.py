"""A SymPy expression as a formula, by its structure. Each kind of node is mapped exactly, or refused.

Wherever the formula has a value, it is SymPy's. It has none where a part of the expression is not real, so a root of a
negative number is undefined, and never the real root in the place of SymPy's principal one.
SymPy is not imported here: whoever has an expression has loaded it.
"""

import sys
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from verify.errors import InputError, excerpt
from verify.formula.calls import CALCULUS, RESERVED
from verify.formula.domain import filled
from verify.formula.parser import MAX_DEPTH, MAX_LENGTH, in_ascii, is_name, parse
from verify.formula.tree import (
    COMPARISONS,
    CONNECTIVES,
    ONE,
    TRUE,
    Node,
    conjunction,
    fresh_name,
    name,
    node,
    number,
    walk,
)

_CONSTANTS = {"E": "exp(1)", "pi": "pi", "EulerGamma": "-digamma(1)", "GoldenRatio": "(1 + sqrt(5))/2"}
_CONSTANTS |= {"true": "True", "false": "False"}
_SAME_NAME = "exp log sin cos tan asin atan sinh cosh tanh atanh floor erf erfc factorial"

# SymPy's name and number of arguments -> the formula, in the arguments x, y and z.
_FORMULAS = {
    **{(word, 1): f"{word}(x)" for word in _SAME_NAME.split()},
    ("log", 2): "log(x)/log(y)",
    ("Abs", 1): "abs(x)",
    ("ceiling", 1): "ceil(x)",
    ("frac", 1): "x - floor(x)",
    ("Mod", 2): "x - y*floor(x/y)",
    ("sign", 1): "1 if x > 0 else -1 if x < 0 else 0",
    ("Heaviside", 2): "1 if x > 0 else 0 if x < 0 else y",
    ("re", 1): "x",
    ("im", 1): "0*x",
    ("conjugate", 1): "x",
    ("UnevaluatedExpr", 1): "x",
    ("cot", 1): "cos(x)/sin(x)",
    ("sec", 1): "1/cos(x)",
    ("csc", 1): "1/sin(x)",
    ("acos", 1): "pi/2 - asin(x)",
    ("acot", 1): "pi/2 if x == 0 else atan(1/x)",
    ("coth", 1): "1/tanh(x)",
    ("sech", 1): "1/cosh(x)",
    ("csch", 1): "1/sinh(x)",
    ("asinh", 1): "log(x + sqrt(x^2 + 1))",
    ("acosh", 1): "log(x + sqrt(x^2 - 1))",
    ("erfinv", 1): "Phi_inv((1 + x)/2)/sqrt(2)",
    ("erfcinv", 1): "-Phi_inv(x/2)/sqrt(2)",
    ("LambertW", 1): "lambertw(x)",
    ("gamma", 1): "Gamma(x)",
    ("loggamma", 1): "log_Gamma(x)",
    ("polygamma", 2): "polygamma(x, y)",
    ("binomial", 2): "binomial(x, y)",
    ("beta", 2): "Gamma(x)*Gamma(y)/Gamma(x + y)",
    ("lowergamma", 2): "where(Gamma(x)*chi2_cdf(2*y, 2*x), y >= 0)",
    ("uppergamma", 2): "where(Gamma(x)*(1 - chi2_cdf(2*y, 2*x)), y >= 0)",
    **{(word, 2): f"x {sign} y" for word, sign in {"Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}.items()},
    ("Eq", 2): "x == y",
    ("Ne", 2): "x != y",
    ("Not", 1): "not x",
    ("Implies", 2): "implies(x, y)",
    ("ITE", 3): "implies(x, y) and implies(not x, z)",
}
# What a symbol may assume, each before all that it implies.
_ASSUMPTIONS = {
    "even": "floor(x/2) == x/2",
    "odd": "floor((x + 1)/2) == (x + 1)/2",
    "integer": "floor(x) == x",
    "positive": "x > 0",
    "negative": "x < 0",
    "nonnegative": "x >= 0",
    "nonpositive": "x <= 0",
    "nonzero": "x != 0",
}
_ALWAYS_DEFINED = {"name", "number", "pi", "+", "-", "*", "neg", "abs", "min", "max", *COMPARISONS, *CONNECTIVES}
_JUMPS, _KINKS = ("sign", "Heaviside", "floor", "ceiling", "frac", "Mod", "acot", "Piecewise"), ("Abs", "Min", "Max")
_MAX_CHAIN = 30  # terms of a sum that are added from left to right; a longer one is halved, to stay shallow
_TOO_LARGE = f"the expression is past the limit of {MAX_LENGTH:,} characters and {MAX_DEPTH} levels"


def is_sympy(value: object) -> bool:
    """Whether the value is a SymPy object. It does not import SymPy."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic)


def from_sympy(expression: Any) -> Node:
    """The tree of an expression, without what its symbols assume; `assumed` gives that."""
    try:
        formula = _Reader().tree(expression)
    except RecursionError:
        raise InputError(_TOO_LARGE) from None
    if formula.size > MAX_LENGTH or formula.depth > MAX_DEPTH:
        raise InputError(_TOO_LARGE)
    return formula


def guarded(formula: Node, symbols: Iterable[Any]) -> Node:
    """The formula, without a value where what the symbols assume fails. A condition is false there."""
    if not (conditions := assumed(symbols)):
        return formula
    given = conjunction(*conditions)
    return node("and", given, formula) if formula.is_condition else node("where", formula, given)


def assumed(symbols: Iterable[Any], integers: Iterable[str] = ()) -> list[Node]:
    """The conditions that symbols assume, apart from being real; and for `integers`, apart from being whole."""
    sympy, named, conditions = sys.modules["sympy"], dict[str, Any](), list[Node]()
    for symbol in symbols:
        _register(symbol, named)
    for word, symbol in sorted(named.items()):
        kept = {"integer" if word in integers else "real": True}
        for key, condition in _ASSUMPTIONS.items():
            if symbol.assumptions0.get(key) and not sympy.Symbol(word, **kept).assumptions0.get(key):
                kept[key] = True
                conditions.append(filled(condition, name(word)))
        if not symbol.assumptions0.items() <= sympy.Symbol(word, **kept).assumptions0.items():
            known = ", ".join(["real", *_ASSUMPTIONS])
            raise InputError(f"the symbol '{word}' assumes what no formula can say; it may be {known}")
    return conditions


def _register(symbol: Any, named: dict[str, Any]) -> str:
    """The name of a symbol, which is added to `named`. Raises InputError if another symbol has it."""
    word = in_ascii(symbol.name)
    if word in ("e", "pi", "inf"):
        constant = {"e": "E", "pi": "pi", "inf": "oo"}[word]
        raise InputError(f"the symbol '{word}' would be read as a constant; rename it, or write sympy.{constant}")
    if not is_name(word):
        raise InputError(f"the symbol {excerpt(symbol.name)} needs a plain name, such as x, tau or c_1")
    if named.setdefault(word, symbol) != symbol:
        raise InputError(f"two different symbols are called '{word}'; make it once, with one set of assumptions")
    return word


def _chain(op: str, parts: Sequence[Node]) -> Node:
    """An associative operation on one part or more."""
    if len(parts) > _MAX_CHAIN:
        return node(op, _chain(op, parts[: len(parts) // 2]), _chain(op, parts[len(parts) // 2 :]))
    return reduce(lambda left, right: _joined(op, left, right), parts)


def _joined(op: str, left: Node, right: Node) -> Node:
    return left - right.args[0] if op == "+" and right.op == "neg" else node(op, left, right)


class _Reader:
    """Reads one expression. Types are compared by identity, since a subclass or a namesake may mean anything."""

    def __init__(self) -> None:
        self.sympy: Any = sys.modules["sympy"]
        self.constants = {type(getattr(self.sympy, word)): source for word, source in _CONSTANTS.items()}
        self.formulas = {(getattr(self.sympy, word), arity): source for (word, arity), source in _FORMULAS.items()}
        self.named: dict[str, Any] = {}
        self.dummies: dict[Any, str] = {}  # those that are bound where the reader is
        self.known: dict[Any, Node] = {}

    def tree(self, expression: Any) -> Node:
        """The formula for an expression, or for a part of one."""
        key = expression, tuple(self.dummies.items())
        if key not in self.known:
            self.known[key] = self._tree(expression)
        return self.known[key]

    def _tree(self, expression: Any) -> Node:
        sympy, kind, args = self.sympy, type(expression), expression.args
        if isinstance(expression, sympy.Rational):
            return self._product([expression])
        if kind in self.constants:
            return parse(self.constants[kind])
        if kind is sympy.polygamma and args[0] is sympy.S.Zero:
            return node("digamma", self.tree(args[1]))
        if template := self.formulas.get((kind, len(args))):
            return filled(template, *self._trees(args))
        if isinstance(expression, sympy.core.function.AppliedUndef):
            return self._call(expression)
        match kind:
            case sympy.Symbol:
                return name(_register(expression, self.named))
            case sympy.Dummy if expression in self.dummies:
                return name(self.dummies[expression])
            case sympy.Add:
                return _chain("+", sorted(self._trees(args), key=lambda term: term.op == "neg"))
            case sympy.Mul | sympy.Pow:
                return self._product(args if kind is sympy.Mul else [expression])
            case sympy.Min | sympy.Max:
                return _chain(kind.__name__.lower(), self._trees(args))
            case sympy.And | sympy.Or:  # SymPy keeps no order, so a part that may guard another goes first
                return node(kind.__name__.lower(), *sorted(self._trees(args), key=_guards_first))
            case sympy.Equivalent:
                return _chain("and", [node("iff", *pair) for pair in pairwise(self._trees(args))])
            case sympy.Xor:
                return reduce(lambda p, q: node("not", node("iff", p, q)), self._trees(args))
            case sympy.Piecewise:
                *cases, (value, condition) = (self._trees(case.args) for case in args)
                last = value if condition is TRUE else node("where", value, condition)
                return reduce(lambda rest, case: node("if", case[1], case[0], rest), reversed(cases), last)
            case sympy.Sum | sympy.Integral if all(len(limits) == 3 for limits in args[1:]):
                return self._binder(kind, args[0], args[1:])
            case sympy.Derivative if all(_is_order(sympy, *pair) for pair in args[1:]):
                words = [self.tree(symbol) for symbol, order in args[1:] for _ in range(order)]
                return reduce(lambda body, word: node("diff", body, word), words, self.tree(args[0]))
        raise InputError(self._refusal(expression))

    def _trees(self, args: Iterable[Any]) -> list[Node]:
        return [self.tree(arg) for arg in args]

    def _call(self, call: Any) -> Node:
        """An undefined function stands for the definition or the built-in that has its name."""
        head = in_ascii(call.name)
        if not (is_name(head) and call.args) or head in RESERVED or head in CALCULUS:
            raise InputError(f"the function {excerpt(call.name)} needs an argument, and a plain name of its own")
        if not type(call).default_assumptions.items() <= self.sympy.Symbol(head, real=True).assumptions0.items():
            raise InputError(f"the function '{head}' may assume only that it is real; make it as Function('{head}')")
        return node("call", *self._trees(call.args), label=head)

    def _product(self, factors: Iterable[Any]) -> Node:
        """A product of factors as a sign and a quotient, which is how SymPy prints it."""
        sympy, negative, above, below = self.sympy, False, list[Node](), list[Node]()
        for factor in factors:
            if isinstance(factor, sympy.Rational):
                negative ^= factor.p < 0
                above.append(number(abs(int(factor.p))))
                below.append(number(int(factor.q)))
            elif type(factor) is not sympy.Pow:
                above.append(self.tree(factor))
            elif isinstance(factor.exp, sympy.Rational) and factor.exp.p < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(*factor.args))
        top, bottom = (_chain("*", [part for part in parts if part is not ONE] or [ONE]) for parts in (above, below))
        size = top if bottom is ONE else top / bottom
        return -size if negative else size

    def _power(self, base: Any, exponent: Any) -> Node:
        if exponent is self.sympy.S.Half:
            return node("sqrt", self.tree(base))
        return self.tree(base) if exponent is self.sympy.S.One else self.tree(base) ** self.tree(exponent)

    def _binder(self, kind: type, body: Any, limits: Sequence[Any]) -> Node:
        """A sum or an integral. The last of `limits` is the outermost."""
        if not limits:
            return self.tree(body)
        sympy, (*inner, (symbol, start, end)), outside = self.sympy, limits, self.dummies
        if type(symbol) not in (sympy.Symbol, sympy.Dummy):
            raise InputError("a sum or an integral must run over a symbol")
        if kind is sympy.Integral and any(_may_jump(sympy, part, symbol) for part in body.atoms(sympy.Derivative)):
            raise InputError("SymPy integrates the Derivative of a jump as a DiracDelta; call .doit() on the Integral")
        infinite = {sympy.oo: name("inf"), -sympy.oo: -name("inf")} if kind is sympy.Integral else {}
        low, high = (infinite.get(limit) or self.tree(limit) for limit in (start, end))
        if type(symbol) is sympy.Dummy and symbol not in outside:
            fresh = fresh_name([], "dummy", self.named).label
            self.named[fresh], self.dummies = symbol, {**outside, symbol: fresh}
        word, inside = self.tree(symbol), self._binder(kind, body, inner)
        self.dummies = outside
        if kind is sympy.Integral:
            return node("integral", inside, word, low, high)
        # SymPy's sum from a to b < a - 1 is minus that from b + 1 to a - 1, where ours is 0.
        forwards, backwards = node("sum", inside, word, low, high), -node("sum", inside, word, high + ONE, low - ONE)
        if start.is_Integer and end.is_Integer:
            return forwards if end >= start - 1 else backwards
        return node("if", node(">=", high, low - ONE), forwards, backwards)

    def _refusal(self, expression: Any) -> str:
        sympy, kind = self.sympy, type(expression)
        if kind is sympy.Float:
            return "a SymPy Float is not exact; pass a Rational in its place, such as sympy.Rational('0.15')"
        if expression in (sympy.oo, -sympy.oo):
            return "oo can only be an end of an Integral"
        if expression in (sympy.I, sympy.zoo, sympy.nan):
            return "SymPy has made a part of it I, zoo or nan, and a formula must be real"
        reasons = {
            sympy.Dummy: "a Dummy has no name outside its own Sum or Integral; use a Symbol",
            sympy.Integral: "an Integral needs both its ends",
            sympy.Derivative: f"a Derivative must be in a symbol, and of a whole order up to {MAX_DEPTH}",
            sympy.Limit: 'a Limit is not read; write it as text, such as "limit((1 + 1/n)^n, n)"',
            sympy.LambertW: "only the principal branch of LambertW is known",
        }
        return reasons.get(kind, f"SymPy's {kind.__name__} has no counterpart in a formula; rewrite it without")


def _is_order(sympy: Any, symbol: Any, order: Any) -> bool:
    return bool(type(symbol) in (sympy.Symbol, sympy.Dummy) and order.is_Integer and 0 <= order <= MAX_DEPTH)


def _may_jump(sympy: Any, derivative: Any, symbol: Any) -> bool:
    """Whether it differentiates a function that may jump as the symbol moves."""
    repeated = derivative.derivative_count != 1 or derivative.expr.has(sympy.Derivative)
    kinds = (getattr(sympy, word) for word in (_JUMPS + _KINKS if repeated else _JUMPS))
    return any(part.has(symbol) for part in derivative.expr.atoms(*kinds))


def _guards_first(condition: Node) -> tuple[int, int]:
    """A key that sorts conditions by how many of their operations can fail to have a value."""

    def can_fail(part: Node) -> bool:
        constant = part.op in ("/", "^") and part.args[1].op == "number"  # whole, and positive
        return not (constant or part.op in _ALWAYS_DEFINED)

    return sum(map(can_fail, walk(condition))), condition.size
