"""Each rule works, and refuses when any one of its side conditions is missing."""

import pytest

from verify.claims.script import Step
from verify.errors import InputError
from verify.formula.text import text
from verify.kernel.rules import obligations


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_have_needs_its_formula_to_follow(failure, solver):
    assert not failure("x^2 + y^2 >= 2*x*y", solver=solver)
    assert failure("True", steps='{ id = "a", have = "x^2 + y^2 > 2*x*y" }', solver=solver) == (
        "step 1 (a) needed x^2 + y^2 > 2*x*y"
    )


def test_the_part_that_fails_is_named(failure):
    assert failure("x^2 >= 0 and 0 < x < y", ["x > 0"]) == "the conclusion needed x < y"


def test_the_goal_comes_from_the_statement(failure):
    assert failure("x > 1", ["x > 0"], '{ have = "x >= 0" }') == "the conclusion needed x > 1"


@pytest.mark.parametrize(
    ("show", "guard"),
    [
        ("x/x == 1", "x != 0"),
        ("1/x - 1/x == 0", "x != 0"),
        ("0*(1/x) == 0", "x > 0"),
        ("x^-2 >= 0", "x != 0"),
        ("sqrt(x) >= 0", "x >= 0"),
        ("sqrt(x)^2 == x", "x >= 0"),
        ("x^0.5 == x^0.5", "x >= 0"),
        ("log(x) == log(x)", "x > 0"),
        ("F(1, y, x) == F(1, y, x)", "x >= 0"),
        ("ramp(x, y) <= 1", "x > 0"),
        ("where(1, x > 2) == 1", "x > 2"),
        ("diff(abs(x), x)^2 == 1", "x != 0"),
        ("1/x > 0 or x <= 0", "x != 0"),
    ],
)
def test_a_formula_without_a_value_proves_nothing(failure, show, guard):
    assert not failure(show, [guard])
    assert "to be defined" in failure(show)
    assert "to be defined" in failure("True", steps=f'{{ have = "{show}" }}')


def test_a_hypothesis_must_be_defined_where_those_before_it_hold(failure):
    assert not failure("x >= 0", ["x >= 0", "y == sqrt(x)"])
    assert failure("x >= 0", ["y == sqrt(x)"]).startswith("the hypotheses needed")


def test_a_root_is_taken_only_of_what_is_known_to_be_nonnegative(failure):
    assert not failure("sqrt(x^2) == x", ["x >= 0"])
    assert failure("sqrt(x^2) == x")


def test_a_guarded_quotient_does_not_rule_out_zero(failure):
    assert failure("x != 0", steps='{ have = "implies(x != 0, x/x == 1)" }')


def test_numbers_are_exact(failure):
    assert not failure("1/2 == 0.5 and 0.1 + 0.2 == 0.3")
    assert failure("1/3 == 0.3333333333333333")


