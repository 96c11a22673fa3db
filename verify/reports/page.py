"""Certificates as one HTML page, which has no script and loads nothing.

The page shows what its certificates say and rechecks nothing. It is about one paper, and has a chapter for each
certificate. An audit is refused if it says that a claim holds and its own record says otherwise.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import UndefinedError
from markupsafe import Markup

from verify.certificate.model import Certificate
from verify.certificate.papers import paper_of
from verify.certificate.recheck.points import plain_problem
from verify.certificate.recheck.verdicts import HOLDING, objections
from verify.certificate.storage import load
from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.errors import InputError, located
from verify.kernel.proof import FOUND
from verify.reports import plots, statements
from verify.reports.font import font_face
from verify.reports.headline import headline
from verify.reports.sources import Group, Source, groups
from verify.reports.templating import template
from verify.tables.model import Table, Thresholds
from verify.tables.run import appendix_tables

CertificateOrPath = Certificate | str | Path
_ADVICE = "was it edited? Try `rampcert recheck`"


@dataclass(frozen=True)
class Chapter:
    """What one certificate adds to the page."""

    source: Source
    groups: list[Group]
    contents: Markup
    body: Markup


def page(given: Sequence[CertificateOrPath], default: Paper) -> str:
    """The page for certificates of one paper, which is `default` unless they carry another."""
    sources = _sources(given, default)
    paper, certificates = sources[0].paper, [source.certificate for source in sources]
    has_crossovers = any(map(_crossovers, certificates))
    chapters = [_chapter(source, compute_crossovers=not has_crossovers) for source in sources]
    groups = [group for chapter in chapters for group in chapter.groups]
    stated = [one for source in sources for one in _statements(source)]
    html = template("page.html", paper).render(
        chapters=chapters,
        groups=groups,
        headline=headline(groups, paper),
        cited={id: s for one in certificates for result in one.results for id, s in result.rests_on.items()},
        sampled_claims=any(statement.chance for statement, *_ in stated),
        unstated={line: source for source in sources for line in source.certificate.unstated},
        notation=statements.notation(stated, paper),
    )
    html = re.sub(r"\n +(?=<)", "\n", html)  # the templates' indentation
    return html.replace("</style>", f"{font_face(html)}\n</style>", 1)


def _sources(given: Sequence[CertificateOrPath], default: Paper) -> list[Source]:
    """Load and number the certificates, with audits first. One that is given twice counts once."""
    named: list[tuple[str, Certificate]] = []
    for item in given:
        name, certificate = ("", item) if isinstance(item, Certificate) else (Path(item).name, load(item))
        if not certificate.results and not certificate.fits:
            raise InputError(f"{name or 'a certificate'}: it has no results")
        if all(certificate != other for _, other in named):
            named.append((name, certificate))
    named.sort(key=lambda pair: (pair[1].command != "audit", bool(pair[1].inputs.files)))
    sources: list[Source] = []
    for number, (name, certificate) in enumerate(named, 1):
        with located(name := name or f"certificate {number}"):
            own = paper_of(certificate, default).root
            paper = sources[0].paper if sources else own
            if (own.code, own.heading.title) != (paper.code, paper.heading.title):
                raise InputError(f"it is about another paper than {sources[0].name}; make a report for each")
        sources.append(Source(number, name, certificate, paper, own))
    return sources


def _chapter(source: Source, *, compute_crossovers: bool) -> Chapter:
    certificate = source.certificate
    macros: Any = template("chapter.html", source.paper).module
    with _as_input_errors(source.name):
        _require_evidence(certificate)
        grouped = list(groups(source))
        crossovers = _computed_crossovers(source) if compute_crossovers else _crossovers(certificate)
        return Chapter(source, grouped, macros.contents(source), macros.body(source, crossovers))


def _statements(source: Source) -> Iterator[tuple[Statement, str, bool]]:
    """Each statement that its chapter shows, as `statements.notation` takes them."""
    guess = not source.files  # a stranger's names may be the paper's by chance
    yield from ((r.statement, r.setting, guess) for r in source.certificate.results if r.statement)
    yield from (
        (one.statement, "", guess) for key, one in source.certificate.lemmas.items() if not key.startswith(FOUND)
    )


def _require_evidence(certificate: Certificate) -> None:
    """Refuse an audit in which a claim holds against its own record. This does not confirm the record."""
    for result in certificate.results if certificate.command == "audit" else ():
        if result.statement and result.verdict in HOLDING:
            for why in objections(result, result.statement, plain_problem(result.statement), result.rests_on):
                raise InputError(f"the verdict on {result.id!r} is {result.verdict}, but {why}; {_ADVICE}")


@contextmanager
def _as_input_errors(name: str) -> Iterator[None]:
    """Report an error as bad input, since a certificate can have the right fields and still make no sense."""
    with located(name):
        try:
            yield
        except (ArithmeticError, LookupError, RecursionError, UndefinedError, ValueError) as error:
            raise InputError(f"its parts do not fit together ({error!r}); {_ADVICE}") from error


def _crossovers(certificate: Certificate) -> Thresholds | None:
    return _first_with_crossings(result.table for result in certificate.results)


def _first_with_crossings(tables: Iterable[Table | None]) -> Thresholds | None:
    return next((one for one in tables if isinstance(one, Thresholds) and plots.crossings(one)), None)


def _computed_crossovers(source: Source) -> Thresholds | None:
    """The appendix's crossovers, for a whole audit that comes without them. Another paper's might take long."""
    paper, inputs = source.paper, source.certificate.inputs
    if paper.code and source.certificate.command == "audit" and not (inputs.files or inputs.only):
        with suppress(InputError):  # an audit can set names that no table knows
            return _first_with_crossings(appendix_tables(paper, inputs.set, 6))
    return None
