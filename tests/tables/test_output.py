import csv
import io
import json
import re
import shutil
import subprocess

import pytest

import verify

LABELS = ["=1+1", r"a|b & 5% \input{x} <i>_#$^~", "γ naïve 日本", "W" * 120]


@pytest.fixture(scope="module")
def certificate():
    rows = [{"note": label, "m": m} for label, m in zip(LABELS, (2, "0.5", 30, "sqrt(5)"), strict=True)]
    return verify.table(["kappa", "-1e9*c_b"], rows=rows)


@pytest.fixture(scope="module")
def appendix():
    return verify.table()


def digits_in(certificate):
    return [cell.rounded for row in certificate.results[0].table.rows for cell in row.cells if not cell.mark]


def test_csv_has_the_inputs_and_then_a_column_for_each_formula(certificate):
    header, *rows = csv.reader(io.StringIO(verify.format_tables(certificate, "csv")))
    assert header == ["note", "m", "kappa", "-1e9*c_b"]
    assert [row[0] for row in rows] == ["'=1+1", *LABELS[1:]]
    assert rows[1][2].startswith("outside hypotheses: kappa needs")
    assert [entry for row in (rows[0], *rows[2:]) for entry in row[2:]] == digits_in(certificate)


def test_json_has_digits_as_strings_and_marks_as_objects(certificate):
    [table] = json.loads(verify.format_tables(certificate, "json"))["tables"]
    assert [row["note"] for row in table["rows"]] == LABELS
    assert table["rows"][0]["kappa"] == digits_in(certificate)[0]
    assert table["rows"][1]["kappa"]["mark"] == "outside hypotheses"


def test_json_keeps_a_column_that_shares_its_name_with_a_formula():
    [table] = json.loads(verify.format_tables(verify.table("n", vary={"n": [512]}, digits=2), "json"))["tables"]
    assert table["rows"] == [{"n (given)": "512", "n": "5.1e2"}]


def test_latex_joins_an_accent_to_its_letter():
    certificate = verify.table("kappa", rows=[{"note": "cafe\u0301", "m": 2}])
    assert r"caf\'{e}" in verify.format_tables(certificate)


def test_markdown_has_the_same_digits_and_keeps_its_columns(certificate):
    lines = [line for line in verify.format_tables(certificate, "markdown").splitlines() if line.startswith("|")]
    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in lines[2:]]
    assert [entry.strip() for row in (rows[0], *rows[2:]) for entry in row[2:]] == digits_in(certificate)
    assert r"\<i\>" in rows[1][0]


def test_latex_has_the_same_digits_and_keeps_text_as_text(certificate):
    source = verify.format_tables(certificate)
    ungrouped = re.sub(r"\{\\times\}\\,10\^\{(-?\d+)\}", r"e\1", source.replace(r"\,\allowbreak ", ""))
    assert all(f"{digits}$" in ungrouped for digits in digits_in(certificate))
    assert r"$\kappa$ needs the hypothesis $B\,d > \gamma/2$" in source
    assert r"\input" not in source
    assert source.isascii()


def test_the_appendix_is_one_rectangular_csv(appendix):
    rows = list(csv.DictReader(io.StringIO(verify.format_tables(appendix, "csv")), strict=True))
    assert all(None not in (*row, *row.values()) for row in rows)
    values = {row["quantity"]: row["value"] for row in rows if not row["given"]}
    assert (values["kappa"], values["first n with G_n < 1"]) == (verify.evaluate("kappa"), "157")


def test_every_table_of_the_appendix_has_its_own_label(appendix):
    labels = re.findall(r"\\label\{(.*?)\}", verify.format_tables(appendix))
    assert len(set(labels)) == len(appendix.results)


def test_a_caption_gives_the_parameters_that_matter():
    certificate = verify.table("T", vary={"k": [8]}, set={"m": 3, "n": 7}, digits=3)
    [table] = json.loads(verify.format_tables(certificate, "json"))["tables"]
    assert "Parameters: `r == 1`, `sigma == 1`, `m == 3`, `tau == 0.15`." in table["caption"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
@pytest.mark.parametrize("standalone", [True, False])
def test_latex_compiles_without_an_overfull_line(tmp_path, certificate, appendix, standalone):
    source = verify.format_tables(appendix, standalone=standalone)
    if not standalone:  # on the narrow line of a plain article
        others = [
            certificate,
            verify.table(["kappa", "G_n"], vary={"m": "0,2"}, digits=6),
            verify.table("z" * 80, vary={"z" * 80: [1]}, digits=3),
            verify.table("G_n", rows=[{"note": "\\" + "directory" * 9, "n": 512}], digits=3),
            verify.table(["pi", "exp(1e70)", "+".join(["kappa"] * 40)], digits=1200),
        ]
        preamble = r"\documentclass{article}\usepackage{amsmath,array,booktabs,longtable}\begin{document}"
        source = "\n".join([preamble, source, *map(verify.format_tables, others), r"\end{document}"])
    (tmp_path / "a.tex").write_text(source, encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "a.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert b"Overfull" not in (tmp_path / "a.log").read_bytes()


def test_csv_quotes_only_what_needs_it_in_each_batch_of_rows(monkeypatch):
    monkeypatch.setattr("verify.tables.output.formats.BATCH", 2)
    rows = {"note": ["a", "=b", "c,d", "e", "f", "g", "h"], "x": [1, 2, 4, 5, 0, 8, 10]}
    lines = verify.format_tables(verify.table("1/x", rows=rows, digits=2), "csv").split("\n")
    assert lines[:5] == ["note,x,1/x", "a,1,1.0", "'=b,2,0.50", '"c,d",4,0.25', "e,5,0.20"]
    assert lines[5].startswith("f,0,undefined: ")
    assert lines[6:] == ["g,8,0.12", "h,10,0.10", ""]


def test_a_certificate_too_long_to_indent_opens_and_can_be_replaced(monkeypatch, tmp_path):
    monkeypatch.setattr("verify.certificate.storage.MAX_INDENTED", 100)
    certificate = verify.table("sqrt(x)", vary={"x": "2,3"})
    path = verify.save(certificate, verify.save(certificate, tmp_path / "table.json"))
    assert b"\n" not in path.read_bytes()
    assert verify.load(path).results == certificate.results
