"""`rampcert sharp`: the best constant in a claim, and which hypotheses the claim needs."""

from collections.abc import Callable, Mapping
from pathlib import Path

from verify.certificate.model import Certificate, Result
from verify.claims.paper import is_manuscript
from verify.errors import InputError
from verify.jobs.inputs import Claims, Files, load, paths_of
from verify.parallel import Progress, silent
from verify.sharpness.run import BUDGET, run_sharp


def sharp(
    id: str,
    files: Files = (),
    *,
    claims: Claims = None,
    paper: str | Path | None = None,
    digits: int = 12,
    set: Mapping[str, object] | None = None,
    constant: str = "",
    budget: int = BUDGET,
    factor_only: bool = False,
    ranges: bool = False,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
    on_factor: Callable[[Result], None] = lambda result: None,
) -> Certificate:
    """Enclose the largest t with left ≥ t·right in a claim, at its paper's defaults as `set` changes them.

    With `constant`, t multiplies only the terms that have that name as a factor. If `budget` operations do not give
    `digits` digits, the enclosure is wider and `sharpness.reached` is false. Unless `factor_only`, `on_factor` gets
    the result so far, and a search over all parameters follows: for the tightest point, and without each hypothesis
    in turn, which with `ranges` include the setting's.

    >>> sharp("corollary-1", digits=4, factor_only=True).results[0].factor
    Enclosure(lower='1.224509', upper='1.224523')
    """
    paths = paths_of(files)
    if any(map(is_manuscript, paths)):
        raise InputError("sharp takes claim files or a paper, and not a manuscript")
    library = load(paths, set, paper, claims)
    return run_sharp(
        id,
        library.paper,
        digits=digits,
        overrides=dict(library.overrides),
        constant=constant,
        budget=budget,
        factor_only=factor_only,
        ranges=ranges,
        seed=seed,
        jobs=jobs,
        progress=progress,
        on_factor=on_factor,
    )
