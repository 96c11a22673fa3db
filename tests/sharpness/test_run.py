from fractions import Fraction

import mpmath
import pytest
from msgspec import structs

import verify
from verify.arithmetic.rounding import Enclosure
from verify.certificate.model import Verdict
from verify.sharpness.model import Ceiling
from verify.sharpness.recheck import point_faults

OWN = 'real = ["x"]\n'
LOCAL = 'setting = "isotropic"\nassume = ["witness", "local"]\n'


def factor(id, files=(), **options):
    result = verify.sharp(id, files, factor_only=True, **options).results[0]
    if result.sharpness:
        assert not list(point_faults(result.statement, result.factor, result.sharpness))
    return result


def assert_encloses(result, value, digits=12):
    lower, upper = Fraction(result.factor.lower), Fraction(result.factor.upper)
    assert lower <= Fraction(str(value)) <= upper
    assert result.sharpness.reached
    assert upper - lower <= abs(lower) / 10**digits


@pytest.fixture(scope="module")
def reference():
    """The baseline's factors from textbook formulas in mpmath: limits at w*, and stationary points along edges."""
    mp = mpmath.mp.clone()
    mp.dps = 50
    eps, tail = mp.mpf(1) / 4, mp.mpf(15) / 100

    def risk(a, u, tau=tail):
        nu, s = 2 * a - eps * mp.sqrt(a * a + u), mp.sqrt(a * a + tau * tau * u)
        return s * sum(k * (z * mp.ncdf(z) + mp.npdf(z)) for k, z in ((1, (1 - nu) / s), (-1, -nu / s)))

    def least(ratio, near):
        return ratio(mp.findroot(lambda a: mp.diff(ratio, a), (near, near + 0.001)))

    def excess(a, u):
        return risk(a, u) - risk(1, 0)

    kappa = mp.npdf(2 - eps)  # which is also c_a
    c_b, c_rad, slope = eps * kappa / 2, -mp.diff(lambda a: risk(a, 0), 1), mp.diff(lambda u: risk(1, u), 0)
    radial = least(lambda a: excess(a, 0) / (1 - a) ** 2, 0.58)
    edge = mp.findroot(
        lambda a: risk(a, 1 - a * a, 2) - risk(1, 0) / 2 - 0.25, (0.76, 0.761)
    )  # E = Δ at τ = 2, at a1 ≈ 0.7605
    return {
        "deletion": slope / c_b,
        "deletion on the sphere": (risk(edge, 1 - edge**2, 2) - risk(edge, 0)) / (1 - edge**2) / (c_b / 2),
        "tail": (slope + c_rad / 2) / c_b,
        "growth": least(lambda a: excess(a, 1 - a * a) / (kappa * (1 - a) ** 2 + c_b * (1 - a * a)), 0.77),
        "rotation": (mp.ncdf(eps - 1) - mp.ncdf(eps - 2)) / kappa,
        "radial": radial / kappa,
        "scalar": radial / c_rad,
        "corollary": (slope + c_rad / 2) / (c_b + c_rad / 2),
        "one": 1,
    }


@pytest.mark.parametrize(
    ("id", "options", "key"),
    [
        ("theorem-3.1.deletion", {}, "deletion"),
        ("theorem-3.1.deletion", {"digits": 30}, "deletion"),
        ("theorem-3.1.deletion", {"set": {"tau": 2}}, "deletion on the sphere"),
        ("theorem-3.1.tail", {}, "tail"),
        ("theorem-4.1.growth", {}, "growth"),
        ("theorem-4.1.growth", {"set": {"r": 2}}, "rotation"),
        ("theorem-4.1.growth", {"constant": "c_a"}, "radial"),
        ("theorem-4.1.scalar", {}, "scalar"),
        # In these two, --constant does not change the factor.
        pytest.param("theorem-4.1.scalar", {"constant": "c_a_scalar"}, "scalar", marks=pytest.mark.slow),
        pytest.param("theorem-4.1.growth", {"set": {"r": 2}, "constant": "c_a"}, "rotation", marks=pytest.mark.slow),
        ("corollary-1", {}, "corollary"),
        ("eq-16", {}, "one"),
    ],
)
def test_the_papers_constants(reference, id, options, key):
    result = factor(id, **options)
    assert result.verdict is Verdict.TESTED
    assert_encloses(result, reference[key], options.get("digits", 12))


