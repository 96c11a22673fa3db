"""An obligation as SMT-LIB text in nonlinear real arithmetic, the same for every solver.

Each atom is a fresh variable, known only through its sign and the fixed facts. A solver is fastest when it is told
least, so there are several problems, each with more of what is known. If any one has no solution, the goal holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq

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
_LAWFUL: tuple[str, ...] = (
    "^",
    "sqrt",
    "exp",
    "log",
    "log2",
)  # the last problem relates their atoms by the normal form
_LAWFUL += ("log10", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atanh", "Gamma", "log_Gamma", "factorial")
_WORDS = {"==": "=", "!=": "distinct", "implies": "=>", "iff": "=", "True": "true", "False": "false"}
_SIGNS = {frozenset(signs): _WORDS.get(op, op) for op, signs in COMPARISONS.items()}


@dataclass(frozen=True)
class Assertion:
    text: str
    atoms: frozenset[int]


def problems(obligation: Obligation) -> Iterator[str]:
    try:
        yield from _problems(obligation)
    except (TooLargeError, RecursionError):
        return


def _problems(obligation: Obligation) -> Iterator[str]:
    expansion = Expansion(obligation.signs, obligation.opaque)

    def translated(conditions: Iterable[Node]) -> list[Assertion]:
        return [_condition(part, expansion) for condition in conditions for part in conjuncts(condition)]

    def with_facts(assertions: list[Assertion]) -> list[Assertion]:
        """With the facts of each atom that occurs, and of each that those bring in."""
        done: set[int] = set()
        while new := _atoms(assertions) - done:
            done |= new
            assertions = assertions + translated(_always(expansion.atoms[i]) for i in sorted(new))
        return assertions

    def pairs(assertions: list[Assertion]) -> list[Assertion]:
        if len(atoms := sorted(_atoms(assertions))) > MAX_ATOMS:
            raise TooLargeError
        return translated(_pair(expansion.atoms[i], expansion.atoms[j]) for i, j in combinations(atoms, 2))

    def within(candidates: list[Assertion], assertions: list[Assertion]) -> list[Assertion]:
        atoms = _atoms(assertions)
        return assertions + [a for a in candidates if a.atoms <= atoms]

    core = translated([node("not", obligation.goal), *obligation.premises])
    context, full = translated(obligation.context), with_facts(core)
    yield _script(within(full + context, core), expansion)
    yield _script(within(context, full), expansion)
    yield _script(within(context, with_facts(full + pairs(full))), expansion)
    full = with_facts(core + context)
    yield _script(full, expansion)
    yield _script(with_facts(full + pairs(full)), expansion)
    terms = [expansion.atoms[i].term for i in sorted(_atoms(core)) if expansion.atoms[i].term.op in _LAWFUL]
    if laws := relations([term for term in terms if obligation.signs.settle(defined(term))], obligation.signs):
        yield _script(within(context, with_facts(core + translated(laws))), expansion)


def _atoms(assertions: Iterable[Assertion]) -> frozenset[int]:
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


def _condition(condition: Node, expansion: Expansion) -> Assertion:
    if condition.op == "implies" and expansion.signs.settle(condition.args[0]):
        return _condition(condition.args[1], expansion)
    word = _WORDS.get(condition.op, condition.op)
    if condition.op in COMPARISONS:
        gap = expansion.of(condition.args[0] - condition.args[1])
        return Assertion(f"({word} {_polynomial(gap)} 0.0)", frozenset(atom for m, _ in gap for atom, _ in m))
    parts = [_condition(a, expansion) for a in condition.args]
    return Assertion(_applied(word, [part.text for part in parts]), _atoms(parts))


def _polynomial(polynomial: Polynomial) -> str:
    """Atom i is a{i}, and its reciprocal is r{i}."""
    terms = []
    for monomial, factor in polynomial:
        powers = [f"{'a' if power > 0 else 'r'}{atom}" for atom, power in monomial for _ in range(abs(power))]
        terms.append(_applied("*", [_number(factor), *powers]) if powers else _number(factor))
    return _applied("+", terms) if len(terms) > 1 else terms[0] if terms else "0.0"


def _number(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def _applied(word: str, args: list[str]) -> str:
    return f"({word} {' '.join(args)})" if args else word


def _script(assertions: list[Assertion], expansion: Expansion) -> str:
    texts = list(dict.fromkeys(a.text for a in assertions))
    words = set(" ".join(texts).replace(")", " ").split())
    names = []
    for i in sorted(_atoms(assertions)):
        present = [word for word in (f"a{i}", f"r{i}") if word in words]
        names += present
        if relation := _SIGNS.get(expansion.atoms[i].sign):
            texts += [f"({relation} {word} 0.0)" for word in present]
        if len(present) == 2:
            texts.append(f"(= (* a{i} r{i}) 1.0)")
    return "".join([*(f"(declare-const {word} Real)" for word in names), *(f"(assert {text})" for text in texts)])
