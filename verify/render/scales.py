"""Axes for numbers that doubles may not hold: 1e-5000, or values that differ in the thirtieth digit.

A `Scale` maps each number to a coordinate, and labels the axis in the numbers' own terms. Where doubles suffice, the
coordinate is the number, so that a user can add to the figure.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil, log, nan
from typing import TypeAlias

from flint import arb, ctx
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, MaxNLocator, ScalarFormatter

from verify.arithmetic.recorded_numbers import midpoint
from verify.arithmetic.rounding import rounded
from verify.enclosures.balls import precision
from verify.formula.decimals import Rounded

Number: TypeAlias = arb | None  # a ball of radius 0, or a gap
LOG_FROM = 30  # the least ratio of the ends for which an axis is logarithmic
CROWDED = 10_000  # with zeros or both signs, the largest size must also be this many times the median
PLAIN_DECADES = 12  # on either side of 1, within which Matplotlib's own logarithmic axis serves
TICKS = 5
FAR = 1e6  # times the length of an axis: where a number that lies further off is drawn
OFFSET_DIGITS = 36


@dataclass(frozen=True)
class Scale:
    """An axis for balls: where each is drawn, and how the axis is marked."""

    coordinate: Callable[[arb], float]
    mark: Callable[[Axis], None]  # puts the ticks on an axis
    offset: bool = False  # whether the ticks count from a number other than 0
    logarithmic: bool = False
    on_paper: Callable[[float], float] = float  # how far along the axis a coordinate is drawn

    def __call__(self, numbers: Iterable[Number]) -> list[float]:
        """The coordinate of each number, with NaN for a gap."""
        return [nan if number is None else self.coordinate(number) for number in numbers]


def scale_for(numbers: Sequence[arb], ratio: int = LOG_FROM) -> Scale:
    """A logarithmic scale if the sizes span this ratio and would crowd at one end of a linear one; otherwise linear."""
    sizes = sorted(abs(number).mid() for number in numbers if not number.is_zero())
    if not sizes or sizes[-1] < ratio * sizes[0]:
        return linear(numbers)
    signs = {(number > 0) - (number < 0) for number in numbers}
    middle = sizes[(len(sizes) - 1) // 2]
    on_linear, on_log = middle / sizes[-1], (sizes[-1] / middle).log() / (sizes[-1] / sizes[0]).log()
    if on_linear > on_log or (len(signs) > 1 and on_linear * CROWDED > 1):  # how far the median lies from an end
        return linear(numbers)
    low, high = _decade(sizes[0]), _decade(sizes[-1]) + 1
    if signs == {1} and low >= -PLAIN_DECADES and high <= PLAIN_DECADES:
        return Scale(lambda x: float(x) if x > 0 else nan, _set_log, logarithmic=True, on_paper=log)
    return _logarithmic(low, high, signs)


def linear(numbers: Sequence[arb]) -> Scale:
    """A linear scale, whose ticks count in a power of ten, and from an offset, where plain ones would be long."""
    low, high = min(numbers, default=arb(0)), max(numbers, default=arb(0))
    size, span = max(abs(low), abs(high)).mid(), (high - low).mid()
    shared = _decade(size) - _decade(span) if span > 0 else 0  # leading digits
    power = _decade(span if shared > 3 else size) if size > 0 else 0
    power = power if shared > 3 or not -3 <= power <= 4 else 0
    with precision(4 * (shared + len(str(power))) + 64):
        start = _rounded(low, shared) if shared > 3 else None
        offset, unit = midpoint(str(start or 0)), (arb(10) ** -power).mid()
    note = (rf"\times 10^{{{power}}}" if power else "") + (_offset_text(start) if start else "")
    limit = FAR * max(1.0, float(size * unit) if not start else 1.0)

    def mark(axis: Axis) -> None:
        axis.set_major_locator(MaxNLocator(TICKS + 1, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(_Noted(f"${note}$" if note else ""))

    return Scale(lambda x: max(-limit, min(limit, float((x - offset) * unit))), mark, bool(start))


class _Noted(ScalarFormatter):
    """Plain ticks, with our own note where Matplotlib would put its offset."""

    def __init__(self, note: str) -> None:
        super().__init__(useOffset=False)
        self.set_scientific(False)
        self.note = note

    def get_offset(self) -> str:
        return self.note


def _offset_text(offset: Rounded) -> str:
    digits = offset.digits.rstrip("0")
    mantissa, _, power = Rounded(False, digits[:OFFSET_DIGITS], offset.exponent).text(7).partition("e")
    mantissa += r"\ldots" * (len(digits) > OFFSET_DIGITS)
    return rf"\ {'-' if offset.negative else '+'}{mantissa}" + (rf"\times 10^{{{power}}}" if power else "")


def _logarithmic(low: int, high: int, signs: set[int]) -> Scale:
    """Sizes from 10^low to 10^high. Zero has a place of its own, between the negative and the positive ones."""
    sides = signs - {0}
    decades = high - low
    gap = 0.12 * len(sides)  # between zero and 10^low, where the way on to 10^high is 1

    def coordinate(x: arb) -> float:
        if x.is_zero():
            return 0.0
        with precision(high.bit_length() + low.bit_length() + 64):
            place = gap + max(-gap, min(FAR, float((abs(x).log_base(10) - low) / decades)))
        return place if x > 0 else -place

    least = ceil(decades / (TICKS + 1) * len(sides)) if decades < 10**300 else decades // 2
    step = next(s for m in (1, 2, 5, 10) if (s := m * 10 ** (len(str(least)) - 1)) >= least)
    powers = range(-(-low // step) * step, high + 1, step)
    ticks = {side * (gap + (p - low) / decades): f"${'-' * (side < 0)}{_power(p)}$" for side in sides for p in powers}
    if len(signs) > 1:
        ticks[0.0] = "$0$"

    def mark(axis: Axis) -> None:
        axis.set_major_locator(FixedLocator(sorted(ticks)))
        axis.set_major_formatter(lambda place, _: ticks.get(place, ""))

    return Scale(coordinate, mark, logarithmic=True)


def _power(exponent: int) -> str:
    digits = str(abs(exponent))
    if len(digits) > 7 and len(leading := digits.rstrip("0")) < 5:
        return rf"10^{{{'-' * (exponent < 0)}{leading}\cdot 10^{{{len(digits) - len(leading)}}}}}"
    return f"10^{{{exponent}}}"


def _decade(size: arb) -> int:
    """⌊log₁₀⌋, nearly."""
    return _rounded(size, 3).exponent


def _rounded(number: arb, digits: int) -> Rounded:
    with precision(max(ctx.prec, 4 * digits) + 64):
        return rounded(number, digits) or _rounded((number * (1 + arb(10) ** (-digits - 4))).mid(), digits)  # off a tie


def _set_log(axis: Axis) -> None:
    (axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale)("log")
