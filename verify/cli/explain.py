"""The command `rampcert explain`."""

import os
from pathlib import Path

import click

from verify.claims.paper import toml_files
from verify.cli.options import paper_option, set_option


def _is_file(word: str) -> bool:
    return word.lower().endswith((".toml", ".tex")) or word.endswith(("/", os.sep)) or word == "."


@click.command("explain")
@click.argument("words", nargs=-1, metavar="[ID] [CLAIMS.toml]...")
@click.option("--steps", is_flag=True, help="Also print the kernel's steps for each lemma that the search found.")
@paper_option
@set_option
def command(words: tuple[str, ...], steps: bool, paper: str | None, overrides: dict[str, str]) -> None:
    """Print a claim's statement, definitions, proof and cross-checks. Without an id, list the ids.

    The proof is replayed, so a step that fails is shown with what it needed. The list ends with the standard
    inequalities, which any proof may use, and the conventions that the paper leaves unstated.

    \b
    Examples:
      rampcert explain
      rampcert explain theorem-3.1.deletion
      rampcert explain standard.hoeffding --steps
      rampcert explain my-claim my-claims.toml
      rampcert explain my-claim --paper my-paper/
    """
    from verify.jobs.inputs import load
    from verify.prover.standard import standard_claims
    from verify.render.explanation import explanation_lines, index_lines

    words = tuple(sorted(words, key=_is_file))  # the id may come after the files
    is_folder = len(words) == 1 and not paper and toml_files(Path(words[0]))
    if not words or _is_file(words[0]) or is_folder:
        library = load(words, paper=paper)
        own = library.claims
        standard = [claim for id, claim in standard_claims().items() if id not in own]
        click.echo("\n".join(index_lines([*own.values(), *standard], library.unstated)))
        return

    from verify.jobs.explain import explain

    found = explain(words[0], words[1:], paper=paper, set=overrides)
    click.echo("\n".join(explanation_lines(found, steps=steps)))
