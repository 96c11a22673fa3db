"""Python's values as rampcert's: converted exactly, or refused. What `str` prints of an object is never used."""

import operator
from collections.abc import Iterable, Mapping, Sized
from contextlib import suppress
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpz

from verify.arguments import type_name
from verify.errors import InputError, located
from verify.formula.from_sympy import from_sympy, guarded, is_sympy
from verify.formula.text import text

LONG = 4000  # digits; the parser reads a longer integer only if it has an exponent


def formula_text(place: str, value: Any) -> str:
    """A formula as it is; an integer, a rational or a Decimal of any library as a formula with exactly its value.

    A SymPy expression is read by its structure, and has no value where its symbols' assumptions fail.

    >>> [formula_text("set x", value) for value in ("sqrt(2)", fmpq(-1, 3), Decimal("0.10"), 10**5000)]
    ['sqrt(2)', '-1/3', '0.10', '1e5000']
    """
    if isinstance(value, str):
        return str.strip(value)
    if isinstance(value, Decimal) and value.is_finite():
        spelt = Decimal.__format__(value, "g")
        return spelt if len(spelt) < LONG or "e" in spelt else f"{spelt}e0"
    if isinstance(value, float):
        raise InputError(f"{place}: a float is not exact; pass the text '{float.__repr__(value)}', or a Fraction")
    if not isinstance(value, bool):
        with suppress(AttributeError, TypeError):
            parts = (value.p, value.q) if isinstance(value, fmpq) else (value.numerator, value.denominator)
            top, bottom = map(_integer_text, map(operator.index, parts))
            return top if bottom == "1" else f"{top}/{bottom}"
    if is_sympy(value):
        with located(place):
            return text(guarded(from_sympy(value), value.free_symbols))
    raise InputError(
        f"{place}: this {type_name(value)} is not an exact number; "
        "pass an int, a Fraction, a finite Decimal, or text such as '0.15' or 'exp(1)'"
    )


def is_several(formulas: object) -> bool:
    """Whether this is a list of formulas, of any kind, and not one formula."""
    if isinstance(formulas, str | bytes | bytearray | Mapping) or (
        is_sympy(formulas) and not isinstance(formulas, Sized)
    ):
        return False  # one of SymPy's sets may have no end
    return isinstance(formulas, Iterable) and getattr(formulas, "ndim", 1) != 0


def formula_texts(place: str, formulas: Any) -> list[str]:
    """The text of one formula, or of each in a list, as a list."""
    if not is_several(formulas):
        return [formula_text(place, formulas)]
    return [formula_text(f"{place}[{index}]", formula) for index, formula in enumerate(formulas)]


def name_text(place: str, key: Any) -> str:
    """The text of a key of `set`, `vary`, `define` or a row. SymPy's symbols and undefined functions are names too."""
    if is_sympy(key) and (key.is_Symbol or (key.is_Function and all(arg.is_Symbol for arg in key.args))):
        with located(place):
            return text(from_sympy(key))
    if not isinstance(key, str):
        raise InputError(f"{place}: this {type_name(key)} is not a name; pass it as text, such as 'tau'")
    return str.__str__(key)


def _integer_text(value: int) -> str:
    digits = fmpz(value).str()
    if len(digits) < LONG:
        return str(digits)
    leading = digits.rstrip("0")
    return f"{leading}e{len(digits) - len(leading)}"