class TestUse:
    @pytest.fixture
    def lemmas(self, lemma):
        return {
            "square": lemma("x^2 >= x*y", ["x >= y", "x >= 0"]),
            "whole": lemma("floor(x) == x", integer=("x",), variables="x"),
            "anything": lemma("x*0 == 0", variables="x"),
            "false": lemma("x > 0"),
            "hen": lemma("x > 0", steps='{ use = "egg" }'),
            "egg": lemma("x > 0", steps='{ use = "hen" }'),
        }

    def test_every_hypothesis_is_needed(self, failure, lemmas):
        step = '{ use = "square" }'
        assert not failure("True", ["x >= y", "x >= 0"], step, lemmas=lemmas)
        assert "x >= y of square" in failure("True", ["x >= 0"], step, lemmas=lemmas)
        assert "x >= 0 of square" in failure("True", ["x >= y"], step, lemmas=lemmas)

    def test_values_are_put_in_all_at_once(self, failure, lemmas):
        assert not failure("True", ["y >= x", "y >= 0"], '{ use = "square", at = { x = "y", y = "x" } }', lemmas=lemmas)
        assert failure("True", ["x >= y >= 0"], '{ use = "square", at = { x = "y", y = "x" } }', lemmas=lemmas)

    def test_an_integer_takes_an_integer(self, failure, lemmas):
        assert not failure("True", [], '{ use = "whole" }', integer=("x",), lemmas=lemmas)
        assert "floor(x) == x of whole" in failure("True", [], '{ use = "whole" }', lemmas=lemmas)

    @pytest.mark.parametrize(
        ("value", "whole"),
        [("8192", True), ("2*x^2 - ceil(y)", True), ("0.5", False), ("x/2", False), ("x + y", False), ("x^-1", False)],
    )
    def test_sums_and_products_of_integers_are_integers(self, failure, lemmas, value, whole):
        step = f'{{ use = "whole", at = {{ x = "{value}" }} }}'
        assert (not failure("True", ["x > 0"], step, integer=("x",), lemmas=lemmas)) == whole

    def test_a_variable_without_a_value_is_named(self, failure, lemmas):
        assert "square needs a value for y" in failure("True", [], '{ use = "square" }', variables="x", lemmas=lemmas)

    def test_a_value_must_be_defined(self, failure, lemmas):
        assert "to be defined" in failure("True", [], '{ use = "anything", at = { x = "1/y" } }', lemmas=lemmas)

    def test_the_lemma_must_be_proved(self, failure, lemmas):
        assert failure("x > 0", [], '{ use = "false" }', lemmas=lemmas).startswith("in false, which it uses,")
        assert "neither a proved claim" in failure("x > 0", [], '{ use = "absent" }', lemmas=lemmas)

    def test_a_circle_proves_nothing(self, failure, lemmas):
        assert "hen -> egg -> hen" in failure("x > 0", [], '{ use = "hen" }', lemmas=lemmas)

    def test_a_lemma_cannot_pose_as_a_fixed_fact(self, failure, lemmas):
        assert failure("x > 0", [], '{ use = "fact.density" }', lemmas={"fact.density": lemmas["false"]})

    def test_a_changed_lemma_is_checked_again(self, failure, lemma):
        assert not failure("x^2 >= 0", [], '{ use = "a" }', lemmas={"a": lemma("x^2 >= 0")})
        assert failure("x^2 >= 0", [], '{ use = "a" }', lemmas={"a": lemma("x^2 > 0")})

    def test_a_misspelt_variable_is_named(self, failure, lemmas):
        assert "no variable 'z'" in failure("True", [], '{ use = "anything", at = { z = "1" } }', lemmas=lemmas)


class TestSuppose:
    def test_cases_must_cover_everything(self, failure):
        case = '{{ suppose = "{}", steps = [{{ use = "fact.exp-log", at = {{ x = "abs(x)" }} }}] }}'.format
        show, both = "x == 0 or exp(log(abs(x))) == abs(x)", f"{case('x > 0')}, {case('x < 0')}"
        assert not failure(show, [], both)
        assert failure(show, [], case("x > 0")).startswith("the conclusion")

    def test_the_condition_must_be_defined(self, failure):
        assert "to be defined" in failure("True", [], '{ suppose = "1/x > 0" }')

    def test_the_case_must_reach_its_goal(self, failure):
        assert failure("True", [], '{ suppose = "x > 0", have = "x > 1" }') == "the end of step 1 needed x > 1"

    def test_nothing_leaves_the_case(self, failure):
        case = '{ suppose = "x > 1", have = "True", steps = [{ id = "inner", have = "x > 0" }] }'
        assert failure("x > 0", [], case).startswith("the conclusion")
        assert "no earlier step" in failure("x > 0", [], case + ', { have = "x > 0", by = "inner" }')
        assert failure("False", [], '{ suppose = "x > x" }').startswith("the conclusion")

    def test_an_intermediate_point_stays_inside(self, failure):
        case = """{{ suppose = "x < y", have = "{}", steps = [
            {{ mean_value = "t^2", point = "t", between = ["x", "y"] }},
        ] }}"""
        assert "unknown name 't'" in failure("True", [], case.format("x < t"))
        assert "unknown name 't'" in failure("True", [], case.format("True") + ', { have = "t == t" }')


