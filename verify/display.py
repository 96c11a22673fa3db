"""The methods by which Python and Jupyter show what the public functions return.

They are the only way from the data up to `notebook/`, which is loaded when something is first shown.
"""

from typing import TYPE_CHECKING, Any

from verify.isolation import isolated

if TYPE_CHECKING:
    from verify.certificate.model import Certificate
    from verify.claims.paper import Paper


class Typeset:
    """Jupyter shows it as HTML."""

    __slots__ = ()

    @isolated()
    def _repr_html_(self) -> str:
        from verify.notebook.html import html

        return html(self)


class Displayed(Typeset):
    """Its repr is short too, however much it holds. A dataclass needs `repr=False` to keep that."""

    __slots__ = ()

    @isolated()
    def __repr__(self) -> str:
        from verify.notebook.reprs import short

        return short(self)


class Digits(Typeset, str):
    """A value from `evaluate`: text, which Jupyter shows beside its formula."""

    formula: str
    paper: "Paper"

    @classmethod
    def of(cls, value: str, formula: str, paper: "Paper") -> "Digits":
        digits = cls(value)
        digits.formula, digits.paper = formula, paper
        return digits

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class DigitsList(Typeset, list[str]):
    """The values of a list of formulas."""


class Page(str):
    """The HTML of a report, which an interpreter should not echo."""

    def __repr__(self) -> str:
        return f"<Report: {len(self):,} characters of HTML>"


@isolated()
def data_frame(certificate: "Certificate", id: str | None) -> Any:
    from verify.notebook.frames import frame

    return frame(certificate, id)
