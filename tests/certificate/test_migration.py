"""The files of release 0.1.0 open whole. Its true certificates are confirmed, and its false ones rejected."""

import json

import pytest
from click.testing import CliRunner
from tampering import as_json, paths, small_grids

import verify
from verify.certificate.model import FORMAT
from verify.cli.main import rampcert
from verify.jobs.inputs import load

TRUE = ["paper", "paper-set", "own", "power-of-ten", "table", "sharp", "experiments"]
# The stored statement of signed-gap-is-never-negative is true: it has the g_S of eq. 23, and not its file's.
FALSE = {
    "false-proved": {"log-is-bounded"},
    "true-refuted": {"true-but-refuted"},
    "parameter-hides-at": {"tail-is-irrelevant", "three-squared", "slope-is-zero"},
    "hidden-dependence": {
        "deletion-never-raises-training-risk",
        "least-risk-ignores-the-radius",
        "parabola-is-flat",
    },
}


@pytest.fixture(scope="module")
def released(data):
    return data / "released"


def leaves(content):
    return {path: value for path, value in paths(content) if not isinstance(value, dict | list)}


@pytest.mark.parametrize("name", [*TRUE, *FALSE])
def test_a_released_certificate_opens_whole(name, released, tmp_path):
    stored = json.loads((released / f"{name}.json").read_bytes())
    certificate = verify.load(released / f"{name}.json")
    assert (stored["format"], certificate.format, certificate.run.migrated_from) == (1, FORMAT, 1)
    assert leaves(stored | {"format": FORMAT}).items() <= leaves(as_json(certificate)).items()
    assert verify.load(verify.save(certificate, tmp_path / "again.json")) == certificate


@pytest.mark.parametrize("name", TRUE)
def test_a_true_released_certificate_is_confirmed(name, released):
    found = verify.recheck(released / f"{name}.json")
    assert found.faults == ()
    assert found.confirmed


@pytest.mark.parametrize("name", FALSE)
def test_a_false_released_certificate_is_rejected(name, released):
    assert {fault.place for fault in verify.recheck(released / f"{name}.json").faults} >= FALSE[name]


def test_the_released_trees_are_replayed(released):
    confirmed = verify.recheck(released / "experiments.json").confirmed
    assert any("replayed from the trees" in finding.message for finding in confirmed)


@pytest.mark.parametrize("name", TRUE)
def test_diff_and_report_take_a_released_certificate(name, released, tmp_path):
    path, page = str(released / f"{name}.json"), tmp_path / "report.html"
    assert CliRunner().invoke(rampcert, ["diff", path, path]).exit_code == 0
    done = CliRunner().invoke(rampcert, ["report", path, "--out", str(page)])
    assert done.exit_code == 0, done.output
    assert all(result.id in page.read_text("utf-8") for result in verify.load(path).results if not result.on_fits)


@pytest.mark.parametrize("name", ["own", "power-of-ten"])
def test_a_released_claim_file_means_what_it_did(name, released):
    old = verify.load(released / f"{name}.json")
    with small_grids():
        new = verify.audit(released / f"{name}.toml", points=20)
    assert [(r.id, r.verdict, r.statement, r.printed) for r in new.results] == [
        (r.id, r.verdict, r.statement, r.printed) for r in old.results
    ]
    assert verify.diff(old, new).regressions == ()
    assert verify.recheck(new).faults == ()


def test_migration_finds_every_form_of_printed_digits(released):
    claims = load([released / "own.toml"]).claims
    found = {r.id: (r.printed.digits, r.printed.exact) for r in verify.load(released / "own.json").results if r.printed}
    assert found.keys() == {id for id, claim in claims.items() if claim.value}
    assert found["negative"] == ("-1.414", False)
    assert found["negative-power-of-ten"] == ("-1.00e-3", False)
    assert found["thousands"] == ("1760", True)
    assert found["fraction"] == ("5/2", True)
    assert found["exact"] == ("0.150", True)


@pytest.mark.parametrize("show", ["abs((1/100000) - 1.0e-5) <= 1", "-1 <= (1/100000) - 1.0e-5 <= 5e-7", "1 > 0"])
def test_migration_does_not_make_a_loose_statement_a_rounding(show, released, tmp_path):
    stored = json.loads((released / "power-of-ten.json").read_bytes())
    stored["results"][0]["statement"]["show"] = show
    (tmp_path / "edited.json").write_text(json.dumps(stored))
    assert any(fault.message.startswith("formula:") for fault in verify.recheck(tmp_path / "edited.json").faults)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": FORMAT + 1}, "upgrade rampcert"),
        ({"format": 0}, "not format 0$"),
        ({"format": True}, "not a certificate"),
        ({"results": 5}, "results"),
        ({"results": [5]}, "results"),
        ({"results": [{"id": "a", "verdict": "proved", "formula": "1", "statement": {"show": 1}}]}, "show"),
        ({"run": None}, "run"),
    ],
)
def test_a_damaged_or_newer_certificate_is_refused(change, message, released, tmp_path):
    stored = json.loads((released / "power-of-ten.json").read_bytes())
    (tmp_path / "edited.json").write_text(json.dumps(stored | change))
    with pytest.raises(verify.InputError, match=message):
        verify.load(tmp_path / "edited.json")