def test_a_variant_written_the_other_way_round_is_refuted(reference, claim_file):
    result = factor("c", claim_file(LOCAL + 'show = "3*c_b*beta**2 <= R - R0"'))
    assert_encloses(result, reference["deletion"] / 3)
    assert result.verdict is Verdict.REFUTED
    assert set(result.counterexample.point) == {"a1", "beta"}


def test_a_claim_about_higher_rank_frees_a2(reference, claim_file):
    body = 'setting = "isotropic"\nassume = ["r >= 3", "sphere", "witness", "local"]\nshow = "E >= c_b_tail*beta^2"'
    result = factor("c", claim_file(body), digits=6)
    assert_encloses(result, reference["corollary"], 6)
    assert set(result.sharpness.ceiling.point) == {"a1", "a2"}


def test_a_general_claim_takes_isotropic_names_from_set(reference):
    result = factor("theorem-3.1.deletion", set={"tau": 0, "c_b": "eps*p_star/(2*gamma*B)", "sigma": 2, "B": "0.73"})
    assert_encloses(result, 1)


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (OWN + 'show = "exp(x) >= x"', "2.71828182845904523536"),
        (OWN + 'assume = ["0 <= x <= 1"]\nshow = "exp(x) - 1 - x >= x^2/2"', 1),
        (OWN + 'show = "implies(abs(x) <= 3, max(x, 1 - 2*x) + abs(x - 1/7) > 1/4)"', "44/21"),
        (OWN + 'assume = ["1 <= x <= 2"]\nshow = "x - 3 >= x"', -2),
        (OWN + 'show = "x^2 + 1 >= x^2 + 1"', 1),
        ('integer = ["n"]\nassume = ["n >= 1"]\nshow = "2^n >= n^2/2"', "16/9"),
        ('real = ["x", "y"]\nassume = ["x^2 + y^2 <= 1"]\nshow = "3*x + 4*y <= 6"', "6/5"),
        ('real = ["x", "y"]\nassume = ["0 <= x <= 2", "0 <= y <= 3"]\nshow = "x^2 + y^2 >= x*y"', 2),
        ('show = "pi >= 3"', "1.04719755119659774615"),
    ],
)
def test_claims_with_their_own_variables(claim_file, body, value):
    assert_encloses(factor("c", claim_file(body)), value)


def test_a_small_budget_gives_a_wider_true_enclosure(reference):
    result = factor("theorem-3.1.deletion", set={"tau": 2}, digits=40, budget=200_000)
    assert not result.sharpness.reached
    assert Fraction(result.factor.lower) < Fraction(str(reference["deletion on the sphere"]))
    assert Fraction(str(reference["deletion on the sphere"])) < Fraction(result.factor.upper)
    assert abs(float(result.sharpness.hardest["a1"]) - 0.76) < 0.01


def test_no_lower_end_is_stated_where_no_factor_holds(claim_file):
    """Where x < 0 the claim asks for t ≥ 4, and where x > 0 for t ≤ 3/2."""
    body = OWN + 'assume = ["1 <= abs(x) <= 2"]\nshow = "(3 if x > 0 else -4) >= x"'
    result = factor("c", claim_file(body), budget=50_000)
    assert (result.factor, result.verdict) == (None, Verdict.REFUTED)


