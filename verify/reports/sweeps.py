"""The picture of a table's sweep."""

from verify.claims.paper import Paper
from verify.errors import InputError
from verify.reports.plots import image
from verify.tables.model import Table, Values
from verify.tables.output.plot import sweep_figure


def picture(table: Table, paper: Paper) -> str | None:
    """A data URL; None for a table that is no sweep."""
    if not isinstance(table, Values):
        return None
    try:
        return image(sweep_figure(table, paper.symbols))
    except InputError:
        return None
