"""Honest certificates are confirmed, and edited ones are rejected with the place named."""

import re
import shutil
import signal
import subprocess
import sys

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from tampering import GONE, as_json, edited, paths, small_grids

import verify
from verify import Verdict, recheck
from verify.certificate.recheck.remarks import CONFIRMED, FAULT
from verify.cli.main import rampcert
from verify.paper import bundled
from verify.tables import recheck as tables
from verify.tables.constants import constants

ONE_TO_TWO = {"lower": "1", "upper": "2"}


def says(findings, place, words):
    return any(finding.place == place and words in finding.message for finding in findings)


def more(count):
    return count + 1


@pytest.mark.parametrize("kind", ["own", "papers", "sharpened", "tabled"])
def test_an_honest_certificate_is_confirmed(kind, request):
    certificate = request.getfixturevalue(kind)
    found = recheck(certificate)
    assert found.faults == ()
    assert {r.id for r in certificate.results if r.verdict != "vacuous"} <= {f.place for f in found.confirmed}


def test_the_sample_file_ends_in_every_way(own):
    assert {r.verdict for r in own.results} == set(Verdict) - {"conditional", "reproduced", "consistent"}


def test_it_lists_what_it_cannot_confirm(own, papers, sharpened):
    assert says(recheck(own).unconfirmed, "tested", "counts of the grids")
    assert says(recheck(own).unconfirmed, "vacuous", "no point meets")
    assert says(recheck(papers).unconfirmed, "eq-18", "outside theorems")
    assert says(recheck(papers).notices, "results", "covers only 3")
    assert says(recheck(sharpened).confirmed, "corollary-1", "lower end, by replaying")


@pytest.mark.parametrize(("kind", "id"), [("own", None), ("papers", "eq-18"), ("sharpened", None)])
def test_no_verdict_can_be_exchanged_for_another(kind, id, request):
    certificate = request.getfixturevalue(kind)
    for result in (r for r in certificate.results if id in (None, r.id)):
        for verdict in set(Verdict) - {result.verdict}:
            faults = recheck(replace(certificate, results=(replace(result, verdict=verdict),))).faults
            assert says(faults, result.id, f"the verdict is {verdict}"), (result.id, verdict)


