"""The rule `mean_value`. Its record is replayed for continuity, for the slope, and for the rest of the proof."""

from collections.abc import Callable

from verify.coq.calculus.replay import Conclude, Replay, assumptions, without_assumptions
from verify.coq.calculus.slopes import continuity_proof, slope_proof
from verify.coq.context import Context
from verify.coq.stated_conversion import from_stated
from verify.coq.stated_formulas import at_values
from verify.coq.terms import Fun, Hypothesis, Term, apply, functions_of
from verify.formula.tree import Node, name, node
from verify.kernel.inferences import Assumed, MeanValue


def by_mean_value(step: MeanValue, fact: Node, known: Context, goal: Node, rest: Conclude, replay: Replay) -> Term:
    """Prove the goal by the mean value theorem. `rest` reaches it once it knows the new point and `fact`."""
    g, word, (a, b) = step.function, step.point, step.ends
    t, apart = name(word), node("<", a, b)
    between, *inside = assumptions(step.record)
    strictly = node("implies", apart, node("and", node("<", a, t), node("<", t, b)))
    in_range, if_apart = Hypothesis(between), Hypothesis(strictly)
    last = max(index for index, one in enumerate(step.record) if isinstance(one.reason, Assumed))
    early, late = without_assumptions(step.record[: last if inside else None]), step.record[last + 1 :]

    def on_the_interval(wanted: Node, conclude: Conclude) -> Term:
        return replay(early, known.given(between, in_range), wanted, conclude)

    def at_the_point(wanted: Node, prove: Callable[[Context], Term]) -> Term:
        def within(more: Context, _: Node) -> Term:
            more = more.given(inside[0], apply(if_apart, more.proof(apart)))
            return replay(late, more, wanted, lambda final, _: prove(final))

        return on_the_interval(wanted, within if inside else lambda more, _: prove(more))

    def to_the_goal(more: Context) -> Term:
        return rest(more.given(strictly, if_apart).given(fact, from_stated(more, rise, equation)), goal)

    ends = (at_values(g, {word: end}) for end in (b, a))
    equation = Hypothesis(rise := node("==", node("-", *ends), fact.args[1]))
    has_slope = at_the_point(node("has_slope", g, t, step.slope), lambda more: slope_proof(more, g, word))
    start = Fun(word, g), Fun(word, step.slope), a, b, goal, known.proof(node("<=", a, b))
    finish = functions_of([word, in_range, if_apart, equation], at_the_point(goal, to_the_goal))
    if not inside:
        return apply("mean_value", *start, functions_of([word, in_range], has_slope), finish)
    continuity = on_the_interval(node("is_continuous", g, t), lambda more, _: continuity_proof(more, g, word))
    return apply(
        "mean_value_inside",
        *start,
        functions_of([word, in_range], continuity),
        functions_of([word, in_range, if_apart], has_slope),
        finish,
    )
