"""The cite rule: the paper's probabilistic claims follow from the closed lists, and nothing false does."""

import msgspec
import pytest
from msgspec import structs

import verify
from verify.claims.claim import Statement
from verify.claims.script import Step
from verify.errors import InputError
from verify.jobs.inputs import load
from verify.kernel.cite import algebraic_steps, cited_in, failure_given_cited, outside_theorems, rests_on, side_failure
from verify.kernel.proof import Lemma
from verify.kernel.replay import replay
from verify.kernel.side_conditions import side_conditions
from verify.paper import bundled, bundled_library
from verify.prover.prover import prove

GLOBAL = {"linear-class", "contraction", "symmetrisation", "mcdiarmid"}
LOCAL = {"linear-class", "contraction", "bartlett-bousquet-mendelson"}
RESTS_ON = {
    "global-concentration": GLOBAL,
    "erm-excess": GLOBAL,
    "eq-18": GLOBAL,
    "lemma-2.complexity": {"linear-class", "contraction"},
    "eq-22": LOCAL,
    "lemma-3": LOCAL,
    "theorem-5.1": GLOBAL | LOCAL,
    "corollary-2": LOCAL,
    "extension.sharp-localised-bound": GLOBAL | LOCAL,
}

CLAIM = """
[[claim]]
id = "mine"
setting = "{setting}"
real = {real}
define = {define}
assume = {assume}
show = "{show}"
chance.failure = "{failure}"
side_proof = [{{ identity = "exp(-log(1/eta)) == eta" }}]

[[claim.chance.cite]]
name = "L"
functions = "{functions}"
theorems = {theorems}
given = {given}
{more}
"""
SOUND = {
    "setting": "isotropic",
    "real": "[]",
    "define": "{}",
    "assume": "[]",
    "show": "R - R_n <= L_mean_deviation + sqrt(log(1/eta)/(2*n))",
    "failure": "eta",
    "functions": "ball-losses",
    "theorems": '["mcdiarmid"]',
    "given": '{ t = "log(1/eta)" }',
    "more": "",
}


@pytest.fixture
def mine(tmp_path):
    def library(before="", **changes):
        path = tmp_path / "mine.toml"
        path.write_text(before + CLAIM.format_map(SOUND | changes))
        return load([path])

    return library


def failure(library, id="mine"):
    found = prove(library.claim(id), library).failure
    return found and str(found)


@pytest.mark.parametrize("id", RESTS_ON)
def test_the_papers_claims_follow_from_what_they_cite(id):
    library = bundled_library()
    assert failure(library, id) is None
    assert outside_theorems(library.claim(id).statement, bundled()).keys() == RESTS_ON[id]


def test_no_other_claim_of_the_paper_cites_anything():
    assert {id for id, claim in bundled_library().claims.items() if claim.statement.chance} == RESTS_ON.keys()


def test_the_peeling_algebra_is_proved_outright():
    assert failure(bundled_library(), "lemma-3.peeling") is None


@pytest.mark.parametrize(
    ("id", "key", "formula"),
    [
        ("lemma-3", "A_n", "(1 + 32*K^2 + (8*V + 16/3)*t_n)/n"),
        ("lemma-3", "t_n", "log(2/eta)"),  # no union over the shells
        ("corollary-2", "t_n_tilde", "log(J_n/eta)"),  # one shell too few
        ("eq-18", "T", "1"),  # the classes would not have their data
    ],
)
def test_a_changed_constant_breaks_the_proof(id, key, formula):
    assert failure(bundled_library({key: formula}), id)


def test_a_user_can_cite_a_theorem(mine):
    assert failure(mine()) is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"failure": "eta/2"}, "side conditions"),
        ({"more": "both_sides = true"}, "side conditions"),
        ({"more": 'family = { index = "j", last = "1", pick = "0" }'}, "side conditions"),
        # A hypothesis that contradicts the cited inequality must not pay for the failure probability.
        ({"failure": "eta/2", "assume": '["eta < 1e-9 or L_deviation > L_mean_deviation + 1"]'}, "side conditions"),
        ({"define": '{ R = "0" }'}, "R is not the paper's"),
    ],
)
def test_the_failure_probabilities_must_add_up(mine, changes, message):
    assert message in failure(mine(**changes))


