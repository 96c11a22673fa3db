from decimal import Decimal, localcontext
from fractions import Fraction

import gmpy2
import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq, fmpz

import verify

LONG = 7**6000  # 5,071 digits
ROUTES = {
    "set": lambda value: verify.table("z", set={"z": value}),
    "vary": lambda value: verify.table("z", vary={"z": [value]}),
    "rows": lambda value: verify.table("z", rows=[{"z": value}]),
}


class Misprinted(int):
    def __str__(self):
        return "0"

    __repr__ = __str__


EXACT = [
    *((kind(-3), -3) for kind in (int, fmpz, gmpy2.mpz, np.int8, sympy.Integer, Misprinted, Decimal)),
    *((kind(-1, 3), fmpq(-1, 3)) for kind in (Fraction, fmpq, gmpy2.mpq, sympy.Rational)),
    (np.uint64(2**64 - 1), 2**64 - 1),
    (Decimal("1.234567E-9"), fmpq(1234567, 10**15)),
    (Decimal(LONG), LONG),
    (LONG, LONG),
    (Fraction(1, LONG), fmpq(1, LONG)),
]
INEXACT = [0.5, np.float32(0.1), np.float64(0.1), mpmath.mpf(2) ** -20, gmpy2.mpfr(1), arb(1), sympy.Float(0.1)]
INEXACT += [True, np.True_, None, 1j, b"1", [1], Decimal("NaN"), np.timedelta64(1, "D")]


@pytest.mark.parametrize(("value", "expected"), EXACT, ids=lambda value: type(value).__name__)
def test_an_exact_value_keeps_every_digit(value, expected):
    difference = f"z - ({fmpq(expected).p}e0/{fmpq(expected).q}e0)"
    with localcontext(prec=2):
        assert verify.evaluate(difference, set={"z": value}) == "0"
        for options in ({"vary": {"z": [value]}}, {"rows": [{"z": value}]}):
            assert verify.table(difference, **options).results[0].table.rows[0].cells[0].rounded == "0"


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("value", INEXACT, ids=lambda value: type(value).__name__)
def test_any_other_value_is_refused_with_the_fix(route, value):
    if route in ("vary", "rows") and isinstance(value, float | np.floating):
        assert ROUTES[route](value).results[0].table.rows[0].given == (str(value),)
        return
    with pytest.raises(verify.InputError, match=r"z: .* not .*exact.*; pass "):
        ROUTES[route](value)


@pytest.mark.parametrize(
    "options",
    [{"set": {sympy.E: 1}}, {"vary": {"m": 2}}, {"vary": {"m": b"2"}}, {"rows": ["m"]}, {"digits": 5.0}],
)
def test_arguments_of_the_wrong_shape_are_refused(options):
    with pytest.raises(verify.InputError, match="pass "):
        verify.table("kappa", **options)


def test_numpy_counts_give_a_certificate_that_can_be_saved(tmp_path):
    certificate = verify.audit(only="printed.kappa", seed=np.int64(3), points=np.int64(5), digits=np.int64(20))
    assert verify.load(verify.save(certificate, tmp_path / "c.json")).inputs.seed == 3
