"""Exact certificates and SymPy's formulas in a certificate: what recheck, diff and the reader make of them."""

import os
import subprocess
import sys

import pytest
from click import unstyle
from msgspec.structs import replace
from tampering import GONE, as_json, edited, grids_alone, paths

import verify
from verify import diff, recheck
from verify.audits.terminal import audit_lines
from verify.certificate.recheck import proofs
from verify.kernel.proof import Basis
from verify.paper import bundled
from verify.render.explanation import explanation_lines

# The second is too tight for a linear program in floating point.
CLAIMS = """
[[claim]]
id = "exact"
real = ["x"]
show = "x^2 + 1 >= 2*x"

[[claim]]
id = "solver"
real = ["x"]
assume = ["x > 0", "x*x <= 2"]
show = "x < 1.41421356237309504880169"
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("exact") / "claims.toml"
    path.write_text(CLAIMS)
    return path


@pytest.fixture(scope="module")
def both(file):
    with grids_alone():
        return verify.audit(file, points=5)


@pytest.fixture(scope="module")
def reference(request):
    return request.config.rootpath / "certificates" / "reference.json"


def said(findings, place):
    return " ".join(finding.message for finding in findings if finding.place == place)


def bare_recheck(path, folder):
    """In processes in which z3, cvc5 and SymPy cannot be imported, their children included."""
    for module in ("z3", "cvc5", "sympy"):
        (folder / f"{module}.py").write_text("raise ModuleNotFoundError")
    search = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "verify", "recheck", str(path), "--jobs", "2"]
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": search}, capture_output=True, encoding="utf-8")


def test_the_papers_audit_is_confirmed_without_z3_cvc5_and_sympy(reference, tmp_path):
    done = bare_recheck(reference, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {result.proof.basis for result in verify.load(reference).results if result.proof} == {Basis.EXACT}
    assert reference.stat().st_size < 5_000_000


def test_a_solver_that_is_needed_and_absent_is_named(both, tmp_path):
    done = bare_recheck(verify.save(both, tmp_path / "both.json"), tmp_path)
    assert (done.returncode, done.stdout) == (4, "")
    assert (
        "x < 1.41421356237309504880169 has no exact certificate, so nothing is confirmed: cvc5 does not start"
        in done.stderr
    )


def test_each_result_says_what_it_rests_on(both, file, tmp_path):
    assert [result.proof.basis for result in both.results] == [Basis.EXACT, Basis.SOLVER]
    found = recheck(both)
    assert found.ok
    assert "with no solver" in said(found.confirmed, "exact")
    assert "by cvc5" in said(found.confirmed, "solver")
    lines = [unstyle(line).strip() for line in audit_lines(both, bundled())]
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in lines if line}
    assert (rows["exact"], rows["solver"]) == ("proved by the exact checker", "proved a step rests on z3")
    exact, solver = (verify.explain(id, file) for id in ("exact", "solver"))
    assert (exact.solver_steps, len(solver.solver_steps)) == ((), 1)
    assert "with no solver" in " ".join(explanation_lines(exact))
    assert "rest on z3" in " ".join(explanation_lines(solver))
    verify.report([both], out=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("<dd>the exact checker, with no solver") == page.count("<dd>the solver z3") == 1


def test_a_result_that_is_only_said_to_be_exact_is_a_fault(both):
    assert "said to be exact" in said(recheck(edited(both, {"results/solver/proof/basis": "exact"})).faults, "solver")
    assert "said to be exact" in said(recheck(edited(both, {"exact": {}})).faults, "exact")


@pytest.mark.parametrize("basis", ["exact", "solver", GONE])
def test_a_changed_weight_is_a_fault_though_a_solver_would_confirm_the_step(both, basis):
    weights = [p for p, _ in paths(as_json(both)) if p[0] == "exact" and p[-3:-2] == ("products",) and p[-1] == 0]
    assert weights
    for weight in weights:
        faults = recheck(edited(both, {weight: "7/3", "results/exact/proof/basis": basis})).faults
        assert "its exact certificate does not show" in said(faults, "exact")


def test_steps_that_differ_only_in_the_signs_known_keep_their_own_certificates(tmp_path):
    """Once y > 0 is known, learning x > y again makes x positive."""
    claim = """
        [[claim]]
        id = "{}"
        real = ["x", "y"]
        assume = ["x > y", "y > 0"]
        show = "x^3 + 1 > x"
        proof = [{}{{ have = "x^3 + 1 > x", by = [] }}]
    """
    (path := tmp_path / "claims.toml").write_text(claim.format("a", '{ have = "x > y" }, ') + claim.format("b", ""))
    with grids_alone():
        found = verify.audit(path, points=5)
    assert [result.proof.basis for result in found.results] == [Basis.EXACT] * 2
    assert recheck(found).faults == ()


def test_a_reversed_inequality_is_a_fault(both):
    reversed_ = edited(both, {"results/exact/statement/show": "x^2 + 1 <= 2*x"})
    assert "proof: the conclusion needed" in said(recheck(reversed_).faults, "exact")


def test_certificates_that_no_proof_uses_are_not_confirmed(both):
    more = replace(both, exact=both.exact | {"idle": next(iter(both.exact.values()))})
    assert "no complete proof uses" in said(recheck(more).unconfirmed, "exact")
    assert "no complete proof uses" not in said(recheck(both).unconfirmed, "exact")


def test_a_proof_that_cvc5_leaves_open_is_said_to_rest_on_z3(both, monkeypatch, request):
    class Helpless:
        def confirms(self, step):
            return False

    real = proofs.solver
    monkeypatch.setattr(proofs, "solver", lambda name: Helpless() if name == "cvc5" else real(name))
    proofs._replay.cache_clear()
    request.addfinalizer(proofs._replay.cache_clear)
    found = recheck(both)
    assert "z3 alone" in said(found.notices, "solver")
    assert "the proof" not in said(found.confirmed, "solver")
    assert "the proof" in said(found.confirmed, "exact")


def test_a_deeply_nested_certificate_is_bad_input(both, tmp_path):
    tree = '{"type":"cases","of":0,"cases":[' * 200 + "]}" * 200
    path = verify.save(replace(both, exact={}), tmp_path / "deep.json")
    path.write_text(path.read_text()[:-2] + f',"exact":{{"{min(both.exact)}":{{"problem":0,"refutation":{tree}}}}}}}')
    with pytest.raises(verify.InputError, match="nested more than"):
        recheck(path)


def test_diff_names_a_change_of_basis_and_not_one_of_certificates(both):
    assert diff(both, edited(both, {"exact": {}, "results/exact/proof/basis": GONE})).others == ()
    weaker = diff(both, edited(both, {"exact": {}, "results/exact/proof/basis": "solver"}))
    assert weaker.regressions == ()
    assert weaker.others == (("exact", "its proof needed no solver, and now a step rests on z3"),)


@pytest.mark.parametrize("formula", ["{} + 1e-60", "Phi(nu)", "nu > 0", "unknown", "(", "__import__('os')"])
def test_a_carried_formula_is_checked(reference, formula):
    whole = verify.load(reference)
    one = replace(whole, results=tuple(r for r in whole.results if r.id == "eq-4"), constants=None)
    changed = edited(one, {"results/0/quadrature/derived/F": formula.format, "inputs/only": ["eq-4"]})
    assert said(recheck(changed).faults, "eq-4").startswith("quadrature:")
