"""Conditions on fixed numbers, through the Interval library."""

from verify.coq.known import Known
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Term
from verify.formula.tree import Node


def about_numbers(known: Known, condition: Node) -> Term:
    """A true condition, each of whose names is fixed by a known equation NAME == FORMULA."""
    raise NotExportedError("it is about fixed numbers")
