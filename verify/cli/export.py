"""The command `rampcert export`."""

from pathlib import Path

import click

from verify.cli.options import late_progress


@click.command("export")
@click.argument("certificate", metavar="CERT")
@click.option(
    "--coq",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where to write the project: a new or empty folder, or an earlier export.",
)
def command(certificate: str, folder: Path) -> None:
    """Write an audit's proofs as a Coq project.

    Each proved or conditional result becomes a theorem. Compare Statements.v with the paper, and run make in the
    folder: that needs Coq 8.16 with Coquelicot and Interval, and nothing of rampcert. Whatever is left out is listed
    with the reason. To have Coq check it at once, use `rampcert recheck CERT --coq`.

    \b
    Example:
      rampcert audit --only eq-16 --certificate audit.json
      rampcert export audit.json --coq proofs
    """
    from verify.jobs.export import export
    from verify.render.findings import export_lines

    with late_progress("exporting") as report:
        found = export(certificate, coq=folder, progress=report)
    click.echo("\n".join(export_lines(found, folder)))
