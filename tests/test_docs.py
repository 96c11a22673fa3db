import doctest
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from click import unstyle

import verify
from verify.audits.terminal import audit_lines
from verify.paper import bundled

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = {"rampcert": "verify", "pytest": "pytest"}


def status_of(session, folder):
    """Run its first line, which must print each of the others."""
    command, *shown = session.splitlines()
    program, *arguments = shlex.split(command)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")}
    line = [sys.executable, "-m", MODULES[program], *arguments]
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert all(expected in done.stdout for expected in shown), (command, done.stdout, done.stderr)
    return done.returncode


def test_the_tutorial_runs_as_written(tmp_path):
    statuses, claims = [], {}
    for kind, body in re.findall(r"```(toml|console)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S):
        if kind == "toml":
            # A claim that is shown again replaces the one with its id.
            claims |= {claim.split('"')[1]: f"[[claim]]{claim}" for claim in body.split("[[claim]]")[1:]}
            (tmp_path / "slope.claims.toml").write_text("".join(claims.values()))
        for session in body.split("$ ")[1:]:
            statuses.append(status_of(session, tmp_path))
    assert statuses == [1, 0, 0, 0, 0, 0, 0, 0, 1, 1]


def test_the_readme_shows_real_output(tmp_path):
    blocks = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", PAGES[0].read_text("utf-8"), re.S)))
    audit = map(unstyle, audit_lines(verify.load(ROOT / "certificates/reference.json"), bundled()))
    assert set(blocks["text"].splitlines()) <= set(audit)
    (tmp_path / "mine.toml").write_text(blocks["toml"])
    assert status_of(blocks["console"].removeprefix("$ "), tmp_path) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


@pytest.mark.parametrize(
    "path", [p for p in sorted((ROOT / "verify").rglob("*.py")) if b">>> " in p.read_bytes()], ids=lambda p: p.name
)
def test_examples_in_docstrings(path):
    failed, attempted = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert attempted
    assert not failed
