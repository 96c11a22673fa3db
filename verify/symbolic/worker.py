"""SymPy in a process of its own: a formula and the signs of its names on each line in, a formula on each line out.

Its work is counted in the expressions that it builds, so that no answer depends on the machine's load. A limit may use
up the budget, so it starts from an empty cache, and does not depend on earlier questions either.
"""

import gc
import json
import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import count
from typing import Any

import sympy
from flint import fmpq

from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ONE, TWO, ZERO, Node, has_limit, name, node, number
from verify.functions import FUNCTIONS
from verify.kernel.worker import serve

Expr = Any

MAX_EXPRESSIONS = 30_000  # for one question: about ten times what any of the paper's needs

_Z = sympy.Dummy(real=True)
_ALIKE = {
    **{op: getattr(sympy, op) for op in ("sin", "cos", "tan", "asin", "atan", "sinh", "cosh", "tanh", "atanh")},
    "Gamma": sympy.gamma,
    "log_Gamma": sympy.loggamma,
}
_TO_SYMPY: dict[str, Callable[..., Expr]] = {
    **_ALIKE,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "pi": lambda: sympy.pi,
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "sqrt": sympy.sqrt,
    "Phi": lambda z: (1 + sympy.erf(z / sympy.sqrt(2))) / 2,
    "Phi_inv": lambda p: sympy.sqrt(2) * sympy.erfinv(2 * p - 1),
    "lambertw": sympy.LambertW,
    "digamma": sympy.digamma,
    "polygamma": sympy.polygamma,
    "binomial": lambda n, k: sympy.expand_func(sympy.binomial(n, k)).rewrite(sympy.gamma),
    "chi2_cdf": lambda x, k: sympy.lowergamma(k / 2, sympy.Max(x, 0) / 2) / sympy.gamma(k / 2),
    "beta_cdf": lambda x, a, b: sympy.betainc_regularized(a, b, 0, sympy.Min(sympy.Max(x, 0), 1)),
}
_FROM_SYMPY: dict[Any, Callable[..., Node]] = {
    **{function: partial(node, op) for op, function in _ALIKE.items()},
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Pow: operator.pow,
    sympy.exp: lambda x: node("exp", x),
    sympy.log: lambda x: node("log", x),
    sympy.Abs: lambda x: node("abs", x),
    sympy.erf: lambda x: TWO * node("Phi", node("sqrt", TWO) * x) - ONE,
    sympy.erfc: lambda x: TWO * node("Phi", -node("sqrt", TWO) * x),
    sympy.erfinv: lambda x: node("Phi_inv", (ONE + x) / TWO) / node("sqrt", TWO),
    sympy.polygamma: lambda n, x: node("digamma", x) if n is ZERO else node("polygamma", n, x),
    sympy.LambertW: lambda x: node("lambertw", x),  # of one argument: the principal branch
    sympy.binomial: partial(node, "binomial"),
    sympy.factorial: partial(node, "factorial"),
    sympy.lowergamma: lambda s, z: node("chi2_cdf", TWO * z, TWO * s) * node("Gamma", s),
    type(sympy.EulerGamma): lambda: -node("digamma", ONE),
    type(sympy.pi): lambda: node("pi"),
    type(sympy.E): lambda: node("exp", ONE),
}


class _OutOfBudget(BaseException):
    """No Exception, which SymPy might catch."""


def answer(question: str) -> str:
    """SymPy's value of the formula in a question from `proposals.proposal`, as text; or "none"."""
    source, signs = json.loads(question)
    formula, built = parse(source), count()
    symbols = {word: _symbol(word, signs.get(word, 0)) for word in formula.names}

    def counted(*args: Any) -> Expr:
        if next(built) > MAX_EXPRESSIONS:
            raise _OutOfBudget
        return build(*args)

    if has_limit(formula):
        sympy.core.cache.clear_cache()
    build, sympy.Basic.__new__ = sympy.Basic.__new__, counted
    try:
        return text(_from_sympy(_to_sympy(formula, symbols)))
    except (_OutOfBudget, Exception):  # SymPy fails in many ways, and all mean that it has no proposal
        return "none"
    finally:
        sympy.Basic.__new__ = build


def _symbol(word: str, sign: int) -> Expr:
    return sympy.Symbol(word, real=True, **{1: {"positive": True}, -1: {"negative": True}, 0: {}}[sign])


def _to_sympy(formula: Node, values: Mapping[str, Expr]) -> Expr:
    op, args = formula.op, formula.args
    if op == "number":
        return sympy.Rational(int(formula.label.p), int(formula.label.q))
    if op == "name":
        return values[formula.label]
    if formula.bound:
        [word] = formula.bound
        if op == "diff":  # of a parameter, whose value may be a formula
            x = sympy.Dummy(real=True, positive=values[word].is_positive)
            return sympy.expand_mul(_to_sympy(args[0], {**values, word: x}).diff(x)).subs(x, values[word])
        x = sympy.Dummy(positive=True) if op == "limit" else sympy.Dummy(real=True)
        body = _to_sympy(args[0], {**values, word: x})
        if op == "limit":
            return _limit(body, x)
        return _integral(body, x, *(_to_sympy(end, values) for end in args[2:]))
    arguments = [_to_sympy(a, values) for a in args]
    if op in _TO_SYMPY:
        return _TO_SYMPY[op](*arguments)
    function = FUNCTIONS[op]
    meaning = parse(function.definition or function.closed_form)
    return _to_sympy(meaning, dict(zip(function.parameters, arguments, strict=True)))


def _limit(body: Expr, x: Expr) -> Expr:
    """A product of Γs goes through its logarithm, where SymPy is quick."""
    if body.has(sympy.gamma) and body.is_Mul and body.is_positive:
        body = body.replace(lambda part: part.func is sympy.gamma and part.args[0].is_positive, _through_log_gamma)
        return sympy.exp(sympy.limit(sympy.expand_log(sympy.log(body)), x, sympy.oo))
    return sympy.limit(body, x, sympy.oo)


def _through_log_gamma(call: Expr) -> Expr:
    return sympy.exp(sympy.loggamma(call.args[0]))


def _integral(body: Expr, x: Expr, start: Expr, end: Expr) -> Expr:
    """The integral of a function of one erf, with the argument of erf as the variable, where SymPy is quick."""
    [call] = body.atoms(sympy.erf)
    argument, primitive = call.args[0], _primitive(body.xreplace({call: sympy.erf(_Z)}))
    lower, upper = (primitive.xreplace({_Z: argument.xreplace({x: place})}) for place in (start, end))
    return (upper - lower) / argument.diff(x)


@sympy.cacheit  # type: ignore[untyped-decorator]
def _primitive(integrand: Expr) -> Expr:
    """An antiderivative in _Z, by parts."""
    return _Z * integrand - sympy.integrate(_Z * integrand.diff(_Z), _Z)


def _from_sympy(expression: Expr) -> Node:
    """Raises KeyError for what the formula language lacks, such as an infinity."""
    if expression.is_Rational:
        return number(fmpq(int(expression.p), int(expression.q)))
    if expression.is_Symbol:
        return name(expression.name)
    return _FROM_SYMPY[expression.func](*map(_from_sympy, expression.args))


if __name__ == "__main__":
    gc.freeze()  # or each full collection walks all of SymPy
    serve(answer)
