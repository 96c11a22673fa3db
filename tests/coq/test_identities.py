"""Identities go through Coq by rewriting, and a false one does not."""

import pytest

from verify.coq.context import Context
from verify.coq.identities.identity import identity
from verify.coq.items import small_name
from verify.coq.printing import printed
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Hypothesis
from verify.formula.domain import defined
from verify.formula.parser import parse
from verify.formula.tree import conjuncts

TRUE = """
    1/(1 - x) + 1/(1 + x) == 2/(1 - x^2)
    (x/y + 0.25)^3*y^3 == (x + y/4)^3
    x^(-2)*x^(1 + 2) == x
    exp(x + y)/exp(x/2) == exp(x/2)*exp(y)
    exp(-log(2/x)) == x/2
    log(12*x^2/y) == 2*log(2) + log(3) + log(x^2) - log(y)
    log(1 - x^2) == log(1 - x) + log(1 + x)
    log(exp(x) + exp(2*x)) == x + log(1 + exp(x))
    log2(8*x) == 3 + log(x)/log(2)
    sqrt(x*y) == sqrt(x)*sqrt(y)
    sqrt(x^2) == abs(x)
    sqrt(1 - exp(x*log(x/y))) == sqrt(1 - exp(x*log(x) - x*log(y)))
    sqrt(8)*sqrt(3) == 2*sqrt(6)
    (x^(1/3))^3*sqrt(x) == x^1.5
    x^(y + 1) == x*x^y ; x > 0
    max(x, y) + min(x, y) == x + y
    max(x + 1, x) + abs(exp(x) + y^2) == x + 1 + exp(x) + y^2
    max(x^y, 1/(x if x > 1 else 2))*min(x^y, 1/(x if x > 1 else 2))*(x if x > 1 else 2) == x^y ; x > 0
    (x if x > 0 and y > 0 else x + 0*y) == x
    abs(x)*(1 if x >= 0 else -1) == x
    tanh(x) == 1 - 2/(exp(2*x) + 1)
    atanh(tanh(x)) == x
    sin(3*x) == 3*sin(x) - 4*sin(x)^3
    tan(x/2)*(1 + cos(x)) == sin(x)
    cos(x - pi)*sin(2*x/(1 + y)) == -2*cos(x)*sin(x/(1 + y))*cos(x/(1 + y))
    sin(7*pi/12) == (sqrt(6) + sqrt(2))/4
    cos(2*atan(x))*(1 + x^2) == 1 - x^2
    cos(asin(x))^2 == 1 - x^2
    atan(1) + asin(-1/2) + atan(x) + atan(-x) == pi/12
    Phi(x - x) + Phi(y) + Phi(-y) == 3/2
    erf(x) + erfc(x) == 1
    phi(x)*exp(x^2/2) == phi(0)
    Phi_inv(Phi(x)) + Phi(-Phi_inv(y)) + Phi_inv(1 - y) + Phi_inv(y) == x + 1 - y
    lambertw(x)*exp(lambertw(2*x/2)) == x
    floor(x + x) == floor(2*x)
    exp(x) + sin(x) == 1 ; x == 0
    F(g, g/2, v) == 1/2
"""
FALSE = ["sqrt(x^2) == x", "log(x + y) == log(x) + log(y)", "sin(2*x) == 2*sin(x)", "exp(1/10^40) == 1"]


def case(line):
    equation, *hypotheses = map(parse, map(str.strip, line.split(";")))
    return equation, lambda known: identity(known, equation), [*hypotheses, *conjuncts(defined(equation))]


@pytest.mark.coq
def test_coq_accepts_each_law(accepts_all):
    accepts_all([case(line) for line in TRUE.strip().splitlines()])


def proved(line):
    _, proof, hypotheses = case(line)
    return proof(Context().assuming(map(Hypothesis, hypotheses)))


def test_what_stands_inside_a_kink_is_not_split_into_cases():
    inside = " + ".join(f"sqrt(abs(x - {k}))" for k in range(7))
    text = printed(proved(f"max({inside}, y) + min({inside}, y) == {inside} + y"), small_name)
    assert text.count("@or_ind") == 1


@pytest.mark.parametrize("line", FALSE)
def test_a_false_identity_is_not_exported(line):
    with pytest.raises(NotExportedError, match="identity"):
        proved(line)