NO_POINTS = {"grids": {"random": {"seed": 0}, "adversarial": {"seed": 0}}}
SECRETLY_WHOLE = {  # The kernel would read floor((x)) == (x) as a hypothesis, though x is real to a reader.
    "statement": {"variables": ["x", "(x)"], "integer": ["(x)"], "show": "floor(x) == x"},
    "admissible": {"x": "2", "(x)": "0"},
    "proof": {},
    **NO_POINTS,
}
OWN = [
    ("proved", {"proof": GONE}, "proof is missing"),
    ("proved", {"admissible": GONE}, "no point that meets"),
    ("proved", {"admissible/x": "-1"}, "hypotheses do not hold"),
    ("proved", {"admissible": {}}, "exactly the free variables"),
    ("proved", {"statement/show": "g >= 2.000001"}, "proof: the conclusion"),
    ("proved", {"statement/define/g": "x + 0.999/x"}, "proof: step 2"),
    ("proved", {"statement/assume/0": "x != 0"}, "proof: step 2"),
    ("proved", {"statement/define/g ": "5"}, "twice"),
    ("proved", {"statement/define/x": "5"}, "twice"),
    ("proved", {"statement/integer": ["y"]}, "not among the variables"),
    ("proved", {"proof/steps/1/have": "g >= 3"}, "proof: step 2"),
    ("proved", {"proof/steps/0/use": "proved"}, "proof: step 1"),
    ("tested", {"verdict": "proved", "proof/failure": GONE}, "proof: step 1"),
    ("tested", {"verdict": "conditional", "proof/failure": GONE}, "cites nothing"),
    ("tested", {"grids/random/held": more}, "do not add up"),
    ("tested", {"grids/random/held": 11, "grids/random/tied": -1}, "do not add up"),
    ("tested", {"grids/random/held": 9, "grids/random/failed": 1}, "a point at which it failed"),
    ("tested", {"grids/random/held": 9, "grids/random/undecided": 1}, "an undecided point"),
    ("tested", {"grids/random/held": 10**6, "grids/random/admissible": 10**6}, "more points than the inputs"),
    ("tested", {"grids/random/seed": 5}, "seed"),
    ("tested", {"grids/random/tightest/point/x": "1.5"}, "not within its enclosure"),
    ("tested", {"grids/adversarial/tightest/right": "7"}, "right side"),
    ("tested", {"grids": GONE}, "grids are missing"),
    ("tested", {"statement": GONE}, "statement is missing"),
    ("tested", {"factor": ONE_TO_TWO}, "no such evidence"),
    ("refuted", {"counterexample/point/x": "0.001", "counterexample/point/j": "3"}, "the conclusion holds"),
    ("refuted", {"counterexample/point/j": "1.5"}, "hypotheses do not hold"),
    ("refuted", {"counterexample/left": ONE_TO_TWO}, "left side"),
    ("refuted", {"counterexample/right": GONE}, "right side"),
    ("refuted", {"counterexample/comparison": "x > 0"}, "not the comparison"),
    ("pinned", {"value/lower": lambda end: end[:45] + "9" * 9}, "value: sqrt(2)"),
    ("pinned", {"formula": "sqrt(3)", "value": ONE_TO_TWO}, "formula"),
    ("pinned", {"statement/show": lambda show: show.replace("1.41421", "1.41422")}, "the conclusion fails"),
    ("pinned", {"statement/show": lambda show: show.replace("5e-6", "1")}, "formula"),
    ("pinned", {"printed/digits": "1.41422"}, "rounds to, or is, 1.41422"),
    ("pinned", {"printed/exact": True}, "rounds to, or is, 1.41421"),
    ("pinned", {"printed/digits": "many"}, "not a number"),
    ("pinned", {"printed": GONE}, "both its formula and its digits"),
    ("proved", {"printed": {"digits": "2"}}, "both its formula and its digits"),
    ("misprinted", {"verdict": "proved", "counterexample": GONE, "admissible": {}}, "the conclusion fails"),
    ("undefined", {"undefined_at/x": "0.5"}, "the conclusion holds"),
    ("limit", {"verdict": "proved"}, "a limit, and no proof"),
    ("proved", SECRETLY_WHOLE, "'(x)' cannot be a variable"),
    ("proved", {"statement/variables": ["x", "pi"]}, "'pi' cannot be a variable"),
    ("misprinted", {"verdict": "undecided", "counterexample": GONE, "undecided_at": {}, **NO_POINTS}, "fails at this"),
    ("misprinted", {"verdict": "vacuous", "counterexample": GONE, **NO_POINTS}, "it has no hypotheses"),
    ("vacuous", {"statement/variables": [], "statement/assume": ["1 > 0"], "statement/show": "1 > 2"}, "only point"),
    ("undecided", {"verdict": "refuted", "limits": GONE, "counterexample": {"point": {}}}, "the conclusion holds"),
    ("undecided", {"verdict": "tested"}, "a check failed"),
]
PAPERS = [
    ("lemma-1.threshold", {"statement/ranges": lambda old: [*old, "nu > -1e999"]}, "not the paper's: it adds"),
    ("lemma-1.threshold", {"statement/show": "v > 0", "proof/steps": []}, "not the paper's: it shows"),
    ("printed.kappa", {"title": "0.0862774 (Section 6.2)"}, "printed digits 0.0862773"),
    ("printed.kappa", {"statement/define/d": "(m - eps)*(1 + 1e-99)"}, "not the paper's: d is"),
    ("eq-18", {"rests_on/mcdiarmid": GONE}, "see mcdiarmid"),
    ("eq-18", {"rests_on/mcdiarmid": "A. Nonymous"}, "see mcdiarmid"),
    ("eq-18", {"verdict": "proved", "rests_on": GONE}, "probabilistic"),
    ("eq-18", {"verdict": "proved", "rests_on": GONE, "statement/chance": GONE}, "not the paper's"),
    ("eq-18", {"statement/chance/failure": "eta/2"}, "side conditions"),
    ("eq-18", {"statement/chance/cite/0/theorems/0": GONE}, "not what the cited theorems give"),
    ("eq-18", {"simulation": GONE}, "asks for this check"),
    ("eq-18", {"simulation/significant": True}, "a check failed"),
    ("eq-18", {"simulation/failures": 10**6}, "failures among"),
]
RAISED = {"factor": {"lower": "1.3", "upper": "1.30001"}, "sharpness/ceiling/at_most": "1.30001"}
SHARPENED = [
    ("corollary-1", RAISED, "lower end is too large"),
    ("corollary-1", {"factor": {"lower": "1.1", "upper": "1.10001"}}, "upper end"),
    ("corollary-1", {"factor/lower": "1.1"}, "do not agree to 4 digits"),
    ("corollary-1", {"sharpness": GONE}, "no point is given for it"),
    ("corollary-1", {"sharpness/digits": 10**12}, "digits"),
    ("corollary-1", {"statement/assume": lambda old: [*old, "a1 > -5"]}, "not the paper's"),
]
TABLED = [
    ("table", {"table/rows/1/cells/0/rounded": "0.0107846648534"}, "row 2, c_b"),
    ("table", {"table/plan/setting/define/d": "m - eps + 0"}, "not the paper's: d is"),
    ("table", {"table/plan/set": {"k": "32"}}, "inputs do not"),
    ("table", {"table": GONE}, "table is missing"),
]
EDITS = {"own": OWN, "papers": PAPERS, "sharpened": SHARPENED, "tabled": TABLED}


