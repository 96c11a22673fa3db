"""The command `rampcert recheck`."""

import sys

import click

from verify.cli.options import jobs_option, late_progress


@click.command("recheck")
@click.argument("certificate", metavar="CERT")
@click.option("--rerun", is_flag=True, help="Also repeat the grids, simulations and searches from the seed.")
@click.option("--coq", is_flag=True, help="Also have Coq check the proofs, and say which results it confirms.")
@jobs_option
def command(certificate: str, rerun: bool, coq: bool, jobs: int) -> None:
    """Confirm a certificate without repeating the search.

    Proofs are rebuilt from their statements. Each step is checked by its exact certificate, or by cvc5 if it has none;
    steps on boxes are replayed in Arb. Points and enclosures are evaluated again at a higher precision.

    Exit status 0 means confirmed, refutations included; 1 means rejected.

    \b
    Example:
      rampcert audit --only eq-16 --certificate audit.json
      rampcert recheck audit.json
    """
    from verify.jobs.recheck import recheck
    from verify.render.findings import recheck_lines

    with late_progress("rechecking") as report:
        found = recheck(certificate, rerun=rerun, coq=coq, jobs=jobs, progress=report)
    click.echo("\n".join(recheck_lines(found)))
    sys.exit(0 if found.ok else 1)
