"""The second paper, from its TOML alone."""

from pathlib import Path

import pytest

import verify

pytestmark = pytest.mark.slow

PAPER = Path(__file__).parents[1] / "examples" / "gaussian-mechanism"


def test_the_gaussian_mechanism():
    audit, appendix = verify.audit(PAPER, points=20), verify.table(paper=PAPER)
    assert {result.id: result.verdict for result in audit.results if result.verdict != "proved"} == {
        "hockey-stick": "tested",
        "closed-form": "tested",
        "classical-for-any-eps": "refuted",
    }
    assert not verify.recheck(audit).faults and not verify.recheck(appendix).faults
    assert "3.7306316348159418322498225750374278188434558479236" in verify.format_tables(appendix, "csv")
