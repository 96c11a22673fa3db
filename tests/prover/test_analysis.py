"""The automatic prover alone, with no falsifier: it proves the true inequalities, and none of their false variants."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec
import pytest
from msgspec import structs

import verify
from verify.arithmetic.pointwise import Truth, decide
from verify.claims.problem import problem
from verify.errors import InputError, UndecidedError
from verify.formula.decimals import rational
from verify.formula.parser import parse
from verify.jobs.inputs import load
from verify.kernel.proof import Proof
from verify.kernel.replay import replay
from verify.prover import automatic
from verify.prover.analysis.goals import Goal, GoalPool
from verify.prover.budget import BUDGET, Work
from verify.prover.prover import prove

FOLDER = Path(__file__).parents[1] / "data" / "inequalities"
FILES = ("published", "learning-theory", "ours")


def entries(file, key):
    return {entry["id"]: entry for entry in tomllib.loads((FOLDER / f"{file}.toml").read_text(encoding="utf-8"))[key]}


FILE_OF = {id: file for file in FILES for id in entries(file, "claim")}
MUTANTS = entries("mutants", "mutant")

# True claims for which the search finds no proof,
OPEN = {"exp-twelfth-box", "cosh-increment", "bw-profile-positive", "bw-classical-valid"}
# and those whose proof z3 accepts and cvc5 leaves open.
UNCONFIRMED = {"inverse-sqrt-increment", "cyclic-squares"}

QUICK = {"log1p-sandwich", "exp-pade-1-1", "sqrt-minimax", "mills-lower-rational", "stirling-lower", "sine-chord"}
QUICK |= {"fenchel-exp", "hoeffding-lemma", "pinsker", "bennett-bernstein"}
QUICK_MUTANTS = {"log1p-sandwich.closed", "exp-unit-range.shifted", "log-below-tangent.strict", "pinsker.strict"}


def cases(ids, quick):
    return [pytest.param(id, marks=() if id in quick else pytest.mark.slow) for id in ids]


@cache
def library_of(file):
    return load([FOLDER / f"{file}.toml"])


def claim_and_library(id):
    library = library_of(FILE_OF[id])
    return library.claims[id], library


def mutant_and_library(id):
    claim, library = claim_and_library(id.rpartition(".")[0])
    old, new = claim.statement, MUTANTS[id]
    statement = structs.replace(old, show=new.get("show", old.show), assume=tuple(new.get("assume", old.assume)))
    return structs.replace(claim, statement=statement), library


def confirmed_by_cvc5(claim, proof):
    """From the data alone, as `recheck` does."""
    proof = msgspec.json.decode(msgspec.json.encode(proof), type=Proof)
    return replay("cvc5").failure(claim.statement.pruned(), proof.steps, proof.lemmas) is None


@pytest.fixture
def proof_of(claim_file):
    """The prover's outcome for a claim in x and y. cvc5 must confirm it, if it is complete."""

    def run(show, *assume, steps="", real=("x",)):
        lines = f"real = {list(real)}\nassume = {list(assume)}\nshow = {show!r}\n" + (steps and f"proof = [{steps}]")
        library = load([claim_file(lines)])
        proof = prove(library.claims["c"], library)
        assert proof.failure or confirmed_by_cvc5(library.claims["c"], proof)
        return proof

    return run


