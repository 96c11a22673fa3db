import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy

import verify


def table(formulas="z", **options):
    return verify.table(formulas, **options).results[0].table


SINGLE = np.array([0.1, 512, 1e-7], np.float32)


@pytest.mark.parametrize(
    "options",
    [
        {"vary": {"z": SINGLE}},
        {"vary": {"z": pd.Series(SINGLE)}},
        {"vary": {"z": [0.1, 512.0, 1e-7]}},
        {"rows": {"z": SINGLE}},
        {"rows": pd.DataFrame({"z": SINGLE, "y": [0.5, 1, 2]})},
        {"rows": pd.DataFrame({"z": SINGLE}, dtype="Float32")},
        {"rows": pd.DataFrame({"z": SINGLE, "y": 1}).set_index("z")},
        {"rows": np.rec.fromarrays([SINGLE, ["a", "b", "c"]], names="z,run")},
    ],
)
def test_a_float_is_its_shortest_decimal(options):
    rows = table(**options).rows
    assert [row.given[0] for row in rows] == ["0.1", "512", "1e-7"]
    assert Fraction(rows[0].cells[0]) == Fraction(1, 10)


def test_integers_beside_floats_keep_their_digits():
    [row] = table("z + y", rows=pd.DataFrame({"z": [2**60 + 1], "y": [0.5]})).rows
    assert row.given == (str(2**60 + 1), "0.5")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"z": [1, np.nan]}, "row 2: z: .*NaN"),
        ({"z": np.array([np.inf], np.float32)}, "infinite"),
        (pd.DataFrame({"z": [1, None]}, dtype="Int64"), "row 2: z: .*missing"),
        ({"z": np.ma.array([1.0, 2.0], mask=[0, 1])}, "row 2: z: .*missing"),
        ({"z": [1, 2], "y": [1]}, "z has 2 values, but y has 1"),
        ({"z": 1}, "column z: pass a list"),
        ({"z": np.ones((2, 2))}, "2 dimensions"),
        ({"z": [1j]}, "complex"),
        (np.ones((2, 2)), "columns have no names"),
        (pd.DataFrame(np.ones((2, 2))), "pass it as text"),
        (pd.DataFrame([[1, 2]], columns=["z", "z"]), "appears twice"),
        (pd.DataFrame({"z": []}), "no rows"),
        (pd.Series([1, 2]), "pass a path, a DataFrame"),
        (np.array(1.0), "pass a path, a DataFrame"),
        (3, "pass a path, a DataFrame"),
    ],
)
def test_bad_rows_get_our_error(rows, message):
    with pytest.raises(verify.InputError, match=message):
        table(rows=rows)


def test_a_declared_label_may_hold_anything():
    rows = table(rows=pd.DataFrame({"z": [1, 2], "kept": [True, None]}), labels="kept").rows
    assert [row.given for row in rows] == [("1", "True"), ("2", "")]


def test_a_frame_loses_no_digit():
    found = table(["sqrt(z)", "z"], vary={"z": "0.1,2"})
    frame = found.to_pandas()
    assert list(frame) == ["z (given)", "sqrt(z)", "z"]
    assert list(frame["z (given)"]) == [0.1, 2.0]
    assert list(frame["sqrt(z)"]) == [Decimal(row.cells[0].rounded) for row in found.rows]
    assert table("sqrt(z)", vary={"z": [2]}, digits=15).to_pandas().dtypes.tolist() == ["int64", "float64"]
    tiny = table("z/10", vary={"z": "1e-5000,1/3"}, digits=3).to_pandas()
    assert tiny.to_numpy().tolist() == [[Decimal("1e-5000"), Decimal("1e-5001")], [Fraction(1, 3), Decimal("0.0333")]]


def test_a_marked_cell_is_missing_from_a_frame_with_its_reason():
    frame = table("1/z", vary={"z": "0:1"}).to_pandas()
    assert list(frame["1/z"].isna()) == [True, False]
    assert frame["marks"][0].startswith("1/z is undefined: ") and not frame["marks"][1]


def test_the_other_tables_of_an_appendix_are_frames(tmp_path):
    path = tmp_path / "appendix.toml"
    path.write_text('[[table]]\nid = "a"\nprinted = ["printed.kappa"]\n[[table]]\nid = "b"\nfirst = { t = "n > 9" }\n')
    printed, first = (result.table.to_pandas() for result in verify.table(appendix=path, digits=6).results)
    assert (printed["value"][0], printed["agrees"][0], first["first"][0]) == (0.0862773, True, 10)


def test_without_pandas_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(verify.RampcertError, match=r"rampcert\[pandas\]"):
        table("pi").to_pandas()


def test_an_mpf_is_rounded_once():
    cells = table(["1 + 2^-53 + 2^-400", "10^5000 + 1", "exp(-1e20)"], digits=5001).rows[0].cells
    above_a_tie, whole, tiny = map(mpmath.mpf, cells)
    assert (above_a_tie, whole) == (1 + 2.0**-52, mpmath.mpf(10**5000 + 1))
    assert mpmath.almosteq(mpmath.log(tiny), -1e20)


def test_columns_are_paired_as_their_owner_sees_them():
    z = pd.Series([1, 2])
    for other, message in (z[::-1], "different indexes"), ({1, 2}, "no order"):
        with pytest.raises(verify.InputError, match=message):
            table("z*w", rows={"z": z, "w": other})


def test_a_sparse_float32_is_not_widened_and_a_symbol_is_a_key():
    sparse = pd.Series(pd.arrays.SparseArray(np.array([0.1, 0], "f4"), fill_value=0))
    assert table("z", rows={"z": sparse}).rows[0].given == ("0.1",)
    assert table("z", rows=[{sympy.Symbol("z"): 3}]).rows[0].given == ("3",)


def test_a_cell_converts_as_the_number_that_it_prints():
    root, tiny, huge, undefined = table(["-sqrt(2)", "1e-5000", "1e5000", "log(0)"], digits=5000).rows[0].cells
    assert (float(root), float(tiny), Fraction(tiny)) == (-(2**0.5), 0.0, Fraction(1, 10**5000))
    with mpmath.workdps(60):
        assert (mpmath.mpf(root), mpmath.mpf(huge)) == (-mpmath.sqrt(2), mpmath.mpf("1e5000"))
    with pytest.raises(verify.InputError, match="too large for a float"):
        float(huge)
    for convert in (float, Fraction, mpmath.mpf):
        with pytest.raises(verify.InputError, match="undefined"):
            convert(undefined)
