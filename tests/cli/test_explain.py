import pytest
from click.testing import CliRunner

import verify
from verify.claims.script import Step
from verify.cli.main import rampcert
from verify.paper import bundled_library
from verify.prover.standard import standard_claims
from verify.render.steps import proof_lines


def run(*words):
    return CliRunner().invoke(rampcert, ["explain", *map(str, words)])


def test_without_an_id_it_lists_the_ids(claim_file):
    assert [line.split()[0] for line in run().stdout.splitlines() if line.startswith(" ")] == [
        *bundled_library().claims,
        *standard_claims(),
    ]
    own, standard = run(claim_file('show = "1 < 2"')).stdout.split("Standard inequalities")
    assert own.split() == ["claims.toml", "c"]
    assert [line.split()[0] for line in standard.splitlines() if line] == list(standard_claims())


def test_it_shows_the_statement_the_encoding_and_the_proof():
    found = verify.explain("theorem-3.1.tail")
    assert found.proof.failure is None
    shown = " ".join(run("theorem-3.1.tail").stdout.split())
    for part in (found.claim.statement.show, found.claim.note, "c_b = eps*kappa/(2*gamma*B)", "theorem-3.1.deletion"):
        assert part in shown


def test_it_says_what_every_symbol_means():
    shown = " ".join(run("theorem-3.1.deletion").stdout.split())
    for part in ("beta = |b|", "F(gamma, nu, v) = integral(", "at(A, x=c) is", "There s_t = sqrt(q^2 + t)"):
        assert part in shown
    assert "lemma-1.dv-sign: if v > 0, then" in shown


def test_it_shows_a_failed_step(claim_file):
    path = claim_file('real = ["x"]\ntitle = "\\u001b[2J"\nshow = "x^2 >= 0"\nproof = [{ have = "x >= 0" }]')
    shown = run("c", path).stdout
    assert "step 1 needed x >= 0" in shown and "confirmed" not in shown and "\x1b" not in shown


def test_a_lemma_can_be_looked_up():
    assert verify.explain("risk.mean").proof.failure is None


@pytest.mark.parametrize("words", [["theorem-3.1.deleton"], ["eq-4", "absent.toml"], ["eq-4", "--set", "nothing=1"]])
def test_bad_input(words):
    result = run(*words)
    assert (result.exit_code, result.stdout) == (2, "")


def test_steps_are_named_by_their_numbers():
    inner = (Step(have="y > 0", by="a"),)
    lines = list(proof_lines((Step(let={"z": "1"}), Step(id="a", have="x > 0"), Step(suppose="y > 1", steps=inner))))
    assert [(line.number, line.depth) for line in lines] == [("", 0), ("1", 0), ("2", 0), ("2.1", 1)]
    assert lines[-1].words == "We have `y > 0` (from 1)."


def test_a_found_proof_reads_as_numbered_lemmas():
    shown = " ".join(run("standard.exp-quadratic").stdout.split())
    assert "(found automatically) Lemma 1. If x >= 0, then exp(x) >= 1 + x + x^2/2. Let f(x) =" in shown
    assert "and f′ ≥ 0 between 0 and x, because f′ is the left side in Lemma 2." in shown
    assert "The conclusion follows from Lemma 1." in shown
    assert "found." not in shown and "mean value" not in shown
    steps = run("standard.exp-quadratic", "--steps").stdout
    assert "mean value" in steps and "Apply Lemma 2" in steps and "found." not in steps


def test_lemmas_for_a_written_step_follow_the_script(claim_file):
    path = claim_file('real = ["x"]\nshow = "cosh(x) <= 1 + exp(x^2/2)"\nproof = [{ have = "cosh(x) <= exp(x^2/2)" }]')
    shown = " ".join(run("c", path).stdout.split())
    assert "may draw on Lemma 1. 1 We have cosh(x) <= exp(x^2/2). The conclusion follows from these steps" in shown
    assert "Lemmas that the search supplied Lemma 1. For all x," in shown and "found." not in shown


def test_it_says_how_far_the_search_got(claim_file):
    shown = run("c", claim_file('real = ["x"]\nassume = ["x >= 0"]\nshow = "exp(x) <= 100 + x"')).stdout
    assert "The search for a proof gave up: proved on [0, 4]; open as x → ∞" in shown
    path = claim_file('integer = ["n"]\nassume = ["n >= 1"]\nshow = "sum(1/k^2, k, 1, n) < 2"')
    assert "the search found no proof" in run("c", path).stdout


def test_the_new_rules_in_words():
    steps = (
        Step(have="x > 0", defines="log(x) > 1"),
        Step(tends="1/y", point="y", to="0", within="1/y", start="1"),
        Step(boxes="exp(x) < 3", over={"x": ("-inf", "1")}),
    )
    assert [line.words.replace("`", "") for line in proof_lines(steps)] == [
        "We have x > 0. This comes before the hypothesis log(x) > 1, to show it defined.",
        "As y → ∞, 1/y tends to 0, since it is within 1/y of that for y >= 1.",
        "By ball arithmetic on boxes that cover x in (−∞, 1], exp(x) < 3.",
    ]
