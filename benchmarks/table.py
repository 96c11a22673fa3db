"""`rampcert table` against plain scripts in PARI/GP and mpmath, and `rampcert eval kappa` against importing SymPy.

Every figure is the CPU time of a whole process: starting, reading, computing and printing to a file, and for rampcert
also writing a new certificate. Neither script is rigorous. The two sides run in turn, and the least of five counts.
Python may keep its bytecode, as in any installation; nothing else lasts from one run to the next.

    python benchmarks/table.py
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RAMPCERT = [sys.executable, "-m", "verify"]
ENVIRONMENT = {key: x for key, x in os.environ.items() if key not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")}
FORMULAS = ["F(gamma, nu, v)", "dF_dnu(gamma, nu, v)", "dF_dv(gamma, nu, v)"]

# The textbook closed form, with no guard digits and each of Φ and φ computed once for each end.
PEER = """
import csv, sys
from mpmath import mp, mpf, ncdf, npdf, nstr, sqrt

mp.dps = digits = int(sys.argv[2])
rows = csv.reader(open(sys.argv[1]))
print(",".join([*next(rows), "F", "dF_dnu", "dF_dv"]))
for row in rows:
    gamma, nu, v = map(mpf, row)
    s = sqrt(v)
    z0, z1 = -nu / s, (gamma - nu) / s
    P0, P1, p0, p1 = ncdf(z0), ncdf(z1), npdf(z0), npdf(z1)
    values = s / gamma * (z1 * P1 + p1 - z0 * P0 - p0), (P0 - P1) / gamma, (p1 - p0) / (2 * gamma * s)
    print(",".join([*row, *(nstr(x, digits) for x in values)]))
"""

# The same in PARI/GP, for the file that ROWS names.
GP_PEER = """
default(realprecision, 50);
root2 = sqrt(2); peak = 1 / sqrt(2 * Pi);
rows = readstr("ROWS");
print(rows[1], ",F,dF_dnu,dF_dv");
{
for (i = 2, #rows,
  [g, nu, v] = eval(Str("[", rows[i], "]"));
  s = sqrt(v); z0 = -nu / s; z1 = (g - nu) / s;
  P0 = erfc(-z0 / root2) / 2; P1 = erfc(-z1 / root2) / 2;
  p0 = peak * exp(-z0^2 / 2); p1 = peak * exp(-z1^2 / 2);
  F = s / g * (z1 * P1 + p1 - z0 * P0 - p0);
  printf("%s,%.50g,%.50g,%.50g\\n", rows[i], F, (P0 - P1) / g, (p1 - p0) / (2 * g * s)));
}
quit
"""


def cpu_seconds(command: list[str]) -> float:
    """The CPU time of a command, run in a new folder."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder, Path(folder, "output").open("wb") as output:
        before = used()
        subprocess.run(command, check=True, stdout=output, stderr=subprocess.DEVNULL, cwd=folder, env=ENVIRONMENT)
        return used() - before


def race(name: str, ours: list[str], peer: list[str], target: float) -> float:
    """Print the times of both commands and their ratio, and return ours."""
    mine, theirs = map(min, zip(*((cpu_seconds(ours), cpu_seconds(peer)) for _ in range(5)), strict=True))
    print(f"{name}: {mine:.2f} s against {theirs:.2f} s, {theirs / mine:.2f} times as fast (target {target})")
    return mine


def write_rows(path: Path, count: int) -> None:
    """Write a CSV file of random values of gamma, nu and v."""
    draw = random.Random(1).uniform
    lines = (f"{draw(0.2, 3):.4f},{draw(-2, 4):.4f},{draw(0.05, 4):.4f}\n" for _ in range(count))
    path.write_text("gamma,nu,v\n" + "".join(lines))


def race_gp(table: list[str], rows: Path) -> None:
    """Race the table against PARI/GP, if that is installed."""
    if not (gp := shutil.which("gp")):
        print("50,000 rows against PARI/GP: skipped, as gp is not installed")
        return
    write_rows(rows, 50_000)
    script = rows.with_name("peer.gp")
    script.write_text(GP_PEER.replace("ROWS", rows.as_posix()))
    race("50,000 rows, 50 digits, against PARI/GP", table, [gp, "-q", "-f", "-s", "200M", str(script)], 1.5)


def main() -> None:
    """Run and print each race."""
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        table = [*RAMPCERT, "table", *FORMULAS, "--rows", str(rows), "--format", "csv", "--jobs", "1"]
        race_gp(table, rows)
        seconds = {}
        for count, digits, target in ((20_000, 50, 2), (2_000, 1000, 2.5)):
            write_rows(rows, count)
            peer = [sys.executable, "-c", PEER, str(rows), str(digits)]
            seconds[count] = race(f"{count:,} rows, {digits} digits", [*table, f"--digits={digits}"], peer, target)
        write_rows(rows, 20_000)
        race("20,000 rows, 50 digits, as LaTeX", [*table, "--format=latex"], [*peer[:-1], "50"], 2)
        write_rows(rows, 80_000)
        print(f"4 times the rows: {cpu_seconds(table) / seconds[20_000]:.2f} times the time")
    race("eval kappa, against importing SymPy", [*RAMPCERT, "eval", "kappa"], [sys.executable, "-c", "import sympy"], 1)


if __name__ == "__main__":
    main()
