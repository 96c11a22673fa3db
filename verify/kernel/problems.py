"""An obligation as conditions on polynomials, for the exact checker and for the solvers alike.

Each atom is a fresh variable, known only through its sign and the fixed facts. A search is fastest when it is told
least, so there are several problems, each with more of what is known. If any one has no solution, the goal holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from verify.formula.domain import defined, filled, instance
from verify.formula.tree import COMPARISONS, TRUE, Node, conjunction, conjuncts, node
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import relations
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.facts import OPERATORS
from verify.kernel.obligation import Obligation
from verify.kernel.polynomials import Atom, Expansion, Polynomial

MAX_ATOMS = 120
# The last problem relates the atoms of these by the normal form.
_WITH_LAWS = {"^", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atanh"}
_WITH_LAWS |= {"Gamma", "log_Gamma", "factorial"}


@dataclass(frozen=True, eq=False)
class Assertion:
    """A condition as a comparison of a polynomial with 0, or as a connective of such assertions."""

    condition: Node
    op: str
    atoms: frozenset[int]
    polynomial: Polynomial = ()
    parts: tuple["Assertion", ...] = ()
    about: tuple[Node, ...] = ()  # of a fixed fact, the one or two calls that it speaks of


@dataclass(frozen=True)
class Problem:
    """The assertions, and the signs of the expansion's atoms, cannot all hold."""

    assertions: tuple[Assertion, ...]
    expansion: Expansion  # the next problem may learn more of its signs


def problems(obligation: Obligation) -> Iterator[Problem]:
    """Up to six problems for an obligation. They stop early at one that is too large.

    A certificate names a problem by its position, so their order is part of its format.
    """
    try:
        expansion = Expansion(obligation.signs, obligation.opaque)
        yield from (Problem(tuple(found), expansion) for found in _assertions(obligation, expansion))
    except (TooLargeError, RecursionError):
        return


def _assertions(obligation: Obligation, expansion: Expansion) -> Iterator[list[Assertion]]:
    def translated(conditions: Iterable[Node], *about: Atom) -> list[Assertion]:
        calls = tuple(atom.term for atom in about)
        return [_assertion(part, expansion, calls) for condition in conditions for part in conjuncts(condition)]

    def with_facts(assertions: list[Assertion]) -> list[Assertion]:
        """The assertions, with the facts of each atom that occurs, and of each that those bring in."""
        done: set[int] = set()
        while new := atoms_of(assertions) - done:
            done |= new
            atoms = [expansion.atoms[i] for i in sorted(new)]
            assertions = assertions + [fact for atom in atoms for fact in translated([_facts_of_atom(atom)], atom)]
        return assertions

    def with_pair_facts(assertions: list[Assertion]) -> list[Assertion]:
        if len(atoms := [expansion.atoms[i] for i in sorted(atoms_of(assertions))]) > MAX_ATOMS:
            raise TooLargeError
        facts = [fact for pair in combinations(atoms, 2) for fact in translated([_facts_of_pair(*pair)], *pair)]
        return with_facts(assertions + facts)

    def within(candidates: list[Assertion], assertions: list[Assertion]) -> list[Assertion]:
        """The assertions, and those candidates that bring in no new atom."""
        atoms = atoms_of(assertions)
        return assertions + [a for a in candidates if a.atoms <= atoms]

    core = translated([node("not", obligation.goal), *obligation.premises])
    context, full = translated(obligation.context), with_facts(core)
    yield within(full + context, core)
    yield within(context, full)
    yield within(context, with_pair_facts(full))
    yield (full := with_facts(core + context))
    yield with_pair_facts(full)
    terms = [expansion.atoms[i].term for i in sorted(atoms_of(core)) if expansion.atoms[i].term.op in _WITH_LAWS]
    if laws := relations([term for term in terms if obligation.signs.settle(defined(term))], obligation.signs):
        yield within(context, with_facts(core + translated(laws)))


def atoms_of(assertions: Iterable[Assertion]) -> frozenset[int]:
    """The positions of the atoms that occur in the assertions."""
    return frozenset[int]().union(*(a.atoms for a in assertions))


def _facts_of_atom(atom: Atom) -> Node:
    """What is known of any application of the atom's function."""
    term = atom.term
    if term.op == "if":
        test, then, otherwise = term.args
        return conjunction(node("implies", test, node("==", term, then)), node("or", test, node("==", term, otherwise)))
    if atom.args is None:
        return TRUE
    if term.op in FUNCTIONS:
        return instance(FUNCTIONS[term.op].fact, term)
    return filled(OPERATORS.get(term.op, "True"), *term.args)


def _facts_of_pair(first: Atom, second: Atom) -> Node:
    """What is known of two applications of one function: equal arguments agree, and its `pair_fact`."""
    f, g = first.term, second.term
    fact = FUNCTIONS[f.op].pair_fact if f.op in FUNCTIONS else "True"
    if f.op != g.op or first.args is None or second.args is None or fact is None:
        return TRUE
    same = conjunction(*(node("==", a, b) for a, b in zip(f.args, g.args, strict=True) if a is not b))
    ordered = [filled(fact, a.args[0], b.args[0]) for a, b in ((f, g), (g, f))]
    return conjunction(node("implies", same, node("==", f, g)), *ordered)


def _assertion(condition: Node, expansion: Expansion, about: tuple[Node, ...] = ()) -> Assertion:
    """A condition in polynomials. An implication whose premise the rule of signs settles is its conclusion."""
    kept = condition
    while kept.op == "implies" and expansion.signs.settle(kept.args[0]):
        kept = kept.args[1]
    if kept.op in COMPARISONS:
        gap = expansion.of(kept.args[0] - kept.args[1])
        return Assertion(condition, kept.op, frozenset(atom for m, _ in gap for atom, _ in m), gap, about=about)
    parts = tuple(_assertion(part, expansion) for part in kept.args)
    return Assertion(condition, kept.op, atoms_of(parts), parts=parts, about=about)
