"""docs/manuscript.md and examples/manuscript, run as they are written."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify.claims.printed import printed_digits
from verify.cli.main import rampcert
from verify.formula.parser import rational
from verify.manuscript.restyle import restyled

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "manuscript.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S))
EXAMPLE = ROOT / "examples" / "manuscript"


def run(line):
    program, *arguments = shlex.split(line)
    assert program == "rampcert"
    return CliRunner().invoke(rampcert, arguments)


def test_the_session_the_hook_and_the_ci_steps(tex):
    tex(BLOCKS["latex"])
    guards = [re.search("entry: (.*)", BLOCKS["yaml"])[1], *BLOCKS["sh"].splitlines()]
    assert [run(line).exit_code for line in guards[:2]] == [1, 1]
    for command, *shown in map(str.splitlines, BLOCKS["console"].split("$ ")[1:]):
        assert set(shown) <= set(run(command).stdout.splitlines())
    assert [run(line).exit_code for line in guards] == [0, 0, 0]


def test_the_tables_of_forms_and_of_updates():
    rows = re.findall(r"^\|[^|]*\| (`.*`) \| `(.*)` \|$", PAGE, re.M)
    updates = re.findall(r"`(\S+)` becomes `(\S+)`", PAGE)
    assert (len(rows), len(updates)) == (7, 5)
    for forms, digits in rows:
        assert {printed_digits(form.strip("`"), exact=False).digits for form in forms.split()} == {digits}
    for old, new in updates:
        assert restyled(old, rational(printed_digits(new, exact=False).digits)) == new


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
