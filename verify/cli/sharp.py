"""The command `rampcert sharp`."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from verify.certificate.model import Result, exit_status
from verify.cli.options import (
    certificate_option,
    jobs_option,
    note_twins,
    paper_option,
    progress,
    save_and_name,
    seed_option,
    set_option,
)


@click.command("sharp")
@click.argument("id")
@click.argument("files", nargs=-1, metavar="[CLAIMS.toml]...")
@click.option(
    "--digits", type=int, default=12, show_default=True, metavar="D", help="Significant digits of the factor."
)
@click.option("--constant", default="", metavar="NAME", help="Scale only this constant, not the whole smaller side.")
@click.option("--budget", type=int, metavar="N", help="Operations that the enclosure may take. Default: 5,000,000.")
@click.option("--factor-only", is_flag=True, help="Skip the search over all parameters and the dropping of hypotheses.")
@click.option("--ranges", is_flag=True, help="Drop each range of the setting too, such as eps > 0.")
@seed_option("that search")
@paper_option
@set_option
@jobs_option
@certificate_option
def command(
    id: str,
    files: tuple[str, ...],
    digits: int,
    constant: str,
    budget: int | None,
    factor_only: bool,
    ranges: bool,
    seed: int,
    paper: str | None,
    overrides: dict[str, str],
    jobs: int,
    certificate_path: Path,
) -> None:
    """Find a claim's best constant, and the hypotheses it needs.

    The factor is the largest t with left >= t*right, for the paper's baseline model as --set changes it.

    \b
    Examples:
      rampcert sharp theorem-3.1.deletion
      rampcert sharp theorem-4.1.growth --set r=2 --constant c_a
      rampcert sharp my-bound my-claims.toml --factor-only
    """
    from verify.jobs.inputs import chosen_paper
    from verify.jobs.sharp import sharp
    from verify.parallel import Progress
    from verify.sharpness.run import BUDGET
    from verify.sharpness.terminal import factor_lines, survey_lines

    note_twins(files, paper, overrides)
    if id.lower().endswith(".toml"):
        raise click.UsageError(f"give a claim's id before the file; `rampcert explain {id}` lists the ids")
    subject, bars = chosen_paper(files, paper), list[Progress]()

    def show(result: Result) -> None:
        click.echo("\n".join(factor_lines(result, subject)))
        bars.append(stack.enter_context(progress("searching")))  # only now, since a bar takes over the terminal

    with ExitStack() as stack:
        certificate = sharp(
            id,
            files,
            paper=paper,
            digits=digits,
            set=overrides,
            constant=constant,
            budget=BUDGET if budget is None else budget,
            factor_only=factor_only,
            ranges=ranges,
            seed=seed,
            jobs=jobs,
            progress=lambda done, total, label: bars[0](done, total, label),
            on_factor=show,
        )
    for line in survey_lines(certificate.results[0], subject):
        click.echo(line)
    save_and_name(certificate, certificate_path)
    sys.exit(exit_status(certificate.results))
