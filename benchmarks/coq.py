"""Export the paper and have Coq check it; then the share of other proofs that Coq confirms. Wall time."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import verify

ROOT = Path(__file__).parents[1]
OTHERS = (
    "examples/gaussian-mechanism",
    "tests/data/inequalities/published.toml",
    "tests/data/inequalities/learning-theory.toml",
)

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        started = time.monotonic()
        found = verify.export(ROOT / "certificates/reference.json", coq=folder)
        exported = time.monotonic()
        subprocess.run(["make", "--silent"], cwd=folder, check=True)
        times = f"export {exported - started:.0f} s, Coq {time.monotonic() - exported:.0f} s"
        print(f"the paper: {len(found.theorems)} theorems, {len(found.left_out)} left out; {times}")
    for path in OTHERS:
        audit, started = verify.audit(ROOT / path, points=50), time.monotonic()
        checked = verify.recheck(audit, coq=True).coq
        total = len(checked.theorems) + len(checked.left_out)
        print(f"{path}: Coq confirms {len(checked.theorems)} of {total}; recheck {time.monotonic() - started:.0f} s")
        for id, reason in checked.left_out.items():
            print(f"  {id}: {reason}")
