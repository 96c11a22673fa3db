"""A paper in TOML, through every public function."""

import shutil

import pytest
from click.testing import CliRunner
from tampering import GONE, edited, grids_alone

import verify
from verify import InputError, Verdict
from verify.cli.main import rampcert
from verify.paper import bundled

TITLE = "How many samples does a mean need?"
HEAD = '[paper]\ntitle = "Mine"\n'
SETTING = '[[setting]]\nid = "s"\nreal = ["x"]\ndefault = "x == 3"\ndefine = { Delta = "2*x", E = "x + 1" }\n'
CLAIM = '[[claim]]\nid = "c"\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("private-folder") / "paper"
    verify.new(path)
    return path


@pytest.fixture(scope="module")
def runs(folder, tmp_path_factory):
    """Certificates of a paper whose files no longer exist."""
    copy = shutil.copytree(folder, tmp_path_factory.mktemp("private-folder") / "copy")
    with grids_alone():
        made = {
            "audit": verify.audit(copy, points=10),
            "appendix": verify.table(paper=copy, digits=8),
            "table": verify.table("tail", vary={"n": [1, 2]}, paper=copy, digits=8),
            "sharp": verify.sharp("polynomial-tail", paper=copy, digits=3, factor_only=True),
        }
    shutil.rmtree(copy)
    return made


@pytest.fixture
def write(tmp_path):
    def write(text, name="paper.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_new_paper_audits_cleanly(runs):
    verdicts = [result.verdict for result in runs["audit"].results]
    assert verdicts == [Verdict.TESTED, Verdict.CONDITIONAL, Verdict.PROVED, Verdict.PROVED]
    assert runs["audit"].constants.plan.formulas == ("tail", "n_min")


def test_new_replaces_no_file(write, tmp_path):
    mine = write("mine")
    with pytest.raises(InputError, match="nothing was written"):
        verify.new(tmp_path)
    with pytest.raises(InputError, match="cannot write"):
        verify.new(mine)
    assert ([*tmp_path.iterdir()], mine.read_text()) == ([mine], "mine")


@pytest.mark.parametrize("kind", ["audit", "appendix", "table", "sharp"])
def test_a_certificate_names_its_paper_and_needs_no_other_file(runs, kind, tmp_path):
    path = verify.save(runs[kind], tmp_path / "run.json")
    assert verify.load(path).paper.title == TITLE
    assert "private-folder" not in path.read_text(encoding="utf-8")
    with grids_alone():
        found = verify.recheck(path, rerun=True)
    assert (found.faults, found.notices) == ((), ())


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("audit", {"paper": GONE}),
        ("audit", {"paper/title": "Another"}),
        ("audit", {"paper/files": GONE}),
        ("audit", {"paper/files/0/text": "not TOML"}),
        ("audit", {"paper/files/0/text": lambda text: text.replace("4*n_min", "5*n_min")}),
        ("audit", {"results/halving": GONE}),
        ("audit", {"command": "experiments"}),
        ("appendix", {"results/appendix.first": GONE}),
        ("appendix", {"paper/files/1/text": lambda text: text.replace("[0.05, 0.01]", "[0.05]")}),
        ("table", {"paper/files/0/text": lambda text: text.replace("t == 0.05", "t == 0.5")}),
    ],
)
def test_recheck_holds_a_certificate_to_the_paper_that_it_carries(runs, kind, changes):
    assert not verify.recheck(edited(runs[kind], changes)).ok


def test_a_paper_cannot_pass_for_the_bundled_one(write, runs):
    twin = write(f'[paper]\ntitle = "{bundled().heading.title}"\n{CLAIM}show = "1 < 2"')
    assert [notice.place for notice in verify.recheck(verify.audit(twin)).notices] == ["paper"]
    with pytest.raises(InputError, match="another paper"):
        verify.report([verify.audit(twin), verify.table("kappa", digits=3)])


