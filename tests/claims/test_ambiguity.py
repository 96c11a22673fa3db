"""A name that could mean two things is refused, and each fix that the message offers works."""

import tomllib

import pytest

import verify
from verify.claims.problem import problem
from verify.formula.text import text
from verify.jobs.inputs import load
from verify.paper import bundled_library

XY = 'real = ["x", "y"]\n'
ISOTROPIC = 'setting = "isotropic"\n'


def shown(path):
    return text(problem(load([path]).claim("c").statement).show)


def test_each_stored_fault_is_refused(data, tmp_path):
    for name in ("hidden-dependence", "name-clash", "integral-capture"):
        for claim in (data / f"released/{name}.toml").read_text().split("[[claim]]")[1:]:
            (path := tmp_path / "one.toml").write_text("[[claim]]" + claim)
            with pytest.raises(verify.InputError, match=f"one.toml: claim '{tomllib.loads(claim)['id']}'"):
                verify.audit(path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (XY + 'assume = ["y == x^2"]\nshow = "diff(diff(y, x), x) == 0"', "y is tied"),
        (XY + 'assume = ["x^2 == y"]\nshow = "at(y, x=0) == y"', "y is tied"),
        (XY + 'assume = ["x == 2*y"]\nshow = "diff(y, x) == 0"', "y is tied"),
        (XY + 'assume = ["x + y == 1"]\nshow = "at(y, x=0) == y"', "y is tied"),
        (XY + 'assume = ["y == 2*x", "x == 1"]\nshow = "integral(y, x, 0, 1) == 2"', "y is tied"),
        (XY + 'assume = ["y == sqrt(x)"]\nshow = "integral(y, x, 0, 1) == y"', "y is tied"),
        (XY + 'assume = ["y == 1/x"]\nshow = "limit(y, x) > 0"', "y is tied"),
        (XY + 'define = { on = "y == x", s = "diff(y, x)" }\nassume = ["on"]\nshow = "s == 0"', "y is tied"),
        (XY + 'define = { "on(z)" = "y == z" }\nassume = ["on(x)"]\nshow = "diff(y, x) == 0"', "y is tied"),
        ('real = ["x", "y", "z"]\nassume = ["z == 2*y", "y == x"]\nshow = "diff(z, x) == 0"', "z is tied"),
        (XY + 'assume = ["implies(x > 0, y == x^2)"]\nshow = "diff(y, x) == 0"', "y is tied"),
        (XY + 'assume = ["y <= x^2", "y >= x^2"]\nshow = "diff(y, x) == 0"', "y is tied"),
        (XY + 'assume = ["not y != x^2"]\nshow = "diff(y, x) == 0"', "y is tied"),
        (XY + 'depends = { y = ["x"] }\nshow = "diff(y, x) == 0"', "y depends on x"),
        (XY + 'depends = { y = ["z"] }\nshow = "y == y"', "depends: 'z' is no variable"),
        (ISOTROPIC + 'assume = ["sphere"]\nshow = "at(R, B=2*B) == R"', "beta is tied"),
        (ISOTROPIC + 'value = "at(v_max, tau=2)"\nprinted = "1.0"', "tau_max is tied"),
        ('setting = "general"\nshow = "diff(nu, m) == 0"', "x depends on m"),
        (ISOTROPIC + 'show = "at(R_n, n=2*n) == R_n"\nchance.failure = "0"', "R_n depends on"),
        (ISOTROPIC + 'define = { q = "1" }\nshow = "q <= B"', "the range .* uses it"),
        (ISOTROPIC + 'define = { v = "0", w = "v + 1" }\nshow = "R <= w"', r"R uses it.*new name.*replace = \{ v"),
        (ISOTROPIC + 'define = { "risk(beta)" = "R" }\nshow = "risk(0) == R"', r"rename.*at\(FORMULA, beta=beta\)"),
        (ISOTROPIC + 'replace = { c_bb = "1" }\nshow = "c_b > 0"', "no definition 'c_bb'. Did you mean 'c_b'"),
    ],
)
def test_refusals(claim_file, body, message):
    with pytest.raises(verify.InputError, match=message):
        load([claim_file(body)])


