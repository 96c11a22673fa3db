"""The rules `have` and `let`, and what all rules share: defined formulas, the form of a step, and limits of size."""

import pytest

from verify.claims.script import Step
from verify.errors import InputError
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


def test_an_abbreviation_cannot_change_a_name(failure):
    assert "not a new name" in failure("x > 0", [], '{ let = { x = "1" } }')


def test_opaque_formulas_only_lose_information(failure):
    assert not failure("True", ["x > 0"], '{ have = "(x + 1)*x > 0", opaque = ["x + 1"] }')
    assert failure("True", [], '{ have = "x + 1 == y + 1", opaque = ["x + 1", "y + 1"] }')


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
