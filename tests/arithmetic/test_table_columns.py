from fractions import Fraction
from random import Random

import pytest
from flint import arb, fmpq

import verify
from verify.certificate.model import Verdict
from verify.enclosures import normal_polynomials
from verify.enclosures.balls import precision
from verify.enclosures.series import series_length
from verify.tables.check import faults


def exact_Phi(z):
    with precision(3000):
        return (-z / arb(2).sqrt()).erfc() / 2


@pytest.mark.parametrize("bits", [43, 206, 690, 800])
def test_Phi_is_enclosed_and_keeps_its_relative_accuracy(bits):
    rng = Random(bits)
    points = [arb(z) for z in (0, 1 / 64, -1 / 64, 9, -9, -8.98, -40, *(rng.uniform(-10, 10) for _ in range(150)))]
    with precision(bits):
        found = normal_polynomials.Phi(points)
    for z, value in zip(points, found, strict=True):
        assert value.overlaps(exact_Phi(z))
        assert value.rel_accuracy_bits() > bits - 16


@pytest.mark.parametrize("bits", [1, 8, 20, 60])
def test_a_polynomial_encloses_Phi_however_far_from_its_centre(bits):
    with precision(400):
        for centre in (-8, -1.5, 0, 0.75, 6):
            polynomial = normal_polynomials.taylor_polynomial(centre, bits)
            for h in (-20, -3, -0.5, 1 / 64, 0.25, 1, 7):
                assert polynomial(arb(h)).contains(exact_Phi(arb(centre + h)))


@pytest.mark.parametrize(
    "formula",
    [
        "F(1, x, y)",
        "F(2, x, y - 1/4)",
        "dF_dnu(1, 9*x, y)",
        "dF_dv(1, x, y)",
        "1 - Phi(8*x)",
        "Phi(x)/3 + phi(x)*0",
        "sqrt(y)/3",
        "log(y) + exp(x)",
        "1 + 0*log(x)",
        "1 + 0*sqrt(x*pi)",
        "1/(x*pi) + 1/y",
        "exp(-100*y)/exp(-99*y)",
        "sqrt(y) if x > 0 else -sqrt(y)",
        "sqrt(y) if x > 5 or not y < 0 else 0",
        "where(sqrt(y), implies(x > -5, y != 1))",
        "1 if sqrt(y)^2 < y else 2",
    ],
)
def test_a_table_in_columns_has_the_cells_of_the_careful_way(formula, monkeypatch):
    def cells():
        vary = {"x": "-2:2:0.5", "y": "0.25,0.3,1,2"}
        table = verify.table([formula, "x + y"], vary=vary, digits=20).results[0].table
        return [(row.cells[0].rounded, row.cells[0].mark) for row in table.rows]

    quick = cells()
    monkeypatch.setattr("verify.tables.cells._quick_cells", lambda values, *_: [None] * len(values))
    assert quick == cells()


def test_rational_values_stay_exact_in_columns():
    table = verify.table(["sqrt(x)/3", "Phi(x - 4)/3", "exp(x - 4)/3"], vary={"x": "4,2"}).results[0].table
    assert [fmpq(cell.value) for cell in table.rows[0].cells] == [fmpq(2, 3), fmpq(1, 6), fmpq(1, 3)]


@pytest.mark.parametrize("nu", ["60,61.5,90", "-60,-61.5,-90"])
def test_a_far_tail_is_settled_in_columns(nu, monkeypatch):
    monkeypatch.delattr("verify.tables.cells._row")
    table = verify.table("F(1, x, 1/2)", vary={"x": nu}).results[0].table
    assert not [*faults(table, Verdict.PROVED)]


@pytest.mark.parametrize(
    "formula", ["F(x, 1, 2)", "dF_dv(1, 1, x)", "0/(max(x, 0)*pi)", "0*sqrt(x - 1/9)", "0*log(x*pi)"]
)
@pytest.mark.parametrize("others", ["", ",4", ",2,-1"])
def test_a_row_without_a_value_gets_none_from_its_neighbours(formula, others):
    rows = verify.table(formula, vary={"x": "0" + others}).results[0].table.rows
    assert [row.cells[0].mark for row in rows] == ["undefined" if int(row.given[0]) <= 0 else None for row in rows]


def test_a_polynomial_does_not_depend_on_flints_length_of_series():
    with precision(206), series_length(2):
        value = normal_polynomials.taylor_polynomial(0.0, 198)(arb(1 / 256))
    assert value.overlaps(exact_Phi(arb(1 / 256)))
    assert value.rel_accuracy_bits() > 190


def test_short_decimals_of_mixed_lengths_are_read_exactly():
    entries = ["-0.5", "12", "3.", "0.0250", "-7", "-0.001"]
    rows = verify.table("x + 0", rows={"x": entries}).results[0].table.rows
    assert [Fraction(row.cells[0].value) for row in rows] == [*map(Fraction, entries)]
