import re

import pytest

from verify.claims.script import every_step
from verify.paper import bundled, bundled_library
from verify.paper.report import with_symbols
from verify.reports.mathml import math, number, point


def read(markup):
    return re.sub(r"<[^>]*>|\s", "", markup)


def test_every_formula_of_the_paper_is_typeset():
    sources = set()
    for claim in bundled_library().usable.values():
        stated = claim.statement
        sources |= {stated.show, *stated.hypotheses, *stated.define, *stated.define.values()}
        sources |= {source for step in every_step(claim.proof) for source in step.formulas}
    assert [source for source in sources if not math(bundled(), source).startswith(("<math", "<span"))] == []


def test_a_long_formula_may_break_only_between_its_outer_terms():
    pieces = math(bundled(), "alpha + beta + gamma + delta + sqrt(alpha + beta + gamma + delta + eta) <= 1").split(
        "<wbr>"
    )
    assert list(map(read, pieces)) == ["α+β+γ+δ+", "α+β+γ+δ+η≤", "1"]


def test_what_is_no_formula_stays_text():
    assert math(bundled(), "<b>x</b>") == "<code>&lt;b&gt;x&lt;/b&gt;</code>"


@pytest.mark.parametrize("decimal", ["-1.50e-7", "1e30", "-1e30", "-3/20", "[1e-5, 2.5e-5]", "0.003 ± 2.8e-4"])
def test_the_text_of_a_number_is_that_number(decimal):
    assert re.sub("<[^>]*>", "", number(decimal)) == decimal


def test_what_is_no_number_stays_text():
    assert number("1e<b>") == "1e&lt;b&gt;"


@pytest.mark.parametrize(("source", "text"), [("x <= 5e-30", "x≤5e-30"), ("2^10", "2^10"), ("1/3", "1/3")])
def test_the_text_of_a_number_in_a_formula_is_that_number(source, text):
    assert read(math(bundled(), source)) == text


def test_a_wide_formula_has_the_same_terms_in_its_narrow_form():
    wide, narrow = math(bundled(), "max(alpha + beta + gamma + delta + eta + rho + tau, nu + mu + xi)").split(
        '<span class="narrow" hidden>'
    )
    assert read(wide) == read(narrow) == "max&ApplyFunction;{α+β+γ+δ+η+ρ+τ,ν+μ+ξ}"
    assert "<wbr>" not in wide and "<wbr>" in narrow


def test_a_rounded_coordinate_is_marked_as_one():
    assert read(point(bundled(), {"x": "1/3", "y": "0.99999999999999"}, 4)) == "x=1/3,y≈1.000"


def test_our_own_words_get_the_papers_symbols():
    assert read(with_symbols("w* has B*d <= gamma^2, by lemma-1.dnu and c_b")) == "w*hasB·d≤γ2,bylemma-1.dnuandcb"
