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
