"""The command `rampcert update`."""

import sys

import click

from verify.cli.options import note_twins, paper_option, set_option


@click.command("update")
@click.argument("files", nargs=-1, required=True, metavar="MANUSCRIPT.tex...")
@click.option("--only", multiple=True, metavar="GLOB", help="Update only the numbers with matching ids. Repeatable.")
@click.option("--check", is_flag=True, help="Show the changes and write nothing. The status is 1 if there are any.")
@paper_option
@set_option
def command(
    files: tuple[str, ...], only: tuple[str, ...], check: bool, paper: str | None, overrides: dict[str, str]
) -> None:
    """Put the right digits in the place of a manuscript's wrong ones.

    A number is marked as \\rampcert{FORMULA}{0.0863}. It keeps its style and its precision, and no other byte changes.
    Nothing is written if any number is unreadable or cannot be settled.

    \b
    Examples:
      rampcert update paper.tex
      rampcert update paper.tex --paper my-paper/ --check
    """
    from verify.jobs.update import update
    from verify.render.terminal import counted, printable

    note_twins(files, paper, overrides)
    changes = update(files, paper=paper, only=only, set=overrides, check=check)
    for change in changes:
        click.echo(printable(str(change)))
    done = "to update; nothing was written" if check else "updated"
    click.echo(f"{counted(len(changes), 'number')} {done}" if changes else "every number is right; nothing was written")
    sys.exit(1 if check and changes else 0)
