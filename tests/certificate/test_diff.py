import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from tampering import GONE, edited

import verify
from verify import diff
from verify.cli.main import rampcert
from verify.paper import bundled
from verify.tables.constants import constant_names, constants

ELSEWHERE = {"lower": "7", "upper": "8"}


@pytest.mark.parametrize("kind", ["own", "with_constants", "sharpened", "tabled"])
def test_times_and_versions_are_no_change(kind, request):
    old = request.getfixturevalue(kind)
    found = diff(old, edited(old, {"run/seconds": "99", "run/versions/sympy": "0"}))
    assert (found.regressions, found.others) == ((), ())


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("proved", "conditional"),
        ("conditional", "tested"),
        ("tested", "undecided"),
        ("tested", "vacuous"),
        ("tested", "undefined"),
        ("undecided", "refuted"),
        ("reproduced", "consistent"),
        ("consistent", "undecided"),
    ],
)
def test_a_weaker_verdict_is_a_regression_and_a_stronger_one_is_not(own, was, now):
    old, new = (edited(own, {"results/proved/verdict": verdict}) for verdict in (was, now))
    assert diff(old, new).regressions == (("proved", f"it was {was}, and is now {now}"),)
    assert diff(new, old).regressions == ()
    assert diff(new, old).others == (("proved", f"it was {now}, and is now {was}"),)


@pytest.mark.parametrize(
    ("kind", "path", "new", "words"),
    [
        ("own", "results/tested", GONE, "it was tested, and is gone"),
        ("own", "results/pinned/value", ELSEWHERE, "left its enclosure"),
        ("own", "results/pinned/value/upper", "1.4", "left its enclosure"),
        ("own", "results/pinned/value", GONE, "its value is gone"),
        ("own", "results/proved/statement/show", "g >= 1", "it shows g >= 1, not g >= 2"),
        ("own", "results/proved/statement/assume", ["x > 0", "x < 9"], "it adds the hypothesis x < 9"),
        ("own", "results/proved/statement/define/g", "2", "g is 2, not x + 1/x"),
        ("own", "results/proved/statement", GONE, "statement changed"),
        ("papers", "results/eq-18/statement/chance/failure", "1", "failure probability"),
        ("with_constants", "constants/rows/0/cells/2/value", ELSEWHERE, "kappa was"),
        ("with_constants", "constants", GONE, "gone"),
        ("sharpened", "results/0/factor", ELSEWHERE, "its factor left its enclosure"),
        ("tabled", "results/0/table/rows/1/cells/0/rounded", "0.0107846648534", "c_b at m = 2 was 0.0107846648533"),
        ("tabled", "results/0/table/rows/1/cells/0", {"mark": "undecided"}, "is now undecided"),
    ],
)
def test_regressions(kind, path, new, words, request):
    old = request.getfixturevalue(kind)
    [regression] = diff(old, edited(old, {path: new})).regressions
    assert words in regression.message


@pytest.mark.parametrize(
    ("path", "new", "others"),
    [
        ("results/proved/statement/show", "(g)>=2.0", []),
        ("results/pinned/value", {"lower": "1.41", "upper": "1.42"}, []),
        ("results/refuted/statement/show", "x > 0", ["its statement changed: it shows x > 0, not exp(x) <= 1 + j*x"]),
        ("results/proved/proof/steps", [], ["it differs in: proof"]),
        ("lemmas/square/steps", [], ["these are new, gone or changed: square"]),
        ("inputs/seed", 3, ["seed was 0, and is now 3"]),
    ],
)
def test_changes_that_are_no_regression(own, path, new, others):
    found = diff(own, edited(own, {path: new}))
    assert (found.regressions, [change.message for change in found.others]) == ((), others)


