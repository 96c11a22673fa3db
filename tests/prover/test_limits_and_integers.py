import pytest

import verify


def audited(claim_file, real, assume, show):
    certificate = verify.audit(claim_file(f"real = {real}\nassume = {assume}\nshow = '{show}'"), jobs=1, points=100)
    assert not verify.recheck(certificate).faults
    return certificate.results[0].verdict


@pytest.mark.parametrize(
    ("real", "assume", "show"),
    [
        (["a"], ["a > 0"], "limit(n^2*exp(-a*n), n) == 0"),
        (["a"], ["a > 0"], "limit(log(n)/n^a, n) == 0"),
        (["a"], ["a > 0"], "limit(Phi(a*n), n) > 0.5"),
        (["d", "t"], ["d >= 1", "0 < t < 1"], "limit(sqrt(d*log(n/t)/n), n) == 0"),
        (["a", "b", "c", "d"], ["c > 0"], "limit((a*n + b)/(c*n + d), n) == a/c"),
    ],
)
def test_a_limit_with_parameters_is_proved(claim_file, real, assume, show):
    assert audited(claim_file, real, assume, show) == "proved"


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        (["a >= 0"], "limit(exp(-a*n), n) == 0"),
        (["a > 0"], "limit(((a^2 - 2)*n + 1)/((a^2 - 2)*n + 2), n) == 1"),
    ],
)
def test_a_limit_that_differs_at_one_value_is_not_proved(claim_file, assume, show):
    assert audited(claim_file, ["a"], assume, show) != "proved"


@pytest.mark.parametrize("show", ["factorial(n) >= 2^(n - 1)", "n^2 >= n", "2^n >= n + 1"])
def test_a_claim_that_fails_between_the_integers_is_proved(claim_file, show):
    [result] = verify.audit(claim_file(f"integer = ['n']\nassume = ['n >= 0']\nshow = '{show}'"), jobs=1).results
    assert result.verdict == "proved"
