"""A solver in a child process, which starts once, is stopped if it is stuck, and does not outlive this process.

cvc5 lets no other Python thread run while it works, so the child cannot watch itself. This process watches its
processor time, and a second child, the guard, ends it when this process ends.
"""

import atexit
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Lock, Thread

import psutil

from verify.errors import InternalError

KILLED = (-9, -15)  # the exit statuses after SIGKILL and SIGTERM
POLL = 0.1  # seconds between two looks at the solver's processor time


class NotInstalledError(InternalError):
    """A child process does not start."""


@dataclass
class Service:
    """Answers from a child process, which is replaced when it is stuck. Each question is asked once."""

    name: str
    module: str  # it prints its process id, and then '= ANSWER' for each line that it reads
    seconds: float  # of processor time for one question: the backstop, far above the solver's own limit of work
    # By the process that started it, and under a lock: whoever shared a child could read another's answer.
    _children: dict[int, "Child"] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)
    _answers: dict[str, str] = field(default_factory=dict)

    def ask(self, question: str) -> str:
        """The child's answer to one line, or "stuck"."""
        with self._lock:
            try:
                if question not in self._answers:
                    if os.getpid() not in self._children:
                        self._children[os.getpid()] = Child(self.name, self.module)
                        atexit.register(self.stop)
                    self._answers[question] = self._children[os.getpid()].ask(question, self.seconds)
            finally:
                if self._answers.get(question, "stuck") == "stuck":  # or interrupted, with an answer still to come
                    self.stop()
        return self._answers[question]

    def stop(self) -> None:
        """End this process's child, if it has one. The next question starts another."""
        if child := self._children.pop(os.getpid(), None):
            child.stop()


class Child:
    """One running solver, with its guard and the thread that reads its answers."""

    def __init__(self, name: str, module: str) -> None:
        self.name = name
        self.process = _started(module, name, stdout=PIPE)
        assert self.process.stdout
        pid = self.process.stdout.readline().strip()  # on Windows, `process` is only a launcher
        if not pid.isdigit():
            self.process.kill()
            self.process.communicate()
            raise NotInstalledError(f"{name} does not start; reinstall rampcert with its dependencies")
        self.solver = psutil.Process(int(pid))
        self.guard = _started("verify.kernel.worker", "guard", pid, stdout=DEVNULL)
        self.lines: SimpleQueue[str] = SimpleQueue()
        self.reader = Thread(target=self._read, args=[self.process.stdout], daemon=True)
        self.reader.start()

    def ask(self, question: str, seconds: float) -> str:
        """The answer. Or "stuck", after a crash or so much processor time; the child must then be stopped."""
        limit = self._processor_time() + seconds
        with suppress(OSError):  # it has died, as the reader will say
            print(question, file=self.process.stdin, flush=True)
        while self._processor_time() <= limit:
            with suppress(Empty):
                line = self.lines.get(timeout=POLL)
                if not line and self.process.wait() in KILLED:
                    raise InternalError(
                        f"the {self.name} process was killed, so the run has no result. Is memory short?"
                    )
                return line.removeprefix("= ").strip() if line.startswith("= ") else "stuck"
        return "stuck"

    def stop(self) -> None:
        """End the solver and its guard, and wait for them."""
        self.guard.kill()
        self.process.kill()
        self.reader.join()
        self.guard.communicate()
        self.process.communicate()

    def _processor_time(self) -> float:
        with suppress(psutil.NoSuchProcess):
            times = self.solver.cpu_times()
            return float(times.user + times.system)
        return 0

    def _read(self, output: Iterable[str]) -> None:
        for line in output:
            self.lines.put(line)
        self.lines.put("")


def _started(module: str, *args: str, stdout: int) -> "Popen[str]":
    """Start a module as a script that finds this very package, hashes alike in every run, and has no SYMPY_*."""
    root = Path(__file__).parents[2]
    path = os.pathsep.join([str(root), *filter(None, [os.environ.get("PYTHONPATH")])])
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("SYMPY_")}
    environment = inherited | {"PYTHONPATH": path, "PYTHONHASHSEED": "0"}
    script = root.joinpath(*module.split(".")).with_suffix(".py")  # -m would load the package, which no solver needs
    command = [sys.executable, "-P", str(script), *args]
    return Popen(command, stdin=PIPE, stdout=stdout, stderr=DEVNULL, text=True, env=environment)
