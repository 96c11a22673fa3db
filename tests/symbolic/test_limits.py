"""SymPy's limits are estimates: they give no digits, and support only `tested`."""

import json
import subprocess
import sys

import pytest

import verify
from verify.formula.parser import parse
from verify.symbolic import limits, proposals


def test_the_stored_faults(data):
    certificate = verify.audit(data / "released/limits.toml")
    assert [result.verdict for result in certificate.results] == ["undecided", "undecided", "proved"]
    assert verify.recheck(certificate).ok


@pytest.mark.parametrize(
    ("assume", "show", "verdict"),
    [
        ("a > 2", "limit(Phi(a*t - t), t) == 1", "tested"),
        ("a >= 1", "limit(Phi(a*t - t), t) == 1", "undecided"),
        ("a > 0", "limit(min(t, a) + ramp(1, t) + (1 if t > a else 0) + ceil(t)/t, t) == a + 2", "tested"),
        ("a > 0", "limit(limit(a/s + s/t, t), s) == 0", "tested"),
        ("a > 0", "implies(a < 1, limit(a^t, t) == 0)", "tested"),
        ("a > 0", "limit(min(1, a*log(t)), t) == 1", "tested"),
        ("a == 1", "limit(min(1, 10000/log(t)), t) == 1", "undecided"),
        ("a == 1", "limit(1 if t - floor(t) > 1/4 else 0, t) == 1", "undecided"),
        ("a == 1", "limit(1/(t*(t - floor(t))), t) == 0", "undecided"),
        ("a == 1", "limit(sqrt(100000 - log(t))/t, t) == 0", "undecided"),
        ("a > 0", "limit(exp(-(a - 7)^2*t), t) == 0", "undecided"),
        ("a > 0", "limit(t - floor(t), t) == 0", "undecided"),
        ("a > 0", "limit(a*t, t) > 0", "undecided"),
        ("a > 0", "limit(sqrt(a - t)*0, t) == 0", "undecided"),
        ("a > 0", "limit(1/t, t) == 0 and a < 5", "refuted"),
        ("limit(a + 1/t, t) > 0", "a > 0", "tested"),
        ("limit(a + 1/t, t) > 0", "a > 1", "undecided"),
        ("limit(a/t, t) > 0", "a > 1", "undecided"),
    ],
)
def test_verdicts(claim_file, assume, show, verdict):
    certificate = verify.audit(claim_file(f'real = ["a"]\nassume = ["{assume}"]\nshow = "{show}"'), points=10)
    assert certificate.results[0].verdict == verdict
    assert verify.recheck(certificate).ok


def test_a_proved_limit_gets_digits(claim_file):
    assert float(verify.evaluate("limit(Phi(1 - x), x)")) == 0
    ratio = "limit((gamma*t - B*t + 1)/(gamma*t - B*t + 2), t)"
    assert verify.evaluate(ratio, digits=3, set={"gamma": "1", "B": "1"}, setting="none") == "0.500"
    assert verify.evaluate(ratio, digits=3, set={"gamma": "1", "B": "2"}, setting="none") == "1.00"
    [result] = verify.audit(claim_file('value = "limit((1 + 1/n)^n, n)"\nprinted = "2.718"')).results
    assert result.verdict == "proved"


def test_any_other_limit_gets_no_digits(claim_file):
    for formula in ("limit(floor(t)/t, t)", "0*limit(t, t)"):
        with pytest.raises(verify.UndecidedError, match="no digits"):
            verify.evaluate(formula)
    with pytest.raises(verify.InputError, match="fractional power of a negative number"):
        verify.evaluate("limit(abs((-x/(x + 1))^x), x)", setting="none")
    [result] = verify.audit(claim_file('value = "limit(floor(t)/t, t)"\nprinted = "1.000"')).results
    assert (result.verdict, result.value) == ("tested", None)


@pytest.mark.parametrize("formula", ["1 + 1/t", "t", "exp(-t) + 1e-40"])
def test_values_far_out_overrule_sympy(monkeypatch, formula):
    monkeypatch.setattr(limits, "proposal", lambda *_: parse("0"))
    with pytest.raises(verify.UndecidedError, match="do not approach"):
        limits.estimate(parse(f"limit({formula}, t)"))


def test_a_wrong_closed_form_is_not_used(monkeypatch):
    monkeypatch.setattr(proposals, "proposal", lambda *_: parse("p(gamma, nu, v)/gamma"))
    with pytest.raises(verify.RampcertError, match="not confirmed"):
        proposals.closed_form.__wrapped__("dF_dnu")


def test_the_host_keeps_its_sympy_its_hook_and_its_flint_settings(claim_file):
    path = claim_file('real = ["x"]\nassume = ["x > 0"]\nshow = "exp(x) > 1 + x and limit(x/t, t) == diff(1, x)"')
    script = f"""
import sys, flint, verify
from verify.enclosures.taylor import table
flint.ctx.cap, flint.ctx.prec, flint.ctx.pretty = 4, 10, False
hooks = []
sys.settrace = sys.setprofile = hooks.append
results = verify.audit({str(path)!r}, points=100).results + verify.audit(only="lemma-1.dv", digits=500).results
assert [r.verdict for r in results] == ["proved", "proved"]
assert "sympy" not in sys.modules and not hooks
assert (flint.ctx.cap, flint.ctx.prec) == (4, 10) and table("exp").coefficients[8].all()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_sympy_gives_up_by_its_count_of_work():
    tower = "exp(t)"
    for k in range(2, 8):
        tower = f"(exp({tower} + 1/t^{k}) - exp({tower}))*log(t + {k})"
    assert proposals._SYMPY.ask(json.dumps([f"limit({tower}/exp(exp(t)), t)", {}])) == "none"
