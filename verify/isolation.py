"""rampcert runs under its libraries' default settings, whatever its host has chosen, and leaves the host's alone."""

import decimal
import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from verify.enclosures.balls import precision

_OPENMP = "KMP_DUPLICATE_LIB_OK"  # importing threadpoolctl sets it


def decimal_context(digits: int = 28, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    """Python's default context. A plain Context() would copy the rest from the host's `DefaultContext`."""
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    return decimal.Context(digits, rounding, Emin=-999_999, Emax=999_999, capitals=1, clamp=0, flags=[], traps=traps)


def collect_rarely() -> None:
    """Make the garbage collector run seldom, in a process of our own. Formulas and their values hold no cycles."""
    gc.set_threshold(200_000)


@contextmanager
def isolated() -> Iterator[None]:
    """Run with the default settings of warnings, decimal, Arb, NumPy, SciPy and mpmath, and then restore the host's.

    A library that is not yet loaded has its defaults, and is not loaded for this.
    """
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(decimal.localcontext(decimal_context()))
        stack.callback(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)
        stack.enter_context(precision(53))
        if _OPENMP not in os.environ:
            stack.callback(os.environ.pop, _OPENMP, None)
        if numpy := sys.modules.get("numpy"):
            stack.enter_context(numpy.errstate(all="ignore"))
            stack.enter_context(numpy.printoptions(legacy=False))
        if special := sys.modules.get("scipy.special"):
            stack.enter_context(special.errstate(all="ignore"))
        if mpmath := sys.modules.get("mpmath"):
            stack.enter_context(mpmath.workprec(53))
        yield
