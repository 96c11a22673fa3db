"""The templates, and all that they may use. Whatever they print is escaped, unless mathml.py made it."""

from functools import lru_cache, partial
from itertools import islice

from jinja2 import ChoiceLoader, DictLoader, Environment, PackageLoader, StrictUndefined, Template

from verify.certificate.model import MEANINGS, Verdict
from verify.claims.evidence import point_words
from verify.claims.paper import Paper
from verify.claims.probability.statement_parts import parts_of
from verify.kernel.facts import NAMED
from verify.render import chance, wording
from verify.render.found_lemmas import outline
from verify.render.steps import proof_lines
from verify.render.terminal import printable
from verify.reports import (
    counterexamples,
    dependency_graph,
    evidence,
    margins,
    mathml,
    plots,
    sources,
    statements,
    symbols,
    tables,
)
from verify.sharpness import terminal
from verify.tables.output import captions, formats

MAX_ROWS = 200  # of one table
MAX_LEMMAS = 20  # that the search made for one proof
_SHARED = captions, chance, formats, wording  # with the terminal
_OWN = counterexamples, dependency_graph, evidence, margins, plots, sources, statements, symbols, tables


def template(name: str, paper: Paper) -> Template:
    """The template with this name, which typesets names as the paper has them."""
    return _environment(paper).get_template(name)


@lru_cache(maxsize=8)
def _environment(paper: Paper) -> Environment:
    macros, parts = paper.code.report_parts() if paper.code else ("", {})
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("verify.reports"), DictLoader({"paper.html": macros})]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {module.__name__.rpartition(".")[2]: module for module in (*_SHARED, *_OWN)}
    environment.globals |= {
        "FACTS": NAMED,
        "MAX_LEMMAS": MAX_LEMMAS,
        "MAX_ROWS": MAX_ROWS,
        "MEANINGS": MEANINGS,
        "Verdict": Verdict,
        "islice": islice,
        "outline": outline,
        "paper": paper,
        "proof_lines": proof_lines,
        "point_words": point_words,
        "parts_of": parts_of,
        "sharp": terminal,
        "glossary": lambda source, id, applies: lambda name: "",  # a paper's own parts may replace these two
        "agreement_plot": plots.agreement,
        **parts,
    }
    environment.filters |= {one.__name__: partial(one, paper) for one in (mathml.math, mathml.point, mathml.prose)}
    environment.filters |= {"number": mathml.number, "grouped": mathml.grouped}
    return environment
