"""Claims given as Python mappings. They become the text of a claim file, which is then read like any other."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import tomli_w

from verify.arguments import type_name
from verify.claims.files import MAX_FILE_BYTES, listed
from verify.claims.paper import File
from verify.claims.python_values import formula_text, is_several, name_text
from verify.claims.scope import signature
from verify.claims.sympy_built_ins import refuse_redefined_by
from verify.errors import InputError, excerpt, located
from verify.formula.from_sympy import assumed, from_sympy, guarded, is_sympy
from verify.formula.parser import in_ascii, parse
from verify.formula.text import text
from verify.formula.tree import TRUE

NAME = "<claims>"  # of that file
MAX_NESTING = 100
_CONDITIONS = ("show", "assume")
_DEFINITIONS = ("define", "replace")
_FORMULAS = (*_CONDITIONS, "value", *_DEFINITIONS)


def claim_file(claims: Mapping[str, object] | Iterable[Mapping[str, object]]) -> File:
    """The name and the text of a claim file that has one [[claim]] for each mapping."""
    parts, size = [], 0
    with located(NAME):
        for position, claim in enumerate([claims] if isinstance(claims, Mapping) else claims, 1):
            id = claim.get("id")
            with located(f"claim {excerpt(id)}" if isinstance(id, str) else f"claim number {position}"):
                parts.append(_table(claim))
            size += len(repr(parts[-1]))
            if size > MAX_FILE_BYTES:
                raise InputError(f"the claims are larger than the limit of {MAX_FILE_BYTES:,} bytes")
        if not parts:
            raise InputError('there is no claim; pass one such as {"id": "a", "real": "x", "show": "x^2 >= 0"}')
    return NAME, tomli_w.dumps({"claim": parts})


def _table(claim: Mapping[str, object]) -> dict[str, Any]:
    """A claim as TOML's values. What its SymPy symbols assume comes first among its hypotheses."""
    table, symbols = dict[str, Any](), list[Any]()
    for key, value in claim.items():
        key = name_text("a key", key)
        table[key] = _plain(key, value, symbols if key in (*_FORMULAS, "real", "integer") else [], MAX_NESTING)
        if key in _FORMULAS:
            with located(key):
                _require_formulas(key, value, table[key])
    decided = [item for item in _items(claim.get("assume")) if is_sympy(item) and from_sympy(item) is TRUE]
    if decided and not is_sympy(claim.get("show", claim.get("value"))):
        raise InputError("assume: SymPy has already made it True, from what its symbols assume; pass it as text")
    own = [key for place in _DEFINITIONS if isinstance(table.get(place), dict) for key in table[place]]
    own += [word for place in ("real", "integer") for word in _items(table.get(place)) if word == "inf"]
    refuse_redefined_by(own, claim)
    if symbols and not any(isinstance(table.get(key), dict | bool) for key in ("integer", "assume")):
        integers = [in_ascii(word) for word in listed(table.get("integer", [])) if isinstance(word, str)]
        table["assume"] = [*map(text, assumed(symbols, integers)), *listed(table.get("assume", []))]
    return table


def _items(value: Any) -> list[Any]:
    return [*value] if is_several(value) else [value]


def _require_formulas(key: str, given: object, plain: Any) -> None:
    """Report under its key a formula that cannot be read, or that was decided before it came here."""
    items = [*plain.values()] if isinstance(plain, dict) else plain if isinstance(plain, list) else [plain]
    if key in _CONDITIONS and any(isinstance(item, bool) for item in items):
        raise InputError("Python has made it True or False; pass text, or for an equation sympy.Eq(a, b)")
    if key == "show" and is_sympy(given) and plain in ("True", "False"):
        raise InputError(f"SymPy has already made it {plain}; pass text, or sympy.Ge(a, b, evaluate=False)")
    for item in items:
        if isinstance(item, str) and item:
            parse(item)


def _plain(place: str, value: Any, symbols: list[Any], depth_left: int) -> Any:
    """The value with text for each number and expression. The expressions' free symbols are added to `symbols`."""
    if not depth_left:
        raise InputError(f"it is nested more than {MAX_NESTING} deep")
    if type_name(value) in ("bool", "numpy.bool"):
        return bool(value)
    if isinstance(value, str):
        return str.encode(value, errors="backslashreplace").decode()
    if is_sympy(value) and not value.is_Rational:  # as a `printed`, an Integer keeps its zeros
        with located(place):
            formula = from_sympy(value)
        symbols += value.free_symbols
        return text(formula)
    if isinstance(value, Mapping):
        entries = [_entry(place, key, item, symbols, depth_left - 1) for key, item in value.items()]
        for word, times in Counter(word for word, _ in entries).items():
            if times > 1:
                raise InputError(f"{place}: {excerpt(word)} is given twice; keep one")
        return dict(entries)
    if value is None or isinstance(value, set | frozenset):
        fix = "leave the key out" if value is None else "pass a list, whose order is kept"
        raise InputError(f"{place}: {'None' if value is None else 'a set'} is no value; {fix}")
    if is_several(value) and not isinstance(value, range):
        if not isinstance(value, Collection):
            raise InputError(f"{place}: this {type_name(value)} can be read only once; pass a list")
        return [_plain(place, item, symbols, depth_left - 1) for item in value]
    return formula_text(place, value)


def _entry(place: str, key: Any, value: Any, symbols: list[Any], depth_left: int) -> tuple[str, Any]:
    """An item of an inner mapping. What a function's parameters assume limits its domain, and is no hypothesis."""
    word, own = _plain(place, name_text(place, key), [], 1), list[Any]()
    plain = _plain(f"{place}: {word}", value, own, depth_left)
    parameters = signature(word)[1] if own and place in _DEFINITIONS else ()
    symbols += [symbol for symbol in own if in_ascii(symbol.name) not in parameters]
    if parameters and is_sympy(value):
        plain = text(guarded(from_sympy(value), [symbol for symbol in own if in_ascii(symbol.name) in parameters]))
    return word, plain
