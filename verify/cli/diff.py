"""The command `rampcert diff`."""

import sys

import click


@click.command("diff")
@click.argument("old")
@click.argument("new")
def command(old: str, new: str) -> None:
    """Say what changed between two certificates.

    The exit status is 1 on a regression: a verdict weakens, a result vanishes, a new result is refuted or open, a
    number leaves its enclosure, or the statement of a claim that held changes under the same id. Times and versions are
    ignored.

    \b
    Example:
      rampcert audit --only "printed.*" --certificate old.json
      rampcert audit --only "printed.*" --set "c_b=eps*kappa/(gamma*B)" --certificate new.json
      rampcert diff old.json new.json
    """
    from verify.jobs.diff import diff
    from verify.render.findings import diff_lines

    found = diff(old, new)
    click.echo("\n".join(diff_lines(found)))
    sys.exit(0 if found.ok else 1)