@pytest.fixture
def without_samples(monkeypatch):
    """The search takes every goal for true, so only the kernel can refuse one."""
    monkeypatch.setattr(Goal, "plausible", True)
    monkeypatch.setattr(automatic, "GoalPool", lambda theorems, _: GoalPool(theorems, Work(BUDGET // 8)))
    monkeypatch.setattr(automatic, "_find_script", automatic._find_script.__wrapped__)


@pytest.mark.parametrize("id", cases([id for id in FILE_OF if id not in OPEN], QUICK))
def test_a_true_inequality_is_proved_and_confirmed(id):
    claim, library = claim_and_library(id)
    proof = prove(claim, library)
    assert proof.failure is None
    assert id in UNCONFIRMED or confirmed_by_cvc5(claim, proof)


def test_few_claims_are_open():
    measured = [claim_and_library(id)[0] for id, file in FILE_OF.items() if file != "ours"]
    single = [claim for claim in measured if len(claim.statement.variables) == 1]
    assert FILE_OF.keys() >= OPEN | UNCONFIRMED | QUICK
    assert sum(claim.id not in OPEN | UNCONFIRMED for claim in measured) >= 0.9 * len(measured)
    assert sum(claim.id not in OPEN | UNCONFIRMED for claim in single) >= 0.95 * len(single)


def test_every_claim_has_a_mutant_that_is_certainly_false():
    assert {id.rpartition(".")[0] for id in MUTANTS} == {id for id, file in FILE_OF.items() if file != "ours"}
    assert MUTANTS.keys() >= QUICK_MUTANTS
    for id, mutant in MUTANTS.items():
        task = problem(mutant_and_library(id)[0].statement)
        point = {word: rational(value) for word, value in mutant["false_at"].items()}
        assert all(point[word].q == 1 for word in task.integers), id
        assert decide(task.admissible, point) is Truth.TRUE, id
        assert decide(task.show, point) in (Truth.FALSE, Truth.UNDEFINED), id


@pytest.mark.parametrize("id", cases(MUTANTS, QUICK_MUTANTS))
def test_no_mutant_is_proved(id):
    assert prove(*mutant_and_library(id)).failure


@pytest.mark.parametrize("id", cases(sorted({*list(MUTANTS)[::3], *QUICK_MUTANTS}), QUICK_MUTANTS))
def test_no_mutant_is_proved_without_samples(id, without_samples):
    assert prove(*mutant_and_library(id)).failure


def test_a_true_claim_is_still_proved_without_samples(proof_of, without_samples):
    assert proof_of("exp(x) <= 2.72", "0 <= x <= 1").failure is None


BARELY_FALSE = {
    "false at sqrt(2)": ("exp((x^2 - 2)^2) > 1", "1 <= x <= 2"),
    "false at log(2)": ("(exp(x) - 2)^2 > 0", "0 <= x <= 1"),
    "false at pi": ("cos(x) > -1", "3 <= x <= 4"),
    "false at e": ("log(x) < x/exp(1)", "x > 0"),
    "undefined at sqrt(2)": ("exp(-1/(x^2 - 2)^2) <= 1", "1 <= x <= 2"),
    "undefined at log(2)": ("(exp(x) - 2)/(exp(x) - 2) >= 1/2", "0 <= x <= 1"),
    "undefined at pi": ("log(1 + cos(x)) <= 1", "3 <= x <= 4"),
    "a pole of tan": ("tan(x)^2 + 1 > 0", "1 <= x <= 2"),
    "a pole of tan at an end": ("tan(x) >= x", "0 <= x <= pi/2"),
    "a pole of Gamma": ("Gamma(3*x)^2 >= 0", "-0.4 <= x <= -0.3"),
    "a rise across a pole": ("exp(x) - 1/(x^2 - 2)^2 < 9", "1 <= x <= 2"),
    "false beyond 10^(10^6)": ("log(x) < 2400000", "x >= 1"),
    "false far beyond 10^(10^6)": ("log(log(x)) < 20", "x >= 3"),
    "a power wins beyond 10^(10^6)": ("x^(1e-7) <= 2 + log(x)", "x >= 1"),
    "undefined beyond 10^(10^6)": ("sqrt(2400000 - log(x)) >= 0", "x >= 1"),
    "false below 10^-(10^6)": ("log(x) > -2400000", "0 < x <= 1"),
    "by 10^-9000 at a tie": ("exp(x) >= 1 + x + 1e-9000", "-1 <= x <= 1"),
    "by 10^-9000 at an irrational end": ("exp(x) <= exp(1) - 1e-9000", "0 <= x <= 1"),
    "by 10^-9000 in a slope": ("sin(x) <= (1 - 1e-9000)*x", "x >= 0"),
    "by 10^-9000 at an irrational maximum": ("log(x)/x <= exp(-1) - 1e-9000", "x > 0"),
    "by 10^-9000 at infinity": ("atan(x) <= pi/2 - 1e-9000", "x >= 0"),
}
QUICK_BARELY_FALSE = {"false at log(2)", "a pole of tan", "false beyond 10^(10^6)", "by 10^-9000 at a tie"}


@pytest.mark.parametrize("id", cases(BARELY_FALSE, QUICK_BARELY_FALSE))
def test_what_is_barely_false_is_not_proved(proof_of, id):
    assert proof_of(*BARELY_FALSE[id]).failure


@pytest.mark.parametrize("id", cases(BARELY_FALSE, ()))
def test_what_is_barely_false_is_not_proved_without_samples(proof_of, id, without_samples):
    assert proof_of(*BARELY_FALSE[id]).failure


@pytest.mark.parametrize(
    ("formula", "digits"),
    [
        ("(2*y + 1)/(3*y - 7)", "0.6666666667"),
        ("(1 + 1/y)^y", "2.718281828"),
        ("y*(exp(2/y) - 1)", "2.000000000"),
        ("y^(1/y)", "1.000000000"),
        ("sqrt(y^2 + y) - y", "0.5000000000"),
        ("y*log(1 + 3/y)", "3.000000000"),
        ("log(2*y + 1) - log(y)", "0.6931471806"),
        ("log(y^2 + 1)/log(y)", "2.000000000"),
        ("2 + y^3*exp(-y)", "2.000000000"),
        ("1 + 1/log(log(y))", "1.000000000"),
        ("Phi(1 + 1/sqrt(y))", "0.8413447461"),
        ("Phi(y)", "1.000000000"),
        ("atan(y)", "1.570796327"),
    ],
)
def test_a_limit_gets_its_digits(formula, digits):
    assert verify.evaluate(f"limit({formula}, y)", digits=10) == digits


@pytest.mark.parametrize(
    "formula",
    [
        "y",
        "log(log(log(y)))",
        "1 + 1e-9000*y",
        "sin(y)",
        "1 + 1e-60*cos(y)",
        "sin(log(log(y)))",
        "y - floor(y)",
        "sqrt(2400000 - log(y))/y",
        "1 + 0*tan(y)",
        "sin(y)/sin(y)",
    ],
)
def test_a_limit_that_does_not_exist_gets_no_digits(formula):
    with pytest.raises((UndecidedError, InputError)):
        verify.evaluate(f"limit({formula}, y)", digits=10)


def test_a_claim_about_a_limit_is_proved_only_if_it_is_true(proof_of):
    assert proof_of("limit((1 + 1/y)^y, y) == exp(1)").failure is None
    assert proof_of("limit((1 + 1/y)^y, y) < 2.718281828").failure


def test_a_have_step_may_need_the_prover(proof_of):
    step = '{{ have = "exp(x) <= 1 + x + {}*x^2" }}'.format
    show, assume = "exp(x) - 1 - x <= y*x^2", ("x <= 1", "y >= 3/4")
    proof = proof_of(show, *assume, steps=step("3/4"), real="xy")
    assert (proof.failure, proof.automatic, bool(proof.lemmas)) == (None, False, True)
    assert proof_of(show, *assume, steps=step("0.7"), real="xy").failure.message.startswith("step 1 needed")


def test_a_hypothesis_is_proved_defined(proof_of):
    hypothesis = "y == sqrt(x - atan(x))"
    assert proof_of("y >= 0", "x >= 0", hypothesis, real="xy").failure is None
    assert proof_of("y >= 0", "x >= -1", hypothesis, real="xy").failure


def test_a_failed_step_shows_the_derivative_and_a_point(proof_of):
    steps = '{ mean_value = "t^3", point = "t", between = ["0", "x"] }, { have = "x^3 <= 2*x" }'
    failure = proof_of("x^3 <= 4*x", "0 <= x <= 2", steps=steps).failure
    assert (failure.message, failure.derivative) == ("step 2 needed x^3 <= 2*x", "3*t^2")
    x = rational(failure.false_at["x"])
    assert 0 <= x <= 2 and x**3 > 2 * x


def test_a_true_step_that_fails_gets_no_point(proof_of):
    failure = proof_of("x >= 0", "x >= 1", steps='{ identity = "log(3 + 2*sqrt(2)) == 2*log(1 + sqrt(2))" }').failure
    assert failure.message.startswith("step 1 needed") and not failure.false_at


def test_giving_up_says_how_far_the_search_got(proof_of):
    assert proof_of("log(1 + x) < 2400000", "x >= 0").failure.message == "proved on [0, 40]; open as x → ∞, from 40"


@pytest.mark.parametrize(
    ("show", "assume", "is_proved"),
    [
        ("log(log(x)) < 20", "3 <= x <= exp(1e40)", False),
        ("sin(1/x) < 0.5", "exp(-1e40) <= x <= 1", False),
        ("lambertw(x) <= log(x)", "x >= exp(1e40)", True),
        ("exp(x) >= 1 + x + exp(-1e40)*x^2", "0 <= x <= exp(-1e30)", True),
    ],
)
def test_an_end_may_be_too_long_for_a_rational(proof_of, show, assume, is_proved):
    assert (proof_of(show, assume).failure is None) == is_proved


def test_a_limit_is_searched_for_once_and_the_kernel_judges_it(monkeypatch):
    searches, approach = [], automatic._approach

    def off_by_one(*args):

        return replace(approach(*args), limit=parse("3"))

    monkeypatch.setattr(automatic, "_approach", lambda *args: searches.append(args) or approach(*args))
    assert (verify.evaluate("limit(2 + 1/y, y)", digits=2), len(searches)) == ("2.0", 1)
    monkeypatch.setattr(automatic, "_approach", off_by_one)
    monkeypatch.setattr(automatic.Search, "completed", lambda self, statement, steps: steps)
    with pytest.raises(UndecidedError):
        verify.evaluate("limit(2 + 1/y, y)", digits=2)


def test_found_lemmas_are_simplified_and_distinct():
    lemmas = verify.explain("standard.hoeffding").proof.lemmas.values()
    shows = [lemma.statement.show for lemma in lemmas]
    assert "x/4 + q - q*exp(x)/(1 + q*exp(x) - q) >= 0" in shows
    assert shows.count("(q*exp(x) + q - 1)^2/(4*(q*exp(x) + 1 - q)^2) >= 0") == 1


@pytest.mark.parametrize(
    ("hypothesis", "is_proved"),
    [
        ("n >= ceil(x)", True),
        ("n == ceil(x)", True),
        ("floor(x) < n", True),
        ("n >= floor(x)", False),
        ("n >= ceil(x) - 1", False),
    ],
)
def test_a_sample_size_may_be_rounded(hypothesis, is_proved):
    assume = ["eps > 0", "0 < delta < 1", "n >= 1", hypothesis.replace("x", "log(2/delta)/(2*eps^2)")]
    entry = {"id": "n", "real": ["eps", "delta"], "integer": "n", "assume": assume}
    [result] = verify.audit(claims=[entry | {"show": "2*exp(-2*n*eps^2) <= delta"}], points=100).results
    assert result.verdict == ("proved" if is_proved else "refuted")


@pytest.mark.parametrize(("kind", "verdict"), [("integer", "proved"), ("real", "refuted")])
@pytest.mark.parametrize("hypothesis", ["n < ceil(1/x)", "ceil(1/x) > n"])
def test_an_integer_below_a_ceiling_is_below_its_argument(hypothesis, kind, verdict):
    entry = {"id": "n", "assume": ["x > 0", hypothesis], "show": "exp(n) < exp(1/x)", "real": ["x"], "integer": []}
    entry[kind].append("n")
    [result] = verify.audit(claims=[entry], points=100).results
    assert result.verdict == verdict


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("n^2 >= n", "proved"),
        ("n*(n + 1) >= 0", "proved"),
        ("(n - 2)*(n - 3) >= 0", "proved"),
        ("n^2 >= 2*n", "refuted"),
    ],
)
def test_an_integer_with_no_bound_is_taken_by_its_sign(show, verdict):
    [result] = verify.audit(claims=[{"id": "n", "integer": "n", "show": show}], points=100).results
    assert result.verdict == verdict
