import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import verify
from verify.paper import bundled
from verify.tables import run as job
from verify.tables.cells import Mark

DATA = Path(__file__).parent.parent / "data"
RISK = ["F(gamma, nu, v)", "dF_dnu(gamma, nu, v)", "dF_dv(gamma, nu, v)"]


def rows_of(*formulas, **options):
    return verify.table(formulas, **options).results[0].table.rows


def digits_of(*formulas, **options):
    return [[cell.rounded for cell in row.cells] for row in rows_of(*formulas, **options)]


def canonical(decimal):
    """Sign, digits and exponent as integers, since some exponents are beyond Decimal."""
    mantissa, _, power = decimal.partition("e")
    whole, _, places = mantissa.partition(".")
    return (int(whole + places), int(power or 0) - len(places)) if int(whole + places) else 0


@cache
def appendix():
    return {result.id.removeprefix("appendix."): result for result in verify.table().results}


def test_the_hard_points_are_correctly_rounded():
    points = json.loads((DATA / "points.json").read_text())
    found = digits_of(*RISK, rows=[{key: point[key] for key in ("gamma", "nu", "v")} for point in points])
    expected = [[point[key] for key in ("F_50", "dF_dnu_50", "dF_dv_50")] for point in points]
    assert [list(map(canonical, row)) for row in found] == [list(map(canonical, row)) for row in expected]


def test_exact_ties_go_to_even_and_carries_reach_the_front():
    found = digits_of("z", "sqrt(z^2 + 1e-90)", vary={"z": "0.125,0.135,0.9995"}, digits=2)
    assert found == [["0.12", "0.13"], ["0.14", "0.14"], ["1.0", "1.0"]]


def test_vary_is_a_product_with_the_last_name_fastest():
    rows = rows_of("m*k", vary={"m": [1, Fraction(1, 2)], "k": "3, 2^2"}, digits=2)
    assert [(*row.given, row.cells[0].rounded) for row in rows] == [
        ("1", "3", "3.0"),
        ("1", "2^2", "4.0"),
        ("1/2", "3", "1.5"),
        ("1/2", "2^2", "2.0"),
    ]


@pytest.mark.parametrize(
    ("formula", "name", "entry"),
    [
        ("A_n", "c_a", "c_a_scalar"),
        ("A_n", "c_b", "min(1, eps*kappa/(gamma*B))"),
        ("A_n", "tau", "sqrt(0.18/k)"),
        ("kappa", "tau", "3"),  # tau_max follows
        ("G_n", "U_n_sphere", "eta"),  # G_n rebinds eta inside it
    ],
)
def test_a_row_does_what_set_does(formula, name, entry):
    expected = verify.evaluate(formula, set={name: entry})
    assert expected != verify.evaluate(formula)
    assert digits_of(formula, vary={name: entry}) == [[expected]]


def test_a_row_outside_the_hypotheses_is_marked_and_the_rest_are_printed():
    [result] = verify.table(["kappa", "R_star"], vary={"m": "0.75,2"}, digits=6).results
    outside, inside = (row.cells for row in result.table.rows)
    assert (outside[0].rounded, outside[0].mark) == ("", Mark.OUTSIDE)
    assert "B*d > gamma/2" in outside[0].reason
    assert [outside[1].rounded, inside[0].rounded] == ["0.500000", "0.0862773"]
    assert result.verdict == "proved"


@pytest.mark.parametrize(("formula", "verdict"), [("1/(z - 1)", "undefined"), ("exp(exp(exp(10*z)))", "undecided")])
def test_an_entry_without_digits_leaves_the_table_open(formula, verdict):
    [result] = verify.table(formula, vary={"z": "0,1"}).results
    assert result.verdict == verdict
    assert [row.cells[0].mark for row in result.table.rows] == [None, verdict]


def test_the_results_do_not_depend_on_the_jobs(monkeypatch):
    monkeypatch.setattr(job, "TASK_DIGITS", 100)
    alone, shared = (verify.table("kappa", vary={"m": range(7)}, jobs=jobs).results for jobs in (1, 2))
    assert alone == shared


