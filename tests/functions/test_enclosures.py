"""Every function in every arithmetic, far out and on wide arguments. `test_records` ties its ball to mpmath nearby."""

from contextlib import suppress
from itertools import product
from random import Random

import mpmath
import numpy as np
import pytest
from flint import acb, arb, fmpq
from formulas import textbook

from verify.arithmetic.intervals import Intervals
from verify.arithmetic.ranges import Ranges, for_ranges
from verify.enclosures.balls import Undefined, Unsettled, ball, precision
from verify.enclosures.intervals import Interval
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import parse
from verify.formula.tree import name, node
from verify.functions import FUNCTIONS
from verify.kernel.boxes.cells import Cell
from verify.kernel.boxes.forms import form_of
from verify.kernel.boxes.steps import Inequality
from verify.prover.boxes.leaves import steps_without_given

every_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
ANALYTIC = {op: f for op, f in FUNCTIONS.items() if f.enclosures and f.enclosures.analytic}
FAST = {op: f for op, f in FUNCTIONS.items() if not f.enclosures or f.enclosures.intervals}
MARKS = [0.0, 0.5, 1.0, 2.0, 3.0, 4.0, 16.0, 1.4616, np.pi / 2, np.pi, 1 / np.e]


def call(function):
    return node(function.name, *map(name, function.parameters))


def exact(x):
    return fmpq(*float(x).as_integer_ratio())


def draw(rng, decades=3):
    """Of order 1, of any size, or at or beside a pole, a zero or the end of a table."""
    near = rng.choice(MARKS) + rng.choice([0, 1, -1]) * 10 ** rng.uniform(-15, 0)
    size = rng.choice([rng.uniform(0, 1), rng.uniform(0, 20), 10 ** rng.uniform(-decades, decades), near])
    return size if rng.random() < 0.7 else -size


def value(function, arguments):
    """None where it is undefined, and NaN where the precision does not tell."""
    try:
        return ball(Balls(dict(zip(function.parameters, arguments, strict=True))).value(compiled(call(function))))
    except Undefined:
        return None
    except Unsettled:
        return arb.nan()


@pytest.mark.parametrize("function", FAST.values(), ids=FAST)
@pytest.mark.parametrize("radius", [0.0, 1e-9, 3e-3])
def test_an_interval_holds_the_values_at_its_ends(function, radius):
    rng = Random(1)
    columns = [np.array([draw(rng, 12 if i % 4 else 300) for i in range(300)]) for _ in function.parameters]
    point = {
        word: Interval(x, np.full_like(x, radius)) if radius else Interval(x)
        for word, x in zip(function.parameters, columns, strict=True)
    }
    with np.errstate(all="ignore"):
        found = Intervals(point).value(compiled(call(function)))
        places = np.flatnonzero(found.finite)
    assert radius or places.size > 20
    with precision(200):
        for i, side in product(places, (1, -1) if radius else (0,)):
            true = value(function, [exact(x[i]) + side * exact(radius) for x in columns])
            assert true is not None
            assert arb(found.mid[i], np.broadcast_to(found.rad, found.mid.shape)[i]).overlaps(true), columns[0][i]


@pytest.mark.parametrize(
    ("source", "low", "high"),
    [
        *((f"{op}(x)", -30, 30) for op in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "erf", "erfc")),
        *((f"{op}(x)", -0.999, 0.999) for op in ("asin", "atanh")),
        *((f"{op}(x)", 0.001, 100) for op in ("log10", "Gamma", "log_Gamma", "digamma", "factorial")),
        ("lambertw(x)", -0.36, 3),
        ("lambertw(exp(x))", -30, 300),
        ("Phi_inv(x)", 0, 1),
        ("Phi_inv(exp(x))", -100, -1),
        ("binomial(100, x)", 0, 100),
    ],
)
def test_intervals_are_narrow(source, low, high):
    with np.errstate(all="ignore"):
        found = Intervals({"x": Interval(np.linspace(low, high, 2001)[1:-1])}).value(compiled(parse(source)))
    assert np.all(found.rad < 1e-9 * (1 + abs(found.mid)))


@every_function
def test_a_range_holds_every_value_in_a_wide_box(function):
    rng, formula = Random(2), for_ranges(call(function))
    with precision(100):
        for _ in range(60):
            sides = [sorted([draw(rng, 2), draw(rng, 2)]) for _ in function.parameters]
            sides = [[x := float(round(a)), x] if rng.random() < 0.15 else [a, b] for a, b in sides]
            ends = [(-np.inf if rng.random() < 0.1 else a, np.inf if rng.random() < 0.1 else b) for a, b in sides]
            box = Ranges({word: (arb(a), arb(b)) for word, (a, b) in zip(function.parameters, ends, strict=True)})
            (low, high), continuous = box.value(formula), box.is_continuous(formula)
            assert low.is_exact() and high.is_exact()
            for _ in range(8):
                inside = [[a, b, rng.uniform(a, b), *(x for x in (*MARKS, -1, -2) if a < x < b)] for a, b in sides]
                true = value(function, [exact(rng.choice(choices)) for choices in inside])
                assert not continuous if true is None else not (true < low or true > high), ends


