"""The built-in functions, one record for each.

A function with no closed form is unknown to the normal form unless it has a law in kernel/algebra/writer.py, and no
limit of it is estimated unless it has an entry in symbolic/worker.py. An enclosure must raise `TooCostly` where its
work has no bound.
"""

from collections.abc import Iterable

from verify.functions import circular, distributions, elementary, gamma, hyperbolic, lambert, normal
from verify.functions.record import Function

_FAMILIES = elementary, circular, hyperbolic, lambert, normal, gamma, distributions
FUNCTIONS: dict[str, Function] = {function.name: function for family in _FAMILIES for function in family.RECORDS}
PRIVATE: set[str] = set()  # the names of those that a paper supplied. Only a paper with `Code` sees them


def supply(records: Iterable[Function]) -> None:
    """Add a paper's functions. This must come before `verify.formula` loads, which derives its tables on import."""
    for function in records:
        FUNCTIONS[function.name] = function
        PRIVATE.add(function.name)
