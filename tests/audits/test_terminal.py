from pathlib import Path

from click import unstyle
from click.testing import CliRunner

import verify
from verify.audits.terminal import audit_lines
from verify.cli.explain import command
from verify.paper import bundled
from verify.render.explanation import explanation_lines

ROOT = Path(__file__).parents[2]


def printed(certificate, **options):
    return [unstyle(line) for line in audit_lines(certificate, bundled(), **options)]


def test_the_papers_audit_has_a_line_for_each_claim_and_little_else():
    reference = verify.load(ROOT / "certificates/reference.json")
    short, long = printed(reference), " ".join(" ".join(printed(reference, verbose=True)).split())
    rows = [line.split()[:2] for line in short if line.startswith("  ")]
    assert rows == [[result.id, result.verdict] for result in reference.results]
    assert len(short) - len(rows) <= 13
    assert short[-2] == "Nothing is refuted."
    for detail in ("quadrature to 50 digits", "real vectors", "simulation", "mcdiarmid", *reference.unstated):
        assert detail in long
        assert detail not in " ".join(short)


def test_a_failing_script_and_every_open_verdict_are_shown_without_verbose():
    lines = printed(verify.audit(ROOT / "tests/data/every-verdict.toml", points=20))
    headings = [line for line in lines if " is " in line and line.split()[1] == "is"]
    assert headings == [
        "tested is only tested",
        "undefined is undefined",
        "vacuous is vacuous",
        "undecided is undecided",
        "refuted is refuted",
        "misprinted is refuted",
    ]
    assert "Nothing is refuted." not in lines
    assert "the proof is incomplete" in lines[lines.index(headings[0]) + 1]


def test_explain_has_what_the_audit_leaves_out():
    assert "quadrature to 50 digits at 180 points" in " ".join(explanation_lines(verify.explain("lemma-1.dv")))
    assert verify.explain("pure-noise").unstated
    assert not verify.explain("standard.hoeffding").unstated
    assert "Section 6 gives no tau_max" in CliRunner().invoke(command, []).stdout
