import mpmath
import pytest
from flint import arb, ctx, fmpq
from formulas import conditions, points, quantities, textbook
from hypothesis import assume, given, settings

from verify.arithmetic.pointwise import Truth, decide
from verify.enclosures import balls
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.formula.decimals import rational
from verify.formula.derivative import smooth
from verify.formula.domain import defined
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import parse
from verify.formula.tree import node, walk


def truth(source, **point):
    return decide(compiled(parse(source)), {word: rational(value) for word, value in point.items()})


@settings(max_examples=600)
@given(quantities, points)
def test_balls_contain_the_textbook_value(formula, point):
    with precision(120):
        evaluation = Balls(point)
        try:
            sizes = [abs(ball(evaluation.value(compiled(part)))) for part in walk(formula)]
        except (Undefined, Unsettled):
            assume(False)
        assume(all(size < 1e6 and not 0 < size < 1e-12 for size in sizes))
        assume(not any(part.op in ("floor", "ceil") and part.depth > 2 for part in walk(formula)))
        value = ball(evaluation.value(compiled(formula)))
    with mpmath.workdps(150), precision(600):
        assert (value + arb(0, "1e-60")).contains(arb(str(textbook(formula, point).real)))


@settings(max_examples=300)
@given(conditions, points)
def test_the_domain_condition_says_where_evaluation_succeeds(condition, point):
    found = decide(compiled(condition), point, substitute=False)
    domain = decide(compiled(defined(condition)), point, substitute=False)
    assert domain is not Truth.UNDEFINED
    differentiable = smooth(node("if", condition, parse("x"), parse("y")), "x")
    assert decide(compiled(differentiable), point, substitute=False) is not Truth.UNDEFINED
    if found in (Truth.TRUE, Truth.FALSE):
        assert domain is not Truth.FALSE
        assert decide(compiled(node("not", condition)), point, substitute=False) is not found
    if found is Truth.UNDEFINED:
        assert domain is not Truth.TRUE


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x/x == 1", Truth.UNDEFINED),
        ("1/x - 1/x == 0", Truth.UNDEFINED),
        ("0*(1/x) == 0", Truth.UNDEFINED),
        ("(1/x)^0 == 1", Truth.UNDEFINED),
        ("sqrt(x - 1)^2 == x - 1", Truth.UNDEFINED),
        ("exp(log(x)) == x", Truth.UNDEFINED),
        ("p(1, 0, x) >= 0", Truth.UNDEFINED),
        ("radial_slope(1, 1, -1, 1) > 0", Truth.UNDEFINED),
        ("x == 0 or 1/x > 0", Truth.TRUE),
        ("1/x > 0 or x == 0", Truth.UNDEFINED),
        ("implies(x + 3/2 < 2, x + 3/2 < 1)", Truth.FALSE),
        ("F(1, 1/4, x) == 3/4", Truth.TRUE),
        ("F(3, 3/2, 7) == 1/2 and dF_dv(3, 3/2, 7) == 0", Truth.TRUE),
        ("F(1, 0.3, 1e-60) < 0.7 and F(1, 0.7, 1e-60) > 0.3", Truth.TRUE),
        ("0 < Phi(-1e30) and Phi(1e30) < 1 and 1/(1 + exp(-1e30)) < 1", Truth.TRUE),
        ("sqrt(2)*sqrt(3) == sqrt(6)", Truth.TRUE),
        ("sqrt(2)*sqrt(3) > sqrt(6)", Truth.FALSE),
        ("sqrt(2) + exp(-1e30) > sqrt(2)", Truth.TRUE),
        ("sqrt(2)*sqrt(3) + 1e-2000 == sqrt(6)", Truth.FALSE),
        ("min(exp(-1e60) + sqrt(2)*sqrt(3), 3) > sqrt(6)", Truth.TRUE),
        ("F(1, sqrt(2)/4, 1e-20) < 1 - sqrt(2)/4", Truth.TRUE),
        ("F(1, sqrt(2)/2, 1e-20) <= 1 - sqrt(2)/2", Truth.FALSE),
        ("2^ceil(log(2^186)/log(2)) >= 2^186", Truth.TRUE),
        ("abs(log(exp(1e-200) - 2e-200)) == log(exp(1e-200) - 2e-200)", Truth.FALSE),
        ("abs(log(exp(1e-6000) - 2e-6000)) == log(exp(1e-6000) - 2e-6000)", Truth.UNKNOWN),
        ("min(exp(-1e60), pi) >= exp(-1e60)", Truth.TRUE),
        ("8^(1/3) == 2 and (-2)^3 == -8 and log2(1/8) == -3", Truth.TRUE),
        ("sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", Truth.TRUE),
        ("sqrt(3 + 2*sqrt(2)) > 1 + sqrt(2)", Truth.FALSE),
        ("log(3 + 2*sqrt(2)) == 2*log(1 + sqrt(2))", Truth.TIED),
        ("log(3 + 2*sqrt(2)) > 2*log(1 + sqrt(2))", Truth.UNKNOWN),
    ],
)
def test_truth_at_zero(source, expected):
    assert truth(source, x="0") is expected


def test_a_truth_is_not_a_boolean():
    with pytest.raises(TypeError):
        bool(Truth.UNKNOWN)


def test_a_ball_around_zero_decides_nothing():
    wide = arb(0, 1)
    assert balls.sign(wide) is None
    assert ball(balls.maximum(fmpq(0), wide)).contains(1)
    assert all(ball(balls.power(wide, fmpq(n))).is_finite() for n in (2, 3))
    for operation in (balls.sqrt, balls.log, lambda x: balls.divide(fmpq(1), x)):
        with pytest.raises(Unsettled):
            operation(wide)


def test_the_ambient_precision_neither_matters_nor_changes():
    with precision(10):
        assert truth("pi > 3.14159265358979323846") is Truth.TRUE
        assert ctx.prec == 10
