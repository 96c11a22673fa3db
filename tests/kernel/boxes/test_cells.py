"""The pieces that every lower bound rests on, against ball arithmetic at single points of random formulas."""

from random import Random

import pytest
from flint import arb, fmpq

from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import parse
from verify.formula.tree import ONE
from verify.kernel.boxes.cells import Cell, Spot
from verify.kernel.boxes.forms import combined, derivative, form_of
from verify.kernel.boxes.steps import Inequality
from verify.prover.boxes.leaves import steps_without_given

SHAPES = [
    *["{} + {}", "{} - {}", "{}*{}"] * 3,
    *("{}/{}", "-{}", "{}^2", "{}^3", "{}^-1", "{}^(1/3)", "2^{}", "sqrt({})", "log({})", "log2({})", "exp({})"),
    *("abs({})", "min({}, {})", "max({}, {})", "floor({})", "ceil({})", "Phi({})", "phi({})", "ramp(1/2, {})"),
    *("F(1/2, {}, {}^2)", "F({}, {}, 1)", "p(2, {}, {})", "dF_dv(1, {}, {})", "{} if {} > {} else {}"),
]
ENDS = [fmpq(n, 2) for n in range(-4, 5)]


@pytest.fixture(autouse=True)
def _bits():
    with precision(128):
        yield


def nonnegative(form, cell):
    return bool(steps_without_given(Inequality(form), cell))


def negative(form, cell):
    return bool(steps_without_given(Inequality(combined((-1, form)), strict=True), cell))


def formula(rng, depth=3):
    if not depth or rng.random() < 0.15:
        return rng.choice(["x", "x", "y", "y", "1", "1/2", "pi"])
    shape = rng.choice(SHAPES)
    return shape.format(*(f"({formula(rng, depth - 1)})" for _ in range(shape.count("{}"))))


def side(rng):
    low = rng.choice(ENDS)
    return low, None if rng.random() < 0.1 else low + rng.choice([fmpq(0), fmpq(1, 30), fmpq(1, 2), fmpq(2)])


def values(source, box, rng):
    """At corners and inside, by the evaluator that decides counterexamples."""
    for _ in range(25):
        shares = {word: rng.choice([fmpq(0), fmpq(1), fmpq(rng.randrange(1000), 1000)]) for word in box}
        point = {w: low + shares[w] * (3 if high is None else high - low) for w, (low, high) in box.items()}
        try:
            yield ball(Balls(point).value(compiled(parse(source))))
        except (Undefined, Unsettled):
            continue


def cell(**box):
    box = {word: tuple(None if end is None else fmpq(end) for end in ends) for word, ends in box.items()}
    return Cell(box, box)


def check_random_formula(rng):
    """Returns whether a tight true bound was proved."""
    source, box = formula(rng), {"x": side(rng), "y": side(rng)}
    form, found = form_of(parse(source)), [v for v in values(source, box, rng) if abs(v) < 1e30]
    low, high = Cell(box, box).range(form)
    assert not any(v < low or v > high for v in found), (source, box)
    if not found:
        return False
    least = fmpq(round(float(min(v.upper() for v in found)) * 1e6), 10**6)

    def above(level):
        return combined((1, form), (-level, {ONE: fmpq(1)}))

    too_high = least + (1 + abs(least)) / 10**5
    assert not nonnegative(above(too_high), Cell(box, box)), (source, box)
    assert not negative(combined((-1, above(too_high))), Cell(box, box)), (source, box)
    return nonnegative(above(least - fmpq(1, 1000)), Cell(box, box))


def test_no_range_misses_a_value_and_no_false_bound_is_proved():
    rng = Random(1)
    assert sum(check_random_formula(rng) for _ in range(500)) > 200


def test_derivatives_match_difference_quotients():
    rng, step, checked = Random(2), fmpq(1, 10**12), 0
    for _ in range(300):
        source = formula(rng)
        form, point = form_of(parse(source)), {"x": fmpq(371, 1009), "y": fmpq(1213, 997)}
        quotient = (Spot({**point, "x": point["x"] + step}).of(form) - Spot(point).of(form)) / step
        slope = Spot(point).of(derivative(form, "x"))
        if abs(quotient) < 1e3 and slope.is_finite():
            assert abs(slope - quotient) < arb("1e-6"), source
            checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    ("source", "box"),
    [
        ("exp(x) - 1 - x - x^2/2 - x^3/6", {"x": (0, 1)}),  # a zero of fourth order
        ("x^3 - 2*x^2", {"x": (2, None)}),
        ("x^2 + y^2 - 1.999*x*y", {"x": (0, 1), "y": (0, 3)}),
        ("F(1, 2, 1 + x) - F(1, 2, 1)", {"x": (0, 1)}),
    ],
)
def test_gets_past_exact_zeros(source, box):
    assert nonnegative(form_of(parse(source)), cell(**box))


@pytest.mark.parametrize(
    ("source", "box"),
    [
        ("exp(x) - 1 - x - (1/2 + 1e-30)*x^2", {"x": (0, 1)}),
        ("x^2 + y^2 - 2.001*x*y", {"x": (0, 1), "y": (0, 3)}),
        ("1 - 1/x", {"x": (-1, 7)}),  # rises everywhere, but jumps
        ("x - 2*floor(x) + 9/10", {"x": (0, 1)}),
        ("x if x < 3 else x - 4", {"x": (0, 4)}),
        ("abs(x) - 1/10", {"x": (-1, 3)}),
        ("100 - x", {"x": (0, None)}),
    ],
)
def test_refuses_what_is_false(source, box):
    assert not nonnegative(form_of(parse(source)), cell(**box))


def test_a_form_may_have_more_terms_than_python_has_frames():
    terms = [parse(f"x^{k}") for k in range(2, 1202)]
    while len(terms) > 1:
        terms = [*terms[2:], terms[0] + terms[1]]
    assert len(form_of(terms[0])) == 1200
