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


@pytest.fixture
def settled(claim_file):
    """The constant 1 is proved, and the sides are equal at x = 0."""
    certificate = sharp(claim_file, 'real = ["x"]\nshow = "x^2/2 >= log(cosh(x))"')
    assert certificate.results[0].sharpness.proved.value == "1"
    return certificate


def rechecked(certificate, proved=None, **statement):
    [result] = certificate.results
    sharpness = structs.replace(result.sharpness, proved=proved or result.sharpness.proved)
    result = structs.replace(result, statement=structs.replace(result.statement, **statement), sharpness=sharpness)
    return verify.recheck(structs.replace(certificate, results=(result,)))


def test_recheck_leaves_nothing_of_a_proved_factor_open(settled):
    found = rechecked(settled)
    assert not found.faults
    assert not any("lower end" in str(finding) or "throughout" in str(finding) for finding in found.unconfirmed)


def test_the_proof_of_a_factor_has_its_exact_certificates(settled):
    proof = settled.results[0].sharpness.proved.proof
    assert proof.basis == "exact"
    assert any("with no solver" in str(finding) for finding in rechecked(settled).confirmed)
    assert rechecked(settled, ProvedFactor("1", structs.replace(proof, exact={}))).faults


def test_the_proof_of_a_factor_may_take_nothing_on_trust(settled):
    proof = settled.results[0].sharpness.proved.proof
    cited = {key: structs.replace(lemma, steps=(), cited="a book") for key, lemma in proof.lemmas.items()}
    assert "on trust" in str(rechecked(settled, ProvedFactor("1", structs.replace(proof, lemmas=cited))).faults)


def test_a_proved_constant_of_one_does_not_show_a_strict_claim(settled):
    found = rechecked(settled, show="x^2/2 > log(cosh(x))")
    assert any("throughout the model" in str(finding) for finding in found.unconfirmed)


@pytest.mark.parametrize(("value", "define"), [("e", {"e": "0"}), ("ln(9)", {"ln(x)": "0"})])
def test_recheck_refuses_a_constant_that_the_statement_gives_another_meaning(settled, value, define):
    proof = structs.replace(settled.results[0].sharpness.proved.proof, steps=(), lemmas={})
    found = rechecked(settled, ProvedFactor(value, proof), define=define)
    assert any("another meaning" in str(finding) for finding in found.faults)
