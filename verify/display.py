"""The methods by which Python and Jupyter show what the public functions return.

They are the only way from the data up to `notebook/`, which is loaded when something is first shown.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from verify.isolation import isolated

if TYPE_CHECKING:
    from verify.certificate.model import Certificate
    from verify.claims.paper import Paper


class Typeset:
    """A base class for what Jupyter shows as HTML."""

    __slots__ = ()

    @isolated()
    def _repr_html_(self) -> str:
        from verify.notebook.html import html

        return html(self)


class Displayed(Typeset):
    """A `Typeset` whose repr is one short line, however much it holds. A dataclass needs `repr=False` to keep that."""

    __slots__ = ()

    @isolated()
    def __repr__(self) -> str:
        from verify.notebook.reprs import short

        return short(self)


class Evaluated(Typeset, list[str]):
    """The values of a list of formulas, which Jupyter shows beside them.

    A single value stays a plain str, since compiled libraries such as python-flint refuse a subclass.
    """

    def __init__(self, values: Sequence[str], formulas: Sequence[str], paper: "Paper") -> None:
        super().__init__(values)
        self.pairs, self.paper = tuple(zip(formulas, values, strict=True)), paper

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Page(str):
    """The HTML of a report, which an interpreter should not echo."""

    def __repr__(self) -> str:
        return f"<Report: {len(self):,} characters of HTML>"


@isolated()
def data_frame(certificate: "Certificate", id: str | None) -> Any:
    """The pandas DataFrame that `Certificate.to_pandas` returns."""
    from verify.notebook.frames import frame

    return frame(certificate, id)
