"""A step may come before a hypothesis, to show that it is defined. It knows only the earlier hypotheses."""

import pytest

ROOT = "y == sqrt(x*Phi(x) + phi(x))"


def test_a_step_may_show_that_a_hypothesis_is_defined(failure):
    assert not failure("y > 0", [ROOT], f'{{ use = "fact.gaussian-tail", defines = "{ROOT}" }}')
    assert failure("y > 0", [ROOT], '{ use = "fact.gaussian-tail" }').startswith("the hypotheses needed")


def test_it_may_use_the_opening_abbreviations(failure):
    steps = f'{{ let = {{ z = "x" }} }}, {{ use = "fact.gaussian-tail", at = {{ x = "z" }}, defines = "{ROOT}" }}'
    assert not failure("y > 0", [ROOT], steps)


def test_it_knows_only_the_hypotheses_before_its_own(failure):
    step = '{ have = "x > 0", defines = "log(x) > 0" }'
    assert not failure("True", ["x > 1", "log(x) > 0"], step)
    assert failure("True", ["log(x) > 0", "x > 1"], step) == "step 1 needed x > 0"
    assert failure("True", ["x > 1"], '{ have = "x > 0", defines = "x > 1" }') == "step 1 needed x > 0"


def test_it_cannot_name_a_step_that_knows_more(failure):
    steps = '{ id = "a", have = "x > 0" }, { have = "x > 0", by = "a", defines = "log(x) > 0" }'
    assert "no earlier step" in failure("True", ["log(x) > 0", "x > 1"], steps)


def test_it_repeats_a_hypothesis(failure):
    assert "must repeat a hypothesis" in failure("True", ["x > 0"], '{ have = "1 > 0", defines = "x > 1" }')


@pytest.mark.parametrize("outer", ['suppose = "y > 0"', 'mean_value = "t", point = "t", between = ["0", "1"]'])
def test_it_stands_inside_no_other(failure, outer):
    step = f'{{ {outer}, steps = [{{ have = "1 > 0", defines = "x > 0" }}] }}'
    assert "inside another" in failure("True", ["x > 0"], step)


@pytest.mark.parametrize(
    ("show", "assume", "let"),
    [("e < 1", [], 'e = "0"'), ("False", ["e > 1"], 'e = "0"'), ("ln(1) > 0", [], '"ln(t)" = "1"')],
)
def test_an_opening_abbreviation_does_not_reach_the_statement(failure, show, assume, let):
    assert failure(show, assume, f"{{ let = {{ {let} }} }}").startswith("the conclusion")
