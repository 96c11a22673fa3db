"""The rule `mean_value` works, and refuses when any one of its side conditions is missing."""

import pytest

step = '{{ mean_value = "{}", point = "{}", between = ["x", "y"] }}'.format


def test_the_kernel_differentiates(failure):
    assert not failure("Phi(y) - Phi(x) <= 0.4*(y - x)", ["x <= y"], step("Phi(t)", "t"))
    assert failure("Phi(y) - Phi(x) <= 0.39*(y - x)", ["x <= y"], step("Phi(t)", "t"))


@pytest.mark.parametrize(
    ("g", "slope"),
    [("t^(3/2)", "3*sqrt(t)/2"), ("t^pi", "pi*t^pi/t"), ("t^(1/3)", "1/(3*t^(2/3))"), ("exp(t)^2", "2*exp(2*t)")],
)
def test_a_derivative_may_be_spelt_in_another_way(failure, g, slope):
    rise = f"at({g}, t=y) - at({g}, t=x)"
    assert not failure("True", ["0 < x < y"], f'{step(g, "t")}, {{ have = "{rise} == {slope}*(y - x)" }}')
    assert failure("True", ["0 < x < y"], f'{step(g, "t")}, {{ have = "{rise} == 2*{slope}*(y - x)" }}')


def test_the_ends_must_be_in_order(failure):
    assert failure("True", [], step("t", "t")) == "step 1 needed x <= y"


def test_the_point_is_strictly_inside_only_if_the_ends_differ(failure):
    assert not failure("True", ["x < y"], step("t", "t") + ', { have = "x < t < y" }')
    assert failure("x < y", ["x <= y"], step("t", "t"))


@pytest.mark.parametrize(
    ("g", "need"),
    [
        *((g, "differentiable") for g in ["abs(t)", "sqrt(t^2)", "max(t, 0)", "ramp(9, t)", "F(1, 0, t^2)"]),
        *((g, "continuous") for g in ["1/t", "1 if t > 0 else 0"]),
    ],
)
def test_the_function_must_be_smooth_throughout(failure, g, need):
    assert not failure("True", ["x == 1", "y == 2"], step(g, "t"))
    assert need in failure("True", ["x == -1", "y == 2"], step(g, "t"))


@pytest.mark.parametrize("g", ["sqrt(t)", "t^(1/3)", "abs(t)", "asin(t)", "t^(t + 1)"])
def test_ends_that_differ_need_no_derivative(failure, g):
    assert not failure("True", ["x == 0", "y == 1", "x < y"], step(g, "t"))


def test_ends_that_may_meet_need_a_derivative(failure):
    assert "differentiable" in failure("True", ["x == 0", "x <= y"], step("sqrt(t)", "t"))


@pytest.mark.parametrize(
    "g",
    [
        "0^t",
        "0^(1 - t)",
        "(t - t)^t",
        "floor(t)",
        "ceil(t)",
        "1 if t > 0 else 0",
        "where(t, t > 0)",
        "log(t)",
        "t^(-1/2)",
        "Gamma(t)",
        "digamma(t - 1)",
        "atanh(t)",
        "binomial(0, t)",
        "sum(floor(t), k, 1, 2)",
    ],
)
def test_the_function_must_be_continuous_at_the_ends(failure, g):
    assert "continuous" in failure("True", ["x == 0", "y == 1", "x < y"], step(g, "t"))


def test_inner_steps_may_show_that_it_is_smooth(failure):
    with_steps = '{{ mean_value = "1/(t*Phi(t) + phi(t))", point = "t", between = ["x", "y"], steps = [{}] }}'.format
    assert not failure("True", ["x < y"], with_steps('{ use = "fact.gaussian-tail", at = { x = "t" } }'))
    assert "continuous" in failure("True", ["x < y"], with_steps(""))


@pytest.mark.parametrize("early", ["x < t", "y^2 - x^2 == 2*t*(y - x)"])
def test_inner_steps_hold_on_the_whole_closed_interval(failure, early):
    have = f'{{ have = "{early}" }}'
    assert not failure("True", ["x < y"], f"{step('t^2', 't')}, {have}")
    inside = f'{{ mean_value = "t^2", point = "t", between = ["x", "y"], steps = [{have}] }}'
    assert failure("True", ["x < y"], inside) == f"step 1.1 needed {early}"


def test_a_switch_that_is_never_reached_gives_no_sign(failure):
    g = "t if t > 0 or (((1 - t)*sqrt((t - 1)^2))^(-1/2))^2 + t - 1 > 0 else 0"
    assert not failure("True", ["x == 2", "y == 3"], step(g, "t"))
    steps = step(g, "t") + ', { identity = "sqrt((t - 1)^2) == 1 - t" }'
    assert failure("True", ["x == 2", "y == 3"], steps).startswith("step 2 needed")


def test_a_staircase_is_not_smooth(failure):
    assert "differentiable" in failure("True", ["x == 0.5", "y == 1.5"], step("floor(t)", "t"))


@pytest.mark.parametrize("point", ["x", "pi", "c", "u"])
def test_the_point_must_be_new(failure, point):
    before = '{ let = { c = "1" } }, ' + step("u", "u")
    assert "not a new name" in failure("True", ["x < y"], f"{before}, {step('1', point)}")
