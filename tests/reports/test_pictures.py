import math
import re
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import pytest
from matplotlib.figure import Figure
from msgspec.structs import replace

from verify.claims.crosschecks import Comparison, Quadrature
from verify.claims.evidence import Sample
from verify.formula.decimals import Rounded
from verify.paper import bundled
from verify.paper.report import over_plane
from verify.reports import dependency_graph, margins, plots
from verify.reports.svg import shortened


def test_a_claim_rests_on_those_that_its_proof_uses(mine):
    square = mine.results[0].id
    assert dependency_graph.uses(mine, bundled()) == {square: [], "shifted": [square]}


def test_a_conditional_claim_rests_on_its_cited_theorems(committed):
    graph = dependency_graph.uses(committed[0], bundled())
    cited = [(result.id, dependency_graph.CITED + id) for result in committed[0].results for id in result.rests_on]
    assert cited
    assert all(theorem in graph[id] for id, theorem in cited)


def test_rows_follow_what_they_rest_on_without_implied_links():
    rows = dependency_graph.rows({"c": ["a", "b"], "alone": [], "b": ["a"], "a": []})
    assert [(row.key, row.rests_on) for row in rows] == [("a", ()), ("b", (0,)), ("c", (1,))]


def test_agreement_is_drawn_for_any_call():
    points = [Comparison(family, {"x": "1"}, "1", "0", "1", far) for family, far in (("random", "1e-55"), ("$", "0"))]
    [dots] = plots.agreement(Quadrature("g(x)", ("f",), 50, "1e-55", tuple(points))).axes[0].collections
    assert dots.get_offsets().ravel().tolist() == pytest.approx([55, 0, 50 + plots.SPAN, 1])


def test_lanes_never_overlap(committed):
    rows = dependency_graph.rows(dependency_graph.uses(committed[0], bundled()))
    taken = [(row.lane, at) for start, row in enumerate(rows) for at in range(start, row.last + 1) if row.last > start]
    assert len(taken) == len(set(taken)) > 0


@pytest.mark.parametrize(
    ("gap", "digits"),
    [(Rounded(False, "50", -4), 3.301), (Rounded(False, "0", 0), 1000), (Rounded(False, "10", -(10**400)), 1000)],
)
def test_a_margin_is_placed_by_the_digits_that_the_sides_share(gap, digits):
    assert margins.shared_digits(gap) == pytest.approx(digits, abs=1e-3)


@pytest.mark.parametrize(
    ("comparison", "right", "slack"), [("x > y", "3", "0.25"), ("x == y", "4", "None"), ("x > 0", "0", "None")]
)
def test_only_an_inequality_between_two_sizes_has_a_margin(comparison, right, slack):
    assert str(margins.slack(Sample({}, comparison, "4", right))) == slack


def test_agreement_is_plotted_at_the_scaled_point_and_a_miss_stands_apart():
    good = Comparison("random", {"gamma": "2", "nu": "-198", "v": "4e-400"}, "1", "0", "1", "1e-55")
    radial = replace(good, point={"gamma": "1", "d": "3", "sigma": "10", "q": "3"}, distance="1e-1009")
    miss = replace(good, distance="1e-3", disagree=("f",))
    dots, crosses = over_plane(Quadrature("F", ("f",), 50, "1e-3", (good, radial, miss))).axes[0].collections
    assert dots.get_offsets().ravel().tolist() == pytest.approx([-2, -400, 1, math.log10(900)])
    assert dots.get_array().tolist() == pytest.approx([55, 50 + plots.SPAN])
    assert len(crosses.get_offsets()) == 1


def test_the_curves_meet_at_the_certified_crossovers(committed):
    table = next(result.table for result in committed[1].results if result.id == "appendix.useful")
    marked = plots.crossings(table)
    lines = plots.bounds(table, marked, bundled()).axes[0].lines
    curves = [dict(line.get_xydata()) for line in lines[: -len(marked)]]
    assert [crossing.n for crossing in marked] == [157, 4235, 9467, 10983, 15695, 585915, 790867, 1634293]
    for n, height in (dot.get_xydata()[0] for dot in lines[-len(marked) :]):
        assert sum(curve[n] == pytest.approx(height, rel=0.01) for curve in curves) >= 2


def test_a_shortened_image_is_xml_whose_references_all_resolve():
    figure = Figure()
    figure.subplots().plot([1, 2], [3, -4], "o-")[0].axes.set_title('"a" & <b> --> $x^2$')
    url = plots.image(figure)
    assert not {*'"&'} & {*url}
    elements = [*fromstring(unquote(url.partition(",")[2])).iter()]
    used = {name for one in elements for value in one.attrib.values() for name in re.findall(r"(?:^|\()#(\w+)", value)}
    assert used and used <= {one.get("id") for one in elements}


def test_a_letter_keeps_its_outline_and_a_repeated_style_its_rule():
    outline = "M 1003 2000 L 3000 -506 Q 40 40 0 0 z M 100 100 L 200 300 z"
    letter = f'<defs><path id="letter" d="{outline}" transform="scale(0.015625)"/></defs>'
    uses = '<g id="unused"><use xlink:href="#letter" transform="translate(10.006 0)" style="fill: red"/></g>' * 2
    root = fromstring(shortened(f"<svg><!-- \x01 -->{letter}{uses}</svg>"))
    [path, style], first, second = root
    assert path.attrib == {
        "id": "0",
        "d": "m100 200l200-251q-296 55-300 51zm-90-190l10 20z",
        "transform": "scale(.15625)",
    }
    assert first.attrib == second.attrib == {"href": "#0", "x": "10.01", "class": "s0"}
    assert style.text == ".s0{fill:red}"
