from difflib import SequenceMatcher

import msgspec
import pytest
from msgspec import structs

import verify
from verify.claims.problem import problem
from verify.errors import InputError, InternalError
from verify.jobs.inputs import load
from verify.kernel.proof import Proof
from verify.kernel.replay import replay
from verify.paper import bundled_library
from verify.prover.prover import prove

DELETION = 'setting = "general"\nassume = ["witness", "local"]\nshow = "R - R0 >= {}*c_b*beta^2"\n'.format


def confirmed_by_cvc5(claim, proof):
    """From the data alone, as a certificate holds it."""
    proof = msgspec.json.decode(msgspec.json.encode(proof), type=Proof)
    return replay("cvc5").failure(claim.statement.pruned(), proof.steps, proof.lemmas) is None


def proof_in(path, id="c", **overrides):
    library = load([path], overrides)
    return prove(library.claims[id], library)


def audited(path, **options):
    return verify.audit(path, points=20, **options).results[0]


def test_both_solvers_confirm_every_bundled_proof():
    library = bundled_library()
    plain = [claim for claim in library.usable.values() if not (claim.statement.chance or claim.value)]
    proofs = {claim.id: prove(claim, library) for claim in plain}
    assert [id for id, proof in proofs.items() if proof.failure and library.usable[id].proof] == []
    assert [c.id for c in plain if not (proofs[c.id].failure or confirmed_by_cvc5(c, proofs[c.id]))] == []

    unproved = [problem(claim.statement) for claim in plain if proofs[claim.id].failure and not claim.check.matrices]
    assert not any(task.rigorous and task.show.names for task in unproved)


def test_the_nearest_proof_proves_no_false_claim(data):
    library = bundled_library()
    scripted = [claim for claim in library.usable.values() if claim.proof and not claim.statement.chance]
    for false in load([data / "false-claims.toml"]).claims.values():
        show = false.statement.show.replace("**", "^")
        nearest = max(scripted, key=lambda claim: SequenceMatcher(None, show, claim.statement.show).ratio())
        assert prove(structs.replace(false, proof=nearest.proof), library).failure, (false.id, nearest.id)


@pytest.mark.parametrize("file", ["corollaries.toml", "true-claims.toml"])
def test_short_proofs_are_found(data, file):
    library = load([data / file])
    for claim in library.claims.values():
        proof = prove(claim, library)
        assert proof.automatic and proof.failure is None and confirmed_by_cvc5(claim, proof), claim.id


def test_no_proof_is_found_for_a_constant_a_little_too_large(claim_file, monkeypatch):
    monkeypatch.setattr("verify.prover.instances.SHORTLIST", 2)  # Theorem 3.1 comes first
    assert proof_in(claim_file(DELETION("(1 + 1e-30)"))).failure


@pytest.mark.parametrize(("factor", "holds"), [("0.5", True), ("1.001", False)])
def test_a_changed_definition_reaches_the_lemmas(factor, holds):
    library = bundled_library({"c_b": f"{factor}*eps*kappa/(2*gamma*B)"})
    failure = prove(library.claims["theorem-3.1.tail"], library).failure
    assert failure is None if holds else failure.lemma == "theorem-3.1.deletion"


def test_a_fixed_variable_does_not_narrow_the_lemmas():
    library = bundled_library({"tau": "0.3"})
    assert prove(library.claims["extension.no-tau-max"], library).failure is None  # it uses Theorem 3.1 at tau = 0


def test_a_reused_id_does_not_let_a_wrong_statement_in(claim_file):
    shadow = f'[[claim]]\nid = "theorem-3.1.deletion"\n{DELETION(2)}proof = [{{ use = "theorem-3.1.deletion" }}]'
    path = claim_file(f'{DELETION(2)}proof = [{{ use = "theorem-3.1.deletion" }}]\n{shadow}')
    assert proof_in(path).failure.lemma == "theorem-3.1.deletion"
    assert proof_in(path, "theorem-3.1.deletion").failure

    proof = proof_in(claim_file(DELETION(0.5) + shadow))
    assert proof.failure is None
    assert proof.lemmas["paper:theorem-3.1.deletion"].statement.show == "R - R0 >= c_b*beta^2"


