"""Which law rewrites a call, or else which atom stands for it."""

from verify.coq.equalities import Equal, branch, closed_form, congruence, on_branch, positive_power, whole_power
from verify.coq.identities.circle import circular, exact_angle
from verify.coq.identities.exponentials import exponential, lambertw, logarithm
from verify.coq.identities.quotients import Quotients, Ratio
from verify.coq.terms import apply, by_tactic
from verify.formula.domain import requirement
from verify.formula.tree import COMPARISONS, ONE, TWO, ZERO, Node, node, number
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import opposite

_AT_ZERO = {"sin": ZERO, "cos": ONE, "Phi": ONE / TWO}


def law(ring: Quotients, call: Node) -> Equal | Ratio:
    """What a call that is not arithmetic equals by the laws of its function, or else its atom."""
    op, args = call.op, call.args
    if op == "name" and ring.case.known.signs.of(call) == {0}:
        return Equal(ZERO, ring.case.proof(node("==", call, ZERO)))
    if op in ("name", "pi", "limit"):
        return ring.atom(call)
    if op == "if":
        return _conditional(ring, call)
    k = ring.constant(args[1]) if op == "^" else None
    if k is not None and (found := whole_power(call, k, lambda: ring.equation(args[1], number(k)))):
        return found
    constants = [a if a.op == "number" or (c := ring.constant(a)) is None else number(c) for a in args]
    if (plain := call.with_args(*constants)) is not call and (found := _congruent(ring, call, plain)):
        return found
    if op in _AT_ZERO and args[0] is ZERO:
        return Equal(_AT_ZERO[str(op)], f"{op}_0")
    return _earlier(ring, call) or _own_law(ring, call) or ring.atom(call)


def kinks_only(ring: Quotients, call: Node) -> Equal | Ratio:
    """The branch that an `abs`, `min` or `max` takes. Any other call is an atom, whatever is inside it."""
    if call.op in ("abs", "min", "max"):
        return on_branch(call, *ring.case.choose(branch(call, 0)[0], branch(call, 1)[0]))
    return ring.atom(call)


def _own_law(ring: Quotients, call: Node) -> Equal | Ratio | None:
    x = call.args[0]
    match call.op:
        case "exp":
            return exponential(ring, x)
        case "log":
            return logarithm(ring, x)
        case "sqrt":
            index, proof = ring.case.choose(node(">", x, ZERO), node("<=", x, ZERO))
            value = ZERO if index else node("exp", node("log", x) / TWO)
            return Equal(value, apply("sqrt_neg_0" if index else "sqrt_by_exp", x, proof))
        case "^":
            return _power(ring, call)
        case "abs" | "min" | "max":
            return kinks_only(ring, call)
        case "sin" | "cos":
            return circular(ring, call)
        case "asin" | "atan":
            return exact_angle(ring, call) or _symmetric(ring, call)
        case "Phi":
            return _symmetric(ring, call) or _of_quantile(ring, x)
        case "Phi_inv":
            return _quantile(ring, x)
        case "lambertw":
            return lambertw(ring, call)
    if call.op in FUNCTIONS and FUNCTIONS[call.op].closed_form and FUNCTIONS[call.op].coq:
        return closed_form(call, ring.case.proof(requirement(call)))
    return None


def _earlier(ring: Quotients, call: Node) -> Equal | None:
    """The same function at equal arguments: an atom, or a call whose law took a case or made an atom of its own."""
    met = ring.calls(call.op)
    if call.op in ("sqrt", "abs", "min", "max", "lambertw"):
        met = [term for term in ring.written if term.op == call.op]
    return next(filter(None, (_congruent(ring, call, other) for other in met)), None)


def _congruent(ring: Quotients, call: Node, other: Node) -> Equal | None:
    parts = [Equal(b, ring.same(a, b)) for a, b in zip(call.args, other.args, strict=True)]
    return congruence(call, parts) if all(part.proof for part in parts) else None


def _conditional(ring: Quotients, call: Node) -> Equal:
    test = call.args[0]
    denial = opposite(test) if test.op in COMPARISONS else node("not", test)
    index, proof = ring.case.choose(test, denial)
    if index and test.op in COMPARISONS:
        proof = by_tactic("lra", node("not", test), [(denial, proof)], hiding=test.args)
    return on_branch(call, index, proof)


def _power(ring: Quotients, call: Node) -> Equal | None:
    base, exponent = call.args
    index, proof = ring.case.choose(*(node(op, base, ZERO) for op in (">", "==", "<")))
    if index == 0:
        return positive_power(call, proof)
    if index == 1 and (sign := ring.case.choose(node(">", exponent, ZERO), node("<=", exponent, ZERO)))[0] == 0:
        return Equal(ZERO, apply("power_of_nothing", base, exponent, proof, sign[1]))
    return None


def _symmetric(ring: Quotients, call: Node) -> Equal | None:
    for atom in ring.calls(call.op):
        if proof := ring.same(call.args[0], -atom.args[0]):
            value = ONE - atom if call.op == "Phi" else -atom
            return Equal(value, apply(f"{call.op}_opposite", *call.args, *atom.args, proof))
    return None


def _quantile(ring: Quotients, x: Node) -> Equal | None:
    """±z, if Φ(±z) = x for a z that has been met."""
    met = [ZERO, *(atom.args[0] for atom in ring.calls("Phi")), *ring.calls("Phi_inv")]
    for z in (*met, *(-z for z in met)):
        if proof := ring.same(x, node("Phi", z)):
            return Equal(z, apply("Phi_inv_is", x, z, proof))
    return None


def _of_quantile(ring: Quotients, z: Node) -> Equal | None:
    for atom in ring.calls("Phi_inv"):
        if proof := ring.same(z, atom):
            return Equal(atom.args[0], apply("Phi_is", z, *atom.args, proof, ring.case.proof(requirement(atom))))
        if proof := ring.same(z, -atom):
            return Equal(ONE - node("Phi", atom), apply("Phi_opposite", z, atom, proof))
    return None
