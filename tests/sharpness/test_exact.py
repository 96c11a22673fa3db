import pytest
from msgspec import structs

import verify
from verify.sharpness.model import ProvedFactor

PINSKER = """real = ["a", "b"]
assume = ["0 < a < 1", "0 < b < 1"]
show = "a*log(a/b) + (1 - a)*log((1 - a)/(1 - b)) >= (a - b)^2"
"""
HOEFFDING = 'real = ["p", "h"]\nassume = ["0 <= p <= 1"]\nshow = "h^2 >= log(1 - p + p*exp(h)) - h*p"'
MILLS = 'real = ["x"]\nassume = ["x > 0"]\nshow = "exp(-x^2/2)/x >= Phi(-x)"'


def sharp(claim_file, body):
    return verify.sharp("c", claim_file(body), factor_only=True, jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize(("body", "lower"), [(PINSKER, "2"), (HOEFFDING, "8"), (MILLS, "2.506628274631")])
def test_a_proof_settles_a_factor_at_a_tie_or_at_infinity(claim_file, body, lower):
    certificate = sharp(claim_file, body)
    [result] = certificate.results
    assert result.verdict == "tested"
    assert result.sharpness.reached
    assert result.factor.lower.startswith(lower)
    found = verify.recheck(certificate)
    assert not found.faults
    assert any("replaying its proof" in str(finding) for finding in found.confirmed)


def test_recheck_refuses_a_constant_that_the_proof_does_not_give(claim_file):
    certificate = sharp(claim_file, 'real = ["x"]\nshow = "x^2 >= log(cosh(x))"')
    [result] = certificate.results
    assert result.sharpness.proved.value == "2"
    assert not verify.recheck(certificate).faults
    for value, fault in (("3", "in the proof of its lower end"), ("1", "not at most the constant")):
        sharpness = structs.replace(result.sharpness, proved=ProvedFactor(value, result.sharpness.proved.proof))
        forged = structs.replace(certificate, results=(structs.replace(result, sharpness=sharpness),))
        assert any(fault in str(finding) for finding in verify.recheck(forged).faults)
