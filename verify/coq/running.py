"""Running Coq on a project, until all that is left of it is checked."""

import os
import re
import shutil
import subprocess
from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.claims.paper import Paper
from verify.coq.contents import Contents, Theorem
from verify.coq.project import Project, project
from verify.errors import InputError, InternalError

INSTALL = (
    "Install Coq 8.16 with Coquelicot and Interval, and make. On Debian 12:\n"
    "  sudo apt-get install coq libcoq-coquelicot libcoq-interval make"
)
_PROBE = "From Coquelicot Require Coquelicot. From Interval Require Tactic.\n"
_STEERING = ("MAKEFLAGS", "GNUMAKEFLAGS", "MFLAGS", "MAKEFILES", "COQC")  # with these, make may succeed without Coq
_FAILED = re.compile(r"\*\*\* \[.*?(\w+\.v)o\]")


@dataclass(frozen=True)
class Checked:
    """What Coq made of a project."""

    theorems: tuple[Theorem, ...]  # Coq has checked each of these
    refused: Mapping[str, str]  # by a result's id, Coq's message
    points_refused: Mapping[str, str]


def lacking() -> str:
    """What this machine lacks to run Coq, or nothing."""
    for program in ("coqc", "make"):
        if not shutil.which(program):
            return f"{program} is not on the PATH"
    with TemporaryDirectory() as folder:
        Path(folder, "Probe.v").write_text(_PROBE, encoding="utf-8")
        probe = subprocess.run(["coqc", "-q", "Probe.v"], cwd=folder, capture_output=True, check=False)
    return "Coq does not find Coquelicot and Interval" if probe.returncode else ""


def require_coq() -> None:
    """Raise InputError, with how to install them, unless Coq, its two libraries and make are present."""
    if fault := lacking():
        raise InputError(f"{fault}. {INSTALL}")


def checked(contents: Contents, paper: Paper, folder: Path, jobs: int) -> Checked:
    """Have Coq check the contents in a scratch folder. What it refuses is left out, with all that rests on it."""
    failed: dict[str, str] = {}
    while True:
        for item in contents.items.values():
            if reasons := [failed[need] for need in item.needs if need in failed]:
                failed[item.name] = reasons[0]
        lost = [theorem for theorem in contents.theorems if theorem.item in failed]
        refused, points = ({t.id: failed[t.item] for t in lost if t.is_point is kind} for kind in (False, True))
        theorems = tuple(t for t in contents.theorems if t.id not in refused and t.item not in failed)
        current = project(contents, paper, theorems, {})  # with a new warning, Coq would check everything again
        if (built := _make(current, folder, jobs)).returncode == 0 and (folder / "Theorems.vo").exists():
            return Checked(theorems, refused, {id: why for id, why in points.items() if id not in refused})
        if not (more := dict(_refusals(current, built.stdout))):
            raise InternalError(f"Coq did not build the project. {INSTALL}\n{built.stdout[-1500:]}")
        failed |= more


def _make(current: Project, folder: Path, jobs: int) -> "subprocess.CompletedProcess[str]":
    """Write the files that have changed, and run make."""
    for name, text in current.files.items():
        if not (path := folder / name).exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
    environment = {key: value for key, value in os.environ.items() if key not in _STEERING}
    return subprocess.run(
        ["make", "--silent", "--keep-going", f"--jobs={jobs}"],
        cwd=folder,
        env=environment | {"LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def _refusals(current: Project, output: str) -> Iterator[tuple[str, str]]:
    """The item at which each file of proofs stopped, with Coq's message; all of its items, if there is no place."""
    for file in current.places.keys() & _FAILED.findall(output):
        places = current.places[file]
        error = re.search(rf'^File "\./{file}", line (\d+),.*\nError:\s*((?:.|\n(?!make|File))*)', output, re.MULTILINE)
        if error and (index := bisect([line for line, _ in places], int(error[1]))):
            message = " ".join(error[2].split())
            yield places[index - 1][1], message if len(message) < 120 else f"... {message[-116:]}"
        else:
            yield from ((name, "it stopped without a message") for _, name in places)
