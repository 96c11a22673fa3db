import json

import msgspec
import pytest

import verify
from verify.arithmetic.recorded_numbers import hull, read
from verify.audits import examine
from verify.certificate.model import exit_status
from verify.enclosures.balls import precision
from verify.paper import bundled
from verify.render.wording import failure


def test_the_printed_numbers_are_recomputed_and_correctly_rounded(data):
    results = {result.id: result for result in verify.audit(only="printed.*").results}
    for number in json.loads((data / "printed.json").read_text())["deterministic"]:
        result = results.pop(f"printed.{number['id']}")
        assert result.verdict == "proved"
        assert result.title.startswith(number["printed"])
        with precision(300):
            assert abs(hull(result.value) / read(number["value"]) - 1) < 1e-58
    assert not results


@pytest.mark.parametrize(
    ("value", "printed", "verdict"),
    [
        ("kappa", "0.0862773", "proved"),
        ("kappa", "8.62773e-2", "proved"),
        ("kappa", "0.0862774", "refuted"),
        ("kappa", "0.08627730", "refuted"),
        ("1/8", "0.12", "proved"),
        ("9.6e-6", "1.0e-5", "refuted"),
        ("9.95e-6", "1.0e-5", "proved"),
        ("-9.6e-6", "-1.0e-5", "refuted"),
        ("-1.04e-5", "-1.0e-5", "proved"),
        ("1/8", "0.13", "refuted"),
    ],
)
def test_a_printed_number_must_be_the_correct_rounding(claim_file, value, printed, verdict):
    path = claim_file(f'setting = "isotropic"\nvalue = "{value}"\nprinted = {printed}')
    assert verify.audit(path).results[0].verdict == verdict


@pytest.mark.parametrize(
    ("assume", "show", "verdict", "status"),
    [
        ('"x > 0"', "Phi(-x)/phi(x) < 1/x", "proved", 0),
        ('"x > 0"', "abs(Phi(x) - 1/(1 + exp(-1.702*x))) < 0.0095", "proved", 0),
        ('"1 <= x <= 50"', "sum(1/k^2, k, 1, floor(x)) < 2", "tested", 0),
        ('"x > 0"', "Phi(-x)/phi(x) < 1/(x + 1e-9)", "refuted", 1),
        ('"x > 0", "x < 0"', "1 == 2", "vacuous", 3),
        ('"x == 2", "log(3 + x*sqrt(2)) <= 2*log(1 + sqrt(2))"', "x > 0", "undecided", 3),
        ('"x >= 0"', "1/x > 0", "undefined", 3),
        ('"x >= 0"', "1/x > 1", "refuted", 1),
        ('"sqrt(x) > 1"', "x > 1", "undefined", 3),
        ('"x == 2"', "log(3 + x*sqrt(2)) > 2*log(1 + sqrt(2))", "undecided", 3),
        ('"x == 2"', "log(3 + x*sqrt(2)) == 2*log(1 + sqrt(2))", "tested", 0),
    ],
)
def test_verdicts(claim_file, assume, show, verdict, status):
    results = verify.audit(claim_file(f'real = ["x"]\nassume = [{assume}]\nshow = "{show}"'), points=100).results
    assert (results[0].verdict, exit_status(results)) == (verdict, status)


@pytest.mark.parametrize("op", ["<=", "<"])
def test_a_hypothesis_that_always_ties_is_undecided_and_not_vacuous(claim_file, op):
    path = claim_file(f'real = "x"\nassume = ["x > 0", "atan(x) + atan(1/x) {op} pi/2"]\nshow = "x + 1 > 0"')
    certificate = verify.audit(path, points=100)
    assert certificate.results[0].verdict == "undecided"
    assert not verify.recheck(certificate).faults


def test_results_depend_on_the_seed_and_not_on_jobs_or_only():
    def results(**options):
        return verify.audit(points=250_001, **options).results

    alone = results(only="proposition-1")
    assert alone[0].grids.random.held == 250_001
    assert results(only=["proposition-1", "margin-formula"], jobs=2)[1:] == alone
    assert results(only="proposition-1", seed=1)[0].grids.random.tightest != alone[0].grids.random.tightest


def test_results_are_written_alike_whether_or_not_a_worker_made_them():
    here, there = (verify.audit(only="printed.*", jobs=jobs).results for jobs in (1, 2))
    assert msgspec.json.encode(here) == msgspec.json.encode(there)


def test_a_changed_definition_breaks_what_rests_on_it():
    only = ["theorem-3.1.deletion", "printed.c-b", "printed.kappa"]
    results = verify.audit(only=only, set={"c_b": "eps*kappa/(gamma*B)"}, points=100).results
    assert [result.verdict for result in results] == ["refuted", "proved", "refuted"]


def test_a_claim_that_is_proved_and_refuted_stops_the_run(claim_file, monkeypatch):
    proof = verify.audit(only="margin-formula", points=10).results[0].proof
    monkeypatch.setattr(examine, "reported_proof", lambda *_: proof)
    with pytest.raises(verify.RampcertError, match="both proved and refuted"):
        verify.audit(claim_file('real = ["x"]\nshow = "x > 0"\nproof = [{ have = "x > 0" }]'))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"only": "lemma-9"}, "matches no claim"), ({"set": {"Gamma": 1}}, "Did you mean"), ({"points": 0}, "--points")],
)
def test_options_that_would_do_nothing_are_refused(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.audit(**options)


def test_a_failure_repeats_neither_a_variable_nor_a_literal(claim_file):
    (result,) = verify.audit(claim_file('real = "x"\nassume = "x >= 1"\nshow = "x < 1/2"')).results
    assert failure(result, bundled()) == ["fails at x = 1", "rampcert eval x 1/2 --digits 8 --setting none --set x=1"]


def test_the_eval_line_holds_a_determined_variable_still(claim_file):
    body = 'real = ["x", "y"]\nassume = ["y == x^2", "1 <= x <= 1"]\nshow = "at(diff(x*y, x), y=y) > 2"'
    (result,) = verify.audit(claim_file(body)).results
    assert result.counterexample.left == "1"
    assert failure(result, bundled())[-1].endswith("--set x=1 --set y=1")