class TestIdentity:
    def test_the_difference_must_vanish(self, failure):
        assert not failure("True", [], '{ identity = "Phi(x) + Phi(-x) == 1" }')
        assert failure("True", [], '{ identity = "Phi(x) + Phi(-x) == 1 + 1e-60" }')

    def test_both_sides_must_be_defined(self, failure):
        assert "to be defined" in failure("True", [], '{ identity = "x/x == 1" }')
        assert "to be defined" in failure("True", [], '{ identity = "x == exp(log(x))" }')

    def test_a_sign_must_be_known(self, failure):
        assert not failure("True", ["x > 0"], '{ identity = "sqrt(x^2) == x" }')
        assert failure("True", [], '{ identity = "sqrt(x^2) == x" }')

    def test_the_laws_of_powers_hold_under_the_signs_in_force(self, failure):
        step = '{ identity = "x^y == exp(y*log(abs(x)))" }'
        assert not failure("True", ["x > 0"], step)
        assert failure("True", ["x < 0", "floor(y) == y"], step).startswith("step 1 needed")

    @pytest.mark.parametrize(
        "g",
        [
            "(log(1 + 1e-200) - 0.5e-200)/exp(x)",
            "(log(1 + 1e-9) - 1e-10)*exp(x)",
            "log(exp(x)*(sqrt(1 + 1e-40) - 1e-41)) - x - 1e-50",
        ],
    )
    def test_a_logarithm_near_one_keeps_its_sign(self, failure, g):
        """Each g is positive. With the root, no trial at positive points can show that the identity is false."""
        assert failure("True", ["x < 0"], f'{{ identity = "abs({g})*sqrt(-x) == -({g})*sqrt(-x)" }}')

    def test_it_is_an_equation(self, failure):
        assert "one equation" in failure("x < x", [], '{ identity = "x < x" }')


class TestMeanValue:
    step = '{{ mean_value = "{}", point = "{}", between = ["x", "y"] }}'.format

    def test_the_kernel_differentiates(self, failure):
        assert not failure("Phi(y) - Phi(x) <= 0.4*(y - x)", ["x <= y"], self.step("Phi(t)", "t"))
        assert failure("Phi(y) - Phi(x) <= 0.39*(y - x)", ["x <= y"], self.step("Phi(t)", "t"))

    @pytest.mark.parametrize(
        ("g", "slope"),
        [("t^(3/2)", "3*sqrt(t)/2"), ("t^pi", "pi*t^pi/t"), ("t^(1/3)", "1/(3*t^(2/3))"), ("exp(t)^2", "2*exp(2*t)")],
    )
    def test_a_derivative_may_be_spelt_in_another_way(self, failure, g, slope):
        rise = f"at({g}, t=y) - at({g}, t=x)"
        assert not failure("True", ["0 < x < y"], f'{self.step(g, "t")}, {{ have = "{rise} == {slope}*(y - x)" }}')
        assert failure("True", ["0 < x < y"], f'{self.step(g, "t")}, {{ have = "{rise} == 2*{slope}*(y - x)" }}')

    def test_the_ends_must_be_in_order(self, failure):
        assert failure("True", [], self.step("t", "t")) == "step 1 needed x <= y"

    def test_the_point_is_strictly_inside_only_if_the_ends_differ(self, failure):
        assert not failure("True", ["x < y"], self.step("t", "t") + ', { have = "x < t < y" }')
        assert failure("x < y", ["x <= y"], self.step("t", "t"))

    @pytest.mark.parametrize(
        ("g", "need"),
        [
            *((g, "differentiable") for g in ["abs(t)", "sqrt(t^2)", "max(t, 0)", "ramp(9, t)", "F(1, 0, t^2)"]),
            *((g, "continuous") for g in ["1/t", "1 if t > 0 else 0"]),
        ],
    )
    def test_the_function_must_be_smooth_throughout(self, failure, g, need):
        assert not failure("True", ["x == 1", "y == 2"], self.step(g, "t"))
        assert need in failure("True", ["x == -1", "y == 2"], self.step(g, "t"))

    @pytest.mark.parametrize("g", ["sqrt(t)", "t^(1/3)", "abs(t)", "asin(t)", "t^(t + 1)"])
    def test_ends_that_differ_need_no_derivative(self, failure, g):
        assert not failure("True", ["x == 0", "y == 1", "x < y"], self.step(g, "t"))

    def test_ends_that_may_meet_need_a_derivative(self, failure):
        assert "differentiable" in failure("True", ["x == 0", "x <= y"], self.step("sqrt(t)", "t"))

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
    def test_the_function_must_be_continuous_at_the_ends(self, failure, g):
        assert "continuous" in failure("True", ["x == 0", "y == 1", "x < y"], self.step(g, "t"))

    def test_inner_steps_may_show_that_it_is_smooth(self, failure):
        step = '{{ mean_value = "1/(t*Phi(t) + phi(t))", point = "t", between = ["x", "y"], steps = [{}] }}'.format
        assert not failure("True", ["x < y"], step('{ use = "fact.gaussian-tail", at = { x = "t" } }'))
        assert "continuous" in failure("True", ["x < y"], step(""))

    @pytest.mark.parametrize("early", ["x < t", "y^2 - x^2 == 2*t*(y - x)"])
    def test_inner_steps_hold_on_the_whole_closed_interval(self, failure, early):
        have = f'{{ have = "{early}" }}'
        assert not failure("True", ["x < y"], f"{self.step('t^2', 't')}, {have}")
        step = f'{{ mean_value = "t^2", point = "t", between = ["x", "y"], steps = [{have}] }}'
        assert failure("True", ["x < y"], step) == f"step 1.1 needed {early}"

    def test_a_switch_that_is_never_reached_gives_no_sign(self, failure):
        g = "t if t > 0 or (((1 - t)*sqrt((t - 1)^2))^(-1/2))^2 + t - 1 > 0 else 0"
        assert not failure("True", ["x == 2", "y == 3"], self.step(g, "t"))
        steps = self.step(g, "t") + ', { identity = "sqrt((t - 1)^2) == 1 - t" }'
        assert failure("True", ["x == 2", "y == 3"], steps).startswith("step 2 needed")

    def test_a_staircase_is_not_smooth(self, failure):
        assert "differentiable" in failure("True", ["x == 0.5", "y == 1.5"], self.step("floor(t)", "t"))

    @pytest.mark.parametrize("point", ["x", "pi", "c", "u"])
    def test_the_point_must_be_new(self, failure, point):
        before = '{ let = { c = "1" } }, ' + self.step("u", "u")
        assert "not a new name" in failure("True", ["x < y"], f"{before}, {self.step('1', point)}")


