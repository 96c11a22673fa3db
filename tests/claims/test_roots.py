"""Claims that fail, or can be met, only at irrational points."""

import pytest
from tampering import edited

import verify
from verify.claims.evidence import Outcome
from verify.claims.problem import problem
from verify.claims.roots import judge_at_roots, root_point
from verify.jobs.inputs import load


def body(show, *assume):
    variables = [word for word in "xy" if word in (show + "".join(assume)).replace("exp", "")]
    return f'real = {variables}\nassume = {list(assume)}\nshow = "{show}"'


def test_the_stored_faults_are_refuted_and_confirmed(data, tmp_path):
    certificate = verify.audit(data / "released/irrational-points.toml", points=100)
    assert [result.verdict for result in certificate.results] == ["refuted"] * 3
    assert verify.recheck(certificate).ok
    verify.report(certificate, tmp_path / "page.html")
    assert " = the root of <math>" in (tmp_path / "page.html").read_text()
    for change in ({"point/x": "root(x^2 - 3, x, 1.73205, 1.73206)"}, {"left": "3"}, {"point/x": "root(x, y, 1, 2)"}):
        forged = edited(certificate, {f"results/0/counterexample/{key}": value for key, value in change.items()})
        assert not verify.recheck(forged).ok


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (body("(x^2 - 2)^2 > 0"), "refuted"),
        (body("exp(abs(x^3 - x - 1)) > 1"), "refuted"),
        (body("x^2 != 2 or y^2 != 3"), "refuted"),
        (body("y > 0", "x^2 == 2", "y^3 == x + 1"), "refuted"),
        (body("x^2 < 2", "x^2 <= 2"), "refuted"),
        (body("(x - 1)^2 != 2e-40"), "refuted"),
        (body("x != sqrt(2)", "x^2 == 2", "x > 0"), "refuted"),
        (body("x + 2/x > 2*sqrt(2)", "x > 0"), "refuted"),
        (body("x^3 - 6*x + 4*sqrt(2) > 0", "x > 0"), "refuted"),
        (body("x*log(x) > -exp(-1)", "x > 0"), "refuted"),
        (body("exp(x) > 2*x + 2 - 2*log(2)"), "refuted"),
        (body("x*y < 1/2", "x^2 + y^2 == 1"), "refuted"),
        (body("x + y < sqrt(2)", "x^2 + y^2 == 1"), "refuted"),
        (body("floor(x^2) != x^2", "1.5 < x^2 < 2.5"), "refuted"),
        ('real = ["x"]\ninteger = ["n"]\nassume = ["n == x^2"]\nshow = "n != 2"', "refuted"),
        (body("(x^2 - 2)/(x^2 - 2) == 1"), "undefined"),
        (body("tan(x)^2 >= 0", "1 <= x <= 2"), "undefined"),
        (body("tan(x)^2 >= 0", "100 <= x <= 103"), "undefined"),
        (body("tan(x^2)^2 >= 0", "2 <= x <= 2.5"), "undefined"),
        (body("tan(pi*x)^2 >= 0", "0 <= x <= 1"), "undefined"),
        (body("1/sin(x)^2 >= 1", "6 <= x <= 7"), "undefined"),
        (body("abs(1/cos(x)) >= 1", "-1001 <= x <= -1000"), "undefined"),
        (body("1/(1 + cos(x)) > 0", "9 <= x <= 10"), "undefined"),
        (body("1/(2*sin(x) - 1)^2 > 0", "100 <= x <= 102"), "undefined"),
        (body("Gamma(x)^2 >= 0", "-17.3 <= x <= -16.6"), "undefined"),
        (body("digamma(-x^2)^2 >= 0", "2.5 <= x <= 2.7"), "undefined"),
        (body("polygamma(1, pi*x) > 0", "-2 <= x <= -1.8"), "undefined"),
        (body("sin(x) < 1", "7 <= x <= 8"), "refuted"),
        (body("abs(tan(x)) >= abs(sin(x))", "2 <= x <= 4"), "proved"),
        (body("cos(x) == 0 or abs(tan(x)) >= abs(sin(x))", "1 <= x <= 2"), "proved"),
        (body("x < 1.5", "x^2 == 2"), "proved"),
        (body("x < 0.7", "exp(x) == 2"), "vacuous"),
        (body("floor(x) + x != 1.5"), "tested"),
    ],
)
def test_verdicts(claim_file, claim, verdict):
    certificate = verify.audit(claim_file(claim), points=100)
    assert certificate.results[0].verdict == verdict
    assert verify.recheck(certificate).ok


@pytest.mark.parametrize(
    ("show", "root"),
    [
        ("x^2 != 2", "root(x^2 - 2, x, 1.5, 1.6)"),  # no change of sign
        ("1/(x - 1) != 0", "root(1/(x - 1), x, 0.9, 1.2)"),  # a pole
        ("floor(x) + x != 1.5", "root(floor(x) + x - 1.5, x, 0.9, 1.1)"),  # a jump
        ("x^3 - x != 0", "root(x^3 - x, x, -2, 2)"),  # three zeros
        ("x^2 + x != 2 + sqrt(2) + 1e-30", "root(x^2 - 2, x, 1.41, 1.42)"),  # the zero of another formula
    ],
)
def test_a_bracket_must_certify_its_zero(claim_file, show, root):
    task = problem(load([claim_file(body(show))]).claim("c").statement)
    assert judge_at_roots(task, root_point({"x": root})) is Outcome.UNDECIDED


def test_an_integer_is_no_root_and_roots_do_not_define_each_other(claim_file):
    task = problem(load([claim_file('integer = ["x"]\nshow = "x^2 != 2"')]).claim("c").statement)
    assert judge_at_roots(task, root_point({"x": "root(x^2 - 2, x, 1.41, 1.42)"})) is Outcome.INADMISSIBLE
    with pytest.raises(verify.InputError, match="one more variable"):
        root_point({"x": "root(x - y, x, 0, 1)", "y": "root(x - y, y, 0, 1)"})


@pytest.mark.parametrize(
    ("show", "verdict"), [("2 + 1/(x^2 - 2)^2 >= 1", "undefined"), ("2*(x^2 - 2)^2 > (x^2 - 2)^2", "refuted")]
)
def test_sharp_looks_there_too(claim_file, show, verdict):
    certificate = verify.sharp("c", claim_file(body(show, "0 <= x <= 2")), factor_only=True, budget=100_000)
    assert certificate.results[0].verdict == verdict
    assert verify.recheck(certificate).ok


def test_a_ball_with_a_huge_exponent_does_not_end_the_process(claim_file):
    task = problem(load([claim_file(body("exp(-1e60)*(x - 1.415) < 1"))]).claim("c").statement)
    assert judge_at_roots(task, root_point({"x": "root(x^2 - 2, x, 1.41, 1.42)"})) is Outcome.HELD
