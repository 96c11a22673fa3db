"""The ramp loss of arXiv:2609.23688 (eq. 2), its Gaussian mean F (eq. 4), and F's derivatives (Lemma 1, eq. 15).

A test derives each closed form and each partial derivative here from the definitions, in the kernel's algebra.
This module loads before the engine's formulas do, so at the top it imports only enclosures and the record.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from flint import fmpq

from verify.functions.record import Enclosures, Fact, Function, Integral, Window, any_sign
from verify.paper.functions import balls, ranges

_MARGIN, _SPREAD = ("gamma", "nu", "v"), "gamma > 0 and v > 0"
_RADIAL, _AT_RADIUS = "gamma > 0 and sigma > 0 and q > 0", "gamma, d*q, sigma^2*q^2"
_Z0, _Z1 = "(-nu/sqrt(v))", "((gamma - nu)/sqrt(v))"  # the ramp's kinks, in standard units
_MASS = "Phi((gamma - nu)/sqrt(v)) - Phi(-nu/sqrt(v))"
_KINKS_AND_MIDDLE = ("nu", "nu - gamma/2", "nu - gamma")
_AT_MARGIN = "ramp(gamma, nu + sqrt(v)*Z_F)"
_INTERVALS = "verify.paper.functions.intervals"
_WINDOW = Window("window", balls.window, f"{_INTERVALS}:window")


def _quadrature(function: str) -> Integral:
    def integrate(arguments: Sequence[fmpq], digits: int) -> Any:
        from verify.paper.functions import quadrature

        return quadrature.integrate(function, *arguments, digits=digits)

    def points(rng: Random) -> Iterable[tuple[str, Sequence[fmpq]]]:
        from verify.paper.functions import hard_points

        return hard_points.points(function, rng)

    return Integral(integrate, points)


RECORDS = (
    Function(
        name="ramp",
        parameters=("gamma", "t"),
        domain="gamma > 0",
        continuous="gamma > 0",
        smooth="gamma > 0 and t != 0 and t != gamma",
        partials=("t/gamma^2 if 0 < t < gamma else 0", "-1/gamma if 0 < t < gamma else 0"),
        signs=any_sign,
        enclosures=Enclosures(balls.ramp, f"{_INTERVALS}:ramp", None, None),
        latex=r"\phi_{%s}",
        coq="ramp",
        closed_form="min(1, max(0, 1 - t/gamma))",
        definition="min(1, max(0, 1 - t/gamma))",
        piecewise=True,
        is_loss=True,
        fact="implies(gamma > 0, ramp(gamma, t) == (1 if t <= 0 else 0 if t >= gamma else 1 - t/gamma))",
        pair_fact=None,
        never_negative=True,
        landmarks=("t", "t - gamma/2", "t - gamma"),
    ),
    Function(
        name="F",
        parameters=_MARGIN,
        domain="gamma > 0 and v >= 0",
        continuous="gamma > 0 and v >= 0",
        smooth=_SPREAD,
        partials=(f"(Phi({_Z1}) - F(gamma, nu, v))/gamma", "dF_dnu(gamma, nu, v)", "dF_dv(gamma, nu, v)"),
        signs=any_sign,
        enclosures=Enclosures(balls.F, f"{_INTERVALS}:F", ranges.F, None, _WINDOW),
        latex="F_{%s}",
        coq="F",
        closed_form=f"sqrt(v)/gamma*({_Z1}*Phi({_Z1}) + phi({_Z1}) - {_Z0}*Phi({_Z0}) - phi({_Z0}))"
        " if v > 0 else ramp(gamma, nu)",
        definition="integral(Phi((t - nu)/sqrt(v)), t, 0, gamma)/gamma",
        remark="at v = 0, the ramp",
        rescaled="F(1, nu/gamma, v/gamma^2)",
        piecewise=True,
        quadrature=_quadrature("F"),
        for_any_loss=f"where(expect({_AT_MARGIN}, Z_F) if v != 0 else ramp(gamma, nu), gamma > 0)",
        named_facts=(Fact("fact.zero-variance", "gamma nu", "F(gamma, nu, 0) == ramp(gamma, nu)", ("gamma > 0",)),),
        family="margin",
        innermost=True,
        never_negative=True,
        landmarks=_KINKS_AND_MIDDLE,
    ),
    Function(
        name="p",
        parameters=_MARGIN,
        domain=_SPREAD,
        continuous=_SPREAD,
        smooth=_SPREAD,
        partials=(
            f"phi({_Z1})/sqrt(v)",
            f"(phi({_Z0}) - phi({_Z1}))/sqrt(v)",
            f"({_Z0}*phi({_Z0}) - {_Z1}*phi({_Z1}))/(2*v)",
        ),
        signs=any_sign,
        enclosures=Enclosures(balls.p, f"{_INTERVALS}:p", None, None, _WINDOW),
        latex="p_{%s}",
        coq="p",
        closed_form=_MASS,
        definition=_MASS,
        integrable=True,
        family="margin",
        innermost=True,
        never_negative=True,
        landmarks=_KINKS_AND_MIDDLE,
    ),
    Function(
        name="dF_dnu",
        parameters=_MARGIN,
        domain=_SPREAD,
        continuous=_SPREAD,
        smooth=_SPREAD,
        partials=(
            f"p(gamma, nu, v)/gamma^2 - phi({_Z1})/(gamma*sqrt(v))",
            "2*dF_dv(gamma, nu, v)",
            f"({_Z1}*phi({_Z1}) - {_Z0}*phi({_Z0}))/(2*gamma*v)",
        ),
        signs=any_sign,
        enclosures=None,
        latex=r"\partial_{\nu}F_{%s}",
        coq="dF_dnu",
        closed_form="-p(gamma, nu, v)/gamma",
        definition="diff(F(gamma, nu, v), nu)",
        integrable=True,
        quadrature=_quadrature("dF_dnu"),
        for_any_loss=f"where(expect({_AT_MARGIN}*Z_F, Z_F)/sqrt(v), gamma > 0)",
        family="margin",
        innermost=True,
    ),
    Function(
        name="dF_dv",
        parameters=_MARGIN,
        domain=_SPREAD,
        continuous=_SPREAD,
        smooth=_SPREAD,
        partials=(
            f"-dF_dv(gamma, nu, v)/gamma - {_Z1}*phi({_Z1})/(2*gamma*v)",
            f"({_Z1}*phi({_Z1}) - {_Z0}*phi({_Z0}))/(2*gamma*v)",
            f"(({_Z1}^2 - 1)*phi({_Z1}) - ({_Z0}^2 - 1)*phi({_Z0}))/(4*gamma*v*sqrt(v))",
        ),
        signs=any_sign,
        enclosures=Enclosures(balls.dF_dv, f"{_INTERVALS}:dF_dv", None, None, _WINDOW),
        latex=r"\partial_{v}F_{%s}",
        coq="dF_dv",
        closed_form=f"(phi({_Z1}) - phi({_Z0}))/(2*gamma*sqrt(v))",
        definition="diff(F(gamma, nu, v), v)",
        integrable=True,
        quadrature=_quadrature("dF_dv"),
        for_any_loss=f"where(expect({_AT_MARGIN}*(Z_F^2 - 1), Z_F)/(2*v), gamma > 0)",
        family="margin",
        innermost=True,
        landmarks=_KINKS_AND_MIDDLE,
    ),
    Function(
        name="radial_slope",
        parameters=("gamma", "d", "sigma", "q"),
        domain=_RADIAL,
        continuous=_RADIAL,
        smooth=_RADIAL,
        partials=(
            "phi((gamma/q - d)/sigma)/(sigma*q^2) - radial_slope(gamma, d, sigma, q)/gamma",
            f"p({_AT_RADIUS})/gamma - phi((gamma/q - d)/sigma)/(sigma*q)",
            f"-2*sigma*q*dF_dv({_AT_RADIUS}) - (gamma/q - d)*phi((gamma/q - d)/sigma)/(sigma^2*q)",
            "-gamma*phi((gamma/q - d)/sigma)/(sigma*q^3)",
        ),
        signs=any_sign,
        enclosures=None,
        latex=r"\mathrm{radial\_slope}",
        coq="radial_slope",
        closed_form=f"d*p({_AT_RADIUS})/gamma - 2*sigma^2*q*dF_dv({_AT_RADIUS})",
        definition=f"-diff(F({_AT_RADIUS}), q)",
        quadrature=_quadrature("radial_slope"),
        for_any_loss=f"where(-d*dF_dnu({_AT_RADIUS}) - 2*sigma^2*q*dF_dv({_AT_RADIUS}), {_RADIAL})",
        innermost=True,
    ),
)