def test_an_abbreviation_cannot_change_a_name(failure):
    assert "not a new name" in failure("x > 0", [], '{ let = { x = "1" } }')


def test_opaque_formulas_only_lose_information(failure):
    assert not failure("True", ["x > 0"], '{ have = "(x + 1)*x > 0", opaque = ["x + 1"] }')
    assert failure("True", [], '{ have = "x + 1 == y + 1", opaque = ["x + 1", "y + 1"] }')


class TestLemmas:
    step, show = '{ lemmas = ["tail"] }', "x*Phi(x) + phi(x) > y"

    @pytest.fixture
    def lemmas(self, lemma):
        return {"tail": lemma(self.show, ["y <= 0", "x != 1/3"], '{ use = "fact.gaussian-tail" }')}

    def test_a_lemma_meets_a_need_that_is_its_conclusion(self, failure, lemmas):
        assert not failure(self.show, ["y < 0", "x != 1/3"], self.step, lemmas=lemmas)
        assert failure(self.show, ["y < 0", "x != 1/3"], lemmas=lemmas)

    @pytest.mark.parametrize("assume", [["y <= 0"], ["x != 1/3"], ["x <= 0", "y != 1/3"]])
    def test_every_hypothesis_must_be_known(self, failure, lemmas, assume):
        assert failure(self.show, assume, self.step, lemmas=lemmas).startswith("the conclusion")

    @pytest.mark.parametrize("show", ["x*Phi(x) + phi(x) > z", "x*Phi(x) + phi(x) < y", "x*Phi(x) + phi(x) > -y"])
    def test_no_other_conclusion_follows(self, failure, lemmas, show):
        found = failure(show, ["y <= 0", "x != 1/3"], self.step, lemmas=lemmas, variables="x y z")
        assert found.startswith("the conclusion")

    def test_an_integer_must_be_one_here_too(self, failure, lemma):
        lemmas, step = {"whole": lemma("floor(x) >= x", integer=("x",))}, '{ lemmas = ["whole"] }'
        assert not failure("floor(x) >= x", [], step, integer=("x",), lemmas=lemmas)
        assert failure("floor(x) >= x", [], step, lemmas=lemmas).startswith("the conclusion")

    def test_a_name_keeps_the_meaning_that_it_has_in_the_lemma(self, failure, lemma):
        step = '{ lemmas = ["euler"] }'
        assert failure("e > 1", [], step, variables="e", lemmas={"euler": lemma("e > 1")}).startswith("the conclusion")

    def test_the_lemma_must_be_proved(self, failure, lemma):
        step = '{ lemmas = ["a"] }'
        assert "neither a proved claim" in failure("x > 0", [], step)
        assert failure("x > 0", [], step, lemmas={"a": lemma("x > 0")}).startswith("in a, which it uses,")
        assert "in a circle" in failure("x > 0", [], step, lemmas={"a": lemma("x > 0", [], step)})