def test_more_digits_of_the_same_numbers_are_no_regression(tabled):
    assert diff(tabled, verify.table(["c_b", "G_n"], vary={"m": [0, 2]}, digits=30)).ok
    assert not diff(tabled, verify.table(["c_b", "G_n"], vary={"m": [0, 2]}, digits=30, set={"B": "1.001"})).ok


def test_a_constant_that_the_paper_does_not_print_is_guarded_too(with_constants):
    assert {"c_rad", "p_star", "K", "V", "A_n_tilde"} <= set(constant_names(bundled().model))
    moved = replace(with_constants, constants=constants(bundled(), {"norm_z": "sigma^2 + m^2 + 1e-30"}, 50))
    names = [regression.message.split()[0] for regression in diff(with_constants, moved).regressions]
    assert names == ["norm_z", "V", "A_n", "A_n_tilde"]


def test_a_gap_that_reopens_and_a_lost_fit_are_regressions(fitted):
    closed = edited(verify.load(fitted), {"fits/0/rho": "1e-9"})
    reopened = edited(closed, {"fits/0/rho": "1e-3"})
    assert diff(closed, reopened).regressions == (("setting-5/0 robust-ramp", "its gap is no longer closed"),)
    assert diff(reopened, closed).ok
    assert not diff(closed, edited(closed, {"fits/1": GONE})).ok


def test_the_command_says_it_in_words_and_exits_1_on_a_regression(own, tmp_path):
    whole = str(verify.save(own, tmp_path / "whole.json"))
    less = str(verify.save(edited(own, {"results/pinned": GONE}), tmp_path / "less.json"))
    pairs = (whole, whole), (less, whole), (whole, less), (whole, "absent.json")
    runs = [CliRunner().invoke(rampcert, ["diff", *pair]) for pair in pairs]
    assert [run.exit_code for run in runs] == [0, 0, 1, 2]
    assert "pinned: it was proved, and is gone" in runs[2].stdout


def test_a_formula_that_cannot_be_read_is_reported_with_the_files(own, tmp_path):
    broken = verify.save(edited(own, {"results/proved/statement/show": "g >="}), tmp_path / "broken.json")
    with pytest.raises(verify.InputError, match=r"broken\.json: proved: cannot read"):
        diff(own, broken)


@pytest.mark.parametrize("verdict", list(verify.Verdict))
def test_a_new_result_is_a_regression_if_it_is_refuted_or_open_but_only_once(own, verdict):
    old, new = edited(own, {"results/proved": GONE}), edited(own, {"results/proved/verdict": verdict})
    assert diff(old, new).ok == (verdict not in ("refuted", "undecided", "vacuous", "undefined"))
    assert diff(new, new).ok


PAPER = """
[paper]
title = "Mine"
authors = ["A"]
[[setting]]
id = "s"
define = { c = "2", "f(x)" = "x + 1" }
[[claim]]
id = "own"
setting = "s"
show = "c > 1"
"""


@pytest.mark.parametrize(
    ("was", "now", "said"),
    [
        ("Mine", "Mine", []),
        ("Mine", "Yours", ["it was about 'Mine', and is now about 'Yours'"]),
        ('["A"]', '["B"]', ["[paper]: authors changed"]),
        ("x + 1", "x + 2", ["setting 's': define: f(x) was 'x + 1', and is now 'x + 2'"]),
        ('"c > 1"', '"c > 1"\n[[claim]]\nid = "more"\nshow = "1 > 2"', ["claim 'more' is new"]),
        ("[paper]", "[paper]  # a comment", ["its files differ in their names, order, comments or layout"]),
    ],
)
def test_a_changed_paper_is_reported_though_every_result_stays(tmp_path, was, now, said):
    path, runs = tmp_path / "paper.toml", []
    for text in (PAPER, PAPER.replace(was, now)):
        path.write_text(text)
        runs.append(verify.audit(path, only="own"))
    found = diff(*runs)
    assert found.ok
    assert [(finding.place, finding.message) for finding in found.others] == [("paper", words) for words in said]
