"""The `tends` rule, and limits as terms. A limit may be spoken of only where it has been shown to exist."""

import pytest

from verify.claims.claim import Statement
from verify.claims.script import Step
from verify.errors import InputError
from verify.kernel.replay import replay

UNSHOWN = "no tends step has shown"


def tends(formula="1/y", to="0", within="1/y", start="1", point="y", steps="", **more):
    keys = {"tends": formula, "to": to, "within": within, "start": start, "point": point, **more}
    return "{ " + "".join(f'{key} = "{value}", ' for key, value in keys.items()) + f"steps = [{steps}] }}"


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_a_bound_that_falls_to_zero_gives_the_limit(failure, solver):
    step = tends("y/(y + 1)", "1")
    assert not failure("limit(y/(y + 1), y) == 1", [], step, solver=solver)
    assert failure("limit(y/(y + 1), y) == 0", [], step, solver=solver).startswith("the conclusion")


@pytest.mark.parametrize("within", ["2/y", "2/y^2", "x/y^x", "2/sqrt(y)", "2/log(y)", "2/log(log(y))"])
def test_each_kind_of_bound(failure, within):
    steps = '{ use = "fact.exp-log", at = { x = "y" } }, { have = "log(y) > 1" }'
    step = tends(within, within=within, start="exp(2)", steps=steps)
    assert not failure(f"limit({within}, y) == 0", ["x > 0"], step)


@pytest.mark.parametrize("within", ["1", "y/y", "1/(1/y)", "1/x", "1/y^y", "1/(1/2)^y", "1/log(x)", "1/Phi(y)"])
def test_no_other_bound_will_do(failure, within):
    assert "within must be" in failure("True", ["x == 2"], tends("0", within=within))


def test_the_power_must_be_positive(failure):
    assert "to fall to 0" in failure("True", ["x >= 0"], tends("1/y^x", within="1/y^x"))


def test_a_function_of_the_script_is_not_the_built_in_one(failure):
    found = failure("True", [], '{ let = { "ln(t)" = "1" } }, ' + tends("1", within="1/ln(y)"))
    assert "within must be" in found


@pytest.mark.parametrize("formula", ["1", "-1", "sin(y)", "y"])
def test_the_bound_must_hold_on_both_sides(failure, formula):
    assert failure("True", [], tends(formula)).startswith("the end of step 1 needed")


@pytest.mark.parametrize("formula", ["0*sqrt(9 - y)", "0/(y - 9)", "0*tan(y)"])
def test_the_formula_must_be_defined_from_the_start_on(failure, formula):
    assert "to be defined" in failure("True", [], tends(formula))


@pytest.mark.parametrize("key", ["to", "start", "at_most"])
def test_what_is_fixed_is_defined_and_does_not_move(failure, key):
    assert "must not depend on y" in failure("True", [], tends(**{key: "y + 1"}))
    assert "must not depend on y" in failure("True", [], '{ let = { c = "y + 1" } }, ' + tends(**{key: "c"}))
    assert "to be defined" in failure("True", [], tends(**{key: "1/x"}))


@pytest.mark.parametrize("point", ["pi", "y + 1", "if"])
def test_the_point_is_a_name(failure, point):
    assert "is not a name" in failure("True", [], tends(point=point))


@pytest.mark.parametrize("missing", ["point", "to", "within", "start"])
def test_no_key_may_be_left_out(missing):
    with pytest.raises(InputError, match="tends needs"):
        _ = Step(**{"tends": "1/y", "point": "y", "to": "0", "within": "1/y", "start": "1", missing: ""}).rule


def test_all_that_is_known_of_the_point_is_forgotten(failure):
    assert failure("True", ["y == 1"], tends("1")).startswith("the end of step 1")
    assert failure("True", ["y < 0"], tends("1")).startswith("the end of step 1")
    assert failure("True", [], tends("y - floor(y)"), integer=("y",)).startswith("the end of step 1")
    assert failure("True", ["x == y"], tends("y - x")).startswith("the end of step 1")
    earlier = '{ id = "a", have = "y < 2" }, '
    assert failure("True", ["y == 1"], earlier + tends("1", within="2/y")).startswith("the end of step 2")
    assert "no earlier step" in failure("True", ["y == 1"], earlier + tends(steps='{ have = "y < 2", by = "a" }'))


def test_what_is_known_of_the_other_variables_is_kept(failure):
    assert not failure("limit(x/y, y) == 0", ["0 <= x <= 1"], tends("x/y"))
    assert failure("limit(x/y, y) == 0", ["0 <= x"], tends("x/y"))


def test_nothing_else_leaves_the_step(failure):
    assert failure("y >= 1", [], tends()).startswith("the conclusion")
    assert "unknown name 'z'" in failure("True", [], tends("1/z", within="1/z", point="z") + ', { have = "z == z" }')


