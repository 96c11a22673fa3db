import pytest
from msgspec.structs import replace
from tampering import GONE, edited

import verify
from verify.arithmetic.rounding import Enclosure
from verify.certificate.model import Verdict
from verify.tables.cells import Cell, Mark
from verify.tables.check import differences, faults

APPENDIX = """
[[table]]
id = "values"
formulas = ["kappa", "F(1, 1e-3*m, 1e-60)", "Phi(-1e20*m)"]
vary = { m = [2, 0.5], tau = ["m/4"] }

[[table]]
id = "printed"
printed = ["printed.g-n-512", "printed.count-fits"]

[[table]]
id = "first"
first = { useful = "G_n < 1" }
"""


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """As read back from a certificate, with the description gone."""
    folder = tmp_path_factory.mktemp("tables")
    (folder / "a.toml").write_text(APPENDIX)
    saved = verify.save(verify.table(appendix=folder / "a.toml", digits=10), folder / "a.json")
    (folder / "a.toml").unlink()
    return [result.table for result in verify.load(saved).results]


def with_first_row(table, **changes):
    return replace(table, rows=(replace(table.rows[0], **changes), *table.rows[1:]))


def found(table):
    return list(faults(table, Verdict.PROVED))


def test_honest_tables_are_confirmed(tables):
    assert list(map(found, tables)) == [[], [], []]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rounded": "0.08627731882"}, "rounds to 0.08627731883"),
        ({"rounded": "0.0862773188"}, "rounds to"),
        ({"stated": Enclosure("0.08627731883", "0.08627731884")}, "enclosure"),
        ({"offset": 0}, "both a value and an offset"),
        ({"stated": None}, "no enclosure"),
        ({"rounded": "", "stated": None, "mark": Mark.OUTSIDE}, "rounds to"),
    ],
)
def test_a_changed_cell_is_found(tables, changes, message):
    first, *rest = tables[0].rows[0].cells
    [fault] = found(with_first_row(tables[0], cells=(replace(first, **changes), *rest)))
    assert message in fault


def test_digits_for_a_row_outside_the_hypotheses_are_found(tables):
    assert "outside hypotheses" in found(with_first_row(tables[0], given=("0.5", "0")))[0]


def test_changed_inputs_definitions_and_shapes_are_found(tables):
    values, plan = tables[0], tables[0].plan
    doubled = {**plan.set, "v_max": "2"}
    assert found(replace(values, plan=replace(plan, set=doubled)))
    assert found(replace(values, digits=11))
    assert found(with_first_row(values, cells=()))
    assert found(with_first_row(values, given=("two", "0")))


def test_an_undecided_cell_cannot_pass_as_proved(tables):
    cells = (Cell(mark=Mark.UNDECIDED, reason="x"), *tables[0].rows[0].cells[1:])
    assert found(with_first_row(tables[0], cells=cells)) == ["its entries make it undecided, not proved"]


@pytest.mark.parametrize("changes", [{"printed": "0.553622"}, {"given": ("n == 128",)}, {"formula": "U_n_sphere"}])
def test_a_changed_printed_number_is_found(tables, changes):
    assert found(with_first_row(tables[1], **changes))


@pytest.mark.parametrize("changes", [{"first": 156}, {"first": 158}, {"through": 1000}, {"first": None}])
def test_a_changed_threshold_is_found(tables, changes):
    assert found(with_first_row(tables[2], **changes))


def test_differences_name_the_entry():
    old = verify.table("T", vary={"k": [8, 32]}, digits=3).results[0].table
    new = verify.table("T", vary={"k": [8]}, set={"m": 1}, digits=3).results[0].table
    assert list(differences(old, old)) == []
    assert list(differences(old, new)) == [("T at k = 8", "5.18", "2.18"), ("T at k = 32", "5.72", None)]


def test_a_label_that_hides_an_input_is_rejected(data):
    hiding = verify.load(data / "released/input-as-label.json")
    for files in ([], ["rows.csv"]):
        [fault] = verify.recheck(edited(hiding, {"inputs/files": files})).faults
        assert "row 2: the label tau hides an input" in fault.message
    for true in ("0.15", "second run"):
        assert verify.recheck(edited(hiding, {"results/0/table/rows/1/given": [true]})).ok


@pytest.mark.parametrize("label", ["tau", "d", "kappa"])
def test_a_label_that_bears_a_name_is_confirmed_only_if_the_table_says_so(label):
    certificate = verify.table("c_b", rows=[{"m": 2, label: 64}], labels=[label])
    found = verify.recheck(certificate)
    assert found.ok
    assert f"column {label} is only a label" in found.notices[0].message
    assert f"column {label} is only a label" in verify.format_tables(certificate, "markdown")
    assert not verify.recheck(edited(certificate, {"results/0/table/plan/namesakes": GONE})).ok


def test_a_released_table_with_such_labels_is_confirmed_with_notices(data):
    found = verify.recheck(data / "released" / "labelled.json")
    assert (found.ok, len(found.notices)) == (True, 2)


def test_a_long_table_has_the_same_values_in_brief_and_each_offset_is_checked(monkeypatch, tmp_path):
    def certificate():
        return verify.table(["exp(x)", "-sqrt(x)", "1/x"], vary={"x": "-30,0,0.3,2.302585,4,1e6"}, digits=5)

    def entries(table):
        return [(cell.rounded, cell.value, cell.mark) for row in table.rows for cell in row.cells]

    spelt_out = certificate().results[0].table
    assert all(cell.offset is None for row in spelt_out.rows for cell in row.cells)
    monkeypatch.setattr("verify.tables.run.BRIEF_DIGITS", 0)
    brief = verify.load(verify.save(certificate(), tmp_path / "brief.json")).results[0].table
    assert entries(brief) == entries(spelt_out)
    assert not [*faults(brief, Verdict.UNDEFINED), *differences(spelt_out, brief)]
    first, *rest = brief.rows[0].cells
    assert (first.rounded, first.stated, first.offset) == ("9.3576e-14", None, 2296)  # 9.35762296884e-14
    for offset in (2295, 2297, -2296, 10**30):
        changed = with_first_row(brief, cells=(replace(first, offset=offset), *rest))
        [fault] = faults(changed, Verdict.UNDEFINED)
        assert "enclosure" in fault
