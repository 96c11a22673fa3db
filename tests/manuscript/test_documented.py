"""examples/manuscript, run as it is written."""

import shutil
import subprocess
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "manuscript"


def test_the_example_is_right():
    results = verify.audit(EXAMPLE / "paper.tex").results
    assert [result.verdict for result in results] == ["proved"] * 20


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_example_compiles(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "manuscript")
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert "(1 page" in done.stdout and "Overfull" not in done.stdout
