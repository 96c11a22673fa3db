"""Identities of the kernel's normal form."""

from verify.coq.algebra import by_search
from verify.coq.known import Known
from verify.coq.terms import Term
from verify.formula.tree import Node


def identity(known: Known, equation: Node) -> Term:
    """An equation that the normal form accepts where `known` holds. Both sides are defined there."""
    return by_search(known, equation, ())
