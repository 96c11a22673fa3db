"""Nothing may be counted, or read, as proved in Coq unless it is."""

import re
from pathlib import Path

import pytest
from msgspec import structs

import verify
from verify.certificate.model import Verdict
from verify.certificate.recheck.remarks import Recheck
from verify.formula.tree import FALSE
from verify.render.findings import recheck_lines

CLAIMS = """
[[claim]]
id = "square"
real = ["x"]
show = "x^2 >= 0"

[[claim]]
id = "trusted"
cited = "A book"
real = ["x"]
assume = ["x > 0"]
show = "log(1 + x) <= x/sqrt(1 + x)"

[[claim]]
id = "follows"
real = ["y"]
assume = ["y > 0"]
show = "log(1 + y)*sqrt(1 + y) <= y"
proof = [{ use = "trusted", at = { x = "y" } }]
"""


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "mine.toml"
    path.write_text(CLAIMS)
    return verify.audit(path, points=20)


def changed(audit, id, **fields):
    return structs.replace(
        audit, results=tuple(structs.replace(r, **fields) if r.id == id else r for r in audit.results)
    )


def restated(audit, **fields):
    return changed(audit, "square", statement=structs.replace(audit.results[0].statement, **fields))


def test_a_true_result_does_not_vouch_for_a_false_one_of_the_same_id(audit, tmp_path):
    results = (restated(audit, show="x^2 < 0").results[0], *audit.results)
    with pytest.raises(verify.InputError, match="several results with the id 'square'"):
        verify.export(structs.replace(audit, results=results), coq=tmp_path)


def test_a_result_that_rests_on_a_citation_is_not_passed_as_proved(audit, tmp_path):
    found = verify.export(changed(audit, "follows", verdict=Verdict.PROVED), coq=tmp_path)
    assert list(found.theorems) == ["square"]
    assert "rests on what it cites" in found.left_out["follows"]


def test_conditional_results_are_listed_apart(audit, tmp_path):
    lines = list(recheck_lines(Recheck((), (), (), (), verify.export(audit, coq=tmp_path))))
    assert lines[1:3] == ["  square", "  given what they cite: follows"]


def test_a_result_without_a_statement_is_counted_as_left_out(audit, tmp_path):
    assert list(verify.export(changed(audit, "square", statement=None), coq=tmp_path).left_out) == ["square"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"show": "x + 1"}, "where a condition"),
        ({"show": "y > 0"}, "unknown name 'y'"),
        ({"integer": ("n",)}, "unknown name 'n'"),
        ({"define": {"x": "1"}}, "given twice"),
    ],
)
def test_a_malformed_statement_stays_out_of_coq(audit, tmp_path, fields, reason):
    found = verify.export(restated(audit, **fields), coq=tmp_path)
    assert reason in found.left_out["square"]
    assert "square" not in (tmp_path / "Statements.v").read_text("utf-8")


@pytest.mark.parametrize(
    "show",
    [
        "1/0 == 0",
        "sqrt(x) >= 0",
        "log(0) == 0",
        "(-8)^(1/3) == 0",
        "where(1, False) == 1",
        "limit(n, n)*0 == 0",
        "at(diff(abs(x), x), x=0)*0 == 0",
    ],
)
def test_what_is_true_only_of_total_functions_has_no_theorem(audit, tmp_path, show):
    forged = restated(audit, show=show)
    for one in (forged, changed(forged, "square", proof=None)):
        assert "square" in verify.export(one, coq=tmp_path).left_out


def test_a_statement_without_a_theorem_is_marked_where_it_is_read(audit, tmp_path):
    verify.export(audit, coq=tmp_path)
    assert not any("NOT PROVED" in path.read_text("utf-8") for path in tmp_path.glob("*.v"))
    assert list(verify.export(restated(audit, show="x^2 < 0"), coq=tmp_path).left_out) == ["square"]
    for name in ("Statements.v", "Theorems.v"):
        assert re.findall(r"NOT PROVED HERE\. (\w+)", (tmp_path / name).read_text("utf-8")) == ["square"]


def test_a_probabilistic_statement_says_what_it_takes_on_trust(tmp_path):
    reference = verify.load(Path(__file__).parents[2] / "certificates/reference.json")
    [result] = (one for one in reference.results if one.id == "eq-18")
    verify.export(structs.replace(reference, results=(result,)), coq=tmp_path)
    stated = " ".join((tmp_path / "Statements.v").read_text("utf-8").split())
    assert {*re.findall(r"last hypotheses come from (.*?) \*\)", stated)[0].split(", ")} == {*result.rests_on}


def test_a_claim_file_is_not_passed_off_as_the_paper(audit, tmp_path):
    verify.export(structs.replace(audit, inputs=structs.replace(audit.inputs, set={"c_b": "0"})), coq=tmp_path)
    assert "(* mine.toml, --set c_b=0, on top of: " in (tmp_path / "Statements.v").read_text("utf-8")


@pytest.mark.coq
def test_the_environment_cannot_make_make_skip_coq(refusals, monkeypatch):
    monkeypatch.setenv("GNUMAKEFLAGS", "--touch")
    assert list(refusals([(FALSE, lambda known: "I", [])])) == [0]


@pytest.mark.coq
def test_an_id_never_hides_a_name_that_statements_use(confirmed):
    ids = ["PI", "power", "integer", "True", "point", "here", "limit", "sum", "Derive"]
    claims = [f'id = "{id}"\nreal = ["x"]\nshow = "x^2 >= 0"' for id in ids]
    claims += [
        'id = "user"\nreal = ["x"]\ninteger = ["n"]\nassume = ["n > 0"]\nshow = "pi*2^x*n > 0 and True"',
        'id = "Import"\nreal = ["Eval"]\ndefine = { d = "Eval" }\nshow = "d^2 >= 0"',
        'id = "p"\nreal = ["Build_point"]\ndefine = { d = "Build_point^2" }\nshow = "d + ramp(1, d) >= 0"',
    ]
    assert confirmed("".join(f"[[claim]]\n{claim}\n" for claim in claims)) == {*ids, "user", "Import", "p"}


@pytest.mark.coq
def test_a_function_of_the_paper_may_occur_only_in_a_lemma(confirmed, tmp_path):
    (tmp_path / "two.toml").write_text("""
        [[claim]]
        id = "lemma"
        real = ["x"]
        show = "ramp(1, x)*0 + x^2 >= 0"
        [[claim]]
        id = "user"
        real = ["y"]
        show = "y^2 + 1 > 0"
        proof = [{ use = "lemma", at = { x = "y" } }]
        """)
    audit = verify.audit(tmp_path / "two.toml", points=20)
    assert confirmed(structs.replace(audit, results=audit.results[1:])) == {"user"}
