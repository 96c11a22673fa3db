import pytest

import verify
from verify.claims.quantities import compiled_in
from verify.paper import bundled
from verify.tables import thresholds
from verify.tables.cells import Mark
from verify.tables.output.captions import caption


def search(source, end=10**12, **overrides):
    [condition] = compiled_in(bundled().model, [source], overrides, inputs=["n"], conditions=True)
    return thresholds.threshold(source, condition, "n", 2, end)


def test_a_step_of_j_n_ends_the_first_run():
    """A_n dips below 1.338 just before n = 8192, jumps back, and crosses again, where bisection could land."""
    sizes = range(8100, 8300)
    rows = verify.table("A_n", vary={"n": sizes}).results[0].table.rows
    below = [n for n, row in zip(sizes, rows, strict=True) if float(row.cells[0].rounded) < 1.338]
    found = search("A_n < 1.338")
    assert (found.first, found.through) == (below[0], 8192)
    assert 8193 not in below
    assert below[-1] == sizes[-1]


@pytest.mark.parametrize(
    ("source", "first", "through"),
    [
        ("abs(n - 777777) < 1/2", 777_777, 777_777),
        ("J_n >= 20", 2**19 + 1, 10**12),
        ("1/n <= 1/1000", 1000, 10**12),
        ("1/n < 1/1000", 1001, 10**12),
        ("n < 5", 2, 4),
        ("A_n < 0", None, None),
    ],
)
def test_the_first_run(source, first, through):
    found = search(source)
    assert (found.first, found.through, found.mark) == (first, through, None)


def test_a_sum_up_to_n_is_decided_point_by_point():
    found = search("sum(1/k, k, 1, n) > 5", end=300)
    assert (found.first, found.through, found.mark) == (83, 300, None)


def test_outside_the_hypotheses_there_is_no_first_size():
    found = search("A_n < 1", m="0.5")
    assert (found.first, found.mark) == (None, Mark.OUTSIDE)


def test_a_search_that_runs_out_of_work_claims_nothing(monkeypatch):
    monkeypatch.setattr(thresholds, "BUDGET", 1000)
    found = search("A_n < 1")
    assert (found.first, found.mark) == (None, Mark.UNDECIDED)


def test_a_condition_must_depend_on_the_integer_that_is_counted(tmp_path):
    appendix = tmp_path / "appendix.toml"
    appendix.write_text('[[table]]\nid = "t"\ncaption = "Enough"\nfirst = { Enough = "k >= 100" }\n')
    with pytest.raises(verify.InputError, match='does not depend on n; name its integer with over = "k"'):
        verify.table(appendix=appendix)
    appendix.write_text(appendix.read_text() + 'over = "k"')
    [result] = verify.table(appendix=appendix).results
    assert result.table.rows[0].first == 100
    assert caption(result.table).startswith("Enough. Every earlier")
