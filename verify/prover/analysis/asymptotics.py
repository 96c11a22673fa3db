"""A formula for large y, as a scale times a smooth function of quantities that tend to 0.

A scale is exp(Σ c·B), for rationals c and formulas B that grow without bound: y^2·exp(−y) is exp(2·log(y) − y).
"""

from dataclasses import dataclass, field
from functools import reduce
from operator import add, mul
from typing import NamedTuple

from flint import arb, fmpq

from verify.formula.constants import folded
from verify.formula.domain import instance
from verify.formula.parser import parse
from verify.formula.tree import ONE, ZERO, Node, name, node, number, rewrite, substitute
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import simplified
from verify.prover.analysis.regions import as_written, value_of

FAR = number(fmpq(10) ** 300)  # where scales are compared
MAX_LARGE_TERMS = 8  # in one exponent
Scale = dict[Node, fmpq]

# At a large argument x, a function is its main part plus or minus a rest r > 0 that tends to 0: (formula, r).
_AT_INFINITY = {
    "Phi": ("1 - r", "Phi(-x)"),
    "atan": ("pi/2 - r", "pi/2 - atan(x)"),
    "log_Gamma": ("(x - 1/2)*log(x) - x + log(2*pi)/2 + r", "log_Gamma(x) - ((x - 1/2)*log(x) - x + log(2*pi)/2)"),
    "digamma": ("log(x) - r", "log(x) - digamma(x)"),
    "polygamma": ("r", "polygamma(n, x)"),
}
_AT_MINUS_INFINITY = {"Phi": ("r", "Phi(x)"), "atan": ("r - pi/2", "pi/2 + atan(x)")}
_AT_ZERO = {"log_Gamma": "log_Gamma(x + 1) - log(x)", "Gamma": "Gamma(x + 1)/x", "digamma": "digamma(x + 1) - 1/x"}


class NoFormError(Exception):
    """Its leading terms cancel where that matters, or it has a function whose growth is not known."""


class Form(NamedTuple):
    """A formula as scale·unit, where the unit stays bounded."""

    scale: Scale
    unit: Node  # in the names of the small quantities


