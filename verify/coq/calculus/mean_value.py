"""The rule `mean_value`. Its record is replayed for continuity, for the slope, and for the rest of the proof."""

from collections.abc import Callable

from verify.coq.bridge import from_stated
from verify.coq.calculus.records import Conclude, Replay, assumptions, without_assumptions
from verify.coq.calculus.slopes import Along
from verify.coq.known import Known
from verify.coq.terms import Fun, Hypothesis, Term, apply, functions_of
from verify.coq.unexpanded import with_real_powers
from verify.formula.tree import Node, name, node, substitute
from verify.kernel.inferences import Assumed, MeanValue


def by_mean_value(step: MeanValue, fact: Node, known: Known, goal: Node, rest: Conclude, replay: Replay) -> Term:
    """The goal, which `rest` reaches once it knows the new point."""
    g, word, (a, b) = step.function, step.point, step.ends
    t, apart = name(word), node("<", a, b)
    between, *inside = assumptions(step.record)
    strictly = node("implies", apart, node("and", node("<", a, t), node("<", t, b)))
    in_range, if_apart = Hypothesis(between), Hypothesis(strictly)
    last = max(index for index, one in enumerate(step.record) if isinstance(one.reason, Assumed))
    early, late = without_assumptions(step.record[: last if inside else None]), step.record[last + 1 :]

    def on_the_interval(wanted: Node, conclude: Conclude) -> Term:
        return replay(early, known.given(between, in_range), wanted, conclude)

    def at_the_point(wanted: Node, prove: Callable[[Known], Term]) -> Term:
        def within(more: Known, _: Node) -> Term:
            more = more.given(inside[0], apply(if_apart, more.proof(apart)))
            return replay(late, more, wanted, lambda final, _: prove(final))

        return on_the_interval(wanted, within if inside else lambda more, _: prove(more))

    def to_the_goal(more: Known) -> Term:
        return rest(more.given(strictly, if_apart).given(fact, from_stated(more, rise, equation)), goal)

    ends = (substitute(with_real_powers(g), {word: end}) for end in (b, a))
    equation = Hypothesis(rise := node("==", node("-", *ends), fact.args[1]))
    has_slope = at_the_point(node("has_slope", g, t, step.slope), lambda more: Along.of(more, g, word).has_slope(g))
    start = Fun(word, g), Fun(word, step.slope), a, b, goal, known.proof(node("<=", a, b))
    finish = functions_of([word, in_range, if_apart, equation], at_the_point(goal, to_the_goal))
    if not inside:
        return apply("mean_value", *start, functions_of([word, in_range], has_slope), finish)
    continuity = on_the_interval(node("is_continuous", g, t), lambda more, _: Along.of(more, g, word).is_continuous(g))
    return apply(
        "mean_value_inside",
        *start,
        functions_of([word, in_range], continuity),
        functions_of([word, in_range, if_apart], has_slope),
        finish,
    )