@pytest.mark.parametrize(
    "body",
    [
        XY + 'assume = ["y == x^2"]\nshow = "at(diff(x*y, x), y=y) == y"',
        XY + 'assume = ["y == x^2"]\nshow = "diff(at(y, y=x^2), x) == 2*x"',
        XY + 'assume = ["y == x^2"]\nshow = "diff(x^3, x) == 3*y"',
        XY + 'assume = ["y == x^2"]\nshow = "at(x + y, y=0) == x"',
        XY + 'assume = ["y == 2"]\nshow = "diff(x*y, x) == 2"',
        'real = ["x"]\ndefine = { y = "x^2" }\nshow = "diff(y, x) == 2*x"',
        ISOTROPIC + 'assume = ["sphere"]\nshow = "at(R, beta=0) == R0"',
        ISOTROPIC + 'assume = ["a1 == sqrt(B^2 - beta^2)/2"]\nshow = "R0 == at(R, beta=0, a1=a1)"',
        ISOTROPIC + 'define = { v = "2" }\nshow = "v == 2"',
        ISOTROPIC + 'define = { kappa = "1" }\nshow = "c_b == eps/(2*gamma*B)"',
        ISOTROPIC + 'replace = { kappa = "1" }\nshow = "c_b == kappa*eps/(2*gamma*B)"',
        ISOTROPIC + 'value = "at(v_max, tau=0.1)"\nprinted = "1.0"',
    ],
)
def test_what_has_one_meaning_holds(claim_file, body):
    [result] = verify.audit(claim_file(body), points=10).results
    assert result.verdict == "proved"


def test_format_1_keeps_what_a_define_and_a_parameter_meant(claim_file, tmp_path):
    new = shown(claim_file(ISOTROPIC + 'replace = { v = "0" }\ndefine = { "f(z)" = "z + R" }\nshow = "f(1) <= v"'))
    path = claim_file(ISOTROPIC + 'define = { v = "0", "f(beta)" = "beta + R" }\nshow = "f(1) <= v"')
    path.write_text("format = 1\n" + path.read_text())
    assert shown(path) == new


def test_a_setting_can_capture_a_name_too_but_its_own_at_stands(claim_file):
    def with_setting(setting, claim):
        return load([claim_file(f'setting = "mine"\n{claim}\n[[setting]]\nid = "mine"\n{setting}')])

    with pytest.raises(verify.InputError, match="R uses it"):
        with_setting(ISOTROPIC + 'define = { v = "0" }', 'show = "R <= v"')
    with pytest.raises(verify.InputError, match="R_n depends on"):
        with_setting(ISOTROPIC + 'define = { z = "at(R_n, beta=0)" }', 'show = "z <= R_n"\nchance.failure = "0"')
    assert with_setting(XY + 'define = { z = "at(x + y, x=0)" }', 'assume = ["y == x"]\nshow = "z == y"').claims


@pytest.mark.parametrize(
    ("formula", "values", "message"),
    [
        ("integral(f(s), s, 0, 1)", {"f(z)": "Phi(z - nu)", "a1": 1, "beta": 0}, "also move the s"),
        ("integral(Phi(s - nu), s, 0, 1)", {"a1": 1, "beta": 0}, "also move the s"),
        ("f(10)", {"f(m)": "m + d"}, "rename the parameter"),
        ("at(v_max, tau=2)", {}, "tau_max is tau"),
        ("diff(kappa, tau)", {"tau": 2}, "tau_max is tau"),
        ("z", {"z": "at(nu, B=2)", "a1": "B", "beta": 0}, "a1 is B"),
    ],
)
def test_eval_refuses_alike(formula, values, message):
    with pytest.raises(verify.InputError, match=message):
        verify.evaluate(formula, set=values)


def test_eval_goes_on_where_both_readings_agree():
    assert verify.evaluate("diff(A_n, tau)", digits=9) == verify.evaluate("at(diff(A_n, tau), tau_max=1/2)", digits=9)


def test_set_is_checked_in_the_papers_claims():
    with pytest.raises(verify.InputError, match="x depends on m"):
        bundled_library({"R0": "at(R, m=0)"})


def test_tables_refuse_alike(tmp_path):
    with pytest.raises(verify.InputError, match="tau_max is tau"):
        verify.table("diff(kappa, tau)", vary={"tau": [1, 2]})
    with pytest.raises(verify.InputError, match="m is 8"):
        verify.table("diff(d, eps)", vary={"m": [2, "8*eps"]})
    (path := tmp_path / "appendix.toml").write_text('[define]\nd = "64"\n[[table]]\nid = "t"\nformulas = ["d", "c_b"]')
    with pytest.raises(verify.InputError, match="uses it"):
        verify.table(appendix=path)
    path.write_text(path.read_text().replace("define", "replace"))
    assert verify.table(appendix=path, digits=2).results[0].table.rows[0].cells[0].rounded == "64"
