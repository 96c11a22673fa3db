"""Identities of the kernel's normal form. Each case ends with both sides as one quotient, or is absurd."""

from contextlib import suppress
from itertools import count

from verify.coq.algebra.certificates import by_search
from verify.coq.context import Context
from verify.coq.identities.cases import Case, FinerUnitError, OpenCaseError
from verify.coq.identities.laws import law
from verify.coq.identities.quotients import Quotients
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Term, apply, by_tactic, rest_of
from verify.formula.parser import excerpt
from verify.formula.text import text
from verify.formula.tree import COMPARISONS, ZERO, Node, node
from verify.kernel.algebra.normal_form import MAX_CASES
from verify.kernel.algebra.ring import NowhereDefinedError, OutOfAtomsError, TooLargeError

MAX_PASSES = 30
BUDGET = 1_000_000  # of the search in a case that rewriting does not close


def identity(known: Context, equation: Node) -> Term:
    """An equation that the normal form accepts where `known` holds. Both sides are defined there."""
    cases = count()

    def in_case(case: Case) -> Term:
        try:
            return _rewritten(case, equation) or by_search(case.known, equation, budget=BUDGET)
        except OpenCaseError as error:
            if next(cases) == MAX_CASES:
                raise NotExportedError("too many cases") from None
            return by_cases(case, error.args, _exhaustive(error.args))

    def by_cases(case: Case, conditions: tuple[Node, ...], one_holds: Term) -> Term:
        if len(conditions) == 1:
            return in_case(Case(case.known.given(conditions[0], one_holds), dict(case.units)))
        first, rest = Hypothesis(conditions[0]), Hypothesis(rest_of(node("or", *conditions)))
        branches = Fun(first, by_cases(case, conditions[:1], first)), Fun(rest, by_cases(case, conditions[1:], rest))
        return apply("@or_ind", first.condition, rest.condition, equation, *branches, one_holds)

    try:
        return known.proof(equation) if known.signs.settle(equation) else in_case(Case(known))
    except NotExportedError:
        raise NotExportedError(f"Coq cannot be shown the identity {excerpt(text(equation))}") from None


def _rewritten(case: Case, equation: Node) -> Term | None:
    """By the laws. What they leave of the difference may still be 0 by what is known."""
    with suppress(NotExportedError, NowhereDefinedError, OutOfAtomsError, TooLargeError, RecursionError):
        for _ in range(MAX_PASSES):
            with suppress(FinerUnitError):
                ring = Quotients(case, law)
                if proof := ring.same(*equation.args):
                    return proof
                gap = ring.lowest(ring.of(equation.args[0] - equation.args[1]))
                vanishes = by_search(case.known, node("==", gap.top, ZERO), budget=BUDGET)
                return apply("ratio_equal", *equation.args, *gap[1:], vanishes)
    return None


def _exhaustive(conditions: tuple[Node, ...]) -> Term:
    if conditions[-1].op == "not":
        return apply("classic", conditions[0])
    sides = [side for part in conditions if part.op in COMPARISONS for side in part.args]
    return by_tactic("lra", node("or", *conditions), hiding=sides if len(set(sides)) == 2 else ())
