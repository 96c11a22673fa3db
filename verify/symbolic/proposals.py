"""Questions for SymPy. The answers are proposals: whoever asks must check one, or call it an estimate."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache

from verify.claims.scope import Scope
from verify.errors import InputError, InternalError, excerpt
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


def confirmed(question: Node, positive: Iterable[str], value: Node, signs: Signs, carried: str = "") -> Node:
    """SymPy's answer to a question, once the kernel's algebra shows it equal to `value`.

    `carried` is the answer as a certificate has it. SymPy is then not asked, and a wrong one is an InputError.
    """
    if carried:
        found: Node | None = Scope.of(sorted(question.names), {}).quantity(carried)
    else:
        found = proposal(question, dict.fromkeys(positive, 1))
    if found is not None and identical(found, value, signs):
        return found
    if carried:
        raise InputError(f"the formula that it carries for {excerpt(text(question))} is not confirmed")
    raise InternalError(f"SymPy's formula for {text(question)} is not confirmed; is SymPy installed as rampcert asks?")


@lru_cache(maxsize=64)
def closed_form(op: str, carried: str = "") -> Node:
    """A function in Φ and φ, as SymPy derives it from its definition."""
    function = FUNCTIONS[op]
    call, smooth = node(op, *map(name, function.parameters)), Signs().given(parse(function.smooth))
    positive = [word for word in function.parameters if smooth.of(name(word)) == {1}]
    return confirmed(call, positive, call, smooth, carried)
