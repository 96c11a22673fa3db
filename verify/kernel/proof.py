"""Proofs as plain data, for a certificate."""

from enum import StrEnum

from msgspec import Struct

from verify.claims.claim import Statement
from verify.claims.evidence import point_words
from verify.claims.script import Script
from verify.kernel.refutation import Exact

FOUND = "found."  # begins the id of a lemma that the search has made


class Lemma(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A statement that a proof may use, with its own steps."""

    statement: Statement
    steps: Script = ()
    title: str = ""
    cited: str = ""  # its source, if it is taken on trust and has no proof


class Failure(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The first step that was not confirmed. It does not show that the claim is false."""

    message: str  # the step, and what it needed
    lemma: str = ""  # the lemma that has the step, if it is not the claim's own
    derivative: str = ""  # that the kernel used in the last mean value step before it
    false_at: dict[str, str] = {}  # a point of the hypotheses in force, at which what it needed is false

    def __str__(self) -> str:
        point = point_words(self.false_at)
        words = self.message + (point and f", which is false at {point}")
        words += self.derivative and f". The kernel's derivative is {self.derivative}"
        return f"in {self.lemma}, which it uses, {words}" if self.lemma else words


class Basis(StrEnum):
    """What the algebraic steps of a complete proof rest on, those of its lemmas included."""

    EXACT = "exact"  # each has an exact certificate
    SOLVER = "solver"  # some have none, and rest on z3


class Proof(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A claim's steps, the lemmas and exact certificates that they need, and whether they were confirmed."""

    steps: Script = ()
    side: Script = ()  # of a probabilistic claim's side conditions
    automatic: bool = False  # the steps were found, not written
    lemmas: dict[str, Lemma] = {}  # all that the steps use, directly or not; a certificate keeps them in one table
    failure: Failure | None = None  # None if the proof is complete
    basis: Basis | None = None  # None if no exact certificates were sought
    exact: dict[str, Exact] = {}  # by `Obligation.key`; a certificate keeps them in one table
