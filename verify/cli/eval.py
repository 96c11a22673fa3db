"""The command `rampcert eval`."""

import click

from verify.cli.options import note_twins, paper_option, set_option
from verify.jobs.evaluate import evaluate


# A formula may start with a minus sign, and click would find the option -h in "-phi(1)".
@click.command("eval", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("formulas", nargs=-1, required=True, metavar="FORMULA...")
@click.option("--digits", type=int, default=50, show_default=True, metavar="D", help="Significant digits.")
@paper_option
@set_option
@click.option(
    "--setting",
    metavar="NAME",
    help="Read names as a claim in this setting does (such as general, or none): hypotheses go unchecked.",
)
def command(
    formulas: tuple[str, ...], digits: int, paper: str | None, overrides: dict[str, str], setting: str | None
) -> None:
    """Print correctly rounded values of formulas.

    Whatever --set does not give is at the paper's baseline.

    \b
    Example:
      rampcert eval kappa c_b "F(1, 1.75, 1)" --set tau=0.3 --digits 30
    """
    if formulas == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    for formula in formulas:
        if formula.startswith("--"):
            raise click.NoSuchOption(formula, possibilities=["--digits", "--paper", "--set", "--setting"])
    note_twins((), paper, overrides)
    values = evaluate(formulas, digits=digits, paper=paper, set=overrides, setting=setting)
    for formula, value in zip(formulas, values, strict=True):
        click.echo(f"{' '.join(formula.split())} = {value}")
