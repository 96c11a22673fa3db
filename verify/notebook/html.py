"""The HTML that Jupyter shows for each object. It has no script, loads nothing, and takes the theme's colours."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from verify.certificate.coq_result import Export
from verify.certificate.diff import Diff
from verify.certificate.model import Certificate, Result
from verify.certificate.papers import paper_of
from verify.certificate.recheck.remarks import Recheck
from verify.display import Evaluated
from verify.errors import InputError
from verify.jobs.explain import Explanation
from verify.notebook.explanations import explanation_html
from verify.notebook.markup import NO_PAPER, folded, joined, lines, math, part, tag, words
from verify.notebook.reprs import short, summary
from verify.notebook.results import certificate_html, result_html
from verify.notebook.tables import table_html
from verify.paper import bundled
from verify.render.findings import WITHOUT_POINT, places_by_message
from verify.reports import mathml
from verify.tables.model import Printed, Thresholds, Values

# Each rule is for what is inside the outer element. Tints are translucent, to suit a light theme and a dark one.
_RULES = {
    "samp": "font: inherit",
    "": "line-height:1.6;overflow-wrap:anywhere",
    "math": "font-size:1.1em",
    ".scroll": "overflow-x:auto",
    "table": "border-collapse:collapse;table-layout:auto;margin:.3em 0;font-size:inherit;color:inherit",
    "table tr": "background:none!important",
    "table :is(th,td)": "padding:.35em .7em;text-align:left!important;vertical-align:baseline;max-width:none;"
    "overflow-wrap:normal;border-bottom:1px solid #8884",
    "table code": "background:none;white-space:nowrap",
    "pre": "font-family:monospace;white-space:pre-wrap;margin:.4em 0;background:none",
    "summary": "cursor:pointer;display:list-item",
    ".note": "font-size:.9em;opacity:.8",
    ".narrow": "display:none",
    ".part": "margin:.4em 0",
    ".part>div": "margin:.15em 0 .15em 1.2em",
    ".verdict": "padding:.1em .5em;border-radius:.3em;font-weight:600;white-space:nowrap",
    ".holds": "background:#009e7344",
    ".partial": "background:#0072b244",
    ".open": "background:#e69f0055",
    ".fails": "background:#e0302055",
}
_STYLE = Markup("".join(f"div.rampcert {selector}{{{rule}}}" for selector, rule in _RULES.items()))


def html(shown: object) -> str:
    """The HTML for one object. MathJax is told to pass over it, or it would read the dollar signs in a user's text."""
    try:
        content = _content(shown)
    except InputError as error:  # a certificate can be loaded, and yet hold what is no formula or no number
        content = lines([short(shown), f"It cannot be shown in full: {error}"])
    return str(tag("div", tag("style", _STYLE), content, kind="rampcert tex2jax_ignore mathjax_ignore"))


def _content(shown: object) -> Markup:
    match shown:
        case Certificate():
            return certificate_html(shown, paper_of(shown, bundled()))
        case Result():
            return result_html(shown, NO_PAPER)
        case Values() | Printed() | Thresholds():
            return table_html(shown, NO_PAPER)
        case Explanation():
            return explanation_html(shown)
        case Evaluated():
            return _values(shown)
        case Diff():
            changes = _findings("Regressions", shown.regressions) + _findings("Other changes", shown.others)
            return _outcome(shown) + changes
        case Recheck():
            groups = ("Faults", shown.faults), ("Take note", shown.notices), ("Not checked", shown.unconfirmed)
            coq = _shortfalls(shown.coq) if shown.coq else ""
            confirmed = folded("What is confirmed", _findings("", shown.confirmed))
            return _outcome(shown) + Markup().join(_findings(*group) for group in groups) + coq + confirmed
        case Export():
            untried = "Coq is not installed here, and may refuse a step on a box." * shown.untried
            theorems = [
                (id, name + ", given what it cites" * (id in shown.conditional)) for id, name in shown.theorems.items()
            ]
            heading = lines([tag("b", f"Exported {summary(shown)}. Coq has yet to check them."), untried])
            return heading + _shortfalls(shown) + folded("Theorems", _findings("", theorems))
    raise TypeError(type(shown))


def _values(found: Evaluated) -> Markup:
    """Each formula with all the digits of its value. They are rounded, so the sign is never that of an equation."""
    if found != [value for _, value in found.pairs]:  # the user has changed the list
        return tag("code", repr(found))
    return joined(
        found.pairs, lambda pair: tag("div", math(found.paper, pair[0]), " ≈ ", mathml.number(pair[1]), kind="part"), ""
    )


def _outcome(found: Diff | Recheck) -> Markup:
    return tag("span", summary(found), kind="verdict holds" if found.ok else "verdict fails")


def _shortfalls(export: Export) -> Markup:
    left_out = _findings("No theorem in Coq", export.left_out.items())
    return left_out + _findings(WITHOUT_POINT, export.without_point.items())


def _findings(heading: str, findings: Iterable[tuple[str, str]]) -> Markup:
    """A heading, and under it each message once, with all the places of which it is said."""
    places = places_by_message(findings)
    return part(heading, (_places(where) + ": " + words(message) for message, where in places.items()))


def _places(places: Sequence[str]) -> Markup:
    return joined(places, lambda place: tag("code", place), limit=5)
