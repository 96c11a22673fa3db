"""Exact certificates for whole proofs: a paper's stored ones where they fit, and a search for the other steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.kernel.cite import algebraic_steps
from verify.kernel.exact import proves
from verify.kernel.obligation import Obligation
from verify.kernel.proof import Basis, Proof
from verify.kernel.refutation import Exact
from verify.kernel.replay import Replay, replay
from verify.kernel.solvers import solver
from verify.prover.exact.search import BUDGET, find_exact

MAX_FAILURES, SMALL_BUDGET = 3, BUDGET // 20  # after so many in one proof, each step has this budget


@dataclass
class Store:
    """Certificates by `Obligation.key`: a paper's stored ones, and those found in this process."""

    stored: Mapping[str, Exact]
    _fitting: set[str] = field(default_factory=set)
    _found: dict[tuple[str, int], Exact | None] = field(default_factory=dict)

    def confirms(self, obligation: Obligation) -> bool:
        """Whether its stored certificate, or else z3, confirms the obligation."""
        return self._fits(obligation) or solver("z3").confirms(obligation)

    def certificate(self, obligation: Obligation, budget: int) -> Exact | None:
        """The stored certificate if the checker accepts it, or else one found within the budget, or None."""
        key = obligation.key
        if key in self._fitting or self._fits(obligation):
            return self.stored[key]
        if (key, budget) not in self._found:
            self._found[key, budget] = find_exact(obligation, budget)
        return self._found[key, budget]

    def _fits(self, obligation: Obligation) -> bool:
        exact = self.stored.get(obligation.key) if obligation.is_algebraic else None
        if fits := exact is not None and proves(exact, obligation):
            self._fitting.add(obligation.key)
        return fits


def replay_for(paper: Paper) -> Replay:
    """This process's one replay for proofs that may use the paper's."""
    return _replay(paper.root.code.exact) if paper.root.code else replay("z3")


def with_exact(proof: Proof, statement: Statement, paper: Paper) -> Proof:
    """The complete proof with a certificate for each step that has one, and with its basis: exact if all do."""
    store, exact, failures = _store(paper.root.code.exact if paper.root.code else None), {}, 0
    for key, (_, obligation) in algebraic_steps(statement, proof, proof.lemmas, paper).items():
        if found := store.certificate(obligation, BUDGET if failures < MAX_FAILURES else SMALL_BUDGET):
            exact[key] = found
        else:
            failures += 1
    return structs.replace(proof, exact=dict(sorted(exact.items())), basis=Basis.SOLVER if failures else Basis.EXACT)


def store_text(certificates: Mapping[str, Exact]) -> str:
    """The text of a paper's stored certificates: JSON in the order of the keys, with one to a line."""
    lines = (f'"{key}":{msgspec.json.encode(exact).decode()}' for key, exact in sorted(certificates.items()))
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def _store(path: Path | None) -> Store:
    return Store(msgspec.json.decode(path.read_bytes(), type=dict[str, Exact]) if path else {})


@cache
def _replay(path: Path) -> Replay:
    return Replay(_store(path))
