"""The fixed facts, which are trusted beside those in the functions' records. Each is tested numerically.

To a solver every function is total: outside its domain its value is 0, and so is 1/0. The kernel asks separately that
every formula be defined, so these extra values never matter.
"""

from collections.abc import Iterator
from itertools import accumulate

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


def _enveloping(function: str, head: str, *terms: str) -> Iterator[Statement]:
    """For x > 0, a function lies strictly between any two successive partial sums of its series."""
    sums = list(accumulate(terms, initial=head))
    for shorter, longer, term in zip(sums[::2], sums[1::2], terms[::2], strict=True):
        op = "<" if term.startswith(" +") else ">"
        yield _fact("x", f"{shorter} {op} {function} {op} {longer}", "x > 0")


# The asymptotic series of the Γ family, with their remainder bounds: DLMF 5.11.1, 5.11.2, 5.11(ii) and 5.15.8.
_STIRLING = " + 1/(12*x)", " - 1/(360*x^3)", " + 1/(1260*x^5)", " - 1/(1680*x^7)", " + 1/(1188*x^9)"
_SERIES = {
    "stirling": _enveloping("log_Gamma(x)", "(x - 1/2)*log(x) - x + log(2*pi)/2", *_STIRLING),
    "digamma": _enveloping("digamma(x)", "log(x) - 1/(2*x)", " - 1/(12*x^2)", " + 1/(120*x^4)", " - 1/(252*x^6)"),
    "trigamma": _enveloping("polygamma(1, x)", "1/x + 1/(2*x^2)", " + 1/(6*x^3)", " - 1/(30*x^5)", " + 1/(42*x^7)"),
}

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
    "fact.atan-reciprocal": _fact("x", "atan(x) + atan(1/x) == pi/2", "x > 0"),
    **{f"fact.{key}-{n}": fact for key, facts in _SERIES.items() for n, fact in enumerate(facts, 1)},
    "fact.binomial": _fact("x y", "binomial(x, y)*factorial(y)*factorial(x - y) == factorial(x)", "0 <= y <= x"),
    "fact.pascal": _fact("x y", "binomial(x + 1, y + 1) == binomial(x, y) + binomial(x, y + 1)", "x > -1"),
    "fact.chi2-increasing": _fact("x y k", "chi2_cdf(x, k) <= chi2_cdf(y, k)", "k > 0", "x <= y"),
    "fact.beta-increasing": _fact("x y a b", "beta_cdf(x, a, b) <= beta_cdf(y, a, b)", "a > 0", "b > 0", "x <= y"),
    "fact.beta-reflection": _fact("x a b", "beta_cdf(x, a, b) + beta_cdf(1 - x, b, a) == 1", "a > 0", "b > 0"),
}
