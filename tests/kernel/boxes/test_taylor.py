"""Taylor models against ball arithmetic at single points."""

from math import factorial
from random import Random

import pytest
from flint import arb, arb_series, ctx, fmpq

from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.enclosures.series import series_length
from verify.formula.evaluator import ENCLOSED, Balls, compiled
from verify.formula.parser import parse
from verify.kernel.boxes.cells import Cell, Spot
from verify.kernel.boxes.forms import derivative, form_of
from verify.kernel.boxes.taylor import taylor_bound

ANALYTIC = [op for op, enclosures in ENCLOSED.items() if enclosures.series]
SHAPES = [*["{} + {}", "{} - {}", "{}*{}", "{}/{}"] * 4, "{}^2", "{}^5", "{}^(1/3)", "{}^{}", "Gamma({})/Gamma({})"]
SHAPES += [f"{op}({{}})" for op in ANALYTIC]


@pytest.fixture(autouse=True)
def _bits():
    with precision(128):
        yield


@pytest.mark.parametrize("op", ANALYTIC)
@pytest.mark.parametrize("radius", [0, 0.1])
def test_a_series_holds_the_derivatives_throughout_its_ball(op, radius):
    checked = 0
    for middle in (fmpq(-3, 2), fmpq(-1, 5), fmpq(1, 2), fmpq(3, 2), fmpq(7)):
        points = [Spot({"x": middle + fmpq(k, 11 if radius else 1)}) for k in ((-1, 0, 1) if radius else (0,))]
        form = form_of(parse(f"{op}(x)"))
        if all(point.of(form).is_finite() for point in points):
            with series_length(5):
                found = ENCLOSED[op].series(arb_series([arb(middle) + arb(0, radius), 1]))
            for k in range(5):
                assert all(found[k].overlaps(point.of(form) / factorial(k)) for point in points), (middle, k)
                assert radius or (op == "digamma" and middle < 0) or found[k].rad() < 1e-20
                form, checked = derivative(form, "x"), checked + 1
    assert checked >= 10


def formula(rng, depth=3):
    if not depth or rng.random() < 0.1:
        return rng.choice(["x", "x", "x", "y", "y", "z", "1/2", "pi"])
    shape = rng.choice(SHAPES)
    return shape.format(*(f"({formula(rng, depth - 1)})" for _ in range(shape.count("{}"))))


def test_no_bound_is_above_a_value_and_many_are_tight():
    rng, cap, tight = Random(4), ctx.cap, 0
    for _ in range(600):
        source, width = formula(rng), rng.choice([fmpq(1, 50), fmpq(1, 4), fmpq(1)])
        box = {word: (low := fmpq(rng.randint(-3, 9), 4), low + width * rng.choice([0, 1, 1, 1])) for word in "xyz"}
        bound = taylor_bound(form_of(parse(source)), Cell(box, box), rng.choice([2, 3, 6]))
        values = []
        for _ in range(20 if bound.is_finite() else 0):
            shares = {word: rng.choice([fmpq(0), fmpq(1), fmpq(rng.randrange(100), 100)]) for word in box}
            point = {word: low + shares[word] * (high - low) for word, (low, high) in box.items()}
            try:
                values.append(ball(Balls(point).value(compiled(parse(source)))))
            except (Undefined, Unsettled):
                continue
        assert not any(value < bound.lower() for value in values), (source, box)
        tight += any(value < bound + 1e-3 for value in values)
    assert tight > 80
    assert ctx.cap == cap