def test_diff_sees_a_changed_default_and_another_paper(runs, folder, tmp_path):
    changed = shutil.copytree(folder, tmp_path / "paper") / "paper.toml"
    changed.write_text(changed.read_text().replace("n == 1000", "n == 999").replace(TITLE, "Mine"))
    with grids_alone():
        found = verify.diff(runs["audit"], verify.audit(changed.parent, points=10))
    assert "constants" in {finding.place for finding in found.regressions}
    assert "paper" in {finding.place for finding in found.others}


def test_output_has_its_own_title_and_typesetting(runs):
    page, document = verify.report(runs.values()), verify.format_tables(runs["appendix"], standalone=True)
    assert "The paper holds, given the theorems that it cites" in page
    assert r"n_{\min}" in document
    for text in (page, document):
        assert TITLE in text
        assert not [word for word in ("arXiv", "Wang", "Gaussian", "function classes") if word in text]


def test_names_mean_what_the_paper_says(write):
    paper = write(HEAD + SETTING)
    assert verify.evaluate("Delta", paper=paper, digits=2) == "6.0"
    assert "mathcal" not in verify.format_tables(verify.table("E", paper=paper, digits=2))
    assert "mathcal" in verify.format_tables(verify.table("E", set={"a1": 0, "beta": 0}, digits=2))


@pytest.mark.parametrize("formula", ["kappa", "F(1, 1, 1)", "ramp(1, x)", "p", "diff(dF_dv(1, 1, 1), x)"])
def test_the_bundled_names_are_unknown(write, formula):
    paper = write(HEAD + SETTING)
    for call in (
        lambda: verify.evaluate(formula, paper=paper),
        lambda: verify.evaluate(
            "Delta", paper=paper, set={"Delta": f"1 + {formula}"} if "(" in formula else {"x": "no"}
        ),
        lambda: verify.table(formula, paper=paper),
        lambda: verify.audit(write(f'{HEAD}{SETTING}{CLAIM}setting = "s"\nshow = "{formula} > 0"', "b.toml")),
    ):
        with pytest.raises(InputError, match="unknown name"):
            call()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[paper]", r"\[paper\].*title"),
        ('[paper]\ntitle = " "', "title is empty"),
        (HEAD + 'author = "A"', "Did you mean 'authors'"),
        (HEAD + 'setting = "isotropic"', "unknown setting 'isotropic'"),
        (HEAD + "typeset = { x = '\\input{f}' }", r"typeset 'x': \\input is not allowed"),
        (HEAD + '[[setting]]\nid = "a"\nsetting = "b"\n[[setting]]\nid = "b"\nsetting = "a"', "circle"),
        (HEAD + CLAIM + 'setting = "margin"\nshow = "v > 0"', "unknown setting"),
        (HEAD + CLAIM + 'show = "1 > 0"\ncheck.matrices = true', "bundled paper's model"),
        (HEAD + CLAIM + 'show = "1 > 0"\nchance.failure = "0"', "has no sample"),
        (HEAD + CLAIM + 'show = "1 > 0"\nproof = [{ have = "F(1, 1, 1) > 0" }]', "proof: unknown name 'F'"),
    ],
)
def test_bad_input_names_the_file(write, text, message):
    with pytest.raises(InputError, match=r"paper\.toml: .*" + message):
        verify.audit(write(text))


def test_a_proof_cannot_use_the_bundled_claims(write):
    paper = write(HEAD + CLAIM + 'real = "x"\nshow = "x^2 >= 0"\nproof = [{ use = "eq-4" }]')
    assert "neither a claim" in str(verify.explain("c", paper=paper).proof.failure)


def test_a_folder_is_one_paper(write, tmp_path):
    write(f'[[setting]]\nid = "t"\nsetting = "s"\n{CLAIM}setting = "t"\nvalue = "Delta"\nprinted = "6"', "a.toml")
    write(SETTING, "b.toml")
    with pytest.raises(InputError, match=r"no file in the folder has a \[paper\]"):
        verify.audit(tmp_path)
    write(HEAD)
    assert verify.audit(tmp_path).results[0].verdict is Verdict.PROVED
    with pytest.raises(InputError, match="has no appendix"):
        verify.table(paper=tmp_path)
    write(HEAD, "second.toml")
    with pytest.raises(InputError, match="both have"):
        verify.audit(tmp_path)


