import pytest
from msgspec.structs import replace

import verify
from verify.certificate.model import Inputs
from verify.claims.evidence import Sample
from verify.paper import bundled
from verify.render.wording import eval_line
from verify.reports.templating import MAX_ROWS


def test_a_users_text_stays_text_exactly_as_written(mine, page_of):
    page, first = page_of(mine), mine.results[0]
    for written in (first.id, first.title, first.note, first.section, first.proof.steps[0].why, *mine.unstated):
        assert written in page.text
    assert {tag for tag, _ in page.elements}.isdisjoint({"script", "img", "hr", "u", "em"})


def test_a_users_page_names_neither_the_papers_authors_nor_their_folders(mine, page_of):
    text = page_of(mine).text
    assert "mine.toml" in text
    assert "private-folder" not in text
    assert "K. Wang" not in text


def test_text_stays_text_in_a_certificate_that_passes_for_the_papers(mine, page_of):
    page = page_of(replace(mine, inputs=Inputs(only=("<script>",), set={"<hr>": "<img>"})))
    assert {tag for tag, _ in page.elements}.isdisjoint({"script", "img", "hr", "u", "em"})


def test_a_refuted_claim_is_on_the_first_screen_with_its_counterexample_below(mine, page_of):
    first_screen, _, rest = page_of(mine).text.partition("Unfold every proof")
    assert "refuted extension.wrong" in first_screen
    assert "undefined root" in first_screen
    assert "without rechecking" in first_screen
    assert eval_line(mine.results[2], bundled()) in rest


def test_every_link_has_one_target(mine, page_of):
    page = page_of([mine, replace(mine, inputs=replace(mine.inputs, seed=1))])
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.values("href") if link != "data:,"} <= set(ids)


def test_a_certificate_that_is_given_twice_counts_once(mine):
    assert verify.report([mine, mine]) == verify.report(mine)


def test_the_whole_report_has_every_claim_and_picture(committed, whole):
    for result in committed[0].results:
        assert f'id="r1-{result.id}"' in whole
    for picture in ("rests-1", "margins-1", "agreement-1", "bounds-2"):
        assert f'<figure id="{picture}"' in whole
    assert whole.count("redrawn</h3>") == 3
    assert len(whole.encode()) < 2_500_000


def test_a_replaced_definition_is_shown_with_the_claim(page_of):
    text = page_of(verify.audit(only="printed.c-b", set={"c_b": "12345*kappa"})).text
    assert "The claim is refuted" in text
    assert "no verdict on arXiv" in text
    assert "cb := 12345κ" in text


def test_an_audit_alone_gets_the_crossovers_and_says_where_they_come_from(stated, page_of):
    whole = stated()
    text = page_of(replace(whole, results=whole.results[:1])).text
    assert "790,867" in text
    assert "not in the certificate" in text


def test_a_long_table_is_cut_short_and_says_so(page_of):
    certificate = verify.table("1/n", vary={"n": range(1, MAX_ROWS + 2)}, digits=30)
    rows, text = certificate.results[0].table.rows, page_of(certificate).text
    assert rows[MAX_ROWS - 2].cells[0].rounded in text
    assert rows[MAX_ROWS].cells[0].rounded not in text
    assert f"first {MAX_ROWS} of {MAX_ROWS + 1} rows" in text


def test_a_sharp_certificate_shows_its_bounds(page_of):
    certificate = verify.sharp("corollary-1", digits=3, factor_only=True)
    factor = certificate.results[0].factor
    assert f"{factor.lower} <= t <= {factor.upper}" in page_of(certificate).text


def test_an_edited_certificate_is_refused_by_name(mine):
    edited = replace(mine.results[2], counterexample=Sample({"x": "1"}, "x >", "1", "2"))
    with pytest.raises(verify.InputError, match="certificate 1: cannot read the formula"):
        verify.report(replace(mine, results=(edited,)))


def test_lemmas_in_a_circle_are_refused(mine):
    first, second = mine.results[:2]
    loop = replace(first.proof, steps=(replace(second.proof.steps[0], use=second.id),))
    with pytest.raises(verify.InputError, match="do not fit together"):
        verify.report(replace(mine, results=(replace(first, proof=loop), second)))


def test_a_certificate_without_results_is_refused(mine):
    with pytest.raises(verify.InputError, match="no results"):
        verify.report(replace(mine, results=()))


def test_found_lemmas_stand_with_their_proof_and_have_no_ids(claim_file):
    certificate = verify.audit(claim_file('real = ["x"]\nshow = "cosh(x) <= exp(x^2/2)"'), points=10)
    html = verify.report(certificate)
    assert certificate.lemmas and "<b>Lemma 1</b>" in html and "<h2>Lemmas</h2>" not in html
    assert not any(key in html for key in certificate.lemmas)
