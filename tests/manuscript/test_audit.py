from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec import structs

import verify
from verify.cli.main import rampcert

TEXT = r"""\DeclareRobustCommand{\rampcert}[3][]{#3}
$\kappa = \rampcert{kappa}{0.0862773}$, and $c_b = \rampcert{c_b}{1.08\times10^{-2}}$.
At $n = 8192$ the bound is at most $\rampcert[n=8192, round=up]{A_n}{1.34}$.
Again \rampcert{kappa}{8.6\%}, \rampcert[round=down]{-kappa}{-0.087} and \rampcert{eps/m}{\frac18}.
"""
IDS = ["kappa", "c_b", "A_n@n=8192,round=up", "kappa#2", "-kappa@round=down", "eps/m"]


def run(*words):
    return CliRunner().invoke(rampcert, words)


def verdicts(*arguments, **keywords):
    return [result.verdict for result in verify.audit(*arguments, **keywords).results]


def test_each_number_has_a_verdict_in_a_certificate_that_needs_no_manuscript(tex):
    assert run("audit", tex(TEXT), "--certificate", "a.json").exit_code == 0
    assert "< (A_n) <= 1.34" in run("explain", IDS[2], "paper.tex").stdout
    Path("paper.tex").unlink()
    results = verify.load("a.json").results
    assert {result.id: result.verdict for result in results} == dict.fromkeys(IDS, "proved")
    assert (results[2].source.place, results[2].printed.round) == ("paper.tex:3", "up")
    assert verify.recheck("a.json", rerun=True).ok
    assert run("report", "a.json", "--out", "a.html").exit_code == 0
    assert "rounded up" in Path("a.html").read_text("utf-8")
    assert run("export", "a.json", "--coq", "coq").exit_code == 0


@pytest.mark.coq
def test_coq_confirms_directed_rounding(tex):
    certificate = verify.audit(tex(r"\rampcert[round=up]{kappa}{0.087} \rampcert[round=down]{-kappa}{-0.087}"))
    verify.save(certificate, "a.json")
    done = run("recheck", "a.json", "--coq")
    assert done.exit_code == 0 and "Coq confirmed 2 of 2" in done.stdout


def test_a_wrong_number_is_named_with_its_place_and_the_right_digits(tex):
    tex(TEXT.replace("1.08", "1.07").replace("1.34", "1.33"), "parts/a.tex")
    done = run("audit", tex(r"\input{parts/a}"), "--certificate", "a.json")
    assert done.exit_code == 1
    assert r"parts/a.tex:2: 1.07\times10^{-2} should be 1.08\times10^{-2}" in done.stdout
    assert "parts/a.tex:3: 1.33 should be 1.34" in done.stdout
    assert verify.recheck("a.json").ok
    row = ["parts/a.tex:2", "c_b", "refuted", r"1.07\times10^{-2}", "value", "0.0107846648533"]
    assert row in map(str.split, done.stdout.splitlines())


def test_a_claim_files_wrong_number_gets_the_right_digits_too(tex):
    tex('[[claim]]\nid = "r"\nvalue = "sqrt(3)"\nprinted = "1.73206"\n', "r.toml")
    said = run("audit", "r.toml").stdout
    assert "1.73206 should be 1.73205\n" in said and "rampcert eval 'sqrt(3)' --digits 20" in said


def test_the_appendix_typesets_a_number_that_is_typed_in_latex(tex):
    forms = {r"\num{1.76e3}": r"$1.76\times10^{3}$", "1{,}760": "$1{,}760$", r"176\,000\%": r"$176{,}000\%$"}
    claim = "[[claim]]\nid = 'c{}'\nvalue = '1760'\nprinted = '{}'\n"
    tex('[paper]\ntitle = "T"\n' + "".join(claim.format(*pair) for pair in enumerate(forms)), "p/paper.toml")
    tex('[[table]]\nid = "a"\nprinted = ["c*"]\n', "p/appendix.toml")
    latex = run("table", "--paper", "p", "--format", "latex").stdout
    assert all(typeset in latex for typeset in forms.values()) and "textbackslash" not in latex


def test_a_bound_is_the_value_rounded_that_way(tex):
    marks = [("nearest", "0.086"), ("up", "0.086"), ("up", "0.087"), ("up", "0.088"), ("down", "0.086")]
    text = "".join(rf"\rampcert[round={way}]{{kappa}}{{{digits}}}" for way, digits in marks)
    assert verdicts(tex(text)) == ["proved", "refuted", "proved", "refuted", "proved"]


def test_options_come_before_set_and_may_define_names(tex):
    tex(r"\rampcert{m}{3} \rampcert[m={5}]{d}{4.75} \rampcert[f(x, y)=x*y, z=2]{f(z, m)}{6} \rampcert{c\_b}{0.5}")
    assert verdicts("paper.tex", set={"m": 3, "c_b": "1/2"}) == ["proved"] * 4
    assert verify.recheck(verify.audit("paper.tex")).ok
    assert verdicts("paper.tex", only="m") == ["refuted"]
    with pytest.raises(verify.InputError, match=r"--set sigm: nothing uses this name\. Did you mean 'sigma'"):
        verify.audit("paper.tex", set={"sigm": 1})


