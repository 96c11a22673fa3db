"""A problem as a list of constraints on FLINT's polynomials, without negations.

An exact certificate names constraints by their positions, so their order is part of its format: the negated goal, the
problem's other assertions, and then for each atom its known sign and the equation a·r = 1 with its reciprocal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.formula.tree import COMPARISONS
from verify.kernel.algebra.signs import ANY, Sign
from verify.kernel.polynomials import Polynomial, variable
from verify.kernel.problems import Assertion, Problem


@dataclass(frozen=True)
class Relation:
    """polynomial > 0, polynomial >= 0 or polynomial == 0."""

    op: str
    polynomial: fmpq_mpoly


@dataclass(frozen=True)
class Either:
    """All the constraints of some one case hold."""

    cases: tuple[tuple["Constraint", ...], ...]


Constraint = Relation | Either


@dataclass(frozen=True)
class System:
    """Constraints on the atoms a0, a1, … and on their reciprocals r0, r1, …"""

    ring: fmpq_mpoly_ctx
    constraints: tuple[Constraint, ...]
    sources: tuple[Assertion | int, ...]  # of each: its assertion, or the atom whose sign or reciprocal it gives


def system(problem: Problem) -> System:
    """The constraints of a problem. If they have no solution, nor has the problem."""
    assertions = {a.condition: a for a in problem.assertions}.values()
    powers = sorted({(atom, 1 if power > 0 else -1) for a in assertions for atom, power in _powers(a)})
    ring = fmpq_mpoly_ctx.get(tuple(variable(*power) for power in powers) or ("a0",), "lex")
    found: list[tuple[Constraint, Assertion | int]] = []
    for assertion in assertions:
        found += [(c, assertion) for c in constraints_of(assertion, ring, True)]
    generators = dict(zip(powers, ring.gens(), strict=False))
    for (atom, power), generator in generators.items():
        found += [(c, atom) for c in signed(generator, problem.expansion.atoms[atom].sign)]
        if power < 0 and (atom, 1) in generators:
            found.append((Relation("==", generator * generators[atom, 1] - 1), atom))
    return System(ring, tuple(c for c, _ in found), tuple(source for _, source in found))


def signed(polynomial: fmpq_mpoly, sign: Sign) -> tuple[Constraint, ...]:
    """The constraints that the polynomial has one of these signs."""
    if sign == {0}:
        return (Relation("==", polynomial),)
    cases = [(Relation(">=" if 0 in sign else ">", polynomial * side),) for side in (1, -1) if side in sign]
    return () if sign == ANY else _either(cases)


def _either(cases: Sequence[tuple[Constraint, ...]]) -> tuple[Constraint, ...]:
    return cases[0] if len(cases) == 1 else (Either(tuple(cases)),)


def constraints_of(assertion: Assertion, ring: fmpq_mpoly_ctx, holds: bool) -> tuple[Constraint, ...]:
    """The constraints that the assertion holds, or that it does not."""
    op, parts = assertion.op, assertion.parts
    if op in COMPARISONS:
        sign = frozenset(COMPARISONS[op])
        return signed(_in_ring(assertion.polynomial, ring), sign if holds else ANY - sign)
    if op == "iff":
        p, q = parts
        return _either([constraints_of(p, ring, s) + constraints_of(q, ring, s == holds) for s in (True, False)])
    denies_first = op in ("not", "implies")  # both are disjunctions
    each = [constraints_of(part, ring, holds != (denies_first and not i)) for i, part in enumerate(parts)]
    return sum(each, ()) if (op in ("and", "True")) == holds else _either(each)


def _powers(assertion: Assertion) -> Iterator[tuple[int, int]]:
    yield from (power for monomial, _ in assertion.polynomial for power in monomial)
    yield from (power for part in assertion.parts for power in _powers(part))


def _in_ring(polynomial: Polynomial, ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    terms = {}
    for monomial, coefficient in polynomial:
        exponents = [0] * ring.nvars()
        for atom, power in monomial:
            exponents[ring.variable_to_index(variable(atom, power))] = abs(power)
        terms[tuple(exponents)] = coefficient
    return ring.from_dict(terms)
