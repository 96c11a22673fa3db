"""The principal branch of Lambert's W."""

from flint import arb_series

from verify.enclosures import analytic, elementary, special_ranges
from verify.functions.record import Enclosures, Function

RECORDS = (
    Function(
        name="lambertw",
        parameters=("x",),
        domain="x >= -exp(-1)",
        continuous="x >= -exp(-1)",
        smooth="x > -exp(-1)",
        partials=("exp(-lambertw(x))/(1 + lambertw(x))",),
        signs=lambda x: [x] if x >= 0 else [-1, 0],
        enclosures=Enclosures(
            elementary.lambertw, "lambertw", special_ranges.lambertw, analytic.lambertw, series=arb_series.lambertw
        ),
        latex="W",
        coq="lambertw",
        fact="implies(x >= -exp(-1), lambertw(x)*exp(lambertw(x)) == x and lambertw(x) >= -1)"
        " and implies(x > -exp(-1), lambertw(x) > -1)",
        pair_fact="implies(-exp(-1) <= x < y, lambertw(x) < lambertw(y))",
        landmarks=("x", "x + exp(-1)"),
    ),
)