@pytest.mark.parametrize(
    ("formulas", "options", "message"),
    [
        ("kapa", {}, "Did you mean 'kappa'"),
        ("kappa", {"vary": {"Gamma": "1,2"}}, "Did you mean 'gamma'"),
        ("kappa", {"vary": {"width": "1,2"}}, "nothing uses"),
        ("kappa", {"set": {"width": 1}}, "nothing uses"),
        ("kappa", {"vary": {"m": [float("nan")]}}, "missing or NaN"),
        ("kappa", {"vary": {"m": "2,05"}}, "part of a number"),
        ("kappa", {"vary": {"m": [2]}, "set": {"m": 3}}, "keep one"),
        ("kappa", {"vary": {"m": range(2000), "B": range(2000)}}, "limit of 1,000,000"),
        ("kappa", {"vary": {"m": range(4000)}, "digits": 100_000}, "certificate would pass"),
        ("kappa", {"rows": [{"m": 1}, {"B": 1}]}, "same names"),
        ("limit(1/n, n)", {}, "not certified"),
        ((), {"vary": {"m": [2]}}, "need a formula"),
    ],
)
def test_bad_requests_are_refused(formulas, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.table(formulas, **options)


def test_the_appendix_is_settled():
    assert {result.verdict for result in appendix().values()} == {"proved"}


def test_the_appendix_finds_the_first_useful_sizes():
    assert [row.first for row in appendix()["useful"].table.rows] == [
        *(157, 4235, 9467, 10_983, 15_695),
        *(585_915, 790_867, 1_634_293, 35_378, 889_116, 1_032_982),
    ]


def test_the_appendix_has_every_printed_number():
    rows = appendix()["printed"].table.rows
    assert len(rows) == 32
    assert all(row.agrees for row in rows)
    assert (rows[0].printed, rows[0].cell.rounded) == ("0.0862773", verify.evaluate("kappa"))


def test_the_appendix_marks_the_sharp_constants_as_ours():
    content = appendix()["sharp-constants"].table
    values = dict(zip(content.plan.formulas, content.rows[0].cells, strict=True))
    assert content.caption.startswith("Ours")
    assert values["c_b_star"].rounded.startswith("0.023321")
    assert values["A_n_star"].rounded == verify.evaluate("A_n", set={"kappa": "p_star", "n": 8192})


def test_an_author_can_change_a_copy_of_the_appendix(tmp_path):
    copy = tmp_path / "mine.toml"
    head = bundled().appendix[1].partition("[[table]]")[0]
    own = '[[table]]\nid = "mine"\nformulas = ["n*m", "c_b_star"]\nrows = [{ n = 2 }]\nvary = { eps = [0.1, 5] }'
    copy.write_text(head + own, encoding="utf-8")
    [result] = verify.table(appendix=copy, set={"n": 7, "m": 3}, digits=2).results
    assert [row.cells[0].rounded for row in result.table.rows] == ["6.0", "6.0"]  # the table keeps its own n
    assert [row.cells[1].mark for row in result.table.rows] == [None, Mark.OUTSIDE]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('id = "a"\nformula = ["T"]', "Did you mean 'formulas'"),
        ('id = "a"', "exactly one"),
        ('id = "a}"\nformulas = ["T"]', "the id"),
        ('id = "a"\nformulas = ["T"]\ncaption = "`x +`"', "cannot read the formula"),
        ('id = "a"\nformulas = ["T"]\nset = { tua = 1 }', "nothing uses"),
        ('id = "a"\nfirst = { x = "A_n" }', "a condition"),
        ('id = "a"\nfirst = { x = "A_n < 1" }\nn_to = 1', "n_from and n_to"),
    ],
)
def test_a_faulty_appendix_is_refused_by_table(tmp_path, body, message):
    (tmp_path / "a.toml").write_text(f"[[table]]\n{body}")
    with pytest.raises(verify.InputError, match=f"a.toml: table 'a.*{message}"):
        verify.table(appendix=tmp_path / "a.toml")