class TestDefines:
    root = "y == sqrt(x*Phi(x) + phi(x))"

    def test_a_step_may_show_that_a_hypothesis_is_defined(self, failure):
        assert not failure("y > 0", [self.root], f'{{ use = "fact.gaussian-tail", defines = "{self.root}" }}')
        assert failure("y > 0", [self.root], '{ use = "fact.gaussian-tail" }').startswith("the hypotheses needed")

    def test_it_may_use_the_opening_abbreviations(self, failure):
        steps = (
            f'{{ let = {{ z = "x" }} }}, {{ use = "fact.gaussian-tail", at = {{ x = "z" }}, defines = "{self.root}" }}'
        )
        assert not failure("y > 0", [self.root], steps)

    def test_it_knows_only_the_hypotheses_before_its_own(self, failure):
        step = '{ have = "x > 0", defines = "log(x) > 0" }'
        assert not failure("True", ["x > 1", "log(x) > 0"], step)
        assert failure("True", ["log(x) > 0", "x > 1"], step) == "step 1 needed x > 0"
        assert failure("True", ["x > 1"], '{ have = "x > 0", defines = "x > 1" }') == "step 1 needed x > 0"

    def test_it_cannot_name_a_step_that_knows_more(self, failure):
        steps = '{ id = "a", have = "x > 0" }, { have = "x > 0", by = "a", defines = "log(x) > 0" }'
        assert "no earlier step" in failure("True", ["log(x) > 0", "x > 1"], steps)

    def test_it_repeats_a_hypothesis(self, failure):
        assert "must repeat a hypothesis" in failure("True", ["x > 0"], '{ have = "1 > 0", defines = "x > 1" }')

    @pytest.mark.parametrize("outer", ['suppose = "y > 0"', 'mean_value = "t", point = "t", between = ["0", "1"]'])
    def test_it_stands_inside_no_other(self, failure, outer):
        step = f'{{ {outer}, steps = [{{ have = "1 > 0", defines = "x > 0" }}] }}'
        assert "inside another" in failure("True", ["x > 0"], step)

    @pytest.mark.parametrize(
        ("show", "assume", "let"),
        [("e < 1", [], 'e = "0"'), ("False", ["e > 1"], 'e = "0"'), ("ln(1) > 0", [], '"ln(t)" = "1"')],
    )
    def test_an_opening_abbreviation_does_not_reach_the_statement(self, failure, show, assume, let):
        assert failure(show, assume, f"{{ let = {{ {let} }} }}").startswith("the conclusion")


