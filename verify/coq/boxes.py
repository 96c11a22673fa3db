"""Steps on a box, through the Interval library."""

from verify.coq.known import Known
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Term
from verify.kernel.obligation import Obligation


def on_box(known: Known, obligation: Obligation) -> Term:
    """The obligation's goal. The ends of its box and its context are known."""
    raise NotExportedError("it has a step on a box")
