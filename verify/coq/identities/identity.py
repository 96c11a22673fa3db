"""Identities of the kernel's normal form. Each case ends with both sides as one quotient, or is absurd.

Arithmetic is tried first, with every function but abs, min and max unknown. The laws of functions come only after that,
since each root, logarithm and kink that they open may double the cases.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from verify.coq.algebra.certificates import by_search
from verify.coq.context import Context
from verify.coq.identities.cases import Case, FinerUnitError, OpenCaseError
from verify.coq.identities.laws import kinks_only, law
from verify.coq.identities.quotients import Quotients
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Term, apply, by_tactic, joined
from verify.errors import excerpt
from verify.formula.text import text
from verify.formula.tree import COMPARISONS, ZERO, Node, node
from verify.kernel.algebra.normal_form import MAX_CASES
from verify.kernel.algebra.ring import NowhereDefinedError, OutOfAtomsError, TooLargeError

MAX_PASSES = 30
BUDGET = 1_000_000  # of the search in a case that rewriting does not close
_FAILURES = NotExportedError, NowhereDefinedError, OutOfAtomsError, TooLargeError, RecursionError


def identity(known: Context, equation: Node) -> Term:
    """Prove an equation that the normal form accepts where `known` holds. Both sides are defined there."""
    if known.signs.settle(equation):
        return known.proof(equation)
    with suppress(*_FAILURES):
        return _in_each_case(Case(known, may_search=False), equation, _by_arithmetic)
    try:
        return _in_each_case(Case(known), equation, _by_laws)
    except NotExportedError:
        raise NotExportedError(f"Coq cannot be shown the identity {excerpt(text(equation))}") from None


def _in_each_case(whole: Case, equation: Node, prove: Callable[[Case, Node], Term]) -> Term:
    """Prove an equation, splitting a case whenever `prove` meets conditions that it leaves open."""
    splits = count()

    def in_case(case: Case) -> Term:
        try:
            return prove(case, equation)
        except OpenCaseError as error:
            if next(splits) == MAX_CASES:
                raise NotExportedError("too many cases") from None
            return by_cases(case, error.args, _exhaustive(error.args))

    def by_cases(case: Case, conditions: tuple[Node, ...], one_holds: Term) -> Term:
        if len(conditions) == 1:
            return in_case(replace(case, known=case.known.given(conditions[0], one_holds), units=dict(case.units)))
        first, rest = Hypothesis(conditions[0]), Hypothesis(joined("or", conditions[1:]))
        branches = Fun(first, by_cases(case, conditions[:1], first)), Fun(rest, by_cases(case, conditions[1:], rest))
        return apply("@or_ind", first.condition, rest.condition, equation, *branches, one_holds)

    return in_case(whole)


def _by_arithmetic(case: Case, equation: Node) -> Term:
    return Quotients(case, kinks_only).equation(*equation.args)


def _by_laws(case: Case, equation: Node) -> Term:
    """What the laws leave of the difference may still be 0 by what is known. Failing that, the case may be absurd."""
    with suppress(*_FAILURES):
        for _ in range(MAX_PASSES):
            with suppress(FinerUnitError):
                ring = Quotients(case, law)
                if proof := ring.same(*equation.args):
                    return proof
                gap = ring.lowest(ring.of(equation.args[0] - equation.args[1]))
                vanishes = by_search(case.known, node("==", gap.top, ZERO), budget=BUDGET)
                return apply("ratio_equal", *equation.args, *gap[1:], vanishes)
    return by_search(case.known, equation, budget=BUDGET)


def _exhaustive(conditions: tuple[Node, ...]) -> Term:
    if conditions[-1].op == "not":
        return apply("classic", conditions[0])
    sides = [side for part in conditions if part.op in COMPARISONS for side in part.args]
    return by_tactic("lra", node("or", *conditions), hiding=sides if len(set(sides)) == 2 else ())
