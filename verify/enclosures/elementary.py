"""The circular and hyperbolic functions, log₁₀ and Lambert's W in ball arithmetic."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from verify.enclosures import balls
from verify.enclosures.balls import HALF, ONE, ZERO, Split, TooCostly, Undefined, Value, ball, known_sign, precision

SMALL = 1e-9  # a smaller term is kept apart from the exact part
MAX_ANGLE = arb(2) ** 40_000  # of one that is not exact


def _through_origin(function: Callable[[Value], Value], factor: fmpq, power: int) -> Callable[[Value], Value]:
    """A function that is x + factor·x^power, to within 2|x|^(power + 1) if x is small."""

    def at(x: Value) -> Value:
        near = ball(x)
        if not abs(near) < SMALL:
            return function(x)
        if near.is_zero():
            return ZERO
        if type(x) is fmpq and balls.is_negligible(near):
            return Split(x, near**power * (factor + arb(0, 2 * near.abs_upper())))
        return Split(ZERO, ball(function(x)))

    return at


def _periodic(function: Callable[[arb], arb]) -> Callable[[Value], arb]:
    """An exact angle gets the extra bits that its whole turns use up."""

    def at(x: Value) -> arb:
        if type(x) is fmpq and (extra := x.p.bit_length() - x.q.bit_length()) > 20:
            with precision(ctx.prec + extra):
                return function(arb(x))
        if (angle := ball(x)).rad() > 1 and abs(angle) > MAX_ANGLE:
            raise TooCostly
        return function(angle)

    return at


_sin, _cos, _tan = map(_periodic, (arb.sin, arb.cos, arb.tan))


def cos(x: Value) -> Value:
    """The cosine. Near 0, its distance from 1 is kept apart."""
    if abs(near := ball(x)) < SMALL:
        return ONE if near.is_zero() else Split(ONE, -2 * balls.power((near / 2).sin(), balls.TWO))
    return _cos(x)


def _asin(x: Value) -> Value:
    if min(known_sign(ONE - x), known_sign(ONE + x)) < 0:
        raise Undefined("the arcsine of a number outside [-1, 1]")
    return arb.atan2(ball(x), (ball(ONE - x) * ball(ONE + x)).sqrt())


def _sinh(x: Value) -> Value:
    return near.sinh() if abs(near := ball(x)) < 20 else (balls.exp(near) - balls.exp(-near)) * HALF


def cosh(x: Value) -> Value:
    """The hyperbolic cosine. Near 0, its distance from 1 is kept apart."""
    if abs(near := ball(x)) < SMALL:
        return ONE if near.is_zero() else Split(ONE, 2 * balls.power((near / 2).sinh(), balls.TWO))
    return near.cosh() if abs(near) < 20 else (balls.exp(near) + balls.exp(-near)) * HALF


def _tanh(x: Value) -> Value:
    if not abs(near := ball(x)) > 10:
        return near.tanh()
    decay = (-2 * abs(near)).exp()
    return Split(ONE, -2 * decay / (1 + decay)) * fmpq(known_sign(near))


def _atanh(x: Value) -> Value:
    if min(known_sign(ONE - x), known_sign(ONE + x)) <= 0:
        raise Undefined("atanh of a number that is not between -1 and 1")
    return near.atanh() if abs(near := ball(x)) < 0.5 else (ball(ONE + x) / ball(ONE - x)).log() / 2


def _lambertw(x: Value) -> Value:
    near = ball(x)
    if not near > -0.36 and known_sign(near + 1 / arb.const_e()) < 0:
        raise Undefined("lambertw of a number below -1/e")
    return near.lambertw()


sin = _through_origin(_sin, fmpq(-1, 6), 3)
tan = _through_origin(_tan, fmpq(1, 3), 3)
asin = _through_origin(_asin, fmpq(1, 6), 3)
atan = _through_origin(lambda x: ball(x).atan(), fmpq(-1, 3), 3)
sinh = _through_origin(_sinh, fmpq(1, 6), 3)
tanh = _through_origin(_tanh, fmpq(-1, 3), 3)
atanh = _through_origin(_atanh, fmpq(1, 3), 3)
lambertw = _through_origin(_lambertw, -ONE, 2)


def log10(x: Value) -> Value:
    """The logarithm to base 10, which is exact at a power of ten."""
    exact = x.exact if type(x) is Split else x
    if type(exact) is fmpq and exact > ZERO:
        whole = round((exact.p.bit_length() - exact.q.bit_length()) * 0.30103)
        if 1 in (exact.p, exact.q) and exact == fmpq(10) ** whole:  # so that floor and ceil can tell
            return fmpq(whole) if x is exact else balls.log(x * (1 / exact)) * (1 / arb.const_log10()) + fmpq(whole)
    return balls.log(x) * (1 / arb.const_log10())