@dataclass
class Asymptotics:
    """Finds the forms of formulas as `word` grows, and names the small quantities that it meets."""

    word: str
    small: dict[Node, Node] = field(default_factory=dict)  # for each quantity that tends to 0 from above, a name

    def bounded(self, formula: Node) -> Node:
        """The formula in the names of small quantities alone. Raises NoFormError if it seems to grow."""
        return self._within(self.of(self._cancelled(formula)), {})

    def at_zero(self, unit: Node) -> Node:
        """The unit with 0 for each small quantity, which is its limit."""
        return substitute(unit, {symbol.label: ZERO for symbol in self.small.values()})

    def of(self, formula: Node) -> Form:
        """The form of a formula. Raises NoFormError if none is found."""
        if self.word not in formula.names:
            return Form({}, formula)
        match formula.op, formula.args:
            case "name", _:
                return Form({node("log", formula): fmpq(1)}, ONE)
            case "where", (x, _):
                return self.of(x)
            case "neg", (x,):
                return Form((found := self.of(x)).scale, -found.unit)
            case "+" | "-", args:
                forms = list(map(self.of, args))
                top = forms[self._size(_over(forms[1].scale, forms[0].scale)) > 0].scale
                return Form(top, node(formula.op, *(self._within(form, top) for form in forms)))
            case "*", (x, y):
                left, right = self.of(x), self.of(y)
                return Form(_over(left.scale, _power(right.scale, -1)), left.unit * right.unit)
            case "/", (x, y):
                left, right = self.of(x), self._nonzero(self.of(y))
                return Form(_over(left.scale, right.scale), left.unit / right.unit)
            case "sqrt", (x,):
                base = self._nonzero(self.of(x))
                return Form(_power(base.scale, fmpq(1, 2)), node("sqrt", base.unit))
            case "^", (x, y) if (n := folded(y)).op == "number":
                base = self.of(x) if n.label.q == 1 and n.label > 0 else self._nonzero(self.of(x))
                return Form(_power(base.scale, n.label), base.unit**y)
            case "^", (x, y):
                return self._exp(y * node("log", x))
            case "exp", (x,):
                return self._exp(x)
            case "log", (x,):
                scale, unit = self._nonzero(self.of(x))
                if len(scale) == 1 and unit is ONE and scale.get(formula) == 1:
                    return Form({node("log", formula): fmpq(1)}, ONE)
                return self.of(self._opened(formula)) if scale else Form({}, node("log", unit))
            case "abs", (x,):
                scale, unit = self._nonzero(self.of(x))
                return Form(scale, unit if value_of(self.at_zero(unit)) > 0 else -unit)
        return self._function(formula)

    def _cancelled(self, formula: Node) -> Node:
        """The formula with what grows taken out of each logarithm and special function, and cancelled exactly."""
        return rewrite(simplified(rewrite(formula, self._opened)), self._without_size)

    def _without_size(self, part: Node) -> Node:
        """An absolute value as ± its argument, by the sign far out. Anything else stays."""
        if part.op != "abs":
            return part
        far = {self.word: FAR} | {symbol.label: ONE / FAR for symbol in self.small.values()}
        return -part.args[0] if value_of(substitute(part.args[0], far)) < 0 else part.args[0]

    def _opened(self, call: Node) -> Node:
        """A logarithm or a special function as its main part and a bounded rest. Anything else stays."""
        if self.word not in call.names or call.op not in ("log", *_AT_INFINITY, *_AT_ZERO):
            return call
        scale, unit = self.of(call.args[-1])
        if call.op == "log":
            self._nonzero(Form(scale, unit))
            of_unit = ZERO if unit is ONE else node("log", unit)
            return folded(reduce(add, (number(c) * b for b, c in scale.items()), of_unit))
        if self._size(scale) < 0 and call.op in _AT_ZERO:
            return rewrite(instance(_AT_ZERO[call.op], call), self._opened)
        if not self._size(scale) > 0:
            return call
        if call.op == "Gamma":
            return node("exp", self._opened(node("log_Gamma", *call.args)))
        upwards = value_of(self.at_zero(self._nonzero(Form(scale, unit)).unit)) > 0
        table = _AT_INFINITY if upwards else _AT_MINUS_INFINITY
        if call.op not in table:
            raise NoFormError
        whole, rest = table[call.op]
        main = substitute(parse(whole), {"x": call.args[-1], "r": self._named(instance(rest, call))})
        return rewrite(main, self._opened)

    def _function(self, call: Node) -> Form:
        if call.op not in FUNCTIONS:
            raise NoFormError
        if (opened := self._opened(call)) is not call:
            return self.of(opened)
        argument = self.of(call.args[-1])
        if self._size(argument.scale) <= 0 and not any(self.word in a.names for a in call.args[:-1]):
            return Form({}, call.with_args(*call.args[:-1], self._within(argument, {})))
        if not FUNCTIONS[call.op].closed_form:
            raise NoFormError
        return self.of(instance(FUNCTIONS[call.op].closed_form, call))

    def _exp(self, power: Node) -> Form:
        """The form of exp(power): the terms that grow are taken out of the power, one by one."""
        scale: Scale = {}
        power = self._cancelled(power)
        for _ in range(MAX_LARGE_TERMS):
            form = self.of(power)
            if self._size(form.scale) <= 0:
                return Form(scale, node("exp", self._within(form, {})))
            lead = simplified(self.at_zero(self._nonzero(form).unit))
            if (c := folded(lead)).op == "number":
                weight, growing = c.label, _formula(form.scale)
            else:
                weight = fmpq(1 if value_of(lead) > 0 else -1)
                growing = (lead if weight > 0 else -lead) * _formula(form.scale)
            scale, power = _over(scale, {growing: -weight}), self._cancelled(power - number(weight) * growing)
        raise NoFormError

    def _within(self, form: Form, scale: Scale) -> Node:
        """The form divided by a scale that is at least its own."""
        if not (ratio := _over(form.scale, scale)):
            return form.unit
        if not self._size(ratio) < 0:
            raise NoFormError
        if ratio.keys() == {logarithm := node("log", name(self.word))}:  # powers of y share one name
            order = ratio[logarithm]
            return folded(self._named(_formula({logarithm: fmpq(-1, order.q)})) ** number(-order.p)) * form.unit
        return self._named(_formula(ratio)) * form.unit

    def _named(self, quantity: Node) -> Node:
        for value, symbol in self.small.items():
            quantity = substitute(quantity, {symbol.label: value})
        return self.small.setdefault(as_written(quantity), name(f"{self.word}_{len(self.small) + 1}"))

    def _nonzero(self, form: Form) -> Form:
        if not abs(value_of(self.at_zero(form.unit))) > 0:
            raise NoFormError
        return form

    def _size(self, scale: Scale) -> arb:
        """The logarithm of a scale, far out."""
        return sum((value_of(substitute(b, {self.word: FAR}), 2500) * c for b, c in scale.items()), arb(0))


def _over(top: Scale, bottom: Scale) -> Scale:
    return {b: c for b in top | bottom if (c := top.get(b, 0) - bottom.get(b, 0))}


def _power(scale: Scale, n: int | fmpq) -> Scale:
    return {b: c * n for b, c in scale.items() if n}


def _formula(scale: Scale) -> Node:
    def factor(b: Node, c: fmpq) -> Node:
        if b.op != "log":
            return node("exp", b if c == 1 else -b if c == -1 else number(c) * b)
        return b.args[0] if c == 1 else node("sqrt", b.args[0]) if c == fmpq(1, 2) else b.args[0] ** number(c)

    top = [factor(b, c) for b, c in scale.items() if c > 0 or b.op != "log"]
    bottom = [factor(b, -c) for b, c in scale.items() if c < 0 and b.op == "log"]
    return reduce(mul, top or [ONE]) / reduce(mul, bottom) if bottom else reduce(mul, top or [ONE])