@pytest.mark.parametrize(
    ("changes", "culprit"),
    [
        ({"given": '{ t = "1 + R_n" }'}, "R_n"),
        ({"given": '{ t = "1 + L_deviation" }'}, "L_deviation"),
        ({"given": '{ t = "1 + E^2" }'}, "a1"),
        ({"given": '{ t = "z" }', "real": '["z"]', "assume": '["z == 1 + R_n"]'}, "R_n"),
        ({"assume": '["eta == R_n"]'}, "R_n"),
        ({"failure": "R_n"}, "R_n"),
        ({"given": '{ t = "1 + j" }', "more": 'family = { index = "j", last = "3", pick = "0" }'}, "j"),
        ({"more": 'family = { index = "j", last = "beta", pick = "0" }'}, "beta"),
    ],
)
def test_a_level_is_fixed_before_the_sample(mine, changes, culprit):
    with pytest.raises(InputError, match=f"before the sample is drawn, but depends on {culprit}"):
        side_conditions(mine(**changes).claim("mine").statement, bundled())


def test_a_family_cannot_be_left_through_at(mine):
    library = mine(
        functions="excess-losses",
        given='{ t = "1", cutoff = "at(j, n=1000*n)" }',
        more='family = { index = "j", last = "1", pick = "n" }',
    )
    with pytest.raises(InputError, match="rebinds"):
        side_conditions(library.claim("mine").statement, bundled())


def test_a_variable_named_like_a_parameter_does_not_make_a_member(mine):
    library = mine(
        real='["cutoff"]',
        assume='["witness", "sphere", "E <= cutoff"]',
        show="E - (R_n - R_n_star) <= L_deviation",
        functions="excess-losses",
        given='{ t = "log(1/eta)", cutoff = "0" }',
    )
    assert "L_deviation if E <= 0 else 2" in library.claim("mine").statement.assume[-1]


def test_a_class_is_checked_on_all_its_members(mine):
    """The claim's own predictor is w*, in a setting of the user's. The growth is still owed for every predictor."""
    library = mine(
        '[[setting]]\nid = "narrow"\nsetting = "isotropic"\nassume = ["a1 == B", "a2 == 0"]\n',
        setting="narrow",
        assume='["witness", "beta == 0"]',
        show="L_margin_rademacher <= 0",
        functions="excess-losses",
        theorems='["linear-class"]',
        given='{ cutoff = "1", D_a = "1", D_b = "1", size = "0" }',
    )
    assert not {"a1 == B", "a2 == 0", "beta == 0"} & {
        *side_conditions(library.claim("mine").statement, bundled()).hypotheses
    }
    assert "side conditions" in failure(library)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"given": '{ t = "1", deviation = "100" }'}, "'deviation' is no parameter"),
        ({"given": '{ t = "1", width = "0" }'}, "'width' is no parameter"),
        ({"given": "{}"}, "'t' needs a value"),
        ({"theorems": '["mcdiarmit"]'}, "Did you mean 'mcdiarmid'"),
        ({"functions": "everything"}, "is no function class"),
        ({"theorems": '["bartlett-bousquet-mendelson"]', "given": '{ t = "1", alpha = "1" }'}, "states no variance"),
        ({"failure": "etaa"}, "failure: unknown name 'etaa'"),
        ({"setting": "margin"}, "a sample only in"),
        ({"define": '{ L_deviation = "100" }'}, "already defined|declared twice"),
        ({"define": '{ R_n = "R" }'}, "already defined|declared twice"),
    ],
)
def test_a_random_quantity_cannot_be_given_a_value(mine, changes, message):
    with pytest.raises(InputError, match=message):
        mine(**changes)