@pytest.mark.parametrize(("kind", "id", "changes", "words"), [(k, *edit) for k in EDITS for edit in EDITS[k]])
def test_an_edited_result_is_rejected(kind, id, changes, words, request):
    changed = edited(request.getfixturevalue(kind), {f"results/{id}/{path}": new for path, new in changes.items()})
    found = recheck(changed)
    assert says(found.faults, id, words), found.faults
    assert {fault.place for fault in found.faults} == {id}


@pytest.mark.parametrize(
    ("kind", "changes", "place", "words"),
    [
        ("own", {"lemmas/square": GONE}, "proved", "'square' is neither"),
        ("own", {"lemmas/square/statement/show": "u^2 + 1 > 2*u"}, "proved", "in square"),
        ("own", {"lemmas/square/steps": [{"use": "square"}]}, "proved", "in a circle"),
        ("own", {"lemmas/square/statement/integer": ["(u)"]}, "lemmas", "square: the integer (u)"),
        ("own", {"results": []}, "certificate", "no results"),
        ("own", {"results/tested/id": "proved"}, "certificate", "2 results for proved"),
        ("own", {"command": "table"}, "proved", "no such evidence"),
        ("own", {"command": "trust-me"}, "command", "one of"),
        ("own", {"inputs/digits": -1}, "inputs", "digits"),
        ("own", {"inputs/files": []}, "results", "theorem-3.1 is missing"),
        ("papers", {"results/eq-18": GONE}, "results", "eq-18 is missing"),
        ("papers", {"results/eq-18/id": "eq-99"}, "results", "eq-99 is not among"),
        ("papers", {"inputs/only": []}, "constants", "missing from a full audit"),
        ("papers", {"inputs/set": {"kappa": "1"}}, "printed.kappa", "not the paper's"),
    ],
)
def test_an_edited_certificate_is_rejected(kind, changes, place, words, request):
    faults = recheck(edited(request.getfixturevalue(kind), changes)).faults
    assert says(faults, place, words), faults


