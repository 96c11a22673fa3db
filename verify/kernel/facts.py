"""What a solver knows, beside the facts in the functions' records. Each fact is tested numerically.

To a solver every function is total: outside its domain its value is 0, and so is 1/0. The kernel asks separately
that every formula be defined, so these extra values never matter.
"""

from verify.claims.claim import Statement
from verify.functions import FUNCTIONS

# Given with every application of an operator to x and y. A function's facts are in its record.
OPERATORS = {
    "pi": "3.14159265 < pi < 3.14159266",
    "/": "implies(y != 0, (1/y)*y == 1)",
    "^": "implies(x > 0, x^y > 0)",
}


def _fact(variables: str, show: str, *assume: str) -> Statement:
    return Statement(variables=tuple(variables.split()), assume=assume, show=show)


# Given only to a step that uses them.
NAMED = {
    **{f.id: _fact(f.variables, f.show, *f.assume) for function in FUNCTIONS.values() for f in function.named_facts},
    "fact.density": _fact("x", "phi(x) == exp(-x^2/2)/sqrt(2*pi)"),
    "fact.gaussian-tail": _fact("x", "x*Phi(x) + phi(x) > 0"),
    "fact.exp-sum": _fact("x y", "exp(x + y) == exp(x)*exp(y)"),
    "fact.exp-log": _fact("x", "exp(log(x)) == x", "x > 0"),
    "fact.log-product": _fact("x y", "log(x*y) == log(x) + log(y)", "x > 0", "y > 0"),
    "fact.power-sum": _fact("b x y", "b^(x + y) == b^x*b^y", "b > 0"),
    "fact.power-increasing": _fact("b x y", "b^x <= b^y", "b >= 1", "x <= y"),
    "fact.power-log2": _fact("x", "2^log2(x) == x", "x > 0"),
    "fact.ceil-zero": _fact("x", "implies(-1 < x <= 0, ceil(x) == 0)"),
    "fact.whole": _fact("x", "floor(floor(x)) == floor(x) and floor(ceil(x)) == ceil(x)"),
    "fact.whole-sum": _fact("x y", "floor(x + y) == x + y", "floor(x) == x", "floor(y) == y"),
    "fact.sin-sum": _fact("x y", "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)"),
    "fact.cos-sum": _fact("x y", "cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)"),
    "fact.lambertw-inverse": _fact("x", "x*exp(x) >= -exp(-1) and lambertw(x*exp(x)) == x", "x > -1"),
    "fact.binomial": _fact("x y", "binomial(x, y)*factorial(y)*factorial(x - y) == factorial(x)", "0 <= y <= x"),
    "fact.pascal": _fact("x y", "binomial(x + 1, y + 1) == binomial(x, y) + binomial(x, y + 1)", "x > -1"),
    "fact.chi2-increasing": _fact("x y k", "chi2_cdf(x, k) <= chi2_cdf(y, k)", "k > 0", "x <= y"),
    "fact.beta-increasing": _fact("x y a b", "beta_cdf(x, a, b) <= beta_cdf(y, a, b)", "a > 0", "b > 0", "x <= y"),
    "fact.beta-reflection": _fact("x a b", "beta_cdf(x, a, b) + beta_cdf(1 - x, b, a) == 1", "a > 0", "b > 0"),
}
