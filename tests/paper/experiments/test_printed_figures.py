"""Verdicts on the printed figures, from the fits of the committed run."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from verify import Verdict, load
from verify.arithmetic.rounding import Enclosure
from verify.certificate.fits import middle
from verify.paper.experiments.design import cases, design
from verify.paper.experiments.figures import figures
from verify.paper.experiments.listings import listings
from verify.paper.experiments.population import Definitions
from verify.paper.experiments.printed_figures import Findings
from verify.paper.experiments.recheck import confirm_experiments
from verify.paper.experiments.summary import gaps, mean, select


@pytest.fixture(scope="module")
def full():
    return load(Path(__file__).parents[3] / "certificates" / "experiments.json")


def verdicts(full, *, shift=0.0, seed=20260919, repetitions=20, overrides=None):
    """For settings 0 to 3, with every excess moved by `shift`."""
    overrides = overrides or {}
    fits = [replace(f, excess=repr(middle(f.excess) + shift)) for f in full.fits[:400] if f.repetition < repetitions]
    experiment = replace(full.experiment, repetitions=repetitions, cases=cases(range(4), overrides)[:4], control=())
    results, uncompared = Findings(experiment, fits, seed, Definitions.of(overrides)).figures()
    return {result.id: result.verdict for result in results} | dict.fromkeys(uncompared)


def test_standard_errors():
    assert mean([1.0, 3.0]) == (2, 1)
    assert mean([1.0, 3.0], [11.0, 13.0]) == pytest.approx((7, 0.5**0.5))
    assert mean([4.0]) == (4, None)


def test_the_committed_run_has_every_figure_and_they_follow_from_its_fits(full):
    assert [r.id for r in full.results if r.figure] == [printed.id for printed in design().figure]
    assert {r.verdict for r in full.results} == {Verdict.REPRODUCED, Verdict.CONSISTENT, Verdict.TESTED}
    assert confirm_experiments(full, None).faults == ()


def test_the_committed_run_closes_table_1_and_finds_the_misses(full):
    found = gaps(full.fits)
    assert len(gaps(full.fits[:400]).closed) == 80
    assert len(found.closed) >= 320
    assert len(found.missed) >= 25
    assert all(float(f.better.train_risk.upper) < float(f.train_risk.lower) for f in found.missed)


def test_an_edited_verdict_is_found_without_the_trees(full):
    results = (replace(full.results[0], verdict=Verdict.CONSISTENT), *full.results[1:])
    assert len(confirm_experiments(replace(full, results=results), None).faults) == 1


@pytest.mark.parametrize(
    ("run", "mean_verdict", "count_verdict"),
    [
        ({}, Verdict.REPRODUCED, Verdict.REPRODUCED),
        ({"shift": 1e-5}, Verdict.CONSISTENT, Verdict.REPRODUCED),
        ({"shift": 3e-4}, Verdict.UNDECIDED, Verdict.REPRODUCED),  # one standard error, on the same samples
        ({"shift": 3e-4, "seed": 1}, Verdict.CONSISTENT, None),
        ({"shift": 3e-3, "seed": 1}, Verdict.UNDECIDED, None),
        ({"seed": 1}, Verdict.CONSISTENT, None),
        ({"repetitions": 10}, Verdict.CONSISTENT, None),
        ({"repetitions": 1}, None, None),
        ({"overrides": {"m": "3"}}, None, None),
        ({"overrides": {"R_star": "0"}}, None, None),
    ],
)
def test_only_what_can_be_compared_gets_a_verdict(full, run, mean_verdict, count_verdict):
    found = verdicts(full, **run)
    assert (found["excess-n128"], found["gap-zero-count"]) == (mean_verdict, count_verdict)
    assert "excess-r4" not in found


def test_the_plots_and_tables_show_the_fits(full):
    drawn = figures(full)
    assert [len(figure.axes) for figure in drawn.values()] == [2, 4, 2]
    means = drawn[1].axes[0].containers[0].lines[0].get_ydata()
    assert list(means) == pytest.approx([0.003268, 0.000742, 0.000218, 0.000051], abs=5e-7)
    assert drawn[3].axes[0].collections[0].get_offsets()[0, 0] == middle(select(full.fits, 0)[0].tail)
    attacked, plain = (line.get_ydata() for line in drawn[3].axes[1].lines)
    assert sorted(set(attacked)) == list(attacked)
    assert len(set(plain)) == 1
    assert all(len(row) == len(table.header) for table in listings(full) for row in table.rows)


def test_a_risk_far_below_the_doubles_counts_as_zero():
    assert middle(Enclosure("4.9e-217146698101", "5e-217146698101")) == 0
