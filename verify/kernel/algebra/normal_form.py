"""The exact normal form of a formula, and with it the test of an identity.

The normal form is a quotient of polynomials, with exact coefficients, in the formula's variables and in those
applications of functions that no law relates. It uses the known signs, and an identity is split into cases at a
comparison that they leave open.

It is sound and not complete: a difference that it reduces to 0 is 0 wherever it is defined and the given signs hold,
but log(3 + 2√2) − 2·log(1 + √2) is not reduced. Nor is a formula past the limits here and in ring.py.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from operator import mod
from typing import TypeVar

from flint import fmpq

from verify.formula.domain import defined
from verify.formula.tree import (
    COMPARISON_OF,
    COMPARISONS,
    ZERO,
    Node,
    conjunction,
    name,
    node,
    number,
    substitute,
    walk,
)
from verify.kernel.algebra.laws import Laws
from verify.kernel.algebra.ring import NowhereDefinedError, OutOfAtomsError, Quotient, TooLargeError
from verify.kernel.algebra.signs import ANY, Signs
from verify.kernel.algebra.writer import OpenCaseError, Writer, needs_deep

T = TypeVar("T")
Question = Callable[[Laws, list[Quotient]], T | None]

RING_SIZES = (24, 200)  # atoms; a small ring is much faster
MAX_CASES = 64


def identical(left: Node, right: Node, signs: Signs) -> bool:
    """True only if two expanded formulas are equal wherever both are defined and the signs hold."""
    return any(_vanishes(left - right, signs, deep) for deep in _depths(left - right))


def _vanishes(formula: Node, signs: Signs, deep: bool) -> bool:
    cases, done = [signs], 0
    while cases and (done := done + 1) <= MAX_CASES:
        case = cases.pop()
        try:
            if not _answer([formula], case, lambda ring, found: ring.vanishes(found[0].top) or None, deep):
                return False
        except NowhereDefinedError:  # in this case, of which nothing is then claimed
            continue
        except OpenCaseError as error:
            [comparison] = error.args
            cases += [case.given(conjunction(defined(comparison), side)) for side in (comparison, opposite(comparison))]
    return not cases


def opposite(comparison: Node) -> Node:
    """The comparison that holds just where this one fails."""
    return node(COMPARISON_OF[ANY.difference(COMPARISONS[comparison.op])], *comparison.args)


@lru_cache(maxsize=4096)
def identical_if_positive(left: Node, right: Node, positive: frozenset[str]) -> bool:
    """`identical`, when all that is known is that these names are positive."""
    return identical(left, right, Signs().given(conjunction(*(node(">", name(w), ZERO) for w in sorted(positive)))))


def at_point(formula: Node, point: Mapping[str, fmpq]) -> Node:
    """A formula's value at a point at which it is defined, as a formula from which all that cancels is gone."""
    return simplified(substitute(formula, {word: number(value) for word, value in point.items()}))


def simplified(formula: Node) -> Node:
    """The normal form; or the formula itself, if that depends on a case or is too much work."""

    def written(ring: Laws, found: list[Quotient]) -> Node | None:
        return ZERO if ring.vanishes(found[0].top) else None if ring.stale else ring.quotient_formula(found[0])

    return in_one_case([formula], Signs(), written) or formula


@lru_cache(maxsize=4096)
def vanishes_with(formula: Node, zeros: tuple[Node, ...]) -> bool:
    """True only if the formula is 0 wherever it and the `zeros` are defined, and those are 0."""

    def is_multiple(ring: Laws, found: list[Quotient]) -> bool | None:
        rest = reduce(mod, (zero.top for zero in reversed(found[1:]) if not zero.top.is_zero()), found[0].top)
        return ring.vanishes(ring.reduced(rest)) or None

    return bool(in_one_case([formula, *zeros], Signs(), is_multiple))


def relations(terms: Sequence[Node], signs: Signs) -> list[Node]:
    """Equations that give each term in the atoms of their common normal form. The terms must be defined."""

    def equations(ring: Laws, found: list[Quotient]) -> list[Node] | None:
        if ring.stale:
            return None
        atoms = {atom for x in found for p in x for atom, _ in ring.powers(p.degrees()) if atom.order > 2}
        roots = [node("==", a.term ** number(a.order), ring.formula(a.radicand)) for a in ring.atoms if a in atoms]
        sides = [(term, ring.formula(x.bottom), ring.formula(x.top)) for term, x in zip(terms, found, strict=True)]
        return roots + [node("==", term * bottom, top) for term, bottom, top in sides if top is not term]

    return in_one_case(terms, signs, equations) or []


def _depths(*formulas: Node) -> tuple[bool, ...]:
    """Deep writing knows more laws, but may meet too many terms or cases. So shallow writing follows, if it differs."""
    return (True, False) if any(map(needs_deep, walk(*formulas))) else (True,)


def in_one_case(formulas: Sequence[Node], signs: Signs, ask: Question[T]) -> T | None:
    """What `ask` makes of the normal forms of the formulas; None if they depend on a case."""
    for deep in _depths(*formulas):
        with suppress(OpenCaseError, NowhereDefinedError):
            if (answer := _answer(formulas, signs, ask, deep)) is not None:
                return answer
    return None


def _answer(formulas: Sequence[Node], signs: Signs, ask: Question[T], deep: bool) -> T | None:
    """Write the formulas in one ring, again and again while it learns more, until `ask` has an answer."""
    for size in RING_SIZES:
        try:
            writer = Writer(Laws(size), signs, deep)
            answers = (ask(writer.ring, found) for found in writer.passes(formulas))
            return next((answer for answer in answers if answer is not None), None)
        except OutOfAtomsError:
            continue
        except (TooLargeError, RecursionError):
            break
    return None