def test_a_stored_proof_is_rebuilt_by_the_second_solver():
    library = bundled_library()
    claim = library.claim("eq-18")
    proof = prove(claim, library)
    stored = msgspec.json.decode(msgspec.json.encode(claim.statement.pruned()), type=Statement)

    def fault(**changes):
        return side_failure(replay("cvc5"), structs.replace(stored, **changes), proof.side, proof.lemmas, bundled())

    assert fault() is None
    assert fault(chance=structs.replace(stored.chance, failure="eta/2"))
    assert fault(assume=tuple(source.replace("2*sphere_rad", "sphere_rad") for source in stored.assume))
    assert fault(define=stored.define | {"trace_z": "0"})
    assert fault(ranges=stored.ranges[1:])
    assert fault(integer=())
    assert fault(integer=(*stored.integer, "R_n"))


def test_every_stored_statement_has_the_same_side_conditions():
    for id in RESTS_ON:
        statement = bundled_library().claim(id).statement
        assert side_conditions(statement.pruned(), bundled()).pruned() == side_conditions(statement, bundled()).pruned()


def test_the_model_keeps_its_ranges():
    statement = bundled_library().claim("eq-18").statement
    with pytest.raises(InputError, match="not those of the paper's model"):
        side_conditions(structs.replace(statement, ranges=statement.ranges[1:]), bundled())


def test_a_class_is_cited_only_in_its_settings(monkeypatch):
    classes = bundled().outside.classes
    monkeypatch.setitem(classes, "sphere-losses", structs.replace(classes["sphere-losses"], settings=("isotropic",)))
    with pytest.raises(InputError, match="not stated for the setting anisotropic"):
        side_conditions(bundled_library().claim("eq-18").statement, bundled())


@pytest.mark.parametrize(("show", "accepted"), [("x >= 1", True), ("limit(1/t, t) == 0", False)])
def test_only_the_trusting_replay_takes_a_cited_lemma(show, accepted):
    goal, steps = Statement(variables=("x",), show="x >= 0"), (Step(use="between"),)
    lemmas = {
        "between": Lemma(statement=goal, steps=(Step(use="quoted"),)),
        "quoted": Lemma(statement=Statement(variables=("x",), show=show), cited="A"),
        "unused": Lemma(statement=goal, cited="B"),
    }
    assert cited_in(steps + steps, lemmas) == {"quoted": "A"}
    assert cited_in((Step(use="absent"),), lemmas) == {}
    assert (failure_given_cited(replay("z3"), goal, steps, lemmas) is None) is accepted
    assert replay("z3").failure(goal, steps, lemmas).lemma == "quoted"


def test_the_cited_theorems_are_not_applied_to_another_loss():
    with pytest.raises(verify.InputError, match="own loss"):
        side_conditions(bundled_library({"ramp(g, u)": "u"}).claims["global-concentration"].statement, bundled())


def test_a_proof_rests_on_its_outside_theorems_and_the_cited_lemmas_that_it_reaches(lemma):
    statement = bundled_library().claims["global-concentration"].statement
    lemmas = {key: structs.replace(lemma("x >= x"), cited=f"Source {key}") for key in ("used", "unused")}
    found = rests_on(statement, lemma("True", steps='{ use = "used" }').steps, lemmas, bundled())
    assert found["used"] == "Source used" and "McDiarmid" in found["mcdiarmid"] and "unused" not in found


def test_the_steps_of_a_proof_include_those_of_its_lemmas_and_side_conditions(request):
    reference = verify.load(request.config.rootpath / "certificates" / "reference.json")
    result = next(result for result in reference.results if result.id == "theorem-5.1")
    steps = algebraic_steps(result.statement, result.proof, reference.lemmas, bundled())
    assert steps.keys() <= reference.exact.keys()
    places = [place for place, _ in steps.values()]
    assert all(any(place.startswith(start) for place in places) for start in ("step", "in the side", "in lemma-3"))
    plain = next(result for result in reference.results if result.id == "eq-3")
    assert all(step.is_algebraic for _, step in algebraic_steps(plain.statement, plain.proof, {}, bundled()).values())
