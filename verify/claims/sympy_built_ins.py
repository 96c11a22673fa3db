"""Refusing a SymPy expression that needs a built-in function whose name the user has defined anew.

sympy.gamma(x) becomes the text Gamma(x), which would then mean the user's own Gamma. jobs/inputs.py applies this check
wherever it turns `set` into text.
"""

import sys
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from verify.claims.paper import Paper
from verify.claims.python_values import is_several, name_text
from verify.claims.scope import signature
from verify.errors import InputError
from verify.formula.calls import USAGE
from verify.formula.from_sympy import from_sympy, is_sympy
from verify.formula.tree import walk


def refuse_redefined(paper: Paper, set: Mapping[Any, object] | None, *arguments: object) -> None:
    """Refuse an expression in `set` or `arguments` that needs a built-in which `set` or a setting defines anew."""
    if "sympy" in sys.modules:
        keys = [key for setting in paper.all_settings.values() for key in (*setting.variables, *setting.define)]
        refuse_redefined_by([*keys, *(name_text("set", key) for key in set or {})], [set, *arguments])


def refuse_redefined_by(keys: Collection[str], value: object) -> None:
    """Refuse an expression in `value` that needs a built-in which one of these variables or keys takes over."""
    declared = {(head, len(parameters)) for head, parameters in map(signature, keys)}
    taken = {(head, arity) for head, arity in declared if (head in USAGE if arity else head == "inf")}
    for expression in _expressions(value) if taken else ():
        for part in walk(from_sympy(expression)):
            word = part.label if part.op == "name" else part.op
            if (word, len(part.args)) in taken:
                fix = f"; or to mean your own, write sympy.Function('{word}')" if part.args else ""
                raise InputError(f"a SymPy expression needs the built-in '{word}', which is redefined. Rename it{fix}")


def _expressions(value: object) -> Iterator[Any]:
    """Those in nested lists, arrays, mappings and DataFrames."""
    if is_sympy(value):
        yield value
    elif isinstance(value, Mapping) or (isinstance(value, Collection) and is_several(value)):
        for item in (item for _, item in value.items()) if hasattr(value, "items") else value:
            yield from _expressions(item)
