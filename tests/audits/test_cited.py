"""A cited claim is trusted by proofs, attacked by the search, and never hidden."""

import pytest
from tampering import GONE, edited, grids_alone

import verify
from verify import InputError, Verdict

CLAIMS = """
[[setting]]
id = "s"
real = "x"
define = { c = "%s" }

[[claim]]
id = "quoted"
cited = "A (2000)"
setting = "s"
show = "Phi(x) <= c*exp(x)"

[[claim]]
id = "direct"
setting = "s"
assume = "x >= 1"
show = "Phi(x) <= 2*c*exp(x)"
proof = [{ use = "quoted" }]

[[claim]]
id = "indirect"
setting = "s"
assume = "x >= 2"
show = "Phi(x) <= 3*c*exp(x)"
proof = [{ use = "direct" }]
"""
TRUSTED = {"quoted": "A (2000)"}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    def run(text, **options):
        path = tmp_path_factory.mktemp("cited") / "claims.toml"
        path.write_text(text)
        with grids_alone():
            return verify.audit(path, points=50, **options)

    return run


@pytest.fixture(scope="module")
def right(audit):
    return audit(CLAIMS % "1")


@pytest.fixture(scope="module")
def misquoted(audit):
    """It fails only for some x < 1, so that what is proved from it is true."""
    return audit(CLAIMS % "1/3")


def verdicts(run):
    return [result.verdict for result in run.results]


def test_a_proof_lists_what_it_trusts(right):
    assert verdicts(right) == [Verdict.TESTED, Verdict.CONDITIONAL, Verdict.CONDITIONAL]
    assert [result.rests_on for result in right.results] == [{}, TRUSTED, TRUSTED]
    found = verify.recheck(right)
    assert found.ok
    assert any("Phi(x) <= c*exp(x)" in finding.message for finding in found.unconfirmed)


@pytest.mark.parametrize(
    "changes",
    [
        {"results/indirect/verdict": "proved"},
        {"results/indirect/verdict": "proved", "results/indirect/rests_on": GONE},
        {"results/indirect/verdict": "proved", "results/indirect/rests_on": GONE, "lemmas/quoted/cited": GONE},
        {"results/indirect/rests_on": GONE},
        {"results/indirect/rests_on/quoted": "B (2001)"},
        {"results/quoted/verdict": "proved"},
        {"results/quoted/verdict": "proved", "results/quoted/proof": {"steps": [{"use": "quoted"}]}},
        {"results/quoted/cited": GONE},
        {"lemmas/quoted/statement/show": "1 < 0"},
        {"lemmas/direct/cited": "A (2000)"},
        {"results/direct/false_citations": {"quoted": {"x": "0"}}, "results/direct/verdict": "undecided"},
    ],
    ids=lambda changes: "+".join(changes),
)
def test_no_edit_hides_it(right, changes):
    assert not verify.recheck(edited(right, changes)).ok


def test_nothing_passes_on_a_misquoted_theorem(misquoted):
    assert verdicts(misquoted) == [Verdict.REFUTED, Verdict.UNDECIDED, Verdict.UNDECIDED]
    assert misquoted.results[2].false_citations == {"quoted": misquoted.results[0].counterexample.point}
    assert verify.recheck(misquoted).faults == ()
    hidden = {"results/direct/false_citations": GONE, "results/direct/verdict": "conditional"}
    assert not verify.recheck(edited(misquoted, hidden)).ok


@pytest.mark.parametrize("options", [{"only": "indirect"}, {"set": {"x": 5}}])
def test_it_is_attacked_as_proofs_use_it_whatever_is_selected(audit, options):
    run = audit(CLAIMS % "1/3", **options)
    assert run.results[-1].verdict is Verdict.UNDECIDED
    assert verify.recheck(run).faults == ()


def test_a_false_consequence_is_refuted_and_no_internal_fault(audit):
    run = audit(CLAIMS % "1/100", only="direct")
    assert verdicts(run) == [Verdict.REFUTED]
    assert "quoted" in str(run.results[0].proof.failure)
    assert verify.recheck(run).faults == ()


