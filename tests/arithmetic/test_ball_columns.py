import numpy as np
import pytest
from flint import fmpq
from formulas import conditions, quantities
from hypothesis import given, settings

from verify.arithmetic.ball_columns import BallColumns, column
from verify.arithmetic.pointwise import Truth, decide
from verify.claims.scope import Scope
from verify.enclosures.balls import Unsettled, ball, precision
from verify.formula.evaluator import Balls, compiled

TINY = fmpq(1, 10**40)
VALUES = [*map(fmpq, (0, 1, -1, 2, 40)), fmpq(1, 3), fmpq(-7, 2), TINY, 1 - TINY, 1 + TINY, TINY**8]
POINTS = [{"x": x, "y": y} for x in VALUES for y in VALUES[:7]]


def condition(source):
    return compiled(Scope.of(["x", "y"], {}).condition(source))


@settings(max_examples=100)
@given(quantities)
def test_a_known_value_is_defined_and_holds_the_true_one(formula):
    with precision(200):
        found = BallColumns.at(POINTS).value(compiled(formula))
    for point, value, known in zip(POINTS, found.values, found.known, strict=True):
        assert (value is not None) == known
        with precision(800):
            try:
                assert not known or ball(Balls(point).value(compiled(formula))).overlaps(ball(value)), point
            except Unsettled:
                continue


@settings(max_examples=60)
@given(conditions)
def test_what_columns_decide_one_point_does_not_contradict(formula):
    formula = compiled(formula)
    with precision(200):
        both = [BallColumns.at(POINTS).truth(formula), BallColumns.at(POINTS).screened_truth(formula)]
    for holds, fails in both:
        for point, yes, no in zip(POINTS, *np.broadcast_arrays(holds, fails, POINTS)[:2], strict=True):
            if yes or no:
                found = decide(formula, point, substitute=False)
                assert found not in (Truth.UNDEFINED, Truth.FALSE if yes else Truth.TRUE), point


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("exp(x) >= exp(y)", lambda x, y: x >= y),  # with ties that no precision shows
        ("log(x) < 0", lambda x, y: x < 1 if x > 0 else None),
        ("(1/x if x != 0 else 0) >= 0", lambda x, y: x >= 0),
        ("0*sqrt(x) == 0", lambda x, y: True if x >= 0 else None),
        ("x < integral(exp(-t^2), t, 0, 1)", lambda x, y: x < fmpq(3, 4)),
    ],
)
def test_columns_decide_all_that_has_a_value(source, expected):
    with precision(1200):
        holds, fails = BallColumns.at(POINTS).screened_truth(condition(source))
    assert [True if yes else False if no else None for yes, no in zip(holds, fails, strict=True)] == [
        expected(**point) for point in POINTS
    ]


def test_doubles_enclose_every_rational():
    values = [*VALUES, TINY**-8, TINY**20, fmpq(2**53 + 1)]
    found = BallColumns({"x": column(values)}, len(values)).in_doubles(["x"]).point["x"]
    for value, mid, rad in zip(values, found.mid.tolist(), found.rad.tolist(), strict=True):
        assert not np.isfinite(mid) or abs(fmpq(*mid.as_integer_ratio()) - value) <= fmpq(*rad.as_integer_ratio())


def test_work_on_a_variable_is_not_used_once_it_is_drawn_again():
    formula, first = condition("x*x + y > 1"), BallColumns.at(POINTS)
    first.truth(formula)
    rows = np.arange(len(POINTS)).repeat(2)
    again = first.taken(rows, without=["y"])
    again.point["y"] = column([fmpq(-3)] * len(rows))
    assert again.truth(formula)[0].tolist() == [POINTS[row]["x"] ** 2 > 4 for row in rows]
    assert again.value(formula.args[0].args[0]).values[0] is first.value(formula.args[0].args[0]).values[0]
