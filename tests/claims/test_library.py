import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify.claims.problem import problem
from verify.jobs.inputs import load
from verify.paper import bundled_library

PAPER_IDS = """
    margin-formula minimizer-exists loss-domination eq-3 eq-4 eq-4.zero-variance lemma-1.dnu lemma-1.dv
    lemma-1.threshold lemma-1.dv-sign max-mean-margin witness-equivalence theorem-3.1.path-mass theorem-3.1
    theorem-3.1.deletion theorem-3.1.tail theorem-3.1.tail-free theorem-3.1.invariance global-concentration erm-excess
    growing-dimension alignment eq-15 theorem-4.1.unique eq-16 theorem-4.1.growth theorem-4.1.scalar
    shared-classification-optimum corollary-1 proposition-1 eq-18 lemma-2.complexity lemma-2.second-moment eq-22 lemma-3
    lemma-3.peeling theorem-5.1 corollary-2.global-growth corollary-2 rate-order pure-noise deletion-counterexample
    threshold-control zero-tail-variance-path entrance-table
"""


def problems(*paths):
    return [problem(claim.statement) for claim in load(paths).select([])]


def test_every_claim_of_the_paper_is_audited(data):
    printed = [f"printed.{n['id']}" for n in json.loads((data / "printed.json").read_text())["deterministic"]]
    assert {*PAPER_IDS.split(), *printed} <= {claim.id for claim in bundled_library().select([])}


def test_an_equation_determines_its_variable(claim_file):
    (task,) = problems(claim_file('setting = "isotropic"\nassume = ["baseline", "sphere"]\nshow = "E >= 0"'))
    assert task.variables == ("a1", "a2")


def test_optional_variables_appear_only_where_they_are_used(claim_file):
    (task,) = problems(claim_file('setting = "isotropic"\nshow = "T > 0"'))
    assert task.integers == {"r", "k"}


def test_an_integer_is_one_before_any_hypothesis_speaks_of_it(data):
    certificate = verify.audit(data / "released/integer-undefined.toml", points=10)
    assert certificate.results[0].verdict == "proved"
    assert verify.recheck(certificate).ok


def test_a_file_as_windows_saves_it_means_the_same(claim_file, tmp_path):
    clean = claim_file('real = ["x"]\ndefine = { c = "0.1" }\nassume = ["x > c"]\nshow = "x > 0"')
    saved = tmp_path / "saved.toml"
    saved.write_bytes(
        b'\xef\xbb\xbf[[claim]]\r\nid="c"\r\nreal="x"\r\ndefine.c=0.1\r\n\r\nassume="x > c"\r\nshow="x > 0"'
    )
    assert load([saved]).claim("c").statement == load([clean]).claim("c").statement


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('real = ["x"]\nasume = ["x > 0"]\nshow = "x > 0"', "unknown key 'asume'. Did you mean 'assume'"),
        ('Show = "1 > 0"', "Did you mean 'show'"),
        ('show = "1 > 0', "not valid TOML"),
        ('real = ["x"]', "give either show"),
        ('show = "1 > 0"\n[[claim]]\nid = "c"\nshow = "2 > 0"', "used twice"),
        ('setting = "isotropc"\nshow = "1 > 0"', "Did you mean 'isotropic'"),
        ('setting = "isotropic"\nshow = "GAMMA > 0"', "unknown name 'GAMMA'. Did you mean 'gamma'"),
        ('setting = "isotropic"\nreal = ["kappa"]\nshow = "kappa > 0"', "already defined"),
        ('real = ["x", "x"]\nshow = "x > 0"', "declared twice"),
        ('real = ["x"]\nshow = "x + 1"', "where a condition"),
        ('real = ["x"]\nshow = "(x > 0) + 1 > 0"', "where a number"),
        ('show = "print(42) > 0"', "unknown name 'print'"),
        ('define = { a = "b + 1", b = "2*a" }\nshow = "a > 0"', "circular definition: a -> b -> a"),
        ('define = { "f(z)" = "f(z - 1)" }\nshow = "f(1) > 0"', "circular definition: f -> f"),
        (
            'show = "a100 > 0"\n[claim.define]\na0 = "2"\n' + "".join(f'a{i + 1} = "a{i}*a{i}"\n' for i in range(100)),
            "limit",
        ),
        (
            'show = "a40 > 0"\n[claim.define]\na0 = "2"\n' + "".join(f'a{i + 1} = "a{i}*a{i}"\n' for i in range(40)),
            "limit",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_names_the_file_and_the_fix(claim_file, body, message):
    with pytest.raises(verify.InputError, match=rf"claims\.toml: .*{message}"):
        verify.audit(claim_file(body))


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "no claim"), (b"format = 3", "upgrade"), (b"\xff\xfe", "UTF-8")]
)
def test_files_that_hold_no_claims(tmp_path, content, message):
    (tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(verify.InputError, match=message):
        load([tmp_path / "a.toml"])


@given(st.integers(0, 1600), st.integers(0, 12), st.text("[]{}\"'=,.\n()1xe-", max_size=3))
def test_a_damaged_file_loads_or_is_refused(data, tmp_path_factory, position, length, insertion):
    source, path = (data / "true-claims.toml").read_text(), tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_text(source[:position] + insertion + source[position + length :])
    with suppress(verify.InputError):
        assert all(task.show.is_condition for task in problems(path))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('define = { a = "b", b = "a + 1" }\nshow = "1 > 0"', "circular definition: a -> b -> a"),
        ('show =\xa0"1 > 0"', r"line 3.*show =\\xa0"),
        ('show = "9^9^9^9 > 0"', "past the limit"),
        ('show = ["1 > 0", "2 > 0"]', "join conditions with and"),
        (f'real = {[f"x{i}" for i in range(20_000)]}\nshow = "x1 > 0"', "200 variables"),
    ],
    ids=["unused circle", "invisible", "tower", "list", "variables"],
)
def test_a_claim_that_cannot_be_checked_is_refused(claim_file, body, message):
    with pytest.raises(verify.InputError, match=message):
        problem(load([claim_file(body)]).claim("c").statement)


def test_a_parameter_does_not_hide_a_limit_in_a_function_of_its_name(claim_file):
    body = 'define = { "f(g)" = "g(g)", "g(z)" = "limit(z + 1/n, n)" }\nshow = "f(1) == 1"'
    assert not problem(load([claim_file(body)]).claim("c").statement).rigorous


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('optional = ["X"]', "optional: unknown name 'X'. Did you mean 'x'"),
        ('default = ["x == 1 and Y == 2"]', "default: unknown name 'Y'"),
        ('default = ["x > 1"]', "default: .* write NAME == FORMULA"),
        ('requires = { gap = "x > 0" }', "requires: unknown name 'gap'"),
    ],
)
def test_a_slip_in_a_setting_is_not_ignored(claim_file, line, message):
    with pytest.raises(verify.InputError, match=message):
        load([claim_file(f'show = "1 > 0"\n[[setting]]\nid = "s"\nreal = ["x", "y"]\n{line}')])
