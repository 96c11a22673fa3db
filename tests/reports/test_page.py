import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import verify
from verify.certificate.model import Inputs, Verdict
from verify.claims.evidence import Sample
from verify.errors import InputError
from verify.kernel.proof import Basis
from verify.paper import bundled
from verify.render.wording import eval_line
from verify.reports.evidence import difference
from verify.reports.templating import MAX_ROWS

RELEASED = Path(__file__).parents[1] / "data" / "released"


def tags_besides_plots(page):
    return {tag for tag, attributes in page.elements if not attributes.get("src", "").startswith("data:image/svg+xml,")}


def test_a_users_text_stays_text_exactly_as_written(mine, page_of):
    page, first = page_of(mine), mine.results[0]
    for written in (first.id, first.title, first.note, first.section, first.proof.steps[0].why, *mine.unstated):
        assert written in page.text
    assert tags_besides_plots(page).isdisjoint({"script", "img", "hr", "u", "em"})


def test_a_users_page_names_neither_the_papers_authors_nor_their_folders(mine, page_of):
    text = page_of(mine).text
    assert "mine.toml" in text
    assert "private-folder" not in text
    assert "K. Wang" not in text
    assert "arXiv" not in text


def test_text_stays_text_in_a_certificate_that_passes_for_the_papers(mine, page_of):
    page = page_of(replace(mine, inputs=Inputs(only=("<script>",), set={"<hr>": "<img>"})))
    assert tags_besides_plots(page).isdisjoint({"script", "img", "hr", "u", "em"})


def test_a_refuted_claim_is_on_the_first_screen_with_its_counterexample_below(mine, page_of):
    first_screen, _, rest = page_of(mine).text.partition("Unfold every proof")
    assert "1 refuted extension.wrong: it fails at x = " in first_screen
    assert "1 undefined root: " in first_screen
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


def test_an_audit_alone_gets_the_crossovers_and_says_where_they_come_from(mine, page_of):
    text = page_of(replace(mine, inputs=Inputs())).text
    assert "790867" in text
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
    assert f"{factor.lower}≤t≤{factor.upper}" in page_of(certificate).text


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
    assert certificate.lemmas and "<b>Lemma 1</b>" in html and ">Lemmas</h2>" not in html
    assert not any(key in html for key in certificate.lemmas)


def part(html, id, end):
    """The text from the element with this id to the next closing tag `end`."""
    inside = html.partition(f'id="{id}"')[2].partition(">")[2].partition(f"</{end}>")[0]
    return " ".join(re.sub(r"<[^>]*>", "", inside).split())


def test_the_first_screen_names_what_is_not_proved_and_what_was_found(committed, whole):
    unproved = part(whole, "unproved", "section")
    assert all(r.id in unproved for r in committed[0].results if r.verdict != "proved")
    assert "misses the minimum in 25 of 440 fits" in part(whole, "against", "section")
    assert "seed" not in whole.partition("<header>")[2].partition("</header>")[0]
    assert "Constants to 50 digits" in part(whole, "contents", "nav")
    assert 'href="https://arxiv.org/abs/2609.23688v1"' in whole
    assert "pip install . rampcert recheck CERTIFICATE-1.json" in part(whole, "certificates", "section")


def test_every_link_of_the_whole_report_has_one_target(whole):
    ids = re.findall(r' id="([^"]*)"', whole)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]*)"', whole)) <= set(ids)


@pytest.mark.parametrize("name", ["own", "paper", "sharp", "table", "labelled"])
def test_a_released_certificate_has_a_page_whose_links_lead_somewhere(name, page_of):
    page = page_of(RELEASED / f"{name}.json")
    assert {link[1:] for link in page.values("href") if link.startswith("#")} <= set(page.values("id"))
    assert "exact checker" not in page.text


def test_no_formula_of_the_paper_is_left_as_it_was_typed(whole):
    words = re.sub(r"(?s)<(style|pre|math)\b.*?</\1>|<a class=.id.*?</a>|<img [^\n]*", " ", whole)
    words = re.sub(r"<[^>]*>", " ", words)
    assert re.findall(r"\S*(?:\w_\w|\^|\b(?:sqrt|at)\(|&[lg]t;=|==|\w\*\w)\S*", words) == []
    assert r"_rademacher" not in whole


def test_the_cited_theorems_have_their_arithmetic_done(whole):
    cited = part(whole, "r1-theorem-5.1", "article").partition("Cited for the class")[2].partition("Outside")[0]
    assert "8/3" in cited
    assert "+0" not in cited and "1/1" not in cited


