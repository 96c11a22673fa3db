"""`rampcert table`: correctly rounded tables, and a paper's appendix."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.certificate.model import Certificate
from verify.certificate.papers import paper_of
from verify.certificate.writing import FIGURE, require_writable, write
from verify.claims.python_values import formula_texts, is_several
from verify.claims.sympy_built_ins import refuse_redefined_by
from verify.errors import InputError
from verify.jobs.inputs import chosen_paper, overrides_for
from verify.paper import bundled
from verify.parallel import Progress, silent
from verify.tables.model import Thresholds, Values
from verify.tables.output.formats import Format, formatted
from verify.tables.rows import MAX_ROWS
from verify.tables.run import run_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def table(
    formulas: Any = (),
    *,
    paper: str | Path | None = None,
    vary: Mapping[str, str | Iterable[object]] | None = None,
    rows: object = None,
    labels: str | Collection[str] = (),
    replace: str | Collection[str] = (),
    appendix: str | PathLike[str] | None = None,
    digits: int = 50,
    set: Mapping[str, object] | None = None,
    plot: str | PathLike[str] | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Certificate:
    """The formulas over `rows` (a CSV file, mappings, a DataFrame or arrays) and every combination in `vary`.

    Without formulas, the tables of the file `appendix`, by default that of `paper`, whose names they use.
    Each result holds one table, which `format_tables` prints.
    `labels` are columns to keep as text, however much they look like a name.
    `replace` are columns of `rows` that are meant to replace a definition wherever it is used.
    `plot` is a file in which to draw the table, as `plot_table` does.

    >>> [row.cells[0].rounded for row in table("G_n", vary={"n": [512, 8192]}, digits=6).results[0].table.rows]
    ['0.553621', '0.138405']
    """
    path = None if plot is None else _plot_path(plot)
    formulas = [*formulas] if is_several(formulas) else formulas
    rows, vary = _repeatable(rows), _repeatable(vary)
    chosen, texts = chosen_paper(paper=paper), formula_texts("formulas", formulas)
    certificate = run_table(
        chosen,
        texts,
        overrides=overrides_for(chosen, set, formulas, vary, rows),
        vary=vary,
        rows=rows,
        labels=labels,
        replace=replace,
        appendix=appendix,
        digits=digits,
        jobs=jobs,
        progress=progress,
        drawn=path is not None,
    )
    for made in (result.table for result in certificate.results if isinstance(result.table, Values | Thresholds)):
        refuse_redefined_by((made.plan.setting if isinstance(made, Values) else made.setting).define, set)
    if path:
        plot_table(certificate, path)
    return certificate


def _repeatable(values: Any) -> Any:
    """What can be read only once, as a list that is long enough to pass the limit on rows."""
    if isinstance(values, Mapping):
        return {key: _repeatable(column) for key, column in values.items()}
    return [*islice(values, MAX_ROWS + 1)] if is_several(values) and not isinstance(values, Collection) else values


def plot_table(certificate: Certificate, out: str | PathLike[str] | None = None, *, id: str = "table") -> "Figure":
    """The table's sweep as a Matplotlib figure, which is also written to `out`: a PDF, an SVG or a PNG, by its suffix.

    `id` picks a table of an appendix. `out` replaces only a figure of rampcert's.
    """
    from verify.render.figures import file_format, saved  # Matplotlib takes longer to load than most tables do
    from verify.tables.output.plot import sweep_figure

    path = None if out is None else _plot_path(out)
    tables = {result.id: result.table for result in certificate.results if isinstance(result.table, Values)}
    if id not in tables:
        others = f"; pass id= one of {', '.join(tables)}" if tables else ""
        raise InputError(f"the certificate has no table of formulas with the id {id!r}{others}")
    figure = sweep_figure(tables[id], paper_of(certificate, bundled()).symbols)
    if path:
        write(path, FIGURE, saved(figure, file_format(path)))
    return figure


def _plot_path(out: str | PathLike[str]) -> Path:
    """Raises the InputError that writing the plot would."""
    from verify.render.figures import file_format

    file_format(path := Path(out))
    require_writable(path, FIGURE)
    return path


def format_tables(certificate: Certificate, format: Format = "latex", *, standalone: bool = False) -> str:
    """The text that `rampcert table` prints. With `standalone`, LaTeX comes as a whole document."""
    return formatted(certificate, paper_of(certificate, bundled()), format, standalone=standalone)
