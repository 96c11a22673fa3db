"""The command `rampcert table`."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import get_args

import click

from verify.certificate.model import exit_status
from verify.cli.options import (
    certificate_option,
    jobs_option,
    late_progress,
    note_twins,
    paper_option,
    save_and_name,
    set_option,
)
from verify.errors import InputError, excerpt
from verify.jobs.inputs import chosen_paper
from verify.jobs.table import format_tables, table
from verify.tables.model import Table, Values, marks
from verify.tables.output.formats import Format
from verify.tables.run import appendix_of

_FILE = click.Path(path_type=Path)


def _varied(_context: click.Context, _option: click.Option, options: tuple[str, ...]) -> dict[str, str]:
    varied: dict[str, str] = {}
    for option in options:
        key, equals, values = (part.strip() for part in option.partition("="))
        if not equals or key in varied:
            raise InputError(f"--vary {excerpt(option)}: write NAME=V1,V2,... once for each name, as in n=128,512")
        varied[key] = values
    return varied


def _print_source(context: click.Context, _option: click.Option, wanted: bool) -> None:
    if wanted:
        click.echo(appendix_of(chosen_paper(paper=context.params["paper"]))[1], nl=False)
        context.exit()


@click.command("table")
@click.argument("formulas", nargs=-1, metavar="[FORMULA]...")
@click.option(
    "--vary",
    multiple=True,
    callback=_varied,
    metavar="NAME=VALUES",
    help="A list 1,2,5, or a range 0.1:1:0.1 or 128:8192:*4. Repeatable: the product.",
)
@click.option("--rows", type=_FILE, metavar="FILE.csv", help="A header of names, then a line for each row.")
@click.option("--label", "labels", multiple=True, metavar="COLUMN", help="Keep this column as text. Repeatable.")
@click.option("--replace", multiple=True, metavar="COLUMN", help="Let this column replace a definition. Repeatable.")
@click.option("--format", type=click.Choice(get_args(Format)), default="latex", show_default=True)
@click.option("--digits", type=int, default=50, show_default=True, metavar="D", help="Significant digits.")
@click.option("--plot", type=_FILE, metavar="FILE", help="Also draw the table, as .pdf, .svg or .png.")
@click.option("--standalone", is_flag=True, help="Print a whole LaTeX document.")
@click.option("--appendix", type=_FILE, metavar="FILE.toml", help="Print the tables that this file describes.")
@click.option(
    "--appendix-source",
    is_flag=True,
    expose_value=False,
    callback=_print_source,
    help="Print the description of the paper's appendix, to change a copy.",
)
@paper_option
@set_option
@jobs_option
@certificate_option
def command(
    formulas: tuple[str, ...],
    vary: dict[str, str],
    rows: Path | None,
    labels: tuple[str, ...],
    replace: tuple[str, ...],
    format: Format,
    digits: int,
    plot: Path | None,
    standalone: bool,
    appendix: Path | None,
    paper: str | None,
    overrides: dict[str, str],
    jobs: int,
    certificate_path: Path,
) -> None:
    """Print the paper's appendix, or a table of your formulas.

    Every value is correctly rounded.

    \b
    Example:
      rampcert table G_n A_n --vary n=512,8192 --format markdown --digits 12
      rampcert table A_n --vary "n=128:8192:*4" --vary tau=0.1,0.2 --plot A_n.pdf
      rampcert table --standalone > appendix.tex
    """
    note_twins((), paper, overrides)
    if standalone and format != "latex":
        raise InputError("--standalone goes only with --format latex")
    with late_progress("table") as report:
        certificate = table(
            formulas,
            vary=vary,
            rows=rows,
            labels=labels,
            replace=replace,
            appendix=appendix,
            digits=digits,
            paper=paper,
            set=overrides,
            plot=plot,
            jobs=jobs,
            progress=report,
        )
    save_and_name(certificate, certificate_path)
    if plot:
        click.echo(f"plot: {plot}", err=True)
    click.echo(format_tables(certificate, format, standalone=standalone).encode(), nl=False)
    tables = [result.table for result in certificate.results if result.table]
    counts = Counter(mark for content in tables for mark, _ in marks(content))
    for remark in chain(*map(_remarks, tables)):
        click.echo(remark, err=True)
    for mark, count in counts.items():
        click.echo(f"entries marked '{mark}': {count:,}", err=True)
    sys.exit(exit_status(certificate.results))


def _remarks(content: Table) -> Iterator[str]:
    """How the rows were read, where a user may have meant something else."""
    if not isinstance(content, Values):
        return
    plan = content.plan
    if plan.labels:
        yield f"kept as labels: {', '.join(map(excerpt, plan.labels))}"
    yield from (f"the column {label} is only a label, and not the {label} of the formulas" for label in plan.namesakes)
    for column, last in zip(plan.columns, content.rows[-1].given, strict=True):
        if column in plan.labels:
            if last.lower().rstrip(":") in ("total", "sum", "mean", "average"):
                yield f"the last row is labelled {last!r}, but was read as parameters like any other"
        elif column not in plan.setting.variables and column.lower() in plan.setting.variables:
            yield f"the column {column} replaces that definition; it is not the variable {column.lower()}"