def test_a_symbol_is_explained_with_its_claim_and_in_its_setting(whole):
    assert "the cost of the tail, for each unit" in part(whole, "r1-theorem-3.1.deletion", "article")
    general = whole.partition('id="setting-general"')[2].partition("<h3")[0]
    assert "The data have a head" in general and "the mean margin without attack" in general


def test_a_strangers_names_do_not_get_the_papers_meanings(claim_file, page_of):
    claim = 'real = ["gamma", "nu", "v"]\nassume = ["gamma > 0", "v > 0"]\nshow = "Phi(nu) + v + gamma > 0"'
    text = page_of(verify.audit(claim_file(claim), points=10)).text
    assert "standard normal distribution function" in text
    assert "ramp loss" not in text


@pytest.mark.parametrize(
    ("basis", "words"), [(Basis.EXACT, "the exact checker"), (Basis.SOLVER, "the solver z3"), (None, "a solver")]
)
def test_it_says_what_checked_a_proof(mine, page_of, basis, words):
    first = mine.results[0]
    text = page_of(replace(mine, results=(replace(first, proof=replace(first.proof, basis=basis)),))).text
    assert f"Checked by{words}" in text and f"Proofs were checked by {words}" in text
    assert ("exact checker" in text) == (basis is Basis.EXACT)


def test_a_vacuous_proof_does_not_say_that_the_conclusion_follows(claim_file, page_of):
    claim = 'real = ["x"]\nassume = ["x > 1", "x < 0"]\nshow = "x > 5"\nproof = [{ have = "x > 6" }]'
    text = page_of(verify.audit(claim_file(claim), points=10)).text
    assert "contradict each other" in text
    assert "The conclusion follows" not in text and "Checked by" not in text


def test_the_difference_of_the_sides():
    assert difference(Sample({}, "x < y", "1." + "0" * 99 + "1", "1." + "0" * 99 + "3")) == "-2.00e-100"
    assert difference(Sample({}, "x <= y", "1/3", "1/3")) == "0"


def test_a_claim_about_fixed_numbers_shows_no_point(whole):
    claim = part(whole, "r1-deletion-counterexample", "article")
    assert "Tightest" not in claim and "Random In " in claim
    assert "Left minus right is about" in claim


def test_the_experiments_are_told_in_words(whole):
    text = part(whole, "s3", "section")
    assert "Table 1 is the sweep of the sample size. Of its 80 robust-ramp fits, 80 are certified" in text
    assert "A gap is closed if" in text and "Mean of Corollary 1" in text
    assert "excess-over-cbtail-n8192" not in text


def test_the_graph_has_a_legend(whole):
    assert "proved conditional a cited theorem" in part(whole, "rests-1", "figure")


ESTIMATED_LIMIT = """
[[claim]]
id = "square"
real = ["x"]
show = "x^2 + 1 >= 2*x"
proof = [{ have = "(x - 1)^2 >= 0" }]

[[claim]]
id = "shifted"
real = ["y"]
show = "y^2 + 2 > 2*y"
proof = [{ use = "square", at = { x = "y" } }]

[[claim]]
id = "compound"
real = ["a"]
assume = ["0 < a < 1"]
show = "limit((1 + a/n)^n, n) == exp(a)"
"""


@pytest.mark.slow
def test_a_claim_with_an_estimated_limit_is_named_as_unproved_and_is_in_the_graph(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text(ESTIMATED_LIMIT)
    html = verify.report(verify.audit(path, points=50))
    assert "compound: a limit in the statement is only estimated" in part(html, "unproved", "section")
    graph = part(html, "rests-1", "figure")
    assert "proved tested a cited theorem" in graph and "compound" in graph


def test_a_manuscripts_wrong_number_is_named_by_file_and_line(tmp_path, page_of):
    manuscript = tmp_path / "paper.tex"
    manuscript.write_text("\\begin{document}\n\\rampcert{sqrt(2)}{1.41}\n\\rampcert{sqrt(3)}{1.74}\n\\end{document}\n")
    text = page_of(verify.audit(manuscript)).text
    assert "its value is 1.732050808, but paper.tex:3 has 1.74" in text
    assert "paper.tex:2" in text
    assert tmp_path.name not in text


@pytest.mark.parametrize(("id", "change"), [("extension.wrong", {}), ("root", {}), ("shifted", {"proof": None})])
def test_a_verdict_that_its_own_record_contradicts_is_refused(mine, id, change):
    edited = tuple(replace(r, verdict=Verdict.PROVED, **change) if r.id == id else r for r in mine.results)
    with pytest.raises(InputError, match=f"the verdict on '{id}' is proved, but .* was it edited"):
        verify.report(replace(mine, results=edited))
