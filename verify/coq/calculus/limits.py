"""The rule `tends`. In Coq every function has a `limit`, so a claim also says that each of its own `converges`."""

from collections.abc import Sequence
from functools import reduce

from verify.coq.calculus.replay import Replay, assumptions, in_fresh_context
from verify.coq.context import Context
from verify.coq.terms import Fun, Lazy, Term, apply
from verify.formula.domain import is_whole
from verify.formula.tree import ZERO, Node, conjuncts, node
from verify.kernel.inferences import Tends


def with_convergence(limits: Sequence[Node], condition: Node) -> Node:
    """That each of the limits exists, and then the condition."""
    return reduce(lambda rest, limit: node("and", node("converges", *limit.args), rest), reversed(limits), condition)


def after_tends(step: Tends, fact: Node, known: Context, replay: Replay) -> Context:
    """The context with the value of the limit, and that it exists."""
    [past_start], (equation, *bounded) = assumptions(step.record), conjuncts(fact)
    (limit, value), (size, growth) = equation.args, step.bound.args
    f, most = limit.args[0], [bound.args[1] for bound in bounded]
    near = node("and", node("<=", -step.bound, f - value), node("<=", f - value, step.bound))
    wanted = node("implies", past_start, reduce(lambda rest, b: node("and", rest, node("<=", f, b)), most, near))

    def from_the_start(kept: Context) -> Term:
        return Fun(step.point, replay(step.record, kept, wanted, Context.proof))

    def proof() -> Term:
        return apply(
            "tends_at_most" if most else "tends",
            *(Fun(step.point, f), Fun(step.point, growth), size, value, past_start.args[1]),
            _grows(growth, step.point, known),
            *most,
            in_fresh_context(known, step.record, from_the_start),
        )

    return known.given(with_convergence([limit], fact), Lazy(proof))


def _grows(growth: Node, word: str, known: Context) -> Term:
    """That a formula grows without bound in this variable."""
    if growth.op == "name":
        return "grows_variable"
    if growth.op != "^":
        return apply(f"grows_{growth.op}", Fun(word, growth.args[0]), _grows(growth.args[0], word, known))
    exponent = growth.args[1]
    lemma = ("grows_whole_power", f"{exponent.label}%nat") if is_whole(exponent) else ("grows_power", exponent)
    return apply(*lemma, known.proof(node(">", exponent, ZERO)))
