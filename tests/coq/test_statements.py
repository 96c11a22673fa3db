import re

import pytest

from verify.claims.claim import Statement
from verify.coq.statements.modules import Entry, statements
from verify.coq.syntax import NotExportedError, comment, identifier


def text(show, variables="x", **more):
    statement = Statement(variables=tuple(variables.split()), show=show, **more)
    return " ".join(statements([Entry("c", "c", statement)]).claims.split())


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("x - (x - 1) > x/(2*x)", "x - (x - 1) > x / (2 * x)."),
        ("-x^2 < (-x)^2", "-x^2 < (-x)^2."),
        ("2^x >= x^0.5 + x^-1", "power 2 x >= power x 0.5 + power x (-1)."),
        ("0 < x <= 5e-8", "0 < x <= 0.00000005."),
        ("e^x > ln(e) + log(abs(x))", "exp x > ln (exp 1) + ln (Rabs x)."),
        ("not (x > 0 and x < 1 or x == 2)", "~ (x > 0 /\\ x < 1 \\/ x = 2)."),
        ("implies(implies(x > 0, x > 1), x != 2)", "((x > 0 -> x > 1) -> x <> 2)."),
        ("(1 if x > 0 else 2) > -0.25", "(If x > 0 then 1 else 2) > - (0.25)."),
        ("diff(x^2, x) == integral(t, t, 0, x)", "Derive (fun x : ℝ => x^2) x = RInt (fun t : ℝ => t) 0 x."),
    ],
)
def test_a_formula_keeps_its_shape(show, expected):
    assert f"forall (x : ℝ), {expected}" in text(show)


def test_a_definition_is_a_definition_and_a_binder_repeats_those_that_it_reaches():
    found = text("at(b + c, x=1) > c", "x y", define={"a": "2*x", "b": "a + 1", "c": "y^2"})
    assert "Definition b {here : point} := a + 1." in found
    assert "(let x := 1 in let a := 2 * x in let b := a + 1 in b + c) > c." in found


def test_at_binds_its_names_at_once():
    assert "(fun x y : ℝ => x - y) y x > 0" in text("at(x - y, x=y, y=x) > 0", "x y")


def test_claims_of_a_setting_share_a_definition_unless_one_replaces_it():
    def entry(name, a):
        return Entry(name, name, Statement(variables=("x",), define={"a": a, "b": "a^2"}, show="b >= 0"), "s")

    found = statements([entry("one", "x"), entry("two", "x"), entry("three", "x + 1")]).claims
    assert found.count("Definition b ") == 1
    assert re.findall(r"let (\w)", found) == ["a", "b"]
    assert found.index("Definition three") < found.index("let a := x + 1")


def test_a_name_never_hides_one_of_coq():
    assert "forall (fun' PI' Rabs' : ℝ), Rabs Rabs' + fun' > PI' - PI" in text(
        "abs(Rabs) + fun > PI - pi", "fun PI Rabs"
    )


def test_what_coq_lacks_is_named():
    with pytest.raises(NotExportedError, match="Gamma"):
        text("Gamma(x) > 0")


@pytest.mark.parametrize(("id", "name"), [("theorem-3.1.tail", "theorem_3_1_tail"), ("3é", "_3_"), ("fun", "fun'")])
def test_a_theorem_is_named_after_its_id(id, name):
    assert identifier(id) == name


@pytest.mark.parametrize("words", ['a *) Qed. (* "b', "(*)", "w*)", "*", "((**))", "a\n*\0)"])
def test_a_title_stays_a_comment(words):
    inside = comment(words).removeprefix("(* ").removesuffix(" *)")
    assert not re.search(r'\(\*|\*\)|"|\n', inside)
