"""The `rampcert` command. Each subcommand is the `command` of the module with its name, loaded only when it is used."""

import gc
import io
import os
import signal
import sys
import traceback
from importlib import import_module
from typing import cast

import click

from verify.errors import InternalError, RampcertError
from verify.isolation import collect_rarely

COMMANDS = (
    "audit",
    "update",
    "new",
    "explain",
    "eval",
    "table",
    "sharp",
    "experiments",
    "recheck",
    "export",
    "diff",
    "report",
)


class Commands(click.Group):
    """The group of subcommands, which loads each on demand and turns errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Their names, in the order of the help."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Load the subcommand with this name; None if there is none."""
        return cast(click.Command, import_module(f"verify.cli.{cmd_name}").command) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        """Run the subcommand. An error or an interrupt ends it with one line on standard error, and its own status."""
        try:
            super().invoke(ctx)
        except RampcertError as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(error.status)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            sys.exit(130)
        except BrokenPipeError:  # as under `| head`. click's own status would be 1, which means "refuted"
            _abandon_output(141)
        except OSError as error:  # such as a full disk behind standard output
            click.echo(f"error: {error}", err=True)
            _abandon_output(InternalError.status)


def _abandon_output(status: int) -> None:
    sys.stdout = io.StringIO()  # or Python would try to flush it again on leaving
    sys.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rampcert")
def rampcert() -> None:
    """Prove, refute and tabulate the claims of arXiv:2609.23688, of any other paper, or of your own.

    \b
    Example:
      rampcert audit

    Exit status: 0 nothing wrong; 1 something is refuted, or a recheck or diff failed; 2 bad input;
    3 something is undecided, vacuous or undefined; 4 the run itself failed.
    """


def main() -> None:
    """Set the process up and run the command line. A bug prints its traceback, and exits with status 4."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread over processes
    collect_rarely()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale's encoding may lack the letters in a user's claims
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        rampcert(prog_name="rampcert")
    except Exception:  # Python's own status would be 1, which means "refuted"
        traceback.print_exc()
        sys.exit(InternalError.status)
    except SystemExit as leaving:
        vars(leaving)["itself"] = leaving  # a cycle, which keeps its traceback and so the command's results
        gc.freeze()  # Python would free those and every module piece by piece, just before the process ends
        raise
