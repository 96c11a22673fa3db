import json
from pathlib import Path
from random import Random

import mpmath
import pytest
from flint import arb, fmpq

from verify.arithmetic.recorded_numbers import hull
from verify.arithmetic.rounding import correctly_rounded
from verify.enclosures.balls import precision
from verify.formula.decimals import rational
from verify.formula.evaluator import compiled
from verify.formula.tree import node, number
from verify.paper.functions import quadrature
from verify.paper.functions.hard_points import points
from verify.paper.functions.quadrature import INTEGRALS, integrate

POINTS = json.loads((Path(__file__).parents[2] / "data" / "points.json").read_text())


def assert_accurate(function, arguments, true, digits):
    """The error is within its estimate, and the estimate within the digits asked for."""
    found = integrate(function, *arguments, digits=digits)
    with precision(4 * digits + 200):
        value, error = (arb((int(mpmath.sign(x)) * int(x.man), int(x.exp))) for x in found)
        assert abs(value - hull(true)) <= error, arguments
        assert error <= abs(hull(true)) * arb(10) ** -(digits + 2), arguments


@pytest.mark.parametrize("function", ["F", "dF_dnu", "dF_dv"])
def test_every_reference_point(function):
    assert len(POINTS) == 160
    for point in POINTS:
        assert_accurate(function, [rational(point[word]) for word in ("gamma", "nu", "v")], point[function], 50)


@pytest.mark.parametrize("function", INTEGRALS)
@pytest.mark.parametrize(("digits", "rounds"), [(1, 3), (10, 3), (50, 6), (200, 1)])
def test_other_hard_points_against_arb(function, digits, rounds):
    rng = Random(digits)
    for _ in range(rounds):
        for _, arguments in points(function, rng):
            true = correctly_rounded(compiled(node(function, *map(number, arguments))), {}, digits + 30)[0]
            assert_accurate(function, arguments, str(true), digits)


def test_a_thousand_digits():
    arguments = fmpq(1, 3), fmpq(1, 2), fmpq(2)
    true = correctly_rounded(compiled(node("dF_dv", *map(number, arguments))), {}, 1030)[0]
    assert_accurate("dF_dv", arguments, str(true), 1000)


@pytest.mark.parametrize(
    ("function", "arguments", "digits"),
    [
        ("F", ("1", "3", "0.01"), "1.37001e-91"),  # mpmath.quad stops on an absolute tolerance, at 1.37283e-91
        ("F", ("1", "2", "1e-4"), "1.34391e-2178"),  # and is 7.6% off here
        ("F", ("1", "0.3", "1e-12"), "0.7"),  # it misses the narrow step, and gives 0.700712
        ("dF_dnu", ("1000", "116", "1e-4"), "-0.001"),  # the whole mass of N(116, 0.01²), which it finds to be 0
        ("dF_dnu", ("1e9", "999999962", "1/2"), "-1.0e-9"),  # exp(−x²) up to 38, of which SciPy finds nothing
    ],
)
def test_where_plain_quadrature_is_silently_wrong(function, arguments, digits):
    assert mpmath.nstr(integrate(function, *map(rational, arguments)).value, 6) == digits


def test_the_centre_of_the_ramp_is_exact():
    assert integrate("F", fmpq(3), fmpq(3, 2), fmpq(7)).value == 0.5
    assert integrate("dF_dv", fmpq(3), fmpq(3, 2), fmpq(7)) == (0, 0)


def test_the_precision_of_the_caller_neither_matters_nor_changes():
    arguments = fmpq(1), fmpq(7, 4), fmpq(1)
    expected = integrate("F", *arguments)
    with mpmath.workprec(20):
        assert integrate("F", *arguments) == expected
        assert mpmath.mp.prec == 20


def test_the_nodes_are_those_of_mpmath():
    with mpmath.workprec(150):
        theirs = sorted(mpmath.calculus.quadrature.GaussLegendre(mpmath.mp).calc_nodes(3, 150))
        for (x, weight), (u, share) in zip(theirs, sorted(quadrature._nodes(12, 140)), strict=True):
            assert abs(mpmath.ldexp(1 + x, 139) - u) < 2
            assert abs(mpmath.ldexp(weight, 139) - share) < 2
