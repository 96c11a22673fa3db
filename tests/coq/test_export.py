import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec import structs

import verify
from verify.cli.main import rampcert
from verify.kernel.refutation import Sum

ROOT = Path(__file__).parents[2]
CLAIMS = """
[[claim]]
id = "am-gm"
title = 'a title *) with "marks (*'
real = ["a", "b"]
assume = ["a > 0", "b > 0"]
show = "a/b + b/a >= 2"

[[claim]]
id = "gamma"
real = ["x"]
assume = ["x > 0"]
show = "Gamma(x) > 0"

[[claim]]
id = "false"
real = ["x"]
show = "x > 0"
"""


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "claims.toml"
    path.write_text(CLAIMS)
    return verify.audit(path, points=20)


def run(*args):
    return CliRunner().invoke(rampcert, list(map(str, args)))


def test_what_is_left_out_is_named_with_its_reason(audit, tmp_path):
    done = run("export", verify.save(audit, tmp_path / "a.json"), "--coq", tmp_path / "out")
    assert done.exit_code == 0
    assert "gamma: the Coq library has no Gamma" in done.stdout
    assert "Exported 1 of 2 proved or conditional results" in done.stdout
    assert re.findall(r"^Theorem (\w+)", (tmp_path / "out/Theorems.v").read_text(), re.M) == ["am_gm"]


def test_only_an_earlier_export_is_replaced(audit, tmp_path):
    verify.export(audit, coq=tmp_path)
    (tmp_path / "Proofs9.v").write_text((tmp_path / "Proofs1.v").read_text())
    (tmp_path / "Mine.v").write_text("mine")
    (tmp_path / "2026.v").write_text((tmp_path / "Statements.v").read_text("utf-8"), "utf-8")
    verify.export(audit, coq=tmp_path)
    assert (tmp_path / "Mine.v").exists()
    assert (tmp_path / "2026.v").exists()
    assert not (tmp_path / "Proofs9.v").exists()
    (tmp_path / "Theorems.v").write_text("mine")
    (tmp_path / "Proofs1.v").unlink()
    with pytest.raises(verify.InputError, match=r"Theorems\.v is not a rampcert Coq file"):
        verify.export(audit, coq=tmp_path)
    assert (tmp_path / "Theorems.v").read_text() == "mine"
    assert not (tmp_path / "Proofs1.v").exists()


