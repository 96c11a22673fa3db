import mpmath
import pytest
from flint import arb, fmpq

from verify.enclosures.balls import precision
from verify.enclosures.gaussian import ASYMPTOTIC, tail_at


@pytest.mark.parametrize("bits", [20, 64, 448, 5000])
@pytest.mark.parametrize("x", [fmpq(3 * ASYMPTOTIC - 1, 3), fmpq(3 * ASYMPTOTIC + 1, 3), fmpq(10**6, 7), fmpq(10**30)])
def test_a_far_tail_holds_the_value_to_nearly_all_its_bits(x, bits):
    with precision(bits + 2 * x.height_bits()):
        mass = tail_at(arb(-x)).mass
    with precision(2 * bits + 500), mpmath.workprec(2 * bits + 500):
        assert mass.contains(arb(mpmath.ncdf(-mpmath.mpf(int(x.p)) / int(x.q))))
    assert mass.rel_accuracy_bits() > bits - 8


def test_a_far_tail_at_very_many_bits_agrees_with_the_series():
    with precision(100_000):
        mass = tail_at(arb(fmpq(-4204, 3))).mass
    with precision(400):
        assert tail_at(arb(fmpq(-4204, 3))).mass.contains(mass)
    assert mass.rel_accuracy_bits() > 99_900


@pytest.mark.parametrize("bits", [30, 448, 20_000])
@pytest.mark.parametrize(("mid", "rad"), [(1401, 2**-20), (1401, 2), (-2000, 900), (2000, 1999), (2000, 3000)])
def test_a_wide_ball_holds_the_tail_at_each_of_its_points(mid, rad, bits):
    with precision(bits):
        wide = tail_at(arb(mid, rad))
    with precision(bits + 200):
        for step in range(-4, 5):
            x = abs(mid) + arb(rad) * step / 4
            assert wide.mass.contains((x / arb(2).sqrt()).erfc() / 2)
