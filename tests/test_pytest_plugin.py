"""The plugin, from a project of its own. The runs are in this process, so that they are quick."""

import subprocess
import sys

import pytest

from pytest_rampcert.claims import ClaimTest
from verify.audits.examine import Options

CLAIMS = """
[[claim]]
id = "proved"
real = ["x"]
show = "x^2 >= 0"

[[claim]]
id = "refuted"
real = ["x"]
assume = ["x > 0"]
show = "x^2 >= x"

[[claim]]
id = "pinned"
setting = "isotropic"
value = "c_b"
printed = "0.0107847"

[[claim]]
id = "limit"
show = "limit(floor(t)/t, t) == 1"

[[claim]]
id = "misspelt"
show = "Phii(0) > 0"
"""


class Outcomes(dict):
    """The failure message of each test or file; None if it passed."""

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            self[report.nodeid.split("::")[-1]] = report.longreprtext or None

    def pytest_collectreport(self, report):
        if report.failed:
            self[report.nodeid] = report.longreprtext


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(files, *args, points=True):
        for name, content in files.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        outcomes = Outcomes()
        pytest.main(["-p", "pytest_rampcert", *["-o", "rampcert_points=10"] * points, *args], plugins=[outcomes])
        return outcomes

    return run


def test_each_claim_is_a_test_and_a_failure_shows_the_counterexample(run):
    found = run({"my.claims.toml": CLAIMS, "config.toml": "[[claim]]"})
    assert [id for id, message in found.items() if not message] == ["proved", "pinned", "limit"]
    assert "fails at x = 0." in found["refuted"]
    assert "rampcert eval" in found["refuted"]
    assert "unknown name 'Phii'" in found["misspelt"]
    assert "Traceback" not in found["misspelt"]


def test_a_pinned_constant_fails_when_its_definition_changes(run):
    found = run({"named.toml": CLAIMS}, "named.toml", "-k", "pinned", "-o", "rampcert_set=c_b=eps*kappa/(gamma*B)")
    assert "pinned: 0.0107847" in found["pinned"]
    assert "c_b = 0.0215693" in found["pinned"]


def test_a_project_can_require_proofs_and_name_its_files(run):
    options = "-o", "rampcert_require=proved", "-o", "rampcert_files=bounds-*.toml", "-k", "limit or pinned"
    found = run({"bounds-1.toml": CLAIMS}, *options)
    assert found["pinned"] is None
    assert "limit is tested, but rampcert_require is proved" in found["limit"]


@pytest.mark.parametrize(
    ("content", "option", "words"),
    [
        ("show =", "rampcert_seed=1", "not valid TOML"),
        (CLAIMS, "rampcert_points=many", "rampcert_points must be"),
        (CLAIMS, "rampcert_require=refuted", "rampcert_require must be"),
        (CLAIMS, "rampcert_set=c_bb=1", "Did you mean 'c_b'"),
    ],
)
def test_bad_input_is_a_plain_collection_error(run, content, option, words):
    assert words in run({"my.claims.toml": content}, "-o", option)["my.claims.toml"]


def test_the_installed_plugin_leaves_another_project_alone(tmp_path):
    (tmp_path / "verify.py").write_text("THEIRS = True")
    (tmp_path / "test_theirs.py").write_text(
        "import sys, verify\n"
        "def test_it(pytestconfig):\n"
        "    assert verify.THEIRS and pytestconfig.pluginmanager.has_plugin('rampcert')\n"
        "    assert not {'flint', 'numpy', 'msgspec', 'pytest_rampcert.claims'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-m", "pytest", "-q"], check=True, cwd=tmp_path)


CITING = """
setting = "anisotropic"
assume = ["sphere"]
show = "R - R_n <= 2*B*sqrt(T)/(gamma*sqrt(n)) + sqrt(log(1/eta)/(2*n))"
chance.failure = "eta"
proof = [
    { have = "L_rademacher <= B*sqrt(T)/(gamma*sqrt(n))", opaque = ["T"] },
    { have = "L_deviation <= 2*B*sqrt(T)/(gamma*sqrt(n)) + sqrt(log(1/eta)/(2*n))", opaque = ["T"] },
]
side_proof = [{ have = "eta > 2" }]
[[claim.chance.cite]]
name = "L"
functions = "sphere-losses"
theorems = ["linear-class", "contraction", "symmetrisation", "mcdiarmid"]
given = { t = "log(1/eta)" }
"""


@pytest.mark.parametrize(
    ("body", "step"),
    [
        ('real = ["x"]\nshow = "x^2 >= 0"\nproof = [{ have = "x^2 >= 0" }, { have = "x > 2" }]', "step 2"),
        ('show = "1 > 0"\nproof = [{ have = "1 > 2" }]', "step 1"),
        (CITING, "side conditions of its citations, step 1"),
    ],
    ids=["variables", "numbers", "side"],
)
def test_a_broken_proof_script_fails_and_names_the_step(run, body, step):
    message = run({"my.claims.toml": f'[[claim]]\nid = "c"\n{body}'})["c"]
    assert "its proof script fails" in message
    assert step in message


