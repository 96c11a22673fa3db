"""An obligation as conditions on polynomials, for the exact checker and for the solvers alike.

Each atom is a fresh variable, known only through its sign and the fixed facts. A search is fastest when it is told
least, so there are several problems, each with more of what is known. If any one has no solution, the goal holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from verify.formula.domain import defined, instance
from verify.formula.parser import parse
from verify.formula.tree import COMPARISONS, Node, conjunction, conjuncts, node, substitute
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import relations
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.facts import OPERATORS
from verify.kernel.obligation import Obligation
from verify.kernel.polynomials import Atom, Expansion, Polynomial

MAX_ATOMS = 120
# The last problem relates the atoms of these by the normal form.
_LAWFUL = {"^", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atanh"}
_LAWFUL |= {"Gamma", "log_Gamma", "factorial"}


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
        """With the facts of each atom that occurs, and of each that those bring in."""
        done: set[int] = set()
        while new := atoms_of(assertions) - done:
            done |= new
            atoms = [expansion.atoms[i] for i in sorted(new)]
            assertions = assertions + [fact for atom in atoms for fact in translated([_always(atom)], atom)]
        return assertions

    def pairs(assertions: list[Assertion]) -> list[Assertion]:
        if len(atoms := [expansion.atoms[i] for i in sorted(atoms_of(assertions))]) > MAX_ATOMS:
            raise TooLargeError
        return [fact for pair in combinations(atoms, 2) for fact in translated([_pair(*pair)], *pair)]

    def within(candidates: list[Assertion], assertions: list[Assertion]) -> list[Assertion]:
        atoms = atoms_of(assertions)
        return assertions + [a for a in candidates if a.atoms <= atoms]

    core = translated([node("not", obligation.goal), *obligation.premises])
    context, full = translated(obligation.context), with_facts(core)
    yield within(full + context, core)
    yield within(context, full)
    yield within(context, with_facts(full + pairs(full)))
    yield (full := with_facts(core + context))
    yield with_facts(full + pairs(full))
    terms = [expansion.atoms[i].term for i in sorted(atoms_of(core)) if expansion.atoms[i].term.op in _LAWFUL]
    if laws := relations([term for term in terms if obligation.signs.settle(defined(term))], obligation.signs):
        yield within(context, with_facts(core + translated(laws)))


def atoms_of(assertions: Iterable[Assertion]) -> frozenset[int]:
    return frozenset[int]().union(*(a.atoms for a in assertions))


def _always(atom: Atom) -> Node:
    term = atom.term
    if term.op == "if":
        test, then, otherwise = term.args
        return conjunction(node("implies", test, node("==", term, then)), node("or", test, node("==", term, otherwise)))
    if atom.args is None:
        return conjunction()
    if term.op in FUNCTIONS:
        return instance(FUNCTIONS[term.op].fact, term)
    return substitute(parse(OPERATORS.get(term.op, "True")), dict(zip("xy", term.args, strict=False)))


def _pair(first: Atom, second: Atom) -> Node:
    f, g = first.term, second.term
    fact = FUNCTIONS[f.op].pair_fact if f.op in FUNCTIONS else "True"
    if f.op != g.op or first.args is None or second.args is None or fact is None:
        return conjunction()
    same = conjunction(*(node("==", a, b) for a, b in zip(f.args, g.args, strict=True) if a is not b))
    ordered = [substitute(parse(fact), {"x": a.args[0], "y": b.args[0]}) for a, b in ((f, g), (g, f))]
    return conjunction(node("implies", same, node("==", f, g)), *ordered)


def _assertion(condition: Node, expansion: Expansion, about: tuple[Node, ...] = ()) -> Assertion:
    """An implication whose premise the rule of signs settles is asserted as its conclusion."""
    kept = condition
    while kept.op == "implies" and expansion.signs.settle(kept.args[0]):
        kept = kept.args[1]
    if kept.op in COMPARISONS:
        gap = expansion.of(kept.args[0] - kept.args[1])
        return Assertion(condition, kept.op, frozenset(atom for m, _ in gap for atom, _ in m), gap, about=about)
    parts = tuple(_assertion(part, expansion) for part in kept.args)
    return Assertion(condition, kept.op, atoms_of(parts), parts=parts, about=about)
