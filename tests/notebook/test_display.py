import copy
import pickle
import sys
from html.parser import HTMLParser
from pathlib import Path

import nbclient
import nbformat
import pytest
from IPython.lib.pretty import pretty
from msgspec import structs

import verify

ROOT = Path(__file__).parents[2]
TEXT = "<script>alert(1)</script><img src=//x>"
CLAIMS = [
    {"id": "true" + TEXT, "title": TEXT, "note": TEXT, "real": "x", "show": "x^2 + 1 >= 2*x"},
    {"id": "false", "real": "x", "assume": "x > 0", "show": "x^2 >= x"},
    {"id": "irrational", "real": "x", "show": "x^2 != 2"},
    {"id": "undefined", "real": "x", "show": "1/x != 0"},
    {"id": "pinned", "setting": "isotropic", "assume": "n == 8192", "value": "G_n", "printed": "0.2"},
    {"id": "cited", "cited": TEXT, "real": "x", "show": "exp(x) > 0"},
]


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.attributes, self.text, self.html = set(), set(), "", shown._repr_html_()
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(key for key, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def audit():
    return verify.audit(claims=CLAIMS, points=100)


@pytest.fixture(scope="module")
def reference():
    return verify.load(ROOT / "certificates/reference.json")


@pytest.fixture(scope="module")
def objects(audit, reference, tmp_path_factory):
    table = verify.table("sqrt(z)", rows=[{"z": z, TEXT: TEXT} for z in range(-1, 999)], labels=TEXT)
    forged = structs.replace(audit, results=(structs.replace(audit.results[1], verdict=verify.Verdict.PROVED),))
    return [
        *(audit, *audit.results, reference, *reference.results, reference.constants),
        *(table, table.results[0], table.results[0].table),
        *(verify.explain(claim["id"], claims=CLAIMS) for claim in CLAIMS[::5]),
        *(verify.recheck(audit), verify.recheck(forged), verify.diff(audit, reference)),
        verify.export(audit, coq=tmp_path_factory.mktemp("coq")),
        verify.sharp("corollary-1", digits=3, factor_only=True),
        verify.evaluate(["kappa", "1/3"]),
    ]


def test_all_is_short_and_inert(objects):
    for shown in objects:
        assert len(repr(shown)) < 200
        assert pretty(shown).split() == repr(shown).split()
        page = Page(shown)
        assert len(page.html) < 100_000
        assert page.tags.isdisjoint({"script", "img", "link", "a", "iframe"})
        assert page.attributes.isdisjoint({"src", "href"})
        assert "cannot be shown" not in page.text


def test_an_audit_says_what_is_wrong_and_where(audit):
    assert repr(audit).startswith("<Certificate of audit: 1 proved, 1 tested, 3 refuted, 1 undefined; see 'false', ")
    point = audit.results[1].counterexample.point["x"]
    assert repr(audit.results[1]) == f"<Result 'false': refuted at x = {point}>"
    page = Page(audit)
    assert "math" in page.tags
    for words in (TEXT, "Fails at", point, verify.evaluate("G_n", set={"n": 8192}, digits=20), "8192", "not a proof"):
        assert words in page.text


def test_any_number_of_results_is_short_and_hides_no_refutation(audit):
    proved = (structs.replace(audit.results[0], id=f"{i}{'x' * 5000}") for i in range(2000))
    many = structs.replace(audit, results=(*proved, audit.results[1]))
    assert repr(many) == "<Certificate of audit: 2000 proved, 1 refuted; see 'false'>"
    assert len(repr(many.results[0])) < 120
    page = Page(many)
    assert "Fails at" in page.text
    assert "1,976 more" in page.text
    assert len(page.html) < 100_000


def test_a_long_table_shows_its_ends_and_marks_what_it_shortens():
    text = Page(verify.table(["1/z", "z*pi"], vary={"z": range(1000)}, digits=500)).text
    for words in ("undefined", "999", "1,000 rows", "1/3", "≈ " + verify.evaluate("pi", digits=60)):
        assert words in text
    assert verify.evaluate("pi", digits=70)[:65] not in text


def test_a_rejection_is_not_shown_as_confirmed(objects):
    good, bad = (shown for shown in objects if type(shown).__name__ == "Recheck")
    assert repr(good).startswith("<Recheck: confirmed")
    assert repr(bad).startswith("<Recheck: rejected")
    assert bad.faults[0].message in Page(bad).text


def test_an_explanation_has_its_proof_typeset_and_in_full():
    explanation = verify.explain("theorem-3.1.deletion")
    assert "By the mean value theorem" in str(explanation)
    assert Page(explanation).text.count("By the mean value theorem") == 2


def test_values_and_reports_are_still_text(audit):
    assert type(verify.evaluate("kappa")) is str
    value = verify.evaluate(["kappa"], digits=6)
    assert (value, repr(value)) == (["0.0862773"], "['0.0862773']")
    assert "κ ≈ 0.0862773" in Page(value).text.replace("𝜅", "κ")
    assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    value[0] = "1"
    assert "≈" not in Page(value).text
    report = verify.report(audit)
    assert len(repr(report)) < 60
    assert f"{report}".lower().startswith("<!doctype")


def test_an_audit_as_a_frame(audit):
    frame = audit.to_pandas()
    assert list(frame.verdict) == [result.verdict for result in audit.results]
    assert frame.counterexample["false"] == audit.results[1].counterexample.point
    assert frame.value["pinned"] == verify.evaluate("G_n", set={"n": 8192}, digits=20)
    with pytest.raises(verify.InputError, match="has no tables"):
        audit.to_pandas("false")


def test_a_table_as_a_frame(monkeypatch):
    table = verify.table("1/z", vary={"z": [2, 4]}, digits=3)
    assert table.to_pandas().to_dict("list") == {"z": [2, 4], "1/z": [0.5, 0.25]}
    with pytest.raises(verify.InputError, match="wrong type"):
        table.to_pandas([])
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(verify.InputError, match=r"rampcert\[pandas\]"):
        table.to_pandas()


@pytest.mark.slow
def test_the_appendix_the_experiments_and_a_probabilistic_claim():
    appendix, experiments = verify.table(digits=10), verify.experiments(settings=[0], repetitions=2)
    for shown in (appendix, *appendix.results, experiments, *experiments.results, verify.explain("lemma-3")):
        assert len(repr(shown)) < 300
        assert "cannot be shown" not in Page(shown).text
    with pytest.raises(verify.InputError, match="pass the id"):
        appendix.to_pandas()
    assert all(len(appendix.to_pandas(result.id)) == len(result.table.rows) for result in appendix.results)
    assert len(experiments.to_pandas()) == len(experiments.results)


@pytest.mark.slow
def test_the_notebook_runs_and_gives_what_it_shows(tmp_path):
    def outputs(notebook):
        """Apart from DataFrames, whose layout is pandas' own."""
        cells = (cell for cell in notebook.cells if cell.cell_type == "code" and "to_pandas" not in cell.source)
        return [(output.data["text/plain"], "text/html" in output.data) for cell in cells for output in cell.outputs]

    notebook = nbformat.read(ROOT / "examples/notebook.ipynb", as_version=4)
    shown = outputs(notebook)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    assert outputs(notebook) == shown
    assert len(shown) == 6


def test_the_formulas_in_a_threshold_are_typeset():
    appendix = verify.load(ROOT / "certificates/appendix.json")
    table = next(result.table for result in appendix.results if result.id == "appendix.useful")
    row = structs.replace(table.rows[0], title="the first `n^2`")
    assert "`" not in Page(structs.replace(table, rows=(row,))).text
