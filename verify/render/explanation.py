"""A claim and its proof in words. Formulas stand between backticks, so that a page can typeset them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from click import style
from msgspec import structs

from verify.claims.claim import Claim, Statement
from verify.claims.scope import FOR_ANY_LOSS, replaces_loss, signature
from verify.claims.script import Script, Step, every_step, numbered
from verify.formula.calls import USAGE
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import conjuncts, walk
from verify.functions import FUNCTIONS
from verify.kernel.cite import cited_in, side_conditions
from verify.kernel.facts import NAMED
from verify.kernel.record import Basis, Proof
from verify.render.chance import chance_parts
from verify.render.found import Paragraph, listed, reading
from verify.render.terminal import printable, title_lines, wrapped
from verify.symbolic.expectations import derivatives

if TYPE_CHECKING:
    from verify.jobs.explain import Explanation

_UNBROKEN = 70  # characters of a formula
_NO_PROOF = "There is no script. The audit settles a claim about fixed numbers by ball arithmetic, and tests any other."
_NOT_FOUND = "There is no script, and the search found no proof. The claim may still be true; the audit tests it."
_CITED = "It is taken on trust: the audit tests it, and a proof that uses it is conditional."
_UNSTATED = "The source leaves these conventions unstated"
_NOTATION = {
    **dict.fromkeys(("Phi", "phi"), "`Phi(x)` and `phi(x)` are the standard normal distribution function and density."),
    "Phi_inv": "`Phi_inv(x)` is the standard normal quantile.",
    "lambertw": "`lambertw(x)` is the principal branch of Lambert's function.",
    **dict.fromkeys(("Gamma", "log_Gamma"), "`Gamma(x)` is the gamma function."),
    "digamma": "`digamma(x)` is the digamma function.",
    "polygamma": "`polygamma(n, x)` is the derivative of order `n` of the digamma function.",
    "chi2_cdf": "`chi2_cdf(x, k)` is the chi-squared distribution function with `k` degrees of freedom.",
    "beta_cdf": "`beta_cdf(x, a, b)` is the regularised incomplete beta function.",
    "at": "`at(A, x=c)` is `A` with `c` in the place of `x`.",
    "diff": "`diff(A, x)` is the partial derivative of `A` in `x`.",
    "integral": "`integral(A, t, a, b)` is the integral of `A` over `t` from `a` to `b`.",
    "expect": "`expect(A, Z)` is the mean of `A` when `Z` is standard normal.",
    "sum": "`sum(A, k, a, b)` is the sum of `A` over the integers `k` from `a` to `b`.",
    "root": "`root(A, t, a, b)` is the only `t` from `a` to `b` at which `A` is 0.",
    "limit": "`limit(A, n)` is the limit of `A` as `n` grows.",
}


@dataclass(frozen=True)
class ProofLine:
    number: str  # empty for an abbreviation
    depth: int
    words: str  # to follow "Apply USE" directly, if the step uses a theorem
    use: str = ""
    why: str = ""


def proof_lines(steps: Script, prefix: str = "", outer: dict[str, str] | None = None) -> Iterator[ProofLine]:
    numbers = dict(outer or {})
    for number, step in numbered(steps, prefix):
        named = [step.by] if isinstance(step.by, str) else step.by or ()
        earlier = ", ".join(numbers.get(id, id) for id in named)
        words = _words(step) + (f" (from {earlier})" if earlier else "")
        words += "." + (step.defines and f" This comes before the hypothesis `{step.defines}`, to show it defined.")
        yield ProofLine(
            "" if step.let or step.lemmas else number,
            prefix.count("."),
            re.sub(r"\s+", " ", words),
            step.use,
            step.why,
        )
        yield from proof_lines(step.steps, f"{number}.", numbers)
        numbers[step.id] = number


def _words(step: Step) -> str:
    def equations(values: dict[str, str]) -> str:
        return ", ".join(f"`{key}` = `{value}`" for key, value in values.items())

    match step.rule:
        case "let":
            return f"Write {equations(step.let)}"
        case "use":
            return (f" at {equations(step.at)}" if step.at else "") + (step.have and f" to get `{step.have}`")
        case "suppose":
            return f"Suppose `{step.suppose}`. Then " + (f"`{step.have}`" if step.have else "the goal holds")
        case "induction":
            goal = f"`{step.have}`" if step.have else "the goal holds"
            return f"By induction on `{step.induction}` from `{step.start}`, {goal}"
        case "identity":
            return f"By calculation, `{step.identity}`"
        case "lemmas":
            return f"The steps may draw on {listed(step.lemmas)}"
        case "tends":
            return (
                f"As `{step.point}` → ∞, `{step.tends}` tends to `{step.to}`, since it is within `{step.within}` of "
                f"that for `{step.point} >= {step.start}`"
            ) + (step.at_most and f". There it is at most `{step.at_most}`, and so is its limit")
        case "boxes":
            sides = listed([f"`{word}` in {_interval(*ends)}" for word, ends in step.over.items()])
            return f"By ball arithmetic{sides and ' on boxes that cover '}{sides}, `{step.boxes}`"
        case "mean_value":
            (a, b), t = step.between, step.point
            return (
                f"By the mean value theorem, `{step.mean_value}` changes between `{t}` = `{a}` and `{t}` = `{b}` "
                f"at the rate of its derivative at some point `{t}` between them"
            )
    return f"We have `{step.have}`"


def _interval(low: str, high: str) -> str:
    return ("(−∞" if low == "-inf" else f"[{low}") + ", " + ("∞)" if high == "inf" else f"{high}]")


def index_lines(claims: Iterable[Claim], unstated: Iterable[str]) -> Iterator[str]:
    for section, group in groupby(claims, key=lambda claim: claim.section):
        yield style(printable(section), bold=True)
        yield from (printable(f"  {claim.id:<34} {claim.title}".rstrip()) for claim in group)
    if conventions := [f"- {printable(line)}" for line in unstated]:  # only an id is indented
        yield from ("", style(_UNSTATED, bold=True), *conventions)


def explanation_lines(explanation: "Explanation", *, steps: bool = False) -> Iterator[str]:
    """Styled lines for `click.echo`. With `steps`, each found lemma comes with the kernel's steps."""
    paper, claim, proof = explanation.paper, explanation.claim, explanation.proof
    statement = claim.statement.pruned()
    yield style(printable(claim.id + (f": {claim.title}" if claim.title else "")), bold=True)
    yield from title_lines(paper)
    yield printable(claim.section + (f"; setting {claim.setting}" if claim.setting else ""))
    yield from _part("Notation", (note.replace("`", "") for note in explanation.notation))
    parts = chance_parts(statement, paper) if statement.chance else _plain_parts(statement)
    yield from (line for heading, items in parts for line in _part(heading, (i.replace("`", "") for i in items)))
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
    yield from _part("These steps have no exact certificate, and rest on z3", explanation.solver_steps)
    yield from _part("Cross-checks, which prove nothing", explanation.cross_checks)
    yield from _part(_UNSTATED, explanation.unstated)


