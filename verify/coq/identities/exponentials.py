"""The laws of exp and log. A root or a power of a positive number is written with them."""

from flint import fmpq

from verify.coq.equalities import Equal
from verify.coq.identities.quotients import Quotients
from verify.coq.terms import Term, apply
from verify.formula.domain import requirement
from verify.formula.tree import ONE, ZERO, Node, node, number


def exponential(ring: Quotients, x: Node) -> Equal:
    """exp(x) as a product of powers of exp(u), where each u is the unit of a known logarithm, or of x itself."""
    known = [ring.quotient(logarithm) for logarithm in ring.logarithms]
    if ring.constant(x) == 0:
        return Equal(ONE, apply("exp_of_equal", x, ZERO, ONE, ring.equation(x, ZERO), "exp_0"))
    if (weights := ring.ring.combination(ring.quotient(x), known)) is None:
        ring.logarithms.append(x)
        weights = [*(fmpq(0) for _ in known), fmpq(1)]
    terms = zip(ring.logarithms, weights, strict=True)
    multiples = [(logarithm, *ring.case.multiple(logarithm, w, fmpq(1))) for logarithm, w in terms if w]
    total, value, proof = _product([(_unit(ring, logarithm, unit), k) for logarithm, k, unit in multiples])
    return Equal(value, apply("exp_of_equal", x, total, value, ring.equation(x, total), proof))


def _product(multiples: list[tuple[Node, int]]) -> tuple[Node, Node, Term]:
    """Σ k·u and Π exp(u)^k, with a proof that exp of the one is the other."""
    total, value = ZERO, ONE
    proof: Term = "exp_0"
    for u, k in multiples:
        size, lemma = number(abs(k)), "exp_more" if k > 0 else "exp_less"
        proof = apply(lemma, size, f"{abs(k)}%nat", u, total, value, "eq_refl", proof)
        power = node("exp", u) ** size
        total, value = (total + size * u, value * power) if k > 0 else (total - size * u, value / power)
    return total, value, proof


def _unit(ring: Quotients, logarithm: Node, unit: fmpq) -> Node:
    """u = unit·logarithm, of which exp(u) is now written: as an atom, or as the f of log(f)."""
    order = number(unit.q)
    u = logarithm if unit == 1 else logarithm / order
    if (call := node("exp", u)) in ring.written:
        return u
    if logarithm not in ring.calls("log"):
        ring.atom(call)
        return u
    [f] = logarithm.args
    positive = ring.case.proof(node(">", f, ZERO))
    if unit == 1:
        ring.written[call] = ring.rewritten(call, Equal(f, apply("exp_ln", f, positive)))
    else:
        ring.atom(call, (int(unit.q), f, apply("root_of", order, f"{unit.q - 1}%nat", f, "eq_refl", positive)))
    return u


def logarithm(ring: Quotients, x: Node) -> Equal:
    """log(x) as a sum of multiples of the logarithms of the positive irreducible factors of x."""
    scale, factors = ring.ring.factors(ring.quotient(x))
    found = ring.of(x)
    ring.case.learn(
        node(">", found.top * found.bottom, ZERO), apply("ratio_positive", *found, ring.case.proof(node(">", x, ZERO)))
    )
    powers = [(number(p), int(n)) for p, n in scale.p.factor_smooth()]
    powers += [(number(p), -int(n)) for p, n in scale.q.factor_smooth()]
    for factor, n in factors:
        sides = ring.ring.formula(factor), ring.ring.formula(-factor)
        index, _ = ring.case.choose(*(node(">", side, ZERO) for side in sides), node("==", sides[0], ZERO))
        powers.append((sides[index % 2], int(n)))  # a factor that is 0 leaves an absurd case
    total, value, proof = _product([(_logarithm_of_factor(ring, f), n) for f, n in powers])
    return Equal(total, apply("log_of_exp", x, total, value, ring.equation(x, value), proof))


def _logarithm_of_factor(ring: Quotients, f: Node) -> Node:
    if f.op == "exp":
        return f.args[0]
    if (call := node("log", f)) not in ring.logarithms:
        ring.atom(call)
        ring.logarithms.append(call)
    return call


def lambertw(ring: Quotients, call: Node) -> Equal:
    """W(x) as x/exp(W(x)), where exp(W(x)) is an atom."""
    ring.atom(power := node("exp", call))
    ring.logarithms.append(call)
    return Equal(call.args[0] / power, apply("lambertw_by_exp", *call.args, ring.case.proof(requirement(call))))