@pytest.mark.parametrize("source", ["tan(x)", "Gamma(x - 2.5)", "digamma(x - 2.5)", "polygamma(1, x - 2.5)"])
def test_a_box_with_a_pole_is_not_continuous(source):
    with precision(100):
        box = Ranges({"x": (arb(1), arb(2))})
        assert not box.is_continuous(parse(source))
        assert not any(end.is_finite() for end in box.value(parse(source)))


@pytest.mark.parametrize("function", ANALYTIC.values(), ids=ANALYTIC)
def test_a_finite_continuation_holds_the_real_values(function):
    rng, finite = Random(3), 0
    with precision(100):
        for _ in range(100):
            *others, x = [rng.choice([1.0, 2.0, draw(rng, 1)]) for _ in function.parameters]
            x, radius = rng.choice([x, rng.random()]), rng.choice([2.0**-20, 0.125, 1.0])
            found = function.enclosures.analytic(*map(acb, others), acb(arb(x, radius), arb(0, radius)))
            finite += found.is_finite()
            for step in (-1, 0, 1) if found.is_finite() else ():
                true = value(function, [*map(exact, others), exact(x) + step * exact(radius)])
                assert true is not None and found.overlaps(acb(true)), (others, x, radius)
    assert finite > 10


@pytest.mark.parametrize("w", [0.3 + 0.05j, -4 + 0.01j, 2.5 - 0.02j])
def test_phi_inv_is_continued_off_the_real_axis(w):
    with precision(100):
        assert FUNCTIONS["Phi_inv"].enclosures.analytic(FUNCTIONS["Phi"].enclosures.analytic(acb(w))).contains(acb(w))


@pytest.mark.parametrize(
    ("op", "centre", "shapes"),
    [
        *((op, -2, ()) for op in ("asin", "atanh", "lambertw")),
        *((op, 2, ()) for op in ("asin", "atanh")),
        *(("atan", centre, ()) for centre in (2j, -2j)),
        ("log_Gamma", -1.5, ()),
        ("chi2_cdf", 0, (2,)),
        *(("Phi_inv", centre, ()) for centre in (0, 1)),
        *(("beta_cdf", centre, (1, 1)) for centre in (0, 1)),
    ],
)
def test_a_ball_on_a_cut_has_no_continuation(op, centre, shapes):
    z = acb(centre) + acb(arb(0, 0.01), arb(0, 0.01))
    assert not FUNCTIONS[op].enclosures.analytic(z, *map(acb, shapes)).is_finite()


@every_function
def test_tiny_and_large_arguments_agree_with_mpmath(function):
    tiny = fmpq(1, 10**70)
    for x in (tiny, -tiny, 1 - tiny, 1 + tiny, tiny - 1, fmpq(10**3, 7), fmpq(-(10**3), 7), fmpq(10**6, 7)):
        arguments = [fmpq(3) if word != "x" and len(function.parameters) > 1 else x for word in function.parameters]
        with precision(900), mpmath.workdps(300):
            if "x" not in function.parameters or value(function, arguments) is None:
                continue
            true = arb(
                mpmath.nstr(textbook(call(function), dict(zip(function.parameters, arguments, strict=True))), 290)
            )
            assert value(function, arguments).rel_accuracy_bits() > 300 or true == 0
            for bits in (64, 200, 700):  # at the first two, `tiny` is negligible
                with precision(bits):
                    found = value(function, arguments)
                assert found.overlaps(true * arb(1, 1e-220)), (x, bits)


@every_function
def test_nothing_hangs_or_aborts_far_out(function):
    with precision(128):
        huge = [fmpq(10) ** 130, fmpq(10) ** 10_000, arb(1e20).exp()]
        sizes = [fmpq(1, 3), *huge, *(1 / x for x in huge), -huge[0] + fmpq(1, 2), -huge[2]]
        points = list(product(sizes, repeat=len(function.parameters)))
        for arguments in Random(4).sample(points, min(len(points), 60)):
            with suppress(Undefined, Unsettled):
                point = dict(zip(function.parameters, arguments, strict=True))
                assert ball(Balls(point).value(compiled(call(function)))).is_finite()


@pytest.mark.parametrize("source", ["chi2_cdf(1, k) - chi2_cdf(2, k) + 0.235", "chi2_cdf(1, k) - chi2_cdf(1, 6 - k)"])
def test_an_unknown_slope_shows_no_bound(source):
    box = {"k": (fmpq(1), fmpq(5))}
    with precision(100):
        assert not steps_without_given(Inequality(form_of(parse(source))), Cell(box, box))