@pytest.mark.parametrize("id", ["fact.density", "paper:eq-4"])
def test_an_id_that_a_proof_would_misread_is_refused(claim_file, id):
    with pytest.raises(InputError, match="choose another"):
        load([claim_file(f'show = "1 < 2"\n[[claim]]\nid = "{id}"\nshow = "1 < 2"')])


def test_a_hypothesis_is_shown_as_the_theorem_means_it(claim_file):
    path = claim_file(DELETION(1).replace("general", "isotropic") + 'proof = [{ use = "theorem-3.1.deletion" }]')
    assert str(proof_in(path).failure).endswith("local of theorem-3.1.deletion, which there means nu >= gamma/2")


def test_no_proof_is_sought_for_a_claim_that_fails_at_a_glance(claim_file, monkeypatch):
    monkeypatch.setattr("verify.prover.prover.prove", None)
    assert audited(claim_file(DELETION(2))).verdict == "refuted"


def test_a_helper_is_certified_but_has_no_result(claim_file):
    helper = f'[[claim]]\nid = "half"\nhelper = true\n{DELETION(0.5)}'
    certificate = verify.audit(claim_file(f'{DELETION(0.25)}proof = [{{ use = "half" }}]\n{helper}'), points=20)
    (result,) = certificate.results
    assert (result.verdict, result.grids.random.admissible) == ("proved", 20) and result.admissible
    assert {"half", "theorem-3.1.deletion", "risk.variance-slope"} <= certificate.lemmas.keys()
    assert replay("cvc5").failure(result.statement, result.proof.steps, certificate.lemmas) is None


def test_contradictory_hypotheses_prove_nothing(claim_file):
    assert audited(claim_file('real = ["x"]\nassume = ["x > 0", "x < 0"]\nshow = "x == 7"')).verdict == "vacuous"


def test_a_failed_step_leaves_the_claim_tested(claim_file):
    result = audited(claim_file('real = ["x"]\nshow = "x^2 >= 0"\nproof = [{ have = "x >= 0" }]'))
    assert (result.verdict, str(result.proof.failure)) == ("tested", "step 1 needed x >= 0, which is false at x = -1")


def test_proved_and_refuted_stops_the_run(claim_file, monkeypatch):
    monkeypatch.setattr("verify.prover.prover.prove", lambda claim, library: Proof())
    with pytest.raises(InternalError, match="both proved and refuted"):
        audited(claim_file('real = ["x"]\nshow = "x > 0"\nproof = [{ have = "x > 0" }]'))


@pytest.mark.parametrize(
    ("step", "message"),
    [("{ hav = 'x > 0' }", "unknown key 'hav'"), ("{ have = 'x >' }", "step 1 of the proof: cannot read")],
)
def test_a_malformed_script_is_bad_input(claim_file, step, message):
    with pytest.raises(InputError, match=message):
        load([claim_file(f'real = ["x"]\nshow = "x^2 >= 0"\nproof = [{step}]')])


def test_short_scripts_pass_and_a_false_step_gets_a_point(tmp_path, data):
    path = data / "scripts.toml"
    ids = load([path]).claims
    assert {id: proof_in(path, id).failure for id in ids} == dict.fromkeys(ids)
    (changed := tmp_path / "claims.toml").write_text(path.read_text("utf-8").replace("0.4*gamma", "0.3*gamma"))
    assert str(proof_in(changed, "window-is-light").failure) == (
        "the conclusion needed p(gamma, nu, v) <= 0.3*gamma/sqrt(v), which is false at gamma = 1, nu = 1, v = 1"
    )
