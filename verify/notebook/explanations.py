"""An explanation as HTML: the claim and its proof typeset, and under them all that `rampcert explain` prints."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from verify.claims.paper import Paper
from verify.jobs.explain import Explanation
from verify.kernel.proof import Proof
from verify.notebook.markup import MAX_LINES, folded, joined, math, part, prose, tag, terminal
from verify.notebook.reprs import summary
from verify.notebook.results import definitions
from verify.render.chance import chance_parts
from verify.render.explanation import SOLVER_STEPS, cited_claims, explanation_lines
from verify.render.found_lemmas import outline
from verify.render.steps import proof_lines


def explanation_html(explanation: Explanation) -> Markup:
    """The statement, the definitions and the proof, with the full text of `explain` folded beneath."""
    paper, claim, proof = explanation.paper, explanation.claim, explanation.proof
    parts = [tag("div", tag("b", claim.id, claim.title and f": {claim.title}"), f" ({summary(explanation)})")]
    parts += [part(heading, items) for heading, items in _statement(explanation)]
    parts.append(part("Definitions", definitions(claim.statement.pruned(), paper)))
    if proof and not claim.cited:
        parts.append(part("Proof" + " (found automatically)" * proof.automatic, _proof(proof, paper), MAX_LINES))
        parts.append(part(*cited_claims(proof)))
    parts.append(part(SOLVER_STEPS, explanation.solver_steps))
    return Markup().join([*parts, folded("The full text", terminal(explanation_lines(explanation)))])


def _statement(explanation: Explanation) -> Iterator[tuple[str, Iterable[str]]]:
    paper, statement = explanation.paper, explanation.claim.statement.pruned()
    if statement.chance:
        for heading, items in chance_parts(statement, paper):
            yield heading, [prose(paper, item) for item in items]
        return

    def listed(sources: Iterable[str], opening: str = "") -> list[str]:
        found = joined([*sources], lambda source: math(paper, source))
        return [opening + found] if found else []

    real = [word for word in statement.variables if word not in statement.integer]
    yield "For all", [*listed(real, "real "), *listed(statement.integer, "integer ")]
    yield "in the ranges", listed(statement.ranges)
    yield "Assume", listed(statement.assume)
    yield "Then", listed([statement.show])


def _proof(proof: Proof, paper: Paper) -> Iterator[str]:
    read = outline(proof.steps, proof.lemmas)
    for line in proof_lines(read.steps):
        yield Markup("&emsp;") * line.depth + tag("span", line.number, kind="note") + " " + prose(paper, line.sentence)
    for lemma in read.paragraphs:
        yield tag("b", f"{lemma.label}. ") + prose(paper, lemma.statement) + " " + prose(paper, lemma.argument)
    yield (
        f"The proof is incomplete: {proof.failure}" if proof.failure else f"The conclusion follows from {read.source}."
    )
