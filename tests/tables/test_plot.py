import numpy as np
import pytest
from click.testing import CliRunner

import verify
from verify.cli.table import command
from verify.tables import run


def drawn(formulas, **options):
    figure = verify.plot_table(verify.table(formulas, **options))
    figure.draw_without_rendering()
    return figure


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_second_name_makes_curves_and_each_formula_a_panel():
    figure = drawn(["tau/n", "tau"], vary={"n": "8192:128:/4", "tau": "0.1,0.2"})
    upper, lower = figure.axes
    assert legend(figure) == [r"$\tau = 0.1$", r"$\tau = 0.2$"]
    assert upper.lines[1].get_xydata() == pytest.approx(np.array([[n, 0.2 / n] for n in (128, 512, 2048, 8192)]))
    assert (upper.get_xscale(), upper.get_yscale(), lower.get_yscale()) == ("log", "log", "linear")
    assert (upper.get_ylabel(), lower.get_xlabel()) == (r"$\tau/n$", "$n$")


def test_even_steps_get_a_linear_axis_and_an_undefined_cell_a_gap():
    [axes] = drawn("1/(z - 50)", vary={"z": "1:100"}).axes
    assert axes.get_xscale() == "linear"
    assert np.flatnonzero(np.isnan(axes.lines[0].get_ydata())).tolist() == [49]


@pytest.mark.parametrize(
    ("formula", "values", "cut_after"),
    [
        ("1/(z - 0.55)", "0:1:0.1", [0.5]),
        ("tan(z)", "0:5", [1, 4]),
        ("Gamma(z)", "-1.5:1.5", [-1.5, -0.5]),
        ("1/(z^2 - 2*z + 1)", "0:1.5:0.3", [0.9]),
        ("sqrt(z)/(z - 0.5)", "0:2", [0]),
        ("sqrt(z^2 - 1/4)", "-1,1", [-1]),
        ("integral(cos(z*t^2), t, 0, 1)/(z - 1.5)", "1,sqrt(2),2", [2**0.5]),
        ("sqrt(1 - z^2)", "-1:1", []),
        ("1/z if z > 1.5 else 1", "-1:3:2", []),
        ("sum(1/j, j, 1, z)", "1:3", []),
    ],
)
def test_no_line_crosses_a_place_without_a_value(formula, values, cut_after):
    x = drawn(formula, vary={"z": values}, digits=6).axes[0].lines[0].get_xdata()
    assert [*x[:-1][np.isnan(x[1:])]] == pytest.approx(cut_after)


def test_each_curve_has_its_own_poles():
    lines = drawn("z^j", vary={"z": "-3:3:2", "j": "-1:2"}).axes[0].lines
    assert [np.isnan(line.get_xdata()).sum() for line in lines] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("1/z", {"vary": {"z": "c,2*c"}, "set": {"c": 1}}),
        ("c/z", {"vary": {"z": "1,sqrt(2)"}, "set": {"c": 2}}),
        ("z/j + 1/z", {"vary": {"z": "1:2", "j": "0:1"}}),
        ("9^9^j/z", {"vary": {"z": "1:2", "j": "1,9"}}),
        ("A_n", {"vary": {"c_a": "c_a_scalar,0.1"}}),
        ("A_n", {"vary": {"n": "128,512", "k": "2*n"}}),
    ],
)
def test_the_search_for_poles_takes_any_table(formula, options):
    assert not np.isnan(drawn(formula, digits=6, **options).axes[0].lines[0].get_xdata()).any()


def test_one_tiny_value_does_not_make_the_axis_logarithmic():
    assert drawn("z^2", vary={"z": "1e-6,1:10"}).axes[0].get_ylim()[1] == pytest.approx(105)


def test_values_beyond_doubles_stand_at_their_ticks():
    [axes] = drawn("10^(-1000*z)", vary={"z": "0:5"}).axes
    ticks = {label.get_text(): label.get_position()[1] for label in axes.get_yticklabels()}
    assert axes.lines[0].get_ydata() == pytest.approx([ticks[f"$10^{{{-1000 * z}}}$"] for z in range(6)])


def test_values_that_differ_in_a_far_digit_count_from_an_offset():
    [axes] = drawn("1 + z", vary={"z": "0.1:0.1+2e-40:1e-40"}).axes
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[0, 0], [1, 1], [2, 2]]), abs=1e-6)
    assert axes.yaxis.get_offset_text().get_text() == r"$\times 10^{-40}\ +1.1$"


def test_a_label_names_its_curve_as_text():
    figure = drawn("z*y", rows={"z": [1, 2, 1, 2], "y": [1, 1, 2, 2], "run": [r"_$\bad$"] * 2 + ["5% 日"] * 2})
    assert legend(figure) == [r"_\$\bad\$", "5% [U+65E5]"]


def test_scattered_rows_are_not_joined():
    [axes] = drawn("z*y", rows={"z": [1, 2, 3], "y": [5, 4, 6]}).axes
    assert (axes.lines[0].get_linestyle(), axes.get_xlabel()) == ("None", "$z$ (also changing: $y$)")


def test_the_axis_is_a_later_name_if_the_first_would_leave_too_many_curves():
    [axes] = drawn("z*y", vary={"y": "1,2", "z": "1:30"}).axes
    assert (axes.get_xlabel(), len(axes.lines)) == ("$z$", 2)


@pytest.mark.parametrize(("name", "opening"), [("a.pdf", b"%PDF"), ("a.Svg", b"<?xml"), ("a.PNG", b"\x89PNG")])
def test_a_plot_is_reproducible_and_replaces_only_a_plot(tmp_path, name, opening):
    path = tmp_path / name
    arguments = ["G_n", "--vary", "n=8:32:*2", "--plot", str(path), "--certificate", str(tmp_path / "c.json")]
    assert CliRunner().invoke(command, arguments).exit_code == 0
    first = path.read_bytes()
    verify.plot_table(verify.load(tmp_path / "c.json"), path)
    assert path.read_bytes() == first and first.startswith(opening) and b"Type3" not in first
    path.write_bytes(foreign := first.replace(b"rampcert", b"somebody"))
    with pytest.raises(verify.InputError, match="not a rampcert figure"):
        verify.table("G_n", vary={"n": "8,16"}, plot=path)
    assert path.read_bytes() == foreign


@pytest.mark.parametrize(
    ("formulas", "vary", "name", "message"),
    [
        ("G_n", {"n": "8,16"}, "a.jpg", "must end in .pdf"),
        ("G_n", {"n": "8,8.0"}, "a.pdf", "two or more numbers"),
        ("G_n", {}, "a.pdf", "two or more numbers"),
        ((), {}, "a.pdf", "needs a formula"),
        ("n*k*tau", {"n": "1:32", "k": "1:32", "tau": "1:32"}, "a.pdf", "more than 1,000 curves"),
        ([f"z^{i}" for i in range(11)], {"z": "1,2"}, "a.pdf", "room for 10 formulas"),
    ],
)
def test_a_table_that_cannot_be_drawn_is_refused_before_the_work(tmp_path, monkeypatch, formulas, vary, name, message):
    monkeypatch.delattr(run, "cells")
    with pytest.raises(verify.InputError, match=message):
        verify.table(formulas, vary=vary, plot=tmp_path / name)
