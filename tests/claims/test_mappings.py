from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from msgspec import structs

import verify

EXAMPLE = Path(__file__).parents[2] / "examples/gaussian-mechanism"
x, n, k = sp.symbols("x n k")
CLAIMS = [
    {"id": "square", "real": ("x", "y"), "define": {"f(z)": "z^2"}, "show": "f(x) + f(y) >= 2*x*y"},
    {"id": "false", "title": 'a "b"\\\n[[claim]]', "real": "x", "assume": ["x > 0"], "show": "x^2 >= x"},
    {"id": "pinned", "setting": "isotropic", "value": "kappa", "printed": Decimal("0.08628")},
]
FILE = r"""
[[claim]]
id = "square"
real = ["x", "y"]
define = { "f(z)" = "z^2" }
show = "f(x) + f(y) >= 2*x*y"
[[claim]]
id = "false"
title = "a \"b\"\\\n[[claim]]"
real = "x"
assume = ["x > 0"]
show = "x^2 >= x"
[[claim]]
id = "pinned"
setting = "isotropic"
value = "kappa"
printed = 0.08628
"""


def audited(claim, **options):
    return verify.audit(claims=[{"id": "a", **claim}], points=100, **options).results[0]


def test_mappings_give_what_their_file_gives(tmp_path):
    (tmp_path / "c.toml").write_text(FILE)
    ours, theirs = verify.audit(claims=CLAIMS, points=100), verify.audit(tmp_path / "c.toml", points=100)
    assert [result.verdict for result in ours.results] == ["proved", "refuted", "proved"]
    assert [structs.replace(result, section="c.toml") for result in ours.results] == list(theirs.results)
    saved = verify.save(ours, tmp_path / "c.json")
    assert verify.load(saved) == ours
    assert verify.recheck(saved, rerun=True).ok
    assert verify.diff(theirs, saved).ok
    assert "&lt;claims&gt;" in verify.report(saved)
    assert {*verify.export(saved, coq=tmp_path / "coq").theorems} == {"square", "pinned"}
    assert not verify.explain("square", claims=CLAIMS).proof.failure


def test_they_see_the_names_of_the_paper_alone():
    certificate = verify.audit(claims={"id": "a", "value": "2", "printed": 2}, paper=EXAMPLE)
    assert [result.id for result in certificate.results] == ["a"]
    assert certificate.paper.files
    assert verify.recheck(certificate).ok
    with pytest.raises(verify.InputError, match="unknown setting 'isotropic'"):
        verify.audit(claims=CLAIMS, paper=EXAMPLE)


def test_they_join_the_files(tmp_path):
    (tmp_path / "c.toml").write_text('[[setting]]\nid = "s"\nreal = "x"\nassume = "x > 1"')
    assert audited({"setting": "s", "show": "x^2 > x"}, files=tmp_path / "c.toml").verdict == "proved"


def test_what_a_symbol_assumes_is_a_hypothesis():
    p, m = sp.Symbol("p", positive=True), sp.Symbol("m", integer=True, nonnegative=True)
    result = audited({"real": [p], "integer": m, "assume": p < 5, "show": p**3 + m**2 + 1 > m - p})
    assert (result.verdict, result.statement.assume) == ("proved", ("m >= 0", "p > 0", "p < 5"))
    f = sp.Function("f")
    result = audited({"real": x, "define": {f(p): p**3}, "show": f(x) >= 0})
    assert (result.verdict, result.statement.assume) == ("undefined", ())
    assert audited({"real": x, "define": {f(p): sp.Abs(p)}, "show": sp.Eq(f(x), x)}).verdict == "undefined"
    assert audited({"real": "p", "assume": p > 0, "show": p**3 + p > p**2}).verdict == "proved"
    assert audited({"value": sp.pi / 4, "printed": "0.7854"}).verdict == "proved"


def test_a_printed_integer_keeps_its_zeros():
    assert audited({"value": "1.2e9", "printed": sp.Integer(10**9)}).verdict == "refuted"


def test_a_list_may_be_an_array_or_a_view():
    claim = {"real": {"x": 0, "y": 0}.keys(), "assume": np.array([x > 0, "y > 0"]), "show": "x*y > 0"}
    assert audited(claim).verdict == "proved"


def test_a_guard_comes_before_what_it_guards():
    assert audited({"real": x, "assume": (sp.log(x) < 0) & (x**3 + x > 0), "show": x < 1}).verdict == "proved"


LOOP = {"id": "a"}
LOOP["proof"] = [LOOP]


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ([], "there is no claim"),
        (["x > 0"], r"claims\[0\]: this str is of the wrong type; pass a dict"),
        ([{"show": "1 > 0"}], "claim number 1: .*`id`"),
        ([{"id": "a", "shwo": "1 > 0"}], "claim 'a': unknown key 'shwo'. Did you mean 'show'"),
        ([{"id": "a", "show": "1 > "}], "claim 'a': show: cannot read"),
        ([{"id": "a", "show": ["1 > 0"]}], "claim 'a': .*`show`"),
        ([{"id": "a", "show": "y > 0"}], "claim 'a': .*unknown name 'y'"),
        ([{"id": "a", "show": x == x + 1}], "claim 'a': show: .*sympy.Eq"),
        ([{"id": "a", "show": sp.pi > 3}], "claim 'a': show: SymPy has already"),
        ([{"id": "a", "value": "pi", "printed": 3.140}], "claim 'a': printed: a float is not exact"),
        ([{"id": "a", "define": {"c": 0.5 * x}}], "claim 'a': define: c: a SymPy Float"),
        ([{"id": "a", "title": None}], "claim 'a': title: None"),
        ([{"id": "a", "real": {"x", "y"}}], "claim 'a': real: a set"),
        ([{"id": "a", 1: "x"}], "claim 'a': a key: this int is not a name"),
        ([{"id": "a", "real": x, "show": sp.Symbol("x", positive=True) > 1}], "claim 'a': two different symbols"),
        ([{"id": "a", "show": "1 > 0"}] * 2, "claim 'a': the id is used twice"),
        ([{"id": "a", "define": {x: 1, "x": 2}}], "claim 'a': define: 'x' is given twice"),
        ([{"id": "a", "real": "x", "assume": sp.Symbol("x", positive=True) > 0, "show": "x > 0"}], "assume: SymPy has"),
        ([{"id": "a", "assume": iter(["1 > 0"])}], "claim 'a': assume: .* only once"),
        ([LOOP], "claim 'a': it is nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_claim_and_the_key(claims, message):
    with pytest.raises(verify.InputError, match=message):
        verify.audit(claims=claims)
