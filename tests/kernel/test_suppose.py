"""The rule `suppose` works, and refuses when any one of its side conditions is missing."""


def test_cases_must_cover_everything(failure):
    case = '{{ suppose = "{}", steps = [{{ use = "fact.exp-log", at = {{ x = "abs(x)" }} }}] }}'.format
    show, both = "x == 0 or exp(log(abs(x))) == abs(x)", f"{case('x > 0')}, {case('x < 0')}"
    assert not failure(show, [], both)
    assert failure(show, [], case("x > 0")).startswith("the conclusion")


def test_the_condition_must_be_defined(failure):
    assert "to be defined" in failure("True", [], '{ suppose = "1/x > 0" }')


def test_the_case_must_reach_its_goal(failure):
    assert failure("True", [], '{ suppose = "x > 0", have = "x > 1" }') == "the end of step 1 needed x > 1"


def test_nothing_leaves_the_case(failure):
    case = '{ suppose = "x > 1", have = "True", steps = [{ id = "inner", have = "x > 0" }] }'
    assert failure("x > 0", [], case).startswith("the conclusion")
    assert "no earlier step" in failure("x > 0", [], case + ', { have = "x > 0", by = "inner" }')
    assert failure("False", [], '{ suppose = "x > x" }').startswith("the conclusion")


def test_an_intermediate_point_stays_inside(failure):
    case = """{{ suppose = "x < y", have = "{}", steps = [
        {{ mean_value = "t^2", point = "t", between = ["x", "y"] }},
    ] }}"""
    assert "unknown name 't'" in failure("True", [], case.format("x < t"))
    assert "unknown name 't'" in failure("True", [], case.format("True") + ', { have = "t == t" }')
