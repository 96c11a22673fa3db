"""Small runs of the experiments, and confirming their certificates."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from verify import InputError, Verdict, evaluate, experiments
from verify.arithmetic.rounding import Enclosure
from verify.certificate.fits import middle
from verify.paper.experiments import fitting
from verify.paper.experiments.printed_figures import Findings
from verify.paper.experiments.recheck import confirm_experiments
from verify.paper.experiments.tree_file import trees_beside

SMALL = {"settings": [5, 20], "repetitions": 2, "seed": 7, "set": {"n": 40, "B": "1.5", "gamma": "0.8"}}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    trees = tmp_path_factory.mktemp("small") / "run.trees.zip"
    return experiments(**SMALL, trees=trees), trees


def with_first_fit(certificate, **changes):
    return replace(certificate, fits=(replace(certificate.fits[0], **changes), *certificate.fits[1:]))


@pytest.mark.slow
def test_the_first_row_of_table_1_is_reproduced_with_closed_gaps():
    certificate = experiments(settings=[0])
    figures = {r.id: r.verdict for r in certificate.results if r.figure}
    assert figures == dict.fromkeys(["excess-n128", "tail-n128", "robust-error-n128"], Verdict.REPRODUCED)
    assert [fit.closed for fit in certificate.fits if fit.method == "robust-ramp"] == [True] * 20
    assert [(r.verdict, r.on_fits.held) for r in certificate.results if r.on_fits] == [(Verdict.TESTED, 100)] * 3


def test_corollary_1_is_applied_only_where_r_is_1(small):
    counts = {r.id: r.on_fits.admissible for r in small[0].results}
    assert counts["fits.theorem-3.1.tail"] == 20
    assert counts["fits.corollary-1"] == 10


def test_excess_agrees_with_eval_at_the_fitted_tail(small):
    fit = small[0].fits[0]
    point = {"B": "1.5", "gamma": "0.8", "beta": f"sqrt({fit.tail.lower})", "a1": f"sqrt(2.25 - {fit.tail.upper})"}
    assert middle(fit.excess) == pytest.approx(float(evaluate("E", set=point)), rel=1e-7)


def test_a_raised_constant_is_refuted_at_a_fit():
    certificate = experiments(settings=[0], repetitions=1, set={"c_b": "1"})
    assert {r.verdict for r in certificate.results} == {Verdict.REFUTED}
    found = certificate.results[0].counterexample
    assert Fraction(found.left.upper) < middle(found.right)


def test_without_a_witness_no_claim_has_a_result():
    assert experiments(settings=[13], repetitions=1, set={"n": 8, "k": 1}).results == ()


@pytest.mark.slow
def test_results_do_not_depend_on_jobs(small):
    parallel = experiments(**SMALL, jobs=2)
    assert (parallel.results, parallel.fits) == (small[0].results, small[0].fits)


def test_an_interrupted_run_resumes_and_redoes_only_what_is_missing_or_damaged(small, tmp_path, monkeypatch):
    def interrupt(done, total, label):
        if done == 3:
            raise KeyboardInterrupt

    trees, redone, run_trial = tmp_path / "run.trees.zip", [], fitting.run_trial
    with pytest.raises(KeyboardInterrupt):
        experiments(**SMALL, trees=trees, progress=interrupt)
    next(tmp_path.glob("*/*")).write_bytes(b"cut short")
    monkeypatch.setattr(fitting, "run_trial", lambda *trial: redone.append(trial) or run_trial(*trial))
    assert experiments(**SMALL, trees=trees).fits == small[0].fits
    assert len(redone) == 2
    assert list(tmp_path.iterdir()) == [trees]
    assert trees.read_bytes() == small[1].read_bytes()


def test_an_interruption_after_the_last_fit_loses_none(small, tmp_path, monkeypatch):
    def interrupt(_findings):
        raise KeyboardInterrupt

    trees = tmp_path / "run.trees.zip"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Findings, "figures", interrupt)
        experiments(**SMALL, trees=trees)
    assert not trees.exists()
    monkeypatch.delattr(fitting, "run_trial")
    assert experiments(**SMALL, trees=trees).fits == small[0].fits


def test_certificates_that_differ_in_their_suffix_share_no_tree_file():
    names = [trees_beside(name).name for name in ("run.json", "run.1", "run.2")]
    assert names == ["run.trees.zip", "run.1.trees.zip", "run.2.trees.zip"]


def test_the_trees_confirm_the_gaps(small):
    found = confirm_experiments(*small)
    assert (found.faults, found.gaps, found.unconfirmed) == ((), 4, "")


def test_without_the_trees_the_gaps_are_unconfirmed(small, tmp_path):
    found = confirm_experiments(small[0], tmp_path / "absent.trees.zip")
    assert (found.faults, found.gaps) == ((), 0)
    assert "unconfirmed" in found.unconfirmed


@pytest.mark.parametrize(
    "change",
    [{"rho": "1e-12"}, {"rho": None}, {"train_risk": Enclosure("0", "0.001")}, {"tail": "0"}, {"repetition": 1}],
)
def test_an_edited_fit_is_not_confirmed(small, change):
    assert confirm_experiments(with_first_fit(small[0], **change), small[1]).faults


def test_another_seed_or_a_dropped_result_is_not_confirmed(small):
    certificate, trees = small
    assert confirm_experiments(replace(certificate, inputs=replace(certificate.inputs, seed=8)), trees).faults
    assert confirm_experiments(replace(certificate, results=certificate.results[1:]), trees).faults


def test_a_tree_file_cut_short_is_bad_input(small, tmp_path):
    (cut := tmp_path / "cut.trees.zip").write_bytes(small[1].read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        confirm_experiments(small[0], cut)


@pytest.mark.parametrize(
    "wrong",
    [
        {"settings": [22]},
        {"settings": []},
        {"repetitions": 0},
        {"seed": -1},
        {"set": {"n": "10^9"}},
        {"set": {"k": "1.5"}},
        {"set": {"sigma": "0"}},
        {"set": {"tau": "1/0"}},
        {"set": {"attack": "-1"}},
        {"set": {"beta": "0.1"}},
        {"set": {"gama": "2"}},
        {"set": {"c_b": "eta"}},
        {"settings": [0], "set": {"n": "64"}},
    ],
)
def test_bad_input_is_refused_before_any_fit(wrong, monkeypatch):
    monkeypatch.delattr(fitting, "run_trial")
    with pytest.raises(InputError):
        experiments(**wrong)
