"""Replaying proofs. There is no search here: a certificate is all that it needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

import msgspec

from verify.claims.claim import Statement
from verify.claims.script import Script, every_step
from verify.errors import InputError
from verify.kernel.facts import NAMED
from verify.kernel.obligation import Obligation
from verify.kernel.proof import Failure, Lemma
from verify.kernel.rules import obligations
from verify.kernel.solvers import Checker, solver

MAX_DEPTH = 100  # of lemmas that use lemmas


def lemmas_used(steps: Script) -> list[str]:
    """The ids of the lemmas that the steps name, without the fixed facts."""
    named = (key for step in every_step(steps) for key in (step.use, *step.lemmas))
    return list(dict.fromkeys(key for key in named if key and key not in NAMED))


def owed(lemma: Lemma, theorems: Mapping[str, Statement]) -> list[Obligation]:
    """The obligations of the lemma's own steps. Raises InputError for a script that breaks a rule's form."""
    return _owed(_encoded(lemma, theorems))


def _encoded(lemma: Lemma, theorems: Mapping[str, Statement]) -> bytes:
    """All that the lemma's obligations depend on, as the key of a cache."""
    return msgspec.json.encode((lemma.statement, lemma.steps, theorems))


@lru_cache(maxsize=512)
def _owed(encoded: bytes) -> list[Obligation]:
    return obligations(*msgspec.json.decode(encoded, type=tuple[Statement, Script, dict[str, Statement]]))


@dataclass
class Replay:
    """Checks proofs with one solver, and each distinct proof only once."""

    solver: Checker
    _outcomes: dict[bytes, Failure | None] = field(default_factory=dict)

    def failure(self, statement: Statement, steps: Script, lemmas: Mapping[str, Lemma]) -> Failure | None:
        """None if the steps prove the statement, and every lemma that they rest on is proved too."""
        done: set[str] = set()

        def check(lemma: Lemma, trail: tuple[str, ...]) -> Failure | None:
            names = [key for key in lemmas_used(lemma.steps) if key in lemmas]
            for key in names:
                if key in trail or len(trail) > MAX_DEPTH:
                    fault = "in a circle" if key in trail else f"more than {MAX_DEPTH} deep"
                    return Failure(message=f"the lemmas use each other {fault}: {' -> '.join([*trail, key])}")
                if key not in done and (failed := check(lemmas[key], (*trail, key))):
                    return failed
                done.add(key)
            failed = self.own(lemma, {key: lemmas[key].statement for key in names})
            return Failure(message=failed.message, lemma=trail[-1]) if failed and trail else failed

        return check(Lemma(statement=statement, steps=steps), ())

    def own(self, lemma: Lemma, theorems: dict[str, Statement]) -> Failure | None:
        """None if the lemma's steps prove it from these theorems."""
        key = _encoded(lemma, theorems)
        if key not in self._outcomes:
            try:
                unmet = next((o for o in _owed(key) if not self.solver.confirms(o)), None)
                self._outcomes[key] = Failure(message=f"{unmet.place} needed {unmet.need}") if unmet else None
            except InputError as error:
                self._outcomes[key] = Failure(message=str(error))
        return self._outcomes[key]


@cache
def replay(name: str) -> Replay:
    """This process's one `Replay` with the solver of this name: "z3" or "cvc5"."""
    return Replay(solver(name))
