"""Every example in the README and the manual, run as a reader would run it.

A page is one session in an empty folder. A `console` block is run: each command must print the lines below it, in
order and apart from spacing, and end with the status in its `# exits N` comment, or 0. A block in a file's language is
saved under the last file name in the paragraph before it, and a later command must read it. Python is run too.
A block that nothing checks fails its page.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path

import pytest
from click import Context, Option, unstyle

import verify
from verify.audits.terminal import audit_lines
from verify.claims.printed import printed_digits
from verify.claims.restyle import restyled
from verify.cli.main import rampcert
from verify.formula.decimals import rational
from verify.kernel.facts import NAMED
from verify.paper import bundled

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL]
EXAMPLES = sorted((ROOT / "examples").rglob("README.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
SUFFIXES = {"toml": ".toml", "latex": ".tex", "csv": ".csv"}
MARKS = {"docs/guides/*": "slow", "*/claims.md": "slow", "*/section-6.md": "slow", "*/coq.md": "coq"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def blocks_of(page):
    """Each fenced block, as the paragraph before it, its language and its body."""
    text = text_of(page)
    return [(text[: found.start()].rstrip().split("\n\n")[-1], *found.groups()) for found in FENCE.finditer(text)]


def prose_of(page):
    return FENCE.sub("", text_of(page))


def shell(command, folder):
    """Run a command line in which `rampcert`, `pytest` and `python` are this checkout's."""
    python = shlex.quote(sys.executable)
    programs = {"rampcert": "-m verify", "pytest": "-m pytest", "python": ""}
    functions = "".join(f'{name}() {{ {python} {start} "$@"; }}; ' for name, start in programs.items())
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")}
    environment["PYTHONPATH"] = str(ROOT)
    line = ["sh", "-c", functions + command]
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace")


