import pytest

import verify
from verify.certificate.model import Verdict
from verify.prover import standard
from verify.prover.standard import STANDARD, standard_claims

SOURCE = standard.__file__.removesuffix(".py") + ".toml"


def test_each_has_a_title_and_a_standard_id():
    assert all(claim.title and id.startswith(STANDARD) for id, claim in standard_claims().items())


def test_a_claim_may_use_one(claim_file):
    path = claim_file(
        'real = ["a"]\nshow = "cosh(2*a) <= exp((2*a)^2/2)"\nproof = [{ use = "standard.cosh", at = { x = "2*a" } }]'
    )
    proof = verify.explain("c", [path]).proof
    assert proof.failure is None and "standard.cosh" in proof.lemmas


@pytest.mark.slow
def test_all_are_proved_and_confirmed():
    certificate = verify.audit([SOURCE], points=20)
    assert {r.id: r.verdict for r in certificate.results} == dict.fromkeys(standard_claims(), Verdict.PROVED)
    assert verify.recheck(certificate).ok
