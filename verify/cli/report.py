"""The command `rampcert report`."""

from pathlib import Path

import click


@click.command("report")
@click.argument("certificates", nargs=-1, required=True, metavar="CERT...")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Where to write the page. It replaces only another report.",
)
def command(certificates: tuple[str, ...], out: Path) -> None:
    """Show certificates as one HTML page.

    They may come from audit, table, sharp and experiments. The page works offline and prints well. It does not recheck
    them, and the exit status is 0 whatever their verdicts.

    \b
    Example:
      rampcert audit --only eq-16 --certificate audit.json
      rampcert table --certificate appendix.json > appendix.tex
      rampcert report audit.json appendix.json --out report.html
    """
    from verify.jobs.report import report

    report(certificates, out)
    click.echo(f"report: {out}", err=True)