def shows(output, shown):
    """Whether the shown lines are lines of the output, in order. An ellipsis stands for any text."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    patterns = [".*".join(map(re.escape, " ".join(line.split()).split("…"))) for line in shown]
    return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)


def run_command(command, shown, folder):
    if command.startswith("pdflatex") and not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    status = re.search(r"# exits (\d+)$", command)
    done = shell(command, folder)
    assert done.returncode == (int(status[1]) if status else 0), (command, done.stdout, done.stderr)
    assert shows(done.stdout, shown), (command, done.stdout)


def reads(command, name):
    """Whether a command names the file or its folder, or is pytest and finds it unasked."""
    words = shlex.split(command, comments=True)
    found_by_pytest = words[0] == "pytest" and (name == "pyproject.toml" or fnmatch(name, "*.claims.toml"))
    return found_by_pytest or name in words or name.split("/")[0] in words


def check_setup(line):
    """Check a command that installs or builds, which a test cannot run, against the Makefile, CI or the package."""
    ci = text_of(".ci/run")
    match shlex.split(line, comments=True):
        case ["make", target]:
            assert re.search(rf"^{target}:", text_of("Makefile"), re.M), line
        case ["sudo", "apt-get", "install", *packages]:
            assert set(packages) <= set(re.split(r"[\s;]+", ci)), line
        case ["python3", "-m", "venv", ".venv", "&&", ".", ".venv/bin/activate"] | ["pip", "install", "."]:
            assert "rampcert" in tomllib.loads(text_of("pyproject.toml"))["project"]["scripts"]
        case _:
            pytest.fail(f"nothing checks {line!r}; put it in a console block")


def run_page(page, folder):
    unread = set()
    for paragraph, language, body in blocks_of(page):
        if language == "console":
            assert body.startswith("$ "), body
            for command, *shown in map(str.splitlines, re.split(r"^\$ ", body, flags=re.M)[1:]):
                run_command(command, shown, folder)
                unread = {name for name in unread if not reads(command, name)}
        elif language == "python":
            run_command(f"python -c {shlex.quote(body)}", [], folder)
        elif language == "sh":
            for line in body.splitlines():
                check_setup(line)
        elif language == "text":  # from the paper's audit, which takes too long to run here
            lines = audit_lines(verify.load(ROOT / "certificates/reference.json"), bundled())
            assert shows(unstyle("\n".join(lines)), body.splitlines()), body
        elif language == "yaml":  # a pre-commit hook
            run_command(re.search("entry: (.*)", body)[1], [], folder)
        else:
            names = re.findall(rf"`([\w./-]+\{SUFFIXES.get(language, '.')})`", paragraph)
            assert language in SUFFIXES and names, f"nothing checks this block: {body}"
            assert names[-1] not in unread, f"no command reads {names[-1]}"
            (folder / names[-1]).write_text(body, "utf-8")
            unread.add(names[-1])
    assert not unread, f"no command reads {unread}"


def session(page):
    marks = [getattr(pytest.mark, mark) for pattern, mark in MARKS.items() if fnmatch(name_of(page), pattern)]
    return pytest.param(page, id=name_of(page), marks=marks)


@pytest.mark.parametrize("page", [session(page) for page in PAGES if blocks_of(page)])
def test_a_page_runs_as_written(page, tmp_path):
    run_page(page, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "```json\n{}\n```",
        "No name.\n\n```toml\n```",
        "In `a.toml`:\n\n```toml\n```",
        "```sh\nrampcert audit\n```",
        "```console\n$ false\n```",
        "```console\n$ true  # exits 1\n```",
        "```console\n$ echo 12\n1\n```",
        "```python\nassert False\n```",
    ],
)
def test_a_wrong_or_unchecked_block_fails_its_page(text, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        run_page(tmp_path / "page.md", tmp_path)


@pytest.mark.parametrize("page", [*PAGES, *EXAMPLES], ids=name_of)
def test_links_and_inline_commands_lead_somewhere(page):
    prose = prose_of(page)
    assert not re.search(r"```|~~~", prose), "a block that the tests cannot see"
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(linked), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor
    for command, arguments in re.findall(r"`rampcert ([a-z]+)([^`]*)`", prose):
        assert set(re.findall(r"--[\w-]+", arguments)) <= options_of(command)
    for target in re.findall(r"`make ([\w-]+)`", prose):
        check_setup(f"make {target}")
    for path in re.findall(r"`((?:verify|tests|benchmarks|examples)/[\w./-]*)[^`]*`", prose):
        assert (ROOT / path).exists(), path


def test_only_the_example_that_test_examples_runs_has_blocks():
    assert [page.parent.name for page in EXAMPLES if blocks_of(page)] == ["gaussian-mechanism"]


def test_the_readme_links_to_every_page():
    assert [page for page in MANUAL if f"({name_of(page)})" not in text_of(README)] == []


def options_of(name):
    command = rampcert.get_command(Context(rampcert), name)
    return {parameter.opts[-1] for parameter in command.params if isinstance(parameter, Option)}


def test_the_tables_of_commands_and_options():
    _, commands, shared, *_ = text_of("docs/reference/commands.md").split("|---|\n")
    rows = re.findall(r"^\| \[?`([a-z]+)`.*\|(.*)\|$", commands, re.M)
    shared = set(re.findall(r"--[a-z]+", " ".join(re.findall(r"^\| (`--.*?) \|", shared, re.M))))
    names = rampcert.list_commands(Context(rampcert))
    assert {name: set(re.findall(r"--[\w-]+", own)) for name, own in rows} == {n: options_of(n) - shared for n in names}
    assert shared <= set().union(*map(options_of, names))


def test_the_table_of_fixed_facts():
    rows = re.findall(r"^\| (`.*?`) \| (.*) \|$", text_of("docs/reference/proofs.md").split("| Name | Fact |")[1], re.M)
    facts = [([f"fact.{name}" for name in re.findall("`(.*?)`", names)], said) for names, said in rows]
    assert sorted(id for ids, _ in facts for id in ids) == sorted(NAMED)
    for ids, said in facts:
        assert set(re.findall(r"`([^`]*[=<>][^`]*)`", said)) <= {NAMED[id].show for id in ids}


def test_the_forms_of_numbers_and_their_updates():
    page = text_of("docs/reference/manuscripts.md")
    rows = re.findall(r"^\| (`.*`) \| `(.*)` \|$", page, re.M)
    updates = re.findall(r"`(\S+)` becomes `(\S+)`", page)
    assert (len(rows), len(updates)) == (7, 5)
    for forms, digits in rows:
        assert {printed_digits(form.strip("`"), exact=False).digits for form in forms.split()} == {digits}
    for old, new in updates:
        assert restyled(old, rational(printed_digits(new, exact=False).digits)) == new


def test_the_table_of_ranges():
    rows = re.findall(r"^\| `(\w+)=(.*)` \| (.*) \|$", text_of("docs/reference/tables.md"), re.M)
    assert len(rows) == 4
    for name, values, listed in rows:
        lines = verify.format_tables(verify.table([f"2*{name}"], vary={name: values}), "csv").splitlines()
        assert [line.split(",")[0] for line in lines[1:]] == listed.split(", ")


@pytest.mark.slow
def test_the_table_of_sharp_factors(tmp_path):
    rows = re.findall(r"^\| `(.*)` \| (\d+\.\d+) \|", text_of("docs/paper/findings.md"), re.M)
    assert len(rows) == 9
    for arguments, factor in rows:
        run_command(f"rampcert sharp {arguments} --factor-only", [f"factor {factor}"], tmp_path)


@pytest.mark.parametrize(
    "path", [p for p in sorted((ROOT / "verify").rglob("*.py")) if b">>> " in p.read_bytes()], ids=lambda p: p.name
)
def test_examples_in_docstrings(path):
    failed, attempted = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert attempted
    assert not failed
