import msgspec
import pytest

import verify
from verify.audits.checks import with_checks
from verify.certificate.model import Result, Verdict, exit_status
from verify.errors import InputError
from verify.paper import bundled, bundled_library
from verify.render.wording import cross_checks


def after_checks(id, verdict, **overrides):
    return with_checks(
        Result(id=id, verdict=verdict), bundled_library(overrides).claim(id), bundled(), seed="0", digits=20
    )


@pytest.mark.parametrize(
    ("id", "planted", "reason"),
    [
        ("lemma-1.dnu", {"eq_5": "-p(gamma, nu, v)"}, "eq_5 and quadrature do not agree to 20 digits at gamma = "),
        ("theorem-4.1.growth", {"dist2": "(q - B)^2"}, "dist2 is not the distance of real vectors: "),
        ("extension.anisotropic-growth", {"c_b": "eps*kappa/(gamma*B)"}, "it seems to fail on real matrices"),
    ],
)
def test_a_failed_check_makes_even_a_proved_claim_undecided(id, planted, reason):
    result = after_checks(id, Verdict.PROVED, **planted)
    assert result.verdict is Verdict.UNDECIDED
    assert result.reason.startswith(reason)
    assert exit_status([result]) == 3
    assert len(list(cross_checks(result))) == 1


def test_a_refutation_stands():
    result = after_checks("theorem-4.1.growth", Verdict.REFUTED, dist2="2")
    assert result.verdict is Verdict.REFUTED
    assert result.vectors.measurements[0].failed


def test_records_survive_json_and_leave_a_good_verdict_alone():
    result = after_checks("eq-4", Verdict.PROVED)
    assert result.verdict is Verdict.PROVED
    assert result.quadrature.digits == 20
    assert result.vectors.margins > 10**6
    assert msgspec.json.decode(msgspec.json.encode(result), type=Result) == result


def audit(tmp_path, lines):
    file = tmp_path / "claims.toml"
    file.write_text(f'[[claim]]\nid = "mine"\nsetting = "general"\nshow = "q >= 0"\n{lines}\n')
    return verify.audit(file, points=10).results[0]


def test_a_user_can_ask_for_a_check(tmp_path):
    result = audit(tmp_path, 'check.vectors = { worst_margin = "clean - eps*q" }')
    assert result.verdict is Verdict.UNDECIDED
    assert "worst margin" in result.reason


@pytest.mark.parametrize("lines", ['check.vector = { mean = "nu" }', 'check.quadrature = "R"', "check.matrices = 1"])
def test_a_bad_check_names_the_file_and_the_claim(tmp_path, lines):
    with pytest.raises(InputError, match=r"claims\.toml: claim 'mine'"):
        audit(tmp_path, lines)
