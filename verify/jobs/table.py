"""`rampcert table`: correctly rounded tables, and a paper's appendix."""

from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path

from verify.certificate.model import Certificate
from verify.certificate.papers import paper_of
from verify.claims.python_values import formula_texts
from verify.claims.setting import overrides_of
from verify.jobs.papers import chosen_paper
from verify.paper import bundled
from verify.parallel import Progress, silent
from verify.tables.output.formats import Format, formatted
from verify.tables.run import run_table


def table(
    formulas: object = (),
    *,
    paper: str | Path | None = None,
    vary: Mapping[str, str | Iterable[object]] | None = None,
    rows: str | PathLike[str] | Iterable[Mapping[str, object]] | None = None,
    labels: str | Collection[str] = (),
    replace: str | Collection[str] = (),
    appendix: str | PathLike[str] | None = None,
    digits: int = 50,
    set: Mapping[str, object] | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Certificate:
    """The formulas over `rows` (a CSV file, or mappings) and every combination in `vary`.

    Without formulas, the tables of the file `appendix`, by default that of `paper`, whose names they use.
    Each result holds one table, which `format_tables` prints.
    `labels` are columns to keep as text, however much they look like a name.
    `replace` are columns of `rows` that are meant to replace a definition wherever it is used.

    >>> [row.cells[0].rounded for row in table("G_n", vary={"n": [512, 8192]}, digits=6).results[0].table.rows]
    ['0.553621', '0.138405']
    """
    return run_table(
        chosen_paper(paper=paper),
        formula_texts("formulas", formulas),
        overrides=overrides_of(set),
        vary=vary,
        rows=rows,
        labels=labels,
        replace=replace,
        appendix=appendix,
        digits=digits,
        jobs=jobs,
        progress=progress,
    )


def format_tables(certificate: Certificate, format: Format = "latex", *, standalone: bool = False) -> str:
    """The text that `rampcert table` prints. With `standalone`, LaTeX comes as a whole document."""
    return formatted(certificate, paper_of(certificate, bundled()), format, standalone=standalone)
