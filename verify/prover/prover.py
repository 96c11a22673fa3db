"""From a claim to its proof: gather its script and lemmas, and replay them. Nothing here is trusted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, takewhile

from msgspec import structs

from verify.claims.claim import Claim, Statement
from verify.claims.library import Library, claims_in
from verify.claims.problem import Problem
from verify.claims.script import Script, Step, every_step
from verify.errors import InputError, suggestion
from verify.formula.parser import excerpt, in_ascii
from verify.formula.text import text
from verify.formula.tree import Node, node
from verify.kernel.cite import cited_in, failure_given_cited, on_side, side_conditions
from verify.kernel.facts import NAMED
from verify.kernel.record import Failure, Lemma, Proof
from verify.kernel.replay import Replay, used
from verify.kernel.solvers import solver
from verify.prover.automatic import automatic, completed, limit_value
from verify.prover.diagnosis import diagnosed
from verify.prover.exact.proofs import replay_for
from verify.prover.finder import direct_scripts, scripts
from verify.prover.standard import STANDARD, STANDARD_PAPER, standard_claims

PAPER = "paper:"  # before an id, the paper's claim even if a user's file has one with that id


def attempt(claim: Claim, task: Problem, library: Library) -> Proof | None:
    """The proof to show: a written one even if it fails, a found one if it is complete or got part of the way."""
    if claim.cited or not (claim.proof or task.show.names or task.limits):
        return None  # taken on trust; or about fixed numbers, so that ball arithmetic decides
    proof = prove(claim, library)
    searched = proof.automatic and claim.find_proof and not claim.statement.chance
    return proof if claim.proof or proof.failure is None or searched else None


def certified(limit: Node) -> Node | None:
    """The value of a limit without free names, if the kernel accepts a proof of it."""
    library = claims_in(STANDARD_PAPER, {})
    if (value := limit_value(limit, {id: claim.statement for id, claim in library.usable.items()})) is None:
        return None
    statement = Statement(variables=(), show=text(node("==", limit, value)))
    return value if is_outright(prove(Claim(id="", statement=statement, find_proof=True), library)) else None


def prove(claim: Claim, library: Library) -> Proof:
    """The claim's script, replayed; or one that is found for it. The proof is complete if its `failure` is None.

    A complete proof says nothing of whether any point meets the hypotheses, and it may rest on cited claims.
    For a probabilistic claim it covers the side conditions of the citations too.
    """
    proof = _prove_statement(claim, library)
    if proof.failure or not claim.statement.chance:
        return proof
    try:
        statement = side_conditions(claim.statement, library.paper)
    except InputError as error:
        return structs.replace(proof, failure=Failure(message=str(error)))
    side = _prove_statement(structs.replace(claim, statement=statement, proof=claim.side_proof), library)
    return structs.replace(proof, side=side.steps, lemmas=proof.lemmas | side.lemmas, failure=on_side(side.failure))


def is_outright(proof: Proof | None) -> bool:
    """Whether it is complete, and uses no cited claim."""
    return proof is not None and proof.failure is None and not cited_in(proof.steps + proof.side, proof.lemmas)


def _prove_statement(claim: Claim, library: Library) -> Proof:
    usable = UsableClaims(library)
    try:
        lemma = usable.lemma(claim)
        lemmas = usable.closure(lemma.steps)
    except InputError as error:
        if usable.reach and not claim.proof:
            return Proof(automatic=True, failure=Failure(message=usable.reach))
        return Proof(steps=claim.proof, failure=Failure(message=str(error)))
    failure = failure_given_cited(replay_for(library.paper), lemma.statement, lemma.steps, lemmas)
    if failure and claim.proof and not failure.lemma:
        failure = diagnosed(failure, lemma, {key: used.statement for key, used in lemmas.items()})
    return Proof(steps=lemma.steps, automatic=not claim.proof, lemmas=lemmas, failure=failure)


@dataclass
class UsableClaims:
    """The claims that a script may use, each under the name that it has in a certificate."""

    library: Library
    reach: str = ""  # how far the search got with the first claim, if it gave up
    _lemmas: dict[str, Lemma] = field(default_factory=dict)
    _searching: set[str] = field(default_factory=set)

    @cached_property
    def claims(self) -> dict[str, Claim]:
        own = self.library.usable
        lent = {} if all(claim.of_paper for claim in own.values()) else self._paper_claims
        return standard_claims() | {PAPER + id if id in own else id: claim for id, claim in lent.items()} | own

    @property
    def _replay(self) -> Replay:
        return replay_for(self.library.paper)

    @property
    def _paper_claims(self) -> dict[str, Claim]:
        return claims_in(self.library.paper.root, self.library.overrides).usable

    def lemma(self, claim: Claim) -> Lemma:
        """The claim with its script and the lemmas that this needs, or with the first script found that works."""
        if claim.cited or claim.id in self._searching or not (claim.proof or claim.find_proof):
            return self._written(claim, self._resolved(claim.proof, claim))
        self._searching.add(claim.id)
        if claim.proof:
            return self._completed(claim, self._written(claim, self._resolved(claim.proof, claim)))
        for steps in self._scripts(claim):
            with suppress(InputError):
                found = self._written(claim, steps)
                if not failure_given_cited(self._replay, found.statement, found.steps, self.closure(found.steps)):
                    return found
        raise InputError(f"no proof of {excerpt(claim.id)} was found; it needs a script")

    def _completed(self, claim: Claim, lemma: Lemma) -> Lemma:
        theorems = {key: self.claims[key].statement.pruned() for key in used(lemma.steps)}
        if not self._replay.own(lemma, theorems):
            return lemma
        found = completed(lemma.statement, lemma.steps, theorems, self._standard(claim))
        self._lemmas |= found.lemmas
        return structs.replace(lemma, steps=found.steps or lemma.steps)

    def _scripts(self, claim: Claim) -> Iterator[Script]:
        """A claim in a setting is likely to follow from its paper's theorems, and any other from analysis."""
        yield from direct_scripts(claim.statement, solver("z3"))
        searches = self._by_analysis(claim), self._from_theorems(claim)
        yield from chain(*(reversed(searches) if claim.statement.ranges else searches))

    def _by_analysis(self, claim: Claim) -> Iterator[Script]:
        found = automatic(claim.statement.pruned(), self._standard(claim))
        self._lemmas |= found.lemmas
        self.reach = self.reach or found.reach
        yield from [] if found.steps is None else [found.steps]

    def _from_theorems(self, claim: Claim) -> Iterator[Script]:
        """The standard inequalities are tried after the others, and cited claims last."""
        known = {key: c for key, c in self.claims.items() if (c.proof or c.cited) and not c.statement.chance}
        known = {key: c for key, c in known.items() if not key.startswith(STANDARD)}
        written = {key: Lemma(statement=c.statement, steps=c.proof, cited=c.cited) for key, c in known.items()}
        outright = {key: c for key, c in known.items() if not cited_in((Step(use=key),), written)}
        standard = {key: self.claims[key] for key in self._standard(claim)}
        has_integral = claim.statement.has_integral
        for tried in (outright, standard, *[known] * (len(outright) < len(known))):
            theorems = {key: c.statement for key, c in tried.items()}
            briefly = tried is standard or has_integral
            background = [key for key, c in tried.items() if c.background]
            yield from scripts(claim.statement, theorems, background, solver("z3"), briefly=briefly)

    def _standard(self, claim: Claim) -> dict[str, Statement]:
        """The standard inequalities; for one of them, those before it."""
        keys = takewhile(lambda key: key != claim.id, standard_claims())
        return {key: self.library.usable.get(key, standard_claims()[key]).statement for key in keys}

    def closure(self, steps: Script) -> dict[str, Lemma]:
        found: dict[str, Lemma] = {}
        pending = used(steps)
        while pending:
            if (key := pending.pop()) not in found:
                found[key] = self._lemmas[key] = self._lemmas.get(key) or self.lemma(self.claims[key])
                pending += used(found[key].steps)
        return dict(sorted(found.items()))

    def _written(self, claim: Claim, steps: Script) -> Lemma:
        """The statement has no definition that it does not need. Those that only the proof needs open the script."""
        statement = claim.statement.pruned()
        needed = claim.statement.pruned(*self._formulas(steps)).define
        extra = {key: body for key, body in needed.items() if key not in statement.define}
        return Lemma(
            statement=statement,
            steps=(Step(let=extra), *steps) if extra else steps,
            title=claim.title,
            cited=claim.cited,
        )

    def _resolved(self, steps: Script, user: Claim) -> Script:
        return tuple(
            structs.replace(
                step,
                use=step.use and self._key(step.use, user),
                lemmas=tuple(self._key(id, user) for id in step.lemmas),
                steps=self._resolved(step.steps, user),
            )
            for step in steps
        )

    def _key(self, id: str, user: Claim) -> str:
        """In the paper's scripts, and in a claim that bears the id itself, an id means the paper's claim."""
        plain = id.removeprefix(PAPER)
        if (id != plain or id == user.id or user.of_paper) and PAPER + plain in self.claims:
            return PAPER + plain
        if id != plain and plain in self.claims and not self.claims[plain].of_paper:
            raise InputError(f"the paper has no claim {excerpt(plain)}")
        if plain not in self.claims and plain not in NAMED:
            hint = suggestion(plain, [*self.claims, *NAMED])
            raise InputError(f"{excerpt(id)} is neither a claim nor a fixed fact.{hint}")
        return plain

    def _formulas(self, steps: Script) -> Iterator[str]:
        for step in every_step(steps):
            yield from step.formulas
            if step.use:
                theorem = NAMED.get(step.use) or (self._lemmas.get(step.use) or self.claims[step.use]).statement
                yield from (word for word in theorem.variables if word not in map(in_ascii, step.at))