@pytest.mark.parametrize(
    ("body", "options", "verdict", "reason"),
    [
        (LOCAL + 'show = "E >= beta^2"', {"set": {"m": "0.75"}}, Verdict.VACUOUS, "witness"),
        (OWN + 'assume = ["1 <= x <= 2"]\nshow = "x >= -x^2"', {}, Verdict.UNDECIDED, "no upper bound"),
        (OWN + 'show = "1 + sqrt(x) >= 1"', {}, Verdict.UNDEFINED, "square root"),
    ],
)
def test_without_a_factor_it_says_why(claim_file, body, options, verdict, reason):
    result = factor("c", claim_file(body), **options)
    assert (result.factor, result.verdict) == (None, verdict)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("id", "options", "message"),
    [
        ("theorem-3.1", {}, "one inequality"),
        ("theorem-3.1.tail", {"constant": "c_b"}, "not linear"),
        ("theorem-4.1.growth", {"constant": "ca"}, "Did you mean 'c_a'"),
        ("theorem-3.1.deletion", {"set": {"sigm": 1}}, "Did you mean 'sigma'"),
        ("theorem-3.1.deletion", {"digits": 101}, "--digits"),
        ("theorem-3.1.deletion", {"budget": 0}, "--budget"),
        ("global-concentration", {}, "probabilistic"),
    ],
)
def test_bad_input(id, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.sharp(id, **options)


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    path = tmp_path_factory.mktemp("sharp") / "claims.toml"
    path.write_text("""
        [[claim]]
        id = "c"
        real = ["x", "c"]
        assume = ["c >= 1", "x > 0", "x <= 7", "c < 9"]
        show = "x^2 + c^2 >= 2*x"
        proof = [{ have = "c < 10" }, { have = "x^2 + c^2 >= 2*x" }]
    """)
    return verify.sharp("c", path, set={"c": 3}).results[0]


def test_over_all_parameters(surveyed):
    survey = surveyed.sharpness.survey
    assert_encloses(surveyed, 3)
    assert 1 <= Fraction(survey.tightest.at_most) < Fraction("1.00001")
    found = {d.hypothesis: (bool(d.counterexample), d.proved, d.needed_by[:6]) for d in survey.dropped}
    assert found == {
        "c >= 1": (True, False, ""),
        "x > 0": (False, True, ""),
        "x <= 7": (False, True, ""),
        "c < 9": (False, False, "step 1"),
    }


def test_a_changed_record_is_not_confirmed(surveyed):
    def faults(factor=surveyed.factor, **changes):
        return len(list(point_faults(surveyed.statement, factor, structs.replace(surveyed.sharpness, **changes))))

    survey = surveyed.sharpness.survey
    moved = structs.replace(survey.dropped[0], hypothesis="x > 0")
    assert faults() == 0
    assert faults(Enclosure("2.9", "2.9")) == 1
    assert faults(Enclosure("2.9", "3.1")) == 1  # too wide for its digits
    assert faults(ceiling=Ceiling(surveyed.factor.upper, {"x": "2"})) == 1
    assert faults(survey=structs.replace(survey, tightest=Ceiling("0.99", survey.tightest.point))) == 1
    assert faults(survey=structs.replace(survey, dropped=(moved,))) == 1


@pytest.mark.parametrize(
    ("assume", "show", "verdict"),
    [
        ("-0.01 <= x <= 1", "2*x + 0.001 >= x", "refuted"),  # only where the smaller side is negative
        ("-0.001000001 <= x <= 1", "2*x + 0.001 >= x", "refuted"),
        ("-0.001 <= x <= 1", "2*x + 0.001 >= x", "tested"),
        ("1 <= x <= 2", "-3*x >= -x^2", "refuted"),
        ("0 <= x <= 1", "2*x > x", "refuted"),  # only with equality
        ("0 <= x <= 2", "1 < (x - 1/7)^2 + 1", "refuted"),
        ("0 < x <= 1", "Phi(x) - 1/2 > x/10", "tested"),
        ("0 <= x <= 1", "exp(x) - 1 - x >= (1 + 1e-30)*x^2/2", "refuted"),  # the factor is 1 to 30 digits
        ("0 <= x <= 2", "(x^2 - 2)^2 + 1 >= 1 + 1e-40", "refuted"),
        ("0 <= x <= 2", "x^4 + 4 >= 4*x^2", "tested"),
        ("0 <= x <= 1", "1/(x - 1/3)^2 + 2 >= 1", "undefined"),
        ("0 <= x <= 1", "sqrt(abs(x - 0.37) - 1e-9) + 2 >= 1", "undefined"),
        ("sqrt(x) <= 1 and x >= 0", "x + 2 >= 1", "undefined"),
    ],
)
def test_the_verdict_is_on_the_claim_and_not_on_its_factor(claim_file, assume, show, verdict):
    certificate = verify.sharp(
        "c", claim_file(f'{OWN}assume = ["{assume}"]\nshow = "{show}"'), factor_only=True, budget=200_000
    )
    assert certificate.results[0].verdict == verdict
    assert verify.recheck(certificate, rerun=True).faults == ()


def test_recheck_replays_the_trees(claim_file):
    certificate = verify.sharp("c", claim_file(OWN + 'show = "exp(x) >= 2*x"'), factor_only=True)
    [result] = certificate.results

    def rechecked(factor=result.factor, **changes):
        changed = structs.replace(result, factor=factor, sharpness=structs.replace(result.sharpness, **changes))
        found = verify.recheck(structs.replace(certificate, results=(changed,)))
        return [" ".join(finding.message for finding in part) for part in (found.faults, found.unconfirmed)]

    faults, unconfirmed = rechecked()
    assert not faults
    assert "lower end" not in unconfirmed
    assert "throughout the model" not in unconfirmed
    assert "does not prove its lower end" in rechecked(lower_tree="r")[0]
    assert "does not prove its lower end" in rechecked(Enclosure(result.factor.upper, result.factor.upper))[0]
    assert "does not show that the claim holds" in rechecked(claim_tree="r")[0]
    faults, unconfirmed = rechecked(lower_tree="", claim_tree="")
    assert not faults
    assert "lower end" in unconfirmed
    assert "throughout the model" in unconfirmed


def test_a_claim_that_fails_only_at_an_irrational_point_does_not_pass(claim_file):
    certificate = verify.sharp(
        "c", claim_file(OWN + 'assume = ["0 <= x <= 2"]\nshow = "(x^2 - 2)^2 + 1 > 1"'), factor_only=True
    )
    assert certificate.results[0].verdict in (Verdict.UNDECIDED, Verdict.REFUTED)
    assert verify.recheck(certificate).faults == ()


@pytest.mark.parametrize(
    "body",
    [
        'assume = ["1 <= x <= 2"]\nshow = "2 + 0/(x^2 - 2) >= x/2"',
        'assume = ["1 <= x <= 2", "1/(x^2 - 2)^2 > 0"]\nshow = "2 >= x/2"',
    ],
)
def test_a_claim_that_boxes_show_may_still_have_no_value_at_an_irrational_point(claim_file, body):
    assert factor("c", claim_file(OWN + body)).verdict is Verdict.UNDEFINED


def test_irrational_points_are_not_searched_where_the_claim_is_shown_and_has_a_value(claim_file, monkeypatch):
    monkeypatch.delattr("verify.sharpness.run.at_irrational_points")
    path = claim_file(OWN + 'assume = ["x > 0", "1 <= x <= 2"]\nshow = "2 + 1/x >= sqrt(x)"')
    assert factor("c", path).verdict is Verdict.TESTED


def test_scaling_a_constant_hides_no_failure(claim_file):
    body = OWN + 'define = { c = "1" }\nassume = ["-0.01 <= x <= 1"]\nshow = "3*x + 0.001 >= x + c*x"'
    result = factor("c", claim_file(body), constant="c")
    assert_encloses(result, "2.001")
    assert (result.verdict, result.counterexample.point) == (Verdict.REFUTED, {"x": "-0.01"})
