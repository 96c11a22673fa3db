"""A problem as SMT-LIB text in nonlinear real arithmetic, the same for every solver."""

from functools import lru_cache

from flint import fmpq

from verify.formula.tree import COMPARISONS
from verify.kernel.polynomials import Polynomial, variable
from verify.kernel.problems import Assertion, Problem, atoms_of

_WORDS = {"==": "=", "!=": "distinct", "implies": "=>", "iff": "=", "True": "true", "False": "false"}
_SIGNS = {frozenset(signs): _WORDS.get(op, op) for op, signs in COMPARISONS.items()}


def script(problem: Problem) -> str:
    """The declarations and assertions of a problem, on one line."""
    texts = list(dict.fromkeys(map(_assertion, problem.assertions)))
    words = set(" ".join(texts).replace(")", " ").split())
    names = []
    for i in sorted(atoms_of(problem.assertions)):
        present = [word for word in (variable(i, 1), variable(i, -1)) if word in words]
        names += present
        if relation := _SIGNS.get(problem.expansion.atoms[i].sign):
            texts += [f"({relation} {word} 0.0)" for word in present]
        if len(present) == 2:
            texts.append(f"(= {applied('*', present)} 1.0)")
    return "".join([*(f"(declare-const {word} Real)" for word in names), *(f"(assert {text})" for text in texts)])


@lru_cache(maxsize=2048)
def _assertion(assertion: Assertion) -> str:
    word = _WORDS.get(assertion.op, assertion.op)
    if assertion.op in COMPARISONS:
        return f"({word} {_polynomial(assertion.polynomial)} 0.0)"
    return applied(word, list(map(_assertion, assertion.parts)))


def _polynomial(polynomial: Polynomial) -> str:
    terms = []
    for monomial, factor in polynomial:
        powers = [variable(atom, power) for atom, power in monomial for _ in range(abs(power))]
        terms.append(applied("*", [number(factor), *powers]) if powers else number(factor))
    return applied("+", terms) if len(terms) > 1 else terms[0] if terms else "0.0"


def number(value: fmpq) -> str:
    """A rational as a real constant."""
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def applied(word: str, args: list[str]) -> str:
    """An operator applied to its arguments; or without any, the word alone."""
    return f"({word} {' '.join(args)})" if args else word
