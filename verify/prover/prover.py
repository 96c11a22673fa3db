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
from verify.errors import InputError, excerpt, suggestion
from verify.formula.parser import in_ascii
from verify.formula.tree import Node
from verify.kernel.cite import cited_in, failure_given_cited, on_side
from verify.kernel.facts import NAMED
from verify.kernel.proof import Failure, Lemma, Proof
from verify.kernel.replay import Replay, lemmas_used
from verify.kernel.side_conditions import side_conditions
from verify.kernel.solvers import solver
from verify.prover.automatic import find_limit, find_script, supplement
from verify.prover.diagnosis import diagnosed
from verify.prover.exact.proofs import replay_for
from verify.prover.instances import direct_scripts, scripts_from_theorems
from verify.prover.standard import STANDARD, STANDARD_PAPER, standard_claims

PAPER = "paper:"  # before an id, the paper's claim even if a user's file has one with that id


def reported_proof(claim: Claim, task: Problem, library: Library) -> Proof | None:
    """The proof to report for a claim, or None if it needs none or the search has nothing to show.

    A written proof is returned even if it fails; so is a failed search, unless the claim is probabilistic.
    """
    if claim.cited or not (claim.proof or task.show.names or task.limits):
        return None  # taken on trust; or about fixed numbers, so that ball arithmetic decides
    proof = prove(claim, library)
    searched = proof.automatic and claim.find_proof and not claim.statement.chance
    return proof if claim.proof or proof.failure is None or searched else None


def proved_limit(limit: Node) -> Node | None:
    """The value of a limit without free names, if the kernel accepts a proof of it."""
    outcome = find_limit(limit, {id: claim.statement for id, claim in standard_claims().items()})
    if outcome is None:
        return None
    value, statement, found = outcome
    usable = UsableClaims(claims_in(STANDARD_PAPER, {}), lemmas=dict(found.lemmas))
    with suppress(InputError):
        if usable.accepts(Lemma(statement=statement, steps=found.steps or ())):
            return value
    return None