def test_a_changed_theorem_is_not_the_cited_one(audit):
    quoted, direct = audit(CLAIMS % "1", set={"c": "2"}, only=["quoted", "direct"]).results
    assert (quoted.cited, direct.rests_on) == ("", {})


def test_a_found_proof_trusts_only_what_it_must(audit):
    claim = '[[claim]]\nid = "{}"\ninteger = "n"\nassume = "1 <= n <= 50"\nshow = "{}"\n'
    text = claim.format("quoted", "sum(1/k^2, k, 1, n) <= 1.65") + 'cited = "Euler"\n'
    text += claim.format("needs", "sum(1/k^2, k, 1, n) < 2") + claim.format("free", "Phi(n) <= 1 + exp(n)")
    assert verdicts(audit(text, only=["needs", "free"])) == [Verdict.CONDITIONAL, Verdict.PROVED]


def test_no_proof_rests_on_a_cited_limit(audit):
    run = audit((CLAIMS % "1").replace('"Phi(x) <= c*exp(x)"', '"limit(1/t, t) < 0"'), only="direct")
    assert "limit is not rigorous" in str(run.results[0].proof.failure)


@pytest.mark.parametrize(
    "keys", ['cited = " "', 'cited = "A"\nhelper = true', 'cited = "A"\nproof = [{ have = "1 < 2" }]']
)
def test_bad_input(claim_file, keys):
    with pytest.raises(InputError, match=r"claim 'c': .*cited"):
        verify.audit(claim_file(f'show = "1 < 2"\n{keys}'))


def test_the_falsifier_attacks_a_cited_claim_and_what_rests_on_it(claim_file, monkeypatch):
    attacked = []
    path = claim_file(
        'real = "x"\nshow = "x^2 > -1"\ncited = "A"\n[[claim]]\nid = "d"\nreal = "x"\nshow = "x^2 > -2"\n'
        'proof = [{ use = "c" }]'
    )
    with grids_alone(), monkeypatch.context() as patch:
        patch.setattr("verify.falsifier.survey.falsify", lambda problem, *_: attacked.append(problem.show))
        verify.audit(path, points=10)
    assert len(set(attacked)) == 2


FIXED = """
[[claim]]
id = "quoted"
cited = "A (2000)"
%s
show = "%s"

[[claim]]
id = "direct"
real = "x"
assume = "x > 2"
show = "x*exp(1) > 2"
proof = [{ use = "quoted" }]
"""


@pytest.mark.parametrize("names", ["", 'real = "x"\nassume = "x > 2"', 'real = "x"\nassume = "x == 3"'])
def test_a_false_citation_about_fixed_numbers_is_evaluated_though_left_out(audit, names):
    text = FIXED.replace('"x > 2"', '"x == 3"') if "==" in names else FIXED
    assert verify.recheck(audit(text % (names, "exp(1) > 2"), only="direct")).faults == ()
    run = audit(text % (names, "exp(1) > 3"), only="direct")
    assert verdicts(run) == [Verdict.UNDECIDED]
    assert verify.recheck(run).faults == ()
    hidden = {"results/direct/false_citations": GONE, "results/direct/verdict": "conditional"}
    [fault] = verify.recheck(edited(run, hidden)).faults
    assert "rests on quoted, which does not hold" in fault.message


def test_a_citation_may_say_that_no_point_exists(audit):
    text = FIXED % ('real = "x"\nassume = "exp(x) < x"', "1 < 0")
    text = text.replace("x*exp(1) > 2", "exp(x) >= x")
    run = audit(text, only="direct")
    assert verify.recheck(run).faults == ()


@pytest.mark.parametrize("same", ["1.0", "(1)", "2/2", "0.5 + 1/2"])
def test_another_spelling_of_a_value_leaves_the_theorem_cited(audit, same):
    run = audit(CLAIMS % "1", set={"c": same}, only=["quoted", "direct"])
    assert (run.results[0].cited, run.results[1].rests_on) == ("A (2000)", TRUSTED)
    assert verify.recheck(run).faults == ()
