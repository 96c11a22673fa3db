from itertools import count

import pytest

import verify


def given(values):
    return [row.given[0] for row in verify.table("z", vary={"z": values}, digits=3).results[0].table.rows]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("0.1:1:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
        ("128:8192:*4", "128 512 2048 8192"),
        ("2^13 : 2^7 : /4", "8192 2048 512 128"),
        ("1:0.015625:*1/8", "1 0.125 0.015625"),
        ("−1:-100:×10", "-1 -10 -100"),
        ("1:-1:-1", "1 0 -1"),
        ("0:1:1/3", "0 1/3 2/3 1"),
        ("1:3", "1 2 3"),
        ("5:5:2", "5"),
        ("1e6:1e7:*10", "1000000 10000000"),
        ("1e-5000:1e-3000:*1e1000", "1e-5000 1e-4000 1e-3000"),
        ("0,1:2,max(3, 4),8:16:*2", "0 1 2 max(3,_4) 8 16"),
        ([7, "1:2"], "7 1 2"),
    ],
)
def test_a_range_has_both_ends_and_exact_values(values, expected):
    assert given(values) == [entry.replace("_", " ") for entry in expected.split()]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("0:1:0", "the step is 0"),
        ("0:1:0.3", "end at 0.9 or 1.2"),
        ("0:0.1:1", "passes the end; write FROM:TO:STEP"),
        ("1:0:0.1", "empty.*step -0.1"),
        ("128:8000:*4", "end at 2048 or 8192"),
        ("8:1:*2", "empty.*use \\*0.5"),
        ("0:8:*2", "neither may be 0"),
        ("1:8:*1", "not 1"),
        ("1:8:/0", "must be positive"),
        ("0:pi:1", "'pi' is not a rational"),
        ("1::2", "write FROM:TO:STEP"),
        ("1:2:3:4", "write FROM:TO:STEP"),
        ("0:1:1e-5000", "limit of 1,000,000"),
        ("1:1e99999:*10", "too many digits"),
        ("1:1e99999:*1.0000001", "miss the end"),
        (range(10**15), "limit of 1,000,000"),
        (count(), "limit of 1,000,000"),
        ("", "empty"),
    ],
)
def test_a_bad_range_is_refused_with_the_fix(values, message):
    with pytest.raises(verify.InputError, match=message):
        given(values)


def test_a_huge_product_is_refused():
    with pytest.raises(verify.InputError, match="limit of 1,000,000"):
        verify.table("y*z", vary={"y": "1:1000000", "z": "1:1000000"})


def test_an_appendix_takes_ranges(tmp_path):
    path = tmp_path / "appendix.toml"
    path.write_text('[[table]]\nid = "a"\nformulas = ["G_n"]\nvary = { n = "8:32:*2", k = [1, "2:3"] }\n')
    certificate = verify.table(appendix=path, digits=5)
    assert [row.given for row in certificate.results[0].table.rows][2:4] == [("8", "3"), ("16", "1")]
