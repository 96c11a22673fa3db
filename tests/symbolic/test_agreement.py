import pytest
from flint import fmpq
from msgspec.structs import replace

from verify.arithmetic.rounding import Enclosure
from verify.errors import InputError
from verify.formula import evaluator
from verify.paper import bundled_library
from verify.symbolic import subjects
from verify.symbolic.agreement import compare, summary, unconfirmed
from verify.symbolic.subjects import CLOSED_FORM, function_subject

CALL = "dF_dv(gamma, nu, v)"
POINT = {"gamma": fmpq(1), "nu": fmpq(7, 4), "v": fmpq(1)}
FAR = {"gamma": fmpq(1), "nu": fmpq(10**30), "v": fmpq(1, 4)}


def statement(**overrides):
    return bundled_library(overrides).claim("lemma-1.dv").statement


def test_a_comparison_at_the_baseline():
    found = compare(function_subject(statement(), CALL), "random", POINT, 50)
    digits = "0.1074300566641464452500008869524654539288430182983553678"
    assert all(text.startswith(digits) for text in (found.quadrature, found.enclosure.lower, found.enclosure.upper))
    assert 0 < float(found.distance) < 1e-55
    assert 0 < float(found.error) < 1e-55
    assert found.disagree == found.unsettled == ()


@pytest.mark.parametrize("point", [POINT, FAR])
def test_a_derivative_that_is_wrong_in_the_49th_digit_is_caught(point):
    planted = statement(eq_6="(1 + 1e-48)*dF_dv(gamma, nu, v)")
    found = compare(function_subject(planted, CALL), "random", point, 50)
    assert found.disagree == ("eq_6",)
    assert 1e-48 <= float(found.distance) <= 1.2e-48


def test_a_tiny_value_does_not_agree_with_zero():
    assert compare(function_subject(statement(eq_6="0"), CALL), "random", FAR, 50).disagree == ("eq_6",)


def test_a_formula_without_a_value_disagrees():
    assert compare(function_subject(statement(eq_6="log(-v)"), CALL), "random", POINT, 50).disagree == ("eq_6",)


def test_a_wrong_derivation_is_caught(monkeypatch):
    right = subjects.closed_form
    monkeypatch.setattr(subjects, "closed_form", lambda *asked: right(*asked) + right(*asked))
    assert compare(function_subject(statement(), CALL), "random", POINT, 50).disagree == (CLOSED_FORM,)


def test_a_wrong_kernel_is_caught(monkeypatch):
    compared = function_subject(statement(), CALL)
    assert compared.formulas[CALL] is evaluator.compiled(statement().scope().quantity(CALL))
    right = evaluator.Balls.operations["dF_dv"]
    monkeypatch.setitem(evaluator.Balls.operations, "dF_dv", lambda window: -right(window))
    found = compare(compared, "random", POINT, 50)
    assert CALL in found.disagree
    assert CLOSED_FORM not in found.disagree


def test_points_follow_the_hypotheses():
    assert function_subject(statement(gamma="nu/2"), CALL).admitted(POINT) == {**POINT, "gamma": fmpq(7, 8)}
    assert function_subject(statement(gamma="-nu"), CALL).admitted(POINT) is None
    assert function_subject(statement(gamma="sqrt(2)"), CALL).admitted(POINT) is None


@pytest.mark.parametrize("call", ["p(gamma, nu, v)", "F(gamma, nu, 2*v)", "F(gamma, v, v)", "nu"])
def test_a_call_that_cannot_be_integrated_is_refused(call):
    with pytest.raises(InputError, match=r"check\.quadrature takes"):
        function_subject(statement(), call)


@pytest.fixture(scope="module")
def record():
    compared = function_subject(statement(), CALL)
    return summary([compared], CALL, 50, [compare(compared, "random", point, 50) for point in (POINT, FAR)])


def test_a_true_record_is_confirmed(record):
    assert unconfirmed(statement().pruned(), record) == ""
    assert "disagree" in unconfirmed(statement(eq_6="0"), record)
    assert "largest distance" in unconfirmed(statement(), replace(record, distance="1e-99"))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"distance": "1e-70"}, "understated"),
        ({"enclosure": Enclosure("0.1", "0.1074")}, "does not hold the value"),
        ({"quadrature": "0.10743", "distance": "1e-5"}, "another value"),
        ({"error": "1e-99"}, "error"),
        ({"enclosure": Enclosure("0.1", "0.2"), "distance": "1"}, "digits"),
        ({"point": {"gamma": "1", "nu": "1.75", "v": "0"}}, "hypotheses"),
        ({"point": {"gamma": "1"}}, "hypotheses"),
    ],
)
def test_a_changed_comparison_is_not_confirmed(record, change, fault):
    changed = summary([function_subject(statement(), CALL)], CALL, 50, [replace(record.comparisons[0], **change)])
    assert fault in unconfirmed(statement(), changed)
