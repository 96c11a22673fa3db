"""The command `rampcert experiments`."""

import re
import sys
from pathlib import Path

import click

from verify.cli.options import certificate_option, jobs_option, progress, save_and_name, scheduler_option, set_option


def _settings(_context: click.Context, _option: click.Option, text: str | None) -> list[int] | None:
    if text is None:
        return None
    chosen: list[int] = []
    for part in text.strip(", ").split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?", part)
        if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise click.BadParameter(f"{part!r} is not a setting; write numbers or ranges, as in 0-3,7")
        chosen += span
    return chosen


@click.command("experiments")
@click.option(
    "--settings", callback=_settings, metavar="J,J-J", help="Settings from 0 to 21; 0-3 is Table 1. Default: all."
)
@click.option("--repetitions", type=int, metavar="N", help="Samples for each setting. Default: the paper's 20.")
@click.option("--seed", type=int, metavar="S", help="Default: the paper's 20260919.")
@set_option
@jobs_option
@scheduler_option
@certificate_option
def command(
    settings: list[int] | None,
    repetitions: int | None,
    seed: int | None,
    overrides: dict[str, str],
    jobs: int,
    scheduler: str | None,
    certificate_path: Path,
) -> None:
    """Rerun Section 6 and certify the optimisation gaps.

    Beside the certificate NAME.json go NAME.trees.zip, from which `recheck` replays the gaps, and NAME.figure-1.pdf and
    so on. The full run takes minutes. If it is interrupted, the same command resumes it.

    \b
    Example:
      rampcert experiments --settings 0,1,2,3
    """
    from verify.certificate.model import exit_status
    from verify.certificate.writing import FIGURE, is_stream, require_writable, write
    from verify.jobs.experiments import experiments
    from verify.paper.experiments.figures import CAPTIONS, figures, pdf
    from verify.paper.experiments.listings import experiments_text
    from verify.paper.experiments.tree_file import beside, trees_beside

    trees = None if is_stream(certificate_path) else trees_beside(certificate_path)  # nothing is beside /dev/null
    figure_paths = {number: beside(certificate_path, f"figure-{number}.pdf") for number in CAPTIONS if trees}
    for path in figure_paths.values():
        require_writable(path, FIGURE)
    with progress("fitting") as report:
        certificate = experiments(
            settings=settings,
            repetitions=repetitions,
            seed=seed,
            set=overrides,
            trees=trees,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    save_and_name(certificate, certificate_path)
    if trees:
        click.echo(f"trees: {trees}", err=True)
        for number, figure in figures(certificate).items():
            write(figure_paths[number], FIGURE, pdf(figure))
            click.echo(f"figure {number}: {figure_paths[number]}", err=True)
    click.echo(experiments_text(certificate), nl=False)
    sys.exit(exit_status(certificate.results))
