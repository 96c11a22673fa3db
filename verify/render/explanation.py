"""What `rampcert explain` prints: a claim and its proof in words, or the list of claims."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from click import style
from msgspec import structs

from verify.claims.claim import Claim, Statement
from verify.claims.script import Script, every_step
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import conjuncts
from verify.kernel.cite import cited_in
from verify.kernel.facts import NAMED
from verify.kernel.proof import Basis, Proof
from verify.kernel.side_conditions import side_conditions
from verify.render.built_ins import built_ins
from verify.render.chance import chance_parts
from verify.render.found_lemmas import Paragraph, outline
from verify.render.steps import proof_lines
from verify.render.terminal import printable, title_lines, wrapped
from verify.symbolic.expectations import derivatives

if TYPE_CHECKING:
    from verify.jobs.explain import Explanation

SOLVER_STEPS = "These steps have no exact certificate, and rest on z3"
_UNBROKEN = 70  # characters of a formula
_NO_PROOF = "There is no script. The audit settles a claim about fixed numbers by ball arithmetic, and tests any other."
_NOT_FOUND = "There is no script, and the search found no proof. The claim may still be true; the audit tests it."
_CITED = "It is taken on trust: the audit tests it, and a proof that uses it is conditional."
_UNSTATED = "The source leaves these conventions unstated"


def index_lines(claims: Iterable[Claim], unstated: Iterable[str]) -> Iterator[str]:
    """Styled lines that list the ids and titles by section, and then the conventions that are left unstated."""
    for section, group in groupby(claims, key=lambda claim: claim.section):
        yield style(printable(section), bold=True)
        yield from (printable(f"  {claim.id:<34} {claim.title}".rstrip()) for claim in group)
    if conventions := [f"- {printable(line)}" for line in unstated]:  # only an id is indented
        yield from ("", style(_UNSTATED, bold=True), *conventions)


def explanation_lines(explanation: "Explanation", *, steps: bool = False) -> Iterator[str]:
    """One claim's explanation as styled lines. With `steps`, each found lemma comes with the kernel's steps."""
    paper, claim, proof = explanation.paper, explanation.claim, explanation.proof
    statement = claim.statement.pruned()
    yield style(printable(claim.id + (f": {claim.title}" if claim.title else "")), bold=True)
    yield from title_lines(paper)
    yield printable(claim.section + (f"; setting {claim.setting}" if claim.setting else ""))
    yield from _part("Notation", (note.replace("`", "") for note in explanation.notation))
    for heading, items in chance_parts(statement, paper) if statement.chance else _plain_parts(statement):
        yield from _part(heading, (item.replace("`", "") for item in items))
    yield from _part("Definitions", [f"{key} = {body}" for key, body in statement.define.items()])
    yield from _part("Built in", _built_in(statement, proof.steps if proof else ()))
    yield from _part("Derivatives of its expectations, with SymPy's derivative of the density", derivatives(statement))
    yield from _part("How the words became a formula", [claim.note] if claim.note else [])
    if claim.cited:
        yield from _part("Cited", [claim.cited, _CITED])
    elif proof is None:
        yield from _part("Proof", [_NOT_FOUND if claim.find_proof and statement.variables else _NO_PROOF])
    elif proof.failure and proof.automatic and not proof.steps and not statement.chance:
        yield from _part("Proof", [f"The search for a proof gave up: {proof.failure}."])
    else:
        yield from _proof(proof, statement, "Proof", steps)
    if proof and statement.chance and not proof.failure:
        yield from _part(
            "Side conditions of the citations", map(text, conjuncts(parse(side_conditions(statement, paper).show)))
        )
        side = structs.replace(proof, steps=proof.side, automatic=not claim.side_proof)
        yield from _proof(side, statement, "Their proof", steps)
    yield from _part(SOLVER_STEPS, explanation.solver_steps)
    yield from _part("Cross-checks, which prove nothing", explanation.cross_checks)
    yield from _part(_UNSTATED, explanation.unstated)


def _built_in(statement: Statement, steps: Script) -> Iterator[str]:
    """The meanings of the built-in functions and of the notation that occur."""
    sources = [statement.show, *statement.hypotheses, *statement.define.values()]
    sources += [source for step in every_step(steps) for source in step.formulas]
    return (line.replace("`", "") for line in built_ins(sources, statement.define))


def _plain_parts(statement: Statement) -> Iterator[tuple[str, Iterable[str]]]:
    yield "For all", _variables(statement)
    yield "in the ranges", statement.ranges
    yield "Assume", statement.assume
    yield "Then", [statement.show]


def _variables(statement: Statement) -> list[str]:
    real = [word for word in statement.variables if word not in statement.integer]
    return [f"{kind} {', '.join(words)}" for kind, words in (("real", real), ("integer", statement.integer)) if words]


def _proof(proof: Proof, statement: Statement, heading: str, steps: bool) -> Iterator[str]:
    read = outline(proof.steps, proof.lemmas)
    found = [line for paragraph in read.paragraphs for line in _lemma(paragraph, steps)]
    yield ""
    yield style(heading + " (found automatically)" * proof.automatic, bold=True)
    yield from _steps(read.steps, "  ") if read.steps else found
    if proof.failure:
        yield from (style(line, fg="yellow") for line in wrapped(f"The proof is incomplete: {proof.failure}", "  "))
    else:
        exactly = ", with no solver" * (proof.basis is Basis.EXACT)
        yield from wrapped(f"The conclusion follows from {read.source}. The kernel has confirmed this{exactly}.", "  ")
    if read.steps and found:
        yield from ("", style("Lemmas that the search supplied", bold=True), *found)
    theorems = {id: lemma.statement for id, lemma in proof.lemmas.items()} | NAMED
    yield from _part(
        "It uses", [f"{id}: {_summary(theorems[id], statement)}" for id in read.theorems if id in theorems]
    )
    yield from _part(*cited_claims(proof))


def cited_claims(proof: Proof) -> tuple[str, list[str]]:
    """A heading, and a line for each cited claim that the proof uses."""
    cited = cited_in(proof.steps, proof.lemmas)
    return "It is conditional on these cited claims", [f"{id}: {source}" for id, source in cited.items()]


def _steps(steps: Script, indent: str) -> Iterator[str]:
    for line in proof_lines(steps):
        yield from wrapped(line.sentence.replace("`", ""), f"{indent}{'  ' * line.depth}{line.number:<3} ")


def _lemma(paragraph: Paragraph, steps: bool) -> Iterator[str]:
    yield from _prose(f"{paragraph.label}. {paragraph.statement}", "  ", hanging=4)
    yield from _prose(paragraph.argument, "    ", hanging=2)
    yield from _steps(paragraph.steps if steps else (), "      ")


def _prose(words: str, first: str, hanging: int) -> Iterator[str]:
    """Wrapped lines, none of which ends inside a short formula."""
    parts = enumerate(words.split("`"))
    joined = "".join(part.replace(" ", "␣") if i % 2 and len(part) <= _UNBROKEN else part for i, part in parts)
    yield from (line.replace("␣", " ") for line in wrapped(joined, first, hanging=hanging))


def _summary(theorem: Statement, beside: Statement) -> str:
    """A theorem, without the ranges and definitions that the reader has seen in the statement `beside` it."""
    conditions = [f"{word} is an integer" for word in theorem.integer if word not in beside.integer]
    sources = [*(source for source in theorem.ranges if source not in beside.ranges), *theorem.assume]
    conditions += [f"({source})" if parse(source).op == "or" else source for source in sources]
    define = [f"{key} = {body}" for key, body in theorem.define.items() if beside.define.get(key) != body]
    words = f"if {' and '.join(conditions)}, then {theorem.show}" if conditions else theorem.show
    return words + (f". There {'; '.join(define)}" if define else "")


def _part(heading: str, items: Iterable[str]) -> Iterator[str]:
    if lines := [line for item in items for line in wrapped(" ".join(item.split()), "  ", hanging=4)]:
        yield from ("", style(heading, bold=True), *lines)
