"""The command `rampcert new`."""

import shlex

import click


@click.command("new")
@click.argument("folder")
def command(folder: str) -> None:
    """Write a small paper to start from.

    It has a setting, a cited theorem, proofs, a printed number and an appendix. No file is ever replaced.

    \b
    Example:
      rampcert new my-paper
      rampcert audit my-paper
    """
    from verify.jobs.new import new

    for path in new(folder):
        click.echo(f"wrote {path}")
    click.echo(f"Next: rampcert audit {shlex.quote(folder)}")
