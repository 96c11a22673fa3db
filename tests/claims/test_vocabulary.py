"""Claims in the notation of other papers."""

import pytest
from msgspec.structs import replace

import verify


def audited(claim_file, body):
    certificate = verify.audit(claim_file(body))
    assert not verify.recheck(certificate).faults
    return certificate.results[0]


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('integer = ["T"]\nassume = ["T > 0"]\nshow = "sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)"', "proved"),
        ('integer = ["T"]\nassume = ["T >= 1"]\nshow = "sum(1/t, t, 1, T) <= 6"', "refuted"),
        ('integer = ["T"]\nassume = ["T >= 10^9"]\nshow = "sum(exp(1/t), t, 1, T) <= 6"', "undecided"),
        ('integer = ["T"]\nshow = "sum(1/t, t, T, 5) <= 6"', "undefined"),
        ('real = ["s"]\nshow = "expect(abs(s + Z), Z) <= abs(s) + 0.79"', "refuted"),
        ('value = "root(Phi(1/(2*s) - s) - e*Phi(-1/(2*s) - s) - 1e-5, s, 1, 10)"\nprinted = "3.7306"', "proved"),
        ('show = "integral(1/(1 + t^2), t, 0, inf) == pi/2 + 1e-80"', "refuted"),
        ('show = "sum(k, k, 1, 2) - 3 + exp(1e-300) - 1 <= 0"', "refuted"),
        ('show = "expect(Z^3, Z) == 0"', "tested"),
        ('real = ["λ", "ε"]\nassume = ["ε ≥ 0"]\nshow = "lambda − eps ≤ λ"', "proved"),
        ('real = ["e"]\nshow = "e > 2"', "refuted"),
        ('real = ["sum"]\ndefine = { "F(t)" = "t^2", "phi(t)" = "-t" }\nshow = "F(sum) == phi(sum)^2"', "proved"),
        ('define = { "root(a, b, c, d)" = "a + b", x = "2" }\nshow = "root(1, x, 0, 0) == 3"', "proved"),
    ],
)
def test_verdicts(claim_file, body, verdict):
    assert audited(claim_file, body).verdict == verdict


def test_a_result_says_that_its_grids_are_small(claim_file):
    result = audited(claim_file, 'real = ["s"]\nassume = ["-2 < s < 2"]\nshow = "expect(exp(s*Z), Z) == exp(s^2/2)"')
    assert result.verdict == "tested" and "grids are small" in result.reason and result.grids.random.tied == 40


def test_an_own_function_does_not_reach_into_a_setting(claim_file):
    own = 'setting = "isotropic"\ndefine = { "%s" = "0" }\nshow = "R > 0 or v == 0"'
    with pytest.raises(verify.InputError, match="uses the built-in F"):
        verify.audit(claim_file(own % "F(a, b, c)"))
    assert verify.audit(claim_file(own % "F(t)"), points=10).results[0].verdict != "refuted"
    with pytest.raises(verify.InputError, match="built in"):
        verify.audit(claim_file(own % "floor(t)"))


@pytest.mark.parametrize(("typed", "hint"), [("kapa", "kappa"), ("sigma_", "sigma"), ("zeta", None), ("sec(1)", None)])
def test_a_hint_is_given_only_if_it_is_likely(typed, hint):
    with pytest.raises(verify.InputError, match=f"Did you mean '{hint}'" if hint else "Declare or define"):
        verify.evaluate(typed)


@pytest.mark.parametrize(
    "own", ['real = ["e"]', 'define = { e = "1" }', 'define = { "ln(y)" = "0" }', 'show = "sum(c*e, e, 1, 2) > 0"']
)
def test_an_own_name_does_not_change_a_setting(claim_file, own):
    show = "" if own.startswith("show") else 'show = "c == 1"'
    setting = '[[setting]]\nid = "s"\nreal = ["x"]\ndefine = { c = "e^x + ln(2)" }'
    with pytest.raises(verify.InputError, match=r"uses the built-in|would also move"):
        verify.audit(claim_file(f'setting = "s"\n{own}\n{show}\n{setting}'))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.toml": '[[claim]]\nid = "c"\ndefine = { "F(t)" = "t" }\nshow = "F(1, 1, 1) < 1"'}, r"write F\(t\)"),
        ({"Appendix.toml": '[[claim]]\nid = "c"\nshow = "1 > 2"'}, "an appendix has only tables"),
        ({"a.TOML": '[[claim]]\nid = "c"\nshow = "kappa > 2"'}, "unknown name 'kappa'"),
    ],
)
def test_a_paper_skips_nothing_and_borrows_nothing(tmp_path, files, message):
    for name, text in {"paper.toml": '[paper]\ntitle = "T"', **files}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(verify.InputError, match=message):
        verify.audit(tmp_path)


def test_greek_letters_work_in_every_key(tmp_path):
    (tmp_path / "paper.toml").write_text(
        """paper = { title = "T", typeset = { "σ" = "s" } }
        setting = [{ id = "s", real = ["σ"], optional = ["σ"], define = { "κ" = "σ^2" }, requires = { "κ" = "σ > 0" } }]
        claim = [
            { id = "a", setting = "s", show = "κ >= 0" },
            { id = "b", real = ["y"], show = "y^2 >= 0", proof = [{ use = "a", at = { "σ" = "y" } }] },
        ]""",
        encoding="utf-8",
    )
    assert [result.verdict for result in verify.audit(tmp_path, points=10).results] == ["proved", "proved"]
    assert "9.00" in verify.format_tables(verify.table(["κ"], vary={"σ": [3]}, paper=tmp_path, digits=3), "csv")


def test_a_claim_file_cannot_misquote_what_its_paper_cites(tmp_path):
    paper, top = tmp_path / "paper.toml", tmp_path / "top.toml"
    paper.write_text('paper = { title = "T" }\n[[claim]]\nid = "a"\ncited = "X"\nreal = ["x"]\nshow = "cosh(x) >= x"')
    top.write_text('[[claim]]\nid = "b"\nreal = ["x"]\nshow = "cosh(x) >= x - 1"\nproof = [{ use = "a" }]')
    honest = verify.audit(top, paper=paper, points=10)
    assert honest.results[0].verdict == "conditional" and not verify.recheck(honest).faults
    lemma = honest.lemmas["a"]
    forged = replace(lemma, statement=replace(lemma.statement, show="cosh(x) >= x + 1000"))
    assert verify.recheck(replace(honest, lemmas={"a": forged})).faults


def test_a_name_of_a_setting_points_to_that_setting():
    with pytest.raises(verify.InputError, match=r'unknown name .Delta.* add setting = "isotropic"'):
        verify.audit(claims=[{"id": "pin", "value": "Delta", "printed": "0.2"}])
