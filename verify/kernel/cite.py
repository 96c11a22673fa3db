"""All that a `conditional` verdict takes on trust: cited claims, and the outside theorems of a probabilistic claim.

A cited claim is a lemma without a proof. Only `failure_given_cited` accepts one, and `cited_in` lists those it takes.
A probabilistic claim also needs a proof of the statement that side_conditions.py makes.
"""

from collections.abc import Mapping

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.probability.outside import Theorem
from verify.claims.script import Script
from verify.errors import InputError
from verify.kernel.obligation import Obligation
from verify.kernel.proof import Failure, Lemma, Proof
from verify.kernel.replay import Replay, lemmas_used, owed
from verify.kernel.side_conditions import side_conditions

_ON_SIDE = "in the side conditions of its citations, "


class _Trusting(Replay):
    """A replay that accepts a cited lemma without a proof."""

    def own(self, lemma: Lemma, theorems: dict[str, Statement]) -> Failure | None:
        if not lemma.cited:
            return super().own(lemma, theorems)
        if lemma.statement.scope().has_limit(*lemma.statement.hypotheses, lemma.statement.show):
            return Failure(message="a limit is not rigorous, so no proof may rest on one, even if it is cited")
        return None


def lemmas_reached(steps: Script, lemmas: Mapping[str, Lemma]) -> list[str]:
    """The lemmas that the steps use, directly or through others."""
    reached, pending = set[str](), lemmas_used(steps)
    while pending:
        if (key := pending.pop()) in lemmas and key not in reached:
            reached.add(key)
            pending += lemmas_used(lemmas[key].steps)
    return sorted(reached)


def cited_in(steps: Script, lemmas: Mapping[str, Lemma]) -> dict[str, str]:
    """The cited claims among `lemmas_reached`, with their sources."""
    return {key: lemmas[key].cited for key in lemmas_reached(steps, lemmas) if lemmas[key].cited}


def failure_given_cited(
    replay: Replay, statement: Statement, steps: Script, lemmas: Mapping[str, Lemma]
) -> Failure | None:
    """None if the steps prove the statement from the claims of `cited_in`, and so outright if there is none."""
    checker = _Trusting(replay.solver, replay._outcomes) if cited_in(steps, lemmas) else replay
    return checker.failure(statement, steps, lemmas)


def rests_on(statement: Statement, steps: Script, lemmas: Mapping[str, Lemma], paper: Paper) -> dict[str, str]:
    """The ids of all that a proof takes on trust, with their sources."""
    return {id: theorem.source for id, theorem in outside_theorems(statement, paper).items()} | cited_in(steps, lemmas)


def outside_theorems(statement: Statement, paper: Paper) -> dict[str, Theorem]:
    """The outside theorems that a claim cites, by id."""
    citations = statement.chance.cite if statement.chance else ()
    return {id: paper.outside.theorems[id] for citation in citations for id in citation.theorems}


def side_failure(
    replay: Replay, statement: Statement, steps: Script, lemmas: Mapping[str, Lemma], paper: Paper
) -> Failure | None:
    """None if the steps prove the side conditions, which are rebuilt from the statement and the closed lists."""
    try:
        return on_side(failure_given_cited(replay, side_conditions(statement, paper).pruned(), steps, lemmas))
    except InputError as error:
        return Failure(message=str(error))


def algebraic_steps(
    statement: Statement, proof: Proof, lemmas: Mapping[str, Lemma], paper: Paper
) -> dict[str, tuple[str, Obligation]]:
    """What a proof and its lemmas need exact certificates for, by key, each with its place. It confirms nothing."""
    reached = lemmas_reached(proof.steps + proof.side, lemmas)
    scripts = {f"in {key}, ": lemmas[key] for key in reached if not lemmas[key].cited}
    scripts[""] = Lemma(statement=statement, steps=proof.steps)
    if statement.chance:
        scripts[_ON_SIDE] = Lemma(statement=side_conditions(statement, paper).pruned(), steps=proof.side)
    return {
        obligation.key: (whose + obligation.place, obligation)
        for whose, lemma in scripts.items()
        for obligation in owed(lemma, {key: lemmas[key].statement for key in lemmas_used(lemma.steps) if key in lemmas})
        if obligation.is_algebraic
    }


def on_side(failure: Failure | None) -> Failure | None:
    """The failure, if any, worded as one of the side conditions."""
    return failure and Failure(message=f"{_ON_SIDE}{failure}")
