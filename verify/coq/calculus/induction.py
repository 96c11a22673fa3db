"""The rule `induction`, with the facts of each sum that it assumes."""

from functools import reduce

from verify.coq.algebra.certificates import by_search
from verify.coq.calculus.replay import Replay, in_fresh_context, without_assumptions
from verify.coq.context import Context
from verify.coq.identities.identity import identity
from verify.coq.stated_conversion import from_stated, to_stated
from verify.coq.stated_formulas import at_values, expanded, with_real_powers
from verify.coq.terms import Fun, Hypothesis, Lazy, Term, apply, functions_of
from verify.formula.closures import body_at, closure
from verify.formula.domain import defined, is_integer, requirement
from verify.formula.tree import ONE, ZERO, Closure, Node, conjuncts, name, node, substitute
from verify.kernel.inferences import Induction, Record
from verify.kernel.sums import unfolded


def after_induction(step: Induction, goal: Node, known: Context, replay: Replay) -> Context:
    """The context with the goal of an induction, and that it is defined."""
    word, n, start, claim = step.variable, name(step.variable), step.start, node("and", defined(goal), goal)

    def case(record: Record, given: Context, value: Node) -> Term:
        given = given.proving(unfolded(substitute(goal, {word: value})), _of_a_sum)
        wanted = at_values(claim, {word: value})
        return replay(without_assumptions(record), given, wanted, _as_stated)

    def following(kept: Context) -> Term:
        assumed = [Hypothesis(condition) for condition in (is_integer(n), node(">=", n, start), claim)]
        return functions_of([word, *assumed], case(step.step, kept.assuming(assumed), n + ONE))

    def proof() -> Term:
        reached = map(known.proof, (is_integer(start), is_integer(n), node(">", n, start - ONE)))
        cases = case(step.base, known, start), in_fresh_context(known, step.step, following)
        return apply("induction_from", Fun(word, claim), start, n, *reached, *cases)

    return known.given(claim, Lazy(proof))


def _as_stated(known: Context, condition: Node) -> Term:
    """Prove an instance of a condition. The kernel's own, of where a formula is defined, may be shorter."""
    parts = conjuncts(ours := expanded(condition))
    known = reduce(lambda so_far, part: so_far.given(part, by_search(so_far, part, law=identity)), parts, known)
    return to_stated(known, condition, known.proof(ours))


def _of_a_sum(known: Context, fact: Node) -> Term:
    """One of the kernel's facts: under its conditions, a sum has a value, and is 0 or has its last term split off."""
    if fact.op == "implies":
        premise = Hypothesis(fact.args[0])
        return Fun(premise, _of_a_sum(known.assuming([premise]), fact.args[1]))
    total, value = (equation := conjuncts(fact)[-1]).args
    (start, end), term = total.args[:2], with_real_powers(closure(total).body)
    whole = [known.proof(is_integer(start)), known.proof(is_integer(end))]
    order = known.proof(node("<", end, start) if value is ZERO else node(">=", end, start))
    proof = apply("sum_empty" if value is ZERO else "sum_last", _of_dummy(total, term), start, end, *whole, order)
    if value is not ZERO:
        proof = from_stated(known, node("==", total, value.args[0] + body_at(total, end, term)), proof)
    known = known.given(equation, proof)
    for has_value in (part for part in conjuncts(requirement(total)) if isinstance(part.args[0].op, Closure)):
        each = with_real_powers(defined(closure(total).body))
        if value is ZERO:
            proof = apply("each_term_empty", _of_dummy(total, each), start, end, order)
        else:
            earlier = known.proof(conjuncts(requirement(value.args[0]))[-1])
            last = _as_stated(known, body_at(total, end, each))
            proof = apply("each_term_last", _of_dummy(total, each), start, end, whole[1], earlier, last)
        known = known.given(has_value, proof)
    return known.proof(fact)


def _of_dummy(total: Node, body: Node) -> Term:
    """A formula in the names of a sum's body, as a function of the dummy."""
    return Fun(".k", body_at(total, name(".k"), body))