def test_the_constants_of_a_full_audit_are_confirmed(with_constants):
    full = edited(with_constants, {"inputs/only": []})

    def kinds(certificate):
        return {kind for kind, _ in tables.confirm_constants(certificate, bundled())}

    assert kinds(full) == {CONFIRMED}
    assert kinds(edited(full, {"constants/rows/0/cells/2/value": ONE_TO_TWO})) == {FAULT}
    assert kinds(replace(full, constants=constants(bundled(), {"c_b": "1"}, 50))) == {FAULT}
    assert kinds(with_constants) == {FAULT}


def test_the_appendix_must_be_whole(request):
    appendix = verify.load(request.config.rootpath / "certificates" / "appendix.json")
    kept = [result for result in appendix.results if result.id in ("appendix.bounds", "appendix.printed")]
    changes = {"results/0/table/rows/0": GONE, "results/1/table/rows/0/statement/define/d": "m - eps + 0"}
    faults = recheck(edited(replace(appendix, results=tuple(kept)), changes)).faults
    assert says(faults, "results", "appendix.constants is missing")
    assert says(faults, "appendix.bounds", "formulas or rows")
    assert says(faults, "appendix.printed", "not the paper's")


def test_a_column_in_the_place_of_a_definition_is_noted_unless_it_is_the_papers_own(request):
    appendix = verify.load(request.config.rootpath / "certificates" / "appendix.json")
    [risk] = [result for result in appendix.results if result.id == "appendix.risk"]
    assert not says(recheck(replace(appendix, results=(risk,))).notices, risk.id, "replaces")
    requested = replace(risk, id=tables.REQUESTED)
    assert says(recheck(replace(appendix, results=(requested,))).notices, requested.id, "the column nu replaces")


def test_a_statement_that_is_not_the_papers_is_noted_though_it_follows(own):
    changed = verify.audit(only="printed.c-b", set={"c_b": "eps*kappa/(gamma*B)"})
    found = recheck(changed)
    assert found.ok
    assert says(found.notices, "printed.c-b", "after --set, its statement is not the paper's: c_b is")
    assert says(recheck(edited(changed, {"inputs/set": {}})).faults, "printed.c-b", "not the paper's")

    borrowed = recheck(edited(own, {"results/proved/id": "theorem-3.1", "results/pinned/title": "1.41422"}))
    assert borrowed.ok
    assert says(borrowed.notices, "theorem-3.1", "not the paper's")
    assert says(borrowed.notices, "pinned", "its title says 1.41422")


def test_a_counterexample_beyond_a_thousand_digits_is_confirmed(claim_file):
    certificate = verify.audit(claim_file('show = "sqrt(2) >= sqrt(2 + 1e-1500)"'))
    assert (certificate.results[0].verdict, recheck(certificate).faults) == ("refuted", ())


def test_the_enclosure_of_a_side_at_a_jump_is_confirmed(claim_file):
    certificate = verify.audit(claim_file('show = "floor(3*Phi(1) + 3*Phi(-1)) == 7"'))
    assert (certificate.results[0].verdict, recheck(certificate).faults) == ("refuted", ())
    narrowed = edited(certificate, {"results/0/counterexample/left/upper": "2.5"})
    assert "left side" in recheck(narrowed).faults[0].message


def test_an_open_point_does_not_make_a_claim_tested(claim_file):
    certificate = verify.audit(claim_file('show = "sqrt(Phi(1) + Phi(-1) - 1) < 1"'))
    assert (certificate.results[0].verdict, recheck(certificate).faults) == ("undecided", ())
    tied = {"seed": 0, "admissible": 1, "tied": 1}
    changes = {"verdict": "tested", "undecided_at": GONE, "admissible": {}, "grids/random": tied}
    changed = edited(certificate, {f"results/0/{k}": v for k, v in (changes | {"grids/adversarial": tied}).items()})
    assert "cannot be decided" in recheck(changed).faults[0].message


