"""Wall time and peak memory of whole commands, on small and large inputs. Run it on an idle machine.

Memory is the largest sum over the command's processes. An argument picks the runs whose text contains it.
"""

import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"
RUNS = """
    audit --certificate audit.json
    audit --jobs 1
    recheck audit.json
    diff audit.json audit.json
    report audit.json --out report.html
    explain theorem-5.1
    audit false-claims.toml --seed 41
    audit true-claims.toml --seed 41
    audit --only eq-15 --only corollary-1 --points 1000000
    audit --only eq-15 --only corollary-1 --points 10000000
    audit claims-20.toml
    audit claims-200.toml
    audit numbers-200.tex
    update numbers-200.tex
    eval c_b_tail --set sigma=0.7
    eval A_n_tilde --set sigma=0.7 --digits 10000
    table --standalone
    table c_b A_n --rows rows-5000.csv --format csv
    table c_b A_n --rows rows-50000.csv --format csv
    sharp theorem-3.1.deletion --factor-only
    sharp theorem-3.1.deletion
    sharp theorem-3.1.deletion --set tau=2
    sharp theorem-4.1.growth --set r=2
    sharp theorem-4.1.scalar
    sharp corollary-1
    experiments --settings 4 --repetitions 4 --seed 5
    experiments --settings 4 --repetitions 40 --seed 5
    experiments --settings 0-3
    experiments --certificate experiments.json
    recheck experiments.json
"""


def prepare(folder):
    for file in ("false-claims.toml", "true-claims.toml"):
        (folder / file).write_bytes((DATA / file).read_bytes())
    claim = '[[claim]]\nid = "c{0}"\nsetting = "isotropic"\nassume = "witness"\nshow = "E >= {0}*c_b*beta^2"\n'
    for count in (20, 200):
        (folder / f"claims-{count}.toml").write_text("".join(claim.format(i + 2) for i in range(count)))
    prose = r"A line of a paper, with $x^2 + \alpha$ and some \emph{words} between its numbers. " * 10
    marks = ["{kappa}{0.0863}", r"{c_b}{1.08\times10^{-2}}", "{A_n}{1.00}"]  # the last is wrong
    lines = (rf"{prose}\rampcert[n={100 + i}]{marks[i % 3]}" for i in range(200))
    (folder / "numbers-200.tex").write_text("\n".join(lines))
    for count in (5000, 50_000):
        rows = (f"{1 + i / count:.6f},{100 + i}\n" for i in range(count))
        (folder / f"rows-{count}.csv").write_text("sigma,n\n" + "".join(rows))


def measure(line, folder):
    started, peak, quiet = time.monotonic(), 0, subprocess.DEVNULL
    run = psutil.Popen([sys.executable, "-m", "verify", *shlex.split(line)], cwd=folder, stdout=quiet, stderr=quiet)
    while True:
        with suppress(psutil.TimeoutExpired):
            status = run.wait(0.05 if time.monotonic() < started + 2 else 0.3)
            return time.monotonic() - started, peak, status
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in (run, *run.children(recursive=True))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        for line in map(str.strip, RUNS.strip().splitlines()):
            if any(word in line for word in sys.argv[1:] or [""]):
                seconds, peak, status = measure(line, scratch)
                print(f"{seconds:7.2f} s {peak / 2**20:5.0f} MiB  status {status}  {line}", flush=True)
