"""The sine, cosine and tangent, and two inverses. Angles are in radians."""

from flint import acb, arb_series

from verify.enclosures import analytic, elementary, special_ranges
from verify.functions.record import Enclosures, Function, any_sign, same_sign, same_sign_or_zero

_PYTHAGORAS = "sin(x)^2 + cos(x)^2 == 1"

RECORDS = (
    Function(
        name="sin",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("cos(x)",),
        signs=lambda x: any_sign() if x else [0],
        enclosures=Enclosures(elementary.sin, "sin", special_ranges.sin, acb.sin, series=arb_series.sin),
        latex=r"\sin",
        coq="sin",
        fact=f"-1 <= sin(x) <= 1 and {_PYTHAGORAS} and (x == 0 or -x < sin(x) < x or x < sin(x) < -x)"
        " and implies(0 < x < pi, sin(x) > 0) and implies(-pi < x < 0, sin(x) < 0) and implies(x == 0, sin(x) == 0)",
        pair_fact="implies(-pi/2 <= x < y <= pi/2, sin(x) < sin(y)) and implies(x == -y, sin(x) == -sin(y))",
        landmarks=("x", "x - pi/2", "x - pi"),
    ),
    Function(
        name="cos",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("-sin(x)",),
        signs=any_sign,
        enclosures=Enclosures(elementary.cos, "cos", special_ranges.cos, acb.cos, series=arb_series.cos),
        latex=r"\cos",
        coq="cos",
        fact=f"-1 <= cos(x) <= 1 and {_PYTHAGORAS} and cos(x) >= 1 - x^2/2 and implies(-pi/2 < x < pi/2, cos(x) > 0)",
        pair_fact="implies(0 <= x < y <= pi, cos(x) > cos(y)) and implies(x == -y, cos(x) == cos(y))",
        landmarks=("x", "x - pi/2", "x - pi"),
    ),
    Function(
        name="tan",
        parameters=("x",),
        domain="cos(x) != 0",
        continuous="cos(x) != 0",
        smooth="cos(x) != 0",
        partials=("1 + tan(x)^2",),
        signs=lambda x: any_sign() if x else [0],
        enclosures=Enclosures(elementary.tan, "tan", special_ranges.tan, acb.tan, series=arb_series.tan),
        latex=r"\tan",
        coq="tan",
        closed_form="sin(x)/cos(x)",
        fact="implies(cos(x) != 0, tan(x)*cos(x) == sin(x))"
        " and implies(0 < x < pi/2, tan(x) > x) and implies(-pi/2 < x < 0, tan(x) < x)",
        pair_fact="implies(-pi/2 < x < y < pi/2, tan(x) < tan(y))",
        landmarks=("x", "x - pi/2", "x + pi/2"),
    ),
    Function(
        name="asin",
        parameters=("x",),
        domain="-1 <= x <= 1",
        continuous="-1 <= x <= 1",
        smooth="-1 < x < 1",
        partials=("1/sqrt(1 - x^2)",),
        signs=same_sign_or_zero,
        enclosures=Enclosures(elementary.asin, "asin", special_ranges.asin, analytic.asin, series=arb_series.asin),
        latex=r"\arcsin",
        coq="asin",
        fact="implies(-1 <= x <= 1, sin(asin(x)) == x and -pi/2 <= asin(x) <= pi/2)",
        pair_fact="implies(-1 <= x < y <= 1, asin(x) < asin(y))",
        landmarks=("x", "x - 1", "x + 1"),
    ),
    Function(
        name="atan",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("1/(1 + x^2)",),
        signs=same_sign,
        enclosures=Enclosures(elementary.atan, "atan", special_ranges.atan, analytic.atan, series=arb_series.atan),
        latex=r"\arctan",
        coq="atan",
        fact="-pi/2 < atan(x) < pi/2 and tan(atan(x)) == x",
        pair_fact="implies(x < y, atan(x) < atan(y)) and implies(x == -y, atan(x) == -atan(y))",
        landmarks=("x",),
    ),
)
