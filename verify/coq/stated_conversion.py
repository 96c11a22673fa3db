"""From a formula as it is stated to the formula as the kernel expands it, and back. See stated_formulas.py.

A derivative or an integral has the kernel's value only where that is known to be defined.
"""

from functools import partial

from verify.coq.algebra.certificates import by_search
from verify.coq.calculus.guards import BINARY_CONNECTIVES, guard_of, halves, under, with_guarded
from verify.coq.calculus.slopes import Differentiator
from verify.coq.context import Context
from verify.coq.equalities import reflexivity
from verify.coq.identities.identity import identity
from verify.coq.stated_formulas import Binder, at_values, expanded, with_real_powers
from verify.coq.syntax import NotExportedError
from verify.coq.terms import Fun, Hypothesis, Lazy, Placeholders, Term, apply, by_template, functions_of
from verify.formula.derivative import slope, smooth
from verify.formula.domain import defined, is_whole
from verify.formula.tree import Closure, Node, name, node, substitute, walk
from verify.kernel.algebra.integrals import antiderivative


def to_stated(known: Context, stated: Node, proof: Term) -> Term:
    """The condition as it is stated, from a proof of its expansion."""
    return _across("@proj2", known, stated, proof)


def from_stated(known: Context, stated: Node, proof: Term) -> Term:
    """The expansion of a condition, from a proof of it as it is stated."""
    return _across("@proj1", known, stated, proof)


def differs(stated: Node) -> bool:
    """Whether Coq must be shown that a stated formula is the same as its expansion."""
    return any(
        (part.op == "power" and is_whole(part.args[1]))
        or (isinstance(part.label, Binder) and (_is_carried_out(part.label) or differs(part.label.body)))
        for part in walk(stated)
    )


def _is_carried_out(binder: Binder) -> bool:
    return binder.op == "diff" or (binder.op == "integral" and bool(antiderivative(expanded(binder.body), binder.word)))


def _across(direction: str, known: Context, stated: Node, proof: Term) -> Term:
    if not differs(stated):
        return proof
    ours = expanded(stated)
    same = Lazy(lambda: _same(stated, with_guarded(known, defined(ours))))
    return apply(direction, node("implies", stated, ours), node("implies", ours, stated), same, proof)


def _same(stated: Node, known: Context) -> Term:
    """That a number equals its expansion, or that a condition is equivalent to its own."""
    op, args = stated.op, stated.args
    if not differs(stated):
        return apply("iff_refl", stated) if stated.is_condition else reflexivity(stated)
    if op == "where":
        return _same(args[0], known)
    if op in ("limit", "converges"):  # nothing is known of the dummy
        word, body = args[1].label, args[0]
        return apply(f"same_{op}", Fun(word, body), Fun(word, expanded(body)), Fun(word, _same(body, Context())))
    if isinstance(stated.label, Binder) and _is_carried_out(stated.label):
        value, equation = _value(stated, stated.label, known)
        return apply("@eq_trans R", stated, value, expanded(value), equation, _same(value, known))
    if op in (*BINARY_CONNECTIVES, "not", "if"):
        return _same_where_reached(stated, known)
    return _same_operation(stated, known)


def _same_where_reached(stated: Node, known: Context) -> Term:
    """`_same` for a connective or an `if`, whose later parts need be the same only where they are reached."""
    first, *others = halves(stated) if stated.op in BINARY_CONNECTIVES else stated.args
    guards = [first, node("not", first)] if stated.op == "if" else [guard_of(stated)] * len(others)
    later = (under(known, expanded(guard), partial(_same, part)) for guard, part in zip(guards, others, strict=True))
    pairs = (one for part in (first, *others) for one in (part, expanded(part)))
    return apply(f"same_{stated.op}", *pairs, _same(first, known), *later)


def _same_operation(stated: Node, known: Context) -> Term:
    if isinstance(stated.op, Closure) and differs(stated.op.body):
        raise NotExportedError(f"Coq cannot be shown how the kernel writes out the body of its {stated.op.kind}")
    words = Placeholders()

    def hidden(part: Node) -> Node:
        return part if is_whole(part) else words.new(part)

    theirs = list(map(hidden, stated.args))
    ours = [hidden(expanded(part)) if differs(part) else x for part, x in zip(stated.args, theirs, strict=True)]
    sides = zip(theirs, ours, stated.args, strict=True)
    given = [(node("==", x, y), _same(part, known)) for x, y, part in sides if x is not y]
    right = node("^", *ours) if stated.op == "power" else stated.with_args(*ours)
    goal = node("iff" if stated.is_condition else "==", stated.with_args(*theirs), right)
    return by_template("subst; literal_powers; reflexivity", goal, given, words.values)


def _value(call: Node, binder: Binder, known: Context) -> tuple[Node, Term]:
    """The kernel's value of a derivative or an integral, with a proof, which is made for all values of its names."""
    body, word, values = expanded(binder.body), binder.word, binder.values(call)
    assumed = Hypothesis(condition := smooth(body, word) if binder.op == "diff" else defined(body))
    inner = Context().given(condition, assumed)
    if binder.op == "diff":
        values[word] = call.args[0]
        value, proof = with_real_powers(slope(body, word)), _derivative(binder, body, inner)
    else:
        value, proof = _integral(binder, body, inner)
    there = at_values(condition, values)
    holds = to_stated(known, there, Lazy(lambda: by_search(known, expanded(there), law=identity)))
    return substitute(value, values), apply(functions_of([*values, assumed], proof), *values.values(), holds)


def _derivative(binder: Binder, body: Node, known: Context) -> Term:
    word, rules = binder.word, Differentiator.of(known, body, binder.word)
    stated, place = Fun(word, binder.body), (name(word), slope(body, word))
    proof = rules.has_slope(body)
    if differs(binder.body):  # it is the kernel's wherever that is defined, and so in a neighbourhood
        inside = Hypothesis(domain := defined(body))
        same = functions_of([word, inside], _same(binder.body, Context().given(domain, inside)))
        proof = apply(
            "slope_nearby", Fun(word, domain), stated, Fun(word, body), *place, rules.nearby(domain), same, proof
        )
    return apply("derivative_is", stated, *place, proof)


def _integral(binder: Binder, body: Node, known: Context) -> tuple[Node, Term]:
    word, primitive = binder.word, antiderivative(body, binder.word)
    assert primitive
    rate, rules = slope(primitive, word), Differentiator(known, word)
    proofs = (
        _same(binder.body, known),
        rules.is_continuous(body),
        rules.has_slope(primitive),
        identity(known, node("==", rate, body)),
    )
    low, high = (at_values(primitive, {word: end}) for end in binder.ends)
    functions = (Fun(word, formula) for formula in (binder.body, body, primitive, rate))
    return high - low, apply("integral_is", *functions, *binder.ends, *(Fun(word, proof) for proof in proofs))
