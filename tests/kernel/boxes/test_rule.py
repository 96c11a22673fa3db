"""The rule `boxes` works, and refuses when any one of its side conditions is missing."""

import pytest

from verify.formula.text import text
from verify.kernel.rules import obligations


def step(show="exp(x) < 3", over='x = ["0", "1"]', tree="r"):
    return f'{{ boxes = "{show}", over = {{ {over} }}, tree = "{tree}" }}'


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_the_checker_must_accept_the_tree(failure, solver):
    assert not failure("exp(x) < 3", ["0 <= x <= 1"], step(), solver=solver)
    assert failure("True", ["0 <= x <= 1"], step(tree=""), solver=solver) == "step 1 needed exp(x) < 3"
    assert failure("True", ["0 <= x <= 1"], step("exp(x) < 2.7"), solver=solver)


def test_the_hypotheses_must_keep_each_variable_in_the_box(failure):
    assert failure("True", ["x >= 0"], step()) == "step 1 needed x <= 1"
    assert failure("True", ["x <= 1"], step()) == "step 1 needed x >= 0"


def test_an_end_may_be_infinite(failure):
    assert not failure("exp(x) < 3", ["x <= 1"], step(over='x = ["-inf", "1"]'))
    assert not failure("exp(x) > 2", ["x >= 1"], step("exp(x) > 2", 'x = ["1", "inf"]'))
    assert failure("True", ["x >= 0"], step(over='x = ["0", "inf"]')) == "step 1 needed exp(x) < 3"


@pytest.mark.parametrize("ends", ['"1", "0"', '"inf", "-inf"', '"0", "1/0"', '"0", "y"', '"0", "0"'])
def test_a_box_that_is_empty_or_too_small_proves_nothing(failure, ends):
    assert failure("True", ["0 <= x <= 1"], step("exp(x) < 2", f"x = [{ends}]")).startswith("step 1")


@pytest.mark.parametrize("over", ["", 'y = ["0", "1"]', 'x = ["0", "1"], z = ["0", "1"]'])
def test_the_box_is_in_the_variables_of_the_condition(failure, over):
    assert "over must give" in failure("True", ["0 <= x <= 1"], step(over=over))


def test_it_takes_no_limit(failure):
    assert "no limit" in failure("True", ["0 <= x <= 1"], step("limit(x/y, y) < 3"))


@pytest.mark.parametrize("tree", ["r", "r r"])
def test_the_condition_must_be_defined(failure, tree):
    assert failure("True", ["0 <= x <= 1"], step("exp(-1/x^2) >= 0", tree=tree)).startswith("step 1 needed")


def test_the_checker_is_given_the_hypotheses_in_force_in_its_variables(lemma):
    steps = f'{{ suppose = "x > 1/2", steps = [{step()}] }}, {step()}'
    made = lemma("True", ["0 <= x <= 1", "x < y"], steps)
    given = [list(map(text, o.context)) for o in obligations(made.statement, made.steps, {}) if o.cover]
    assert given == [["0 <= x", "x <= 1", "x > 1/2"], ["0 <= x", "x <= 1"]]