def _built_in(statement: Statement, steps: Script) -> Iterator[str]:
    """The meanings of the built-in functions and of the notation that occur."""
    sources = [statement.show, *statement.hypotheses, *statement.define.values()]
    sources += [source for step in every_step(steps) for source in step.formulas]
    return (line.replace("`", "") for line in built_ins(sources, statement.define))


def built_ins(sources: Iterable[str], define: Mapping[str, str]) -> Iterator[str]:
    """A line for each built-in function or notation that the formulas use, directly or through another."""
    own = {signature(key)[0] for key in define}
    meanings = {op: f.definition for op, f in FUNCTIONS.items() if f.definition and op not in own}
    if replaces_loss(define):
        meanings |= {signature(key)[0]: body for key, body in FOR_ANY_LOSS.items()}
    used: set[str] = set()
    while new := {part.op for part in walk(*map(parse, sources))} - used:
        used |= new
        sources = [meanings[op] for op in new & meanings.keys()]
    for op, meaning in meanings.items():
        if op in used:
            remark = "" if op in own else FUNCTIONS[op].remark
            yield f"`{USAGE[op]}` = `{meaning}`" + (remark and f"; {remark}")
    yield from dict.fromkeys(words for op, words in _NOTATION.items() if op in used - own)


def _plain_parts(statement: Statement) -> Iterator[tuple[str, Iterable[str]]]:
    yield "For all", _variables(statement)
    yield "in the ranges", statement.ranges
    yield "Assume", statement.assume
    yield "Then", [statement.show]


def _variables(statement: Statement) -> list[str]:
    real = [word for word in statement.variables if word not in statement.integer]
    return [f"{kind} {', '.join(words)}" for kind, words in (("real", real), ("integer", statement.integer)) if words]


def _proof(proof: Proof, statement: Statement, heading: str, steps: bool) -> Iterator[str]:
    read = reading(proof.steps, proof.lemmas)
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
    cited = cited_in(proof.steps, proof.lemmas)
    yield from _part("It is conditional on these cited claims", [f"{id}: {source}" for id, source in cited.items()])


def _steps(steps: Script, indent: str) -> Iterator[str]:
    for line in proof_lines(steps):
        words = (f"Apply {line.use}" if line.use else "") + line.words.replace("`", "")
        yield from wrapped(words + (line.why and f" Here {line.why}."), f"{indent}{'  ' * line.depth}{line.number:<3} ")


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
