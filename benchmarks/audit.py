"""The default audit beside that of release 0.1.0, which is taken from git. Run it in a clone, on an idle machine.

The runs take turns, each in a fresh process with all cores. The median wall time of three counts.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
RELEASED = "a908401"


def seconds(source, arguments, folder):
    started, environment = time.monotonic(), os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-m", "verify", "audit", *arguments]
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert " claims: " in run.stdout, run.stderr
    return time.monotonic() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        released = Path(scratch) / "released"
        archive = subprocess.run(["git", "archive", RELEASED, "verify"], cwd=ROOT, capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(released, filter="data")
        runs = {
            "release 0.1.0": (released, []),
            "audit": (ROOT, []),
            "audit --set": (ROOT, ["--set", "c_b=eps*kappa/(gamma*B)"]),
        }
        rounds = [[seconds(*run, scratch) for run in runs.values()] for _ in range(3)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    for label, taken in zip(runs, times, strict=True):
        print(f"{label:14} {taken:5.1f} s  ratio {times[0] / taken:.2f}")
