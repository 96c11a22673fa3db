import pytest

import verify

CLEAN = [("0.5", "-1.25"), ("2", "1e-3")]


@pytest.fixture
def read(tmp_path):
    def table(content, formula="F(gamma, nu, 1)", **options):
        path = tmp_path / "rows.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return verify.table(formula, rows=path, digits=10, **options).results[0].table

    return table


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffgamma,nu\r\n0.5,-1.25\r\n2,1e-3\r\n",
        "gamma,nu\r0.5,-1.25\r2,1e-3",
        "gamma\tnu\n0.5\t-1.25\n2\t1e-3\n",
        "sep=;\ngamma;nu\n0,5;-1,25\n2;1e-3\n",
        ' gamma , "nu"\n\n 0.5 , −1.25\u00a0\n,\n2, "1e-3"\n,\n',
        'gamma,nu\n"0,5","-1,25"\n2,1e-3\n',
        "Sweep over gamma, nu\n\ngamma,nu\n0.5,-1.25\n2,1e-3\n",
        "Run,2026,,\n,,,\n,gamma,nu,\n,0.5,-1.25,\n,2,1e-3,\n",
        "gamma,nu\n0.5,-1.25,\n2,1e-3,\n",
        "Table 2: sweep at m=2, tau=0.15\ngamma,nu\n0.5,-1.25\n2,1e-3\n",
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(read, content):
    table = read(content)
    assert table == read("gamma,nu\n0.5,-1.25\n2,1e-3\n")
    assert [row.given for row in table.rows] == CLEAN


def test_labels_are_kept_and_change_nothing(read):
    table = read('run;gamma;c_b;nu;note\n"a; b";0,5;x;-1,25;1,5\n\x1b[31mred;2;y;1e-3\n')
    assert table.plan.labels == ("run", "c_b", "note")
    assert [row.given for row in table.rows] == [("a; b", "0.5", "x", "-1.25", "1,5"), ("red", "2", "y", "1e-3", "")]
    assert [row.cells for row in table.rows] == [row.cells for row in read("gamma,nu\n0.5,-1.25\n2,1e-3").rows]


def test_a_single_column_keeps_its_decimal_commas(read):
    assert [row.given for row in read("nu\n0,5\n1,125\n").rows] == [("0.5",), ("1.125",)]


@pytest.mark.parametrize("header", ["Gamma", "GAMMA", "Γ", r"$\gamma$", "gama", "gamma (width)", "gamma_1"])
def test_a_near_miss_is_never_a_label(read, header):
    with pytest.raises(verify.InputError, match="Did you mean 'gamma'"):
        read(f"{header},nu\n2,1\n")
    assert read(f"{header},nu\n2,1\n", labels=[header]).plan.labels == (header,)


