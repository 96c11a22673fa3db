"""The second paper, from its TOML alone."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify.certificate.storage import load
from verify.cli.main import rampcert

ROOT = Path(__file__).parents[1]
PAPER = ROOT / "examples" / "gaussian-mechanism"


@pytest.mark.slow
def test_the_gaussian_mechanism_as_its_readme_builds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(PAPER, tmp_path / "paper"))
    [commands] = re.findall(r"```\w*\n(.*?)```", Path("README.md").read_text("utf-8"), re.S)
    statuses = []
    for line in commands.splitlines():
        command, _, target = line.partition(" > ")
        program, *arguments = shlex.split(command)
        assert program == "rampcert"
        done = CliRunner().invoke(rampcert, [*arguments, *["--points", "20"] * (arguments[0] == "audit")])
        statuses.append(done.exit_code)
        if target:
            Path(target).write_text(done.stdout, "utf-8")
    assert statuses == [1, 0, 0]

    audit, appendix = load("audit.json"), load("appendix.json")
    assert {result.id: result.verdict for result in audit.results if result.verdict != "proved"} == {
        "hockey-stick": "tested",
        "closed-form": "tested",
        "classical-for-any-eps": "refuted",
    }
    assert not verify.recheck(audit).faults and not verify.recheck(appendix).faults
    least = "3.7306316348159418322498225750374278188434558479236"
    assert least in verify.format_tables(appendix, "csv")

    document, page = Path("appendix.tex").read_text("utf-8"), Path("report.html").read_text("utf-8")
    assert document == (ROOT / "reports" / "gaussian-mechanism.tex").read_text("utf-8")
    assert least in page and "3.7306: The least sigma" in page
    for text in (document, page):
        assert "Calibrating the Gaussian mechanism" in text
        assert not re.findall(r"\bramp\b|isotropic|κ|kappa|deterministic|numbers of equations", text)