def test_hypotheses_in_another_order_do_not_make_the_papers_claim_undefined(papers):
    changes = {"verdict": "undefined", "undefined_at": {}, "statement/ranges": lambda old: old[::-1]}
    changed = edited(papers, {f"results/printed.kappa/{path}": new for path, new in changes.items()})
    assert says(recheck(changed).faults, "printed.kappa", "the order must stay")


def test_sharp_cannot_refute_another_conclusion_under_an_id_of_the_paper(sharpened):
    found = {"point": sharpened.results[0].admissible, "comparison": "0 > 1", "left": "0", "right": "1"}
    changes = {"verdict": "refuted", "counterexample": found, "statement/show": lambda show: f"{show} and 0 > 1"}
    changes |= dict.fromkeys(("factor", "sharpness", "admissible"), GONE)
    changed = edited(sharpened, {f"results/0/{path}": new for path, new in changes.items()})
    assert says(recheck(changed).faults, "corollary-1", "not the paper's")


@pytest.mark.parametrize("constant", ["", "c_b_tail"])
def test_a_vacuous_model_is_confirmed(constant):
    certificate = verify.sharp("corollary-1", set={"m": 0}, constant=constant, factor_only=True)
    assert (certificate.results[0].verdict, recheck(certificate).faults) == ("vacuous", ())


def test_the_claims_at_the_fits_must_be_the_papers_even_without_the_trees(fitted):
    certificate = verify.load(fitted)
    id = next(result.id for result in certificate.results if result.on_fits)
    found = {"point": {}, "comparison": "0 > 1", "left": "0", "right": "1"}
    changes = {"verdict": "refuted", "statement": {"variables": [], "show": "0 > 1"}, "counterexample": found}
    changed = edited(certificate, {f"results/{id}/{path}": new for path, new in changes.items()})
    assert recheck(changed).faults == (("fits", f"{id}: its statement is not the paper's"),)


def test_experiments_are_replayed_only_with_their_trees(fitted, tmp_path):
    assert says(recheck(fitted).confirmed, "fits", "replayed from the trees")
    alone = recheck(shutil.copy(fitted, tmp_path))
    assert alone.ok
    assert says(alone.notices, "fits", "gaps are unconfirmed")
    changed = edited(verify.load(fitted), {"fits/0/tail": ONE_TO_TWO})
    assert says(recheck(changed, trees=fitted.with_suffix(".trees.zip")).faults, "fits", "tail")


def test_rerun_confirms_counts_and_finds_a_hidden_refutation(own):
    def only(id, changes):
        changed = edited(own, {f"results/{id}/{path}": new for path, new in changes.items()})
        return replace(changed, results=tuple(r for r in changed.results if r.id == id))

    padded = only("proved", {"grids/adversarial/held": more, "grids/adversarial/admissible": more})
    hidden = only("tested", {"statement/assume/0": "-1 <= x <= 2 and x != 0"})
    assert recheck(padded).ok
    assert recheck(hidden).ok
    with small_grids():
        honest = recheck(only("proved", {}), rerun=True)
        assert (honest.faults, honest.notices) == ((), ())
        assert says(honest.confirmed, "proved", "counts of grids.adversarial")
        assert not says(honest.unconfirmed, "proved", "")
        assert says(recheck(padded, rerun=True).faults, "proved", "held is 21, but run again it is 20")
        assert says(recheck(hidden, rerun=True).faults, "tested", "run again it is refuted")


