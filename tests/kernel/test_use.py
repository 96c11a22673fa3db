"""The rules `use` and `lemmas` work, and refuse when any one of their side conditions is missing."""

import pytest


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

    def test_a_variable_called_inf_is_not_an_infinite_end(self, failure, lemma):
        over_a_point = "integral(phi(t)*phi(t), t, -inf, inf) <= inf"
        on_box = f'{{ boxes = "{over_a_point}", over = {{ inf = ["0", "0"] }}, tree = "r" }}'
        given = {"lemmas": {"a": lemma(over_a_point, ["inf == 0"], on_box, variables="inf")}, "variables": "inf"}
        steps = '{ boxes = "expect(phi(t), t) > 0", tree = "r r" }, { lemmas = ["a"] }'
        assert not failure(over_a_point, ["inf == 0"], steps, **given)
        assert failure("expect(phi(t), t) <= inf", ["inf == 0"], steps, **given).startswith("the conclusion")

    def test_the_lemma_must_be_proved(self, failure, lemma):
        step = '{ lemmas = ["a"] }'
        assert "neither a proved claim" in failure("x > 0", [], step)
        assert failure("x > 0", [], step, lemmas={"a": lemma("x > 0")}).startswith("in a, which it uses,")
        assert "in a circle" in failure("x > 0", [], step, lemmas={"a": lemma("x > 0", [], step)})
