"""`rampcert audit`: a verdict on every claim."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from verify.audits.run import run_audit
from verify.certificate.model import Certificate
from verify.claims.files import listed
from verify.jobs.inputs import Claims, Files, load
from verify.parallel import Progress, silent


def audit(
    files: Files = (),
    *,
    claims: Claims = None,
    paper: str | Path | None = None,
    only: str | Sequence[str] = (),
    points: int | None = None,
    seed: int = 0,
    digits: int = 50,
    set: Mapping[str, object] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Certificate:
    """Check a paper, claim files or a manuscript, by default the bundled paper. `verify.save` writes the certificate.

    `claims` are mappings with the keys of a [[claim]], and are read as one more claim file.
    Claim files without a [paper] table see the names of `paper`. `only` picks ids by glob, and `points` is the number
    of admissible points on each random grid. The results do not depend on `jobs` or `scheduler`.
    """
    return run_audit(
        load(files, set, paper, claims),
        globs=tuple(listed(only)),
        points=points,
        seed=seed,
        digits=digits,
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )
