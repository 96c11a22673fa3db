"""What the commands share: options, progress, and naming the certificate."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from verify.claims.files import listed
from verify.claims.scope import signature
from verify.claims.setting import assignments
from verify.errors import located

if TYPE_CHECKING:
    from verify.certificate.model import Certificate
    from verify.parallel import Progress


def _all_cores() -> int:
    from verify.parallel import cores

    return cores()


def _certificate_path(context: click.Context, _option: click.Parameter, given: Path | None) -> Path:
    """The place for the certificate, which is refused before the run if it cannot take one."""
    from verify.certificate.storage import new_path
    from verify.certificate.writing import CERTIFICATE, require_writable

    path = given or new_path(str(context.command.name))
    with located("--certificate" if given else "without --certificate"):
        require_writable(path, CERTIFICATE)
    return path


set_option = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="NAME=FORMULA",
    callback=lambda _context, _option, values: assignments(values),
    help="Fix a variable or replace a definition. Repeatable.",
)
paper_option = click.option(
    "--paper",
    metavar="PATH",
    is_eager=True,  # --appendix-source needs it
    help="A paper's folder or file, or a claim file, whose names are meant. Default: the bundled paper.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    default=_all_cores,
    metavar="J",
    help="Worker processes. Default: all cores.",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask cluster.")
certificate_option = click.option(
    "--certificate",
    "certificate_path",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_certificate_path,
    help="Where to write the certificate; it replaces only another. Default: a new file in certificates/runs/.",
)


def seed_option(of: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The option --seed, whose help says what it is the seed of."""
    seeds = click.IntRange(0, 2**63 - 1)
    return click.option("--seed", type=seeds, default=0, metavar="S", help=f"Seed of {of}. Default: 0.")


@contextmanager
def progress(activity: str) -> Iterator["Progress"]:
    """Give a callback that shows progress on standard error: a bar on a terminal, elsewhere a line for each tenth."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    last = TextColumn("{task.fields[last]}", markup=False)
    columns = activity, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), last
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(activity, total=None, last="")

        def report(done: int, total: int, label: str) -> None:
            bar.update(task, completed=done, total=total, last=label)
            if not console.is_terminal and 10 * done // total > 10 * (done - 1) // total:
                click.echo(f"{activity}: {done}/{total}", err=True)

        yield report


@contextmanager
def late_progress(activity: str) -> Iterator["Progress"]:
    """`progress` for a job that is often over at once: it starts only after two seconds."""
    started, shown = time.monotonic(), list["Progress"]()
    with ExitStack() as stack:

        def report(done: int, total: int, label: str) -> None:
            if time.monotonic() > started + 2:
                if not shown:
                    shown.append(stack.enter_context(progress(activity)))
                shown[0](done, total, label)

        yield report


def save_and_name(certificate: "Certificate", path: Path) -> None:
    """Write the certificate and name it on standard error."""
    from verify.certificate.storage import save

    click.echo(f"certificate: {save(certificate, path)}", err=True)


def note_twins(files: tuple[str, ...], paper: str | None, overrides: dict[str, str]) -> None:
    """Say which definitions restate one that --set replaces, and so keep their old meaning."""
    from verify.jobs.inputs import chosen_paper

    twins = chosen_paper(files, paper).root.heading.twins if overrides else {}
    heads = [signature(key)[0] for key in overrides]
    for head in heads:
        if left := [twin for twin in listed(twins.get(head, [])) if twin not in heads and twin.isidentifier()]:
            click.echo(f"note: --set {head} does not reach {' and '.join(left)}; set each that you use", err=True)
