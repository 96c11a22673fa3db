"""The command `rampcert audit`."""

import sys
from pathlib import Path

import click

from verify.certificate.model import exit_status
from verify.cli.options import (
    certificate_option,
    jobs_option,
    late_progress,
    note_twins,
    paper_option,
    save_and_name,
    scheduler_option,
    seed_option,
    set_option,
)


@click.command("audit")
@click.argument("files", nargs=-1, metavar="[PAPER | CLAIMS.toml... | MANUSCRIPT.tex...]")
@click.option("--only", multiple=True, metavar="GLOB", help="Check only the claims with matching ids. Repeatable.")
@click.option(
    "--points",
    type=int,
    metavar="N",
    help="Admissible points on each random grid. Default: 100,000 for an inequality and 1,000 for an identity.",
)
@seed_option("the grids")
@click.option("--digits", type=int, default=50, metavar="D", help="Digits of agreement with quadrature. Default: 50.")
@click.option(
    "--verbose", is_flag=True, help="Also print the grids, the cross-checks and what the source leaves unstated."
)
@paper_option
@set_option
@jobs_option
@scheduler_option
@certificate_option
def command(
    files: tuple[str, ...],
    only: tuple[str, ...],
    points: int | None,
    seed: int,
    digits: int,
    verbose: bool,
    paper: str | None,
    overrides: dict[str, str],
    jobs: int,
    scheduler: str | None,
    certificate_path: Path,
) -> None:
    """Prove or refute the claims of a paper, or those in your files.

    Without a path it audits the bundled paper. `rampcert new` starts a paper of your own.

    \b
    Examples:
      rampcert audit
      rampcert audit --only "theorem-3.1*" --set "c_b=eps*kappa/(gamma*B)"
      rampcert audit my-claims.toml
      rampcert audit my-paper/
      rampcert audit paper.tex --paper my-paper/
    """
    from verify.audits.terminal import audit_lines
    from verify.certificate.papers import paper_of
    from verify.jobs.audit import audit
    from verify.paper import bundled

    note_twins(files, paper, overrides)
    with late_progress("auditing") as report:
        certificate = audit(
            files,
            only=only,
            points=points,
            seed=seed,
            digits=digits,
            paper=paper,
            set=overrides,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    save_and_name(certificate, certificate_path)
    click.echo("\n".join(audit_lines(certificate, paper_of(certificate, bundled()), verbose=verbose)))
    sys.exit(exit_status(certificate.results))
