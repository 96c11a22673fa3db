"""Γ, its logarithmic derivatives, factorials and binomial coefficients."""

from flint import acb

from verify.enclosures import analytic, gamma, series, special_ranges
from verify.functions.record import Enclosures, Function, any_sign

_OFF_POLES = "x > 0 or floor(x) != x"
_WHOLE_ORDER = f"n >= 1 and floor(n) == n and ({_OFF_POLES})"
_POSITIVE_BINOMIAL = "n > -1 and k > -1 and n - k > -1"

RECORDS = (
    Function(
        name="Gamma",
        parameters=("x",),
        domain=_OFF_POLES,
        continuous=_OFF_POLES,
        smooth=_OFF_POLES,
        partials=("Gamma(x)*digamma(x)",),
        signs=lambda x: [x] if x >= 0 else any_sign(),
        enclosures=Enclosures(gamma.Gamma, "Gamma", special_ranges.Gamma, acb.gamma, series=series.Gamma),
        latex=r"\Gamma",
        fact="implies(x > 0, Gamma(x) > 0.88 and iff(1 < x < 2, Gamma(x) < 1))"
        " and implies(x == 1 or x == 2, Gamma(x) == 1)",
        pair_fact="implies(1.5 <= x < y, Gamma(x) < Gamma(y))"
        " and implies(x > 0 and y == x + 1, Gamma(y) == x*Gamma(x))",
        landmarks=("x", "x - 1", "x - 2", "x + 1"),
    ),
    Function(
        name="log_Gamma",
        parameters=("x",),
        domain="x > 0",
        continuous="x > 0",
        smooth="x > 0",
        partials=("digamma(x)",),
        signs=any_sign,
        enclosures=Enclosures(
            gamma.log_Gamma, "log_Gamma", special_ranges.log_Gamma, analytic.log_Gamma, series=series.log_Gamma
        ),
        latex=r"\log\Gamma",
        closed_form="log(Gamma(x))",
        fact="implies(x > 0, log_Gamma(x) == log(Gamma(x)))",
        landmarks=("x", "x - 1", "x - 2"),
    ),
    Function(
        name="digamma",
        parameters=("x",),
        domain=_OFF_POLES,
        continuous=_OFF_POLES,
        smooth=_OFF_POLES,
        partials=("polygamma(1, x)",),
        signs=any_sign,
        enclosures=Enclosures(gamma.digamma, "digamma", special_ranges.digamma, acb.digamma, series=series.digamma),
        latex=r"\psi",
        fact="implies(x > 0, log(x) - 1/x < digamma(x) < log(x) - 1/(2*x))",
        pair_fact="implies(0 < x < y, digamma(x) < digamma(y))"
        " and implies(x > 0 and y == x + 1, digamma(y) == digamma(x) + 1/x)",
        landmarks=("x", "x + 1"),
    ),
    Function(
        name="polygamma",
        parameters=("n", "x"),
        domain=_WHOLE_ORDER,
        continuous=_WHOLE_ORDER,
        smooth=_WHOLE_ORDER,
        partials=(None, "polygamma(n + 1, x)"),
        signs=any_sign,
        enclosures=Enclosures(gamma.polygamma, None, special_ranges.polygamma, analytic.polygamma),
        latex=r"\psi^{(%s)}",
        fact="implies(n == 1 and x > 0, 1/x < polygamma(n, x) < 1/x + 1/x^2)",
        landmarks=("x",),
    ),
    Function(
        name="factorial",
        parameters=("x",),
        domain="x > -1",
        continuous="x > -1",
        smooth="x > -1",
        partials=("factorial(x)*digamma(x + 1)",),
        signs=lambda x: [1] if x >= 0 else [0, 1],
        enclosures=None,
        latex="%s!",
        closed_form="Gamma(x + 1)",
        fact="implies(x > -1, factorial(x) == Gamma(x + 1))",
    ),
    Function(
        name="binomial",
        parameters=("n", "k"),
        domain="n > -1",
        continuous=_POSITIVE_BINOMIAL,
        smooth=_POSITIVE_BINOMIAL,
        partials=(
            "binomial(n, k)*(digamma(n + 1) - digamma(n - k + 1))",
            "binomial(n, k)*(digamma(n - k + 1) - digamma(k + 1))",
        ),
        signs=any_sign,
        enclosures=Enclosures(gamma.binomial, "binomial", special_ranges.binomial, analytic.binomial),
        latex=r"\binom{%s}{%s}",
        closed_form="Gamma(n + 1)/(Gamma(k + 1)*Gamma(n - k + 1))"
        " if (k > -1 or floor(k) != k) and (n - k > -1 or floor(n - k) != n - k) else 0",
        fact="implies(0 <= k <= n, binomial(n, k) >= 1)"
        " and implies(n > -1 and (k == 0 or k == n), binomial(n, k) == 1)",
        landmarks=("k", "n - k", "n - 2*k"),
    ),
)
