"""Every field of every function's record, against mpmath or in the kernel's algebra."""

from contextlib import suppress
from dataclasses import MISSING, fields

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from formulas import textbook
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.arithmetic.intervals import Intervals
from verify.arithmetic.pointwise import Truth, decide
from verify.arithmetic.ranges import Ranges, for_ranges
from verify.claims.scope import Scope
from verify.enclosures.balls import Undefined, Unsettled, ball, precision, sign
from verify.enclosures.intervals import Interval
from verify.errors import InputError
from verify.formula.derivative import derivative
from verify.formula.evaluator import Balls, compiled
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.tree import name, node
from verify.functions import FUNCTIONS
from verify.functions.record import Function
from verify.kernel.algebra.normal_form import identical
from verify.kernel.algebra.signs import Signs

every_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
eighths = st.builds(fmpq, st.integers(-8, 8) | st.integers(1, 24), st.sampled_from([1, 2, 8]))
STEP, WIDTH = fmpq(1, 10**80), fmpq(1, 4)


def call(function):
    return node(function.name, *map(name, function.parameters))


def holds(condition, point):
    return decide(compiled(parse(condition)), point) in (Truth.TRUE, Truth.TIED)


def reference(formula, point):
    """mpmath's value, as a ball that allows for its errors."""
    with mpmath.workdps(250):
        return arb(mpmath.nstr(textbook(formula, point), 240)) * arb(1, "1e-200") + arb(0, "1e-200")


@every_function
@settings(max_examples=25)
@given(st.lists(eighths, min_size=4, max_size=4))
def test_a_record_agrees_with_mpmath(function, values):
    formula, point = call(function), dict(zip(function.parameters, values, strict=False))
    assert holds(function.fact, point)
    assert holds(function.pair_fact or "True", dict(zip("xy", values, strict=False)))
    with precision(900):
        if not holds(function.domain, point):
            assert not holds(function.continuous, point) and not holds(function.smooth, point)
            assert 0 in function.signs(*map(sign, point.values()))
            with pytest.raises(Undefined):
                Balls(point).value(compiled(formula))
            return
        true, value = reference(formula, point), Balls(point).value(compiled(formula))
        assert true.overlaps(ball(value)) and ball(value).rad() < 1e-150
        assert sign(value) in (None, *function.signs(*map(sign, point.values())))
        assert not (function.never_negative and sign(value) == -1)
        for equal in filter(None, (function.closed_form, function.rescaled)):
            assert true.overlaps(ball(Balls(point).value(compiled(parse(equal)))))

        with np.errstate(all="ignore"):
            doubles = Intervals({w: Interval(np.array([float(x)])) for w, x in point.items()}).value(compiled(formula))
        if doubles.finite.all():
            assert true.overlaps(arb(doubles.mid.item(), np.asarray(doubles.rad).item()))

        box = Ranges({word: (arb(x - WIDTH), arb(x + WIDTH)) for word, x in point.items()})
        low, high = box.value(for_ranges(formula))
        assert not (true < low or true > high)

        for word, partial in zip(function.parameters, function.partials, strict=True):
            if partial is None:
                with pytest.raises(InputError, match=f"derivative in {word}"):
                    derivative(formula, word)
                continue
            nearby = [{**point, word: point[word] + step} for step in (STEP, -STEP)]
            if box.is_continuous(for_ranges(formula)):
                assert all(abs(reference(formula, near) - true) < 1e-15 for near in nearby)
            if holds(function.smooth, point):
                slope = ball(Balls(point).value(compiled(parse(partial))))
                for near in nearby:
                    assert abs((reference(formula, near) - true) / (near[word] - point[word]) - slope) < 1e-25


@every_function
def test_a_wide_ball_gives_a_finite_value_or_none(function):
    for wide in (arb(1, 2), arb(1, 0.999), arb(0, 1e300), arb(1e300, 1e299)):
        balls = Balls(dict.fromkeys(function.parameters, wide))
        with precision(64), suppress(Unsettled):
            if balls.truth(compiled(parse(function.domain))) is not False:
                assert ball(balls.value(compiled(call(function)))).is_finite()
    assert all(word in latex(call(function)) for word in function.parameters)


@every_function
def test_closed_forms_and_partials_follow_from_the_definition(function):
    scope = Scope.of(function.parameters, {})
    smooth, closed = Signs().given(parse(function.smooth)), function.closed_form or None
    if function.definition:
        assert identical(scope.quantity(function.definition), call(function), smooth)
    for word, partial in zip(function.parameters, function.partials, strict=True) if closed else ():
        assert identical(scope.quantity(f"diff({closed}, {word})"), parse(partial), smooth)


def test_only_fields_that_are_safe_to_leave_out_have_defaults():
    optional = {field.name for field in fields(Function) if field.default is not MISSING}
    meanings = {"closed_form", "definition", "remark", "rescaled", "quadrature", "is_loss", "for_any_loss"}
    hints = {"piecewise", "integrable", "family", "innermost", "never_negative", "landmarks"}
    assert optional == meanings | hints | {"fact", "pair_fact", "named_facts", "coq"}