NATIVE = 'rampcert_points = 7\nrampcert_seed = 3\nrampcert_files = ["a.toml", "b.toml"]\nrampcert_set = ["m=3", "B=2"]'
TEXT = 'rampcert_points = "7"\nrampcert_seed = "3"\nrampcert_files = "a.toml b.toml"\nrampcert_set = "m=3\\nB=2"'


@pytest.mark.parametrize("options", [NATIVE, TEXT], ids=["native", "text"])
@pytest.mark.parametrize(
    ("file", "table"),
    [("pyproject.toml", "tool.pytest"), ("pyproject.toml", "tool.pytest.ini_options"), ("pytest.toml", "pytest")],
)
def test_options_are_read_in_every_form(run, monkeypatch, file, table, options):
    seen = []
    monkeypatch.setattr(ClaimTest, "runtest", lambda item: seen.append((item.options, item.library.overrides)))
    run({file: f"[{table}]\n{options}", "b.toml": CLAIMS}, "-k", "pinned", points=False)
    assert seen == [(Options(3, 7, 50), {"m": "3", "B": "2"})]


@pytest.mark.parametrize("option", ["rampcert_points = 1.5", "rampcert_seed = true", "rampcert_set = 3"])
def test_an_option_of_the_wrong_type_is_named(run, option):
    found = run({"pyproject.toml": f"[tool.pytest]\n{option}", "my.claims.toml": CLAIMS}, points=False)
    assert f"{option.split()[0]} must be" in found["my.claims.toml"]


def test_a_paper_is_tested_with_its_own_names(run, tmp_path):
    files = {
        "paper.toml": '[paper]\ntitle = "Mine"\n[[setting]]\nid = "isotropic"\ndefine = { kappa = "2" }',
        "results.toml": '[[claim]]\nid = "own"\nsetting = "isotropic"\nvalue = "kappa"\nprinted = "2"',
    }
    assert run(files, str(tmp_path)) == run(files, "results.toml") == {"own": None}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.toml", '[ paper ]\ntitle = "Mine"\n[[ claim ]]\nid = "own"\nshow = "2 < 1"'),
        ("a.toml", '\ufeff[paper]\ntitle = "Mine"\n[[claim]]\nid = "own"\nshow = "2 < 1"'),
        ("a.TOML", 'paper = { title = "Mine" }\nclaim = [{ id = "own", show = "2 < 1" }]'),
    ],
)
def test_no_spelling_of_a_paper_is_passed_over(run, tmp_path, name, content):
    for named in (name, str(tmp_path)):
        assert "own is refuted" in run({name: content}, named)["own"]


PAPER = '[paper]\ntitle = "Mine"\n[[claim]]\nid = "own"\nshow = "1 < 2"'


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('[[setting]]\nid = "s"\nrel = "x"', "unknown key 'rel'"),
        ('[[claim]]\nid = "other"\nsetting = "isotropic"\nshow = "m > 0"', "unknown setting 'isotropic'"),
        ('[[claim]]\nid = "own"\nshow = "2 < 3"', "the id is used twice"),
        ('[[claim]]\nid = "other', "not valid TOML"),
    ],
)
def test_a_folder_that_audit_refuses_does_not_pass(run, tmp_path, content, words):
    assert words in run({"paper.toml": PAPER, "more.toml": content}, str(tmp_path))["paper.toml"]


def test_a_paper_may_stand_beside_other_files(run, tmp_path):
    assert run({"paper.toml": PAPER, "ruff.toml": "line-length = 80"}, str(tmp_path)) == {"own": None}
    assert run({"second.toml": PAPER.replace("own", "other")}, str(tmp_path)) == {"own": None, "other": None}


MANUSCRIPT = {"paper.tex": r"\rampcert{kappa}{0.0863} \input{part}", "part.tex": "\n\\rampcert{c_b}{0.0107}"}


def test_a_manuscript_is_collected_only_when_it_is_asked_for(run):
    assert run(MANUSCRIPT) == run(MANUSCRIPT, "-o", "rampcert_files=*") == {}
    found = run(MANUSCRIPT, "paper.tex")
    assert found["kappa"] is None
    assert "part.tex:2: 0.0107 should be 0.0108" in found["c_b"]
    configuration = '[tool.pytest.ini_options]\nrampcert_files = ["*.claims.toml", "paper.tex"]'
    assert run({"pyproject.toml": configuration}) == found


def test_a_manuscript_takes_its_paper_from_the_configuration_and_must_have_a_number(run):
    files = {"own.toml": '[[setting]]\nid = "s"\ndefine = { y = "2" }', "a.tex": r"\rampcert{y}{2}", "b.tex": "None."}
    assert run(files, "a.tex", "-o", "rampcert_paper=own.toml") == {"y": None}
    assert "no number is marked" in run(files, "b.tex")["b.tex"]


def test_a_claim_file_outside_its_paper_takes_it_from_the_configuration(run):
    pin = '[[claim]]\nid = "y"\nsetting = "s"\nvalue = "y"\nprinted = "2"'
    files = {"own.toml": '[[setting]]\nid = "s"\ndefine = { y = "2" }', "a.claims.toml": pin}
    assert run(files, "a.claims.toml", "-o", "rampcert_paper=own.toml") == {"y": None}