@pytest.mark.parametrize(
    ("header", "meant"), [("N", "n"), ("R", "r"), ("epsilon", "eps"), ("esp", "eps"), ("tau max", "tau_max")]
)
def test_other_near_misses(read, header, meant):
    with pytest.raises(verify.InputError, match=f"Did you mean '{meant}'"):
        read(f"{header},m\n2,2\n", "A_n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gamma,nu\n0,5,1\n", "line 2 .*decimal comma"),
        ("nu,note\n0,5,\n", "line 2 .*decimal comma"),
        ("gamma,nu,\n0,5,1\n", "line 2 .*decimal comma"),
        ("gamma;nu\n1;1,024\n", "line 2, column nu: .*1.024 or 1024"),
        ("gamma;nu\n0,5;1.024\n", "line 2, column nu: .*1.024 or 1024"),
        ("n;nu\n1.000;1\n", "line 2, column n: .*1.000 or 1000"),
        ("gamma;nu\n1;1.250,5\n", "grouped digits"),
        ("gamma,nu\n1,1/2/2026\n", "a date"),
        ("gamma,nu\n1,(0.5)\n", "accounting"),
        ("gamma,nu\n1,1\n\n1,\n", "line 4, column nu: the entry is empty"),
        ("gamma,nu\n1,n/a\n", "line 2, column nu: 'n/a' is neither"),
        ("gamma,nu\n1,5%\n", "line 2, column nu"),
        ("nu,nu\n1,2\n", "twice"),
        ("gamma,2\nnu,m\n1,2\n", "line 1 gives 'gamma' above the header"),
        ("gamma = 2\nnu,m\n1,2\n", "line 1 gives 'gamma' above the header"),
        ("Sweep\nGamma:;2\nnu;m\n1;2\n", "line 2 gives 'gamma' above the header"),
        ("gamma,nu,note\n1,0.5,first\n1,0,5\n", "line 3 has a number among the text of 'note'"),
        ('gamma,nu,note\n1,1,"first\n2,1,second\n', "ends on line 3 holds whole rows"),
        ("gamma,nu\n1,1\ngamma,nu\n2,2\n", "line 3, column gamma: .*repeats the header"),
        ("n\tnu\n1.000\t1\n", "line 2, column n: .*1.000 or 1000"),
        ("gamma nu\n1 1\n", "is one column"),
        ("gamma,\N{GREEK CAPITAL LETTER NU}\n1,1\n", "Did you mean 'nu'"),
        ("gamma,nu\n", "no rows"),
        ("", "empty"),
        ("gamma,nu\n1,1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_what_could_be_misread_is_refused_by_name(read, content, message):
    with pytest.raises(verify.InputError, match=f"rows.csv: .*{message}"):
        read(content)


def test_a_file_without_a_header_is_refused(read):
    with pytest.raises(verify.InputError, match="no column is a name"):
        read("1,2\n3,4\n", "kappa")


def test_what_a_refusal_advises_is_then_accepted(read):
    assert read("gamma = 2\nnu\n1\n", set={"gamma": 2}).rows[0].cells == read("gamma,nu\n2,1\n").rows[0].cells
    assert read("gamma,nu,note\n1,0.5,first\n1,0,5\n", labels=["note"]).rows[1].given == ("1", "0", "5")


@pytest.mark.parametrize("notes", [("1", "2"), ("1", "0.5"), ("0.5", ""), ('"two\nlines"', "b")])
def test_numbered_labels_and_labels_of_two_lines_are_kept(read, notes):
    table = read("gamma,nu,note\n1,0,{}\n2,1,{}\n".format(*notes))
    assert [row.given[:2] for row in table.rows] == [("1", "0"), ("2", "1")]


def test_a_definition_in_greek_is_never_a_label(read):
    with pytest.raises(verify.InputError, match="--replace kappa"):
        read("m,κ\n3,0.1\n", "c_b")
    for spelling in ("κ", "kappa"):
        assert read("m,κ\n3,0.1\n", "c_b", replace=spelling) == read("m,kappa\n3,0.1\n", "c_b", replace="kappa")


def test_a_greek_column_reads_as_in_a_formula(read):
    plain = read("gamma,nu\n0.5,-1.25\n2,1e-3\n")
    assert read("γ,ν\n0.5,-1.25\n2,1e-3\n") == read("Sweep\nγ;ν\n0,5;-1,25\n2;1e-3\n") == plain
    assert (
        verify.table("F(gamma, nu, 1)", rows=[{"γ": g, "ν": n} for g, n in CLEAN], digits=10).results[0].table == plain
    )
    assert read("ε,α_1,ονομα\n2,3,a\n", "eps*α_1").plan.columns == ("eps", "alpha_1", "ονομα")
    assert read("γ,nu\n2,1\n", labels="γ").plan.labels == ("γ",)
    with pytest.raises(verify.InputError, match="'gamma' appears twice"):
        read("γ,gamma,nu\n1,2,3\n")


def test_an_appendix_may_have_greek_names(tmp_path):
    text = """
        define = {{ "{alpha}" = "2*{tau}" }}
        requires = {{ "{alpha}" = "tau < 0.15" }}
        [[table]]
        id = "values"
        formulas = ["alpha*gamma"]
        rows = [{{ "{gamma}" = 2 }}]
        vary = {{ "{tau}" = [0.1, 0.2] }}
        [[table]]
        id = "first"
        over = "{nu}"
        first = {{ large = "nu > 5" }}
    """
    found = []
    for names in (("α", "γ", "τ", "ν"), ("alpha", "gamma", "tau", "nu")):
        path = tmp_path / "appendix.toml"
        path.write_text(text.format(**dict(zip(("alpha", "gamma", "tau", "nu"), names, strict=True))), "utf-8")
        values, first = verify.table(appendix=path, digits=5).results
        found.append((values.table.plan.columns, values.table.rows, first.table.rows))
    assert found[0] == found[1]


def test_earlier_results_do_not_come_back_as_new_ones(read):
    with pytest.raises(verify.InputError, match="--label G_n"):
        read("n,G_n\n512,0.55\n", "G_n")
    assert read("n,G_n\n512,0.55\n", "G_n", labels=["G_n"]).rows[0].cells[0].rounded == "0.5536214306"


@pytest.mark.parametrize(("name", "meant"), [("Tau", "tau"), ("kapa", "kappa")])
def test_a_misspelt_varied_name_gets_its_hint_and_no_talk_of_labels(name, meant):
    with pytest.raises(verify.InputError, match=rf"Did you mean '{meant}'\?$"):
        verify.table("c_b", vary={name: [1]})


@pytest.mark.parametrize(
    ("content", "formula"),
    [("tau,d\n0.15,64", "c_b"), ("d\n64", "d*c_b"), ("d\nhigh", "c_b"), ("tau,d\nkappa,64", "tau")],
)
def test_a_column_does_not_replace_a_definition_inside_another_unasked(read, content, formula):
    with pytest.raises(verify.InputError, match=r"d = m - eps inside (c_b|kappa).*--replace d.*--label d"):
        read(content, formula)


def test_a_column_replaces_a_definition_that_is_only_mentioned_or_when_asked(read):
    assert read("d\n64\n", "2*d").rows[0].cells[0].rounded == "128.0000000"
    replaced = verify.evaluate("c_b", set={"d": 64}, digits=10)
    assert read("d\n64\n", "c_b", replace=["d"]).rows[0].cells[0].rounded == replaced
    assert read("d\n64\n", "c_b", labels=["d"]).rows[0].cells[0].rounded == "0.01078466485"
    with pytest.raises(verify.InputError, match="--replace d"):
        verify.table("c_b", rows=[{"d": 64}])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replace": ["d", "D"]}, "no such column"),
        ({"replace": "d", "labels": "d"}, "keep one"),
        ({"replace": ["d", "tau"]}, "no definition"),
        ({"replace": ["d", "T"]}, "no definition"),
    ],
)
def test_a_replacement_that_cannot_be_meant_is_refused(read, options, message):
    with pytest.raises(verify.InputError, match=message):
        read("tau,d,T\n1,2,3\n", "c_b", **options)
