import pytest
from flint import fmpq
from msgspec.structs import replace

import verify
from verify.claims.evidence import point_of
from verify.claims.problem import problem
from verify.paper import bundled
from verify.reports.counterexamples import figure_of, picture
from verify.reports.failure_window import State, window


def refuted(show, **fields):
    [result] = verify.audit(claims=[{"id": "c", "show": show, **fields}]).results
    assert result.verdict == "refuted"
    return result


def looked_at(show, **fields):
    result = refuted(show, **fields)
    task = problem(result.statement)
    return window(task, task.parts[0], point_of(result.counterexample.point)), task.parts[0]


def test_a_failure_1e_30_wide_fills_the_window_and_its_depth_gets_a_panel():
    found, part = looked_at("exp(x) + (x - 1/3)^2 >= exp(x) + 1e-60", real=["x"])
    failing = [reading.state is State.FAILS for reading in found.readings]
    assert failing == [abs(reading.place - fmpq(1, 3)) < fmpq(1, 10**30) for reading in found.readings]
    assert 0.2 < sum(failing) / len(failing) < 0.8
    _, lower = figure_of(found, part, {}, whole=False, exact=True).axes
    low, high = lower.get_ylim()
    assert low < min(lower.lines[1].get_ydata()) < -(high - low) / 10


def test_an_integer_is_sampled_at_integers_and_the_hypotheses_are_shown():
    found, _ = looked_at("2^n >= n^2", integer=["n"], assume=["n >= 1"])
    states = {int(reading.place): reading.state for reading in found.readings}
    assert len(states) == len(found.readings)
    assert [states[n] for n in range(5)] == [State.OUTSIDE, State.HOLDS, State.HOLDS, State.FAILS, State.HOLDS]


def test_the_variable_is_one_in_which_the_claim_turns():
    assert looked_at("exp(x)*y < exp(x)", real=["x", "y"])[0].variable == "y"


@pytest.mark.parametrize(("show", "is_drawn"), [("pi < 3", False), ("x^2 != 2", True), ("x > 0 and x^2 >= x", True)])
def test_there_is_a_picture_where_there_is_a_variable(show, is_drawn):
    assert bool(picture(refuted(show, real=["x"]), bundled())) is is_drawn


def test_a_point_at_which_the_claim_holds_is_not_drawn_as_a_failure():
    result = refuted("x^2 >= x", real=["x"])
    edited = replace(result, counterexample=replace(result.counterexample, point={"x": "2"}))
    assert picture(edited, bundled()) is None


def test_sides_that_lie_close_on_a_logarithmic_axis_get_their_difference():
    found, part = looked_at("exp(-3*x) >= exp(-3*x)*(1.5 - x/6)", real=["x"], assume=["0 <= x <= 8"])
    upper, _ = figure_of(found, part, {}, whole=False, exact=True).axes
    assert upper.get_yscale() == "log"


def test_the_report_has_both_pictures():
    claim = {"id": "c", "show": "sqrt(x) <= x", "real": ["x"], "assume": ["x >= 0"]}
    assert 'alt="Both sides along x' in verify.report(verify.audit(claims=[claim]))
    assert 'alt="The values of this table' in verify.report(verify.table("G_n", vary={"n": "8:32:*2"}))
    assert "<img" not in verify.report(verify.table("G_n"))
