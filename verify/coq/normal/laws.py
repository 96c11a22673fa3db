"""Which law rewrites a call, or else which atom stands for it."""

from verify.coq.normal.circle import circular, exact_angle
from verify.coq.normal.exponentials import exponential, lambertw, logarithm
from verify.coq.normal.quotients import Quotients, Ratio
from verify.coq.reduction import MAX_POWER, case, chosen
from verify.coq.syntax import inverse
from verify.coq.terms import Equal, Term, apply, by_tactic, by_template
from verify.formula.domain import instance, requirement
from verify.formula.tree import COMPARISONS, ONE, TWO, ZERO, Node, name, node, number
from verify.functions import FUNCTIONS
from verify.kernel.algebra.normal_form import opposite

_AT_ZERO = {"sin": ZERO, "cos": ONE, "Phi": ONE / TWO}


def law(ring: Quotients, call: Node) -> Equal | Ratio:
    op, args = call.op, call.args
    if op == "name" and ring.case.known.signs.of(call) == {0}:
        return Equal(ZERO, ring.case.proof(node("==", call, ZERO)))
    if op in ("name", "pi", "limit"):
        return ring.atom(call)
    if op == "if":
        return _branch(ring, call)
    if op == "^" and (found := _whole_power(ring, *args)):
        return found
    constants = [a if a.op == "number" or (c := ring.constant(a)) is None else number(c) for a in args]
    if (plain := call.with_args(*constants)) is not call and (found := _congruent(ring, call, plain)):
        return found
    if op in _AT_ZERO and args[0] is ZERO:
        return Equal(_AT_ZERO[str(op)], f"{op}_0")
    return _earlier(ring, call) or _own_law(ring, call) or ring.atom(call)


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
            return _power(ring, *call.args)
        case "abs" | "min" | "max":
            return chosen(call, *ring.case.choose(case(call, 0)[0], case(call, 1)[0]))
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
        proof = apply(f"closed_{call.op}", *call.args, ring.case.proof(requirement(call)))
        return Equal(instance(FUNCTIONS[call.op].closed_form, call), proof)
    return None


def _earlier(ring: Quotients, call: Node) -> Equal | None:
    """The same function at equal arguments: an atom, or a call whose law took a case or made an atom of its own."""
    met = ring.calls(call.op)
    if call.op in ("sqrt", "abs", "min", "max", "lambertw"):
        met = [term for term in ring.written if term.op == call.op]
    return next(filter(None, (_congruent(ring, call, other) for other in met)), None)


def _congruent(ring: Quotients, call: Node, other: Node) -> Equal | None:
    proofs = [ring.same(a, b) for a, b in zip(call.args, other.args, strict=True)]
    old, new = ([name(f"{word}{i}") for i in range(len(proofs))] for word in ("old", "new"))
    given = [(node("==", a, b), proof) for a, b, proof in zip(old, new, proofs, strict=True) if proof]
    if len(given) < len(proofs):
        return None
    values = {word.label: a for word, a in zip((*old, *new), (*call.args, *other.args), strict=True)}
    goal = node("==", call.with_args(*old), call.with_args(*new))
    return Equal(other, by_template("subst; reflexivity", goal, given, values))


def _branch(ring: Quotients, call: Node) -> Equal:
    test, then, otherwise = call.args
    denial = opposite(test) if test.op in COMPARISONS else node("not", test)
    index, proof = ring.case.choose(test, denial)
    if index == 0:
        return Equal(then, apply("fact_then", *call.args, proof))
    if test.op in COMPARISONS:
        proof = by_tactic("lra", node("not", test), [(denial, proof)], hiding=test.args)
    return Equal(otherwise, apply("if_not", *call.args, proof))


def _whole_power(ring: Quotients, base: Node, exponent: Node) -> Equal | None:
    if (k := ring.constant(exponent)) is None or k.q != 1 or abs(k) > MAX_POWER:
        return None
    lemma, value = ("power_whole", base ** number(k)) if k >= 0 else ("power_negative", inverse(base ** number(-k)))
    proof: Term = apply(lemma, base, exponent, f"{abs(k)}%nat", ring.equation(exponent, number(k)))
    if k < 0:
        steps = base**exponent, inverse(base) ** number(-k), value
        proof = apply("@eq_trans R", *steps, proof, apply("pow_inv", base, f"{-k}%nat"))
    return Equal(value, proof)


def _power(ring: Quotients, base: Node, exponent: Node) -> Equal | None:
    index, proof = ring.case.choose(*(node(op, base, ZERO) for op in (">", "==", "<")))
    if index == 0:
        return Equal(node("exp", exponent * node("log", base)), apply("power_positive", base, exponent, proof))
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
