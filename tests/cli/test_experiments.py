import pytest
from click.testing import CliRunner

from verify import load
from verify.cli.main import rampcert


@pytest.mark.slow
def test_a_run_leaves_a_certificate_its_trees_and_its_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke(rampcert, ["experiments", "--settings", "0-1, 1", "--repetitions", "1", "--jobs", "1"])
    assert run.exit_code == 0
    files = sorted((tmp_path / "certificates" / "runs").iterdir())
    assert [file.name.partition(".")[2] for file in files] == ["figure-1.pdf", "figure-3.pdf", "json", "trees.zip"]
    certificate = load(files[2])
    assert len(certificate.fits) == 10
    assert (certificate.experiment.control[0].excess, certificate.experiment.control[0].tail) == ("0", "0")


@pytest.mark.parametrize("settings", ["", "one", "3-1", "0;1", "22"])
def test_bad_settings_are_refused(settings):
    assert CliRunner().invoke(rampcert, ["experiments", "--settings", settings]).exit_code == 2
