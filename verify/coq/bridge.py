"""From a formula as the kernel expands it to the formula as it is stated, and back."""

from verify.claims.claim import Statement
from verify.coq.known import Known
from verify.coq.terms import Term


def stated_conclusion(statement: Statement, known: Known) -> Term:
    """The conclusion as `readable.py` writes it, where its expansion is known to be defined and true."""
    return known.proof(statement.scope().condition(statement.show))
