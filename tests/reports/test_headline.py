import pytest
from msgspec.structs import replace

import verify
from verify.certificate.model import Inputs, Result, Verdict
from verify.paper import bundled, bundled_library
from verify.reports.headline import headline
from verify.reports.sources import Source, groups
from verify.sharpness.model import Ceiling, Sharpness, Survey

CLAIM, OURS = "theorem-3.1.deletion", "extension.anisotropic-growth"


def grouped(*certificates):
    return [
        group for n, certificate in enumerate(certificates) for group in groups(Source(n, "", certificate, bundled()))
    ]


def state(*certificates):
    return headline(grouped(*certificates), bundled())


@pytest.mark.parametrize(
    ("verdict", "title"),
    [
        (Verdict.PROVED, "The paper holds"),
        (Verdict.CONDITIONAL, "The paper holds, given the theorems that it cites"),
        (Verdict.TESTED, "The paper holds up: nothing in it is refuted"),
        (Verdict.UNDECIDED, "The audit does not settle the paper"),
        (Verdict.VACUOUS, "The audit does not settle the paper"),
        (Verdict.UNDEFINED, "The audit does not settle the paper"),
        (Verdict.REFUTED, "The paper does not hold as stated"),
    ],
)
def test_the_weakest_verdict_sets_the_headline(stated, verdict, title):
    assert state(stated({CLAIM: verdict})).title == title
    assert state(stated(), stated({CLAIM: verdict}), stated()).title == title


def test_a_tested_claim_is_not_counted_as_proved(stated):
    assert "1 is only tested, which is not a proof" in state(stated({CLAIM: Verdict.TESTED})).detail


def test_a_wrong_printed_number_counts_against_the_paper(stated):
    assert state(stated({"printed.kappa": Verdict.REFUTED})).tone is Verdict.REFUTED


@pytest.mark.parametrize("change", [{"leaving": [CLAIM]}, {"leaving": ["printed.kappa"]}, {"set": {"gamma": "1"}}])
def test_only_the_whole_unchanged_paper_gets_a_verdict(stated, change):
    found = state(stated(**change))
    assert "no verdict" in found.detail
    assert "paper" not in found.title


def test_a_users_file_speaks_of_the_paper_only_if_it_uses_its_settings(stated):
    own = stated(files=("a.toml",))
    assert "paper" not in state(own).title
    assert "arXiv" not in state(own).detail
    related = replace(own, results=tuple(replace(result, setting="isotropic") for result in own.results))
    assert "paper" not in state(related).title
    assert "no verdict on arXiv" in state(related).detail


def test_a_claim_with_the_papers_id_but_another_statement_does_not_cover_it(stated):
    whole = stated()
    weaker = [replace(r, statement=replace(r.statement, show="R >= 0")) if r.id == CLAIM else r for r in whole.results]
    assert "no verdict" in state(replace(whole, results=tuple(weaker))).detail


def test_partial_audits_can_cover_the_paper_together(stated):
    assert state(stated(leaving=[CLAIM]), stated(leaving=["eq-4"])).title.startswith("The paper holds")


def test_extensions_are_counted_apart_and_do_not_bear_on_the_paper(stated):
    certificate = stated({OURS: Verdict.REFUTED})
    assert state(certificate) == state(stated(leaving=[OURS]))
    assert [group.of_paper for group in grouped(certificate) if Verdict.REFUTED in group.by_verdict] == [False]


def test_a_users_refuted_claim_does_not_bear_on_the_paper(stated, mine):
    assert state(stated(), mine) == state(stated())
    assert state(mine).title == "1 of 4 claims is refuted"
    assert [group.label for group in grouped(mine)] == ["Claims in mine.toml"]


def test_an_unsettled_experiment_bears_on_the_paper_unless_it_was_changed(stated):
    run = replace(stated(), command="experiments", results=(Result(id="figure", verdict=Verdict.UNDECIDED),))
    assert state(stated(), run).tone is Verdict.UNDECIDED
    assert state(stated(), replace(run, inputs=Inputs(set={"m": "1"}))).tone is Verdict.PROVED


@pytest.mark.parametrize(("factor", "tone"), [("0.99", Verdict.REFUTED), ("1", Verdict.PROVED)])
def test_a_factor_below_one_in_any_model_refutes(stated, factor, tone):
    statement = bundled_library().claim(CLAIM).statement
    survey = Survey(statement=statement, compared=statement, tightest=Ceiling(factor, {}))
    sharpness = Sharpness(digits=3, reached=True, boxes=1, budget=1, survey=survey)
    run = replace(stated(), command="sharp", results=(Result(id=CLAIM, verdict=Verdict.TESTED, sharpness=sharpness),))
    assert state(stated(), run).tone is tone
    own = Inputs(files=("a.toml",))
    detail = state(replace(stated(), inputs=own), replace(run, inputs=own)).detail
    assert detail.endswith("proved, 1 refuted.") == (tone is Verdict.REFUTED)


@pytest.mark.parametrize("command", ["audit", "sharp"])
def test_a_file_without_a_name_is_still_not_the_paper(stated, command):
    """`recheck` lets a certificate that names any file state what it likes."""
    run = replace(stated({CLAIM: Verdict.REFUTED}, files=("",)), command=command)
    assert state(stated(), run) == state(stated())


def test_a_paper_that_is_mostly_tested_is_not_said_to_hold(stated):
    found = state(stated({id: Verdict.TESTED for id, claim in bundled_library().claims.items() if not claim.value}))
    assert found.tone is Verdict.TESTED
    assert "holds" not in found.title


def test_an_earlier_version_of_a_paper_does_not_speak_for_a_later_one(tmp_path):
    path, text = tmp_path / "paper.toml", '[paper]\ntitle = "T"\n[[claim]]\nid = "a"\nshow = "1 < 2"\n'
    path.write_text(text)
    earlier = verify.audit(path, points=10)
    path.write_text(text + '[[claim]]\nid = "b"\nshow = "2 < 1"\n')
    later = verify.audit(path, points=10)
    assert ">The paper holds</h1>" in verify.report(earlier)
    for both in ([earlier, later], [later, earlier]):
        html = verify.report(both)
        assert "The paper holds" not in html
        assert "versions that make different claims" in html


def test_a_refuted_extension_is_not_listed_as_a_finding_against_the_paper(tmp_path):
    claims = '[[claim]]\nid = "a"\nshow = "1 < 2"\n[[claim]]\nid = "b"\nshow = "2 < 1"\n'
    for extensions, apart in (("b", True), ("a", False)):
        (path := tmp_path / "paper.toml").write_text(f'[paper]\ntitle = "T"\nextensions = "{extensions}"\n{claims}')
        assert ("Nothing that the paper says is refuted" in verify.report(verify.audit(path, points=10))) == apart