@pytest.mark.parametrize("name", ["Makefile", "notes.txt"])
def test_a_folder_of_other_files_is_refused(audit, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(verify.InputError, match="name a new"):
        verify.export(audit, coq=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_without_coq_recheck_says_how_to_install_it(audit, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("recheck", verify.save(audit, tmp_path / "a.json"), "--coq")
    assert done.exit_code == 2
    assert "apt-get install coq libcoq-coquelicot libcoq-interval" in done.stderr


def test_only_an_audit_has_theorems(tmp_path):
    with pytest.raises(verify.InputError, match="from `rampcert table`"):
        verify.export(ROOT / "certificates/appendix.json", coq=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_variable_in_a_forged_certificate_is_never_coq_text(audit, tmp_path):
    first = audit.results[0]
    statement = structs.replace(first.statement, variables=("a", "b", "c : R), True. (*"))
    found = verify.export(structs.replace(audit, results=(structs.replace(first, statement=statement),)), coq=tmp_path)
    assert not found.theorems
    assert "is not the name of a variable" in found.left_out["am-gm"]


@pytest.mark.coq
def test_recheck_says_which_results_coq_confirms(audit, tmp_path):
    done = run("recheck", verify.save(audit, tmp_path / "a.json"), "--coq")
    assert done.exit_code == 0
    assert "Coq confirmed 1 of 2 proved or conditional results\n  am-gm\n" in done.stdout
    assert "Not confirmed by Coq\n  gamma: the Coq library has no Gamma" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("confirmed; 1 result not by Coq")


def reweighted(refutation):
    if not isinstance(refutation, Sum):
        return structs.replace(refutation, cases=tuple(map(reweighted, refutation.cases)))
    first, *rest = refutation.products
    return structs.replace(refutation, products=(structs.replace(first, weight="17/3"), *rest))


@pytest.mark.coq
def test_both_checkers_refuse_a_changed_weight_and_a_reversed_inequality(audit, confirmed):
    assert verify.recheck(audit).ok
    assert confirmed(audit) == {"am-gm"}
    exact = {key: structs.replace(one, refutation=reweighted(one.refutation)) for key, one in audit.exact.items()}
    first = audit.results[0]
    reversed_ = structs.replace(first, statement=structs.replace(first.statement, show="a/b + b/a <= 2"))
    for forged in (structs.replace(audit, exact=exact), structs.replace(audit, results=(reversed_,))):
        assert not verify.recheck(forged).ok
        assert confirmed(forged) == set()


@pytest.mark.coq
@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        pytest.param(
            """
            [[claim]]
            id = "exp"
            real = ["fun", "PI", "here", "H0", "t1", "I", "S", "R"]
            assume = ["fun > 0", "PI > here", "S == 1"]
            define = { point = "H0^2", "power(if_, R)" = "if_^2 + R^2", ranges = "point + 1" }
            show = "fun*(PI - here) + point + power(t1, I) + ranges + R^2 > -pi*S"
            [[claim]]
            id = "a-b"
            real = ["x"]
            show = "x^2 >= 0"
            [[claim]]
            id = "a.b"
            real = ["x", "unused"]
            show = "x^2 + 0.25 >= x"
            [[claim]]
            id = "2"
            integer = ["n"]
            assume = ["n >= 1"]
            define = { k = "n + 1", "f(u)" = "at(k*u, k=k + 1)" }
            show = "floor(k) == k and f(2) >= 6 and at(k, n=k) > k"
            """,
            {"exp", "a-b", "a.b", "2"},
            id="names",
        ),
        pytest.param(
            """
            [[claim]]
            id = "trusted"
            cited = "A book"
            real = ["x"]
            assume = ["x > 0"]
            show = "log(1 + x) <= x/sqrt(1 + x)"
            [[claim]]
            id = "middle"
            real = ["y"]
            assume = ["y > 0"]
            show = "log(1 + y)*sqrt(1 + y) <= y"
            proof = [{ use = "trusted", at = { x = "y" } }]
            [[claim]]
            id = "last"
            real = ["z"]
            assume = ["z > 1"]
            show = "log(1 + z)*sqrt(1 + z) < z + 1"
            proof = [{ use = "middle", at = { y = "z" } }]
            """,
            {"middle", "last"},
            id="cited",
        ),
        pytest.param(
            """
            [[claim]]
            id = "signs"
            real = ["x", "y"]
            assume = ["x < 0", "y >= 0"]
            show = "x^3*(y + 1)/sqrt(y + 2) < 0 and min(x, y)*abs(x) < 0 and -x^2*y <= 0 and x^0 > 0"
            [[claim]]
            id = "spellings"
            real = ["x", "y"]
            assume = ["x > 0", "y > 0"]
            show = "exp(x*y) + 1/(x + y) + sqrt(x^2) + y^(1 + 1) + x^-1 >= exp(y*x) + 1/(y + x) + x + y*y + 1/x"
            [[claim]]
            id = "connectives"
            real = ["x", "y"]
            assume = ["x != y or x > 3", "iff(x > 0, y > 0)", "not x == 0"]
            show = "implies(x*y < 0, False) and (x if x > 0 else -x) > 0"
            """,
            {"signs", "spellings", "connectives"},
            id="algebra",
        ),
    ],
)
def test_coq_confirms_a_strangers_claims(confirmed, claims, expected):
    assert confirmed(claims) == expected
