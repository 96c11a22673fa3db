"""The hyperbolic sine, cosine and tangent, and the inverse of the tangent."""

from flint import acb

from verify.enclosures import analytic, elementary, series, special_ranges
from verify.functions.record import Enclosures, Function, positive, same_sign, same_sign_or_zero

RECORDS = (
    Function(
        name="sinh",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("cosh(x)",),
        signs=same_sign,
        enclosures=Enclosures(elementary.sinh, "sinh", special_ranges.sinh, acb.sinh, series=series.sinh),
        latex=r"\sinh",
        coq="sinh",
        closed_form="(exp(x) - exp(-x))/2",
        fact="2*sinh(x) == exp(x) - exp(-x) and exp(x)*exp(-x) == 1"
        " and iff(x > 0, sinh(x) > x) and iff(x < 0, sinh(x) < x)",
        pair_fact="implies(x < y, sinh(x) < sinh(y))",
        landmarks=("x",),
    ),
    Function(
        name="cosh",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("sinh(x)",),
        signs=positive,
        enclosures=Enclosures(elementary.cosh, "cosh", special_ranges.cosh, acb.cosh, series=series.cosh),
        latex=r"\cosh",
        coq="cosh",
        closed_form="(exp(x) + exp(-x))/2",
        fact="2*cosh(x) == exp(x) + exp(-x) and exp(x)*exp(-x) == 1 and cosh(x) >= 1 + x^2/2",
        pair_fact="implies(abs(x) < abs(y), cosh(x) < cosh(y)) and implies(x == -y, cosh(x) == cosh(y))",
        landmarks=("x",),
    ),
    Function(
        name="tanh",
        parameters=("x",),
        domain="True",
        continuous="True",
        smooth="True",
        partials=("1/cosh(x)^2",),
        signs=same_sign,
        enclosures=Enclosures(elementary.tanh, "tanh", special_ranges.tanh, acb.tanh, series=series.tanh),
        latex=r"\tanh",
        coq="tanh",
        closed_form="sinh(x)/cosh(x)",
        fact="-1 < tanh(x) < 1 and tanh(x)*cosh(x) == sinh(x) and iff(x > 0, tanh(x) < x) and iff(x < 0, tanh(x) > x)",
        pair_fact="implies(x < y, tanh(x) < tanh(y))",
        landmarks=("x",),
    ),
    Function(
        name="atanh",
        parameters=("x",),
        domain="-1 < x < 1",
        continuous="-1 < x < 1",
        smooth="-1 < x < 1",
        partials=("1/(1 - x^2)",),
        signs=same_sign_or_zero,
        enclosures=Enclosures(elementary.atanh, "atanh", special_ranges.atanh, analytic.atanh, series=series.atanh),
        latex=r"\operatorname{artanh}",
        coq="atanh",
        closed_form="(log(1 + x) - log(1 - x))/2",
        fact="implies(-1 < x < 1, tanh(atanh(x)) == x)",
        pair_fact="implies(-1 < x < y < 1, atanh(x) < atanh(y))",
        landmarks=("x", "x - 1", "x + 1"),
    ),
)
