"""--set ramp changes the bundled paper's loss everywhere."""

import pytest
from click.testing import CliRunner

import verify
from verify.cli.main import rampcert

SIGMOID = {"ramp(gamma, t)": "1/(1 + exp(4*t/gamma - 2))"}


@pytest.mark.parametrize("formula", ["R_star", "c_rad", "dF_dnu(2, 0.3, 0.5)", "dF_dv(2, 0.3, 0.5)", "F(2, 0.3, 0)"])
def test_all_that_is_defined_from_the_loss_follows(formula):
    own = verify.evaluate(formula, digits=20)
    assert verify.evaluate(formula, digits=20, set={"ramp(g, u)": "min(1, max(0, 1 - u/g))"}) == own
    assert verify.evaluate(formula, digits=20, set=SIGMOID) != own


def test_no_proof_uses_the_old_loss():
    certificate = verify.audit(only=["lemma-1.dnu", "theorem-5.1"], set=SIGMOID)
    assert [result.verdict for result in certificate.results] == ["refuted", "undecided"]
    assert not verify.recheck(certificate).faults


def test_the_experiments_refuse_it():
    with pytest.raises(verify.InputError, match="own loss"):
        verify.experiments(set=SIGMOID)


@pytest.mark.parametrize(("more", "named"), [([], "R_star and c_rad"), (["--set", "R_star=0"], "c_rad")])
def test_a_set_names_the_twins_that_it_leaves_behind(more, named):
    result = CliRunner().invoke(rampcert, ["eval", "R", "--set", "R=1/2", *more])
    assert result.exit_code == 0 and f"--set R does not reach {named};" in result.stderr


@pytest.mark.parametrize(
    "formula", ["at(F(F, 1, 1), F=1)", "sum(F(F, 1, 1), F, 1, 1)", "sum(F(ramp, 1, 1), ramp, 1, 1)"]
)
def test_no_name_brings_the_old_loss_back(formula):
    values = {**SIGMOID, "F": 2} if formula.startswith("at") else SIGMOID
    assert verify.evaluate(formula, digits=8, set=values) == "0.32382778"


@pytest.mark.parametrize(
    "run",
    [
        lambda values: verify.evaluate("R_star + c_b", set=values),
        lambda values: verify.table("R_star + c_b", vary={"m": [2, 3]}, set=values),
        lambda values: verify.audit(only="corollary-1", set=values),
        lambda values: verify.sharp("corollary-1", set=values),
    ],
    ids=["eval", "table", "audit", "sharp"],
)
@pytest.mark.parametrize(
    ("key", "fix"),
    [
        ("ramp(t)", "ramp(gamma, t)"),
        ("ramp", "ramp(gamma, t)"),
        ("ramp(a, b, c)", "ramp(gamma, t)"),
        ("gamma(t)", "gamma"),
        ("kappa(t)", "kappa"),
    ],
)
def test_the_wrong_number_of_parameters_is_refused_with_the_fix(run, key, fix):
    with pytest.raises(verify.InputError) as refusal:
        run({key: "1"})
    assert f'write --set "{fix}=FORMULA"' in str(refusal.value)


def test_a_function_that_the_formula_calls_may_have_a_name_of_the_paper():
    assert verify.evaluate("m(2)", set={"m(t)": "t + 1"}, digits=2) == "3.0"


@pytest.mark.parametrize(
    ("show", "factor"),
    [("ramp(1, a - 2) <= 3/2", 0.75), ("F(1, a, 1) <= 1/2", 0.792074), ("-dF_dnu(1, a, 1) <= 1/2", 0.732397)],
)
def test_sharp_uses_no_fact_of_the_old_loss(claim_file, show, factor):
    """Each claim holds for the ramp, and fails for twice the ramp."""
    path = claim_file(f'real = "a"\nassume = "1 <= a <= 2"\nshow = "{show}"')
    doubled = {"ramp(gamma, t)": "2*min(1, max(0, 1 - t/gamma))"}
    certificate = verify.sharp("c", path, digits=4, factor_only=True, set=doubled)
    [result] = certificate.results
    assert result.verdict == "refuted"
    assert [float(result.factor.lower), float(result.factor.upper)] == pytest.approx([factor, factor], rel=1e-4)
    assert not verify.recheck(certificate).faults