def test_claim_files_can_build_on_a_paper(write, folder):
    extra = write(CLAIM + 'setting = "sample"\nshow = "tail <= 2"\nproof = [{ use = "polynomial-tail" }]', "extra.toml")
    with grids_alone():
        run = verify.audit(extra, paper=folder, points=10)
    assert run.results[0].rests_on == {"exp-bound": "any calculus text"}
    assert verify.recheck(run).ok


def test_paper_takes_a_claim_file(write):
    own = '[[setting]]\nid = "mine"\nsetting = "isotropic"\ndefine = { twice = "2*d" }\n'
    run = verify.table("twice", paper=write(own), digits=2)
    assert run.results[0].table.rows[0].cells[0].rounded == "3.5"
    assert verify.recheck(run).faults == ()
    with pytest.raises(InputError, match=r"several settings \(mine, s\)"):
        verify.evaluate("Delta", paper=write(own + SETTING))
    assert verify.evaluate("Delta", paper=write(own + SETTING), setting="s", digits=1) == "6"


def test_an_appendix_searches_any_integer_and_keeps_its_labels(write, tmp_path):
    write(HEAD + SETTING)
    first = '[[table]]\nid = "a"\nover = "k"\nfirst = { big = "k^2 > 10*Delta" }\n'
    write(first + '[[table]]\nid = "b"\nformulas = ["E  + 1"]\nrows = [{ case = "one", x = "−1" }]', "appendix.toml")
    run = verify.table(paper=tmp_path, digits=2)
    assert run.results[0].table.rows[0].first == 8
    assert verify.recheck(run).faults == ()


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("audit {} --only halving --points 10 --jobs 1 --certificate /dev/null", TITLE),
        ("explain {}", "polynomial-tail"),
        ("explain polynomial-tail --paper {}", "exp-bound: any calculus text"),
        ("explain exp-bound {}", "taken on trust"),
        ("eval n_min --digits 5 --paper {}", "1059.7"),
        ("table --appendix-source --paper {}", 'id = "sizes"'),
        ("sharp polynomial-tail --factor-only --digits 2 --paper {} --certificate /dev/null", TITLE),
    ],
)
def test_the_commands(folder, arguments, shown):
    with grids_alone():
        done = CliRunner().invoke(rampcert, [word.format(folder) for word in arguments.split()])
    assert (done.exit_code, shown in done.stdout) == (0, True), done.output


def test_a_claim_file_may_reuse_the_id_of_a_setting_inside_the_bundled_paper(write):
    assert "experiment-grid" in bundled().all_settings
    assert verify.evaluate("Delta", paper=write(SETTING.replace('"s"', '"experiment-grid"')), digits=1) == "6"


def test_a_fault_in_the_paper_is_not_put_down_to_its_appendix(write):
    write('[[table]]\nid = "t"\nformulas = ["1"]', "appendix.toml")
    with pytest.raises(InputError, match="it is missing the required field `title`") as refusal:
        verify.table(paper=write("[paper]").parent)
    assert "appendix.toml" not in str(refusal.value)


def test_a_caption_gives_only_the_parameters_on_which_the_values_depend(write):
    setting = '[[setting]]\nid = "s"\nreal = ["a", "b"]\ndefault = ["a == 2", "b == 3"]\ndefine = { c = "a*b" }'
    paper = write(HEAD + setting)
    assert "Parameters: $a = 2$, $b = 3$." in verify.format_tables(verify.table("c", paper=paper))
    assert "Parameters: $a = 2$." in verify.format_tables(verify.table("sum(c, b, 1, 4)", paper=paper))


def test_a_refused_quadrature_offers_none_of_the_bundled_functions(write):
    paper = write(HEAD + '[[claim]]\nid = "c"\nreal = ["x"]\nshow = "x^2 >= 0"\ncheck.quadrature = "x^2"')
    with pytest.raises(InputError, match=r"check\.quadrature takes expect") as refusal:
        verify.audit(paper, points=10, jobs=1)
    assert "gamma" not in str(refusal.value)