def test_rerun_repeats_the_grids_of_a_claim_that_is_proved_from_the_papers(claim_file):
    body = 'setting = "margin"\nassume = ["nu > gamma"]\nshow = "F(gamma, nu, v) < 1/2"\n'
    body += 'proof = [{ use = "lemma-1.threshold" }]'
    with small_grids():
        certificate = verify.audit(claim_file(body), points=10)
        found = recheck(certificate, rerun=True)
    assert (certificate.results[0].verdict, found.faults, found.notices) == ("proved", (), ())


def test_rerun_confirms_the_lower_end_of_a_factor(sharpened):
    assert says(recheck(sharpened, rerun=True).confirmed, "corollary-1", "by repeating the search")
    starved = edited(sharpened, {"results/0/sharpness/budget": 1})
    assert says(recheck(starved, rerun=True).faults, "corollary-1", "lower end")


def test_recheck_sets_no_signal_handler_or_timer(own, monkeypatch):
    calls = []
    for name in ("signal", "setitimer", "alarm"):
        monkeypatch.setattr(signal, name, lambda *arguments: calls.append(arguments), raising=False)
    assert recheck(own).ok
    assert calls == []


def test_the_command_needs_only_the_certificate_and_no_search(own, tmp_path):
    path = verify.save(replace(own, results=own.results[:4]), tmp_path / "own.json")
    script = (
        f"import sys, verify; assert verify.recheck({str(path)!r}).ok; assert 'verify.falsifier' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)

    def run():
        return CliRunner().invoke(rampcert, ["recheck", "--jobs", "1", str(path)])

    assert run().exit_code == 0  # though it has a refutation
    verify.save(edited(own, {"results/proved/proof": GONE, "results/proved/id": "a\x1b[2Jb"}), path)
    rejected = run()
    assert rejected.exit_code == 1
    assert "a [2Jb: the verdict is proved, but its proof is missing" in rejected.stdout
    path.write_text("{")
    assert run().exit_code == 2


ODD = ["", "0", "-1", "1/0", "1e100000", "1e-99999999999", "x >", "x", "True", "nan", "9^9^9^9", "x > 0", "\x00"]


def replacements(old):
    others = [st.just(GONE)]
    if isinstance(old, bool):
        others.append(st.just(not old))
    elif isinstance(old, int):
        others.append(st.sampled_from([-1, 0, old + 1, 10**30]))
    elif isinstance(old, str):
        others += [st.sampled_from([*ODD, *Verdict]), st.text(max_size=5)]
        if places := [found.start() for found in re.finditer(r"[\d<>+*]", old)]:
            edits = st.tuples(st.sampled_from(places), st.sampled_from("0159<>-/"))
            others += [edits.map(lambda edit: old[: edit[0]] + edit[1] + old[edit[0] + 1 :])] * 3
    elif isinstance(old, list):
        others.append(st.sampled_from([old[::-1], old + old]))
    return st.one_of(others)


@pytest.mark.parametrize("kind", ["own", "papers", "sharpened", "tabled"])
@settings(max_examples=50)
@given(drawn=st.data())
def test_whatever_is_accepted_without_a_note_says_nothing_new(kind, request, drawn):
    """No edit raises an error. One that passes leaves every verdict, every number and the paper's statements alone."""
    honest = request.getfixturevalue(kind)
    path, old = drawn.draw(st.sampled_from([entry for entry in paths(as_json(honest)) if entry[0][0] != "run"]))
    try:
        changed = edited(honest, {path: drawn.draw(replacements(old))})
    except msgspec.ValidationError:
        return
    found = recheck(changed)
    if not found.ok or set(found.notices) - set(recheck(honest).notices):
        return
    stated = {result.id: result for result in honest.results}
    for result in (r for r in changed.results if r.id in stated):
        assert result.verdict is stated[result.id].verdict
    renamed = "is gone|it is new"  # a user's result under another id
    allowed = f"{renamed}|statement changed" if kind == "own" else "is gone" if kind == "tabled" else "value is gone"
    assert all(re.search(allowed, regression.message) for regression in verify.diff(honest, changed).regressions)