def prove(claim: Claim, library: Library) -> Proof:
    """Replay the claim's script, or search for one. The proof is complete if its `failure` is None.

    A complete proof says nothing of whether any point meets the hypotheses, and it may rest on cited claims. For a
    probabilistic claim it covers the side conditions of the citations too.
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
    """Whether the proof is complete, and uses no cited claim."""
    return proof is not None and proof.failure is None and not cited_in(proof.steps + proof.side, proof.lemmas)


def _prove_statement(claim: Claim, library: Library) -> Proof:
    usable = UsableClaims(library)
    try:
        lemma = usable.lemma(claim)
        lemmas = usable.closure(lemma.steps)
    except InputError as error:
        if usable.proved_part and not claim.proof:
            return Proof(automatic=True, failure=Failure(message=usable.proved_part))
        return Proof(steps=claim.proof, failure=Failure(message=str(error)))
    failure = failure_given_cited(replay_for(library.paper), lemma.statement, lemma.steps, lemmas)
    if failure and claim.proof and not failure.lemma:
        failure = diagnosed(failure, lemma, {key: used.statement for key, used in lemmas.items()})
    return Proof(steps=lemma.steps, automatic=not claim.proof, lemmas=lemmas, failure=failure)


@dataclass
class UsableClaims:
    """The claims that a script may use, each under the name that it has in a certificate."""

    library: Library
    proved_part: str = ""  # how far the search got with the first claim, if it gave up
    lemmas: dict[str, Lemma] = field(default_factory=dict)  # those whose scripts are settled
    _searching: set[str] = field(default_factory=set)

    @cached_property
    def claims(self) -> dict[str, Claim]:
        """By name: the standard inequalities, the paper's claims and the user's own."""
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
        """The claim with its own script, supplemented if need be; or with a found one. Raises InputError if none is."""
        if claim.cited or claim.id in self._searching or not (claim.proof or claim.find_proof):
            return self._written(claim, self._resolved(claim.proof, claim))
        self._searching.add(claim.id)
        if claim.proof:
            return self._completed(claim, self._written(claim, self._resolved(claim.proof, claim)))
        for steps in self._scripts(claim):
            with suppress(InputError):
                if self.accepts(found := self._written(claim, steps)):
                    return found
        raise InputError(f"no proof of {excerpt(claim.id)} was found; it needs a script")

    def accepts(self, lemma: Lemma) -> bool:
        """Whether the kernel accepts the lemma's script and those of all that it uses, cited claims apart."""
        return not failure_given_cited(self._replay, lemma.statement, lemma.steps, self.closure(lemma.steps))

    def _completed(self, claim: Claim, lemma: Lemma) -> Lemma:
        """The lemma, with found lemmas for those of its steps that the solver does not confirm."""
        theorems = {key: self.claims[key].statement.pruned() for key in lemmas_used(lemma.steps)}
        if not self._replay.own(lemma, theorems):
            return lemma
        found = supplement(lemma.statement, lemma.steps, theorems, self._standard(claim))
        self.lemmas |= found.lemmas
        return structs.replace(lemma, steps=found.steps or lemma.steps)

    def _scripts(self, claim: Claim) -> Iterator[Script]:
        """Candidate scripts. A claim in a setting tries its paper's theorems first, and any other tries analysis."""
        yield from direct_scripts(claim.statement, solver("z3"))
        searches = self._by_analysis(claim), self._from_theorems(claim)
        yield from chain(*(reversed(searches) if claim.statement.ranges else searches))

    def _by_analysis(self, claim: Claim) -> Iterator[Script]:
        found = find_script(claim.statement.pruned(), self._standard(claim))
        self.lemmas |= found.lemmas
        self.proved_part = self.proved_part or found.proved_part
        if found.steps is not None:
            yield found.steps

    def _from_theorems(self, claim: Claim) -> Iterator[Script]:
        """Scripts from claims that are proved outright; then from the standard inequalities; then from cited ones."""
        known = {key: c for key, c in self.claims.items() if (c.proof or c.cited) and not c.statement.chance}
        known = {key: c for key, c in known.items() if not key.startswith(STANDARD)}
        written = {key: Lemma(statement=c.statement, steps=c.proof, cited=c.cited) for key, c in known.items()}
        outright = {key: c for key, c in known.items() if not cited_in((Step(use=key),), written)}
        standard = {key: self.claims[key] for key in self._standard(claim)}
        has_integral = claim.statement.has_integral
        for tried in (outright, standard, known) if len(outright) < len(known) else (outright, standard):
            theorems = {key: c.statement for key, c in tried.items()}
            briefly = tried is standard or has_integral
            background = [key for key, c in tried.items() if c.background]
            yield from scripts_from_theorems(claim.statement, theorems, background, solver("z3"), briefly=briefly)

    def _standard(self, claim: Claim) -> dict[str, Statement]:
        """The standard inequalities; for one of them, those before it."""
        keys = takewhile(lambda key: key != claim.id, standard_claims())
        return {key: self.library.usable.get(key, standard_claims()[key]).statement for key in keys}

    def closure(self, steps: Script) -> dict[str, Lemma]:
        """All lemmas that the steps use, directly or through others, by name. Raises InputError if one has no proof."""
        found: dict[str, Lemma] = {}
        pending = lemmas_used(steps)
        while pending:
            if (key := pending.pop()) not in found:
                found[key] = self.lemmas[key] = self.lemmas.get(key) or self.lemma(self.claims[key])
                pending += lemmas_used(found[key].steps)
        return dict(sorted(found.items()))

    def _written(self, claim: Claim, steps: Script) -> Lemma:
        """The claim as a lemma. Definitions that only the proof needs move from its statement to a first `let` step."""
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
        """The steps, with each id replaced by its name among the usable claims."""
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
        """The name for an id in this claim's script. A claim of the paper, or with that very id, means the paper's."""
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
        """The formulas of the steps, and the variables of used theorems that keep their names."""
        for step in every_step(steps):
            yield from step.formulas
            if step.use:
                theorem = NAMED.get(step.use) or (self.lemmas.get(step.use) or self.claims[step.use]).statement
                yield from (word for word in theorem.variables if word not in map(in_ascii, step.at))
