"""`rampcert experiments`: rerun Section 6, and certify the optimisation gaps."""

import hashlib
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec import structs

from verify.certificate.fits import Case, Experiment
from verify.certificate.model import Certificate, Inputs
from verify.certificate.storage import certify
from verify.certificate.writing import FIT, TREES, is_stream, require_writable, write
from verify.errors import InputError
from verify.jobs.inputs import overrides_for
from verify.paper import bundled
from verify.paper.experiments.case import model_of, sample_of, seed_of
from verify.paper.experiments.design import cases, design
from verify.paper.experiments.fitted_claims import claims_at
from verify.paper.experiments.population import Definitions, on_sphere
from verify.paper.experiments.printed_figures import Findings
from verify.paper.experiments.tree_file import record_name, tree_file
from verify.paper.experiments.trials import TrialMeasurements, measure, pack, unpack
from verify.parallel import Progress, silent, workers

MAX_REPETITIONS = 500
UNFINISHED = "experiments-unfinished"
SPARE = 1e-14  # Stated bounds leave room for another machine's rounding in the replay.


@dataclass(frozen=True)
class _Task:
    case: Case
    repetition: int
    seed: int

    def file(self, folder: Path) -> Path:
        """Where the finished trial waits. The name covers all that the trial depends on."""
        versions = [version(package) for package in ("rampcert", "numpy", "scipy")]
        return folder / hashlib.sha256(msgspec.json.encode([self, versions])).hexdigest()[:32]

    def run(self, definitions: Definitions, saved: bytes) -> tuple[bytes, TrialMeasurements]:
        """The packed trial and its measurements. A saved trial is measured like a new one, and redone if damaged."""
        sample = sample_of(self.case, self.seed, self.repetition)
        measured = partial(measure, self.case, self.repetition, sample, definitions=definitions, spare=SPARE)
        with suppress(InputError):
            return saved, measured(unpack(saved))
        from verify.paper.experiments.fitting import run_trial

        trial = run_trial(self.case, seed_of(self.case, self.seed, self.repetition), sample)
        return pack(trial), measured(trial)


def experiments(
    *,
    settings: Iterable[int] | None = None,
    repetitions: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    trees: str | Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Certificate:
    """Fit the paper's five methods, compare its printed figures, and bound each robust-ramp fit's gap ρ.

    The defaults are the paper's: all 22 settings, 20 repetitions and its seed. `trees` names the file that `recheck`
    needs to replay the gaps: for a certificate saved as NAME.json, it is NAME.trees.zip. Until it is written, finished
    fits wait in a folder beside it, and the same call resumes from them. Without `trees`, nothing is written.
    """
    started, overrides = time.monotonic(), overrides_for(bundled(), set)
    seed = design().seed if seed is None else seed
    repetitions = design().repetitions if repetitions is None else repetitions
    if not 1 <= repetitions <= MAX_REPETITIONS:
        raise InputError(f"--repetitions must be between 1 and {MAX_REPETITIONS}")
    if not 0 <= seed < 2**63:
        raise InputError("--seed must be between 0 and 2^63 - 1")
    settings = None if settings is None else list(settings)
    chosen, definitions = cases(settings, overrides), Definitions.of(overrides)
    trial_point = on_sphere(chosen[0], model_of(chosen[0]).direction)
    claims_at([trial_point], seed, definitions)  # so that a bad --set fails now, and not after the fits

    tasks = [_Task(case, repetition, seed) for case in chosen for repetition in range(repetitions)]
    files = _resume_files(tasks, Path(trees)) if trees else []
    records, measured = zip(*_run(tasks, files, definitions, jobs, scheduler, progress), strict=True)
    fitted = [(task.case, fit) for task, found in zip(tasks, measured, strict=True) for fit in found.fits]
    fits = tuple(fit for case, fit in fitted if not case.control)
    control = tuple(fit for case, fit in fitted if case.control)
    experiment = Experiment(repetitions=repetitions, cases=chosen, control=control)
    figures, uncompared = Findings(experiment, fits, seed, definitions).figures()
    claims = claims_at([point for found in measured for point in found.points], seed, definitions)
    if trees:  # Last of all, so that an interruption up to here loses no fit.
        named = {record_name(task.case, task.repetition): record for task, record in zip(tasks, records, strict=True)}
        write(Path(trees), TREES, tree_file(named))
        _discard(files)
    return certify(
        "experiments",
        bundled(),
        Inputs(set=overrides, seed=seed),
        started,
        results=(*figures, *claims),
        unstated=design().unstated,
        experiment=structs.replace(experiment, uncompared=uncompared),
        fits=fits,
    )


def _resume_files(tasks: list[_Task], trees: Path) -> list[Path]:
    """A file beside `trees` for each task, or none if that is a stream. Raises InputError unless all can be written."""
    require_writable(trees, TREES)
    files = [] if is_stream(trees) else [task.file(trees.parent / UNFINISHED) for task in tasks]
    for file in files:
        require_writable(file, FIT)
    return files


def _run(
    tasks: list[_Task],
    files: list[Path],
    definitions: Definitions,
    jobs: int,
    scheduler: str | None,
    progress: Progress,
) -> list[tuple[bytes, TrialMeasurements]]:
    """Each task's packed trial and its measurements. `files`, if there are any, keep the trials as they finish."""
    calls = (partial(task.run, definitions, _saved(files[i]) if files else b"") for i, task in enumerate(tasks))
    with workers(jobs, scheduler) as pool:
        return pool.map(
            calls,
            lambda done, i: progress(done, len(tasks), f"setting {tasks[i].case.setting}"),
            save=(lambda i, result: write(files[i], FIT, result[0])) if files else None,
        )


def _saved(file: Path) -> bytes:
    """Empty if there is none. Another run in the same folder may discard it at any moment."""
    with suppress(OSError):
        return file.read_bytes()
    return b""


def _discard(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
    for folder in {file.parent for file in files}:
        with suppress(OSError):  # Another run's fits may be waiting there.
            folder.rmdir()
