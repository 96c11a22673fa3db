import errno
import os
import shlex
import signal
import subprocess
import sys
from decimal import Decimal
from functools import partial
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from verify.cli.main import COMMANDS, rampcert


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(rampcert, [*map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example(run, command):
    assert f"rampcert {command}" in run(command, "--help").stdout.partition("Example")[2]


def test_eval_prints_a_line_for_each_formula(run):
    assert run("eval", "kappa", "-1/3", "--digits", "3").stdout == "kappa = 0.0863\n-1/3 = -0.333\n"


def test_eval_loads_no_heavy_library():
    script = "import sys, verify.cli.eval as e; e.evaluate(['kappa']); print({'sympy', 'numpy', 'z3'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "body",
    [
        'setting = "general"\nassume = ["local"]\nshow = "R - R0 >= 2*c_b*beta^2"',
        'setting = "isotropic"\nassume = ["sphere"]\nshow = "R >= R_star"',
        'real = ["x"]\ndefine = { "f(m)" = "m^2 - c", c = "1e-30" }\nshow = "x > 5 or f(x) + 1 >= 1"',
    ],
)
def test_the_printed_eval_line_shows_the_failure(run, claim_file, body):
    audited = run("audit", claim_file(body))
    assert audited.exit_code == 1
    (line,) = (line for line in audited.stdout.splitlines() if "rampcert eval" in line)
    left, right = (Decimal(row.split()[-1]) for row in run(*shlex.split(line)[1:]).stdout.splitlines())
    assert left < right


def test_runs_in_one_folder_keep_their_own_certificates(run):
    named = {run("audit", "--only", "printed.kappa").stderr.split()[-1] for _ in range(2)}
    assert {Path(path) for path in named} == set(Path("certificates/runs").iterdir())
    assert len(named) == 2


def test_a_certificate_never_replaces_a_file_of_another_kind(run, claim_file):
    path = claim_file('show = "1 > 0"')
    assert run("audit", path, "--certificate", path).exit_code == 2
    assert "show" in path.read_text().splitlines()[2]


def test_a_full_disk_keeps_the_old_certificate_and_passes_nothing(run, monkeypatch):
    def half_written(path, content):
        path.write_text("{")
        raise OSError(errno.ENOSPC, "No space left on device")

    arguments = "audit", "--only", "printed.kappa", "--certificate", "c.json"
    run(*arguments)
    old = Path("c.json").read_bytes()
    monkeypatch.setattr(Path, "write_bytes", half_written)
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert [path.read_bytes() for path in Path().iterdir()] == [old]


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_nothing_behind(tmp_path, stop):
    command = [sys.executable, "-m", "verify", "audit", "--only", "lemma-1.*", "--points", "3000000", "--jobs", "2"]
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIGINT as ignored
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heeding
    ) as process:
        process.stderr.readline()
        children = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if stop == "SIGINT" else os.kill)(process.pid, getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()  # the pipe closes once every child has gone
    assert children
    assert process.returncode != 0
    assert not list(tmp_path.iterdir())


def test_a_formula_that_starts_with_a_minus_sign_is_no_option(run):
    assert run("eval", "-phi(1)", "--digits", "3").stdout == "-phi(1) = -0.242\n"
    assert "Example" in run("eval", "-h").stdout


def test_a_crash_does_not_exit_like_a_refutation():
    script = "import verify.cli.main as m; m.rampcert = lambda **_: 1/0; m.main()"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 4


def test_output_is_utf_8_whatever_the_locale(claim_file):
    command = [sys.executable, "-m", "verify", "explain", claim_file('title = "gamma, or γ"\nshow = "1 > 0"')]
    assert "γ" in subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"}).decode()


@pytest.mark.skipif(os.name != "posix", reason="uses a pipe")
def test_a_closed_pipe_does_not_exit_like_a_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "verify", "eval", "1"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_disk_behind_the_output_is_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "verify", "eval", "1"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (4, 1)


def test_an_id_after_the_file_is_understood_or_explained(run, claim_file):
    path = claim_file('show = "1 > 0"')
    assert run("explain", path, "c").stdout == run("explain", "c", path).stdout != ""
    assert "id before the file" in run("sharp", path, "c").stderr