def test_another_loss_reaches_the_numbers(tex):
    loss = {"ramp(gamma, t)": "exp(-t)"}
    assert verdicts(tex(r"\rampcert{F(1, 0, 1)}{1.6487}"), set=loss) == ["proved"]


def test_another_papers_names(tex):
    setting = '[[setting]]\nid = "s"\nreal = ["x"]\ndefault = ["x == 3"]\ndefine = { y = "x^2" }\n'
    for heading in ("", '[paper]\ntitle = "T"\n'):
        certificate = verify.audit(tex(r"\rampcert{y}{9} \rampcert[x=4]{y}{9}"), paper=tex(heading + setting, "p.toml"))
        assert [result.verdict for result in certificate.results] == ["proved", "refuted"]
        assert verify.recheck(certificate, rerun=True).ok
    with pytest.raises(verify.InputError, match=r"paper\.tex:1: unknown name 'F'"):
        verify.audit(tex(r"\rampcert{F(1, 0, 1)}{1}"), paper="p.toml")


@pytest.mark.parametrize(
    ("options", "hypothesis"), [("m=0.3", "B*d > gamma/2"), ("tau=-1", "0 <= tau <= tau_max"), ("n=2.5", "floor(n)")]
)
def test_a_number_outside_the_papers_hypotheses_does_not_pass(tex, options, hypothesis):
    certificate = verify.audit(tex(rf"\rampcert[{options}]{{A_n}}{{1}}"))
    [result] = certificate.results
    assert result.verdict == "vacuous" and hypothesis in result.reason
    assert verify.recheck(certificate).ok


@pytest.mark.parametrize(
    ("mark", "message"),
    [
        ("{kapa}{1}", "unknown name 'kapa'. Did you mean 'kappa'"),
        (r"{\kappa}{1}", "no LaTeX"),
        ("{kappa > 0}{1}", "a number is needed"),
        ("{beta}{1}", "no default value"),
        ("{9^9^9^9}{1}", "past the limit"),
        ("{kappa}{about 1}", "is not a number"),
        ("{kappa}{}", "is not a number"),
        ("[rond=up]{kappa}{1}", "Did you mean 'round'"),
        ("[round=ceil]{kappa}{1}", "write round=nearest"),
        ("[round=up]{kappa}{1/2}", "is exact"),
        ("[n]{A_n}{1}", "write NAME=FORMULA"),
        ("[n=1, n=2]{A_n}{1}", "set twice"),
        ("[n=2*n]{A_n}{1}", "circular"),
    ],
)
def test_bad_marks_are_errors_with_their_place(tex, mark, message):
    with pytest.raises(verify.InputError, match=f"^paper.tex:2: .*{message}"):
        verify.audit(tex(f"\n\\rampcert{mark}"))


def test_a_manuscript_is_not_mixed_with_claim_files(tex):
    with pytest.raises(verify.InputError, match="--paper"):
        verify.audit([tex(TEXT), "claims.toml"])


def test_recheck_rejects_other_rounding_digits_or_options(tex):
    certificate = verify.audit(tex(TEXT), only=IDS[2])
    [result] = certificate.results
    for forged in (
        structs.replace(result, printed=structs.replace(result.printed, round="down")),
        structs.replace(result, source=structs.replace(result.source, typed="1.30")),
        structs.replace(result, id="A_n@n=512,round=up"),
        structs.replace(result, title=result.title.replace("8192", "512")),
        structs.replace(
            result,
            id="A_n@n=512,round=up",
            title=result.title.replace("8192", "512"),
            source=structs.replace(result.source, options=(("n", "512"),)),
        ),
    ):
        assert not verify.recheck(structs.replace(certificate, results=(forged,))).ok


def test_diff_sees_changed_numbers_and_not_moved_ones(tex):
    old = verify.audit(tex(TEXT))

    def diff(text):
        found = verify.diff(old, verify.audit(tex(text)))
        return [finding.place for finding in found.regressions], [finding.place for finding in found.others]

    tex(TEXT, "moved.tex")
    assert diff("\n\n".join(reversed(TEXT.splitlines()))) == diff(r"\input{moved}") == ([], [])
    assert diff(TEXT.replace("n=8192, round=up", "round=up,n = 8192").replace(r"\times", r"\cdot")) == ([], [])
    assert diff(r"\rampcert{kappa}{0.09}" + TEXT) == ([], ["kappa"])
    assert set(diff(TEXT.replace("8.6", "8.7"))[0]) == {"kappa#2"}
    assert diff(TEXT.replace(r"\rampcert{kappa}{8.6\%}", "")) == (["kappa#2"], [])
