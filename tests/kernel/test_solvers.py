import io
import runpy
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from verify.errors import InternalError
from verify.kernel import worker
from verify.kernel.child import Child, Service
from verify.kernel.rules import obligations
from verify.kernel.solvers import CORE, Solver

WORKER = "verify.kernel.worker"
# Twelve pigeons in eleven holes: no solver settles it quickly.
HOLES = [f"p{i}" for i in range(12)]
HARD = "".join(
    f"(declare-const {p} Real)(assert (or {' '.join(f'(= {p} {h}.0)' for h in range(11))}))" for p in HOLES
) + "(assert (distinct {}))".format(" ".join(HOLES))


@pytest.mark.parametrize("name", ["z3", "cvc5"])
def test_effort_is_limited_and_a_stuck_solver_is_replaced(lemma, name):
    service = Service(name, WORKER, seconds=30)
    assert service.ask(f"0 1 {HARD}") == "unknown"
    service.seconds = 0.2
    assert service.ask(f"0 400000 {HARD}") == "stuck"
    service.seconds = 30
    (obligation,) = obligations(lemma("x^2 + 1 >= 2*x").statement, (), {})
    assert Solver(service, (2,)).confirms(obligation)
    service.stop()
    service.stop()  # with no child


def test_a_solver_that_is_not_installed_is_named():
    with pytest.raises(InternalError, match="yices does not start"):
        Child("yices", WORKER)


def test_a_plain_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "from verify.kernel.solvers import solver\nprint(solver('z3').service.ask('0 1 (assert false)'))"
    )
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("unsat\n", "")


def test_a_crash_leaves_the_step_open_but_a_kill_gives_no_result():
    crashed, killed = Child("z3", WORKER), Child("z3", WORKER)
    assert crashed.ask("0 1 (assert", seconds=30) == "stuck"
    killed.solver.kill()
    with pytest.raises(InternalError, match="was killed"):
        killed.ask("0 1 (assert false)", seconds=30)
    crashed.stop()
    killed.stop()


def test_a_busy_solver_does_not_outlive_a_killed_parent():
    script = f"""
from verify.kernel.child import Child
child = Child("cvc5", "{WORKER}")
print("0 400000 {HARD}", file=child.process.stdin, flush=True)
print("asked", flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    _, alive = psutil.wait_procs(children, timeout=30)
    assert len(children) >= 2 and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


def test_a_solver_that_is_stuck_is_not_asked_again(lemma):
    (obligation,) = obligations(lemma("x^2 + 1 >= 2*x").statement, (), {})
    stuck = Solver(SimpleNamespace(ask=lambda question: "stuck"), (2, 20))
    assert [*stuck.answers(obligation, stuck.efforts)] == ["stuck"]


def test_a_child_that_has_gone_takes_no_time():
    child = Child("z3", WORKER)
    child.stop()
    assert child._processor_time() == 0


def run_worker(monkeypatch, lines, *arguments):
    """In this process, where its coverage is measured."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["worker", *arguments])
    monkeypatch.setattr("sys.stdin", io.StringIO(lines))
    runpy.run_path(worker.__file__, run_name="__main__")


@pytest.mark.parametrize("name", ["z3", "cvc5"])
def test_the_worker_answers_each_line(monkeypatch, capsys, name):
    run_worker(monkeypatch, f"0 1 (assert false)\n1 1 (assert true)\n0 1 {HARD}\n", name)
    assert capsys.readouterr().out.splitlines()[1:] == ["= unsat", "= sat", "= unknown"]


def test_z3_names_the_assertions_that_suffice(monkeypatch, capsys):
    linear = "(declare-const x Real)(assert (> x 1.0))(assert (> x (- 5.0)))(assert (< x 0.0))"
    quartic = "(declare-const x Real)(assert (< (+ (* x x x x) (* (- 4.0) x) 3.0) 0.0))"
    run_worker(monkeypatch, "".join(f"{CORE} 1 {p}\n" for p in (linear, quartic, "(assert true)", HARD)), "z3")
    answers = [sorted(line.split()[1:]) for line in capsys.readouterr().out.splitlines()[1:]]
    assert answers == [["0", "2", "unsat"], ["0", "unsat"], ["sat"], ["unknown"]]


def test_the_guard_ends_its_solver_when_its_input_ends(monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]) as solver:
        run_worker(monkeypatch, "", "guard", str(solver.pid))
        assert solver.wait(30)
