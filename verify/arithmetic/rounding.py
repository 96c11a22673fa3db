"""Decimal output: correctly rounded digits, and enclosures rounded outward. All rounding is done in integers."""

from fractions import Fraction

from flint import ctx, fmpq, fmpz
from msgspec import Struct

from verify.arithmetic.pointwise import CLOSURE_BITS, MAX_BITS, refine, unmet_need, without_cancellation
from verify.enclosures.balls import OutOfRange, TooCostly, Undefined, Unsettled, Value, ball, finite, precision, sign
from verify.errors import InputError, UndecidedError
from verify.formula.decimals import MAX_EXPONENT, Rounded, rational, scaled
from verify.formula.evaluator import Balls, Point
from verify.formula.text import exact_text, text
from verify.formula.tree import Node, is_costly, number, walk

MAX_DIGITS = 100_000
TEN = fmpz(10)
MAX_ROUNDED_EXPONENT, _MAX_BOUND_EXPONENT = 10**1000, 10**4000
_RANGE = "an exponent is past the limit of 1,000 digits"


class Enclosure(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Decimal bounds, rounded outward."""

    lower: str
    upper: str


Real = str | Enclosure  # a real number in a certificate: exact, or enclosed


def bits_for(digits: int) -> int:
    """A working precision that usually settles this many digits."""
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"--digits must be between 1 and {MAX_DIGITS:,}")
    return int(digits * 3.33) + 40


def _decimal_ball(value: Value, digits: int) -> tuple[fmpz, fmpz, fmpz]:
    """The value as (middle ± radius) × 10^power. FLINT would give 0 ± 0 for a ball that is not finite."""
    found: tuple[fmpz, fmpz, fmpz] = finite(ball(value)).mid_rad_10exp(digits)
    return found


def rounded(value: Value, digits: int) -> Rounded | None:
    """The value to `digits` significant digits, ties to even; None if its ball is too wide to tell."""
    if type(value) is fmpq:
        return _round_exact(value, digits)
    middle, radius, power = _decimal_ball(value, max(digits + 8, ctx.prec * 3 // 10))
    negative, size = middle < 0, abs(middle)
    if size <= radius:
        return None if radius else Rounded(False, "0", 0)
    low, high = (round_integer(negative, end, power, digits) for end in (size - radius, size + radius))
    if low == high:
        return low
    # The ball may hold one tie, on whose side the value lies by a margin too small for any precision.
    if abs(low.exponent) < MAX_EXPONENT and size > radius * TEN ** (digits + 2):
        below, above = (fmpz(r.digits) * fmpq(10) ** (r.exponent + 1 - digits) for r in (low, high))
        side = sign((-value if negative else value) - (below + above) / 2)
        if side is not None:
            return high if side > 0 or (side == 0 and low.digits[-1] in "13579") else low
    return None


def round_integer(negative: bool, size: fmpz, power: fmpz | int, digits: int) -> Rounded:
    """±size × 10^power to `digits` significant digits, ties to even."""
    full = str(size)
    head, tail = full[:digits], full[digits:].rstrip("0")
    exponent = int(power) + len(full) - 1
    if tail > "5" or (tail == "5" and head[-1] in "13579"):
        head = str(fmpz(head) + 1)
        exponent += len(head) - digits
    return Rounded(negative, head[:digits].ljust(digits, "0"), exponent)


def _round_exact(value: fmpq, digits: int) -> Rounded:
    if not value:
        return Rounded(False, "0", 0)
    shift = digits + 3 + max(0, (value.q.bit_length() - value.p.bit_length()) * 31 // 100)
    whole, remainder = divmod(abs(value.p) * TEN**shift, value.q)
    size = 10 * whole + bool(remainder)  # the last digit breaks false ties
    return round_integer(value < 0, size, -shift - 1, digits)


def correctly_rounded(formula: Node, point: Point, digits: int, *, start: int = 0) -> tuple[Rounded, Value]:
    """The digits of a compiled formula, and the value that backs them. Raises Undefined or UndecidedError."""
    start = max(start, bits_for(digits))

    def attempt(balls: Balls) -> tuple[Rounded, Value] | None:
        try:
            value = balls.value(formula)
        except OutOfRange:
            raise InputError(_RANGE) from None
        except TooCostly as error:
            raise UndecidedError(str(error) or "it is too costly to evaluate") from None
        except Unsettled:
            if balls.settle and (need := unmet_need(balls, formula)):
                raise Undefined(f"it needs {text(need)[:200]}") from None
            raise
        found = rounded(value, digits)
        if found is None and balls.settle:  # perhaps an exact zero or an exact tie
            value = _exact_value(formula, point, digits)
            found = rounded(value, digits)
        if found and abs(found.exponent) > MAX_ROUNDED_EXPONENT:
            raise InputError(_RANGE)
        return (found, value) if found else None

    cap = 2 * start + (CLOSURE_BITS if is_costly(formula) else 2 * MAX_BITS)
    if result := refine(point, attempt, start=start, cap=cap):
        return result
    causes = "an integrand may be singular, or " if is_costly(formula) else ""
    causes += "it may be exactly zero, half-way between two roundings, or too large or small to represent"
    raise UndecidedError(f"{cap:,} bits do not settle its digits; {causes}")


def _exact_value(formula: Node, point: Point, digits: int) -> Value:
    """The value without cancellation; as a rational, if it is the nearest tie."""
    value = without_cancellation(formula, point)
    if (near := rounded(value, digits + 1)) and near.digits[-1] == "5" and abs(near.exponent) < MAX_EXPONENT // 2:
        tie = rational(str(near))
        return without_cancellation(formula - number(tie), point) + tie
    return value


def simple_fraction(value: fmpq, limit: int) -> fmpq:
    """The nearest fraction whose denominator is at most `limit`."""
    return fmpq(*Fraction(int(value.p), int(value.q)).limit_denominator(limit).as_integer_ratio())


def within_range(formula: Node) -> Node:
    """Refuse a compiled formula that holds a fixed number, such as 9^9^9^9, which no ball can."""
    balls = Balls({})
    with precision(64):
        for part in walk(formula):
            if part.op in ("^", "exp") and not part.names:
                try:
                    balls.value(part)
                except OutOfRange:
                    raise InputError(_RANGE) from None
                except (Undefined, Unsettled):
                    continue
    return formula


def enclose(value: Value, digits: int = 20) -> Real:
    """An exact string for a short rational; otherwise bounds with about `digits` digits, if the ball has them."""
    if type(value) is fmpq and value.height_bits() < 20 * digits + 1000:
        return exact_text(value)
    with precision(bits_for(min(digits, MAX_DIGITS)) + 20):
        middle, radius, power = _decimal_ball(value, digits + 3)
    if not middle and not radius:
        return "0"
    if abs(power) > _MAX_BOUND_EXPONENT:
        raise Unsettled
    unit = TEN ** (drop := max(0, len(str(abs(middle) + radius)) - digits))
    lower, upper = (middle - radius) // unit, -((-middle - radius) // unit)
    return Enclosure(scaled(lower, int(power) + drop).text(), scaled(upper, int(power) + drop).text())
