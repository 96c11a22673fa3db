"""The range of F over a box."""

from flint import arb, fmpq

from verify.enclosures.balls import Value
from verify.enclosures.ranges import NIL, UNIT, Range, at, divide, multiply, outward
from verify.paper.functions import balls


def _risk(nu: arb, v: arb) -> Value:
    return balls.F(balls.window(fmpq(1), nu, v))


def F(gamma: Range, nu: Range, v: Range) -> Range:
    """The range of F, scaled to γ = 1. By Lemma 1 it then falls with ν, and rises with v exactly when ν ≥ 1/2."""
    if not gamma[0] == gamma[1] == UNIT:
        nu, v = divide(nu, gamma), divide(v, multiply(gamma, gamma))
    small, large = max(v[0], NIL), v[1]
    low = at(_risk, nu[1], small if nu[1] >= 0.5 else large)
    high = at(_risk, nu[0], large if nu[0] >= 0.5 else small)
    low, high = outward(low, high)
    return max(low, NIL), min(high, UNIT)