def test_a_bound_on_the_formula_passes_to_the_limit(failure):
    assert not failure("limit(-1/y, y) <= 0", [], tends("-1/y", at_most="0"))
    assert failure("True", [], tends("1/y", at_most="0")).startswith("the end of step 1")
    assert failure("True", [], tends("-1/y", at_most="-1")).startswith("the end of step 1")
    assert failure("False", [], tends("-1/y", at_most="0")).startswith("the conclusion")


@pytest.mark.parametrize(
    "step",
    [
        '{ have = "limit(y, y) == limit(y, y)" }',
        '{ identity = "0*limit(y, y) == 0" }',
        '{ suppose = "limit(y, y) > 0" }',
        '{ use = "fact.density", at = { x = "limit(y, y)" } }',
        '{ mean_value = "t + limit(y, y)", point = "t", between = ["0", "1"] }',
        '{ mean_value = "t", point = "t", between = ["limit(y, y)", "limit(y, y)"] }',
        tends(to="0*limit(y, y)"),
        tends("0*limit(y, y)"),
        tends(within="(1 + 0*limit(y, y))/y"),
    ],
)
def test_no_step_speaks_of_a_limit_that_may_not_exist(failure, step):
    assert UNSHOWN in failure("True", [], step)


def test_nor_does_the_statement(failure):
    assert UNSHOWN in failure("limit(1/y, y) == 0")
    assert UNSHOWN in failure("limit(y, y) == limit(y, y)", [], tends())


def test_no_hypothesis_has_a_limit(failure):
    """The audit could not tell that no point meets this one."""
    steps = tends(id="a", defines="limit(1/y, y) > 1") + ', { have = "x > x", by = "a" }'
    assert "limit in a hypothesis" in failure("x > x", ["limit(1/y, y) > 1"], steps)


@pytest.mark.parametrize("show", ["diff(x + limit(sin(y), y), x) == 1", "integral(0, t, 0, limit(sin(y), y)) == 0"])
def test_a_limit_is_not_lost_in_a_derivative_or_an_integral(failure, show):
    assert "inside diff or integral" in failure(show)
    hidden = Statement(variables=("x",), define={"P": show}, show="P")
    assert "inside diff or integral" in str(replay("z3").failure(hidden, (), {}))


def test_a_limit_that_exists_in_one_case_stays_there(failure):
    case = f'{{ suppose = "x == 0", have = "limit(x*y, y) == 0", steps = [{tends("x*y")}] }}'
    assert not failure("True", [], case)
    assert UNSHOWN in failure("limit(x*y, y) == limit(x*y, y)", [], case)


def test_a_limit_at_one_value_of_a_variable_is_forgotten_with_it(failure):
    known = tends("x*y") + ", "
    assert UNSHOWN in failure("True", ["x == 0"], known + tends("0*limit(x*y, y)", point="x", within="1/x"))
    induction = '{ induction = "x", start = "0", have = "True", steps = [{ identity = "0*limit(x*y, y) == 0" }] }'
    assert UNSHOWN in failure("True", ["x == 0"], known + induction, integer=("x",))


def test_a_lemma_lends_its_limit_where_its_hypotheses_hold(failure, lemma):
    lemmas = {"a": lemma("limit(x/y, y) == 0", ["0 <= x <= 1"], tends("x/y"), variables="x")}
    assert not failure("limit(x/y, y) == 0", ["x == 1"], '{ use = "a" }', lemmas=lemmas)
    assert "hypothesis" in failure("limit(x/y, y) == 0", [], '{ use = "a" }', lemmas=lemmas)
    step = '{ use = "a", at = { x = "y" } }'
    assert not failure("limit(y/y_1, y_1) == 0", ["y == 1"], step, lemmas=lemmas)
    assert UNSHOWN in failure("limit(y/y, y) == 0", ["y == 1"], step, lemmas=lemmas)


def test_a_limit_of_smooth_formulas_may_jump(failure):
    """This one is 1 at t = 0 and 0 elsewhere, so the mean value theorem would give 0 = 1."""
    cases = '{ suppose = "t == 0" }, { suppose = "t != 0", steps = [{ have = "1/(1 + y*t^2) <= 1/t^2/y" }] }'
    exists = tends("1/(1 + y*t^2)", "1 if t == 0 else 0", "(1 if t == 0 else 1/t^2)/y", steps=cases)
    step = '{{ mean_value = "{}", point = "t", between = ["0", "1"], steps = [{}] }}'.format
    assert not failure("True", [], step("t", exists))
    assert "continuous" in failure("True", [], step("1 if limit(1/(1 + y*t^2), y) > 1/2 else 0", exists))
    assert "no derivative" in failure("True", [], step("limit(1/(1 + y*t^2), y)", exists))


def test_an_inner_abbreviation_cannot_change_the_formula(failure):
    lure = tends("e", "exp(1)", steps='{ let = { e = "1" } }', id="a")
    steps = f'{lure}, {tends("1", "1", id="b")}, {{ have = "x > x", by = ["a", "b"] }}'
    assert failure("x > x", [], steps).startswith("step 3")
