import re
from pathlib import Path

import pytest

import verify
from verify.coq.syntax import identifier

pytestmark = pytest.mark.coq
ROOT = Path(__file__).parents[2]
OF_THE_REALS = {"sig_forall_dec", "sig_not_dec", "functional_extensionality_dep", "classic"}
OF_MACHINE_NUMBERS = ("Uint63.", "PrimInt63.", "Sint63.", "PrimFloat.", "FloatAxioms.")  # which Interval computes with


def axioms(output):
    assert "Axioms:" in output
    return set(re.findall(r"^([\w.']+)\s+:", output.partition("Axioms:")[2], re.M))


def test_coq_checks_the_whole_paper_on_its_own_axioms_and_refuses_a_reversed_theorem(tmp_path, run_make):
    reference = verify.load(ROOT / "certificates/reference.json")
    holding = [result.id for result in reference.results if result.verdict in ("proved", "conditional")]
    found = verify.export(reference, coq=tmp_path)
    assert found.theorems == {id: identifier(id) for id in holding}
    assert not found.left_out
    assert not found.without_point
    for path in tmp_path.glob("*.v"):
        assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Conjecture|Hypothesis|Unset)\b", path.read_text())

    done = run_make(tmp_path, "assumptions")
    assert done.returncode == 0, done.stderr
    others = {name.rpartition(".")[2] for name in axioms(done.stdout) if not name.startswith(OF_MACHINE_NUMBERS)}
    assert others <= OF_THE_REALS
    assert others

    stated = (tmp_path / "Statements.v").read_text("utf-8")
    assert stated.count("  Err <= R.") == 1
    (tmp_path / "Statements.v").write_text(stated.replace("  Err <= R.", "  Err >= R."), "utf-8")
    done = run_make(tmp_path)
    assert done.returncode != 0
    assert "loss_domination" in done.stderr or "general.Err" in done.stderr


def test_coq_confirms_the_second_paper(confirmed):
    audit = verify.audit(ROOT / "examples/gaussian-mechanism", points=20)
    assert confirmed(audit) >= {result.id for result in audit.results if result.verdict == "proved" and result.proof}
