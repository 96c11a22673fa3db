"""A probabilistic claim in words: what is fixed, random and cited. Formulas stand between backticks."""

from collections.abc import Iterable, Iterator

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.probability.citations import Instance
from verify.claims.probability.outside import QUANTITIES
from verify.claims.probability.statement_parts import parts_of
from verify.formula.constants import folded
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ONE
from verify.kernel.cite import outside_theorems


def quantified(statement: Statement, paper: Paper) -> tuple[list[str], list[str]]:
    """The variables that are fixed before the sample is drawn, and those for which the event holds all at once."""
    assert statement.chance
    claim = parts_of(statement, paper)
    # The event involves no other variable, so it serves all their values at once.
    event = {*claim.model.variables, *statement.scope().uses(*map(parse, statement.chance.formulas))}
    fixed = [word for word in statement.variables if word in event and word not in (*claim.predictor, *claim.random)]
    return fixed, [word for word in statement.variables if word not in (*fixed, *claim.random)]


def chance_parts(statement: Statement, paper: Paper) -> Iterator[tuple[str, Iterable[str]]]:
    """The whole statement of a probabilistic claim, as headings, each with its items."""
    assert statement.chance
    claim, (fixed, free) = parts_of(statement, paper), quantified(statement, paper)
    yield "Before the sample is drawn, fix", [_formulas(fixed), f"integers: {_formulas(statement.integer)}"]
    yield f"With probability at least {text(ONE - parse(statement.chance.failure))}, for all", [_formulas(free)]
    yield "in the ranges", [f"`{source}`" for source in statement.ranges]
    yield "Assume", [f"`{source}`" for source in claim.assume]
    yield "Then", [f"`{statement.show}`"]
    yield from cited_parts(statement, paper)


def cited_parts(statement: Statement, paper: Paper) -> Iterator[tuple[str, Iterable[str]]]:
    """Its random quantities and the cited theorems that bound them, as headings, each with its items."""
    claim = parts_of(statement, paper)
    yield (
        "From the sample",
        [f"`{word}` is {meaning}." for word, meaning in paper.outside.empirical.items() if word in claim.random],
    )
    for one in claim.instances:
        yield f"Cited for the class {one.citation.name}", _citation(one)
    yield "Outside theorems", [f"{id}: {t.title}. {t.source}." for id, t in outside_theorems(statement, paper).items()]


def _citation(one: Instance) -> Iterator[str]:
    citation = one.citation
    given = ", ".join(f"`{key}` = `{value}`" for key, value in citation.given.items())
    yield one.functions.title + (f"; here {given}." if given else ".")
    if family := citation.family:
        yield f"There is a class for each `{family.index}` = 0, ..., `{family.last}`, and each may fail."
    if citation.both_sides:
        yield "The theorems are cited for the negated class too, and each quantity is the larger of the two."
    for word, meaning in QUANTITIES.items():
        if (quantity := one.filled(word).label) in one.quantities:
            yield f"`{quantity}` is {meaning}."
    for id, theorem in zip(citation.theorems, one.theorems, strict=True):
        fails = f", except with probability `{text(folded(one.filled(theorem.fails)))}`" if theorem.fails else ""
        yield f"By {id}, `{text(folded(one.filled(theorem.gives)))}`{fails}."


def _formulas(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)