class TestBoxes:
    @staticmethod
    def step(show="exp(x) < 3", over='x = ["0", "1"]', tree="r"):
        return f'{{ boxes = "{show}", over = {{ {over} }}, tree = "{tree}" }}'

    @pytest.mark.parametrize("solver", ["z3", "cvc5"])
    def test_the_checker_must_accept_the_tree(self, failure, solver):
        assert not failure("exp(x) < 3", ["0 <= x <= 1"], self.step(), solver=solver)
        assert failure("True", ["0 <= x <= 1"], self.step(tree=""), solver=solver) == "step 1 needed exp(x) < 3"
        assert failure("True", ["0 <= x <= 1"], self.step("exp(x) < 2.7"), solver=solver)

    def test_the_hypotheses_must_keep_each_variable_in_the_box(self, failure):
        assert failure("True", ["x >= 0"], self.step()) == "step 1 needed x <= 1"
        assert failure("True", ["x <= 1"], self.step()) == "step 1 needed x >= 0"

    def test_an_end_may_be_infinite(self, failure):
        assert not failure("exp(x) < 3", ["x <= 1"], self.step(over='x = ["-inf", "1"]'))
        assert not failure("exp(x) > 2", ["x >= 1"], self.step("exp(x) > 2", 'x = ["1", "inf"]'))
        assert failure("True", ["x >= 0"], self.step(over='x = ["0", "inf"]')) == "step 1 needed exp(x) < 3"

    @pytest.mark.parametrize("ends", ['"1", "0"', '"inf", "-inf"', '"0", "1/0"', '"0", "y"', '"0", "0"'])
    def test_a_box_that_is_empty_or_too_small_proves_nothing(self, failure, ends):
        assert failure("True", ["0 <= x <= 1"], self.step("exp(x) < 2", f"x = [{ends}]")).startswith("step 1")

    @pytest.mark.parametrize("over", ["", 'y = ["0", "1"]', 'x = ["0", "1"], z = ["0", "1"]'])
    def test_the_box_is_in_the_variables_of_the_condition(self, failure, over):
        assert "over must give" in failure("True", ["0 <= x <= 1"], self.step(over=over))

    def test_it_takes_no_limit(self, failure):
        assert "no limit" in failure("True", ["0 <= x <= 1"], self.step("limit(x/y, y) < 3"))

    @pytest.mark.parametrize("tree", ["r", "r r"])
    def test_the_condition_must_be_defined(self, failure, tree):
        assert failure("True", ["0 <= x <= 1"], self.step("exp(-1/x^2) >= 0", tree=tree)).startswith("step 1 needed")

    def test_the_checker_is_given_the_hypotheses_in_force_in_its_variables(self, lemma):
        steps = f'{{ suppose = "x > 1/2", steps = [{self.step()}] }}, {self.step()}'
        made = lemma("True", ["0 <= x <= 1", "x < y"], steps)
        given = [list(map(text, o.context)) for o in obligations(made.statement, made.steps, {}) if o.cover]
        assert given == [["0 <= x", "x <= 1", "x > 1/2"], ["0 <= x", "x <= 1"]]


def test_the_kernel_calls_no_solver(lemma):
    made = lemma("x > 1", ["x > 0"])
    assert [(o.place, o.need) for o in obligations(made.statement, (), {})] == [("the conclusion", "x > 1")]


@pytest.mark.parametrize("keys", [{}, {"have": "x > 0", "identity": "x == x"}, {"mean_value": "t"}, {"at": {"x": "1"}}])
def test_a_step_is_exactly_one_rule(keys):
    with pytest.raises(InputError):
        _ = Step(**keys).rule


def test_formulas_past_the_limits_leave_the_step_open(failure):
    assert failure("(x + y + 1)^32*(x - y + 2)^32 > 0")
    assert failure("x > " + "y - (" * 190 + "1" + ")" * 190)
    assert "nested" in failure("True", [], '{ suppose = "x > 0", steps = [' * 30 + "] }" * 30)


def test_a_power_or_a_count_of_atoms_past_its_limit_leaves_the_step_open(failure):
    assert not failure("(x^32)^4 >= x^32*x^32*x^32*x^32")
    assert failure("(x^32)^5 >= x^32*x^32*x^32*x^32*x^32")
    assert failure(" + ".join(f"floor(x + {k}*y)" for k in range(125)) + " > 0")


def test_two_steps_cannot_share_an_id(failure):
    assert "earlier step has this id" in failure(
        "True", [], '{ id = "a", have = "1 > 0" }, { id = "a", have = "2 > 0" }'
    )


def test_a_solver_knows_the_laws_of_roots(failure):
    assert not failure("sqrt(x)*x^(1/3) <= x^(5/6)", ["x >= 0"])
    assert failure("sqrt(x)*x^(1/3) <= x^(5/7)", ["x >= 0"])
