"""Γ and its relatives in ball arithmetic. Factorials and binomial coefficients are exact while they are short."""

from math import prod

from flint import acb, arb, fmpq, fmpz

from verify.enclosures.balls import (
    MAX_EXACT_BITS,
    ONE,
    TWO,
    ZERO,
    Split,
    TooCostly,
    Undefined,
    Value,
    ball,
    is_negligible,
    known_sign,
    sign,
)

MAX_ARGUMENT = arb(10) ** 900  # past this, the exponent of Γ nears the limit of 1,000 digits
MAX_EXACT_FACTORIAL = 5000
MAX_FACTORS = 200  # of a binomial coefficient that is multiplied out
MAX_ORDER = 1000  # of polygamma, which also takes a step for each unit that its argument lies below 0


def moderate(x: Value) -> arb:
    """The ball of an argument that is not too large for Γ."""
    if abs(near := ball(x)) > MAX_ARGUMENT:
        raise TooCostly
    return near


def _is_integer(x: Value) -> bool:
    return type(x) is fmpq and x.q == 1


def _require_no_pole(x: Value, function: str) -> None:
    if sign(x) == 0 or (_is_integer(x) and x < ZERO):
        raise Undefined(f"{function} has a pole at 0 and at each negative integer")


def Gamma(x: Value) -> Value:
    """Γ(x), which is exact at a small whole number. Raises Undefined at a pole."""
    _require_no_pole(x, "Gamma")
    if _is_integer(x) and x <= MAX_EXACT_FACTORIAL + 1:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return moderate(x).gamma()


def log_Gamma(x: Value) -> Value:
    """log Γ(x) for x > 0, with its sign next to its zeros at 1 and 2."""
    if known_sign(x) <= 0:
        raise Undefined("log_Gamma of a number that is not positive")
    near = ball(x)
    for zero in (ONE, TWO) if near < 3 else ():
        if is_negligible(offset := ball(x - zero)):  # by the mean value theorem
            return ZERO if offset.is_zero() else Split(ZERO, offset * near.union(arb(zero)).digamma())
    return near.lgamma()


def digamma(x: Value) -> Value:
    """Γ′(x)/Γ(x). Raises Undefined at a pole."""
    _require_no_pole(x, "digamma")
    return (ball(x) if sign(x) == 1 else moderate(x)).digamma()


def polygamma(n: Value, x: Value) -> Value:
    """The nth derivative of digamma, for n = 1, 2, 3, ... Raises TooCostly if n or −x is above MAX_ORDER."""
    order = ball(n)
    if order < 1 or not order.contains_integer() or (type(n) is fmpq and n.q != 1):
        raise Undefined("the order of polygamma must be one of 1, 2, 3, ...")
    _require_no_pole(x, "polygamma")
    if order > MAX_ORDER or (near := ball(x)) < -MAX_ORDER:
        raise TooCostly
    if not (order.is_integer() and near > -2 * MAX_ORDER):
        return arb.nan()
    return acb(near).polygamma(acb(order)).real


def binomial(n: Value, k: Value) -> Value:
    """Γ(n + 1)/(Γ(k + 1)·Γ(n − k + 1)), which is 0 at the poles of the denominator."""
    if known_sign(n + ONE) <= 0:
        raise Undefined("binomial(n, k) needs n > -1")
    rest = n - k
    if whole := [j for j in (k, rest) if _is_integer(j)]:
        if (count := min(whole).p) <= 0:
            return ZERO if count else ONE
        if _is_integer(n) and count * n.height_bits() <= MAX_EXACT_BITS // 8:
            return fmpq((n.p - count + 1).rising(int(count)) // fmpz.fac_ui(int(count)))
        if count <= MAX_FACTORS:
            top = n if type(n) is fmpq and count * n.height_bits() <= MAX_EXACT_BITS else ball(n)
            return prod((top - j for j in range(int(count))), start=ONE) / fmpz.fac_ui(int(count))
    return moderate(n + ONE).gamma() * moderate(k + ONE).rgamma() * moderate(rest + ONE).rgamma()
