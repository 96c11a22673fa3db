from click.testing import CliRunner

import verify
from verify.cli.main import rampcert


def run(tmp_path, *arguments):
    path = tmp_path / "certificate.json"
    done = CliRunner().invoke(rampcert, ["sharp", *map(str, arguments), "--jobs", "1", "--certificate", str(path)])
    return done, verify.load(path).results[0]


def test_prints_the_certificates_factor(tmp_path):
    done, result = run(tmp_path, "theorem-3.1.deletion", "--factor-only")
    assert done.exit_code == 0
    assert "2.38655545296\n" in done.stdout
    assert f"{result.factor.lower} <= t <= {result.factor.upper}" in done.stdout


def test_says_when_the_digits_are_not_reached(tmp_path, claim_file):
    path = claim_file('real = ["x"]\nassume = ["x > 0"]\nshow = "Phi(-x)/phi(x) < 1/x"')
    done, result = run(tmp_path, "c", path, "--budget", 30_000, "--factor-only")
    assert (done.exit_code, result.sharpness.reached) == (3, False)
    assert "12 digits were not reached" in done.stdout


def test_a_false_claim_exits_1_and_names_its_points(tmp_path, claim_file):
    done, result = run(tmp_path, "c", claim_file('real = ["x"]\nassume = ["1 <= x <= 4"]\nshow = "x^2 + 1 >= 4*x"'))
    assert (done.exit_code, result.factor.upper) == (1, "0.5")
    assert "so the claim is false" in done.stdout
    assert "Without 1 <= x <= 4" in done.stdout


def test_a_conditional_side_keeps_its_brackets(tmp_path, claim_file):
    path = claim_file('real = ["x"]\nassume = ["0 <= x <= 2"]\nshow = "(2 if x < 1 else 3) >= 1"')
    assert "with (2 if x < 1 else 3) >= t*1" in run(tmp_path, "c", path, "--factor-only")[0].stdout


def test_the_factor_does_not_take_the_name_of_a_variable(tmp_path, claim_file):
    claims = claim_file('real = ["t"]\nassume = ["1 <= t <= 2"]\nshow = "t^2 >= t"')
    assert "t^2 >= t_*t" in run(tmp_path, "c", claims, "--factor-only")[0].output


def test_a_manuscript_is_refused_and_not_ignored(tmp_path):
    (path := tmp_path / "paper.tex").write_text("No number is marked here.")
    done = CliRunner().invoke(rampcert, ["sharp", "corollary-1", str(path), "--certificate", str(tmp_path / "c.json")])
    assert done.exit_code == 2
    assert "not a manuscript" in done.stderr
