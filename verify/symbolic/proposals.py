"""Questions for SymPy. The answers are proposals: whoever asks must check one, or call it an estimate."""

import json
from collections.abc import Mapping
from functools import cache

from verify.errors import InternalError
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import Node, name, node
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import identical
from verify.kernel.algebra.signs import Signs
from verify.kernel.child import Service

_SYMPY = Service("SymPy", "verify.symbolic.worker", seconds=30)


def proposal(formula: Node, signs: Mapping[str, int]) -> Node | None:
    """SymPy's value of a formula, with its binders carried out. `signs` has −1 or 1 for some of its names."""
    answer = _SYMPY.ask(json.dumps([text(formula), signs]))
    return None if answer in ("none", "stuck") else parse(answer)


@cache
def closed_form(op: str) -> Node:
    """A function in Φ and φ, as SymPy derives it from its definition."""
    function = FUNCTIONS[op]
    call, smooth = node(op, *map(name, function.parameters)), Signs().given(parse(function.smooth))
    found = proposal(call, {word: 1 for word in function.parameters if smooth.of(name(word)) == {1}})
    if found is None or not identical(found, call, smooth):
        raise InternalError(f"SymPy's closed form of {op} is not confirmed; is SymPy installed as rampcert asks?")
    return found
